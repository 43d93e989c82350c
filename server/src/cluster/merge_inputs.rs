//! Finds the shards that a merge is to join, and says all that is wrong with them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use felt_arena_runner::sandbox::real_path;
use felt_arena_store::RunReader;
use felt_arena_store::layout::{SHARD, holds_a_run, holds_shards};
use felt_arena_text::{InputError, printable_path, ranges};
use itertools::Itertools;

use super::files::path_error;
use super::manifest::{ShardManifest, ShardState};

const NAME_THE_SHARDS: &str = "name the folders that `arena run --shard` wrote";
const REPLACE_THE_SHARD: &str = "copy it again, or delete it and play it again";

/// Returns each shard's folder among the `given` folders and directly inside them, once.
pub fn find_shards(given: &[PathBuf]) -> Result<Vec<PathBuf>, InputError> {
    let dirs: Vec<PathBuf> = given.iter().map(|dir| shards_in(dir)).flatten_ok().try_collect()?;
    Ok(dirs.into_iter().unique_by(|dir| real_path(dir)).collect())
}

fn shards_in(dir: &Path) -> Result<Vec<PathBuf>, InputError> {
    let is_shard = |dir: &Path| dir.join(SHARD).exists() || RunReader::open_as(dir, true).is_ok();
    if is_shard(dir) {
        return Ok(vec![dir.to_owned()]);
    }
    let inside = dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let shards = inside.filter(|dir| is_shard(dir)).sorted().collect_vec();
    // A pattern such as `shards/*` also names the plan, and a shard that never started is reported as missing.
    let is_beside_a_plan = dir.parent().is_some_and(holds_shards) && !holds_a_run(dir);
    if !shards.is_empty() || is_beside_a_plan || !dir.exists() {
        return Ok(shards);
    }
    let instead = if holds_a_run(dir) { ", only an ordinary or a damaged run" } else { "" };
    Err(path_error(dir, format!("there is no shard here{instead}; {NAME_THE_SHARDS}")))
}

/// Returns a complete copy of each shard with its manifest, in the shards' order, or else all that is wrong.
pub fn one_of_each(dirs: &[PathBuf]) -> Result<Vec<(PathBuf, ShardManifest)>, InputError> {
    let mut found = Vec::new();
    let mut unusable = Vec::new();
    for dir in dirs {
        match ShardManifest::read(dir) {
            Some(manifest) => found.push((dir, manifest)),
            None => {
                unusable.push(path_error(dir, format!("its {SHARD} is damaged or gone; {REPLACE_THE_SHARD}")))
            }
        }
    }
    // The most common spec is taken to be the right one, so that the error names the shard that differs.
    let counts = found.iter().counts_by(|(_, manifest)| manifest.spec.id());
    let Some((model_dir, model)) = found.iter().rev().max_by_key(|(_, shard)| counts[&shard.spec.id()])
    else {
        unusable.push(InputError(format!("no shard was found; {NAME_THE_SHARDS}")));
        return Err(InputError(unusable.iter().join("\n")));
    };
    let model_dir = printable_path(model_dir);
    let spec = model.spec.clone();

    let mut complete = BTreeMap::new();
    let mut seen = HashSet::new();
    let mut mismatched = Vec::new();
    for (dir, manifest) in found {
        if let Some(difference) = manifest.spec.difference(&spec) {
            let cause = format!("it is of another plan than {model_dir}, with {difference}");
            mismatched
                .push(path_error(dir, format!("{cause}; leave it out, or play it again like the others")));
            continue;
        }
        seen.insert(manifest.shard);
        let problem = match manifest.state(dir) {
            ShardState::Damaged => format!("damaged; {REPLACE_THE_SHARD}"),
            ShardState::Unfinished => "unfinished; run its command again to resume it".to_owned(),
            ShardState::Complete => {
                complete.entry(manifest.shard).or_insert((dir.clone(), manifest));
                continue;
            }
        };
        unusable.push(path_error(dir, format!("shard {} of {} is {problem}", manifest.shard, spec.shards)));
    }
    if mismatched.is_empty() && complete.len() == spec.shards as usize {
        for problem in unusable {
            tracing::warn!("another copy is used in place of {problem}");
        }
        return Ok(complete.into_values().collect());
    }
    let missing = (1..=spec.shards).filter(|shard| !seen.contains(shard)).collect_vec();
    let problems = mismatched.into_iter().chain(unusable).chain(missing_error(&missing, spec.shards));
    Err(InputError(format!("the shards cannot be merged:\n  {}", problems.format("\n  "))))
}

fn missing_error(missing: &[u32], count: u32) -> Option<InputError> {
    let numbers = ranges(missing);
    Some(InputError(match missing {
        [] => return None,
        [one] => format!("shard {one} of {count} is missing; play it with `arena run --shard {one}/{count}`"),
        _ => format!("shards {numbers} of {count} are missing; play each with `arena run --shard I/{count}`"),
    }))
}
