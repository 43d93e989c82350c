//! Games as data. A [`Game`] has the deck, the steps, the betting and the showdown, and a [`Setup`] has the chips of one
//! hand.

mod betting;
mod deck_rule;
mod family;
mod position;
mod setup;
mod showdown;
mod step;
mod words;

pub use betting::Betting;
pub use deck_rule::DeckRule;
pub use family::Family;
pub use position::{position_name, seat_name};
pub use setup::{MAX_CHIPS, SeatSetup, Setup, SetupError, Stakes};
pub use showdown::{Scoop, Showdown};
pub use step::{BetRules, BetSize, Destination, Opener, Step};

use crate::{Event, Ranking};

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
    #[error("only the draws of the draw presets can be changed at the table")]
    FixedDraws,
    #[error("an open pair doubles the bet only in fixed-limit, in a second round in which two cards are up")]
    NoOpenPair,
}

/// A `Game` holds the rules of one game, without the stakes. It prints as a game file of one line, and reads from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Game {
    family: &'static Family,
    deck: DeckRule,
    betting: Betting,
    showdown: Showdown,
    muck: bool,
    max_seats: u8,
    steps: [Step; Self::MAX_STEPS],
    step_count: u8,
    rounds: u8,
}

impl Game {
    /// The most draws in a game of a [`Family`]. With more, a full table could leave a player only cards that they threw
    /// themselves.
    pub const MAX_DRAWS: usize = 4;

    /// The most steps in a game.
    pub const MAX_STEPS: usize = 24;

    /// Makes a game of `family`. `draws` has the most cards in each draw, and is empty for a game with a board.
    pub fn new(family: &'static Family, draws: &[u8], betting: Betting) -> Result<Self, GameError> {
        let Family { name, hole_cards: held, .. } = *family;
        if family.is_none() {
            return Err(GameError::FixedDraws);
        }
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
        let steps = streets.flat_map(|street| [street, Step::Bet]).chain(declare);
        Ok(Self {
            family,
            ..Self::from_parts(DeckRule::FULL, steps, betting, family.showdown, family.max_seats)
        })
    }

    /// Makes a game of no family. The parts must have been checked.
    pub(crate) fn from_parts(
        deck: DeckRule,
        steps: impl IntoIterator<Item = Step>,
        betting: Betting,
        showdown: Showdown,
        max_seats: usize,
    ) -> Self {
        let mut game = Self {
            family: Family::none(),
            deck,
            betting,
            showdown,
            muck: false,
            max_seats: max_seats as u8,
            steps: [Step::Bet; _],
            step_count: 0,
            rounds: 0,
        };
        for step in steps {
            game.steps[usize::from(game.step_count)] = step;
            game.step_count += 1;
            game.rounds += u8::from(step.bet_rules().is_some());
        }
        game
    }

    /// Gives the game the family whose cards and showdown it has, if there is one.
    pub(crate) fn with_its_family(self) -> Self {
        let draws: Vec<u8> = self.draws().collect();
        let fits = |family: &&'static Family| {
            let Ok(mut usual) = Self::new(family, &draws, self.betting) else { return false };
            if self.quads_scoop() {
                usual = usual.with_quads_scoop().unwrap_or(usual);
            }
            self.max_seats <= usual.max_seats && Self { family, max_seats: usual.max_seats, ..self } == usual
        };
        Self { family: Family::all().iter().find(fits).unwrap_or(Family::none()), ..self }
    }

    /// Returns the same game with other draws. Only a game of a [`Family`] can have them changed.
    pub fn with_draws(self, draws: &[u8]) -> Result<Self, GameError> {
        if self.draws().eq(draws.iter().copied()) {
            return Ok(self);
        }
        let Self { showdown, muck, max_seats, .. } = self;
        Ok(Self { showdown, muck, max_seats, ..Self::new(self.family, draws, self.betting)? })
    }

    /// Returns the same game under another structure. Outside fixed-limit, the rounds lose their sizes and caps.
    #[must_use]
    pub fn with_betting(mut self, betting: Betting) -> Self {
        if !matches!(betting, Betting::FixedLimit { .. }) {
            for step in &mut self.steps {
                if let Step::BetWith(BetRules { opener, .. }) = *step {
                    *step = Step::bet(BetRules { opener, ..BetRules::default() });
                }
            }
        }
        Self { betting, ..self }
    }

    /// Adds the rule that the best high hand takes the whole pot if it is four of a kind or better.
    pub fn with_quads_scoop(mut self) -> Result<Self, GameError> {
        match &mut self.showdown {
            Showdown::Declared { high: Ranking::High, scoop, .. } => *scoop = Some(Scoop::Quads),
            _ => return Err(GameError::NoQuadsScoop { family: self.family.name }),
        }
        Ok(self)
    }

    /// Adds the rule of stud that the second round is played for the big bet if anyone shows a pair.
    pub fn with_open_pair(mut self) -> Result<Self, GameError> {
        let mut bets = self.steps().iter().enumerate().filter_map(|(at, step)| Some((at, step.bet_rules()?)));
        let (at, rules) = bets.nth(1).ok_or(GameError::NoOpenPair)?;
        let up_cards: u8 = self.steps[..at].iter().map(|step| step.new_up_cards()).sum();
        if up_cards != 2 || !matches!(self.betting, Betting::FixedLimit { .. }) {
            return Err(GameError::NoOpenPair);
        }
        self.steps[at] = Step::bet(BetRules { size: BetSize::BigOnOpenPair, ..rules });
        Ok(self)
    }

    /// Sets whether a hand that cannot win stays hidden at showdown.
    #[must_use]
    pub fn with_muck(self, muck: bool) -> Self {
        Self { muck, ..self }
    }

    /// Returns the game's family. For most games of a game file that is [`Family::none`], which says nothing of them.
    pub fn family(&self) -> &'static Family {
        self.family
    }

    pub fn deck(&self) -> DeckRule {
        self.deck
    }

    pub fn max_seats(&self) -> usize {
        self.max_seats.into()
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
        self.rounds
    }

    /// Returns the steps of a betting round: those since the round before it, and its betting.
    pub fn steps_of_round(&self, round: u8) -> &[Step] {
        self.steps().split_inclusive(|step| step.bet_rules().is_some()).nth(round.into()).unwrap_or_default()
    }

    /// Returns the number of cards that a player holds at the showdown, unless a last card has to be shared.
    pub fn final_hole_cards(&self) -> usize {
        let dealt: u8 = self.steps().iter().map(|step| step.cards_dealt()).sum();
        (dealt - self.steps().iter().map(|step| step.cards_given_up()).sum::<u8>()).into()
    }

    /// Returns the number of cards that are dealt to the board. Players' discards and a shared card may join them.
    pub fn board_cards(&self) -> usize {
        self.steps().iter().map(|step| if let Step::Board(cards) = *step { cards.into() } else { 0 }).sum()
    }

    /// Returns whether the players get all their cards face down at the start, and then only bet while a board is dealt.
    pub fn is_board_only(&self) -> bool {
        matches!(self.steps(), [Step::Deal(_), rest @ ..] if rest.iter().all(|step| step.is_board_or_bet()))
    }

    /// Returns whether any player's cards are ever face up before the showdown.
    pub fn has_up_cards(&self) -> bool {
        self.steps().iter().any(|step| step.new_up_cards() > 0)
    }

    /// Returns whether the first round is opened by the worst up-card. Such a game has a bring-in in place of blinds.
    pub fn has_bring_in(&self) -> bool {
        let first = self.steps().iter().find_map(|step| step.bet_rules());
        first.is_some_and(|rules| matches!(rules.opener, Opener::LowCard | Opener::HighCard))
    }

    /// Returns the step of a player's next choice of cards, after this many `earlier` choices.
    pub fn choice(&self, earlier: usize) -> Option<Step> {
        self.steps().iter().copied().filter(|step| step.cards_to_choose().is_some()).nth(earlier)
    }

    /// Returns the step in which the [`Event::Discard`] at this index of a hand's events was made: a draw, a discard, or
    /// the turning up of cards. It is `None` for any other event.
    pub fn step_of_choice(&self, events: &[Event], index: usize) -> Option<Step> {
        let Event::Discard { seat, .. } = *events.get(index)? else { return None };
        let is_own = |event: &&Event| matches!(event, Event::Discard { seat: other, .. } if *other == seat);
        self.choice(events[..index].iter().filter(is_own).count())
    }

    /// Returns whether the event at this index is the second half of a choice of cards. It then only says that the cards
    /// of the [`Event::Discard`] before it were turned up, or went to the board.
    pub fn completes_choice(&self, events: &[Event], index: usize) -> bool {
        let step = index.checked_sub(1).and_then(|before| self.step_of_choice(events, before));
        matches!(step, Some(Step::TurnUp(_) | Step::Discard { to: Destination::Board, .. }))
    }
}
