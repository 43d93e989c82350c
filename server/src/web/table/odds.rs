//! Compares the hands of the seats that are still in, when all of those are face up.

use felt_arena_engine::{Card, Game, Matchup, Range, Ranking, Replay, Seat, Showdown, Strength};
use itertools::Itertools;

use super::SeatPicture;

/// The most hands that are ranked for one street's exact equities, unless sampling would rank even more.
const EXACT_WORK: u64 = 600_000;
/// The number of deals that are sampled otherwise. It leaves an error of under one percentage point.
const SAMPLES: u32 = 10_000;

/// Returns the equity of each seat that is in. Only games that deal nothing but a board after the hole cards have them.
pub fn equities(game: &Game, replay: &Replay) -> Option<Vec<f64>> {
    let seats = replay.seats();
    let seats_in = replay.seats_in();
    // A matchup takes the deck for its own number of players, and some decks grow with the table.
    if game.deck().cards(seats_in.len()) != game.deck().cards(seats.len()) {
        return None;
    }
    let hole_cards = Matchup::hole_cards_in(game, seats_in.len()).ok()?;
    let range = |seat: Seat| Range::read(&seats[seat].hole.iter().join(""), hole_cards).ok();
    let ranges = seats_in.iter().map(range).collect::<Option<_>>()?;
    let folded = seats.iter().filter(|seat| seat.has_folded());
    let dead: Vec<Card> = folded.flat_map(|seat| seat.hole.to_vec()).collect();
    let matchup = Matchup::in_game(game, ranges, &replay.board(), &dead).ok()?;
    let is_exact = matchup.work(None) <= EXACT_WORK.max(matchup.work(Some(SAMPLES)));
    let equities = if is_exact { matchup.exact(|_| true) } else { matchup.sampled(SAMPLES, 0, |_| true) };
    Some(equities.ok()?.shares)
}

/// Marks who is ahead for the moment, in a game without equities.
pub fn mark_leaders(game: &Game, replay: &Replay, seats: &mut [SeatPicture]) {
    let rankings = match game.showdown() {
        Showdown::Declared { high, low, .. } | Showdown::Split { high, low } => {
            vec![("Best low", low), ("Best high", high)]
        }
        other => vec![("Best", other.ranking())],
    };
    for (words, ranking) in rankings {
        // Only a described ranking takes any number of cards.
        let ranking = Ranking::Described(ranking.rule());
        let strength = |&seat: &Seat| ranking.strength(&replay.seats()[seat].hole, &replay.board());
        let qualifies = |seat: &Seat| strength(seat) != Strength::NONE;
        for seat in replay.seats_in().iter().filter(qualifies).max_set_by_key(strength) {
            seats[seat].lead = if seats[seat].lead.is_empty() { words } else { "Best both" };
        }
    }
}
