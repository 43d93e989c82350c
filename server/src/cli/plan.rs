use std::{
    fs,
    io::{self, Write},
    ops::Range,
    path::Path,
    process::ExitCode,
};

use felt_arena_referee::{
    plan::{LegId, ShardLegs, hands_in},
    settings::BotSettings,
};
use felt_arena_runner::{launcher, run::RunSetup};
use felt_arena_text::{InputError, counted, shell_line};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{command_line, run::Source};
use crate::cluster::{Charter, Filed, MAX_SHARDS, Split, ranges, shown, wrong};

const USUAL_SHARDS: u32 = 16;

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
    count: Count,
}

#[derive(clap::Args)]
pub struct Count {
    /// How many shards to make, if the work can be split so far [default: 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SHARDS)))]
    shards: Option<u32>,
}

impl Count {
    /// `planned` is that of a plan that stands.
    fn within(&self, split: &Split, planned: Option<u32>) -> u32 {
        let wanted = self.shards.or(planned).unwrap_or(USUAL_SHARDS);
        if wanted > split.most() && planned.is_none() {
            let most = counted(split.most().into(), "shard");
            let _ = writeln!(io::stderr(), "This work makes only {most}: {}.", split.limit);
        }
        wanted.min(split.most())
    }

    /// Builds the bots and keeps the plan in `dir`, or follows the one that is there.
    pub fn file(&self, setup: &mut RunSetup, split: &Split, dir: &Path) -> anyhow::Result<Charter> {
        if let Some(filed) = Filed::read(dir)? {
            let shards = self.within(split, Some(filed.charter.shards));
            let charter = follow(setup, shards, dir, filed)?;
            let _ = writeln!(
                io::stderr(),
                "The plan in {} stands, and its bots are not built again.",
                shown(dir)
            );
            return Ok(charter);
        }
        if dir.is_file() || fs::read_dir(dir).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(wrong(dir, "a plan needs a new or empty folder; give another with --out").into());
        }
        setup.hide(dir);
        setup.build()?;
        let filed = Filed {
            seed: setup.settings.seed.clone(),
            charter: Charter::new(&setup.settings, self.within(split, None)),
        };
        filed.write(dir)?;
        Ok(filed.charter)
    }
}

/// Gives the settings the plan's seed, and checks them and the bots against it. No bot is built, since shards may be
/// playing it.
pub fn follow(setup: &mut RunSetup, shards: u32, dir: &Path, filed: Filed) -> anyhow::Result<Charter> {
    setup.hide(dir);
    if std::mem::take(&mut setup.seed_is_drawn) {
        setup.settings.seed = filed.seed;
    }
    let RunSetup { settings, launch, .. } = setup;
    // This still tries the sandbox.
    launcher::build(
        &mut settings.bots.iter().map(|bot| BotSettings { build: None, ..bot.clone() }).collect_vec(),
        launch,
    )?;
    settings
        .bots
        .iter_mut()
        .filter(|bot| bot.build.is_some())
        .try_for_each(|bot| launch.take_fingerprint(bot))?;
    match filed.charter.difference(&Charter::new(settings, shards)) {
        None => Ok(filed.charter),
        Some(what) => {
            let remedy = "put back what has changed, or begin again in another folder";
            Err(wrong(dir, format!("the plan there has {what}; {remedy}")).into())
        }
    }
}

pub fn no_seed() -> InputError {
    InputError(
        "there is no `seed`, so each shard would deal other cards; set one, or have `arena plan --out DIR` draw it and \
         give the shards `--plan DIR`"
            .to_owned(),
    )
}

pub fn run(Args { source, count }: Args) -> anyhow::Result<ExitCode> {
    let mut setup = source.setup()?;
    let (split, out) = (Split::of(&setup)?, source.options.out.as_deref());
    let shards = match out {
        Some(dir) => count.file(&mut setup, &split, dir)?.shards,
        None => count.within(&split, None),
    };
    if out.is_none() && setup.seed_is_drawn {
        let _ = writeln!(io::stderr(), "warning: {}", no_seed());
    }
    let settings = &setup.settings;
    let dir = out.map_or("shards".into(), Path::to_string_lossy);
    let command = |shard: &str| {
        let mut words = command_line::for_shards(out.is_none());
        let place = if out.is_some() {
            ["--plan", &dir].map(str::to_owned)
        } else {
            ["--out".to_owned(), format!("{dir}/{shard}")]
        };
        words.extend(["--shard".to_owned(), format!("{shard}/{shards}")].into_iter().chain(place));
        shell_line(words)
    };
    let merge = shell_line([&*command_line::program(), "merge", &dir, "--out", "runs/merged"]);

    let shares = (1u32..).zip(split.shares(shards));
    let text = if source.options.json {
        let shard = |(shard, share): (u32, ShardLegs)| {
            let legs: Value = share.iter().map(leg_as_json).collect();
            json!({"shard": shard, "hands": hands_in(&share), "command": command(&shard.to_string()), "legs": legs})
        };
        format!("{:#}", json!({"shards": shares.map(shard).collect::<Value>(), "merge": merge}))
    } else {
        let lines =
            shares.map(|(shard, share)| format!("{:>11}  {}", format!("{shard}/{shards}"), describe(&share)));
        format!(
            "{}\n\nFor each I from 1 to {shards}:\n  {}\nAnd then:\n  {merge}",
            lines.format("\n"),
            command("I")
        )
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}

fn leg_as_json((leg, deals): (&LegId, &Range<u64>)) -> Value {
    json!({"match": leg.match_number, "leg": leg.leg, "skip": deals.start, "deals": deals.end - deals.start})
}

/// "5,000 hands in 2 legs of matches 1,3".
pub fn describe(share: &ShardLegs) -> String {
    let matches = share.keys().map(|leg| leg.match_number).dedup().collect_vec();
    let count = share.len() as u64;
    let work = match hands_in(share) {
        0 if count == 0 => return "nothing".to_owned(),
        0 => format!("{}:", counted(count, "tournament")),
        hands => format!("{} in {} of", counted(hands, "hand"), counted(count, "leg")),
    };
    let (noun, more) = (if matches.len() == 1 { "match" } else { "matches" }, ranges(matches));
    let few = more.split(',').take(8).join(",");
    format!("{work} {noun} {few}{}", if few == more { "" } else { ",…" })
}
