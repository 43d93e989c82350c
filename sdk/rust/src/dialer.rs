//! Opens a stream to the referee, with or without TLS.

use std::{fs::File, io::Read, time::Duration};

use felt_arena_proto::MAX_MESSAGE_BYTES;
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{
    Request, Streaming,
    client::Grpc,
    codegen::http::uri::PathAndQuery,
    transport::{Certificate, Channel, ClientTlsConfig, Endpoint},
};
use tonic_prost::ProstCodec;

use crate::{
    connection::{Incoming, Outgoing},
    environment::variable,
    error::{RunError, root_cause},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(30);
/// The flow-control window has room for the largest message, so that the referee never waits for a window update.
const WINDOW_BYTES: u32 = 2 * MAX_MESSAGE_BYTES as u32;
const MAX_CA_BYTES: u64 = 4 << 20;

/// A `Dialer` holds what is needed to open the stream, and to open it again.
pub(crate) struct Dialer {
    address: String,
    endpoint: Endpoint,
    /// A referee that has started the bot also answers at the Unix socket with this name, which is faster.
    #[cfg_attr(not(unix), allow(dead_code))]
    socket_name: Option<String>,
    /// An encoded `Hello`.
    hello: Vec<u8>,
}

impl Dialer {
    pub fn new(address: &str, hello: Vec<u8>) -> Result<Self, RunError> {
        let (scheme, rest) = address.split_once("://").unwrap_or(("http", address));
        let scheme = scheme.to_ascii_lowercase();
        let is_valid = |to: &Endpoint| scheme == "https" || scheme == "http" && to.uri().port().is_some();
        let endpoint = Endpoint::from_shared(format!("{scheme}://{rest}")).ok().filter(is_valid);
        let endpoint = endpoint
            .ok_or_else(|| RunError::Address(address.to_owned()))?
            .tcp_nodelay(true)
            .connect_timeout(CONNECT_TIMEOUT)
            .max_frame_size(1 << 20)
            .initial_stream_window_size(WINDOW_BYTES)
            .initial_connection_window_size(WINDOW_BYTES);
        let socket_name = variable("ARENA_SOCKET").filter(|name| name.ends_with(&format!("@{address}")));
        let mut dialer = Self { address: address.to_owned(), endpoint, socket_name, hello };
        if scheme == "https" {
            let host = dialer.endpoint.uri().host().unwrap_or_default().trim_matches(['[', ']']);
            let tls = trusted()?.domain_name(host).timeout(CONNECT_TIMEOUT);
            dialer.endpoint =
                dialer.endpoint.clone().tls_config(tls).map_err(|error| dialer.unreachable(error))?;
            dialer.keep_alive();
        }
        Ok(dialer)
    }

    /// Makes later streams ping the referee, so that a dead connection is noticed. It is not always on, because a
    /// referee that is stopped along with its bots, as by Ctrl-Z, would seem lost.
    pub fn keep_alive(&mut self) {
        self.endpoint = self.endpoint.clone().http2_keep_alive_interval(KEEPALIVE_INTERVAL);
    }

    pub async fn call(&self) -> Result<(UnboundedSender<Outgoing>, Streaming<Incoming>), RunError> {
        // The referee says nothing before the hello, so it is queued before the call is awaited.
        let (sender, receiver) = mpsc::unbounded_channel();
        let _ = sender.send(Outgoing { hello: Some(self.hello.clone()), replies: None });
        let mut client = Grpc::new(self.connect().await?);
        client.ready().await.map_err(|error| self.unreachable(error))?;
        let requests = Request::new(UnboundedReceiverStream::new(receiver));
        let path = PathAndQuery::from_static("/arena.v1.Referee/Play");
        Ok((sender, client.streaming(requests, path, ProstCodec::default()).await?.into_inner()))
    }

    async fn connect(&self) -> Result<Channel, RunError> {
        // A bot in a container may reach the address and not the socket.
        #[cfg(unix)]
        if let Some(name) = &self.socket_name
            && let Ok(channel) = connect_locally(&self.endpoint, name).await
        {
            return Ok(channel);
        }
        self.endpoint.connect().await.map_err(|error| self.unreachable(error))
    }

    fn unreachable(&self, error: tonic::transport::Error) -> RunError {
        let address = self.address.clone();
        let cause = root_cause(&error, error.to_string());
        match cause.to_lowercase().contains("cert") {
            true => RunError::Untrusted { address, cause },
            false => RunError::Unreachable { address, cause },
        }
    }
}

/// Connects to the abstract Unix socket with this name.
#[cfg(unix)]
async fn connect_locally(endpoint: &Endpoint, name: &str) -> Result<Channel, tonic::transport::Error> {
    let path = format!("\0{name}");
    let connector = tower::service_fn(move |_| {
        let connecting = tokio::net::UnixStream::connect(path.clone());
        async { crate::local_socket::LocalSocket::new(connecting.await?).map(hyper_util::rt::TokioIo::new) }
    });
    endpoint.connect_with_connector(connector).await
}

/// Returns the certificates in `ARENA_CA`, or else the system's.
fn trusted() -> Result<ClientTlsConfig, RunError> {
    let Some(path) = variable("ARENA_CA") else { return Ok(ClientTlsConfig::new().with_native_roots()) };
    let mut pem = Vec::new();
    let read = File::open(&path).and_then(|file| file.take(MAX_CA_BYTES).read_to_end(&mut pem));
    let pem = String::from_utf8_lossy(&pem);
    let problem = match read {
        Err(error) => format!("cannot be read: {error}"),
        Ok(_) if !pem.contains("-----BEGIN CERTIFICATE-----") => {
            "holds no PEM certificate; ask the host for one".to_owned()
        }
        Ok(_) => {
            let roots = Certificate::from_pem(pem.trim_start_matches('\u{feff}'));
            return Ok(ClientTlsConfig::new().ca_certificate(roots));
        }
    };
    Err(RunError::Roots { path, problem })
}
