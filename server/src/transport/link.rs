//! One bot's stream, once it has said hello.

use std::{collections::HashSet, path::PathBuf, time::Duration};

use felt_arena_proto::v1::{Hello, PlayRequest, play_request};
use futures_util::{FutureExt, StreamExt, stream::BoxStream};
use tokio::sync::mpsc;
use tonic::{Code, Status};

use super::{Encoded, Ending, process::Process, stopwatch::Stopwatch};
use crate::input::quoted;

pub(super) type Sent = Result<Encoded, Status>;
pub(super) type Outbox = mpsc::Sender<Sent>;
pub(super) type Inbox = BoxStream<'static, Result<PlayRequest, Status>>;

pub enum Heard {
    /// `None` is a request with nothing in it.
    Message(Option<play_request::Message>),
    /// The deadline has passed.
    Nothing,
    /// The stream is over, for this reason.
    Gone(String),
}

pub struct Link {
    pub hello: Hello,
    /// How many turn ids are used up. They outlast a match, so a late reply is never taken for a new one.
    pub turns: u64,
    /// The turns that timed out, and whose late reply has not come yet.
    pub timed_out: HashSet<u64>,
    inbox: Inbox,
    outbox: Option<Outbox>,
    stopwatch: Stopwatch,
    /// A remote bot has none.
    pub(super) process: Option<Process>,
}

impl Link {
    pub(super) fn new(hello: Hello, inbox: Inbox, outbox: Outbox, stopwatch: Stopwatch) -> Self {
        Self {
            hello,
            turns: 0,
            timed_out: HashSet::new(),
            inbox,
            outbox: Some(outbox),
            stopwatch,
            process: None,
        }
    }

    /// The time, as deadlines are given.
    pub fn now(&self) -> Duration {
        self.stopwatch.now()
    }

    /// False if the bot took nothing from its stream until the deadline. That it is gone shows in `hear`.
    pub async fn send(&mut self, message: Encoded, deadline: Option<Duration>) -> bool {
        let Some(outbox) = &self.outbox else { return true };
        self.stopwatch.until(deadline, outbox.send(Ok(message))).await.is_some()
    }

    pub async fn hear(&mut self, deadline: Option<Duration>) -> Heard {
        match self.stopwatch.until(deadline, self.inbox.next()).await {
            None => Heard::Nothing,
            Some(Some(Ok(request))) => Heard::Message(request.message),
            Some(Some(Err(status))) if status.code() == Code::OutOfRange => {
                Heard::Gone("it sent a message past the limit of 1 MiB".to_owned())
            }
            Some(Some(Err(status)))
                if status.code() == Code::Internal && std::error::Error::source(&status).is_none() =>
            {
                Heard::Gone(format!("it sent what is no PlayRequest: {}", quoted(status.message())))
            }
            Some(_) => Heard::Gone("its stream ended in mid-match".to_owned()),
        }
    }

    /// Whether the stream can carry another match, as far as is known. Stale replies are dropped.
    pub fn is_open(&mut self) -> bool {
        for _ in 0..1000 {
            match self.inbox.next().now_or_never() {
                Some(Some(Ok(_))) => {}
                Some(_) => return false,
                None => return self.outbox.as_ref().is_some_and(|outbox| !outbox.is_closed()),
            }
        }
        false
    }

    /// Ends the stream of a bot that forfeits.
    pub fn abort(&mut self, reason: &str) {
        self.end(Some(Status::aborted(format!("this bot forfeits: {reason}"))));
    }

    pub(super) fn end(&mut self, status: Option<Status>) {
        if let (Some(outbox), Some(status)) = (self.outbox.take(), status) {
            let _ = outbox.try_send(Err(status));
        }
        if let Some(process) = &mut self.process {
            process.dismiss();
        }
    }

    /// Ends the stream, and waits until the bot's process, if it has one, is gone.
    pub async fn close(mut self) -> Option<Ending> {
        self.end(None);
        Some(self.process.as_mut()?.ending().await)
    }

    /// Gives the log of the bot's process another name.
    pub fn move_log(&self, path: PathBuf) {
        if let Some(process) = &self.process {
            process.log_path.move_to(path);
        }
    }

    /// Empties the bot's scratch folder.
    pub fn wipe_scratch(&self) {
        if let Some(process) = &self.process {
            process.wipe_scratch();
        }
    }
}
