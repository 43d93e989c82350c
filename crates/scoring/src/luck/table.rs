//! A stored hand's chips, followed event by event, to know how things stood as each street came.

use felt_arena_engine::{Card, CardSet, Event, Seat};
use felt_arena_referee::record::HandRecord;

use super::{
    cards::{BOARD, Seats, each_seat},
    strength::Hole,
};

/// Each seat's hole cards, and the board. `None` unless they are those of a hand of hold'em.
pub(super) fn cards_of(hand: &HandRecord) -> Option<(Vec<Hole>, Vec<Card>)> {
    let (mut holes, mut board) = (Vec::with_capacity(hand.players.len()), Vec::with_capacity(5));
    for event in &hand.events {
        match event {
            Event::Dealt { seat, cards } if *seat == holes.len() => {
                holes.push(Hole::try_from(&**cards).ok()?)
            }
            Event::Dealt { .. } => return None,
            Event::Board(cards) => {
                let size = board.len() + cards.len();
                BOARD.windows(2).find(|street| *street == [board.len(), size])?;
                board.extend_from_slice(cards);
            }
            _ => {}
        }
    }
    let distinct = holes.iter().flatten().chain(&board).copied().collect::<CardSet>().len();
    (holes.len() == hand.players.len() && distinct == 2 * holes.len() + board.len()).then_some((holes, board))
}

#[derive(Clone, Copy, Default)]
struct Chips {
    behind: f64,
    /// In this round.
    bet: f64,
    /// In all rounds, without dead money.
    staked: f64,
    dead: f64,
    has_anted: bool,
}

pub(super) struct Table<'a> {
    hand: &'a HandRecord,
    seats: Vec<Chips>,
    pub live: Seats,
    /// Who made the last bet or raise of the round just played.
    pub aggressor: Option<Seat>,
}

impl<'a> Table<'a> {
    pub fn new(hand: &'a HandRecord) -> Self {
        let seats =
            hand.setup.seats.iter().map(|seat| Chips { behind: seat.stack as f64, ..Chips::default() });
        Self { hand, seats: seats.collect(), live: (1 << hand.players.len()) - 1, aggressor: None }
    }

    pub fn follow(&mut self, event: &Event) {
        match *event {
            Event::Ante { seat, chips } => {
                let (own, setup) = (&mut self.seats[seat], &self.hand.setup);
                // The ante comes first, and whatever follows it is a fee.
                let is_first = !std::mem::replace(&mut own.has_anted, true);
                let is_layered = is_first && setup.seats[seat].ante > 0 && !setup.dead_antes;
                own.behind -= chips as f64;
                *(if is_layered { &mut own.staked } else { &mut own.dead }) += chips as f64;
            }
            Event::Blind { seat, chips } | Event::Call { seat, chips } => self.put_in(seat, chips as f64),
            Event::Returned { seat, chips } => self.put_in(seat, -(chips as f64)),
            Event::Raise { seat, to } => {
                self.put_in(seat, to as f64 - self.seats[seat].bet);
                self.aggressor = Some(seat);
            }
            Event::Fold { seat } => self.live &= !(1 << seat),
            Event::Board(_) => {
                self.seats.iter_mut().for_each(|seat| seat.bet = 0.0);
                self.aggressor = None;
            }
            _ => {}
        }
    }

    fn put_in(&mut self, seat: Seat, chips: f64) {
        let own = &mut self.seats[seat];
        (own.behind, own.bet, own.staked) = (own.behind - chips, own.bet + chips, own.staked + chips);
    }

    pub fn pot(&self) -> f64 {
        self.seats.iter().map(|seat| seat.staked + seat.dead).sum()
    }

    /// The round's bet, and what a call would cost the seat.
    pub fn facing(&self, seat: Seat) -> (f64, f64) {
        let bet = self.seats.iter().map(|seat| seat.bet).fold(0.0, f64::max);
        (bet, (bet - self.seats[seat].bet).min(self.seats[seat].behind))
    }

    /// What two seats can still bet against each other.
    pub fn effective_stack(&self, [first, second]: [Seat; 2]) -> f64 {
        self.seats[first].behind.min(self.seats[second].behind).max(0.0)
    }

    pub fn betting_is_over(&self) -> bool {
        each_seat(self.live).filter(|&seat| self.seats[seat].behind > 0.0).count() < 2
    }

    /// Each pot that two or more may win, with its claimants, cut as the engine cuts them.
    pub fn contested_pots(&self) -> impl Iterator<Item = (f64, Seats)> {
        let (mut claimants, mut floor) = (self.live, 0.0);
        let mut dead: f64 = self.seats.iter().map(|seat| seat.dead).sum();
        std::iter::from_fn(move || {
            let level = each_seat(claimants).map(|seat| self.seats[seat].staked).reduce(f64::min)?;
            let deeper = each_seat(claimants).filter(|&seat| self.seats[seat].staked > level);
            let deeper: Seats = deeper.map(|seat| 1 << seat).sum();
            let ceiling = if deeper == 0 { f64::MAX } else { level };
            let layer: f64 = self.seats.iter().map(|seat| (seat.staked.min(ceiling) - floor).max(0.0)).sum();
            let pot = (layer + std::mem::take(&mut dead), claimants);
            (claimants, floor) = (deeper, level);
            Some(pot)
        })
        .filter(|&(chips, claimants)| chips > 0.0 && claimants.count_ones() > 1)
    }
}
