//! A run on disk: one folder, with one SQLite file and the bots' logs. `docs/internals/store.md` has the format.
//!
//! A [`RunWriter`] takes the referee's records, and a [`RunReader`] is a source of hands for scoring and reports.
//! Async code writes through a [`StoreHandle`], so that no referee waits for the disk.
//!
//! ```
//! use felt_arena_engine::{Action, Preset};
//! use felt_arena_referee::{formats::Job, plan::Plan, record::*, settings::*};
//! use felt_arena_store::{RunFolder, RunReader, RunWriter};
//!
//! let game = GameSettings::new(Preset::named("holdem").unwrap(), 2);
//! let bots = vec![BotSettings::builtin("call"), BotSettings::builtin("raise")];
//! let settings = Settings { hands: 100, ..Settings::new(FormatSettings::Ladder, game, bots, "42") };
//! let plan = Plan::new(&settings, &[]);
//!
//! let temporary = tempfile::tempdir()?;
//! let folder = RunFolder::claim(Some(temporary.path()))?;
//! let mut writer = RunWriter::open(&folder.dir, &settings, &plan)?;
//! let reader = RunReader::open(&folder.dir)?;
//! for (match_plan, leg) in Job::starts_in(&settings, &plan.matches) {
//!     let job = Job::new(&settings, match_plan, leg, &reader)?;
//!     let mut referee = job.local_referee();
//!     let mut recorder = Recorder::new(job.first_leg);
//!     while referee.advance(Default::default(), &mut recorder)? {
//!         referee.answer_all(|_| Action::CheckOrCall);
//!     }
//!     writer.add_blocks(match_plan, settings.tables, recorder.take_all())?;
//! }
//! assert_eq!(reader.hands_stored(&plan.matches[0])?, 100);
//! # anyhow::Ok(())
//! ```

mod block_saver;
mod by_bot;
mod folder;
mod folder_lock;
mod handle;
mod integrity;
mod invocation;
mod launch_warnings;
pub mod layout;
mod merge;
mod process_usage;
mod queries;
mod read_only;
mod reader;
mod restarts;
mod saved_hands;
mod schema;
mod served;
mod shared_reader;
mod versions;
mod writer;

pub use block_saver::BlockSaver;
pub use folder::{RunFolder, latest_run, log_path, logs_of, remove_empty_run, restart_log_path};
pub use handle::{StoreClosed, StoreHandle, WriterThread};
pub use invocation::now_as_text;
pub use launch_warnings::{LaunchWarning, LaunchWarningKind};
pub use merge::merge_shards;
pub use process_usage::{Overload, ProcessUsage};
pub use queries::VersionTotals;
pub use reader::RunReader;
pub use served::{event_dir, make_private};
pub use shared_reader::SharedReader;
pub use versions::StoredVersion;
pub use writer::RunWriter;
