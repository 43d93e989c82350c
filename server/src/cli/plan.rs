//! `arena plan` shows how a run's work is split into shards, and can fix the plan in a folder.

use std::{io::Write, ops::Range, path::Path, process::ExitCode};

use felt_arena_referee::plan::{LegId, ShardLegs, hands_in};
use felt_arena_text::{counted, ranges, shell_line};
use itertools::Itertools;
use serde::Serialize;

use super::{command_line, run::Source};
use crate::cluster::{MAX_SHARDS, NO_SEED, WorkSplit, make_or_follow_plan};

/// Split a file's work into shards for many machines, and print the commands that play and merge them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  arena plan --shards 8 --out shards",
    mut_arg("out", |out| out.help("Build the bots, fix the seed, and keep the plan in this folder for `run --plan`")),
    mut_arg("resume", |resume| resume.hide(true))
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    count: ShardCountFlag,
}

// A `ShardCountFlag` is the `--shards` flag, which `plan` and `run --slurm` share.
#[derive(clap::Args)]
pub struct ShardCountFlag {
    /// How many shards to make, if the work can be split so far [default: 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SHARDS)))]
    pub shards: Option<u32>,
}

/// A `PlanJson` is what `--json` prints.
#[derive(Serialize)]
struct PlanJson {
    shards: Vec<PlannedShardJson>,
    merge: String,
}

#[derive(Serialize)]
struct PlannedShardJson {
    shard: u32,
    hands: u64,
    command: String,
    legs: Vec<PlannedLegJson>,
}

#[derive(Serialize)]
struct PlannedLegJson {
    r#match: u32,
    leg: u32,
    /// The number of the leg's deals that earlier shards play.
    skip: u64,
    deals: u64,
}

pub fn run(Args { source, count }: Args) -> anyhow::Result<ExitCode> {
    let mut setup = source.setup()?;
    let split = WorkSplit::new(&setup)?;
    let out = source.options.out.as_deref();
    let count = match out {
        Some(dir) => make_or_follow_plan(&mut setup, &split, count.shards, dir)?.shards,
        None => split.shard_count(count.shards),
    };
    if out.is_none() && setup.seed_is_drawn {
        tracing::warn!("{NO_SEED}");
    }
    let dir = out.map_or("shards".into(), Path::to_string_lossy);
    // A plan holds the seed, so its shards need no `--seed`.
    let run = shell_line(command_line::as_plain_run(if out.is_some() { &["--seed"] } else { &[] }));
    let command = |shard: &str| match out {
        Some(_) => format!("{run} --shard {shard}/{count} {}", shell_line(["--plan", &dir])),
        None => format!("{run} --shard {shard}/{count} --out {dir}/{shard}"),
    };
    let merge = shell_line([&*command_line::program(), "merge", &dir, "--out", "runs/merged"]);

    let shards = (1u32..).zip(split.legs_by_shard(count));
    let text = if source.options.json {
        let shards = shards.map(|(shard, legs)| PlannedShardJson {
            shard,
            hands: hands_in(&legs),
            command: command(&shard.to_string()),
            legs: legs.into_iter().map(leg_json).collect(),
        });
        serde_json::to_string_pretty(&PlanJson { shards: shards.collect(), merge })?
    } else {
        let row = |(shard, legs)| format!("{:>11}  {}", format!("{shard}/{count}"), describe_legs(&legs));
        let rows = shards.map(row).join("\n");
        format!("{rows}\n\nFor each I from 1 to {count}:\n  {}\nAnd then:\n  {merge}", command("I"))
    };
    writeln!(std::io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}

fn leg_json((LegId { match_number, leg }, deals): (LegId, Range<u64>)) -> PlannedLegJson {
    PlannedLegJson { r#match: match_number, leg, skip: deals.start, deals: deals.end - deals.start }
}

/// Returns a shard's work in words, as in "5,000 hands in 2 legs of matches 1,3".
pub fn describe_legs(legs: &ShardLegs) -> String {
    let work = match hands_in(legs) {
        0 if legs.is_empty() => return "nothing".to_owned(),
        0 => format!("{}:", counted(legs.len() as u64, "tournament")),
        hands => format!("{} in {} of", counted(hands, "hand"), counted(legs.len() as u64, "leg")),
    };
    let matches = legs.keys().map(|leg| leg.match_number).dedup().collect_vec();
    let noun = if matches.len() == 1 { "match" } else { "matches" };
    let all = ranges(&matches);
    let first_few = all.split(',').take(8).join(",");
    format!("{work} {noun} {first_few}{}", if first_few == all { "" } else { ",…" })
}
