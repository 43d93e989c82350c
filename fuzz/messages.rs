//! What a bot may send. By its first byte an input is a call to the `Engine` service, or the script of a wild bot
//! among honest ones, whose run must pass all the simulation's checks.

use std::time::Duration;

use felt_arena_proto::v1::{self as proto, action::Kind};
use felt_arena_runner::engine_service::EngineService;
use felt_arena_sdk::engine;
use prost::{Message, bytes::Bytes};
use tonic::{
    Code, Status,
    codegen::{Service, http},
};

use crate::simulation::{Behaviour, Dice, any_settings, simulate};

/// Each method, by the first byte that stands for it. Stored findings use 3 for a script.
const METHODS: [(u8, &str); 4] = [(0, "Rank"), (1, "Equity"), (2, "Judge"), (4, "JudgeLines")];
/// A call may ask for ten seconds of work, and the fuzzer has better uses for them.
const PATIENCE: Duration = Duration::from_millis(if cfg!(fuzzing) { 100 } else { 60_000 });

pub fn seeds() -> Vec<Vec<u8>> {
    let holdings = vec![proto::Holding { hole: "AsKs".into(), board: "QsJsTs".into() }];
    let matchup = proto::Matchup {
        hands: vec!["AsKs".into(), "TT+, 76s:0.5".into(), "random".into()],
        board: "2c7d9h".into(),
        dead: "3c".into(),
        samples: 10,
        seed: 1,
    };
    let judge = |game: &str, cards: [&str; 2], board: &str, actions: Vec<Kind>| {
        let situation = proto::Situation {
            rules: Some(proto::Rules { game: game.into(), ..Default::default() }),
            stacks: vec![1000, 700],
            cards: cards.map(Into::into).into(),
            board: board.into(),
            actions: actions.into_iter().map(|kind| proto::Action { kind: Some(kind) }).collect(),
        };
        (2, proto::JudgeRequest { situations: vec![situation] }.encode_to_vec())
    };
    let call = || Kind::CheckOrCall(proto::CheckOrCall {});
    let from_a_turn = |game: &str, actions: Vec<Kind>| {
        let rules = Some(proto::Rules { game: game.into(), ..Default::default() });
        let actions = actions.into_iter().map(|kind| proto::Action { kind: Some(kind) }).collect();
        let ruling = engine::judge(&proto::Situation { rules, actions, ..Default::default() }).unwrap();
        let turn = engine::turn_of::<()>(&ruling).unwrap();
        let mut line = engine::line_from(&turn);
        line.actions.push(engine::reply(turn.mix([(turn.fold(), 0.5), (turn.raise_clamped(0), 0.5)])));
        (4, proto::JudgeLinesRequest { lines: vec![line] }.encode_to_vec())
    };
    let calls = [
        from_a_turn("holdem", vec![Kind::RaiseTo(300), call(), call()]),
        from_a_turn("badugi", vec![call(), call(), Kind::Discard("????".into()), Kind::Discard("As".into())]),
        (0, proto::RankRequest { ranking: "high".into(), holdings }.encode_to_vec()),
        (1, proto::EquityRequest { game: "holdem".into(), matchups: vec![matchup] }.encode_to_vec()),
        judge("holdem", ["AsKs", "7h7d"], "2c7s9hJdQd", vec![Kind::RaiseTo(700), call()]),
        judge(
            "badugi-hilo",
            ["As2d3h4c5c", "7h7d8s9c"],
            "",
            vec![call(), call(), Kind::Discard("As".into())],
        ),
    ];
    let scripts = (0..12)
        .map(|nth| (3, [&[nth, nth / 2, 0, 1, 1, 0, 0][..], &[4, 1, 0, 0, 0, 0, nth].repeat(4)].concat()));
    calls.into_iter().chain(scripts).map(|(first, rest)| [vec![first], rest].concat()).collect()
}

pub fn run(input: &[u8]) {
    let Some((&first, rest)) = input.split_first() else { return };
    if let Some((_, method)) = METHODS.iter().find(|(byte, _)| *byte == first) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let _ = runtime.block_on(async { tokio::time::timeout(PATIENCE, ask(method, rest)).await });
    } else {
        let mut dice = Dice::of(rest);
        let settings = any_settings(&mut dice);
        simulate(&settings, |bot| {
            if bot == 0 { (Behaviour::Arbitrary, dice.clone()) } else { (Behaviour::Honest, Dice::default()) }
        });
    }
}

/// The engine refuses a call with a reason, or answers each of its questions with something that adds up.
async fn ask(method: &str, call: &[u8]) {
    let framed = [&[0][..], &(call.len() as u32).to_be_bytes(), call].concat();
    let body = tonic::body::Body::new(axum::body::Body::from(framed));
    let request = http::Request::post(format!("/arena.v1.Engine/{method}")).body(body).unwrap();
    let (head, body) = EngineService::default().call(request).await.unwrap().into_parts();
    if let Some(refusal) = Status::from_header_map(&head.headers) {
        assert!(matches!(refusal.code(), Code::InvalidArgument | Code::ResourceExhausted), "{refusal}");
        return assert!(!refusal.message().is_empty());
    }
    let answer: Bytes =
        axum::body::to_bytes(axum::body::Body::new(body), usize::MAX).await.unwrap().slice(5..);
    match method {
        "Rank" => {
            let ranked = proto::RankResponse::decode(answer).unwrap().ranked;
            assert_eq!(ranked.len(), proto::RankRequest::decode(call).unwrap().holdings.len());
            assert!(ranked.iter().all(|ranked| !ranked.name.is_empty()));
        }
        "Equity" => {
            for proto::Equities { shares, deals } in proto::EquityResponse::decode(answer).unwrap().equities {
                assert!(deals > 0 && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-6, "{shares:?}");
            }
        }
        // Judge and JudgeLines answer with the same fields.
        _ => {
            for ruling in proto::JudgeResponse::decode(answer).unwrap().rulings {
                assert_eq!(ruling.payoffs.iter().sum::<i64>(), 0);
                assert_eq!(ruling.turn.is_some(), ruling.payoffs.is_empty());
            }
        }
    }
}
