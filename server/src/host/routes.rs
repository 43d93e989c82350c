//! What is served on the host's port: gRPC, and over plain HTTP the pages, health and metrics.

use std::{path::Path, sync::Arc};

use axum::{
    Router,
    extract::Request,
    http::header,
    response::{IntoResponse, Response},
    routing::get,
};
use felt_arena_proto::v1::{engine_server, results_server::ResultsServer};
use felt_arena_runner::launcher::Launcher;
use tonic::Status;
use tower::ServiceExt;

use super::{gate::Gate, metrics::Metrics, results::ResultsService};
use crate::{
    tokens::{Tokens, bearer},
    web,
};

const METRICS_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// Its requests are a few numbers and names.
const RESULTS_REQUEST_BYTES: usize = 4 << 10;

pub(super) async fn router(
    dir: &Path,
    launcher: &Launcher,
    gate: &Arc<Gate>,
    metrics: &Metrics,
) -> anyhow::Result<Router> {
    let results = ResultsServer::new(ResultsService::new(dir, &gate.tokens)?)
        .max_decoding_message_size(RESULTS_REQUEST_BYTES);
    let grpc = launcher.routes(gate.clone()).await?.add_service(results).prepare().into_axum_router();
    let page = metrics.page();
    let http = Router::new()
        .route("/healthz", get("ok\n"))
        .route("/metrics", get(async move || ([(header::CONTENT_TYPE, METRICS_TYPE)], page())))
        .merge(web::hosted_router(dir, &gate.tokens)?);

    let tokens = Arc::clone(&gate.tokens);
    Ok(Router::new().fallback(async move |request: Request| {
        let is_grpc = request
            .headers()
            .get(header::CONTENT_TYPE)
            .is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc"));
        match refusal(&request, &tokens).filter(|_| is_grpc) {
            Some(refusal) => refusal,
            None => if is_grpc { grpc } else { http }.oneshot(request).await.into_response(),
        }
    }))
}

/// The engine's work is not for passers-by.
fn refusal(request: &Request, tokens: &Tokens) -> Option<Response> {
    let has_token = || {
        bearer(request.headers())
            .is_some_and(|token| tokens.holder(token).is_ok_and(|holder| holder.is_some()))
    };
    (request.uri().path().contains(engine_server::SERVICE_NAME) && !has_token()).then(|| {
        Status::unauthenticated("send your token in the metadata `authorization: Bearer TOKEN`").into_http()
    })
}
