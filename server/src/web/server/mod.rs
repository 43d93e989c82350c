//! Serves a site over HTTP. This file has what the local server and a host's share.

mod actions;
mod hosted;
mod local;

use axum::{
    http::{HeaderMap, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
pub use hosted::hosted_router;
pub use local::{Loopback, local_router};
use tokio::sync::Semaphore;

use super::{Query, Reply, SiteRequest, assets::POLICY};

const CROSS_SITE_REFUSAL: &str = "Another site's page may not act here.\n";

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let is_asset =
            ["text/css", "text/javascript", "image/"].iter().any(|kind| self.media_type.starts_with(kind));
        // A page may show folded cards, which must not come back from a cache once the viewer has signed out.
        let headers = [
            (header::CONTENT_TYPE, self.media_type),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::CACHE_CONTROL, if is_asset { "max-age=300" } else { "no-store" }),
        ];
        let policy = [(header::CONTENT_SECURITY_POLICY, format!("{POLICY}; frame-ancestors 'none'"))];
        (self.status, headers, policy, self.body).into_response()
    }
}

impl From<&Uri> for SiteRequest {
    fn from(uri: &Uri) -> Self {
        let path = uri.path().strip_prefix('/').unwrap_or_default().to_owned();
        let fields = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        Self { path, query: Query(fields.into_owned().collect()), is_static: false }
    }
}

/// Makes a reply away from the threads that serve connections, since those may be the referee's too.
pub async fn off_thread(work: impl FnOnce() -> Reply + Send + 'static) -> Response {
    static AT_ONCE: Semaphore = Semaphore::const_new(4);
    let permit = AT_ONCE.acquire().await;
    let reply = tokio::task::spawn_blocking(move || {
        let _permit = permit;
        work()
    });
    let failure = |_| Reply::text(StatusCode::INTERNAL_SERVER_ERROR, "The page failed.\n");
    reply.await.unwrap_or_else(failure).into_response()
}

fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Returns whether a browser says that another site's page made this request. Other programs say nothing.
fn is_cross_site(headers: &HeaderMap) -> bool {
    let is_foreign =
        |origin: &str| origin.split_once("://").map(|(_, host)| host) != header_text(headers, "host");
    match header_text(headers, "sec-fetch-site") {
        Some(site) => !matches!(site, "same-origin" | "none"),
        None => header_text(headers, "origin").is_some_and(is_foreign),
    }
}
