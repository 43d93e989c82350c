//! Where a replayed hand belongs, and what happened to its players just before and after it.

use felt_arena_referee::{
    plan::{MatchPlan, TournamentRef},
    record::{HandRecord, HandSource, RoomEvent, deck_number},
    settings::{FormatSettings, GameSettings},
};
use felt_arena_store::RunReader;
use felt_arena_text::{grouped, printable};

use super::words::game_line;

/// "hand 17 (deal 9, leg 1 of 2)", and the game.
pub fn deal_heading(match_plan: &MatchPlan, hand: u64, redealt: u32, game: &GameSettings) -> String {
    let (leg, index) = match_plan.locate(hand);
    let leg = if match_plan.legs > 1 { format!(", leg {leg} of {}", match_plan.legs) } else { String::new() };
    format!(
        "hand {hand} (deal {}{leg})\n{}\n\n",
        deck_number(match_plan.first_deal + index, redealt),
        printable(&game_line(game))
    )
}

/// What stands before the story of a hand, and what after it.
pub fn setting(
    run: &RunReader,
    match_plan: &MatchPlan,
    hand: u64,
    record: &HandRecord,
) -> anyhow::Result<[String; 2]> {
    let (settings, count) = (&run.settings, run.matches.len());
    if settings.format == FormatSettings::Ladder {
        return Ok([
            format!(
                "Match {} of {count}, {}",
                match_plan.number,
                deal_heading(match_plan, hand, record.redealt, &settings.game)
            ),
            String::new(),
        ]);
    }
    let bulletins = run.room_events(match_plan)?;
    let (mut title, mut game) = ("Ring game".to_owned(), settings.game.clone());
    if let Some(TournamentRef { event, .. }) = TournamentRef::find(settings, match_plan.number) {
        let levels = bulletins.iter().filter_map(|&(next, bulletin)| match bulletin {
            RoomEvent::Level { level, .. } if next <= hand => Some(level),
            _ => None,
        });
        let level = levels.fold(1, u32::max);
        title = format!(
            "Tournament {} of {count} ({}), level {level}",
            match_plan.number,
            printable(&event.name)
        );
        game = GameSettings { stack: event.stack, ..game.at_stakes(&event.levels.nth(level).0) };
    }

    // A bulletin bears the number of the next hand, and a round has fewer hands than there are players.
    let is_in_round = |other: u64| {
        run.hand(match_plan, other)
            .ok()
            .flatten()
            .is_some_and(|other| other.round_of_hands == record.round_of_hands)
    };
    let earlier: Vec<u64> = (hand.saturating_sub(match_plan.bots.len() as u64).max(1)..hand).collect();
    let first =
        earlier.get(earlier.partition_point(|&other| !is_in_round(other))).map_or(hand, |&first| first);
    let names = run.names(match_plan);
    let lines = |wanted: &dyn Fn(u64, RoomEvent) -> bool| -> String {
        let told = bulletins.iter().filter_map(|&(next, bulletin)| {
            let player = bulletin
                .player()
                .filter(|player| record.players.contains(player) && wanted(next, bulletin))?;
            Some(format!("  {} {}\n", printable(names[player as usize]), deed(bulletin)?))
        });
        told.collect()
    };
    let is_out = |player| {
        (0..record.players.len()).any(|seat| {
            record.players[seat] == player && record.setup.seats[seat].stack == -record.payoffs[seat]
        })
    };
    let before = lines(&|next, bulletin| {
        (first..=hand).contains(&next) && !matches!(bulletin, RoomEvent::Finished { .. })
    });
    // Whoever finishes with chips does so right after the last round.
    let after = lines(
        &|next, bulletin| matches!(bulletin, RoomEvent::Finished { player, .. } if is_out(player) || next > hand && is_in_round(next - 1)),
    );
    let [before, after] =
        [before, after].map(|lines| if lines.is_empty() { lines } else { format!("\n{lines}") });
    Ok([
        format!("{title}, hand {hand}, table {}\n{}\n{before}\n", record.table, printable(&game_line(&game))),
        after,
    ])
}

fn deed(bulletin: RoomEvent) -> Option<String> {
    Some(match bulletin {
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
