//! What `--json` prints. `docs/commands.md` lists the fields, and programs rely on every one.

use felt_arena_scoring::{BotScore, Detail, Estimate, MatchScore};
use felt_arena_store::RunReader;
use serde_json::{Map, Value, json};

use crate::{Report, ladder, ring, tournament};

/// For `arena match`.
pub fn one_match(report: &Report) -> Value {
    joined([match_fields(report.run, &report.scores.matches[0]), run_fields(report)])
}

/// For `arena run`.
pub fn whole_run(report: &Report) -> Value {
    let scores = report.scores;
    let totals = json!({
        "format": report.run.settings.format.rules().name(),
        "hands": scores.matches.iter().map(|played| played.hands).sum::<u64>(),
        "decisions": scores.matches.iter().map(|played| played.decisions).sum::<u64>(),
        "digest": scores.digest,
        "method": scores.method().name(),
    });
    let own = match &scores.detail {
        Detail::Ladder(all) => ladder::json(report, all),
        Detail::Ring(books) => ring::json(report, books),
        Detail::Tournaments(all) => tournament::json(report, all),
    };
    joined([totals, own, all_forfeits(report), run_fields(report)])
}

pub(super) fn all_forfeits(report: &Report) -> Value {
    json!({"forfeits": report.scores.matches.iter().flat_map(|played| forfeits(report.run, played)).collect::<Value>()})
}

pub(super) fn chips(chips: i128) -> Value {
    i64::try_from(chips).map_or_else(|_| json!(chips as f64), Value::from)
}

pub fn joined<const N: usize>(objects: [Value; N]) -> Value {
    let fields = objects
        .into_iter()
        .filter_map(|object| if let Value::Object(fields) = object { Some(fields) } else { None });
    Value::Object(fields.flatten().collect())
}

pub(super) fn run_fields(Report { run, rerun, .. }: &Report) -> Value {
    json!({
        "game": run.settings.game,
        "unit": run.settings.game.unit_name().replace(' ', "_"),
        "dir": run.dir.to_string_lossy(),
        "seed_hash": run.settings.seed_hash(),
        "seed": run.settings.seed,
        "command": rerun,
    })
}

fn forfeits<'a>(run: &'a RunReader, played: &'a MatchScore) -> impl Iterator<Item = Value> + 'a {
    played.forfeits.iter().map(|forfeit| {
        json!({
            "name": run.settings.bots[played.plan.bots[forfeit.player]].name,
            "match": played.plan.number,
            "leg": forfeit.leg.leg,
            "hand": forfeit.hand,
            "code": forfeit.code,
            "detail": forfeit.detail,
            "exit": forfeit.exit,
            "output": forfeit.output,
        })
    })
}

pub fn match_fields(run: &RunReader, played: &MatchScore) -> Value {
    json!({
        "match": played.plan.number,
        "hands": played.hands,
        "decisions": played.decisions,
        "digest": played.digest,
        "method": played.method.name(),
        "bots": played.bots.iter().map(bot).collect::<Value>(),
        "tables": played.tables,
        "duplicate": played.plan.legs > 1,
        "first_deal": played.plan.first_deal,
        "forfeits": forfeits(run, played).collect::<Value>(),
        "forfeited_hands": played.forfeited_hands,
    })
}

pub fn estimate_fields(estimate: &Estimate) -> Value {
    json!({
        "hands": estimate.hands,
        "chips": chips(estimate.chips),
        "bb_per_100": estimate.per_100,
        "ci95": estimate.ci95(),
        "raw_bb_per_100": estimate.raw.per_100,
        "raw_ci95": estimate.raw.ci95(),
        "all_in_bb_per_100": estimate.all_in.per_100,
        "all_in_ci95": estimate.all_in.ci95(),
    })
}

pub(super) fn conduct(score: &BotScore) -> Value {
    let by_code: Map<String, Value> =
        score.faults.iter().map(|kind| (kind.code.clone(), kind.count.into())).collect();
    let repairs = score.repairs.as_ref().map_or(0, |repairs| repairs.count);
    json!({"faults": score.fault_count(), "faults_by_code": by_code, "repairs": repairs, "forfeited": score.forfeited})
}

pub(super) fn bot(score: &BotScore) -> Value {
    joined([json!({"name": score.name}), estimate_fields(&score.estimate), conduct(score)])
}
