//! Plays a situation's actions on the engine's `Hand`.

use std::collections::VecDeque;

use felt_arena_engine::{Action, Card, Cards, Hand, Next};

use super::{
    Error, Ruling, Situation, all_differ, invalid, quoted, rules, ruling,
    v1::{self, action::Kind},
};

/// Where a hand stands after these actions: who is to act and what is legal, or else who gets what.
///
/// [`turn_of`](super::turn_of) makes the ruling into a turn that a bot can answer.
pub fn judge(situation: &Situation) -> Result<Ruling, Error> {
    let (rules, game, setup) = rules::resolve(situation)?;
    let mut hand = Hand::new(game, setup).map_err(invalid)?;
    let mut given_cards = GivenCards::new(situation, &hand)?;
    given_cards.deal(&mut hand)?;
    for (nth, action) in situation.actions.iter().enumerate() {
        let at = |problem: String| Error(format!("actions[{nth}]: {problem}"));
        let (seat, _) = hand.turns().next().ok_or_else(|| at("the hand is over by then".to_owned()))?;
        let action = read_action(action).map_err(|error| at(error.0))?;
        hand.act(seat, action).map_err(|illegal| at(format!("seat {seat}: {illegal}")))?;
        given_cards.deal(&mut hand)?;
    }
    let turn = hand.turns().next().map(|(seat, legal)| ruling::turn(&hand, seat, legal));
    let payoffs = if hand.is_over() { hand.payoffs().collect() } else { Vec::new() };
    Ok(Ruling { turn, payoffs, rules: Some(rules) })
}

fn read_action(action: &v1::Action) -> Result<Action, Error> {
    Ok(match action.kind.as_ref().ok_or_else(|| invalid("the action is empty"))? {
        Kind::Fold(_) => Action::Fold,
        Kind::CheckOrCall(_) => Action::CheckOrCall,
        Kind::RaiseTo(total) => Action::RaiseTo(*total),
        Kind::Discard(text) => {
            let mut thrown = CardQueue::read("the discard", text, Cards::CAPACITY)?;
            Action::Discard(thrown.take(thrown.0.len()))
        }
        Kind::Declare(side) => {
            let declaration = v1::Declaration::try_from(*side).ok().and_then(v1::Declaration::to_engine);
            Action::Declare(declaration.ok_or_else(|| invalid("it declares neither high, low nor swing"))?)
        }
    })
}

/// A `CardQueue` holds cards in the order in which they are dealt. `None` is an unknown card, as is any past the
/// end.
struct CardQueue(VecDeque<Option<Card>>);

impl CardQueue {
    fn read(field: &str, text: &str, most: usize) -> Result<Self, Error> {
        let mut queue = VecDeque::new();
        for (nth, known) in text.split("??").enumerate() {
            queue.extend((nth > 0).then_some(None));
            let known = Card::read_all(known)
                .map_err(|error| Error(format!("{field} is {}; {error}", quoted(text))))?;
            queue.extend(known.into_iter().map(Some));
        }
        if queue.len() > most {
            return Err(Error(format!("{field} has {} cards, and there is room for {most}", queue.len())));
        }
        Ok(Self(queue))
    }

    fn take(&mut self, count: usize) -> Cards {
        let mut cards = Cards::NONE;
        for _ in 0..count {
            match self.0.pop_front().flatten() {
                Some(card) => cards.push(card),
                None => cards.push_unknown(),
            }
        }
        cards
    }
}

/// `GivenCards` are the cards that a situation gives to each seat and to the board.
struct GivenCards {
    seats: Vec<CardQueue>,
    board: CardQueue,
}

impl GivenCards {
    fn new(situation: &Situation, hand: &Hand) -> Result<Self, Error> {
        let game = hand.game();
        let given = &situation.cards;
        let seats = hand.players().len();
        if given.len() > seats {
            return Err(Error(format!("there are cards for {} seats, at a table of {seats}", given.len())));
        }
        let hole_cards = usize::from(game.family().hole_cards);
        let most = hole_cards + game.draws().map(usize::from).sum::<usize>();
        let queue = |seat| {
            CardQueue::read(&format!("cards[{seat}]"), given.get(seat).map_or("", String::as_str), most)
        };
        let seats: Vec<CardQueue> = (0..seats).map(queue).collect::<Result<_, _>>()?;
        let board =
            CardQueue::read("board", &situation.board, game.family().board.iter().sum::<u8>().into())?;
        // Drawn cards may come from a reshuffle, so the hand judges those as they come.
        let holes = seats.iter().flat_map(|queue| queue.0.iter().take(hole_cards));
        all_differ(holes.chain(&board.0).flatten().copied())?;
        Ok(Self { seats, board })
    }

    /// Deals until the hand waits for a player, or is over.
    fn deal(&mut self, hand: &mut Hand) -> Result<(), Error> {
        loop {
            match hand.next() {
                Next::Deal { seat, cards } => hand
                    .deal(seat, self.seats[seat].take(cards.into()))
                    .map_err(|error| Error(format!("cards[{seat}]: {error}")))?,
                Next::Board { cards } => hand.deal_board(self.board.take(cards.into())).map_err(invalid)?,
                Next::Showdown => settle(hand)?,
                Next::Turn { .. } | Next::Declarations | Next::Over => return Ok(()),
            }
        }
    }
}

/// Pays the pots. Unknown cards lose in a hand history, but here that would be a guess, so they are an error.
fn settle(hand: &mut Hand) -> Result<(), Error> {
    let still_in = || hand.players().iter().enumerate().filter(|(_, player)| !player.has_folded());
    if still_in().count() > 1 {
        if let Some((seat, _)) = still_in().find(|(_, player)| player.hole().unknown() > 0) {
            return Err(Error(format!(
                "the showdown needs all the cards of seat {seat}; give cards[{seat}]"
            )));
        }
        if hand.board().unknown() > 0 {
            return Err(invalid("the showdown needs the whole board"));
        }
    }
    hand.settle().map_err(invalid)
}
