//! What a viewer may see of a bot's statistics and of its versions.

use felt_arena_reports::{
    StatsReport,
    analysis::{BotStats, HandGroup},
    json::{BotStatsJson, CostlyHandJson},
};
use serde::Serialize;

use super::{Gate, Measure, Redacted};

/// `VersionResults` are the results of one version of a bot.
#[derive(Serialize)]
pub struct VersionResults {
    pub name: String,
    /// The version's index in the settings, if it is a bot of its own there.
    #[serde(skip)]
    pub bot: Option<usize>,
    pub hands: u64,
    #[serde(flatten)]
    pub rate: Measure,
}

impl Gate<'_> {
    /// Returns the part of a bot's statistics that the viewer may see.
    pub fn stats(&self, all: BotStats) -> Redacted<BotStats> {
        // Starting hands and the costliest hands tell of cards that the bot folded.
        let shows_secrets = self.shows_secrets_of(all.bot);
        let is_visible = |group: &HandGroup| match group {
            HandGroup::All | HandGroup::Position(..) | HandGroup::Opponent(_) => true,
            HandGroup::Street(_) | HandGroup::Showdown(_) => true,
            HandGroup::StartingHand(..) => shows_secrets,
        };
        let mut visible = BotStats::new(all.bot, 0);
        visible.lines = all.lines.into_iter().filter(|(group, _)| is_visible(group)).collect();
        visible.habits = all.habits;
        visible.times = all.times;
        visible.costliest = if shows_secrets { all.costliest } else { Vec::new() };
        Redacted(visible)
    }

    fn stats_report(&self) -> StatsReport<'_> {
        StatsReport { run: self.run, stats: &[], program: "" }
    }

    pub fn group_name(&self, group: HandGroup) -> String {
        self.stats_report().label(group).1
    }

    pub fn stats_json(&self, stats: &Redacted<BotStats>) -> BotStatsJson {
        let all = BotStatsJson::new(&self.stats_report(), stats);
        let costliest_hands = all.costliest_hands.into_iter().map(|costly| {
            // The command names the run's folder.
            let CostlyHandJson {
                r#match,
                hand,
                position,
                hole,
                chips,
                bb,
                decision,
                reason,
                forfeited,
                command: _,
            } = costly;
            CostlyHandJson {
                r#match,
                hand,
                position,
                hole,
                chips,
                bb,
                decision,
                reason,
                forfeited,
                command: None,
            }
        });
        BotStatsJson {
            name: all.name,
            overall: all.overall,
            sections: all.sections,
            vpip: all.vpip,
            pfr: all.pfr,
            three_bet: all.three_bet,
            aggression: all.aggression,
            decision_ms: all.decision_ms,
            costliest_hands: costliest_hands.collect(),
        }
    }

    /// Returns the versions that a bot has had in a ladder that has grown, the oldest first. Earlier versions are
    /// not scored again, so each rate is from the chips alone.
    pub fn stored_versions(&self, bot: usize) -> anyhow::Result<Vec<VersionResults>> {
        let all = if self.run.invocation > 1 {
            self.run.totals_by_version(self.bot(bot).name)?
        } else {
            Vec::new()
        };
        let unit = self.game.stakes().unit() as f64;
        let versions = all.into_iter().map(|totals| {
            let named = totals.fingerprint.strip_prefix("version ").map(str::to_owned);
            let name = named.unwrap_or_else(|| totals.fingerprint.chars().take(8).collect());
            let value = Some(100.0 * totals.chips as f64 / unit / totals.hands.max(1) as f64);
            VersionResults { name, bot: None, hands: totals.hands, rate: Measure { value, ci95: None } }
        });
        Ok(versions.collect())
    }
}
