//! The real referee and store, with bots in memory and on a paused clock. `docs/testing.md` has the method.

mod bot;
mod checks;
mod dice;
mod moves;
#[cfg(test)]
mod tests;

use std::{path::Path, time::Duration};

pub use bot::Temper;
pub use dice::Dice;
use felt_arena_proto::v1::FaultCode;
use futures_util::{future::join_all, stream};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use self::bot::{Bot, Diary};
use crate::{
    config::{self, Settings},
    formats::{Sequel, Stint, Transcript},
    plan::{LegId, Plan},
    referee::{self, Findings, Terms},
    store::{Folder, Recorder, Run, Shelf, Store, StoredForfeit, Tape, Writer, fault_name},
    transport::Door,
};

const DECISION_TIME: Duration = Duration::from_millis(100);
const GRACE: Duration = Duration::from_secs(1);
/// On the paused clock.
const LONGEST_STINT: Duration = Duration::from_secs(3600);

const GAMES: [&str; 6] = ["holdem", "holdem-limit", "omaha", "kkamkkami-2", "badugi-hilo", "lowball"];

/// A short run, in any format and game.
pub fn any_settings(dice: &mut Dice) -> Settings {
    let (format, game, seats) = (dice.roll(4), dice.pick(&GAMES), 2 + dice.roll(3));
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

/// These keys, and this many bots: half of them copies of `a`, and the rest of `b`.
pub fn settings(keys: &str, bots: usize) -> Settings {
    let text = format!(
        "{{{keys}, seed: 1, decision_time: {DECISION_TIME:?}, time_bank: 200ms, bots: \
         [{{name: a, run: 'builtin:call', copies: {}}}, {{name: b, run: 'builtin:call', copies: {}}}]}}",
        bots / 2,
        bots - bots / 2,
    );
    let read =
        config::from_flag("simulation", &text).and_then(|root| Settings::read(&root, Path::new("."), None));
    read.unwrap_or_else(|wrong| panic!("{wrong}\n{text}"))
}

/// One bot's part in one stint.
struct Part {
    home: LegId,
    player: u32,
    diary: Diary,
    forfeit: Option<FaultCode>,
}

/// A finished run, whose folder lasts as long as this.
pub struct Outcome {
    pub run: Run,
    _folder: TempDir,
}

/// Plays a run, and panics if it breaks an invariant. `cast` gives a bot its part in each stint.
pub fn simulate(settings: &Settings, mut cast: impl FnMut(usize) -> (Temper, Dice)) -> Outcome {
    // Waiting for a disk would take most of the time.
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    let (dir, plan) = (&Folder::claim(Some(folder.path())).unwrap().dir, Plan::of(settings, &[]));
    let (writer, store) = Writer::start(dir, settings, &plan).unwrap();
    let (shelf, mut parts) = (Shelf::new(Run::open(dir).unwrap()), Vec::new());
    for (of, leg) in Stint::all_in(settings, &plan.matches) {
        let stint = Stint::new(settings, of, leg, &shelf.run()).unwrap();
        parts.extend(paused().block_on(play(&stint, stint.tape(&shelf).unwrap(), &store, &mut cast)));
        paused().block_on(store.committed()).unwrap();
    }
    paused().block_on(store.finish()).unwrap();
    drop((store, shelf));
    writer.close().unwrap();
    let run = Run::open(dir).unwrap();
    checks::check(&run, &parts);
    Outcome { run, _folder: folder }
}

fn paused() -> Runtime {
    Builder::new_current_thread().enable_time().start_paused(true).build().unwrap()
}

async fn play(
    stint: &Stint<'_>,
    tape: Tape,
    store: &Store,
    cast: &mut impl FnMut(usize) -> (Temper, Dice),
) -> Vec<Part> {
    let (field, home) = (stint.field(), stint.home);
    let (doors, mut links, mut bots) = (Door::in_memory(field.len(), Some(GRACE)), Vec::new(), Vec::new());
    for (&(player, bot), door) in field.iter().zip(&doors) {
        let (temper, dice) = cast(bot);
        bots.push(tokio::spawn(Bot::new(door.clone(), temper, dice).play()));
        links.push((player, door.newcomer().unwrap()));
    }
    let terms = Terms::new(stint.settings, stint.of, stint.most_tables(), links.iter().map(|(_, link)| link));
    let (asks, sequel) = (vec![false; stint.of.bots.len()], Sequel::Play { redealt: 0 });
    let mut floor = Transcript::new(stint, terms.tables, tape, asks, sequel);
    let (recorder, mut findings) =
        (Recorder::new(Some(store), stint.of, home, terms.tables), Findings::default());
    let played = referee::play(&terms, &mut floor, stream::iter(links), recorder, &mut findings);
    let (departures, _) = tokio::time::timeout(LONGEST_STINT, played).await.expect("play ends").unwrap();
    floor.finish().unwrap();

    let mut forfeits = Vec::new();
    for departure in departures {
        departure.link.close().await;
        forfeits.push(departure.forfeit);
    }
    doors.iter().for_each(Door::shut);
    let diaries = tokio::time::timeout(LONGEST_STINT, join_all(bots)).await.expect("every stream ends");
    let mut parts = Vec::new();
    for (((player, _), diary), forfeit) in field.into_iter().zip(diaries).zip(forfeits) {
        let code = forfeit.as_ref().map(|forfeit| forfeit.code);
        parts.push(Part { home, player, diary: diary.unwrap(), forfeit: code });
        if let Some(referee::Forfeit { code, detail, hand }) = forfeit {
            let ((leg, hand), player) = (hand.unzip(), player as usize);
            let (leg, code) = (leg.unwrap_or(home), fault_name(code));
            store
                .forfeit(StoredForfeit { leg, player, code, detail, hand, exit: None, output: None })
                .await
                .unwrap();
        }
    }
    store.end_leg(home, Vec::new()).await.unwrap();
    parts
}
