//! The [`Referee`], and what passes between it, a format and the bots.

mod answer;
mod batch;
mod clock;
mod config;
mod format;
mod mix;
mod mix_comparison;
mod opponent_ids;
mod referee;
mod script;
mod session;
mod spot;
mod table;
mod turn;
mod view;
mod wire;

pub use batch::EncodedResponse;
pub use config::JobConfig;
pub use format::{Format, GivenUpSeat, HandLocation, Instruction, PlannedHand};
pub use mix_comparison::ComparedChoice;
pub use referee::{DueRestart, JobOutcome, PlayError, Referee, StrictFault};
pub use script::{ReplayDiff, ReplayedTurn, Script, StandInOutcome};
pub use session::{Forfeit, PlayerOutcome, Session, SessionAction, StreamEvent, TurnIds};
pub use spot::spot;
pub use turn::{Turn, TurnHandle, UnknownTurn};
pub use view::TournamentView;
