//! One bot's stream, once it has said hello.

use std::{collections::HashSet, path::PathBuf, time::Duration};

use felt_arena_proto::v1::{Hello, play_request};
use futures_util::{FutureExt, StreamExt};
use tonic::{Code, Status};

use super::{
    Activity, Door, Encoded, Ending, Lane, door::Connection, process::Process, stopwatch::Stopwatch,
    tether::Tether,
};
use crate::{input::quoted, limits};

pub enum Heard {
    /// `None` is a request with nothing in it.
    Message(Option<play_request::Message>),
    /// The deadline has passed.
    Nothing,
    /// The bot is on a new stream, after this long away, and has lost what was sent on the old one.
    Back(Duration),
    /// The stream is over, for this reason.
    Gone(String),
}

pub struct Link {
    /// How many turn ids are used up. They outlast a match, so a late reply is never taken for a new one.
    pub turns: u64,
    /// The turns that timed out, and whose late reply has not come yet.
    pub timed_out: HashSet<u64>,
    connection: Connection,
    door: Door,
    stopwatch: Stopwatch,
    /// How long it has been away in this match.
    away: Duration,
    /// A remote bot has none.
    pub(super) process: Option<Process>,
}

impl Link {
    pub(super) fn new(connection: Connection, door: Door) -> Self {
        let stopwatch = door.stopwatch().clone();
        Self {
            turns: 0,
            timed_out: HashSet::new(),
            connection,
            door,
            stopwatch,
            away: Duration::ZERO,
            process: None,
        }
    }

    pub fn hello(&self) -> &Hello {
        &self.connection.hello
    }

    /// `None` for a remote bot.
    pub fn activity(&self) -> Option<Activity> {
        self.process.as_ref()?.activity
    }

    /// The time, as deadlines are given.
    pub fn now(&self) -> Duration {
        self.stopwatch.now()
    }

    /// Whether its seat is held if it is lost.
    pub fn may_come_back(&self) -> bool {
        self.door.grace().is_some()
    }

    /// Begins a match: its grace is whole again, and its connection comes to the referee's lane.
    pub fn sit_down(&mut self) {
        self.away = Duration::ZERO;
        if let Some(stopwatch) = Lane::stopwatch() {
            self.stopwatch = stopwatch;
            self.connection.tether.iter().for_each(Tether::pull);
        }
    }

    /// False if the bot took nothing from its stream until the deadline. That it is gone shows in `hear`.
    pub async fn send(&mut self, message: Encoded, deadline: Option<Duration>) -> bool {
        let Some(outbox) = &self.connection.outbox else { return true };
        self.stopwatch.until(deadline, outbox.send(Ok(message))).await.is_some()
    }

    pub async fn hear(&mut self, deadline: Option<Duration>) -> Heard {
        let (door, Connection { hello, inbox, .. }) = (&self.door, &mut self.connection);
        let next = async {
            tokio::select! {
                biased;
                comeback = door.comeback(hello), if door.grace().is_some() => Err(comeback),
                message = inbox.next() => Ok(message),
            }
        };
        match self.stopwatch.until(deadline, next).await {
            None => Heard::Nothing,
            Some(Err(comeback)) => self.take_back(comeback, Duration::ZERO),
            Some(Ok(Some(Ok(request)))) => Heard::Message(request.message),
            Some(Ok(Some(Err(status)))) if status.code() == Code::OutOfRange => Heard::Gone(format!(
                "it sent a message past the limit of {} MiB",
                limits::REQUEST_BYTES >> 20
            )),
            Some(Ok(Some(Err(status))))
                if status.code() == Code::Internal && std::error::Error::source(&status).is_none() =>
            {
                Heard::Gone(format!("it sent what is no PlayRequest: {}", quoted(status.message())))
            }
            Some(Ok(_)) => self.hold_the_seat().await,
        }
    }

    async fn hold_the_seat(&mut self) -> Heard {
        let Some(grace) = self.door.grace() else {
            return Heard::Gone("its stream ended in mid-match".to_owned());
        };
        // A bot that has only hung up its own side waits for ours.
        self.connection.end(Some(Status::unavailable("the stream broke; connect again")));
        let (lost, comeback) = (self.now(), self.door.comeback(&self.connection.hello));
        match self.stopwatch.until(Some(lost + grace.saturating_sub(self.away)), comeback).await {
            Some(comeback) => self.take_back(comeback, self.now() - lost),
            None => Heard::Gone(format!(
                "it was away for more than the grace of {}",
                humantime::format_duration(grace)
            )),
        }
    }

    fn take_back(&mut self, comeback: Result<Connection, &str>, away: Duration) -> Heard {
        match comeback {
            Ok(connection) => {
                std::mem::replace(&mut self.connection, connection).make_way();
                self.away += away;
                Heard::Back(away)
            }
            Err(reason) => Heard::Gone(reason.to_owned()),
        }
    }

    /// Whether the stream can carry another match, as far as is known. Stale replies are dropped.
    pub fn is_open(&mut self) -> bool {
        for _ in 0..limits::SPARE_MESSAGES {
            match self.connection.inbox.next().now_or_never() {
                Some(Some(Ok(_))) => {}
                Some(_) => return false,
                None => return self.connection.outbox.as_ref().is_some_and(|outbox| !outbox.is_closed()),
            }
        }
        self.turn_away(&format!("it sent more than {} messages between matches", limits::SPARE_MESSAGES));
        false
    }

    /// Ends the stream of a bot that has passed one of the host's limits.
    pub fn turn_away(&mut self, limit: &str) {
        self.end(Some(Status::resource_exhausted(limit)));
    }

    /// Ends the stream, since the bot has connected again.
    pub fn make_way(mut self) {
        self.connection.make_way();
    }

    /// Ends the stream of a bot that forfeits.
    pub fn abort(&mut self, reason: &str) {
        self.end(Some(Status::aborted(format!("this bot forfeits: {reason}"))));
    }

    pub(super) fn end(&mut self, status: Option<Status>) {
        self.connection.end(status);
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
