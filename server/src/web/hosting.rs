//! A host's pages, on its own port: who is asking, and signing in.

use std::{path::Path, sync::Arc};

use axum::{
    Form, Router,
    extract::{DefaultBodyLimit, State},
    http::{HeaderMap, StatusCode, Uri, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};

use super::{
    Site,
    gate::Viewer,
    http::{is_from_elsewhere, off_thread, plain, request},
    reply::Reply,
    site::Request,
    visit::Query,
};
use crate::tokens::{Tokens, bearer};

const COOKIE: &str = "felt_token";
const FORM_BYTES: usize = 4 << 10;

type Shared = State<Arc<(Site, Arc<Tokens>)>>;

/// It answers whatever path a router that it is merged with does not.
pub fn hosted_router(dir: &Path, tokens: &Arc<Tokens>) -> anyhow::Result<Router> {
    let sign_in = get(page).post(sign_in).layer(DefaultBodyLimit::max(FORM_BYTES));
    let shared = Arc::new((Site::hosted(dir)?, Arc::clone(tokens)));
    Ok(Router::new().route("/sign-in", sign_in).fallback(get(page)).with_state(shared))
}

fn cookie(headers: &HeaderMap) -> Option<&str> {
    let cookies = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    cookies
        .flat_map(|line| line.split(';'))
        .find_map(|one| one.trim().strip_prefix(COOKIE)?.strip_prefix('='))
}

/// The token is looked up for each request, so revoking it takes effect at once.
async fn page(State(shared): Shared, uri: Uri, headers: HeaderMap) -> Reply {
    off_thread(move || {
        let (site, tokens) = &*shared;
        match bearer(&headers).or(cookie(&headers)).map(|token| tokens.holder(token)).transpose() {
            // A browser whose token is gone just sees what all do. A program must not mistake that for all there is.
            Ok(Some(None)) if bearer(&headers).is_some() => Reply {
                status: StatusCode::UNAUTHORIZED,
                ..Reply::json(&serde_json::json!({"error": "This token is unknown."}))
            },
            Ok(holder) => site.answer(&request(&uri), &Viewer::Visitor(holder.flatten())).0,
            Err(_) => plain(StatusCode::INTERNAL_SERVER_ERROR, "The host could not read its tokens.\n"),
        }
    })
    .await
}

/// Without a token, it signs out.
async fn sign_in(
    State(shared): Shared,
    headers: HeaderMap,
    Form(form): Form<Vec<(String, String)>>,
) -> Response {
    if is_from_elsewhere(&headers) {
        return plain(StatusCode::FORBIDDEN, "Another site's page may not act here.\n").into_response();
    }
    let token = Query(form).get("token").map(|token| token.trim().to_owned());
    let value = match token {
        None => "; Max-Age=0".to_owned(),
        Some(token) if shared.1.holder(&token).is_ok_and(|holder| holder.is_some()) => token,
        Some(_) => {
            let again =
                Request { path: "sign-in".to_owned(), query: vec![("failed".to_owned(), "1".to_owned())] };
            let page = off_thread(move || shared.0.answer(&again, &Viewer::Visitor(None)).0).await;
            return Reply { status: StatusCode::FORBIDDEN, ..page }.into_response();
        }
    };
    // Behind a proxy, only the browser knows whether there is TLS.
    let is_secure =
        headers.get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let cookie =
        format!("{COOKIE}={value}; HttpOnly; SameSite=Lax{}", if is_secure { "; Secure" } else { "" });
    ([(header::SET_COOKIE, cookie)], Redirect::to("./")).into_response()
}
