//! A ring game's books, and samples that allow for its hands depending on each other.

use anyhow::ensure;
use felt_arena_referee::record::{HandSource, RoomEvent};

use crate::{BotScore, estimate::Samples, luck::Outcome};

/// Enough for a steady interval, and few enough that each is long.
const MAX_STRETCHES: u64 = 30;

/// Batch means. One hand's stacks come from the last, so hands are not independent; long stretches nearly are.
pub(super) struct Stretches {
    hands: u64,
    stretches: u64,
    seen: u64,
    ended: u64,
    sum: Outcome,
    samples: Samples,
}

impl Stretches {
    /// For a bot that played this many hands.
    pub fn new(hands: u64) -> Self {
        let stretches = hands.isqrt().clamp(1, MAX_STRETCHES);
        Self { hands, stretches, seen: 0, ended: 0, sum: Outcome::default(), samples: Samples::default() }
    }

    pub fn add(&mut self, hand: Outcome) {
        self.seen += 1;
        self.sum += hand;
        if self.seen * self.stretches >= (self.ended + 1).saturating_mul(self.hands) {
            self.samples.add(std::mem::take(&mut self.sum));
            self.ended += 1;
        }
    }
}

impl From<Stretches> for Samples {
    fn from(stretches: Stretches) -> Self {
        stretches.samples
    }
}

/// One player's chips in and out, or everyone's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Account {
    pub buy_ins: u64,
    pub bought_in: i128,
    pub cashed_out: i128,
    pub on_table: i128,
}

pub struct Books {
    /// By the bot's place in the settings.
    pub players: Vec<Account>,
    pub total: Account,
    pub tables: u32,
}

impl Books {
    /// The cashier's bulletins and the hands are kept apart, and must agree to the chip.
    pub(super) fn of(run: &dyn HandSource, scores: &[BotScore]) -> anyhow::Result<Self> {
        let books = Self::so_far(run)?;
        for (account, score) in books.players.iter().zip(scores) {
            let net = account.cashed_out + account.on_table - account.bought_in;
            ensure!(net == score.estimate.chips, "the books do not balance: the store is damaged");
        }
        Ok(books)
    }

    /// What is on the table is told only when the game closes.
    pub(super) fn so_far(run: &dyn HandSource) -> anyhow::Result<Self> {
        let players = vec![Account::default(); run.settings().bots.len()];
        let mut books = Self { players, total: Account::default(), tables: 0 };
        for (_, bulletin) in run.room_events(&run.matches()[0])? {
            let Some(player) = bulletin.player() else { continue };
            for account in [&mut books.players[player as usize], &mut books.total] {
                match bulletin {
                    RoomEvent::BoughtIn { chips, .. } => {
                        (account.buy_ins, account.bought_in) =
                            (account.buy_ins + 1, account.bought_in + i128::from(chips));
                    }
                    RoomEvent::CashedOut { chips, .. } => account.cashed_out += i128::from(chips),
                    RoomEvent::OnTable { chips, .. } => account.on_table += i128::from(chips),
                    RoomEvent::Seated { table, .. } => books.tables = books.tables.max(table),
                    _ => {}
                }
            }
        }
        Ok(books)
    }
}
