//! What bots are told of a tournament.

use felt_arena_engine::{Chips, Stakes};
use felt_arena_proto::v1 as proto;

use crate::{
    plan::{MatchPlan, TournamentRef},
    record::{HandRecord, HandSource, RoomEvent, WINDOW},
    settings::{EventSettings, LevelLength},
};

fn stakes(Stakes { small_blind, big_blind, ante, big_blind_ante, .. }: Stakes) -> Option<proto::Stakes> {
    Some(proto::Stakes { small_blind, big_blind, ante, big_blind_ante })
}

/// Returns the view before anyone has entered.
pub(super) fn opening(number: u32, event: &EventSettings, players: usize) -> proto::Tournament {
    let mut view = proto::Tournament {
        number,
        stacks: vec![0; players],
        tickets: event.tickets() as u32,
        ..Default::default()
    };
    set_level(&mut view, event, 1);
    view
}

pub(super) fn set_level(view: &mut proto::Tournament, event: &EventSettings, level: u32) {
    let (now, length) = event.levels.nth(level);
    view.level = level;
    view.stakes = stakes(now);
    view.next_stakes = stakes(event.levels.nth(level.saturating_add(1)).0);
    (view.level_hands_left, view.level_ms_left) = match length {
        LevelLength::Hands(hands) => (hands, 0),
        LevelLength::Time(time) => (0, time.as_millis() as u64),
    };
}

pub(super) fn enter(view: &mut proto::Tournament, player: u32, stack: Chips) {
    view.stacks[player as usize] = stack;
    view.entrants += 1;
    view.players_left += 1;
}

/// Returns the view that came with a recorded hand, if that is a tournament's. The record does not say how much of a
/// timed level was left, so the view has all of it left.
pub fn recorded_view(
    run: &dyn HandSource,
    match_plan: &MatchPlan,
    hand: u64,
    record: &HandRecord,
) -> anyhow::Result<Option<proto::Tournament>> {
    let Some(TournamentRef { event, .. }) = TournamentRef::find(run.settings(), match_plan.number) else {
        return Ok(None);
    };
    let mut view = opening(match_plan.number, event, match_plan.bots.len());
    view.registration_open = true;
    for (_, room_event) in run.room_events(match_plan)?.into_iter().take_while(|&(before, _)| before <= hand)
    {
        match room_event {
            RoomEvent::Entered { player, .. } => enter(&mut view, player, event.stack),
            RoomEvent::RegistrationClosed { .. } => view.registration_open = false,
            RoomEvent::Level { level, round_of_hands } => {
                set_level(&mut view, event, level.max(1));
                view.level_hands_left = view
                    .level_hands_left
                    .saturating_sub(record.round_of_hands.saturating_sub(round_of_hands));
            }
            _ => {}
        }
    }
    for window in 0..=(hand - 1) / WINDOW {
        run.window(match_plan, window)?.for_each(|_, _, earlier| {
            let earlier = earlier.read(match_plan.bots.len())?;
            for (&player, payoff) in earlier
                .players
                .iter()
                .zip(earlier.payoffs)
                .filter(|_| earlier.round_of_hands < record.round_of_hands)
            {
                view.stacks[player as usize] = view.stacks[player as usize].saturating_add(payoff);
            }
            Ok(())
        })?;
    }
    view.players_left = view.stacks.iter().filter(|&&stack| stack > 0).count() as u32;
    view.prizes = event.prizes(view.entrants as usize);
    Ok(Some(view))
}
