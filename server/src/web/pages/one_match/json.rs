//! The JSON of one match.

use felt_arena_engine::Chips;
use felt_arena_reports::json::MatchJson;
use serde::Serialize;

use crate::viewer::ListedMatch;
use crate::web::{Answer, MatchPage, PageResult, formats::RoomJson};

#[derive(Serialize)]
struct VisibleMatchJson<'a> {
    #[serde(flatten)]
    summary: &'a MatchJson,
    finished: bool,
    seed_hash: String,
    seed: &'a str,
    command: Option<&'a str>,
    command_lacks: &'a [String],
    arena_version: &'a str,
    graph: GraphJson<'a>,
    biggest_pots: Vec<BigPotJson<'a>>,
    #[serde(flatten)]
    room: Option<RoomJson>,
}

#[derive(Serialize)]
struct GraphJson<'a> {
    hands: Vec<u64>,
    bots: Vec<GraphLineJson<'a>>,
}

/// A `GraphLineJson` has one player's values at each point of the graph.
#[derive(Serialize)]
struct GraphLineJson<'a> {
    name: &'a str,
    chips: Vec<Chips>,
    corrected: Vec<f64>,
    margin: Vec<f64>,
    stack: Vec<Option<Chips>>,
}

#[derive(Serialize)]
struct BigPotJson<'a> {
    hand: u64,
    pot: Chips,
    name: &'a str,
    chips: Chips,
}

#[derive(Serialize)]
struct WithheldMatchJson<'a> {
    r#match: u32,
    finished: bool,
    bots: Vec<NameJson<'a>>,
    seed_hash: String,
}

#[derive(Serialize)]
struct NameJson<'a> {
    name: &'a str,
}

pub fn visible(page: &MatchPage) -> PageResult {
    let MatchPage { context, visible, results, is_done, .. } = page;
    let series = &results.series;
    let names = visible.listed.names();
    let lines = names.iter().enumerate().map(|(player, name)| {
        let points = || series.checkpoints.iter().map(|mark| mark.points[player]);
        GraphLineJson {
            name,
            chips: points().map(|point| point.chips).collect(),
            corrected: points().map(|point| point.corrected.round()).collect(),
            margin: points().map(|point| point.margin.round()).collect(),
            stack: points().map(|point| point.stack).collect(),
        }
    });
    let hands = series.checkpoints.iter().map(|mark| mark.hands).collect();
    let pots = series.biggest_pots.iter().map(|big| BigPotJson {
        hand: big.hand,
        pot: big.pot,
        name: names[big.winner],
        chips: big.chips,
    });
    Answer::json(&VisibleMatchJson {
        summary: &results.summary,
        finished: *is_done,
        seed_hash: visible.listed.seed_hash(),
        seed: visible.seed(),
        command: page.command.line.as_deref(),
        command_lacks: &page.command.lacks,
        arena_version: &page.arena_version,
        graph: GraphJson { hands, bots: lines.collect() },
        biggest_pots: pots.collect(),
        room: context.format.room_json(page)?,
    })
}

pub fn withheld(listed: ListedMatch) -> PageResult {
    let bots = listed.names().into_iter().map(|name| NameJson { name }).collect();
    let seed_hash = listed.seed_hash();
    Answer::json(&WithheldMatchJson { r#match: listed.number, finished: false, bots, seed_hash })
}
