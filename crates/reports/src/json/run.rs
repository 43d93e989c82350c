//! The JSON of a run and of its matches.

use felt_arena_referee::{record::ForfeitRecord, settings::GameSettings};
use felt_arena_scoring::{KnownStrategy, MatchScore};
use felt_arena_store::RunReader;
use serde::Serialize;

use super::{BotJson, FormatJson, RestartJson};
use crate::{Conditions, Provenance, Report, rerun_command};

/// The output of `arena run --json`.
#[derive(Clone, Debug, Serialize)]
pub struct RunJson {
    pub format: &'static str,
    pub hands: u64,
    pub decisions: u64,
    pub digest: String,
    pub method: &'static str,
    #[serde(flatten)]
    pub results: FormatJson,
    pub forfeits: Vec<ForfeitJson>,
    pub restarts: Vec<RestartJson>,
    #[serde(flatten)]
    pub origin: OriginJson,
}

/// Returns the JSON of a run in any format.
pub fn whole_run(report: &Report) -> RunJson {
    let Report { run, scores, .. } = report;
    RunJson {
        format: run.settings.format.rules().name(),
        hands: scores.matches.iter().map(|played| played.hands).sum(),
        decisions: scores.matches.iter().map(|played| played.decisions).sum(),
        digest: scores.digest.clone(),
        method: scores.method().name(),
        results: report.format().json(report),
        forfeits: ForfeitJson::list(run, &scores.matches),
        restarts: RestartJson::list(run, &scores.matches),
        origin: OriginJson::new(report),
    }
}

/// The output of `arena match --json`.
#[derive(Clone, Debug, Serialize)]
pub struct OneMatchJson {
    #[serde(flatten)]
    pub results: MatchJson,
    /// The digest of the run, whereas `digest` is that of its one match.
    pub run_digest: String,
    #[serde(flatten)]
    pub origin: OriginJson,
}

/// Returns the JSON of a run that is a single match.
pub fn one_match(report: &Report) -> OneMatchJson {
    let results = MatchJson::new(report.run, &report.scores.matches[0]);
    OneMatchJson { results, run_digest: report.scores.digest.clone(), origin: OriginJson::new(report) }
}

/// A run's game, and the unit of its win rates.
#[derive(Clone, Debug, Serialize)]
pub struct GameJson {
    pub game: GameSettings,
    pub unit: String,
}

impl GameJson {
    pub fn new(game: &GameSettings) -> Self {
        Self { game: game.clone(), unit: game.unit_name().replace(' ', "_") }
    }
}

/// What it takes to find a run's record, or to play the run again. The seed may be a secret.
#[derive(Clone, Debug, Serialize)]
pub struct OriginJson {
    #[serde(flatten)]
    pub game: GameJson,
    pub luck_version: u32,
    pub dir: String,
    pub seed_hash: String,
    pub seed: String,
    pub command: String,
    /// The command that plays the run again from its record.
    pub rerun_command: String,
    #[serde(flatten)]
    pub provenance: Provenance,
    #[serde(flatten)]
    pub conditions: Conditions,
}

impl OriginJson {
    pub(super) fn new(Report { run, rerun, provenance, conditions, program, .. }: &Report) -> Self {
        Self {
            game: GameJson::new(&run.settings.game),
            luck_version: run.settings.luck_version,
            dir: run.dir.to_string_lossy().into_owned(),
            seed_hash: run.settings.seed_hash(),
            seed: run.settings.seed.clone(),
            command: rerun.to_string(),
            rerun_command: rerun_command(program, &run.dir, None),
            provenance: Provenance::clone(provenance),
            conditions: Conditions::clone(conditions),
        }
    }
}

/// The results of one match.
#[derive(Clone, Debug, Serialize)]
pub struct MatchJson {
    pub r#match: u32,
    pub hands: u64,
    pub decisions: u64,
    pub digest: String,
    pub method: &'static str,
    pub known_strategy: Option<KnownStrategyJson>,
    pub bots: Vec<BotJson>,
    pub tables: u32,
    pub duplicate: bool,
    pub first_deal: u64,
    pub forfeits: Vec<ForfeitJson>,
    pub forfeited_hands: u64,
    pub restarts: Vec<RestartJson>,
}

impl MatchJson {
    pub fn new(run: &RunReader, played: &MatchScore) -> Self {
        Self {
            r#match: played.plan.number,
            hands: played.hands,
            decisions: played.decisions,
            digest: played.digest.clone(),
            method: played.method.name(),
            known_strategy: KnownStrategyJson::of(run, played),
            bots: played.bots.iter().map(BotJson::new).collect(),
            tables: played.tables,
            duplicate: played.plan.legs > 1,
            first_deal: played.plan.first_deal,
            forfeits: ForfeitJson::list(run, std::slice::from_ref(played)),
            forfeited_hands: played.forfeited_hands,
            restarts: RestartJson::list(run, std::slice::from_ref(played)),
        }
    }
}

/// The strategy of the solver in a heads-up match.
#[derive(Clone, Debug, Serialize)]
pub struct KnownStrategyJson {
    pub name: String,
    pub version: String,
    pub departs_at: Option<u64>,
}

impl KnownStrategyJson {
    pub fn of(run: &RunReader, played: &MatchScore) -> Option<Self> {
        let KnownStrategy { bot, version, departs_at } = played.known_strategy.clone()?;
        Some(Self { name: run.settings.bots[bot].name.clone(), version, departs_at })
    }
}

/// A bot's forfeit of one leg.
#[derive(Clone, Debug, Serialize)]
pub struct ForfeitJson {
    pub name: String,
    pub r#match: u32,
    pub leg: u32,
    pub hand: Option<u64>,
    pub code: String,
    pub detail: String,
    pub exit: Option<String>,
    pub output: Option<String>,
}

impl ForfeitJson {
    pub(super) fn new(run: &RunReader, played: &MatchScore, forfeit: ForfeitRecord) -> Self {
        Self {
            name: run.settings.bots[played.plan.bots[forfeit.player]].name.clone(),
            r#match: played.plan.number,
            leg: forfeit.leg.leg,
            hand: forfeit.hand,
            code: forfeit.code,
            detail: forfeit.detail,
            exit: forfeit.exit,
            output: forfeit.output,
        }
    }

    /// Returns every forfeit in these matches.
    pub(super) fn list(run: &RunReader, matches: &[MatchScore]) -> Vec<Self> {
        let forfeits = matches.iter().flat_map(|played| {
            played.forfeits.iter().cloned().map(|forfeit| Self::new(run, played, forfeit))
        });
        forfeits.collect()
    }
}
