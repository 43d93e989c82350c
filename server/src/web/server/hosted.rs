//! A host's pages, on the host's own port. This file finds out who is asking, and signs viewers in.

use std::sync::Arc;

use axum::{
    Form, Router,
    extract::{DefaultBodyLimit, State},
    http::{HeaderMap, StatusCode, Uri, header},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};

use super::{
    CROSS_SITE_REFUSAL,
    actions::{self, Uploads},
    header_text, is_cross_site, off_thread,
};
use crate::{
    contest::Contest,
    tokens::{Tokens, bearer},
    viewer::Viewer,
    web::{PageError, Query, Reply, Site, index::Pace},
};

const COOKIE: &str = "felt_token";
const MAX_FORM_BYTES: usize = 4 << 10;

pub(super) struct HostedSite {
    site: Site,
    pub tokens: Arc<Tokens>,
    pub contest: Arc<Contest>,
    pub uploads: Uploads,
}

/// Returns a router for a host's pages. It answers every path that the routers it is merged with do not.
pub fn hosted_router(contest: &Arc<Contest>, tokens: &Arc<Tokens>) -> anyhow::Result<Router> {
    let hosted = HostedSite {
        site: Site::new(&contest.dir, Pace::AlwaysYield, None)?,
        tokens: Arc::clone(tokens),
        contest: Arc::clone(contest),
        uploads: Uploads::default(),
    };
    let router = Router::new()
        .route("/sign-in", get(page).post(sign_in))
        .route("/api/hand-ins", post(actions::hand_in))
        .route("/api/challenges", post(actions::challenge_by_program))
        .route("/challenges", post(actions::challenge_by_form))
        .route("/api/token", post(actions::replace_token_by_program))
        .route("/token", post(actions::replace_token_by_form));
    Ok(router.fallback(get(page)).layer(DefaultBodyLimit::max(MAX_FORM_BYTES)).with_state(Arc::new(hosted)))
}

/// Returns the token that a program has sent, or else that with which a browser is signed in.
pub(super) fn token_in(headers: &HeaderMap) -> Option<&str> {
    bearer(headers).or(cookie_token(headers))
}

/// Returns the cookie that signs a browser in with a token, or else out.
pub(super) fn cookie_for(headers: &HeaderMap, token: Option<&str>) -> [(header::HeaderName, String); 1] {
    // Behind a proxy, only the browser knows whether there is TLS.
    let is_secure = header_text(headers, "origin").is_some_and(|origin| origin.starts_with("https:"));
    let secure = if is_secure { "; Secure" } else { "" };
    let value = token.unwrap_or("; Max-Age=0");
    [(header::SET_COOKIE, format!("{COOKIE}={value}; HttpOnly; SameSite=Lax{secure}"))]
}

fn cookie_token(headers: &HeaderMap) -> Option<&str> {
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    let mut cookies = lines.flat_map(|line| line.split(';'));
    cookies.find_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('='))
}

/// Answers a request for a page. The token is looked up each time, so that revoking it takes effect at once.
async fn page(State(hosted): State<Arc<HostedSite>>, uri: Uri, headers: HeaderMap) -> Response {
    let answer = move || {
        match token_in(&headers).map_or(Ok(None), |token| hosted.tokens.holder(token)) {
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
    let token = form.get("token").map(str::trim);
    let next =
        form.get("next").filter(|next| next.bytes().all(|byte| byte.is_ascii_graphic())).unwrap_or_default();
    if token.is_some_and(|token| !hosted.tokens.holder(token).is_ok_and(|holder| holder.is_some())) {
        let query = Query::default().with("failed", 1).with("next", next).text();
        let form_again =
            page(State(hosted), format!("/sign-in{query}").parse().unwrap_or_default(), HeaderMap::new());
        return (StatusCode::FORBIDDEN, form_again.await).into_response();
    }
    // With its first segment a dot, the address cannot lead to another site.
    let back = format!("./{}", if token.is_some() { next } else { "" });
    (cookie_for(&headers, token), Redirect::to(&back)).into_response()
}
