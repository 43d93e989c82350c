//! What the opponents are likely to hold.
//!
//! An opponent's hand is taken to be the best of several random ones: more after each draw, and more for each
//! raise. Only the four basic operations touch a float, so every platform makes the same decisions.

use felt_arena_sdk::{EventKind, SeatState, Showdown, Turn};

/// The random hands that an opponent gains by a draw.
const HANDS_PER_DRAW: f64 = 1.2;
/// The random hands that any raise stands for, and those that it adds for each pot of its size.
const HANDS_PER_RAISE: f64 = 0.4;
const HANDS_PER_POT: f64 = 1.5;
/// Beyond this many pots, a larger raise says no more.
const LARGEST_TELLING_RAISE: f64 = 1.5;
/// What is left of a raise's meaning one round later.
const FADING: f64 = 0.5;

pub struct Field {
    /// The other players who are still in.
    pub opponents: usize,
    /// Whether one of them has bet or raised in this round.
    pub has_raised: bool,
    /// The share of the pot that pays for a call, if all the others call too.
    pub pot_odds: f64,
    /// How many random hands each opponent's is the best of.
    hands_each: f64,
    declares: bool,
}

impl Field {
    pub fn read(turn: &Turn) -> Self {
        let level = turn.bet() + turn.to_call();
        let (mut players, mut final_pot) = (0, turn.pot());
        for seat in turn.seats().iter().filter(|seat| seat.state() != SeatState::Folded) {
            players += 1;
            // What is bet beyond the bot's own stack cannot be won.
            final_pot += (level - seat.bet()).min(seat.stack());
        }
        let opponents = players - 1;

        // A hand with a draw to come is judged as it will be after that draw, and so are the opponents'.
        let draws = turn.rules().draws().len().min(turn.round() + usize::from(turn.max_discards() == 0));
        let (pressure, has_raised) = pressure(turn);
        let declares = matches!(turn.rules().showdown(), Some(Showdown::Declared { .. }));
        // Whoever declares picks the better of two sides.
        let sides = if declares { 1.5 } else { 1.0 };
        // Only one opponent made each raise, but a raise into a crowd is seldom a bluff.
        let believed = 0.5 + 0.5 / opponents as f64;
        Self {
            opponents,
            has_raised,
            pot_odds: turn.to_call() as f64 / final_pot.max(1) as f64,
            hands_each: (1.0 + HANDS_PER_DRAW * draws as f64) * (sides + pressure * believed),
            declares,
        }
    }

    pub fn fair_share(&self) -> f64 {
        1.0 / (self.opponents + 1) as f64
    }

    /// The share of the pot that a hand of this percentile can expect at showdown.
    pub fn share(&self, percentile: f64) -> f64 {
        let beats_one = power(percentile, self.hands_each);
        let for_all = |chance| power(chance, self.opponents as f64);
        if self.declares {
            // Each opponent takes the bot's side half of the time. Its half needs those beaten, and the other
            // half needs them all on its side.
            (for_all(0.5 + beats_one / 2.0) + for_all(beats_one / 2.0)) / 2.0
        } else {
            for_all(beats_one)
        }
    }

    /// The share that a random hand can expect, in a game without declarations.
    pub fn share_by_luck(&self) -> f64 {
        1.0 / (1.0 + self.hands_each * self.opponents as f64)
    }
}

/// The random hands that the opponents' raises stand for, and whether one came in this round.
fn pressure(turn: &Turn) -> (f64, bool) {
    let (mut pressure, mut has_raised, mut pot) = (0.0, false, 0);
    let mut bets = vec![0; turn.seats().len()];
    for round in turn.history().chunk_by(|one, next| one.round() == next.round()) {
        let (age, mut level) = (turn.round().saturating_sub(round[0].round()), 0);
        bets.fill(0);
        for event in round {
            let (bet, amount) = (&mut bets[event.seat()], event.amount());
            if event.kind() == EventKind::Raise && event.seat() != turn.seat() {
                let pots = (amount - level) as f64 / (pot + level - *bet).max(1) as f64;
                let hands = HANDS_PER_RAISE + HANDS_PER_POT * pots.min(LARGEST_TELLING_RAISE);
                pressure += hands * power(FADING, age as f64);
                has_raised |= age == 0;
            }
            let added = match event.kind() {
                EventKind::Blind | EventKind::Call => amount,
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
    (pressure, has_raised)
}

/// The chance of so many successes in a row. A fraction of a try is the chance that it is made.
fn power(chance: f64, tries: f64) -> f64 {
    let mut whole = tries as u32;
    let (mut product, mut square) = (1.0 - (tries - f64::from(whole)) * (1.0 - chance), chance);
    while whole > 0 {
        if whole % 2 == 1 {
            product *= square;
        }
        (square, whole) = (square * square, whole / 2);
    }
    product
}
