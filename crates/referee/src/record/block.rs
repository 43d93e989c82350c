//! The unit in which records are handed over and kept.

use std::collections::BTreeMap;

use felt_arena_engine::Chips;

use super::{Damaged, EncodedHand, ExternalInput, Fault, FaultCount, RestartRecord, RoomEvent, fault_name};
use crate::plan::{LegId, MatchPlan};

/// Hands of one leg that follow each other, and what happened around them.
#[derive(Clone, Debug)]
pub struct Block {
    pub leg: LegId,
    /// The index in the leg of the block's first hand.
    pub first: u64,
    pub hands: u64,
    /// The hands, as [`EncodedHand`]s one after another.
    pub records: Vec<u8>,
    /// The faults that belong to no hand, each with its player.
    pub faults_outside_hands: Vec<(u32, Fault)>,
    /// Each event comes with the number of the hand that followed it.
    pub room_events: Vec<(u64, RoomEvent)>,
    /// Each input comes with the referee's step in which the format got it.
    pub inputs: Vec<(u64, ExternalInput)>,
    pub restarts: Vec<RestartRecord>,
    /// Whether the leg ends here while its job goes on, as one of an event's tournaments does.
    pub closes_leg: bool,
}

/// The hands that a player was dealt, and the chips that it won in them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlayerTotals {
    pub hands: u64,
    pub chips: Chips,
}

impl PlayerTotals {
    pub fn add_hand(&mut self, payoff: Chips) {
        self.hands += 1;
        self.chips = self.chips.saturating_add(payoff);
    }
}

impl Block {
    pub(super) fn new(leg: LegId, first: u64) -> Self {
        Self {
            leg,
            first,
            hands: 0,
            records: Vec::new(),
            faults_outside_hands: Vec::new(),
            room_events: Vec::new(),
            inputs: Vec::new(),
            restarts: Vec::new(),
            closes_leg: false,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.hands == 0
            && self.faults_outside_hands.is_empty()
            && self.room_events.is_empty()
            && self.inputs.is_empty()
            && self.restarts.is_empty()
    }

    /// Returns each player's totals in the block, and its faults by kind.
    pub fn summary(&self, match_plan: &MatchPlan) -> Result<(Vec<PlayerTotals>, Vec<FaultCount>), Damaged> {
        let mut totals = vec![PlayerTotals::default(); match_plan.bots.len()];
        let mut faults = BTreeMap::new();
        let mut count = |player: u32, hand: Option<u64>, Fault { code, detail }| {
            let first = || FaultCount {
                match_number: self.leg.match_number,
                player: player as usize,
                code: fault_name(code),
                count: 0,
                hand,
                detail,
            };
            faults.entry((player, code)).or_insert_with(first).count += 1;
        };
        for (index, hand) in (self.first..).zip(EncodedHand::iter(&self.records)) {
            let hand = hand?;
            hand.payoffs(totals.len(), |player, payoff| totals[player].add_hand(payoff))?;
            if hand.has_faults() {
                let record = hand.read(totals.len())?;
                for found in record.faults {
                    count(
                        record.players[found.seat],
                        Some(match_plan.hand_number(self.leg.leg, index)),
                        found.fault,
                    );
                }
            }
        }
        for (player, fault) in &self.faults_outside_hands {
            count(*player, None, fault.clone());
        }
        Ok((totals, faults.into_values().collect()))
    }
}
