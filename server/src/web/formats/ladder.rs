//! A ladder's parts of the pages: each player's winnings with their interval, and the command for one match.

use askama::Template;
use felt_arena_engine::Preset;
use felt_arena_referee::settings::{BotCommand, GameSettings, Settings};
use felt_arena_reports::percent;
use felt_arena_text::{counted, grouped, printable, shell_line};
use itertools::{Itertools, chain};

use super::{Column, FormatPages, FormatWords, best_first, run_command};
use crate::viewer::{ListedMatch, MatchResults, StandingsRow};
use crate::web::markup::{amount, escaped};
use crate::web::{Bar, Chart, Fact, MatchPage, PageResult, Series, Signed, chart::interval};

/// `LadderPages` stands for the ladder, which has no settings of its own.
pub struct LadderPages;

#[derive(Template)]
#[template(path = "ladder.html")]
struct LadderSections<'a> {
    page: &'a MatchPage<'a>,
    facts: [Fact; 4],
    /// The players, the best first.
    order: Vec<usize>,
    /// The bar of each player.
    bars: Vec<Bar>,
    /// The charts, each with its bot's name.
    charts: Vec<(String, Chart)>,
}

impl FormatPages for LadderPages {
    fn words(&self, rate_name: &'static str) -> FormatWords {
        FormatWords::for_rates("Matches", rate_name)
    }

    fn match_title(&self, number: u32) -> String {
        format!("Match {number}")
    }

    fn match_heading(&self, listed: ListedMatch) -> Option<String> {
        (listed.bots.len() == 2).then(|| printable(&listed.names().join(" against ")))
    }

    fn match_sections(&self, page: &MatchPage) -> PageResult<String> {
        let MatchResults { summary, scores, .. } = &*page.results;
        let plan = page.visible.plan;
        let planned = (summary.hands < plan.hands()).then(|| format!("of {}", grouped(plan.hands())));
        let facts = [
            Fact::new("Hands", grouped(summary.hands), planned.unwrap_or_default()),
            Fact::new("Decisions", grouped(summary.decisions), ""),
            match plan.legs {
                1 => Fact::new("Duplicate", "No", "each deal is played once"),
                legs => Fact::new("Duplicate", counted(legs.into(), "leg"), "each deal from every seat"),
            },
            Fact::new("Faults", grouped(scores.iter().map(|score| score.fault_count()).sum::<u64>()), ""),
        ];
        let order = best_first(scores.iter().map(|score| &score.estimate));
        // Heads-up, the second chart would be the first upside down.
        let charted = if order.len() == 2 { &order[..1] } else { &order };
        let charted = charted.iter().filter(|_| summary.hands > 0);
        let charts = charted.map(|&player| chart(page, player)).collect();
        let bars = Bar::column(summary.bots.iter().map(|bot| (&bot.estimate).into()));
        Ok(LadderSections { page, facts, order, bars, charts }.render()?)
    }

    /// Returns `arena match` or, where the bots' commands cannot be shown, a command that only deals the cards.
    fn command(&self, &MatchPage { context, visible, .. }: &MatchPage) -> Option<String> {
        let plan = visible.plan;
        let first_hand = plan.hand_number(1, plan.first_deal - 1);
        let local = context.gate.local_settings();
        let start = match local.and_then(|settings| Some((settings, bot_words(settings, &plan.bots)?))) {
            Some(_) if plan.first_deal > 1 => return Some(run_command(visible)),
            Some((settings, bots)) => {
                let luck = if settings.luck_correction { "" } else { " --no-luck-correction" };
                let length = format!("--hands {} --tables {}", plan.hands(), settings.tables);
                format!("match {} {length}{luck}", shell_line(bots))
            }
            None => format!("replay --hand {first_hand} --seats {}", plan.bots.len()),
        };
        let cards = shell_line(["--game", &game_flag(context.gate.game)?, "--seed", visible.seed()]);
        Some(format!("arena {start} {cards}{}", if plan.legs == 1 { " --no-duplicate" } else { "" }))
    }

    fn standings_columns(&self) -> [Column; 4] {
        let cell =
            |row: &StandingsRow| escaped(&row.chance_better_than_next.map(percent).unwrap_or_default());
        Column { heading: "Above next", cell }.among_rate_columns()
    }
}

/// Returns the name of a player's bot, and the chart of its winnings.
fn chart(MatchPage { context, results, .. }: &MatchPage, player: usize) -> (String, Chart) {
    let unit = context.gate.game.stakes().unit() as f64;
    // A line lies so many margins from the corrected winnings or, with `None`, follows the chips as they fell.
    let line = |margins: Option<f64>| {
        let points = results.series.checkpoints.iter().map(move |mark| {
            let point = mark.points[player];
            let shifted = |margins: f64| point.corrected + margins * point.margin;
            [mark.hands as f64, margins.map_or(point.chips as f64, shifted) / unit]
        });
        chain([[0.0, 0.0]], points)
    };
    let labelled = |class: &str, points: Vec<[f64; 2]>| {
        let label = points.last().map(|end| amount(end[1], 0)).unwrap_or_default();
        Series { label, class: class.to_owned(), points }
    };
    let outline = chain(line(Some(1.0)), line(Some(-1.0)).rev()).collect();
    let band = Series { label: String::new(), class: "band".to_owned(), points: outline };
    let raw = results.is_corrected_for_luck.then(|| labelled("raw", line(None).collect()));
    let best = labelled("best", line(Some(0.0)).collect());
    let name = context.bot_name(results.scores[player].bot);
    let hands = counted(results.summary.hands, "hand");
    let unit_name = context.gate.game.unit_name();
    let description = format!("Winnings of {name} over {hands}, which end at {} {unit_name}s", best.label);
    (name, Chart::new(description, chain!([band], raw, [best]).collect(), None))
}

/// Returns the word for each of these bots on the command line of `arena match`, if all have one.
fn bot_words(settings: &Settings, bots: &[usize]) -> Option<Vec<String>> {
    let word = |&bot: &usize| match &settings.bots[bot].run {
        BotCommand::Builtin(name) => Some(format!("builtin:{name}")),
        BotCommand::Program(words) => Some(shell_words::join(words)),
        BotCommand::Remote | BotCommand::Adapted(_) => None,
    };
    bots.iter().map(word).collect()
}

/// Returns the value of `--game`: the preset's name, with whatever differs from the preset.
fn game_flag(game: &GameSettings) -> Option<String> {
    let entries = |game: &GameSettings| {
        [
            format!("stack: {}", game.stack),
            format!("blinds: [{}]", game.blinds.iter().join(",")),
            format!("straddle: {}", game.straddle),
            format!("ante: {}", game.ante),
            format!("big_blind_ante: {}", game.big_blind_ante),
            format!("betting: {:?}", game.betting),
            format!("cap: {}", game.cap),
            format!("draws: [{}]", game.draws.iter().join(",")),
            format!("quads_scoop: {}", game.quads_scoop),
            format!("muck: {}", game.muck),
        ]
    };
    let mut preset = GameSettings::new(Preset::named(&game.preset)?, game.seats);
    // A game without a cap has other betting, which already says so.
    preset.cap = if game.cap == 0 { 0 } else { preset.cap };
    let unchanged = entries(&preset);
    let changes = entries(game).into_iter().filter(|entry| !unchanged.contains(entry)).join(", ");
    Some(if changes.is_empty() { preset.preset } else { format!("{{preset: {}, {changes}}}", game.preset) })
}
