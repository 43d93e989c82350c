//! A bot's next batches, encoded as they are filled. Encoded fields of one message can simply be joined.

use std::collections::VecDeque;

use felt_arena_proto::v1::{self as proto};
use prost::Message;

use super::wire::Fields;
use crate::transport::Encoded;

const RESPONSE_BATCH: u64 = 2;

/// A batch takes no more once it is this large. With the longest possible turn it still fits a message.
const FULL_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Batch {
    pub fields: Vec<u8>,
    pub turns: usize,
    /// Whether it goes out now, even with no turns.
    pub is_urgent: bool,
}

impl Batch {
    pub fn finish(mut self, number: u64, time_bank_ms: u64) -> Encoded {
        proto::Batch { time_bank_ms, number, ..Default::default() }.encode_raw(&mut self.fields);
        let mut head = Vec::new();
        Fields(&mut head).open(RESPONSE_BATCH, self.fields.len());
        Encoded { head, body: self.fields }
    }
}

#[derive(Default)]
pub(super) struct Batches {
    queue: VecDeque<Batch>,
    /// The size of the last one, which the next is likely to reach.
    usual_bytes: usize,
}

impl Batches {
    /// The batch that takes whatever comes next.
    pub fn filling(&mut self) -> &mut Batch {
        if self.queue.back().is_none_or(|batch| batch.fields.len() >= FULL_BYTES) {
            self.queue.push_back(Batch {
                fields: Vec::with_capacity(self.usual_bytes * 5 / 4),
                ..Batch::default()
            });
        }
        self.queue.back_mut().expect("there is one now")
    }

    pub fn add(&mut self, news: &proto::Batch) {
        news.encode_raw(&mut self.filling().fields);
    }

    /// News alone waits for the bot's next turn, unless it has filled a batch.
    pub fn is_due(&self) -> bool {
        self.queue.len() > 1 || self.queue.front().is_some_and(|batch| batch.turns > 0 || batch.is_urgent)
    }

    pub fn next_due(&mut self) -> Option<Batch> {
        let batch = self.is_due().then(|| self.queue.pop_front())??;
        self.usual_bytes = batch.fields.len();
        Some(batch)
    }

    /// The news that no batch has carried.
    pub fn rest(&mut self) -> proto::Batch {
        let fields = self.queue.pop_front().unwrap_or_default().fields;
        proto::Batch::decode(&fields[..]).expect("we encoded it")
    }
}
