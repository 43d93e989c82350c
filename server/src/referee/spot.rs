//! One recorded decision, as its bot was sent it.

use felt_arena_engine::{Action, Declaration};
use felt_arena_proto::v1::{self as proto, action::Kind};
use prost::Message;

use super::{Deal, Terms, answer::Answer, table::Table, view};
use crate::store::{Decision, HandRecord};

/// `deal` is the recorded hand, to be dealt again. `None` if the record does not follow from it.
pub fn spot(
    terms: &Terms,
    deal: Deal,
    record: &HandRecord,
    Decision { event, seat, action }: Decision,
) -> Option<proto::Spot> {
    let mut table = Table::default();
    table.deal(deal, terms.game);
    for earlier in record.decisions().take_while(|earlier| earlier.event < event) {
        table.hand().legal(earlier.seat)?;
        table.play(earlier.seat, Answer::Action(earlier.action));
    }
    let legal = table.hand().legal(seat).filter(|_| record.events.starts_with(table.hand().events()))?;
    let mut batch = Vec::new();
    view::Turn { id: 1, table: &table, seat, legal }.write(&mut batch, &mut Vec::new());
    let kind = match action {
        Action::Fold => Kind::Fold(proto::Fold {}),
        Action::CheckOrCall => Kind::CheckOrCall(proto::CheckOrCall {}),
        Action::RaiseTo(to) => Kind::RaiseTo(to),
        Action::Discard(cards) => Kind::Discard(cards.to_string()),
        Action::Declare(Declaration::High) => Kind::Declare(proto::Declaration::High.into()),
        Action::Declare(Declaration::Low) => Kind::Declare(proto::Declaration::Low.into()),
        Action::Declare(Declaration::Swing) => Kind::Declare(proto::Declaration::Swing.into()),
    };
    Some(proto::Spot {
        match_start: Some(terms.match_start(record.players[seat], 1)),
        turn: proto::Batch::decode(&batch[..]).ok()?.turns.pop(),
        played: Some(proto::Action { kind: Some(kind) }),
    })
}
