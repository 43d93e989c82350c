use std::{
    io::{self, Write},
    process::ExitCode,
};

use felt_arena_engine::Seed;

use super::{choice::Choice, feed::feed};
use crate::{
    config::{self, GameSettings, Node},
    formats::{Leg, Match},
    input::{WrongInput, did_you_mean, grouped, printable, quoted, whole_number},
    reports::{Story, counted, deal_heading, setting, tell_deal},
};

/// Tell one hand of a run, or deal one from a seed
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arena replay --match mine,tight --hand 17\n  \
    arena replay --hand 17 --bot 'python3 bot.py' --as mine\n  arena replay --seed 42 --hand 17 --seats 6")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// The hand's number in its match, from 1
    #[arg(long, value_name = "N", value_parser = hand_number)]
    hand: u64,
    /// Send one player's turns to this bot (a command, builtin:NAME or `remote`), and show its answers
    #[arg(long, value_name = "COMMAND", requires = "as")]
    bot: Option<String>,
    /// The player whose turns --bot is sent
    #[arg(long = "as", id = "as", value_name = "NAME", requires = "bot")]
    player: Option<String>,
    /// Deal the hand's cards from this seed, with no run
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["dir", "match", "bot"])]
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
}

fn hand_number(text: &str) -> Result<u64, &'static str> {
    whole_number(text).filter(|hand| (1..1 << 48).contains(hand)).ok_or("hands count from 1")
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (text, code) = match &args.seed {
        Some(seed) => (deal_from_seed(&args, seed)?, ExitCode::SUCCESS),
        None => tell_from_run(&args)?,
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(code)
}

fn deal_from_seed(args: &Args, seed_text: &str) -> anyhow::Result<String> {
    let seats = args.seats.as_ref().map(|seats| Node::text("--seats", seats));
    let game = GameSettings::read(
        &config::from_flag("--game", args.game.as_deref().unwrap_or("holdem"))?,
        seats.as_ref(),
    )?;
    let of = Match::new(1, (0..game.seats).collect(), args.hand, !args.no_duplicate);
    let ((leg, index), seed) = (of.locate(args.hand), Seed::new(seed_text));
    let deal = Leg::new(&of, leg, &game, seed.clone(), 1).deal(index, 0);
    let cards = tell_deal(game.game(), deal.setup, &deal.players, seed.deck(deal.number))?;
    Ok(format!("Seed {}, {}{cards}", printable(seed_text), deal_heading(&of, args.hand, &game)))
}

fn tell_from_run(args: &Args) -> anyhow::Result<(String, ExitCode)> {
    let run = args.choice.open()?;
    let has_player = |of: &&Match| args.player.as_deref().is_none_or(|name| run.names(of).contains(&name));
    let of = args.choice.pick(&run)?.or(run.matches.iter().find(has_player)).unwrap_or(&run.matches[0]);
    let Some(record) = run.hand(of, args.hand)? else {
        let held = match run.hands_stored(of)? {
            hands if run.finished => format!("hands 1 to {}", grouped(hands)),
            hands => format!("{} so far, and is not finished", counted(hands, "hand")),
        };
        return Err(WrongInput(format!(
            "--hand: there is no hand {}; match {} has {held}",
            args.hand, of.number
        ))
        .into());
    };

    let names = run.names(of);
    let (mut rehearsed, mut ending, mut code) = (Vec::new(), String::new(), ExitCode::SUCCESS);
    if let Some((command, name)) = args.bot.as_ref().zip(args.player.as_ref()) {
        let seated = || record.players.iter().map(|&player| names[player as usize]);
        let seat = seated().position(|seated| seated == name).ok_or_else(|| {
            WrongInput(format!(
                "--as: {} is not in this hand; {}",
                quoted(name),
                did_you_mean(name, seated())
            ))
        })?;
        (rehearsed, ending) = feed(&run, (of, args.hand), &record, seat, command)?;
        if rehearsed.iter().any(|turn| turn.answer.is_none()) {
            code = ExitCode::FAILURE;
        }
    }
    let story =
        Story { game: &run.settings.game.game(), record: &record, names: &names, rehearsed: &rehearsed };
    let [before, after] = setting(&run, of, args.hand, &record)?;
    Ok((format!("{before}{}{after}{ending}", story.tell()), code))
}
