//! A site over HTTP.

use std::{
    io::{self, Write},
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use axum::{
    Router,
    extract::{self, State},
    http::{HeaderMap, Method, StatusCode, Uri, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use felt_arena_text::InputError;
use tokio::sync::Semaphore;

use super::{Site, assets::POLICY, gate::Viewer, reply::Reply, site::Request};

const USUAL_PORT: u16 = 7780;

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let is_asset =
            ["text/css", "text/javascript", "image/"].iter().any(|kind| self.media_type.starts_with(kind));
        let headers = [
            (header::CONTENT_TYPE, self.media_type),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::CACHE_CONTROL, if is_asset { "max-age=300" } else { "private, no-cache" }),
        ];
        let policy = [(header::CONTENT_SECURITY_POLICY, format!("{POLICY}; frame-ancestors 'none'"))];
        (self.status, headers, policy, self.body).into_response()
    }
}

pub(super) fn plain(status: StatusCode, text: &'static str) -> Reply {
    Reply { status, ..Reply::new("text/plain; charset=utf-8", text) }
}

/// Pages are made off the threads that serve connections, which may be the referee's too.
pub(super) async fn off_thread(work: impl FnOnce() -> Reply + Send + 'static) -> Reply {
    static AT_ONCE: Semaphore = Semaphore::const_new(4);
    let turn = AT_ONCE.acquire().await;
    let done = tokio::task::spawn_blocking(move || (work(), drop(turn)).0).await;
    done.unwrap_or_else(|_| plain(StatusCode::INTERNAL_SERVER_ERROR, "The page failed.\n"))
}

pub(super) fn request(uri: &Uri) -> Request {
    Request {
        path: uri.path().strip_prefix('/').unwrap_or_default().to_owned(),
        query: form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
    }
}

pub fn local_router(site: Site) -> Router {
    let answer = async |State(site): State<Arc<Site>>, uri: Uri| {
        off_thread(move || site.answer(&request(&uri), &Viewer::Local).0).await
    };
    Router::new().fallback(get(answer)).with_state(Arc::new(site))
}

/// A port that only this machine can reach, and only from pages that came from it.
pub struct Loopback(TcpListener);

impl Loopback {
    /// Without a `port`, any free one will do if the usual one is taken.
    pub fn bind(port: Option<u16>) -> Result<Self, InputError> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        listener.map(Self).map_err(|error| {
            InputError(format!(
                "--port: cannot listen there ({error}); give another, or 0 for any that is free"
            ))
        })
    }

    /// Prints its address, and serves until the process ends.
    pub fn serve(self, router: Router) -> anyhow::Result<()> {
        self.0.set_nonblocking(true)?;
        writeln!(io::stdout(), "http://{}/", self.0.local_addr()?)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let router = router.layer(middleware::from_fn(keep_other_sites_out));
            Ok(axum::serve(tokio::net::TcpListener::from_std(self.0)?, router).await?)
        })
    }
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Whether a browser says that another site's page made this request. Other programs say nothing.
pub(super) fn is_from_elsewhere(headers: &HeaderMap) -> bool {
    match text(headers, "sec-fetch-site") {
        Some(site) => !matches!(site, "same-origin" | "none"),
        None => text(headers, "origin")
            .is_some_and(|origin| origin.split_once("://").map(|(_, host)| host) != text(headers, "host")),
    }
}

async fn keep_other_sites_out(request: extract::Request, next: Next) -> Response {
    let headers = request.headers();
    // Another site can point its own name at this machine, and is then no stranger to the browser.
    let host = text(headers, "host").unwrap_or_default().to_lowercase();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(&*host, |(name, _)| name);
    if !["127.0.0.1", "localhost", "[::1]"].contains(&name) {
        return plain(StatusCode::FORBIDDEN, "These pages answer only to 127.0.0.1 and localhost.\n")
            .into_response();
    }
    if is_from_elsewhere(headers) {
        let text = match *request.method() {
            Method::GET => "Another site's page may not ask here. Paste the address into the address bar.\n",
            _ => "Another site's page may not act here.\n",
        };
        return plain(StatusCode::FORBIDDEN, text).into_response();
    }
    next.run(request).await
}
