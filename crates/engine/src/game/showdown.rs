//! The rules that decide who wins a pot.

use crate::Ranking;

/// A `Scoop` is a hand that takes the whole pot, whatever was declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scoop {
    /// The best high hand, if it is four of a kind or better.
    Quads,
    /// A-2-3-4 or J-Q-K-A in four suits. Golfs share the pot.
    Golf,
}

impl Scoop {
    /// Returns its name in a game file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Quads => "quads",
            Self::Golf => "golf",
        }
    }
}

/// A `Showdown` is the rule that decides who wins a pot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Showdown {
    /// The best hand.
    Best(Ranking),
    /// The best declared high and the best declared low, or a swing that wins both ways.
    Declared { high: Ranking, low: Ranking, scoop: Option<Scoop> },
    /// The best hand in each of two rankings, by the cards. If no hand qualifies in one, the other takes all.
    Split { high: Ranking, low: Ranking },
}

impl Showdown {
    /// Returns the game's ranking, or in a split game the high ranking and then the low.
    pub fn rankings(self) -> impl Iterator<Item = Ranking> {
        match self {
            Self::Best(ranking) => [Some(ranking), None],
            Self::Declared { high, low, .. } | Self::Split { high, low } => [Some(high), Some(low)],
        }
        .into_iter()
        .flatten()
    }

    /// Returns the game's ranking, or in a split game the high ranking.
    pub fn ranking(self) -> Ranking {
        let (Self::Best(ranking) | Self::Declared { high: ranking, .. } | Self::Split { high: ranking, .. }) =
            self;
        ranking
    }
}
