//! What a bot is shown. Each type hides its message, so that the protocol can grow.

mod decode;
mod news;
mod result;
mod rules;
mod table;
mod turn;

pub(crate) use decode::{Due, Spot};
pub use news::{Fault, MatchEnd, MatchStart};
pub use result::{HandResult, SeatResult};
pub use rules::{Betting, Rules};
pub use table::{Event, EventKind, Seat, SeatState};
pub use turn::Turn;
