//! The JSON of `arena collusion`.

use felt_arena_referee::settings::Settings;
use felt_arena_scoring::{Collusion, Sign};
use serde::Serialize;

/// The output of `arena collusion --json`.
#[derive(Clone, Debug, Serialize)]
pub struct CollusionJson {
    pub hands: u64,
    pub flagged: Vec<SuspicionJson>,
    pub flows: Vec<ChipFlowJson>,
}

/// A bot that plays otherwise against one opponent, in a way that helps that opponent.
#[derive(Clone, Debug, Serialize)]
pub struct SuspicionJson {
    pub name: String,
    pub partner: String,
    pub sign: Sign,
    pub share_with_partner: f64,
    pub share_with_others: f64,
    pub decisions: u64,
    pub hands: Vec<HandIdJson>,
}

/// Where a hand is in its run.
#[derive(Clone, Debug, Serialize)]
pub struct HandIdJson {
    pub r#match: u32,
    pub hand: u64,
}

/// What one bot lost to another.
#[derive(Clone, Debug, Serialize)]
pub struct ChipFlowJson {
    pub from: String,
    pub to: String,
    pub hands: u64,
    pub bb_per_100: Option<f64>,
    pub ci95: Option<[f64; 2]>,
}

impl CollusionJson {
    pub fn new(settings: &Settings, collusion: &Collusion) -> Self {
        let name = |bot: usize| settings.bots[bot].name.clone();
        let flagged = collusion.suspicions.iter().map(|found| SuspicionJson {
            name: name(found.bot),
            partner: name(found.partner),
            sign: found.sign,
            share_with_partner: found.share_with_partner,
            share_with_others: found.share_with_others,
            decisions: found.decisions,
            hands: found.hands.iter().map(|&(r#match, hand)| HandIdJson { r#match, hand }).collect(),
        });
        let flows = collusion.flows.iter().map(|flow| ChipFlowJson {
            from: name(flow.from),
            to: name(flow.to),
            hands: flow.hands,
            bb_per_100: flow.rate.per_100,
            ci95: flow.rate.ci95(),
        });
        Self { hands: collusion.hands, flagged: flagged.collect(), flows: flows.collect() }
    }
}
