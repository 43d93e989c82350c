//! What `arena hands` prints.

use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped};
use serde_json::{Value, json};

use crate::{
    analysis::Found,
    summary::replay_command,
    tables::columns,
    words::{signed, spaced},
};

pub struct HandList<'a> {
    pub run: &'a RunReader,
    pub hands: &'a [Found],
    /// How many fit, listed or not.
    pub count: u64,
    pub program: &'a str,
}

impl HandList<'_> {
    fn name(&self, found: &Found) -> String {
        self.run.settings.bots[found.bot].name.clone()
    }

    pub fn table(&self) -> String {
        let Some(first) = self.hands.first() else {
            return format!("Found {}.\n", counted(self.count, "hand"));
        };
        let head = ["match", "hand", "bot", "position", "cards", "board", "pot", "chips", ""]
            .map(str::to_owned)
            .to_vec();
        let rows = self.hands.iter().map(|found| {
            let marks = [
                (found.all_in, "all-in"),
                (found.showdown, "showdown"),
                (found.faults > 0, "fault"),
                (found.repairs > 0, "repair"),
            ];
            let marks: Vec<&str> = marks.iter().filter_map(|&(holds, mark)| holds.then_some(mark)).collect();
            vec![
                found.match_number.to_string(),
                found.hand.to_string(),
                self.name(found),
                found.position.to_owned(),
                spaced(&found.hole),
                spaced(&found.board),
                grouped(found.pot),
                signed(found.chips),
                marks.join(", "),
            ]
        });
        format!(
            "{}\n{} of {}. To see the first:\n  {}\n",
            columns([head].into_iter().chain(rows), |column| matches!(column, 2..=5 | 8)),
            grouped(self.hands.len() as u64),
            counted(self.count, "hand"),
            replay_command(self.program, self.run, first.match_number, first.hand)
        )
    }

    pub fn json(&self) -> Value {
        let hand = |found: &Found| {
            json!({
                "match": found.match_number,
                "hand": found.hand,
                "name": self.name(found),
                "position": found.position,
                "hole": found.hole.to_string(),
                "board": found.board.to_string(),
                "pot": found.pot,
                "chips": found.chips,
                "all_in": found.all_in,
                "showdown": found.showdown,
                "faults": found.faults,
                "repairs": found.repairs,
            })
        };
        json!({"count": self.count, "hands": self.hands.iter().map(hand).collect::<Value>()})
    }
}
