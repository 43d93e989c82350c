//! The scores of a ring game: each bot's rate over long stretches of its hands, and the cashier's ledger.

use anyhow::{Result, ensure};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandSource, RoomEvent},
    settings::RingSettings,
};

use super::{FormatScores, FormatScoring, SampleUnit};
use crate::{
    BotScore, Estimate,
    live::{BegunMatch, pool_by_player},
    scores::RunScorer,
    stretches::Stretches,
};

impl FormatScoring for RingSettings {
    fn sample_unit(&self) -> Option<SampleUnit> {
        Some(SampleUnit::Stretch)
    }

    fn tables(&self, run: &dyn HandSource, _: &MatchPlan) -> Result<u32> {
        Ok(RingLedger::read(run)?.tables)
    }

    fn score(&self, scorer: &mut RunScorer) -> Result<FormatScores> {
        let played = scorer.run.totals(&scorer.run.matches()[0])?;
        let mut stretches: Vec<_> = played.iter().map(|totals| Stretches::new(totals.hands)).collect();
        scorer.add_all_matches(|seat| stretches[seat.player].add(seat.winnings))?;
        let ledger = RingLedger::read(scorer.run)?;
        let unit = scorer.run.settings().game.stakes().unit();
        for ((score, entry), stretches) in scorer.standings.iter_mut().zip(&ledger.players).zip(stretches) {
            // The room events and the hands are stored apart, and must agree to the chip.
            let net = entry.cashed_out + entry.on_table - entry.bought_in;
            ensure!(net == score.estimate.chips, "the books do not balance: the store is damaged");
            score.estimate = Estimate::new(&[stretches.samples()], score.estimate.hands, unit);
        }
        BotScore::sort(&mut scorer.standings);
        Ok(FormatScores::Ring(ledger))
    }

    fn score_so_far(&self, scorer: &mut RunScorer, begun: &[BegunMatch]) -> Result<FormatScores> {
        pool_by_player(begun, &mut scorer.standings);
        BotScore::sort(&mut scorer.standings);
        RingLedger::read(scorer.run).map(FormatScores::Ring)
    }
}

/// A `LedgerEntry` has the chips that one player, or all of them, brought to a ring game and took away.
#[derive(Clone, Copy, Debug, Default)]
pub struct LedgerEntry {
    pub buy_ins: u64,
    pub bought_in: i128,
    pub cashed_out: i128,
    /// The chips that were on the table when the game closed. Until then it is 0.
    pub on_table: i128,
}

/// A `RingLedger` has the buy-ins and cash-outs of a ring game.
pub struct RingLedger {
    /// The entry of each bot, in the order of the settings.
    pub players: Vec<LedgerEntry>,
    pub total: LedgerEntry,
    /// The highest number of a table at which anyone sat.
    pub tables: u32,
}

impl RingLedger {
    fn read(run: &dyn HandSource) -> Result<Self> {
        let players = vec![LedgerEntry::default(); run.settings().bots.len()];
        let mut ledger = Self { players, total: LedgerEntry::default(), tables: 0 };
        for (_, event) in run.room_events(&run.matches()[0])? {
            let Some(player) = event.player() else { continue };
            for entry in [&mut ledger.players[player as usize], &mut ledger.total] {
                match event {
                    RoomEvent::BoughtIn { chips, .. } => {
                        entry.buy_ins += 1;
                        entry.bought_in += i128::from(chips);
                    }
                    RoomEvent::CashedOut { chips, .. } => entry.cashed_out += i128::from(chips),
                    RoomEvent::OnTable { chips, .. } => entry.on_table += i128::from(chips),
                    RoomEvent::Seated { table, .. } => ledger.tables = ledger.tables.max(table),
                    _ => {}
                }
            }
        }
        Ok(ledger)
    }
}
