//! What `--json` prints. `docs/commands.md` lists the fields, and programs rely on every one.

use serde_json::{Map, Value, json};

use super::Report;
use crate::scoring::{BotScore, Estimate, MatchScore};

/// For `arena match`.
pub fn one_match(report: &Report) -> Value {
    joined([match_fields(&report.scores.matches[0]), run_fields(report)])
}

/// For `arena run`.
pub fn ladder(report: &Report) -> Value {
    let scores = report.scores;
    let cross_table = scores.standings.iter().zip(&scores.cross_table).flat_map(|(bot, row)| {
        let met = scores.standings.iter().zip(row).filter(|(_, estimate)| estimate.hands > 0);
        met.map(|(opponent, estimate)| {
            joined([json!({"name": bot.name, "opponent": opponent.name}), estimate_fields(estimate)])
        })
    });
    let own = json!({
        "hands": scores.matches.iter().map(|played| played.hands).sum::<u64>(),
        "decisions": scores.matches.iter().map(|played| played.decisions).sum::<u64>(),
        "digest": scores.digest,
        "standings": scores.standings.iter().map(bot).collect::<Value>(),
        "cross_table": cross_table.collect::<Value>(),
        "matches": scores.matches.iter().map(match_fields).collect::<Value>(),
    });
    joined([own, run_fields(report)])
}

fn joined<const N: usize>(objects: [Value; N]) -> Value {
    let fields = objects
        .into_iter()
        .filter_map(|object| if let Value::Object(fields) = object { Some(fields) } else { None });
    Value::Object(fields.flatten().collect())
}

fn run_fields(Report { run, rerun, .. }: &Report) -> Value {
    json!({
        "game": run.settings.game,
        "unit": run.settings.game.unit_name().replace(' ', "_"),
        "dir": run.dir.to_string_lossy(),
        "seed_hash": run.settings.seed_hash(),
        "seed": run.settings.seed,
        "command": rerun,
    })
}

fn match_fields(played: &MatchScore) -> Value {
    let forfeits = played.forfeits.iter().map(|forfeit| {
        json!({
            "name": played.bots[forfeit.player].name,
            "leg": forfeit.leg.leg,
            "hand": forfeit.hand,
            "code": forfeit.code,
            "detail": forfeit.detail,
            "exit": forfeit.exit,
            "output": forfeit.output,
        })
    });
    json!({
        "match": played.plan.number,
        "hands": played.hands,
        "decisions": played.decisions,
        "digest": played.digest,
        "bots": played.bots.iter().map(bot).collect::<Value>(),
        "tables": played.tables,
        "duplicate": played.plan.legs > 1,
        "first_deal": played.plan.first_deal,
        "forfeits": forfeits.collect::<Value>(),
        "forfeited_hands": played.forfeited_hands,
    })
}

fn estimate_fields(estimate: &Estimate) -> Value {
    let chips = i64::try_from(estimate.chips).map_or_else(|_| json!(estimate.chips as f64), Value::from);
    json!({"hands": estimate.hands, "chips": chips, "bb_per_100": estimate.per_100, "ci95": estimate.ci95()})
}

fn bot(score: &BotScore) -> Value {
    let by_code: Map<String, Value> =
        score.faults.iter().map(|kind| (kind.code.clone(), kind.count.into())).collect();
    let conduct =
        json!({"faults": score.fault_count(), "faults_by_code": by_code, "forfeited": score.forfeited});
    joined([json!({"name": score.name}), estimate_fields(&score.estimate), conduct])
}
