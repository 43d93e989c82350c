//! Which shard plays what. Every shard works this out by itself, from the settings alone.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, HashMap, VecDeque},
};

use felt_arena_referee::{
    plan::{LegId, MatchPlan, Plan, ShardLegs, TournamentRef},
    record::WINDOW,
    settings::{BotCommand, FormatSettings, Prizes, Settings},
};
use felt_arena_runner::run::RunSetup;
use felt_arena_text::{InputError, quoted};

pub const MAX_SHARDS: u32 = 10_000;

pub struct Split {
    /// What one shard must play all of, each with a measure of its length. The longest is first.
    bundles: Vec<(u64, ShardLegs)>,
    /// The legs that may be cut, each with its deals.
    loose: Vec<(LegId, u64)>,
    /// Why there cannot be more shards than [`most`](Self::most).
    pub limit: &'static str,
}

/// What keeps legs in one shard.
#[derive(PartialEq, Eq, Hash)]
enum Tie {
    Persistent(usize),
    Event(usize),
}

impl Split {
    pub fn of(RunSetup { settings, bots_place, .. }: &RunSetup) -> Result<Self, InputError> {
        if let Some(bot) = settings.bots.iter().find(|bot| bot.run == BotCommand::Remote) {
            return Err(InputError(format!(
                "{}: {} is remote, and cannot follow the shards from machine to machine; give it a command, or play on \
                 one machine",
                bots_place,
                quoted(&bot.name)
            )));
        }
        let (mut loose, mut whole) = (Vec::new(), Vec::new());
        let (mut leaders, mut first_with) = (Vec::new(), HashMap::new());
        for match_plan in &Plan::new(settings, &[]).matches {
            let may_be_cut = settings.format == FormatSettings::Ladder
                && match_plan.bots.iter().all(|&bot| settings.bots[bot].stateless);
            let length = TournamentRef::find(settings, match_plan.number)
                .map_or(match_plan.deals, |this| this.event.bots.len().max(1) as u64);
            for leg in (1..=match_plan.legs).map(|leg| LegId { match_number: match_plan.number, leg }) {
                if may_be_cut {
                    loose.push((leg, match_plan.deals));
                    continue;
                }
                let this = whole.len();
                whole.push((leg, match_plan.deals, length));
                leaders.push(this);
                for tie in ties(settings, match_plan) {
                    let other = *first_with.entry(tie).or_insert(this);
                    let [a, b] = [other, this].map(|leg| leader(&mut leaders, leg));
                    leaders[a.max(b)] = a.min(b);
                }
            }
        }
        let mut bundles: BTreeMap<usize, (u64, ShardLegs)> = BTreeMap::new();
        for (this, (leg, deals, length)) in whole.into_iter().enumerate() {
            let bundle = bundles.entry(leader(&mut leaders, this)).or_default();
            bundle.0 += length;
            bundle.1.insert(leg, 0..deals);
        }
        let mut bundles: Vec<_> = bundles.into_values().collect();
        bundles.sort_by_key(|(length, _)| Reverse(*length));
        let limit = match settings.format {
            FormatSettings::Ring { .. } => "a ring game is played in one piece",
            FormatSettings::Tournament { .. } => {
                "an event's repetitions stay together, as do events that share tickets or a persistent bot"
            }
            _ if !first_with.is_empty() => "all the matches of a persistent bot stay together",
            _ if !bundles.is_empty() => "a leg is cut only if all its bots are `stateless`",
            _ => "a leg is cut only every 1,024 deals",
        };
        Ok(Self { bundles, loose, limit })
    }

    fn windows(&self) -> u64 {
        self.loose.iter().map(|(_, deals)| deals.div_ceil(WINDOW)).sum()
    }

    /// The most shards that all have something to play.
    pub fn most(&self) -> u32 {
        (self.bundles.len() as u64 + self.windows()).min(MAX_SHARDS.into()) as u32
    }

    /// The ranges of a leg that is cut go to the shards in their order, which a merge relies on.
    pub fn shares(&self, shards: u32) -> Vec<ShardLegs> {
        let mut shares = vec![(0, ShardLegs::new()); shards as usize];
        let mut lightest: BinaryHeap<_> = (0..shares.len()).map(|shard| Reverse((0, shard))).collect();
        for (length, legs) in &self.bundles {
            let mut next = lightest.peek_mut().expect("there is a shard");
            let (load, share) = &mut shares[next.0.1];
            *load += length;
            share.extend(legs.clone());
            next.0.0 = *load;
        }
        self.pour(&mut shares);
        shares.into_iter().map(|(_, share)| share).collect()
    }

    /// Fills the shards up to one level with the legs that may be cut.
    fn pour(&self, shares: &mut [(u64, ShardLegs)]) {
        let mut loads: Vec<u64> = shares.iter().map(|(load, _)| *load).collect();
        loads.sort_unstable();
        let mut sum: u64 = self.loose.iter().map(|(_, deals)| deals).sum();
        let levels = (1..).zip(loads).map(|(filled, load)| {
            sum += load;
            sum.div_ceil(filled)
        });
        let level = levels.min().unwrap_or(0);

        let mut legs: VecDeque<_> = self.loose.iter().map(|&(leg, deals)| (leg, 0..deals)).collect();
        let mut idle = shares.iter().filter(|(_, share)| share.is_empty()).count() as u64;
        let (mut windows, mut due, mut poured, count) = (self.windows(), 0u64, 0, shares.len());
        for (number, (load, share)) in (1..).zip(shares) {
            idle -= u64::from(share.is_empty());
            due = if number == count { u64::MAX } else { due + level.saturating_sub(*load) };
            while let Some((leg, rest)) = legs.front_mut() {
                let (left, room) = (rest.end - rest.start, due.saturating_sub(poured));
                let step = left.min(WINDOW);
                let wanted = if room >= left { left.div_ceil(WINDOW) } else { (room + step / 2) / step };
                // No shard goes empty while another has two windows.
                let taken = wanted.min(windows.saturating_sub(idle)).max(share.is_empty().into());
                if taken == 0 {
                    break;
                }
                let deals = left.min(taken * WINDOW);
                share.insert(*leg, rest.start..rest.start + deals);
                (rest.start, poured, windows) =
                    (rest.start + deals, poured + deals, windows - deals.div_ceil(WINDOW));
                if legs.pop_front_if(|(_, rest)| rest.is_empty()).is_none() {
                    break;
                }
            }
        }
    }
}

fn ties(settings: &Settings, match_plan: &MatchPlan) -> Vec<Tie> {
    let (mut ties, mut bots) = (Vec::new(), &match_plan.bots);
    if let Some(TournamentRef { event, event_index, .. }) = TournamentRef::find(settings, match_plan.number) {
        bots = &event.bots;
        ties.push(Tie::Event(event_index));
        if let Prizes::Tickets { to, .. } = event.prizes {
            ties.push(Tie::Event(to));
        }
    }
    ties.extend(bots.iter().filter(|&&bot| settings.bots[bot].persistent).map(|&bot| Tie::Persistent(bot)));
    ties
}

/// The first of the legs that are tied to this one.
fn leader(leaders: &mut [usize], mut leg: usize) -> usize {
    while leaders[leg] != leg {
        leaders[leg] = leaders[leaders[leg]];
        leg = leaders[leg];
    }
    leg
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_deal_is_played_once_and_the_shards_are_even(
            mut whole in vec(1..9000u64, 0..6),
            loose in vec(1..40_000u64, 0..6),
            shards in 1..40u32,
        ) {
            whole.sort_by_key(|&deals| Reverse(deals));
            let legs: Vec<_> =
                (1..).zip([&whole[..], &loose].concat()).map(|(leg, deals)| (LegId { match_number: 1, leg }, deals)).collect();
            let (bundled, loose) = legs.split_at(whole.len());
            let bundles = bundled.iter().map(|&(leg, deals)| (deals, ShardLegs::from([(leg, 0..deals)]))).collect();
            let split = Split { bundles, loose: loose.to_vec(), limit: "" };
            let shares = split.shares(shards);

            for (leg, deals) in &legs {
                let mut next = 0;
                for range in shares.iter().filter_map(|share| share.get(leg)) {
                    prop_assert!(range.start == next && next.is_multiple_of(WINDOW) && !range.is_empty());
                    next = range.end;
                }
                prop_assert_eq!(next, *deals);
            }
            prop_assert_eq!(shares.iter().take_while(|share| !share.is_empty()).count() as u32, shards.min(split.most()));
            let mean = legs.iter().map(|(_, deals)| deals).sum::<u64>() / u64::from(shards);
            let most = mean + whole.first().unwrap_or(&0) + 2 * WINDOW;
            prop_assert!(shares.iter().all(|share| share.values().map(|range| range.end - range.start).sum::<u64>() <= most));
        }
    }
}
