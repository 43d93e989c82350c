//! A ring game's parts of the pages.

use askama::Template;
use felt_arena_engine::Chips;
use felt_arena_referee::{record::RoomEvent, settings::RingSettings};
use felt_arena_text::{counted, grouped, printable};
use itertools::{Itertools, chain};

use super::room::{NAMED_LINES, Room, RoomJson, RoomSections, players_chart, stack_points};
use super::{Column, FormatPages, FormatWords};
use crate::viewer::VisibleMatch;
use crate::web::{Fact, Mark, MatchPage, PageResult};

struct BuyIn {
    before_hand: u64,
    player: u32,
    chips: Chips,
}

fn buy_ins(visible: VisibleMatch) -> anyhow::Result<Vec<BuyIn>> {
    let buy_ins = visible.room_events()?.into_iter().filter_map(|(before_hand, event)| match event {
        RoomEvent::BoughtIn { player, chips } => Some(BuyIn { before_hand, player, chips }),
        _ => None,
    });
    Ok(buy_ins.collect())
}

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
        let marks = buy_ins(*visible)?.into_iter().map(|buy_in| Mark {
            hand: buy_in.before_hand,
            text: String::new(),
            class: "buy-in",
        });
        let stacks = players_chart(
            page,
            |player| stack_points(page, player).collect(),
            best_and_worst,
            marks.collect(),
        );
        let winnings = players_chart(page, winnings, best_and_worst, Vec::new());
        let charts = vec![
            (format!("Winnings, in {}s", context.gate.game.unit_name()), "over the hands", winnings),
            ("Stacks".to_owned(), "over the hands, with a tick for each buy-in", stacks),
        ];
        Ok(RoomSections { room, facts, charts, bubble_hand: None, stakes: String::new() }.render()?)
    }

    fn hand_remark(&self, visible: VisibleMatch, hand: u64) -> anyhow::Result<String> {
        let Some(record) = visible.hand(hand)? else { return Ok(String::new()) };
        let names = visible.listed.names();
        let all = buy_ins(visible)?;
        let bought = |player: &u32| {
            let own = all.iter().filter(|buy_in| buy_in.player == *player && buy_in.before_hand <= hand);
            format!(
                "{} {}",
                printable(names[*player as usize]),
                grouped(own.map(|buy_in| i128::from(buy_in.chips)).sum::<i128>())
            )
        };
        Ok(format!("bought in so far: {}", record.players.iter().map(bought).join(", ")))
    }

    fn room_json(&self, page: &MatchPage) -> PageResult<Option<RoomJson>> {
        Ok(Some(Room::read(page, None)?.json(None)))
    }

    fn standings_columns(&self) -> [Column; 4] {
        Column { heading: "Buy-ins", cell: |row| grouped(row.buy_ins) }.among_rate_columns()
    }
}
