//! A hand as steps to go through. All steps are in the page, so stepping needs neither the server nor a script.

use askama::Template;
use felt_arena_engine::{Event, Seat};
use felt_arena_reports::{Story, street_name};
use itertools::{Itertools, chain};

use super::{HistoryLine, TablePicture, TableView};

/// The most seats that one page draws, over all its steps. Only a long raising war has more, and takes several pages.
const MOST_SEATS_DRAWN: usize = 3000;

struct ReplayerStep {
    id: String,
    href: String,
    lines: Vec<HistoryLine>,
    /// The table after the step, unless that is on another page.
    picture: Option<TablePicture>,
}

/// A `Replayer` shows one hand, step by step.
#[derive(Template)]
#[template(path = "replayer.html")]
pub struct Replayer {
    pub heading: String,
    steps: Vec<ReplayerStep>,
    first_step: usize,
}

/// `ReplayerOptions` say how a hand is shown.
#[derive(Clone, Copy)]
pub struct ReplayerOptions<'a> {
    /// The seat that is drawn at the bottom.
    pub nearest: Seat,
    /// The seat from which the hand is seen. Such a view has no odds.
    pub seat: Option<Seat>,
    /// Whether even a very long hand has all its steps in one page. A file cannot be asked for the others.
    pub draws_every_step: bool,
    /// The step that is shown unless the address names another.
    pub first_step: usize,
    /// The text before each step's id, which tells apart two hands on one page.
    pub id_prefix: &'static str,
    /// The words on the cloth.
    pub legend: &'a str,
}

/// Returns, for each step, how many events have happened by its end.
pub fn step_ends(&Story { game, record, .. }: &Story) -> Vec<usize> {
    let events = &record.events;
    let ends_step = |&at: &usize| match (events[at - 1], events[at]) {
        _ if game.completes_choice(events, at) => false,
        _ if game.completes_choice(events, at - 1) => true,
        (Event::Ante { .. } | Event::Blind { .. } | Event::Round(_) | Event::Returned { .. }, _) => false,
        (Event::Dealt { .. }, Event::Dealt { .. }) => false,
        (Event::Show { .. } | Event::Muck { .. }, Event::Show { .. } | Event::Muck { .. }) => false,
        (Event::Win { pot, .. }, Event::Win { pot: next, .. }) => pot != next,
        _ => true,
    };
    (1..events.len()).filter(ends_step).chain([events.len()]).collect()
}

impl Replayer {
    pub fn new(story: &Story, options: ReplayerOptions) -> Self {
        let ReplayerOptions { nearest, seat, draws_every_step, first_step, id_prefix, legend } = options;
        let record = story.record;
        let ends = step_ends(story);
        let most_drawn = if draws_every_step { ends.len() } else { MOST_SEATS_DRAWN / record.players.len() };
        let first_drawn =
            first_step.saturating_sub(most_drawn / 2).min(ends.len().saturating_sub(most_drawn));
        let mut view = TableView::new(story, seat);
        let mut decisions = 0;
        let mut steps = Vec::new();
        let mut lines = vec![HistoryLine { street: street_name(story.game, 0), ..HistoryLine::default() }];
        for (nth, (from, to)) in chain([0], ends).tuple_windows().enumerate() {
            let mut id = format!("{id_prefix}step-{nth}");
            let mut focus = None;
            for at in from..to {
                let Some(mut line) = view.follow(at) else { continue };
                if let Some((seat, _)) = record.events[at].action() {
                    decisions += 1;
                    id = format!("{id_prefix}decision-{decisions}");
                    focus = Some(seat);
                    line.decision = Some(decisions);
                }
                lines.push(line);
            }
            let is_drawn = (first_drawn..first_drawn + most_drawn).contains(&nth);
            let href = if is_drawn { format!("#{id}") } else { format!("?step={nth}") };
            let picture = is_drawn.then(|| TablePicture {
                legend: legend.to_owned(),
                ..view.picture(nearest, focus, seat.is_none())
            });
            steps.push(ReplayerStep { id, href, lines: std::mem::take(&mut lines), picture });
        }
        if let Some(last) = steps.last_mut().and_then(|step| step.picture.as_mut()) {
            for (seat, &payoff) in last.seats.iter_mut().zip(&record.payoffs) {
                seat.payoff = Some(payoff);
            }
        }
        Self { heading: String::new(), first_step: first_step.min(steps.len() - 1), steps }
    }

    /// Returns the address of the step that is so many `steps` on, or of the nearest that there is.
    fn href(&self, from: &usize, steps: isize) -> &str {
        &self.steps[from.saturating_add_signed(steps).min(self.steps.len() - 1)].href
    }
}
