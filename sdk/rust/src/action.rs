use felt_arena_proto::v1::{self, action::Kind};

use crate::{Cards, Chips, Declaration};

/// The answer to a betting turn. The [`Turn`](crate::Turn) makes it: see its `check_or_call`, `fold`,
/// `raise_to` and `raise_clamped`.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "an action is played by returning it"]
pub struct Action(Bet);

#[derive(Clone, Debug, PartialEq)]
enum Bet {
    Fold,
    CheckOrCall,
    RaiseTo(Chips),
}

impl Action {
    pub(crate) const FOLD: Self = Self(Bet::Fold);
    pub(crate) const CHECK_OR_CALL: Self = Self(Bet::CheckOrCall);

    pub(crate) fn raise_to(total: Chips) -> Self {
        Self(Bet::RaiseTo(total))
    }
}

/// What a bot returns from any kind of turn.
pub(crate) trait Answer {
    fn encoded(self) -> Kind;
}

impl Answer for Action {
    #[inline]
    fn encoded(self) -> Kind {
        match self.0 {
            Bet::Fold => Kind::Fold(v1::Fold {}),
            Bet::CheckOrCall => Kind::CheckOrCall(v1::CheckOrCall {}),
            Bet::RaiseTo(total) => Kind::RaiseTo(total),
        }
    }
}

impl Answer for Cards {
    fn encoded(self) -> Kind {
        Kind::Discard(self.iter().flat_map(|card| [card.rank().symbol(), card.suit().symbol()]).collect())
    }
}

impl Answer for Declaration {
    fn encoded(self) -> Kind {
        let side = match self {
            Self::High => v1::Declaration::High,
            Self::Low => v1::Declaration::Low,
            Self::Swing => v1::Declaration::Swing,
        };
        Kind::Declare(side.into())
    }
}
