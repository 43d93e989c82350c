//! `arena rerun`, which plays a stored run or match again from its record.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{bail, ensure};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandSource, MatchDigest},
    settings::{BotSettings, RunKind, Settings},
};
use felt_arena_reports::{json, rerun_command, what_a_rerun_lacks};
use felt_arena_runner::{
    launcher::BotLaunch,
    run::{Invocation, RunSetup},
    sources::VersionSource,
};
use felt_arena_store::RunReader;
use felt_arena_text::{InputError, printable_path, quoted};
use itertools::Itertools;

use super::{choice::Choice, command_line, foreground::Foreground, play_run::print_report};
use crate::settings_file::SettingsInput;

/// Play a stored run, or one of its matches, again with the same bots and cards. Exits with 1 if the digest differs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arena rerun runs/club\n  arena rerun runs/club --match mine,tight")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// The settings file that has the bots' `env` [default: the one that the run was played from]
    #[arg(long)]
    file: Option<PathBuf>,
    /// Legs to play at once [default: the number of cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The folder for the new record [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let stored = args.choice.open()?;
    let chosen = args.choice.matches(&stored)?;
    check_can_be_played(&stored, chosen)?;
    let (settings, matches) = what_to_play(&stored, chosen)?;
    let setup = setup_for(settings, args.file.as_deref())?;
    for lack in what_a_rerun_lacks(&stored, chosen)? {
        tracing::warn!("this command lacks {lack}");
    }

    let mut foreground = Foreground::new(&setup, args.jobs)?;
    let invocation = Invocation::begin(setup, args.out.as_deref())?;
    for change in invocation.setup.clone().recognise_versions(&stored)? {
        tracing::warn!("{change} since it played");
    }
    let plan = invocation.plan_rerun(&matches)?;
    let planned = invocation.setup.settings.format.rules().describe_plan(&plan);
    tracing::info!("Playing {planned} again.");
    let run = foreground.play(&invocation, &plan)?;

    let rerun = rerun_command(&command_line::program(), &run.dir, None);
    match run.matches.len() {
        1 if run.settings.format.rules().has_independent_hands() => {
            print_report(&run, &plan, &rerun, args.json.then_some(json::one_match))?
        }
        _ => print_report(&run, &plan, &rerun, args.json.then_some(json::whole_run))?,
    };
    compare_digests(&stored, chosen, &run)
}

fn check_can_be_played(stored: &RunReader, chosen: &[MatchPlan]) -> anyhow::Result<()> {
    let refusal = |cause: &str| InputError(format!("{}: {cause}", printable_path(&stored.dir)));
    if stored.settings.bots.iter().any(BotSettings::is_person) {
        bail!(refusal("a person played here, so no command can play it again; see it with `arena view`"));
    }
    let is_served = stored.settings.kind.is_served();
    ensure!(
        !is_served || chosen.len() == 1,
        refusal("a host's matches stand alone; choose one with --match")
    );
    for match_plan in chosen {
        let is_over = stored.finished
            || match_plan.is_closed
            || (stands_alone(stored, chosen) && stored.has_ended(match_plan)?);
        let cause = format!(
            "match {} was not played to its end; choose one that was, with --match",
            match_plan.number
        );
        ensure!(is_over && stored.hands_stored(match_plan)? > 0, refusal(&cause));
    }
    Ok(())
}

/// Returns whether one match is chosen, which can be played without the rest of its run.
fn stands_alone(stored: &RunReader, chosen: &[MatchPlan]) -> bool {
    let settings = &stored.settings;
    let [only] = chosen else { return false };
    let has_memory = only.bots.iter().any(|&bot| settings.bots[bot].persistent);
    settings.format.rules().has_independent_hands() && (settings.kind.is_served() || !has_memory)
}

/// Returns the settings and the matches of the new run.
fn what_to_play(stored: &RunReader, chosen: &[MatchPlan]) -> anyhow::Result<(Settings, Vec<MatchPlan>)> {
    let mut settings = Settings { kind: RunKind::Single, ..stored.settings.clone() };
    if !stands_alone(stored, chosen) {
        return Ok((settings, stored.matches.clone()));
    }
    let only = &chosen[0];
    let alone = |bot: &BotSettings| BotSettings {
        name: if bot.retired_from.is_some() { bot.entrant().to_owned() } else { bot.name.clone() },
        retired_from: None,
        is_opponent: false,
        ..bot.clone()
    };
    settings.bots = only.bots.iter().map(|&bot| alone(&stored.settings.bots[bot])).collect();
    settings.seed = only.seed.clone().unwrap_or(settings.seed);
    settings.hands = only.hands();
    settings.tables = stored.tables(only)?.clamp(1, Settings::MAX_TABLES);
    settings.repetitions = 1;
    settings.duplicate = Some(only.legs > 1);
    let bots = (0..only.bots.len()).collect();
    Ok((settings, vec![MatchPlan { number: 1, bots, seed: None, is_closed: false, ..only.clone() }]))
}

/// Returns the setup for stored bots. What the store leaves out of each entry is read from the entry's settings file.
fn setup_for(settings: Settings, file: Option<&Path>) -> anyhow::Result<RunSetup> {
    let mut setup = RunSetup::new(settings);
    let read = |path: &Path| SettingsInput::from_file(path)?.resolve_any_field();
    let recorded = setup.settings.bots.iter().find_map(|bot| bot.origin.as_ref()?.file.as_deref());
    let entries = match (file, recorded) {
        (Some(file), _) => Some(read(file)?),
        // The file may have been edited since, and most bots need nothing from it.
        (None, Some(file)) => {
            read(file).inspect_err(|error| tracing::warn!("the bots' entries are not read: {error}")).ok()
        }
        (None, None) => None,
    };
    for bot in setup.settings.bots.iter_mut() {
        if !bot.run.words().is_empty() && bot.dir.is_absolute() && !bot.dir.is_dir() {
            let cause = format!("{} ran in this folder, which is gone", quoted(&bot.name));
            bail!(InputError(format!("{}: {cause}; put it back, or link to it", printable_path(&bot.dir))));
        }
        let launch = match entries.as_ref().and_then(|entries| entries.launch.0.get(entry_name(bot)?)) {
            Some(launch) => BotLaunch::new(launch.env.clone(), launch.version_source.clone()),
            None => launch_without_entry(bot),
        };
        setup.launch.0.insert(bot.name.clone(), launch);
        if bot.build.is_none() && bot.named_version().is_none() {
            setup.launch.take_fingerprint(bot)?;
        }
    }
    Ok(setup)
}

/// Returns the bot's name in its settings file, unless it came from the command line.
fn entry_name(bot: &BotSettings) -> Option<&String> {
    match &bot.origin {
        Some(origin) => origin.file.as_ref().map(|_| &origin.name),
        None => Some(&bot.name),
    }
}

fn launch_without_entry(bot: &BotSettings) -> BotLaunch {
    if bot.origin.as_ref().is_some_and(|origin| !origin.variables.is_empty()) {
        tracing::warn!(
            "{} plays without its `env`; name a file that has its entry, with --file",
            quoted(&bot.name)
        );
    }
    let version = bot.named_version().map(str::to_owned);
    BotLaunch::new(Default::default(), VersionSource { version, ..VersionSource::default() })
}

/// Says whether the new run has the digests of the chosen matches, and returns the exit code.
fn compare_digests(stored: &RunReader, chosen: &[MatchPlan], run: &RunReader) -> anyhow::Result<ExitCode> {
    let mut differing = Vec::new();
    for match_plan in chosen {
        let index = if stands_alone(stored, chosen) { 0 } else { match_plan.number as usize - 1 };
        let digest = digest_of(run, &run.matches[index])?;
        if chosen.len() == 1 {
            tracing::info!("The digest of match {} is {digest} this time.", match_plan.number);
        }
        if digest != digest_of(stored, match_plan)? {
            differing.push(match_plan.number);
        }
    }
    if differing.is_empty() {
        tracing::info!("Every card and action is as in the record.");
        return Ok(ExitCode::SUCCESS);
    }
    bail!(
        "the hands differ from the record, in match {}; `arena replay --bot` shows where a bot decides otherwise",
        differing.iter().take(10).join(", ")
    )
}

fn digest_of(run: &RunReader, match_plan: &MatchPlan) -> anyhow::Result<String> {
    let mut digest = MatchDigest::default();
    run.for_each_hand(match_plan, &mut |_, _, hand| {
        digest.add(&hand);
        Ok(())
    })?;
    Ok(digest.to_hex())
}
