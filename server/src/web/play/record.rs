//! Rebuilds a hand from what the person's seat was told, by playing it again with the hidden cards unknown.

use felt_arena_engine::{Action, Card, Cards, Declaration, Destination, Hand, Next, Seat, Setup, Step};
use felt_arena_referee::{record::HandRecord, settings::GameSettings};

use super::person::{PastAction, PastEvent, Prompt, SeatMessage, SeatResult};

/// Returns the hand as far as it has gone, with the cards that the whole table has seen and no others.
pub fn public_record(message: &SeatMessage, game: &GameSettings) -> Option<HandRecord> {
    let table = Setup::new(&game.stakes(), vec![game.stack; message.players.len()]);
    let (rules, setup) = game.description().deal(message.game, table);
    let mut rebuilt = Rebuilt::new(Hand::new(rules, setup).ok()?, message);
    rebuilt.deal()?;
    for event in &message.history {
        rebuilt.play(event)?;
        rebuilt.deal()?;
    }
    if let Prompt::Over(results) = &message.prompt {
        rebuilt.show_down(results)?;
    }
    Some(HandRecord {
        game: u8::try_from(message.game).ok()?,
        table: 0,
        round_of_hands: 0,
        redealt: 0,
        players: message.players.clone(),
        setup: rebuilt.hand.setup().clone(),
        events: rebuilt.hand.events().to_vec(),
        payoffs: Vec::new(),
        faults: Vec::new(),
        mixes: Vec::new(),
        notes: Vec::new(),
        forfeited: 0,
    })
}

type CardQueue = std::vec::IntoIter<Card>;

/// A `Rebuilt` is a hand in the course of being played again, with the public cards that are still to come.
/// Its methods return `None` if the message breaks the rules.
struct Rebuilt {
    hand: Hand,
    board: CardQueue,
    up_cards: Vec<CardQueue>,
    shown_discards: Vec<CardQueue>,
}

fn unknown(count: usize) -> Option<Cards> {
    "??".repeat(count).parse().ok()
}

fn take(queue: &mut CardQueue, count: usize) -> Option<Cards> {
    (0..count).map(|_| queue.next()).collect()
}

impl Rebuilt {
    fn new(hand: Hand, message: &SeatMessage) -> Self {
        let queue = |text: &String| Card::read_all(text).unwrap_or_default().into_iter();
        Self {
            hand,
            board: queue(&message.board),
            up_cards: message.up_cards.iter().map(queue).collect(),
            shown_discards: message.shown_discards.iter().map(queue).collect(),
        }
    }

    /// Deals until the hand waits for a player, or its play is over.
    fn deal(&mut self) -> Option<()> {
        loop {
            match self.hand.next() {
                Next::Deal { seat, cards } => self.deal_to(seat, cards.into())?,
                Next::Board { cards } => self.hand.deal_board(take(&mut self.board, cards.into())?).ok()?,
                Next::Turn { .. } | Next::Declarations | Next::Showdown | Next::Over => return Some(()),
            }
        }
    }

    fn deal_to(&mut self, seat: Seat, owed: usize) -> Option<()> {
        let up = usize::from(self.hand.step()?.new_up_cards());
        let mut cards = take(self.up_cards.get_mut(seat)?, up)?;
        (up..owed).for_each(|_| cards.push_unknown());
        self.hand.deal(seat, cards).ok()
    }

    fn play(&mut self, &PastEvent { seat, ref action }: &PastEvent) -> Option<()> {
        let action = match *action {
            // The referee folds for a bot that is gone even where it could check.
            PastAction::Fold => return self.hand.concede(seat).ok(),
            PastAction::CheckOrCall => Action::CheckOrCall,
            PastAction::RaiseTo(total) => Action::RaiseTo(total),
            PastAction::Choose(count) => Action::Discard(self.chosen_cards(seat, count)?),
            PastAction::Declare(index) => Action::Declare(Declaration::ALL[index]),
        };
        self.hand.act(seat, action).ok()
    }

    fn chosen_cards(&mut self, seat: Seat, count: usize) -> Option<Cards> {
        match self.hand.step()? {
            Step::TurnUp(_) => take(self.up_cards.get_mut(seat)?, count),
            Step::Discard { to: Destination::View, .. } => take(self.shown_discards.get_mut(seat)?, count),
            Step::Discard { to: Destination::Board, .. } => take(&mut self.board, count),
            _ => unknown(count),
        }
    }

    /// Makes the last declarations, shows the hands that were shown, and pays the pots.
    fn show_down(&mut self, results: &[SeatResult]) -> Option<()> {
        for (seat, result) in results.iter().enumerate() {
            if let Some(index) = result.declaration.filter(|_| self.hand.legal(seat).is_some()) {
                self.hand.act(seat, Action::Declare(Declaration::ALL[index])).ok()?;
            }
        }
        if self.hand.is_over() {
            return Some(());
        }
        for (seat, result) in results.iter().enumerate() {
            if !result.shown.is_empty() {
                // A text does not say which cards are face up, and the hand's own list does.
                self.hand.identify(seat, result.shown.parse().ok()?).ok()?;
                self.hand.show(seat, self.hand.players()[seat].hole()).ok()?;
            } else if !self.hand.players()[seat].has_folded() {
                self.hand.muck(seat).ok()?;
            }
        }
        self.hand.settle().ok()
    }
}
