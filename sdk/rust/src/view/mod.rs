//! What a bot is shown. Each type hides its message, so that the protocol can grow.

mod decode;
mod describe;
mod hooks;
mod result;
mod ring;
mod rules;
mod table;
mod tournament;
mod turn;

pub(crate) use decode::{DecodedTurn, HandId, TurnKind};
pub use hooks::{Fault, Format, MatchEnd, MatchStart};
pub use result::{HandResult, SeatResult};
pub use ring::{BuyIn, RingSeat, RingState};
pub use rules::{Betting, Rules};
pub use table::{Event, EventKind, Seat, SeatState};
pub use tournament::{Finish, Stakes, TableMove, Tournament};
pub use turn::Turn;
