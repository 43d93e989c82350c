//! Hands a bot's newest stream from the service that accepted it to the task that will play on it.

use std::{sync::Arc, time::Duration};

use felt_arena_proto::v1::{Hello, Welcome, play_response::Message};
use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc};
use tonic::Status;

use super::{
    Link,
    connection::{Connection, Outgoing},
    stopwatch::Stopwatch,
};
use crate::launcher::TimeTaken;

/// An `Authenticator` knows which token belongs to which bot.
pub trait Authenticator: Send + Sync {
    /// Returns the mailbox of the bot whose token is in the hello, or the status that refuses the stream.
    fn mailbox_for(&self, hello: &Hello) -> Result<StreamMailbox, Status>;
}

/// A `StreamMailbox` holds the newest stream of one bot until it is taken as a [`Link`]. Its clones share that stream.
#[derive(Clone)]
pub struct StreamMailbox {
    state: Arc<Mutex<SlotState>>,
    changed: Arc<Notify>,
    /// How long the bot's seat is held in each match after it has lost its stream. With `None` such a bot forfeits,
    /// and a second stream never replaces one that is open.
    pub(super) grace: Option<Duration>,
    pub(super) stopwatch: Stopwatch,
    /// The name under which a host logs what happens to the bot's stream.
    pub(super) name: Arc<str>,
    pub(super) time_taken: TimeTaken,
}

/// The `SlotState` is what the clones of a mailbox share.
#[derive(Default)]
struct SlotState {
    /// This is the newest connection, until it is taken.
    waiting: Option<Connection>,
    /// This is the outbox of the newest connection, whether it has been taken or not.
    newest_outbox: Option<mpsc::WeakSender<Outgoing>>,
    is_revoked: bool,
}

impl SlotState {
    fn is_connected(&self) -> bool {
        let outbox = self.newest_outbox.as_ref().and_then(mpsc::WeakSender::upgrade);
        outbox.is_some_and(|outbox| !outbox.is_closed())
    }
}

impl StreamMailbox {
    pub(crate) fn new(grace: Option<Duration>, stopwatch: Stopwatch) -> Self {
        Self {
            state: Arc::default(),
            changed: Arc::default(),
            grace,
            stopwatch,
            name: Arc::default(),
            time_taken: TimeTaken::default(),
        }
    }

    /// Returns the mailbox as that of a host's remote bot.
    pub(crate) fn of_bot(self, name: &str, time_taken: TimeTaken) -> Self {
        Self { name: name.into(), time_taken, ..self }
    }

    /// Puts a new connection into the mailbox, or returns the status that refuses it.
    pub(super) fn put(&self, mut connection: Connection) -> Result<(), Status> {
        let mut state = self.state.lock();
        // Where bots may reconnect, the old stream may be dead without our knowing, so the newest wins.
        if state.is_revoked || (state.is_connected() && self.grace.is_none()) {
            return Err(unknown_token());
        }
        if let (Some(grace), Some(outbox)) = (self.grace, &connection.outbox) {
            let welcome = Message::Welcome(Welcome { grace_ms: grace.as_millis() as u64 });
            let _ = outbox.try_send(Ok(welcome.into()));
            connection.may_reconnect = true;
        }
        state.newest_outbox = connection.outbox.as_ref().map(mpsc::Sender::downgrade);
        if let Some(older) = state.waiting.replace(connection) {
            older.end_as_replaced();
        }
        self.changed.notify_waiters();
        Ok(())
    }

    /// Ends the bot's stream, even in the middle of a match, and refuses all later ones.
    pub fn revoke(&self) {
        let mut state = self.state.lock();
        if let Some(outbox) = state.newest_outbox.take().and_then(|outbox| outbox.upgrade()) {
            let _ = outbox.try_send(Err(Status::unauthenticated("this token has been revoked")));
        }
        state.is_revoked = true;
        state.waiting = None;
        self.changed.notify_waiters();
    }

    /// Returns whether the bot's newest stream is open, as far as is known.
    pub fn is_connected(&self) -> bool {
        self.state.lock().is_connected()
    }

    /// Takes the stream that is waiting in the mailbox, if there is one.
    pub fn take_link(&self) -> Option<Link> {
        let connection = self.state.lock().waiting.take()?;
        Some(Link::new(connection, self.clone()))
    }

    /// Waits until there is a stream in the mailbox, and takes it.
    pub(crate) async fn wait_for_link(&self) -> Link {
        Link::new(self.wait_until(|state| state.waiting.take()).await, self.clone())
    }

    /// Waits for another stream with the same hello, or returns the reason why none will come.
    pub(super) async fn wait_for_reconnection(&self, hello: &Hello) -> Result<Connection, &'static str> {
        self.wait_until(|state| match &state.waiting {
            _ if state.is_revoked => Some(Err("its token was revoked")),
            Some(other) if other.hello != *hello => Some(Err("another version of it connected in mid-match")),
            _ => state.waiting.take().map(Ok),
        })
        .await
    }

    /// Calls `find` now and after each change of the state, until it returns something.
    async fn wait_until<T>(&self, mut find: impl FnMut(&mut SlotState) -> Option<T>) -> T {
        loop {
            let changed = self.changed.notified();
            if let Some(found) = find(&mut self.state.lock()) {
                return found;
            }
            changed.await;
        }
    }
}

/// Returns the status that refuses a token. It does not tell a wrong token from one that is in use.
pub fn unknown_token() -> Status {
    Status::unauthenticated("this token is unknown or in use; send the value of ARENA_TOKEN")
}
