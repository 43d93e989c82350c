//! The names of the positions at a table.

use crate::Seat;

const EARLY: [&str; 19] = [
    "UTG", "UTG+1", "UTG+2", "UTG+3", "UTG+4", "UTG+5", "UTG+6", "UTG+7", "UTG+8", "UTG+9", "UTG+10",
    "UTG+11", "UTG+12", "UTG+13", "UTG+14", "UTG+15", "UTG+16", "UTG+17", "UTG+18",
];

/// Returns what players call a seat: SB, BB, UTG, UTG+1 and so on, LJ, HJ, CO, BTN. Heads-up they are BB and BTN.
/// Whoever opens after the blinds is UTG, unless that is the button.
///
/// # Panics
/// If no table has such a seat.
pub fn position_name(seat: Seat, seats: usize) -> &'static str {
    match (seat, seats - 1 - seat) {
        (_, 0) => "BTN",
        (0, _) if seats > 2 => "SB",
        (0 | 1, _) => "BB",
        (2, _) => "UTG",
        (_, 1) => "CO",
        (_, 2) => "HJ",
        (_, 3) => "LJ",
        _ => EARLY[seat - 2],
    }
}

/// Returns the [`position_name`] of a seat in a game with blinds. Without them there is no SB and no BB, and the seat
/// left of the button is UTG.
///
/// # Panics
/// If no table has such a seat.
pub fn seat_name(seat: Seat, seats: usize, has_blinds: bool) -> &'static str {
    if has_blinds { position_name(seat, seats) } else { position_name(seat + 2, seats + 2) }
}
