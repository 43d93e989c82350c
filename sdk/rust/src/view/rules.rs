//! The rules of a match's game.

use std::sync::OnceLock;

use felt_arena_engine::{Family, seat_name};
use felt_arena_proto::v1;

use crate::{Chips, Game, Scoop, Showdown, engine};

/// `Rules` describe the game and the stakes. A forced bet that the game lacks is 0. In a tournament the stakes are
/// those of the first level.
#[derive(Clone, Debug)]
pub struct Rules {
    rules: v1::Rules,
    draws: Vec<usize>,
    showdown: Option<Showdown>,
    mix: Vec<Rules>,
    /// This is read from the message when it is first asked for.
    description: OnceLock<Option<Game>>,
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        // A ruling leaves out the description of a game that its name describes.
        let bare =
            |rules: &Self| v1::Rules { description: rules.own_description().cloned(), ..rules.to_message() };
        bare(self) == bare(other)
    }
}

/// `Betting` is a betting structure, which limits how much may be bet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Betting {
    /// Up to the whole stack.
    NoLimit,
    /// Up to the pot after calling.
    PotLimit,
    /// Up to half of the pot after calling.
    HalfPot,
    /// Bets of a fixed size.
    FixedLimit,
    /// A structure that is newer than this SDK.
    Unknown,
}

impl Rules {
    pub(crate) fn new(rules: v1::Rules) -> Self {
        let mut showdown = Family::named(&rules.family).map(|family| family.showdown);
        if let Some(Showdown::Declared { scoop, .. }) = &mut showdown
            && rules.quads_scoop
        {
            *scoop = Some(Scoop::Quads);
        }
        let draws = rules.draws.iter().map(|&cards| cards as usize).collect();
        let mix = rules.mix.iter().cloned().map(Self::new).collect();
        Self { draws, showdown, mix, description: OnceLock::new(), rules }
    }

    /// Returns the rules of the game with this index in a mixed game, or these rules if the game is not mixed.
    pub(super) fn of_game(&self, index: usize) -> &Self {
        self.mix.get(index).unwrap_or(self)
    }

    /// Returns whether a hand has blinds. In a tournament, a level may bring them to a game that began with none.
    pub(super) fn has_blinds(&self, seats: usize, history: &[super::Event]) -> bool {
        let is_big_blind =
            |event: &super::Event| event.kind() == super::EventKind::Blind && event.seat() + 1 < seats;
        // A spot's file that names no forced bets is taken to have blinds.
        self.big_blind() > 0 || self.ante() == 0 || history.iter().any(is_big_blind)
    }

    /// Returns a seat's position, or "?" for one that the table does not have, as may be in a spot's file.
    pub(super) fn position(&self, seat: usize, seats: usize, history: &[super::Event]) -> &'static str {
        let is_at_table = seat < seats && seats <= felt_arena_engine::MAX_SEATS;
        if is_at_table { seat_name(seat, seats, self.has_blinds(seats, history)) } else { "?" }
    }

    /// Returns the referee's description, for a game that its family's name does not describe.
    pub(super) fn own_description(&self) -> Option<&v1::Description> {
        self.rules.description.as_ref().filter(|_| self.showdown.is_none())
    }

    /// Returns the game's deck, steps and showdown. It is `None` for a mixed game, and for a game that is newer than
    /// this SDK.
    pub fn description(&self) -> Option<&Game> {
        self.description.get_or_init(|| engine::game_of(&self.rules).ok()).as_ref()
    }

    /// Returns the game as [`engine`] takes it: a preset's name, or the text of a game file.
    pub fn game_file(&self) -> &str {
        self.rules.description.as_ref().map_or(&self.rules.game, |description| &description.file)
    }

    /// Returns the games of a mixed game. A turn's [`rules`](crate::Turn::rules) are those of its own game.
    pub fn mix(&self) -> &[Self] {
        &self.mix
    }

    /// Returns how many hands of a table each game of a mixed game is played for.
    pub fn hands_each(&self) -> usize {
        self.rules.hands_each as usize
    }

    pub(crate) fn to_message(&self) -> v1::Rules {
        self.rules.clone()
    }

    /// Returns the game, as in `arena.yaml`: `holdem-limit`, `kkamkkami-2`.
    pub fn game(&self) -> &str {
        &self.rules.game
    }

    /// Returns the family, which fixes the cards dealt and how hands rank: `holdem`, `kkamkkami`. A game of no
    /// family has its own name.
    pub fn family(&self) -> &str {
        &self.rules.family
    }

    /// Returns the rankings that decide a pot. It is `None` if there is no [`description`](Self::description).
    pub fn showdown(&self) -> Option<Showdown> {
        self.showdown.or_else(|| self.description().map(Game::showdown))
    }

    /// Returns how much may be bet.
    pub fn betting(&self) -> Betting {
        match self.rules.betting() {
            v1::Betting::NoLimit => Betting::NoLimit,
            v1::Betting::PotLimit => Betting::PotLimit,
            v1::Betting::HalfPot => Betting::HalfPot,
            v1::Betting::FixedLimit => Betting::FixedLimit,
            v1::Betting::Unspecified => Betting::Unknown,
        }
    }

    /// Returns the seats at a table. In ring games and tournaments some may be empty: see
    /// [`Turn::seats`](crate::Turn::seats).
    pub fn seats(&self) -> usize {
        self.rules.seats as usize
    }

    /// Returns the chips with which each player starts each hand of a ladder, or a tournament. In a ring game, the
    /// bot's usual buy-in.
    pub fn stack(&self) -> Chips {
        self.rules.stack
    }

    /// Returns the small blind.
    pub fn small_blind(&self) -> Chips {
        self.rules.small_blind
    }

    /// Returns the big blind.
    pub fn big_blind(&self) -> Chips {
        self.rules.big_blind
    }

    /// Returns the straddle, which is a live third blind.
    pub fn straddle(&self) -> Chips {
        self.rules.straddle
    }

    /// Returns what every player pays before each hand.
    pub fn ante(&self) -> Chips {
        self.rules.ante
    }

    /// Returns what the big blind pays for the whole table.
    pub fn big_blind_ante(&self) -> Chips {
        self.rules.big_blind_ante
    }

    /// Returns what the worst up-card posts to open the first round.
    pub fn bring_in(&self) -> Chips {
        self.rules.bring_in
    }

    /// Returns the live blind that the button posts, in a game with no other blinds.
    pub fn button_blind(&self) -> Chips {
        self.rules.button_blind
    }

    /// Returns the bet of the later rounds of fixed-limit, or 0 in other games.
    pub fn big_bet(&self) -> Chips {
        self.rules.big_bet
    }

    /// Returns the smallest bet, which in fixed-limit is the small bet.
    pub fn min_bet(&self) -> Chips {
        self.rules.min_bet
    }

    /// Returns the most bets in a round of fixed-limit, or 0 in other games.
    pub fn cap(&self) -> usize {
        self.rules.cap as usize
    }

    /// Returns the most cards that may be thrown in each draw.
    pub fn draws(&self) -> &[usize] {
        &self.draws
    }

    /// Returns whether a hand that cannot win stays hidden at showdown.
    pub fn muck(&self) -> bool {
        self.rules.muck
    }

    /// Returns whether four of a kind or better gives the whole pot to the best high hand.
    pub fn quads_scoop(&self) -> bool {
        self.rules.quads_scoop
    }
}
