//! Builds the hand in which a turn was sent, from what the turn holds.

use felt_arena_engine::{Action, Cards, Chips, Game, Hand, IllegalCards, Setup};

use super::{
    Error, Line,
    given_cards::{CardQueue, GivenCards},
    invalid,
    judge::Start,
    rules, ruling,
    v1::{self, EventKind, turn::Legal},
};
use crate::Turn;

/// Returns a line that starts from a bot's turn, with that turn's game, stacks and history. Add to its `actions`, and
/// give it to [`judge_line`](super::judge_line).
pub fn line_from<M>(turn: &Turn<M>) -> Line {
    Line { rules: Some(turn.rules().to_message()), turn: Some(turn.to_message()), ..Default::default() }
}

/// Plays the turn's history, and then gives the seats the cards that the line says they hold.
pub(super) fn start(line: &Line, turn: &v1::Turn) -> Result<Start, Error> {
    if !line.stacks.is_empty() {
        return Err(invalid("`turn` has the stacks, so leave out `stacks`"));
    }
    let stacks = starting_stacks(turn).ok_or_else(does_not_follow)?;
    let (rules, game, _) = rules::resolve(&line.rules.clone().unwrap_or_default(), &stacks, 0)?;
    let mut hand = Hand::new(game, setup_of(turn, &rules, &stacks)?).map_err(invalid)?;

    let mut cards = read_cards(line, turn, &hand)?;
    // Nobody knows which of its cards an opponent threw, so all hole cards are unknown until the turn is reached.
    let held = std::mem::replace(&mut cards.seats, vec![CardQueue::default(); stacks.len()]);
    let discards = CardQueue::read("turn.discards", &turn.discards, most_discards(&game))?;
    play_history(turn, discards, &mut hand, &mut cards).ok_or_else(does_not_follow)?;
    if !has_reached(&hand, turn) {
        return Err(does_not_follow());
    }

    cards.seats = held;
    for (seat, queue) in cards.seats.iter_mut().enumerate() {
        let hole = queue.take(hand.players()[seat].hole().count());
        hand.identify(seat, hole).map_err(|error| match error {
            IllegalCards::NotHeld(card) => Error(format!("cards[{seat}]: {card} has been dealt already")),
            error => Error(format!("cards[{seat}]: {error}")),
        })?;
    }
    Ok(Start { rules, hand, cards })
}

/// Gives a later turn of the same hand what the rules alone cannot tell: which hand it is, and who plays it.
pub(super) fn copy_context(first: &v1::Turn, later: &mut v1::Turn) {
    later.hand = first.hand;
    later.table = first.table;
    later.tournament.clone_from(&first.tournament);
    for (later, first) in later.seats.iter_mut().zip(&first.seats) {
        later.player = first.player;
    }
}

fn does_not_follow() -> Error {
    invalid(
        "`turn` does not follow from its history under these `rules`; give the turn and the rules as they were sent",
    )
}

/// Returns each seat's chips before the forced bets, or `None` if the turn names a seat that it does not have.
fn starting_stacks(turn: &v1::Turn) -> Option<Vec<Chips>> {
    turn.seats.get(turn.seat as usize)?;
    let mut stacks: Vec<Chips> = turn.seats.iter().map(|seat| seat.stack).collect();
    for events in turn.history.chunk_by(|one, next| one.round == next.round) {
        let mut bets: Vec<Chips> = vec![0; stacks.len()];
        for event in events {
            let seat = event.seat as usize;
            let bet = bets.get_mut(seat)?;
            match event.kind() {
                EventKind::Ante => stacks[seat] = stacks[seat].checked_add(event.amount)?,
                EventKind::Blind | EventKind::Call => *bet = bet.checked_add(event.amount)?,
                EventKind::Raise => *bet = event.amount,
                _ => {}
            }
        }
        let is_over = events[0].round < turn.round || matches!(turn.legal, Some(Legal::Declare(_)));
        // Once a round is over, the part of a bet that nobody matched is back in its player's stack.
        let most_kept = if is_over { second_largest(&bets) } else { Chips::MAX };
        for (stack, bet) in stacks.iter_mut().zip(bets) {
            *stack = stack.checked_add(bet.min(most_kept))?;
        }
    }
    Some(stacks)
}

fn second_largest(bets: &[Chips]) -> Chips {
    let mut bets = bets.to_vec();
    bets.sort_unstable();
    bets.into_iter().nth_back(1).unwrap_or(0)
}

/// Returns the setup with this hand's own forced bets: those of a tournament's level, and any newcomer's fee.
fn setup_of(turn: &v1::Turn, rules: &v1::Rules, stacks: &[Chips]) -> Result<Setup, Error> {
    let mut rules = v1::Rules { min_bet: turn.big_blind, ..rules.clone() };
    if let Some(stakes) = turn.tournament.as_ref().and_then(|tournament| tournament.stakes) {
        let v1::Stakes { small_blind, big_blind, ante, big_blind_ante } = stakes;
        rules = v1::Rules { small_blind, big_blind, ante, big_blind_ante, ..rules };
    }
    let (_, _, mut setup) = rules::resolve(&rules, stacks, 0)?;
    for (number, seat) in (0..).zip(&mut setup.seats) {
        let antes =
            turn.history.iter().filter(|event| event.seat == number && event.kind() == EventKind::Ante);
        let paid = antes.map(|event| event.amount).fold(0, Chips::saturating_add);
        seat.fee = seat.fee.max(paid.saturating_sub(seat.ante));
    }
    Ok(setup)
}

/// Reads the line's cards. The turn's own hole cards and board stand in where the line gives none.
fn read_cards(line: &Line, turn: &v1::Turn, hand: &Hand) -> Result<GivenCards, Error> {
    let own = turn.seat as usize;
    let mut cards = line.cards.clone();
    cards.resize(cards.len().max(own + 1), String::new());
    if cards[own].is_empty() {
        cards[own].clone_from(&turn.hole);
    }
    let given =
        GivenCards::read(&cards, if line.board.is_empty() { &turn.board } else { &line.board }, hand)?;

    let hole_cards = usize::from(hand.game().family().hole_cards);
    let held = given.seats[own].clone().take(hole_cards);
    if !CardQueue::read("turn.hole", &turn.hole, hole_cards)?.known().all(|card| held.contains(&card)) {
        return Err(Error(format!("cards[{own}] must begin with the turn's own cards, or be left empty")));
    }
    let board = CardQueue::read("turn.board", &turn.board, Cards::CAPACITY)?;
    if !given.board.known().take(board.0.len()).eq(board.known()) {
        return Err(invalid("`board` must begin with the turn's board, or be left empty"));
    }
    Ok(given)
}

fn most_discards(game: &Game) -> usize {
    game.draws().map(usize::from).sum()
}

/// Plays what the turn's history holds after the forced bets. Returns `None` if that breaks the rules.
fn play_history(
    turn: &v1::Turn,
    mut own_discards: CardQueue,
    hand: &mut Hand,
    cards: &mut GivenCards,
) -> Option<()> {
    cards.deal(hand).ok()?;
    for event in &turn.history {
        let action = match event.kind() {
            EventKind::Ante | EventKind::Blind => continue,
            EventKind::Fold => Action::Fold,
            EventKind::Check | EventKind::Call => Action::CheckOrCall,
            EventKind::Raise => Action::RaiseTo(event.amount),
            EventKind::Draw => {
                let count = usize::try_from(event.amount).ok().filter(|&count| count <= Cards::CAPACITY)?;
                match event.seat == turn.seat {
                    true => Action::Discard(own_discards.take(count)),
                    false => Action::Discard(CardQueue::default().take(count)),
                }
            }
            EventKind::Unspecified => return None,
        };
        hand.act(event.seat as usize, action).ok()?;
        cards.deal(hand).ok()?;
    }
    Some(())
}

/// Returns whether the hand waits for the turn's seat, with the turn's chips, history and legal actions.
fn has_reached(hand: &Hand, turn: &v1::Turn) -> bool {
    let seat = turn.seat as usize;
    let Some(legal) = hand.legal(seat) else { return false };
    let mut reached = ruling::turn(hand, seat, legal);
    copy_context(turn, &mut reached);
    reached.pot == turn.pot
        && reached.seats == turn.seats
        && reached.history == turn.history
        && reached.legal == turn.legal
}
