//! One `.phhs` file, with a table for each hand, counted from 1 through all the matches.

use std::io::Write;

use felt_arena_engine::Game;
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};
use felt_arena_store::RunReader;

use super::{Exported, Selection};
use crate::phh::{Played, write_hand};

pub fn write(selection: &Selection, out: &mut impl Write) -> anyhow::Result<()> {
    let game = selection.run.settings.game.game();
    let (mut text, mut written) = (String::new(), 0);
    selection.for_each(|hand| {
        written += 1;
        text.clear();
        write_one(&mut text, written, &game, hand);
        Ok(out.write_all(text.as_bytes())?)
    })
}

/// One hand, as a file with one table.
pub fn phh_of(run: &RunReader, match_plan: &MatchPlan, number: u64, record: &HandRecord) -> String {
    let (all, mut text) = (run.names(match_plan), String::new());
    let names: Vec<&str> = record.players.iter().map(|&player| all[player as usize]).collect();
    let deal = record.deal(match_plan.first_deal + match_plan.locate(number).1);
    write_one(
        &mut text,
        number,
        &run.settings.game.game(),
        &Exported { match_plan, number, deal, record, names: &names, viewer: None },
    );
    text
}

fn write_one(
    text: &mut String,
    table: u64,
    game: &Game,
    &Exported { match_plan, number, deal, record, names, .. }: &Exported,
) {
    let extra = [
        ("_match", match_plan.number.into()),
        ("_deal", deal),
        ("table", record.table.into()),
        ("_round", record.round_of_hands),
    ];
    let played = Played {
        game,
        setup: &record.setup,
        events: &record.events,
        payoffs: &record.payoffs,
        players: names,
        hand: number,
        // A ladder's tables are no part of its result.
        extra: if record.round_of_hands == 0 { &extra[..2] } else { &extra },
    };
    write_hand(text, table, &played);
}
