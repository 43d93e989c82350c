//! A host's pages, on the host's own port. This file finds out who is asking, and signs viewers in.

use std::{path::Path, sync::Arc};

use axum::{
    Form, Router,
    extract::{DefaultBodyLimit, State},
    http::{HeaderMap, StatusCode, Uri, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};

use super::{CROSS_SITE_REFUSAL, header_text, is_cross_site, off_thread};
use crate::{
    tokens::{Tokens, bearer},
    viewer::Viewer,
    web::{PageError, Query, Reply, Site, index::Pace},
};

const COOKIE: &str = "felt_token";
const MAX_FORM_BYTES: usize = 4 << 10;

struct HostedSite {
    site: Site,
    tokens: Arc<Tokens>,
}

/// Returns a router for a host's pages. It answers every path that the routers it is merged with do not.
pub fn hosted_router(dir: &Path, tokens: &Arc<Tokens>) -> anyhow::Result<Router> {
    let sign_in = get(page).post(sign_in).layer(DefaultBodyLimit::max(MAX_FORM_BYTES));
    let hosted = HostedSite { site: Site::new(dir, Pace::AlwaysYield, None)?, tokens: Arc::clone(tokens) };
    Ok(Router::new().route("/sign-in", sign_in).fallback(get(page)).with_state(Arc::new(hosted)))
}

fn cookie_token(headers: &HeaderMap) -> Option<&str> {
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    let mut cookies = lines.flat_map(|line| line.split(';'));
    cookies.find_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('='))
}

/// Answers a request for a page. The token is looked up each time, so that revoking it takes effect at once.
async fn page(State(hosted): State<Arc<HostedSite>>, uri: Uri, headers: HeaderMap) -> Response {
    let answer = move || {
        let token = bearer(&headers).or(cookie_token(&headers));
        match token.map_or(Ok(None), |token| hosted.tokens.holder(token)) {
            // A browser whose token is gone sees what the public does. A program must not take that for all there is.
            Ok(None) if bearer(&headers).is_some() => {
                let text = "This token is unknown.".to_owned();
                PageError { status: StatusCode::UNAUTHORIZED, text }.json_reply()
            }
            Ok(holder) => hosted.site.answer(&(&uri).into(), &Viewer::Remote(holder)).0,
            Err(_) => Reply::text(StatusCode::INTERNAL_SERVER_ERROR, "The host could not read its tokens.\n"),
        }
    };
    off_thread(answer).await
}

/// Keeps the form's token in a cookie. A form without a token signs the viewer out.
async fn sign_in(State(hosted): State<Arc<HostedSite>>, headers: HeaderMap, form: Form<Query>) -> Response {
    if is_cross_site(&headers) {
        return Reply::text(StatusCode::FORBIDDEN, CROSS_SITE_REFUSAL).into_response();
    }
    let value = match form.get("token").map(str::trim) {
        None => "; Max-Age=0",
        Some(token) if hosted.tokens.holder(token).is_ok_and(|holder| holder.is_some()) => token,
        Some(_) => {
            let form_again = page(State(hosted), Uri::from_static("/sign-in?failed=1"), HeaderMap::new());
            return (StatusCode::FORBIDDEN, form_again.await).into_response();
        }
    };
    // Behind a proxy, only the browser knows whether there is TLS.
    let is_secure = header_text(&headers, "origin").is_some_and(|origin| origin.starts_with("https:"));
    let secure = if is_secure { "; Secure" } else { "" };
    let cookie = format!("{COOKIE}={value}; HttpOnly; SameSite=Lax{secure}");
    ([(header::SET_COOKIE, cookie)], Redirect::to("./")).into_response()
}
