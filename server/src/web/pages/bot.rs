//! A bot: where it wins and loses, how it plays, and how fast.

use std::time::Duration;

use askama::Template;
use felt_arena_engine::Rank;
use felt_arena_referee::settings::FormatSettings;
use felt_arena_reports::analysis::{Group, Line, Stats};
use felt_arena_reports::{StatsReport, json::joined, rate_name};
use felt_arena_text::{counted, grouped, printable, quoted};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Fact, game, matches::between, versions};
use crate::web::{
    chart::{Bar, Scale, heat},
    figures::Key,
    reply::{Link, Page, Refusal},
    visit::{Answer, Visit},
    words::{Faces, Signed, amount, share},
};

const ACTIONS: [&str; 3] = ["fold", "call", "raise"];

/// One line of a table of results.
struct Split {
    name: Link,
    hands: u64,
    rate: Option<f64>,
    interval: Option<[f64; 2]>,
    /// The way to those hands, or to their matches.
    more: Option<String>,
}

struct Section {
    title: &'static str,
    lines: Vec<(Split, Bar)>,
}

/// A cell of the grid of starting hands.
struct Start {
    name: String,
    href: Option<String>,
    heat: String,
    winnings: String,
    /// In percent of the times that it acted.
    actions: [f64; 3],
    usual: String,
    told: String,
}

struct Costly {
    hand: Link,
    cards: Faces,
    position: &'static str,
    cost: Signed,
    chips: Signed,
}

#[derive(Template)]
#[template(path = "bot.html")]
struct Body<'a> {
    visit: &'a Visit<'a>,
    json: String,
    unit: &'static str,
    facts: Vec<Fact>,
    sections: Vec<Section>,
    grid: Vec<Vec<Start>>,
    times: Vec<Fact>,
    /// Each with its share of the decisions, and its height.
    lengths: Vec<(String, String, f64)>,
    costliest: Vec<Costly>,
    is_known: bool,
    hands: Option<String>,
}

/// Bots count from 1, in the order of the settings.
pub(super) fn numbered(visit: &Visit, number: &str) -> Result<usize, Refusal> {
    let count = visit.settings.bots.len();
    let found = number.parse::<usize>().ok().filter(|number| (1..=count).contains(number));
    found.map(|number| number - 1).or_else(|| visit.figures.standings.bots.get(number).copied()).ok_or_else(
        || {
            Refusal::not_found(format!(
                "There is no bot {}. They count from 1, and there are {count}.",
                quoted(number)
            ))
        },
    )
}

pub(super) fn answer(visit: &Visit, bot: usize) -> Result<Answer, Refusal> {
    let mut stats = visit.cache.get(Key::Stats(bot))?.unwrap_or_else(|| Stats::new(bot, 0));
    if !visit.gate.knows(bot) {
        // Both tell of cards that it folded.
        stats.lines.retain(|group, _| !matches!(group, Group::StartingHand(..)));
        stats.costliest.clear();
    }
    let report = StatsReport { run: visit.gate.run, stats: std::slice::from_ref(&stats), program: "arena" };
    let versions = versions::of(visit, bot)?;
    if visit.wants_json {
        let mut own = report.json()["bots"][0].take();
        // It names the run's folder.
        for hand in
            own["costliest_hands"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
        {
            hand.shift_remove("command");
        }
        return Ok(joined([own, json!({"by_version": versions})]).into());
    }

    let (name, all) = (&visit.settings.bots[bot].name, &visit.figures.standings.table);
    let of_kind = |is_kind: fn(&Group) -> bool| {
        let lines = stats.lines.iter().filter(|(group, _)| is_kind(group));
        lines.map(|(&group, line)| split(visit, bot, group, report.label(group).1, line)).collect_vec()
    };
    let pairings = all.cross_table.iter().filter(|pairing| pairing.name == *name).map(|pairing| {
        let opponent = visit.index_of(&pairing.opponent);
        let more = between(visit, bot, opponent);
        Split {
            name: visit.bot(opponent),
            hands: pairing.hands,
            rate: pairing.bb_per_100,
            interval: pairing.ci95,
            more,
        }
    });
    let opponents = if all.cross_table.is_empty() || visit.settings.kind.is_served() {
        of_kind(|group| matches!(group, Group::Opponent(_)))
    } else {
        pairings.collect()
    };
    let versions = versions.into_iter().map(|version| Split {
        name: Link::new(
            if version.name.is_empty() { "unnamed".to_owned() } else { printable(&version.name) },
            version.bot.map(|bot| visit.bot(bot).href).unwrap_or_default(),
        ),
        hands: version.hands,
        rate: version.bb_per_100,
        interval: version.ci95,
        more: None,
    });
    let sections = [
        ("By opponent", opponents),
        ("By position", of_kind(|group| matches!(group, Group::Position(..)))),
        ("By version", versions.collect()),
        ("By where its hand ended", of_kind(|group| matches!(group, Group::Street(_) | Group::Showdown(_)))),
    ];
    let section = |(title, lines): (&'static str, Vec<Split>)| {
        let scale = Scale::of(lines.iter().map(|line| (line.rate, line.interval)));
        let bars = lines.iter().map(|line| scale.bar(line.rate, line.interval)).collect_vec();
        (!lines.is_empty()).then(|| Section { title, lines: lines.into_iter().zip(bars).collect() })
    };
    let costliest = stats.costliest.iter().map(|hand| Costly {
        hand: Link::new(format!("Hand {}", grouped(hand.hand)), visit.to_hand(hand.match_number, hand.hand)),
        cards: Faces::held(hand.hole),
        position: hand.position,
        cost: Signed::rate(Some(hand.corrected)),
        chips: Signed::chips(hand.chips),
    });
    let times = [("Median", 0.5), ("99%", 0.99), ("Longest", 1.0)].into_iter();
    let body = Body {
        visit,
        json: visit.to(&format!("api/bots/{}", bot + 1)),
        unit: rate_name(&visit.settings.game),
        facts: facts(visit, &stats),
        sections: sections.into_iter().filter_map(section).collect(),
        grid: grid(visit, &stats, &report),
        times: times
            .filter_map(|(name, share)| {
                Some(Fact::new(name, format!("{:.1?}", stats.times.quantile(share)?)))
            })
            .collect(),
        lengths: lengths(&stats),
        costliest: costliest.collect(),
        is_known: visit.gate.knows(bot),
        hands: hands_of(visit, bot, "worst", "true"),
    };
    Ok(Page::new(visit.name(bot), game(visit), body.render()?).live(visit.is_live()).into())
}

fn hands_of(visit: &Visit, bot: usize, key: &str, value: &str) -> Option<String> {
    let query =
        crate::web::visit::Query::default().with("as", &visit.settings.bots[bot].name).with(key, value);
    (!visit.is_static).then(|| visit.to(&format!("hands{}", query.text())))
}

fn split(visit: &Visit, bot: usize, group: Group, name: String, line: &Line) -> Split {
    let (name, more) = match group {
        Group::Opponent(opponent) => {
            (visit.bot(opponent), visit.settings.kind.host().and_then(|_| between(visit, bot, opponent)))
        }
        Group::Position(_, position) => {
            (Link::new(name, String::new()), hands_of(visit, bot, "position", position))
        }
        _ => (Link::new(name, String::new()), None),
    };
    Split { name, hands: line.hands, rate: Some(line.per_100()), interval: None, more }
}

fn facts(visit: &Visit, stats: &Stats) -> Vec<Fact> {
    let (rows, mut facts) = (&visit.figures.standings.table.standings, Vec::new());
    if let Some((nth, row)) = rows.iter().find_position(|row| row.name == visit.settings.bots[stats.bot].name)
    {
        let place = super::standings::place(visit, nth + 1, row);
        let forfeited = if row.forfeited { ", forfeited" } else { "" };
        facts.push(Fact::new("Place", place).with(format!("of {}{forfeited}", rows.len())));
        let rate = |rate: Option<f64>| rate.map_or("–".to_owned(), |rate| amount(rate, 1));
        facts.push(match visit.settings.format {
            FormatSettings::Tournament { .. } => {
                Fact::new("In the money", share(row.in_the_money)).with(counted(row.entries, "tournament"))
            }
            _ => Fact::new(rate_name(&visit.settings.game), rate(row.bb_per_100))
                .with(Scale::of([].into_iter()).bar(None, row.ci95).interval()),
        });
        facts.push(Fact::new("Hands", grouped(row.hands)).with(counted(row.faults, "fault")));
    }
    let habits = stats.habits;
    facts.extend([
        Fact::new("VPIP", share(habits.vpip.share())).with("paid to play"),
        Fact::new("PFR", share(habits.pfr.share())).with("raised at once"),
        Fact::new("3-bet", share(habits.three_bet.share())).with("raised a raise"),
        Fact::new("Aggression", share(habits.aggression.share())).with("in later rounds"),
    ]);
    facts
}

/// Suited hands are above the pairs, as players know it.
fn grid(visit: &Visit, stats: &Stats, report: &StatsReport) -> Vec<Vec<Start>> {
    let starts = || stats.lines.iter().filter(|(group, _)| matches!(group, Group::StartingHand(..)));
    let Some(most) = starts().map(|(_, line)| line.per_100().abs()).reduce(f64::max) else {
        return Vec::new();
    };
    let cell = |row: Rank, column: Rank| {
        let group = Group::StartingHand(row.max(column), row.min(column), row > column);
        let (name, line) = (report.label(group).1, stats.lines.get(&group).copied().unwrap_or_default());
        let acted = line.first_actions.iter().sum::<u64>().max(1) as f64;
        let (actions, each) =
            (line.first_actions.map(|times| 100.0 * times as f64 / acted), line.per_100() / 100.0);
        let first = ACTIONS
            .iter()
            .zip(actions)
            .rev()
            .map(|(action, share)| format!("{action} {share:.0}%"))
            .join(", ");
        let usual = line.first_actions.iter().position_max().filter(|&at| actions[at] > 0.0);
        Start {
            told: format!("{name}: {}, {} a hand; {first}", counted(line.hands, "hand"), amount(each, 2)),
            href: hands_of(visit, stats.bot, "cards", &name),
            heat: heat(line.per_100(), most),
            winnings: if line.hands == 0 {
                String::new()
            } else {
                amount(each, usize::from(each.abs() < 9.95))
            },
            usual: usual
                .map(|at| format!("{}{:.0}", ACTIONS[at][..1].to_uppercase(), actions[at]))
                .unwrap_or_default(),
            actions,
            name,
        }
    };
    let ranks = || Rank::ALL.into_iter().rev();
    ranks().map(|row| ranks().map(|column| cell(row, column)).collect()).collect()
}

/// Decisions by their time, in powers of ten from a microsecond.
fn lengths(stats: &Stats) -> Vec<(String, String, f64)> {
    let bound = |step: u32| Duration::from_micros(10u64.pow(step));
    let step = |time| (0..12).find(|&step| time < bound(step)).unwrap_or(12);
    let counts =
        stats.times.lengths().map(|(time, count)| (step(time), count as f64)).into_grouping_map().sum();
    let (total, most) = (counts.values().sum::<f64>(), counts.values().copied().fold(1.0, f64::max));
    let Some((&first, &last)) = counts.keys().minmax().into_option() else { return Vec::new() };
    let column = |step| {
        let count = counts.get(&step).copied().unwrap_or(0.0);
        (format!("<{:?}", bound(step)), share(Some(count / total)), 100.0 * count / most)
    };
    (first..=last).map(column).collect()
}
