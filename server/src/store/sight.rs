//! What a viewer may see of a stored hand. Whatever shows hands to others than the host starts here.

use felt_arena_engine::{Event, Seat};

use super::HandRecord;

impl HandRecord {
    /// The hand as it looked to these players of the match together, or with none to a spectator.
    ///
    /// Other players' cards and discards are face down, and a hand that was shown is in its `Show` alone. Their
    /// notes, mixes and faults are gone: a fault's sentence may name a card, or a bet that was never made.
    /// The result still replays under the rules. The seed is no part of a record, and must be kept back as well.
    #[must_use]
    pub fn seen_by(self, viewer: &[u32]) -> Self {
        // Every field is named, so that a new one cannot get by unjudged.
        let Self {
            table,
            round,
            players,
            setup,
            mut events,
            payoffs,
            mut faults,
            mut mixes,
            mut notes,
            forfeited,
        } = self;
        let is_own = |seat: Seat| viewer.contains(&players[seat]);
        for event in &mut events {
            if let Event::Dealt { seat, cards } | Event::Discard { seat, cards } = event
                && !is_own(*seat)
            {
                *cards = cards.face_down();
            }
        }
        faults.retain(|fault| is_own(fault.seat));
        mixes.retain(|mix| is_own(mix.seat));
        notes.retain(|note| is_own(note.seat));
        Self { table, round, players, setup, events, payoffs, faults, mixes, notes, forfeited }
    }
}
