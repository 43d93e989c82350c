//! One recorded decision, as its bot was sent it.

use felt_arena_engine::{Action, Step};
use felt_arena_proto::v1::{self as proto, action::Kind};

use super::{JobConfig, PlannedHand, Turn, TurnHandle, answer::Answer, table::Table};
use crate::record::{Decision, HandRecord};

/// Deals a recorded hand again, and returns one of its decisions. Returns `None` if the record does not follow from
/// the planned hand.
pub fn spot(
    config: &JobConfig,
    planned: PlannedHand,
    record: &HandRecord,
    decision: Decision,
) -> Option<proto::Spot> {
    let Decision { event, seat, action } = decision;
    let mut table = Table::default();
    table.deal(planned, config, 0).ok()?;
    for earlier in record.decisions().take_while(|earlier| earlier.event < event) {
        table.hand().legal(earlier.seat)?;
        table.play(earlier.seat, Answer::Action(earlier.action));
    }
    let legal = table.hand().legal(seat).filter(|_| record.events.starts_with(table.hand().events()))?;
    let kind = match action {
        Action::Fold => Kind::Fold(proto::Fold {}),
        Action::CheckOrCall => Kind::CheckOrCall(proto::CheckOrCall {}),
        Action::RaiseTo(to) => Kind::RaiseTo(to),
        Action::Discard(cards) if matches!(table.hand().step(), Some(Step::TurnUp(_))) => {
            Kind::TurnUp(cards.to_string())
        }
        Action::Discard(cards) => Kind::Discard(cards.to_string()),
        Action::Declare(declaration) => Kind::Declare(proto::Declaration::of(declaration).into()),
    };
    Some(proto::Spot {
        match_start: Some(config.match_start(record.players[seat], 1)),
        turn: Some(Turn { handle: TurnHandle::default(), table: &table, seat, legal }.to_message()),
        played: Some(proto::Action { kind: Some(kind) }),
    })
}
