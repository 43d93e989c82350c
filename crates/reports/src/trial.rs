//! What `arena test` prints.

use felt_arena_referee::settings::GameSettings;
use felt_arena_scoring::{Look, Method, Trial, Verdict};
use felt_arena_text::{counted, grouped, printable};
use serde_json::{Value, json};

use crate::{
    Report,
    json::{all_forfeits, conduct, joined, run_fields},
    summary::{closing, method_line},
    tables::rate,
    words::{game_line, rate_name},
};

fn name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Better => "better",
        Verdict::Worse => "worse",
        Verdict::Equal => "equal",
        Verdict::Undecided => "undecided",
    }
}

/// One of these after each stage shows the interval narrowing.
pub fn look_line(&Look { hands, per_100, ci95: [low, high] }: &Look, game: &GameSettings) -> String {
    format!(
        "{:>13} hands {:>9} {}  ({} to {})",
        grouped(hands),
        rate(per_100, 1),
        rate_name(game),
        rate(low, 1),
        rate(high, 1)
    )
}

pub fn summary(report: &Report, trial: &Trial) -> String {
    let (settings, Look { hands, per_100, ci95: [low, high] }) = (&report.run.settings, trial.last_look());
    let unit = rate_name(&settings.game);
    let verdict = match (trial.verdict(), trial.forfeiter) {
        (verdict, Some(bot)) => format!(
            "{}: {} forfeited, and the figures include its default actions",
            name(verdict),
            settings.bots[bot].name
        ),
        (Verdict::Equal, _) => format!("equal: new and old are within {} {unit} of each other", trial.margin),
        (Verdict::Undecided, _) => "undecided: raise --max-hands, or --margin".to_owned(),
        (verdict, _) => format!("{0}: new is {0} than old", name(verdict)),
    };
    let pool = match &settings.bots[2..] {
        [] => "head to head".to_owned(),
        pool => format!("against {}", pool.iter().map(|bot| &*bot.name).collect::<Vec<_>>().join(", ")),
    };
    let heading = format!(
        "{}\n{} in duplicate, {}\n{}",
        game_line(&settings.game),
        counted(hands, "hand"),
        printable(&pool),
        method_line(report.run)
    );
    let figures = format!(
        "Verdict {}\nLead    {} {unit} for new; raw {}\n95%     {} to {}, valid at every look\n",
        printable(&verdict),
        rate(per_100, 1),
        rate(trial.raw_per_100(), 1),
        rate(low, 1),
        rate(high, 1)
    );
    [vec![heading, figures], closing(report)].concat().join("\n")
}

fn look(look: &Look) -> Value {
    json!({"hands": look.hands, "bb_per_100": look.per_100, "ci95": look.ci95})
}

pub fn json(report: &Report, trial: &Trial) -> Value {
    let mut bots: Vec<_> = report.scores.standings.iter().collect();
    bots.sort_by_key(|score| score.bot);
    let rest = json!({
        "raw_bb_per_100": trial.raw_per_100(),
        "margin": trial.margin,
        "method": Method::of(report.run, &report.run.matches[0]).name(),
        "digest": report.scores.digest,
        "looks": trial.looks.iter().map(look).collect::<Value>(),
        "bots": bots.into_iter().map(|score| joined([json!({"name": score.name}), conduct(score)])).collect::<Value>(),
    });
    joined([
        json!({"verdict": name(trial.verdict())}),
        look(&trial.last_look()),
        rest,
        all_forfeits(report),
        run_fields(report),
    ])
}
