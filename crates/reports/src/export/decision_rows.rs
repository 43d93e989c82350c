//! Makes a row for each decision, with all that the bot knew.

use std::fmt::Write;

use anyhow::Context;
use felt_arena_engine::{Action, Chips, Event, Game, Hand, Legal, Player, RaiseRange, Seat, Step};
use felt_arena_referee::{
    record::{Fault, MixAt, fault_name},
    settings::Games,
};
use felt_arena_text::{counted, grouped};
use itertools::Itertools;

use super::{
    ExportedHand, Selection, Table,
    table::{Cell, RowWriter},
};

/// A hand with this many events has some megabytes of history in its rows, and that grows with their square.
const LONG_HAND_EVENTS: usize = 1000;

/// A `DecisionRow` is an action that a seat is about to take.
pub struct DecisionRow<'a> {
    hand: &'a ExportedHand<'a>,
    /// The table before the action.
    table: &'a Hand,
    /// The index of the action among the hand's events.
    event: usize,
    /// The number of the decision in its hand, from 1.
    number: u64,
    seat: Seat,
    action: Action,
    legal: Legal,
    history: &'a str,
    game_name: &'a str,
}

type MakeCell = for<'a> fn(&'a DecisionRow<'a>, &'a mut String) -> Cell<'a>;

pub const COLUMNS: &[(&str, MakeCell)] = &[
    ("match", |row, _| Cell::Count(row.hand.match_plan.number.into())),
    ("hand", |row, _| Cell::Count(row.hand.number)),
    ("deal", |row, _| Cell::Count(row.hand.deal())),
    ("decision", |row, _| Cell::Count(row.number)),
    ("bot", |row, _| Cell::Bot(row.hand.bot_in(row.seat))),
    ("seat", |row, _| Cell::Count(row.seat as u64)),
    ("seats", |row, _| Cell::Count(row.players().len() as u64)),
    ("position", |row, _| Cell::Text(row.hand.record.position(row.seat))),
    ("round", |row, _| Cell::Count(row.table.round().into())),
    ("hole", |row, buffer| Cell::of(row.player().hole(), buffer)),
    ("board", |row, buffer| Cell::of(row.table.board(), buffer)),
    ("discards", |row, buffer| Cell::of(row.player().thrown().iter().format(""), buffer)),
    ("big_blind", |row, _| Cell::Chips(row.hand.record.setup.min_bet)),
    ("pot", |row, _| Cell::Chips(row.table.pot())),
    ("stack", |row, _| Cell::Chips(row.player().stack())),
    ("bet", |row, _| Cell::Chips(row.player().bet())),
    ("players_in", |row, _| Cell::Count(row.players().iter().filter(|own| !own.has_folded()).count() as u64)),
    ("stacks", |row, buffer| Cell::of(row.players().iter().map(Player::stack).format(" "), buffer)),
    ("bets", |row, buffer| Cell::of(row.players().iter().map(Player::bet).format(" "), buffer)),
    ("history", |row, _| Cell::Text(row.history)),
    ("turn", |row, _| Cell::Text(row.turn())),
    ("to_call", |row, _| row.to_call().map_or(Cell::Empty, Cell::Chips)),
    ("min_raise_to", |row, _| row.raise().map_or(Cell::Empty, |range| Cell::Chips(range.min))),
    ("max_raise_to", |row, _| row.raise().map_or(Cell::Empty, |range| Cell::Chips(range.max))),
    ("max_cards", |row, _| match row.legal {
        Legal::Draw { max_cards } => Cell::Count(max_cards.into()),
        _ => Cell::Empty,
    }),
    ("action", |row, _| row.describe().map_or(Cell::Empty, |(_, verb, _)| Cell::Text(verb))),
    ("amount", |row, _| row.describe().and_then(|(.., amount)| amount).map_or(Cell::Empty, Cell::Chips)),
    ("thrown", |row, buffer| match row.action {
        Action::Discard(cards) => Cell::of(cards, buffer),
        _ => Cell::Empty,
    }),
    ("note", |row, _| row.hand.record.note_at(row.event).map_or(Cell::Empty, Cell::UserText)),
    ("mix", |row, buffer| match row.hand.record.mix_at(row.event) {
        Some(mix) => Cell::of(describe_mix(mix, row.to_call(), row.turn()), buffer),
        None => Cell::Empty,
    }),
    ("fault", |row, buffer| {
        let faults = row.faults().filter(|fault| !fault.is_repair());
        Cell::of(faults.map(|fault| fault_name(fault.code)).format(" "), buffer)
    }),
    ("repair", |row, _| {
        row.faults()
            .find(|fault| fault.is_repair())
            .map_or(Cell::Empty, |repair| Cell::UserText(&repair.detail))
    }),
    ("forfeited", |row, _| Cell::Flag(row.hand.record.has_forfeited(row.seat))),
    ("payoff", |row, _| Cell::Chips(row.hand.record.payoffs[row.seat])),
    ("game", |row, _| Cell::UserText(row.game_name)),
    ("up_cards", |row, buffer| row.open_cards(|player| player.hole().up_cards().to_string(), buffer)),
    ("shown_discards", |row, buffer| {
        row.open_cards(|player| player.thrown_in_view().iter().join(""), buffer)
    }),
];

impl DecisionRow<'_> {
    fn players(&self) -> &[Player] {
        self.table.players()
    }

    fn player(&self) -> &Player {
        &self.players()[self.seat]
    }

    fn describe(&self) -> Option<(Seat, &'static str, Option<Chips>)> {
        describe_event(self.table.game(), &self.hand.record.events, self.event)
    }

    /// Returns the cell of some cards of each seat, with `-` for a seat that has none. It is empty if no seat has any.
    fn open_cards<'b>(&self, cards: fn(&Player) -> String, buffer: &'b mut String) -> Cell<'b> {
        let has_open_cards = self.table.game().family().is_none();
        let each = self.players().iter().filter(|_| has_open_cards).map(cards).collect_vec();
        if each.iter().all(String::is_empty) {
            return Cell::Empty;
        }
        Cell::of(each.iter().map(|cards| if cards.is_empty() { "-" } else { cards }).format(" "), buffer)
    }

    fn turn(&self) -> &'static str {
        match self.legal {
            Legal::Bet { .. } => "bet",
            Legal::Draw { .. } => choice_name(self.table.step()),
            Legal::Declare => "declare",
        }
    }

    fn to_call(&self) -> Option<Chips> {
        if let Legal::Bet { to_call, .. } = self.legal { Some(to_call) } else { None }
    }

    fn raise(&self) -> Option<RaiseRange> {
        if let Legal::Bet { raise, .. } = self.legal { raise.ok() } else { None }
    }

    /// Returns the faults and the repairs of this decision.
    fn faults(&self) -> impl Iterator<Item = &Fault> {
        let faults = self.hand.record.faults_at(self.event);
        faults.filter(|found| found.seat == self.seat).map(|found| &found.fault)
    }
}

/// Writes each of the viewer's decisions, or every decision if there is no viewer.
pub fn write(selection: &Selection, table: &Table, out: &mut impl RowWriter) -> anyhow::Result<()> {
    let games = selection.run.settings.game.games();
    let columns = table.choose(COLUMNS);
    let has_payoff = table.has("payoff");
    let mut history = table.has("history").then(String::new);
    let mut may_warn_of_length = history.is_some();
    let mut buffer = String::new();
    let mut hands_without_a_turn = 0;
    selection.for_each_hand(|hand| {
        if may_warn_of_length && hand.record.events.len() > LONG_HAND_EVENTS {
            may_warn_of_length = false;
            warn_of_length(hand);
        }
        let has_no_turn = |seat| hand.record.decisions().all(|decision| decision.seat != seat);
        hands_without_a_turn += u64::from(has_payoff && hand.own_seats().any(has_no_turn));
        for_each_row(&games, hand, history.as_mut(), |row| {
            columns.iter().try_for_each(|make| out.cell(make(row, &mut buffer)))?;
            out.end_row()
        })
    })?;
    if hands_without_a_turn > 0 {
        let bot = if selection.viewer.is_some() { "the bot" } else { "a bot" };
        tracing::warn!(
            "in {}, {bot} had no turn and so has no row; do not work out win rates from `payoff`, but from \
             `--rows hands`",
            counted(hands_without_a_turn, "hand")
        );
    }
    Ok(())
}

fn warn_of_length(hand: &ExportedHand) {
    tracing::warn!(
        "hand {} of match {} has {} decisions, and each row repeats its history; `--without history` saves that",
        hand.number,
        hand.match_plan.number,
        grouped(hand.record.decisions().count() as u64)
    );
}

/// Calls `visit` with each of the viewer's decisions in a hand. The rows have a history if there is a buffer for it.
fn for_each_row(
    games: &Games,
    hand: &ExportedHand,
    mut history: Option<&mut String>,
    mut visit: impl FnMut(&DecisionRow) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // Only the rules know what was legal, so the hand is played again.
    let damaged = || format!("the store is damaged: hand {} breaks the rules", hand.number);
    let game = games.of(hand.record);
    let game_name = games.name_of(hand.record);
    let events = &hand.record.events;
    let mut table = Hand::new(*game, hand.record.setup.clone()).with_context(damaged)?;
    let mut number = 0;
    if let Some(history) = &mut history {
        history.clear();
    }
    for (event, played) in events.iter().enumerate() {
        match (*played, played.action()) {
            _ if game.family().is_none() && game.completes_choice(events, event) => {}
            (Event::Dealt { seat, cards }, _) => table.deal(seat, cards).with_context(damaged)?,
            (Event::Board(cards), _) => table.deal_board(cards).with_context(damaged)?,
            (_, Some((seat, action))) => {
                number += 1;
                if hand.is_own(seat) {
                    let legal = table.legal(seat).with_context(damaged)?;
                    let history = history.as_deref().map_or("", String::as_str);
                    visit(&DecisionRow {
                        hand,
                        table: &table,
                        event,
                        number,
                        seat,
                        action,
                        legal,
                        history,
                        game_name,
                    })?;
                }
                table.act(seat, action).with_context(damaged)?;
            }
            _ => {}
        }
        if let Some(history) = &mut history {
            add_to_history(history, game, events, event);
        }
    }
    Ok(())
}

/// Adds what the table saw of the event at an index.
fn add_to_history(history: &mut String, game: &Game, events: &[Event], index: usize) {
    let is_declaration = |event: &Event| matches!(event, Event::Declare { .. });
    if !is_declaration(&events[index]) {
        return write_event(history, game, events, index);
    }
    // Declarations are made together, so none is part of another's history.
    if !events.get(index + 1).is_some_and(is_declaration) {
        let count = events[..=index].iter().rev().take_while(|event| is_declaration(event)).count();
        (index + 1 - count..=index).for_each(|declared| write_event(history, game, events, declared));
    }
}

fn write_event(history: &mut String, game: &Game, events: &[Event], index: usize) {
    let space = if history.is_empty() { "" } else { " " };
    let _ = match (events[index], describe_event(game, events, index)) {
        (Event::Round(_), _) => write!(history, " /"),
        (_, None) => Ok(()),
        (_, Some((seat, verb, None))) => write!(history, "{space}{seat}:{verb}"),
        (_, Some((seat, verb, Some(amount)))) => write!(history, "{space}{seat}:{verb}:{amount}"),
    };
}

/// Returns who did what, and for how many chips or cards.
fn describe_event(
    game: &Game,
    events: &[Event],
    index: usize,
) -> Option<(Seat, &'static str, Option<Chips>)> {
    Some(match events[index] {
        Event::Ante { seat, chips } => (seat, "ante", Some(chips)),
        Event::Blind { seat, chips } if game.has_bring_in() => (seat, "bring_in", Some(chips)),
        Event::Blind { seat, chips } => (seat, "blind", Some(chips)),
        Event::Fold { seat } => (seat, "fold", None),
        Event::Check { seat } => (seat, "check", None),
        Event::Call { seat, chips } => (seat, "call", Some(chips)),
        Event::Raise { seat, to } => (seat, "raise", Some(to)),
        Event::Discard { seat, cards } => {
            (seat, choice_name(game.step_of_choice(events, index)), Some(cards.count() as Chips))
        }
        Event::Declare { seat, declaration } => (seat, declaration.name(), None),
        _ => return None,
    })
}

fn choice_name(step: Option<Step>) -> &'static str {
    match step {
        Some(Step::Discard { .. }) => "discard",
        Some(Step::TurnUp(_)) => "turn_up",
        _ => "draw",
    }
}

/// Writes the odds of a mixed action at this kind of `turn`, as in `fold=0.25 raise:300=0.75`.
fn describe_mix(mix: &MixAt, to_call: Option<Chips>, turn: &str) -> String {
    let name = |action| match action {
        Action::Fold => "fold".to_owned(),
        Action::CheckOrCall => if to_call == Some(0) { "check" } else { "call" }.to_owned(),
        Action::RaiseTo(to) => format!("raise:{to}"),
        Action::Discard(cards) => format!("{turn}:{cards}"),
        Action::Declare(declaration) => declaration.name().to_owned(),
    };
    mix.choices.iter().map(|choice| format!("{}={}", name(choice.action), choice.probability)).join(" ")
}
