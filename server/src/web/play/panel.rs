//! The table as the person sees it, with the form for their turn.

use askama::Template;
use felt_arena_engine::{Cards, Chips, Declaration, Event, Setup};
use felt_arena_referee::{record::HandRecord, settings::GameSettings};
use felt_arena_reports::Story;
use felt_arena_text::{counted, grouped, whole_number};
use itertools::{Itertools, chain};

use super::person::{PastAction, PastEvent, PersonChoice, Prompt, SeatMessage};
use crate::web::table::{HistoryLine, TablePicture, TableView};
use crate::web::{CardRow, Query, Signed};

/// The raises that have a button, each with its share of the pot as a numerator and a denominator.
const POT_SHARES: [(&str, Chips, Chips); 4] =
    [("⅓ pot", 1, 3), ("½ pot", 1, 2), ("¾ pot", 3, 4), ("Pot", 1, 1)];

/// A `SeatBody` is the page of one turn, or of the end of a hand.
#[derive(Template)]
#[template(path = "seat.html")]
pub struct SeatBody<'a> {
    message: &'a SeatMessage,
    /// The number of this prompt. It comes back with the answer, so that a second click answers nothing.
    serial: u64,
    picture: TablePicture,
    lines: Vec<HistoryLine>,
}

fn cards(text: &str) -> Cards {
    text.parse().unwrap_or_default()
}

/// Returns the hand as far as it has gone, without any hole cards but those that were shown.
fn record(message: &SeatMessage, game: &GameSettings) -> HandRecord {
    let board = cards(&message.board);
    let mut events = Vec::new();
    let mut round = 0;
    let mut go_on_to = |events: &mut Vec<Event>, next: usize| {
        while round < next {
            round += 1;
            events.push(Event::Round(round as u8));
            let street = board.get(if round == 1 { 0 } else { round + 1 }..round + 2);
            events.extend(street.map(|street| Event::Board(street.iter().copied().collect())));
        }
    };
    for &PastEvent { seat, round, ref action } in &message.history {
        go_on_to(&mut events, round);
        events.push(match *action {
            PastAction::Ante(chips) => Event::Ante { seat, chips },
            PastAction::Blind(chips) => Event::Blind { seat, chips },
            PastAction::Fold => Event::Fold { seat },
            PastAction::Check => Event::Check { seat },
            PastAction::Call(chips) => Event::Call { seat, chips },
            PastAction::Raise(to) => Event::Raise { seat, to },
            PastAction::Draw(count) => Event::Discard { seat, cards: cards(&"??".repeat(count)) },
        });
    }
    go_on_to(&mut events, message.round);
    if let Prompt::Over(results) = &message.prompt {
        for (seat, result) in results.iter().enumerate() {
            let declaration = result.declaration.map(|index| Declaration::ALL[index]);
            events.extend(declaration.map(|declaration| Event::Declare { seat, declaration }));
            let show = Event::Show { seat, cards: cards(&result.shown) };
            events.extend((!result.shown.is_empty()).then_some(show));
        }
    }
    HandRecord {
        table: 0,
        round_of_hands: 0,
        redealt: 0,
        players: message.players.clone(),
        setup: Setup::new(&game.stakes(), vec![game.stack; message.players.len()]),
        events,
        payoffs: Vec::new(),
        faults: Vec::new(),
        mixes: Vec::new(),
        notes: Vec::new(),
        forfeited: 0,
    }
}

impl<'a> SeatBody<'a> {
    pub fn new(message: &'a SeatMessage, serial: u64, game: &GameSettings, names: &[&str]) -> Self {
        let record = record(message, game);
        let story = Story { game: &game.game(), record: &record, names, replayed: &[] };
        let mut view = TableView::new(&story);
        let lines = (0..record.events.len()).filter_map(|at| view.follow(at)).collect();
        // The seat is told only the cards that it holds now, so those are given to it after all its draws.
        view.give_cards(message.seat, cards(&message.hole));
        let mut picture = view.picture(message.seat, Some(message.seat), false);
        if let Prompt::Over(results) = &message.prompt {
            picture.pots.clear();
            for (seat, result) in picture.seats.iter_mut().zip(results) {
                seat.stack = game.stack + result.payoff;
                seat.bet = 0;
                seat.payoff = Some(result.payoff);
                seat.is_in_focus = result.payoff > 0;
            }
        }
        Self { message, serial, picture, lines }
    }

    fn highest_bet(&self) -> Chips {
        self.picture.seats.iter().map(|seat| seat.bet).max().unwrap_or(0)
    }

    fn raise_verb(&self) -> &'static str {
        if self.highest_bet() > 0 { "Raise to" } else { "Bet" }
    }

    /// Returns the name and the total of each raise that gets a button.
    fn raise_sizes(&self, to_call: Chips, least: Chips, most: Chips) -> Vec<(&'static str, Chips)> {
        let pot = self.picture.total + to_call;
        let shares = POT_SHARES.map(|(name, part, whole)| (name, self.highest_bet() + pot * part / whole));
        let shares = shares.into_iter().filter(|(_, total)| (least..=most).contains(total));
        let own = &self.picture.seats[self.message.seat];
        let biggest = if most == own.stack + own.bet { "All-in" } else { "Max" };
        chain!([("Min", least)], shares, [(biggest, most)]).collect()
    }
}

/// Returns what a form chose, or says why that is not offered.
pub fn read_choice(message: &SeatMessage, form: &Query) -> Result<PersonChoice, String> {
    let action = form.get("action").unwrap_or_default();
    let declaration = Declaration::ALL.iter().position(|known| known.name() == action);
    match (&message.prompt, action, declaration) {
        (Prompt::Bet { to_call: 1.., .. }, "fold", _) => Ok(PersonChoice::Fold),
        (Prompt::Bet { .. }, "call", _) => Ok(PersonChoice::CheckOrCall),
        (&Prompt::Bet { raise: Some([least, most]), .. }, "raise", _) => {
            let total = form.get("to").and_then(whole_number).and_then(|total| Chips::try_from(total).ok());
            let refusal = format!("A raise is to between {} and {}.", grouped(least), grouped(most));
            total.filter(|total| (least..=most).contains(total)).map(PersonChoice::RaiseTo).ok_or(refusal)
        }
        (&Prompt::Draw { most }, "draw", _) => {
            let mut thrown = cards(&message.hole).to_vec();
            thrown.retain(|card| form.0.contains(&("card".to_owned(), card.to_string())));
            let refusal = format!("This draw allows {}.", counted(most as u64, "card"));
            (thrown.len() <= most).then(|| PersonChoice::Discard(thrown.iter().join(""))).ok_or(refusal)
        }
        (Prompt::Declare, _, Some(index)) => Ok(PersonChoice::Declare(index)),
        _ => Err("That is not offered now.".to_owned()),
    }
}
