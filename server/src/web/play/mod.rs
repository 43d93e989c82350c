//! A seat for a person, in the browser. While play goes on, nothing here reads the store or holds the seed.

mod panel;
mod person;
mod record;

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader},
    os::unix::net::{UnixListener, UnixStream},
    sync::{Arc, OnceLock},
    thread,
    time::Duration,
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
use felt_arena_text::counted;
use parking_lot::{Condvar, Mutex};
use person::SeatMessage;
pub use person::sit;
use rustix::process::{Signal, getpid, kill_process};

use super::{Page, PageError, Query, Reply, Site, SiteRequest, assets, markup::amount, server::off_thread};
use crate::viewer::Viewer;

/// After this long, the page says that the other seats are thinking, and asks again.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// A `PersonSeat` passes the turns of the person's bot to the browser, and the browser's choices back.
pub struct PersonSeat {
    game: GameSettings,
    names: Vec<String>,
    state: Mutex<PersonState>,
    changed: Condvar,
    /// The run's own site, which is set when play is over. There is none if no hand was played.
    review: OnceLock<Option<Site>>,
}

#[derive(Default)]
struct PersonState {
    /// What the person has still to see: hands that have ended, and then perhaps a turn.
    unseen: VecDeque<SeatMessage>,
    /// The number of messages that the person has seen.
    serial: u64,
    bot: Option<UnixStream>,
    /// The person's payoff in each hand whose end they have seen.
    payoffs: Vec<Chips>,
    has_left: bool,
}

#[derive(Template)]
#[template(path = "waiting.html")]
struct WaitingBody {
    /// Whether there are hands to look at, or `None` while play goes on.
    has_hands: Option<bool>,
}

impl PersonSeat {
    /// Makes a seat whose bot is to connect to `socket`.
    pub fn new(game: GameSettings, names: Vec<String>, socket: UnixListener) -> Arc<Self> {
        let seat =
            Self { game, names, state: Mutex::default(), changed: Condvar::new(), review: OnceLock::new() };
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
        match seat.submit(&form) {
            Ok(()) => Redirect::to("play").into_response(),
            Err(notice) => off_thread(move || seat.page(notice)).await,
        }
    }

    /// Does what the form asks for, or says why that cannot be done.
    fn submit(&self, form: &Query) -> Result<(), String> {
        let mut state = self.state.lock();
        if form.get("action") == Some("leave") {
            if !std::mem::replace(&mut state.has_left, true) && self.review.get().is_none() {
                // Play stops as it does for Ctrl-C.
                kill_process(getpid(), Signal::INT).map_err(|error| error.to_string())?;
            }
            while !state.unseen.is_empty() {
                state.advance();
            }
            return Ok(());
        }
        let is_current = form.get("serial") == Some(&state.serial.to_string());
        let Some(message) = state.unseen.front().filter(|_| is_current) else { return Ok(()) };
        if let Some(bot) = state.bot.as_ref().filter(|_| message.payoff().is_none()) {
            person::send(bot, &panel::read_choice(message, form)?);
        }
        state.advance();
        Ok(())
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
        let page = if let Some(message) = state.current() {
            let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
            let Some(body) = panel::SeatBody::new(message, state.serial, &self.game, &names) else {
                let text =
                    "This hand cannot be shown, which is a bug in `arena`. Ctrl-C keeps the hands so far.";
                return Reply::text(StatusCode::INTERNAL_SERVER_ERROR, text);
            };
            Page::new(format!("Hand {}", message.hand), subtitle, body)
        } else {
            let has_hands = self.review.get().map(Option::is_some);
            let title = if has_hands.is_some() { "Play is over" } else { "Waiting" };
            Page { is_live: has_hands.is_none(), ..Page::new(title, subtitle, WaitingBody { has_hands }) }
        };
        let status = if notice.is_empty() { StatusCode::OK } else { StatusCode::BAD_REQUEST };
        Page { home: "./".to_owned(), notice, ..page }.reply(status)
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
        self.payoffs.extend(self.unseen.pop_front().and_then(|message| message.payoff()));
    }
}
