//! One `.phhs` file, with a table for each hand, counted from 1 through all the matches.

use std::io::Write;

use felt_arena_engine::Game;

use super::{Exported, Selection};
use crate::{
    phh::{Played, write_hand},
    plan::Match,
    store::{HandRecord, Run},
};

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
pub fn phh_of(run: &Run, of: &Match, number: u64, record: &HandRecord) -> String {
    let (all, mut text) = (run.names(of), String::new());
    let names: Vec<&str> = record.players.iter().map(|&player| all[player as usize]).collect();
    let deal = record.deal(of.first_deal + of.locate(number).1);
    write_one(
        &mut text,
        number,
        &run.settings.game.game(),
        &Exported { of, number, deal, record, names: &names, viewer: None },
    );
    text
}

fn write_one(
    text: &mut String,
    table: u64,
    game: &Game,
    &Exported { of, number, deal, record, names, .. }: &Exported,
) {
    let extra = [
        ("_match", of.number.into()),
        ("_deal", deal),
        ("table", record.table.into()),
        ("_round", record.round),
    ];
    let played = Played {
        game,
        setup: &record.setup,
        events: &record.events,
        payoffs: &record.payoffs,
        players: names,
        hand: number,
        // A ladder's tables are no part of its result.
        extra: if record.round == 0 { &extra[..2] } else { &extra },
    };
    write_hand(text, table, &played);
}
