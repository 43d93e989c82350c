//! The three methods: the limits, around the Rust SDK's `engine`.

use felt_arena_proto::{MAX_MESSAGE_BYTES, v1};
use felt_arena_sdk::engine::{self, Count};
use felt_arena_text::grouped;
use prost::{
    Message,
    bytes::Bytes,
    encoding::{DecodeContext, decode_key, skip_field},
};
use tonic::Status;

use super::queue::Waited;

const MAX_QUESTIONS: u64 = 10_000;
/// Hands ranked in one call: some ten seconds.
const MAX_WORK: u64 = 200_000_000;

pub fn rank(call: Bytes, waited: &Waited) -> Result<Vec<u8>, Status> {
    let v1::RankRequest { ranking, holdings } = read(call, 2)?;
    let ranked =
        each("holdings", &holdings, waited, |holding| engine::rank(&ranking, holding).map_err(wrong))?;
    write(&v1::RankResponse { ranked })
}

pub fn equity(call: Bytes, waited: &Waited) -> Result<Vec<u8>, Status> {
    let v1::EquityRequest { game, matchups } = read(call, 2)?;
    let too_much = |remedy| {
        let most = grouped(MAX_WORK);
        Status::resource_exhausted(format!(
            "a call ranks at most {most} hands (deals times players); {remedy}"
        ))
    };
    // Each is read twice, since all their ranges at once could fill the memory.
    let mut planned = 0u64;
    each("matchups", &matchups, waited, |matchup| {
        planned = planned.saturating_add(Count::new(&game, matchup).map_err(wrong)?.work());
        if planned > MAX_WORK {
            Err(too_much("split it, or set fewer `samples`; 0 counts every deal"))
        } else {
            Ok(())
        }
    })?;
    let mut done = 0;
    let equities = each("matchups", &matchups, waited, |matchup| {
        let counted = Count::new(&game, matchup).map_err(wrong)?.run(|work| {
            done += work;
            done <= 2 * MAX_WORK && waited.still()
        });
        if done > 2 * MAX_WORK {
            return Err(too_much("these ranges need the same cards, and are dealt again too often"));
        }
        counted.map_err(wrong)
    })?;
    write(&v1::EquityResponse { equities })
}

pub fn judge(call: Bytes, waited: &Waited) -> Result<Vec<u8>, Status> {
    let v1::JudgeRequest { situations } = read(call, 1)?;
    let rulings =
        each("situations", &situations, waited, |situation| engine::judge(situation).map_err(wrong))?;
    write(&v1::JudgeResponse { rulings })
}

/// The questions, which are in `field`, are counted first: two bytes of one can decode to hundreds.
fn read<T: Message + Default>(call: Bytes, field: u32) -> Result<T, Status> {
    let unreadable = |error| Status::invalid_argument(format!("the call cannot be read: {error}"));
    let (mut rest, mut questions) = (&call[..], 0);
    while !rest.is_empty() {
        let (tag, encoding) = decode_key(&mut rest).map_err(unreadable)?;
        skip_field(encoding, tag, &mut rest, DecodeContext::default()).map_err(unreadable)?;
        questions += u64::from(tag == field);
    }
    if questions > MAX_QUESTIONS {
        let (most, asked) = (grouped(MAX_QUESTIONS), grouped(questions));
        return Err(Status::resource_exhausted(format!("a call has at most {most} questions, not {asked}")));
    }
    T::decode(call).map_err(unreadable)
}

fn each<Q, A>(
    list: &str,
    questions: &[Q],
    waited: &Waited,
    mut answer: impl FnMut(&Q) -> Result<A, Status>,
) -> Result<Vec<A>, Status> {
    let one = |(nth, question)| {
        let answer =
            if waited.still() { answer(question) } else { Err(Status::cancelled("the caller has gone")) };
        answer.map_err(|status| Status::new(status.code(), format!("{list}[{nth}]: {}", status.message())))
    };
    questions.iter().enumerate().map(one).collect()
}

fn write(answer: &impl Message) -> Result<Vec<u8>, Status> {
    if answer.encoded_len() > MAX_MESSAGE_BYTES {
        return Err(Status::resource_exhausted("the answer would be over 4 MiB; split the call"));
    }
    Ok(answer.encode_to_vec())
}

fn wrong(error: engine::Error) -> Status {
    Status::invalid_argument(error.to_string())
}
