//! Answers each method of the service with the Rust SDK's `engine`, within the limits on one call.
//!
//! A request holds a list of questions. `abandoned` is cancelled when the caller stops waiting for the answers.

use felt_arena_proto::{MAX_MESSAGE_BYTES, v1};
use felt_arena_sdk::engine::{self, Count};
use felt_arena_text::grouped;
use prost::{
    Message,
    bytes::Bytes,
    encoding::{DecodeContext, decode_key, skip_field},
};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::queue::check_not_abandoned;

const MAX_QUESTIONS: u64 = 10_000;
/// One call may rank this many hands, which takes some ten seconds.
const MAX_RANKED_HANDS: u64 = 200_000_000;

pub(super) fn rank(request: Bytes, abandoned: &CancellationToken) -> Result<Vec<u8>, Status> {
    let v1::RankRequest { ranking, holdings } = decode(request, 2)?;
    let rank = |holding: &_| engine::rank(&ranking, holding).map_err(invalid_question);
    encode(&v1::RankResponse { ranked: answer_each("holdings", &holdings, abandoned, rank)? })
}

pub(super) fn equity(request: Bytes, abandoned: &CancellationToken) -> Result<Vec<u8>, Status> {
    let v1::EquityRequest { game, matchups } = decode(request, 2)?;
    // Each matchup is parsed twice, since all their ranges at once could fill the memory.
    let mut planned = 0u64;
    answer_each("matchups", &matchups, abandoned, |matchup| {
        planned = planned.saturating_add(Count::new(&game, matchup).map_err(invalid_question)?.work());
        if planned > MAX_RANKED_HANDS {
            return Err(too_many_hands("split it, or set fewer `samples`; 0 counts every deal"));
        }
        Ok(())
    })?;
    let mut ranked = 0;
    let equities = answer_each("matchups", &matchups, abandoned, |matchup| {
        let counted = Count::new(&game, matchup).map_err(invalid_question)?.run(|hands| {
            ranked += hands;
            ranked <= 2 * MAX_RANKED_HANDS && !abandoned.is_cancelled()
        });
        if ranked > 2 * MAX_RANKED_HANDS {
            return Err(too_many_hands("these ranges need the same cards, and are dealt again too often"));
        }
        counted.map_err(invalid_question)
    })?;
    encode(&v1::EquityResponse { equities })
}

pub(super) fn judge(request: Bytes, abandoned: &CancellationToken) -> Result<Vec<u8>, Status> {
    let v1::JudgeRequest { situations } = decode(request, 1)?;
    let judge = |situation: &_| engine::judge(situation).map_err(invalid_question);
    encode(&v1::JudgeResponse { rulings: answer_each("situations", &situations, abandoned, judge)? })
}

pub(super) fn judge_lines(request: Bytes, abandoned: &CancellationToken) -> Result<Vec<u8>, Status> {
    let v1::JudgeLinesRequest { lines } = decode(request, 1)?;
    let judge = |line: &_| engine::judge_line(line).map_err(invalid_question);
    encode(&v1::JudgeLinesResponse { rulings: answer_each("lines", &lines, abandoned, judge)? })
}

/// Decodes a request whose questions are in the field with this number. They are counted first, since two bytes of one
/// can decode to hundreds.
fn decode<T: Message + Default>(request: Bytes, questions_field: u32) -> Result<T, Status> {
    let unreadable = |error| Status::invalid_argument(format!("the call cannot be read: {error}"));
    let mut rest = &request[..];
    let mut questions = 0;
    while !rest.is_empty() {
        let (field, wire_type) = decode_key(&mut rest).map_err(unreadable)?;
        skip_field(wire_type, field, &mut rest, DecodeContext::default()).map_err(unreadable)?;
        questions += u64::from(field == questions_field);
    }
    if questions > MAX_QUESTIONS {
        let cause =
            format!("a call has at most {} questions, not {}", grouped(MAX_QUESTIONS), grouped(questions));
        return Err(Status::resource_exhausted(cause));
    }
    T::decode(request).map_err(unreadable)
}

/// Answers the questions in order. An error names the question, by the name of its list and its index.
fn answer_each<Q, A>(
    list_name: &str,
    questions: &[Q],
    abandoned: &CancellationToken,
    mut answer: impl FnMut(&Q) -> Result<A, Status>,
) -> Result<Vec<A>, Status> {
    let answer_one = |(index, question)| {
        check_not_abandoned(abandoned).and_then(|()| answer(question)).map_err(|status| {
            Status::new(status.code(), format!("{list_name}[{index}]: {}", status.message()))
        })
    };
    questions.iter().enumerate().map(answer_one).collect()
}

fn encode(response: &impl Message) -> Result<Vec<u8>, Status> {
    if response.encoded_len() > MAX_MESSAGE_BYTES {
        return Err(Status::resource_exhausted("the answer would be over 4 MiB; split the call"));
    }
    Ok(response.encode_to_vec())
}

fn too_many_hands(remedy: &str) -> Status {
    let limit = grouped(MAX_RANKED_HANDS);
    Status::resource_exhausted(format!("a call ranks at most {limit} hands (deals times players); {remedy}"))
}

fn invalid_question(error: engine::Error) -> Status {
    Status::invalid_argument(error.to_string())
}
