//! What one seat may see of a hand. An observation is made from this alone, so it cannot hold a hidden card.

use felt_arena_engine::{Card, CardSet, Chips, Hand, Seat};
use felt_arena_proto::v1;

use super::{Layout, Offer};

/// A `SeatView` holds what a `Turn` message does. Its lists are used again for each turn.
#[derive(Default)]
pub struct SeatView {
    pub seat: Seat,
    /// The index of the hand's game in a mixed game.
    pub game: usize,
    pub round: usize,
    pub min_bet: Chips,
    pub pot: Chips,
    pub hole: CardSet,
    pub board: CardSet,
    pub discards: CardSet,
    pub players: Vec<PlayerView>,
    pub history: Vec<v1::Event>,
    /// What the seat may do, if it is its turn.
    pub offer: Option<Offer>,
}

/// A `PlayerView` is what the whole table sees of one player.
pub struct PlayerView {
    pub stack: Chips,
    pub bet: Chips,
    pub has_folded: bool,
    pub up_cards: CardSet,
    pub shown_discards: CardSet,
}

impl SeatView {
    /// Looks at a hand from a seat. `game` is the index of the hand's game in a mixed game.
    pub fn read_hand(&mut self, hand: &Hand, seat: Seat, game: usize, layout: &Layout) {
        let own = &hand.players()[seat];
        self.seat = seat;
        self.game = game;
        self.round = hand.round().into();
        self.min_bet = hand.setup().min_bet;
        self.pot = hand.pot();
        self.hole = own.hole().set();
        self.board = hand.board().set();
        self.discards = own.thrown();
        self.players.clear();
        self.players.extend(hand.players().iter().map(|player| PlayerView {
            stack: player.stack(),
            bet: player.bet(),
            has_folded: player.has_folded(),
            up_cards: if layout.has_up_cards() { player.hole().up_cards().set() } else { CardSet::EMPTY },
            shown_discards: player.thrown_in_view(),
        }));
        let mut round = 0;
        self.history.clear();
        for at in 0..hand.events().len() {
            if let Some(event) = v1::Event::public(hand, at, &mut round) {
                self.history.push(event);
            }
        }
        self.offer = Offer::in_hand(hand, seat);
    }

    /// Reads a turn that a referee sent. Returns `None` if it is malformed.
    pub fn read_turn(&mut self, turn: &v1::Turn) -> Option<()> {
        let cards = |text: &str| Some(Card::read_all(text).ok()?.into_iter().collect::<CardSet>());
        let of_seat = |texts: &[String], seat: Seat| cards(texts.get(seat).map_or("", String::as_str));
        self.seat = turn.seat as usize;
        self.game = turn.game as usize;
        self.round = turn.round as usize;
        self.min_bet = turn.big_blind;
        self.pot = turn.pot;
        self.hole = cards(&turn.hole)?;
        self.board = cards(&turn.board)?;
        self.discards = cards(&turn.discards)?;
        self.players.clear();
        for (seat, player) in turn.seats.iter().enumerate() {
            self.players.push(PlayerView {
                stack: player.stack,
                bet: player.bet,
                has_folded: player.state() == v1::SeatState::Folded,
                up_cards: of_seat(&turn.up_cards, seat)?,
                shown_discards: of_seat(&turn.shown_discards, seat)?,
            });
        }
        let own = self.players.get(self.seat)?;
        let down_cards = self.hole - own.up_cards;
        self.offer = Some(Offer { legal: turn.legal?, bet: own.bet, pot: turn.pot, down_cards });
        self.history.clone_from(&turn.history);
        Some(())
    }
}
