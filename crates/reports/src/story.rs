//! One hand, told as a card room would.

use felt_arena_engine::{
    Action, Card, CardSet, Chips, Dealer, Deck, Event, Game, Seat, Setup, Share, position_name,
};
use felt_arena_referee::{
    play::{ReplayDiff, ReplayedTurn},
    record::{HandRecord, fault_name},
};
use felt_arena_text::{counted, grouped, printable};
use itertools::Itertools;

use crate::{
    tables::columns,
    words::{signed, spaced, street_name},
};

#[derive(Clone, Copy)]
pub struct Story<'a> {
    pub game: &'a Game,
    pub record: &'a HandRecord,
    /// The match's players.
    pub names: &'a [&'a str],
    /// Another bot's answers, to stand beside the recorded ones.
    pub rehearsed: &'a [ReplayedTurn],
}

/// What the teller keeps in mind of a seat.
#[derive(Clone, Default)]
pub struct Sitting {
    pub stack: Chips,
    pub bet: Chips,
    /// Those that are face up.
    pub hole: Vec<Card>,
}

/// Follows a hand, event by event.
pub struct HandNarrator<'a> {
    story: &'a Story<'a>,
    pub seats: Vec<Sitting>,
    pub board: Vec<Card>,
    /// All that was put in. Wins are not taken from it, nor added to stacks.
    pub pot: Chips,
    pub round: u8,
}

impl Story<'_> {
    pub fn teller(&self) -> HandNarrator<'_> {
        let seats =
            self.record.setup.seats.iter().map(|seat| Sitting { stack: seat.stack, ..Sitting::default() });
        HandNarrator { story: self, seats: seats.collect(), board: Vec::new(), pot: 0, round: 0 }
    }

    pub fn tell(&self) -> String {
        let (record, mut teller) = (self.record, self.teller());
        let dealt = record
            .events
            .iter()
            .filter_map(|event| if let Event::Dealt { cards, .. } = event { Some(cards) } else { None });
        let seating = (0..record.players.len()).zip(dealt).map(|(seat, cards)| {
            [self.seat_cells(seat), vec![grouped(record.setup.seats[seat].stack), spaced(cards)]].concat()
        });
        let mut text = columns(seating, |column| column != 2);
        text += &format!("\n{}\n", street_name(self.game, 0));

        let (mut showing, mut decisions) = (false, 1..);
        for (at, event) in record.events.iter().enumerate() {
            let shows = matches!(event, Event::Declare { .. } | Event::Show { .. } | Event::Muck { .. });
            if shows && !std::mem::replace(&mut showing, true) {
                text += "\nShowdown\n";
            }
            for found in record.faults_at(at) {
                let (name, fault) = (self.name(found.seat), &found.fault);
                text += &format!(
                    "      ! {}\n",
                    printable(&format!("{name}, {}: {}", fault_name(fault.code), fault.detail))
                );
            }
            if let Some(mix) = record.mix_at(at) {
                let odds = mix.choices.iter().map(|choice| {
                    format!("{} {:.1}%", describe_action(choice.action), 100.0 * choice.probability)
                });
                text += &format!("      ~ {} mixes: {}\n", self.name(mix.seat), odds.format(", "));
            }
            if matches!(event, Event::Win { .. })
                && at > 0
                && !matches!(record.events[at - 1], Event::Win { .. })
            {
                text += &format!("\nPot {}\n", grouped(teller.pot));
            }
            let Some(mut line) = teller.line(*event) else { continue };
            if let Some(number) = event.action().and_then(|_| decisions.next()) {
                line = format!("{number:>4}{line}");
            } else if line.starts_with("  ") {
                line.insert_str(0, "    ");
            }
            let note = record.note_at(at).map(|note| format!("“{}”", printable(note)));
            let now = self.rehearsed.iter().find(|turn| turn.recorded.event == at).map(beside);
            text += format!("{line:<48}  {}", note.into_iter().chain(now).join("  ")).trim_end();
            text.push('\n');
        }

        let result = (0..record.players.len()).map(|seat| {
            let note =
                if record.forfeited >> seat & 1 == 1 { "was gone, so the referee played for it" } else { "" };
            [self.seat_cells(seat), vec![signed(record.payoffs[seat]), note.to_owned()]].concat()
        });
        text + "\nResult\n" + &columns(result, |column| column != 2)
    }

    /// What came of asking the seat's bot again. `own` are its answers.
    pub fn verdict(&self, seat: Seat, own: &[ReplayedTurn], findings: &ReplayDiff) -> String {
        let differing = own.iter().filter(|turn| !turn.agrees).count();
        let mut text = format!(
            "\nThe bot differs from the record in {differing} of {}.\n",
            counted(own.len() as u64, "decision")
        );
        let elsewhere = findings.differing
            - findings
                .watched
                .iter()
                .filter(|turn| turn.recorded.seat == seat && turn.answer.is_some() && !turn.agrees)
                .count() as u64;
        if elsewhere > 0 {
            text += &format!(
                "On the way here, {} answered differently.\n",
                counted(elsewhere, "other turn") + if elsewhere == 1 { " was" } else { " were" }
            );
        }
        if let Some(record) = &findings.played_on {
            let [now, then] = [record, self.record].map(|hand| signed(hand.payoffs[seat]));
            let story = Story { record, rehearsed: &[], ..*self }.tell();
            text += &format!(
                "\nPlayed on from there\n\n{story}\nIt now makes {now} in this hand, against {then} as recorded.\n"
            );
        }
        text
    }

    fn name(&self, seat: Seat) -> String {
        printable(self.names[self.record.players[seat] as usize])
    }

    fn seat_cells(&self, seat: Seat) -> Vec<String> {
        vec![position_name(seat, self.record.players.len()).to_owned(), self.name(seat)]
    }
}

impl HandNarrator<'_> {
    fn line(&mut self, event: Event) -> Option<String> {
        if let Some((seat, describe_action)) = self.follow(event) {
            return Some(format!("  {} {describe_action}", self.story.name(seat)));
        }
        let (street, pot) = (street_name(self.story.game, self.round), grouped(self.pot));
        match event {
            Event::Round(_) if self.story.game.family().has_draws() => {
                Some(format!("\n{street} (pot {pot})"))
            }
            Event::Board(_) => Some(format!("\n{street} {} (pot {pot})", spaced(&self.board))),
            _ => None,
        }
    }

    /// Returns who did what, unless it was the dealer.
    pub fn follow(&mut self, event: Event) -> Option<(Seat, String)> {
        Some(match event {
            Event::Round(round) => {
                self.round = round;
                self.seats.iter_mut().for_each(|seat| seat.bet = 0);
                return None;
            }
            Event::Board(cards) => {
                self.board.extend(cards.iter());
                return None;
            }
            Event::Dealt { seat, cards } => {
                self.seats[seat].hole.extend(cards.iter());
                let (hole, is_told) = (spaced(&self.seats[seat].hole), self.round > 0 && !cards.is_empty());
                (seat, is_told.then(|| format!("draws {}, and holds {hole}", spaced(&cards)))?)
            }
            Event::Ante { seat, chips } => {
                let paid = self.pay(seat, chips, chips);
                self.seats[seat].bet -= chips;
                // A newcomer's fee is paid after any ante.
                let setup = &self.story.record.setup.seats[seat];
                let is_fee =
                    setup.fee > 0 && setup.stack - self.seats[seat].stack - self.seats[seat].bet > setup.ante;
                (seat, format!("{} {paid}", if is_fee { "pays a fee of" } else { "antes" }))
            }
            Event::Blind { seat, chips } => {
                let place = Setup::posting_order(self.seats.len()).position(|poster| poster == seat);
                let blind =
                    ["the small blind", "the big blind", "a straddle"].get(place?).unwrap_or(&"a blind");
                (seat, format!("posts {blind} of {}", self.pay(seat, chips, chips)))
            }
            Event::Fold { seat } => (seat, "folds".to_owned()),
            Event::Check { seat } => (seat, "checks".to_owned()),
            Event::Call { seat, chips } => (seat, format!("calls {}", self.pay(seat, chips, chips))),
            Event::Raise { seat, to } => {
                let verb = if self.seats.iter().any(|seat| seat.bet > 0) { "raises to" } else { "bets" };
                (seat, format!("{verb} {}", self.pay(seat, to - self.seats[seat].bet, to)))
            }
            Event::Discard { seat, cards } => {
                self.seats[seat].hole.retain(|card| !cards.contains(card));
                (seat, describe_action(Action::Discard(cards)))
            }
            Event::Declare { seat, declaration } => (seat, describe_action(Action::Declare(declaration))),
            Event::Returned { seat, chips } => {
                (seat, format!("takes back the uncalled {}", self.pay(seat, -chips, chips)))
            }
            Event::Show { seat, cards } => {
                self.seats[seat].hole = cards.to_vec();
                (seat, format!("shows {}{}", spaced(&cards), self.ranked(seat, ": ")))
            }
            Event::Muck { seat } if self.seats[seat].hole.is_empty() => (seat, "mucks".to_owned()),
            Event::Muck { seat } => {
                (seat, format!("mucks {}{}", spaced(&self.seats[seat].hole), self.ranked(seat, ": ")))
            }
            Event::Win { seat, pot, share, chips } => (seat, self.win(seat, pot, share, chips)),
        })
    }

    /// Moves chips into the pot, and returns how the amount is announced.
    fn pay(&mut self, seat: Seat, chips: Chips, announced: Chips) -> String {
        let sitting = &mut self.seats[seat];
        (sitting.stack, sitting.bet) =
            (sitting.stack.saturating_sub(chips), sitting.bet.saturating_add(chips));
        self.pot = self.pot.saturating_add(chips);
        format!("{}{}", grouped(announced), if sitting.stack == 0 { ", and is all-in" } else { "" })
    }

    fn win(&self, seat: Seat, pot: u8, share: Share, chips: Chips) -> String {
        let events = &self.story.record.events;
        let source = match pot {
            _ if !events.iter().any(|event| matches!(event, Event::Win { pot: 1.., .. })) => String::new(),
            0 => " from the main pot".to_owned(),
            side => format!(" from side pot {side}"),
        };
        let reason = match share {
            Share::Whole => "",
            Share::High => " for high",
            Share::Low => " for low",
            Share::Swing => " for the swing",
            Share::Scoop => " for the scoop",
        };
        let has_shown =
            events.iter().any(|event| matches!(*event, Event::Show { seat: shower, .. } if shower == seat));
        let with = if has_shown { self.ranked(seat, " with ") } else { String::new() };
        format!("wins {}{source}{reason}{with}", grouped(chips))
    }

    /// The name of a seat's hand, after `lead`, once all its cards are out.
    pub fn ranked(&self, seat: Seat, lead: &str) -> String {
        let (family, hole, board) = (self.story.game.family(), &self.seats[seat].hole, &self.board);
        let due = (usize::from(family.hole_cards), usize::from(family.board.iter().sum::<u8>()));
        if (hole.len(), board.len()) != due
            || hole.iter().chain(board).copied().collect::<CardSet>().len() != due.0 + due.1
        {
            return String::new();
        }
        let rankings = self.story.game.showdown().rankings();
        format!("{lead}{}", rankings.map(|ranking| ranking.name(hole, board)).dedup().join(" / "))
    }
}

pub fn describe_action(action: Action) -> String {
    match action {
        Action::Fold => "folds".to_owned(),
        Action::CheckOrCall => "checks or calls".to_owned(),
        Action::RaiseTo(to) => format!("raises to {}", grouped(to)),
        Action::Discard(cards) if cards.unknown() > 0 => {
            format!("throws {}", counted(cards.count() as u64, "card"))
        }
        Action::Discard(cards) if cards.is_empty() => "stands pat".to_owned(),
        Action::Discard(cards) => format!("throws {}", spaced(&cards)),
        Action::Declare(declaration) => format!("declares {}", declaration.name()),
    }
}

pub(super) fn answer_in_words(turn: &ReplayedTurn) -> String {
    match &turn.answer {
        Some(Ok(action)) => describe_action(*action),
        Some(Err(fault)) => format!("{}: {}", fault_name(fault.code), printable(&fault.detail)),
        None => "no answer".to_owned(),
    }
}

fn beside(turn: &ReplayedTurn) -> String {
    let note = if turn.note.is_empty() { String::new() } else { format!(" “{}”", printable(&turn.note)) };
    match turn.answer {
        _ if turn.agrees => format!("| now: the same{note}"),
        Some(_) => format!("| now: {}{note}  <- differs", answer_in_words(turn)),
        None => format!("| now: {}", answer_in_words(turn)),
    }
}

/// The cards of a deal that nobody has played: each seat's, and the board or what is left to draw.
pub fn tell_deal(game: Game, setup: Setup, players: &[u32], deck: Deck) -> anyhow::Result<String> {
    let left = deck.stub()[players.len() * usize::from(game.family().hole_cards)..].to_vec();
    let mut dealer = Dealer::new(game, setup, deck)?;
    // Nobody folds or draws, so every card that play cannot change comes out.
    while let Some((seat, legal)) = { dealer.hand().turns().next() } {
        dealer.act(seat, Action::CheckOrCall).or_else(|_| dealer.act(seat, legal.default_action()))?;
    }
    let hand = dealer.hand();
    let seats = hand.players().iter().zip(players).enumerate().map(|(seat, (sitting, player))| {
        vec![
            position_name(seat, players.len()).to_owned(),
            format!("bot {}", player + 1),
            spaced(&sitting.hole()),
        ]
    });
    let rest = if game.family().has_draws() {
        format!("The {} left to draw, from the top: {}", counted(left.len() as u64, "card"), spaced(&left))
    } else {
        format!("Board {}", spaced(&hand.board()))
    };
    Ok(format!("{}\n{rest}\n", columns(seats, |_| true)))
}
