//! `arena run --shard` plays one shard of a run.

use std::{borrow::Cow, io::Write, path::Path, process::ExitCode, str::FromStr};

use felt_arena_referee::plan::hands_in;
use felt_arena_text::printable_path;

use super::{command_line, foreground::Foreground, plan::describe_legs, run::Source};
pub use crate::cluster::Shard;
use crate::cluster::{MAX_SHARDS, ShardRun};

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(number, count)| (number.parse(), count.parse())) {
            Some((Ok(number @ 1..), Ok(count @ ..=MAX_SHARDS))) if number <= count => {
                Ok(Self { number, count })
            }
            _ => Err(format!("write I/N, as in 3/8, with I from 1 to N, and N up to {MAX_SHARDS}")),
        }
    }
}

/// A `CompleteShardJson` is what `--json` prints.
#[derive(serde::Serialize)]
struct CompleteShardJson<'a> {
    shard: u32,
    shards: u32,
    hands: u64,
    dir: Cow<'a, str>,
}

pub fn run(source: &Source, shard: Shard, plan_dir: Option<&Path>) -> anyhow::Result<ExitCode> {
    let Shard { number, count } = shard;
    let mut setup = source.setup()?;
    let run = ShardRun::prepare(&mut setup, shard, source.options.out.clone(), plan_dir, &source.folder()?)?;
    let mut foreground = Foreground::new(&setup, source.options.jobs)?;
    let rerun = command_line::on_one_machine(&setup.settings.seed);
    run.complete(setup, rerun, |invocation, plan| {
        let verb = if plan.is_resumed { "Going on with" } else { "Playing" };
        let work = describe_legs(&run.legs);
        let reason = if run.legs.is_empty() { format!(", since {}", run.split_limit) } else { String::new() };
        let seed_hash = invocation.setup.settings.seed_hash();
        tracing::info!("{verb} shard {number} of {count}: {work}{reason}. The seed's hash is {seed_hash}");
        invocation.setup.log_warnings();
        foreground.play(invocation, plan)
    })?;

    let text = if source.options.json {
        let hands = hands_in(&run.legs);
        let dir = run.dir.to_string_lossy();
        serde_json::to_string_pretty(&CompleteShardJson { shard: number, shards: count, hands, dir })?
    } else {
        let dir = printable_path(&run.dir);
        format!("Shard {number} of {count} is whole, in {dir}. `arena merge` joins it to the others.")
    };
    writeln!(std::io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}
