//! Plays a run on many machines. Its work is split into shards, which share nothing until they are merged.
//!
//! Every shard works out the same [`WorkSplit`], and plays its part of it as a [`ShardRun`]. A plan fixes the seed and
//! builds the bots before any shard starts, and a [`SlurmRun`] has Slurm play and merge the shards of a plan.

mod files;
mod manifest;
mod merge;
mod merge_inputs;
mod plan_file;
mod shard;
mod slurm;
mod slurm_run;
mod spec;
mod split;

pub use manifest::write_progress;
pub use merge::merge;
pub use plan_file::make_or_follow_plan;
pub use shard::{NO_SEED, Shard, ShardRun};
pub use slurm_run::SlurmRun;
pub use split::{MAX_SHARDS, WorkSplit};
