//! The table as the person sees it, with what they may do.

use askama::Template;
use felt_arena_engine::{Card, Cards, Chips, Declaration, Event, Setup};
use felt_arena_referee::{record::HandRecord, settings::GameSettings};
use felt_arena_reports::Story;
use felt_arena_text::{counted, grouped, whole_number};
use itertools::Itertools;

use super::person::{Choice, Deed, Due, Sight};
use crate::web::{
    felt::{Croupier, Felt},
    replay::{Line, line},
    visit::Query,
    words::{Faces, Signed, sorted},
};

#[derive(Template)]
#[template(path = "scene.html")]
pub(super) struct Scene<'a> {
    sight: &'a Sight,
    /// It comes back with the answer, so that a second click answers nothing.
    serial: u64,
    felt: Felt,
    lines: Vec<Line>,
    verb: &'static str,
    /// Raises by their share of the pot.
    sizes: Vec<(&'static str, Chips)>,
    hole: Vec<(Card, Faces)>,
}

fn cards(text: &str) -> Cards {
    text.parse().unwrap_or_default()
}

/// As far as it has gone. The person's cards are those that they hold now, so their own draws stay face down.
fn record(sight: &Sight, game: &GameSettings) -> HandRecord {
    let (board, mut round) = (cards(&sight.board), 0);
    let mut events = vec![Event::Dealt { seat: sight.seat, cards: cards(&sight.hole) }];
    let mut go_on_to = |events: &mut Vec<Event>, next: usize| {
        while round < next {
            round += 1;
            events.push(Event::Round(round as u8));
            let street = board.get(if round == 1 { 0 } else { round + 1 }..round + 2);
            events.extend(street.map(|street| Event::Board(street.iter().copied().collect())));
        }
    };
    for &(seat, round, deed) in &sight.history {
        go_on_to(&mut events, round);
        events.push(match deed {
            Deed::Ante(chips) => Event::Ante { seat, chips },
            Deed::Blind(chips) => Event::Blind { seat, chips },
            Deed::Fold => Event::Fold { seat },
            Deed::Check => Event::Check { seat },
            Deed::Call(chips) => Event::Call { seat, chips },
            Deed::Raise(to) => Event::Raise { seat, to },
            Deed::Draw(count) => Event::Discard { seat, cards: cards(&"??".repeat(count)) },
        });
    }
    go_on_to(&mut events, sight.round);
    if let Due::Over(seats) = &sight.due {
        for (seat, (_, shown, declared)) in seats.iter().enumerate() {
            events.extend(declared.map(|nth| Event::Declare { seat, declaration: Declaration::ALL[nth] }));
            events.extend((!shown.is_empty()).then(|| Event::Show { seat, cards: cards(shown) }));
        }
    }
    let setup = Setup::new(&game.stakes(), vec![game.stack; sight.players.len()]);
    let (payoffs, faults, mixes, notes) = Default::default();
    let players = sight.players.clone();
    HandRecord {
        table: 0,
        round_of_hands: 0,
        redealt: 0,
        players,
        setup,
        events,
        payoffs,
        faults,
        mixes,
        notes,
        forfeited: 0,
    }
}

impl<'a> Scene<'a> {
    pub fn new(sight: &'a Sight, serial: u64, game: &GameSettings, names: &[&str]) -> Self {
        let record = record(sight, game);
        let story = Story { game: &game.game(), record: &record, names, rehearsed: &[] };
        let mut croupier = Croupier::new(&story);
        let lines = (0..record.events.len()).filter_map(|at| line(&story, &mut croupier, at)).collect();
        let mut felt = croupier.felt(sight.seat, Some(sight.seat), false);
        let (highest, mut sizes) = (felt.chairs.iter().map(|chair| chair.bet).max().unwrap_or(0), Vec::new());
        match sight.due {
            Due::Bet { to_call, raise: Some([least, most]) } if least < most => {
                let shares = [("⅓ pot", 1, 3), ("½ pot", 1, 2), ("¾ pot", 3, 4), ("Pot", 1, 1)];
                let shares =
                    shares.map(|(name, part, whole)| (name, highest + (felt.total + to_call) * part / whole));
                let own = &felt.chairs[sight.seat];
                sizes.push(("Min", least));
                sizes.extend(shares.into_iter().filter(|(_, total)| (least..=most).contains(total)));
                sizes.push((if most == own.stack + own.bet { "All-in" } else { "Max" }, most));
            }
            Due::Over(ref seats) => {
                felt.pots.clear();
                for (chair, &(payoff, ..)) in felt.chairs.iter_mut().zip(seats) {
                    (chair.stack, chair.bet, chair.payoff) = (game.stack + payoff, 0, Some(payoff));
                    chair.is_in_focus = payoff > 0;
                }
            }
            _ => {}
        }
        let hole = sorted(&cards(&sight.hole))
            .into_iter()
            .map(|card| (card, Faces { up: vec![card], ..Faces::default() }))
            .collect();
        Self { sight, serial, felt, lines, verb: if highest > 0 { "Raise to" } else { "Bet" }, sizes, hole }
    }
}

/// What a form chose, or why that is not offered.
pub(super) fn choice(sight: &Sight, form: &Query) -> Result<Choice, String> {
    let action = form.get("action").unwrap_or_default();
    let not_offered = || "That is not offered now.".to_owned();
    match (&sight.due, action) {
        (Due::Bet { to_call: 1.., .. }, "fold") => Ok(Choice::Fold),
        (Due::Bet { .. }, "call") => Ok(Choice::CheckOrCall),
        (&Due::Bet { raise: Some([least, most]), .. }, "raise") => {
            let total = form.get("to").and_then(whole_number).and_then(|total| Chips::try_from(total).ok());
            let total = total.filter(|total| (least..=most).contains(total));
            total
                .map(Choice::RaiseTo)
                .ok_or_else(|| format!("A raise is to between {} and {}.", grouped(least), grouped(most)))
        }
        (&Due::Draw { most }, "draw") => {
            let is_thrown = |card: &&Card| form.0.contains(&("card".to_owned(), card.to_string()));
            let thrown = cards(&sight.hole).iter().filter(is_thrown).copied().collect_vec();
            (thrown.len() <= most)
                .then(|| Choice::Discard(thrown.iter().join("")))
                .ok_or_else(|| format!("This draw allows {}.", counted(most as u64, "card")))
        }
        (Due::Declare, _) => Declaration::ALL
            .iter()
            .position(|known| known.name() == action)
            .map(Choice::Declare)
            .ok_or_else(not_offered),
        _ => Err(not_offered()),
    }
}
