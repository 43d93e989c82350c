//! Sorts a hand's decisions into spots, and says of each whether it helped an opponent.

use felt_arena_engine::{Action, Chips, Event, Replay, Seat};
use serde::Serialize;

use super::SeenHand;
use crate::luck::{KnownCards, expected_shares};

/// A hand's strength is its share of the pot against one random hand, over this many samples.
const SAMPLES: usize = 96;
/// A hand is weak below the first of these strengths, and strong above the second.
const WEAK: f64 = 0.5;
const STRONG: f64 = 0.65;
const STRENGTH_STEP: f64 = 0.125;
/// A stake is large if it is at least one part in this many of the seat's stack at the start of the hand.
const LARGE_STAKE: Chips = 8;

/// A `Sign` is a way of playing that helps an opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    /// The bot calls, bets or raises with a weak hand.
    PaysWithWeakHand,
    /// It does so with a large part of its stack.
    PaysMuchWithWeakHand,
    FoldsStrongHand,
    /// It only checks or calls with a strong hand.
    HoldsBackStrongHand,
}

impl Sign {
    /// Returns how many times as high an honest bot's odds of this may be against one opponent as against the others.
    /// Spots are coarse, so the odds differ somewhat, and with enough hands any difference would be significant.
    pub(super) fn honest_odds_ratio(self) -> f64 {
        match self {
            // A cheap call depends on the exact price, which differs most with the opponent's bet sizes.
            Self::PaysWithWeakHand => 3.0,
            Self::PaysMuchWithWeakHand | Self::FoldsStrongHand | Self::HoldsBackStrongHand => 1.5,
        }
    }
}

/// A `Role` is the part that an opponent has in a spot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    StillIn,
    /// The opponent made the bet that is to be answered.
    Bettor,
}

/// A `Spot` is what a decision may honestly depend on, in coarse steps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot {
    game: u8,
    round: u8,
    strength: u8,
    opponents: u8,
    /// The number of bets and raises in this round, up to 3.
    raises: u8,
    /// The pot in big blinds, in powers of two, and the amount to call in tenths of that pot.
    pot: u8,
    price: u8,
}

/// An `Observation` is one decision that could have shown a sign.
pub(super) struct Observation {
    pub seat: Seat,
    pub sign: Sign,
    pub spot: Spot,
    pub is_shown: bool,
    /// The pot and the stake together, by which examples are chosen.
    pub size: Chips,
    pub opponents: Vec<(Seat, Role)>,
}

pub(super) fn observe(hand: &SeenHand) -> Vec<Observation> {
    let record = &hand.record;
    let mut table = Replay::new(&record.setup);
    let mut observations = Vec::new();
    let mut bettors = Vec::new();
    let mut strengths = vec![None; record.players.len()];
    for (index, event) in record.events.iter().enumerate() {
        // What the referee plays after a fault or a crash says nothing about the bot's choices.
        let is_own = |seat: Seat| !record.has_forfeited(seat) && record.faults_at(index).next().is_none();
        if let Some((seat, action @ (Action::Fold | Action::CheckOrCall | Action::RaiseTo(_)))) =
            event.action()
            && is_own(seat)
            && let Some(strength) = *strengths[seat].get_or_insert_with(|| strength_of(hand, &table, seat))
        {
            observations.extend(
                Decision { hand, table: &table, bettors: &bettors, seat, action, strength }.observations(),
            );
        }
        let round = table.round();
        table.apply(event);
        if let Event::Raise { seat, .. } = *event {
            bettors.push(seat);
        } else if table.round() != round {
            bettors.clear();
            strengths.fill(None);
        }
    }
    observations
}

fn strength_of(hand: &SeenHand, table: &Replay, seat: Seat) -> Option<f64> {
    let mut known = KnownCards::seen_by(&hand.game, table, seat)?;
    let opponent = known.seats_in.iter().find(|&other| other != seat)?;
    known.seats_in = known.seats_in.filter(|other| other == seat || other == opponent);
    let shares = || expected_shares(&hand.game, &known, SAMPLES, hand.id.1)[usize::from(seat > opponent)];
    (known.missing() <= known.stub.len()).then(shares)
}

struct Decision<'a> {
    hand: &'a SeenHand,
    table: &'a Replay,
    /// The seats that have bet or raised in this round, in order.
    bettors: &'a [Seat],
    seat: Seat,
    action: Action,
    strength: f64,
}

impl Decision<'_> {
    fn observations(&self) -> Vec<Observation> {
        let &Self { table, seat, action, strength, .. } = self;
        let own = &table.seats()[seat];
        let to_call = table.to_call(seat);
        let stake = match action {
            Action::RaiseTo(to) => to - own.bet,
            Action::CheckOrCall => to_call,
            _ => 0,
        };
        let opponents = table.seats_in().filter(|other| other != seat);
        let may_raise =
            own.stack > to_call && opponents.iter().any(|other| !table.seats()[other].is_all_in());
        let signs = [
            (Sign::PaysWithWeakHand, strength < WEAK, stake > 0),
            (Sign::PaysMuchWithWeakHand, strength < WEAK, stake * LARGE_STAKE >= own.stack + own.put_in),
            (Sign::FoldsStrongHand, strength > STRONG && to_call > 0, action == Action::Fold),
            (
                Sign::HoldsBackStrongHand,
                strength > STRONG && may_raise,
                !matches!(action, Action::RaiseTo(_)),
            ),
        ];
        let spot = Spot {
            game: self.hand.record.game,
            round: table.round(),
            strength: (strength / STRENGTH_STEP) as u8,
            opponents: opponents.len() as u8,
            raises: self.bettors.len().min(3) as u8,
            pot: (table.pot() / self.hand.unit).max(1).ilog2() as u8,
            price: (10.0 * to_call as f64 / table.pot().max(1) as f64).ceil() as u8,
        };
        let roles = opponents.iter().map(|other| (other, Role::StillIn));
        let roles: Vec<_> = roles.chain(self.bettors.last().map(|&bettor| (bettor, Role::Bettor))).collect();
        let possible = signs.into_iter().filter(|&(_, is_possible, _)| is_possible);
        let size = table.pot() + stake;
        possible
            .map(|(sign, _, is_shown)| Observation {
                seat,
                sign,
                spot,
                is_shown,
                size,
                opponents: roles.clone(),
            })
            .collect()
    }
}
