//! A ranking as a game file gives it: an order of hands, the cards that play, and a qualifier.

use super::{
    Category, HighHand, Ranking, Strength, badugi,
    high_order::{HighOrder, MadeHand, Pattern},
    names, tables,
};
use crate::{Card, Cards, Rank, Suit};

/// An `Order` compares hands of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    High(HighOrder),
    AceToFive,
    DeuceToSeven,
    Badugi,
    /// The lowest badugi, with the ace as the highest card.
    BadugiAcesHigh,
    BadugiHigh,
}

/// A `Qualifier` is the worst hand that can win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Qualifier {
    /// A high hand of this category, led by this rank.
    AtLeast(Pattern, Rank),
    /// A low hand whose cards all play, with no pair, and none above this rank.
    AtMost(Rank),
}

/// A `RankingRule` is any ranking that a game file can describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RankingRule {
    pub(crate) order: Order,
    pub(crate) hole_cards: Option<u8>,
    pub(crate) qualifier: Option<Qualifier>,
}

/// A `Scored` is the strength of a hand, with the cards that make it.
type Scored = (Strength, Cards);

impl Order {
    /// These are all the orders but the high one, which takes more keys.
    pub const FIXED: [Self; 5] =
        [Self::AceToFive, Self::DeuceToSeven, Self::Badugi, Self::BadugiAcesHigh, Self::BadugiHigh];

    pub fn name(self) -> &'static str {
        match self {
            Self::High(_) => "high",
            Self::AceToFive => "ace-to-five",
            Self::DeuceToSeven => "deuce-to-seven",
            Self::Badugi => "badugi",
            Self::BadugiAcesHigh => "badugi-aces-high",
            Self::BadugiHigh => "badugi-high",
        }
    }

    pub fn size(self) -> u8 {
        match self {
            Self::High(order) => order.size,
            Self::AceToFive | Self::DeuceToSeven => 5,
            Self::Badugi | Self::BadugiAcesHigh | Self::BadugiHigh => 4,
        }
    }

    pub fn has_low_aces(self) -> bool {
        matches!(self, Self::AceToFive | Self::Badugi)
    }
}

impl RankingRule {
    /// Returns the name that a game file has for the order of hands, such as `high` or `ace-to-five`.
    pub fn order_name(&self) -> &'static str {
        self.order.name()
    }

    /// Returns the number of cards in a hand.
    pub fn hand_size(&self) -> u8 {
        self.order.size()
    }

    /// Returns exactly how many of a player's own cards play. It is `None` if any do, with any of the board.
    pub fn hole_cards(&self) -> Option<u8> {
        self.hole_cards
    }

    /// Returns the categories of a high ranking as a game file names them, best first. Other rankings have none.
    pub fn categories(&self) -> Vec<String> {
        let Order::High(order) = self.order else { return Vec::new() };
        order.patterns().iter().map(|pattern| pattern.name(order.size)).collect()
    }

    /// Returns the qualifier as a game file has it, such as `8` or `pair of 9`.
    pub fn qualifier(&self) -> Option<String> {
        Some(match self.qualifier? {
            Qualifier::AtMost(rank) => rank.symbol().to_string(),
            Qualifier::AtLeast(pattern, Rank::Two) => pattern.name(self.hand_size()),
            Qualifier::AtLeast(pattern, rank) => {
                format!("{} of {}", pattern.name(self.hand_size()), rank.symbol())
            }
        })
    }

    /// Returns the ranking for this rule, where a player ends with these numbers of cards. A ranking with tables is
    /// faster, so it is chosen if it ranks the same.
    pub(crate) fn to_ranking(self, hole: u8, fewest_on_board: u8, most_on_board: u8) -> Ranking {
        let takes_the_cards = |ranking: &Ranking| match ranking {
            Ranking::High => hole + most_on_board <= 7,
            Ranking::Omaha => true,
            Ranking::AceToFive | Ranking::DeuceToSeven => {
                hole + fewest_on_board == 5 && fewest_on_board == most_on_board
            }
            _ => hole == 4 && most_on_board == 0,
        };
        let mut with_tables = Ranking::WITH_TABLES.into_iter().filter(takes_the_cards);
        with_tables.find(|ranking| ranking.rule() == self).unwrap_or(Ranking::Described(self))
    }

    pub(super) fn strength(&self, hole: &[Card], board: &[Card]) -> Strength {
        match (self.order, self.hole_cards) {
            (Order::High(order), None) => {
                self.high_strength(order, order.best(hole.iter().chain(board).copied().collect()))
            }
            (Order::AceToFive, None) if let Some(cards) = five_lowest_ranks(hole, board) => {
                let qualifies = self.is_low_enough(cards[4].rank());
                if qualifies { self.strength_of_hand(&cards) } else { Strength::NONE }
            }
            _ => self.best_choice(hole, board).0,
        }
    }

    pub(super) fn name(&self, hole: &[Card], board: &[Card]) -> String {
        let (strength, cards) = self.best_choice(hole, board);
        match self.order {
            _ if strength == Strength::NONE => "no qualifying hand".to_owned(),
            Order::High(order) => names::described_high(order.best(cards.set()), order.size),
            Order::AceToFive => Ranking::AceToFive.name(&cards, &[]),
            Order::DeuceToSeven => Ranking::DeuceToSeven.name(&cards, &[]),
            Order::Badugi => Ranking::BadugiLow.name(&cards, &[]),
            Order::BadugiHigh => Ranking::BadugiHigh.name(&cards, &[]),
            Order::BadugiAcesHigh => names::badugi_aces_high(badugi::best_with_aces_high(&cards).1),
        }
    }

    /// Tries every choice of cards that the rule allows.
    fn best_choice(&self, hole: &[Card], board: &[Card]) -> Scored {
        let size = usize::from(self.hand_size());
        let mut best = (Strength::NONE, Cards::NONE);
        let mut keep_best = |cards: Cards| {
            let strength = self.strength_of_hand(&cards);
            if strength > best.0 {
                best = (strength, cards);
            }
        };
        // Leaving out the cards that no qualifying low can hold saves most of the choices.
        let may_play = |card: &Card| self.is_low_enough(card.rank());
        let mut playable = [Card::ALL[0]; 2 * Cards::CAPACITY];
        let cards = hole.iter().chain(board).copied().filter(may_play);
        let count = playable.iter_mut().zip(cards).map(|(slot, card)| *slot = card).count();
        match self.hole_cards.map(usize::from) {
            None => for_each_choice(Cards::NONE, &playable[..count], size, &mut keep_best),
            Some(own) => {
                let (hole, board) =
                    playable[..count].split_at(hole.iter().copied().filter(may_play).count().min(count));
                for_each_choice(Cards::NONE, hole, own, &mut |chosen| {
                    for_each_choice(chosen, board, size - own, &mut keep_best);
                });
            }
        }
        best
    }

    fn is_low_enough(&self, rank: Rank) -> bool {
        let aces_low = self.order.has_low_aces();
        !matches!(self.qualifier, Some(Qualifier::AtMost(top)) if rank.height(aces_low) > top.height(aces_low))
    }

    /// Ranks exactly one hand's cards, none of which is above a low's qualifier.
    fn strength_of_hand(&self, cards: &Cards) -> Strength {
        let five_card_low = |strength: Strength, scores: &[u32]| {
            (strength, Category::of_score(scores[usize::from(strength.0) - 1]) == Category::HighCard)
        };
        let badugi = |(strength, playing): (Strength, u16)| (strength, playing.count_ones() == 4);
        let (strength, is_complete) = match self.order {
            Order::High(order) => return self.high_strength(order, order.best(cards.set())),
            Order::AceToFive => five_card_low(HighHand::of(cards).ace_to_five(), &tables::LOWBALL_SCORES),
            Order::DeuceToSeven => five_card_low(HighHand::of(cards).deuce_to_seven(), &tables::DEUCE_SCORES),
            Order::Badugi => badugi(badugi::best(&tables::BADUGI_LOW, cards)),
            Order::BadugiAcesHigh => badugi(badugi::best_with_aces_high(cards)),
            Order::BadugiHigh => badugi(badugi::best(&tables::BADUGI_HIGH, cards)),
        };
        if is_complete || self.qualifier.is_none() { strength } else { Strength::NONE }
    }

    fn high_strength(&self, order: HighOrder, made: MadeHand) -> Strength {
        let strength = order.strength(made);
        match self.qualifier {
            Some(Qualifier::AtLeast(pattern, rank))
                if strength < order.strength(MadeHand { pattern, ranks: [rank as u8, 0, 0, 0, 0] }) =>
            {
                Strength::NONE
            }
            _ => strength,
        }
    }
}

/// Returns a card of each of the five lowest ranks, from the ace up, if there are five. No other choice makes as good an
/// ace-to-five low.
fn five_lowest_ranks(hole: &[Card], board: &[Card]) -> Option<Cards> {
    let mut heights =
        hole.iter().chain(board).fold(0u16, |heights, card| heights | 1 << card.rank().height(true));
    let next_lowest = |_| {
        let height = heights.trailing_zeros() as usize;
        heights &= heights.checked_sub(1)?;
        // Suits do not count in this low.
        Some(Card::new(Rank::ALL[(height + 12) % 13], Suit::Clubs))
    };
    (0..5).map(next_lowest).collect()
}

/// Calls `each` with `chosen` and every `count` of the `cards`.
fn for_each_choice(chosen: Cards, cards: &[Card], count: usize, each: &mut dyn FnMut(Cards)) {
    if count == 0 {
        return each(chosen);
    }
    for first in 0..(cards.len() + 1).saturating_sub(count) {
        let mut more = chosen;
        more.push(cards[first]);
        for_each_choice(more, &cards[first + 1..], count - 1, each);
    }
}
