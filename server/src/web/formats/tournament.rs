//! A tournament's parts of the pages: levels, the bubble, places and prizes.

use anyhow::Context;
use askama::Template;
use felt_arena_engine::Chips;
use felt_arena_referee::{
    formats::FormatRules,
    record::RoomEvent,
    settings::{EventSettings, TournamentSettings},
};
use felt_arena_reports::json::PlaceJson;
use felt_arena_scoring::TournamentResult;
use felt_arena_text::{counted, grouped, printable};
use itertools::Itertools;
use serde::Serialize;

use super::{
    Column, FormatPages, FormatWords,
    room::{NAMED_LINES, Room, RoomJson, RoomSections, players_chart, stack_points},
};
use crate::{
    viewer::{ListedMatch, Measure, StandingsRow, VisibleMatch},
    web::{Fact, Mark, MatchPage, PageContext, PageResult, Signed, index::MatchProgress, markup::share},
};

/// A `TournamentState` is how one tournament stands. As a template, it is the table of places and prizes.
#[derive(Template)]
#[template(path = "places.html")]
struct TournamentState<'a> {
    page: &'a MatchPage<'a>,
    event: &'a EventSettings,
    outcome: TournamentResult,
    /// The prize of each paid place.
    prizes: Vec<Chips>,
    /// The first hand and the number of each level.
    levels: Vec<(u64, u32)>,
    /// The hand in which the last unpaid player went out.
    bubble_hand: Option<u64>,
}

/// A `TournamentStateJson` has the fields that a tournament adds to the JSON of its room.
#[derive(Serialize)]
pub struct TournamentStateJson {
    event: String,
    entrants: usize,
    level: u32,
    bubble_hand: Option<u64>,
    pool: Chips,
    places: Vec<PlaceJson>,
}

impl FormatPages for TournamentSettings {
    fn words(&self, _: &'static str) -> FormatWords {
        FormatWords {
            menu_item: "Tournaments",
            list_title: "Tournaments",
            match_noun: "tournament",
            list_unit: "prizes",
            standings_unit: "return, %",
        }
    }

    fn match_title(&self, number: u32) -> String {
        match self.tournament(number) {
            Some(only) if self.repeat == 1 => printable(&only.event.name),
            Some(one) => format!("{} #{}", printable(&one.event.name), one.repetition + 1),
            None => format!("Match {number}"),
        }
    }

    fn match_sections(&self, page: &MatchPage) -> PageResult<String> {
        let state = TournamentState::read(page, self)?;
        let bubble_hand = state.bubble_hand;
        let room = &Room::read(page, bubble_hand.filter(|_| state.players_left() == 0))?;
        let stacks =
            |player| stack_points(page, player).take_while_inclusive(|point| point[1] > 0.0).collect();
        let levels = state.levels.iter().map(|&(hand, level)| Mark {
            hand,
            text: format!("L{level}"),
            class: "level",
        });
        let bubble = bubble_hand.map(|hand| Mark { hand, text: "bubble".to_owned(), class: "bubble" });
        let marks = levels.filter(|mark| mark.hand <= room.last_hand).chain(bubble).collect();
        // The names of those who are out would all stand in one corner, so only the best have one.
        let chart = players_chart(page, stacks, |_| (0..NAMED_LINES).collect(), marks);
        let charts = vec![("Chip counts".to_owned(), "over the hands, with the levels", chart)];
        let facts = state.facts(room.last_hand);
        let stakes = format!(" · {}", self.hand_remark(page.visible, room.hand)?);
        let sections = RoomSections { room, facts, charts, bubble_hand, stakes };
        Ok(sections.render()? + &state.render()?)
    }

    fn hand_remark(&self, visible: VisibleMatch, hand: u64) -> anyhow::Result<String> {
        let level = level_at(&levels_of(visible)?, hand);
        Ok(format!("level {level}, {}", stakes_of(event_of(self, visible)?, level)))
    }

    fn room_json(&self, page: &MatchPage) -> PageResult<Option<RoomJson>> {
        let room = Room::read(page, None)?;
        let state = TournamentState::read(page, self)?;
        Ok(Some(room.json(Some(TournamentStateJson {
            event: state.event.name.clone(),
            entrants: state.outcome.entrants,
            level: level_at(&state.levels, room.hand),
            bubble_hand: state.bubble_hand,
            pool: state.outcome.pool,
            places: page.visible.places_json(&state.outcome),
        }))))
    }

    fn ranked_bots(&self, listed: ListedMatch, progress: &MatchProgress) -> PageResult<Vec<(usize, Signed)>> {
        let Some(finished) = listed.visible().filter(|_| progress.is_done) else { return Ok(Vec::new()) };
        let places = finished.tournament_outcome()?.places;
        Ok(places.iter().map(|place| (place.bot, Signed::chips(place.prize))).collect())
    }

    fn standings_tables<'a>(&self, context: &'a PageContext) -> Vec<(String, &'a [StandingsRow])> {
        let events = self.events.iter().zip(&context.standings.events);
        match &context.standings.events[..] {
            // The places of a run's only tournament say all that its standings would.
            [_] if context.gate.matches().len() == 1 => Vec::new(),
            [] | [_] => vec![(String::new(), &context.standings.rows)],
            _ => events.map(|(event, rows)| (printable(&event.name), &rows[..])).collect(),
        }
    }

    fn standings_measure(&self, row: &StandingsRow) -> Measure {
        row.roi
    }

    fn standings_columns(&self) -> [Column; 4] {
        let place =
            |row: &StandingsRow| row.average_place.map(|place| format!("{place:.2}")).unwrap_or_default();
        [
            Column { heading: "Average place", cell: place },
            Column { heading: "In the money", cell: |row| share(row.in_the_money) },
            Column { heading: "Prizes", cell: |row| grouped(row.prizes) },
            Column { heading: "Entries", cell: |row| grouped(row.entries) },
        ]
    }

    fn headline(&self, _: &PageContext, row: &StandingsRow) -> Fact {
        Fact::new("In the money", share(row.in_the_money), counted(row.entries, "tournament"))
    }
}

fn event_of<'a>(all: &'a TournamentSettings, visible: VisibleMatch) -> anyhow::Result<&'a EventSettings> {
    Ok(all.tournament(visible.plan.number).context("the match is not a tournament")?.event)
}

/// Returns the first hand and the number of each level.
fn levels_of(visible: VisibleMatch) -> anyhow::Result<Vec<(u64, u32)>> {
    let levels = visible.room_events()?.into_iter().filter_map(|(next_hand, event)| match event {
        RoomEvent::Level { level, .. } => Some((next_hand, level)),
        _ => None,
    });
    Ok(levels.collect())
}

fn level_at(levels: &[(u64, u32)], hand: u64) -> u32 {
    levels.iter().filter(|&&(first, _)| first <= hand).map(|&(_, level)| level).fold(1, u32::max)
}

/// Returns a level's blinds and ante in words.
fn stakes_of(event: &EventSettings, level: u32) -> String {
    let stakes = event.levels.nth(level).0;
    let ante = stakes.ante + stakes.big_blind_ante;
    let blinds = format!("{}/{}", grouped(stakes.small_blind), grouped(stakes.big_blind));
    let parts =
        [(stakes.big_blind > 0).then_some(blinds), (ante > 0).then(|| format!("ante {}", grouped(ante)))];
    parts.iter().flatten().join(", ")
}

impl<'a> TournamentState<'a> {
    fn read(page: &'a MatchPage, all: &'a TournamentSettings) -> anyhow::Result<Self> {
        let visible = page.visible;
        let event = event_of(all, visible)?;
        let outcome = visible.tournament_outcome()?;
        let prizes = event.prizes(outcome.entrants.max(1));
        let mut state = Self { page, event, outcome, prizes, levels: levels_of(visible)?, bubble_hand: None };
        let bubble_place = state.prizes.len() as u32 + 1;
        for (next_hand, room_event) in visible.room_events()? {
            if matches!(room_event, RoomEvent::Finished { prize: 0, ticket: false, place, .. } if place <= bubble_place)
            {
                state.bubble_hand = Some(next_hand.saturating_sub(1).max(1));
            }
        }
        Ok(state)
    }

    fn players_left(&self) -> usize {
        self.outcome.entrants.saturating_sub(self.outcome.places.len())
    }

    /// Returns the best place that was not paid, once the bubble has burst.
    fn bubble_place(&self) -> Option<u32> {
        let unpaid = self.outcome.places.iter().find(|place| !place.in_the_money)?;
        self.bubble_hand.and(Some(unpaid.place))
    }

    fn facts(&self, last_hand: u64) -> [Fact; 4] {
        let level = level_at(&self.levels, last_hand);
        let left = self.players_left();
        let progress = if left == 0 { counted(last_hand, "hand") } else { format!("{left} left") };
        let buy_in = match self.event.buy_in {
            0 => "a freeroll".to_owned(),
            chips => format!("buy-in {}", grouped(chips)),
        };
        let bubble = match left.saturating_sub(self.prizes.len()) {
            0 => self.bubble_hand.map_or("None".to_owned(), |hand| format!("Hand {}", grouped(hand))),
            1 => "Now".to_owned(),
            more => format!("{more} to go"),
        };
        [
            Fact::new(if left == 0 { "Last level" } else { "Level" }, level, stakes_of(self.event, level)),
            Fact::new("Entrants", grouped(self.outcome.entrants as u64), progress),
            Fact::new("Prize pool", grouped(self.prizes.iter().sum::<Chips>()), buy_in),
            Fact::new("Bubble", bubble, format!("{} paid", counted(self.prizes.len() as u64, "place"))),
        ]
    }
}
