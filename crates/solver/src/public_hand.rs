//! Works with hands as the table sees them, in games in which only a board follows the hole cards.

use felt_arena_engine::{Action, Card, Cards, Chips, Hand, Legal, Next, RaiseRange, Seat};

use crate::MixedAction;

const ALWAYS_TAKEN: &str = "the hand has asked for these cards";

/// A `Decision` is what the seat to act may do.
#[derive(Clone, Copy)]
pub struct Decision {
    pub seat: Seat,
    pub to_call: Chips,
    pub raise: Option<RaiseRange>,
    /// The seat's total for the round, and the pot, if it calls.
    called_bet: Chips,
    called_pot: Chips,
}

impl Decision {
    pub fn of(hand: &Hand) -> Option<Self> {
        let Next::Turn { seat, legal: Legal::Bet { to_call, raise } } = hand.next() else { return None };
        let called_bet = hand.players()[seat].bet() + to_call;
        Some(Self { seat, to_call, raise: raise.ok(), called_bet, called_pot: hand.pot() + to_call })
    }

    /// Returns the chips that a raise to this total adds to a call.
    pub fn raise_size(&self, total: Chips) -> Chips {
        total - self.called_bet
    }

    pub fn share_of_pot(&self, total: Chips) -> f64 {
        self.raise_size(total) as f64 / self.called_pot as f64
    }

    /// Returns the legal total that is nearest to a raise by this share of the pot after calling.
    pub fn raise_by(&self, share: f64) -> Option<Chips> {
        let total = self.called_bet as f64 + share * self.called_pot as f64;
        self.raise.map(|range| (total.round() as Chips).clamp(range.min, range.max))
    }

    pub fn nearest_legal(&self, action: Action) -> Action {
        match (action, self.raise) {
            (Action::Fold, _) if self.to_call > 0 => Action::Fold,
            (Action::RaiseTo(total), Some(range)) => Action::RaiseTo(total.clamp(range.min, range.max)),
            _ => Action::CheckOrCall,
        }
    }

    /// Returns a mix with the nearest legal action for each of these, and no action twice.
    pub fn legal_mix(&self, choices: impl IntoIterator<Item = (Action, f64)>) -> MixedAction {
        let mut mix = MixedAction::new();
        for (action, weight) in choices.into_iter().filter(|&(_, weight)| weight > 0.0) {
            let action = self.nearest_legal(action);
            match mix.iter_mut().find(|(known, _)| *known == action) {
                Some((_, total)) => *total += weight,
                None => mix.push((action, weight)),
            }
        }
        let total: f64 = mix.iter().map(|(_, weight)| weight).sum();
        mix.iter_mut().for_each(|(_, weight)| *weight /= total);
        if mix.is_empty() { vec![(Action::CheckOrCall, 1.0)] } else { mix }
    }
}

/// Deals unknown hole cards and the cards of `board`, until the hand needs something else or `board` has run out.
pub fn deal_until_turn(hand: &mut Hand, board: &[Card]) {
    loop {
        match hand.next() {
            Next::Deal { seat, cards: count } => {
                let mut cards = Cards::NONE;
                (0..count).for_each(|_| cards.push_unknown());
                hand.deal(seat, cards).expect(ALWAYS_TAKEN);
            }
            Next::Board { cards: count } => {
                let dealt = hand.board().len();
                let Some(cards) = board.get(dealt..dealt + usize::from(count)) else { return };
                hand.deal_board(cards.iter().copied().collect()).expect(ALWAYS_TAKEN);
            }
            _ => return,
        }
    }
}

/// Deals what is due, for work in which the cards do not matter.
pub fn deal_any(hand: &mut Hand) {
    let board: Cards = hand.deck().iter().take(Cards::CAPACITY).collect();
    deal_until_turn(hand, &board);
}

/// Returns the hand after a legal action of the seat to act.
pub fn after(hand: &Hand, action: Action) -> Hand {
    let seat = Decision::of(hand).expect("it is a seat's turn").seat;
    let mut next = hand.clone();
    next.act(seat, action).expect("the action is legal");
    next
}

/// Returns the actions of a hand so far.
pub fn actions(hand: &Hand) -> impl Iterator<Item = Action> {
    hand.events().iter().filter_map(|event| Some(event.action()?.1))
}

/// Plays a hand again with no hole card known. `visit` is shown each earlier turn with its action. Returns the hand as
/// it stands now.
pub fn earlier_turns(hand: &Hand, mut visit: impl FnMut(&Hand, Action)) -> Hand {
    let board = hand.board();
    let mut public = Hand::new(*hand.game(), hand.setup().clone()).expect("the hand began so");
    deal_until_turn(&mut public, &board);
    for (seat, action) in hand.events().iter().filter_map(|event| event.action()) {
        visit(&public, action);
        public.act(seat, action).expect("the hand went so");
        deal_until_turn(&mut public, &board);
    }
    public
}
