//! What a seat may see. All that a bot is told about a hand is written here, so this is the one file that
//! could leak a card.

use felt_arena_engine::{Card, Declaration, Event, Hand, Legal, Seat};
use felt_arena_proto::v1::{self as proto, EventKind, SeatState, turn};
use prost::{Message, encoding::message};

use super::table::Table;

const BATCH_TURNS: u32 = 1;
const BATCH_RESULTS: u32 = 2;
const TURN_HISTORY: u32 = 10;

/// The public events of a hand. Every turn carries all of them, so each is encoded just once.
#[derive(Default)]
pub(super) struct History {
    /// `Turn.history`, ready to be appended to an encoded turn.
    encoded: Vec<u8>,
    events: Vec<proto::Event>,
    /// How many of the hand's events have been looked at, and the round that they reached.
    read: usize,
    round: u32,
}

impl History {
    pub fn restart(&mut self) {
        self.encoded.clear();
        self.events.clear();
        (self.read, self.round) = (0, 0);
    }

    pub fn catch_up(&mut self, hand: &Hand) {
        for event in &hand.events()[self.read..] {
            let (seat, kind, amount) = match *event {
                Event::Ante { seat, chips } => (seat, EventKind::Ante, chips),
                Event::Blind { seat, chips } => (seat, EventKind::Blind, chips),
                Event::Fold { seat } => (seat, EventKind::Fold, 0),
                Event::Check { seat } => (seat, EventKind::Check, 0),
                Event::Call { seat, chips } => (seat, EventKind::Call, chips),
                Event::Raise { seat, to } => (seat, EventKind::Raise, to),
                Event::Discard { seat, cards } => (seat, EventKind::Draw, cards.count() as i64),
                Event::Round(round) => {
                    self.round = round.into();
                    continue;
                }
                _ => continue,
            };
            let event = proto::Event { seat: seat as u32, kind: kind.into(), amount, round: self.round };
            message::encode(TURN_HISTORY, &event, &mut self.encoded);
            self.events.push(event);
        }
        self.read = hand.events().len();
    }
}

fn spell(text: &mut String, cards: impl IntoIterator<Item = Card>) {
    text.clear();
    for card in cards {
        text.push(card.rank().symbol());
        text.push(card.suit().symbol());
    }
}

fn spelled(cards: &[Card]) -> String {
    let mut text = String::new();
    spell(&mut text, cards.iter().copied());
    text
}

/// Writes turns, with one message whose buffers serve them all.
#[derive(Default)]
pub(super) struct TurnWriter(proto::Turn);

impl TurnWriter {
    /// Appends a turn to an encoded `Batch`.
    pub fn write(
        &mut self,
        batch: &mut Vec<u8>,
        id: u64,
        table: &Table,
        seat: Seat,
        legal: Legal,
        random_seed: u64,
    ) {
        let (turn, hand) = (&mut self.0, table.hand());
        let own = &hand.players()[seat];
        (turn.id, turn.hand, turn.table, turn.random_seed) =
            (id, table.hand_number(), table.number(), random_seed);
        (turn.seat, turn.button) = (seat as u32, hand.players().len() as u32 - 1);
        (turn.pot, turn.round, turn.big_blind) = (hand.pot(), hand.round().into(), hand.setup().min_bet);
        spell(&mut turn.hole, own.hole().iter().copied());
        spell(&mut turn.board, hand.board().iter().copied());
        spell(&mut turn.discards, own.thrown().iter().take(own.thrown().len()));
        turn.seats.clear();
        turn.seats.extend(hand.players().iter().zip(table.players()).map(|(seat, &player)| {
            let state = match (seat.has_folded(), seat.is_all_in()) {
                (true, _) => SeatState::Folded,
                (_, true) => SeatState::AllIn,
                _ => SeatState::Active,
            };
            proto::Seat { player, stack: seat.stack(), bet: seat.bet(), state: state.into() }
        }));
        turn.legal = Some(match legal {
            Legal::Bet { to_call, raise } => {
                let (min_raise_to, max_raise_to) = raise.map_or((0, 0), |range| (range.min, range.max));
                turn::Legal::Bet(proto::LegalBet { to_call, min_raise_to, max_raise_to })
            }
            Legal::Draw { max_cards } => turn::Legal::Draw(proto::LegalDraw { max_cards: max_cards.into() }),
            Legal::Declare => turn::Legal::Declare(proto::LegalDeclare {}),
        });

        let history = &table.history().encoded;
        super::batch::open_field(batch, BATCH_TURNS, turn.encoded_len() + history.len());
        turn.encode_raw(batch);
        batch.extend_from_slice(history);
    }
}

/// Appends the result of the table's finished hand to an encoded `Batch`.
pub(super) fn write_result(batch: &mut Vec<u8>, table: &Table, seat: Seat) {
    let hand = table.hand();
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
    let result = proto::HandResult {
        hand: table.hand_number(),
        table: table.number(),
        seat: seat as u32,
        button: hand.players().len() as u32 - 1,
        hole: spelled(&hand.players()[seat].hole()),
        board: spelled(&hand.board()),
        seats: seats.collect(),
        history: table.history().events.clone(),
        big_blind: hand.setup().min_bet,
    };
    message::encode(BATCH_RESULTS, &result, batch);
}
