//! Who wins one pot, judged among its own players.

use super::{Declaration, Hand, Share};
use crate::{Category, Ranking, Scoop, Seat, Showdown, Strength, ranking::is_golf};

/// A set of seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Seats(u32);

impl Seats {
    /// Clockwise from the button's left.
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        let rest = std::iter::successors(Some(self.0), |&bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as Seat)
    }

    pub fn only(self, keep: impl Fn(Seat) -> bool) -> Self {
        self.iter().filter(|&seat| keep(seat)).collect()
    }

    pub fn with(self, seat: Seat) -> Self {
        Self(self.0 | 1 << seat)
    }

    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat & 1 == 1
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::default(), Self::with)
    }
}

/// The winners of a whole pot, or of its high half and its low half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Award {
    pub first: (Share, Seats),
    pub second: Option<(Share, Seats)>,
}

impl Award {
    fn whole(share: Share, winners: Seats) -> Self {
        Self { first: (share, winners), second: None }
    }

    /// Half each, or all to one side if the other is empty.
    fn halves(high: Seats, low: Seats) -> Self {
        match (high.is_empty(), low.is_empty()) {
            (true, _) => Self::whole(Share::Low, low),
            (_, true) => Self::whole(Share::High, high),
            _ => Self { first: (Share::High, high), second: Some((Share::Low, low)) },
        }
    }

    /// Who is paid, whatever for.
    pub fn winners(self) -> (Seats, Option<Seats>) {
        (self.first.1, self.second.map(|(_, winners)| winners))
    }

    pub fn pays(self, seat: Seat) -> bool {
        self.first.1.contains(seat) || self.second.is_some_and(|(_, winners)| winners.contains(seat))
    }
}

fn strength(hand: &Hand, ranking: Ranking, seat: Seat) -> Strength {
    ranking.strength(&hand.players[seat].hole, &hand.board)
}

/// Those with the best hand.
pub(super) fn best(hand: &Hand, ranking: Ranking, among: Seats) -> Seats {
    let (mut top, mut holders) = (Strength(0), Seats::default());
    for seat in among.iter() {
        let strength = strength(hand, ranking, seat);
        if strength > top {
            (top, holders) = (strength, Seats::default());
        }
        if strength == top {
            holders = holders.with(seat);
        }
    }
    holders
}

/// Those who take the pot whatever was declared.
pub(super) fn scoopers(hand: &Hand, scoop: Option<Scoop>, among: Seats) -> Seats {
    match scoop {
        None => Seats::default(),
        Some(Scoop::Golf) => among.only(|seat| is_golf(&hand.players[seat].hole)),
        Some(Scoop::Quads) => best(hand, Ranking::High, among)
            .only(|seat| Category::of(strength(hand, Ranking::High, seat)) >= Category::FourOfAKind),
    }
}

pub(super) fn judge(hand: &Hand, contenders: Seats) -> Award {
    let (high, low, scoop) = match hand.game.showdown() {
        _ if contenders.len() == 1 => return Award::whole(Share::Whole, contenders),
        Showdown::Best(ranking) => return Award::whole(Share::Whole, best(hand, ranking, contenders)),
        Showdown::Declared { high, low, scoop } => (high, low, scoop),
    };
    let scoopers = scoopers(hand, scoop, contenders);
    if !scoopers.is_empty() {
        return Award::whole(Share::Scoop, scoopers);
    }

    let declared = |side| contenders.only(|seat| hand.players[seat].declaration == Some(side));
    let (highs, lows, swings) =
        (declared(Declaration::High), declared(Declaration::Low), declared(Declaration::Swing));
    let best_high = best(hand, high, contenders.only(|seat| !lows.contains(seat)));
    let best_low = best(hand, low, contenders.only(|seat| !highs.contains(seat)));
    // Only a swing is on both sides.
    if best_high == best_low && best_high.len() == 1 {
        Award::whole(Share::Swing, best_high)
    } else if swings == contenders {
        Award::halves(best_high, best_low)
    } else {
        Award::halves(best(hand, high, highs), best(hand, low, lows))
    }
}
