//! What ring games and tournaments share: the tables at one moment, and a chart with a line for each player.

use askama::Template;
use felt_arena_engine::{Chips, Seat};
use felt_arena_referee::record::{HandRecord, WINDOW};

use felt_arena_text::{counted, distinct_names, grouped, printable};
use itertools::Itertools;
use serde::Serialize;

use super::tournament::TournamentStateJson;
use crate::web::{
    Chart, Fact, Link, Mark, MatchPage, PageError, PageResult, Series, chart::LABEL_CHARS,
    table::TablePicture,
};

/// The most lines of a chart that have a name and a colour.
pub const NAMED_LINES: usize = 8;
const MOST_LINES: usize = 60;

/// A `Room` is all the tables of a match, after each has played one hand in step with the others.
pub struct Room<'a> {
    pub page: &'a MatchPage<'a>,
    /// The hand that chose the moment.
    pub hand: u64,
    pub last_hand: u64,
    /// The hand of each table, with its number.
    pub tables: Vec<(u64, HandRecord)>,
}

/// `RoomSections` are the facts, the chart and the tables at the top of a match's page.
#[derive(Template)]
#[template(path = "room.html")]
pub struct RoomSections<'a> {
    pub room: &'a Room<'a>,
    pub facts: [Fact; 4],
    /// Each chart has a title, and a remark that stands beside the title.
    pub charts: Vec<(String, &'static str, Chart)>,
    pub bubble_hand: Option<u64>,
    /// The words that follow the hand's number above the tables.
    pub stakes: String,
}

/// A `RoomJson` has the fields that a ring game or a tournament adds to a match's JSON.
#[derive(Serialize)]
pub struct RoomJson {
    room: Vec<RoomTableJson>,
    #[serde(flatten)]
    tournament: Option<TournamentStateJson>,
}

#[derive(Serialize)]
struct RoomTableJson {
    table: u32,
    hand: u64,
    seats: Vec<RoomSeatJson>,
}

#[derive(Serialize)]
struct RoomSeatJson {
    name: String,
    stack: Chips,
}

fn final_stack(record: &HandRecord, seat: Seat) -> Chips {
    record.setup.seats[seat].stack.saturating_add(record.payoffs[seat])
}

impl<'a> Room<'a> {
    /// Reads the room at the hand that the address names, or else at `default_hand`, or else at the last hand.
    pub fn read(page: &'a MatchPage, default_hand: Option<u64>) -> PageResult<Self> {
        let MatchPage { context, visible, .. } = page;
        let last_hand = visible.deals_stored()?;
        let hand = context.request.query.number("hand")?.or(default_hand).unwrap_or(last_hand);
        if hand > last_hand || hand == 0 && last_hand > 0 {
            let text = format!("There is no hand {hand}. They run from 1 to {last_hand}.");
            return Err(PageError::not_found(text));
        }
        // Each table has one hand in the step, and at least two players.
        let most_tables = visible.plan.bots.len() as u64 / 2;
        let near = hand.saturating_sub(most_tables).max(1)..=hand + most_tables;
        let mut tables = Vec::new();
        for window in (near.start() - 1) / WINDOW..=near.end() / WINDOW {
            let keep = |number, record| tables.push((number, record));
            visible.read_window(window, |number| near.contains(&number), keep)?;
        }
        let step = tables.iter().find(|(number, _)| *number == hand).map(|(_, record)| record.round_of_hands);
        tables.retain(|(_, record)| Some(record.round_of_hands) == step);
        tables.sort_by_key(|(_, record)| record.table);
        Ok(Self { page, hand, last_hand, tables })
    }

    pub fn json(&self, tournament: Option<TournamentStateJson>) -> RoomJson {
        let names = self.page.visible.listed.names();
        let tables = self.tables.iter().map(|(hand, record)| {
            let name = |seat: Seat| names[record.players[seat] as usize].to_owned();
            let seat = |seat| RoomSeatJson { name: name(seat), stack: final_stack(record, seat) };
            let seats = (0..record.players.len()).map(seat).collect();
            RoomTableJson { table: record.table, hand: *hand, seats }
        });
        RoomJson { room: tables.collect(), tournament }
    }

    fn picture(&self, record: &HandRecord) -> TablePicture {
        let mut picture = TablePicture::new(record, &self.page.visible.listed.names());
        picture.legend = format!("Table {}", record.table);
        for (seat, shown) in picture.seats.iter_mut().enumerate() {
            shown.stack = final_stack(record, seat);
            shown.payoff = Some(record.payoffs[seat]);
        }
        picture
    }
}

impl RoomSections<'_> {
    /// Returns links to the room at the hands that are most worth a look.
    fn moments(&self) -> Vec<Link> {
        let Room { page, hand: current, last_hand, .. } = *self.room;
        let moments =
            [("First hand", Some(1)), ("The bubble", self.bubble_hand), ("Last hand", Some(last_hand))];
        let links = moments.into_iter().filter_map(|(text, hand)| {
            let path = format!("matches/{}?hand={}#tables", page.visible.plan.number, hand?);
            Some(page.context.link(text, &path).current(hand == Some(current)))
        });
        links.collect()
    }
}

/// Returns a name that fits beside its line. A long one loses its middle, since copies and versions differ at the end.
fn short_name(name: &str) -> String {
    match printable(name).chars().collect_vec() {
        letters if letters.len() <= LABEL_CHARS => String::from_iter(letters),
        letters => letters[..4].iter().chain(&['…']).chain(&letters[letters.len() - 4..]).collect(),
    }
}

/// Returns a player's stack over the hands, for as long as it has one.
pub fn stack_points(page: &MatchPage, player: usize) -> impl Iterator<Item = [f64; 2]> {
    let checkpoints = page.results.series.checkpoints.iter();
    checkpoints.filter_map(move |mark| Some([mark.hands as f64, mark.points[player].stack? as f64]))
}

/// Returns a chart with the `line` of each player. Whoever lasted longest ranks first, and then whoever has most.
/// `named` is given the number of lines, and returns the ranks of those that get a name.
pub fn players_chart(
    page: &MatchPage,
    line: impl Fn(usize) -> Vec<[f64; 2]>,
    named: fn(usize) -> Vec<usize>,
    marks: Vec<Mark>,
) -> Chart {
    let lines = distinct_names(page.visible.listed.names(), short_name).into_iter().zip((0..).map(line));
    let lines = lines.filter(|(_, points)| !points.is_empty());
    let ranked = lines.sorted_by_key(|(_, points)| points.last().map(|&[x, y]| (-x as i64, -y as i64)));
    let named = named(ranked.len().min(MOST_LINES));
    let lines = ranked.take(MOST_LINES).enumerate().map(|(rank, (name, points))| {
        match named.iter().position(|&named| named == rank) {
            Some(colour) => Series { label: name, class: format!("line{colour}"), points },
            None => Series { label: String::new(), class: "faint".to_owned(), points },
        }
    });
    let description = format!("Each player's chips over {}", counted(page.results.series.hands, "hand"));
    Chart::new(description, lines.rev().collect(), marks)
}
