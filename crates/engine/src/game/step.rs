//! The steps of which a hand is made.

use crate::Chips;

/// A `Step` is one stage of a hand. A player draws, discards and turns up only cards that are face down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Each player is dealt this many cards, face down.
    Deal(u8),
    /// This many community cards are dealt.
    Board(u8),
    /// A betting round, by the usual rules.
    Bet,
    /// Each player may replace up to this many cards.
    Draw(u8),
    /// All players declare high, low or swing at once.
    Declare,
    /// Each player is dealt some cards face down, and then at least one face up.
    DealUp { down: u8, up: u8 },
    /// Each player is dealt one card face down. If the deck has too few, one community card is dealt instead.
    DealOrShare,
    /// A betting round with rules of its own.
    BetWith(BetRules),
    /// Each player in turn gives up exactly this many cards, and gets none for them.
    Discard { cards: u8, to: Destination },
    /// Each player in turn shows exactly this many cards, and keeps them face up.
    TurnUp(u8),
}

/// A `Destination` is where the cards of a [`Step::Discard`] go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// Out of play, unseen.
    Muck,
    /// Out of play, face up.
    View,
    /// Among the community cards.
    Board,
}

/// `BetRules` say how one betting round differs from the usual.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BetRules {
    pub opener: Opener,
    /// In fixed-limit, the size of a bet.
    pub size: BetSize,
    /// In fixed-limit, the most bets in the round, in place of the game's cap.
    pub cap: Option<u8>,
}

/// An `Opener` says who acts first in a round. If that player cannot bet, the next to the left does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Opener {
    /// The seat left of the largest blind in the first round, and otherwise left of the button.
    #[default]
    Usual,
    LeftOfButton,
    /// The lowest of the latest up-cards. The ace is high, and suits break ties.
    LowCard,
    /// The highest of the latest up-cards. The ace is low, and suits break ties.
    HighCard,
    /// The best high hand among the up-cards, without straights and flushes.
    HighHand,
    /// The best ace-to-five low among the up-cards.
    LowHand,
}

/// A `BetSize` is the size of the bets of one round of fixed-limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BetSize {
    /// The small bet in the first half of the rounds, rounded up, and then the big bet.
    #[default]
    Usual,
    Small,
    Big,
    /// The big bet if a player who is still in shows a pair, and otherwise the small bet.
    BigOnOpenPair,
    /// This many small bets.
    Times(u8),
}

impl Step {
    pub(crate) fn bet(rules: BetRules) -> Self {
        if rules == BetRules::default() { Self::Bet } else { Self::BetWith(rules) }
    }

    /// Returns the rules of a betting round, or `None` for any other step.
    #[inline]
    pub fn bet_rules(self) -> Option<BetRules> {
        match self {
            Self::Bet => Some(BetRules::default()),
            Self::BetWith(rules) => Some(rules),
            _ => None,
        }
    }

    /// Returns the number of cards that each player is dealt, apart from replacements in a draw.
    pub fn cards_dealt(self) -> u8 {
        match self {
            Self::Deal(cards) => cards,
            Self::DealUp { down, up } => down + up,
            Self::DealOrShare => 1,
            _ => 0,
        }
    }

    /// Returns the most cards that each player chooses from their hand, if the step is such a choice.
    pub fn cards_to_choose(self) -> Option<u8> {
        match self {
            Self::Draw(cards) | Self::Discard { cards, .. } | Self::TurnUp(cards) => Some(cards),
            _ => None,
        }
    }

    /// Returns the number of cards that each player gives up without getting others.
    pub fn cards_given_up(self) -> u8 {
        if let Self::Discard { cards, .. } = self { cards } else { 0 }
    }

    /// Returns how many more of each player's cards are face up after the step.
    pub fn new_up_cards(self) -> u8 {
        if let Self::DealUp { up, .. } | Self::TurnUp(up) = self { up } else { 0 }
    }

    pub(crate) fn is_board_or_bet(self) -> bool {
        matches!(self, Self::Board(_) | Self::Bet | Self::BetWith(_))
    }
}

impl Destination {
    pub const ALL: [Self; 3] = [Self::Muck, Self::View, Self::Board];

    /// Returns its name in a game file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Muck => "muck",
            Self::View => "view",
            Self::Board => "board",
        }
    }
}

impl Opener {
    pub(crate) const ALL: [Self; 6] =
        [Self::Usual, Self::LeftOfButton, Self::LowCard, Self::HighCard, Self::HighHand, Self::LowHand];

    /// Returns its name in a game file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Usual => "usual",
            Self::LeftOfButton => "left-of-button",
            Self::LowCard => "low-card",
            Self::HighCard => "high-card",
            Self::HighHand => "high-hand",
            Self::LowHand => "low-hand",
        }
    }
}

impl BetSize {
    pub(crate) const NAMED: [Self; 4] = [Self::Usual, Self::Small, Self::Big, Self::BigOnOpenPair];

    /// Returns the bet in one of a game's `rounds`, which count from 0.
    pub fn chips(
        self,
        round: u8,
        rounds: u8,
        [small_bet, big_bet]: [Chips; 2],
        has_open_pair: bool,
    ) -> Chips {
        match self {
            Self::Usual if round >= rounds.div_ceil(2) => big_bet,
            Self::BigOnOpenPair if has_open_pair => big_bet,
            Self::Usual | Self::Small | Self::BigOnOpenPair => small_bet,
            Self::Big => big_bet,
            Self::Times(small_bets) => small_bet * Chips::from(small_bets),
        }
    }

    /// Returns how a game file writes it.
    pub fn name(self) -> String {
        match self {
            Self::Usual => "usual".to_owned(),
            Self::Small => "small".to_owned(),
            Self::Big => "big".to_owned(),
            Self::BigOnOpenPair => "big-on-open-pair".to_owned(),
            Self::Times(small_bets) => small_bets.to_string(),
        }
    }
}
