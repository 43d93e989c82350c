//! The gRPC server on the loopback address, to which the bots of one launcher connect.
//!
//! On Linux it also listens on a Unix socket, where a round trip takes a fifth less time.

use std::{
    collections::HashMap,
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use felt_arena_proto::v1::Hello;
use felt_arena_sdk::internal::LocalSocket;
use hyper::{Request, body::Incoming, rt::Executor, server::conn::http2};
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream, UnixListener};
use tokio_util::{either::Either, sync::CancellationToken, task::TaskTracker};
use tonic::{Status, service::Routes, transport::server::Connected};
use tower::ServiceBuilder;

use super::{
    Authenticator, StreamMailbox,
    affinity::{MovableSocket, RuntimeAffinity, Stream},
    referee_service,
    stopwatch::Stopwatch,
    unknown_token,
};
use crate::limits;

/// The last messages get this long to reach remote bots. A silent connection must not hold up our exit.
const CLOSING_TIME: Duration = Duration::from_millis(500);

/// A process that cannot accept a connection is most likely out of files, and trying again at once would spin.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

/// A `LocalServer` listens on a free port, and admits the bots to which it has issued tokens.
pub(crate) struct LocalServer {
    address: SocketAddr,
    socket_name: Option<String>,
    mailboxes: Arc<SlotsByToken>,
    pub stopwatch: Stopwatch,
    closing: CancellationToken,
    connections: TaskTracker,
}

impl LocalServer {
    pub async fn start() -> anyhow::Result<Self> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot listen on 127.0.0.1")?;
        let address = listener.local_addr()?;
        // The name ends with the address, so that a bot which is given another address passes over the socket.
        let socket_name = format!("felt-arena-{:016x}@{address}", rand::random::<u64>());
        // A name that begins with a zero byte needs no file. Other systems than Linux refuse it.
        let unix_listener = UnixListener::bind(format!("\0{socket_name}")).ok();
        let server = Self {
            address,
            socket_name: unix_listener.is_some().then_some(socket_name),
            mailboxes: Arc::default(),
            stopwatch: Stopwatch::start(),
            closing: CancellationToken::new(),
            connections: TaskTracker::new(),
        };
        let routes =
            referee_service::routes(server.mailboxes.clone(), server.stopwatch.clone()).await?.prepare();
        let accepting =
            accept(listener, unix_listener, routes, server.closing.clone(), server.connections.clone());
        tokio::spawn(server.closing.clone().run_until_cancelled_owned(accepting));
        Ok(server)
    }

    /// Returns a new random token, with a mailbox of its own.
    pub fn issue_credentials(&self) -> Credentials {
        let token = hex::encode(rand::random::<[u8; 16]>());
        let mailbox = StreamMailbox::new(None, self.stopwatch.clone());
        self.mailboxes.lock().insert(token.clone(), mailbox.clone());
        Credentials {
            address: self.address,
            socket_name: self.socket_name.clone(),
            token,
            mailbox,
            all_slots: Arc::clone(&self.mailboxes),
        }
    }

    /// Stops listening, and waits a moment for the connections to end.
    pub async fn close(self) {
        self.closing.cancel();
        self.connections.close();
        let _ = tokio::time::timeout(CLOSING_TIME, self.connections.wait()).await;
    }
}

/// `Credentials` are what one bot needs to connect. The token is valid until they are dropped.
pub(crate) struct Credentials {
    pub address: SocketAddr,
    socket_name: Option<String>,
    pub token: String,
    /// The streams that bring the token are put into this mailbox.
    pub mailbox: StreamMailbox,
    all_slots: Arc<SlotsByToken>,
}

impl Credentials {
    /// Returns the environment variables in which a bot looks for its credentials.
    pub fn variables(&self) -> impl Iterator<Item = (&'static str, String)> {
        let socket = self.socket_name.clone().map(|name| ("ARENA_SOCKET", name));
        [("ARENA_ADDRESS", self.address.to_string()), ("ARENA_TOKEN", self.token.clone())]
            .into_iter()
            .chain(socket)
    }
}

impl Drop for Credentials {
    fn drop(&mut self) {
        self.all_slots.lock().remove(&self.token);
    }
}

/// `SlotsByToken` has an entry for each token that is valid.
type SlotsByToken = Mutex<HashMap<String, StreamMailbox>>;

impl Authenticator for SlotsByToken {
    fn mailbox_for(&self, hello: &Hello) -> Result<StreamMailbox, Status> {
        self.lock().get(&hello.token).cloned().ok_or_else(unknown_token)
    }
}

/// Accepts the next TCP connection, and prepares it for quick round trips.
pub async fn next_connection(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    let (stream, peer) = retry_accepting(|| listener.accept()).await;
    // Without it every round trip takes 40 ms.
    let _ = stream.set_nodelay(true);
    (stream, peer)
}

async fn next_unix_connection(listener: Option<&UnixListener>) -> Stream {
    let Some(listener) = listener else { return std::future::pending().await };
    Either::Right(retry_accepting(|| async { LocalSocket::new(listener.accept().await?.0) }).await)
}

async fn retry_accepting<T, F: Future<Output = io::Result<T>>>(accept: impl Fn() -> F) -> T {
    loop {
        if let Ok(accepted) = accept().await {
            return accepted;
        }
        tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
    }
}

async fn accept(
    listener: TcpListener,
    unix_listener: Option<UnixListener>,
    routes: Routes,
    closing: CancellationToken,
    connections: TaskTracker,
) {
    loop {
        let stream = tokio::select! {
            (stream, _) = next_connection(&listener) => Either::Left(stream),
            stream = next_unix_connection(unix_listener.as_ref()) => stream,
        };
        start_serving(stream, routes.clone(), closing.child_token(), &connections);
    }
}

/// This is no `async fn`, so that HTTP/2 is compiled with this crate, which is optimised more than the `arena` program.
fn start_serving(stream: Stream, routes: Routes, closing: CancellationToken, connections: &TaskTracker) {
    let affinity = RuntimeAffinity::current();
    let serving = serve(stream, routes, affinity.clone(), closing);
    affinity.execute(connections.track_future(serving));
}

/// Speaks HTTP/2 on one connection until it ends.
async fn serve(stream: Stream, routes: Routes, affinity: RuntimeAffinity, closing: CancellationToken) {
    // No HTTP/2 pings are sent, since a bot that is stopped in a debugger could not answer them.
    let mut http = http2::Builder::new(affinity.clone());
    http.max_concurrent_streams(limits::STREAMS_PER_CONNECTION)
        .initial_stream_window_size(limits::STREAM_WINDOW_BYTES)
        .initial_connection_window_size(limits::CONNECTION_WINDOW_BYTES);
    let peer = match &stream {
        Either::Left(tcp) => Some(tcp.connect_info()),
        Either::Right(_) => None,
    };
    let add_extensions = move |mut request: Request<Incoming>| {
        if let Some(peer) = &peer {
            request.extensions_mut().insert(peer.clone());
        }
        request.extensions_mut().insert(affinity.clone());
        request
    };
    let service = TowerToHyperService::new(ServiceBuilder::new().map_request(add_extensions).service(routes));
    let mut connection =
        std::pin::pin!(http.serve_connection(TokioIo::new(MovableSocket::new(stream)), service));
    tokio::select! {
        biased;
        _ = &mut connection => return,
        () = closing.cancelled() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
