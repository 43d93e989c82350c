//! Checks the forfeits and the restarts of a match or an event.
//!
//! A crash leaves its trace in several places: a row in `forfeits` or `restarts`, a fault, an input to the format if it
//! is a forfeit, and a mark on each hand in which the referee played for the bot. These must all name the same player.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{bail, ensure};
use felt_arena_engine::{Action, Seat};
use felt_arena_proto::v1::FaultCode;
use felt_arena_referee::{
    formats::Job,
    plan::MatchPlan,
    play::Forfeit,
    record::{ForfeitRecord, HandRecord, HandSource, RestartRecord, StoredPlay, fault_code, fault_name},
};
use felt_arena_store::RunReader;
use felt_arena_text::quoted;

/// A player in one job, which goes by the number of its leg.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PlayerInLeg {
    player: usize,
    leg: u32,
}

impl PlayerInLeg {
    fn of(crash: &ForfeitRecord) -> Self {
        Self { player: crash.player, leg: crash.leg.leg }
    }
}

/// A hand that a restart lists as given up.
struct ListedHand {
    player: usize,
    from_event: usize,
}

/// All that a store says of the crashes in the jobs that begin with one match.
#[derive(Default)]
pub(super) struct Crashes {
    forfeits: Vec<ForfeitRecord>,
    restarts: Vec<RestartRecord>,
    /// The key is the number of a match and of a hand.
    given_up: BTreeMap<(u32, u64), Vec<ListedHand>>,
    /// The forfeits that reached the format. A leg that was played in shards may have several for one player.
    inputs: BTreeMap<PlayerInLeg, Vec<Forfeit>>,
    ended_legs: BTreeSet<u32>,
    /// The first hand in which the referee played for a player, and which that player had not given up.
    played_for: BTreeMap<PlayerInLeg, u64>,
    /// A player, and a hand that it is said to have given up but played itself, or was not in.
    not_given_up: Option<(usize, u64)>,
    /// A stop may come between two traces of a crash, so a run that was resumed need not have them all.
    was_resumed: bool,
}

impl Crashes {
    pub fn read(run: &RunReader, matches: &[MatchPlan]) -> anyhow::Result<Self> {
        let mut crashes = Self { was_resumed: run.was_resumed()?, ..Self::default() };
        for match_plan in matches {
            crashes.forfeits.extend(run.forfeits(match_plan)?);
            crashes.restarts.extend(run.restarts(match_plan)?);
        }
        for restart in &crashes.restarts {
            for hand in &restart.given_up {
                let listed = ListedHand { player: restart.crash.player, from_event: hand.from_event };
                crashes.given_up.entry((hand.match_number, hand.hand)).or_default().push(listed);
            }
        }
        Ok(crashes)
    }

    pub fn add_job(&mut self, job: &Job, stored: &StoredPlay) {
        let leg = job.first_leg.leg;
        self.ended_legs.extend(stored.is_whole.then_some(leg));
        for (player, forfeit) in stored.inputs.iter().filter_map(|(_, input)| Forfeit::of_input(input)) {
            self.inputs.entry(PlayerInLeg { player: player as usize, leg }).or_default().push(forfeit);
        }
    }

    pub fn add_hand(&mut self, match_plan: &MatchPlan, hand: u64, record: &HandRecord) {
        let listed = self.given_up.remove(&(match_plan.number, hand)).unwrap_or_default();
        for &ListedHand { player, from_event } in &listed {
            let seat = record.players.iter().position(|&seated| seated as usize == player);
            if !seat.is_some_and(|seat| is_given_up(record, seat, from_event)) {
                self.not_given_up.get_or_insert((player, hand));
            }
        }
        for (seat, &player) in record.players.iter().enumerate() {
            let player = player as usize;
            if record.has_forfeited(seat) && listed.iter().all(|listed| listed.player != player) {
                self.played_for.entry(PlayerInLeg { player, leg: match_plan.locate(hand).0 }).or_insert(hand);
            }
        }
    }

    /// Compares the traces, once all the jobs and hands of the `matches` have been added.
    pub fn check(&self, run: &RunReader, matches: &[MatchPlan]) -> anyhow::Result<()> {
        let names: Vec<String> = run.names(&matches[0]).into_iter().map(quoted).collect();
        self.check_forfeits(&matches[0], &names)?;
        self.check_played_for(run, matches, &names)?;
        self.check_restarts(run, &matches[0], &names)?;
        if self.ended_legs.len() == matches[0].legs as usize {
            self.check_faults(run, matches, &names)?;
        }
        Ok(())
    }

    fn has_forfeit(&self, who: PlayerInLeg) -> bool {
        self.forfeits.iter().any(|forfeit| PlayerInLeg::of(forfeit) == who)
    }

    /// Checks that the stored forfeits are those that reached the format.
    fn check_forfeits(&self, first: &MatchPlan, names: &[String]) -> anyhow::Result<()> {
        for stored in &self.forfeits {
            let who @ PlayerInLeg { player, leg } = PlayerInLeg::of(stored);
            let is_stored_one = |forfeit: &Forfeit| {
                let due = forfeit.to_record(player as u32, first.leg(leg), None);
                due.leg == stored.leg
                    && due.hand == stored.hand
                    && due.code == stored.code
                    && due.detail == stored.detail
            };
            let is_borne_out = match self.inputs.get(&who) {
                Some(inputs) => inputs.iter().any(is_stored_one),
                None => self.was_resumed && self.played_for.contains_key(&who),
            };
            ensure!(is_borne_out, "play does not bear out the forfeit of {} in leg {leg}", names[player]);
        }
        // A forfeit is stored only when its job ends.
        for &who in self.inputs.keys().filter(|who| self.ended_legs.contains(&who.leg)) {
            ensure!(
                self.has_forfeit(who),
                "{} forfeited leg {}, and that is not stored",
                names[who.player],
                who.leg
            );
        }
        Ok(())
    }

    /// Checks that the referee played only for bots that were gone.
    fn check_played_for(
        &self,
        run: &RunReader,
        matches: &[MatchPlan],
        names: &[String],
    ) -> anyhow::Result<()> {
        for (&who, hand) in &self.played_for {
            // An event goes on without a remote bot that has not come.
            let may_be_absent = !run.settings.format.rules().has_independent_hands()
                && run.settings.bots[matches[0].bots[who.player]].is_remote();
            // The hands of one of an event's tournaments may be stored before the inputs of the event.
            let may_be_ahead = matches.len() > 1 && !self.ended_legs.contains(&who.leg);
            ensure!(
                self.has_forfeit(who) || self.inputs.contains_key(&who) || may_be_absent || may_be_ahead,
                "the referee played for {} in hand {hand}, and no forfeit or restart says why",
                names[who.player]
            );
        }
        Ok(())
    }

    fn check_restarts(&self, run: &RunReader, first: &MatchPlan, names: &[String]) -> anyhow::Result<()> {
        let is_remote = |player: usize| run.settings.bots[first.bots[player]].is_remote();
        for RestartRecord { crash, given_up, .. } in &self.restarts {
            let mut hands = given_up.iter().map(|given_up| given_up.hand).chain(crash.hand);
            ensure!(
                hands.all(|hand| hand > 0 && first.locate(hand).0 == crash.leg.leg),
                "a restart of {} names a hand that is not in its leg",
                names[crash.player]
            );
            let is_a_crash =
                matches!(fault_code(&crash.code), Some(FaultCode::Disconnected | FaultCode::Unresponsive));
            ensure!(
                is_a_crash && run.settings.restart_limit() > 0 && !is_remote(crash.player),
                "the settings do not allow the restart of {}",
                names[crash.player]
            );
        }
        // After a stop, the hands that were in play may be dealt anew, with other players or from other decks.
        if let Some((player, hand)) = self.not_given_up.filter(|_| !self.was_resumed) {
            bail!("a restart says that {} gave up hand {hand}, and it did not", names[player]);
        }
        Ok(())
    }

    /// Checks that each player has one fault of the right kind for each of its crashes, and no more.
    fn check_faults(&self, run: &RunReader, matches: &[MatchPlan], names: &[String]) -> anyhow::Result<()> {
        let mut kinds: BTreeMap<(usize, String), CrashCounts> = BTreeMap::new();
        for match_plan in matches {
            for row in run.faults(match_plan)? {
                if row.ends_the_stream() {
                    let counts = kinds.entry((row.player, row.code)).or_default();
                    counts.faults = counts.faults.saturating_add(row.count);
                }
            }
        }
        for RestartRecord { crash, .. } in &self.restarts {
            kinds.entry((crash.player, crash.code.clone())).or_default().restarts += 1;
        }
        for (who, forfeits) in &self.inputs {
            for forfeit in forfeits {
                let counts = kinds.entry((who.player, fault_name(forfeit.code))).or_default();
                counts.forfeits += 1;
                counts.is_played_for |= self.played_for.contains_key(who);
            }
        }
        let has_remote_bot = matches[0].bots.iter().any(|&bot| run.settings.bots[bot].is_remote());
        for ((player, code), CrashCounts { faults, restarts, forfeits, is_played_for }) in kinds {
            let is_in_step = if self.was_resumed {
                // The unfinished hands of a job with a remote bot are lost at a stop, and their faults with them.
                restarts <= faults || has_remote_bot
            } else {
                // A shard may have been resumed, and format 1 has no fault for a crash during the replay.
                faults == restarts + forfeits
                    || (is_played_for && (restarts..restarts + forfeits).contains(&faults))
            };
            ensure!(
                is_in_step,
                "the `{code}` faults of {} do not match its forfeits and restarts",
                names[player]
            );
        }
        Ok(())
    }
}

/// The traces of one player's crashes of one kind.
#[derive(Default)]
struct CrashCounts {
    faults: u64,
    restarts: u64,
    forfeits: u64,
    /// Whether the referee played for the player in a leg that it forfeited.
    is_played_for: bool,
}

/// Returns whether a seat's bot made none of its decisions from this event on.
fn is_given_up(record: &HandRecord, seat: Seat, from_event: usize) -> bool {
    let has_timed_out = |event| {
        record.faults_at(event).any(|found| found.seat == seat && found.fault.code == FaultCode::Timeout)
    };
    let mut later =
        record.decisions().filter(|decision| decision.seat == seat && decision.event >= from_event);
    // Declarations are recorded together, so one that the bot made itself may have a later index than its turn had.
    record.has_forfeited(seat)
        || later
            .all(|decision| matches!(decision.action, Action::Declare(_)) || has_timed_out(decision.event))
}
