//! The list of games. It is written from their rules, so that it cannot go stale.

use felt_arena_engine::{Preset, Ranking, Scoop, Showdown};
use itertools::Itertools;

use super::tables::table;

fn describe_ranking(ranking: Ranking) -> &'static str {
    match ranking {
        Ranking::Omaha => "high, with two hole cards",
        Ranking::AceToFive => "ace-to-five low",
        Ranking::DeuceToSeven => "deuce-to-seven low",
        Ranking::BadugiLow => "badugi low",
        Ranking::BadugiHigh => "badugi high",
        _ => "high",
    }
}

fn row(preset: &Preset) -> Vec<String> {
    let game = preset.game();
    let family = game.family();
    let cards = if family.has_draws() {
        format!("{}, draws {}", family.hole_cards, game.draws().join("-"))
    } else {
        format!("{}, board {}", family.hole_cards, family.board.iter().join("-"))
    };
    let forced = match preset.stakes.big_blind {
        0 => format!("ante {}", preset.stakes.ante),
        big => format!("blinds {}/{big}", preset.stakes.small_blind),
    };
    let wins = match game.showdown() {
        Showdown::Declared { high, low, scoop } => {
            let golf = if scoop == Some(Scoop::Golf) { "; golf scoops" } else { "" };
            format!("{} and {}, declared{golf}", describe_ranking(high), describe_ranking(low))
        }
        other => describe_ranking(other.ranking()).to_owned(),
    };
    let seats = format!("2-{}", family.max_seats);
    let betting = format!("{}, {forced}", game.betting().name());
    vec![preset.name.to_owned(), seats, cards, betting, wins, preset.aliases.join(", ")]
}

/// Returns what `arena games` prints.
pub fn games() -> String {
    table(["game", "seats", "cards", "betting", "wins", "also called"], Preset::all().iter().map(row), |_| {
        true
    })
}
