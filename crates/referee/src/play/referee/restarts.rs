//! Bots that are started again after a crash.
//!
//! A crash must never pay, so it gives a bot nothing that legal answers could not. No hand is void or dealt again, and
//! the answers that the bot gave stand. In the hands in play the referee plays the default action, which the bot was
//! free to choose itself, and the new process is sent nothing of them.

use std::collections::HashSet;

use felt_arena_proto::v1::Hello;

use super::{PlayerChannel, Referee};
use crate::{
    play::GivenUpSeat,
    record::{GivenUpHand, ProcessExit, Recorder, RestartRecord},
};

/// A bot that the driver is to start again before the next step.
#[derive(Clone, Copy, Debug)]
pub struct DueRestart {
    pub player: u32,
    /// Whether the bot has crashed. If not, the restart repeats a stored one, so that the bot forgets what it forgot
    /// then.
    pub has_crashed: bool,
}

impl Referee<'_> {
    /// Takes the restarts that this step has made due. A bot that has crashed and is not restarted forfeits.
    pub fn take_due_restarts(&mut self) -> Vec<DueRestart> {
        let sessions = self.players.iter_mut().filter_map(PlayerChannel::session);
        let due = sessions.filter_map(|session| {
            let restart = DueRestart { player: session.player(), has_crashed: session.forfeit().is_some() };
            session.take_due_restart().then_some(restart)
        });
        due.collect()
    }

    /// Returns the most hands that a bot has in play at once, which a new process must be able to play too.
    pub fn tables(&self) -> u32 {
        self.config.tables()
    }

    /// Seats a player's new process, which has said this hello. `exit` is how the old one ended.
    pub fn restart(
        &mut self,
        player: u32,
        hello: &Hello,
        exit: Option<ProcessExit>,
        recorder: &mut Recorder,
    ) {
        let Some(session) = self.players[player as usize].session() else { return };
        let answered_tables = session.answered_tables().collect();
        let Some(crash) = session.restart(hello) else { return };
        let given_up = self.give_up_hands(player, &answered_tables);
        let crash = crash.to_record(player, recorder.first_leg(), exit);
        recorder.add_restart(RestartRecord { crash, step: self.step, given_up });
    }

    /// Says why a bot that has crashed was not started again. It forfeits.
    pub fn fail_restart(&mut self, player: u32, cause: &str) {
        self.with_session(player, |session| session.fail_restart(cause));
    }

    /// Takes a player out of all its hands in play, and returns those that are not stored already.
    fn give_up_hands(&mut self, player: u32, answered_tables: &HashSet<usize>) -> Vec<GivenUpHand> {
        let mut hands = Vec::new();
        for (index, table) in self.tables.iter_mut().enumerate().filter(|(_, table)| !table.is_free()) {
            let Some(seat) = table.players().iter().position(|&seated| seated == player) else { continue };
            let from_event = table.hand().events().len() + usize::from(answered_tables.contains(&index));
            table.give_up(GivenUpSeat { seat, from_event });
            if !table.is_stored() {
                // The answers that were saved before a stop stand, even if their turns have not come again yet.
                let from_event = from_event.max(table.scripted_events());
                let location = table.location();
                let match_number = location.leg.match_number;
                hands.push(GivenUpHand { match_number, hand: location.hand, from_event });
            }
        }
        hands
    }
}
