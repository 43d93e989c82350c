//! Begins an invocation, which is one command's work on a run. A run may have many, and none loses what another
//! played. The tables call an invocation a `sitting`.

use std::{collections::HashMap, time::SystemTime};

use felt_arena_referee::{
    plan::{MatchKey, MatchPlan, Plan},
    settings::Settings,
};
use rusqlite::{Connection, params};

use crate::schema;

/// Returns the time as it is stored: in RFC 3339, to the second.
pub fn now_as_text() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

pub(crate) fn add_row(db: &Connection, settings: &Settings) -> anyhow::Result<()> {
    let row = params![serde_json::to_string(settings)?, env!("CARGO_PKG_VERSION"), now_as_text()];
    db.execute("INSERT INTO run VALUES (NULL, ?, ?, ?, NULL)", row)?;
    Ok(())
}

/// Makes the tables that are not there, and stores the settings and the plan, all in one transaction.
pub(crate) fn begin(db: &mut Connection, settings: &Settings, plan: &Plan) -> anyhow::Result<()> {
    let db = db.transaction()?;
    schema::migrate(&db, if plan.shard.is_some() { schema::SHARD_ID } else { schema::APPLICATION_ID })?;
    add_row(&db, settings)?;
    // A host adds its matches as it goes, and keeps them all.
    if !settings.kind.is_served() {
        store_plan(&db, settings, plan, db.last_insert_rowid())?;
    }
    Ok(db.commit()?)
}

/// Gives each stored match its number in this plan. Those that are no part of it are set aside, under numbers below 0.
fn store_plan(db: &Connection, settings: &Settings, plan: &Plan, invocation: i64) -> anyhow::Result<()> {
    let renumber = |from: i64, to: i64| {
        schema::tables_by_match(schema::VERSION).try_for_each(|table| {
            db.prepare_cached(&format!("UPDATE {} SET match = ? WHERE match = ?", table.name))?
                .execute([to, from])
                .map(drop)
        })
    };
    let stored: Vec<i64> = db
        .prepare("SELECT match FROM matches")?
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    let stays =
        |id: i64| id > 0 && plan.keys.get(id as usize - 1).is_some_and(|key| key.stored_as == Some(id));
    let leaving = stored.iter().copied().filter(|&id| id > 0 && !stays(id));
    let lowest = stored.iter().copied().fold(0, i64::min);
    let set_aside: HashMap<i64, i64> = leaving.zip((1..).map(|nth| lowest - nth)).collect();
    set_aside.iter().try_for_each(|(&from, &to)| renumber(from, to))?;

    for (match_plan, key) in plan.matches.iter().zip(&plan.keys) {
        let MatchPlan { number, first_deal, deals, legs, .. } = match_plan;
        let MatchKey { lineup, repetition, is_shared, stored_as, .. } = key;
        let bots = serde_json::to_string(&match_plan.bots)?;
        if let Some(id) = *stored_as {
            if !stays(id) {
                renumber(set_aside.get(&id).copied().unwrap_or(id), (*number).into())?;
            }
            db.prepare_cached("UPDATE matches SET bots = ?, sitting = ? WHERE match = ?")?
                .execute(params![bots, invocation, number])?;
        } else {
            let row =
                params![number, invocation, bots, first_deal, deals, legs, lineup, repetition, is_shared];
            db.prepare_cached("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(row)?;
            if let Some(seed) = &match_plan.seed {
                let row = params![number, seed, match_plan.seed_hash(settings)];
                db.prepare_cached("INSERT INTO seeds VALUES (?, ?, ?)")?.execute(row)?;
            }
        }
    }
    Ok(())
}
