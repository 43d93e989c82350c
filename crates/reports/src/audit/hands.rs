//! Counts what a match's hands hold.

use std::collections::BTreeMap;

use anyhow::ensure;
use felt_arena_proto::v1::FaultCode;
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource, PlayerTotals},
};

/// The sums of a match, as its hands have them.
pub(super) struct HandCounts {
    pub hands: u64,
    pub totals: Vec<PlayerTotals>,
    /// The number of turns of each player.
    pub decisions: Vec<u64>,
    /// The key is a player and a kind of fault.
    pub faults: BTreeMap<(usize, FaultCode), FaultsInHands>,
}

/// One player's faults of one kind.
pub(super) struct FaultsInHands {
    pub count: u64,
    pub first_hand: u64,
    pub first_detail: String,
}

impl HandCounts {
    /// Reads a match, and calls `each` with the number and the record of every hand.
    pub fn read(
        run: &dyn HandSource,
        match_plan: &MatchPlan,
        mut each: impl FnMut(u64, &HandRecord),
    ) -> anyhow::Result<Self> {
        let players = match_plan.bots.len();
        let mut counts = Self {
            hands: 0,
            totals: vec![PlayerTotals::default(); players],
            decisions: vec![0; players],
            faults: BTreeMap::new(),
        };
        run.for_each_hand(match_plan, &mut |leg, index, encoded| {
            let hand = match_plan.hand_number(leg, index);
            let record = encoded.read(players)?;
            ensure!(
                encoded.decisions()? as usize == record.decisions().count(),
                "hand {hand} does not have the number of decisions that it says"
            );
            each(hand, &record);
            counts.add(hand, record);
            Ok(())
        })?;
        Ok(counts)
    }

    fn add(&mut self, hand: u64, record: HandRecord) {
        self.hands += 1;
        for (&player, &payoff) in record.players.iter().zip(&record.payoffs) {
            self.totals[player as usize].add_hand(payoff);
        }
        for decision in record.decisions() {
            self.decisions[record.players[decision.seat] as usize] += 1;
        }
        for found in record.faults {
            let first = FaultsInHands { count: 0, first_hand: hand, first_detail: found.fault.detail };
            self.faults
                .entry((record.players[found.seat] as usize, found.fault.code))
                .or_insert(first)
                .count += 1;
        }
    }
}
