//! The equity of each hand of one range against another range.

use itertools::Itertools;

use super::{EquityError, Matchup, WeightedHand, sampled::random_words};
use crate::{Card, CardSet, Cards, Game, HighHand, Ranking, Showdown, Strength, dealing::below};

/// Sums of weights are subtracted from each other, so a share of the range below this counts as none.
const ROUNDING: f64 = 1e-12;

/// A `RangeMatchup` plays each of some hands against one opponent, who holds a range.
///
/// ```
/// use felt_arena_engine::{Card, CardSet, Preset, Range, RangeMatchup};
///
/// let holdem = Preset::named("holdem").unwrap().game();
/// let hands = ["AsKs".parse()?, "3c3d".parse()?];
/// let range = Range::read("QQ, JJ", 2)?.hands_among(CardSet::FULL);
/// let matchup = RangeMatchup::new(&holdem, &hands, &range, &Card::read_all("Kd7h2c9s4d")?)?;
/// assert_eq!(matchup.exact(|_| true)?, [1.0, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RangeMatchup {
    showdown: Showdown,
    /// The weight of each of these is the one that the same hand has in the `range`, if it has two cards.
    hands: Vec<WeightedHand>,
    range: Vec<WeightedHand>,
    /// A solver gives both players the same list, which then needs to be ranked only once.
    has_same_hands: bool,
    hole_cards: usize,
    board: Cards,
    cards_to_come: usize,
    /// The cards that are not on the board.
    stub: Vec<Card>,
}

/// `Totals` are sums for each hand, over the boards so far.
struct Totals<'a> {
    /// The weight of the opponent's hands that it has met, and the part of that which it has won.
    met: Vec<f64>,
    won: Vec<f64>,
    boards: u64,
    keep_going: &'a mut dyn FnMut(u64) -> bool,
}

/// A `Weights` is the weight of some hands of up to two cards: of all of them, and of those with each card.
struct Weights {
    all: f64,
    with_card: [f64; 52],
}

impl Weights {
    #[inline]
    fn add(&mut self, hand: &WeightedHand) {
        self.all += hand.weight;
        for card in hand.cards.iter() {
            self.with_card[usize::from(card.index())] += hand.weight;
        }
    }

    /// Returns the weight of the hands that share no card with this one. `same_hand` is the weight of the hand with both
    /// of its cards, which would otherwise be subtracted twice.
    #[inline]
    fn apart_from(&self, cards: &Cards, same_hand: f64) -> f64 {
        match cards[..] {
            [one, other] => self.all - self.with(one) - self.with(other) + same_hand,
            _ => self.all - self.with(cards[0]),
        }
    }

    fn with(&self, card: Card) -> f64 {
        self.with_card[usize::from(card.index())]
    }
}

impl RangeMatchup {
    /// Checks the cards. The game must [only deal a board](Game::is_board_only), and no weight may be negative.
    pub fn new(
        game: &Game,
        hands: &[Cards],
        range: &[(Cards, f64)],
        board: &[Card],
    ) -> Result<Self, EquityError> {
        let hole_cards = usize::from(Matchup::hole_cards_in(game, 2)?);
        let deck = game.deck().cards(2);
        let cards_to_come =
            game.board_cards().checked_sub(board.len()).ok_or(EquityError::Board(game.board_cards()))?;
        let stub = (deck - set_within(deck, board)?).iter().collect();
        let range = weighted_hands(range.iter().map(|(cards, weight)| (cards, *weight)), hole_cards, deck)?;
        let has_same_hands = hands.iter().map(Cards::set).eq(range.iter().map(|hand| hand.set))
            && hands.iter().all(|cards| cards.len() == hole_cards);
        let mut hands = match has_same_hands {
            true => range.clone(),
            false => weighted_hands(hands.iter().map(|cards| (cards, 0.0)), hole_cards, deck)?,
        };
        if hole_cards == 2 {
            let place = |cards: &Cards| {
                let [one, other] = [cards[0], cards[1]].map(|card| usize::from(card.index()));
                one.max(other) * (one.max(other) - 1) / 2 + one.min(other)
            };
            let mut weights = vec![0.0; 52 * 51 / 2];
            range.iter().for_each(|hand| weights[place(&hand.cards)] += hand.weight);
            hands.iter_mut().for_each(|hand| hand.weight = weights[place(&hand.cards)]);
        }
        let board = board.iter().copied().collect();
        Ok(Self {
            showdown: game.showdown(),
            hands,
            range,
            has_same_hands,
            hole_cards,
            board,
            cards_to_come,
            stub,
        })
    }

    /// Returns each hand's share of the pot over every board. It is NaN for a hand that shares a card with the board,
    /// or with every hand of the range. `keep_going` is told of the work as it is done, and may stop it.
    pub fn exact(&self, keep_going: impl FnMut(u64) -> bool) -> Result<Vec<f64>, EquityError> {
        self.over(self.stub.iter().copied().combinations(self.cards_to_come), keep_going)
    }

    /// Does what [`exact`](Self::exact) does, over this many random boards.
    pub fn sampled(
        &self,
        samples: u32,
        seed: u64,
        keep_going: impl FnMut(u64) -> bool,
    ) -> Result<Vec<f64>, EquityError> {
        let mut words = random_words(seed);
        let mut stub = self.stub.clone();
        let deal = |_| {
            for place in 0..self.cards_to_come {
                let pick = below((stub.len() - place) as u32, &mut words);
                stub.swap(place, place + pick as usize);
            }
            stub[..self.cards_to_come].to_vec()
        };
        let samples = if self.cards_to_come == 0 { 1 } else { samples };
        self.over((0..samples).map(deal), keep_going)
    }

    /// Returns the shares over the boards that end with each of these lists of cards.
    fn over(
        &self,
        endings: impl Iterator<Item = Vec<Card>>,
        mut keep_going: impl FnMut(u64) -> bool,
    ) -> Result<Vec<f64>, EquityError> {
        let zeros = vec![0.0; self.hands.len()];
        let mut totals = Totals { met: zeros.clone(), won: zeros, boards: 0, keep_going: &mut keep_going };
        for ending in endings {
            let board: Cards = self.board.iter().copied().chain(ending).collect();
            match self.showdown {
                Showdown::Best(ranking) if self.hole_cards <= 2 => {
                    self.add_in_order(ranking, &board, &mut totals)
                }
                _ => self.add_pair_by_pair(&board, &mut totals)?,
            }
            totals.boards += 1;
            if !(totals.keep_going)((self.hands.len() + self.range.len()) as u64) {
                return Err(EquityError::Stopped);
            }
        }
        let least = ROUNDING * totals.boards as f64 * self.range.iter().map(|hand| hand.weight).sum::<f64>();
        let share = |(won, met): (f64, f64)| if met > least { (won / met).clamp(0.0, 1.0) } else { f64::NAN };
        Ok(totals.won.into_iter().zip(totals.met).map(share).collect())
    }

    /// Adds one board in a single pass, from the weakest hand up, with a running sum of the range's weaker hands.
    fn add_in_order(&self, ranking: Ranking, board: &Cards, totals: &mut Totals) {
        let hands = ranked_in_order(&self.hands, ranking, board);
        let other_range = (!self.has_same_hands).then(|| ranked_in_order(&self.range, ranking, board));
        let mut unpassed = &other_range.as_ref().unwrap_or(&hands)[..];
        let mut passed = Weights { all: 0.0, with_card: [0.0; 52] };
        let mut pass_below = |passed: &mut Weights, limit: u32| {
            while let [(strength, index), rest @ ..] = unpassed
                && u32::from(strength.0) < limit
            {
                passed.add(&self.range[*index as usize]);
                unpassed = rest;
            }
        };
        for equals in hands.chunk_by(|one, next| one.0 == next.0) {
            // A tie wins half, so a hand wins the mean of what is below it and of what is not above it.
            let strength = u32::from(equals[0].0.0);
            let indexes = || equals.iter().map(|&(_, index)| index as usize);
            pass_below(&mut passed, strength);
            for index in indexes() {
                totals.won[index] += passed.apart_from(&self.hands[index].cards, 0.0) / 2.0;
            }
            pass_below(&mut passed, strength + 1);
            for index in indexes() {
                let hand = &self.hands[index];
                totals.won[index] += passed.apart_from(&hand.cards, hand.weight) / 2.0;
            }
        }
        pass_below(&mut passed, u32::MAX);
        for &(_, index) in &hands {
            let hand = &self.hands[index as usize];
            totals.met[index as usize] += passed.apart_from(&hand.cards, hand.weight);
        }
    }

    /// Adds one board by comparing every two hands, which works for any hands and for split pots.
    fn add_pair_by_pair(&self, board: &Cards, totals: &mut Totals) -> Result<(), EquityError> {
        let on_board = board.set();
        let strengths = |hand: &WeightedHand| {
            let mut strengths = [Strength::NONE; 2];
            for (strength, ranking) in strengths.iter_mut().zip(self.showdown.rankings()) {
                *strength = ranking.strength(&hand.cards, board);
            }
            strengths
        };
        let range = self.range.iter().filter(|hand| !hand.set.intersects(on_board));
        let range = range.map(|hand| (hand, strengths(hand))).collect_vec();
        for (index, hand) in self.hands.iter().enumerate().filter(|(_, hand)| !hand.set.intersects(on_board))
        {
            let own = strengths(hand);
            for &(other, theirs) in range.iter().filter(|(other, _)| !other.set.intersects(hand.set)) {
                totals.met[index] += other.weight;
                totals.won[index] += other.weight * Strength::heads_up_share(own, theirs);
            }
            if !(totals.keep_going)(range.len() as u64) {
                return Err(EquityError::Stopped);
            }
        }
        Ok(())
    }
}

/// Returns the strength and the index of each hand that can go with the board, from the weakest up.
fn ranked_in_order(hands: &[WeightedHand], ranking: Ranking, board: &Cards) -> Vec<(Strength, u32)> {
    let on_board = board.set();
    // Hold'em adds up the board only once.
    let shared = (ranking == Ranking::High).then(|| HighHand::of(board));
    let mut ranked = Vec::with_capacity(hands.len());
    for (index, hand) in (0..).zip(hands).filter(|(_, hand)| !hand.set.intersects(on_board)) {
        let strength = match shared {
            Some(shared) => shared.with_all(&hand.cards).strength(),
            None => ranking.strength(&hand.cards, board),
        };
        ranked.push((strength, index));
    }
    radsort::sort_by_key(&mut ranked, |&(strength, _)| strength.0);
    ranked
}

/// Checks that each hand has this many different cards of the deck.
fn weighted_hands<'a>(
    hands: impl ExactSizeIterator<Item = (&'a Cards, f64)>,
    due: usize,
    deck: CardSet,
) -> Result<Vec<WeightedHand>, EquityError> {
    let mut weighted = Vec::with_capacity(hands.len());
    for (cards, weight) in hands {
        if cards.len() != due {
            return Err(EquityError::HoleCards { cards: cards.len(), due });
        }
        weighted.push(WeightedHand { cards: *cards, set: set_within(deck, cards)?, weight });
    }
    Ok(weighted)
}

/// Returns the cards as a set, after checking that they differ and are in the deck.
#[inline]
fn set_within(deck: CardSet, cards: &[Card]) -> Result<CardSet, EquityError> {
    cards.iter().try_fold(CardSet::EMPTY, |set, &card| match card {
        _ if set.contains(card) => Err(EquityError::Twice(card)),
        _ if !deck.contains(card) => Err(EquityError::NotInDeck(card)),
        _ => Ok(set | CardSet::of(card)),
    })
}
