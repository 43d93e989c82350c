//! The host's one port: TLS, the limits on connections, and HTTP/1 or HTTP/2 on each.

use std::{
    collections::HashMap,
    io,
    net::{IpAddr, SocketAddr},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::{Router, body::Body, extract::Request};
use felt_arena_runner::{grpc::next_connection, limits as stream_limits};
use felt_arena_text::{InputError, printable};
use futures_util::TryStreamExt;
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::conn::auto::Builder,
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpSocket, TcpStream},
    time::{sleep, timeout},
};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::ring,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::ServiceBuilder;

use super::metrics::Metrics;
use crate::{limits, settings_file::Tls};

/// A dead line is noticed after twice this.
const PING_TIME: Duration = Duration::from_secs(30);
/// For last messages. A silent connection must not hold up our exit.
const CLOSING_TIME: Duration = Duration::from_secs(1);
const BACKLOG: u32 = 1024;

pub(super) fn bind(address: SocketAddr) -> Result<TcpListener, InputError> {
    let listen = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    listen().map_err(|error| {
        InputError(format!("cannot listen on {address} ({error}); choose another with --listen"))
    })
}

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but the other provider needs CMake to build"
)]
pub(super) fn acceptor(Tls { certificate, key }: &Tls) -> Result<TlsAcceptor, InputError> {
    let wrong = |file: &std::path::Path, cause: String| {
        InputError(format!(
            "{}: {cause}; give the chain and its private key as PEM files",
            printable(&file.to_string_lossy())
        ))
    };
    let chain = CertificateDer::pem_file_iter(certificate)
        .and_then(Iterator::collect)
        .map_err(|error| wrong(certificate, error.to_string()))?;
    let key = PrivateKeyDer::from_pem_file(key)
        .map_err(|_| wrong(key, "it holds no private key that can be read".to_owned()))?;
    let mut config = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()))
        .with_safe_default_protocol_versions()
        .expect("ring has them")
        .with_no_client_auth()
        .with_single_cert(chain, key)
        .map_err(|error| wrong(certificate, error.to_string()))?;
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(Arc::new(config).into())
}

pub(super) struct Listener {
    router: Router,
    tls: Mutex<Option<TlsAcceptor>>,
    by_address: Mutex<HashMap<IpAddr, usize>>,
    metrics: Metrics,
    closing: CancellationToken,
    tasks: TaskTracker,
}

/// Counts a connection while it lives.
struct Counted(Arc<Listener>, IpAddr);

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.metrics.connections.dec();
        self.0.by_address().retain(|address, count| {
            *count -= usize::from(*address == self.1);
            *count > 0
        });
    }
}

impl Listener {
    pub fn start(
        socket: TcpListener,
        tls: Option<TlsAcceptor>,
        router: Router,
        metrics: &Metrics,
    ) -> Arc<Self> {
        let (by_address, closing, tasks) = Default::default();
        let listener = Arc::new(Self {
            router,
            tls: Mutex::new(tls),
            by_address,
            metrics: metrics.clone(),
            closing,
            tasks,
        });
        tokio::spawn(
            listener.closing.clone().run_until_cancelled_owned(Arc::clone(&listener).accept(socket)),
        );
        listener
    }

    /// For the connections to come.
    pub fn renew(&self, tls: TlsAcceptor) {
        self.tls
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter_mut()
            .for_each(|old| old.clone_from(&tls));
    }

    pub async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    fn by_address(&self) -> MutexGuard<'_, HashMap<IpAddr, usize>> {
        self.by_address.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn accept(self: Arc<Self>, socket: TcpListener) {
        loop {
            let (stream, peer) = next_connection(&socket).await;
            let (address, mut by_address) = (peer.ip().to_canonical(), self.by_address());
            let own = by_address.get(&address).copied().unwrap_or(0);
            if self.metrics.connections.get() as usize >= limits::CONNECTIONS
                || (own >= limits::CONNECTIONS_PER_ADDRESS && !address.is_loopback())
            {
                self.metrics.refuse("TooManyConnections");
                refuse(stream);
                continue;
            }
            by_address.insert(address, own + 1);
            self.metrics.connections.inc();
            self.tasks.spawn(Counted(Arc::clone(&self), address).greet(stream));
        }
    }
}

/// Says why in an HTTP/2 GOAWAY, whose text gRPC libraries show, and hangs up.
fn refuse(stream: TcpStream) {
    const EMPTY_SETTINGS: [u8; 9] = [0, 0, 0, 4, 0, 0, 0, 0, 0];
    const ENHANCE_YOUR_CALM: u8 = 11;
    let reason = format!(
        "the host takes {} connections, and {} from one address",
        limits::CONNECTIONS,
        limits::CONNECTIONS_PER_ADDRESS
    );
    let go_away = [0, 0, 8 + reason.len() as u8, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ENHANCE_YOUR_CALM];
    let _ = stream.into_std().and_then(|mut stream| {
        io::Write::write(&mut stream, &[&EMPTY_SETTINGS[..], &go_away, reason.as_bytes()].concat())
    });
}

impl Counted {
    async fn greet(self, stream: TcpStream) {
        let Some(tls) = self.0.tls.lock().unwrap_or_else(PoisonError::into_inner).clone() else {
            return self.serve(stream).await;
        };
        let handshake =
            self.0.closing.run_until_cancelled(timeout(stream_limits::HELLO_TIME, tls.accept(stream))).await;
        if let Some(Ok(Ok(stream))) = handshake {
            self.serve(stream).await;
        }
    }

    async fn serve(&self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        // Set by each request. A bot's stream also holds a clone for as long as it is open.
        let activity = Arc::new(AtomicBool::new(false));
        let watched = Arc::downgrade(&activity);
        let watch = move |request: Request<hyper::body::Incoming>| {
            let activity = watched.upgrade().inspect(|activity| activity.store(true, Relaxed));
            let held = activity.filter(|_| request.uri().path() == super::PLAY_PATH);
            request.map(|body| {
                Body::from_stream(Body::new(body).into_data_stream().inspect_ok(move |_| _ = &held))
            })
        };
        let service =
            TowerToHyperService::new(ServiceBuilder::new().map_request(watch).service(self.0.router.clone()));
        let mut http = Builder::new(TokioExecutor::new());
        http.http1()
            .timer(TokioTimer::new())
            .header_read_timeout(stream_limits::HELLO_TIME)
            .max_buf_size(4 * limits::HEADER_BYTES);
        http.http2()
            .timer(TokioTimer::new())
            .keep_alive_interval(PING_TIME)
            .keep_alive_timeout(PING_TIME)
            .max_concurrent_streams(stream_limits::STREAMS_PER_CONNECTION)
            .max_header_list_size(limits::HEADER_BYTES as u32)
            .initial_stream_window_size(stream_limits::STREAM_WINDOW_BYTES)
            .initial_connection_window_size(stream_limits::CONNECTION_WINDOW_BYTES);
        let mut connection = std::pin::pin!(http.serve_connection(TokioIo::new(stream), service));
        let idle = async {
            sleep(stream_limits::HELLO_TIME).await;
            while activity.swap(false, Relaxed) || Arc::strong_count(&activity) > 1 {
                sleep(limits::IDLE_TIME).await;
            }
        };
        tokio::select! {
            _ = &mut connection => return,
            _ = self.0.closing.run_until_cancelled(idle) => connection.as_mut().graceful_shutdown(),
        }
        let _ = timeout(CLOSING_TIME, connection).await;
    }
}
