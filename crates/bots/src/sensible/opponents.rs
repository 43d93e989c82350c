//! Estimates what the opponents hold.
//!
//! An opponent's hand is taken to be the best of several random ones: more after each draw, and more for each
//! raise. Only the four basic operations touch a float, so every platform makes the same decisions.

use felt_arena_engine::MAX_SEATS;
use felt_arena_sdk::{EventKind, SeatState, Showdown, Turn};

/// An opponent gains this many random hands by a draw.
const HANDS_PER_DRAW: f64 = 1.2;
/// Any raise counts as this many random hands.
const HANDS_PER_RAISE: f64 = 0.4;
/// A raise counts as this many more for each pot of its size.
const HANDS_PER_POT: f64 = 1.5;
/// Beyond this many pots, a larger raise says no more.
const MOST_POTS_COUNTED: f64 = 1.5;
/// A raise keeps this part of its weight in each later round.
const DECAY_PER_ROUND: f64 = 0.5;

/// `Opponents` are the other players who are still in a hand.
pub struct Opponents {
    pub count: usize,
    /// Whether one of them has bet or raised in this round.
    pub has_raised: bool,
    /// The share of the pot that pays for a call, if all the others call too.
    pub pot_odds: f64,
    /// The number of random hands of which each opponent's is the best.
    hands_each: f64,
    /// Whether the game has a declaration of high or low.
    has_declaration: bool,
}

impl Opponents {
    pub fn read(turn: &Turn) -> Self {
        let level = turn.bet() + turn.to_call();
        let mut players = 0;
        let mut final_pot = turn.pot();
        for seat in turn.seats().iter().filter(|seat| seat.state() != SeatState::Folded) {
            players += 1;
            // What is bet beyond the bot's own stack cannot be won.
            final_pot += (level - seat.bet()).min(seat.stack());
        }
        let count = players - 1;

        // A hand with a draw to come is judged as it will be after that draw, and so are the opponents'.
        let draws = turn.rules().draws().len().min(turn.round() + usize::from(turn.max_discards() == 0));
        let raises = read_raises(turn);
        let has_declaration = matches!(turn.rules().showdown(), Some(Showdown::Declared { .. }));
        // Whoever declares picks the better of two sides.
        let sides = if has_declaration { 1.5 } else { 1.0 };
        // Only one opponent made each raise, but a raise into a crowd is seldom a bluff.
        let credibility = 0.5 + 0.5 / count as f64;
        Self {
            count,
            has_raised: raises.is_any_in_this_round,
            pot_odds: turn.to_call() as f64 / final_pot.max(1) as f64,
            hands_each: (1.0 + HANDS_PER_DRAW * draws as f64) * (sides + raises.random_hands * credibility),
            has_declaration,
        }
    }

    /// Returns the share of the pot that each player would get if all hands were alike.
    pub fn fair_share(&self) -> f64 {
        1.0 / (self.count + 1) as f64
    }

    /// Returns the share of the pot that a hand of this percentile can expect at showdown.
    pub fn share(&self, percentile: f64) -> f64 {
        let beats_one = power(percentile, self.hands_each);
        let for_all = |chance| power(chance, self.count as f64);
        if self.has_declaration {
            // Each opponent takes the bot's side half of the time. Its half needs those beaten, and the other
            // half needs them all on its side.
            (for_all(0.5 + beats_one / 2.0) + for_all(beats_one / 2.0)) / 2.0
        } else {
            for_all(beats_one)
        }
    }

    /// Returns the share of the pot against as many random hands, for a hand that has this share against one.
    pub fn share_against_random(&self, heads_up: f64) -> f64 {
        power(heads_up, self.count as f64)
    }

    /// Returns the share that a random hand can expect, in a game without declarations.
    pub fn share_by_luck(&self) -> f64 {
        1.0 / (1.0 + self.hands_each * self.count as f64)
    }
}

/// `Raises` sums up the opponents' bets and raises in a hand.
#[derive(Default)]
struct Raises {
    /// The number of random hands that they count as.
    random_hands: f64,
    is_any_in_this_round: bool,
}

fn read_raises(turn: &Turn) -> Raises {
    let mut raises = Raises::default();
    let mut pot = 0;
    let bets = &mut [0; MAX_SEATS][..turn.seats().len()];
    for round in turn.history().chunk_by(|one, next| one.round() == next.round()) {
        let age = turn.round().saturating_sub(round[0].round());
        let mut level = 0;
        bets.fill(0);
        for event in round {
            let bet = &mut bets[event.seat()];
            let amount = event.amount();
            if event.kind() == EventKind::Raise && event.seat() != turn.seat() {
                let pots = (amount - level) as f64 / (pot + level - *bet).max(1) as f64;
                let hands = HANDS_PER_RAISE + HANDS_PER_POT * pots.min(MOST_POTS_COUNTED);
                raises.random_hands += hands * power(DECAY_PER_ROUND, age as f64);
                raises.is_any_in_this_round |= age == 0;
            }
            let added = match event.kind() {
                EventKind::Blind | EventKind::BringIn | EventKind::Call => amount,
                EventKind::Raise => amount - *bet,
                EventKind::Ante => {
                    pot += amount;
                    continue;
                }
                _ => continue,
            };
            pot += added;
            *bet += added;
            level = level.max(*bet);
        }
    }
    raises
}

/// Returns the chance of so many successes in a row. A fraction of a try is the chance that it is made.
fn power(chance: f64, tries: f64) -> f64 {
    let mut whole = tries as u32;
    let mut product = 1.0 - (tries - f64::from(whole)) * (1.0 - chance);
    let mut square = chance;
    while whole > 0 {
        if whole % 2 == 1 {
            product *= square;
        }
        square *= square;
        whole /= 2;
    }
    product
}
