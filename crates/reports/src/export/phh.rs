//! Exports one `.phhs` file. Each hand is a TOML table, and the tables count from 1 through all the matches.

use std::io::Write;

use felt_arena_engine::Game;
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};
use felt_arena_store::RunReader;
use itertools::Itertools;

use super::{ExportedHand, Selection};
use crate::phh::{HandToWrite, write_hand};

pub fn write(selection: &Selection, out: &mut dyn Write) -> anyhow::Result<()> {
    let games = selection.run.settings.game.games();
    let mut text = String::new();
    let mut written = 0;
    selection.for_each_hand(|hand| {
        written += 1;
        text.clear();
        append(&mut text, written, games.of(hand.record), hand);
        Ok(out.write_all(text.as_bytes())?)
    })
}

/// Returns one hand as a `.phhs` file, under its number in its match.
pub fn phh_of(run: &RunReader, match_plan: &MatchPlan, number: u64, record: &HandRecord) -> String {
    let hand = ExportedHand { match_plan, number, record, names: &run.names(match_plan), viewer: None };
    let mut text = String::new();
    append(&mut text, number, run.settings.game.games().of(record), &hand);
    text
}

fn append(text: &mut String, heading: u64, game: &Game, hand: &ExportedHand) {
    let HandRecord { setup, events, payoffs, table, round_of_hands, .. } = hand.record;
    let fields = [
        ("_match", hand.match_plan.number.into()),
        ("_deal", hand.deal()),
        ("table", (*table).into()),
        ("_round", *round_of_hands),
    ];
    // A ladder's tables are not part of its result.
    let extra = if *round_of_hands == 0 { &fields[..2] } else { &fields };
    let players = &hand.names_by_seat().collect_vec();
    write_hand(
        text,
        heading,
        &HandToWrite { game, setup, events, payoffs, players, number: hand.number, extra },
    );
}
