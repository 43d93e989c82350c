//! Decides which bots may start a match on the ladder now, and how many matches there is room for.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::{
    Host,
    lineups::{Candidate, LineupRules, choose_lineups},
    play::{InPlay, PlayKind},
};

/// A long match mostly waits for one bot, so up to this many of them do not count against `--jobs`.
const LONG_MATCHES_BESIDE_JOBS: usize = 4;

/// A `Precedence` says whose matches are being chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precedence {
    /// The owners that are within their share of the host's time go first.
    WithinShare,
    /// The others get the room that is left.
    Everyone,
}

impl Host {
    /// Returns how many more matches with a launched bot may be started.
    pub(super) fn launches_left(&self, precedence: Precedence) -> usize {
        // An event that is a ladder has every job.
        if self.in_play.values().any(|play| matches!(play.kind, PlayKind::Event { is_ladder: true, .. })) {
            return 0;
        }
        let launched = self
            .in_play
            .values()
            .filter(|play| !matches!(play.kind, PlayKind::Event { .. }) && play.has_launched_bot());
        let long_time = self.fair_share.long_time();
        let long = launched.clone().filter(|play| play.started.elapsed() > long_time).count();
        let uncounted =
            if precedence == Precedence::WithinShare { long.min(LONG_MATCHES_BESIDE_JOBS) } else { 0 };
        (self.parallel_jobs + uncounted).saturating_sub(launched.count())
    }

    /// Returns the number of matches that each owner is in. A long match counts only for the bot that makes it long.
    fn matches_by_owner(&self) -> HashMap<&str, usize> {
        let long_time = self.fair_share.long_time();
        let counts_for = |play: &InPlay, player: usize| {
            let name = &play.settings.bots[play.bots[player]].name;
            let taken = self.launcher.time_taken(name).saturating_sub(play.time_taken_before[player]);
            play.started.elapsed() <= long_time || taken > play.started.elapsed() / 3
        };
        let seats =
            self.ladder_matches().flat_map(|play| (0..play.bots.len()).map(move |player| (play, player)));
        let counted = seats.filter(|&(play, player)| counts_for(play, player));
        counted.map(|(play, player)| play.settings.bots[play.bots[player]].owner()).counts()
    }

    fn ladder_matches(&self) -> impl Iterator<Item = &InPlay> {
        self.in_play.values().filter(|play| play.kind == PlayKind::Match)
    }

    /// Returns the most useful lineups among the free bots, leaving out those that are `registered` for an event.
    pub(super) fn next_lineups(
        &self,
        registered: &HashSet<String>,
        precedence: Precedence,
    ) -> Vec<Vec<usize>> {
        let settings = &self.entrants.settings;
        let unregistered = self.entrants.by_name.iter().filter(|(name, _)| !registered.contains(*name));
        let available = unregistered
            .filter(|(_, entrant)| entrant.is_available_for(&settings.game) && !entrant.is_resting());
        let mut candidates = available
            .map(|(_, entrant)| Candidate {
                bot: entrant.bot,
                owner: settings.bots[entrant.bot].owner(),
                is_launched: entrant.is_launched,
                idle_time: entrant.idle_time(),
                hands: self.served.career(entrant.bot).hands,
            })
            .collect_vec();
        let owners: HashSet<&str> = candidates.iter().map(|candidate| candidate.owner).collect();
        let past_their_share = self.fair_share.past_their_share(&owners);
        match precedence {
            Precedence::WithinShare => {
                candidates.retain(|candidate| !past_their_share.contains(candidate.owner))
            }
            Precedence::Everyone if past_their_share.is_empty() => return Vec::new(),
            Precedence::Everyone => {}
        }
        // A launched bot may be stuck, so it gets no further match while its owner has its share of the seats.
        let most_matches = (self.parallel_jobs * settings.game.seats).div_ceil(owners.len().max(1));
        let matches_by_owner = self.matches_by_owner();
        candidates.retain(|bot| !bot.is_launched || matches_by_owner.get(bot.owner) < Some(&most_matches));

        let rules = LineupRules {
            seats: settings.game.seats,
            keeps_owners_apart: self.entrants.keeps_owners_apart(),
            launches_left: self.launches_left(precedence),
        };
        let pairs_in_play: HashSet<[usize; 2]> =
            self.ladder_matches().flat_map(|play| play.bots.iter().copied().array_combinations()).collect();
        choose_lineups(&candidates, rules, |one, other| {
            self.pairing_value(one, other)
                .filter(|_| !pairs_in_play.contains(&[one.min(other), one.max(other)]))
        })
    }

    /// Returns what a match would take off the variance of a pairing's mean result, unless it has played enough.
    fn pairing_value(&self, one: usize, other: usize) -> Option<f64> {
        let settings = &self.entrants.settings;
        let hands = self.served.shared_hands(one, other);
        let variance =
            if settings.game.seats == 2 { self.served.variance(one, other) } else { 1.0 / hands as f64 };
        let is_wanted = hands < settings.hands * u64::from(settings.repetitions);
        is_wanted.then(|| variance * (settings.hands as f64 / (hands + settings.hands) as f64))
    }
}
