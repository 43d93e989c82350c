//! Each player's share of the pot, if all stay in to the showdown.
//!
//! A deal's chance is in proportion to the product of its hands' weights, among the deals in which no card
//! appears twice. Counting and sampling both follow that rule.

mod exact;
mod range;
mod sampled;

use range::WeightedHand;
pub use range::{Range, RangeError};

use crate::{Card, CardSet, Cards, Family, Ranking, Showdown, Strength};

/// A `Matchup` holds the players' ranges and the cards that are known.
///
/// ```
/// use felt_arena_engine::{Card, Family, Matchup, Range};
///
/// let ranges = vec![Range::read("AsKs", 2)?, Range::read("QQ", 2)?];
/// let matchup = Matchup::new(Family::named("holdem").unwrap(), ranges, &Card::read_all("Kd7h2c")?, &[])?;
/// assert!(matchup.exact(|_| true)?.shares[0] > 0.9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matchup {
    ranking: Ranking,
    hole_cards: usize,
    board_cards: usize,
    /// The hole cards of each player whose range is a single hand, and no cards for the others.
    holes: Vec<Cards>,
    /// The players with a choice of hands, none of which holds a known card.
    ranges: Vec<(usize, Vec<WeightedHand>)>,
    /// The players who may hold anything.
    random: Vec<usize>,
    board: Cards,
    /// The cards that are not known to be anywhere.
    stub: Vec<Card>,
    /// The number of hands that the ranges name, including repeats.
    named: u64,
}

/// `Equities` are the result of a [`Matchup`].
#[derive(Clone, Debug, PartialEq)]
pub struct Equities {
    /// Each player's mean share of the pot.
    pub shares: Vec<f64>,
    /// The deals that were counted or sampled.
    pub deals: u64,
}

/// An `EquityError` says why a matchup has no equities. Players count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EquityError {
    #[error("{0} has draws, so a hand's worth depends on the play; equity is for games with a board")]
    NoBoard(&'static str),
    #[error("a showdown needs 2 to {most} hands, not {players}")]
    Players { players: usize, most: usize },
    #[error("the board has at most {0} cards")]
    Board(usize),
    #[error("{0} is given twice")]
    Twice(Card),
    #[error("every hand in the range of player {0} holds a card that is elsewhere")]
    Blocked(usize),
    #[error("too many cards are dead to deal every hand and the board")]
    ShortDeck,
    #[error("the ranges need the same cards, so no deal fits them all")]
    NoDeal,
    #[error("the ranges need the same cards, so under one deal in 1,000 fits; widen them, or count exactly")]
    Hopeless,
    #[error("the count was stopped")]
    Stopped,
}

impl Matchup {
    /// Checks that the ranges and the known cards can be dealt together.
    ///
    /// # Panics
    /// If a range was read for another number of hole cards than the family has.
    pub fn new(
        family: &Family,
        ranges: Vec<Range>,
        board: &[Card],
        dead: &[Card],
    ) -> Result<Self, EquityError> {
        let (Showdown::Best(ranking), false) = (family.showdown, family.has_draws()) else {
            return Err(EquityError::NoBoard(family.name));
        };
        let players = ranges.len();
        let hole_cards = usize::from(family.hole_cards);
        assert!(
            ranges.iter().all(|range| range.hole_cards == hole_cards),
            "a range is for another number of hole cards"
        );
        let board_cards = family.board.iter().copied().map(usize::from).sum();
        if !(2..=family.max_seats).contains(&players) {
            return Err(EquityError::Players { players, most: family.max_seats });
        }
        if board.len() > board_cards {
            return Err(EquityError::Board(board_cards));
        }

        let known_hole =
            |range: &Range| if let Some([only]) = range.hands.as_deref() { only.cards } else { Cards::NONE };
        let holes: Vec<Cards> = ranges.iter().map(known_hole).collect();
        let mut known = CardSet::EMPTY;
        for &card in holes.iter().flat_map(|hole| hole.iter()).chain(board).chain(dead) {
            if known.contains(card) {
                return Err(EquityError::Twice(card));
            }
            known |= CardSet::of(card);
        }
        if players * hole_cards + board_cards + dead.len() > Card::ALL.len() {
            return Err(EquityError::ShortDeck);
        }

        let named = ranges.iter().map(|range| range.named).sum();
        let mut listed = Vec::new();
        let mut random = Vec::new();
        for (player, range) in ranges.into_iter().enumerate().filter(|&(player, _)| holes[player].is_empty())
        {
            let Some(mut hands) = range.hands else {
                random.push(player);
                continue;
            };
            hands.retain(|hand| !hand.set.intersects(known));
            if hands.is_empty() {
                return Err(EquityError::Blocked(player));
            }
            listed.push((player, hands));
        }
        let board = board.iter().copied().collect();
        let stub = (CardSet::FULL - known).iter().collect();
        Ok(Self { ranking, hole_cards, board_cards, holes, ranges: listed, random, board, stub, named })
    }

    /// Returns a bound on the number of hands to rank, in an exact count or in this many samples, plus ten for each
    /// hand that the ranges name. It leaves out the samples that are drawn again.
    pub fn work(&self, samples: Option<u32>) -> u64 {
        let deals = samples.map_or_else(|| self.most_deals(), u64::from);
        deals.saturating_mul(self.holes.len() as u64 * self.ranking.lookups()).saturating_add(10 * self.named)
    }
}

/// A `Tally` holds the deal that is being judged, and the shares so far.
struct Tally<'a> {
    ranking: Ranking,
    holes: Vec<Cards>,
    board: Cards,
    strengths: Vec<Strength>,
    won: Vec<f64>,
    deals: u64,
    /// The work done since `keep_going` was last called.
    work: u64,
    keep_going: &'a mut dyn FnMut(u64) -> bool,
}

impl<'a> Tally<'a> {
    /// This much work takes a few tenths of a millisecond.
    const WORK_BETWEEN_REPORTS: u64 = 1 << 14;

    fn new(matchup: &Matchup, keep_going: &'a mut dyn FnMut(u64) -> bool) -> Self {
        let Matchup { ranking, ref holes, board, .. } = *matchup;
        let strengths = vec![Strength(0); holes.len()];
        let won = vec![0.0; holes.len()];
        Self { ranking, holes: holes.clone(), board, strengths, won, deals: 0, work: 0, keep_going }
    }

    fn show_down(&mut self, weight: f64) -> Result<(), EquityError> {
        let mut best = Strength(0);
        for (strength, hole) in self.strengths.iter_mut().zip(&self.holes) {
            *strength = self.ranking.strength(hole, &self.board);
            best = best.max(*strength);
        }
        let share = weight / self.strengths.iter().filter(|&&strength| strength == best).count() as f64;
        for (won, &strength) in self.won.iter_mut().zip(&self.strengths) {
            *won += share * f64::from(u8::from(strength == best));
        }
        self.deals += 1;
        self.spend(self.holes.len() * self.ranking.lookups() as usize)
    }

    fn spend(&mut self, work: usize) -> Result<(), EquityError> {
        self.work += work as u64;
        if self.work >= Self::WORK_BETWEEN_REPORTS && !(self.keep_going)(std::mem::take(&mut self.work)) {
            return Err(EquityError::Stopped);
        }
        Ok(())
    }

    fn finish(self) -> Result<Equities, EquityError> {
        if !(self.keep_going)(self.work) {
            return Err(EquityError::Stopped);
        }
        if self.deals == 0 {
            return Err(EquityError::NoDeal);
        }
        let total: f64 = self.won.iter().sum();
        Ok(Equities { shares: self.won.iter().map(|won| won / total).collect(), deals: self.deals })
    }
}
