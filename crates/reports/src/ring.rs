//! The report of a ring game.

use felt_arena_referee::settings::{FormatSettings, RingSettings};
use felt_arena_scoring::{Account, Books};
use felt_arena_text::{counted, grouped};
use serde_json::{Value, json};

use crate::{
    Report,
    json::{bot, chips, joined},
    tables::{rate_cells, rate_table, raw_cell},
    words::{rate_name, signed},
};

pub(super) fn terms(Report { run, scores, .. }: &Report, books: &Books) -> String {
    let [least, most] =
        if let FormatSettings::Ring(RingSettings { buy_in }) = run.settings.format { buy_in } else { [0; 2] };
    let (hands, tables) = (scores.matches[0].hands, counted(books.tables.into(), "table"));
    let early = if hands < run.settings.hands { " (it closed early, as play could not go on)" } else { "" };
    format!(
        "A ring game of {}{early} at {tables}, buy-in {} to {}",
        counted(hands, "hand"),
        grouped(least),
        grouped(most)
    )
}

pub(super) fn sections(Report { run, scores, .. }: &Report, books: &Books) -> Vec<String> {
    let head = [
        "#",
        "bot",
        rate_name(&run.settings.game),
        "95% interval",
        "raw",
        "net chips",
        "hands",
        "buy-ins",
        "bought in",
        "faults",
        "",
    ];
    let rows = (1..).zip(&scores.standings).map(|(rank, score): (usize, _)| {
        let (account, [rate, interval]) = (books.players[score.bot], rate_cells(&score.estimate));
        vec![
            rank.to_string(),
            score.name.clone(),
            rate,
            interval,
            raw_cell(&score.estimate),
            signed(score.estimate.chips),
            grouped(score.estimate.hands),
            grouped(account.buy_ins),
            grouped(account.bought_in),
            grouped(score.fault_count()),
            if score.forfeited { "forfeited" } else { "" }.to_owned(),
        ]
    });
    let [bought_in, cashed_out, on_table] =
        [books.total.bought_in, books.total.cashed_out, books.total.on_table].map(grouped);
    vec![
        rate_table(&head, rows, scores.method().luck_correction),
        format!("Bought in {bought_in} = cashed out {cashed_out} + on the table {on_table}\n"),
    ]
}

fn account(account: &Account) -> Value {
    let Account { buy_ins, bought_in, cashed_out, on_table } = *account;
    json!({"buy_ins": buy_ins, "bought_in": chips(bought_in), "cashed_out": chips(cashed_out), "on_table": chips(on_table)})
}

pub(super) fn json(Report { scores, .. }: &Report, books: &Books) -> Value {
    let standings =
        scores.standings.iter().map(|score| joined([bot(score), account(&books.players[score.bot])]));
    json!({"standings": standings.collect::<Value>(), "books": account(&books.total), "tables": books.tables})
}
