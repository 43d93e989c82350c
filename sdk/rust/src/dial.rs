//! Opens a stream to the referee: plain, or TLS.

use std::{fs::File, io::Read, time::Duration};

use felt_arena_proto::{MAX_MESSAGE_BYTES, v1};
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{
    Request, Streaming,
    client::Grpc,
    codegen::http::uri::PathAndQuery,
    transport::{Certificate, ClientTlsConfig, Endpoint},
};
use tonic_prost::ProstCodec;

use crate::{
    connection::{Incoming, Outgoing},
    environment::variable,
    error::{Error, root_cause},
};

const CONNECT_TIME: Duration = Duration::from_secs(10);
const KEEPALIVE_TIME: Duration = Duration::from_secs(30);
/// Room for the largest message, so that the referee never waits for a window update.
const WINDOW_BYTES: u32 = 2 * MAX_MESSAGE_BYTES as u32;
const MAX_CA_BYTES: u64 = 4 << 20;

pub(crate) struct Dial {
    address: String,
    endpoint: Endpoint,
    hello: v1::Hello,
}

impl Dial {
    pub fn new(address: &str, hello: v1::Hello) -> Result<Self, Error> {
        let (scheme, rest) = address.split_once("://").unwrap_or(("http", address));
        let scheme = scheme.to_ascii_lowercase();
        let is_whole = |to: &Endpoint| scheme == "https" || scheme == "http" && to.uri().port().is_some();
        let endpoint = Endpoint::from_shared(format!("{scheme}://{rest}")).ok().filter(is_whole);
        let endpoint = endpoint
            .ok_or_else(|| Error::Address(address.to_owned()))?
            .tcp_nodelay(true)
            .connect_timeout(CONNECT_TIME)
            .max_frame_size(1 << 20)
            .initial_stream_window_size(WINDOW_BYTES)
            .initial_connection_window_size(WINDOW_BYTES);
        let mut dial = Self { address: address.to_owned(), endpoint, hello };
        if scheme == "https" {
            let host = dial.endpoint.uri().host().unwrap_or_default().trim_matches(['[', ']']);
            let tls = trusted()?.domain_name(host).timeout(CONNECT_TIME);
            dial.endpoint = dial.endpoint.clone().tls_config(tls).map_err(|error| dial.unreachable(error))?;
            dial.keep_alive();
        }
        Ok(dial)
    }

    /// Later streams ping the referee, so that a line that has gone silent is found. It is not for every
    /// referee: one that is stopped along with its bots, as by Ctrl-Z, would seem lost.
    pub fn keep_alive(&mut self) {
        self.endpoint = self.endpoint.clone().http2_keep_alive_interval(KEEPALIVE_TIME);
    }

    pub async fn call(&self) -> Result<(UnboundedSender<Outgoing>, Streaming<Incoming>), Error> {
        // The referee says nothing before the hello, so it is queued before the call is awaited.
        let (sender, receiver) = mpsc::unbounded_channel();
        let _ = sender.send(Outgoing { hello: Some(Box::new(self.hello.clone())), replies: None });
        let mut client = Grpc::new(self.endpoint.connect().await.map_err(|error| self.unreachable(error))?);
        client.ready().await.map_err(|error| self.unreachable(error))?;
        let requests = Request::new(UnboundedReceiverStream::new(receiver));
        let path = PathAndQuery::from_static("/arena.v1.Referee/Play");
        Ok((sender, client.streaming(requests, path, ProstCodec::default()).await?.into_inner()))
    }

    fn unreachable(&self, error: tonic::transport::Error) -> Error {
        let (address, cause) = (self.address.clone(), root_cause(&error, error.to_string()));
        match cause.to_lowercase().contains("cert") {
            true => Error::Untrusted { address, cause },
            false => Error::Unreachable { address, cause },
        }
    }
}

/// The certificates in `ARENA_CA`, or else the system's.
fn trusted() -> Result<ClientTlsConfig, Error> {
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
    Err(Error::Roots { path, problem })
}
