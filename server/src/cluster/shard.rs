//! Plays one shard into its folder.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use felt_arena_referee::plan::{Plan, ShardLegs};
use felt_arena_referee::settings::BotCommand;
use felt_arena_runner::run::{Invocation, RunSetup};
use felt_arena_runner::sandbox::real_path;
use felt_arena_store::{RunFolder, RunReader, layout::RUNS};
use felt_arena_text::{InputError, quoted};

use super::files::{lock, path_error};
use super::manifest::{ShardManifest, ShardState};
use super::{WorkSplit, plan_file::PlanFile, spec::ShardSpec};

/// This tells the user why shards cannot be played with a seed that was drawn at random.
pub const NO_SEED: &str = "there is no `seed`, so each shard would deal other cards; set one, or have \
    `arena plan --out DIR` draw it and give the shards `--plan DIR`";

/// A `Shard` names one of a run's `count` shards. Its `number` counts from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    pub number: u32,
    pub count: u32,
}

/// A `ShardRun` is a shard whose seed is fixed and whose bots are ready to play.
pub struct ShardRun {
    pub dir: PathBuf,
    pub legs: ShardLegs,
    /// The reason that the work cannot be split further, which explains a shard with no legs.
    pub split_limit: &'static str,
    number: u32,
    spec: ShardSpec,
}

impl ShardRun {
    /// Follows the plan in `plan_dir`, or else builds the bots. `home` is the folder of the settings file.
    pub fn prepare(
        setup: &mut RunSetup,
        Shard { number, count }: Shard,
        out: Option<PathBuf>,
        plan_dir: Option<&Path>,
        home: &Path,
    ) -> anyhow::Result<Self> {
        let split = WorkSplit::new(setup)?;
        let out = out.or_else(|| plan_dir.map(|dir| dir.join(number.to_string())));
        if let Some(out) = &out {
            hide_all_shards(setup, out)?;
        }
        let spec = if let Some(dir) = plan_dir {
            let no_plan = || path_error(dir, "there is no plan here; make one with `arena plan --out`");
            PlanFile::read(dir)?.ok_or_else(no_plan)?.follow(setup, count, dir)?
        } else {
            ensure!(!setup.seed_is_drawn, InputError(NO_SEED.to_owned()));
            build_in_turn(setup, &home.join(RUNS))?;
            ShardSpec::new(&setup.settings, count)
        };
        let dir = out.unwrap_or_else(|| spec.default_folder("shards").join(number.to_string()));
        let legs = split.legs_by_shard(count).swap_remove(number as usize - 1);
        Ok(Self { dir, legs, split_limit: split.limit, number, spec })
    }

    /// Has `play` play what the shard's folder lacks, unless the shard is complete. `command` is the one that plays the
    /// whole run on one machine, which the report of the merge will name.
    pub fn complete(
        &self,
        mut setup: RunSetup,
        command: String,
        play: impl FnOnce(&Invocation, &Plan) -> anyhow::Result<RunReader>,
    ) -> anyhow::Result<()> {
        let folder = RunFolder::claim(Some(&self.dir))?;
        let is_complete = !folder.is_new && self.is_complete_in(&folder)?;
        let earlier = (!folder.is_new).then(|| RunReader::open_as(&self.dir, true)).transpose()?;
        if let Some(earlier) = &earlier {
            refuse_changed_bots(&mut setup, earlier)?;
        }
        if is_complete {
            return Ok(());
        }
        let invocation = Invocation::in_folder(setup, folder, earlier.as_ref())?;
        let plan =
            Plan { is_resumed: earlier.is_some(), shard: Some(self.legs.clone()), ..invocation.plan() };
        let mut manifest =
            ShardManifest { shard: self.number, checksum: None, command, spec: self.spec.clone() };
        manifest.write(&self.dir)?;
        play(&invocation, &plan)?;
        manifest.mark_complete(&self.dir)
    }

    /// Returns whether the folder holds all of this shard, and refuses a folder that holds anything else.
    fn is_complete_in(&self, folder: &RunFolder) -> Result<bool, InputError> {
        let refuse = |contents: &str| Err(folder.refuse(&format!("it holds {contents}")));
        let Some(found) = ShardManifest::read(&self.dir) else {
            return refuse("a run that is damaged or is not a shard, which is never overwritten");
        };
        if let Some(difference) = found.spec.difference(&self.spec) {
            return refuse(&format!("a shard with {difference}, which is never overwritten"));
        }
        if found.shard != self.number {
            return refuse(&format!("shard {}, and each needs a folder of its own", found.shard));
        }
        match found.state(&self.dir) {
            ShardState::Damaged => {
                Err(path_error(&self.dir, "the shard is damaged; delete it, and play it again"))
            }
            state => Ok(state == ShardState::Complete),
        }
    }
}

/// Fails if a bot is not the version that a shard or a merged run has. A spec cannot tell, where only data has changed.
pub(super) fn refuse_changed_bots(setup: &mut RunSetup, earlier: &RunReader) -> anyhow::Result<()> {
    match setup.recognise_versions(earlier)?.first() {
        Some(change) => {
            let remedy = "put that back, or begin again in another folder with --out";
            bail!(path_error(&earlier.dir, format!("since this was played, {change}; {remedy}")))
        }
        None => Ok(()),
    }
}

/// Hides the shard's folder from sandboxed bots, and the folder above it too. The other shards hold the same cards,
/// and may appear there at any time.
fn hide_all_shards(setup: &mut RunSetup, out: &Path) -> anyhow::Result<()> {
    let path = real_path(out);
    let above = path.parent().unwrap_or(&path);
    let mut programs = setup.settings.bots.iter().filter(|bot| !matches!(bot.run, BotCommand::Builtin(_)));
    if let Some(bot) = programs.find(|bot| bot.sandbox.is_some() && real_path(&bot.dir) == above) {
        let cause = format!("shards among the files of {} cannot be hidden from it", quoted(&bot.name));
        let remedy = "keep them in a folder of their own, as with `--out shards/1`";
        bail!(path_error(out, format!("{cause}; {remedy}")));
    }
    setup.hide(above);
    setup.hide(out);
    Ok(())
}

/// Builds the bots under a lock in `runs`, so that shards which share the bots' folders build one after the other.
fn build_in_turn(setup: &mut RunSetup, runs: &Path) -> anyhow::Result<()> {
    let has_builds = setup.settings.bots.iter().any(|bot| bot.build.is_some());
    let _lock = has_builds.then(|| lock(runs, ".build.lock")).transpose().map_err(|error| {
        let remedy = "build once with `arena plan --out DIR`, and give the shards `--plan DIR`";
        path_error(
            runs,
            format!("no lock can be taken there ({error}), so shards might build at once; {remedy}"),
        )
    })?;
    Ok(setup.build()?)
}
