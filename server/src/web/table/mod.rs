//! Draws a poker table: its seats, cards and chips. The replayer, the room and `arena play` all show it.

mod badge;
mod odds;
mod reasons;
pub mod replayer;
pub mod seating;
mod view;

use askama::Template;
use badge::Badge;
pub use badge::completes_bring_in;
use felt_arena_engine::{Chips, Declaration, Seat};
use felt_arena_referee::record::HandRecord;
use felt_arena_text::{grouped, printable};
use itertools::Itertools;
use seating::MOST_UNCROWDED;
pub use view::{HistoryLine, TableView, describe_choice};

use super::{CardRow, Signed, markup::LongName};

/// A `TablePicture` is a table at one moment.
#[derive(Clone, Default, Template)]
#[template(path = "table.html")]
pub struct TablePicture {
    /// The seats in the hand's own order, so the last has the button.
    pub seats: Vec<SeatPicture>,
    /// The seat that is drawn at the bottom.
    pub nearest: Seat,
    pub board: CardRow,
    /// The name and the chips of each pot. This round's bets are not in them yet.
    pub pots: Vec<(String, Chips)>,
    /// The chips in the pots and the bets together.
    pub total: Chips,
    /// The words on the cloth: the table's number, or the hand's game in a mix.
    pub legend: String,
}

/// A `SeatPicture` is one seat of a [`TablePicture`].
#[derive(Clone, Default)]
pub struct SeatPicture {
    pub name: String,
    pub position: &'static str,
    pub stack: Chips,
    pub bet: Chips,
    pub cards: CardRow,
    /// The cards that the seat has discarded in view.
    pub shown_discards: CardRow,
    /// The seat's last action in this round.
    pub badge: Option<Badge>,
    pub declaration: Option<Declaration>,
    /// The name of the hand that the seat's cards make.
    pub holding: String,
    /// In a game without equities, the words that say that the seat is ahead.
    pub lead: &'static str,
    pub equity: Option<f64>,
    pub won: Chips,
    /// The seat's result, once the hand is over.
    pub payoff: Option<Chips>,
    pub has_folded: bool,
    pub is_in_focus: bool,
}

impl TablePicture {
    /// Seats a hand's players at an empty table. One player stays at the bottom from hand to hand.
    pub fn new(record: &HandRecord, names: &[&str]) -> Self {
        let seats = record.players.iter().enumerate().map(|(seat, &player)| SeatPicture {
            name: printable(names[player as usize]),
            position: record.position(seat),
            ..SeatPicture::default()
        });
        Self { seats: seats.collect(), nearest: nearest_seat(record), ..Self::default() }
    }

    /// Returns a seat's place around the table, counted clockwise from the bottom.
    fn place(&self, seat: &Seat) -> usize {
        (seat + self.seats.len() - self.nearest) % self.seats.len()
    }

    fn has_bets(&self) -> bool {
        self.seats.iter().any(|seat| seat.bet > 0)
    }
}

/// Returns the seat that is drawn at the bottom unless another is asked for.
pub fn nearest_seat(record: &HandRecord) -> Seat {
    record.players.iter().position_min().unwrap_or(0)
}
