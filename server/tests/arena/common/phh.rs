//! Exported hands, read with no help from the server.

use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub struct Phh {
    pub hand: u64,
    #[serde(rename = "_match")]
    pub match_number: u64,
    #[serde(rename = "_deal")]
    pub deal: u64,
    #[serde(default)]
    pub table: u32,
    #[serde(rename = "_round", default)]
    pub round: u64,
    pub players: Vec<String>,
    pub antes: Vec<i64>,
    #[serde(rename = "_fees", default)]
    pub fees: Vec<i64>,
    pub blinds_or_straddles: Vec<i64>,
    pub starting_stacks: Vec<i64>,
    pub finishing_stacks: Vec<i64>,
    pub actions: Vec<String>,
    #[serde(rename = "_declarations", default)]
    pub declarations: Vec<String>,
}

impl Phh {
    pub fn all_in(text: &str) -> Vec<Self> {
        let tables: BTreeMap<String, Self> = toml::from_str(text).unwrap();
        (1..=tables.len()).map(|table| tables[&table.to_string()].clone()).collect()
    }

    pub fn seat_of(&self, name: &str) -> usize {
        self.players.iter().position(|player| player == name).unwrap()
    }

    pub fn payoff(&self, seat: usize) -> i64 {
        self.finishing_stacks[seat] - self.starting_stacks[seat]
    }

    /// The cards that each seat was first dealt.
    pub fn holes(&self) -> Vec<&str> {
        self.actions[..self.players.len()].iter().map(|dealt| dealt.rsplit(' ').next().unwrap()).collect()
    }

    pub fn board(&self) -> String {
        self.actions.iter().filter_map(|action| action.strip_prefix("d db ")).collect()
    }
}
