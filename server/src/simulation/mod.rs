//! The real referee and store, with simulated bots on simulated clocks. `docs/internals/testing.md` has the method.

mod bot;
mod checks;
#[cfg(test)]
mod crashing;
mod dice;
mod moves;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, time::Duration};

pub use bot::{Behaviour, SimulatedBot};
pub use dice::Dice;
use felt_arena_proto::v1::FaultCode;
use felt_arena_referee::{
    formats::{AfterReplay, Job, ReplayingFormat, Resent},
    plan::{LegId, Plan},
    play::{PlayerOutcome, Referee},
    record::{Recorder, StoredPlay},
    settings::Settings,
};
use felt_arena_store::{RunFolder, RunReader, RunWriter, SharedReader};
use tempfile::TempDir;

use self::bot::BotLog;
use crate::settings_file;

const DECISION_TIME: Duration = Duration::from_millis(100);
const GRACE: Duration = Duration::from_secs(1);
/// A job that takes this many steps is taken never to end.
const MAX_STEPS: usize = 1_000_000;
const GAMES: [&str; 6] = ["holdem", "holdem-limit", "omaha", "kkamkkami-2", "badugi-hilo", "lowball"];

/// Returns the settings of a short run, in any format and game.
pub fn any_settings(dice: &mut Dice) -> Settings {
    let format = dice.roll(4);
    let game = dice.pick(&GAMES);
    let seats = 2 + dice.roll(3);
    let (bots, format) = match format {
        0 => (seats, format!("hands: 12, tables: {}, duplicate: {}", 1 + dice.roll(6), dice.roll(2) == 1)),
        1 => (seats + dice.roll(4), "format: ring, hands: 12".to_owned()),
        2 => (seats + dice.roll(3), format!("format: tournament, repeat: {}", 1 + dice.roll(3))),
        _ => (
            4,
            "format: tournament, events: [{name: first, bots: [a], tickets: {to: main, count: 1}}, \
             {name: main, buy_in: 10, bots: [b]}]"
                .to_owned(),
        ),
    };
    let game = format!("{{preset: {game}, seats: {seats}, stack: 600, muck: {}}}", dice.roll(2) == 1);
    let seed = dice.roll(256).to_string();
    Settings { seed, ..settings(&format!("{format}, game: {game}, luck_correction: false"), bots) }
}

/// Returns settings with these keys and this many bots. Half are copies of `a`, and the rest of `b`.
pub fn settings(keys: &str, bots: usize) -> Settings {
    let text = format!(
        "{{{keys}, seed: 1, decision_time: {DECISION_TIME:?}, time_bank: 200ms, bots: \
         [{{name: a, run: 'builtin:call', copies: {}}}, {{name: b, run: 'builtin:call', copies: {}}}]}}",
        bots / 2,
        bots - bots / 2,
    );
    settings_file::from_text(&text)
}

/// What one bot did in one job.
struct Participation {
    first_leg: LegId,
    player: u32,
    log: BotLog,
    forfeit: Option<FaultCode>,
}

/// A finished run, whose folder lasts as long as this.
pub struct Outcome {
    pub run: RunReader,
    _folder: TempDir,
}

/// Plays a run, and panics if it breaks an invariant. `new_bot` says how the bot with an index behaves in each job.
pub fn simulate(settings: &Settings, mut new_bot: impl FnMut(usize) -> (Behaviour, Dice)) -> Outcome {
    // Waiting for a disk would take most of the time.
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    let dir = &RunFolder::claim(Some(folder.path())).unwrap().dir;
    let plan = Plan::new(settings, &[]);
    let mut writer = RunWriter::open(dir, settings, &plan).unwrap();
    let reader = SharedReader::new(RunReader::open(dir).unwrap());
    let mut participations = Vec::new();
    for (match_plan, leg) in Job::starts_in(settings, &plan.matches) {
        let job = Job::new(settings, match_plan, leg, &*reader.lock()).unwrap();
        let bots = job.field().into_iter().map(|(player, bot)| {
            let (behaviour, dice) = new_bot(bot);
            (player, SimulatedBot::new(behaviour, dice))
        });
        participations.extend(play(&job, reader.stored_play(&job).unwrap(), bots.collect(), &mut writer));
    }
    writer.finish().unwrap();
    drop(reader);
    writer.close().unwrap();

    let run = RunReader::open(dir).unwrap();
    checks::check(&run, &participations);
    Outcome { run, _folder: folder }
}

fn play(
    job: &Job,
    stored: StoredPlay,
    mut bots: BTreeMap<u32, SimulatedBot>,
    writer: &mut RunWriter,
) -> Vec<Participation> {
    let first_leg = job.first_leg;
    let config = job.config(&stored).for_bots([&SimulatedBot::hello()]);
    let tables = config.tables();
    let format =
        ReplayingFormat::new(job, &config, stored, |_| Resent::Nothing, AfterReplay::Play { redealt: 0 });
    let mut referee = Referee::new(config, Box::new(format));
    for &player in bots.keys() {
        SimulatedBot::take_seat(&mut referee, player);
    }

    let mut recorder = Recorder::new(first_leg);
    let has_ended = (0..MAX_STEPS).any(|_| {
        let is_playing = referee.advance(Duration::ZERO, &mut recorder).unwrap();
        for session in referee.busy_sessions() {
            bots.get_mut(&session.player()).unwrap().exchange(session);
        }
        !is_playing
    });
    assert!(has_ended, "play never ends");

    writer.add_blocks(job.match_plan, tables, recorder.take_all()).unwrap();
    let mut participations = Vec::new();
    for (PlayerOutcome { player, forfeit, .. }, bot) in
        referee.finish().players.into_iter().zip(bots.into_values())
    {
        if let Some(forfeit) = &forfeit {
            writer.add_forfeit(&forfeit.to_record(player, first_leg, None)).unwrap();
        }
        participations.push(Participation {
            first_leg,
            player,
            log: bot.log,
            forfeit: forfeit.map(|forfeit| forfeit.code),
        });
    }
    writer.end_job(first_leg, &[]).unwrap();
    participations
}
