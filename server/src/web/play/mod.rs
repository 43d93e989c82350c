//! A seat for a person, in the browser. While play goes on, nothing here reads the store or holds the seed.

mod person;
mod scene;

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Write},
    os::unix::net::{UnixListener, UnixStream},
    sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError},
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
use person::{Due, Sight};
use rustix::process::{Signal, getpid, kill_process};
use scene::Scene;

use super::{
    Site, assets,
    gate::Viewer,
    http::{off_thread, request},
    reply::{Page, Refusal, Reply},
    visit::Query,
    words::amount,
};

pub use person::sit;

/// After this, the page says that the bot is thinking, and asks again.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Seat {
    game: GameSettings,
    names: Vec<String>,
    state: Mutex<Progress>,
    changed: Condvar,
    /// The run's own pages, once play is over.
    review: OnceLock<Option<Site>>,
}

#[derive(Default)]
struct Progress {
    /// What the person has still to see: hands that have ended, and then perhaps a turn.
    sights: VecDeque<Sight>,
    serial: u64,
    answers: Option<UnixStream>,
    /// Of the hands whose ends they have seen.
    hands: u64,
    chips: Chips,
    has_left: bool,
}

#[derive(Template)]
#[template(path = "interval.html")]
struct Interval {
    /// `None` while play goes on, and then whether there are hands to look at.
    review: Option<bool>,
}

impl Seat {
    /// The person's bot is to connect to `socket`.
    pub fn new(game: GameSettings, names: Vec<String>, socket: UnixListener) -> Arc<Self> {
        let (state, changed, review) = Default::default();
        let seat = Arc::new(Self { game, names, state, changed, review });
        let listener = Arc::clone(&seat);
        thread::spawn(move || {
            for stream in socket.incoming().flatten() {
                listener.state().answers = stream.try_clone().ok();
                for line in BufReader::new(stream).lines().map_while(Result::ok) {
                    listener.state().sights.extend(serde_json::from_str::<Sight>(&line));
                    listener.changed.notify_all();
                }
            }
        });
        seat
    }

    fn state(&self) -> MutexGuard<'_, Progress> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_left(&self) -> bool {
        self.state().has_left
    }

    /// Play is over. `review` has the hands, if any were played.
    pub fn close(&self, review: Option<Site>) {
        let _state = self.state();
        self.review.get_or_init(|| review);
        self.changed.notify_all();
    }

    pub fn router(self: Arc<Self>) -> Router {
        let table = async |State(seat): State<Arc<Self>>| off_thread(move || seat.page(String::new())).await;
        Router::new()
            .route("/play", get(table).post(Self::act))
            .fallback(get(Self::elsewhere))
            .with_state(self)
    }

    async fn elsewhere(State(seat): State<Arc<Self>>, uri: Uri) -> Response {
        let request = request(&uri);
        if request.path.is_empty() && !matches!(seat.review.get(), Some(Some(_))) {
            return Redirect::to("play").into_response();
        }
        let answer = move || match seat.review.get() {
            Some(Some(site)) => site.answer(&request, &Viewer::Local).0,
            _ => assets::asset(&request.path).unwrap_or_else(|| {
                let refusal =
                    Refusal::forbidden("The hands can be looked at once you leave the table.".to_owned());
                Page { root: "/".to_owned(), home: "/".to_owned(), ..refusal.page("/") }.reply(refusal.status)
            }),
        };
        off_thread(answer).await.into_response()
    }

    async fn act(State(seat): State<Arc<Self>>, Form(form): Form<Vec<(String, String)>>) -> Response {
        match seat.take(&Query(form)) {
            Ok(()) => Redirect::to("play").into_response(),
            Err(why) => off_thread(move || seat.page(why)).await.into_response(),
        }
    }

    fn take(&self, form: &Query) -> Result<(), String> {
        let state = &mut *self.state();
        if form.get("action") == Some("leave") {
            if !std::mem::replace(&mut state.has_left, true) && self.review.get().is_none() {
                // Play stops as it does for Ctrl-C.
                kill_process(getpid(), Signal::INT).map_err(|error| error.to_string())?;
            }
            while !state.sights.is_empty() {
                state.pass();
            }
            return Ok(());
        }
        let is_current = form.get("serial") == Some(&state.serial.to_string());
        let Some(sight) = state.sights.front().filter(|_| is_current) else { return Ok(()) };
        if !matches!(sight.due, Due::Over(_)) {
            let choice = serde_json::json!(scene::choice(sight, form)?);
            // If the bot has gone, play is about to end.
            let _ = state.answers.as_ref().map(|mut answers| writeln!(answers, "{choice}"));
        }
        state.pass();
        Ok(())
    }

    /// `notice` says what was wrong with the last choice.
    fn page(&self, notice: String) -> Reply {
        let is_idle =
            |state: &mut Progress| (state.sights.is_empty() || state.has_left) && self.review.get().is_none();
        let waited = self.changed.wait_timeout_while(self.state(), PATIENCE, is_idle);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let (names, review): (Vec<&str>, _) =
            (self.names.iter().map(String::as_str).collect(), self.review.get());
        let sight = state.sights.front().filter(|_| !state.has_left);
        let (hands, chips) = sight
            .and_then(Sight::payoff)
            .map_or((state.hands, state.chips), |payoff| (state.hands + 1, state.chips + payoff));
        let score = match hands {
            0 => game_line(&self.game),
            _ => format!(
                "{} after {} · {}",
                amount(chips as f64, 0),
                counted(hands, "hand"),
                game_line(&self.game)
            ),
        };
        let page = match sight {
            Some(sight) => Page::new(
                format!("Hand {}", sight.hand),
                score,
                Scene::new(sight, state.serial, &self.game, &names).to_string(),
            ),
            None => {
                let (title, body) = (
                    review.map_or("Waiting", |_| "Play is over"),
                    Interval { review: review.map(Option::is_some) },
                );
                Page::new(title, score, body.to_string()).live(review.is_none())
            }
        };
        let status = if notice.is_empty() { StatusCode::OK } else { StatusCode::BAD_REQUEST };
        Page { home: "./".to_owned(), notice, ..page }.reply(status)
    }
}

impl Progress {
    /// On to the next sight.
    fn pass(&mut self) {
        self.serial += 1;
        if let Some(payoff) = self.sights.pop_front().as_ref().and_then(Sight::payoff) {
            (self.hands, self.chips) = (self.hands + 1, self.chips + payoff);
        }
    }
}

impl Sight {
    fn payoff(&self) -> Option<Chips> {
        if let Due::Over(seats) = &self.due { Some(seats[self.seat].0) } else { None }
    }
}
