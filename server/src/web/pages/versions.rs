//! A bot's results by version.

use felt_arena_referee::settings::RunKind;
use itertools::Itertools;
use serde::Serialize;

use crate::web::visit::Visit;

#[derive(Serialize)]
pub(super) struct Version {
    pub name: String,
    /// Its place in the settings, if it has a page of its own.
    #[serde(skip)]
    pub bot: Option<usize>,
    pub hands: u64,
    pub bb_per_100: Option<f64>,
    pub ci95: Option<[f64; 2]>,
}

/// The oldest first. A ladder that has grown no longer scores earlier versions, so it has only their chips.
pub(super) fn of(visit: &Visit, bot: usize) -> anyhow::Result<Vec<Version>> {
    let (run, own) = (visit.gate.run, &visit.settings.bots[bot]);
    if visit.settings.kind.is_served() {
        let rows = visit.figures.standings.table.standings.iter().map(|row| (visit.index_of(&row.name), row));
        let rows = rows.filter(|&(other, _)| visit.settings.bots[other].entrant() == own.entrant());
        let versions = rows.sorted_by_key(|&(other, _)| other).map(|(other, row)| Version {
            name: visit.settings.bots[other].version().to_owned(),
            bot: Some(other),
            hands: row.hands,
            bb_per_100: row.bb_per_100,
            ci95: row.ci95,
        });
        return Ok(versions.collect());
    }
    let all = if visit.settings.kind == RunKind::Growing && run.invocation > 1 {
        run.versions(&own.name)?
    } else {
        Vec::new()
    };
    let unit = visit.settings.game.stakes().unit() as f64;
    let versions = all.into_iter().map(|totals| Version {
        name: match totals.fingerprint.strip_prefix("version ") {
            Some(version) => version.to_owned(),
            None => totals.fingerprint.chars().take(8).collect(),
        },
        bot: None,
        hands: totals.hands,
        bb_per_100: Some(100.0 * totals.chips as f64 / unit / totals.hands.max(1) as f64),
        ci95: None,
    });
    Ok(versions.collect())
}
