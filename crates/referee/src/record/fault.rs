//! What bots did wrong.

use felt_arena_engine::Seat;
use felt_arena_proto::v1::FaultCode;

use crate::plan::LegId;

const STREAM_ENDING_CODES: [FaultCode; 3] =
    [FaultCode::Disconnected, FaultCode::Unresponsive, FaultCode::Flooding];

/// Something that a bot did wrong, or that its adapter repaired.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub code: FaultCode,
    pub detail: String,
}

impl Fault {
    pub fn new(code: FaultCode, detail: impl Into<String>) -> Self {
        Self { code, detail: detail.into() }
    }

    /// Returns whether this only notes a repair. Repairs are kept with the faults, but count against nobody.
    pub fn is_repair(&self) -> bool {
        self.code == FaultCode::Repaired
    }

    /// Returns whether the fault ends its bot's stream, so that a forfeit or a restart follows.
    pub fn ends_the_stream(&self) -> bool {
        STREAM_ENDING_CODES.contains(&self.code)
    }

    /// Returns whether the default action was played in place of the bot's answer.
    pub fn costs_the_turn(&self) -> bool {
        use FaultCode::*;
        match self.code {
            Timeout | NoAction | WrongAction | FoldNotAllowed | RaiseNotAllowed | RaiseTooSmall
            | RaiseTooLarge | UnreadableCards | CardNotHeld | CardRepeated | TooManyDiscards
            | NoDeclaration | MalformedMix => true,
            Unspecified | RepeatedReply | UnknownTurn | UnexpectedMessage | Disconnected | Unresponsive
            | Flooding | WrongRequest | BuyInOutOfRange | Repaired => false,
        }
    }
}

/// A fault in a hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultAt {
    /// How many of the hand's events came before the fault.
    pub event: usize,
    pub seat: Seat,
    pub fault: Fault,
}

/// A count of one player's faults of one kind.
#[derive(Clone, Debug)]
pub struct FaultCount {
    pub match_number: u32,
    pub player: usize,
    /// The kind, as [`fault_name`] gives it.
    pub code: String,
    pub count: u64,
    /// The hand of the first such fault, if it belongs to one.
    pub hand: Option<u64>,
    /// What the bot was told of the first such fault.
    pub detail: String,
}

impl FaultCount {
    /// Returns whether this counts [repairs](Fault::is_repair).
    pub fn is_repair(&self) -> bool {
        self.code == fault_name(FaultCode::Repaired)
    }

    /// Returns whether this counts faults that [end the stream](Fault::ends_the_stream).
    pub fn ends_the_stream(&self) -> bool {
        fault_code(&self.code).is_some_and(|code| STREAM_ENDING_CODES.contains(&code))
    }
}

/// A forfeit, with how the bot's process ended.
#[derive(Clone, Debug)]
pub struct ForfeitRecord {
    pub leg: LegId,
    pub player: usize,
    /// The cause, as [`fault_name`] gives it.
    pub code: String,
    pub detail: String,
    /// The first hand with a turn that the bot did not answer.
    pub hand: Option<u64>,
    /// How the process ended. A remote bot has none.
    pub exit: Option<String>,
    /// The last that the process printed.
    pub output: Option<String>,
}

/// Returns the code that has this [name](fault_name), if any has.
pub fn fault_code(name: &str) -> Option<FaultCode> {
    FaultCode::from_str_name(&format!("FAULT_CODE_{}", name.to_uppercase()))
        .filter(|&code| fault_name(code) == name)
}

/// Returns the name that reports and the store give to a fault, such as `raise_too_small`.
pub fn fault_name(code: FaultCode) -> String {
    code.as_str_name().trim_start_matches("FAULT_CODE_").to_lowercase()
}
