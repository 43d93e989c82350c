//! The state machine that plays one hand. This file walks a game's steps, and the others each run one kind of step.

mod action;
mod award;
mod betting;
mod cards;
mod choice;
mod event;
mod opener;
mod player;
mod pots;
mod showdown;

pub use action::{Action, Declaration, IllegalAction, IllegalCards, Legal, NoRaise, RaiseRange};
pub use event::{Event, Share};
pub use player::Player;

use crate::{BetRules, CardSet, Cards, Chips, Game, Seat, Setup, SetupError, Step};

/// `Next` says what a hand is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The hand needs [`Hand::deal`]. Later seats may be owed cards too.
    Deal { seat: Seat, cards: u8 },
    /// The hand needs [`Hand::deal_board`].
    Board { cards: u8 },
    /// The hand needs [`Hand::act`], with a bet or a choice of cards.
    Turn { seat: Seat, legal: Legal },
    /// The hand needs [`Hand::act`] from everyone still in who has not declared, in any order.
    Declarations,
    /// The players may [`Hand::show`] and [`Hand::muck`], and then the hand needs [`Hand::settle`].
    Showdown,
    /// The pots are paid, and the hand needs nothing more.
    Over,
}

/// A `Hand` plays one hand of any game. It has no deck: ask it what is [`next`](Self::next), and give it that.
/// Whatever it refuses leaves it unchanged.
#[derive(Clone, Debug, PartialEq)]
pub struct Hand {
    game: Game,
    setup: Setup,
    players: Vec<Player>,
    board: Cards,
    pot: Chips,
    /// The step of the game that is under way.
    step: usize,
    round: u8,
    /// The number of betting rounds that have not ended.
    rounds_left: u8,
    /// Whether `round` has begun and its [`Event::Round`] is still to come. Hands that are all-in are shown before it.
    is_round_unannounced: bool,
    betting: betting::BettingRound,
    /// See [`Hand::suggest_opener`].
    suggested_opener: Option<Seat>,
    /// Who made the last bet or raise of the latest round that had any turns.
    aggressor: Option<Seat>,
    /// The cards that the hand is played with.
    deck: CardSet,
    /// Every known card that has left the deck.
    seen: CardSet,
    /// The number of cards that have left the deck, known or not.
    dealt: usize,
    next: Next,
    events: Vec<Event>,
}

impl Hand {
    /// Posts the forced bets, and waits for the hole cards.
    pub fn new(game: Game, setup: Setup) -> Result<Self, SetupError> {
        setup.check(&game)?;
        let mut hand = Self {
            game,
            deck: game.deck().cards(setup.seats.len()),
            players: setup
                .seats
                .iter()
                .map(|seat| Player { stack: seat.stack, ..Player::default() })
                .collect(),
            events: Vec::with_capacity(16 + 8 * setup.seats.len()),
            setup,
            board: Cards::NONE,
            pot: 0,
            step: 0,
            round: 0,
            rounds_left: game.rounds(),
            is_round_unannounced: false,
            betting: betting::BettingRound::default(),
            suggested_opener: None,
            aggressor: None,
            seen: CardSet::EMPTY,
            dealt: 0,
            next: Next::Over,
        };
        hand.post_forced_bets();
        hand.begin_step();
        Ok(hand)
    }

    /// Makes this hand the same as another, and keeps the memory of its lists.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        let mut seats = std::mem::take(&mut self.setup.seats);
        let mut players = std::mem::take(&mut self.players);
        let mut events = std::mem::take(&mut self.events);
        seats.clone_from(&other.setup.seats);
        players.clone_from(&other.players);
        events.clone_from(&other.events);
        let setup = Setup { seats, ..other.setup };
        *self = Self { setup, players, events, ..*other };
    }

    pub fn next(&self) -> Next {
        self.next
    }

    pub fn is_over(&self) -> bool {
        self.next == Next::Over
    }

    /// Returns what this seat may do, if the hand waits for it.
    pub fn legal(&self, seat: Seat) -> Option<Legal> {
        match self.next {
            Next::Turn { seat: due, legal } if due == seat => Some(legal),
            Next::Declarations => {
                let player = self.players.get(seat)?;
                (!player.has_folded() && player.declaration.is_none()).then_some(Legal::Declare)
            }
            _ => None,
        }
    }

    /// Returns every turn that the hand waits for: one, or in a declaration several.
    pub fn turns(&self) -> impl Iterator<Item = (Seat, Legal)> {
        let seats = match self.next {
            Next::Turn { seat, .. } => seat..seat + 1,
            _ => 0..self.players.len(),
        };
        seats.filter_map(|seat| Some((seat, self.legal(seat)?)))
    }

    /// Returns the step of the game that is under way. At a turn to choose cards, it says what the choice is for.
    pub fn step(&self) -> Option<Step> {
        self.game.steps().get(self.step).copied()
    }

    /// Returns the steps that follow the one that is under way.
    pub fn later_steps(&self) -> &[Step] {
        self.game.steps().get(self.step + 1..).unwrap_or_default()
    }

    /// Returns the action that is played for a seat that runs out of time or answers wrongly, if it is the seat's turn.
    /// Where cards must be discarded or turned up, it takes the first that are face down.
    pub fn default_action(&self, seat: Seat) -> Option<Action> {
        Some(match (self.legal(seat)?, self.step()) {
            (Legal::Draw { max_cards }, Some(Step::Discard { .. } | Step::TurnUp(_))) => {
                let down_cards = self.players[seat].hole.down_cards();
                Action::Discard(down_cards.iter().copied().take(max_cards.into()).collect())
            }
            (legal, _) => legal.default_action(),
        })
    }

    /// Checks whether [`act`](Self::act) would accept this action, without playing it.
    pub fn check(&self, seat: Seat, action: Action) -> Result<(), IllegalAction> {
        match (self.legal(seat).ok_or(IllegalAction::OutOfTurn)?, action) {
            (Legal::Bet { to_call: 0, .. }, Action::Fold) => Err(IllegalAction::FreeFold),
            (Legal::Bet { .. }, Action::Fold | Action::CheckOrCall)
            | (Legal::Declare, Action::Declare(_)) => Ok(()),
            (Legal::Bet { raise, .. }, Action::RaiseTo(to)) => match raise.map_err(IllegalAction::NoRaise)? {
                RaiseRange { min, .. } if to < min => Err(IllegalAction::RaiseTooSmall { to, min }),
                RaiseRange { max, .. } if to > max => Err(IllegalAction::RaiseTooLarge { to, max }),
                _ => Ok(()),
            },
            (Legal::Draw { max_cards }, Action::Discard(cards)) => self.check_choice(seat, cards, max_cards),
            (legal, _) => Err(IllegalAction::WrongKind { due: legal.verb() }),
        }
    }

    /// Plays a turn.
    pub fn act(&mut self, seat: Seat, action: Action) -> Result<(), IllegalAction> {
        self.check(seat, action)?;
        match action {
            Action::Fold => self.fold(seat),
            Action::CheckOrCall => self.check_or_call(seat),
            Action::RaiseTo(to) => self.raise(seat, to),
            Action::Discard(cards) => self.choose(seat, cards),
            Action::Declare(declaration) => self.declare(seat, declaration),
        }
        Ok(())
    }

    /// Folds even if there is nothing to call. No player is offered that, but it occurs in hand histories.
    pub fn concede(&mut self, seat: Seat) -> Result<(), IllegalAction> {
        match self.act(seat, Action::Fold) {
            Err(IllegalAction::FreeFold) => self.fold(seat),
            outcome => outcome?,
        }
        Ok(())
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Returns the cards that the hand is played with.
    pub fn deck(&self) -> CardSet {
        self.deck
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn players(&self) -> &[Player] {
        &self.players
    }

    pub fn board(&self) -> Cards {
        self.board
    }

    /// Returns all chips put in and not yet paid out, this round's bets included.
    pub fn pot(&self) -> Chips {
        self.pot
    }

    /// Returns the betting round, from 0. Any other step belongs to the round that follows it, or else to the last.
    pub fn round(&self) -> u8 {
        self.round
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Returns each seat's stack less its starting stack. Once the hand is over they sum to 0.
    pub fn payoffs(&self) -> impl Iterator<Item = Chips> {
        self.players.iter().zip(&self.setup.seats).map(|(player, start)| player.stack - start.stack)
    }

    /// Returns the seats that have not folded.
    fn seats_in(&self) -> impl Iterator<Item = Seat> + Clone {
        (0..self.players.len()).filter(|&seat| !self.players[seat].has_folded())
    }

    /// Returns every seat once, clockwise from `first`.
    fn clockwise(&self, first: Seat) -> impl Iterator<Item = Seat> + use<> {
        (first..self.players.len()).chain(0..first)
    }

    fn begin_step(&mut self) {
        match self.step() {
            Some(Step::DealOrShare) if self.deck.len() - self.dealt < self.seats_in().count() => {
                self.next = Next::Board { cards: 1 };
            }
            Some(step @ (Step::Deal(_) | Step::DealUp { .. } | Step::DealOrShare)) => {
                for player in self.players.iter_mut().filter(|player| !player.has_folded()) {
                    player.owed = step.cards_dealt();
                }
                self.await_hole_cards();
            }
            Some(Step::Board(cards)) => self.next = Next::Board { cards },
            Some(Step::Draw(_) | Step::Discard { .. } | Step::TurnUp(_)) => {
                self.announce_round();
                self.await_choice(0);
            }
            Some(Step::Bet) => self.begin_betting(BetRules::default()),
            Some(Step::BetWith(rules)) => self.begin_betting(rules),
            Some(Step::Declare) => {
                self.announce_round();
                self.next = Next::Declarations;
            }
            None => self.next = Next::Showdown,
        }
    }

    fn announce_round(&mut self) {
        if std::mem::take(&mut self.is_round_unannounced) {
            self.events.push(Event::Round(self.round));
        }
    }

    fn end_step(&mut self) {
        self.step += 1;
        self.begin_step();
    }

    fn declare(&mut self, seat: Seat, declaration: Declaration) {
        self.players[seat].declaration = Some(declaration);
        if self.turns().next().is_none() {
            let declared = self.players.iter().enumerate().filter_map(|(seat, player)| {
                player.declaration.map(|declaration| Event::Declare { seat, declaration })
            });
            self.events.extend(declared);
            self.end_step();
        }
    }
}
