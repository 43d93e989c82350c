//! A bot's next batches, encoded as they are filled. The encoded fields of one message can simply be joined.

use std::collections::VecDeque;

use felt_arena_proto::{
    field,
    v1::{self as proto, play_response},
};
use prost::Message;

use super::wire::FieldWriter;

/// A batch takes no more once it is this large. With the longest possible turn it still fits a message.
const FULL_BYTES: usize = 1 << 20;

/// An encoded `PlayResponse`. It is in two parts, since a length is known only after what it counts.
#[derive(Debug)]
pub struct EncodedResponse {
    pub head: Vec<u8>,
    pub body: Vec<u8>,
}

impl From<play_response::Message> for EncodedResponse {
    fn from(message: play_response::Message) -> Self {
        Self { head: proto::PlayResponse { message: Some(message) }.encode_to_vec(), body: Vec::new() }
    }
}

/// A `Batch` that has not been sent.
#[derive(Default)]
pub(super) struct PendingBatch {
    pub fields: Vec<u8>,
    pub turns: usize,
    /// Whether the batch goes out in this step, even with no turns.
    pub is_urgent: bool,
}

impl PendingBatch {
    pub fn finish(mut self, number: u64, time_bank_ms: u64) -> EncodedResponse {
        proto::Batch { time_bank_ms, number, ..Default::default() }.encode_raw(&mut self.fields);
        let mut head = Vec::new();
        FieldWriter(&mut head).open(field::play_response::BATCH, self.fields.len());
        EncodedResponse { head, body: self.fields }
    }
}

/// The batches that one bot has not been sent, the oldest first.
#[derive(Default)]
pub(super) struct BatchQueue {
    queue: VecDeque<PendingBatch>,
    /// The size of the last batch, which the next is likely to reach.
    last_bytes: usize,
}

impl BatchQueue {
    /// Returns the batch that takes whatever comes next.
    pub fn open_batch(&mut self) -> &mut PendingBatch {
        if self.queue.back().is_none_or(|batch| batch.fields.len() >= FULL_BYTES) {
            let fields = Vec::with_capacity(self.last_bytes * 5 / 4);
            self.queue.push_back(PendingBatch { fields, ..PendingBatch::default() });
        }
        self.queue.back_mut().expect("there is one now")
    }

    /// Returns whether a batch must go out. News alone waits for the bot's next turn, unless it has filled a batch.
    pub fn is_due(&self) -> bool {
        self.queue.len() > 1 || self.queue.front().is_some_and(|batch| batch.turns > 0 || batch.is_urgent)
    }

    pub fn next_due(&mut self) -> Option<PendingBatch> {
        let batch = self.is_due().then(|| self.queue.pop_front())??;
        self.last_bytes = batch.fields.len();
        Some(batch)
    }

    /// Takes the news that no batch has carried.
    pub fn take_unsent_news(&mut self) -> proto::Batch {
        let fields = self.queue.pop_front().unwrap_or_default().fields;
        proto::Batch::decode(&fields[..]).expect("we encoded it")
    }
}
