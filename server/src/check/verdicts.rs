//! What a bot's attempts show, in words for its author.

use std::time::Duration;

use felt_arena_proto::{EVERY_GAME, v1::Hello};
use felt_arena_text::{counted, printable};

use super::{attempt::Attempt, cases::Exercise};

const UNFINISHED: &str = "does not finish its hands";

/// How one check went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Ok,
    /// What the bot does is legal, but its author should know of it.
    Note,
    Skip,
    Fail,
}

/// A verdict, and the reason for it. The text may have several lines.
pub struct Finding {
    pub verdict: Verdict,
    pub text: String,
}

impl Finding {
    pub(super) fn new(verdict: Verdict, text: impl Into<String>) -> Self {
        Self { verdict, text: text.into() }
    }

    /// Returns the finding of the check with this name, as it is printed.
    pub fn line(&self, name: &str) -> String {
        let mark = match self.verdict {
            Verdict::Ok => "ok",
            Verdict::Note => "note",
            Verdict::Skip => "skip",
            Verdict::Fail => "FAIL",
        };
        format!("{mark:<4}  {name:<18}  {}\n", self.text.replace('\n', "\n        "))
    }

    fn unknown(why: &str) -> Self {
        Self::new(Verdict::Skip, format!("cannot be told of a bot that {why}"))
    }
}

pub(super) fn hello(hello: &Hello, took: Duration) -> Finding {
    let games = match &hello.games[..] {
        [] => "holdem".to_owned(),
        games if games.iter().any(|game| game == EVERY_GAME) => "every game".to_owned(),
        [only] if only == "*" => "every game without up-cards, discards or a mix of games".to_owned(),
        games => printable(&games.join(", ")).chars().take(100).collect(),
    };
    let tables = counted(hello.max_tables.max(1).into(), "table");
    Finding::new(Verdict::Ok, format!("after {took:.1?}; it plays {games}, at {tables}"))
}

pub(super) fn case(attempt: &Attempt, exercises: &[Exercise]) -> Finding {
    match attempt.problem(exercises) {
        Some(problem) => Finding::new(Verdict::Fail, problem),
        None => Finding::new(Verdict::Ok, counted(exercises.len() as u64, "hand")),
    }
}

pub(super) fn several_tables(attempt: &Attempt, exercises: &[Exercise]) -> Finding {
    let at_once = counted(exercises.len().min(attempt.tables as usize) as u64, "hand");
    match attempt.problem(exercises) {
        _ if attempt.tables == 1 => Finding::new(
            Verdict::Skip,
            "it plays one. If it keeps nothing outside the turn, a higher `max_tables` is far faster",
        ),
        Some(problem) => Finding::new(Verdict::Fail, problem),
        None => Finding::new(Verdict::Ok, format!("{at_once} at once")),
    }
}

/// Four attempts at the same ordinary hands. Where their answers differ shows what the bot goes by.
pub(super) struct OrdinaryAttempts<'a> {
    pub exercises: &'a [Exercise],
    pub first: Attempt,
    pub again: Attempt,
    pub backwards: Attempt,
    /// This attempt was at as many tables as the bot allows, and the others were at one.
    pub together: Attempt,
}

impl OrdinaryAttempts<'_> {
    fn are_complete(&self) -> bool {
        [&self.first, &self.again, &self.backwards].into_iter().all(Attempt::is_complete)
    }

    fn difference(&self, other: &Attempt) -> Option<String> {
        self.first.first_difference(other, self.exercises)
    }

    pub fn reproducible(&self, is_stateless: bool) -> Finding {
        match (self.difference(&self.again), self.difference(&self.backwards)) {
            _ if !self.are_complete() => Finding::unknown(UNFINISHED),
            (Some(turn), _) => Finding::new(
                Verdict::Note,
                format!(
                    "no: the same hands got other answers\n{turn}\n\
                     Take all randomness from `turn.rng`, and none from the time or from threads."
                ),
            ),
            (None, Some(_)) if is_stateless => Finding::new(
                Verdict::Fail,
                "its entry says `stateless`, but its answers depend on earlier hands\nRemove `stateless`.",
            ),
            (None, Some(_)) => Finding::new(
                Verdict::Ok,
                "yes, at the same number of tables: its answers depend on earlier hands",
            ),
            (None, None) => Finding::new(Verdict::Ok, "yes, and earlier hands made no difference"),
        }
    }

    pub fn keeps_tables_apart(&self) -> Finding {
        match self.difference(&self.together) {
            _ if self.together.tables == 1 => Finding::new(Verdict::Skip, "it plays one table"),
            _ if !self.are_complete() => Finding::unknown(UNFINISHED),
            _ if self.difference(&self.again).is_some() => Finding::unknown("is not reproducible"),
            None => Finding::new(Verdict::Ok, "the same answers as at one table"),
            Some(_) if self.difference(&self.backwards).is_some() => {
                Finding::unknown("goes by earlier hands")
            }
            Some(turn) => Finding::new(
                Verdict::Fail,
                format!(
                    "it mixes them up: at several tables it answered otherwise\n{turn}\n\
                     Keep what belongs to a hand in `turn.memory`, or set `max_tables` to 1."
                ),
            ),
        }
    }

    pub fn speed(&self, decision_time: Option<Duration>) -> Finding {
        let times = &self.first.decision_times;
        let Some((mean, slowest)) = times.mean().zip(times.quantile(1.0)) else {
            return Finding::new(Verdict::Skip, "it answered nothing");
        };
        let text = format!("{mean:.1?} a decision, and {slowest:.1?} at most");
        let Some(limit) = decision_time else { return Finding::new(Verdict::Ok, text) };
        let text = format!("{text}, of the {} allowed", humantime::format_duration(limit));
        if mean > limit {
            Finding::new(Verdict::Fail, text + "\nThink less, or ask the host for a longer `decision_time`.")
        } else if slowest > limit / 2 {
            Finding::new(Verdict::Note, text + "\nOn a busy machine that would draw on the time bank.")
        } else {
            Finding::new(Verdict::Ok, text)
        }
    }

    pub fn clean_exit(&self) -> Finding {
        match &self.first.exit {
            None => Finding::new(Verdict::Skip, "its process is not ours"),
            Some(_) if !self.are_complete() => Finding::unknown(UNFINISHED),
            Some(exit) if exit.succeeded => Finding::new(Verdict::Ok, "it exited with its stream"),
            Some(exit) => Finding::new(
                Verdict::Fail,
                format!(
                    "its process {}\n{}\nWhen the stream ends, exit with status 0 within 2 seconds.",
                    exit.exit,
                    exit.last_lines()
                ),
            ),
        }
    }
}
