//! Each player's share of the pot, if all stay in to the showdown.
//!
//! A deal's chance is in proportion to the product of its hands' weights, among the deals in which no card
//! appears twice. Counting and sampling both follow that rule.

mod exact;
mod range;
mod sampled;

use range::Holding;
pub use range::{Range, RangeError};

use crate::{Card, CardSet, Cards, Family, Ranking, Showdown, Strength};

/// Players, their ranges, and the cards that are known.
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
    /// The hands that are sure, and no cards for the other players.
    holes: Vec<Cards>,
    /// The players with a choice of hands, none of which holds a known card.
    ranges: Vec<(usize, Vec<Holding>)>,
    /// The players who may hold anything.
    random: Vec<usize>,
    board: Cards,
    /// The cards that are not known to be anywhere.
    stub: Vec<Card>,
    named: u64,
}

/// What a matchup comes to.
#[derive(Clone, Debug, PartialEq)]
pub struct Equities {
    /// Each player's mean share of the pot.
    pub shares: Vec<f64>,
    /// The deals that were counted or sampled.
    pub deals: u64,
}

/// Why a matchup has no equities. Players count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EquityError {
    #[error("{0} has draws, so a hand's worth depends on the play; equity is for games with a board")]
    NoBoard(&'static str),
    #[error("a showdown is of 2 to {most} hands, not {players}")]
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
        let (players, hole_cards) = (ranges.len(), usize::from(family.hole_cards));
        assert!(ranges.iter().all(|range| range.hole_cards == hole_cards), "a range is of another family");
        let board_cards = family.board.iter().copied().map(usize::from).sum();
        if !(2..=family.max_seats).contains(&players) {
            return Err(EquityError::Players { players, most: family.max_seats });
        }
        if board.len() > board_cards {
            return Err(EquityError::Board(board_cards));
        }

        let sure =
            |range: &Range| if let Some([only]) = range.hands.as_deref() { only.cards } else { Cards::NONE };
        let holes: Vec<Cards> = ranges.iter().map(sure).collect();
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
        let (mut listed, mut random) = (Vec::new(), Vec::new());
        for (player, range) in ranges.into_iter().enumerate().filter(|&(player, _)| holes[player].is_empty())
        {
            let Some(mut hands) = range.hands else {
                random.push(player);
                continue;
            };
            hands.retain(|hand| !hand.set.meets(known));
            if hands.is_empty() {
                return Err(EquityError::Blocked(player));
            }
            listed.push((player, hands));
        }
        let (board, stub) = (board.iter().copied().collect(), (CardSet::FULL - known).iter().collect());
        Ok(Self { ranking, hole_cards, board_cards, holes, ranges: listed, random, board, stub, named })
    }

    /// A bound on the hands to rank, in an exact count or in so many samples, plus ten for each hand that the
    /// ranges name. It leaves out the samples that are drawn again.
    pub fn work(&self, samples: Option<u32>) -> u64 {
        let deals = samples.map_or_else(|| self.most_deals(), u64::from);
        deals
            .saturating_mul(self.holes.len() as u64 * self.ranking.look_ups())
            .saturating_add(10 * self.named)
    }
}

/// The deal under way, and the shares so far.
struct Tally<'a> {
    ranking: Ranking,
    holes: Vec<Cards>,
    board: Cards,
    strengths: Vec<Strength>,
    won: Vec<f64>,
    deals: u64,
    /// The work since `go_on` was last asked.
    work: u64,
    go_on: &'a mut dyn FnMut(u64) -> bool,
}

impl<'a> Tally<'a> {
    /// Some tenths of a millisecond.
    const WORK_BETWEEN_ASKING: u64 = 1 << 14;

    fn new(of: &Matchup, go_on: &'a mut dyn FnMut(u64) -> bool) -> Self {
        let (strengths, won) = (vec![Strength(0); of.holes.len()], vec![0.0; of.holes.len()]);
        let (ranking, holes, board) = (of.ranking, of.holes.clone(), of.board);
        Self { ranking, holes, board, strengths, won, deals: 0, work: 0, go_on }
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
        self.spend(self.holes.len() * self.ranking.look_ups() as usize)
    }

    fn spend(&mut self, work: usize) -> Result<(), EquityError> {
        self.work += work as u64;
        if self.work >= Self::WORK_BETWEEN_ASKING && !(self.go_on)(std::mem::take(&mut self.work)) {
            return Err(EquityError::Stopped);
        }
        Ok(())
    }

    fn finish(self) -> Result<Equities, EquityError> {
        if !(self.go_on)(self.work) {
            return Err(EquityError::Stopped);
        }
        if self.deals == 0 {
            return Err(EquityError::NoDeal);
        }
        let total: f64 = self.won.iter().sum();
        Ok(Equities { shares: self.won.iter().map(|won| won / total).collect(), deals: self.deals })
    }
}
