//! Routes the requests on the host's port, which has gRPC, and over plain HTTP the pages, health and metrics.

use std::sync::Arc;

use axum::{Router, extract::Request, http::header::CONTENT_TYPE, response::IntoResponse, routing::get};
use felt_arena_proto::v1::{engine_server, results_server::ResultsServer};
use felt_arena_runner::launcher::Launcher;
use tonic::Status;
use tower::ServiceExt;

use super::{authenticator::TokenAuthenticator, metrics::Metrics, results::ResultsService};
use crate::{contest::Contest, tokens::bearer, web};

const METRICS_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// A request to the results service is only a few numbers and names.
const RESULTS_REQUEST_BYTES: usize = 4 << 10;

pub(super) async fn router(
    contest: &Arc<Contest>,
    launcher: &Launcher,
    authenticator: &Arc<TokenAuthenticator>,
    metrics: &Metrics,
) -> anyhow::Result<Router> {
    let tokens = Arc::clone(&authenticator.tokens);
    let results = ResultsServer::new(ResultsService::new(&contest.dir, &tokens)?)
        .max_decoding_message_size(RESULTS_REQUEST_BYTES);
    let grpc =
        launcher.routes(authenticator.clone()).await?.add_service(results).prepare().into_axum_router();
    let metrics = metrics.clone();
    let http = Router::new()
        .route("/healthz", get("ok\n"))
        .route("/metrics", get(async move || ([(CONTENT_TYPE, METRICS_TYPE)], metrics.into_page())))
        .merge(web::hosted_router(contest, &tokens)?);

    Ok(Router::new().fallback(async move |request: Request| {
        let content_type = request.headers().get(CONTENT_TYPE);
        if !content_type.is_some_and(|value| value.as_bytes().starts_with(b"application/grpc")) {
            return http.oneshot(request).await.into_response();
        }
        // The engine's answers are costly to compute, so they are only for those who have a token.
        let is_for_engine = request.uri().path().contains(engine_server::SERVICE_NAME);
        if is_for_engine && bearer(request.headers()).and_then(|token| tokens.holder(token).ok()?).is_none() {
            let message = "send your token in the metadata `authorization: Bearer TOKEN`";
            return Status::unauthenticated(message).into_http();
        }
        grpc.oneshot(request).await.into_response()
    }))
}
