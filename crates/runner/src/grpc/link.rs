//! Carries the messages between a referee's session and one connected bot.

use std::{error::Error, time::Duration};

use felt_arena_proto::v1::Hello;
use felt_arena_referee::{
    limits::SPARE_MESSAGES,
    play::{EncodedResponse, Referee, Session, SessionAction, StreamEvent, TurnIds},
    record::ProcessExit,
    settings::Settings,
};
use felt_arena_text::quoted;
use futures_util::{FutureExt, StreamExt, stream};
use tonic::{Code, Status};

use super::{StreamMailbox, connection::Connection, stopwatch::Stopwatch};
use crate::{
    launcher::{
        TimeTaken,
        overload::{LoadWatch, wait_and_watch_load},
        process::Process,
    },
    limits,
    referee_thread::RefereeThread,
};

/// A `Link` is a connected bot: its stream, and its process if the runner started it. It may play one job after
/// another.
pub struct Link {
    /// The referee has these while the bot is seated, and its outcome gives them back.
    pub turn_ids: TurnIds,
    connection: Connection,
    /// Whether the stream has ended, so that only a new one can be waited for.
    is_lost: bool,
    /// The message that is being sent. It is kept here so that an exchange can be cancelled and taken up again.
    unsent: Option<UnsentMessage>,
    mailbox: StreamMailbox,
    stopwatch: Stopwatch,
    /// A remote bot has no process.
    pub(crate) process: Option<Process>,
    load_watch: Option<LoadWatch>,
    pub(crate) time_taken: TimeTaken,
    /// Why the bot did not start, if this link only stands in its place.
    start_failure: Option<String>,
}

struct UnsentMessage {
    message: EncodedResponse,
    deadline: Option<Duration>,
}

impl Link {
    pub(super) fn new(connection: Connection, mailbox: StreamMailbox) -> Self {
        let stopwatch = mailbox.stopwatch.clone();
        let time_taken = mailbox.time_taken.clone();
        let turn_ids = TurnIds::default();
        Self {
            turn_ids,
            connection,
            is_lost: false,
            unsent: None,
            mailbox,
            stopwatch,
            process: None,
            load_watch: None,
            time_taken,
            start_failure: None,
        }
    }

    /// Returns a link on which nothing comes but the end of the stream, for this cause.
    pub(crate) fn failed(mailbox: StreamMailbox, cause: String) -> Self {
        let hello = Hello { max_tables: Settings::MAX_TABLES, ..Hello::default() };
        let inbox = stream::empty().boxed();
        let connection = Connection { hello, inbox, outbox: None, affinity: None, may_reconnect: false };
        Self { start_failure: Some(cause), ..Self::new(connection, mailbox) }
    }

    /// Returns the bot's hello, without its token.
    pub fn hello(&self) -> &Hello {
        &self.connection.hello
    }

    /// Returns whether the bot's seat is held if it loses its stream.
    pub(crate) fn may_reconnect(&self) -> bool {
        self.connection.may_reconnect
    }

    /// Seats the bot as this player.
    pub fn take_seat(&mut self, referee: &mut Referee, player: u32) {
        self.move_to_this_thread();
        if let Some(process) = &mut self.process {
            process.has_played = true;
        }
        referee.seat(player, &self.connection.hello, std::mem::take(&mut self.turn_ids), self.mailbox.grace);
    }

    /// Moves the connection to the calling thread, if that is a referee's own.
    pub(crate) fn move_to_this_thread(&mut self) {
        if let Some(stopwatch) = RefereeThread::stopwatch() {
            self.stopwatch = stopwatch;
            if let Some(affinity) = &self.connection.affinity {
                affinity.move_to_current();
            }
        }
    }

    /// Does what the bot's session asks for, until the session is idle. If this is cancelled, the next call goes on
    /// where it stopped.
    pub async fn exchange(&mut self, session: &mut Session) {
        let _wait = self.time_taken.begin_wait();
        if let Some(event) = self.send().await {
            session.handle(event, self.stopwatch.now());
        }
        let mut now = self.stopwatch.now();
        loop {
            let event = match session.poll(now) {
                SessionAction::Send { message, deadline } => {
                    self.unsent = Some(UnsentMessage { message, deadline });
                    self.send().await
                }
                SessionAction::Receive { deadline } => Some(self.receive(now, deadline).await),
                SessionAction::Abort(sentence) => return self.end(Some(Status::aborted(sentence))),
                SessionAction::Idle => return,
            };
            now = self.stopwatch.now();
            if let Some(event) = event {
                session.handle(event, now);
            }
        }
    }

    /// Sends a message outside any referee's session. Returns what went wrong, if it was not sent within `limit`.
    pub async fn send_message(
        &mut self,
        message: EncodedResponse,
        limit: Option<Duration>,
    ) -> Option<StreamEvent> {
        let deadline = limit.map(|limit| self.stopwatch.now() + limit);
        self.unsent = Some(UnsentMessage { message, deadline });
        self.send().await
    }

    /// Waits for the bot's next message outside any referee's session, for up to `limit`.
    pub async fn receive_message(&mut self, limit: Option<Duration>) -> StreamEvent {
        let now = self.stopwatch.now();
        self.receive(now, limit.map(|limit| now + limit)).await
    }

    /// Sends the unsent message, if there is one. If the stream has ended, that shows when the answer is received.
    async fn send(&mut self) -> Option<StreamEvent> {
        let deadline = self.unsent.as_ref()?.deadline;
        let Some(outbox) = &self.connection.outbox else {
            self.unsent = None;
            return None;
        };
        let room = self.stopwatch.timeout_at(deadline, outbox.reserve()).await;
        let UnsentMessage { message, .. } = self.unsent.take()?;
        match room {
            Some(Ok(room)) => room.send(Ok(message)),
            Some(Err(_)) => {}
            None => return Some(StreamEvent::Blocked),
        }
        None
    }

    /// Waits for the bot's next message, for the end of its stream, or for a new stream from it.
    async fn receive(&mut self, now: Duration, deadline: Option<Duration>) -> StreamEvent {
        let Connection { hello, inbox, may_reconnect, .. } = &mut self.connection;
        let next = async {
            tokio::select! {
                biased;
                reconnection = self.mailbox.wait_for_reconnection(hello), if *may_reconnect => Err(reconnection),
                message = inbox.next(), if !self.is_lost => Ok(message),
            }
        };
        let received = match self.process.as_ref().zip(deadline) {
            Some((process, deadline)) => {
                wait_and_watch_load(&self.stopwatch, process, &mut self.load_watch, now..deadline, next).await
            }
            None => self.stopwatch.timeout_at(deadline, next).await,
        };
        match received {
            None => StreamEvent::Timeout,
            Some(Ok(Some(Ok(request)))) => StreamEvent::Message(request.message),
            Some(Ok(end)) => self.stream_ended(end.and_then(Result::err)),
            Some(Err(Ok(connection))) => {
                std::mem::replace(&mut self.connection, connection).end_as_replaced();
                self.is_lost = false;
                tracing::info!(bot = &*self.mailbox.name, "a bot is back in its match");
                StreamEvent::Reconnected
            }
            Some(Err(Err(reason))) => StreamEvent::Closed(reason.to_owned()),
        }
    }

    /// Returns what it means that the stream has ended, with this error if it has one.
    fn stream_ended(&mut self, error: Option<Status>) -> StreamEvent {
        match &error {
            Some(status) if status.code() == Code::OutOfRange => {
                let limit = limits::REQUEST_BYTES >> 20;
                StreamEvent::Closed(format!("it sent a message past the limit of {limit} MiB"))
            }
            // An error of the transport has a source, and one of decoding has none.
            Some(status) if status.code() == Code::Internal && status.source().is_none() => {
                let cause = quoted(status.message());
                StreamEvent::Closed(format!("it sent a message that is not a PlayRequest: {cause}"))
            }
            _ if self.may_reconnect() => {
                let cause = error.as_ref().map_or("it was closed", Status::message);
                tracing::warn!(bot = &*self.mailbox.name, cause, "a bot has lost its stream in mid-match");
                // A bot that has closed only its own side waits for ours.
                self.connection.end(Some(Status::unavailable("the stream broke; connect again")));
                self.is_lost = true;
                StreamEvent::Lost
            }
            _ => self.start_failure.take().map_or(StreamEvent::Lost, StreamEvent::Closed),
        }
    }

    /// Returns whether the stream can carry another job, as far as is known. Stale replies are dropped.
    pub fn is_open(&mut self) -> bool {
        for _ in 0..SPARE_MESSAGES {
            match self.connection.inbox.next().now_or_never() {
                Some(Some(Ok(_))) => {}
                Some(_) => return false,
                None => return self.connection.outbox.as_ref().is_some_and(|outbox| !outbox.is_closed()),
            }
        }
        self.end_over_limit(&format!("it sent more than {SPARE_MESSAGES} messages between matches"));
        false
    }

    /// Ends the stream of a bot that has passed one of the host's limits.
    pub fn end_over_limit(&mut self, limit: &str) {
        self.end(Some(Status::resource_exhausted(limit)));
    }

    /// Ends the stream, since the bot has opened a newer one.
    pub fn end_as_replaced(self) {
        self.connection.end_as_replaced();
    }

    /// Ends the stream, with OK if there is no status. The bot's process gets its shutdown time to exit by itself,
    /// or only a moment if there is a status.
    pub(crate) fn end(&mut self, status: Option<Status>) {
        match (&mut self.process, &status) {
            (Some(process), None) => process.kill_after_shutdown_time(),
            (Some(process), Some(_)) => process.kill_after_fault(),
            (None, _) => {}
        }
        self.connection.end(status);
    }

    /// Ends the stream, and waits until the bot's process, if it has one, is gone.
    pub async fn close(mut self) -> Option<ProcessExit> {
        self.shut_down().await
    }

    /// Does what [`close`](Self::close) does, for a link that is still seated.
    pub(crate) async fn shut_down(&mut self) -> Option<ProcessExit> {
        self.end(None);
        Some(self.process.as_mut()?.wait().await)
    }
}
