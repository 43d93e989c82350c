//! Compares the hands of the seats that are still in, when all of those are face up.

use felt_arena_engine::{Card, Game, Matchup, Range, Replay, Seat, Showdown};
use itertools::Itertools;

use super::SeatPicture;

/// The most hands that are ranked for one street's exact equities.
const EXACT_WORK: u64 = 600_000;
/// The number of deals that are sampled otherwise. It leaves an error of under one percentage point.
const SAMPLES: u32 = 10_000;

/// Returns the equity of each seat that is in. Only games with a board have equities.
pub fn equities(game: &Game, replay: &Replay) -> Option<Vec<f64>> {
    let seats = replay.seats();
    let range = |seat: Seat| Range::read(&seats[seat].hole.iter().join(""), game.family().hole_cards).ok();
    let ranges = replay.seats_in().iter().map(range).collect::<Option<_>>()?;
    let folded = seats.iter().filter(|seat| seat.has_folded());
    let dead: Vec<Card> = folded.flat_map(|seat| seat.hole.to_vec()).collect();
    let matchup = Matchup::new(game.family(), ranges, &replay.board(), &dead).ok()?;
    let equities = match matchup.work(None) {
        ..=EXACT_WORK => matchup.exact(|_| true),
        _ => matchup.sampled(SAMPLES, 0, |_| true),
    };
    Some(equities.ok()?.shares)
}

/// Marks who is ahead in a draw game. With draws to come, a hand's worth depends on the play, so it has no equity.
pub fn mark_leaders(game: &Game, replay: &Replay, seats: &mut [SeatPicture]) {
    let rankings = match game.showdown() {
        Showdown::Declared { high, low, .. } => vec![("Best low", low), ("Best high", high)],
        other => vec![("Best", other.ranking())],
    };
    for (words, ranking) in rankings {
        let strength = |&seat: &Seat| ranking.strength(&replay.seats()[seat].hole, &[]);
        for seat in replay.seats_in().iter().max_set_by_key(strength) {
            seats[seat].lead = if seats[seat].lead.is_empty() { words } else { "Best both" };
        }
    }
}
