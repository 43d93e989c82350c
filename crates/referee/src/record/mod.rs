//! What was played: hands, faults and room events, and the bytes in which they are kept.
//!
//! The referee gives all of it to a [`Recorder`], which cuts it into [`Block`]s. Whoever keeps the blocks is a
//! [`HandSource`], as the SQLite store and a [`MemoryRun`] are. `docs/internals/store.md` has the format.

mod block;
mod bytes;
mod decision_times;
mod digest;
mod encoding;
mod external_input;
mod fault;
mod hand;
mod memory;
mod mix;
mod process_exit;
mod recorder;
mod redact;
mod restart;
mod room_event;
mod saved_hand;
mod source;
mod stored_play;

pub use block::{Block, PlayerTotals};
pub use bytes::Damaged;
pub(crate) use bytes::write_varint;
pub use decision_times::DecisionTimes;
pub use digest::{MatchDigest, RunDigest};
pub use encoding::{DecisionSummary, EncodedHand};
pub use external_input::ExternalInput;
pub use fault::{Fault, FaultAt, FaultCount, ForfeitRecord, fault_code, fault_name};
pub use hand::{Decision, HandRecord, HandRecordRef, NoteAt, deck_number};
pub use memory::MemoryRun;
pub use mix::{MixAt, MixChoice};
pub use process_exit::ProcessExit;
pub use recorder::Recorder;
pub use restart::{GivenUpHand, RestartRecord};
pub use room_event::RoomEvent;
pub use saved_hand::SavedHand;
pub use source::{HandSource, ServedResult, Window};
pub use stored_play::StoredPlay;

/// A leg's hands are read this many at a time, and no block crosses from one such window to the next.
pub const WINDOW: u64 = 1024;
