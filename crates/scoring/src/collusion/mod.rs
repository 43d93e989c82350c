//! Looks for bots that help each other. `docs/hosting/course.md` explains the report.
//!
//! Chips flow from weak bots to strong ones in any field, so a flow alone proves nothing. But an honest bot does not
//! know who sits opposite, and so plays the same spot alike against everyone. A pair is flagged if one of them does not.

mod comparison;
mod decisions;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use felt_arena_engine::{Chips, Game, Replay};
use felt_arena_referee::record::{HandRecord, HandSource};
use itertools::Itertools;
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, Normal};

pub use self::decisions::Sign;
use self::{
    comparison::{Comparison, Counts},
    decisions::{Observation, Role, Spot, observe},
};
use crate::{HandResult, HandResults, Rate, Winnings, Z_95};

/// The chance that any pair of an honest field is flagged.
const FALSE_ALARMS: f64 = 0.05;
const EXAMPLES: usize = 5;
/// The decisions of this many hands are judged together, on all cores.
const HANDS_PER_CHUNK: usize = 1024;

/// `Collusion` says whose play moves chips to whom. Bots go by their indexes in the settings.
pub struct Collusion {
    /// The number of hands that were looked at.
    pub hands: u64,
    /// One flow for each pair that has met, the largest first.
    pub flows: Vec<ChipFlow>,
    /// The strongest evidence comes first.
    pub suspicions: Vec<Suspicion>,
}

/// A `ChipFlow` is what one bot lost to another, with luck taken out, in the hands in which both were dealt in.
pub struct ChipFlow {
    pub from: usize,
    pub to: usize,
    pub hands: u64,
    pub rate: Rate,
}

/// A `Suspicion` is a bot that plays otherwise against one opponent, in a way that helps that opponent.
pub struct Suspicion {
    pub bot: usize,
    pub partner: usize,
    pub sign: Sign,
    /// How often the bot did so against the partner, and how often it did against others, in the same spots.
    pub share_with_partner: f64,
    pub share_with_others: f64,
    /// The number of its decisions against the partner that could be compared.
    pub decisions: u64,
    /// The match and the number of each of the largest hands that show it.
    pub hands: Vec<(u32, u64)>,
}

impl Collusion {
    /// Looks at the latest matches of a run, until those have had `most_hands`.
    pub fn of(run: &dyn HandSource, most_hands: u64) -> Result<Self> {
        let results = HandResults::of(run)?;
        let games = run.settings().game.games();
        let mut search = Search::default();
        for match_plan in run.matches().iter().rev() {
            if search.hands >= most_hands {
                break;
            }
            results.for_each(match_plan, |HandResult { number, record, winnings }| {
                search.add(SeenHand {
                    id: (match_plan.number, number),
                    game: *games.of(&record),
                    unit: games.unit_of(&record),
                    bots: record.players.iter().map(|&player| match_plan.bots[player as usize]).collect(),
                    winnings: winnings.to_vec(),
                    record,
                });
                Ok(())
            })?;
        }
        Ok(search.finish())
    }
}

/// A `SeenHand` is a hand with all that the search needs to know about it.
struct SeenHand {
    /// The match and the number of the hand.
    id: (u32, u64),
    game: Game,
    unit: Chips,
    /// The bot in each seat.
    bots: Vec<usize>,
    winnings: Vec<Winnings>,
    record: HandRecord,
}

/// A `Question` asks whether a bot shows a sign more when its partner has a role in the hand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Question {
    bot: usize,
    partner: usize,
    sign: Sign,
    role: Role,
}

/// `Evidence` is what has been counted for one [`Question`].
#[derive(Default)]
struct Evidence {
    by_spot: BTreeMap<Spot, Counts>,
    /// The size and the id of each of the largest hands that show the sign.
    examples: Vec<(Chips, (u32, u64))>,
}

/// `FlowSums` add up what the bot with the lower index lost to the other, in big blinds.
#[derive(Default)]
struct FlowSums {
    hands: u64,
    sum: f64,
    squares: f64,
}

#[derive(Default)]
struct Search {
    hands: u64,
    waiting: Vec<SeenHand>,
    flows: BTreeMap<[usize; 2], FlowSums>,
    /// What each bot did in each spot, whoever was there.
    overall: HashMap<(usize, Sign, Spot), Counts>,
    evidence: BTreeMap<Question, Evidence>,
}

impl Search {
    fn add(&mut self, hand: SeenHand) {
        self.hands += 1;
        self.add_flows(&hand);
        self.waiting.push(hand);
        if self.waiting.len() == HANDS_PER_CHUNK {
            self.judge_waiting();
        }
    }

    /// Each seat's winnings are taken to come from the others in proportion to what they put into the pot.
    fn add_flows(&mut self, hand: &SeenHand) {
        let end = Replay::after(&hand.record.setup, &hand.record.events);
        let put_in = end.seats().iter().map(|seat| seat.put_in as f64).collect_vec();
        let pot = put_in.iter().sum::<f64>().max(1.0);
        let won = |seat: usize| hand.winnings[seat].corrected / hand.unit as f64;
        for [one, other] in (0..hand.bots.len()).sorted_by_key(|&seat| hand.bots[seat]).array_combinations() {
            let flow = (won(other) * put_in[one] - won(one) * put_in[other]) / pot;
            let sums = self.flows.entry([hand.bots[one], hand.bots[other]]).or_default();
            sums.hands += 1;
            sums.sum += flow;
            sums.squares += flow * flow;
        }
    }

    fn judge_waiting(&mut self) {
        let hands = std::mem::take(&mut self.waiting);
        let observations: Vec<_> = hands.par_iter().map(observe).collect();
        for (hand, observations) in hands.iter().zip(observations) {
            observations.iter().for_each(|observation| self.count(hand, observation));
        }
    }

    fn count(&mut self, hand: &SeenHand, observation: &Observation) {
        let &Observation { seat, sign, spot, is_shown, size, ref opponents } = observation;
        let bot = hand.bots[seat];
        self.overall.entry((bot, sign, spot)).or_default().add(is_shown);
        for &(other, role) in opponents {
            let question = Question { bot, partner: hand.bots[other], sign, role };
            let Evidence { by_spot, examples } = self.evidence.entry(question).or_default();
            by_spot.entry(spot).or_default().add(is_shown);
            if is_shown && examples.iter().all(|(_, id)| *id != hand.id) {
                examples.insert(examples.partition_point(|&(larger, _)| larger >= size), (size, hand.id));
                examples.truncate(EXAMPLES);
            }
        }
    }

    fn finish(mut self) -> Collusion {
        self.judge_waiting();
        // Every question is a chance of a false alarm, so each gets an equal part of what is allowed.
        let least_score =
            Normal::standard().inverse_cdf(1.0 - FALSE_ALARMS / self.evidence.len().max(1) as f64);
        let compared = self.evidence.iter().map(|(question, evidence)| {
            let spots = evidence.by_spot.iter().map(|(&spot, &with_partner)| {
                [with_partner, self.overall[&(question.bot, question.sign, spot)].without(with_partner)]
            });
            (question, evidence, Comparison::new(spots, question.sign.honest_odds_ratio()))
        });
        let suspicions = compared
            .filter(|(_, _, comparison)| comparison.score > least_score)
            .sorted_by(|a, b| b.2.score.total_cmp(&a.2.score))
            .unique_by(|(question, ..)| (question.bot, question.partner))
            .map(|(&Question { bot, partner, sign, .. }, evidence, comparison)| Suspicion {
                bot,
                partner,
                sign,
                share_with_partner: comparison.shares[0],
                share_with_others: comparison.shares[1],
                decisions: comparison.decisions,
                hands: evidence.examples.iter().map(|&(_, id)| id).collect(),
            });
        let flows = self.flows.iter().map(|(&pair, sums)| sums.flow(pair));
        let rate = |flow: &ChipFlow| flow.rate.per_100.unwrap_or(0.0);
        let flows = flows.sorted_by(|a, b| rate(b).total_cmp(&rate(a))).collect();
        Collusion { hands: self.hands, flows, suspicions: suspicions.collect() }
    }
}

impl FlowSums {
    fn flow(&self, [lower, higher]: [usize; 2]) -> ChipFlow {
        let count = self.hands as f64;
        let mean = self.sum / count;
        let error = ((self.squares / count - mean * mean).max(0.0) / (count - 1.0)).sqrt();
        let rate = Rate {
            per_100: Some(100.0 * mean.abs()),
            margin: (self.hands > 1).then_some(100.0 * Z_95 * error),
        };
        let (from, to) = if mean < 0.0 { (higher, lower) } else { (lower, higher) };
        ChipFlow { from, to, hands: self.hands, rate }
    }
}
