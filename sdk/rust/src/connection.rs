//! The stream to the referee.
//!
//! Between batches the bot's own thread drives it, which spares two thread switches for each round trip.
//! When a batch takes long, a second thread, the flusher, takes over. It sends the replies made so far, so
//! that they earn their time and a hang is blamed on the right hand, and it answers the referee's pings.

use std::{
    convert::Infallible,
    future, mem,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use felt_arena_proto::{field, v1};
use parking_lot::Mutex;
use prost::{Message, bytes::Bytes};
use tokio::{
    runtime::{self, Runtime},
    sync::mpsc::UnboundedSender,
    time,
};
use tonic::Streaming;

use crate::{dialer::Dialer, error::RunError, reconnect::Reconnect, wire::BYTES};

/// The longest that a busy bot holds a reply back. A tenth of the decision time is used where that is less.
const HOLD_TIME: Duration = Duration::from_millis(10);
/// While the bot mostly waits, the flusher checks only this often, or four times in a decision time. A thousand
/// idle bots would otherwise fill the machine with wake-ups.
const IDLE_PERIOD: Duration = Duration::from_millis(500);
/// Replies are sent as soon as they take this many bytes. The referee takes no message over 1 MiB, which leaves room
/// for one more reply with the longest note.
const FULL_MESSAGE_BYTES: usize = 512 << 10;
/// How long a failing bot waits for the referee to take its last replies.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(500);

/// An `Incoming` is a `PlayResponse` whose messages for the bot are still encoded. At most one field is set.
#[derive(prost::Message)]
pub struct Incoming {
    #[prost(bytes = "bytes", optional, tag = "1")]
    pub(crate) match_start: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub(crate) batch: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = "3")]
    pub(crate) match_end: Option<Bytes>,
    #[prost(message, optional, tag = "4")]
    welcome: Option<v1::Welcome>,
}

/// An `Outgoing` is a `PlayRequest` whose message is already encoded. One field is set.
#[derive(prost::Message)]
pub(crate) struct Outgoing {
    #[prost(bytes = "vec", optional, tag = "1")]
    pub hello: Option<Vec<u8>>,
    #[prost(bytes = "vec", optional, tag = "2")]
    pub replies: Option<Vec<u8>>,
}

/// The protobuf key that comes before each item of `Replies.replies`.
const REPLY_KEY: u8 = (field::replies::REPLIES as u8) << 3 | BYTES;

/// A `Connection` receives the referee's messages and sends the bot's replies.
pub struct Connection {
    incoming: Streaming<Incoming>,
    shared: Arc<Shared>,
    flusher: thread::Thread,
    dialer: Dialer,
    reconnect: Reconnect,
}

/// `Shared` holds what the bot's thread and the flusher both use.
struct Shared {
    runtime: Runtime,
    outbox: Mutex<Outbox>,
    /// Counts each start and end of a wait for the referee, so it is odd while the bot has the thread.
    phase: AtomicU64,
    decision_micros: AtomicU64,
}

struct Outbox {
    /// An encoded `Replies`.
    held: Vec<u8>,
    /// An encoded `Replies` with the requests that wait for the next replies. Sent alone, they would look like the
    /// answer to a batch without turns.
    requests: Vec<u8>,
    /// The sending side of the stream, or `None` once the bot has closed it.
    sender: Option<UnboundedSender<Outgoing>>,
}

impl Connection {
    /// Opens the stream, and sends an encoded `Hello` on it.
    pub fn open(address: &str, hello: Vec<u8>) -> Result<Self, RunError> {
        let dialer = Dialer::new(address, hello)?;
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let (sender, incoming) = runtime.block_on(dialer.call())?;

        let shared = Arc::new(Shared {
            runtime,
            outbox: Mutex::new(Outbox::new(sender)),
            phase: 1.into(),
            decision_micros: u64::MAX.into(),
        });
        let watched = Arc::downgrade(&shared);
        let flusher =
            thread::Builder::new().name("flusher".to_owned()).spawn(move || flush_while_busy(&watched))?;
        Ok(Self {
            incoming,
            shared,
            flusher: flusher.thread().clone(),
            dialer,
            reconnect: Reconnect::default(),
        })
    }

    /// Sets the decision time, by which the flusher paces itself.
    pub fn set_clock(&self, decision_time: Option<Duration>) {
        self.shared
            .decision_micros
            .store(decision_time.map_or(u64::MAX, |time| time.as_micros() as u64), Relaxed);
        // The flusher may be in a long sleep that suited the previous clock.
        self.flusher.unpark();
    }

    /// Holds a reply, which goes out with the next wait for the referee or the flusher's next round.
    #[inline]
    pub(crate) fn reply(&self, reply: v1::Reply) {
        self.hold(|held| reply.encode_length_delimited(held).expect("a Vec has room"));
    }

    /// Holds a reply that is given as its turn's id, the encoded fields of its action or mix, and its note.
    pub fn reply_encoded(&self, turn_id: u64, answer: &[u8], note: String) {
        let rest = v1::Reply { turn_id, note, ..v1::Reply::default() };
        self.hold(|held| {
            prost::encode_length_delimiter(rest.encoded_len() + answer.len(), held).expect("a Vec has room");
            rest.encode(held).expect("a Vec has room");
            held.extend_from_slice(answer);
        });
    }

    #[inline]
    fn hold(&self, write_reply: impl FnOnce(&mut Vec<u8>)) {
        let mut outbox = self.shared.outbox.lock();
        outbox.held.push(REPLY_KEY);
        write_reply(&mut outbox.held);
        if outbox.held.len() >= FULL_MESSAGE_BYTES {
            outbox.flush();
        }
    }

    /// Holds the requests of an encoded `Replies`, which go out with the first replies to this batch, or with its
    /// acknowledgement.
    pub fn request(&self, requests: &[u8]) {
        self.shared.outbox.lock().requests.extend_from_slice(requests);
    }

    /// Answers a batch that had no turns.
    pub fn acknowledge(&self) {
        self.shared.outbox.lock().send_replies(Vec::new());
    }

    /// Sends the held replies, and waits for the next message. `None` is the stream's orderly end. After a
    /// Welcome, a stream that breaks is replaced.
    pub(crate) fn next(&mut self) -> Result<Option<Incoming>, RunError> {
        let Ok(message) = self.next_unless(future::pending::<Infallible>());
        message
    }

    /// Waits for the next message, unless `interruption` comes first. It runs on this connection's Tokio runtime.
    pub fn next_unless<I>(
        &mut self,
        interruption: impl Future<Output = I>,
    ) -> Result<Result<Option<Incoming>, RunError>, I> {
        let shared = Arc::clone(&self.shared);
        shared.phase.fetch_add(1, Relaxed);
        let message = shared.runtime.block_on(async {
            tokio::select! {
                biased;
                message = self.receive() => Ok(message),
                interruption = interruption => Err(interruption),
            }
        });
        shared.phase.fetch_add(1, Relaxed);
        message
    }

    async fn receive(&mut self) -> Result<Option<Incoming>, RunError> {
        loop {
            self.shared.outbox.lock().flush();
            match self.incoming.message().await {
                Ok(Some(Incoming { welcome: Some(welcome), .. })) => {
                    self.reconnect.welcome(welcome.grace_ms);
                    self.dialer.keep_alive();
                }
                Ok(message) => return Ok(message),
                // Its future is large, and is seldom needed.
                Err(status) => Box::pin(self.reopen(status.into())).await?,
            }
        }
    }

    async fn reopen(&mut self, mut error: RunError) -> Result<(), RunError> {
        loop {
            time::sleep(self.reconnect.pause_after(error)?).await;
            match self.dialer.call().await {
                Ok((sender, incoming)) => {
                    *self.shared.outbox.lock() = Outbox::new(sender);
                    self.incoming = incoming;
                    return Ok(());
                }
                Err(again) => error = again,
            }
        }
    }

    /// Sends the held replies and hangs up. The referee has them once it ends its side too.
    pub fn abandon(mut self) {
        let mut outbox = self.shared.outbox.lock();
        outbox.flush();
        outbox.sender = None;
        drop(outbox);
        self.shared.runtime.block_on(async {
            let ended = async { while let Ok(Some(_)) = self.incoming.message().await {} };
            let _ = time::timeout(SHUTDOWN_TIMEOUT, ended).await;
        });
    }
}

/// Runs the flusher, which sends the held replies whenever the bot has been thinking since the last check. It
/// checks twice in each hold time while the bot is busy, and less and less often while it is not.
fn flush_while_busy(shared: &Weak<Shared>) {
    let mut last_phase = 0;
    let mut pause = Duration::ZERO;
    while let Some(shared) = shared.upgrade() {
        let decision_time = Duration::from_micros(shared.decision_micros.load(Relaxed));
        let shortest = HOLD_TIME.min(decision_time / 10) / 2;
        let longest = IDLE_PERIOD.min(decision_time / 4);
        let phase = shared.phase.load(Relaxed);
        let is_busy = phase % 2 == 1;
        pause = if is_busy { shortest } else { (2 * pause).clamp(shortest, longest) };
        if mem::replace(&mut last_phase, phase) == phase && is_busy {
            // The runtime's tasks run on whichever thread blocks on it.
            shared.runtime.block_on(async {
                shared.outbox.lock().flush();
                time::sleep(pause).await;
            });
        } else {
            drop(shared);
            thread::park_timeout(pause);
        }
    }
}

impl Outbox {
    fn new(sender: UnboundedSender<Outgoing>) -> Self {
        Self { held: Vec::new(), requests: Vec::new(), sender: Some(sender) }
    }

    fn flush(&mut self) {
        if !self.held.is_empty() {
            let empty = Vec::with_capacity(self.held.len());
            let replies = mem::replace(&mut self.held, empty);
            self.send_replies(replies);
        }
    }

    fn send_replies(&mut self, mut replies: Vec<u8>) {
        replies.append(&mut self.requests);
        if let Some(sender) = &self.sender {
            // If the stream is gone, its reading side will say why.
            let _ = sender.send(Outgoing { hello: None, replies: Some(replies) });
        }
    }
}
