//! A ring game's parts of the pages.

use askama::Template;
use felt_arena_referee::settings::RingSettings;
use felt_arena_text::{counted, grouped};
use itertools::chain;

use super::room::{NAMED_LINES, Room, RoomJson, RoomSections, players_chart};
use super::{Column, FormatPages, FormatWords};
use crate::web::{Fact, MatchPage, PageResult};

impl FormatPages for RingSettings {
    fn words(&self, rate_name: &'static str) -> FormatWords {
        FormatWords::for_rates("Tables", rate_name)
    }

    fn match_title(&self, _: u32) -> String {
        "Ring game".to_owned()
    }

    fn is_one_match(&self) -> bool {
        true
    }

    fn match_sections(&self, page: &MatchPage) -> PageResult<String> {
        let MatchPage { context, visible, results, .. } = page;
        let room = &Room::read(page, None)?;
        let seats = room.tables.iter().flat_map(|(_, record)| &record.setup.seats);
        let bots = counted(visible.plan.bots.len() as u64, "bot");
        let facts = [
            Fact::new("Hands", grouped(room.last_hand), ""),
            Fact::new("Tables", room.tables.len(), ""),
            Fact::new("Seated", seats.clone().count(), format!("of {bots}")),
            Fact::new("On the tables", grouped(seats.map(|seat| i128::from(seat.stack)).sum::<i128>()), ""),
        ];
        let unit = context.gate.game.stakes().unit() as f64;
        let winnings = |player: usize| {
            let point = |hands: u64, chips| [hands as f64, chips as f64 / unit];
            let points =
                results.series.checkpoints.iter().map(|mark| point(mark.hands, mark.points[player].chips));
            chain([[0.0, 0.0]], points).collect()
        };
        let best_and_worst = |count| {
            let is_named = |rank: &usize| *rank < NAMED_LINES / 2 || rank + NAMED_LINES / 2 >= count;
            (0..count).filter(is_named).collect()
        };
        let chart = players_chart(page, winnings, best_and_worst, None);
        let chart_title = format!("Winnings, in {}s", context.gate.game.unit_name());
        let stakes = String::new();
        Ok(RoomSections { room, facts, chart_title, chart, bubble_hand: None, stakes }.render()?)
    }

    fn room_json(&self, page: &MatchPage) -> PageResult<Option<RoomJson>> {
        Ok(Some(Room::read(page, None)?.json(None)))
    }

    fn standings_columns(&self) -> [Column; 4] {
        Column { heading: "Buy-ins", cell: |row| grouped(row.buy_ins) }.among_rate_columns()
    }
}
