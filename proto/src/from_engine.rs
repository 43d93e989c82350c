//! Converts the engine's values into the protocol's. The referee and the SDK's local engine both use these, so a
//! turn means the same from either.

use felt_arena_engine::{Card, Declaration, Destination, Event, Game, Hand, Legal, Player, Step};

use crate::v1::{self, EventKind, turn};

impl v1::Event {
    /// Returns what the whole table sees of the hand's event at this index, if anything. `round` holds the betting round
    /// from one event of a hand to the next, and starts at 0.
    #[inline]
    pub fn public(hand: &Hand, index: usize, round: &mut u32) -> Option<Self> {
        let game = hand.game();
        let (seat, kind, amount) = match hand.events()[index] {
            Event::Ante { seat, chips } => (seat, EventKind::Ante, chips),
            Event::Blind { seat, chips } if game.has_bring_in() => (seat, EventKind::BringIn, chips),
            Event::Blind { seat, chips } => (seat, EventKind::Blind, chips),
            Event::Fold { seat } => (seat, EventKind::Fold, 0),
            Event::Check { seat } => (seat, EventKind::Check, 0),
            Event::Call { seat, chips } => (seat, EventKind::Call, chips),
            Event::Raise { seat, to } => (seat, EventKind::Raise, to),
            Event::Discard { seat, cards } => (seat, kind_of_choice(hand, index), cards.count() as i64),
            Event::Declare { seat, declaration } if game.steps().last() != Some(&Step::Declare) => {
                (seat, EventKind::Declare, v1::Declaration::of(declaration) as i64)
            }
            Event::Round(next) => {
                *round = next.into();
                return None;
            }
            _ => return None,
        };
        Some(Self { seat: seat as u32, kind: kind.into(), amount, round: *round })
    }

    /// Returns all that the table has seen of a hand.
    pub fn history(hand: &Hand) -> Vec<Self> {
        let mut round = 0;
        (0..hand.events().len()).filter_map(|index| Self::public(hand, index, &mut round)).collect()
    }
}

fn kind_of_choice(hand: &Hand, index: usize) -> EventKind {
    // Finding the step takes a pass over the events, which a family with draws can be spared.
    if hand.game().family().has_draws() {
        return EventKind::Draw;
    }
    match hand.game().step_of_choice(hand.events(), index) {
        Some(Step::Discard { .. }) => EventKind::Discard,
        Some(Step::TurnUp(_)) => EventKind::TurnUp,
        _ => EventKind::Draw,
    }
}

impl turn::Legal {
    /// Returns the protocol's form of what is `legal` now in a hand.
    #[inline]
    pub fn of(hand: &Hand, legal: Legal) -> Self {
        match legal {
            Legal::Bet { to_call, raise } => Self::Bet(v1::LegalBet {
                to_call,
                min_raise_to: raise.map_or(0, |range| range.min),
                max_raise_to: raise.map_or(0, |range| range.max),
            }),
            Legal::Draw { max_cards } => match hand.step() {
                Some(Step::Discard { cards, to }) => Self::Discard(v1::LegalDiscard {
                    cards: cards.into(),
                    to: v1::Destination::of(to).into(),
                }),
                Some(Step::TurnUp(cards)) => Self::TurnUp(v1::LegalTurnUp { cards: cards.into() }),
                _ => Self::Draw(v1::LegalDraw { max_cards: max_cards.into() }),
            },
            Legal::Declare => Self::Declare(v1::LegalDeclare {}),
        }
    }
}

/// Returns whether turns of this game have `shown_discards`.
pub fn has_shown_discards(game: &Game) -> bool {
    game.steps().iter().any(|step| matches!(step, Step::Discard { to: Destination::View, .. }))
}

/// Returns the `up_cards` and the `shown_discards` of a turn or a result.
pub fn open_cards(hand: &Hand) -> [Vec<String>; 2] {
    let of_each_seat = |is_in_game: bool, cards: fn(&Player) -> String| match is_in_game {
        true => hand.players().iter().map(cards).collect(),
        false => Vec::new(),
    };
    [
        of_each_seat(hand.game().has_up_cards(), |player| player.hole().up_cards().to_string()),
        of_each_seat(has_shown_discards(hand.game()), |player| spelled(player.thrown_in_view().iter())),
    ]
}

/// Returns cards as the protocol writes them.
pub fn spelled(cards: impl IntoIterator<Item = Card>) -> String {
    cards.into_iter().flat_map(|card| [card.rank().symbol(), card.suit().symbol()]).collect()
}

impl v1::Destination {
    /// Returns the protocol's value for `destination`.
    pub fn of(destination: Destination) -> Self {
        match destination {
            Destination::Muck => Self::Muck,
            Destination::View => Self::View,
            Destination::Board => Self::Board,
        }
    }

    /// Returns the engine's value, or `None` if there is no discard.
    pub fn to_engine(self) -> Option<Destination> {
        Destination::ALL.into_iter().find(|&destination| Self::of(destination) == self)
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
