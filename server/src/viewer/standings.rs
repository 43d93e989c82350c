//! The standings. They are the same for every viewer, so they hold no secret.

use std::collections::HashMap;

use felt_arena_referee::settings::LadderRanking;
use felt_arena_reports::{
    Conditions, Provenance, Report,
    json::{self, FormatJson},
};
use felt_arena_scoring::{Scores, ServedLadder, ServedStanding};
use felt_arena_store::RunReader;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Gate, SweepResults, matches::public_score};

/// The most bots in a served run's cross-table, and in a heat map, which could not be read with more.
pub const MOST_IN_CROSS_TABLE: usize = 20;

/// A `Measure` is a figure and its 95% interval, as far as there are hands to give them.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Measure {
    #[serde(rename = "bb_per_100")]
    pub value: Option<f64>,
    pub ci95: Option<[f64; 2]>,
}

/// `Standings` rank the bots of a run. Each bot goes by its index in the settings.
#[derive(Default, Serialize, Deserialize)]
pub struct Standings {
    pub is_provisional: bool,
    pub hands: u64,
    pub rows: Vec<StandingsRow>,
    /// The pairs of bots that have met, in the order of `rows`.
    pub cross_table: Vec<Pairing>,
    /// The names in each cycle of bots in which each beats the next.
    pub cycles: Vec<Vec<String>>,
    pub sweeps: Vec<SweepResults>,
    /// The warnings about the bots of a finished run, as sentences.
    pub warnings: Vec<String>,
    /// The rows of each event of a run of tournaments.
    pub events: Vec<Vec<StandingsRow>>,
    json: String,
}

/// A `StandingsRow` is one bot's standing. The fields that its format or its kind of run lacks are empty.
#[derive(Default, Serialize, Deserialize)]
pub struct StandingsRow {
    pub bot: usize,
    /// The place, from 1. In a served run a bot has none until it has a rate, nor after a new version has come.
    /// Nor has one of a ladder's `opponents`.
    pub place: Option<usize>,
    pub is_tied: bool,
    pub hands: u64,
    pub chips: i128,
    pub rate: Measure,
    pub raw_rate: Option<f64>,
    pub faults: u64,
    /// The number of forfeits in a served run, where a bot plays on after one.
    pub forfeits: u64,
    pub has_forfeited: bool,
    pub restarts: u64,
    pub chance_better_than_next: Option<f64>,
    pub opponents: usize,
    pub buy_ins: u64,
    pub entries: u64,
    pub prizes: i128,
    pub average_place: Option<f64>,
    pub in_the_money: Option<f64>,
    /// The return on the tournaments' buy-ins, in percent.
    pub roi: Measure,
}

/// A `Pairing` is how one bot did against one opponent.
#[derive(Serialize, Deserialize)]
pub struct Pairing {
    pub bot: usize,
    pub opponent: usize,
    pub hands: u64,
    pub rate: Measure,
    pub has_forfeit: bool,
}

/// A `PublicRunJson` has the fields of `arena run --json` that anyone may see.
/// Three of them are not known while the run is played.
#[derive(Serialize)]
struct PublicRunJson {
    format: &'static str,
    hands: u64,
    decisions: Option<u64>,
    digest: Option<String>,
    method: Option<&'static str>,
    #[serde(flatten)]
    results: PublicFormatJson,
    #[serde(flatten)]
    game: json::GameJson,
    seed_hash: String,
    provisional: bool,
    finished: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum PublicFormatJson {
    Ladder {
        ranking: LadderRanking,
        standings: Vec<json::LadderStandingJson>,
        cycles: Vec<Vec<String>>,
        cross_table: Vec<json::PairingJson>,
        sweeps: Vec<json::SweepJson>,
    },
    Ring {
        standings: Vec<json::RingStandingJson>,
        books: json::AccountJson,
        tables: u32,
    },
    Tournaments {
        standings: Vec<json::TournamentStandingJson>,
        events: Vec<json::EventJson>,
    },
}

/// A `PublicServedJson` has the fields of a served run's `arena standings --json` that anyone may see, with a
/// cross-table.
#[derive(Serialize)]
struct PublicServedJson<'a> {
    format: &'static str,
    #[serde(flatten)]
    game: json::GameJson,
    closed_matches: usize,
    standings: Vec<json::ServedStandingJson>,
    hands: u64,
    cross_table: Vec<ServedPairingJson<'a>>,
    finished: bool,
    provisional: bool,
}

#[derive(Serialize)]
struct ServedPairingJson<'a> {
    name: &'a str,
    opponent: &'a str,
    #[serde(flatten)]
    estimate: json::EstimateJson,
}

impl From<&json::EstimateJson> for Measure {
    fn from(estimate: &json::EstimateJson) -> Self {
        Self { value: estimate.bb_per_100, ci95: estimate.ci95 }
    }
}

impl StandingsRow {
    fn new(bot: usize, place: Option<usize>, estimate: &json::EstimateJson, faults: u64) -> Self {
        let json::EstimateJson { hands, chips, raw_bb_per_100: raw_rate, .. } = *estimate;
        Self { bot, place, hands, chips: chips.0, rate: estimate.into(), raw_rate, faults, ..Self::default() }
    }

    fn served(standing: &ServedStanding) -> Self {
        let ServedStanding { bot, place, is_tied, opponents, career, .. } = *standing;
        let row = Self::new(bot, place, &json::EstimateJson::new(&standing.estimate), career.faults);
        Self { is_tied, opponents, forfeits: career.forfeits, restarts: career.restarts, ..row }
    }

    /// Adds a bot's record in tournaments. Their blinds rise, so they have no win rate.
    fn with_record(self, record: &json::RecordJson) -> Self {
        let json::RecordJson { entries, prizes, average_place, in_the_money, roi, roi_ci95, .. } = *record;
        let place = Some(record.place);
        let percent = |share: f64| 100.0 * share;
        let roi = Measure { value: roi.map(percent), ci95: roi_ci95.map(|ends| ends.map(percent)) };
        let rate = Measure { value: None, ..self.rate };
        Self {
            place,
            is_tied: record.tied,
            entries,
            prizes: prizes.0,
            average_place,
            in_the_money,
            roi,
            rate,
            ..self
        }
    }
}

impl Standings {
    /// Returns the text that `/api/standings` answers with.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// Ranks a run that is not served. With `hands_so_far`, the scores are provisional and of so many hands.
    pub fn of_scores(run: &RunReader, mut scores: Scores, hands_so_far: Option<u64>) -> anyhow::Result<Self> {
        scores.standings = scores.standings.into_iter().map(public_score).collect();
        let all = json::whole_run(&Report {
            run,
            scores: &scores,
            program: "",
            rerun: "",
            provenance: &Provenance::default(),
            conditions: &Conditions::default(),
        });
        let is_final = hands_so_far.is_none();
        let hands = hands_so_far.unwrap_or(all.hands);
        let mut standings = Self { is_provisional: !is_final, hands, ..Self::default() };
        if is_final {
            let warnings = Conditions::read(run)?.warnings;
            standings.warnings = warnings.into_iter().map(|warning| warning.message).collect();
        }
        standings.json = serde_json::to_string(&PublicRunJson {
            format: all.format,
            hands,
            decisions: is_final.then_some(all.decisions),
            digest: is_final.then_some(all.digest),
            method: is_final.then_some(all.method),
            results: standings.add_results(run, all.results),
            game: all.origin.game,
            seed_hash: all.origin.seed_hash,
            provisional: !is_final,
            finished: run.finished,
        })?;
        Ok(standings)
    }

    /// Fills in the rows from a format's results, and returns the part of those that is public.
    fn add_results(&mut self, run: &RunReader, results: FormatJson) -> PublicFormatJson {
        let bots: HashMap<&String, usize> = run.settings.bots.iter().map(|bot| &bot.name).zip(0..).collect();
        let row = |place, json::BotJson { name, estimate, conduct }: &json::BotJson| StandingsRow {
            has_forfeited: conduct.forfeited,
            restarts: conduct.restarts,
            ..StandingsRow::new(bots[name], Some(place), estimate, conduct.faults)
        };
        match results {
            FormatJson::Ladder(json::LadderJson {
                ranking, standings, cycles, cross_table, sweeps, ..
            }) => {
                self.rows.extend(standings.iter().map(|standing| StandingsRow {
                    is_tied: standing.tied,
                    chance_better_than_next: standing.chance_better_than_next,
                    place: Some(standing.place).filter(|_| !standing.opponent),
                    ..row(standing.place, &standing.bot)
                }));
                self.sweeps.extend(sweeps.iter().map(|sweep| SweepResults::new(sweep, &bots)));
                self.cross_table.extend(cross_table.iter().map(|pairing| Pairing {
                    bot: bots[&pairing.name],
                    opponent: bots[&pairing.opponent],
                    hands: pairing.estimate.hands,
                    rate: (&pairing.estimate).into(),
                    has_forfeit: pairing.forfeited,
                }));
                self.cycles = cycles.clone();
                PublicFormatJson::Ladder { ranking, standings, cycles, cross_table, sweeps }
            }
            FormatJson::Ring(json::RingJson { standings, books, tables }) => {
                for json::RingStandingJson { bot, place, account } in &standings {
                    self.rows.push(StandingsRow { buy_ins: account.buy_ins, ..row(*place, bot) });
                }
                PublicFormatJson::Ring { standings, books, tables }
            }
            FormatJson::Tournaments(json::TournamentsJson { standings, events, .. }) => {
                for json::TournamentStandingJson { bot, record } in &standings {
                    self.rows.push(row(record.place, bot).with_record(record));
                }
                for event in &events {
                    let rows = event.standings.iter().map(|standing| {
                        let row = StandingsRow { bot: bots[&standing.name], ..Default::default() };
                        row.with_record(&standing.record)
                    });
                    self.events.push(rows.collect());
                }
                PublicFormatJson::Tournaments { standings, events }
            }
        }
    }

    /// Ranks a served run by its closed matches, which have so many `hands`.
    pub fn of_served(run: &RunReader, served: &ServedLadder, hands: u64) -> anyhow::Result<Self> {
        let ranked = served.standings(run);
        let rows = ranked.iter().map(StandingsRow::served).collect_vec();
        let best = rows.iter().filter(|row| row.place.is_some()).take(MOST_IN_CROSS_TABLE).map(|row| row.bot);
        let name = |bot: usize| run.settings.bots[bot].name.as_str();
        let mut pairings = Vec::new();
        let mut cross_table = Vec::new();
        for (bot, opponent) in best.clone().cartesian_product(best) {
            let Some(estimate) = served.against(bot, opponent) else { continue };
            let estimate = json::EstimateJson::new(&estimate);
            let rate = (&estimate).into();
            pairings.push(Pairing { bot, opponent, hands: estimate.hands, rate, has_forfeit: false });
            cross_table.push(ServedPairingJson { name: name(bot), opponent: name(opponent), estimate });
        }
        let all = json::ServedJson::new(run, &ranked);
        let json = serde_json::to_string(&PublicServedJson {
            format: all.format,
            game: all.game,
            closed_matches: all.closed_matches,
            standings: all.standings,
            hands,
            cross_table,
            finished: false,
            provisional: false,
        })?;
        Ok(Self { hands, rows, cross_table: pairings, json, ..Self::default() })
    }
}

impl Gate<'_> {
    /// Ranks a served run by these results.
    pub fn served_rows(&self, served: &ServedLadder) -> Vec<StandingsRow> {
        served.standings(self.run).iter().map(StandingsRow::served).collect()
    }

    /// Scores and ranks one of a host's events, if the viewer may see it.
    pub fn event_rows(&self) -> anyhow::Result<Option<Vec<StandingsRow>>> {
        let rows = || Ok(Standings::of_scores(self.run, Scores::of(self.run)?, None)?.rows);
        self.viewer.may_see_event(self.run).then(rows).transpose()
    }
}
