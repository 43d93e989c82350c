//! What a simulated bot may answer to a turn: something right, something wrong, or anything.

use felt_arena_proto::v1::{
    Action, CheckOrCall, Choice, ComeBack, FaultCode, Fold, Leave, Replies, Reply, Request, SitOut, Turn,
    action::Kind, request, turn::Legal,
};

use super::Dice;

const CALL: Kind = Kind::CheckOrCall(CheckOrCall {});

fn reply(turn: &Turn, kind: Option<Kind>) -> Reply {
    Reply { turn_id: turn.id, action: kind.map(action), ..Reply::default() }
}

fn action(kind: Kind) -> Action {
    Action { kind: Some(kind) }
}

fn mix(turn: &Turn, choices: impl IntoIterator<Item = (Kind, f64)>) -> Reply {
    let choice = |(kind, probability)| Choice { action: Some(action(kind)), probability };
    Reply { mix: choices.into_iter().map(choice).collect(), ..reply(turn, None) }
}

fn legal_move(turn: &Turn, lot: u64) -> Kind {
    match (turn.legal.unwrap(), lot % 8) {
        (Legal::Bet(bet), 0) if bet.to_call > 0 => Kind::Fold(Fold {}),
        (Legal::Bet(bet), 1) if bet.min_raise_to > 0 => Kind::RaiseTo(bet.max_raise_to),
        (Legal::Bet(bet), 2 | 3) if bet.min_raise_to > 0 => Kind::RaiseTo(bet.min_raise_to),
        (Legal::Bet(_), _) => CALL,
        (Legal::Draw(draw), lot) => {
            Kind::Discard(turn.hole[..2 * (lot as u32 % (draw.max_cards + 1)) as usize].into())
        }
        (Legal::Discard(_) | Legal::TurnUp(_), _) => unreachable!("the simulation's games have no such step"),
        (Legal::Declare(_), lot) => Kind::Declare(1 + lot as i32 % 3),
    }
}

/// Returns a legal reply, which depends on the turn alone.
pub fn right(turn: &Turn) -> Reply {
    let [first, second, style] = [0, 8, 16].map(|shift| turn.random_seed >> shift);
    match style % 8 {
        0 => mix(turn, [(legal_move(turn, first), 0.25), (legal_move(turn, second), 0.75)]),
        1 => Reply { note: "a hunch".into(), ..reply(turn, Some(legal_move(turn, first))) },
        _ => reply(turn, Some(legal_move(turn, first))),
    }
}

/// Returns an illegal reply, and the code that it must get.
pub fn wrong(turn: &Turn, dice: &mut Dice) -> (Reply, FaultCode) {
    use FaultCode::*;
    let hole = &turn.hole;
    let discard = |cards: &str| Some(Kind::Discard(cards.into()));
    let (kind, code) = match (turn.legal.unwrap(), dice.roll(7)) {
        (_, 0) => return (mix(turn, [(legal_move(turn, 0), 0.5)]), MalformedMix),
        (Legal::Bet(_), 1) => (discard(""), WrongAction),
        (_, 1) => (Some(CALL), WrongAction),
        (Legal::Bet(bet), 2) if bet.to_call == 0 => (Some(Kind::Fold(Fold {})), FoldNotAllowed),
        (Legal::Bet(bet), 3..6) if bet.min_raise_to == 0 => (Some(Kind::RaiseTo(1000)), RaiseNotAllowed),
        (Legal::Bet(bet), 3) => (Some(Kind::RaiseTo(bet.min_raise_to - 1)), RaiseTooSmall),
        (Legal::Bet(bet), 4) => (Some(Kind::RaiseTo(bet.max_raise_to + 1)), RaiseTooLarge),
        (Legal::Draw(_), 2) => (discard("??"), UnreadableCards),
        (Legal::Draw(_), 3) => {
            let stranger = ["2c", "3c", "4c", "5c", "6c", "7c"].into_iter().find(|card| !hole.contains(card));
            (discard(stranger.unwrap()), CardNotHeld)
        }
        (Legal::Draw(draw), 4) if draw.max_cards > 1 => (discard(&hole[..2].repeat(2)), CardRepeated),
        (Legal::Draw(_), 5) => (discard("2c3c4c5c6c7c8c9c"), TooManyDiscards),
        (Legal::Declare(_), _) => (Some(Kind::Declare(9)), NoDeclaration),
        _ => (None, NoAction),
    };
    (reply(turn, kind), code)
}

/// Returns replies that are well formed, and near enough to the turn to get past the first checks.
pub fn any(turn: &Turn, dice: &mut Dice) -> Replies {
    let kind = |dice: &mut Dice| match (dice.roll(5), turn.legal) {
        (1, Some(Legal::Bet(bet))) => Kind::RaiseTo(dice.near(bet.min_raise_to)),
        (2, _) => {
            Kind::Discard(turn.hole[..2 * dice.roll(turn.hole.len() / 2 + 1)].to_owned() + &dice.text())
        }
        (3, _) => Kind::Declare(dice.near(1) as i32),
        (_, Some(_)) => legal_move(turn, dice.roll(8) as u64),
        (_, None) => CALL,
    };
    let odds = [1.0, 0.5, 0.25, 0.0, 0.0005, 1e-320, -0.5, 1.5, f64::NAN, f64::INFINITY];
    let replies = (0..dice.roll(3)).map(|_| {
        let choices: Vec<_> =
            (0..dice.pick(&[0, 0, 1, 2, 3, 70])).map(|_| (kind(dice), dice.pick(&odds))).collect();
        Reply {
            turn_id: dice.near(turn.id as i64) as u64,
            action: (choices.is_empty() == (dice.roll(8) < 7)).then(|| action(kind(dice))),
            note: dice.text().repeat(1 + dice.roll(8)),
            repair: dice.text(),
            ..mix(turn, choices)
        }
    });
    let replies = replies.collect();
    let requests = (0..dice.roll(4)).map(|_| {
        let kinds = [
            request::Kind::AddChips(dice.near(200)),
            request::Kind::SitOut(SitOut {}),
            request::Kind::ComeBack(ComeBack {}),
            request::Kind::Leave(Leave {}),
            request::Kind::PayFee(true),
        ];
        Request { kind: kinds.get(dice.roll(6)).copied() }
    });
    Replies { replies, requests: requests.collect() }
}
