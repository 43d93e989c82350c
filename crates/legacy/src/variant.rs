//! The kinds of poker that the two protocols can express, whatever their betting and stakes.

use felt_arena_engine::{Game, Preset};

/// A `Variant` fixes the cards, the order of play and the showdown. MIT's bots know only hold'em.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    #[default]
    Holdem,
    Kuhn,
    Leduc,
}

impl Variant {
    const ALL: [Self; 3] = [Self::Holdem, Self::Kuhn, Self::Leduc];

    /// Returns the name of the variant's preset.
    pub fn name(self) -> &'static str {
        match self {
            Self::Holdem => "holdem",
            Self::Kuhn => "kuhn",
            Self::Leduc => "leduc",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|variant| variant.name() == name)
    }

    /// Returns the variant that a game is, under whatever name.
    pub(crate) fn of(game: &Game) -> Option<Self> {
        Self::ALL.into_iter().find(|variant| {
            let usual = variant.rules();
            (usual.deck(), usual.steps(), usual.showdown()) == (game.deck(), game.steps(), game.showdown())
        })
    }

    /// Returns the rules of the variant's preset.
    pub(crate) fn rules(self) -> Game {
        Preset::named(self.name()).expect("each variant is a preset").game()
    }

    /// Returns what the variant is called in a sentence.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Holdem => "hold'em",
            Self::Kuhn => "Kuhn poker",
            Self::Leduc => "Leduc hold'em",
        }
    }

    /// Returns how many cards are dealt to the board before each betting round.
    pub(crate) fn board_cards(self) -> &'static [usize] {
        match self {
            Self::Holdem => &[0, 3, 1, 1],
            Self::Kuhn => &[0],
            Self::Leduc => &[0, 1],
        }
    }
}
