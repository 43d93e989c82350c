//! Hears a bot out: its replies are matched to turns, on the clock.

use felt_arena_proto::v1::{self as proto, FaultCode, play_request};

use super::Player;
use crate::{
    limits::SPARE_MESSAGES,
    referee::answer::{Answer, Remarks},
    store::Fault,
    transport::Heard,
};

const MAX_TIMEOUTS_IN_A_ROW: u32 = 3;
const MAX_TIMEOUTS: u32 = 20;

impl Player {
    /// Waits for the answers to a batch of this many turns. A batch of none is owed an empty reply.
    pub(super) async fn collect(&mut self, turns: usize) -> Result<(), Fault> {
        let (mut open, mut last_heard) = (turns.max(1), self.link.now());
        self.clock.start(last_heard);
        while open > 0 {
            let answers = match self.link.hear(self.clock.deadline(open)).await {
                Heard::Message(Some(play_request::Message::Replies(part))) => {
                    let asks = !part.requests.is_empty();
                    self.take_requests_in(part.requests)?;
                    match part.replies.len() {
                        0 if turns == 0 => 1,
                        0 if asks => 0,
                        0 => self.count_stray().map(|()| 0)?,
                        _ => self.take_replies(part.replies)?,
                    }
                }
                Heard::Message(_) => {
                    let detail = "after its hello, a bot sends only replies".to_owned();
                    self.stray(None, 0, Fault { code: FaultCode::UnexpectedMessage, detail }).map(|()| 0)?
                }
                Heard::Nothing => {
                    open -= self.time_out(open)?;
                    last_heard = self.link.now();
                    continue;
                }
                Heard::Back(away) => {
                    // Or a bot that does nothing but connect again could hold up its tables for ever.
                    self.count_stray()?;
                    self.clock.excuse(away);
                    last_heard += away;
                    self.send_again().await.map(|()| 0)?
                }
                Heard::Gone(detail) => return Err(Fault { code: FaultCode::Disconnected, detail }),
            };
            if answers > 0 {
                open -= answers;
                (self.timeouts_in_a_row, self.first_unanswered) = (0, None);
                let now = self.link.now();
                self.clock.earn(answers, now);
                if turns > 0 {
                    self.times.add(answers, now - std::mem::replace(&mut last_heard, now));
                }
            }
        }
        self.clock.stop(last_heard);
        Ok(())
    }

    fn take_requests_in(&mut self, requests: Vec<proto::Request>) -> Result<(), Fault> {
        for request in requests {
            match self.requests_allowed.checked_sub(1) {
                Some(left) => self.requests_allowed = left,
                None => self.count_stray()?,
            }
            match request.kind {
                Some(kind) => self.requests.push(kind),
                None => {
                    let detail = "a request asks for nothing".to_owned();
                    let fault = Fault { code: FaultCode::WrongRequest, detail };
                    self.tell(&fault, 0, 0);
                    self.strays.push((None, fault));
                }
            }
        }
        Ok(())
    }

    /// Returns how many open turns were answered.
    fn take_replies(&mut self, replies: Vec<proto::Reply>) -> Result<usize, Fault> {
        let mut answers = 0;
        for proto::Reply { turn_id, action, mix, note, repair } in replies {
            let index = turn_id
                .checked_sub(self.first_id)
                .filter(|&index| index < self.sent as u64)
                .map(|index| index as usize);
            match index.map(|index| &mut self.turns[index]) {
                Some(turn) if matches!(turn.answer, Answer::Open) => {
                    turn.answer = Answer::read(action, mix, turn.legal);
                    turn.remarks = Remarks::read(note, repair);
                    answers += 1;
                }
                // Late, and already counted as a timeout.
                _ if self.link.timed_out.remove(&turn_id) => {}
                _ if (1..self.first_id + self.sent as u64).contains(&turn_id) => {
                    let detail = format!("turn {turn_id} was answered a second time");
                    self.stray(index, turn_id, Fault { code: FaultCode::RepeatedReply, detail })?;
                }
                _ => {
                    let detail = format!("this bot was never sent a turn {turn_id}; echo the turn's id");
                    self.stray(None, turn_id, Fault { code: FaultCode::UnknownTurn, detail })?;
                }
            }
        }
        Ok(answers)
    }

    fn stray(&mut self, index: Option<usize>, turn_id: u64, fault: Fault) -> Result<(), Fault> {
        self.count_stray()?;
        let turn = index.filter(|&index| index >= self.played).map(|index| &self.turns[index]);
        let (place, hand) =
            (turn.map(|turn| (turn.table, turn.seat)), turn.map_or(0, |turn| turn.place.hand));
        self.tell(&fault, turn_id, hand);
        self.strays.push((place, fault));
        Ok(())
    }

    fn count_stray(&mut self) -> Result<(), Fault> {
        self.strays_allowed = self.strays_allowed.checked_sub(1).ok_or_else(|| Fault {
            code: FaultCode::Flooding,
            detail: format!("its messages that answered nothing outnumbered its turns by {SPARE_MESSAGES}"),
        })?;
        Ok(())
    }

    /// Gives up on the turns that the bot should have been thinking about, and returns how many they are.
    fn time_out(&mut self, open: usize) -> Result<usize, Fault> {
        let (count, detail) = (self.clock.at_once(open), self.clock.run_out(self.link.now()));
        let waiting =
            (self.first_id..).zip(&mut self.turns).filter(|(_, turn)| matches!(turn.answer, Answer::Open));
        for (id, turn) in waiting.take_while(|&(id, _)| id < self.first_id + self.sent as u64).take(count) {
            turn.answer = Answer::fault(FaultCode::Timeout, &detail);
            self.link.timed_out.insert(id);
            self.first_unanswered.get_or_insert(turn.place);
        }
        self.timeouts += 1;
        self.timeouts_in_a_row += 1;
        let detail = match (self.timeouts_in_a_row, self.timeouts) {
            (MAX_TIMEOUTS_IN_A_ROW.., _) => {
                format!("it ran out of time {MAX_TIMEOUTS_IN_A_ROW} times in a row")
            }
            (_, MAX_TIMEOUTS..) => format!("it ran out of time {MAX_TIMEOUTS} times"),
            _ => return Ok(count),
        };
        Err(Fault { code: FaultCode::Unresponsive, detail })
    }
}
