//! The server of `arena view` and `arena play`, which only this machine can reach.

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use axum::{
    Router,
    extract::{Request, State},
    http::{Method, StatusCode, Uri},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use felt_arena_text::InputError;

use super::{CROSS_SITE_REFUSAL, Reply, header_text, is_cross_site, off_thread};
use crate::{viewer::Viewer, web::Site};

const DEFAULT_PORT: u16 = 7780;

/// Returns a router that shows all of a site.
pub fn local_router(site: Site) -> Router {
    let answer = async |State(site): State<Arc<Site>>, uri: Uri| {
        off_thread(move || site.answer(&(&uri).into(), &Viewer::Local).0).await
    };
    Router::new().fallback(get(answer)).with_state(Arc::new(site))
}

/// A `Loopback` is a port that only this machine can reach, and only from pages that came from that port.
pub struct Loopback(TcpListener);

impl Loopback {
    /// Listens at `port`. Without one it takes the default port or, if that is taken, any that is free.
    pub fn bind(port: Option<u16>) -> Result<Self, InputError> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(DEFAULT_PORT).or_else(|_| bind(0)), bind);
        let remedy = "give another, or 0 for any that is free";
        let refusal = |error| InputError(format!("--port: cannot listen there ({error}); {remedy}"));
        listener.map(Self).map_err(refusal)
    }

    pub fn url(&self) -> io::Result<String> {
        Ok(format!("http://{}/", self.0.local_addr()?))
    }

    /// Serves until the process ends.
    pub fn serve(self, router: Router) -> anyhow::Result<()> {
        self.0.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let router = router.layer(middleware::from_fn(keep_other_sites_out));
            Ok(axum::serve(tokio::net::TcpListener::from_std(self.0)?, router).await?)
        })
    }
}

/// Returns whether the user has followed a link. That is safe, since the page with the link cannot read the answer.
fn is_followed_link(request: &Request) -> bool {
    let is = |name, value| header_text(request.headers(), name) == Some(value);
    request.method() == Method::GET && is("sec-fetch-mode", "navigate") && is("sec-fetch-dest", "document")
}

async fn keep_other_sites_out(request: Request, next: Next) -> Response {
    // Another site can point its own name at this machine, and the browser then takes these pages for that site's.
    let host = header_text(request.headers(), "host").unwrap_or_default().to_lowercase();
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = with_port.map_or(&*host, |(name, _)| name);
    let refusal = if !["127.0.0.1", "localhost", "[::1]"].contains(&name) {
        "These pages answer only to 127.0.0.1 and localhost.\n"
    } else if !is_cross_site(request.headers()) || is_followed_link(&request) {
        return next.run(request).await;
    } else if request.method() == Method::GET {
        "Another site's page may not ask here. Paste the address into the address bar.\n"
    } else {
        CROSS_SITE_REFUSAL
    };
    Reply::text(StatusCode::FORBIDDEN, refusal).into_response()
}
