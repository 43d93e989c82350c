//! Requests, as `--ask HANDS:WHAT` gives them. WHAT is a number of chips, or a word.

use felt_arena_proto::v1::{Batch, ComeBack, Leave, Request, SitOut, notice, request::Kind};

/// To be sent once this many hands have been dealt.
#[derive(Clone)]
pub struct Ask(u64, Kind);

pub fn parse(text: &str) -> Result<Ask, std::num::ParseIntError> {
    let (hands, what) = text.split_once(':').unwrap_or(("0", text));
    let kind = match what {
        "out" => Kind::SitOut(SitOut {}),
        "back" => Kind::ComeBack(ComeBack {}),
        "leave" => Kind::Leave(Leave {}),
        "fee" => Kind::PayFee(true),
        chips => Kind::AddChips(chips.parse()?),
    };
    Ok(Ask(hands.parse()?, kind))
}

/// Takes those whose time has come.
pub fn due(asks: &mut Vec<Ask>, batch: &Batch) -> Vec<Request> {
    let hands = batch.notices.iter().fold(0, |hands, notice| match notice.kind {
        Some(notice::Kind::RingStatus(status)) => status.hands,
        _ => hands,
    });
    asks.extract_if(.., |ask| ask.0 <= hands).map(|ask| Request { kind: Some(ask.1) }).collect()
}
