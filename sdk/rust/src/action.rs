//! The answers that a bot gives, and their encoding as replies.

use felt_arena_proto::{
    spelled,
    v1::{self, action::Kind},
};

use crate::{Cards, Chips, Declaration};

/// An `Action` is the answer to a betting turn. The [`Turn`](crate::Turn) makes it: see its `check_or_call`,
/// `fold`, `raise_to`, `raise_clamped` and `mix`. Two actions with the same effect, such as a free fold and a
/// check, are equal.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "an action is played by returning it"]
pub struct Action(Strategy);

/// An `ActionKind` says what an [`Action`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ActionKind {
    /// Gives up the hand.
    Fold,
    /// Checks or calls. So does a fold where checking is free.
    CheckOrCall,
    /// Bets or raises to [`Action::amount`].
    RaiseTo,
    /// Lets the referee pick.
    Mix,
}

#[derive(Clone, Debug, PartialEq)]
enum Strategy {
    Pure(Bet),
    Mixed(Vec<(Bet, f64)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bet {
    Fold,
    CheckOrCall,
    RaiseTo(Chips),
}

impl Action {
    pub(crate) const FOLD: Self = Self(Strategy::Pure(Bet::Fold));
    pub(crate) const CHECK_OR_CALL: Self = Self(Strategy::Pure(Bet::CheckOrCall));

    /// Returns what the action does.
    pub fn kind(&self) -> ActionKind {
        match self.0 {
            Strategy::Pure(Bet::Fold) => ActionKind::Fold,
            Strategy::Pure(Bet::CheckOrCall) => ActionKind::CheckOrCall,
            Strategy::Pure(Bet::RaiseTo(_)) => ActionKind::RaiseTo,
            Strategy::Mixed(_) => ActionKind::Mix,
        }
    }

    /// Returns the total that the action raises to, or 0 for any other kind.
    pub fn amount(&self) -> Chips {
        if let Strategy::Pure(Bet::RaiseTo(total)) = self.0 { total } else { 0 }
    }

    /// Returns the actions of a mix, each with its probability, as they were given. Any other action is its own only
    /// choice.
    pub fn choices(&self) -> Vec<(Self, f64)> {
        match &self.0 {
            Strategy::Pure(_) => vec![(self.clone(), 1.0)],
            Strategy::Mixed(choices) => {
                choices.iter().map(|&(bet, probability)| (Self(Strategy::Pure(bet)), probability)).collect()
            }
        }
    }

    /// Returns the chance that `action` is played, over all the choices that are equal to it.
    pub fn probability(&self, action: &Self) -> f64 {
        let equal = self.choices().into_iter().filter(|(choice, _)| choice == action);
        equal.fold(0.0, |sum, (_, probability)| sum + probability)
    }

    pub(crate) fn raise_to(total: Chips) -> Self {
        Self(Strategy::Pure(Bet::RaiseTo(total)))
    }

    pub(crate) fn mix(choices: impl IntoIterator<Item = (Self, f64)>) -> Self {
        let mut flat = Vec::new();
        for (Self(strategy), probability) in choices {
            match strategy {
                Strategy::Pure(bet) => flat.push((bet, probability)),
                Strategy::Mixed(inner) => {
                    flat.extend(inner.into_iter().map(|(bet, share)| (bet, probability * share)))
                }
            }
        }
        if flat.is_empty() {
            // An empty mix would arrive as a reply with no action. This one is refused for the real cause, its sum.
            flat.push((Bet::CheckOrCall, 0.0));
        }
        Self(Strategy::Mixed(flat))
    }
}

impl PureAnswer for Bet {
    #[inline]
    fn kind(self) -> Kind {
        match self {
            Self::Fold => Kind::Fold(v1::Fold {}),
            Self::CheckOrCall => Kind::CheckOrCall(v1::CheckOrCall {}),
            Self::RaiseTo(total) => Kind::RaiseTo(total),
        }
    }
}

/// An `Answer` is what a bot returns from any kind of turn: an [`Action`], the [`Cards`] to throw, a [`Declaration`],
/// or a `Vec` of either of the last two, each with its probability.
pub trait Answer {
    /// Returns the reply, without its turn's id.
    fn encoded(self) -> v1::Reply;
}

/// A `PureAnswer` is a single action, and not a mix of them.
trait PureAnswer {
    fn kind(self) -> Kind;
}

impl<P: PureAnswer> Answer for P {
    #[inline]
    fn encoded(self) -> v1::Reply {
        v1::Reply { action: Some(v1::Action { kind: Some(self.kind()) }), ..Default::default() }
    }
}

impl<P: PureAnswer> Answer for Vec<(P, f64)> {
    fn encoded(self) -> v1::Reply {
        let choice = |(answer, probability): (P, f64)| v1::Choice {
            action: Some(v1::Action { kind: Some(answer.kind()) }),
            probability,
        };
        v1::Reply { mix: self.into_iter().map(choice).collect(), ..Default::default() }
    }
}

impl Answer for Action {
    #[inline]
    fn encoded(self) -> v1::Reply {
        match self.0 {
            Strategy::Pure(bet) => bet.encoded(),
            Strategy::Mixed(choices) => choices.encoded(),
        }
    }
}

impl PureAnswer for Cards {
    fn kind(self) -> Kind {
        Kind::Discard(spelled(self.iter().copied()))
    }
}

/// A `TurnUp` is the answer that turns these cards up, as an action of a [`Line`](crate::engine::Line).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TurnUp(pub Cards);

impl PureAnswer for TurnUp {
    fn kind(self) -> Kind {
        Kind::TurnUp(spelled(self.0.iter().copied()))
    }
}

/// Encodes a mix of cards to turn up.
pub(crate) fn turn_up_mix(choices: Vec<(Cards, f64)>) -> v1::Reply {
    choices.into_iter().map(|(cards, probability)| (TurnUp(cards), probability)).collect::<Vec<_>>().encoded()
}

impl PureAnswer for Declaration {
    fn kind(self) -> Kind {
        Kind::Declare(v1::Declaration::of(self).into())
    }
}
