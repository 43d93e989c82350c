//! Where the bots of one referee connect, on loopback. Each has a door of its own, which its token opens.

use std::{
    collections::HashMap,
    net::{Ipv4Addr, SocketAddr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::Context;
use felt_arena_proto::v1::Hello;
use tokio::{sync::oneshot, task::JoinHandle};
use tonic::{
    Status,
    server::NamedService,
    service::Routes,
    transport::{Server, server::TcpIncoming},
};

use super::{Door, Doorman, door::unknown_token, service::RefereeService, stopwatch::Stopwatch};
use crate::limits;

/// For the last messages to reach remote bots. A silent connection must not hold up our exit.
const CLOSING_TIME: Duration = Duration::from_millis(500);

/// The referee's service, with health and reflection beside it.
pub(super) async fn routes(referee: RefereeService) -> anyhow::Result<Routes> {
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_service_status(RefereeService::NAME, tonic_health::ServingStatus::Serving).await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(felt_arena_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    Ok(Routes::new(referee)
        .add_service(super::EngineService::default())
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?))
}

pub(super) struct Lobby {
    pub address: SocketAddr,
    doors: Arc<Doors>,
    pub stopwatch: Stopwatch,
    stop: oneshot::Sender<()>,
    server: JoinHandle<Result<(), tonic::transport::Error>>,
}

impl Lobby {
    /// Listens on loopback, on a free port.
    pub async fn open() -> anyhow::Result<Self> {
        let incoming =
            TcpIncoming::bind((Ipv4Addr::LOCALHOST, 0).into()).context("cannot listen on 127.0.0.1")?;
        let address = incoming.local_addr()?;
        let (doors, stopwatch) = (Arc::new(Doors::default()), Stopwatch::start());
        let routes = routes(RefereeService::new(doors.clone(), stopwatch.clone())).await?;
        let (stop, stopped) = oneshot::channel();
        // No HTTP/2 pings: a bot stopped in a debugger could not answer them.
        let server = Server::builder()
            .max_concurrent_streams(limits::STREAMS_PER_CONNECTION)
            .add_routes(routes)
            // Without TCP_NODELAY every round trip takes 40 ms.
            .serve_with_incoming_shutdown(incoming.with_nodelay(Some(true)), async {
                stopped.await.unwrap_or(())
            });
        Ok(Self { address, doors, stopwatch, stop, server: tokio::spawn(server) })
    }

    pub fn new_pass(&self) -> Pass {
        let (token, door) =
            (hex::encode(rand::random::<[u8; 16]>()), Door::new(None, self.stopwatch.clone()));
        self.doors.by_token().insert(token.clone(), door.clone());
        Pass { token, door, doors: Arc::clone(&self.doors) }
    }

    pub async fn close(self) {
        drop(self.stop);
        let _ = tokio::time::timeout(CLOSING_TIME, self.server).await;
    }
}

/// A token, which opens its door until this is dropped.
pub(super) struct Pass {
    pub token: String,
    pub door: Door,
    doors: Arc<Doors>,
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.doors.by_token().remove(&self.token);
    }
}

#[derive(Default)]
struct Doors(Mutex<HashMap<String, Door>>);

impl Doors {
    fn by_token(&self) -> MutexGuard<'_, HashMap<String, Door>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Doorman for Doors {
    fn door_for(&self, hello: &Hello) -> Result<Door, Status> {
        self.by_token().get(&hello.token).cloned().ok_or_else(unknown_token)
    }
}
