//! What a bot is sent: its turns and its news, gathered into batches.

use felt_arena_engine::{Chips, Legal, Seat};
use felt_arena_proto::v1::{self as proto, notice, play_response};
use prost::Message;

use super::{AskedTurn, AwaitedBatch, Session, SessionState};
use crate::{
    play::{
        Turn, TurnHandle,
        answer::{Answer, Question},
        table::Table,
        view,
    },
    record::Fault,
};

const REQUESTS_PER_BATCH: u32 = 8;

impl Session {
    /// Adds a turn to the next batch. `index` is that of the table among the referee's.
    pub(in crate::play) fn ask(&mut self, index: usize, table: &Table, seat: Seat, legal: Legal) {
        if self.outcomes_taken > 0 {
            self.turns.clear();
            self.first_turn_id = self.turn_ids.last + 1;
            self.turns_sent = 0;
            self.outcomes_taken = 0;
        }
        self.turn_ids.last += 1;
        let mut answer = Answer::Forfeited;
        if self.forfeit.is_none() {
            let batch = self.batches.open_batch();
            let turn = Turn { handle: TurnHandle::default(), table, seat, legal };
            view::write_turn(&mut batch.fields, &mut self.scratch, self.turn_ids.last, &turn);
            batch.turns += 1;
            answer = Answer::Open;
        }
        self.turns.push(AskedTurn {
            table: index,
            seat,
            location: *table.location(),
            question: Question::of(table.hand(), legal),
            answer,
            remarks: None,
        });
    }

    /// Tells the bot of a fault. `turn_id` and `hand` are 0 if it belongs to no turn or no hand.
    pub(in crate::play) fn tell_fault(&mut self, fault: &Fault, turn_id: u64, hand: u64) {
        let fault = proto::Fault { code: fault.code.into(), detail: fault.detail.clone(), turn_id, hand };
        self.add_news(proto::Batch { faults: vec![fault], ..Default::default() });
    }

    pub(in crate::play) fn notify(&mut self, notice: notice::Kind) {
        self.add_news(proto::Batch {
            notices: vec![proto::Notice { kind: Some(notice) }],
            ..Default::default()
        });
    }

    /// See [`Instruction::Consult`](crate::play::Instruction::Consult).
    pub(in crate::play) fn consult(&mut self, notice: notice::Kind, always: bool) {
        if self.forfeit.is_none() && (always || !self.skips_results) {
            self.notify(notice);
            self.batches.open_batch().is_urgent = true;
        }
    }

    pub(in crate::play) fn tell_result(&mut self, table: &Table, seat: Seat) {
        if self.forfeit.is_none() && !self.skips_results {
            view::write_result(&mut self.batches.open_batch().fields, table, seat);
        }
    }

    /// Queues the end of the match, after the batches that are due.
    pub(in crate::play) fn end_match(&mut self, hands: u64, chips: &[Chips]) {
        if let SessionState::Playing = self.state {
            self.state = SessionState::Ending(Some(proto::MatchEnd {
                hands,
                chips: chips.to_vec(),
                ..Default::default()
            }));
        }
    }

    fn add_news(&mut self, news: proto::Batch) {
        if self.forfeit.is_none() {
            news.encode_raw(&mut self.batches.open_batch().fields);
        }
    }

    /// Puts the next batch in the outbox if one is due, or else the end of the match if that has come.
    pub(super) fn fill_outbox(&mut self) {
        if let Some(batch) = self.batches.next_due() {
            let turns = batch.turns;
            self.batches_sent += 1;
            let message = batch.finish(self.batches_sent, self.clock.bank_ms());
            if self.grace.is_some() {
                self.last_batch.clone_from(&message.body);
            }
            self.outbox.push_back(message);
            self.awaited = Some(AwaitedBatch { turns, owed: turns.max(1), last_answer: None, lost_at: None });
            self.turns_sent += turns;
            self.spare_messages_left += turns as u64;
            self.requests_left = REQUESTS_PER_BATCH;
        } else if let SessionState::Ending(end) = &mut self.state
            && let Some(end) = end.take()
        {
            let proto::Batch { results, faults, notices, .. } = self.batches.take_unsent_news();
            let end = proto::MatchEnd { results, faults, notices, ..end };
            self.outbox.push_back(play_response::Message::MatchEnd(end).into());
        }
    }

    /// Sends a bot that has come back all that it needs to go on.
    pub(super) fn send_again(&mut self) {
        let start = proto::MatchStart { resumed: true, ..self.match_start.clone() };
        let mut batch = proto::Batch::decode(&self.last_batch[..]).expect("we encoded it");
        batch.turns.retain(|turn| self.turns[(turn.id - self.first_turn_id) as usize].answer == Answer::Open);
        self.outbox.push_back(play_response::Message::MatchStart(start).into());
        self.outbox.push_back(play_response::Message::Batch(batch).into());
    }
}
