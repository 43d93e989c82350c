//! A bot is sent what its seat may see, and nothing else.
//!
//! `Seen` rebuilds each message from the exported hand, out of the seat's own cards and the public actions.
//! The bot's messages must equal those, field for field, so there is no room in them for anything hidden.

use std::collections::HashMap;

use felt_arena_engine::{self as engine, Dealer, Preset, Seed, Setup, Stakes};
use felt_arena_proto::v1::{play_response::Message, turn::Legal, *};
use itertools::Itertools;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::common::{BotDiary, Phh, Room, list};

const SEED: &str = "a seed that is long enough to be found";
const NAME: &str = "incognito";

/// One hand, as one seat follows it.
struct Seen {
    /// The turn that the seat would be sent now.
    now: Turn,
    shown: Vec<String>,
    turns: Vec<Turn>,
    /// Only for the bounds of a raise or a draw, which the engine's own tests vouch for.
    dealer: Dealer,
    deal: u64,
}

fn cards(text: &str) -> impl Iterator<Item = &str> {
    (0..text.len()).step_by(2).map(|at| &text[at..at + 2])
}

impl Seen {
    fn follow(hand: &Phh, game: &Value) -> (Vec<Turn>, HandResult) {
        let mut seen = Self::new(hand, game);
        for (before, action) in [&String::new()].into_iter().chain(&hand.actions).tuple_windows() {
            if action.starts_with("d db") || (action.contains(" sd") && !before.contains(" sd")) {
                seen.now.round += 1;
                seen.gather_bets();
            }
            seen.watch(action);
        }
        let declared = |seat: usize| match hand.declarations.get(seat).map(String::as_str) {
            None | Some("") => Declaration::Unspecified,
            Some(side) => {
                Declaration::from_str_name(&format!("DECLARATION_{}", side.to_uppercase())).unwrap()
            }
        };
        if declared(seen.now.seat as usize) != Declaration::Unspecified {
            seen.gather_bets();
            seen.ask(seen.now.seat as usize);
        }

        let Turn { hand: number, seat, button, hole, board, history, big_blind, seats, .. } = seen.now;
        let seats = seats.iter().zip(seen.shown).enumerate().map(|(seat, (seated, shown))| SeatResult {
            player: seated.player,
            payoff: hand.payoff(seat),
            shown,
            declaration: declared(seat).into(),
        });
        let seats = seats.collect();
        (
            seen.turns,
            HandResult {
                hand: number,
                seat,
                button,
                hole,
                board,
                seats,
                history,
                big_blind,
                ..Default::default()
            },
        )
    }

    fn new(hand: &Phh, game: &Value) -> Self {
        let chips = |value: &Value| value.as_i64().unwrap();
        let stakes = Stakes {
            small_blind: chips(&game["blinds"][0]),
            big_blind: chips(&game["blinds"][1]),
            straddle: chips(&game["straddle"]),
            ante: chips(&game["ante"]),
            big_blind_ante: 0,
        };
        let rules = Preset::named(game["preset"].as_str().unwrap()).unwrap().game();
        let setup = Setup::new(&stakes, hand.starting_stacks.iter().copied());
        let seats = hand.players.iter().zip(&hand.starting_stacks).map(|(name, &stack)| {
            let player = name.strip_prefix(NAME).unwrap().parse().unwrap();
            Seat { player, stack, bet: 0, state: SeatState::Active.into() }
        });
        let count = hand.players.len();
        let now = Turn {
            hand: hand.hand,
            seat: hand.seat_of(&format!("{NAME}0")) as u32,
            button: count as u32 - 1,
            seats: seats.collect(),
            big_blind: if stakes.big_blind > 0 { stakes.big_blind } else { stakes.ante },
            ..Turn::default()
        };
        let dealer = Dealer::new(rules, setup, Seed::new(SEED).deck(hand.deal)).unwrap();
        let mut seen =
            Self { now, shown: vec![String::new(); count], turns: Vec::new(), dealer, deal: hand.deal };
        for (kind, amounts) in [(EventKind::Ante, &hand.antes), (EventKind::Blind, &hand.blinds_or_straddles)]
        {
            for (place, &amount) in amounts.iter().enumerate().filter(|&(_, &amount)| amount > 0) {
                seen.happen(if count == 2 { 1 - place } else { place }, kind, amount, amount);
            }
        }
        seen
    }

    fn watch(&mut self, action: &str) {
        let words = action.strip_prefix("d dh ").unwrap_or(action).split(' ').collect_vec();
        if words[0] == "d" {
            return self.now.board += words[2];
        }
        let seat = words[0][1..].parse::<usize>().unwrap() - 1;
        let is_own = seat == self.now.seat as usize;
        let rest = words.get(2).copied().unwrap_or("");
        if action.starts_with("d dh") {
            return self.now.hole += if is_own { words[1] } else { "" };
        }
        if words[1] == "sm" {
            return self.shown[seat] = rest.to_owned();
        }
        if is_own {
            self.ask(seat);
        }
        let to_call = self.to_call(seat);
        let to = rest.parse().unwrap_or(0);
        let (kind, amount, paid, action) = match words[1] {
            "f" => (EventKind::Fold, 0, 0, engine::Action::Fold),
            "cc" if to_call == 0 => (EventKind::Check, 0, 0, engine::Action::CheckOrCall),
            "cc" => (EventKind::Call, to_call, to_call, engine::Action::CheckOrCall),
            "cbr" => (EventKind::Raise, to, to - self.now.seats[seat].bet, engine::Action::RaiseTo(to)),
            _ => (EventKind::Draw, rest.len() as i64 / 2, 0, engine::Action::Discard(rest.parse().unwrap())),
        };
        if is_own && kind == EventKind::Draw {
            self.now.hole = cards(&self.now.hole).filter(|card| !cards(rest).contains(card)).collect();
            self.now.discards = cards(&self.now.discards).chain(cards(rest)).sorted().collect();
        }
        self.happen(seat, kind, amount, paid);
        self.dealer.act(seat, action).unwrap();
    }

    fn gather_bets(&mut self) {
        self.now.seats.iter_mut().for_each(|seat| seat.bet = 0);
    }

    fn to_call(&self, seat: usize) -> i64 {
        let seats = &self.now.seats;
        let own = &self.now.seats[seat];
        (seats.iter().map(|seat| seat.bet).max().unwrap() - own.bet).min(own.stack)
    }

    fn happen(&mut self, seat: usize, kind: EventKind, amount: i64, paid: i64) {
        self.now.history.push(Event { seat: seat as u32, kind: kind.into(), amount, round: self.now.round });
        self.now.pot += paid;
        let seated = &mut self.now.seats[seat];
        seated.stack -= paid;
        seated.bet += if kind == EventKind::Ante { 0 } else { paid };
        match kind {
            EventKind::Fold => seated.set_state(SeatState::Folded),
            _ if seated.stack == 0 => seated.set_state(SeatState::AllIn),
            _ => {}
        }
    }

    fn ask(&mut self, seat: usize) {
        let mut turn = self.now.clone();
        turn.random_seed = Seed::new(SEED).turn_seed(self.deal, seat, self.turns.len() as u32);
        turn.legal = Some(match self.dealer.hand().legal(seat).unwrap() {
            engine::Legal::Bet { raise, .. } => {
                let (min_raise_to, max_raise_to) = raise.map_or((0, 0), |range| (range.min, range.max));
                Legal::Bet(LegalBet { to_call: self.to_call(seat), min_raise_to, max_raise_to })
            }
            engine::Legal::Draw { max_cards } => Legal::Draw(LegalDraw { max_cards: max_cards.into() }),
            engine::Legal::Declare => Legal::Declare(LegalDeclare {}),
        });
        self.turns.push(turn);
    }
}

fn holds_no_secret(visit: &BotDiary) {
    let key = |purpose| Sha256::digest(format!("felt-arena/v1/{purpose}/{SEED}"))[..8].to_vec();
    let keys = ["deck", "seating", "turn"].map(key);
    let secrets =
        [SEED.into(), NAME.into()].into_iter().chain(keys.iter().map(|key| hex::encode(key).into()));
    let all = [visit.notes.as_bytes(), &visit.bytes.concat()].concat();
    for secret in secrets.chain(keys.clone()) {
        assert!(!all.windows(secret.len()).contains(&&secret[..]), "{}", String::from_utf8_lossy(&secret));
    }
    for (bytes, message) in visit.bytes.iter().zip(&visit.messages) {
        assert_eq!(bytes.len(), message.encoded_len(), "bytes that belong to no field");
    }
}

/// Checks all that the first bot is sent, and returns the hands.
fn watch(game: &str, seats: usize) -> Vec<Phh> {
    let bots = (0..seats).map(|player| {
        let diary = if player == 0 { "--diary seen" } else { "" };
        format!("- {{name: {NAME}{player}, run: unruly --play mixed {diary}}}\n")
    });
    let room =
        Room::with(&format!("game: {{seats: {seats}, {game}}}\nseed: {SEED}\nbots:\n{}", bots.format("")));
    let report = room.json("run --hands 180 --tables 7");
    let hands = room.hands(&report);
    let mut checked = 0;
    assert!(list(&report["standings"]).iter().all(|bot| bot["faults"] == 0));

    for visit in room.diaries("seen") {
        holds_no_secret(&visit);
        let turns = visit.turns();
        let results = visit.results();
        assert!(turns.iter().map(|turn| turn.id).eq(1..=turns.len() as u64));
        for batch in visit.batches() {
            assert!(batch.turns.is_sorted_by(|a, b| a.table < b.table && b.table < 7));
        }
        let mut turns = turns.into_iter().into_group_map_by(|turn| turn.hand);
        let mut chips = vec![0; seats];
        for &result in &results {
            let (due, due_result) = Seen::follow(&hands[result.hand as usize - 1], &report["game"]);
            let sent = turns.remove(&result.hand).unwrap_or_default();
            assert_eq!(sent.len(), due.len(), "turns in hand {}", result.hand);
            for (sent, due) in sent.into_iter().zip(due) {
                let sent = Turn { discards: cards(&sent.discards).sorted().collect(), ..sent.clone() };
                assert_eq!(sent, Turn { id: sent.id, table: result.table, ..due });
            }
            assert_eq!(*result, HandResult { table: result.table, ..due_result });
            result.seats.iter().for_each(|seat| chips[seat.player as usize] += seat.payoff);
        }
        assert_eq!(turns, HashMap::new(), "turns of hands with no result");
        let ([start], [end]) = (&visit.starts()[..], &visit.ends()[..]) else { panic!("not one match") };
        assert_eq!((start.hands, start.tables, start.player), (results.len() as u64, 7, 0));
        assert_eq!((end.hands, &end.chips), (start.hands, &chips));
        checked += results.len();
    }
    assert_eq!((checked, hands.len()), (180, 180));
    hands
}

fn mucks(hands: &[Phh]) -> usize {
    hands.iter().flat_map(|hand| &hand.actions).filter(|action| action.ends_with(" sm")).count()
}

#[test]
fn in_holdem_a_bot_sees_only_its_own_cards_and_those_shown() {
    assert_eq!(mucks(&watch("preset: holdem", 2)), 0);
    assert_eq!(mucks(&watch("preset: holdem-pot-limit, straddle: 200, ante: 10, stack: 2000", 5)), 0);
}

#[test]
fn a_mucked_hand_stays_hidden() {
    assert!(mucks(&watch("preset: holdem, muck: true", 2)) > 10);
    assert!(mucks(&watch("preset: holdem-limit, muck: true", 4)) > 10);
}

#[test]
fn nobody_sees_what_another_throws_or_draws() {
    watch("preset: draw", 2);
    watch("preset: deuce-to-seven", 6);
}

#[test]
fn declare_games_hide_as_much() {
    watch("preset: kkamkkami-3, stack: 1000", 3);
    assert!(mucks(&watch("preset: badugi-hilo, muck: true", 4)) > 10);
}

#[test]
fn a_bot_that_wants_no_results_gets_none() {
    let room = Room::new();
    room.ok("match 'unruly --diary seen --skip-results' builtin:call --hands 20 --no-duplicate");
    let visit = room.only_diary("seen");
    assert_eq!((visit.turns().len(), visit.results().len(), visit.ends()[0].hands), (80, 0, 20));
}

#[test]
fn nothing_sent_before_the_result_depends_on_another_declaration() {
    // 7 is no declaration at all: the fault must not show either.
    let sent = [1, 2, 3, 7].map(|side| {
        let room = Room::new();
        let other = format!("'unruly --play mixed --declare {side}'");
        let bots = format!("{other} 'unruly --play mixed --diary seen' {other}");
        room.ok(&format!("match {bots} --game kkamkkami-1 --hands 60 --tables 4 --seed 1 --no-duplicate"));
        room.only_diary("seen")
    });
    let outlines = sent.each_ref().map(|visit| {
        let mut ended = Vec::new();
        let outline = visit.without_timing().into_iter().filter_map(|message| {
            let Message::Batch(batch) = message else { return None };
            ended.extend(batch.results.iter().map(|result| result.hand));
            assert!(batch.turns.iter().all(|turn| !ended.contains(&turn.hand)));
            Some((batch.turns, batch.faults, ended.clone()))
        });
        outline.collect_vec()
    });
    assert!(outlines.iter().all_equal());
    assert!(sent[0].turns().iter().filter(|turn| matches!(turn.legal, Some(Legal::Declare(_)))).count() > 10);
    assert_ne!(sent[0].results(), sent[1].results());
}
