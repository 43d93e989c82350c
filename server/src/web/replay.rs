//! A hand as steps to go through. All are in the page, so stepping needs neither the server nor a script.

use askama::Template;
use felt_arena_engine::{Event, Seat};
use felt_arena_referee::record::{HandRecord, fault_name};
use felt_arena_reports::{Story, describe_action, street_name};
use felt_arena_text::printable;
use itertools::Itertools;

use super::{
    felt::{Croupier, Felt},
    words::{Faces, Sentence},
};

/// Seats times steps in one page. Only a long raising war has more, and takes several pages.
const MOST_CHAIRS: usize = 3000;

/// One line of a hand's history.
#[derive(Clone, Default)]
pub struct Line {
    /// A street's name, where the line is no player's.
    pub street: String,
    pub board: Faces,
    pub name: String,
    pub deed: Sentence,
    pub decision: Option<usize>,
    /// Notes, mixes and faults, each with its class.
    pub remarks: Vec<(&'static str, String)>,
}

struct Step {
    id: String,
    href: String,
    lines: Vec<Line>,
    /// `None` if it is on another page.
    felt: Option<Felt>,
}

#[derive(Template)]
#[template(path = "replay.html")]
pub struct Replay {
    pub heading: String,
    steps: Vec<Step>,
    /// The step that is shown unless the address names another.
    first: usize,
}

/// How a hand is looked at.
#[derive(Clone, Copy, Default)]
pub struct Angle {
    pub nearest: Seat,
    pub odds: bool,
    pub step: usize,
    /// Before each step's id, where a page has two hands.
    pub prefix: &'static str,
}

/// For each step, how many events have happened by its end.
pub fn step_ends(record: &HandRecord) -> Vec<usize> {
    let ends_step = |event: &Event, next: &Event| match (*event, *next) {
        (Event::Ante { .. } | Event::Blind { .. } | Event::Round(_) | Event::Returned { .. }, _) => false,
        (Event::Dealt { .. }, Event::Dealt { .. }) => false,
        (Event::Show { .. } | Event::Muck { .. }, Event::Show { .. } | Event::Muck { .. }) => false,
        (Event::Win { pot, .. }, Event::Win { pot: next, .. }) => pot != next,
        _ => true,
    };
    let ends = record.events.iter().tuple_windows().positions(|(event, next)| ends_step(event, next));
    ends.map(|at| at + 1).chain([record.events.len()]).collect()
}

/// Follows the event with this place, and tells it.
pub fn line(story: &Story, croupier: &mut Croupier, at: usize) -> Option<Line> {
    let (record, event) = (story.record, story.record.events[at]);
    let Some((seat, deed_done)) = croupier.follow(event) else {
        let board = match event {
            Event::Board(cards) => cards.into(),
            Event::Round(_) if story.game.family().has_draws() => Faces::default(),
            _ => return None,
        };
        return Some(Line {
            street: street_name(story.game, croupier.table.round()),
            board,
            ..Line::default()
        });
    };
    let faults = record
        .faults_at(at)
        .map(|found| ("fault", format!("{}: {}", fault_name(found.fault.code), found.fault.detail)));
    let mix = record.mix_at(at).map(|mix| {
        let odds = mix
            .choices
            .iter()
            .map(|choice| format!("{} {:.1}%", describe_action(choice.action), 100.0 * choice.probability));
        ("mix", format!("Mixed: {}", odds.format(", ")))
    });
    let remarks = faults.chain(mix).chain(record.note_at(at).map(|note| ("note", note.to_owned())));
    Some(Line {
        name: printable(story.names[record.players[seat] as usize]),
        deed: Sentence(deed_done),
        remarks: remarks.map(|(class, text)| (class, printable(&text))).collect(),
        ..Line::default()
    })
}

impl Replay {
    pub fn new(story: &Story, Angle { nearest, odds, step: first, prefix }: Angle) -> Self {
        let (record, ends) = (story.record, step_ends(story.record));
        let most = MOST_CHAIRS / record.players.len();
        let start = first.saturating_sub(most / 2).min(ends.len().saturating_sub(most));
        let (mut croupier, mut decisions, mut steps) = (Croupier::new(story), 0, Vec::new());
        for (nth, (from, to)) in [0].into_iter().chain(ends).tuple_windows().enumerate() {
            let (mut lines, mut id, mut focus) = (Vec::new(), format!("{prefix}step-{nth}"), None);
            if nth == 0 {
                lines.push(Line { street: street_name(story.game, 0), ..Line::default() });
            }
            for at in from..to {
                let Some(mut line) = line(story, &mut croupier, at) else { continue };
                if let Some((seat, _)) = record.events[at].action() {
                    decisions += 1;
                    (id, focus, line.decision) =
                        (format!("{prefix}decision-{decisions}"), Some(seat), Some(decisions));
                }
                lines.push(line);
            }
            let mut felt = (start..start + most).contains(&nth).then(|| croupier.felt(nearest, focus, odds));
            for felt in felt.iter_mut().filter(|_| to == record.events.len()) {
                felt.chairs
                    .iter_mut()
                    .zip(&record.payoffs)
                    .for_each(|(chair, &payoff)| chair.payoff = Some(payoff));
            }
            let href = if felt.is_some() { format!("#{id}") } else { format!("?step={nth}") };
            steps.push(Step { id, href, lines, felt });
        }
        Self { heading: String::new(), first: first.min(steps.len() - 1), steps }
    }

    /// The way to the step so many on, or to the nearest that there is.
    fn href(&self, from: &usize, steps: isize) -> &str {
        &self.steps[from.saturating_add_signed(steps).min(self.steps.len() - 1)].href
    }
}
