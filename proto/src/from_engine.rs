//! Converts the engine's values into the protocol's. The referee and the SDK's local engine both use these, so a
//! turn means the same from either.

use felt_arena_engine::{Betting, Chips, Declaration, Event, Game, Player, Stakes};

use crate::v1::{self, EventKind};

impl v1::Rules {
    /// Describes `game`, under the preset's `name`, at a table where each of the `seats` starts with `stack`.
    pub fn of(name: &str, game: &Game, stakes: &Stakes, seats: usize, stack: Chips) -> Self {
        let (betting, cap) = match game.betting() {
            Betting::NoLimit => (v1::Betting::NoLimit, None),
            Betting::PotLimit => (v1::Betting::PotLimit, None),
            Betting::HalfPot => (v1::Betting::HalfPot, None),
            Betting::FixedLimit { cap } => (v1::Betting::FixedLimit, cap),
        };
        Self {
            game: name.to_owned(),
            family: game.family().name.to_owned(),
            betting: betting.into(),
            seats: seats as u32,
            stack,
            small_blind: stakes.small_blind,
            big_blind: stakes.big_blind,
            straddle: stakes.straddle,
            ante: stakes.ante,
            big_blind_ante: stakes.big_blind_ante,
            min_bet: stakes.unit(),
            cap: cap.unwrap_or(0),
            draws: game.draws().map(u32::from).collect(),
            muck: game.muck(),
            quads_scoop: game.quads_scoop(),
        }
    }
}

impl v1::Event {
    /// Returns what the whole table sees of `event`, if anything. `round` holds the betting round from one event of a
    /// hand to the next, and starts at 0.
    #[inline]
    pub fn public(event: &Event, round: &mut u32) -> Option<Self> {
        let (seat, kind, amount) = match *event {
            Event::Ante { seat, chips } => (seat, EventKind::Ante, chips),
            Event::Blind { seat, chips } => (seat, EventKind::Blind, chips),
            Event::Fold { seat } => (seat, EventKind::Fold, 0),
            Event::Check { seat } => (seat, EventKind::Check, 0),
            Event::Call { seat, chips } => (seat, EventKind::Call, chips),
            Event::Raise { seat, to } => (seat, EventKind::Raise, to),
            Event::Discard { seat, cards } => (seat, EventKind::Draw, cards.count() as i64),
            Event::Round(next) => {
                *round = next.into();
                return None;
            }
            _ => return None,
        };
        Some(Self { seat: seat as u32, kind: kind.into(), amount, round: *round })
    }
}

impl v1::SeatState {
    /// Returns whether `player` is active, all-in or has folded.
    #[inline]
    pub fn of(player: &Player) -> Self {
        if player.has_folded() {
            Self::Folded
        } else if player.is_all_in() {
            Self::AllIn
        } else {
            Self::Active
        }
    }
}

impl v1::Declaration {
    /// Returns the protocol's value for `declaration`.
    pub fn of(declaration: Declaration) -> Self {
        match declaration {
            Declaration::High => Self::High,
            Declaration::Low => Self::Low,
            Declaration::Swing => Self::Swing,
        }
    }

    /// Returns the engine's value, or `None` if nothing was declared.
    pub fn to_engine(self) -> Option<Declaration> {
        Declaration::ALL.into_iter().find(|&declaration| Self::of(declaration) == self)
    }
}
