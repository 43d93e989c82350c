//! Plays a situation's actions on the one hand machine.

use std::collections::VecDeque;

use felt_arena_engine::{Action, Card, Cards, Declaration, Hand, Next};

use super::{
    Error, Ruling, Situation, all_differ, quoted, ruling,
    terms::terms,
    v1::{self, action::Kind},
    wrong,
};

/// Where a hand stands after these actions: who is to act and what is legal, or else who gets what.
///
/// [`turn_of`](super::turn_of) makes of the ruling a turn to put to a bot.
pub fn judge(situation: &Situation) -> Result<Ruling, Error> {
    let (rules, game, setup) = terms(situation)?;
    let mut hand = Hand::new(game, setup).map_err(wrong)?;
    let mut deck = Deck::new(situation, &hand)?;
    deck.deal(&mut hand)?;
    for (nth, action) in situation.actions.iter().enumerate() {
        let at = |problem: String| Error(format!("actions[{nth}]: {problem}"));
        let (seat, _) = hand.turns().next().ok_or_else(|| at("the hand is over by then".to_owned()))?;
        let action = read(action).map_err(|error| at(error.0))?;
        hand.act(seat, action).map_err(|illegal| at(format!("seat {seat}: {illegal}")))?;
        deck.deal(&mut hand)?;
    }
    let turn = hand.turns().next().map(|(seat, legal)| ruling::turn(&hand, seat, legal));
    let payoffs = if hand.is_over() { hand.payoffs().collect() } else { Vec::new() };
    Ok(Ruling { turn, payoffs, rules: Some(rules) })
}

fn read(action: &v1::Action) -> Result<Action, Error> {
    Ok(match action.kind.as_ref().ok_or_else(|| wrong("the action is empty"))? {
        Kind::Fold(_) => Action::Fold,
        Kind::CheckOrCall(_) => Action::CheckOrCall,
        Kind::RaiseTo(total) => Action::RaiseTo(*total),
        Kind::Discard(text) => {
            let mut thrown = Pile::read("the discard", text, Cards::CAPACITY)?;
            Action::Discard(thrown.take(thrown.0.len()))
        }
        Kind::Declare(side) => Action::Declare(match v1::Declaration::try_from(*side) {
            Ok(v1::Declaration::High) => Declaration::High,
            Ok(v1::Declaration::Low) => Declaration::Low,
            Ok(v1::Declaration::Swing) => Declaration::Swing,
            _ => return Err(wrong("it declares neither high, low nor swing")),
        }),
    })
}

/// Cards in the order of their dealing. `None` is unknown, and so are all past the end.
struct Pile(VecDeque<Option<Card>>);

impl Pile {
    fn read(field: &str, text: &str, most: usize) -> Result<Self, Error> {
        let mut pile = VecDeque::new();
        for (nth, known) in text.split("??").enumerate() {
            pile.extend((nth > 0).then_some(None));
            let known = Card::read_all(known)
                .map_err(|error| Error(format!("{field} is {}; {error}", quoted(text))))?;
            pile.extend(known.into_iter().map(Some));
        }
        if pile.len() > most {
            return Err(Error(format!("{field} has {} cards, and there is room for {most}", pile.len())));
        }
        Ok(Self(pile))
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

struct Deck {
    seats: Vec<Pile>,
    board: Pile,
}

impl Deck {
    fn new(situation: &Situation, hand: &Hand) -> Result<Self, Error> {
        let (game, given, seats) = (hand.game(), &situation.cards, hand.players().len());
        if given.len() > seats {
            return Err(Error(format!("there are cards for {} seats, at a table of {seats}", given.len())));
        }
        let hole_cards = usize::from(game.family().hole_cards);
        let most = hole_cards + game.draws().map(usize::from).sum::<usize>();
        let pile =
            |seat| Pile::read(&format!("cards[{seat}]"), given.get(seat).map_or("", String::as_str), most);
        let seats: Vec<Pile> = (0..seats).map(pile).collect::<Result<_, _>>()?;
        let board = Pile::read("board", &situation.board, game.family().board.iter().sum::<u8>().into())?;
        // Drawn cards may come from a reshuffle, so the hand judges those as they come.
        let holes = seats.iter().flat_map(|pile| pile.0.iter().take(hole_cards));
        all_differ(holes.chain(&board.0).flatten().copied())?;
        Ok(Self { seats, board })
    }

    /// Goes on until the hand waits for a player, or is over.
    fn deal(&mut self, hand: &mut Hand) -> Result<(), Error> {
        loop {
            match hand.next() {
                Next::Deal { seat, cards } => hand
                    .deal(seat, self.seats[seat].take(cards.into()))
                    .map_err(|error| Error(format!("cards[{seat}]: {error}")))?,
                Next::Board { cards } => hand.deal_board(self.board.take(cards.into())).map_err(wrong)?,
                Next::Showdown => settle(hand)?,
                Next::Turn { .. } | Next::Declarations | Next::Over => return Ok(()),
            }
        }
    }
}

/// In a hand history unknown cards lose. Here that would be a guess.
fn settle(hand: &mut Hand) -> Result<(), Error> {
    let still_in = || hand.players().iter().enumerate().filter(|(_, player)| !player.has_folded());
    if still_in().count() > 1 {
        if let Some((seat, _)) = still_in().find(|(_, player)| player.hole().unknown() > 0) {
            return Err(Error(format!(
                "the showdown needs all the cards of seat {seat}; give cards[{seat}]"
            )));
        }
        if hand.board().unknown() > 0 {
            return Err(wrong("the showdown needs the whole board"));
        }
    }
    hand.settle().map_err(wrong)
}
