//! Joins the folders of shards into an ordinary run. The shards are only read.

use std::path::{Path, PathBuf};
use std::{collections::HashSet, fs, io};

use anyhow::{Context, bail, ensure};
use felt_arena_referee::record::HandSource;
use felt_arena_runner::{run::RunSetup, sandbox::real_path};
use felt_arena_store::{RunFolder, RunReader, logs_of};
use felt_arena_text::{printable_path, quoted};
use walkdir::WalkDir;

use super::merge_inputs::{find_shards, one_of_each};
use super::{WorkSplit, files::path_error, manifest::ShardManifest, spec::ShardSpec};

/// Merges the shards in the `given` folders into `out`. Returns the run, and the command that plays it on one machine.
pub fn merge(given: &[PathBuf], out: &Path) -> anyhow::Result<(RunReader, String)> {
    let dirs = find_shards(given)?;
    if let Some(dir) = dirs.iter().find(|dir| real_path(out).starts_with(real_path(dir))) {
        let cause = format!("that is in the shard {}, which is never changed", printable_path(dir));
        bail!(path_error(out, format!("{cause}; give another folder with --out")));
    }
    let (dirs, manifests): (Vec<_>, Vec<_>) = one_of_each(&dirs)?.into_iter().unzip();
    let ShardManifest { spec, command, .. } = &manifests[0];
    let settings = RunReader::open_as(&dirs[0], true)?.settings;
    if let Some(difference) = spec.difference(&ShardSpec::new(&settings, spec.shards)) {
        let remedy = "merge with the arena that played it";
        bail!(path_error(&dirs[0], format!("it was played with {difference}; {remedy}")));
    }

    let folder = RunFolder::claim(Some(out))?;
    ensure!(folder.is_new, folder.refuse("it holds a run, which is never overwritten"));
    felt_arena_store::merge_shards(&folder, &settings, &dirs, || copy_logs(&dirs, &folder.logs(1)))
        .with_context(|| format!("cannot merge into {}", printable_path(out)))?;
    let run = RunReader::open(out)?;
    warn_of_forfeits_in_cut_legs(&run, spec.shards)?;
    Ok((run, command.clone()))
}

/// Joins the logs of each bot and leg, from all the shards and all their invocations.
fn copy_logs(shards: &[PathBuf], to: &Path) -> anyhow::Result<()> {
    let mut created = HashSet::new();
    for dir in shards {
        for logs in (1..=RunReader::open_as(dir, true)?.invocation).map(|number| logs_of(dir, number)) {
            for log in WalkDir::new(&logs).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
                let path = to.join(log.path().strip_prefix(&logs)?);
                // A merge that was interrupted may have left the file behind.
                if created.insert(path.clone()) {
                    fs::create_dir_all(path.parent().unwrap_or(to))?;
                    fs::File::create(&path)?;
                }
                let mut source = fs::File::open(log.path()).with_context(|| printable_path(log.path()))?;
                io::copy(&mut source, &mut fs::File::options().append(true).open(path)?)?;
            }
        }
    }
    Ok(())
}

/// On one machine a bot that forfeits is out for the rest of the leg, which the leg's other shards could not know.
fn warn_of_forfeits_in_cut_legs(run: &RunReader, shards: u32) -> anyhow::Result<()> {
    let legs_by_shard = WorkSplit::new(&RunSetup::new(run.settings.clone()))?.legs_by_shard(shards);
    for match_plan in &run.matches {
        for forfeit in run.forfeits(match_plan)? {
            if legs_by_shard.iter().filter(|legs| legs.contains_key(&forfeit.leg)).count() > 1 {
                tracing::warn!(
                    "{} forfeited leg {} of match {}, but played on in the leg's other shards. The forfeit \
                     stands; the match's hands may differ from those on one machine",
                    quoted(run.names(match_plan)[forfeit.player]),
                    forfeit.leg.leg,
                    match_plan.number
                );
            }
        }
    }
    Ok(())
}
