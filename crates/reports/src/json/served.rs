//! The JSON of a host's standings.

use felt_arena_scoring::ServedStanding;
use felt_arena_store::RunReader;
use serde::Serialize;

use super::{EstimateJson, GameJson};
use crate::Conditions;

/// The output of `arena standings --json` for a host's ladder.
#[derive(Clone, Debug, Serialize)]
pub struct ServedJson {
    pub format: &'static str,
    #[serde(flatten)]
    pub game: GameJson,
    pub closed_matches: usize,
    pub standings: Vec<ServedStandingJson>,
    pub events: Vec<String>,
    #[serde(flatten)]
    pub conditions: Conditions,
}

/// The standing of one version of a bot in a host's ladder.
#[derive(Clone, Debug, Serialize)]
pub struct ServedStandingJson {
    pub name: String,
    pub entrant: String,
    pub version: String,
    pub owner: String,
    pub current: bool,
    pub place: Option<usize>,
    pub tied: bool,
    #[serde(flatten)]
    pub estimate: EstimateJson,
    pub matches: u64,
    pub opponents: usize,
    pub faults: u64,
    pub forfeits: u64,
    pub restarts: u64,
}

impl ServedJson {
    pub fn new(run: &RunReader, standings: &[ServedStanding]) -> Self {
        let standings = standings.iter().map(|standing| {
            let bot = &run.settings.bots[standing.bot];
            ServedStandingJson {
                name: bot.name.clone(),
                entrant: bot.entrant().to_owned(),
                version: bot.version().to_owned(),
                owner: bot.owner().to_owned(),
                current: bot.retired_from.is_none(),
                place: standing.place,
                tied: standing.is_tied,
                estimate: EstimateJson::new(&standing.estimate),
                matches: standing.career.matches,
                opponents: standing.opponents,
                faults: standing.career.faults,
                forfeits: standing.career.forfeits,
                restarts: standing.career.restarts,
            }
        });
        Self {
            format: "served",
            game: GameJson::new(&run.settings.game),
            closed_matches: run.matches.iter().filter(|match_plan| match_plan.is_closed).count(),
            standings: standings.collect(),
            events: run.events(),
            conditions: Conditions::default(),
        }
    }
}
