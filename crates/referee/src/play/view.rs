//! What a seat may see. All that a bot is told about a hand is written here, so this is the one file that
//! could leak a card.

use felt_arena_engine::{Card, Game, Hand, Seat};
use felt_arena_proto::{
    field, has_shown_discards, open_cards, spelled,
    v1::{self as proto, SeatState, turn::Legal},
};
use prost::Message;

use super::{Turn, table::Table, wire::FieldWriter};

/// The public events of a hand. Every turn carries all of them, so each is encoded just once.
#[derive(Clone, Default)]
pub(super) struct EncodedHistory {
    /// `Turn.history`, ready to be appended to an encoded turn.
    encoded: Vec<u8>,
    /// How many of the hand's events have been looked at.
    read: usize,
    /// The betting round that those events reached.
    round: u32,
    /// Whether the game's turns list these cards for each seat.
    has_up_cards: bool,
    has_shown_discards: bool,
}

impl EncodedHistory {
    pub fn restart(&mut self, game: &Game) {
        self.has_up_cards = game.has_up_cards();
        self.has_shown_discards = has_shown_discards(game);
        self.encoded.clear();
        self.read = 0;
        self.round = 0;
    }

    pub fn catch_up(&mut self, hand: &Hand) {
        let unread = self.read..hand.events().len();
        for event in unread.filter_map(|index| proto::Event::public(hand, index, &mut self.round)) {
            FieldWriter(&mut self.encoded).short(field::turn::HISTORY, |fields| {
                fields
                    .number(field::event::SEAT, event.seat.into())
                    .number(field::event::KIND, event.kind as u64);
                fields
                    .number(field::event::AMOUNT, event.amount as u64)
                    .number(field::event::ROUND, event.round.into());
            });
        }
        self.read = hand.events().len();
    }
}

/// What bots are told of a tournament. It is encoded once for all the turns of a round of hands.
pub struct TournamentView {
    number: u32,
    encoded: Vec<u8>,
}

impl TournamentView {
    pub fn new(view: &proto::Tournament) -> Self {
        let length = view.encoded_len();
        let mut encoded = Vec::with_capacity(length + 8);
        FieldWriter(&mut encoded).open(field::turn::TOURNAMENT, length);
        view.encode_raw(&mut encoded);
        Self { number: view.number, encoded }
    }
}

fn symbols(card: Card) -> [u8; 2] {
    [card.rank().symbol() as u8, card.suit().symbol() as u8]
}

fn write_cards(turn: &mut FieldWriter, field: u32, cards: impl ExactSizeIterator<Item = Card>) {
    if cards.len() > 0 {
        write_item_of_cards(turn, field, cards);
    }
}

/// Writes one item of a repeated field, which is there even if it has no cards.
fn write_item_of_cards(turn: &mut FieldWriter, field: u32, cards: impl ExactSizeIterator<Item = Card>) {
    turn.open(field, 2 * cards.len());
    cards.for_each(|card| turn.0.extend_from_slice(&symbols(card)));
}

/// Appends a turn with this id to an encoded `Batch`. `scratch` is a buffer to work in.
pub(super) fn write_turn(batch: &mut Vec<u8>, scratch: &mut Vec<u8>, id: u64, turn: &Turn) {
    scratch.clear();
    write_unshared_fields(&mut FieldWriter(scratch), id, turn);
    let history = &turn.table.history().encoded[..];
    let tournament = turn.table.tournament().map_or(&[][..], |view| &view.encoded);
    FieldWriter(batch).open(field::batch::TURNS, scratch.len() + history.len() + tournament.len());
    for part in [scratch, history, tournament] {
        batch.extend_from_slice(part);
    }
}

fn write_unshared_fields(out: &mut FieldWriter, id: u64, &Turn { table, seat, legal, .. }: &Turn) {
    use field::turn::*;
    let hand = table.hand();
    let own = &hand.players()[seat];
    out.number(ID, id).number(HAND, table.location().hand).number(TABLE, table.location().slot.into());
    out.number(SEAT, seat as u64).number(BUTTON, hand.players().len() as u64 - 1);
    write_cards(out, HOLE, own.hole().iter().copied());
    write_cards(out, BOARD, hand.board().iter().copied());
    out.number(POT, hand.pot() as u64);
    for (seated, &player) in hand.players().iter().zip(table.players()) {
        let state = SeatState::of(seated);
        out.short(SEATS, |out| {
            out.number(field::seat::PLAYER, player.into()).number(field::seat::STACK, seated.stack() as u64);
            out.number(field::seat::BET, seated.bet() as u64).number(field::seat::STATE, state as u64);
        });
    }
    out.number(ROUND, hand.round().into()).fixed(RANDOM_SEED, table.turn_seed(seat));
    match Legal::of(hand, legal) {
        Legal::Bet(bet) => out.short(BET, |out| {
            out.number(field::legal_bet::TO_CALL, bet.to_call as u64);
            out.number(field::legal_bet::MIN_RAISE_TO, bet.min_raise_to as u64);
            out.number(field::legal_bet::MAX_RAISE_TO, bet.max_raise_to as u64);
        }),
        Legal::Draw(draw) => out.short(DRAW, |out| {
            out.number(field::legal_draw::MAX_CARDS, draw.max_cards.into());
        }),
        Legal::Discard(discard) => out.short(DISCARD, |out| {
            out.number(field::legal_discard::CARDS, discard.cards.into());
            out.number(field::legal_discard::TO, discard.to as u64);
        }),
        Legal::TurnUp(turn_up) => out.short(TURN_UP, |out| {
            out.number(field::legal_turn_up::CARDS, turn_up.cards.into());
        }),
        Legal::Declare(_) => out.open(DECLARE, 0),
    };
    out.number(BIG_BLIND, hand.setup().min_bet as u64);
    write_cards(out, DISCARDS, own.thrown().iter());
    for seated in hand.players().iter().filter(|_| table.history().has_up_cards) {
        write_item_of_cards(out, UP_CARDS, seated.hole().up_cards().iter().copied());
    }
    for seated in hand.players().iter().filter(|_| table.history().has_shown_discards) {
        write_item_of_cards(out, SHOWN_DISCARDS, seated.thrown_in_view().iter());
    }
    out.number(GAME, table.game_index().into());
}

/// Appends the result of the table's finished hand to an encoded `Batch`.
pub(super) fn write_result(batch: &mut Vec<u8>, table: &Table, seat: Seat) {
    let hand = table.hand();
    let spelled = |cards: &[Card]| spelled(cards.iter().copied());
    let seats =
        hand.players().iter().zip(hand.payoffs()).zip(table.players()).map(|((seat, payoff), &player)| {
            let declaration = seat.declaration().map(proto::Declaration::of).unwrap_or_default();
            let shown = if seat.has_shown() { spelled(&seat.hole()) } else { String::new() };
            proto::SeatResult { player, payoff, shown, declaration: declaration.into() }
        });
    let [up_cards, shown_discards] = open_cards(hand);
    let result = proto::HandResult {
        hand: table.location().hand,
        table: table.location().slot,
        seat: seat as u32,
        button: hand.players().len() as u32 - 1,
        hole: spelled(&hand.players()[seat].hole()),
        board: spelled(&hand.board()),
        seats: seats.collect(),
        history: proto::Event::history(hand),
        big_blind: hand.setup().min_bet,
        tournament: table.tournament().map_or(0, |view| view.number),
        up_cards,
        shown_discards,
        game: table.game_index().into(),
    };
    FieldWriter(batch).open(field::batch::RESULTS, result.encoded_len());
    result.encode_raw(batch);
}
