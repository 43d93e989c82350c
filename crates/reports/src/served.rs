//! A host's standings.

use felt_arena_scoring::Standing;
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable};
use serde_json::{Value, json};

use crate::{
    json::{estimate_fields, joined},
    tables::{columns, rate_cells, raw_cell},
    words::{game_line, rate_name, signed},
};

pub fn table(run: &RunReader, standings: &[Standing]) -> String {
    let closed = run.matches.iter().filter(|match_plan| match_plan.is_closed).count() as u64;
    let heading =
        format!("{}\n{} closed\n", printable(&game_line(&run.settings.game)), counted(closed, "match"));
    let head = [
        "#",
        "bot",
        "version",
        "owner",
        rate_name(&run.settings.game),
        "95% interval",
        "raw",
        "chips",
        "hands",
        "opponents",
        "faults",
        "forfeits",
    ];
    let row = |&Standing { bot, place, is_tied, ref estimate, career, opponents }: &Standing| {
        let (bot, [rate, mut interval]) = (&run.settings.bots[bot], rate_cells(estimate));
        if estimate.per_100.is_some() && estimate.margin.is_none() {
            "too few opponents".clone_into(&mut interval);
        }
        let place =
            place.map(|place| format!("{}{place}", if is_tied { "=" } else { "" })).unwrap_or_default();
        let names = [place, bot.name.clone(), bot.version().to_owned(), bot.owner().to_owned()];
        let counts = [career.hands, opponents as u64, career.faults, career.forfeits].map(grouped);
        [names, [rate, interval, raw_cell(estimate), signed(career.chips)], counts].concat()
    };
    let rows = [head.map(str::to_owned).to_vec()].into_iter().chain(standings.iter().map(row));
    let events = run.events();
    let events = events.last().map(|last| {
        format!("\n{} under events/, such as {}\n", counted(events.len() as u64, "event"), printable(last))
    });
    format!("{heading}\n{}{}", columns(rows, |column| (1..=3).contains(&column)), events.unwrap_or_default())
}

pub fn json(run: &RunReader, standings: &[Standing]) -> Value {
    let row = |standing: &Standing| {
        let (bot, career) = (&run.settings.bots[standing.bot], standing.career);
        joined([
            json!({"name": bot.name, "entrant": bot.entrant(), "version": bot.version(), "owner": bot.owner(), "current": bot.retired_from.is_none()}),
            json!({"place": standing.place, "tied": standing.is_tied}),
            estimate_fields(&standing.estimate),
            json!({"matches": career.matches, "opponents": standing.opponents, "faults": career.faults, "forfeits": career.forfeits}),
        ])
    };
    json!({
        "format": "served",
        "game": run.settings.game,
        "unit": run.settings.game.unit_name().replace(' ', "_"),
        "closed_matches": run.matches.iter().filter(|match_plan| match_plan.is_closed).count(),
        "standings": standings.iter().map(row).collect::<Value>(),
        "events": run.events(),
    })
}
