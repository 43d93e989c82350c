//! The way in for one bot. Whoever knows the tokens says which door a hello opens.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use felt_arena_proto::v1::{Hello, PlayRequest, Welcome, play_response::Message};
use felt_arena_referee::play::EncodedResponse;
use futures_util::stream::BoxStream;
use tokio::sync::{Notify, mpsc};
use tonic::Status;

use super::{Link, affinity::RuntimeAffinity, stopwatch::Stopwatch};

pub(crate) type Sent = Result<EncodedResponse, Status>;
pub(crate) type Inbox = BoxStream<'static, Result<PlayRequest, Status>>;

pub trait Authenticator: Send + Sync {
    fn door_for(&self, hello: &Hello) -> Result<ConnectionSlot, Status>;
}

/// A stream that has said hello.
pub(crate) struct Connection {
    /// Without its token.
    pub hello: Hello,
    pub inbox: Inbox,
    pub outbox: Option<mpsc::Sender<Sent>>,
    /// A host's connections have none, and stay where they are.
    pub tether: Option<RuntimeAffinity>,
    /// Whether the bot should come back if we drop this unasked.
    pub is_welcome: bool,
}

impl Connection {
    /// Ends the stream, with OK if there is no status.
    pub fn end(&mut self, status: Option<Status>) {
        if let (Some(outbox), Some(status)) = (self.outbox.take(), status) {
            let _ = outbox.try_send(Err(status));
        }
    }

    pub fn make_way(&mut self) {
        self.end(Some(Status::aborted("another connection with this token has taken the seat")));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.end(
            self.is_welcome.then(|| Status::unavailable("the host has let go of this stream; connect again")),
        );
    }
}

#[derive(Clone)]
pub struct ConnectionSlot(Arc<Frame>);

struct Frame {
    state: Mutex<State>,
    changed: Notify,
    /// How long a lost bot's seat is held in each match. Without it a lost bot forfeits, and a seat is never taken over.
    grace: Option<Duration>,
    stopwatch: Stopwatch,
}

#[derive(Default)]
struct State {
    waiting: Option<Connection>,
    /// The stream that came in last. The seat is taken until either side ends it.
    last: Option<mpsc::WeakSender<Sent>>,
    is_shut: bool,
}

impl ConnectionSlot {
    pub(crate) fn new(grace: Option<Duration>, stopwatch: Stopwatch) -> Self {
        Self(Arc::new(Frame { state: Mutex::default(), changed: Notify::new(), grace, stopwatch }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn grace(&self) -> Option<Duration> {
        self.0.grace
    }

    pub(crate) fn stopwatch(&self) -> &Stopwatch {
        &self.0.stopwatch
    }

    pub(crate) fn enter(
        &self,
        hello: Hello,
        inbox: Inbox,
        outbox: mpsc::Sender<Sent>,
        tether: Option<RuntimeAffinity>,
    ) -> Result<(), Status> {
        let mut state = self.state();
        let is_taken =
            state.last.as_ref().and_then(mpsc::WeakSender::upgrade).is_some_and(|last| !last.is_closed());
        // Where bots may come back, the old stream may be dead without our knowing, so the newest wins.
        if state.is_shut || (is_taken && self.grace().is_none()) {
            return Err(unknown_token());
        }
        if let Some(grace) = self.grace() {
            let welcome = Message::Welcome(Welcome { grace_ms: grace.as_millis() as u64 });
            let _ = outbox.try_send(Ok(welcome.into()));
        }
        state.last = Some(outbox.downgrade());
        let (hello, is_welcome) = (Hello { token: String::new(), ..hello }, self.grace().is_some());
        if let Some(mut old) =
            state.waiting.replace(Connection { hello, inbox, outbox: Some(outbox), tether, is_welcome })
        {
            old.make_way();
        }
        self.0.changed.notify_waiters();
        Ok(())
    }

    /// Turns the bot out, even in mid-match, and lets nobody in again.
    pub fn shut(&self) {
        let mut state = self.state();
        if let Some(outbox) = state.last.take().and_then(|last| last.upgrade()) {
            let _ = outbox.try_send(Err(Status::unauthenticated("this token has been revoked")));
        }
        (state.is_shut, state.waiting) = (true, None);
        self.0.changed.notify_waiters();
    }

    /// Whether a bot's stream is open, as far as is known.
    pub fn is_connected(&self) -> bool {
        self.state().last.as_ref().and_then(mpsc::WeakSender::upgrade).is_some_and(|last| !last.is_closed())
    }

    /// The bot that has come since this was last asked.
    pub fn newcomer(&self) -> Option<Link> {
        let connection = self.state().waiting.take()?;
        Some(Link::new(connection, self.clone()))
    }

    pub(crate) async fn arrival(&self) -> Link {
        Link::new(self.until(|state| state.waiting.take()).await, self.clone())
    }

    /// The same bot again, or why it will not come.
    pub(crate) async fn comeback(&self, hello: &Hello) -> Result<Connection, &'static str> {
        self.until(|state| match &state.waiting {
            _ if state.is_shut => Some(Err("its token was revoked")),
            Some(other) if other.hello != *hello => Some(Err("another version of it connected in mid-match")),
            _ => state.waiting.take().map(Ok),
        })
        .await
    }

    async fn until<T>(&self, mut found: impl FnMut(&mut State) -> Option<T>) -> T {
        loop {
            let changed = self.0.changed.notified();
            if let Some(found) = found(&mut self.state()) {
                return found;
            }
            changed.await;
        }
    }
}

pub fn unknown_token() -> Status {
    Status::unauthenticated("this token is unknown or in use; send the value of ARENA_TOKEN")
}
