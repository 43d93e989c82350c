//! The file that fixes a run's seed and bots before its shards start.

use std::{fs, path::Path};

use anyhow::{Context, bail};
use felt_arena_runner::{launcher, run::RunSetup};
use felt_arena_store::layout::PLAN;
use felt_arena_text::{InputError, printable_path};

use super::files::{path_error, write_json};
use super::{WorkSplit, spec::ShardSpec};

/// A `PlanFile` is what `arena-plan.json` holds. It is written once the bots are built.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct PlanFile {
    seed: String,
    #[serde(rename = "charter")]
    spec: ShardSpec,
}

/// Builds the bots and writes a plan into `dir`, or follows the plan that is there. `wanted_shards` is the number that
/// the user asked for, if any.
pub fn make_or_follow_plan(
    setup: &mut RunSetup,
    split: &WorkSplit,
    wanted_shards: Option<u32>,
    dir: &Path,
) -> anyhow::Result<ShardSpec> {
    if let Some(plan) = PlanFile::read(dir)? {
        let shards = wanted_shards.unwrap_or(plan.spec.shards).min(split.most_shards());
        let spec = plan.follow(setup, shards, dir)?;
        tracing::info!("Following the plan in {}. Its bots are not built again.", printable_path(dir));
        return Ok(spec);
    }
    if dir.is_file() || fs::read_dir(dir).is_ok_and(|mut entries| entries.next().is_some()) {
        bail!(path_error(dir, "a plan needs a new or empty folder; give another with --out"));
    }
    setup.hide(dir);
    setup.build()?;
    let spec = ShardSpec::new(&setup.settings, split.shard_count(wanted_shards));
    let plan = PlanFile { seed: setup.settings.seed.clone(), spec };
    fs::create_dir_all(dir).with_context(|| format!("cannot make {}", printable_path(dir)))?;
    write_json(&dir.join(PLAN), &plan)?;
    Ok(plan.spec)
}

impl PlanFile {
    /// Returns the plan in a folder, or `None` if it has no plan.
    pub fn read(dir: &Path) -> Result<Option<Self>, InputError> {
        let path = dir.join(PLAN);
        if !path.is_file() {
            return Ok(None);
        }
        let json = fs::read(&path).map_err(|error| path_error(&path, format!("cannot be read ({error})")))?;
        match serde_json::from_slice::<Self>(&json) {
            Ok(plan) if plan.spec.is_valid() => Ok(Some(plan)),
            _ => Err(path_error(&path, "the plan is damaged; restore it, or plan again in a new folder")),
        }
    }

    /// Gives the setup the plan's seed, and checks its settings and bots against the plan, which is in `dir`. No bot is
    /// built, since other shards may be playing it.
    pub fn follow(self, setup: &mut RunSetup, shards: u32, dir: &Path) -> anyhow::Result<ShardSpec> {
        setup.hide(dir);
        if std::mem::take(&mut setup.seed_is_drawn) {
            setup.settings.seed = self.seed;
        }
        launcher::try_sandbox(&setup.settings.bots)?;
        for bot in setup.settings.bots.iter_mut().filter(|bot| bot.build.is_some()) {
            setup.launch.take_fingerprint(bot)?;
        }
        if let Some(difference) = self.spec.difference(&ShardSpec::new(&setup.settings, shards)) {
            let remedy = "put back what has changed, or begin again in another folder";
            bail!(path_error(dir, format!("the plan there has {difference}; {remedy}")));
        }
        Ok(self.spec)
    }
}
