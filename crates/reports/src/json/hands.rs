//! The JSON of a list of hands.

use felt_arena_engine::Chips;
use felt_arena_store::RunReader;
use serde::Serialize;

use crate::{HandList, analysis::FoundHand};

/// The output of `arena hands --json`.
#[derive(Clone, Debug, Serialize)]
pub struct HandListJson {
    pub count: u64,
    pub hands: Vec<FoundHandJson>,
}

impl HandListJson {
    pub fn new(HandList { run, hands, count, .. }: &HandList) -> Self {
        Self { count: *count, hands: hands.iter().map(|found| FoundHandJson::new(run, found)).collect() }
    }
}

/// A hand that a search found, from the point of view of one seat.
#[derive(Clone, Debug, Serialize)]
pub struct FoundHandJson {
    pub r#match: u32,
    pub hand: u64,
    pub name: String,
    pub position: &'static str,
    pub hole: String,
    pub board: String,
    pub pot: Chips,
    pub chips: Chips,
    pub all_in: bool,
    pub showdown: bool,
    pub faults: usize,
    pub repairs: usize,
}

impl FoundHandJson {
    pub fn new(run: &RunReader, found: &FoundHand) -> Self {
        Self {
            r#match: found.match_number,
            hand: found.hand,
            name: run.settings.bots[found.bot].name.clone(),
            position: found.position,
            hole: found.hole.to_string(),
            board: found.board.to_string(),
            pot: found.pot,
            chips: found.chips,
            all_in: found.all_in,
            showdown: found.showdown,
            faults: found.faults,
            repairs: found.repairs,
        }
    }
}
