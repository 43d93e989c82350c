//! The few words at a seat that say what it did last.

use felt_arena_engine::{Betting, Chips, Destination, Event, Game, Replay, Step};
use felt_arena_reports::Story;

/// A `Badge` is a seat's last action, with the CSS class that colours it.
#[derive(Clone)]
pub struct Badge {
    pub class: &'static str,
    pub words: String,
}

/// Returns whether the largest bet at the table is a bring-in that nobody has completed or raised.
pub fn is_at_bring_in(game: &Game, replay: &Replay, min_bet: Chips) -> bool {
    game.has_bring_in() && replay.round() == 0 && (1..min_bet).contains(&replay.highest_bet())
}

/// Returns whether a raise of the bring-in only completes it to the small bet.
pub fn completes_bring_in(game: &Game) -> bool {
    matches!(game.betting(), Betting::FixedLimit { .. })
}

/// Returns the badge for the event with this index in the hand, if it has one. `replay` is the table before the event.
pub fn badge(&Story { game, record, .. }: &Story, replay: &Replay, at: usize) -> Option<Badge> {
    let is_at_bring_in = is_at_bring_in(game, replay, record.setup.min_bet);
    let (class, words) = match record.events[at] {
        Event::Blind { .. } if game.has_bring_in() => ("check", "Bring-in"),
        Event::Check { .. } if is_at_bring_in => ("check", "Bring-in"),
        Event::Check { .. } => ("check", "Check"),
        Event::Call { .. } => ("call", "Call"),
        Event::Raise { .. } if is_at_bring_in && completes_bring_in(game) => ("raise", "Complete"),
        Event::Raise { .. } if replay.highest_bet() > 0 => ("raise", "Raise"),
        Event::Raise { .. } => ("bet", "Bet"),
        Event::Discard { cards, .. } => {
            return Some(choice_badge(game.step_of_choice(&record.events, at)?, cards.count()));
        }
        _ => return None,
    };
    Some(Badge { class, words: words.to_owned() })
}

fn choice_badge(step: Step, cards: usize) -> Badge {
    let (class, words) = match step {
        Step::TurnUp(_) => ("chooses", format!("Turns up {cards}")),
        Step::Discard { to: Destination::Muck, .. } => ("chooses", format!("Discards {cards}")),
        Step::Discard { to: Destination::View, .. } => ("chooses", format!("Discards {cards} in view")),
        Step::Discard { to: Destination::Board, .. } => ("chooses", format!("Moves {cards} to the board")),
        _ if cards == 0 => ("pat", "Pat".to_owned()),
        _ => ("draws", format!("Draws {cards}")),
    };
    Badge { class, words }
}
