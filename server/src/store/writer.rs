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

use anyhow::Context;
use rusqlite::{Connection, params};
use tokio::sync::mpsc;
use zstd::bulk::Compressor;

use super::{
    Fault, LegId, StoreGone, StoredForfeit, Times, fault_name, record::RawHand, recorder::Block, schema,
    sitting,
};
use crate::{
    config::Settings,
    formats::{Match, Plan},
};

/// Bounds the memory that waits for a slow disk.
const QUEUE: usize = 16;

pub(super) enum Write {
    Blocks { blocks: Vec<(LegId, Block)>, tables: u32 },
    Forfeit(StoredForfeit),
    Ended(LegId, Vec<(u32, Times)>),
    Finished,
}

/// The way to the writer.
#[derive(Clone)]
pub struct Store {
    queue: mpsc::Sender<Write>,
    hands: Arc<AtomicU64>,
    closed: Arc<AtomicU64>,
}

impl Store {
    pub(super) async fn write(&self, write: Write) -> Result<(), StoreGone> {
        if let Write::Blocks { blocks, .. } = &write {
            self.hands.fetch_add(blocks.iter().map(|(_, block)| block.hands).sum(), Relaxed);
        }
        self.queue.send(write).await.map_err(|_| StoreGone)
    }

    pub(super) fn count_closed(&self) {
        self.closed.fetch_add(1, Relaxed);
    }

    /// How many tournaments have ended.
    pub fn closed(&self) -> u64 {
        self.closed.load(Relaxed)
    }

    pub async fn forfeit(&self, forfeit: StoredForfeit) -> Result<(), StoreGone> {
        self.write(Write::Forfeit(forfeit)).await
    }

    /// Marks a leg as whole, with each player's decision times.
    pub async fn end_leg(&self, leg: LegId, times: Vec<(u32, Times)>) -> Result<(), StoreGone> {
        self.write(Write::Ended(leg, times)).await
    }

    /// Marks the run as whole.
    pub async fn finish(&self) -> Result<(), StoreGone> {
        self.write(Write::Finished).await
    }

    /// How many hands it has been given.
    pub fn hands(&self) -> u64 {
        self.hands.load(Relaxed)
    }
}

pub struct Writer(JoinHandle<anyhow::Result<()>>);

impl Writer {
    /// `dir` is that of a claimed [`Folder`](super::Folder).
    pub fn start(dir: &Path, settings: &Settings, plan: &Plan) -> anyhow::Result<(Self, Store)> {
        let (queue, writes) = mpsc::channel(QUEUE);
        let (path, settings, plan) = (dir.join(schema::FILE), serde_json::to_string(settings)?, plan.clone());
        let thread = std::thread::Builder::new().name("store".into()).spawn(move || {
            write_run(&path, &settings, &plan, writes)
                .with_context(|| format!("cannot write {}", path.display()))
        })?;
        Ok((Self(thread), Store { queue, hands: Arc::default(), closed: Arc::default() }))
    }

    /// Waits until all is on disk. Every [`Store`] must have been dropped.
    pub fn close(self) -> anyhow::Result<()> {
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn write_run(
    path: &Path,
    settings: &str,
    plan: &Plan,
    mut writes: mpsc::Receiver<Write>,
) -> anyhow::Result<()> {
    let mut db = Connection::open(path)?;
    // With a write-ahead log, readers never hold up play, and a kill loses no commit.
    db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -256")?;
    sitting::begin(&mut db, settings, plan)?;

    let mut compressor = Compressor::new(1)?;
    compressor.include_checksum(true)?;
    let mut waiting = Vec::new();
    while writes.blocking_recv_many(&mut waiting, QUEUE) > 0 {
        let together = db.transaction()?;
        for write in waiting.drain(..) {
            match write {
                Write::Blocks { blocks, tables } => {
                    for (LegId { match_number, leg }, block) in blocks {
                        together.prepare_cached("INSERT OR IGNORE INTO legs VALUES (?, ?, ?)")?.execute([
                            match_number,
                            leg,
                            tables,
                        ])?;
                        write_block(
                            &together,
                            &plan.matches[match_number as usize - 1],
                            leg,
                            block,
                            &mut compressor,
                        )?;
                    }
                }
                Write::Forfeit(StoredForfeit { leg, player, code, detail, hand, exit, output }) => {
                    let row = params![leg.match_number, leg.leg, player, code, detail, hand, exit, output];
                    together.execute("INSERT INTO forfeits VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)?;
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
                Write::Finished => {
                    let sql = "UPDATE run SET finished = ? WHERE sitting = (SELECT max(sitting) FROM run)";
                    together.execute(sql, [sitting::now()])?;
                }
            }
        }
        together.commit()?;
    }
    // One plain file opens on read-only and network disks too. With a reader attached the log stays.
    db.busy_timeout(Duration::ZERO)?;
    let _ = db.execute_batch("PRAGMA journal_mode = DELETE");
    Ok(())
}

/// The hands and their totals, in the caller's transaction.
fn write_block(
    db: &Connection,
    of: &Match,
    leg: u32,
    block: Block,
    compressor: &mut Compressor,
) -> anyhow::Result<()> {
    if !block.bulletins.is_empty() {
        let row = params![of.number, serde_json::to_string(&block.bulletins)?];
        db.prepare_cached("INSERT INTO bulletins VALUES (?, ?)")?.execute(row)?;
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
        let row = params![of.number, leg, block.first, block.hands, compressor.compress(&block.records)?];
        db.prepare_cached("INSERT INTO blocks VALUES (?, ?, ?, ?, ?)")?.execute(row)?;
    }
    let mut add = db.prepare_cached(
        "INSERT INTO totals VALUES (?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET hands = hands + excluded.hands, chips = chips + excluded.chips",
    )?;
    for (player, (hands, chips)) in totals.into_iter().enumerate().filter(|(_, (hands, _))| *hands > 0) {
        add.execute(params![of.number, leg, player, hands, chips])?;
    }
    let mut add = db.prepare_cached(
        "INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET count = count + excluded.count, hand = coalesce(hand, excluded.hand),
             detail = iif(hand IS NULL AND excluded.hand IS NOT NULL, excluded.detail, detail)",
    )?;
    for ((player, code), (count, hand, detail)) in faults {
        add.execute(params![of.number, leg, player, fault_name(code), count, hand, detail])?;
    }
    Ok(())
}
