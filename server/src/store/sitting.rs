//! Begins a sitting: one command's work on a run. A ladder may have many, and none loses what another played.

use std::{collections::HashMap, time::SystemTime};

use rusqlite::{Connection, params};

use super::schema;
use crate::{
    config::Settings,
    plan::{Match, Plan, Purpose},
};

/// Those with a `match` column.
pub(super) const TABLES_BY_MATCH: [&str; 10] =
    ["matches", "legs", "blocks", "bulletins", "cues", "totals", "faults", "forfeits", "times", "ended"];

pub(super) fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

pub(super) fn record(db: &Connection, settings: &Settings) -> anyhow::Result<usize> {
    let row = params![serde_json::to_string(settings)?, env!("CARGO_PKG_VERSION"), now()];
    Ok(db.execute("INSERT INTO run VALUES (NULL, ?, ?, ?, NULL)", row)?)
}

/// Makes the store hold this plan. Matches that are no part of it are set aside, under numbers below 0. A host has
/// no plan, and keeps all.
pub(super) fn begin(db: &mut Connection, settings: &Settings, plan: &Plan) -> anyhow::Result<()> {
    let db = db.transaction()?;
    if db.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))? == 0 {
        db.execute_batch(schema::TABLES)?;
        let id = if plan.share.is_some() { schema::SHARD_ID } else { schema::APPLICATION_ID };
        db.pragma_update(None, "application_id", id)?;
        db.pragma_update(None, "user_version", schema::VERSION)?;
    }
    record(&db, settings)?;
    if settings.host.is_some() {
        return Ok(db.commit()?);
    }
    let sitting = db.last_insert_rowid();

    let renumber = |from: i64, to: i64| {
        TABLES_BY_MATCH.iter().try_for_each(|table| {
            db.prepare_cached(&format!("UPDATE {table} SET match = ? WHERE match = ?"))?
                .execute([to, from])
                .map(drop)
        })
    };
    let stored: Vec<i64> = db
        .prepare("SELECT match FROM matches")?
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    let stays = |id: i64| {
        id > 0 && plan.purposes.get(id as usize - 1).is_some_and(|purpose| purpose.kept == Some(id))
    };
    let leaving = stored.iter().copied().filter(|&id| id > 0 && !stays(id));
    let lowest = stored.iter().copied().fold(0, i64::min);
    let aside: HashMap<i64, i64> = leaving.zip((1..).map(|nth| lowest - nth)).collect();
    aside.iter().try_for_each(|(&from, &to)| renumber(from, to))?;

    for (
        Match { number, bots, first_deal, deals, legs, .. },
        Purpose { lineup, round, is_shared, kept, .. },
    ) in plan.matches.iter().zip(&plan.purposes)
    {
        let bots = serde_json::to_string(bots)?;
        if let Some(id) = *kept {
            if !stays(id) {
                renumber(aside.get(&id).copied().unwrap_or(id), (*number).into())?;
            }
            db.prepare_cached("UPDATE matches SET bots = ?, sitting = ? WHERE match = ?")?
                .execute(params![bots, sitting, number])?;
        } else {
            let row = params![number, sitting, bots, first_deal, deals, legs, lineup, round, is_shared];
            db.prepare_cached("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(row)?;
        }
    }
    Ok(db.commit()?)
}
