//! A run on disk: one folder, with one SQLite file and the bots' logs. `docs/store.md` has the format.

mod bulletin;
mod bytes;
mod cue;
mod fault;
mod folder;
mod hand;
mod join;
mod mix;
mod note;
mod progress;
mod reader;
mod record;
mod recorder;
mod schema;
mod served;
mod sight;
mod sitting;
mod tape;
mod times;
mod writer;

pub use bulletin::Bulletin;
pub use cue::Cue;
pub use fault::{Fault, FaultAt, fault_name};
pub use folder::{Folder, latest_run, log_path, logs_of, remove_empty_run};
pub use hand::{Decision, HandRecord, redeal};
pub use join::join;
pub use mix::{Choice, MixAt};
pub use note::NoteAt;
pub use reader::{FaultCount, Run, StoredForfeit};
pub use record::{Outline, Played, RawHand};
pub use recorder::{Recorder, StoreGone};
pub use served::{event_dir, make_private};
pub use tape::{Shelf, Tape};
pub use times::Times;
pub use writer::{Store, Writer};

/// A leg's hands are read this many at a time, and no block crosses from one such window to the next.
pub const WINDOW: u64 = 1024;
