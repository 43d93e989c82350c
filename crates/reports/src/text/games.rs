//! The list of presets, worded from their rules so that it cannot go stale.

use felt_arena_engine::{Preset, Ranking, Scoop, Showdown};
use itertools::Itertools;

use super::tables::columns;

fn ranking(ranking: Ranking) -> &'static str {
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
    let (game, stakes) = (preset.game(), preset.stakes);
    let family = game.family();
    let cards = if family.has_draws() {
        format!("{}, draws {}", family.hole_cards, game.draws().join("-"))
    } else {
        format!("{}, board {}", family.hole_cards, family.board.iter().join("-"))
    };
    let forced = match stakes.big_blind {
        0 => format!("ante {}", stakes.ante),
        big => format!("blinds {}/{big}", stakes.small_blind),
    };
    let wins = match game.showdown() {
        Showdown::Declared { high, low, scoop } => {
            let golf = if scoop == Some(Scoop::Golf) { "; golf scoops" } else { "" };
            format!("{} and {}, declared{golf}", ranking(high), ranking(low))
        }
        other => ranking(other.ranking()).to_owned(),
    };
    let (seats, betting) =
        (format!("2-{}", family.max_seats), format!("{}, {forced}", game.betting().name()));
    vec![preset.name.to_owned(), seats, cards, betting, wins, preset.aliases.join(", ")]
}

pub fn games() -> String {
    let head = ["game", "seats", "cards", "betting", "wins", "also called"].map(str::to_owned).to_vec();
    columns([head].into_iter().chain(Preset::all().iter().map(row)), |_| true)
}
