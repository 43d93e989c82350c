//! Builds the hand in which a turn was sent, from what the turn holds.

use felt_arena_engine::{
    Action, Card, Cards, Chips, Destination, Game, Hand, IllegalCards, Setup, Stakes, Step,
};

use super::{
    Error, Line,
    given_cards::{CardQueue, GivenCards},
    invalid,
    judge::Start,
    rules::{self, Resolved},
    ruling,
    v1::{self, EventKind},
};
use crate::Turn;

/// Returns a line that starts from a bot's turn, with that turn's game, stacks and history. Add to its `actions`, and
/// give it to [`judge_line`](super::judge_line).
pub fn line_from<M>(turn: &Turn<M>) -> Line {
    Line { rules: Some(turn.rules().to_message()), turn: Some(turn.to_message()), ..Default::default() }
}

/// Returns the hand in which a bot was given a turn. The cards that it cannot see are unknown.
pub fn hand_of<M>(turn: &Turn<M>) -> Result<Hand, Error> {
    hand_at(&turn.rules().to_message(), &turn.to_message())
}

/// Returns the hand in which a turn was sent under these rules. The cards that its seat cannot see are unknown.
pub fn hand_at(rules: &v1::Rules, turn: &v1::Turn) -> Result<Hand, Error> {
    Ok(start(&Line { rules: Some(rules.clone()), ..Default::default() }, turn)?.hand)
}

/// Plays the turn's history, and then gives the seats the cards that the line says they hold.
pub(super) fn start(line: &Line, turn: &v1::Turn) -> Result<Start, Error> {
    if !line.stacks.is_empty() {
        return Err(invalid("`turn` has the stacks, so leave out `stacks`"));
    }
    let stacks = starting_stacks(turn).ok_or_else(does_not_follow)?;
    let given = line.rules.clone().unwrap_or_default();
    let resolved = rules::resolve(given.mix.get(turn.game as usize).unwrap_or(&given), &stacks, 0)?;
    let (game, setup) = deal(turn, &resolved, &stacks);
    let mut hand = Hand::new(game, setup).map_err(invalid)?;

    let mut cards = read_cards(line, turn, &hand)?;
    // Nobody knows which of its cards an opponent threw, so all hole cards are unknown until the turn is reached.
    let held = std::mem::replace(&mut cards.seats, vec![CardQueue::default(); stacks.len()]);
    cards.up_cards = Some(of_each_seat("turn.up_cards", &turn.up_cards, stacks.len())?);
    let discards = Discards::read(turn, stacks.len())?;
    play_history(turn, discards, &mut hand, &mut cards).ok_or_else(does_not_follow)?;
    if !has_reached(&hand, turn) {
        return Err(does_not_follow());
    }

    cards.seats = held;
    cards.up_cards = None;
    for (seat, queue) in cards.seats.iter_mut().enumerate() {
        let hole = queue.take(hand.players()[seat].hole().count());
        hand.identify(seat, hole).map_err(|error| match error {
            IllegalCards::NotHeld(card) => Error(format!("cards[{seat}]: {card} has been dealt already")),
            error => Error(format!("cards[{seat}]: {error}")),
        })?;
    }
    Ok(Start { rules: resolved.rules, hand, cards })
}

/// Gives a later turn of the same hand what the rules alone cannot tell: which hand it is, and who plays it.
pub(super) fn copy_context(first: &v1::Turn, later: &mut v1::Turn) {
    later.hand = first.hand;
    later.table = first.table;
    later.game = first.game;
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
                EventKind::Blind | EventKind::BringIn | EventKind::Call => {
                    *bet = bet.checked_add(event.amount)?
                }
                EventKind::Raise => *bet = event.amount,
                _ => {}
            }
        }
        let is_over = events[0].round < turn.round || turn.seats.iter().all(|seat| seat.bet == 0);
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

/// Returns the game, and the setup with this hand's own forced bets: those of a tournament's level, and any newcomer's
/// fee.
fn deal(turn: &v1::Turn, resolved: &Resolved, stacks: &[Chips]) -> (Game, Setup) {
    let level = turn.tournament.as_ref().and_then(|tournament| tournament.stakes);
    let is_blind = |event: &v1::Event| event.kind() == EventKind::Blind && event.seat != turn.button;
    if level.is_some() && resolved.rules.big_blind == 0 && !turn.history.iter().any(is_blind) {
        return deal_without_blinds(turn, resolved, stacks);
    }
    let (game, mut setup) =
        resolved.deal(level.map(|v1::Stakes { small_blind, big_blind, ante, big_blind_ante }| Stakes {
            small_blind,
            big_blind,
            straddle: resolved.rules.straddle,
            ante,
            big_blind_ante,
        }));
    if turn.big_blind != 0 && turn.big_blind != setup.min_bet {
        setup.min_bet = turn.big_blind;
        setup.big_bet = turn.big_blind.saturating_mul(2);
    }
    for (number, seat) in (0..).zip(&mut setup.seats) {
        let antes =
            turn.history.iter().filter(|event| event.seat == number && event.kind() == EventKind::Ante);
        let paid = antes.map(|event| event.amount).fold(0, Chips::saturating_add);
        seat.fee = seat.fee.max(paid.saturating_sub(seat.ante));
    }
    (game, setup)
}

/// Sets up a tournament's hand of a game whose own amounts rise with the level's blinds, which it does not post.
fn deal_without_blinds(turn: &v1::Turn, resolved: &Resolved, stacks: &[Chips]) -> (Game, Setup) {
    let (game, mut setup) = resolved.deal(None);
    let first_min_bet = i128::from(setup.min_bet.max(1));
    let at_this_level = |chips: Chips| {
        Chips::try_from(i128::from(chips) * i128::from(turn.big_blind) / first_min_bet).unwrap_or(Chips::MAX)
    };
    // The rules' amounts may be rounded, so what a player posted is more exact, unless that left them no chips.
    let forced_bet = |kinds: &[EventKind], in_rules: Chips, paid_earlier: Chips| {
        let posted = || turn.history.iter().filter(|event| kinds.contains(&event.kind()));
        let is_in_full =
            |event: &&v1::Event| stacks[event.seat as usize] > event.amount.saturating_add(paid_earlier);
        let at_least = posted().map(|event| event.amount).fold(at_this_level(in_rules), Chips::max);
        posted().find(is_in_full).map_or(at_least, |event| event.amount)
    };
    let ante = forced_bet(&[EventKind::Ante], resolved.rules.ante, 0);
    for seat in &mut setup.seats {
        seat.ante = ante;
        if seat.blind > 0 {
            seat.blind = forced_bet(&[EventKind::Blind, EventKind::BringIn], seat.blind, ante);
        }
    }
    setup.big_bet = at_this_level(setup.big_bet);
    setup.min_bet = turn.big_blind;
    (game, setup)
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

    let hole = CardQueue::read("turn.hole", &turn.hole, Cards::CAPACITY)?;
    let first_deal = hand.game().family().hole_cards.into();
    let held = given.seats[own].clone().take(hole.0.len().max(first_deal));
    if !hole.known().all(|card| held.contains(&card)) {
        return Err(Error(format!("cards[{own}] must begin with the turn's own cards, or be left empty")));
    }
    let board = CardQueue::read("turn.board", &turn.board, Cards::CAPACITY)?;
    if !given.board.known().take(board.0.len()).eq(board.known()) {
        return Err(invalid("`board` must begin with the turn's board, or be left empty"));
    }
    Ok(given)
}

/// Reads a turn's field that has cards for each seat, or else is empty.
fn of_each_seat(field: &str, texts: &[String], seats: usize) -> Result<Vec<CardQueue>, Error> {
    (0..seats)
        .map(|seat| CardQueue::read(field, texts.get(seat).map_or("", String::as_str), Card::ALL.len()))
        .collect()
}

/// `Discards` are the cards that a turn knows to have been thrown.
struct Discards {
    /// The cards that the turn's own seat threw unseen.
    own: CardQueue,
    shown: Vec<CardQueue>,
}

impl Discards {
    fn read(turn: &v1::Turn, seats: usize) -> Result<Self, Error> {
        let shown = of_each_seat("turn.shown_discards", &turn.shown_discards, seats)?;
        let board = CardQueue::read("turn.board", &turn.board, Cards::CAPACITY)?;
        let mut own = CardQueue::read("turn.discards", &turn.discards, Card::ALL.len())?;
        own.0.retain(|card| !shown[turn.seat as usize].0.contains(card) && !board.0.contains(card));
        Ok(Self { own, shown })
    }
}

/// Plays what the turn's history holds after the forced bets. Returns `None` if that breaks the rules.
fn play_history(
    turn: &v1::Turn,
    mut discards: Discards,
    hand: &mut Hand,
    cards: &mut GivenCards,
) -> Option<()> {
    cards.deal(hand).ok()?;
    for event in &turn.history {
        let action = match event.kind() {
            EventKind::Ante | EventKind::Blind | EventKind::BringIn => continue,
            EventKind::Fold => Action::Fold,
            EventKind::Check | EventKind::Call => Action::CheckOrCall,
            EventKind::Raise => Action::RaiseTo(event.amount),
            EventKind::Draw | EventKind::Discard | EventKind::TurnUp => {
                let count = usize::try_from(event.amount).ok().filter(|&count| count <= Cards::CAPACITY)?;
                let seat = event.seat as usize;
                Action::Discard(match hand.step()? {
                    Step::TurnUp(_) => cards.up_cards.as_mut()?.get_mut(seat)?.take(count),
                    Step::Discard { to: Destination::View, .. } => discards.shown.get_mut(seat)?.take(count),
                    Step::Discard { to: Destination::Board, .. } => cards.board.take(count),
                    _ if event.seat == turn.seat => discards.own.take(count),
                    _ => CardQueue::default().take(count),
                })
            }
            EventKind::Declare => Action::Declare(
                v1::Declaration::try_from(i32::try_from(event.amount).ok()?).ok()?.to_engine()?,
            ),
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
