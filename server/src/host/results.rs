//! The `Results` service. It reads only the store, through the viewer's gate, and not on the threads that serve bots.

use std::{cell::Cell, path::Path, sync::Arc};

use anyhow::{Context, ensure};
use felt_arena_proto::v1::{self as proto, results_server::Results};
use felt_arena_referee::record::{HandRecord, WINDOW};
use felt_arena_scoring::ServedLadder;
use felt_arena_store::{RunReader, event_dir};
use felt_arena_text::quoted;
use itertools::Itertools;
use tokio::sync::Mutex;
use tonic::{Request, Response, Status};

use crate::{
    limits,
    tokens::{Tokens, bearer},
    viewer::{Gate, ListedMatch, Viewer},
};

const DEFAULT_PAGE_SIZE: u32 = 100;
/// A page of hands ends after this many bytes, which is well within what a gRPC client takes.
const PAGE_BYTES: usize = 2 << 20;

type CallResult<T> = Result<Response<T>, Status>;

/// `ResultsService` answers the gRPC calls for standings, matches, hands and events.
pub(super) struct ResultsService {
    tokens: Arc<Tokens>,
    /// The served run and its results. One call has them at a time, which bounds what callers can take from play.
    ladder: Arc<Mutex<(RunReader, ServedLadder)>>,
}

/// A `ResultsCall` is all that one call is answered from.
struct ResultsCall<'a> {
    /// The served run, or the event that was asked for, as the caller may see it.
    gate: Gate<'a>,
    /// The served run's results, unless an event was asked for.
    served: Option<&'a ServedLadder>,
    /// The number of items before this page.
    skipped: usize,
    page_size: usize,
}

impl ResultsService {
    pub fn new(dir: &Path, tokens: &Arc<Tokens>) -> anyhow::Result<Self> {
        let ladder = Arc::new(Mutex::new((RunReader::open(dir)?, ServedLadder::default())));
        Ok(Self { tokens: Arc::clone(tokens), ladder })
    }

    /// Answers a request. `paging` returns its `event`, `page_size` and `page_token`. An error that is a [`Status`]
    /// reaches the caller, and any other is only logged.
    async fn answer<Q: Send + 'static, A: Send + 'static>(
        &self,
        request: Request<Q>,
        paging: fn(&Q) -> (&str, u32, &str),
        answer: fn(&ResultsCall, &Q) -> anyhow::Result<A>,
    ) -> CallResult<A> {
        let (metadata, _, message) = request.into_parts();
        let tokens = Arc::clone(&self.tokens);
        let mut ladder = Arc::clone(&self.ladder).lock_owned().await;
        let work = move || {
            let holder =
                |token| tokens.holder(token)?.context(Status::unauthenticated("this token is unknown"));
            let viewer = Viewer::Remote(bearer(&metadata.into_headers()).map(holder).transpose()?);
            let (event, size, token) = paging(&message);
            let skipped = if token.is_empty() { Ok(0) } else { token.parse::<u32>() };
            let refusal = Status::invalid_argument("page_token must be empty, or a next_page_token");
            let skipped = skipped.or(Err(refusal))? as usize;
            let page_size = if size == 0 { DEFAULT_PAGE_SIZE } else { size.min(limits::PAGE_SIZE) } as usize;

            let (ladder, served) = &mut *ladder;
            ladder.catch_up()?;
            served.catch_up(ladder)?;
            let event = (!event.is_empty()).then(|| open_event(ladder, event)).transpose()?;
            let gate = Gate::new(event.as_ref().unwrap_or(ladder), &viewer, &ladder.settings.kind);
            let served = event.is_none().then_some(&*served);
            answer(&ResultsCall { gate, served, skipped, page_size }, &message)
        };
        let answered = tokio::task::spawn_blocking(work).await.map_err(anyhow::Error::from).flatten();
        answered.map(Response::new).map_err(|error| {
            error.downcast().unwrap_or_else(|error| {
                tracing::error!("a call for results failed: {error:#}");
                Status::internal("the host could not read its store")
            })
        })
    }
}

fn open_event(ladder: &RunReader, name: &str) -> anyhow::Result<RunReader> {
    let refusal = Status::not_found(format!("there is no event {}; ListEvents names them", quoted(name)));
    ensure!(ladder.events().iter().any(|known| known == name), refusal);
    Ok(RunReader::open(&event_dir(&ladder.dir, name))?)
}

#[tonic::async_trait]
impl Results for ResultsService {
    async fn list_standings(
        &self,
        request: Request<proto::ListStandingsRequest>,
    ) -> CallResult<proto::ListStandingsResponse> {
        self.answer(request, |asked| (&asked.event, asked.page_size, &asked.page_token), standings).await
    }

    async fn list_matches(
        &self,
        request: Request<proto::ListMatchesRequest>,
    ) -> CallResult<proto::ListMatchesResponse> {
        self.answer(request, |asked| (&asked.event, asked.page_size, &asked.page_token), matches).await
    }

    async fn list_hands(
        &self,
        request: Request<proto::ListHandsRequest>,
    ) -> CallResult<proto::ListHandsResponse> {
        self.answer(request, |asked| (&asked.event, asked.page_size, &asked.page_token), hands).await
    }

    async fn list_events(
        &self,
        request: Request<proto::ListEventsRequest>,
    ) -> CallResult<proto::ListEventsResponse> {
        self.answer(request, |asked| ("", asked.page_size, &asked.page_token), events).await
    }
}

impl ResultsCall<'_> {
    /// Returns the items on this call's page, and the token of the next page.
    fn page<T>(&self, items: impl IntoIterator<Item = T>) -> (Vec<T>, String) {
        let mut items = items.into_iter().skip(self.skipped);
        let page = items.by_ref().take(self.page_size).collect();
        (page, items.next().map(|_| (self.skipped + self.page_size).to_string()).unwrap_or_default())
    }
}

fn events<Q>(call: &ResultsCall, _: &Q) -> anyhow::Result<proto::ListEventsResponse> {
    let (events, next_page_token) = call.page(call.gate.event_names());
    Ok(proto::ListEventsResponse { events, next_page_token })
}

fn standings<Q>(call: &ResultsCall, _: &Q) -> anyhow::Result<proto::ListStandingsResponse> {
    let rows = match call.served {
        Some(served) => Some(call.gate.served_rows(served)),
        None => call.gate.event_rows()?,
    };
    let rows = rows.ok_or(Status::failed_precondition("this event is still being played"))?;
    let (standings, next_page_token) = call.page(rows.iter().map(|row| {
        let bot = call.gate.bot(row.bot);
        proto::Standing {
            name: bot.name.to_owned(),
            version: bot.version.to_owned(),
            owner: bot.owner.to_owned(),
            place: row.place.unwrap_or(0) as u32,
            hands: row.hands,
            chips: row.chips.clamp(i64::MIN.into(), i64::MAX.into()) as i64,
            bb_per_100: row.rate.value,
            ci95: row.rate.ci95.map(Vec::from).unwrap_or_default(),
            faults: row.faults,
            forfeits: row.forfeits.max(row.has_forfeited.into()),
        }
    }));
    Ok(proto::ListStandingsResponse { standings, next_page_token })
}

fn matches(
    call: &ResultsCall,
    asked: &proto::ListMatchesRequest,
) -> anyhow::Result<proto::ListMatchesResponse> {
    let is_asked_for = |&bot: &usize| asked.bot.is_empty() || call.gate.bot(bot).entrant == asked.bot;
    let found = call.gate.matches().filter(|listed| listed.bots.iter().any(is_asked_for));
    let (page, next_page_token) = call.page(found);
    let matches = page.into_iter().map(match_record).try_collect()?;
    Ok(proto::ListMatchesResponse { matches, next_page_token })
}

fn match_record(listed: ListedMatch) -> anyhow::Result<proto::MatchRecord> {
    let mut record = proto::MatchRecord {
        number: listed.number,
        players: listed.names().into_iter().map(str::to_owned).collect(),
        seed_hash: listed.seed_hash(),
        ..Default::default()
    };
    if let Some(visible) = listed.visible() {
        record.closed = true;
        record.seed = visible.seed().to_owned();
        record.hands = visible.hands_stored()?;
        record.chips = visible.chips()?;
        record.legs = visible.plan.legs;
        record.forfeited = visible.forfeiting_players()?;
    }
    Ok(record)
}

fn hands(call: &ResultsCall, asked: &proto::ListHandsRequest) -> anyhow::Result<proto::ListHandsResponse> {
    let number = asked.r#match;
    let count = call.gate.matches().len();
    let unknown = format!("there is no match {number}; they count from 1, and there are {count}");
    let listed = call.gate.find_match(number as usize).ok_or(Status::not_found(unknown))?;
    let still_open = format!("match {number} is not closed, so its deals may still be used");
    let visible = listed.visible().ok_or(Status::failed_precondition(still_open))?;

    // The page token is the last hand that was given, so that a page needs only its own window.
    let after = call.skipped as u64;
    let mut hands = Vec::new();
    let mut bytes = 0;
    let has_more = Cell::new(false);
    let mut add = |hand, record: HandRecord| {
        has_more.set(hands.len() == call.page_size || bytes > PAGE_BYTES);
        if !has_more.get() {
            let notes = record.decisions().map(|decision| record.note_at(decision.event)).zip(1..);
            let notes = notes.filter_map(|(note, nth)| Some((nth, note?.to_owned()))).collect();
            let phh = visible.phh(hand, &record);
            let played =
                proto::PlayedHand { hand, phh, notes, players: record.players, payoffs: record.payoffs };
            bytes += prost::Message::encoded_len(&played);
            hands.push(played);
        }
    };
    for window in visible.plan.locate(after.max(1)).1 / WINDOW.. {
        let in_window = visible.read_window(window, |hand| hand > after && !has_more.get(), &mut add)?;
        if in_window == 0 || has_more.get() {
            break;
        }
    }
    let last = hands.last().filter(|_| has_more.get());
    let next_page_token = last.map(|last| last.hand.to_string()).unwrap_or_default();
    Ok(proto::ListHandsResponse { hands, next_page_token })
}
