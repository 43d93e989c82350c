use felt_arena_engine::Seat;
use felt_arena_proto::v1::FaultCode;

/// Something that a bot did wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub code: FaultCode,
    pub detail: String,
}

/// A fault in a hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultAt {
    /// How many of the hand's events came before it.
    pub event: usize,
    pub seat: Seat,
    pub fault: Fault,
}

/// As reports and the store's tables name it: `raise_too_small`.
pub fn fault_name(code: FaultCode) -> String {
    code.as_str_name().trim_start_matches("FAULT_CODE_").to_lowercase()
}
