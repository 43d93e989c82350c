use std::{
    io::{self, Write},
    process::ExitCode,
};

use felt_arena_engine::Seat;

use super::{choice::Choice, runtime};
use crate::{
    config::{self, BotSettings, Command, GameSettings, Node, Settings},
    formats::{Leg, Match},
    input::{WrongInput, did_you_mean, grouped, printable, quoted, whole_number},
    referee::{Rehearsed, Terms, rehearse},
    reports::{Story, counted, game_line, tell_deal},
    store::{HandRecord, Run},
    transport::Launcher,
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

fn heading(of: &Match, hand: u64, game: &GameSettings) -> String {
    let (leg, index) = of.locate(hand);
    let leg = if of.legs > 1 { format!(", leg {leg} of {}", of.legs) } else { String::new() };
    format!("hand {hand} (deal {}{leg})\n{}\n\n", of.first_deal + index, printable(&game_line(game)))
}

fn deal_from_seed(args: &Args, seed_text: &str) -> anyhow::Result<String> {
    let seats = args.seats.as_ref().map(|seats| Node::text("--seats", seats));
    let game = GameSettings::read(
        &config::from_flag("--game", args.game.as_deref().unwrap_or("holdem"))?,
        seats.as_ref(),
    )?;
    let of = Match::new(1, (0..game.seats).collect(), args.hand, !args.no_duplicate);
    let ((leg, index), seed) = (of.locate(args.hand), felt_arena_engine::Seed::new(seed_text));
    let deal = Leg::new(&of, leg, &game, seed.clone()).deal(index);
    let cards = tell_deal(game.game(), deal.setup, &deal.players, seed.deck(deal.number))?;
    Ok(format!("Seed {}, {}{cards}", printable(seed_text), heading(&of, args.hand, &game)))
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
        (rehearsed, ending) = feed(&run, of, args.hand, &record, seat, command)?;
        if rehearsed.iter().any(|turn| turn.answer.is_none()) {
            code = ExitCode::FAILURE;
        }
    }
    let story =
        Story { game: &run.settings.game.game(), record: &record, names: &names, rehearsed: &rehearsed };
    let heading = heading(of, args.hand, &run.settings.game);
    Ok((format!("Match {} of {}, {heading}{}{ending}", of.number, run.matches.len(), story.tell()), code))
}

/// Sends a seat's turns to a bot. Returns its answers, and what else there is to say of it.
fn feed(
    run: &Run,
    of: &Match,
    hand: u64,
    record: &HandRecord,
    seat: Seat,
    command: &str,
) -> anyhow::Result<(Vec<Rehearsed>, String)> {
    let dir = std::env::current_dir()?;
    let original = &run.settings.bots[of.bots[record.players[seat] as usize]];
    let command = Command::read(&Node::text("--bot", command), &dir)?;
    let mut settings: Settings = run.settings.clone();
    let mut startup_time = original.startup_time;
    if command == Command::Remote {
        // It is there to be stepped through.
        (settings.clock.decision_time, startup_time) = (None, None);
    }
    let bot = BotSettings { name: command.name(&dir), run: command, dir, startup_time, ..original.clone() };

    runtime::start(1)?.block_on(async {
        let stop = runtime::interruption()?;
        let launcher = Launcher::open(&[bot], &settings.game).await?;
        let fed = async {
            let mut link = launcher.connect(0, None).await?;
            let terms = Terms::new(&settings, of.deals, [&link].into_iter());
            let (answers, forfeit) =
                rehearse(&terms, (hand, of.first_deal + of.locate(hand).1), record, seat, &mut link).await?;
            let differ = answers.iter().filter(|turn| !turn.agrees()).count();
            let mut text = format!(
                "\nThe bot differs from the record in {differ} of {}.\n",
                counted(answers.len() as u64, "decision")
            );
            if let Some(forfeit) = &forfeit {
                text += &format!("It forfeited: {}.\n", forfeit.detail);
            }
            if let Some(ending) =
                link.close().await.filter(|ending| forfeit.is_some() || !ending.output.is_empty())
            {
                text += &format!("  Its process {}.\n{}\n", ending.exit, ending.last_lines());
            }
            Ok((answers, text))
        };
        let fed = tokio::select! {
            fed = fed => fed,
            reason = stop => Err(reason),
        };
        launcher.close().await;
        fed
    })
}
