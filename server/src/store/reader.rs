//! Reads a run, finished or not. Scoring and every report start here.

use std::{
    collections::BTreeMap,
    io::Read,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, ensure};
use rusqlite::{Connection, OpenFlags, Params, Row, params};

use super::{Bulletin, HandRecord, Times, WINDOW, bytes::Damaged, record::RawHand, schema};
use crate::{
    config::Settings,
    input::{WrongInput, did_you_mean, printable, quoted},
    layout::{self, STORE, holds_a_run},
    plan::{Earlier, LegId, Match},
};

const DAMAGED: &str = "the store is damaged, or is no run of ours; restore it, or play the run again";
/// Above a window of the longest possible hands.
const MAX_WINDOW_BYTES: u64 = 2 << 30;

/// One player's faults of one kind in one leg.
#[derive(Clone, Debug)]
pub struct FaultCount {
    pub match_number: u32,
    pub player: usize,
    pub code: String,
    pub count: u64,
    /// These two are of the first one.
    pub hand: Option<u64>,
    pub detail: String,
}

#[derive(Clone, Debug)]
pub struct StoredForfeit {
    pub leg: LegId,
    pub player: usize,
    pub code: String,
    pub detail: String,
    pub hand: Option<u64>,
    /// How its process ended, and the last that it printed.
    pub exit: Option<String>,
    pub output: Option<String>,
}

pub struct Run {
    pub(super) db: Connection,
    pub dir: PathBuf,
    pub settings: Settings,
    pub matches: Vec<Match>,
    pub finished: bool,
    /// How many commands have played into it.
    pub sitting: u32,
}

/// The stored hands of a match with indexes in one window, for each leg.
pub struct Window {
    first: u64,
    legs: Vec<Vec<u8>>,
}

impl Window {
    fn is_empty(&self) -> bool {
        self.legs.iter().all(Vec::is_empty)
    }

    /// Calls `each` with the leg and the index of every hand, in the order of the hands' numbers.
    pub fn for_each<'a>(
        &'a self,
        mut each: impl FnMut(u32, u64, RawHand<'a>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut legs: Vec<_> = self.legs.iter().map(|records| RawHand::all_in(records)).collect();
        for index in self.first..self.first + WINDOW {
            for (leg, hands) in (1..).zip(&mut legs) {
                hands.next().map_or(Ok(()), |hand| each(leg, index, hand?))?;
            }
        }
        Ok(())
    }
}

impl Run {
    /// `path` is a run's folder, or the store in it.
    pub fn open(path: &Path) -> Result<Self, WrongInput> {
        Self::open_as(path, false)
    }

    /// A shard has only some of the hands, with gaps between them, so it opens for nobody who expects a run.
    pub fn open_as(path: &Path, is_shard: bool) -> Result<Self, WrongInput> {
        let dir = if path.ends_with(STORE) { path.parent().unwrap_or(path) } else { path };
        let name = printable(&dir.to_string_lossy());
        if !holds_a_run(dir) {
            return Err(WrongInput(format!("{name}: there is no {} here; name the folder of a run", STORE)));
        }
        Self::read(dir, is_shard)
            .map_err(|error| WrongInput(format!("{name}: {}", printable(&format!("{error:#}")))))
    }

    fn read(dir: &Path, is_shard: bool) -> anyhow::Result<Self> {
        const SHARD: &str = "this is only one shard of a run; join it to the others with `arena merge`";
        // The label tells so without touching a store that another machine may be writing.
        ensure!(is_shard || !dir.join(layout::SHARD).is_file(), SHARD);
        let db = Connection::open_with_flags(dir.join(STORE), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        if is_shard {
            db.busy_timeout(schema::SHARD_PATIENCE)?;
        }
        let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0)).context(DAMAGED);
        let id = pragma("application_id")?;
        ensure!(is_shard || id != schema::SHARD_ID, SHARD);
        ensure!(id == if is_shard { schema::SHARD_ID } else { schema::APPLICATION_ID }, DAMAGED);
        let (version, ours) = (pragma("user_version")?, schema::VERSION);
        ensure!(
            version <= ours,
            "the store has format {version}, and this arena reads up to {ours}; upgrade arena"
        );

        let (settings, finished, sitting) = last_sitting(&db)?;
        let mut run = Self { db, dir: dir.to_owned(), settings, matches: Vec::new(), finished, sitting };
        run.catch_up()?;
        Ok(run)
    }

    /// Reads what has changed since it was opened. Of a host's matches, only those from the first open one on can have.
    pub fn catch_up(&mut self) -> anyhow::Result<()> {
        let snapshot = self.db.unchecked_transaction()?;
        let (mut settings, finished, sitting) = last_sitting(&self.db)?;
        let settled = self.matches.iter().take_while(|of| of.is_closed).count();
        let sql = "SELECT match, bots, first_deal, deals, legs, seed, result IS NOT NULL
                   FROM matches LEFT JOIN seeds USING (match) LEFT JOIN results USING (match) WHERE match > ? ORDER BY match";
        let matches = self.rows(sql, [settled], |row| {
            let (number, bots, first_deal, deals, legs, seed, is_closed): (_, String, _, _, _, _, _) =
                row.try_into()?;
            Ok(Match {
                number,
                bots: serde_json::from_str(&bots).unwrap_or_default(),
                first_deal,
                deals,
                legs,
                seed,
                is_closed,
            })
        });
        if settings.host.is_some() {
            settings.bots = self.entrants()?;
        }
        drop(snapshot);
        let matches = matches.context(DAMAGED)?;
        ensure!(are_sound(&settings, &matches, settled as u32), DAMAGED);
        self.matches.splice(settled.., matches);
        (self.settings, self.finished, self.sitting) = (settings, finished, sitting);
        Ok(())
    }

    pub(super) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> anyhow::Result<Vec<T>> {
        Ok(self.db.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }

    /// When its first sitting began.
    pub fn started(&self) -> anyhow::Result<SystemTime> {
        let text: String =
            self.db.query_row("SELECT started FROM run ORDER BY sitting", [], |row| row.get(0))?;
        humantime::parse_rfc3339_weak(&text).context(Damaged)
    }

    /// The names of a match's players.
    pub fn names(&self, of: &Match) -> Vec<&str> {
        of.bots.iter().map(|&bot| self.settings.bots[bot].name.as_str()).collect()
    }

    /// A bot's place in the settings. `flag` is where the user named it.
    pub fn bot_named(&self, flag: &str, name: &str) -> Result<usize, WrongInput> {
        let names = || self.settings.bots.iter().map(|bot| bot.name.as_str());
        names().position(|known| known == name).ok_or_else(|| {
            WrongInput(format!(
                "{flag}: the run has no bot {}; {}",
                quoted(name),
                did_you_mean(name, names())
            ))
        })
    }

    /// Windows count from 0. After the first empty one, all are empty.
    pub fn window(&self, of: &Match, window: u64) -> anyhow::Result<Window> {
        let first = window * WINDOW;
        let legs = (1..=of.legs).map(|leg| self.records(LegId { match_number: of.number, leg }, first));
        Ok(Window { first, legs: legs.collect::<anyhow::Result<_>>()? })
    }

    /// A leg's hands in the window that begins at the index `first`.
    pub(super) fn records(&self, LegId { match_number, leg }: LegId, first: u64) -> anyhow::Result<Vec<u8>> {
        let mut blocks = self.db.prepare_cached(
            "SELECT records, first, hands FROM blocks
             WHERE match = ? AND leg = ? AND first >= ? AND first < ? ORDER BY first",
        )?;
        let mut blocks = blocks.query(params![match_number, leg, first, first + WINDOW])?;
        let (mut records, mut next) = (Vec::new(), first);
        while let Some(block) = blocks.next()? {
            // After a gap, every hand would go by another's number.
            ensure!(block.get::<_, u64>(1)? == next, Damaged);
            next += block.get::<_, u64>(2)?;
            let room = MAX_WINDOW_BYTES - records.len() as u64;
            zstd::Decoder::with_buffer(block.get_ref(0)?.as_blob()?)?
                .take(room)
                .read_to_end(&mut records)
                .context(Damaged)?;
        }
        Ok(records)
    }

    /// Calls `each` with the leg and the index of every stored hand of a match, in order.
    pub fn for_each_hand(
        &self,
        of: &Match,
        mut each: impl FnMut(u32, u64, RawHand) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        for window in 0.. {
            let window = self.window(of, window)?;
            if window.is_empty() {
                break;
            }
            window.for_each(&mut each)?;
        }
        Ok(())
    }

    /// The hand with this number, which counts from 1, if it is stored.
    pub fn hand(&self, of: &Match, number: u64) -> anyhow::Result<Option<HandRecord>> {
        let (wanted, mut found) = (of.locate(number), None);
        self.window(of, wanted.1 / WINDOW)?.for_each(|leg, index, hand| {
            if (leg, index) == wanted {
                let record = hand.read(of.bots.len())?;
                felt_arena_engine::Hand::new(self.settings.game.game(), record.setup.clone())
                    .context(Damaged)?;
                found = Some(record);
            }
            Ok(())
        })?;
        Ok(found)
    }

    pub fn hands_stored(&self, of: &Match) -> anyhow::Result<u64> {
        Ok(self.db.query_row(
            "SELECT coalesce(sum(hands), 0) FROM blocks WHERE match = ?",
            [of.number],
            |row| row.get(0),
        )?)
    }

    pub fn hands_in_all(&self) -> anyhow::Result<u64> {
        Ok(self.db.query_row("SELECT coalesce(sum(hands), 0) FROM blocks", [], |row| row.get(0))?)
    }

    /// The fewest tables at which any of the match's legs was played.
    pub fn tables(&self, of: &Match) -> anyhow::Result<u32> {
        Ok(self.db.query_row(
            "SELECT coalesce(min(tables), 0) FROM legs WHERE match = ?",
            [of.number],
            |row| row.get(0),
        )?)
    }

    /// What happened between a match's hands, each with the number of the hand that followed.
    pub fn bulletins(&self, of: &Match) -> anyhow::Result<Vec<(u64, Bulletin)>> {
        let mut bulletins: Vec<(u64, Bulletin)> = Vec::new();
        for json in
            self.rows("SELECT bulletins FROM bulletins WHERE match = ? ORDER BY rowid", [of.number], |row| {
                row.get::<_, String>(0)
            })?
        {
            bulletins.append(&mut serde_json::from_str(&json).context(Damaged)?);
        }
        ensure!(
            bulletins
                .iter()
                .filter_map(|(_, bulletin)| bulletin.player())
                .all(|player| (player as usize) < of.bots.len()),
            Damaged
        );
        Ok(bulletins)
    }

    /// Every match, those set aside too, for a run that goes on.
    pub fn earlier(&self) -> anyhow::Result<Vec<Earlier>> {
        let sql = "SELECT match, lineup, round, shared, first_deal, deals,
                       legs = (SELECT count(*) FROM ended WHERE ended.match = matches.match)
                   FROM matches WHERE first_deal > 0";
        self.rows(sql, [], |row| {
            let (id, lineup, round, is_shared, first_deal, deals, is_whole) = row.try_into()?;
            Ok(Earlier { id, lineup, round, is_shared, first_deal, deals, is_whole })
        })
    }

    /// Each player's decision times. Those of an event's repetitions are all with the first.
    pub fn times(&self, of: &Match) -> anyhow::Result<BTreeMap<usize, Times>> {
        let sql = "SELECT player, nanoseconds, sum(decisions) FROM times WHERE match = ? AND player < ? GROUP BY 1, 2";
        let mut times: BTreeMap<usize, Times> = BTreeMap::new();
        for (player, nanos, decisions) in
            self.rows(sql, params![of.number, of.bots.len()], |row| row.try_into())?
        {
            times.entry(player).or_default().0.insert(nanos, decisions);
        }
        Ok(times)
    }

    /// Each player's hands and chips.
    pub fn totals(&self, of: &Match) -> anyhow::Result<Vec<(u64, i64)>> {
        let mut totals = vec![(0, 0); of.bots.len()];
        let sql = "SELECT player, sum(hands), sum(chips) FROM totals WHERE match = ? GROUP BY player";
        for (player, hands, chips) in self.rows(sql, [of.number], |row| <(usize, u64, i64)>::try_from(row))? {
            *totals.get_mut(player).ok_or(Damaged)? = (hands, chips);
        }
        Ok(totals)
    }

    /// Earliest first.
    pub fn faults(&self, of: &Match) -> anyhow::Result<Vec<FaultCount>> {
        let sql = "SELECT player, code, count, hand, detail FROM faults WHERE match = ? AND player < ?
                   ORDER BY hand NULLS LAST, leg";
        self.rows(sql, params![of.number, of.bots.len()], |row| {
            let (player, code, count, hand, detail) = row.try_into()?;
            Ok(FaultCount { match_number: of.number, player, code, count, hand, detail })
        })
    }

    pub fn forfeits(&self, of: &Match) -> anyhow::Result<Vec<StoredForfeit>> {
        let sql = "SELECT leg, player, code, detail, hand, exit, output FROM forfeits WHERE match = ? AND player < ?
                   ORDER BY leg, player";
        self.rows(sql, params![of.number, of.bots.len()], |row| {
            let (leg, player, code, detail, hand, exit, output) = row.try_into()?;
            Ok(StoredForfeit {
                leg: LegId { match_number: of.number, leg },
                player,
                code,
                detail,
                hand,
                exit,
                output,
            })
        })
    }
}

/// The settings in force, whether their run is finished, and the sitting's number.
fn last_sitting(db: &Connection) -> anyhow::Result<(Settings, bool, u32)> {
    let sql = "SELECT settings, finished IS NOT NULL, sitting FROM run ORDER BY sitting DESC";
    let (settings, finished, sitting) =
        db.query_row(sql, [], |row| <(String, _, _)>::try_from(row)).context(DAMAGED)?;
    Ok((serde_json::from_str(&settings).context(DAMAGED)?, finished, sitting))
}

/// What the rest of the program takes for granted, of the matches after the first `settled`.
fn are_sound(settings: &Settings, matches: &[Match], settled: u32) -> bool {
    let is_sound = |(number, of): (u32, &Match)| {
        of.number == number
            && of.bots.len() >= 2
            && of.bots.iter().all(|&bot| bot < settings.bots.len())
            && (1..=of.bots.len()).contains(&(of.legs as usize))
            && (1..1 << 48).contains(&of.first_deal)
            && of.deals < 1 << 48
    };
    settings.is_sound()
        && (settings.host.is_some() || !matches.is_empty())
        && (settled + 1..).zip(matches).all(is_sound)
}
