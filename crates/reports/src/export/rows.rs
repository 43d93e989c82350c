//! A flat row for each decision. One struct serves JSON and CSV, so their columns cannot drift apart.

use std::{borrow::Cow, fmt::Write as _, io::Write};

use anyhow::Context;
use felt_arena_engine::{Action, Chips, Event, Game, Hand, Legal, Player, Seat, position_name};
use felt_arena_proto::v1::FaultCode;
use felt_arena_referee::record::{MixAt, fault_name};
use felt_arena_text::spreadsheet_text;
use itertools::Itertools;
use serde::Serialize;

use super::{Exported, Selection};

/// What does not apply is `None`: null in JSON, and an empty cell in CSV.
#[derive(Default, Serialize)]
struct Row<'a> {
    r#match: u32,
    hand: u64,
    deal: u64,
    decision: usize,
    bot: &'a str,
    seat: Seat,
    seats: usize,
    position: &'a str,
    round: u8,
    hole: &'a str,
    board: Option<&'a str>,
    discards: Option<&'a str>,
    big_blind: Chips,
    pot: Chips,
    stack: Chips,
    bet: Chips,
    players_in: usize,
    stacks: &'a str,
    bets: &'a str,
    history: &'a str,
    turn: &'a str,
    to_call: Option<Chips>,
    min_raise_to: Option<Chips>,
    max_raise_to: Option<Chips>,
    max_cards: Option<u8>,
    action: &'a str,
    amount: Option<Chips>,
    thrown: Option<&'a str>,
    note: Option<Cow<'a, str>>,
    mix: Option<String>,
    fault: Option<String>,
    repair: Option<Cow<'a, str>>,
    forfeited: bool,
    payoff: Chips,
}

pub fn write_jsonl(selection: &Selection, out: &mut impl Write) -> anyhow::Result<()> {
    let mut line = Vec::new();
    for_each_row(selection, |row| {
        line.clear();
        serde_json::to_writer(&mut line, &row)?;
        line.push(b'\n');
        Ok(out.write_all(&line)?)
    })
}

pub fn write_csv(selection: &Selection, out: &mut impl Write) -> anyhow::Result<()> {
    // The heading comes with a first row, and is wanted even where there is none.
    let mut sample = csv::Writer::from_writer(Vec::new());
    sample.serialize(Row::default())?;
    out.write_all(sample.into_inner()?.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default())?;

    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    for_each_row(selection, |row| {
        let [note, repair] =
            [&row.note, &row.repair].map(|text| text.as_deref().map(|text| spreadsheet_text(text).into()));
        csv.serialize(Row { bot: &spreadsheet_text(row.bot), note, repair, ..row }).map_err(|error| {
            match error.into_kind() {
                // A closed pipe must be known for one.
                csv::ErrorKind::Io(error) => error.into(),
                other => anyhow::anyhow!("{other:?}"),
            }
        })
    })?;
    Ok(csv.flush()?)
}

fn for_each_row(
    selection: &Selection,
    mut each: impl FnMut(Row) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (game, mut cells) = (selection.run.settings.game.game(), Cells::default());
    selection.for_each(|exported| replay(game, exported, &mut cells, &mut each))
}

/// The text of a row. It is kept from row to row, since an export runs to millions.
#[derive(Default)]
struct Cells {
    hole: String,
    board: String,
    discards: String,
    stacks: String,
    bets: String,
    history: String,
    thrown: String,
}

/// Only the rules know what was legal, so the hand is played again.
fn replay(
    game: Game,
    exported @ Exported { record, .. }: &Exported,
    cells: &mut Cells,
    each: &mut impl FnMut(Row) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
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
                    let legal = hand.legal(seat).with_context(damaged)?;
                    cells.fill(&hand, seat, action);
                    each(Row { decision, ..row(exported, &hand, (at, seat, legal), cells) })?;
                }
                hand.act(seat, action).with_context(damaged)?;
            }
            _ => {}
        }
        cells.witness(event);
    }
    Ok(())
}

impl Cells {
    fn fill(&mut self, hand: &Hand, seat: Seat, action: Action) {
        let Self { hole, board, discards, stacks, bets, thrown, history: _ } = self;
        [&mut *hole, board, discards, stacks, bets, thrown].into_iter().for_each(String::clear);
        let players = hand.players();
        let _ = write!(hole, "{}", players[seat].hole());
        let _ = write!(board, "{}", hand.board());
        let _ = write!(discards, "{}", players[seat].thrown().iter().format(""));
        let _ = write!(stacks, "{}", players.iter().map(Player::stack).format(" "));
        let _ = write!(bets, "{}", players.iter().map(Player::bet).format(" "));
        if let Action::Discard(cards) = action {
            let _ = write!(thrown, "{cards}");
        }
    }

    /// Adds what the table saw. Declarations are made together, so none is part of another's history.
    fn witness(&mut self, event: &Event) {
        let space = if self.history.is_empty() { "" } else { " " };
        let _ = match (event, deed(event)) {
            (Event::Round(_), _) => write!(self.history, " /"),
            (Event::Declare { .. }, _) | (_, None) => Ok(()),
            (_, Some((seat, verb, None))) => write!(self.history, "{space}{seat}:{verb}"),
            (_, Some((seat, verb, Some(amount)))) => write!(self.history, "{space}{seat}:{verb}:{amount}"),
        };
    }
}

/// Who did what, and for how many chips or cards.
fn deed(event: &Event) -> Option<(Seat, &'static str, Option<Chips>)> {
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

fn row<'a>(
    &Exported { match_plan, number, deal, record, names, .. }: &Exported<'a>,
    hand: &Hand,
    (at, seat, legal): (usize, Seat, Legal),
    cells: &'a Cells,
) -> Row<'a> {
    let (players, some) = (hand.players(), |text: &'a str| Some(text).filter(|text| !text.is_empty()));
    let (turn, to_call, raise, max_cards) = match legal {
        Legal::Bet { to_call, raise } => ("bet", Some(to_call), raise.ok(), None),
        Legal::Draw { max_cards } => ("draw", None, None, Some(max_cards)),
        Legal::Declare => ("declare", None, None, None),
    };
    let (_, action, amount) = deed(&record.events[at]).unwrap_or_default();
    let (repairs, faults): (Vec<_>, Vec<_>) = record
        .faults_at(at)
        .filter_map(|found| (found.seat == seat).then_some(&found.fault))
        .partition(|fault| fault.code == FaultCode::Repaired);
    Row {
        r#match: match_plan.number,
        hand: number,
        deal,
        decision: 0,
        bot: names[seat],
        seat,
        seats: players.len(),
        position: position_name(seat, players.len()),
        round: hand.round(),
        hole: &cells.hole,
        board: some(&cells.board),
        discards: some(&cells.discards),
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
        thrown: some(&cells.thrown),
        note: record.note_at(at).map(Cow::from),
        mix: record.mix_at(at).map(|mix| odds(mix, to_call)),
        fault: (!faults.is_empty()).then(|| faults.iter().map(|fault| fault_name(fault.code)).join(" ")),
        repair: repairs.first().map(|repair| repair.detail.as_str().into()),
        forfeited: record.forfeited >> seat & 1 == 1,
        payoff: record.payoffs[seat],
    }
}

/// As in `fold=0.25 raise:300=0.75`.
fn odds(mix: &MixAt, to_call: Option<Chips>) -> String {
    let name = |action| match action {
        Action::Fold => "fold".to_owned(),
        Action::CheckOrCall => if to_call == Some(0) { "check" } else { "call" }.to_owned(),
        Action::RaiseTo(to) => format!("raise:{to}"),
        Action::Discard(cards) => format!("draw:{cards}"),
        Action::Declare(declaration) => declaration.name().to_owned(),
    };
    mix.choices.iter().map(|choice| format!("{}={}", name(choice.action), choice.probability)).join(" ")
}
