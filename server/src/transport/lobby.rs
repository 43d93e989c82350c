//! Where bots connect. Each has a door of its own, which its token opens.

use std::{
    collections::HashMap,
    net::{Ipv4Addr, SocketAddr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::Context;
use felt_arena_proto::v1::{PlayRequest, play_request};
use futures_util::StreamExt;
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinHandle,
};
use tonic::{
    Status,
    server::NamedService,
    transport::{Server, server::TcpIncoming},
};

use super::{
    Link,
    link::{Inbox, Outbox, Sent},
    service::RefereeService,
    stopwatch::Stopwatch,
};

const HELLO_TIME: Duration = Duration::from_secs(10);
/// For the last messages to reach remote bots. A silent connection must not hold up our exit.
const CLOSING_TIME: Duration = Duration::from_millis(500);
const STREAMS_PER_CONNECTION: u32 = 64;
/// Room for a match's end, the next one's start, a batch and a last status.
const OUTBOX_MESSAGES: usize = 4;

pub(super) struct Lobby {
    pub address: SocketAddr,
    doors: Doors,
    stop: oneshot::Sender<()>,
    server: JoinHandle<Result<(), tonic::transport::Error>>,
}

impl Lobby {
    /// Listens on loopback, on a free port.
    pub async fn open() -> anyhow::Result<Self> {
        let incoming =
            TcpIncoming::bind((Ipv4Addr::LOCALHOST, 0).into()).context("cannot listen on 127.0.0.1")?;
        let address = incoming.local_addr()?;
        let doors = Doors { by_token: Arc::default(), stopwatch: Stopwatch::start() };

        let (reporter, health) = tonic_health::server::health_reporter();
        reporter.set_service_status(RefereeService::NAME, tonic_health::ServingStatus::Serving).await;
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(felt_arena_proto::DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        };
        let (stop, stopped) = oneshot::channel();
        // No HTTP/2 pings: a bot stopped in a debugger could not answer them.
        let server = Server::builder()
            .max_concurrent_streams(STREAMS_PER_CONNECTION)
            .add_service(RefereeService(doors.clone()))
            .add_service(super::EngineService::default())
            .add_service(health)
            .add_service(reflection().build_v1()?)
            .add_service(reflection().build_v1alpha()?)
            // Without TCP_NODELAY every round trip takes 40 ms.
            .serve_with_incoming_shutdown(incoming.with_nodelay(Some(true)), async {
                stopped.await.unwrap_or(())
            });
        Ok(Self { address, doors, stop, server: tokio::spawn(server) })
    }

    pub fn stopwatch(&self) -> &Stopwatch {
        &self.doors.stopwatch
    }

    pub fn new_door(&self) -> Door {
        let token = hex::encode(rand::random::<[u8; 16]>());
        let (sender, arrivals) = mpsc::channel(1);
        self.doors.by_token().insert(token.clone(), Way { arrivals: sender, last: None });
        Door { token, arrivals, doors: self.doors.clone() }
    }

    pub async fn close(self) {
        drop(self.stop);
        let _ = tokio::time::timeout(CLOSING_TIME, self.server).await;
    }
}

/// The way in for one bot. Its token is good until this is dropped.
pub(super) struct Door {
    pub token: String,
    arrivals: mpsc::Receiver<Link>,
    doors: Doors,
}

impl Door {
    pub async fn arrival(&mut self) -> Link {
        self.arrivals.recv().await.expect("the sender lives as long as the door")
    }
}

impl Drop for Door {
    fn drop(&mut self) {
        self.doors.by_token().remove(&self.token);
    }
}

/// A door, from the outside.
struct Way {
    arrivals: mpsc::Sender<Link>,
    /// The stream that came in last. The seat is taken until either side ends it.
    last: Option<mpsc::WeakSender<Sent>>,
}

impl Way {
    fn is_free(&self) -> bool {
        self.last.as_ref().and_then(mpsc::WeakSender::upgrade).is_none_or(|outbox| outbox.is_closed())
    }
}

#[derive(Clone)]
pub(super) struct Doors {
    by_token: Arc<Mutex<HashMap<String, Way>>>,
    stopwatch: Stopwatch,
}

impl Doors {
    fn by_token(&self) -> MutexGuard<'_, HashMap<String, Way>> {
        self.by_token.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes a new stream, and returns what will be sent back on it.
    pub fn knock(&self, inbox: Inbox) -> mpsc::Receiver<Sent> {
        let (outbox, sent) = mpsc::channel(OUTBOX_MESSAGES);
        let doors = self.clone();
        tokio::spawn(async move {
            if let Err(refusal) = doors.admit(inbox, outbox.clone()).await {
                let _ = outbox.try_send(Err(refusal));
            }
        });
        sent
    }

    async fn admit(&self, mut inbox: Inbox, outbox: Outbox) -> Result<(), Status> {
        let hello = match self.stopwatch.until(Some(self.stopwatch.now() + HELLO_TIME), inbox.next()).await {
            Some(Some(Ok(PlayRequest { message: Some(play_request::Message::Hello(hello)) }))) => hello,
            Some(_) => return Err(Status::invalid_argument("the first message must be a Hello")),
            None => return Err(Status::deadline_exceeded("no Hello came; the bot speaks first")),
        };
        let refusal =
            || Status::unauthenticated("this token is unknown or in use; send the value of ARENA_TOKEN");
        let mut doors = self.by_token();
        let way = doors.get_mut(&hello.token).filter(|way| way.is_free()).ok_or_else(refusal)?;
        let room = way.arrivals.try_reserve().map_err(|_| refusal())?;
        way.last = Some(outbox.downgrade());
        room.send(Link::new(hello, inbox, outbox, self.stopwatch.clone()));
        Ok(())
    }
}
