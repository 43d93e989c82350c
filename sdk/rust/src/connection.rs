//! The stream to the referee.
//!
//! Between batches the bot's own thread drives it, which spares two thread switches for each round trip.
//! When a batch takes long, a second thread, the flusher, takes over. It sends the replies made so far, so
//! that they earn their time and a hang is blamed on the right hand, and it answers the referee's pings.

use std::{
    mem,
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

/// An `Incoming` is a `PlayResponse` whose batch is still encoded. At most one field is set.
#[derive(prost::Message)]
pub(crate) struct Incoming {
    #[prost(message, optional, tag = "1")]
    pub match_start: Option<v1::MatchStart>,
    #[prost(bytes = "bytes", optional, tag = "2")]
    pub batch: Option<Bytes>,
    #[prost(message, optional, tag = "3")]
    pub match_end: Option<v1::MatchEnd>,
    #[prost(message, optional, tag = "4")]
    pub welcome: Option<v1::Welcome>,
}

/// An `Outgoing` is a `PlayRequest` whose replies are already encoded. One field is set.
#[derive(prost::Message)]
pub(crate) struct Outgoing {
    #[prost(message, optional, boxed, tag = "1")]
    pub hello: Option<Box<v1::Hello>>,
    #[prost(bytes = "vec", optional, tag = "2")]
    pub replies: Option<Vec<u8>>,
}

/// The protobuf key that comes before each item of `Replies.replies`.
const REPLY_KEY: u8 = (field::replies::REPLIES as u8) << 3 | BYTES;

/// A `Connection` receives the referee's messages and sends the bot's replies.
pub(crate) struct Connection {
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
    /// The requests that wait for the next replies. Sent alone, they would look like the answer to a batch without
    /// turns.
    requests: Vec<v1::Request>,
    /// The sending side of the stream, or `None` once the bot has closed it.
    sender: Option<UnboundedSender<Outgoing>>,
}

impl Connection {
    pub fn open(address: &str, hello: v1::Hello) -> Result<Self, RunError> {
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

    pub fn set_clock(&self, decision_time: Option<Duration>) {
        self.shared
            .decision_micros
            .store(decision_time.map_or(u64::MAX, |time| time.as_micros() as u64), Relaxed);
        // The flusher may be in a long sleep that suited the previous clock.
        self.flusher.unpark();
    }

    /// Holds a reply, which goes out with the next wait for the referee or the flusher's next round.
    #[inline]
    pub fn reply(&self, reply: v1::Reply) {
        let mut outbox = self.shared.outbox.lock();
        outbox.held.push(REPLY_KEY);
        reply.encode_length_delimited(&mut outbox.held).expect("a Vec has room");
        if outbox.held.len() >= FULL_MESSAGE_BYTES {
            outbox.flush();
        }
    }

    /// Holds requests, which go out with the first replies to this batch, or with its acknowledgement.
    pub fn request(&self, requests: Vec<v1::Request>) {
        self.shared.outbox.lock().requests.extend(requests);
    }

    /// Answers a batch that had no turns.
    pub fn acknowledge(&self) {
        self.shared.outbox.lock().send_replies(Vec::new());
    }

    /// Sends the held replies, and waits for the next message. `None` is the stream's orderly end. After a
    /// Welcome, a stream that breaks is replaced.
    pub fn next(&mut self) -> Result<Option<Incoming>, RunError> {
        self.shared.phase.fetch_add(1, Relaxed);
        let message = loop {
            let message = self.shared.runtime.block_on(async {
                self.shared.outbox.lock().flush();
                self.incoming.message().await
            });
            match message {
                Ok(Some(Incoming { welcome: Some(welcome), .. })) => {
                    self.reconnect.welcome(welcome.grace_ms);
                    self.dialer.keep_alive();
                }
                Ok(message) => break message,
                Err(status) => self.reopen(status.into())?,
            }
        };
        self.shared.phase.fetch_add(1, Relaxed);
        Ok(message)
    }

    #[cold]
    fn reopen(&mut self, mut error: RunError) -> Result<(), RunError> {
        loop {
            let pause = self.reconnect.pause_after(error)?;
            let call = async {
                time::sleep(pause).await;
                self.dialer.call().await
            };
            match self.shared.runtime.block_on(call) {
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
        let requests = mem::take(&mut self.requests);
        replies.extend(v1::Replies { replies: Vec::new(), requests }.encode_to_vec());
        if let Some(sender) = &self.sender {
            // If the stream is gone, its reading side will say why.
            let _ = sender.send(Outgoing { hello: None, replies: Some(replies) });
        }
    }
}
