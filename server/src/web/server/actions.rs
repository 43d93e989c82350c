//! What a team can do at a host: hand in a bot, ask for a challenge, and replace its token.

use std::{
    collections::HashMap,
    fs::File,
    sync::Arc,
    time::{Duration, Instant},
};

use askama::Template;
use axum::{
    Form,
    body::Body,
    extract::{self, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Redirect, Response},
};
use felt_arena_store::RunReader;
use felt_arena_text::{did_you_mean, quoted};
use futures_util::TryStreamExt;
use parking_lot::Mutex;
use serde_json::json;
use tokio::{io::AsyncWriteExt, sync::Semaphore, task::spawn_blocking, time::timeout};

use super::{
    CROSS_SITE_REFUSAL, header_text,
    hosted::{HostedSite, cookie_for, token_in},
    is_cross_site,
};
use crate::{
    contest::{Challenge, Refusal, check_zip_size, duration_text},
    limits::{UPLOAD_TIME, UPLOADS_PER_MINUTE},
    tokens::TokenHolder,
    viewer::ShownHandIn,
    web::{Page, PageError, PageResult, Query, Reply},
};

type Hosted = State<Arc<HostedSite>>;

/// A zip is unpacked in memory, so only this many are unpacked at once.
static UNPACKING: Semaphore = Semaphore::const_new(2);

/// `Uploads` hold the times at which each token has begun to send a zip in the last minute.
#[derive(Default)]
pub(super) struct Uploads(Mutex<HashMap<String, Vec<Instant>>>);

impl Uploads {
    fn count(&self, holder: &TokenHolder) -> PageResult<()> {
        let mut by_name = self.0.lock();
        let times = by_name.entry(holder.name.clone()).or_default();
        times.retain(|time| time.elapsed() < Duration::from_secs(60));
        if times.len() == UPLOADS_PER_MINUTE && !holder.is_host {
            let text = format!("a token may send {UPLOADS_PER_MINUTE} zips a minute; wait, and try again");
            return Err(PageError { status: StatusCode::TOO_MANY_REQUESTS, text });
        }
        times.push(Instant::now());
        Ok(())
    }
}

#[derive(Template)]
#[template(path = "new-token.html")]
struct NewTokenBody<'a> {
    token: &'a str,
}

/// Returns the holder of the request's token, unless another site's page has made the request.
fn actor(hosted: &HostedSite, headers: &HeaderMap) -> PageResult<TokenHolder> {
    if is_cross_site(headers) {
        return Err(PageError::forbidden(CROSS_SITE_REFUSAL.trim_end()));
    }
    let holder = token_in(headers).map(|token| hosted.tokens.holder(token)).transpose()?.flatten();
    let text = "this token is unknown; ask the host for yours".to_owned();
    holder.ok_or(PageError { status: StatusCode::UNAUTHORIZED, text })
}

/// A [`Refusal`] is for whoever asked. Any other error may name the host's files.
fn page_error(error: anyhow::Error) -> PageError {
    error.downcast().map_or_else(PageError::from, |Refusal(text)| PageError {
        status: StatusCode::UNPROCESSABLE_ENTITY,
        text,
    })
}

fn without_detail(mut error: PageError) -> PageError {
    if error.status.is_server_error() {
        tracing::error!("a team's request has failed: {}", error.text);
        error.text = "The host's log has the cause.".to_owned();
    }
    error
}

fn json_answer(outcome: PageResult<impl serde::Serialize>) -> Reply {
    outcome.map_or_else(|error| without_detail(error).json_reply(), |value| Reply::json(&value))
}

fn error_page(error: PageError) -> Response {
    let error = without_detail(error);
    Page { home: "./".to_owned(), ..error.page("team") }.reply(error.status).into_response()
}

pub(super) async fn hand_in(
    State(hosted): Hosted,
    query: extract::Query<Query>,
    headers: HeaderMap,
    body: Body,
) -> Reply {
    json_answer(receive(&hosted, query.get("team"), &headers, body).await)
}

async fn receive(
    hosted: &HostedSite,
    team: Option<&str>,
    headers: &HeaderMap,
    body: Body,
) -> PageResult<ShownHandIn> {
    let holder = actor(hosted, headers)?;
    hosted.uploads.count(&holder)?;
    let by_host = holder.is_host;
    let team = team_of(hosted, holder, team)?;
    hosted.contest.check_may_hand_in(&team, by_host).map_err(page_error)?;
    check_size(header_text(headers, "content-length").and_then(|length| length.parse().ok()).unwrap_or(0))?;
    let too_slow = format!("the zip has not arrived within {}; try again", duration_text(UPLOAD_TIME));
    let zip =
        timeout(UPLOAD_TIME, save(hosted, body)).await.map_err(|_| PageError::bad_request(too_slow))??;

    let contest = Arc::clone(&hosted.contest);
    let arrival = contest.note_arrival();
    let permit = UNPACKING.acquire().await?;
    let received = spawn_blocking(move || {
        let _permit = permit;
        contest.receive(arrival, zip, &team, by_host)
    });
    Ok(ShownHandIn::new(&received.await?.map_err(page_error)?, Vec::new()))
}

/// Returns the team for which a holder hands in. Only the host can name another than its own.
fn team_of(hosted: &HostedSite, holder: TokenHolder, name: Option<&str>) -> PageResult<TokenHolder> {
    let is_named =
        |team: &TokenHolder| name.is_some_and(|name| name.trim().to_lowercase() == team.name.to_lowercase());
    match name {
        None if holder.is_host => {
            Err(PageError::bad_request("a host's token hands in for a team; name it with --team"))
        }
        Some(name) if holder.is_host => {
            let teams: Vec<_> = hosted.tokens.list()?.into_iter().filter(|team| !team.is_host).collect();
            let remedy = did_you_mean(name, teams.iter().map(|team| &*team.name));
            teams
                .into_iter()
                .find(is_named)
                .ok_or(PageError::not_found(format!("there is no team {}; {remedy}", quoted(name))))
        }
        Some(_) if !is_named(&holder) => {
            Err(PageError::forbidden("only the host can hand in for another team"))
        }
        _ => Ok(holder),
    }
}

fn check_size(bytes: u64) -> PageResult<()> {
    check_zip_size(bytes).map_err(|Refusal(text)| PageError { status: StatusCode::PAYLOAD_TOO_LARGE, text })
}

/// Writes a request's body to a file that has no name, and so is gone once it is closed.
async fn save(hosted: &HostedSite, body: Body) -> PageResult<File> {
    let mut file = tokio::fs::File::from_std(tempfile::tempfile_in(&hosted.contest.dir)?);
    let mut chunks = body
        .into_data_stream()
        .map_err(|_| PageError::bad_request("the zip has not arrived whole; try again"));
    let mut bytes = 0;
    while let Some(chunk) = chunks.try_next().await? {
        bytes += chunk.len() as u64;
        check_size(bytes)?;
        file.write_all(&chunk).await?;
    }
    file.flush().await?;
    Ok(file.into_std().await)
}

pub(super) async fn challenge_by_program(
    State(hosted): Hosted,
    query: extract::Query<Query>,
    headers: HeaderMap,
) -> Reply {
    json_answer(challenge(hosted, query.0, &headers).await)
}

pub(super) async fn challenge_by_form(
    State(hosted): Hosted,
    headers: HeaderMap,
    Form(form): Form<Query>,
) -> Response {
    challenge(hosted, form, &headers)
        .await
        .map_or_else(error_page, |_| Redirect::to("team#challenges").into_response())
}

async fn challenge(hosted: Arc<HostedSite>, fields: Query, headers: &HeaderMap) -> PageResult<Challenge> {
    let team = actor(&hosted, headers)?;
    let ask = move || {
        let settings = RunReader::open(&hosted.contest.dir)?.settings;
        let found = settings.find_bot("opponent", fields.get("opponent").unwrap_or_default().trim());
        let opponent = settings.bots[found.map_err(|error| PageError::not_found(error.0))?].entrant();
        // A hand-in is entered a moment after it is accepted.
        let is_accepted = hosted.contest.current_hand_ins()?.iter().any(|hand_in| hand_in.team == team.name);
        if !is_accepted && settings.bots.iter().all(|bot| bot.name != team.name) {
            return Err(PageError::bad_request("no bot plays under your name yet; hand one in first"));
        }
        hosted.contest.challenge(&team, opponent).map_err(page_error)
    };
    spawn_blocking(ask).await?
}

pub(super) async fn replace_token_by_program(State(hosted): Hosted, headers: HeaderMap) -> Reply {
    json_answer(replace_token(&hosted, &headers).map(|token| json!({ "token": token })))
}

pub(super) async fn replace_token_by_form(State(hosted): Hosted, headers: HeaderMap) -> Response {
    replace_token(&hosted, &headers).map_or_else(error_page, |token| {
        let page =
            Page { home: "./".to_owned(), ..Page::new("Your new token", "", NewTokenBody { token: &token }) };
        (cookie_for(&headers, Some(&token)), page.reply(StatusCode::OK)).into_response()
    })
}

fn replace_token(hosted: &HostedSite, headers: &HeaderMap) -> PageResult<String> {
    let holder = actor(hosted, headers)?;
    let token = hosted.tokens.replace(&holder)?;
    tracing::info!(name = holder.name, "a token is replaced");
    Ok(token)
}
