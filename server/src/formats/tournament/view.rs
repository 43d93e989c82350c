//! What bots are told of a tournament.

use felt_arena_engine::{Chips, Stakes};
use felt_arena_proto::v1 as proto;

use crate::{
    config::{EventSettings, Length},
    plan::{Edition, Match},
    store::{Bulletin, HandRecord, Run, WINDOW},
};

fn stakes(Stakes { small_blind, big_blind, ante, big_blind_ante, .. }: Stakes) -> Option<proto::Stakes> {
    Some(proto::Stakes { small_blind, big_blind, ante, big_blind_ante })
}

/// The view before anyone has entered.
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
    (view.level, view.stakes, view.next_stakes) =
        (level, stakes(now), stakes(event.levels.nth(level.saturating_add(1)).0));
    (view.level_hands_left, view.level_ms_left) = match length {
        Length::Hands(hands) => (hands, 0),
        Length::Time(time) => (0, time.as_millis() as u64),
    };
}

pub(super) fn enter(view: &mut proto::Tournament, player: u32, stack: Chips) {
    view.stacks[player as usize] = stack;
    view.entrants += 1;
    view.players_left += 1;
}

/// The view that came with a stored hand, if it is a tournament's. Of a timed level, all is said to be left.
pub fn recorded_view(
    run: &Run,
    of: &Match,
    hand: u64,
    record: &HandRecord,
) -> anyhow::Result<Option<proto::Tournament>> {
    let Some(Edition { event, .. }) = Edition::of(&run.settings, of.number) else { return Ok(None) };
    let mut view = opening(of.number, event, of.bots.len());
    view.registration_open = true;
    for (_, bulletin) in run.bulletins(of)?.into_iter().take_while(|&(before, _)| before <= hand) {
        match bulletin {
            Bulletin::Entered { player, .. } => enter(&mut view, player, event.stack),
            Bulletin::RegistrationClosed { .. } => view.registration_open = false,
            Bulletin::Level { level, round } => {
                set_level(&mut view, event, level.max(1));
                view.level_hands_left =
                    view.level_hands_left.saturating_sub(record.round.saturating_sub(round));
            }
            _ => {}
        }
    }
    for window in 0..=(hand - 1) / WINDOW {
        run.window(of, window)?.for_each(|_, _, earlier| {
            let earlier = earlier.read(of.bots.len())?;
            for (&player, payoff) in
                earlier.players.iter().zip(earlier.payoffs).filter(|_| earlier.round < record.round)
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
