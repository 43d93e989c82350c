//! The list of the hands that a search found.

use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped};

use super::{
    tables::table,
    words::{labels, replay_command, signed, spaced},
};
use crate::analysis::FoundHand;

/// A `HandList` is the result of a search, ready to be printed.
pub struct HandList<'a> {
    pub run: &'a RunReader,
    pub hands: &'a [FoundHand],
    /// The number of hands that fit the search, whether or not they are listed.
    pub count: u64,
    /// The name by which the user calls this program.
    pub program: &'a str,
}

impl HandList<'_> {
    /// Returns what `arena hands` prints.
    pub fn text(&self) -> String {
        let count = counted(self.count, "hand");
        let Some(first) = self.hands.first() else { return format!("Found {count}.\n") };
        let headings = ["match", "hand", "bot", "position", "cards", "board", "pot", "chips", ""];
        let rows = self.hands.iter().map(|found| {
            vec![
                found.match_number.to_string(),
                found.hand.to_string(),
                self.run.settings.bots[found.bot].name.clone(),
                found.position.to_owned(),
                spaced(&found.hole),
                spaced(&found.board),
                grouped(found.pot),
                signed(found.chips),
                labels([
                    (found.all_in, "all-in"),
                    (found.showdown, "showdown"),
                    (found.faults > 0, "fault"),
                    (found.repairs > 0, "repair"),
                ]),
            ]
        });
        let table = table(headings, rows, |column| matches!(column, 2..=5 | 8));
        let command = replay_command(self.program, self.run, first.match_number, first.hand);
        format!("{table}\n{} of {count}. To see the first:\n  {command}\n", grouped(self.hands.len() as u64))
    }
}
