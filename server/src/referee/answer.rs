//! From what a bot sent to what the hand is asked to play, or to a fault.

use felt_arena_engine::{Action, Cards, Declaration, IllegalAction, Legal, ParseCardsError};
use felt_arena_proto::v1::{self as proto, FaultCode, action::Kind};

use super::mix;
use crate::{
    input::quoted,
    limits,
    store::{Choice, Fault},
};

/// What came of one turn.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Answer {
    /// Nothing yet.
    Open,
    /// Well formed, though perhaps not legal.
    Action(Action),
    /// Likewise.
    Mix(Vec<Choice>),
    Fault(Box<Fault>),
    /// The bot is gone. The default action is played, and it is no new fault.
    Forfeited,
}

/// What a reply said beside its answer. Few have any.
#[derive(Clone, Debug)]
pub(super) struct Remarks {
    pub note: String,
    pub repair: String,
}

impl Remarks {
    pub fn read(note: String, repair: String) -> Option<Box<Self>> {
        let cut = |text: String| text[..text.floor_char_boundary(limits::NOTE_BYTES)].to_owned();
        (!note.is_empty() || !repair.is_empty())
            .then(|| Box::new(Self { note: cut(note), repair: cut(repair) }))
    }
}

/// All that came of one turn.
pub(super) struct Reply {
    pub turn_id: u64,
    pub answer: Answer,
    pub remarks: Option<Box<Remarks>>,
}

impl Answer {
    pub fn fault(code: FaultCode, detail: impl Into<String>) -> Self {
        Self::Fault(Box::new(Fault { code, detail: detail.into() }))
    }

    pub fn read(action: Option<proto::Action>, mix: Vec<proto::Choice>, legal: Legal) -> Self {
        if mix.is_empty() {
            return Self::of_action(action, legal);
        }
        mix::read(mix, action.is_some(), legal).map_or_else(|fault| Self::Fault(Box::new(fault)), Self::Mix)
    }

    pub fn of_action(action: Option<proto::Action>, legal: Legal) -> Self {
        let no_declaration =
            || Self::fault(FaultCode::NoDeclaration, "the reply declares neither high, low nor swing");
        Self::Action(match (action.and_then(|action| action.kind), legal) {
            (None, Legal::Declare) => return no_declaration(),
            (None, _) => return Self::fault(FaultCode::NoAction, "the reply has no action"),
            (Some(Kind::Fold(_)), _) => Action::Fold,
            (Some(Kind::CheckOrCall(_)), _) => Action::CheckOrCall,
            (Some(Kind::RaiseTo(to)), _) => Action::RaiseTo(to),
            (Some(Kind::Discard(text)), Legal::Draw { max_cards }) => return Self::discard(&text, max_cards),
            (Some(Kind::Declare(side)), Legal::Declare) => {
                Action::Declare(match proto::Declaration::try_from(side) {
                    Ok(proto::Declaration::High) => Declaration::High,
                    Ok(proto::Declaration::Low) => Declaration::Low,
                    Ok(proto::Declaration::Swing) => Declaration::Swing,
                    Ok(proto::Declaration::Unspecified) | Err(_) => return no_declaration(),
                })
            }
            // The hand refuses these as the wrong kind, whatever they hold.
            (Some(Kind::Discard(_)), _) => Action::Discard(Cards::NONE),
            (Some(Kind::Declare(_)), _) => Action::Declare(Declaration::High),
        })
    }

    fn discard(text: &str, most: u8) -> Self {
        match text.parse::<Cards>() {
            Ok(cards) if cards.unknown() == 0 => Self::Action(Action::Discard(cards)),
            Err(ParseCardsError::TooMany) => {
                Self::Fault(Box::new(fault_of(IllegalAction::TooManyDiscards {
                    cards: text.len() / 2,
                    most,
                })))
            }
            _ => Self::fault(
                FaultCode::UnreadableCards,
                format!("{}: {}", quoted(text), ParseCardsError::NotACard),
            ),
        }
    }
}

pub(super) fn fault_of(illegal: IllegalAction) -> Fault {
    let code = match illegal {
        IllegalAction::OutOfTurn => FaultCode::UnknownTurn,
        IllegalAction::WrongKind { .. } => FaultCode::WrongAction,
        IllegalAction::FreeFold => FaultCode::FoldNotAllowed,
        IllegalAction::NoRaise(_) => FaultCode::RaiseNotAllowed,
        IllegalAction::RaiseTooSmall { .. } => FaultCode::RaiseTooSmall,
        IllegalAction::RaiseTooLarge { .. } => FaultCode::RaiseTooLarge,
        IllegalAction::TooManyDiscards { .. } => FaultCode::TooManyDiscards,
        IllegalAction::CardNotHeld(_) => FaultCode::CardNotHeld,
        IllegalAction::CardRepeated(_) => FaultCode::CardRepeated,
    };
    Fault { code, detail: illegal.to_string() }
}
