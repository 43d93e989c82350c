//! The standings of a host's ladder.

use felt_arena_scoring::ServedStanding;
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable};

use super::{
    tables::{place_cell, rate_cells, raw_cell, table},
    words::{game_line, rate_name, signed},
};
use crate::{Conditions, warnings};

/// Returns what `arena standings` prints for a host's ladder.
pub fn served_standings(run: &RunReader, standings: &[ServedStanding], conditions: &Conditions) -> String {
    let game = &run.settings.game;
    let headings = [
        ["#", "bot", "version", "owner"],
        [rate_name(game), "95% interval", "raw", "chips"],
        ["hands", "opponents", "faults", "forfeits"],
    ];
    // A ladder without restarts is not widened by a column of zeros.
    let has_restarts = run.settings.restart_limit() > 0;
    let rows =
        standings.iter().map(|&ServedStanding { bot, place, is_tied, ref estimate, career, opponents }| {
            let bot = &run.settings.bots[bot];
            let [rate, mut interval] = rate_cells(estimate);
            if estimate.per_100.is_some() && estimate.margin.is_none() {
                "too few opponents".clone_into(&mut interval);
            }
            let place = place.map(|place| place_cell(place, is_tied)).unwrap_or_default();
            let names = [place, bot.name.clone(), bot.version().to_owned(), bot.owner().to_owned()];
            let counts = [career.hands, opponents as u64, career.faults, career.forfeits].map(grouped);
            let mut row =
                [names, [rate, interval, raw_cell(estimate), signed(career.chips)], counts].concat();
            row.extend(has_restarts.then(|| grouped(career.restarts)));
            row
        });
    let headings = headings.concat().into_iter().chain(has_restarts.then_some("restarts"));
    let table = table(headings, rows, |column| (1..=3).contains(&column));
    let closed = run.matches.iter().filter(|match_plan| match_plan.is_closed).count() as u64;
    let mut text = warnings::paragraph(&conditions.warnings);
    text += &format!("{}\n{} closed\n\n{table}", printable(&game_line(game)), counted(closed, "match"));
    let events = run.events();
    if let Some(last) = events.last() {
        text += &format!(
            "\n{} under events/, such as {}\n",
            counted(events.len() as u64, "event"),
            printable(last)
        );
    }
    text
}
