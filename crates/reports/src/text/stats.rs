//! Bots' statistics as text: where each wins and loses, how it plays, and its costliest hands.

use std::time::Duration;

use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable};
use itertools::{Itertools, chain};

use super::{
    tables::{columns, rate, table},
    words::{game_line, method_line, rate_name, replay_command, signed, spaced, street_name},
};
use crate::analysis::{BotStats, CostlyHand, Frequency, HandGroup};

/// Of the 169 starting hands, a table shows this many of the worst and this many of the best.
const STARTING_HANDS_SHOWN: usize = 5;

/// A `StatsReport` holds the statistics of some bots of a run, ready to be printed.
pub struct StatsReport<'a> {
    pub run: &'a RunReader,
    pub stats: &'a [BotStats],
    /// The name by which the user calls this program.
    pub program: &'a str,
}

impl StatsReport<'_> {
    pub(crate) fn name(&self, bot: usize) -> &str {
        &self.run.settings.bots[bot].name
    }

    /// Returns the section to which a group of hands belongs, and the group's name in that section.
    pub fn label(&self, group: HandGroup) -> (&'static str, String) {
        match group {
            HandGroup::All => ("all", "all".to_owned()),
            HandGroup::Position(_, name) => ("position", name.to_owned()),
            HandGroup::Opponent(bot) => ("opponent", self.name(bot).to_owned()),
            HandGroup::Street(round) => {
                let game = self.run.settings.game.only_game();
                let name = game.map_or_else(
                    || format!("round {}", u32::from(round) + 1),
                    |game| street_name(&game, round),
                );
                ("street", name.to_lowercase())
            }
            HandGroup::Showdown(shown) => {
                ("showdown", if shown { "showdown" } else { "no showdown" }.to_owned())
            }
            HandGroup::StartingHand(high, low, is_suited) => {
                let suffix = if is_suited { "s" } else { "o" };
                let suffix = if high == low { "" } else { suffix };
                ("starting_hand", format!("{}{}{suffix}", high.symbol(), low.symbol()))
            }
        }
    }

    /// Returns the command that shows a hand.
    pub(crate) fn command(&self, hand: &CostlyHand) -> String {
        replay_command(self.program, self.run, hand.match_number, hand.hand)
    }

    /// Returns what `arena stats` prints.
    pub fn text(&self) -> String {
        let heading =
            format!("{}\n{}", printable(&game_line(&self.run.settings.game)), method_line(self.run));
        chain([heading], self.stats.iter().map(|stats| self.bot_section(stats))).join("\n")
    }

    fn bot_section(&self, stats: &BotStats) -> String {
        let habits = habits(stats).map(|(_, name, frequency)| match frequency.share() {
            Some(share) => format!("{name} {:.1}%", 100.0 * share),
            None => format!("{name} -"),
        });
        let mut times = decision_times(stats)
            .into_iter()
            .filter_map(|(name, time)| Some(format!("{name} {:.1?}", time?)));
        let hands = counted(stats.lines[&HandGroup::All].hands, "hand");
        let mut text =
            format!("{}, {hands}\n{}\n", printable(self.name(stats.bot)), self.results_table(stats));
        text += &format!("  {}\n  Decisions took: {}\n", habits.join(", "), times.join(", "));
        if !stats.costliest.is_empty() {
            let rows = stats.costliest.iter().map(|hand| {
                let chips = signed(hand.chips) + if hand.forfeited { " chips (forfeited)" } else { " chips" };
                vec![rate(-hand.cost, 1), chips, hand.position.to_owned(), spaced(&hand.hole), hand.reason()]
            });
            let table = columns(rows, |column| column >= 2);
            let lines = table.lines().zip(&stats.costliest);
            let lines = lines.map(|(line, hand)| format!("{line}\n      {}\n", self.command(hand)));
            let unit = self.run.settings.game.unit_name();
            text += &format!(
                "\n  Its costliest hands, by the {unit}s that one decision probably lost\n{}",
                lines.collect::<String>()
            );
        }
        text
    }

    fn results_table(&self, stats: &BotStats) -> String {
        let (mut starting_hands, others): (Vec<_>, Vec<_>) =
            stats.lines.iter().partition(|(group, _)| matches!(group, HandGroup::StartingHand(..)));
        starting_hands.sort_by_key(|(_, line)| line.chips);
        if starting_hands.len() > 2 * STARTING_HANDS_SHOWN {
            starting_hands.drain(STARTING_HANDS_SHOWN..starting_hands.len() - STARTING_HANDS_SHOWN);
        }
        let mut last_section = "all";
        let rows = chain(others, starting_hands).map(|(&group, line)| {
            let (section, name) = self.label(group);
            let title = if section == last_section { String::new() } else { section.replace('_', " ") };
            last_section = section;
            let [corrected, raw] = [line.per_100(), line.raw_per_100()].map(|per_100| rate(per_100, 1));
            let forfeited = (line.forfeited_hands > 0).then(|| grouped(line.forfeited_hands) + " forfeited");
            vec![
                title,
                name,
                grouped(line.hands),
                corrected,
                raw,
                signed(line.chips),
                forfeited.unwrap_or_default(),
            ]
        });
        let headings = ["", "", "hands", rate_name(&self.run.settings.game), "raw", "chips", ""];
        table(headings, rows, |column| matches!(column, 0 | 1 | 6))
    }
}

/// Returns each habit's name for programs, its name for people, and its frequency.
pub fn habits(BotStats { habits, .. }: &BotStats) -> [(&'static str, &'static str, Frequency); 4] {
    [
        ("vpip", "VPIP", habits.vpip),
        ("pfr", "PFR", habits.pfr),
        ("three_bet", "3-bet", habits.three_bet),
        ("aggression", "aggression", habits.aggression),
    ]
}

/// Returns the figures that sum up how long a bot's decisions took, each with its name.
pub fn decision_times(BotStats { times, .. }: &BotStats) -> [(&'static str, Option<Duration>); 4] {
    let [median, p99, max] = [0.5, 0.99, 1.0].map(|share| times.quantile(share));
    [("mean", times.mean()), ("median", median), ("p99", p99), ("max", max)]
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
