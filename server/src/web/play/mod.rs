//! A seat for a person, in the browser. While play goes on, its page shows nothing of the store but the bots' faults.

mod incidents;
mod panel;
mod person;
mod record;

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader},
    os::unix::net::{UnixListener, UnixStream},
    path::PathBuf,
    sync::{Arc, OnceLock},
    thread,
    time::{Duration, Instant},
};

use askama::Template;
use axum::{
    Form, Router,
    extract::State,
    http::{StatusCode, Uri},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use felt_arena_engine::Chips;
use felt_arena_referee::settings::GameSettings;
use felt_arena_reports::game_line;
use felt_arena_text::{counted, grouped};
pub use incidents::incidents;
use parking_lot::{Condvar, Mutex, MutexGuard};
pub use person::sit;
use person::{PastEvent, PersonChoice, SeatMessage};
use rustix::process::{Signal, getpid, kill_process};

use super::{Page, PageError, Query, Reply, Site, SiteRequest, assets, markup::amount, server::off_thread};
use crate::viewer::Viewer;

/// After this long, the page says that the other seats are thinking, and asks again.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// A `PersonSeat` passes the turns of the person's bot to the browser, and the browser's choices back.
pub struct PersonSeat {
    game: GameSettings,
    names: Vec<String>,
    /// The run's folder.
    dir: PathBuf,
    state: Mutex<PersonState>,
    changed: Condvar,
    /// The run's own site, which is set when play is over. There is none if no hand was played.
    review: OnceLock<Option<Site>>,
}

#[derive(Default)]
struct PersonState {
    /// What the person has still to see: hands that have ended, and then perhaps a turn.
    unseen: VecDeque<SeatMessage>,
    /// The message that the person last went on from, which stays on the page while the others think.
    last_seen: Option<SeatMessage>,
    /// The number of messages that the person has seen.
    serial: u64,
    bot: Option<UnixStream>,
    /// The person's payoff in each hand whose end they have seen.
    payoffs: Vec<Chips>,
    has_left: bool,
    /// What became of the hands that the person did not see to their end, in sentences.
    leaving: Vec<String>,
}

#[derive(Template)]
#[template(path = "waiting.html")]
struct WaitingBody<'a> {
    leaving: &'a [String],
    /// Whether there are hands to look at, or `None` while play goes on.
    has_hands: Option<bool>,
}

impl PersonSeat {
    /// Makes a seat whose bot is to connect to `socket`.
    pub fn new(game: GameSettings, names: Vec<String>, dir: PathBuf, socket: UnixListener) -> Arc<Self> {
        let seat = Self {
            game,
            names,
            dir,
            state: Mutex::default(),
            changed: Condvar::new(),
            review: OnceLock::new(),
        };
        let seat = Arc::new(seat);
        let listener = Arc::clone(&seat);
        thread::spawn(move || {
            for stream in socket.incoming().flatten() {
                listener.state.lock().bot = stream.try_clone().ok();
                for line in BufReader::new(stream).lines().map_while(Result::ok) {
                    listener.state.lock().unseen.extend(serde_json::from_str::<SeatMessage>(&line));
                    listener.changed.notify_all();
                }
            }
        });
        seat
    }

    pub fn has_left(&self) -> bool {
        self.state.lock().has_left
    }

    /// Tells the page that play is over. `review` is the site with the hands, if any were played.
    pub fn close(&self, review: Option<Site>) {
        let _state = self.state.lock();
        self.review.get_or_init(|| review);
        self.changed.notify_all();
    }

    pub fn router(self: Arc<Self>) -> Router {
        let table = async |State(seat): State<Arc<Self>>| off_thread(move || seat.page(String::new())).await;
        let play = get(table).post(Self::act);
        Router::new().route("/play", play).fallback(get(Self::other_page)).with_state(self)
    }

    async fn other_page(State(seat): State<Arc<Self>>, uri: Uri) -> Response {
        let request = SiteRequest::from(&uri);
        if request.path.is_empty() && !matches!(seat.review.get(), Some(Some(_))) {
            return Redirect::to("play").into_response();
        }
        let answer = move || match seat.review.get() {
            Some(Some(site)) => site.answer(&request, &Viewer::Local).0,
            _ => assets::find(&request.path).unwrap_or_else(|| {
                let error = PageError::forbidden("The hands can be looked at once you leave the table.");
                Page { root: "/".to_owned(), home: "/".to_owned(), ..error.page("/") }.reply(error.status)
            }),
        };
        off_thread(answer).await
    }

    async fn act(State(seat): State<Arc<Self>>, Form(form): Form<Query>) -> Response {
        if form.get("action") == Some("leave") {
            let _ = tokio::task::spawn_blocking(move || seat.leave()).await;
            return Redirect::to("play").into_response();
        }
        match seat.submit(&form) {
            Ok(()) => Redirect::to("play").into_response(),
            Err(notice) => off_thread(move || seat.page(notice)).await,
        }
    }

    /// Does what the form asks for, or says why that cannot be done.
    fn submit(&self, form: &Query) -> Result<(), String> {
        let mut state = self.state.lock();
        let is_current = form.get("serial") == Some(&state.serial.to_string());
        let Some(message) = state.current().filter(|_| is_current) else { return Ok(()) };
        let choice = message.payoff().is_none().then(|| panel::read_choice(message, form)).transpose()?;
        if let Some((bot, choice)) = state.bot.as_ref().zip(choice.as_ref()) {
            person::send(bot, choice);
        }
        state.advance();
        let action = choice.and_then(|choice| choice.as_past_action());
        if let Some((answered, action)) = state.last_seen.as_mut().zip(action) {
            answered.history.push(PastEvent { seat: answered.seat, action });
            // An action that ends a round leads to cards which the seat has not been told yet.
            if self.body(answered, None).is_none() {
                answered.history.pop();
            }
        }
        Ok(())
    }

    /// Gives up the hand that the person is in, and stops play.
    fn leave(&self) {
        let mut state = self.state.lock();
        if std::mem::replace(&mut state.has_left, true) {
            return;
        }
        self.settle(&mut state);
        if self.review.get().is_none() {
            // Play stops as it does for Ctrl-C.
            let _ = kill_process(getpid(), Signal::INT);
        }
    }

    /// Checks or folds to the end of the hand on the page, so that its loss counts, and accounts for every hand that is
    /// stored. The referee deals on until the person has a turn, so some may be over that were never on the page.
    fn settle(&self, state: &mut MutexGuard<PersonState>) {
        let Some(shown) = state.unseen.front().or(state.last_seen.as_ref()) else { return };
        let last_hand = shown.hand;
        let mut is_open = shown.payoff().is_none();
        let deadline = Instant::now() + LONGEST_WAIT;
        loop {
            self.changed.wait_while_until(
                state,
                |state| state.unseen.is_empty() && self.review.get().is_none(),
                deadline,
            );
            let Some(message) = state.unseen.front() else { break };
            let hand = grouped(message.hand);
            match message.payoff().map(|chips| amount(chips as f64, 0)) {
                None if message.hand != last_hand => break,
                None => state.bot.iter().for_each(|bot| person::send(bot, &PersonChoice::Fold)),
                Some(chips) if message.hand != last_hand => {
                    state.leaving.push(format!(
                        "Hand {hand} was over before you had a turn in it, and it counts: {chips}."
                    ));
                }
                Some(chips) if std::mem::take(&mut is_open) => {
                    state.leaving.push(format!(
                        "You left in hand {hand}, so it was checked or folded for you: {chips}."
                    ));
                }
                Some(_) => {}
            }
            state.advance();
        }
        if is_open {
            let hand = grouped(last_hand);
            state
                .leaving
                .push(format!("Hand {hand} does not count, since a bot was still thinking when you left."));
        }
    }

    /// Returns the page of the table. `notice` says what was wrong with the last choice.
    fn page(&self, notice: String) -> Reply {
        let mut state = self.state.lock();
        let is_idle = |state: &mut PersonState| state.current().is_none() && self.review.get().is_none();
        self.changed.wait_while_for(&mut state, is_idle, LONGEST_WAIT);
        let payoffs = state.payoffs.iter().copied().chain(state.current().and_then(SeatMessage::payoff));
        let chips = amount(payoffs.clone().sum::<Chips>() as f64, 0);
        let subtitle = match payoffs.count() as u64 {
            0 => game_line(&self.game),
            hands => format!("{chips} after {} · {}", counted(hands, "hand"), game_line(&self.game)),
        };
        let serial = state.current().map(|_| state.serial);
        let kept = state.last_seen.as_ref().filter(|_| !state.has_left && self.review.get().is_none());
        let page = if let Some(message) = state.current().or(kept) {
            let Some(body) = self.body(message, serial) else {
                let text =
                    "This hand cannot be shown, which is a bug in `arena`. Ctrl-C keeps the hands so far.";
                return Reply::text(StatusCode::INTERNAL_SERVER_ERROR, text);
            };
            Page { is_live: serial.is_none(), ..Page::new(format!("Hand {}", message.hand), subtitle, body) }
        } else {
            let has_hands = self.review.get().map(Option::is_some);
            let title = if has_hands.is_some() { "Play is over" } else { "Waiting" };
            Page {
                is_live: has_hands.is_none(),
                ..Page::new(title, subtitle, WaitingBody { leaving: &state.leaving, has_hands })
            }
        };
        let status = if notice.is_empty() { StatusCode::OK } else { StatusCode::BAD_REQUEST };
        let notice = if notice.is_empty() { incidents(&self.dir).join(" ") } else { notice };
        Page { home: "./".to_owned(), notice, ..page }.reply(status)
    }

    fn body<'a>(&self, message: &'a SeatMessage, serial: Option<u64>) -> Option<panel::SeatBody<'a>> {
        let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
        panel::SeatBody::new(message, serial, &self.game, &names)
    }
}

impl PersonState {
    /// Returns the message that the page shows.
    fn current(&self) -> Option<&SeatMessage> {
        self.unseen.front().filter(|_| !self.has_left)
    }

    /// Goes on to the next message.
    fn advance(&mut self) {
        self.serial += 1;
        self.last_seen = self.unseen.pop_front();
        self.payoffs.extend(self.last_seen.as_ref().and_then(SeatMessage::payoff));
    }
}
