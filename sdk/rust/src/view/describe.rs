//! A turn in words, complete enough to be a language model's whole prompt. Every SDK writes the same text, so a change
//! here is one in `_describe.py` and `describe.ts` too.

use std::fmt;

use super::{Betting, Event, EventKind, Rules, SeatState, Tournament, Turn, TurnKind};
use crate::{Card, Chips, Destination};

const STREETS: [&str; 4] = ["pre-flop", "flop", "turn", "river"];

/// What each family deals, and what wins in it.
const FAMILIES: [(&str, &str); 9] = [
    ("holdem", "Each player has 2 cards, and all share a board of 5. The best high hand of any 5 wins."),
    (
        "omaha",
        "Each player has 4 cards, and all share a board of 5. The best high hand of exactly 2 own cards and 3 of the \
         board wins.",
    ),
    ("draw", "Each player has 5 cards. The best high hand wins."),
    (
        "lowball",
        "Each player has 5 cards. The lowest hand wins; aces are low, and straights and flushes do not count.",
    ),
    (
        "deuce-to-seven",
        "Each player has 5 cards. The lowest hand wins; aces are high, and straights and flushes count.",
    ),
    (
        "kkamkkami",
        "Each player has 5 cards, and declares high, low or swing at the end. The best high hand and the best \
         ace-to-five low split the pot.",
    ),
    (
        "badugi",
        "Each player has 4 cards. The most cards of different ranks and suits win, and then the lowest; aces are low.",
    ),
    (
        "badugi-high",
        "Each player has 4 cards. The most cards of different ranks and suits win, and then the highest; aces are high.",
    ),
    (
        "badugi-hilo",
        "Each player has 4 cards, and declares high, low or swing at the end. The best high badugi and the best low \
         badugi split the pot, but A-2-3-4 or J-Q-K-A in four suits takes it all.",
    ),
];

impl<M> fmt::Display for Turn<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [game(self), cards_and_chips(self), history(self), legal_actions(self)];
        f.write_str(&parts.concat().join("\n"))
    }
}

fn game<M>(turn: &Turn<M>) -> Vec<String> {
    let rules = turn.rules();
    let mut lines = vec![format!("Game: {} poker, {}", rules.game(), betting(turn))];
    if let Some((_, summary)) = FAMILIES.iter().find(|(family, _)| *family == rules.family()) {
        let scoop = if rules.quads_scoop() { " Four of a kind or better takes it all." } else { "" };
        lines.push(format!("Rules: {summary}{scoop}"));
    }
    if let Some(description) = rules.own_description() {
        lines.push(format!("Rules: {}", description.summary));
    } else if !rules.draws().is_empty() {
        lines.push(format!("Most cards to throw in each draw: {}", listed(rules.draws())));
    }
    lines.push(format!("Stakes: {}", stakes(turn)));
    lines.extend(turn.tournament().map(tournament));
    if turn.hand() > 0 {
        lines.push(format!("Hand: {}", turn.hand()));
    }
    lines
}

fn betting<M>(turn: &Turn<M>) -> String {
    match turn.rules().betting() {
        Betting::NoLimit => "no-limit".to_owned(),
        Betting::PotLimit => "pot-limit".to_owned(),
        Betting::HalfPot => "half-pot".to_owned(),
        Betting::FixedLimit => format!(
            "fixed-limit, with bets of {} and later {}, at most {} in a round",
            turn.big_blind(),
            big_bet(turn),
            turn.rules().cap()
        ),
        Betting::Unknown => "unknown".to_owned(),
    }
}

/// Returns an amount of the rules at this hand's level, which in a tournament may be higher.
fn at_this_level<M>(turn: &Turn<M>, chips: Chips) -> Chips {
    (i128::from(chips) * i128::from(turn.big_blind()) / i128::from(turn.rules().min_bet().max(1))) as Chips
}

fn big_bet<M>(turn: &Turn<M>) -> Chips {
    match turn.rules().big_bet() {
        0 => turn.big_blind().saturating_mul(2),
        chips => at_this_level(turn, chips),
    }
}

/// Returns a forced bet at this hand's level. It is read from the history, as the rules may round it.
fn forced_bet<M>(turn: &Turn<M>, kind: EventKind, chips: Chips) -> Chips {
    let is_paid_in_full = |event: &&Event| {
        event.kind() == kind && turn.seats().get(event.seat()).is_some_and(|seat| seat.stack() > 0)
    };
    let posted = turn.tournament().and_then(|_| turn.history().iter().find(is_paid_in_full));
    posted.map_or_else(|| at_this_level(turn, chips), Event::amount)
}

fn stakes<M>(turn: &Turn<M>) -> String {
    let rules = turn.rules();
    if rules.own_description().is_some() && !rules.has_blinds(turn.seats().len(), turn.history()) {
        // Such a game does not post a level's blinds. Its own amounts rise with them.
        let bets = [
            ("ante", EventKind::Ante, rules.ante()),
            ("bring-in", EventKind::BringIn, rules.bring_in()),
            ("button blind", EventKind::Blind, rules.button_blind()),
        ];
        let bets = bets.into_iter().filter(|&(.., chips)| chips > 0);
        return listed(bets.map(|(name, kind, chips)| format!("{name} {}", forced_bet(turn, kind, chips))));
    }
    let level = turn.tournament().map(Tournament::stakes);
    let bets = [
        ("small blind", level.map_or(rules.small_blind(), |level| level.small_blind())),
        ("big blind", level.map_or(rules.big_blind(), |level| level.big_blind())),
        ("straddle", rules.straddle()),
        ("ante", level.map_or(rules.ante(), |level| level.ante())),
        ("big-blind ante", level.map_or(rules.big_blind_ante(), |level| level.big_blind_ante())),
    ];
    listed(bets.iter().filter(|(_, chips)| *chips > 0).map(|(name, chips)| format!("{name} {chips}")))
}

/// Describes the tournament, without the time that is left of a level, which differs from run to run.
fn tournament(tournament: &Tournament) -> String {
    let mut line = format!(
        "Tournament: level {}, {} of {} players left",
        tournament.level(),
        tournament.players_left(),
        tournament.entrants()
    );
    if !tournament.prizes().is_empty() {
        line += &format!("; prizes from first place down: {}", listed(tournament.prizes()));
    }
    line
}

fn cards_and_chips<M>(turn: &Turn<M>) -> Vec<String> {
    let rules = turn.rules();
    let mut round = round_name(rules, turn.round());
    if rules.own_description().is_none() && !rules.draws().is_empty() && turn.round() > 0 {
        let after = if turn.decoded.kind == TurnKind::Draw { "" } else { "after " };
        round = format!("{after}{round} of {}", rules.draws().len());
    }
    let hole = if turn.hole().is_empty() { "unknown cards".to_owned() } else { turn.hole().to_string() };
    let mut lines = vec![format!("Round: {round}"), format!("You are {}, holding {hole}", turn.position())];
    let is_described = rules.own_description().is_some();
    let names_board = if is_described { !turn.board().is_empty() } else { rules.draws().is_empty() };
    let names_discards = if is_described { !turn.discards().is_empty() } else { !rules.draws().is_empty() };
    if names_board {
        lines.push(format!("Board: {}", or_none(turn.board().to_string())));
    }
    if names_discards {
        lines.push(format!("Your discards: {}", or_none(spelled(turn.discards()))));
    }
    lines.push(format!("Pot: {}, with this round's bets", turn.pot()));
    lines.push("Players, from the button's left:".to_owned());
    for (index, seat) in turn.seats().iter().enumerate() {
        let position = turn.position_of(index);
        let you = if index == turn.seat() { " (you)" } else { "" };
        let state = match seat.state() {
            SeatState::AllIn => ", all-in",
            SeatState::Folded => ", folded",
            SeatState::Active | SeatState::Unknown => "",
        };
        let cards = |label: &str, cards: &[Card]| {
            if cards.is_empty() { String::new() } else { format!(", {label} {}", spelled(cards)) }
        };
        let open_cards =
            cards("showing", &turn.up_cards(index)) + &cards("threw", turn.shown_discards(index));
        lines.push(format!(
            "  {position}{you}: stack {}, bet {}{state}{open_cards}",
            seat.stack(),
            seat.bet()
        ));
    }
    lines
}

fn history<M>(turn: &Turn<M>) -> Vec<String> {
    let mut lines = vec!["Play so far:".to_owned()];
    for events in turn.history().chunk_by(|one, next| one.round() == next.round()) {
        let mut has_bet = false;
        let describe = |event: &Event| {
            let position = turn.position_of(event.seat());
            let opens = event.kind() == EventKind::Raise && !has_bet;
            has_bet |= matches!(event.kind(), EventKind::Blind | EventKind::BringIn | EventKind::Raise);
            if opens { format!("{position} bets {}", event.amount()) } else { format!("{position} {event}") }
        };
        let round = round_name(turn.rules(), events[0].round());
        lines.push(format!("  {round}: {}", listed(events.iter().map(describe))));
    }
    lines
}

fn legal_actions<M>(turn: &Turn<M>) -> Vec<String> {
    let mut lines = Vec::new();
    let actions = match turn.decoded.kind {
        TurnKind::Bet => {
            lines.push(format!("To call: {}", turn.to_call()));
            bets(turn)
        }
        TurnKind::Draw => vec![
            "stand pat".to_owned(),
            format!("throw up to {} of your cards, and draw as many", turn.max_discards()),
        ],
        TurnKind::Declare => vec![
            "declare high".to_owned(),
            "declare low".to_owned(),
            "declare swing, which takes the whole pot if it wins both ways outright".to_owned(),
        ],
        TurnKind::Discard => {
            let destination = match turn.discard_to() {
                Some(Destination::View) => "in view of all",
                Some(Destination::Board) => "onto the board",
                Some(Destination::Muck) | None => "unseen",
            };
            vec![format!(
                "discard exactly {} of {}, {destination}",
                turn.cards_to_choose(),
                turn.down_cards()
            )]
        }
        TurnKind::TurnUp => {
            vec![format!("turn up exactly {} of {}", turn.cards_to_choose(), turn.down_cards())]
        }
        TurnKind::Unknown => return lines,
    };
    lines.push("Legal actions:".to_owned());
    lines.extend(actions.iter().map(|action| format!("  {action}")));
    lines
}

fn bets<M>(turn: &Turn<M>) -> Vec<String> {
    let all_in = |is_all_in: bool| if is_all_in { " (all-in)" } else { "" };
    let mut actions = match turn.to_call() {
        0 => vec!["check".to_owned()],
        chips => vec!["fold".to_owned(), format!("call {chips}{}", all_in(chips == turn.stack()))],
    };
    if turn.can_raise() {
        let has_bet = turn.to_call() > 0 || turn.seats().iter().any(|seat| seat.bet() > 0);
        let verb = if has_bet { "raise to" } else { "bet" };
        let most = turn.max_raise_to();
        let range = match turn.min_raise_to() {
            least if least == most => most.to_string(),
            least => format!("any amount from {least} to {most}"),
        };
        let all_in = all_in(most == turn.stack().saturating_add(turn.bet()));
        actions.push(format!("{verb} {range}{all_in}, as your total for this round"));
    }
    actions
}

fn round_name(rules: &Rules, round: usize) -> String {
    if let Some(name) = rules.own_description().and_then(|description| description.round_names.get(round)) {
        return name.clone();
    }
    match (rules.draws().is_empty(), round) {
        (true, _) => STREETS.get(round).map_or_else(|| format!("round {round}"), |&street| street.to_owned()),
        (false, 0) => "pre-draw".to_owned(),
        (false, _) => format!("draw {round}"),
    }
}

fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    or_none(items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

fn spelled(cards: &[Card]) -> String {
    felt_arena_proto::spelled(cards.iter().copied())
}

fn or_none(text: String) -> String {
    if text.is_empty() { "none".to_owned() } else { text }
}

#[cfg(test)]
mod tests {
    use felt_arena_engine::Family;

    use super::FAMILIES;

    #[test]
    fn every_family_has_its_rules() {
        let families: Vec<&str> = Family::all().iter().map(|family| family.name).collect();
        assert_eq!(families, FAMILIES.map(|(name, _)| name));
    }
}
