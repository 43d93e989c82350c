//! Where a replayed hand belongs, and what happened to its players just before and after it.

use super::words::game_line;
use crate::{
    config::{Format, GameSettings},
    input::{grouped, printable},
    plan::{Edition, Match},
    store::{Bulletin, HandRecord, Run, redeal},
};

/// "hand 17 (deal 9, leg 1 of 2)", and the game.
pub fn deal_heading(of: &Match, hand: u64, redealt: u32, game: &GameSettings) -> String {
    let (leg, index) = of.locate(hand);
    let leg = if of.legs > 1 { format!(", leg {leg} of {}", of.legs) } else { String::new() };
    format!(
        "hand {hand} (deal {}{leg})\n{}\n\n",
        redeal(of.first_deal + index, redealt),
        printable(&game_line(game))
    )
}

/// What stands before the story of a hand, and what after it.
pub fn setting(run: &Run, of: &Match, hand: u64, record: &HandRecord) -> anyhow::Result<[String; 2]> {
    let (settings, count) = (&run.settings, run.matches.len());
    if settings.format == Format::Ladder {
        return Ok([
            format!(
                "Match {} of {count}, {}",
                of.number,
                deal_heading(of, hand, record.redealt, &settings.game)
            ),
            String::new(),
        ]);
    }
    let bulletins = run.bulletins(of)?;
    let (mut title, mut game) = ("Ring game".to_owned(), settings.game.clone());
    if let Some(Edition { event, .. }) = Edition::of(settings, of.number) {
        let levels = bulletins.iter().filter_map(|&(next, bulletin)| match bulletin {
            Bulletin::Level { level, .. } if next <= hand => Some(level),
            _ => None,
        });
        let level = levels.fold(1, u32::max);
        title = format!("Tournament {} of {count} ({}), level {level}", of.number, printable(&event.name));
        game = GameSettings { stack: event.stack, ..game.at_stakes(&event.levels.nth(level).0) };
    }

    // A bulletin bears the number of the next hand, and a round has fewer hands than there are players.
    let is_in_round =
        |other: u64| run.hand(of, other).ok().flatten().is_some_and(|other| other.round == record.round);
    let earlier: Vec<u64> = (hand.saturating_sub(of.bots.len() as u64).max(1)..hand).collect();
    let first =
        earlier.get(earlier.partition_point(|&other| !is_in_round(other))).map_or(hand, |&first| first);
    let names = run.names(of);
    let lines = |wanted: &dyn Fn(u64, Bulletin) -> bool| -> String {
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
        (first..=hand).contains(&next) && !matches!(bulletin, Bulletin::Finished { .. })
    });
    // Whoever finishes with chips does so right after the last round.
    let after = lines(
        &|next, bulletin| matches!(bulletin, Bulletin::Finished { player, .. } if is_out(player) || next > hand && is_in_round(next - 1)),
    );
    let [before, after] =
        [before, after].map(|lines| if lines.is_empty() { lines } else { format!("\n{lines}") });
    Ok([
        format!("{title}, hand {hand}, table {}\n{}\n{before}\n", record.table, printable(&game_line(&game))),
        after,
    ])
}

fn deed(bulletin: Bulletin) -> Option<String> {
    Some(match bulletin {
        Bulletin::Seated { table, .. } => format!("sits down at table {table}"),
        Bulletin::BoughtIn { chips, .. } => format!("buys {} chips", grouped(chips)),
        Bulletin::CameBack { .. } => "comes back".to_owned(),
        Bulletin::Entered { ticket: true, .. } => "enters with a ticket".to_owned(),
        Bulletin::Finished { place, ticket: true, .. } => {
            format!("finishes in place {place}, and wins a ticket")
        }
        Bulletin::Finished { place, prize: 0, .. } => format!("finishes in place {place}"),
        Bulletin::Finished { place, prize, .. } => {
            format!("finishes in place {place}, for {}", grouped(prize))
        }
        _ => return None,
    })
}
