//! What a bot sends: its replies are matched to its turns, on the clock. An error here is a forfeit.

use std::time::Duration;

use felt_arena_proto::v1::{self as proto, FaultCode, play_request};

use super::{Session, StreamEvent};
use crate::{
    limits::SPARE_MESSAGES,
    play::answer::{Answer, Remarks},
    record::Fault,
};

const MAX_TIMEOUTS_IN_A_ROW: u32 = 3;
const MAX_TIMEOUTS: u32 = 20;

impl Session {
    pub(super) fn receive(&mut self, event: StreamEvent, now: Duration) -> Result<(), Fault> {
        let disconnected = |detail| Err(Fault { code: FaultCode::Disconnected, detail });
        if let StreamEvent::Blocked = event {
            return Err(Fault::new(FaultCode::Unresponsive, "it stopped reading its stream"));
        }
        let Some(mut awaited) = self.awaited.take() else { return Ok(()) };
        let mut last_answer = awaited.last_answer.unwrap_or(now);
        match (event, self.grace) {
            (StreamEvent::Message(message), _) => {
                let answers = self.take_message(message, awaited.turns)?;
                if answers > 0 {
                    awaited.owed -= answers;
                    self.timeouts_in_a_row = 0;
                    self.first_unanswered = None;
                    self.clock.earn(answers, now);
                    if awaited.turns > 0 {
                        self.decision_times.add(answers, now.saturating_sub(last_answer));
                        last_answer = now;
                    }
                }
            }
            (StreamEvent::Timeout, Some(grace)) if awaited.lost_at.is_some() => {
                return disconnected(format!(
                    "it was away for more than the grace of {}",
                    humantime::format_duration(grace)
                ));
            }
            (StreamEvent::Timeout, _) if self.clock.end_of_budget().is_some_and(|end| now >= end) => {
                return Err(Fault::new(FaultCode::Unresponsive, "it used up its `time_budget`"));
            }
            (StreamEvent::Timeout | StreamEvent::Blocked, _) => {
                awaited.owed -= self.time_out(awaited.owed, now)?;
                last_answer = now;
            }
            (StreamEvent::Lost, Some(_)) => awaited.lost_at = awaited.lost_at.or(Some(now)),
            (StreamEvent::Reconnected, Some(_)) => {
                // Without this, a bot that does nothing but connect again could hold up its tables for ever.
                self.count_spare_message()?;
                let away = now.saturating_sub(awaited.lost_at.take().unwrap_or(now));
                self.grace_used += away;
                self.clock.add_free_time(away);
                last_answer += away;
                self.send_again();
            }
            (StreamEvent::Lost | StreamEvent::Reconnected, None) => {
                return disconnected("its stream ended in mid-match".to_owned());
            }
            (StreamEvent::Closed(detail), _) => return disconnected(detail),
        }
        if awaited.owed == 0 {
            self.clock.stop(last_answer);
        } else {
            awaited.last_answer = Some(last_answer);
            self.awaited = Some(awaited);
        }
        Ok(())
    }

    /// Returns how many of the answers that are owed to a batch with this many `turns` the message gives.
    fn take_message(&mut self, message: Option<play_request::Message>, turns: usize) -> Result<usize, Fault> {
        let Some(play_request::Message::Replies(proto::Replies { replies, requests })) = message else {
            let fault = Fault::new(FaultCode::UnexpectedMessage, "after its hello, a bot sends only replies");
            return self.add_out_of_turn_fault(None, 0, fault).map(|()| 0);
        };
        let has_requests = !requests.is_empty();
        self.take_requests(requests)?;
        match replies.len() {
            0 if turns == 0 => Ok(1),
            0 if has_requests => Ok(0),
            0 => self.count_spare_message().map(|()| 0),
            _ => self.take_replies(replies),
        }
    }

    fn take_requests(&mut self, requests: Vec<proto::Request>) -> Result<(), Fault> {
        for request in requests {
            match self.requests_left.checked_sub(1) {
                Some(left) => self.requests_left = left,
                None => self.count_spare_message()?,
            }
            match request.kind {
                Some(kind) => self.requests.push(kind),
                None => {
                    let fault = Fault::new(FaultCode::WrongRequest, "a request asks for nothing");
                    self.tell_fault(&fault, 0, 0);
                    self.out_of_turn_faults.push((None, fault));
                }
            }
        }
        Ok(())
    }

    /// Returns how many open turns the replies answer.
    fn take_replies(&mut self, replies: Vec<proto::Reply>) -> Result<usize, Fault> {
        let mut answers = 0;
        let next_unsent_id = self.first_turn_id + self.turns_sent as u64;
        for proto::Reply { turn_id, action, mix, note, repair } in replies {
            let is_of_this_step = (self.first_turn_id..next_unsent_id).contains(&turn_id);
            let index = is_of_this_step.then(|| (turn_id - self.first_turn_id) as usize);
            match index.map(|index| &mut self.turns[index]) {
                Some(turn) if matches!(turn.answer, Answer::Open) => {
                    turn.answer = Answer::read(action, mix, turn.question);
                    turn.remarks = Remarks::read(note, repair, self.match_start.max_note_bytes as usize);
                    answers += 1;
                }
                // The reply is late, and has been counted as a timeout.
                _ if self.turn_ids.timed_out.remove(&turn_id) => {}
                _ if (1..next_unsent_id).contains(&turn_id) => {
                    let detail = format!("turn {turn_id} was answered a second time");
                    self.add_out_of_turn_fault(index, turn_id, Fault::new(FaultCode::RepeatedReply, detail))?;
                }
                _ => {
                    let detail = format!("this bot was never sent a turn {turn_id}; echo the turn's id");
                    self.add_out_of_turn_fault(None, turn_id, Fault::new(FaultCode::UnknownTurn, detail))?;
                }
            }
        }
        Ok(answers)
    }

    /// `index` is that of the turn of this step which the fault concerns.
    fn add_out_of_turn_fault(
        &mut self,
        index: Option<usize>,
        turn_id: u64,
        fault: Fault,
    ) -> Result<(), Fault> {
        self.count_spare_message()?;
        let turn = index.filter(|&index| index >= self.outcomes_taken).map(|index| &self.turns[index]);
        let table_and_seat = turn.map(|turn| (turn.table, turn.seat));
        self.tell_fault(&fault, turn_id, turn.map_or(0, |turn| turn.location.hand));
        self.out_of_turn_faults.push((table_and_seat, fault));
        Ok(())
    }

    fn count_spare_message(&mut self) -> Result<(), Fault> {
        self.spare_messages_left = self.spare_messages_left.checked_sub(1).ok_or_else(|| {
            let detail =
                format!("its messages that answered nothing outnumbered its turns by {SPARE_MESSAGES}");
            Fault::new(FaultCode::Flooding, detail)
        })?;
        Ok(())
    }

    /// Gives up on the turns that the bot should have been thinking about, and returns how many they are.
    fn time_out(&mut self, owed: usize, now: Duration) -> Result<usize, Fault> {
        let count = self.clock.turns_in_progress(owed);
        let detail = self.clock.run_out(now);
        let sent = (self.first_turn_id..).zip(&mut self.turns[..self.turns_sent]);
        for (id, turn) in sent.filter(|(_, turn)| turn.answer == Answer::Open).take(count) {
            turn.answer = Answer::fault(FaultCode::Timeout, &detail);
            self.turn_ids.timed_out.insert(id);
            self.first_unanswered.get_or_insert(turn.location);
        }

        self.timeouts += 1;
        self.timeouts_in_a_row += 1;
        let detail = if self.timeouts_in_a_row >= MAX_TIMEOUTS_IN_A_ROW {
            format!("it ran out of time {MAX_TIMEOUTS_IN_A_ROW} times in a row")
        } else if self.timeouts >= MAX_TIMEOUTS {
            format!("it ran out of time {MAX_TIMEOUTS} times")
        } else {
            return Ok(count);
        };
        Err(Fault::new(FaultCode::Unresponsive, detail))
    }
}
