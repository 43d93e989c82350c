//! The gRPC server on the loopback address, to which the bots of one launcher connect.

use std::{
    collections::HashMap,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use felt_arena_proto::v1::Hello;
use hyper::{Request, body::Incoming, rt::Executor, server::conn::http2};
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tonic::{Status, service::Routes, transport::server::Connected};
use tower::ServiceBuilder;

use super::{
    Authenticator, StreamMailbox,
    affinity::{MovableSocket, RuntimeAffinity},
    referee_service,
    stopwatch::Stopwatch,
    unknown_token,
};
use crate::limits;

/// The last messages get this long to reach remote bots. A silent connection must not hold up our exit.
const CLOSING_TIME: Duration = Duration::from_millis(500);

/// A `LocalServer` listens on a free port, and admits the bots to which it has issued tokens.
pub(crate) struct LocalServer {
    address: SocketAddr,
    mailboxes: Arc<SlotsByToken>,
    pub stopwatch: Stopwatch,
    closing: CancellationToken,
    connections: TaskTracker,
}

impl LocalServer {
    pub async fn start() -> anyhow::Result<Self> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot listen on 127.0.0.1")?;
        let server = Self {
            address: listener.local_addr()?,
            mailboxes: Arc::default(),
            stopwatch: Stopwatch::start(),
            closing: CancellationToken::new(),
            connections: TaskTracker::new(),
        };
        let routes =
            referee_service::routes(server.mailboxes.clone(), server.stopwatch.clone()).await?.prepare();
        let accepting = accept(listener, routes, server.closing.clone(), server.connections.clone());
        tokio::spawn(server.closing.clone().run_until_cancelled_owned(accepting));
        Ok(server)
    }

    /// Returns a new random token, with a mailbox of its own.
    pub fn issue_credentials(&self) -> Credentials {
        let token = hex::encode(rand::random::<[u8; 16]>());
        let mailbox = StreamMailbox::new(None, self.stopwatch.clone());
        self.mailboxes.lock().insert(token.clone(), mailbox.clone());
        Credentials { address: self.address, token, mailbox, all_slots: Arc::clone(&self.mailboxes) }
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
    pub token: String,
    /// The streams that bring the token are put into this mailbox.
    pub mailbox: StreamMailbox,
    all_slots: Arc<SlotsByToken>,
}

impl Credentials {
    /// Returns the environment variables in which a bot looks for its credentials.
    pub fn variables(&self) -> [(&'static str, String); 2] {
        [("ARENA_ADDRESS", self.address.to_string()), ("ARENA_TOKEN", self.token.clone())]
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
    loop {
        if let Ok((stream, peer)) = listener.accept().await {
            // Without it every round trip takes 40 ms.
            let _ = stream.set_nodelay(true);
            return (stream, peer);
        }
        // The process is most likely out of files, and trying again at once would spin.
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

async fn accept(listener: TcpListener, routes: Routes, closing: CancellationToken, connections: TaskTracker) {
    loop {
        let (stream, _) = next_connection(&listener).await;
        let affinity = RuntimeAffinity::current();
        let serving = serve(stream, routes.clone(), affinity.clone(), closing.child_token());
        affinity.execute(connections.track_future(serving));
    }
}

/// Speaks HTTP/2 on one TCP connection until it ends.
async fn serve(stream: TcpStream, routes: Routes, affinity: RuntimeAffinity, closing: CancellationToken) {
    // No HTTP/2 pings are sent, since a bot that is stopped in a debugger could not answer them.
    let mut http = http2::Builder::new(affinity.clone());
    http.max_concurrent_streams(limits::STREAMS_PER_CONNECTION)
        .initial_stream_window_size(limits::STREAM_WINDOW_BYTES)
        .initial_connection_window_size(limits::CONNECTION_WINDOW_BYTES);
    let peer = stream.connect_info();
    let add_extensions = move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer.clone());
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
