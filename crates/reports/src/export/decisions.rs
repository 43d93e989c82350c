//! Makes a flat row of each decision. One struct serves JSON and CSV, so their columns cannot drift apart.

use std::fmt::{Display, Write};

use anyhow::Context;
use felt_arena_engine::{Action, Cards, Chips, Event, Hand, Legal, Player, Seat, position_name};
use felt_arena_referee::record::{MixAt, fault_name};
use itertools::Itertools;
use serde::Serialize;

use super::{ExportedHand, Selection};

/// A `DecisionRow` is one decision, with all that the bot knew. What does not apply is `None`, which is null in JSON
/// and an empty cell in CSV.
#[derive(Default, Serialize)]
pub struct DecisionRow<'a> {
    pub r#match: u32,
    pub hand: u64,
    pub deal: u64,
    pub decision: usize,
    pub bot: &'a str,
    pub seat: Seat,
    pub seats: usize,
    pub position: &'a str,
    pub round: u8,
    pub hole: &'a str,
    pub board: Option<&'a str>,
    pub discards: Option<&'a str>,
    pub big_blind: Chips,
    pub pot: Chips,
    pub stack: Chips,
    pub bet: Chips,
    pub players_in: usize,
    pub stacks: &'a str,
    pub bets: &'a str,
    pub history: &'a str,
    pub turn: &'a str,
    pub to_call: Option<Chips>,
    pub min_raise_to: Option<Chips>,
    pub max_raise_to: Option<Chips>,
    pub max_cards: Option<u8>,
    pub action: &'a str,
    pub amount: Option<Chips>,
    pub thrown: Option<&'a str>,
    pub note: Option<&'a str>,
    pub mix: Option<String>,
    pub fault: Option<String>,
    pub repair: Option<&'a str>,
    pub forfeited: bool,
    pub payoff: Chips,
}

/// Calls `visit` with each of the viewer's decisions, or with every decision if there is no viewer.
pub fn for_each_row(
    selection: &Selection,
    mut visit: impl FnMut(DecisionRow) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let game = selection.run.settings.game.game();
    let mut cells = TextCells::default();
    selection.for_each_hand(|exported @ ExportedHand { record, .. }| {
        // Only the rules know what was legal, so the hand is played again.
        let damaged = || format!("the store is damaged: hand {} breaks the rules", exported.number);
        let mut hand = Hand::new(game, record.setup.clone()).with_context(damaged)?;
        let mut decision = 0;
        cells.history.clear();
        for (at, event) in record.events.iter().enumerate() {
            match (*event, event.action()) {
                (Event::Dealt { seat, cards }, _) => hand.deal(seat, cards).with_context(damaged)?,
                (Event::Board(cards), _) => hand.deal_board(cards).with_context(damaged)?,
                (_, Some((seat, action))) => {
                    decision += 1;
                    if exported.viewer.is_none_or(|viewer| viewer == record.players[seat]) {
                        cells.fill(&hand, seat, action);
                        visit(row(exported, &hand, at, decision, &cells).with_context(damaged)?)?;
                    }
                    hand.act(seat, action).with_context(damaged)?;
                }
                _ => {}
            }
            cells.add_to_history(event);
        }
        Ok(())
    })
}

/// `TextCells` holds the text of a row. Its strings are reused, since an export runs to millions of rows.
#[derive(Default)]
struct TextCells {
    hole: String,
    board: String,
    discards: String,
    stacks: String,
    bets: String,
    history: String,
    thrown: String,
}

impl TextCells {
    /// Fills every cell but the history, for an action that a seat is about to take.
    fn fill(&mut self, hand: &Hand, seat: Seat, action: Action) {
        let players = hand.players();
        overwrite(&mut self.hole, players[seat].hole());
        overwrite(&mut self.board, hand.board());
        overwrite(&mut self.discards, players[seat].thrown().iter().format(""));
        overwrite(&mut self.stacks, players.iter().map(Player::stack).format(" "));
        overwrite(&mut self.bets, players.iter().map(Player::bet).format(" "));
        overwrite(&mut self.thrown, if let Action::Discard(cards) = action { cards } else { Cards::NONE });
    }

    /// Adds what the table saw. Declarations are made together, so none is part of another's history.
    fn add_to_history(&mut self, event: &Event) {
        let space = if self.history.is_empty() { "" } else { " " };
        let _ = match (event, describe_event(event)) {
            (Event::Round(_), _) => write!(self.history, " /"),
            (Event::Declare { .. }, _) | (_, None) => Ok(()),
            (_, Some((seat, verb, None))) => write!(self.history, "{space}{seat}:{verb}"),
            (_, Some((seat, verb, Some(amount)))) => write!(self.history, "{space}{seat}:{verb}:{amount}"),
        };
    }
}

fn overwrite(cell: &mut String, value: impl Display) {
    cell.clear();
    let _ = write!(cell, "{value}");
}

/// Returns who did what, and for how many chips or cards.
fn describe_event(event: &Event) -> Option<(Seat, &'static str, Option<Chips>)> {
    Some(match *event {
        Event::Ante { seat, chips } => (seat, "ante", Some(chips)),
        Event::Blind { seat, chips } => (seat, "blind", Some(chips)),
        Event::Fold { seat } => (seat, "fold", None),
        Event::Check { seat } => (seat, "check", None),
        Event::Call { seat, chips } => (seat, "call", Some(chips)),
        Event::Raise { seat, to } => (seat, "raise", Some(to)),
        Event::Discard { seat, cards } => (seat, "draw", Some(cards.count() as Chips)),
        Event::Declare { seat, declaration } => (seat, declaration.name(), None),
        _ => return None,
    })
}

/// Returns the row of the action at index `at` of the record, or `None` if it is out of turn in `hand`.
fn row<'a>(
    exported: &ExportedHand<'a>,
    hand: &Hand,
    at: usize,
    decision: usize,
    cells: &'a TextCells,
) -> Option<DecisionRow<'a>> {
    let record = exported.record;
    let players = hand.players();
    let (seat, action, amount) = describe_event(&record.events[at])?;
    let (turn, to_call, raise, max_cards) = match hand.legal(seat)? {
        Legal::Bet { to_call, raise } => ("bet", Some(to_call), raise.ok(), None),
        Legal::Draw { max_cards } => ("draw", None, None, Some(max_cards)),
        Legal::Declare => ("declare", None, None, None),
    };
    let faults = record.faults_at(at).filter(|found| found.seat == seat).map(|found| &found.fault);
    let (repairs, faults): (Vec<_>, Vec<_>) = faults.partition(|fault| fault.is_repair());
    let unless_empty = |text: &'a str| Some(text).filter(|text| !text.is_empty());
    Some(DecisionRow {
        r#match: exported.match_plan.number,
        hand: exported.number,
        deal: exported.deal(),
        decision,
        bot: exported.names[record.players[seat] as usize],
        seat,
        seats: players.len(),
        position: position_name(seat, players.len()),
        round: hand.round(),
        hole: &cells.hole,
        board: unless_empty(&cells.board),
        discards: unless_empty(&cells.discards),
        big_blind: record.setup.min_bet,
        pot: hand.pot(),
        stack: players[seat].stack(),
        bet: players[seat].bet(),
        players_in: players.iter().filter(|player| !player.has_folded()).count(),
        stacks: &cells.stacks,
        bets: &cells.bets,
        history: &cells.history,
        turn,
        to_call,
        min_raise_to: raise.map(|range| range.min),
        max_raise_to: raise.map(|range| range.max),
        max_cards,
        action,
        amount,
        thrown: unless_empty(&cells.thrown),
        note: record.note_at(at),
        mix: record.mix_at(at).map(|mix| describe_mix(mix, to_call)),
        fault: (!faults.is_empty()).then(|| faults.iter().map(|fault| fault_name(fault.code)).join(" ")),
        repair: repairs.first().map(|repair| repair.detail.as_str()),
        forfeited: record.forfeited >> seat & 1 == 1,
        payoff: record.payoffs[seat],
    })
}

/// Writes the odds of a mixed action, as in `fold=0.25 raise:300=0.75`.
fn describe_mix(mix: &MixAt, to_call: Option<Chips>) -> String {
    let name = |action| match action {
        Action::Fold => "fold".to_owned(),
        Action::CheckOrCall => if to_call == Some(0) { "check" } else { "call" }.to_owned(),
        Action::RaiseTo(to) => format!("raise:{to}"),
        Action::Discard(cards) => format!("draw:{cards}"),
        Action::Declare(declaration) => declaration.name().to_owned(),
    };
    mix.choices.iter().map(|choice| format!("{}={}", name(choice.action), choice.probability)).join(" ")
}
