//! Turns what a bot sent into an action for the hand to judge, or into a fault.

use felt_arena_engine::{Action, Cards, Declaration, Hand, IllegalAction, Legal, ParseCardsError, Step};
use felt_arena_proto::v1::{self as proto, FaultCode, action::Kind};
use felt_arena_text::quoted;

use super::mix;
use crate::{
    limits,
    record::{Fault, MixChoice},
};

/// What came of one turn.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Answer {
    /// The bot has not answered yet.
    Open,
    /// The bot gave an action, which is well formed but may be illegal.
    Action(Action),
    /// The bot gave a mixed strategy, whose actions are well formed but may be illegal.
    Mix(Vec<MixChoice>),
    Fault(Box<Fault>),
    /// The bot is gone. The default action is played, and it is no new fault.
    Forfeited,
}

/// The kind of answer that a turn takes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Question {
    Bet,
    /// A draw or a discard, of at most this many cards.
    Throw(u8),
    TurnUp(u8),
    Declare,
}

impl Question {
    pub fn of(hand: &Hand, legal: Legal) -> Self {
        match legal {
            Legal::Bet { .. } => Self::Bet,
            Legal::Draw { max_cards } if matches!(hand.step(), Some(Step::TurnUp(_))) => {
                Self::TurnUp(max_cards)
            }
            Legal::Draw { max_cards } => Self::Throw(max_cards),
            Legal::Declare => Self::Declare,
        }
    }
}

/// What a reply said beside its answer. Most replies say nothing.
#[derive(Clone, Debug)]
pub(super) struct Remarks {
    pub note: String,
    pub repair: String,
}

impl Remarks {
    pub fn read(note: String, repair: String, max_note_bytes: usize) -> Option<Box<Self>> {
        let cut = |text: String, bytes| text[..text.floor_char_boundary(bytes)].to_owned();
        (!note.is_empty() || !repair.is_empty()).then(|| {
            Box::new(Self { note: cut(note, max_note_bytes), repair: cut(repair, limits::REPAIR_BYTES) })
        })
    }
}

/// All that came of one turn.
pub(super) struct TurnOutcome {
    pub turn_id: u64,
    pub answer: Answer,
    pub remarks: Option<Box<Remarks>>,
}

impl From<Answer> for TurnOutcome {
    fn from(answer: Answer) -> Self {
        Self { turn_id: 0, answer, remarks: None }
    }
}

impl Answer {
    pub fn fault(code: FaultCode, detail: impl Into<String>) -> Self {
        Self::Fault(Box::new(Fault::new(code, detail)))
    }

    /// Returns whether the bot itself gave this, and in time.
    pub fn is_the_bots_own(&self) -> bool {
        match self {
            Self::Action(_) | Self::Mix(_) => true,
            Self::Fault(fault) => fault.code != FaultCode::Timeout,
            Self::Open | Self::Forfeited => false,
        }
    }

    /// Returns the answer of a local player. The engine takes face-down discards from histories, but not in play.
    pub fn from_local(action: Action) -> Self {
        match action {
            Action::Discard(cards) if cards.unknown() > 0 => {
                Self::fault(FaultCode::UnreadableCards, "a discard must name its cards")
            }
            action => Self::Action(action),
        }
    }

    pub fn read(action: Option<proto::Action>, mix: Vec<proto::Choice>, question: Question) -> Self {
        if mix.is_empty() {
            return Self::read_action(action, question);
        }
        mix::read(mix, action.is_some(), question)
            .map_or_else(|fault| Self::Fault(Box::new(fault)), Self::Mix)
    }

    pub fn read_action(action: Option<proto::Action>, question: Question) -> Self {
        let no_declaration =
            || Self::fault(FaultCode::NoDeclaration, "the reply declares neither high, low nor swing");
        Self::Action(match (action.and_then(|action| action.kind), question) {
            (None, Question::Declare) => return no_declaration(),
            (None, _) => return Self::fault(FaultCode::NoAction, "the reply has no action"),
            (Some(Kind::Fold(_)), _) => Action::Fold,
            (Some(Kind::CheckOrCall(_)), _) => Action::CheckOrCall,
            (Some(Kind::RaiseTo(to)), _) => Action::RaiseTo(to),
            (Some(Kind::Discard(text)), Question::Throw(most))
            | (Some(Kind::TurnUp(text)), Question::TurnUp(most)) => {
                return Self::read_discard(&text, most);
            }
            (Some(Kind::Discard(_)), Question::TurnUp(_)) => {
                return Self::fault(
                    FaultCode::WrongAction,
                    "this is a turn to turn cards up, not to discard",
                );
            }
            (Some(Kind::TurnUp(_)), Question::Throw(_)) => {
                return Self::fault(
                    FaultCode::WrongAction,
                    "this is a turn to throw cards, not to turn them up",
                );
            }
            (Some(Kind::Declare(side)), Question::Declare) => {
                match proto::Declaration::try_from(side).ok().and_then(proto::Declaration::to_engine) {
                    Some(declaration) => Action::Declare(declaration),
                    None => return no_declaration(),
                }
            }
            // The hand refuses these as the wrong kind, whatever they hold.
            (Some(Kind::Discard(_) | Kind::TurnUp(_)), _) => Action::Discard(Cards::NONE),
            (Some(Kind::Declare(_)), _) => Action::Declare(Declaration::High),
        })
    }

    fn read_discard(text: &str, most: u8) -> Self {
        match text.parse::<Cards>() {
            Ok(cards) if cards.unknown() == 0 => Self::Action(Action::Discard(cards)),
            Err(ParseCardsError::TooMany) => {
                Self::Fault(Box::new(fault_for(IllegalAction::TooManyDiscards {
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

pub(super) fn fault_for(illegal: IllegalAction) -> Fault {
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
