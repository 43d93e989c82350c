//! The patterns by which a search picks hole cards or a board, such as `AsKd`, `QQ` or `AKs`.

use felt_arena_engine::{Card, Cards, Rank};
use itertools::Itertools;

/// A `CardPattern` names cards or ranks that must be among those held.
pub enum CardPattern {
    Cards(Cards),
    Ranks {
        ranks: Vec<Rank>,
        /// Whether all the held cards must be of one suit, or must not be. `None` allows both.
        suited: Option<bool>,
    },
}

impl CardPattern {
    /// Parses a pattern in upper or lower case, in which a ten may be written as `10`.
    pub fn parse(text: &str) -> Option<Self> {
        let in_card_case = |letter: char| match letter.to_ascii_lowercase() {
            suit @ ('c' | 'd' | 'h' | 's' | 'o') => suit,
            rank => rank.to_ascii_uppercase(),
        };
        let text: String = text.replace("10", "T").replace(' ', "").chars().map(in_card_case).collect();
        if let Ok(cards) = text.parse::<Cards>() {
            let is_possible = !cards.is_empty() && cards.unknown() == 0 && cards.iter().all_unique();
            return is_possible.then_some(Self::Cards(cards));
        }
        let suited = text.ends_with(['s', 'o']).then(|| text.ends_with('s'));
        let symbols = text.strip_suffix(['s', 'o']).unwrap_or(&text).chars();
        let rank = |symbol| Rank::ALL.into_iter().find(|rank| rank.symbol() == symbol);
        let ranks: Vec<Rank> = symbols.map(rank).collect::<Option<_>>()?;
        (1..=Cards::CAPACITY).contains(&ranks.len()).then_some(Self::Ranks { ranks, suited })
    }

    pub fn fits(&self, held: &[Card]) -> bool {
        match self {
            Self::Cards(cards) => cards.iter().all(|card| held.contains(card)),
            Self::Ranks { ranks, suited } => {
                let has_enough = |&rank: &Rank| {
                    let wanted = ranks.iter().filter(|&&other| other == rank).count();
                    held.iter().filter(|card| card.rank() == rank).count() >= wanted
                };
                let is_suited = held.iter().map(|card| card.suit()).all_equal();
                ranks.iter().all(has_enough) && suited.is_none_or(|suited| suited == is_suited)
            }
        }
    }
}
