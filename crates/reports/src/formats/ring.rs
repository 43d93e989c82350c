//! The report of a ring game: each bot's win rate and buy-ins, and the books.

use felt_arena_referee::settings::{FormatSettings, RingSettings};
use felt_arena_scoring::{LedgerEntry, RingLedger};
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped};
use serde::Serialize;

use super::{FormatJson, FormatReport};
use crate::{
    Report,
    json::{BotJson, ChipTotal},
    text::{hand_context::table_heading, tables::rate_table, words::signed},
};

impl FormatReport for RingLedger {
    fn overview(&self, Report { run, scores, .. }: &Report) -> String {
        let buy_in = if let FormatSettings::Ring(RingSettings { buy_in }) = run.settings.format {
            buy_in
        } else {
            [0; 2]
        };
        let [least, most] = buy_in.map(grouped);
        let hands = scores.matches[0].hands;
        let early =
            if hands < run.settings.hands { " (it closed early, as play could not go on)" } else { "" };
        let tables = counted(self.tables.into(), "table");
        format!("A ring game of {}{early} at {tables}, buy-in {least} to {most}", counted(hands, "hand"))
    }

    fn sections(&self, report: &Report) -> Vec<String> {
        let rows = report.scores.standings.iter().enumerate().map(|(index, score)| {
            let account = self.players[score.bot];
            let cells = [
                signed(score.estimate.chips),
                grouped(score.estimate.hands),
                grouped(account.buy_ins),
                grouped(account.bought_in),
            ];
            ((index + 1).to_string(), score, cells)
        });
        let [bought_in, cashed_out, on_table] =
            [self.total.bought_in, self.total.cashed_out, self.total.on_table].map(grouped);
        vec![
            rate_table(report, ["net chips", "hands", "buy-ins", "bought in"], rows),
            format!("Bought in {bought_in} = cashed out {cashed_out} + on the table {on_table}\n"),
        ]
    }

    fn describe_forfeit(&self, _: &Report, _: u64) -> String {
        "forfeited. It was cashed out, and ranks last.".to_owned()
    }

    fn json(&self, report: &Report) -> FormatJson {
        let standings = report.scores.standings.iter().zip(1..).map(|(score, place)| RingStandingJson {
            bot: BotJson::new(score),
            place,
            account: AccountJson::new(&self.players[score.bot]),
        });
        let books = AccountJson::new(&self.total);
        FormatJson::Ring(RingJson { standings: standings.collect(), books, tables: self.tables })
    }
}

pub(super) fn hand_heading(run: &RunReader, hand: u64, table: u32) -> String {
    format!("Ring game, {}", table_heading(hand, table, &run.settings.game))
}

/// The results of a ring game.
#[derive(Clone, Debug, Serialize)]
pub struct RingJson {
    pub standings: Vec<RingStandingJson>,
    pub books: AccountJson,
    pub tables: u32,
}

/// A bot's standing in a ring game.
#[derive(Clone, Debug, Serialize)]
pub struct RingStandingJson {
    #[serde(flatten)]
    pub bot: BotJson,
    pub place: usize,
    #[serde(flatten)]
    pub account: AccountJson,
}

/// The chips that one bot, or all bots together, brought to a ring game and took from it.
#[derive(Clone, Debug, Serialize)]
pub struct AccountJson {
    pub buy_ins: u64,
    pub bought_in: ChipTotal,
    pub cashed_out: ChipTotal,
    pub on_table: ChipTotal,
}

impl AccountJson {
    fn new(account: &LedgerEntry) -> Self {
        Self {
            buy_ins: account.buy_ins,
            bought_in: ChipTotal(account.bought_in),
            cashed_out: ChipTotal(account.cashed_out),
            on_table: ChipTotal(account.on_table),
        }
    }
}
