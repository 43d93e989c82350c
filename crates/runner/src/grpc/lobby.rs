//! Where the bots of one referee connect, on loopback. Each has a door of its own, which its token opens.

use std::{
    collections::HashMap,
    net::{Ipv4Addr, SocketAddr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::Context;
use felt_arena_proto::v1::Hello;
use hyper::{Request, body::Incoming, server::conn::http2};
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tonic::{Status, server::NamedService, service::Routes, transport::server::Connected};
use tower::ServiceBuilder;

use super::{
    Authenticator, ConnectionSlot,
    affinity::{RuntimeAffinity, Socket},
    connection_slot::unknown_token,
    service::RefereeService,
    stopwatch::Stopwatch,
};
use crate::limits;

/// For the last messages to reach remote bots. A silent connection must not hold up our exit.
const CLOSING_TIME: Duration = Duration::from_millis(500);

/// The referee's service, with health and reflection beside it.
pub(crate) async fn routes(referee: RefereeService) -> anyhow::Result<Routes> {
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_service_status(RefereeService::NAME, tonic_health::ServingStatus::Serving).await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(felt_arena_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    Ok(Routes::new(referee)
        .add_service(crate::engine_service::EngineService::default())
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?))
}

pub(crate) struct Lobby {
    pub address: SocketAddr,
    doors: Arc<Doors>,
    pub stopwatch: Stopwatch,
    closing: CancellationToken,
    connections: TaskTracker,
}

impl Lobby {
    /// Listens on loopback, on a free port.
    pub async fn open() -> anyhow::Result<Self> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot listen on 127.0.0.1")?;
        let address = listener.local_addr()?;
        let (doors, stopwatch) = (Arc::new(Doors::default()), Stopwatch::start());
        let routes = routes(RefereeService::new(doors.clone(), stopwatch.clone())).await?.prepare();
        let (closing, connections) = (CancellationToken::new(), TaskTracker::new());
        let accepting = accept(listener, routes, closing.clone(), connections.clone());
        tokio::spawn(closing.clone().run_until_cancelled_owned(accepting));
        Ok(Self { address, doors, stopwatch, closing, connections })
    }

    pub fn new_pass(&self) -> Pass {
        let (token, door) =
            (hex::encode(rand::random::<[u8; 16]>()), ConnectionSlot::new(None, self.stopwatch.clone()));
        self.doors.by_token().insert(token.clone(), door.clone());
        Pass { token, door, doors: Arc::clone(&self.doors) }
    }

    pub async fn close(self) {
        self.closing.cancel();
        self.connections.close();
        let _ = tokio::time::timeout(CLOSING_TIME, self.connections.wait()).await;
    }
}

/// The next connection, ready for quick round trips.
pub async fn next_connection(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        if let Ok((stream, peer)) = listener.accept().await {
            // Without it every round trip takes 40 ms.
            let _ = stream.set_nodelay(true);
            return (stream, peer);
        }
        // Out of files, most likely, and trying again at once would spin.
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

async fn accept(listener: TcpListener, routes: Routes, closing: CancellationToken, connections: TaskTracker) {
    loop {
        let ((stream, _), tether) = (next_connection(&listener).await, RuntimeAffinity::here());
        tether.spawn(connections.track_future(serve(
            stream,
            routes.clone(),
            tether.clone(),
            closing.child_token(),
        )));
    }
}

async fn serve(stream: TcpStream, routes: Routes, tether: RuntimeAffinity, closing: CancellationToken) {
    // No HTTP/2 pings: a bot stopped in a debugger could not answer them.
    let mut http = http2::Builder::new(tether.clone());
    http.max_concurrent_streams(limits::STREAMS_PER_CONNECTION)
        .initial_stream_window_size(limits::STREAM_WINDOW_BYTES)
        .initial_connection_window_size(limits::CONNECTION_WINDOW_BYTES);
    let peer = stream.connect_info();
    let label = move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer.clone());
        request.extensions_mut().insert(tether.clone());
        request
    };
    let service = TowerToHyperService::new(ServiceBuilder::new().map_request(label).service(routes));
    let mut connection = std::pin::pin!(http.serve_connection(TokioIo::new(Socket::new(stream)), service));
    tokio::select! {
        biased;
        _ = &mut connection => return,
        () = closing.cancelled() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

/// A token, which opens its door until this is dropped.
pub(crate) struct Pass {
    pub token: String,
    pub door: ConnectionSlot,
    doors: Arc<Doors>,
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.doors.by_token().remove(&self.token);
    }
}

#[derive(Default)]
struct Doors(Mutex<HashMap<String, ConnectionSlot>>);

impl Doors {
    fn by_token(&self) -> MutexGuard<'_, HashMap<String, ConnectionSlot>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Authenticator for Doors {
    fn door_for(&self, hello: &Hello) -> Result<ConnectionSlot, Status> {
        self.by_token().get(&hello.token).cloned().ok_or_else(unknown_token)
    }
}
