//! Decides which shard plays what. Every shard works this out by itself, from the settings alone.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};

use felt_arena_referee::{
    plan::{LegId, MatchPlan, Plan, ShardLegs},
    record::WINDOW,
    settings::{FormatSettings, Prizes, Settings},
};
use felt_arena_runner::run::RunSetup;
use felt_arena_text::{InputError, counted, quoted};
use itertools::Itertools;

pub const MAX_SHARDS: u32 = 10_000;
const DEFAULT_SHARDS: u32 = 16;

/// A `WorkSplit` is a run's work in the smallest pieces that a shard can take.
pub struct WorkSplit {
    /// The groups of legs that one shard must play all of. The longest is first.
    groups: Vec<LegGroup>,
    /// The legs that may be cut after any window of deals, each with its number of deals.
    cuttable: Vec<(LegId, u64)>,
    /// The reason that there cannot be more shards than [`most_shards`](Self::most_shards).
    pub limit: &'static str,
}

/// A `LegGroup` is legs that are played on one machine.
#[derive(Clone, Default)]
struct LegGroup {
    /// A measure of the work, which counts deals, or in tournaments entrants.
    length: u64,
    legs: ShardLegs,
    state: HashSet<SharedState>,
}

impl LegGroup {
    fn join(mut self, other: Self) -> Self {
        self.length += other.length;
        self.legs.extend(other.legs);
        self.state.extend(other.state);
        self
    }
}

/// Legs that have a `SharedState` in common must be in one shard. Each variant holds an index in the settings.
#[derive(Clone, PartialEq, Eq, Hash)]
enum SharedState {
    PersistentBot(usize),
    Event(usize),
}

impl WorkSplit {
    pub fn new(RunSetup { settings, bots_location, .. }: &RunSetup) -> Result<Self, InputError> {
        if let Some(name) = settings.bots.iter().find(|bot| bot.is_remote()).map(|bot| quoted(&bot.name)) {
            let cause = format!("{name} is remote, and cannot follow the shards from machine to machine");
            return Err(InputError(format!(
                "{bots_location}: {cause}; give it a command, or play on one machine"
            )));
        }
        let rules = settings.format.rules();
        let mut cuttable = Vec::new();
        let mut groups = Vec::new();
        let mut sharing: Vec<LegGroup> = Vec::new();
        for match_plan @ &MatchPlan { number, deals, .. } in &Plan::new(settings, &[]).matches {
            let is_stateless = match_plan.bots.iter().all(|&bot| settings.bots[bot].stateless);
            let length = rules.tournament(number).map_or(deals, |found| found.event.bots.len().max(1) as u64);
            for leg in (1..=match_plan.legs).map(|leg| match_plan.leg(leg)) {
                let state = shared_state(settings, match_plan);
                let group = LegGroup { length, legs: [(leg, 0..deals)].into(), state };
                if is_stateless && rules.has_independent_hands() {
                    cuttable.push((leg, deals));
                } else if group.state.is_empty() {
                    groups.push(group);
                } else {
                    let related = sharing.extract_if(.., |other| !other.state.is_disjoint(&group.state));
                    let joined = related.reduce(LegGroup::join).unwrap_or_default().join(group);
                    sharing.push(joined);
                }
            }
        }
        let limit = match settings.format {
            FormatSettings::Ring(_) => "a ring game is played in one piece",
            FormatSettings::Tournament(_) => {
                "an event's repetitions stay together, as do events that share tickets or a persistent bot"
            }
            FormatSettings::Ladder if !sharing.is_empty() => {
                "all the matches of a persistent bot stay together"
            }
            FormatSettings::Ladder if !groups.is_empty() => {
                "a leg is cut only if all its bots are `stateless`"
            }
            FormatSettings::Ladder => "a leg is cut only every 1,024 deals",
        };
        groups.extend(sharing);
        groups.sort_by_key(|group| (Reverse(group.length), group.legs.keys().next().copied()));
        Ok(Self { groups, cuttable, limit })
    }

    fn cuttable_windows(&self) -> u64 {
        self.cuttable.iter().map(|(_, deals)| deals.div_ceil(WINDOW)).sum()
    }

    /// Returns the most shards that would all have something to play.
    pub fn most_shards(&self) -> u32 {
        (self.groups.len() as u64 + self.cuttable_windows()).min(MAX_SHARDS.into()) as u32
    }

    /// Returns the number of shards to make, and tells the user why if that is fewer than were `wanted`.
    pub fn shard_count(&self, wanted: Option<u32>) -> u32 {
        let wanted = wanted.unwrap_or(DEFAULT_SHARDS);
        let most = self.most_shards();
        if wanted > most {
            tracing::info!("This work makes only {}: {}.", counted(most.into(), "shard"), self.limit);
        }
        wanted.min(most)
    }

    /// Returns what each of `count` shards plays. The parts of a leg that is cut go to the shards in their order, which
    /// a merge relies on.
    pub fn legs_by_shard(&self, count: u32) -> Vec<ShardLegs> {
        let mut shards = vec![LegGroup::default(); count as usize];
        let mut by_length: BinaryHeap<_> = (0..shards.len()).map(|shard| Reverse((0, shard))).collect();
        for group in &self.groups {
            let Reverse((_, shortest)) = by_length.pop().expect("there is at least one shard");
            shards[shortest] = std::mem::take(&mut shards[shortest]).join(group.clone());
            by_length.push(Reverse((shards[shortest].length, shortest)));
        }
        self.add_cuttable_legs(&mut shards);
        shards.into_iter().map(|shard| shard.legs).collect()
    }

    /// Returns the length that the shortest shards reach when all the cuttable deals are shared among them.
    fn target_length(&self, shards: &[LegGroup]) -> u64 {
        let mut total: u64 = self.cuttable.iter().map(|(_, deals)| deals).sum();
        let means = (1..).zip(shards.iter().map(|shard| shard.length).sorted()).map(|(count, length)| {
            total += length;
            total.div_ceil(count)
        });
        means.min().unwrap_or(0)
    }

    /// Gives each shard in turn whole windows of the cuttable legs, until it is closest to the target length.
    fn add_cuttable_legs(&self, shards: &mut [LegGroup]) {
        let target = self.target_length(shards);
        let last_shard = shards.len() - 1;
        let mut queue: VecDeque<_> = self.cuttable.iter().map(|&(leg, deals)| (leg, 0..deals)).collect();
        let mut windows_left = self.cuttable_windows();
        let mut later_empty_shards = shards.iter().filter(|shard| shard.legs.is_empty()).count() as u64;
        // These count over all the shards so far, so that errors of rounding do not add up.
        let mut deals_due = 0;
        let mut deals_given = 0;
        for (index, LegGroup { length, legs, .. }) in shards.iter_mut().enumerate() {
            later_empty_shards -= u64::from(legs.is_empty());
            deals_due =
                if index == last_shard { u64::MAX } else { deals_due + target.saturating_sub(*length) };
            while let Some((leg, rest)) = queue.front_mut() {
                let left = rest.end - rest.start;
                let room = deals_due.saturating_sub(deals_given);
                let step = left.min(WINDOW);
                let wanted = if room >= left { left.div_ceil(WINDOW) } else { (room + step / 2) / step };
                // No shard goes empty while another has two windows.
                let spare = windows_left.saturating_sub(later_empty_shards);
                let deals = left.min(wanted.min(spare).max(legs.is_empty().into()) * WINDOW);
                if deals == 0 {
                    break;
                }
                legs.insert(*leg, rest.start..rest.start + deals);
                rest.start += deals;
                deals_given += deals;
                windows_left -= deals.div_ceil(WINDOW);
                if queue.pop_front_if(|(_, rest)| rest.is_empty()).is_none() {
                    break;
                }
            }
        }
    }
}

/// Returns all that a match's legs have in common with other legs.
fn shared_state(settings: &Settings, match_plan: &MatchPlan) -> HashSet<SharedState> {
    let tournament = settings.format.rules().tournament(match_plan.number);
    let bots = tournament.map_or(&match_plan.bots, |tournament| &tournament.event.bots);
    let persistent = bots.iter().copied().filter(|&bot| settings.bots[bot].persistent);
    let mut state: HashSet<_> = persistent.map(SharedState::PersistentBot).collect();
    if let Some(tournament) = tournament {
        state.insert(SharedState::Event(tournament.event_index));
        if let Prizes::Tickets { to, .. } = tournament.event.prizes {
            state.insert(SharedState::Event(to));
        }
    }
    state
}

#[cfg(test)]
mod tests {
    use felt_arena_referee::plan::hands_in;
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_deal_is_played_once_and_the_shards_are_even(
            mut whole in vec(1..9000u64, 0..6),
            cuttable in vec(1..40_000u64, 0..6),
            shards in 1..40u32,
        ) {
            whole.sort_by_key(|&deals| Reverse(deals));
            let ids = (1..).map(|leg| LegId { match_number: 1, leg });
            let legs: Vec<_> = ids.zip([&whole[..], &cuttable].concat()).collect();
            let (whole_legs, cuttable) = legs.split_at(whole.len());
            let group = |&(leg, deals): &(LegId, u64)| {
                LegGroup { length: deals, legs: [(leg, 0..deals)].into(), state: HashSet::new() }
            };
            let groups = whole_legs.iter().map(group).collect();
            let split = WorkSplit { groups, cuttable: cuttable.to_vec(), limit: "" };
            let by_shard = split.legs_by_shard(shards);

            for (leg, deals) in &legs {
                let mut next = 0;
                for range in by_shard.iter().filter_map(|legs| legs.get(leg)) {
                    prop_assert!(range.start == next && next.is_multiple_of(WINDOW) && !range.is_empty());
                    next = range.end;
                }
                prop_assert_eq!(next, *deals);
            }
            let busy_shards = by_shard.iter().take_while(|legs| !legs.is_empty()).count();
            prop_assert_eq!(busy_shards as u32, shards.min(split.most_shards()));
            let mean = legs.iter().map(|(_, deals)| deals).sum::<u64>() / u64::from(shards);
            let most = mean + whole.first().unwrap_or(&0) + 2 * WINDOW;
            prop_assert!(by_shard.iter().all(|legs| hands_in(legs) <= most));
        }
    }
}
