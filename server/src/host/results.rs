//! The `Results` service. It reads only the store, and off the threads that serve bots.

use std::{path::Path, sync::Arc};

use felt_arena_proto::v1::{self as proto, results_server::Results};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandSource, WINDOW},
    settings::FormatSettings,
};
use felt_arena_reports::export::phh_of;
use felt_arena_scoring::{Estimate, Scores, Served};
use felt_arena_store::{RunReader, event_dir};
use felt_arena_text::quoted;
use tokio::sync::Mutex;
use tonic::{Request, Response, Status};

use crate::{
    limits,
    tokens::{Holder, Tokens, bearer},
};

const USUAL_PAGE_SIZE: u32 = 100;
/// Well within what a gRPC client takes.
const PAGE_BYTES: usize = 2 << 20;

pub(super) struct ResultsService {
    tokens: Arc<Tokens>,
    /// One call is answered at a time, which bounds what callers can take from play.
    books: Arc<Mutex<(RunReader, Served)>>,
}

/// What a call is answered from.
struct Desk<'a> {
    ladder: &'a RunReader,
    /// The ladder, or the event that was asked for.
    run: &'a RunReader,
    served: &'a Served,
    caller: Option<Holder>,
    /// How many items come before this page, and the most that it has.
    skipped: usize,
    size: usize,
}

impl ResultsService {
    pub fn new(dir: &Path, tokens: &Arc<Tokens>) -> anyhow::Result<Self> {
        Ok(Self {
            tokens: Arc::clone(tokens),
            books: Arc::new(Mutex::new((RunReader::open(dir)?, Served::default()))),
        })
    }

    async fn answer<Q: Send + 'static, A: Send + 'static>(
        &self,
        request: Request<Q>,
        page: fn(&Q) -> (&str, u32, &str),
        answer: fn(&Desk, &Q) -> anyhow::Result<A>,
    ) -> Result<Response<A>, Status> {
        let (metadata, _, question) = request.into_parts();
        let (tokens, mut books) = (Arc::clone(&self.tokens), Arc::clone(&self.books).lock_owned().await);
        let work = move || {
            let holder = |token| {
                tokens
                    .holder(token)?
                    .ok_or_else(|| anyhow::Error::from(Status::unauthenticated("this token is unknown")))
            };
            let caller = bearer(&metadata.into_headers()).map(holder).transpose()?;
            let (event, size, token) = page(&question);
            let skipped = if token.is_empty() { Some(0) } else { token.parse::<u32>().ok() };
            let skipped = skipped
                .ok_or_else(|| Status::invalid_argument("page_token must be empty, or a next_page_token"))?
                as usize;
            let size = if size == 0 { USUAL_PAGE_SIZE } else { size.min(limits::PAGE_SIZE) } as usize;

            let (ladder, served) = &mut *books;
            ladder.catch_up()?;
            served.catch_up(ladder)?;
            if !event.is_empty() && !ladder.events().iter().any(|name| name == event) {
                return Err(Status::not_found(format!(
                    "there is no event {}; ListEvents names them",
                    quoted(event)
                ))
                .into());
            }
            let event =
                (!event.is_empty()).then(|| RunReader::open(&event_dir(&ladder.dir, event))).transpose()?;
            answer(
                &Desk { ladder, run: event.as_ref().unwrap_or(ladder), served, caller, skipped, size },
                &question,
            )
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

#[tonic::async_trait]
impl Results for ResultsService {
    async fn list_standings(
        &self,
        request: Request<proto::ListStandingsRequest>,
    ) -> Result<Response<proto::ListStandingsResponse>, Status> {
        self.answer(
            request,
            |asked| (&asked.event, asked.page_size, &asked.page_token),
            |desk, _| desk.standings(),
        )
        .await
    }

    async fn list_matches(
        &self,
        request: Request<proto::ListMatchesRequest>,
    ) -> Result<Response<proto::ListMatchesResponse>, Status> {
        self.answer(
            request,
            |asked| (&asked.event, asked.page_size, &asked.page_token),
            |desk, asked| desk.matches(&asked.bot),
        )
        .await
    }

    async fn list_hands(
        &self,
        request: Request<proto::ListHandsRequest>,
    ) -> Result<Response<proto::ListHandsResponse>, Status> {
        self.answer(
            request,
            |asked| (&asked.event, asked.page_size, &asked.page_token),
            |desk, asked| desk.hands(asked.r#match),
        )
        .await
    }

    async fn list_events(
        &self,
        request: Request<proto::ListEventsRequest>,
    ) -> Result<Response<proto::ListEventsResponse>, Status> {
        self.answer(
            request,
            |asked| ("", asked.page_size, &asked.page_token),
            |desk, _| {
                let (events, next_page_token) = desk.page(desk.ladder.events().into_iter());
                Ok(proto::ListEventsResponse { events, next_page_token })
            },
        )
        .await
    }
}

impl Desk<'_> {
    fn page<T>(&self, items: impl Iterator<Item = T>) -> (Vec<T>, String) {
        let mut items = items.skip(self.skipped);
        let page = items.by_ref().take(self.size).collect();
        (page, items.next().map(|_| (self.skipped + self.size).to_string()).unwrap_or_default())
    }

    fn is_closed(&self, match_plan: &MatchPlan) -> bool {
        match_plan.is_closed || self.run.finished
    }

    fn standings(&self) -> anyhow::Result<proto::ListStandingsResponse> {
        let row = |bot: usize, place: usize, estimate: &Estimate, [faults, forfeits]: [u64; 2]| {
            let bot = &self.run.settings.bots[bot];
            proto::Standing {
                name: bot.name.clone(),
                version: bot.version().to_owned(),
                owner: bot.owner().to_owned(),
                place: place as u32,
                hands: estimate.hands,
                chips: estimate.chips.clamp(i64::MIN.into(), i64::MAX.into()) as i64,
                bb_per_100: estimate
                    .per_100
                    .filter(|_| !matches!(self.run.settings.format, FormatSettings::Tournament { .. })),
                ci95: estimate.ci95().map(Vec::from).unwrap_or_default(),
                faults,
                forfeits,
            }
        };
        let (standings, next_page_token) = if self.run.settings.kind.is_served() {
            let all = self.served.standings(self.run);
            self.page(all.iter().map(|one| {
                row(one.bot, one.place.unwrap_or(0), &one.estimate, [one.career.faults, one.career.forfeits])
            }))
        } else if self.run.finished {
            let all = Scores::of(self.run)?.standings;
            self.page((1..).zip(&all).map(|(place, one)| {
                row(one.bot, place, &one.estimate, [one.fault_count(), one.forfeited.into()])
            }))
        } else {
            return Err(Status::failed_precondition("this event is still being played").into());
        };
        Ok(proto::ListStandingsResponse { standings, next_page_token })
    }

    fn matches(&self, bot: &str) -> anyhow::Result<proto::ListMatchesResponse> {
        let (run, settings) = (self.run, &self.run.settings);
        let has_bot = |match_plan: &&MatchPlan| {
            bot.is_empty() || match_plan.bots.iter().any(|&seated| settings.bots[seated].entrant() == bot)
        };
        let (page, next_page_token) = self.page(run.matches.iter().filter(has_bot));
        let record = |match_plan: &MatchPlan| {
            let players = run.names(match_plan).into_iter().map(str::to_owned).collect();
            let open = proto::MatchRecord {
                number: match_plan.number,
                players,
                seed_hash: match_plan.seed_hash(settings),
                ..Default::default()
            };
            if !self.is_closed(match_plan) {
                return Ok(open);
            }
            Ok(proto::MatchRecord {
                closed: true,
                seed: match_plan.seed.as_ref().unwrap_or(&settings.seed).clone(),
                hands: run.hands_stored(match_plan)?,
                chips: run.totals(match_plan)?.into_iter().map(|totals| totals.chips).collect(),
                legs: match_plan.legs,
                forfeited: run.forfeits(match_plan)?.iter().map(|forfeit| forfeit.player as u32).collect(),
                ..open
            })
        };
        Ok(proto::ListMatchesResponse {
            matches: page.into_iter().map(record).collect::<anyhow::Result<_>>()?,
            next_page_token,
        })
    }

    fn hands(&self, number: u32) -> anyhow::Result<proto::ListHandsResponse> {
        let (run, count) = (self.run, self.run.matches.len());
        let match_plan = (number as usize).checked_sub(1).and_then(|index| run.matches.get(index));
        let match_plan = match_plan.ok_or_else(|| {
            Status::not_found(format!("there is no match {number}; they count from 1, and there are {count}"))
        })?;
        if !self.is_closed(match_plan) {
            return Err(Status::failed_precondition(format!(
                "match {number} is not closed, so its deals may still be used"
            ))
            .into());
        }
        let is_published = self.ladder.settings.kind.host().is_some_and(|host| host.publish);
        let knows = |bot: usize| {
            is_published || self.caller.as_ref().is_some_and(|caller| caller.knows(&run.settings.bots[bot]))
        };
        let known: Vec<u32> =
            (0..).zip(&match_plan.bots).filter(|&(_, &bot)| knows(bot)).map(|(player, _)| player).collect();

        // The token is the last hand that was given, so that a page needs only its own window.
        let (after, mut hands, mut bytes, mut has_more) = (self.skipped as u64, Vec::new(), 0, false);
        for window in match_plan.locate(after.max(1)).1 / WINDOW.. {
            let mut is_empty = true;
            run.window(match_plan, window)?.for_each(|leg, index, raw| {
                let hand = match_plan.hand_number(leg, index);
                (is_empty, has_more) = (false, hands.len() == self.size || bytes > PAGE_BYTES);
                if hand > after && !has_more {
                    let record = raw.read(match_plan.bots.len())?.redact_for(&known);
                    let notes = (1..)
                        .zip(record.decisions())
                        .filter_map(|(nth, turn)| Some((nth, record.note_at(turn.event)?.to_owned())))
                        .collect();
                    let played = proto::PlayedHand {
                        hand,
                        phh: phh_of(run, match_plan, hand, &record),
                        notes,
                        players: record.players,
                        payoffs: record.payoffs,
                    };
                    bytes += prost::Message::encoded_len(&played);
                    hands.push(played);
                }
                Ok(())
            })?;
            if is_empty || has_more {
                break;
            }
        }
        let next_page_token =
            hands.last().filter(|_| has_more).map(|last| last.hand.to_string()).unwrap_or_default();
        Ok(proto::ListHandsResponse { hands, next_page_token })
    }
}
