use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::bail;
use felt_arena_bots::{SOLVER_GAMES, solver_mixes};
use felt_arena_engine::Seed;
use felt_arena_referee::{formats::Leg, plan::MatchPlan, record::HandSource};
use felt_arena_reports::{Differences, Story, deal_heading, describe_exits, hand_context, json, tell_deal};
use felt_arena_store::RunReader;
use felt_arena_text::{InputError, did_you_mean, printable, quoted, whole_number};

use super::{choice::Choice, closed_pipe::ignore_closed_pipe, command_line, replay_with_bot};
use crate::settings_file::SettingsInput;

/// Tell one hand of a run, ask a changed bot what it would do, or deal a hand from a seed
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arena replay --match mine,tight --hand 17\n  \
    arena replay --as mine --bot 'python3 bot.py'\n  arena replay --hand 17 --bot mine --play-on\n  \
    arena replay --hand 17 --decision 3\n  arena replay --seed 42 --hand 17 --seats 6")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// The hand's number in its match, from 1
    #[arg(long, value_name = "N", value_parser = hand_number, required_unless_present = "bot")]
    hand: Option<u64>,
    /// Deal the hand's cards from this seed, with no run
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["dir", "match", "bot", "as", "decision"])]
    seed: Option<String>,
    /// With --seed: the game, as for `arena match` [default: holdem]
    #[arg(long, requires = "seed")]
    game: Option<String>,
    /// With --seed: the seats at the table [default: 2]
    #[arg(long, value_name = "N", requires = "seed")]
    seats: Option<String>,
    /// With --seed: number the hands as a match without duplicate does
    #[arg(long, requires = "seed")]
    no_duplicate: bool,
    /// Show beside each decision what builtin:solver would have done
    #[arg(long, requires = "hand", conflicts_with = "seed")]
    solver: bool,
    #[command(flatten)]
    with_bot: replay_with_bot::Args,
}

/// Reads the value of `--hand`.
pub fn hand_number(text: &str) -> Result<u64, &'static str> {
    whole_number(text).filter(|hand| (1..1 << 48).contains(hand)).ok_or("hands count from 1")
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (text, code) = match (&args.seed, args.hand) {
        (Some(seed), Some(hand)) => (deal_from_seed(&args, seed, hand)?, ExitCode::SUCCESS),
        (_, Some(hand)) => tell_hand(&args, &args.choice.open()?, hand)?,
        (_, None) => compare_matches(&args, &args.choice.open()?)?,
    };
    ignore_closed_pipe(io::stdout().write_all(text.as_bytes()))?;
    Ok(code)
}

fn deal_from_seed(args: &Args, seed_text: &str, hand: u64) -> anyhow::Result<String> {
    let mut input = SettingsInput::new("arena replay");
    input.set_game(&args.game)?;
    input.players.set_from_flag("--seats", &args.seats);
    let game = input.resolve_game()?;
    let match_plan = MatchPlan::new(1, (0..game.seats).collect(), hand, !args.no_duplicate);
    let (leg, index) = match_plan.locate(hand);
    let seed = Seed::new(seed_text);
    let deal = Leg::new(&match_plan, leg, &game, seed.clone()).plan_hand(index, 0);
    let description = game.description();
    let index = description.game_of_hand(deal.deal, game.seats);
    let (rules, setup) = description.deal(index, deal.setup);
    let name = printable(&description.games[index].name);
    let game_in_mix = if game.is_mixed() { format!("  This hand is {name}\n") } else { String::new() };
    let cards = tell_deal(rules, setup, &deal.players, seed.deck(deal.deal))?;
    Ok(format!(
        "Seed {}, {}{game_in_mix}{cards}",
        printable(seed_text),
        deal_heading(&match_plan, hand, 0, &game)
    ))
}

fn no_player_named(run: &RunReader) -> InputError {
    let names = did_you_mean("", run.settings.bots.iter().map(|bot| bot.name.as_str()));
    InputError(format!("--as: say whose turns the bot is sent; {names}"))
}

fn tell_hand(
    Args { choice, with_bot, solver, .. }: &Args,
    run: &RunReader,
    hand: u64,
) -> anyhow::Result<(String, ExitCode)> {
    let player = with_bot.player(run)?;
    let (match_plan, record) = choice.hand(run, player, hand)?;
    let names = run.names(match_plan);
    let game = *run.settings.game.games().of(&record);
    let [before, after] = hand_context(run, match_plan, hand, &record)?;
    let no_strategy =
        || InputError(format!("--solver: builtin:solver plays only {SOLVER_GAMES}; leave it out"));
    let mixes = solver.then(|| solver_mixes(&game, &record.setup, &record.events).ok_or_else(no_strategy));
    let mixes = mixes.transpose()?.unwrap_or_default();
    let story = Story { solver_mixes: &mixes, ..Story::new(&game, &record, &names) };
    if !with_bot.asks_a_bot() {
        return Ok((format!("{before}{}{after}", story.tell()), ExitCode::SUCCESS));
    }

    let bot_in = |seat: usize| match_plan.bots[record.players[seat] as usize];
    let decider = with_bot
        .decision
        .map(|number| replay_with_bot::decision(&record, number))
        .transpose()?
        .map(|decision| bot_in(decision.seat));
    let player = player.or(decider).ok_or_else(|| no_player_named(run))?;
    let name = |bot: usize| run.settings.bots[bot].name.as_str();
    let Some(seat) = (0..record.players.len()).find(|&seat| bot_in(seat) == player) else {
        let seated = did_you_mean("", (0..record.players.len()).map(|seat| name(bot_in(seat))));
        bail!(InputError(format!("--as: {} is not in this hand; {seated}", quoted(name(player)))));
    };
    if let Some(other) = decider.filter(|&decider| decider != player) {
        let other = quoted(name(other));
        bail!(InputError(format!("--decision: that one was {other}'s; leave out --as, or pick another")));
    }

    let replay = with_bot.send(run, player, &[match_plan], Some((hand, &record)))?;
    let own: Vec<_> = replay.diff.watched.iter().filter(|turn| turn.recorded.seat == seat).cloned().collect();
    let mut text = format!(
        "{before}{}{after}{}",
        Story { replayed: &own, ..story }.tell(),
        story.describe_replay(seat, &own, &replay.diff)
    );
    text += &describe_exits(run, &replay.exits, Some(player));
    let has_failed = replay.exits.values().any(|outcome| outcome.forfeit.is_some());
    Ok((text, ExitCode::from(u8::from(has_failed))))
}

fn compare_matches(
    Args { choice, with_bot, .. }: &Args,
    run: &RunReader,
) -> anyhow::Result<(String, ExitCode)> {
    let player = with_bot.player(run)?.ok_or_else(|| no_player_named(run))?;
    let matches: Vec<&MatchPlan> =
        choice.matches(run)?.iter().filter(|match_plan| match_plan.bots.contains(&player)).collect();
    if matches.is_empty() {
        let name = quoted(&run.settings.bots[player].name);
        bail!(InputError(format!("--as: {name} is not in that match; leave out --match for all of its own")));
    }
    let mut replay = with_bot.send(run, player, &matches, None)?;
    let differences = Differences {
        run,
        decisions: replay.diff.decisions,
        differing: replay.diff.differing,
        listed: replay.diff.differences(),
        command: &command_line::again_for_a_hand(),
    };
    let text = match with_bot.json {
        true => json::pretty(&json::DifferencesJson::new(&differences, &replay.exits))?,
        false => differences.text()? + &describe_exits(run, &replay.exits, None),
    };
    let has_failed = replay.exits.values().any(|outcome| outcome.forfeit.is_some());
    Ok((text, ExitCode::from(u8::from(has_failed))))
}
