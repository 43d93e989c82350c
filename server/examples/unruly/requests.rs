//! The ring game requests that `--ask HANDS:WHAT` schedules. WHAT is a number of chips to add, or a word.

use felt_arena_proto::v1::{Batch, ComeBack, Leave, Request, SitOut, notice, request::Kind};

/// A `ScheduledRequest` is sent once some number of hands have been dealt.
#[derive(Clone)]
pub struct ScheduledRequest {
    after_hands: u64,
    kind: Kind,
}

pub fn parse(text: &str) -> Result<ScheduledRequest, std::num::ParseIntError> {
    let (hands, what) = text.split_once(':').unwrap_or(("0", text));
    let kind = match what {
        "out" => Kind::SitOut(SitOut {}),
        "back" => Kind::ComeBack(ComeBack {}),
        "leave" => Kind::Leave(Leave {}),
        "fee" => Kind::PayFee(true),
        chips => Kind::AddChips(chips.parse()?),
    };
    Ok(ScheduledRequest { after_hands: hands.parse()?, kind })
}

/// Removes and returns the requests that are due, by the count of hands in the batch.
pub fn take_due(scheduled: &mut Vec<ScheduledRequest>, batch: &Batch) -> Vec<Request> {
    let hands = batch.notices.iter().fold(0, |hands, notice| match notice.kind {
        Some(notice::Kind::RingStatus(status)) => status.hands,
        _ => hands,
    });
    let due = scheduled.extract_if(.., |request| request.after_hands <= hands);
    due.map(|request| Request { kind: Some(request.kind) }).collect()
}
