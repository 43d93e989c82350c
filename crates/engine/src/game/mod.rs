//! Games as data. A [`Family`] fixes the cards and the showdown; a [`Game`] adds draws and betting; a
//! [`Setup`] has the chips of one hand.

mod family;
mod position;
mod preset;
mod setup;

pub use family::{Family, Scoop, Showdown};
pub use position::position_name;
pub use preset::Preset;
pub use setup::{MAX_CHIPS, SeatSetup, Setup, SetupError, Stakes};

/// A `Step` is one stage of a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Each player is dealt this many cards, face down.
    Deal(u8),
    /// This many community cards are dealt.
    Board(u8),
    /// A betting round.
    Bet,
    /// Each player may replace up to this many cards.
    Draw(u8),
    /// All players declare high, low or swing at once.
    Declare,
}

/// `Betting` is a betting structure, which limits how much may be bet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Betting {
    NoLimit,
    PotLimit,
    HalfPot,
    /// `cap` is the most bets in a round. Hand histories may have none.
    FixedLimit {
        cap: Option<u32>,
    },
}

impl Betting {
    /// Every structure, fixed-limit with the house's cap.
    pub const ALL: [Self; 4] = [Self::NoLimit, Self::PotLimit, Self::HalfPot, Self::FIXED_LIMIT];

    /// Fixed-limit with the house's cap of four bets.
    pub const FIXED_LIMIT: Self = Self::FixedLimit { cap: Some(4) };

    pub fn name(self) -> &'static str {
        match self {
            Self::NoLimit => "no-limit",
            Self::PotLimit => "pot-limit",
            Self::HalfPot => "half-pot",
            Self::FixedLimit { .. } => "fixed-limit",
        }
    }

    /// Returns the structure with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|betting| betting.name() == name)
    }
}

/// A `GameError` says why a game cannot be dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    #[error("{family} has no draws")]
    NoDraws { family: &'static str },
    #[error("a game of {family} has 1 to {} draws, not {draws}", Game::MAX_DRAWS)]
    DrawCount { family: &'static str, draws: usize },
    #[error("a draw in {family} is of 1 to {held} cards, not {cards}")]
    DrawSize { family: &'static str, held: u8, cards: u8 },
    #[error("the quads scoop is a rule of kkamkkami, not of {family}")]
    NoQuadsScoop { family: &'static str },
}

/// A `Game` holds the rules of one game, without the stakes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Game {
    family: &'static Family,
    betting: Betting,
    showdown: Showdown,
    muck: bool,
    steps: [Step; 2 * Self::MAX_DRAWS + 3],
    step_count: u8,
}

impl Game {
    /// The most draws in a game. With more, a full table could leave a player only cards that they threw
    /// themselves.
    pub const MAX_DRAWS: usize = 4;

    /// Makes a game of `family`. `draws` has the most cards in each draw, and is empty for a game with a board.
    pub fn new(family: &'static Family, draws: &[u8], betting: Betting) -> Result<Self, GameError> {
        let Family { name, hole_cards: held, .. } = *family;
        if !family.has_draws() && !draws.is_empty() {
            return Err(GameError::NoDraws { family: name });
        }
        if family.has_draws() && !(1..=Self::MAX_DRAWS).contains(&draws.len()) {
            return Err(GameError::DrawCount { family: name, draws: draws.len() });
        }
        if let Some(&cards) = draws.iter().find(|cards| !(1..=held).contains(cards)) {
            return Err(GameError::DrawSize { family: name, held, cards });
        }

        let streets = std::iter::once(Step::Deal(held))
            .chain(family.board.iter().map(|&cards| Step::Board(cards)))
            .chain(draws.iter().map(|&cards| Step::Draw(cards)));
        let declare = matches!(family.showdown, Showdown::Declared { .. }).then_some(Step::Declare);
        let steps = [Step::Bet; _];
        let mut game = Self { family, betting, showdown: family.showdown, muck: false, steps, step_count: 0 };
        for step in streets.flat_map(|street| [street, Step::Bet]).chain(declare) {
            game.steps[usize::from(game.step_count)] = step;
            game.step_count += 1;
        }
        Ok(game)
    }

    /// Adds the rule that the best high hand takes the whole pot if it is four of a kind or better.
    pub fn with_quads_scoop(mut self) -> Result<Self, GameError> {
        match &mut self.showdown {
            Showdown::Declared { high: crate::Ranking::High, scoop, .. } => *scoop = Some(Scoop::Quads),
            _ => return Err(GameError::NoQuadsScoop { family: self.family.name }),
        }
        Ok(self)
    }

    /// Sets whether a hand that cannot win stays hidden at showdown.
    #[must_use]
    pub fn with_muck(self, muck: bool) -> Self {
        Self { muck, ..self }
    }

    pub fn family(&self) -> &'static Family {
        self.family
    }

    pub fn betting(&self) -> Betting {
        self.betting
    }

    pub fn showdown(&self) -> Showdown {
        self.showdown
    }

    pub fn muck(&self) -> bool {
        self.muck
    }

    pub fn quads_scoop(&self) -> bool {
        matches!(self.showdown, Showdown::Declared { scoop: Some(Scoop::Quads), .. })
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps[..usize::from(self.step_count)]
    }

    /// Returns the most cards in each draw.
    pub fn draws(&self) -> impl Iterator<Item = u8> {
        self.steps().iter().filter_map(|step| if let Step::Draw(cards) = *step { Some(cards) } else { None })
    }

    /// Returns the number of betting rounds.
    pub fn rounds(&self) -> u8 {
        self.step_count / 2
    }
}
