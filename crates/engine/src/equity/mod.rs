//! Each player's share of the pot, if all stay in to the showdown.
//!
//! A deal's chance is in proportion to the product of its hands' weights, among the deals in which no card
//! appears twice. Counting and sampling both follow that rule.

mod each_hand;
mod exact;
mod range;
mod sampled;

pub use each_hand::RangeMatchup;
use range::WeightedHand;
pub use range::{Range, RangeError};

use crate::{Betting, Card, CardSet, Cards, Family, Game, Ranking, Showdown, Strength};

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
    showdown: Showdown,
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
    #[error(
        "in this game players get cards later or choose among them; equity is for games that only deal a board"
    )]
    NotBoardOnly,
    #[error("{0} is not in this game's deck")]
    NotInDeck(Card),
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
    #[error("a hand has {due} cards in this game, not {cards}")]
    HoleCards { cards: usize, due: usize },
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
        let game =
            Family::named(family.name).and_then(|family| Game::new(family, &[], Betting::NoLimit).ok());
        Self::in_game(&game.ok_or(EquityError::NoBoard(family.name))?, ranges, board, dead)
    }

    /// Checks that a game has equities for this many players, and returns how many cards each of them holds.
    pub fn hole_cards_in(game: &Game, players: usize) -> Result<u8, EquityError> {
        if game.family().has_draws() {
            return Err(EquityError::NoBoard(game.family().name));
        }
        if !game.is_board_only() {
            return Err(EquityError::NotBoardOnly);
        }
        if !(2..=game.max_seats()).contains(&players) {
            return Err(EquityError::Players { players, most: game.max_seats() });
        }
        Ok(game.final_hole_cards() as u8)
    }

    /// Does what [`new`](Self::new) does, for any game that [only deals a board](Game::is_board_only).
    ///
    /// # Panics
    /// If a range was read for another number of hole cards than the game has.
    pub fn in_game(
        game: &Game,
        ranges: Vec<Range>,
        board: &[Card],
        dead: &[Card],
    ) -> Result<Self, EquityError> {
        let players = ranges.len();
        let hole_cards = usize::from(Self::hole_cards_in(game, players)?);
        assert!(
            ranges.iter().all(|range| range.hole_cards == hole_cards),
            "a range is for another number of hole cards"
        );
        let board_cards = game.board_cards();
        let deck = game.deck().cards(players);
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
            if !deck.contains(card) {
                return Err(EquityError::NotInDeck(card));
            }
            known |= CardSet::of(card);
        }
        if players * hole_cards + board_cards + dead.len() > deck.len() {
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
            hands.retain(|hand| (hand.set - (deck - known)).is_empty());
            if hands.is_empty() {
                return Err(EquityError::Blocked(player));
            }
            listed.push((player, hands));
        }
        let board = board.iter().copied().collect();
        let stub = (deck - known).iter().collect();
        Ok(Self {
            showdown: game.showdown(),
            hole_cards,
            board_cards,
            holes,
            ranges: listed,
            random,
            board,
            stub,
            named,
        })
    }

    /// Returns a bound on the number of hands to rank, in an exact count or in this many samples, plus ten for each
    /// hand that the ranges name. It leaves out the samples that are drawn again.
    pub fn work(&self, samples: Option<u32>) -> u64 {
        let deals = samples.map_or_else(|| self.most_deals(), u64::from);
        deals.saturating_mul(self.work_for_a_deal()).saturating_add(10 * self.named)
    }

    fn work_for_a_deal(&self) -> u64 {
        self.holes.len() as u64 * self.showdown.rankings().map(Ranking::lookups).sum::<u64>()
    }
}

/// A `Tally` holds the deal that is being judged, and the shares so far.
struct Tally<'a> {
    showdown: Showdown,
    work_for_a_deal: usize,
    holes: Vec<Cards>,
    board: Cards,
    /// The strength of each player in the first ranking, and in the second if the pot is split.
    strengths: [Vec<Strength>; 2],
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
        let Matchup { showdown, ref holes, board, .. } = *matchup;
        let work_for_a_deal = matchup.work_for_a_deal() as usize;
        let strengths = [(); 2].map(|()| vec![Strength::NONE; holes.len()]);
        let won = vec![0.0; holes.len()];
        Self {
            showdown,
            work_for_a_deal,
            holes: holes.clone(),
            board,
            strengths,
            won,
            deals: 0,
            work: 0,
            keep_going,
        }
    }

    fn show_down(&mut self, weight: f64) -> Result<(), EquityError> {
        let high = self.rank(0, self.showdown.ranking());
        let low =
            if let Showdown::Split { low, .. } = self.showdown { self.rank(1, low) } else { Strength::NONE };
        match (high, low) {
            // If no hand qualifies at all, they all tie.
            (_, Strength::NONE) => self.pay(0, high, weight),
            (Strength::NONE, _) => self.pay(1, low, weight),
            _ => {
                self.pay(0, high, weight / 2.0);
                self.pay(1, low, weight / 2.0);
            }
        }
        self.deals += 1;
        self.spend(self.work_for_a_deal)
    }

    /// Ranks the hands for one side of the pot, and returns the best strength.
    #[inline]
    fn rank(&mut self, side: usize, ranking: Ranking) -> Strength {
        let mut best = Strength::NONE;
        for (strength, hole) in self.strengths[side].iter_mut().zip(&self.holes) {
            *strength = ranking.strength(hole, &self.board);
            best = best.max(*strength);
        }
        best
    }

    #[inline]
    fn pay(&mut self, side: usize, best: Strength, weight: f64) {
        let strengths = &self.strengths[side];
        let share = weight / strengths.iter().filter(|&&strength| strength == best).count() as f64;
        for (won, &strength) in self.won.iter_mut().zip(strengths) {
            *won += share * f64::from(u8::from(strength == best));
        }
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
