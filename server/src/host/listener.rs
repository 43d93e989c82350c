//! Accepts connections on the host's one port, within the limits, and serves HTTP/1 or HTTP/2 on each.

use std::net::{IpAddr, SocketAddr};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{collections::HashMap, io::Write, sync::Arc, time::Duration};

use axum::{Router, body::Body, extract::Request};
use felt_arena_runner::grpc::next_connection;
use felt_arena_runner::limits::{self as stream_limits, HELLO_TIME};
use felt_arena_text::InputError;
use futures_util::TryStreamExt;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::{server::conn::auto::Builder, service::TowerToHyperService};
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::ServiceBuilder;

use super::metrics::Metrics;
use crate::limits::{CONNECTIONS, CONNECTIONS_PER_ADDRESS, HEADER_BYTES, IDLE_TIME};

/// A request to one of these paths may last long, so its connection is not idle while the request is open.
const LONG_PATHS: [&str; 2] = ["/arena.v1.Referee/Play", "/api/hand-ins"];
/// A dead connection is noticed after twice this time.
const PING_TIME: Duration = Duration::from_secs(30);
/// A connection that is being closed has this long for its last messages, so that a silent one holds nothing up.
const CLOSING_TIME: Duration = Duration::from_secs(1);
const BACKLOG: u32 = 1024;

pub(super) fn bind(address: SocketAddr) -> Result<TcpListener, InputError> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() };
    let bound = socket.and_then(|socket| {
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    });
    bound.map_err(|error| {
        InputError(format!("cannot listen on {address} ({error}); choose another with --listen"))
    })
}

/// A `Listener` serves a router on a port, with a task for each connection.
#[derive(Default)]
pub(super) struct Listener {
    router: Router,
    tls: Mutex<Option<TlsAcceptor>>,
    connections_by_address: Mutex<HashMap<IpAddr, usize>>,
    is_behind_proxy: bool,
    metrics: Metrics,
    closing: CancellationToken,
    tasks: TaskTracker,
}

impl Listener {
    pub fn start(
        socket: TcpListener,
        tls: Option<TlsAcceptor>,
        is_behind_proxy: bool,
        router: Router,
        metrics: Metrics,
    ) -> Arc<Self> {
        let listener =
            Arc::new(Self { router, tls: Mutex::new(tls), is_behind_proxy, metrics, ..Self::default() });
        let accepting = Arc::clone(&listener).accept(socket);
        tokio::spawn(listener.closing.clone().run_until_cancelled_owned(accepting));
        listener
    }

    /// Has the connections to come use another certificate. A port that began without TLS stays without.
    pub fn renew_certificate(&self, acceptor: TlsAcceptor) {
        if let Some(current) = &mut *self.tls.lock() {
            *current = acceptor;
        }
    }

    /// Stops accepting connections, and waits until those that are open have closed.
    pub async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    async fn accept(self: Arc<Self>, socket: TcpListener) {
        loop {
            let (stream, peer) = next_connection(&socket).await;
            let address = peer.ip().to_canonical();
            let mut counts = self.connections_by_address.lock();
            let count = counts.get(&address).copied().unwrap_or(0);
            let is_address_full =
                count >= CONNECTIONS_PER_ADDRESS && !address.is_loopback() && !self.is_behind_proxy;
            if is_address_full || self.metrics.connections.get() as usize >= CONNECTIONS {
                self.metrics.count_refusal("TooManyConnections");
                refuse(stream);
            } else {
                counts.insert(address, count + 1);
                self.metrics.connections.inc();
                self.tasks.spawn(OpenConnection { listener: Arc::clone(&self), address }.serve(stream));
            }
        }
    }

    /// Serves requests until the peer hangs up, the connection has been idle for too long, or the listener closes.
    async fn serve_http(&self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        // Each request sets this. A bot's stream or a hand-in also holds a clone of it for as long as it is open.
        let activity = Arc::new(AtomicBool::new(false));
        let weak_activity = Arc::downgrade(&activity);
        let note_activity = move |request: Request<hyper::body::Incoming>| {
            let activity = weak_activity.upgrade().inspect(|activity| activity.store(true, Relaxed));
            let held = activity.filter(|_| LONG_PATHS.contains(&request.uri().path()));
            let request = request.map(|body| Body::new(body).into_data_stream());
            request.map(|data| Body::from_stream(data.inspect_ok(move |_| _ = &held)))
        };
        let service = ServiceBuilder::new().map_request(note_activity).service(self.router.clone());
        let mut http = Builder::new(TokioExecutor::new());
        http.http1().timer(TokioTimer::new()).header_read_timeout(HELLO_TIME).max_buf_size(4 * HEADER_BYTES);
        http.http2()
            .timer(TokioTimer::new())
            .keep_alive_interval(PING_TIME)
            .keep_alive_timeout(PING_TIME)
            .max_concurrent_streams(stream_limits::STREAMS_PER_CONNECTION)
            .max_header_list_size(HEADER_BYTES as u32)
            .initial_stream_window_size(stream_limits::STREAM_WINDOW_BYTES)
            .initial_connection_window_size(stream_limits::CONNECTION_WINDOW_BYTES);
        let connection = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(service));
        let mut connection = std::pin::pin!(connection);
        let until_idle = async {
            sleep(HELLO_TIME).await;
            while activity.swap(false, Relaxed) || Arc::strong_count(&activity) > 1 {
                sleep(IDLE_TIME).await;
            }
        };
        tokio::select! {
            _ = &mut connection => return,
            _ = self.closing.run_until_cancelled(until_idle) => connection.as_mut().graceful_shutdown(),
        }
        let _ = timeout(CLOSING_TIME, connection).await;
    }
}

/// Names the limits in an HTTP/2 GOAWAY frame, and hangs up. `docs/reference/limits.md` promises the frame, and the
/// test `a_connection_beyond_the_limit_is_told_why` needs it. It is written by hand, as hyper cannot add the text.
fn refuse(stream: TcpStream) {
    const EMPTY_SETTINGS: [u8; 9] = [0, 0, 0, 4, 0, 0, 0, 0, 0];
    const GOAWAY: u8 = 7;
    const ENHANCE_YOUR_CALM: u8 = 11;
    let reason =
        format!("the host takes {CONNECTIONS} connections, and {CONNECTIONS_PER_ADDRESS} from one address");
    let header = [0, 0, 8 + reason.len() as u8, GOAWAY, 0, 0, 0, 0, 0];
    let last_stream_and_code = [0, 0, 0, 0, 0, 0, 0, ENHANCE_YOUR_CALM];
    let frames = [&EMPTY_SETTINGS[..], &header, &last_stream_and_code, reason.as_bytes()].concat();
    let _ = stream.into_std().and_then(|mut stream| stream.write(&frames));
}

/// An `OpenConnection` counts against the listener's limits until it is dropped.
struct OpenConnection {
    listener: Arc<Listener>,
    address: IpAddr,
}

impl OpenConnection {
    async fn serve(self, stream: TcpStream) {
        let Some(tls) = self.listener.tls.lock().clone() else {
            return self.listener.serve_http(stream).await;
        };
        let handshake = timeout(HELLO_TIME, tls.accept(stream));
        if let Some(Ok(Ok(stream))) = self.listener.closing.run_until_cancelled(handshake).await {
            self.listener.serve_http(stream).await;
        }
    }
}

impl Drop for OpenConnection {
    fn drop(&mut self) {
        self.listener.metrics.connections.dec();
        self.listener.connections_by_address.lock().retain(|address, count| {
            *count -= usize::from(*address == self.address);
            *count > 0
        });
    }
}
