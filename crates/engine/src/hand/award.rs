//! Decides who wins one pot, among the players who have a claim to it.

use super::{Declaration, Hand, Share};
use crate::{Category, Ranking, Scoop, Seat, SeatSet, Showdown, Strength, ranking::is_golf};

/// An `Award` names the winners of a whole pot, or of its high half and its low half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Award {
    pub first: (Share, SeatSet),
    pub second: Option<(Share, SeatSet)>,
}

impl Award {
    fn whole(share: Share, winners: SeatSet) -> Self {
        Self { first: (share, winners), second: None }
    }

    /// Awards half of the pot to each side, or all of it to one side if the other is empty.
    /// If no hand qualifies at all, the `contenders` share the pot.
    fn halves(high: SeatSet, low: SeatSet, contenders: SeatSet) -> Self {
        match (high.is_empty(), low.is_empty()) {
            (true, true) => Self::whole(Share::Whole, contenders),
            (true, _) => Self::whole(Share::Low, low),
            (_, true) => Self::whole(Share::High, high),
            _ => Self { first: (Share::High, high), second: Some((Share::Low, low)) },
        }
    }

    /// Returns the winners of each part, without what they won it for.
    pub fn winners(self) -> (SeatSet, Option<SeatSet>) {
        (self.first.1, self.second.map(|(_, winners)| winners))
    }

    pub fn pays(self, seat: Seat) -> bool {
        self.first.1.contains(seat) || self.second.is_some_and(|(_, winners)| winners.contains(seat))
    }
}

fn strength(hand: &Hand, ranking: Ranking, seat: Seat) -> Strength {
    ranking.strength(&hand.players[seat].hole, &hand.board)
}

/// Returns the seats `among` these that hold the best hand. There are none if no hand qualifies.
pub(super) fn best(hand: &Hand, ranking: Ranking, among: SeatSet) -> SeatSet {
    let mut top = Strength(1);
    let mut holders = SeatSet::default();
    for seat in among.iter() {
        let strength = strength(hand, ranking, seat);
        if strength > top {
            top = strength;
            holders = SeatSet::default();
        }
        if strength == top {
            holders = holders.with(seat);
        }
    }
    holders
}

/// Returns the seats that take the pot whatever was declared.
pub(super) fn scoopers(hand: &Hand, scoop: Option<Scoop>, among: SeatSet) -> SeatSet {
    match scoop {
        None => SeatSet::default(),
        Some(Scoop::Golf) => among.filter(|seat| is_golf(&hand.players[seat].hole)),
        Some(Scoop::Quads) => best(hand, Ranking::High, among)
            .filter(|seat| Category::of(strength(hand, Ranking::High, seat)) >= Category::FourOfAKind),
    }
}

pub(super) fn judge(hand: &Hand, contenders: SeatSet) -> Award {
    let (high, low, scoop) = match hand.game.showdown() {
        _ if contenders.len() == 1 => return Award::whole(Share::Whole, contenders),
        Showdown::Best(ranking) => {
            let winners = best(hand, ranking, contenders);
            return Award::whole(Share::Whole, if winners.is_empty() { contenders } else { winners });
        }
        Showdown::Split { high, low } => {
            return Award::halves(best(hand, high, contenders), best(hand, low, contenders), contenders);
        }
        Showdown::Declared { high, low, scoop } => (high, low, scoop),
    };
    let scoopers = scoopers(hand, scoop, contenders);
    if !scoopers.is_empty() {
        return Award::whole(Share::Scoop, scoopers);
    }

    let declared = |side| contenders.filter(|seat| hand.players[seat].declaration == Some(side));
    let [highs, lows, swings] = Declaration::ALL.map(declared);
    let best_high = best(hand, high, contenders.filter(|seat| !lows.contains(seat)));
    let best_low = best(hand, low, contenders.filter(|seat| !highs.contains(seat)));
    // Only a swing is on both sides.
    if best_high == best_low && best_high.len() == 1 {
        Award::whole(Share::Swing, best_high)
    } else if swings == contenders {
        Award::halves(best_high, best_low, contenders)
    } else {
        Award::halves(best(hand, high, highs), best(hand, low, lows), contenders)
    }
}
