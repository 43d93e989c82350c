//! Calls the JSON routes of the host at `ARENA_ADDRESS`, with `ARENA_TOKEN`.

use std::{
    env,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow};
use axum::{
    body::{Body, Bytes},
    http::{Method, Request, StatusCode, Uri, header},
};
use felt_arena_text::{InputError, printable, quoted, read_text};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};
use tower::ServiceExt;

use crate::{contest::Refusal, limits::UPLOAD_TIME};

const CONNECT_TIME: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A host that is being restarted is waited for this long.
const PATIENCE: Duration = Duration::from_secs(120);
const MAX_ANSWER_BYTES: usize = 256 << 20;
const MAX_CA_MIB: u64 = 4;

/// A `HostClient` speaks HTTP/2 as a bot does, so that it works wherever a bot can connect.
pub struct HostClient {
    runtime: Runtime,
    endpoint: Endpoint,
    /// The address of the host's front page, with a slash at its end.
    pub front_page: String,
    token: String,
}

fn variable(name: &str, what: &str) -> Result<String, InputError> {
    let value = env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
    value.ok_or_else(|| InputError(format!("{name} is not set; set it to {what}")))
}

impl HostClient {
    pub fn from_environment() -> anyhow::Result<Self> {
        let address = variable("ARENA_ADDRESS", "the address of the host's front page")?;
        let token = variable("ARENA_TOKEN", "the token that the host gave you")?;
        let scheme = if address.contains("://") { "" } else { "http://" };
        let front_page = format!("{scheme}{}/", address.trim_end_matches('/'));
        let uri = front_page.parse::<Uri>().ok().filter(|uri| uri.host().is_some()).ok_or_else(|| {
            InputError(format!(
                "ARENA_ADDRESS: {} is not an address; write it like https://example.org/poker",
                quoted(&address)
            ))
        })?;
        let mut endpoint = Endpoint::from(uri.clone()).connect_timeout(CONNECT_TIME).timeout(UPLOAD_TIME);
        if uri.scheme_str() == Some("https") {
            let tls = match env::var_os("ARENA_CA").filter(|path| !path.is_empty()) {
                Some(path) => ClientTlsConfig::new()
                    .ca_certificate(Certificate::from_pem(read_text(Path::new(&path), MAX_CA_MIB)?)),
                None => ClientTlsConfig::new().with_native_roots(),
            };
            endpoint = endpoint
                .tls_config(tls.domain_name(uri.host().unwrap_or_default().trim_matches(['[', ']'])))?;
        }
        Ok(Self { runtime: Builder::new_current_thread().enable_all().build()?, endpoint, front_page, token })
    }

    pub fn get(&self, path: &str) -> anyhow::Result<Bytes> {
        self.call(Method::GET, path, Vec::new())
    }

    /// Sends a body, with these fields as the query. What the host does not allow fails with a [`Refusal`].
    pub fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        fields: &[(&str, &str)],
        body: Vec<u8>,
    ) -> anyhow::Result<T> {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        self.read_json(&self.call(Method::POST, &format!("{path}?{query}"), body)?)
    }

    /// Asks for a route again and again, until `is_final` says so of its answer.
    pub fn poll<T: DeserializeOwned>(
        &self,
        path: &str,
        mut is_final: impl FnMut(&T) -> bool,
    ) -> anyhow::Result<T> {
        let mut last_answer = Instant::now();
        loop {
            match self.get(path).and_then(|body| self.read_json(&body)) {
                Ok(answer) if is_final(&answer) => return Ok(answer),
                Ok(_) => last_answer = Instant::now(),
                Err(error) if error.is::<Refusal>() || last_answer.elapsed() > PATIENCE => return Err(error),
                Err(_) => {}
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn read_json<T: DeserializeOwned>(&self, body: &[u8]) -> anyhow::Result<T> {
        serde_json::from_slice(body).map_err(|_| {
            anyhow!("{} does not answer as a host; check ARENA_ADDRESS", printable(&self.front_page))
        })
    }

    fn call(&self, method: Method, path: &str, body: Vec<u8>) -> anyhow::Result<Bytes> {
        let request = Request::builder().method(method).uri(self.front_page.clone() + path);
        let request = request.header(header::AUTHORIZATION, format!("Bearer {}", self.token));
        let request =
            request.header(header::CONTENT_LENGTH, body.len()).body(tonic::body::Body::new(Body::from(body)));
        let request =
            request.map_err(|_| InputError("ARENA_TOKEN is not a token; copy it again".to_owned()))?;
        let exchange = async {
            let (head, body) = self.endpoint.connect().await?.oneshot(request).await?.into_parts();
            anyhow::Ok((head.status, axum::body::to_bytes(Body::new(body), MAX_ANSWER_BYTES).await?))
        };
        let address = printable(&self.front_page);
        let answer = self.runtime.block_on(exchange).map_err(|error| anyhow!("{}", error.root_cause()));
        let (status, body) = answer
            .with_context(|| format!("cannot reach {address}; check ARENA_ADDRESS, and for TLS ARENA_CA"))?;
        match serde_json::from_slice::<Value>(&body).unwrap_or_default()["error"].as_str() {
            _ if status.is_success() => Ok(body),
            Some(cause) if status.is_client_error() => Err(Refusal(printable(cause)).into()),
            _ if status == StatusCode::PAYLOAD_TOO_LARGE => {
                Err(anyhow!("a proxy before {address} takes no zip this large; tell the host"))
            }
            _ => Err(anyhow!("{address} has answered with {status}; check ARENA_ADDRESS, or try again")),
        }
    }
}
