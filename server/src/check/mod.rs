//! `arena check`: walks a bot through the awkward cases. The hands are scripted, so it meets each whatever it plays.

mod cases;
mod trial;

use std::time::Instant;

use felt_arena_engine::{Preset, Showdown};
use felt_arena_proto::v1::Hello;

use self::{
    cases::{AWKWARD, Case, Exercise, Needs, ORDINARY},
    trial::{Examiner, Trial},
};
use crate::{
    config::{Command, GameSettings, Node, Settings},
    input::printable,
    reports::counted,
    transport::{Launcher, refusal},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Ok,
    /// Legal, but its author should know.
    Note,
    Skip,
    Fail,
}

/// `text` may go on for more lines.
pub struct Line {
    pub name: &'static str,
    pub verdict: Verdict,
    pub text: String,
}

type Finding = (Verdict, String);

/// Checks the first of the bots, with this many hands for each case, and tells each line as it is known.
pub async fn check(
    launcher: &Launcher,
    settings: &Settings,
    hands: usize,
    mut tell: impl FnMut(Line),
) -> anyhow::Result<()> {
    let mut tell = |name, (verdict, text): Finding| tell(Line { name, verdict, text });
    let (mut examiner, started) = (Examiner { launcher, settings, spare: None }, Instant::now());
    let hello = match examiner.greet().await {
        Ok(hello) => hello,
        Err(error) => {
            tell("the hello", (Verdict::Fail, format!("{error:#}")));
            return Ok(());
        }
    };
    tell("the hello", (Verdict::Ok, greeting(&hello, started)));

    // Three more runs of these tell what it depends on, so they are worth more hands.
    let ordinary = ORDINARY.exercises(&settings.game, 3 * hands);
    let first = examiner.try_out(&settings.game, &ordinary, 0..ordinary.len(), 1).await?;
    tell(ORDINARY.name, judge(&first, &ordinary));
    for case in &AWKWARD {
        let finding = match game_for(case, settings, &hello).map(|game| (case.exercises(&game, hands), game))
        {
            Ok((exercises, _)) if exercises.is_empty() => (Verdict::Skip, "this game has none".to_owned()),
            Ok((exercises, game)) => {
                let (verdict, text) =
                    judge(&examiner.try_out(&game, &exercises, 0..exercises.len(), 1).await?, &exercises);
                (
                    verdict,
                    if game.preset == settings.game.preset {
                        text
                    } else {
                        format!("in {}, {text}", game.preset)
                    },
                )
            }
            Err(why) => (Verdict::Skip, why.to_owned()),
        };
        tell(case.name, finding);
    }

    let together = examiner.try_out(&settings.game, &ordinary, 0..ordinary.len(), settings.tables).await?;
    tell(
        "several tables",
        match (together.tables, judge(&together, &ordinary)) {
            (1, _) => (
                Verdict::Skip,
                "it plays one. If it keeps nothing outside the turn, a higher `max_tables` is far faster"
                    .to_owned(),
            ),
            (tables, (Verdict::Ok, _)) => (
                Verdict::Ok,
                format!("{} at once", counted(ordinary.len().min(tables as usize) as u64, "hand")),
            ),
            (_, trouble) => trouble,
        },
    );
    let again = examiner.try_out(&settings.game, &ordinary, 0..ordinary.len(), 1).await?;
    let backwards = examiner.try_out(&settings.game, &ordinary, (0..ordinary.len()).rev(), 1).await?;
    let [by_chance, by_order, by_tables] =
        [&again, &backwards, &together].map(|other| first.first_difference(other, &ordinary));
    let is_whole =
        [&first, &again, &backwards].iter().all(|trial| trial.turns.iter().all(|turn| turn.answer.is_some()));
    let unknown = |why: &str| (Verdict::Skip, format!("cannot be told of a bot that {why}"));
    tell(
        "reproducible",
        match (&by_chance, &by_order) {
            _ if !is_whole => unknown("does not finish its hands"),
            (Some(turn), _) => (
                Verdict::Note,
                format!(
                    "no: the same hands got other answers\n{turn}\nTake all randomness from `turn.rng`, and none from the time or from threads."
                ),
            ),
            (None, Some(_)) if settings.bots[0].stateless => (
                Verdict::Fail,
                "its entry says `stateless`, but its answers depend on earlier hands\nRemove `stateless`."
                    .to_owned(),
            ),
            (None, Some(_)) => (
                Verdict::Ok,
                "yes, at the same number of tables: its answers depend on earlier hands".to_owned(),
            ),
            (None, None) => (Verdict::Ok, "yes, and earlier hands made no difference".to_owned()),
        },
    );
    tell(
        "keeps tables apart",
        match by_tables {
            _ if together.tables == 1 => (Verdict::Skip, "it plays one table".to_owned()),
            _ if !is_whole => unknown("does not finish its hands"),
            _ if by_chance.is_some() => unknown("is not reproducible"),
            None => (Verdict::Ok, "the same answers as at one table".to_owned()),
            Some(_) if by_order.is_some() => unknown("goes by earlier hands"),
            Some(turn) => (
                Verdict::Fail,
                format!(
                    "it mixes them up: at several tables it answered otherwise\n{turn}\nKeep what belongs to a hand in `turn.memory`, or set `max_tables` to 1."
                ),
            ),
        },
    );
    tell("speed", speed(&first, settings));
    tell(
        "a clean exit",
        match &first.ending {
            None => (Verdict::Skip, "its process is not ours".to_owned()),
            Some(_) if !is_whole => unknown("does not finish its hands"),
            Some(ending) if ending.succeeded => (Verdict::Ok, "it exited with its stream".to_owned()),
            Some(ending) => (
                Verdict::Fail,
                format!(
                    "its process {}\n{}\nWhen the stream ends, exit with status 0 within 2 seconds.",
                    ending.exit,
                    ending.last_lines()
                ),
            ),
        },
    );
    Ok(())
}

fn greeting(hello: &Hello, started: Instant) -> String {
    let games = match &hello.games[..] {
        [] => "holdem".to_owned(),
        games if games.iter().any(|game| game == "*") => "every game".to_owned(),
        games => printable(&games.join(", ")).chars().take(100).collect(),
    };
    format!(
        "after {:.1?}; it plays {games}, at {}",
        started.elapsed(),
        counted(hello.max_tables.max(1).into(), "table")
    )
}

fn judge(trial: &Trial, exercises: &[Exercise]) -> Finding {
    match trial.trouble(exercises) {
        Some(trouble) => (Verdict::Fail, trouble),
        None => (Verdict::Ok, counted(exercises.len() as u64, "hand")),
    }
}

/// The game being checked if it has the case, or else another that the bot says it plays.
fn game_for(case: &Case, settings: &Settings, hello: &Hello) -> Result<GameSettings, &'static str> {
    let has_case = |game: &GameSettings| match case.needs {
        Needs::Draws => !game.draws.is_empty(),
        _ => matches!(game.game().showdown(), Showdown::Declared { .. }),
    };
    match case.needs {
        Needs::Nothing => Ok(settings.game.clone()),
        Needs::Stacks(_) if matches!(settings.bots[0].run, Command::Adapted(_)) => {
            Err("its protocol has equal stacks only")
        }
        Needs::Stacks(seats) => {
            Ok(GameSettings { seats: seats.max(settings.game.seats), ..settings.game.clone() })
        }
        Needs::Draws | Needs::Declarations => {
            let presets = Preset::all()
                .iter()
                .filter_map(|preset| GameSettings::read(&Node::text("", preset.name), None).ok());
            let mut games = [settings.game.clone()].into_iter().chain(presets);
            games.find(|game| has_case(game) && refusal(hello, game).is_none()).ok_or("it plays no such game")
        }
    }
}

fn speed(trial: &Trial, settings: &Settings) -> Finding {
    let Some((mean, slowest)) = trial.times.mean().zip(trial.times.quantile(1.0)) else {
        return (Verdict::Skip, "it answered nothing".to_owned());
    };
    let text = format!("{mean:.1?} a decision, and {slowest:.1?} at most");
    let Some(limit) = settings.clock.decision_time else { return (Verdict::Ok, text) };
    let text = format!("{text}, of the {} allowed", humantime::format_duration(limit));
    if mean > limit {
        (Verdict::Fail, text + "\nThink less, or ask the host for a longer `decision_time`.")
    } else if slowest > limit / 2 {
        (Verdict::Note, text + "\nOn a busy machine that would draw on the time bank.")
    } else {
        (Verdict::Ok, text)
    }
}
