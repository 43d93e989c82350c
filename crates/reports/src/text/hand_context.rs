//! Says where a hand belongs in its run, and what happened to its players just before and after it.

use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource, RoomEvent, deck_number},
    settings::GameSettings,
};
use felt_arena_store::RunReader;
use felt_arena_text::{grouped, printable};

use super::words::game_line;
use crate::formats::hand_heading;

/// Returns the heading of a hand in a ladder: "hand 17 (deal 9, leg 1 of 2)", and a line for the game.
pub fn deal_heading(match_plan: &MatchPlan, hand: u64, redealt: u32, game: &GameSettings) -> String {
    let (leg, index) = match_plan.locate(hand);
    let leg = if match_plan.legs > 1 { format!(", leg {leg} of {}", match_plan.legs) } else { String::new() };
    let deal = deck_number(match_plan.first_deal + index, redealt);
    format!("hand {hand} (deal {deal}{leg})\n{}\n\n", printable(&game_line(game)))
}

/// Returns the heading of a hand in a room with tables: "hand 17, table 2", and a line for the game.
pub fn table_heading(hand: u64, table: u32, game: &GameSettings) -> String {
    format!("hand {hand}, table {table}\n{}\n\n", printable(&game_line(game)))
}

/// Returns the text that goes before the story of a hand, and the text that goes after it.
pub fn hand_context(
    run: &RunReader,
    match_plan: &MatchPlan,
    hand: u64,
    record: &HandRecord,
) -> anyhow::Result<[String; 2]> {
    // Hands are dealt together at all tables, and there are fewer tables than players.
    let is_dealt_together = |other: u64| {
        let other = run.hand(match_plan, other).ok().flatten();
        other.is_some_and(|other| other.round_of_hands == record.round_of_hands)
    };
    let earlier: Vec<u64> = (hand.saturating_sub(match_plan.bots.len() as u64).max(1)..hand).collect();
    let first = *earlier.get(earlier.partition_point(|&other| !is_dealt_together(other))).unwrap_or(&hand);
    let names = run.names(match_plan);
    let mut before = String::new();
    if run.settings.game.is_mixed() {
        before += &format!("  This hand is {}\n", printable(run.settings.game.games().name_of(record)));
    }
    let mut after = String::new();
    // Each room event is stored with the number of the hand that came next.
    for (next_hand, event) in run.room_events(match_plan)? {
        let seat = record.players.iter().position(|&player| Some(player) == event.player());
        let Some(seat) = seat else { continue };
        let Some(what) = describe_room_event(event) else { continue };
        let line = format!("  {} {what}\n", printable(names[record.players[seat] as usize]));
        if matches!(event, RoomEvent::Finished { .. }) {
            let is_knocked_out = record.setup.seats[seat].stack == -record.payoffs[seat];
            // A player who finishes with chips does so right after the last hands.
            if is_knocked_out || (next_hand > hand && is_dealt_together(next_hand - 1)) {
                after += &line;
            }
        } else if (first..=hand).contains(&next_hand) {
            before += &line;
        }
    }
    if !before.is_empty() {
        before.push('\n');
    }
    if !after.is_empty() {
        after.insert(0, '\n');
    }
    Ok([hand_heading(run, match_plan, hand, record)? + &before, after])
}

/// Says what a player did in a room event, if the event is worth telling beside a hand.
fn describe_room_event(event: RoomEvent) -> Option<String> {
    Some(match event {
        RoomEvent::Seated { table, .. } => format!("sits down at table {table}"),
        RoomEvent::BoughtIn { chips, .. } => format!("buys {} chips", grouped(chips)),
        RoomEvent::CameBack { .. } => "comes back".to_owned(),
        RoomEvent::Entered { ticket: true, .. } => "enters with a ticket".to_owned(),
        RoomEvent::Finished { place, ticket: true, .. } => {
            format!("finishes in place {place}, and wins a ticket")
        }
        RoomEvent::Finished { place, prize: 0, .. } => format!("finishes in place {place}"),
        RoomEvent::Finished { place, prize, .. } => {
            format!("finishes in place {place}, for {}", grouped(prize))
        }
        _ => return None,
    })
}
