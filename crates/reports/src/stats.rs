//! What `arena stats` prints: a table, JSON or CSV.

use std::time::Duration;

use felt_arena_scoring::Method;
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable, spreadsheet_text};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::{
    analysis::{CostlyHand, Frequency, Group, Line, Stats},
    json::chips,
    summary::{method_line, replay_command},
    tables::{columns, rate},
    words::{game_line, rate_name, signed, spaced, street_name},
};

/// Of the 169 starting hands, a table shows this many at each end.
const STARTING_HANDS_SHOWN: usize = 5;
const CSV_COLUMNS: [&str; 10] = [
    "bot",
    "section",
    "name",
    "hands",
    "forfeited_hands",
    "chips",
    "bb_per_100",
    "raw_bb_per_100",
    "value",
    "command",
];

pub struct StatsReport<'a> {
    pub run: &'a RunReader,
    pub stats: &'a [Stats],
    /// How the user calls this program.
    pub program: &'a str,
}

fn habits(Stats { habits, .. }: &Stats) -> [(&'static str, &'static str, Frequency); 4] {
    [
        ("vpip", "VPIP", habits.vpip),
        ("pfr", "PFR", habits.pfr),
        ("three_bet", "3-bet", habits.three_bet),
        ("aggression", "aggression", habits.aggression),
    ]
}

fn times(Stats { times, .. }: &Stats) -> [(&'static str, Option<Duration>); 4] {
    [
        ("mean", times.mean()),
        ("median", times.quantile(0.5)),
        ("p99", times.quantile(0.99)),
        ("max", times.quantile(1.0)),
    ]
}

impl StatsReport<'_> {
    fn name(&self, bot: usize) -> &str {
        &self.run.settings.bots[bot].name
    }

    /// A group's section, and its name in that.
    pub fn label(&self, group: Group) -> (&'static str, String) {
        match group {
            Group::All => ("all", "all".to_owned()),
            Group::Position(_, name) => ("position", name.to_owned()),
            Group::Opponent(bot) => ("opponent", self.name(bot).to_owned()),
            Group::Street(round) => {
                ("street", street_name(&self.run.settings.game.game(), round).to_lowercase())
            }
            Group::Showdown(shown) => ("showdown", if shown { "showdown" } else { "no showdown" }.to_owned()),
            Group::StartingHand(high, low, suited) => {
                let kind = if suited {
                    "s"
                } else if high == low {
                    ""
                } else {
                    "o"
                };
                ("starting_hand", format!("{}{}{kind}", high.symbol(), low.symbol()))
            }
        }
    }

    fn command(&self, hand: &CostlyHand) -> String {
        replay_command(self.program, self.run, hand.match_number, hand.hand)
    }

    pub fn table(&self) -> String {
        let heading =
            format!("{}\n{}", printable(&game_line(&self.run.settings.game)), method_line(self.run));
        [heading].into_iter().chain(self.stats.iter().map(|stats| self.one_table(stats))).join("\n")
    }

    fn one_table(&self, stats: &Stats) -> String {
        let (mut starts, others): (Vec<_>, Vec<_>) =
            stats.lines.iter().partition(|(group, _)| matches!(group, Group::StartingHand(..)));
        starts.sort_by_key(|(_, line)| line.chips);
        if starts.len() > 2 * STARTING_HANDS_SHOWN {
            starts.drain(STARTING_HANDS_SHOWN..starts.len() - STARTING_HANDS_SHOWN);
        }
        let mut last_section = "all";
        let rows = others.into_iter().chain(starts).map(|(&group, line)| {
            let (section, name) = self.label(group);
            let title = if std::mem::replace(&mut last_section, section) == section { "" } else { section };
            let forfeited =
                (line.forfeited_hands > 0).then(|| format!("{} forfeited", grouped(line.forfeited_hands)));
            let rates = [line.per_100(), line.raw_per_100()].map(|per_100| rate(per_100, 1));
            [
                &[title.replace('_', " "), name, grouped(line.hands)][..],
                &rates,
                &[signed(line.chips), forfeited.unwrap_or_default()],
            ]
            .concat()
        });
        let head = ["", "", "hands", rate_name(&self.run.settings.game), "raw", "chips", ""]
            .map(str::to_owned)
            .to_vec();
        let lines = columns([head].into_iter().chain(rows), |column| matches!(column, 0 | 1 | 6));

        let percent = |frequency: Frequency| {
            frequency.share().map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share))
        };
        let habits =
            habits(stats).map(|(_, name, frequency)| format!("{name} {}", percent(frequency))).join(", ");
        let times = times(stats)
            .iter()
            .filter_map(|(name, time)| Some(format!("{name} {:.1?}", (*time)?)))
            .join(", ");
        let costliest = stats.costliest.iter().map(|hand| {
            let (cost, mark) = (rate(hand.corrected, 1), if hand.forfeited { " (forfeited)" } else { "" });
            vec![
                cost,
                format!("{} chips{mark}", signed(hand.chips)),
                hand.position.to_owned(),
                spaced(&hand.hole),
                self.command(hand),
            ]
        });
        let (name, hands) =
            (printable(self.name(stats.bot)), counted(stats.lines[&Group::All].hands, "hand"));
        let mut text = format!("{name}, {hands}\n{lines}\n  {habits}\n  Decisions took: {times}\n");
        if !stats.costliest.is_empty() {
            let unit = self.run.settings.game.unit_name();
            text +=
                &format!("\n  Its costliest hands, in {unit}s\n{}", columns(costliest, |column| column >= 2));
        }
        text
    }

    pub fn json(&self) -> Value {
        let bot = |stats: &Stats| {
            let mut fields = Map::from_iter([("name".to_owned(), self.name(stats.bot).into())]);
            for (&group, line) in &stats.lines {
                let (section, name) = self.label(group);
                if group == Group::All {
                    fields.extend(line_fields(line));
                } else if let Value::Array(lines) = fields.entry(format!("by_{section}")).or_insert(json!([]))
                {
                    let mut own: Value =
                        [("name".to_owned(), name.into())].into_iter().chain(line_fields(line)).collect();
                    if let (Group::StartingHand(..), [fold, call, raise]) = (group, line.first_actions) {
                        own["first_action"] = json!({"fold": fold, "call": call, "raise": raise});
                    }
                    lines.push(own);
                }
            }
            fields
                .extend(habits(stats).map(|(key, _, frequency)| (key.to_owned(), frequency.share().into())));
            let times = times(stats).map(|(key, time)| (key.to_owned(), time.map(milliseconds).into()));
            fields.insert("decision_ms".to_owned(), Map::from_iter(times).into());
            let costliest = stats.costliest.iter().map(|hand| {
                json!({
                    "match": hand.match_number,
                    "hand": hand.hand,
                    "position": hand.position,
                    "hole": hand.hole.to_string(),
                    "chips": hand.chips,
                    "bb": hand.corrected,
                    "forfeited": hand.forfeited,
                    "command": self.command(hand),
                })
            });
            fields.insert("costliest_hands".to_owned(), costliest.collect());
            Value::Object(fields)
        };
        json!({
            "unit": self.run.settings.game.unit_name().replace(' ', "_"),
            "luck_correction": Method::corrects_luck(self.run),
            "bots": self.stats.iter().map(bot).collect::<Value>(),
        })
    }

    pub fn csv(&self) -> anyhow::Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(CSV_COLUMNS)?;
        for stats in self.stats {
            let mut row = |section: &str, name: &str, cells: &[(&str, String)]| {
                let mut row =
                    [spreadsheet_text(self.name(stats.bot)), section.to_owned(), spreadsheet_text(name)]
                        .to_vec();
                let cell =
                    |column: &&str| cells.iter().find(|(key, _)| key == column).map(|(_, cell)| cell.clone());
                row.extend(CSV_COLUMNS[3..].iter().map(|column| cell(column).unwrap_or_default()));
                csv.write_record(row)
            };
            for (&group, line) in &stats.lines {
                let ((section, name), fields) = (self.label(group), line_fields(line));
                row(
                    section,
                    &name,
                    &fields.iter().map(|(key, value)| (key.as_str(), value.to_string())).collect_vec(),
                )?;
            }
            let value =
                |value: Option<f64>| [("value", value.map(|value| value.to_string()).unwrap_or_default())];
            habits(stats)
                .iter()
                .try_for_each(|(key, _, frequency)| row("habit", key, &value(frequency.share())))?;
            times(stats)
                .iter()
                .try_for_each(|(key, time)| row("decision_ms", key, &value(time.map(milliseconds))))?;
            for hand in &stats.costliest {
                let cells = [
                    ("forfeited_hands", u8::from(hand.forfeited).to_string()),
                    ("chips", hand.chips.to_string()),
                    ("value", hand.corrected.to_string()),
                    ("command", spreadsheet_text(&self.command(hand))),
                ];
                row("costliest_hand", &hand.hole.to_string(), &cells)?;
            }
        }
        Ok(csv.into_inner()?)
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

fn line_fields(line: &Line) -> [(String, Value); 5] {
    [
        ("hands", line.hands.into()),
        ("forfeited_hands", line.forfeited_hands.into()),
        ("chips", chips(line.chips)),
        ("bb_per_100", line.per_100().into()),
        ("raw_bb_per_100", line.raw_per_100().into()),
    ]
    .map(|(key, value)| (key.to_owned(), value))
}
