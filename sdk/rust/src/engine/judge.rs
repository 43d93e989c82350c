//! Plays a line's actions on the engine's `Hand`.

use felt_arena_engine::{Action, Cards, Hand, Legal, Seat, Step};
use felt_arena_proto::normalise_mix;

use super::{
    Error, Line, Ruling, Situation, from_turn,
    given_cards::{CardQueue, GivenCards},
    invalid,
    randomness::Randomness,
    rules, ruling,
    v1::{self, action::Kind},
};

/// Returns where a hand stands after these actions: who is to act and what is legal, or else who gets what.
///
/// [`turn_of`](super::turn_of) makes the ruling into a turn that a bot can answer.
pub fn judge(situation: &Situation) -> Result<Ruling, Error> {
    let Situation { rules, stacks, cards, board, actions } = situation.clone();
    let actions = actions.into_iter().map(|action| v1::Reply { action: Some(action), ..Default::default() });
    judge_line(&Line { rules, stacks, cards, board, actions: actions.collect(), turn: None, seed: 0 })
}

/// Does what [`judge`] does, for a hand that may start from a bot's turn, have mixes among its actions, and have a
/// seed.
///
/// ```
/// use felt_arena_sdk::engine::{self, Situation};
///
/// let cards = vec![String::new(), "AsKd".to_owned()];
/// let turn = engine::turn_of::<()>(&engine::judge(&Situation { cards, ..Default::default() })?).unwrap();
///
/// let mut line = engine::line_from(&turn);
/// line.actions.push(engine::reply(turn.mix([(turn.raise_to(300), 0.5), (turn.raise_to(400), 0.5)])));
/// let next = engine::turn_of::<()>(&engine::judge_line(&line)?).unwrap();
/// assert!([200, 300].contains(&next.to_call()));
/// # Ok::<(), engine::Error>(())
/// ```
pub fn judge_line(line: &Line) -> Result<Ruling, Error> {
    let Start { rules, mut hand, mut cards } = match &line.turn {
        Some(turn) => from_turn::start(line, turn)?,
        None => Start::at_the_deal(line)?,
    };
    let mut randomness = Randomness::new(line);
    // All declare at once, so the seat that was given the turn need not be the first in order.
    let declaring = line.turn.as_ref().filter(|turn| matches!(turn.legal, Some(v1::turn::Legal::Declare(_))));
    let first_to_declare = declaring.map(|turn| turn.seat as usize);

    for (nth, reply) in line.actions.iter().enumerate() {
        let at = |problem: String| Error(format!("actions[{nth}]: {problem}"));
        let (seat, _) =
            next_turn(&hand, first_to_declare).ok_or_else(|| at("the hand is over by then".to_owned()))?;
        let action = action_of(reply, || randomness.mix_lot(&hand, seat), &hand, seat);
        let action = action.map_err(|error| at(error.0))?;
        hand.act(seat, action).map_err(|illegal| at(format!("seat {seat}: {illegal}")))?;
        cards.deal(&mut hand)?;
    }

    let turn = next_turn(&hand, first_to_declare).map(|(seat, legal)| {
        let mut turn = ruling::turn(&hand, seat, legal);
        turn.random_seed = randomness.turn_seed(&hand, seat, &cards);
        if let Some(first) = &line.turn {
            from_turn::copy_context(first, &mut turn);
        }
        turn
    });
    let payoffs = if hand.is_over() { hand.payoffs().collect() } else { Vec::new() };
    Ok(Ruling { turn, payoffs, rules: Some(rules) })
}

/// A `Start` is the hand as it stands before a line's first action.
pub(super) struct Start {
    pub rules: v1::Rules,
    pub hand: Hand,
    pub cards: GivenCards,
}

impl Start {
    fn at_the_deal(line: &Line) -> Result<Self, Error> {
        let given = line.rules.clone().unwrap_or_default();
        let resolved = rules::resolve(&given, &line.stacks, line.cards.len())?;
        let (game, setup) = resolved.deal(None);
        let mut hand = Hand::new(game, setup).map_err(invalid)?;
        let mut cards = GivenCards::read(&line.cards, &line.board, &hand)?;
        cards.deal(&mut hand)?;
        Ok(Self { rules: resolved.rules, hand, cards })
    }
}

fn next_turn(hand: &Hand, preferred: Option<Seat>) -> Option<(Seat, Legal)> {
    preferred.and_then(|seat| Some((seat, hand.legal(seat)?))).or_else(|| hand.turns().next())
}

/// Returns the action that a reply comes to. `mix_lot` is called if it is a mix.
pub(super) fn action_of(
    reply: &v1::Reply,
    mix_lot: impl FnOnce() -> f64,
    hand: &Hand,
    seat: Seat,
) -> Result<Action, Error> {
    if reply.mix.is_empty() {
        read_action(reply.action.as_ref(), hand)
    } else {
        pick(reply, mix_lot(), hand, seat)
    }
}

/// Returns the choice of a mix that `lot`, from 0 up to 1, falls on. As in a match, all of them must be legal.
fn pick(reply: &v1::Reply, lot: f64, hand: &Hand, seat: Seat) -> Result<Action, Error> {
    let mut picked = None;
    let mut below = 0.0;
    for (action, probability) in choices_in(reply, hand, seat)? {
        if below <= lot {
            picked = Some(action);
        }
        below += probability;
    }
    Ok(picked.expect("probabilities that sum to 1 have a first choice"))
}

/// Returns each action that a seat's reply may play, with its probability. It is an error if any is not legal.
pub fn choices_in(reply: &v1::Reply, hand: &Hand, seat: Seat) -> Result<Vec<(Action, f64)>, Error> {
    if reply.mix.is_empty() {
        let action = read_action(reply.action.as_ref(), hand)?;
        return hand.check(seat, action).map(|()| vec![(action, 1.0)]).map_err(invalid);
    }
    let read = |choice: &v1::Choice| {
        let action = read_action(choice.action.as_ref(), hand)?;
        hand.check(seat, action)
            .map_err(|illegal| Error(format!("seat {seat}: one choice is illegal: {illegal}")))?;
        Ok((action, choice.probability))
    };
    normalise_mix(reply.mix.clone(), reply.action.is_some()).map_err(Error)?.iter().map(read).collect()
}

fn read_action(action: Option<&v1::Action>, hand: &Hand) -> Result<Action, Error> {
    let kind = action.and_then(|action| action.kind.as_ref());
    let is_turn_up = matches!(hand.step(), Some(Step::TurnUp(_)));
    Ok(match kind.ok_or_else(|| invalid("the action is empty"))? {
        Kind::Fold(_) => Action::Fold,
        Kind::CheckOrCall(_) => Action::CheckOrCall,
        Kind::RaiseTo(total) => Action::RaiseTo(*total),
        Kind::Discard(_) if is_turn_up => {
            return Err(invalid("this is a turn to turn cards up, not to discard"));
        }
        Kind::TurnUp(_) if !is_turn_up => return Err(invalid("this is no turn to turn cards up")),
        Kind::Discard(text) | Kind::TurnUp(text) => {
            let mut thrown = CardQueue::read("the discard", text, Cards::CAPACITY)?;
            Action::Discard(thrown.take(thrown.0.len()))
        }
        Kind::Declare(side) => {
            let declaration = v1::Declaration::try_from(*side).ok().and_then(v1::Declaration::to_engine);
            Action::Declare(declaration.ok_or_else(|| invalid("it declares neither high, low nor swing"))?)
        }
    })
}
