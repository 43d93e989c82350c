//! Follows a hand event by event, and gives the picture of the table and a line of history after each.

use felt_arena_engine::{Card, Cards, Chips, Declaration, Event, Replay, Seat, SeatSet};
use felt_arena_referee::record::{MixChoice, fault_name};
use felt_arena_reports::{Story, describe_action, street_name};
use felt_arena_text::printable;
use itertools::{Itertools, chain};

use super::{CardRow, TablePicture, odds};
use crate::web::markup::Sentence;

/// A `HistoryLine` is one line of a hand's history: either the start of a street, or what a player did.
#[derive(Default)]
pub struct HistoryLine {
    /// The name of the street that begins, or nothing on a player's line.
    pub street: String,
    pub board: CardRow,
    pub name: String,
    pub action: Sentence,
    /// The number of the decision in the hand, from 1.
    pub decision: Option<usize>,
    /// The CSS class and the text of each fault, mix and note.
    pub remarks: Vec<(&'static str, String)>,
}

/// A `TableView` adds to the engine's [`Replay`] what only a picture of the table needs.
pub struct TableView<'a> {
    story: &'a Story<'a>,
    replay: Replay,
    /// The picture with only the seats' names and badges in it.
    blank: TablePicture,
    /// The cards that have been dealt since the last picture.
    fresh: Vec<Card>,
    equities: Vec<f64>,
    /// The seats that were in, and the board, when `equities` were worked out.
    equities_for: Option<(SeatSet, Cards)>,
}

impl<'a> TableView<'a> {
    pub fn new(story: &'a Story<'a>) -> Self {
        let replay = Replay::new(&story.record.setup);
        let blank = TablePicture::new(story.record, story.names);
        Self { story, replay, blank, fresh: Vec::new(), equities: Vec::new(), equities_for: None }
    }

    /// Applies the event with this index in the hand, and returns its line if it has one.
    pub fn follow(&mut self, at: usize) -> Option<HistoryLine> {
        let Story { game, record, .. } = *self.story;
        let event = record.events[at];
        self.mark(event);
        let Some((seat, action)) = self.story.narrate(&mut self.replay, &event) else {
            let board = match event {
                Event::Board(cards) => cards.into(),
                Event::Round(_) if game.family().has_draws() => CardRow::default(),
                _ => return None,
            };
            let street = street_name(game, self.replay.round());
            return Some(HistoryLine { street, board, ..Default::default() });
        };
        let faults = record.faults_at(at).map(|found| &found.fault);
        let faults = faults.map(|fault| ("fault", format!("{}: {}", fault_name(fault.code), fault.detail)));
        let mix = record.mix_at(at).map(|mix| {
            let choices = mix.choices.iter().map(|MixChoice { action, probability }| {
                format!("{} {:.1}%", describe_action(*action), 100.0 * probability)
            });
            ("mix", format!("Mixed: {}", choices.format(", ")))
        });
        let note = record.note_at(at).map(|note| ("note", note.to_owned()));
        let remarks = chain!(faults, mix, note).map(|(class, text)| (class, printable(&text))).collect();
        let name = self.blank.seats[seat].name.clone();
        Some(HistoryLine { name, action: Sentence(action), remarks, ..Default::default() })
    }

    /// Updates the badges and the fresh cards for an event that has not been applied yet.
    fn mark(&mut self, event: Event) {
        match event {
            Event::Board(cards) | Event::Dealt { cards, .. } if self.replay.round() > 0 => {
                self.fresh.extend(cards.iter())
            }
            Event::Round(_)
            | Event::Declare { .. }
            | Event::Show { .. }
            | Event::Muck { .. }
            | Event::Win { .. } => {
                // The betting is over. Only declarations stay until the end of the hand.
                let is_declaration = |badge: &str| Declaration::ALL.iter().any(|known| known.name() == badge);
                for seat in self.blank.seats.iter_mut().filter(|seat| !is_declaration(&seat.badge)) {
                    seat.badge.clear();
                }
            }
            _ => {}
        }
        let (seat, badge) = match event {
            Event::Check { seat } => (seat, "Check".to_owned()),
            Event::Call { seat, .. } => (seat, "Call".to_owned()),
            Event::Raise { seat, .. } if self.replay.highest_bet() > 0 => (seat, "Raise".to_owned()),
            Event::Raise { seat, .. } => (seat, "Bet".to_owned()),
            Event::Discard { seat, cards } if cards.count() == 0 => (seat, "Pat".to_owned()),
            Event::Discard { seat, cards } => (seat, format!("Draws {}", cards.count())),
            Event::Declare { seat, declaration } => (seat, declaration.name().to_owned()),
            _ => return,
        };
        self.blank.seats[seat].badge = badge;
    }

    /// Gives a seat the cards that it holds, unless it has shown them.
    pub fn give_cards(&mut self, seat: Seat, cards: Cards) {
        if !self.replay.seats()[seat].has_shown {
            self.replay.apply(&Event::Dealt { seat, cards });
        }
    }

    /// Returns the table as it is. With `shows_odds`, the hands that are in are compared if all are face up.
    pub fn picture(&mut self, nearest: Seat, focus: Option<Seat>, shows_odds: bool) -> TablePicture {
        let hole_cards = usize::from(self.story.game.family().hole_cards);
        let fresh = std::mem::take(&mut self.fresh);
        let mut picture = TablePicture { nearest, pots: self.pots(), ..self.blank.clone() };
        for (seat, (shown, state)) in picture.seats.iter_mut().zip(self.replay.seats()).enumerate() {
            let down = if state.has_folded() || !state.hole.is_empty() { 0 } else { hole_cards };
            shown.cards = CardRow { down, fresh: fresh.clone(), ..CardRow::held(state.hole) };
            shown.stack = state.stack;
            shown.bet = state.bet;
            shown.won = state.won;
            shown.has_folded = state.has_folded();
            shown.is_in_focus = focus == Some(seat);
            shown.holding =
                self.story.hand_name(&self.replay, seat).filter(|_| !shown.has_folded).unwrap_or_default();
        }
        let paid_out: Chips = picture.seats.iter().map(|seat| seat.won).sum();
        picture.total = self.replay.pot() - paid_out;
        picture.board = CardRow { fresh, ..self.replay.board().into() };
        let seats_in = self.replay.seats_in();
        let are_face_up = seats_in.iter().all(|seat| picture.seats[seat].cards.up.len() == hole_cards);
        if shows_odds && paid_out == 0 && seats_in.len() > 1 && are_face_up {
            self.add_odds(&mut picture);
        }
        picture
    }

    /// Returns the pots that still hold chips, each with its name.
    fn pots(&self) -> Vec<(String, Chips)> {
        let is_only_pot = self.replay.pots().count() == 1;
        let pots = self.replay.pots().enumerate().map(|(nth, pot)| {
            let name = match nth {
                0 if is_only_pot => "Pot".to_owned(),
                0 => "Main pot".to_owned(),
                _ => format!("Side pot {nth}"),
            };
            (name, pot.chips - self.replay.paid_from(nth))
        });
        pots.filter(|&(_, chips)| chips > 0).collect()
    }

    fn add_odds(&mut self, picture: &mut TablePicture) {
        let game = self.story.game;
        let seats_in = self.replay.seats_in();
        if self.equities_for != Some((seats_in, self.replay.board())) {
            self.equities_for = Some((seats_in, self.replay.board()));
            self.equities = odds::equities(game, &self.replay).unwrap_or_default();
        }
        for (seat, &equity) in seats_in.iter().zip(&self.equities) {
            picture.seats[seat].equity = Some(equity);
        }
        if game.family().has_draws() && seats_in.iter().all(|seat| !picture.seats[seat].holding.is_empty()) {
            odds::mark_leaders(game, &self.replay, &mut picture.seats);
        }
    }
}
