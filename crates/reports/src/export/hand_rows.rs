//! Makes a row for each bot and hand, with the winnings that the report adds up.

use felt_arena_engine::{Event, Seat};
use felt_arena_referee::{record::HandSource, settings::Games};
use felt_arena_scoring::{HandResult, HandResults, Winnings};
use felt_arena_text::counted;
use itertools::Itertools;

use super::{
    ExportedHand, Selection, Table,
    table::{Cell, RowWriter},
};

/// A `HandRow` is one seat of one hand.
pub struct HandRow<'a> {
    hand: &'a ExportedHand<'a>,
    games: &'a Games,
    seat: Seat,
    winnings: Winnings,
    /// Whether the hand counts for the bot's standing.
    is_counted: bool,
}

type MakeCell = for<'a> fn(&'a HandRow<'a>, &'a mut String) -> Cell<'a>;

pub const COLUMNS: &[(&str, MakeCell)] = &[
    ("match", |row, _| Cell::Count(row.hand.match_plan.number.into())),
    ("hand", |row, _| Cell::Count(row.hand.number)),
    ("deal", |row, _| Cell::Count(row.hand.deal())),
    ("name", |row, _| Cell::Bot(row.hand.bot_in(row.seat))),
    ("chips", |row, _| Cell::Chips(row.winnings.raw)),
    ("corrected_chips", |row, _| Cell::Fraction(row.winnings.corrected)),
    ("all_in_chips", |row, _| Cell::Fraction(row.winnings.all_in)),
    ("big_blind", |row, _| Cell::Chips(row.games.unit_of(row.hand.record))),
    ("counted", |row, _| Cell::Flag(row.is_counted)),
    ("forfeited", |row, _| Cell::Flag(row.hand.record.has_forfeited(row.seat))),
    ("seat", |row, _| Cell::Count(row.seat as u64)),
    ("seats", |row, _| Cell::Count(row.hand.record.players.len() as u64)),
    ("position", |row, _| Cell::Text(row.hand.record.position(row.seat))),
    ("stack", |row, _| Cell::Chips(row.hand.record.setup.seats[row.seat].stack)),
    ("hole", |row, buffer| Cell::of(row.hand.record.first_cards(row.seat), buffer)),
    ("board", |row, buffer| row.board(buffer)),
    ("decisions", |row, _| Cell::Count(row.decisions())),
    ("game", |row, _| Cell::UserText(row.games.name_of(row.hand.record))),
];

impl HandRow<'_> {
    fn board<'b>(&self, buffer: &'b mut String) -> Cell<'b> {
        let streets = self.hand.record.events.iter().filter_map(|event| match event {
            Event::Board(cards) => Some(cards),
            _ => None,
        });
        Cell::of(streets.format(""), buffer)
    }

    fn decisions(&self) -> u64 {
        self.hand.record.decisions().filter(|decision| decision.seat == self.seat).count() as u64
    }
}

/// Writes the viewer's row of each hand, or every seat's if there is no viewer.
pub fn write(selection: &Selection, table: &Table, out: &mut impl RowWriter) -> anyhow::Result<()> {
    let games = selection.run.settings.game.games();
    let run = selection.run;
    let needs_luck = table.has("corrected_chips") || table.has("all_in_chips");
    let results = if needs_luck { HandResults::of(run)? } else { HandResults::uncorrected(run)? };
    let columns = table.choose(COLUMNS);
    let mut buffer = String::new();
    let mut uncounted_rows = 0;
    let mut unscored_hands = 0;
    for match_plan in selection.matches() {
        let view = selection.view_of(match_plan)?;
        // In a run that is being played, each of these reads may find more than the one before.
        let whole_deals = run.deals_stored(match_plan)?;
        let waiting = run.hands_stored(match_plan)?.saturating_sub(whole_deals * u64::from(match_plan.legs));
        let counts = match_plan.bots.iter().map(|&bot| results.count_for(match_plan, bot)).collect_vec();
        let scored = results.for_each(match_plan, |HandResult { number, record, winnings }| {
            view.show(number, record, |hand| {
                for seat in hand.own_seats() {
                    let is_counted = counts[hand.record.players[seat] as usize];
                    uncounted_rows += u64::from(!is_counted);
                    let row = HandRow { games: &games, hand, seat, winnings: winnings[seat], is_counted };
                    columns.iter().try_for_each(|make| out.cell(make(&row, &mut buffer)))?;
                    out.end_row()?;
                }
                Ok(())
            })
        })?;
        view.ensure_whole(scored + waiting)?;
        unscored_hands += waiting;
    }
    if unscored_hands > 0 {
        let hands = counted(unscored_hands, "hand");
        tracing::warn!("the rows leave out {hands}, as the scores do: not every leg has played those deals");
    }
    if uncounted_rows > 0 {
        let cause =
            if run.settings.kind.is_served() { "that are not closed" } else { "with a bot that forfeited" };
        let rows = counted(uncounted_rows, "row");
        tracing::warn!(
            "the standings leave out {rows} from matches {cause}; the column `counted` marks them"
        );
    }
    Ok(())
}
