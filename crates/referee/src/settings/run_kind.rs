//! The kinds of run, and what each lets a later invocation change.

use std::time::Duration;

use felt_arena_engine::Chips;
use serde::{Deserialize, Serialize};

use super::{BotSettings, Settings};

/// How a run gets its bots and its matches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredKind", into = "StoredKind")]
pub enum RunKind {
    /// The bots are fixed when the run starts.
    Single,
    /// A ladder from a file, which may be played into the same folder again with other bots or more repetitions.
    Growing,
    /// The ladder of `arena serve`, whose bots come and go while it plays. Its bots are every version that has come.
    Served(HostSettings),
}

/// What the store keeps of the `serve` key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostSettings {
    /// How long the seat of a bot that has lost its connection is held, in each match.
    #[serde(with = "humantime_serde")]
    pub grace: Duration,
    /// Whether everyone may see folded cards, notes and logs.
    pub publish: bool,
    /// Whether one owner's bots may meet.
    pub owners_share_tables: bool,
}

/// A [`RunKind`] as the store has it.
#[derive(Serialize, Deserialize)]
struct StoredKind {
    may_grow: bool,
    host: Option<HostSettings>,
}

impl From<StoredKind> for RunKind {
    fn from(stored: StoredKind) -> Self {
        match stored.host {
            Some(host) => Self::Served(host),
            None if stored.may_grow => Self::Growing,
            None => Self::Single,
        }
    }
}

impl From<RunKind> for StoredKind {
    fn from(kind: RunKind) -> Self {
        Self { may_grow: kind == RunKind::Growing, host: kind.host().cloned() }
    }
}

impl RunKind {
    /// Returns the host's settings, if the run is served.
    pub fn host(&self) -> Option<&HostSettings> {
        match self {
            Self::Served(host) => Some(host),
            Self::Single | Self::Growing => None,
        }
    }

    pub fn is_served(&self) -> bool {
        self.host().is_some()
    }
}

impl Settings {
    /// Checks that these settings may go on with a stored run, or returns why not. Only results that were played
    /// under the same conditions can stand in one table.
    pub fn check_continues(&self, stored: &Self) -> Result<(), String> {
        let refusal = match (&self.kind, &stored.kind) {
            (RunKind::Served(_), RunKind::Served(_)) => first_changed([
                ("`game`", self.game != stored.game),
                ("`duplicate`", self.duplicate != stored.duplicate),
                ("`luck_correction`", self.luck_correction != stored.luck_correction),
                ("`on_crash`", self.on_crash != stored.on_crash),
                ("`max_restarts`", self.restart_limit() != stored.restart_limit()),
            ])
            .map(|key| {
                format!("the ladder there is played with another {key}, and cannot go on with this one")
            }),
            (RunKind::Served(_), _) => {
                Some("it holds a run that was not served, which is never overwritten".into())
            }
            (_, RunKind::Served(_)) => {
                Some("it holds a run that was served, which is never overwritten".into())
            }
            (RunKind::Growing, RunKind::Growing) => self.changed_condition(stored).map(|key| {
                let hint = if key == "`hands`" { " (for more, raise `rounds`)" } else { "" };
                format!(
                    "the ladder there was played with another {key}{hint}, and cannot grow on other terms"
                )
            }),
            _ => {
                let bots_differ = !self.bots.iter().map(identity).eq(stored.bots.iter().map(identity));
                let changed =
                    self.changed_condition(stored).or(bots_differ.then_some("bot, or version of one"));
                changed.map(|key| format!("it holds a run with another {key}, which is never overwritten"))
            }
        };
        refusal.map_or(Ok(()), Err)
    }

    fn changed_condition(&self, stored: &Self) -> Option<&'static str> {
        first_changed([
            ("command", self.kind != stored.kind),
            ("`format`", self.format != stored.format),
            ("`game`", self.game != stored.game),
            ("`seed`", self.seed != stored.seed),
            ("`hands`", self.hands != stored.hands),
            ("`duplicate`", self.duplicate != stored.duplicate),
            ("`tables`", self.tables != stored.tables),
            ("clock", self.clock != stored.clock),
            ("`on_crash`", self.on_crash != stored.on_crash),
            ("`max_restarts`", self.restart_limit() != stored.restart_limit()),
            ("`opponent_ids`", self.opponent_ids != stored.opponent_ids),
        ])
    }
}

fn first_changed(conditions: impl IntoIterator<Item = (&'static str, bool)>) -> Option<&'static str> {
    conditions.into_iter().find_map(|(name, has_changed)| has_changed.then_some(name))
}

/// Returns all of a bot's settings that bear on its results.
fn identity(bot: &BotSettings) -> (&str, &str, bool, Option<Chips>, Option<u32>) {
    (&bot.name, &bot.fingerprint, bot.remembers(), bot.buy_in, bot.late_entry)
}
