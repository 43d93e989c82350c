//! From shards' folders to an ordinary run. The shards are only read.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use felt_arena_referee::record::HandSource;
use felt_arena_runner::{run::RunSetup, sandbox::real_path};
use felt_arena_store::{
    RunFolder, RunReader,
    layout::{SHARD, holds_a_run, holds_shards},
    logs_of,
};
use felt_arena_text::{InputError, quoted};
use itertools::Itertools;
use walkdir::WalkDir;

use super::{Label, Split, State, ranges, shown, wrong};

/// Returns the run, and the command that plays it on one machine.
pub fn merge(given: &[PathBuf], out: &Path) -> anyhow::Result<(RunReader, String)> {
    let dirs: Vec<PathBuf> = given.iter().map(|dir| shards_in(dir)).flatten_ok().try_collect()?;
    let dirs: Vec<PathBuf> = dirs.into_iter().unique_by(|dir| real_path(dir)).collect();
    if let Some(dir) = dirs.iter().find(|dir| real_path(out).starts_with(real_path(dir))) {
        let cause = format!("that is in the shard {}, which is never changed", shown(dir));
        return Err(wrong(out, format!("{cause}; give another folder with --out")).into());
    }
    let (dirs, label) = one_of_each(&dirs)?;
    let first = RunReader::open_as(&dirs[0], true)?;
    if let Some(what) = label.charter.difference(&super::Charter::new(&first.settings, label.charter.shards))
    {
        return Err(wrong(
            &dirs[0],
            format!("it was played with {what}; merge with the arena that played it"),
        )
        .into());
    }

    let folder = RunFolder::claim(Some(out))?;
    if !folder.is_new {
        return Err(folder.refuse("it holds a run, which is never overwritten").into());
    }
    felt_arena_store::merge_shards(&folder, &first.settings, &dirs, || copy_logs(&dirs, &folder.logs(1)))
        .with_context(|| format!("cannot merge into {}", shown(out)))?;
    let run = RunReader::open(out)?;
    warn_of_cut_forfeits(&run, label.charter.shards)?;
    Ok((run, label.command))
}

/// The folder itself if it is a shard, or else the shards in it.
fn shards_in(dir: &Path) -> Result<Vec<PathBuf>, InputError> {
    let is_shard = |dir: &Path| dir.join(SHARD).exists() || RunReader::open_as(dir, true).is_ok();
    if is_shard(dir) {
        return Ok(vec![dir.to_owned()]);
    }
    let inside = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let shards: Vec<_> = inside.filter(|dir| is_shard(dir)).sorted().collect();
    // A pattern such as `shards/*` also names the plan, and a shard that never started is told as missing.
    let is_beside_a_plan = dir.parent().is_some_and(holds_shards) && !holds_a_run(dir);
    let cause = match dir {
        _ if !shards.is_empty() || is_beside_a_plan || !dir.exists() => return Ok(shards),
        _ if holds_a_run(dir) => "it holds a run that is no shard, or is damaged",
        _ => "there is no shard here",
    };
    Err(wrong(dir, format!("{cause}; name the folders that `arena run --shard` wrote")))
}

/// A whole folder for each shard, in their order, and the first one's label. Or else all that is wrong.
fn one_of_each(dirs: &[PathBuf]) -> Result<(Vec<PathBuf>, Label), InputError> {
    let (mut labelled, mut strangers, mut flawed) = (Vec::new(), Vec::new(), Vec::new());
    for dir in dirs {
        match Label::read(dir) {
            Some(label) => labelled.push((dir, label)),
            None => flawed.push(wrong(dir, format!("its {} is damaged or gone; {AGAIN}", SHARD))),
        }
    }
    // The odd one out is the one to name.
    let counts = labelled.iter().counts_by(|(_, label)| label.charter.id());
    let Some((model, usual)) = labelled.iter().rev().max_by_key(|(_, label)| counts[&label.charter.id()])
    else {
        flawed.push(InputError(
            "no shard was found; name the folders that `arena run --shard` wrote".to_owned(),
        ));
        return Err(InputError(flawed.iter().join("\n")));
    };
    let (model, charter) = (shown(model), usual.charter.clone());

    let (mut whole, mut seen) = (BTreeMap::new(), HashSet::new());
    for (dir, label) in labelled {
        let shard = format!("shard {} of {}", label.shard, charter.shards);
        if let Some(what) = label.charter.difference(&charter) {
            let cause = format!("it is of another plan than {model}, with {what}");
            strangers.push(wrong(dir, format!("{cause}; leave it out, or play it again like the others")));
            continue;
        }
        seen.insert(label.shard);
        match label.state(dir) {
            State::Whole => drop(whole.entry(label.shard).or_insert((dir.clone(), label))),
            State::Damaged => flawed.push(wrong(dir, format!("{shard} is damaged; {AGAIN}"))),
            State::Unfinished => {
                flawed.push(wrong(
                    dir,
                    format!("{shard} is unfinished; run its command again, and it goes on"),
                ));
            }
        }
    }
    if strangers.is_empty() && whole.len() == charter.shards as usize {
        for flaw in flawed {
            let _ = writeln!(io::stderr(), "warning: another copy stands in for {flaw}");
        }
        let (dirs, mut labels): (Vec<_>, Vec<_>) = whole.into_values().unzip();
        return Ok((dirs, labels.swap_remove(0)));
    }
    let (count, missing) =
        (charter.shards, (1..=charter.shards).filter(|shard| !seen.contains(shard)).collect_vec());
    let missing = match missing[..] {
        [] => None,
        [one] => {
            Some(format!("shard {one} of {count} is missing; play it with `arena run --shard {one}/{count}`"))
        }
        _ => Some(format!(
            "shards {} of {count} are missing; play each with `arena run --shard I/{count}`",
            ranges(missing)
        )),
    };
    let all = strangers.into_iter().chain(flawed).map(|flaw| flaw.0).chain(missing);
    Err(InputError(format!("the shards cannot be merged:\n  {}", all.format("\n  "))))
}

const AGAIN: &str = "copy it again, or delete it and play it again";

/// The logs of one bot and leg follow each other, from all the shards and all their sittings.
fn copy_logs(shards: &[PathBuf], to: &Path) -> anyhow::Result<()> {
    let mut begun = HashSet::new();
    for dir in shards {
        for logs in (1..=RunReader::open_as(dir, true)?.invocation).map(|sitting| logs_of(dir, sitting)) {
            for log in WalkDir::new(&logs).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
                let path = to.join(log.path().strip_prefix(&logs)?);
                fs::create_dir_all(path.parent().unwrap_or(to))?;
                let is_first = begun.insert(path.clone());
                let mut file = fs::File::options()
                    .create(true)
                    .write(true)
                    .truncate(is_first)
                    .append(!is_first)
                    .open(path)?;
                let mut source = fs::File::open(log.path()).with_context(|| shown(log.path()))?;
                io::copy(&mut source, &mut file)?;
            }
        }
    }
    Ok(())
}

/// On one machine a bot that forfeits is out for the rest of the leg, and no other shard could know.
fn warn_of_cut_forfeits(run: &RunReader, shards: u32) -> anyhow::Result<()> {
    let shares = Split::of(&RunSetup::new(run.settings.clone()))?.shares(shards);
    for match_plan in &run.matches {
        for forfeit in run.forfeits(match_plan)? {
            if shares.iter().filter(|share| share.contains_key(&forfeit.leg)).count() > 1 {
                let _ = writeln!(
                    io::stderr(),
                    "warning: {} forfeited leg {} of match {}, but played on in the leg's other shards. The forfeit \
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
