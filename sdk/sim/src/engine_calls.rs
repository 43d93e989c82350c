//! Answers the calls of the Python SDK's `Engine`, as the `Engine` service does, but with no server and no limits.

use felt_arena_sdk::engine::{self, Count, v1};
use prost::Message;
use pyo3::prelude::*;

use crate::{interrupt::interruptible, invalid};

type KeepGoing<'a> = &'a mut dyn FnMut() -> bool;

/// Takes the name of one of the service's methods and its encoded request, and returns the encoded response.
#[pyfunction]
pub fn answer_engine_call(py: Python, method: &str, request: &[u8]) -> PyResult<Vec<u8>> {
    interruptible(py, |keep_going| match method {
        "Rank" => {
            let v1::RankRequest { ranking, holdings } = Message::decode(request).map_err(invalid)?;
            let ranked =
                answer_each("holdings", &holdings, keep_going, |each, _| engine::rank(&ranking, each))?;
            Ok(v1::RankResponse { ranked }.encode_to_vec())
        }
        "Equity" => {
            let v1::EquityRequest { game, matchups } = Message::decode(request).map_err(invalid)?;
            let equities = answer_each("matchups", &matchups, keep_going, |each, keep_going| {
                Count::new(&game, each)?.run(|_| keep_going())
            })?;
            Ok(v1::EquityResponse { equities }.encode_to_vec())
        }
        "Judge" => {
            let v1::JudgeRequest { situations } = Message::decode(request).map_err(invalid)?;
            let rulings = answer_each("situations", &situations, keep_going, |each, _| engine::judge(each))?;
            Ok(v1::JudgeResponse { rulings }.encode_to_vec())
        }
        "JudgeLines" => {
            let v1::JudgeLinesRequest { lines } = Message::decode(request).map_err(invalid)?;
            let rulings = answer_each("lines", &lines, keep_going, |each, _| engine::judge_line(each))?;
            Ok(v1::JudgeLinesResponse { rulings }.encode_to_vec())
        }
        _ => Err(invalid(format!("this engine has no {method}; install a newer felt-arena-sim"))),
    })
}

/// Answers the questions in order. An error names the question, by the name of its list and its index.
fn answer_each<Q, A>(
    list_name: &str,
    questions: &[Q],
    keep_going: KeepGoing,
    answer: impl Fn(&Q, KeepGoing) -> Result<A, engine::Error>,
) -> PyResult<Vec<A>> {
    let mut answers = Vec::with_capacity(questions.len());
    for (index, question) in questions.iter().enumerate() {
        if !keep_going() {
            break;
        }
        let answered = answer(question, keep_going);
        answers.push(answered.map_err(|error| invalid(format!("{list_name}[{index}]: {error}")))?);
    }
    Ok(answers)
}
