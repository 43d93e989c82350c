//! Puts finished hands back in order, and cuts them into blocks.

use std::collections::{BTreeMap, VecDeque};

use super::{Block, ExternalInput, Fault, HandRecordRef, RestartRecord, RoomEvent, SavedHand, WINDOW};
use crate::plan::LegId;

/// Collects the records of one job until its driver takes them as [`Block`]s.
pub struct Recorder {
    /// The leg that gets the records which belong to the job as a whole.
    first_leg: LegId,
    open_legs: BTreeMap<LegId, OpenLeg>,
    full: Vec<Block>,
    has_new_restart: bool,
    /// These two buffers are used again for every hand.
    record: Vec<u8>,
    section: Vec<u8>,
}

/// A leg whose hands are still coming.
struct OpenLeg {
    block: Block,
    /// The hands after those in `block`. Tables finish out of order, so there are gaps.
    waiting: VecDeque<Option<Vec<u8>>>,
}

impl OpenLeg {
    fn new(leg: LegId) -> Self {
        Self { block: Block::new(leg, 0), waiting: VecDeque::new() }
    }

    fn cut(&mut self) -> Block {
        let next = Block::new(self.block.leg, self.block.first + self.block.hands);
        std::mem::replace(&mut self.block, next)
    }
}

impl Recorder {
    pub fn new(first_leg: LegId) -> Self {
        Self {
            first_leg,
            open_legs: BTreeMap::new(),
            full: Vec::new(),
            has_new_restart: false,
            record: Vec::new(),
            section: Vec::new(),
        }
    }

    /// Says that the leg's first new hand has this index, because those before it are stored, or are another shard's.
    pub fn start_at(&mut self, leg: LegId, index: u64) {
        self.block(leg).first = index;
    }

    /// Returns how many legs have begun and are not closed.
    pub fn open_legs(&self) -> usize {
        self.open_legs.len()
    }

    pub fn has_full_blocks(&self) -> bool {
        !self.full.is_empty()
    }

    /// Returns whether a bot has been restarted since the last call of [`take_all`](Self::take_all).
    pub fn has_new_restart(&self) -> bool {
        self.has_new_restart
    }

    /// Returns the hands that have ended, and that wait for an earlier one of their leg.
    pub fn waiting_hands(&self) -> impl Iterator<Item = SavedHand> {
        self.open_legs.values().flat_map(|OpenLeg { block, waiting }| {
            let indexed = (block.first + block.hands..).zip(waiting);
            indexed.filter_map(|(index, record)| SavedHand::new(block.leg, index, record.clone()?))
        })
    }

    /// Takes the blocks that can hold no more.
    pub fn take_full(&mut self) -> Vec<Block> {
        std::mem::take(&mut self.full)
    }

    /// Takes all that can be stored now. A hand that ended before an earlier one of its leg stays.
    pub fn take_all(&mut self) -> Vec<Block> {
        let begun = self.open_legs.values_mut().filter(|leg| !leg.block.is_empty());
        self.full.extend(begun.map(OpenLeg::cut));
        self.has_new_restart = false;
        self.take_full()
    }

    pub(crate) fn add_hand(&mut self, leg: LegId, index: u64, hand: &HandRecordRef) {
        let leg = self.open_legs.entry(leg).or_insert_with(|| OpenLeg::new(leg));
        let ahead = (index - leg.block.first - leg.block.hands) as usize;
        if leg.waiting.len() <= ahead {
            leg.waiting.resize(ahead + 1, None);
        }
        self.record.clear();
        hand.write(&mut self.record, &mut self.section);
        leg.waiting[ahead] = Some(self.record.clone());

        while let Some(record) = leg.waiting.pop_front_if(|record| record.is_some()).flatten() {
            leg.block.records.extend(record);
            leg.block.hands += 1;
            if (leg.block.first + leg.block.hands).is_multiple_of(WINDOW) {
                self.full.push(leg.cut());
            }
        }
    }

    pub(crate) fn add_fault_outside_hands(&mut self, player: u32, fault: Fault) {
        self.block(self.first_leg).faults_outside_hands.push((player, fault));
    }

    pub(crate) fn add_room_event(&mut self, leg: LegId, next_hand: u64, event: RoomEvent) {
        self.block(leg).room_events.push((next_hand, event));
    }

    pub(crate) fn add_input(&mut self, step: u64, input: ExternalInput) {
        self.block(self.first_leg).inputs.push((step, input));
    }

    pub(crate) fn first_leg(&self) -> LegId {
        self.first_leg
    }

    pub(crate) fn add_restart(&mut self, restart: RestartRecord) {
        self.block(self.first_leg).restarts.push(restart);
        self.has_new_restart = true;
    }

    pub(crate) fn close_leg(&mut self, leg: LegId) {
        let leg = self.open_legs.remove(&leg).unwrap_or_else(|| OpenLeg::new(leg));
        self.full.push(Block { closes_leg: true, ..leg.block });
    }

    fn block(&mut self, leg: LegId) -> &mut Block {
        &mut self.open_legs.entry(leg).or_insert_with(|| OpenLeg::new(leg)).block
    }
}
