//! The hands in play, as a run that is stopped keeps them.

use std::collections::BTreeMap;

use felt_arena_engine::Seat;

use super::{PlayerChannel, Referee};
use crate::{
    play::{answer::TurnOutcome, table::Table},
    record::SavedHand,
};

impl Referee<'_> {
    /// Returns the number of steps that have been taken.
    pub fn steps(&self) -> u64 {
        self.step
    }

    /// Returns whether any hand in play was in play already when this many steps had been taken.
    pub fn has_hand_from(&self, steps: u64) -> bool {
        self.tables.iter().any(|table| table.was_in_play_at(steps))
    }

    /// Returns the new hands in play, with all the answers so far. It may be called while turns are open.
    pub fn hands_in_play(&self) -> Vec<SavedHand> {
        let mut outcomes: BTreeMap<usize, Vec<(Seat, TurnOutcome)>> = BTreeMap::new();
        for player in &self.players {
            if let PlayerChannel::Connected(session) = player {
                for (table, seat, outcome) in session.outcomes_so_far() {
                    outcomes.entry(table).or_default().push((seat, outcome));
                }
            }
        }
        let tables = self.tables.iter().enumerate();
        let new = tables.filter(|(_, table)| !table.is_free() && !table.is_scripted());
        new.filter_map(|(index, table)| save_with(table, outcomes.remove(&index).unwrap_or_default()))
            .collect()
    }
}

/// Saves a hand as it will be once these outcomes of its open turns have been played.
fn save_with(table: &Table, mut outcomes: Vec<(Seat, TurnOutcome)>) -> Option<SavedHand> {
    // Declarations enter the record together, so they are kept only once all have come.
    if outcomes.len() < table.hand().turns().count() {
        return table.save();
    }
    let mut table = table.clone();
    outcomes.sort_by_key(|&(seat, _)| seat);
    for (seat, TurnOutcome { answer, remarks, .. }) in outcomes {
        if let Some(remarks) = remarks {
            table.add_remarks(seat, *remarks);
        }
        table.play(seat, answer);
    }
    table.save()
}
