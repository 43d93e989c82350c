//! Opens a run, finished or not, and reads its hands.

use std::{
    collections::BTreeMap,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use felt_arena_referee::{
    plan::{LegId, MatchPlan, TournamentRef},
    record::{
        Damaged, DecisionTimes, FaultCount, ForfeitRecord, HandSource, PlayerTotals, RestartRecord,
        RoomEvent, ServedResult, WINDOW,
    },
    settings::Settings,
};
use felt_arena_text::{InputError, printable, printable_path};
use rusqlite::{Connection, Params, Row, params};

use crate::{
    layout::{self, STORE, holds_a_run, store_in},
    read_only, schema,
};

const DAMAGED: &str = "the store is damaged, or is not one of ours; restore it, or play the run again";
const ALL_IN_THE_LOG: &str = "this copy of the store is empty, since all that was played is in run.sqlite-wal; \
    copy that file too, or make the copy with `arena backup`";
const ONLY_A_SHARD: &str = "this is only one shard of a run; join it to the others with `arena merge`";
/// This is more than a window of the longest possible hands takes.
const MAX_WINDOW_BYTES: u64 = 2 << 30;

/// A read-only connection to a run's store. It may be opened while the run is being played.
pub struct RunReader {
    pub(crate) db: Connection,
    pub dir: PathBuf,
    /// The settings of the last invocation.
    pub settings: Settings,
    pub matches: Vec<MatchPlan>,
    pub finished: bool,
    /// The number of the last invocation, which is how many commands have played into the run.
    pub invocation: u32,
    /// The version of the store's format when it was last read.
    version: i32,
}

impl RunReader {
    /// Opens the run whose folder or store is at `path`.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Self::open_as(path, false)
    }

    /// Opens a run or a shard. A shard has gaps between its hands, so it opens only for a caller that expects one.
    pub fn open_as(path: &Path, is_shard: bool) -> Result<Self, InputError> {
        let dir = if path.ends_with(STORE) { path.parent().unwrap_or(path) } else { path };
        let name = printable_path(dir);
        if !holds_a_run(dir) {
            return Err(InputError(format!("{name}: there is no {STORE} here; name the folder of a run")));
        }
        Self::read(dir, is_shard)
            .map_err(|error| InputError(format!("{name}: {}", printable(&format!("{error:#}")))))
    }

    fn read(dir: &Path, is_shard: bool) -> anyhow::Result<Self> {
        // A shard's manifest says what it is, without touching a store that another machine may be writing.
        ensure!(is_shard || !dir.join(layout::SHARD).is_file(), ONLY_A_SHARD);
        let store = read_only::open(&store_in(dir), is_shard.then_some(schema::SHARD_BUSY_TIMEOUT))?;
        let id: i32 =
            store.db.pragma_query_value(None, "application_id", |row| row.get(0)).context(DAMAGED)?;
        ensure!(id != 0 || !store.is_without_its_log(), ALL_IN_THE_LOG);
        ensure!(is_shard || id != schema::SHARD_ID, ONLY_A_SHARD);
        ensure!(id == if is_shard { schema::SHARD_ID } else { schema::APPLICATION_ID }, DAMAGED);
        let version = readable_version(&store.db)?;
        schema::supply_missing_tables(&store.db, version)?;
        store.warn_if_incomplete().context(DAMAGED)?;

        let db = store.db;
        let (settings, finished, invocation) = last_invocation(&db)?;
        let mut run =
            Self { db, dir: dir.to_owned(), settings, matches: Vec::new(), finished, invocation, version };
        run.catch_up()?;
        Ok(run)
    }

    /// Reads what has changed since the run was opened. A host's matches before its first open one cannot change.
    pub fn catch_up(&mut self) -> anyhow::Result<()> {
        let version = readable_version(&self.db)?;
        if version != self.version {
            schema::supply_missing_tables(&self.db, version)?;
            self.version = version;
        }
        let snapshot = self.db.unchecked_transaction()?;
        let (mut settings, finished, invocation) = last_invocation(&self.db)?;
        let settled = self.matches.iter().take_while(|match_plan| match_plan.is_closed).count();
        let sql = "SELECT match, bots, first_deal, deals, legs, seed, result IS NOT NULL
            FROM matches LEFT JOIN seeds USING (match) LEFT JOIN results USING (match) WHERE match > ? ORDER BY match";
        let matches = self.rows(sql, [settled], |row| {
            let (number, bots, first_deal, deals, legs, seed, is_closed): (_, String, _, _, _, _, _) =
                row.try_into()?;
            let bots = serde_json::from_str(&bots).unwrap_or_default();
            Ok(MatchPlan { number, bots, first_deal, deals, legs, seed, is_closed })
        });
        if settings.kind.is_served() {
            settings.bots = self.entrants()?;
        }
        drop(snapshot);

        let matches = matches.context(DAMAGED)?;
        ensure!(are_valid(&settings, &matches, settled as u32), DAMAGED);
        self.matches.splice(settled.., matches);
        self.settings = settings;
        self.finished = finished;
        self.invocation = invocation;
        Ok(())
    }

    pub(crate) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> anyhow::Result<Vec<T>> {
        Ok(self.db.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }

    /// Returns the one value that a query selects.
    pub(crate) fn value<T: rusqlite::types::FromSql>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> anyhow::Result<T> {
        Ok(self.db.prepare_cached(sql)?.query_row(params, |row| row.get(0))?)
    }
}

impl HandSource for RunReader {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn matches(&self) -> &[MatchPlan] {
        &self.matches
    }

    fn records(&self, LegId { match_number, leg }: LegId, first: u64) -> anyhow::Result<Vec<u8>> {
        let mut blocks = self.db.prepare_cached(
            "SELECT records, first, hands FROM blocks WHERE match = ? AND leg = ? AND first >= ? AND first < ? ORDER BY first",
        )?;
        let mut blocks = blocks.query(params![match_number, leg, first, first + WINDOW])?;
        let mut records = Vec::new();
        let mut next_index = first;
        while let Some(block) = blocks.next()? {
            // After a gap, every hand would go by another's number.
            ensure!(block.get::<_, u64>(1)? == next_index, Damaged);
            next_index += block.get::<_, u64>(2)?;
            let room = MAX_WINDOW_BYTES - records.len() as u64;
            zstd::Decoder::with_buffer(block.get_ref(0)?.as_blob()?)?
                .take(room)
                .read_to_end(&mut records)
                .context(Damaged)?;
        }
        Ok(records)
    }

    fn room_events(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<(u64, RoomEvent)>> {
        let mut events: Vec<(u64, RoomEvent)> = Vec::new();
        let sql = "SELECT bulletins FROM bulletins WHERE match = ? ORDER BY rowid";
        for json in self.rows(sql, [match_plan.number], |row| row.get::<_, String>(0))? {
            events.append(&mut serde_json::from_str(&json).context(Damaged)?);
        }
        let mut players = events.iter().filter_map(|(_, event)| event.player());
        ensure!(players.all(|player| (player as usize) < match_plan.bots.len()), Damaged);
        Ok(events)
    }

    fn totals(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<PlayerTotals>> {
        let mut totals = vec![PlayerTotals::default(); match_plan.bots.len()];
        let sql = "SELECT player, sum(hands), sum(chips) FROM totals WHERE match = ? GROUP BY player";
        for (player, hands, chips) in
            self.rows(sql, [match_plan.number], |row| <(usize, _, _)>::try_from(row))?
        {
            *totals.get_mut(player).ok_or(Damaged)? = PlayerTotals { hands, chips };
        }
        Ok(totals)
    }

    fn faults(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<FaultCount>> {
        let sql = "SELECT player, code, count, hand, detail FROM faults WHERE match = ? AND player < ?
            ORDER BY hand NULLS LAST, leg";
        self.rows(sql, params![match_plan.number, match_plan.bots.len()], |row| {
            let (player, code, count, hand, detail) = row.try_into()?;
            Ok(FaultCount { match_number: match_plan.number, player, code, count, hand, detail })
        })
    }

    fn forfeits(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<ForfeitRecord>> {
        let sql = "SELECT leg, player, code, detail, hand, exit, output FROM forfeits WHERE match = ? AND player < ?
            ORDER BY leg, player";
        self.rows(sql, params![match_plan.number, match_plan.bots.len()], |row| {
            let (leg, player, code, detail, hand, exit, output) = row.try_into()?;
            Ok(ForfeitRecord { leg: match_plan.leg(leg), player, code, detail, hand, exit, output })
        })
    }

    fn restarts(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<RestartRecord>> {
        self.restarts_in(match_plan.number..match_plan.number + 1, match_plan.bots.len())
    }

    fn is_finished(&self) -> bool {
        self.finished
    }

    fn deals_stored(&self, match_plan: &MatchPlan) -> anyhow::Result<u64> {
        let sql = "SELECT coalesce((SELECT first + hands FROM blocks WHERE match = ? AND leg = ? ORDER BY first DESC), 0)";
        (1..=match_plan.legs)
            .try_fold(u64::MAX, |least, leg| Ok(least.min(self.value(sql, [match_plan.number, leg])?)))
    }

    fn decision_times(&self, match_plan: &MatchPlan) -> anyhow::Result<BTreeMap<usize, DecisionTimes>> {
        let sql = "SELECT player, nanoseconds, sum(decisions) FROM times WHERE match = ? AND player < ? GROUP BY 1, 2";
        let mut times: BTreeMap<usize, DecisionTimes> = BTreeMap::new();
        for (player, nanoseconds, decisions) in
            self.rows(sql, params![match_plan.number, match_plan.bots.len()], |row| row.try_into())?
        {
            times.entry(player).or_default().0.insert(nanoseconds, decisions);
        }
        Ok(times)
    }

    fn results_after(&self, sequence: u64) -> anyhow::Result<Vec<ServedResult>> {
        self.rows(
            "SELECT place, match, result FROM results WHERE place > ? ORDER BY place",
            [sequence],
            |row| {
                let (sequence, match_number, json) = row.try_into()?;
                Ok(ServedResult { sequence, match_number, json })
            },
        )
    }

    fn strategy_file(&self, bot: usize) -> anyhow::Result<Option<Vec<u8>>> {
        let bot = &self.settings.bots[bot];
        let sql = "SELECT file FROM strategies WHERE name = ? AND fingerprint = ?";
        Ok(self.rows(sql, [bot.entrant(), &bot.fingerprint], |row| row.get(0))?.pop())
    }

    fn tables(&self, match_plan: &MatchPlan) -> anyhow::Result<u32> {
        self.value("SELECT coalesce(min(tables), 0) FROM legs WHERE match = ?", [match_plan.number])
    }
}

/// Returns the version of the store's format, unless it is one that this program does not know.
fn readable_version(db: &Connection) -> anyhow::Result<i32> {
    let version = schema::version(db).context(DAMAGED)?;
    ensure!(version >= 1, DAMAGED);
    ensure!(
        version <= schema::VERSION,
        "the store has format {version}, and this arena reads up to {}; upgrade arena",
        schema::VERSION
    );
    Ok(version)
}

/// Returns the settings in force, whether their run is finished, and the number of their invocation.
fn last_invocation(db: &Connection) -> anyhow::Result<(Settings, bool, u32)> {
    let sql = "SELECT settings, finished IS NOT NULL, sitting FROM run ORDER BY sitting DESC";
    let (settings, finished, invocation) =
        db.query_row(sql, [], |row| <(String, _, _)>::try_from(row)).context(DAMAGED)?;
    Ok((serde_json::from_str(&settings).context(DAMAGED)?, finished, invocation))
}

/// Returns whether the settings, and the matches that follow the first `settled`, hold what other code relies on.
fn are_valid(settings: &Settings, matches: &[MatchPlan], settled: u32) -> bool {
    let is_valid = |(number, match_plan): (u32, &MatchPlan)| {
        let players = match_plan.bots.len();
        let has_its_players = match settings.format.rules().has_independent_hands() {
            true => players == settings.game.seats,
            false => players >= 2 && match_plan.bots.iter().copied().eq(0..settings.bots.len()),
        };
        match_plan.number == number
            && has_its_players
            && match_plan.bots.iter().all(|&bot| bot < settings.bots.len())
            && (1..=players).contains(&(match_plan.legs as usize))
            && (1..1 << 48).contains(&match_plan.first_deal)
            && match_plan.deals < 1 << 48
    };
    let count = settled + matches.len() as u32;
    let is_tournament = |number| TournamentRef::find(settings, number).is_some();
    let has_its_matches =
        || count > 0 && is_tournament(count) == is_tournament(1) && !is_tournament(count + 1);
    settings.is_valid()
        && (settings.kind.is_served() || has_its_matches())
        && (settled + 1..).zip(matches).all(is_valid)
}
