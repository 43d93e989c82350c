//! `replay --bot`: recorded play, sent to a bot as it is now.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use felt_arena_engine::Preset;
use felt_arena_referee::{
    plan::MatchPlan,
    play::ReplayDiff,
    record::{Decision, HandRecord},
    settings::{BotCommand, BotSettings},
};
use felt_arena_runner::{
    launcher::Env,
    run::RunSetup,
    scheduler::{BotReplay, Breakpoint, FocusedHand, StandIn},
};
use felt_arena_store::RunReader;
use felt_arena_text::{InputError, printable_path, quoted};
use futures_util::future::BoxFuture;

use super::{entry, runtime};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Asking a bot again")]
pub struct Args {
    /// Send the recorded turns to this bot: a name in arena.yaml, a command, builtin:NAME or `remote`.
    /// Without --hand, it is sent all the player's matches, and the decisions that differ are listed
    #[arg(long, value_name = "BOT")]
    pub bot: Option<String>,
    /// The player whose turns are sent [default: the one that --bot names]
    #[arg(long = "as", id = "as", value_name = "NAME")]
    pub player: Option<String>,
    /// Stop before this decision of the hand, counted from 1, with the clock off. --bot is then `remote` by default
    #[arg(long, value_name = "N", requires = "hand", value_parser = clap::value_parser!(u32).range(1..))]
    pub decision: Option<u32>,
    /// From the first action that differs, play the hand on against the real opponents
    #[arg(long, requires_all = ["hand", "bot"], conflicts_with = "decision")]
    pub play_on: bool,
    /// The bot keeps nothing between hands, so send it none of the earlier ones
    #[arg(long)]
    stateless: bool,
    /// The most differences to list
    #[arg(long, value_name = "N", default_value_t = 20, conflicts_with = "hand")]
    limit: usize,
    /// List every difference
    #[arg(long, requires = "bot", conflicts_with_all = ["hand", "limit"])]
    all: bool,
    /// Print the differences as JSON
    #[arg(long, requires = "bot", conflicts_with = "hand")]
    pub json: bool,
}

impl Args {
    pub fn asks_a_bot(&self) -> bool {
        self.bot.is_some() || self.decision.is_some()
    }

    /// Returns the player's index in the run's settings, if one is named.
    pub fn player(&self, run: &RunReader) -> Result<Option<usize>, InputError> {
        match (&self.player, &self.bot) {
            (Some(name), _) => run.settings.find_bot("--as", name).map(Some),
            (None, bot) => Ok(bot.as_ref().and_then(|name| run.settings.find_bot("--bot", name).ok())),
        }
    }

    /// Returns the bot that stands in for this player.
    fn stand_in(&self, run: &RunReader, player: usize) -> anyhow::Result<StandIn> {
        let text = self.bot.as_deref().unwrap_or("remote");
        let recorded = &run.settings.bots[player];
        let mut stand_in = match entry::in_file(text, &Default::default())? {
            Some(setup) => first_bot(setup),
            None if text == recorded.name && text != "remote" => as_recorded(recorded)?,
            None => {
                // Only a bot of another arena needs the game here, and those play no user's file.
                let game = Preset::named(&run.settings.game.preset).map(|preset| preset.name.to_owned());
                let changes = entry::Overrides { game, decision_time: None };
                let mut stand_in = first_bot(entry::for_command("--bot", text, &changes)?);
                // It is taken for a version of the bot that played, so what the settings say of that one holds.
                if !matches!(recorded.run, BotCommand::Builtin(_)) {
                    stand_in.settings.stateless |= recorded.stateless;
                    stand_in.settings.startup_time =
                        stand_in.settings.startup_time.and(recorded.startup_time);
                }
                stand_in
            }
        };
        stand_in.settings.stateless |= self.stateless;
        Ok(stand_in)
    }

    /// Sends the player's matches, or those up to a hand of the one match.
    pub fn send<'a>(
        &self,
        run: &'a RunReader,
        player: usize,
        matches: &[&MatchPlan],
        hand: Option<(u64, &HandRecord)>,
    ) -> anyhow::Result<BotReplay<'a>> {
        let mut stand_ins = BTreeMap::from([(player, self.stand_in(run, player)?)]);
        let mut focus = None;
        if let (&[match_plan], Some((hand, record))) = (matches, hand) {
            let seated = || record.players.iter().map(|&seated| match_plan.bots[seated as usize]);
            for opponent in seated().filter(|&bot| self.play_on && bot != player) {
                let recorded = &run.settings.bots[opponent];
                let bot = match entry::in_file(&recorded.name, &Default::default())? {
                    Some(setup) => first_bot(setup),
                    None => as_recorded(recorded)?,
                };
                stand_ins.insert(opponent, bot);
            }
            let stop = self.decision.map(|number| decision(record, number)).transpose()?;
            let breakpoint = stop.map(|decision| Breakpoint {
                event: decision.event,
                until_ready: pause(hand, record, decision),
            });
            let plays_on = seated().position(|bot| self.play_on && bot == player);
            focus = Some(FocusedHand { match_plan, hand, record, plays_on, breakpoint });
        }

        // A remote bot is there to be stepped through.
        let has_no_clock = self.decision.is_some() || stand_ins.values().any(|bot| bot.settings.is_remote());
        let runtime = runtime::start(1, stand_ins.len(), "--bot")?;
        let mut replay = BotReplay::new(
            run,
            stand_ins,
            ReplayDiff::keeping(if self.all { usize::MAX } else { self.limit.max(1) }),
        );
        if has_no_clock {
            replay.turn_the_clock_off();
        }
        let played = runtime.block_on(async { replay.play(matches, focus, runtime::interruption()?).await });
        // A thread may still wait for Enter.
        runtime.shutdown_background();
        played.map(|()| replay)
    }
}

fn first_bot(mut setup: RunSetup) -> StandIn {
    let settings = setup.settings.bots.swap_remove(0);
    StandIn { env: setup.launch.env(&settings).clone(), settings }
}

/// Returns a bot as the run started it. A run's folder may come from anyone, so the command that is taken from it is
/// shown.
fn as_recorded(bot: &BotSettings) -> anyhow::Result<StandIn> {
    if let BotCommand::Program(words) = &bot.run {
        let command = felt_arena_text::shell_line(words);
        let _ = writeln!(
            io::stderr(),
            "Starting {} as the run did, in {}: {command}",
            quoted(&bot.name),
            printable_path(&bot.dir)
        );
        anyhow::ensure!(
            bot.dir.is_dir(),
            "that folder is gone; give the bot an entry of the same name in arena.yaml"
        );
    }
    Ok(StandIn { settings: bot.clone(), env: Env::default() })
}

pub fn decision(record: &HandRecord, number: u32) -> Result<Decision, InputError> {
    record.decisions().nth(number as usize - 1).ok_or_else(|| {
        InputError(format!(
            "--decision: there is no decision {number}; this hand has {}",
            record.decisions().count()
        ))
    })
}

fn pause(hand: u64, record: &HandRecord, Decision { event, .. }: Decision) -> BoxFuture<'static, ()> {
    let is_public = |event: &&felt_arena_engine::Event| {
        use felt_arena_engine::Event::{Ante, Blind, Declare};
        matches!(event, Ante { .. } | Blind { .. })
            || event.action().is_some() && !matches!(event, Declare { .. })
    };
    let history = record.events[..event].iter().filter(is_public).count();
    Box::pin(async move {
        let _ = writeln!(
            io::stderr(),
            "The next turn is the one: `turn.hand` is {hand}, and `turn.history` has {history} events. The clock is off.\n\
             Set your breakpoints, and press Enter to send it."
        );
        let _ = tokio::task::spawn_blocking(|| io::stdin().read_line(&mut String::new())).await;
    })
}
