//! What one process of the test bot left in its diary.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use felt_arena_proto::v1::{
    Batch, Fault, HandResult, MatchEnd, MatchStart, PlayResponse, Turn, notice, play_response::Message,
};
use prost::Message as _;

/// A `BotDiary` is the diary of one process: its notes, and every message that it was sent.
pub struct BotDiary {
    path: PathBuf,
    pub notes: String,
    /// The bytes of each message as it came over the wire.
    pub bytes: Vec<Vec<u8>>,
    pub messages: Vec<Message>,
}

impl BotDiary {
    pub(super) fn read(path: &Path) -> Self {
        let sent = fs::read(path.with_extension("sent")).unwrap();
        let mut rest = &sent[..];
        let mut bytes = Vec::new();
        while let Some((length, after)) = rest.split_first_chunk()
            && let Some((message, after)) = after.split_at_checked(u32::from_le_bytes(*length) as usize)
        {
            bytes.push(message.to_vec());
            rest = after;
        }
        let messages = bytes.iter().map(|bytes| PlayResponse::decode(&bytes[..]).unwrap().message.unwrap());
        let messages = messages.collect();
        Self { path: path.to_owned(), notes: fs::read_to_string(path).unwrap(), bytes, messages }
    }

    pub fn is_alive(&self) -> bool {
        File::open(&self.path).unwrap().try_lock_shared().is_err()
    }

    pub fn noted(&self, key: &str) -> Vec<&str> {
        self.notes.lines().filter_map(|line| line.strip_prefix(key)?.strip_prefix(' ')).collect()
    }

    /// Returns the id and the hand of the turn on which the bot misbehaved.
    #[track_caller]
    pub fn misbehaved(&self) -> (u64, u64) {
        let (id, hand) = self.noted("sinned").first().expect("it had no chance").split_once(' ').unwrap();
        (id.parse().unwrap(), hand.parse().unwrap())
    }

    fn all<'a, T>(&'a self, pick: impl Fn(&'a Message) -> Option<&'a T>) -> Vec<&'a T> {
        self.messages.iter().filter_map(pick).collect()
    }

    pub fn starts(&self) -> Vec<&MatchStart> {
        self.all(|message| if let Message::MatchStart(start) = message { Some(start) } else { None })
    }

    pub fn batches(&self) -> Vec<&Batch> {
        self.all(|message| if let Message::Batch(batch) = message { Some(batch) } else { None })
    }

    pub fn ends(&self) -> Vec<&MatchEnd> {
        self.all(|message| if let Message::MatchEnd(end) = message { Some(end) } else { None })
    }

    pub fn turns(&self) -> Vec<&Turn> {
        self.batches().into_iter().flat_map(|batch| &batch.turns).collect()
    }

    pub fn results(&self) -> Vec<&HandResult> {
        let last = self.ends().into_iter().flat_map(|end| &end.results);
        self.batches().into_iter().flat_map(|batch| &batch.results).chain(last).collect()
    }

    pub fn faults(&self) -> Vec<&Fault> {
        let last = self.ends().into_iter().flat_map(|end| &end.faults);
        self.batches().into_iter().flat_map(|batch| &batch.faults).chain(last).collect()
    }

    pub fn notices(&self) -> Vec<notice::Kind> {
        let last = self.ends().into_iter().flat_map(|end| &end.notices);
        self.batches()
            .into_iter()
            .flat_map(|batch| &batch.notices)
            .chain(last)
            .map(|notice| notice.kind.unwrap())
            .collect()
    }

    /// Returns the messages without the one field that depends on timing.
    pub fn without_timing(&self) -> Vec<Message> {
        let without_timing = |message| match message {
            Message::Batch(batch) => Message::Batch(Batch { time_bank_ms: 0, ..batch }),
            other => other,
        };
        self.messages.iter().cloned().map(without_timing).collect()
    }
}
