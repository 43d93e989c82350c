//! Follows a hand event by event, and gives the picture of the table and a line of history after each.

use felt_arena_engine::{
    Action, Card, Cards, Chips, Declaration, Destination, Event, Replay, Seat, SeatSet, Step,
};
use felt_arena_referee::record::{MixChoice, fault_name};
use felt_arena_reports::{Story, describe_action, street_name};
use felt_arena_text::printable;
use itertools::{Itertools, chain};

use super::{CardRow, TablePicture, badge, odds, reasons};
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
    pub is_win: bool,
    /// The CSS class and the text of each fault, mix and note.
    pub remarks: Vec<(&'static str, String)>,
}

/// A `TableView` adds to the engine's [`Replay`] what only a picture of the table needs.
pub struct TableView<'a> {
    story: &'a Story<'a>,
    /// The seat from which the hand is seen, if it is seen from one.
    viewer: Option<Seat>,
    replay: Replay,
    /// The picture with only the seats' names, badges, declarations and shown discards in it.
    blank: TablePicture,
    /// The cards that have been dealt since the last picture.
    fresh: Vec<Card>,
    /// Whether cards have been thrown in a draw, and the new ones are still to come.
    is_drawing: bool,
    equities: Vec<f64>,
    /// The seats that were in, and the board, when `equities` were worked out.
    equities_for: Option<(SeatSet, Cards)>,
}

/// Describes one of the actions among which a player mixed, at the event with this index.
pub fn describe_choice(&Story { game, record, .. }: &Story, at: usize, action: Action) -> String {
    match (action, game.step_of_choice(&record.events, at)) {
        (Action::Discard(cards), Some(Step::TurnUp(_))) => format!("turns up {}", cards.iter().join(" ")),
        _ => describe_action(action),
    }
}

impl<'a> TableView<'a> {
    pub fn new(story: &'a Story<'a>, viewer: Option<Seat>) -> Self {
        let replay = Replay::new(&story.record.setup);
        let blank = TablePicture::new(story.record, story.names);
        Self {
            story,
            viewer,
            replay,
            blank,
            fresh: Vec::new(),
            is_drawing: false,
            equities: Vec::new(),
            equities_for: None,
        }
    }

    /// Applies the event with this index in the hand, and returns its line if it has one.
    pub fn follow(&mut self, at: usize) -> Option<HistoryLine> {
        let record = self.story.record;
        self.mark(at);
        let Some((seat, action)) = self.story.narrate(&mut self.replay, &record.events[at]) else {
            return self.heading(at);
        };
        let faults = record.faults_at(at).map(|found| &found.fault);
        let faults = faults.map(|fault| ("fault", format!("{}: {}", fault_name(fault.code), fault.detail)));
        let mix = record.mix_at(at).map(|mix| {
            let choices = mix.choices.iter().map(|MixChoice { action, probability }| {
                format!("{} {:.1}%", describe_choice(self.story, at, *action), 100.0 * probability)
            });
            ("mix", format!("Mixed: {}", choices.format(", ")))
        });
        let note = record.note_at(at).map(|note| ("note", note.to_owned()));
        let solver = self.story.solver_mix(at).map(|mix| ("mix", format!("Solver: {mix}")));
        let reasons =
            reasons::of_event(self.story, &self.replay, at).into_iter().chain(self.revealed_declarations(at));
        let remarks = chain!(faults, mix, note, solver, reasons.map(|reason| ("reason", reason)));
        let remarks = remarks.map(|(class, text)| (class, printable(&text))).collect();
        let action = if self.is_secret_declaration(at) { "declares in secret".to_owned() } else { action };
        let is_win = matches!(record.events[at], Event::Win { .. });
        let name = self.blank.seats[seat].name.clone();
        Some(HistoryLine { name, action: Sentence(action), is_win, remarks, ..Default::default() })
    }

    /// Returns whether an event is another seat's declaration, which a seat is not told until all have declared.
    fn is_secret_declaration(&self, at: usize) -> bool {
        let events = &self.story.record.events[at..];
        matches!(*events, [Event::Declare { seat, .. }, Event::Declare { .. }, ..] if self.viewer.is_some_and(|own| own != seat))
    }

    /// Returns the declarations that end with this event, from the last. There are none unless it is the last of them.
    fn completed_declarations(&self, at: usize) -> Vec<(Seat, Declaration)> {
        let events = &self.story.record.events;
        let declaration = |event: &Event| match *event {
            Event::Declare { seat, declaration } => Some((seat, declaration)),
            _ => None,
        };
        let is_last = events.get(at + 1).and_then(declaration).is_none();
        events[..=at].iter().rev().take_while(|_| is_last).map_while(declaration).collect()
    }

    fn revealed_declarations(&self, at: usize) -> Option<String> {
        let all = self.completed_declarations(at);
        let words = |&(seat, declaration): &(Seat, Declaration)| {
            format!("{} {}", self.blank.seats[seat].name, declaration.name())
        };
        (self.viewer.is_some() && !all.is_empty())
            .then(|| format!("All have declared: {}.", all.iter().rev().map(words).join(", ")))
    }

    /// Takes the cards that have been dealt so far as seen, so that they are not turned up again.
    pub fn mark_cards_seen(&mut self) {
        self.fresh.clear();
    }

    /// Returns the heading for an event that begins a street or deals a board, once it has been applied.
    fn heading(&self, at: usize) -> Option<HistoryLine> {
        let Story { game, record, .. } = *self.story;
        let street = || street_name(game, self.replay.round());
        let (street, board) = match (&record.events[..=at], record.events.get(at + 1)) {
            // A street that begins with its board has one heading for both.
            ([.., Event::Round(_)], Some(Event::Board(_))) => return None,
            (&[.., Event::Round(_), Event::Board(cards)], _) => (street(), cards),
            ([.., Event::Round(_)], _) => (street(), Cards::NONE),
            (&[.., Event::Board(cards)], _) if !game.completes_choice(&record.events, at) => {
                ("Board".to_owned(), cards)
            }
            _ => return None,
        };
        Some(HistoryLine { street, board: board.into(), ..Default::default() })
    }

    /// Updates all that the [`Replay`] does not keep, for an event that has not been applied yet.
    fn mark(&mut self, at: usize) {
        let Story { game, record, .. } = *self.story;
        let event = record.events[at];
        let is_secret = self.is_secret_declaration(at);
        let completed = self.completed_declarations(at);
        let seats = &mut self.blank.seats;
        match event {
            Event::Board(cards) | Event::Dealt { cards, .. } => {
                self.is_drawing = false;
                if self.replay.round() > 0 {
                    self.fresh.extend(cards.iter());
                }
            }
            Event::Discard { seat, cards } => match game.step_of_choice(&record.events, at) {
                Some(Step::Draw(_)) => self.is_drawing |= cards.count() > 0,
                Some(Step::Discard { to: Destination::View, .. }) => {
                    seats[seat].shown_discards.known.extend(cards.iter())
                }
                _ => {}
            },
            Event::Declare { seat, declaration } => {
                seats.iter_mut().for_each(|seat| seat.badge = None);
                seats[seat].declaration = Some(declaration).filter(|_| !is_secret);
                for (declarer, declaration) in completed {
                    seats[declarer].declaration = Some(declaration);
                }
            }
            Event::Round(_) | Event::Show { .. } | Event::Muck { .. } | Event::Win { .. } => {
                seats.iter_mut().for_each(|seat| seat.badge = None)
            }
            _ => {}
        }
        if let Some((seat, badge)) = event.seat().zip(badge::badge(self.story, &self.replay, at)) {
            seats[seat].badge = Some(badge);
        }
    }

    /// Makes a seat's down cards known. `hole` has all the cards that it holds.
    pub fn reveal(&mut self, seat: Seat, hole: Cards) {
        let held = self.replay.seats()[seat].hole;
        let down_cards = hole.iter().copied().filter(|card| !held.up_cards().contains(card)).collect();
        self.replay.apply(&Event::Discard { seat, cards: held.down_cards() });
        self.replay.apply(&Event::Dealt { seat, cards: down_cards });
    }

    /// Returns whether the largest bet is a bring-in that nobody has completed or raised.
    pub fn is_at_bring_in(&self) -> bool {
        badge::is_at_bring_in(self.story.game, &self.replay, self.story.record.setup.min_bet)
    }

    /// Returns the table as it is. With `shows_odds`, the hands that are in are compared if all are known.
    pub fn picture(&mut self, nearest: Seat, focus: Option<Seat>, shows_odds: bool) -> TablePicture {
        let fresh = std::mem::take(&mut self.fresh);
        let mut picture = TablePicture { nearest, pots: self.pots(), ..self.blank.clone() };
        for (seat, (shown, state)) in picture.seats.iter_mut().zip(self.replay.seats()).enumerate() {
            let hidden = if state.has_folded() { 0 } else { state.hole.unknown() };
            shown.cards = CardRow { hidden, fresh: fresh.clone(), ..CardRow::held(state.hole) };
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
        if shows_odds && paid_out == 0 && self.can_compare_hands() {
            self.add_odds(&mut picture);
        }
        picture
    }

    /// Returns whether several hands are in, all are known, and none is waiting to get or to give up cards.
    fn can_compare_hands(&self) -> bool {
        let holes = self.replay.seats_in().iter().map(|seat| self.replay.seats()[seat].hole).collect_vec();
        let is_comparable =
            |hole: &Cards| hole.unknown() == 0 && !hole.is_empty() && hole.len() == holes[0].len();
        holes.len() > 1 && holes.iter().all(is_comparable) && !self.is_drawing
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
        if self.equities.is_empty() && seats_in.iter().all(|seat| !picture.seats[seat].holding.is_empty()) {
            odds::mark_leaders(game, &self.replay, &mut picture.seats);
        }
    }
}
