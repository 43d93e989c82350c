//! What a seat may see. All that a bot is told about a hand is written here, so this is the one file that
//! could leak a card.

use felt_arena_engine::{Card, Declaration, Event, Hand, Legal, Seat};
use felt_arena_proto::v1::{self as proto, EventKind, SeatState};
use prost::Message;

use super::{table::Table, wire::Fields};

/// The public events of a hand. Every turn carries all of them, so each is encoded just once.
#[derive(Default)]
pub(super) struct History {
    /// `Turn.history`, ready to be appended to an encoded turn.
    encoded: Vec<u8>,
    /// How many of the hand's events have been looked at, and the round that they reached.
    read: usize,
    round: u32,
}

impl History {
    pub fn restart(&mut self) {
        self.encoded.clear();
        (self.read, self.round) = (0, 0);
    }

    pub fn catch_up(&mut self, hand: &Hand) {
        for event in hand.events()[self.read..].iter().filter_map(|event| public(event, &mut self.round)) {
            Fields(&mut self.encoded).short(10, |fields| {
                fields.number(1, event.seat.into()).number(2, event.kind as u64);
                fields.number(3, event.amount as u64).number(4, event.round.into());
            });
        }
        self.read = hand.events().len();
    }
}

/// What the table sees of an event. `round` follows the hand's events.
fn public(event: &Event, round: &mut u32) -> Option<proto::Event> {
    let (seat, kind, amount) = match *event {
        Event::Ante { seat, chips } => (seat, EventKind::Ante, chips),
        Event::Blind { seat, chips } => (seat, EventKind::Blind, chips),
        Event::Fold { seat } => (seat, EventKind::Fold, 0),
        Event::Check { seat } => (seat, EventKind::Check, 0),
        Event::Call { seat, chips } => (seat, EventKind::Call, chips),
        Event::Raise { seat, to } => (seat, EventKind::Raise, to),
        Event::Discard { seat, cards } => (seat, EventKind::Draw, cards.count() as i64),
        Event::Round(next) => {
            *round = next.into();
            return None;
        }
        _ => return None,
    };
    Some(proto::Event { seat: seat as u32, kind: kind.into(), amount, round: *round })
}

/// `Turn.tournament`, encoded once for all the turns of a round.
pub struct TournamentView {
    number: u32,
    encoded: Vec<u8>,
}

impl TournamentView {
    pub fn new(view: &proto::Tournament) -> Self {
        let length = view.encoded_len();
        let mut encoded = Vec::with_capacity(length + 8);
        Fields(&mut encoded).open(18, length);
        view.encode_raw(&mut encoded);
        Self { number: view.number, encoded }
    }
}

fn symbols(card: Card) -> [u8; 2] {
    [card.rank().symbol() as u8, card.suit().symbol() as u8]
}

fn spell(turn: &mut Fields, field: u64, cards: impl ExactSizeIterator<Item = Card>) {
    if cards.len() > 0 {
        turn.open(field, 2 * cards.len());
        cards.for_each(|card| turn.0.extend_from_slice(&symbols(card)));
    }
}

/// A turn, with what is not the table's to know.
pub(super) struct Turn<'a> {
    pub id: u64,
    pub table: &'a Table,
    pub seat: Seat,
    pub legal: Legal,
}

impl Turn<'_> {
    /// Appends the turn to an encoded `Batch`. `own` is a buffer to work in.
    pub fn write(&self, batch: &mut Vec<u8>, own: &mut Vec<u8>) {
        own.clear();
        self.write_own_fields(&mut Fields(own));
        let history = &self.table.history().encoded[..];
        let tournament = self.table.tournament().map_or(&[][..], |view| &view.encoded);
        Fields(batch).open(1, own.len() + history.len() + tournament.len());
        for part in [own, history, tournament] {
            batch.extend_from_slice(part);
        }
    }

    fn write_own_fields(&self, turn: &mut Fields) {
        let (hand, place) = (self.table.hand(), self.table.place());
        let player = &hand.players()[self.seat];
        turn.number(1, self.id).number(2, place.hand).number(3, place.slot.into());
        turn.number(4, self.seat as u64).number(5, hand.players().len() as u64 - 1);
        spell(turn, 6, player.hole().iter().copied());
        spell(turn, 7, hand.board().iter().copied());
        turn.number(8, hand.pot() as u64);
        for (seat, &player) in hand.players().iter().zip(self.table.players()) {
            let state = match (seat.has_folded(), seat.is_all_in()) {
                (true, _) => SeatState::Folded,
                (_, true) => SeatState::AllIn,
                _ => SeatState::Active,
            };
            turn.short(9, |fields| {
                fields.number(1, player.into()).number(2, seat.stack() as u64);
                fields.number(3, seat.bet() as u64).number(4, state as u64);
            });
        }
        turn.number(11, hand.round().into()).fixed(12, self.table.turn_seed(self.seat));
        match self.legal {
            Legal::Bet { to_call, raise } => turn.short(13, |bet| {
                let (min, max) = raise.map_or((0, 0), |range| (range.min, range.max));
                bet.number(1, to_call as u64).number(2, min as u64).number(3, max as u64);
            }),
            Legal::Draw { max_cards } => turn.short(14, |draw| {
                draw.number(1, max_cards.into());
            }),
            Legal::Declare => turn.open(15, 0),
        };
        turn.number(16, hand.setup().min_bet as u64);
        spell(turn, 17, player.thrown().iter());
    }
}

/// Appends the result of the table's finished hand to an encoded `Batch`.
pub(super) fn write_result(batch: &mut Vec<u8>, table: &Table, seat: Seat) {
    let hand = table.hand();
    let spelled =
        |cards: &[Card]| cards.iter().flat_map(|&card| symbols(card)).map(char::from).collect::<String>();
    let seats =
        hand.players().iter().zip(hand.payoffs()).zip(table.players()).map(|((seat, payoff), &player)| {
            let declaration = match seat.declaration() {
                None => proto::Declaration::Unspecified,
                Some(Declaration::High) => proto::Declaration::High,
                Some(Declaration::Low) => proto::Declaration::Low,
                Some(Declaration::Swing) => proto::Declaration::Swing,
            };
            let shown = if seat.has_shown() { spelled(&seat.hole()) } else { String::new() };
            proto::SeatResult { player, payoff, shown, declaration: declaration.into() }
        });
    let mut round = 0;
    let result = proto::HandResult {
        hand: table.place().hand,
        table: table.place().slot,
        seat: seat as u32,
        button: hand.players().len() as u32 - 1,
        hole: spelled(&hand.players()[seat].hole()),
        board: spelled(&hand.board()),
        seats: seats.collect(),
        history: hand.events().iter().filter_map(|event| public(event, &mut round)).collect(),
        big_blind: hand.setup().min_bet,
        tournament: table.tournament().map_or(0, |view| view.number),
    };
    Fields(batch).open(2, result.encoded_len());
    result.encode_raw(batch);
}
