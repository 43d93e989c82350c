//! The one thread that writes a run, so that no leg waits for the disk.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread::JoinHandle,
    time::Duration,
};

use anyhow::anyhow;
use rusqlite::{Connection, ErrorCode, params};
use tokio::sync::{mpsc, oneshot};
use zstd::bulk::Compressor;

use super::{
    Fault, StoreGone, StoredForfeit, Times, fault_name, record::RawHand, recorder::Block, schema, sitting,
};
use crate::{
    config::Settings,
    input::printable,
    layout::STORE,
    plan::{LegId, Match, Plan},
};

/// Bounds the memory that waits for a slow disk.
const QUEUE: usize = 16;

/// Counts later faults in with the earlier of their kind.
pub(super) const ADD_FAULTS: &str = "
    ON CONFLICT DO UPDATE SET count = count + excluded.count, hand = coalesce(hand, excluded.hand),
        detail = iif(hand IS NULL AND excluded.hand IS NOT NULL, excluded.detail, detail)";

type Change = Box<dyn FnOnce(&Connection) -> anyhow::Result<usize> + Send>;

pub(super) enum Write {
    Blocks {
        blocks: Vec<(LegId, Block)>,
        of: Arc<Match>,
        tables: u32,
    },
    Forfeit(StoredForfeit),
    Ended(LegId, Vec<(u32, Times)>),
    Finished,
    Change(Change),
    /// Is answered once all before it is committed.
    Mark(oneshot::Sender<()>),
}

/// The way to the writer.
#[derive(Clone)]
pub struct Store {
    queue: mpsc::Sender<Write>,
    hands: Arc<AtomicU64>,
    closed: Arc<AtomicU64>,
}

impl Store {
    pub(super) async fn write(&self, write: impl FnOnce() -> Write) -> Result<(), StoreGone> {
        self.queue.reserve().await.map(|room| room.send(self.counted(write()))).map_err(|_| StoreGone)
    }

    pub(super) fn try_write(&self, write: impl FnOnce() -> Write) {
        let _ = self.queue.try_reserve().map(|room| room.send(self.counted(write())));
    }

    fn counted(&self, write: Write) -> Write {
        if let Write::Blocks { blocks, .. } = &write {
            self.hands.fetch_add(blocks.iter().map(|(_, block)| block.hands).sum(), Relaxed);
        }
        write
    }

    pub(super) fn count_closed(&self) {
        self.closed.fetch_add(1, Relaxed);
    }

    /// How many tournaments have ended.
    pub fn closed(&self) -> u64 {
        self.closed.load(Relaxed)
    }

    pub async fn forfeit(&self, forfeit: StoredForfeit) -> Result<(), StoreGone> {
        self.write(|| Write::Forfeit(forfeit)).await
    }

    /// Marks a leg as whole, with each player's decision times.
    pub async fn end_leg(&self, leg: LegId, times: Vec<(u32, Times)>) -> Result<(), StoreGone> {
        self.write(|| Write::Ended(leg, times)).await
    }

    /// Marks the run as whole.
    pub async fn finish(&self) -> Result<(), StoreGone> {
        self.write(|| Write::Finished).await
    }

    /// Waits until readers can see all that it has been given.
    pub async fn committed(&self) -> Result<(), StoreGone> {
        let (mark, reached) = oneshot::channel();
        self.write(|| Write::Mark(mark)).await?;
        reached.await.map_err(|_| StoreGone)
    }

    /// How many hands it has been given.
    pub fn hands(&self) -> u64 {
        self.hands.load(Relaxed)
    }
}

pub struct Writer(JoinHandle<anyhow::Result<()>>);

impl Writer {
    /// `dir` is that of a claimed [`Folder`](super::Folder). The plan is stored when this returns.
    pub fn start(dir: &Path, settings: &Settings, plan: &Plan) -> anyhow::Result<(Self, Store)> {
        let (queue, writes) = mpsc::channel(QUEUE);
        let path = dir.join(STORE);
        let db = open(&path, settings, plan).map_err(|error| unwritable(&path, error))?;
        let write = move || write_run(db, writes).map_err(|error| unwritable(&path, error));
        let thread = std::thread::Builder::new().name("store".into()).spawn(write)?;
        Ok((Self(thread), Store { queue, hands: Arc::default(), closed: Arc::default() }))
    }

    /// Waits until all is on disk. Every [`Store`] must have been dropped.
    pub fn close(self) -> anyhow::Result<()> {
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn unwritable(path: &Path, error: anyhow::Error) -> anyhow::Error {
    let remedy = match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            "; what was stored is intact, so make room on the disk"
        }
        _ => "",
    };
    anyhow!("cannot write {} ({error}){remedy}", printable(&path.to_string_lossy()))
}

fn open(path: &Path, settings: &Settings, plan: &Plan) -> anyhow::Result<Connection> {
    let mut db = Connection::open(path)?;
    if plan.share.is_some() {
        // A write-ahead log needs shared memory, which a cluster's network disks do not give.
        db.busy_timeout(schema::SHARD_PATIENCE)?;
    } else {
        // With a write-ahead log, readers never hold up play, and a kill loses no commit.
        db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -256")?;
    }
    sitting::begin(&mut db, settings, plan)?;
    Ok(db)
}

fn write_run(mut db: Connection, mut writes: mpsc::Receiver<Write>) -> anyhow::Result<()> {
    let mut compressor = Compressor::new(1)?;
    compressor.include_checksum(true)?;
    let (mut waiting, mut marks) = (Vec::new(), Vec::new());
    while writes.blocking_recv_many(&mut waiting, QUEUE) > 0 {
        let together = db.transaction()?;
        for write in waiting.drain(..) {
            match write {
                Write::Blocks { blocks, of, tables } => {
                    for (LegId { match_number, leg }, block) in blocks {
                        together.prepare_cached("INSERT OR IGNORE INTO legs VALUES (?, ?, ?)")?.execute([
                            match_number,
                            leg,
                            tables,
                        ])?;
                        write_block(&together, &of, LegId { match_number, leg }, block, &mut compressor)?;
                    }
                }
                Write::Forfeit(StoredForfeit { leg, player, code, detail, hand, exit, output }) => {
                    let row = params![leg.match_number, leg.leg, player, code, detail, hand, exit, output];
                    together
                        .execute("INSERT OR IGNORE INTO forfeits VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)?;
                }
                Write::Ended(LegId { match_number, leg }, times) => {
                    together
                        .prepare_cached("INSERT INTO ended VALUES (?, ?)")?
                        .execute([match_number, leg])?;
                    let mut add = together.prepare_cached("INSERT INTO times VALUES (?, ?, ?, ?, ?)")?;
                    for (player, times) in times {
                        for (nanos, decisions) in times.0 {
                            add.execute(params![match_number, leg, player, nanos, decisions])?;
                        }
                    }
                }
                Write::Change(change) => drop(change(&together)?),
                Write::Mark(mark) => marks.push(mark),
                Write::Finished => {
                    let sql = "UPDATE run SET finished = ? WHERE sitting = (SELECT max(sitting) FROM run)";
                    together.execute(sql, [sitting::now()])?;
                }
            }
        }
        together.commit()?;
        marks.drain(..).for_each(|mark| _ = mark.send(()));
    }
    // One plain file opens on read-only and network disks too. With a reader attached the log stays, but empty.
    db.busy_timeout(Duration::ZERO)?;
    let _ = db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA journal_mode = DELETE");
    Ok(())
}

/// The hands and their totals, in the caller's transaction.
fn write_block(
    db: &Connection,
    of: &Match,
    LegId { match_number, leg }: LegId,
    block: Block,
    compressor: &mut Compressor,
) -> anyhow::Result<()> {
    if !block.bulletins.is_empty() {
        let row = params![match_number, serde_json::to_string(&block.bulletins)?];
        db.prepare_cached("INSERT INTO bulletins VALUES (?, ?)")?.execute(row)?;
    }
    for (step, cue) in &block.cues {
        let row = params![match_number, leg, step, serde_json::to_string(cue)?];
        db.prepare_cached("INSERT INTO cues VALUES (?, ?, ?, ?)")?.execute(row)?;
    }
    let mut totals = vec![(0u64, 0i64); of.bots.len()];
    let mut faults = BTreeMap::new();
    let mut count = |player: u32, hand: Option<u64>, Fault { code, detail }| {
        faults.entry((player, code)).or_insert((0u64, hand, detail)).0 += 1;
    };
    for (index, hand) in (block.first..).zip(RawHand::all_in(&block.records)) {
        let hand = hand?;
        hand.payoffs(totals.len(), |player, chips| {
            totals[player] = (totals[player].0 + 1, totals[player].1 + chips)
        })?;
        if hand.has_faults() {
            let record = hand.read(totals.len())?;
            for at in record.faults {
                count(record.players[at.seat], Some(of.hand_number(leg, index)), at.fault);
            }
        }
    }
    block.strays.into_iter().for_each(|(player, fault)| count(player, None, fault));

    if block.hands > 0 {
        let row = params![match_number, leg, block.first, block.hands, compressor.compress(&block.records)?];
        db.prepare_cached("INSERT INTO blocks VALUES (?, ?, ?, ?, ?)")?.execute(row)?;
    }
    let mut add = db.prepare_cached(
        "INSERT INTO totals VALUES (?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET hands = hands + excluded.hands, chips = chips + excluded.chips",
    )?;
    for (player, (hands, chips)) in totals.into_iter().enumerate().filter(|(_, (hands, _))| *hands > 0) {
        add.execute(params![match_number, leg, player, hands, chips])?;
    }
    let mut add =
        db.prepare_cached(&format!("INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?, ?) {ADD_FAULTS}"))?;
    for ((player, code), (count, hand, detail)) in faults {
        add.execute(params![match_number, leg, player, fault_name(code), count, hand, detail])?;
    }
    Ok(())
}
