//! A ring game. All its tables play one hand each, and between such rounds players come, go and buy chips.

mod requests;
mod seating;
#[cfg(test)]
mod tests;

use std::{collections::VecDeque, sync::Arc};

use felt_arena_engine::{Chips, Hand, MAX_CHIPS, Seed, Setup, Stakes};
use felt_arena_proto::v1::{self as proto, RingState, notice};

use super::circle::{Circle, Standing, big_blind_seat};
use crate::{
    config::Settings,
    plan::LegId,
    referee::{Deal, Floor, Forfeit, Order, Place},
    store::{Bulletin, Fault},
};

/// The game closes once this many rounds in a row have had no two players willing to play.
const MAX_IDLE_ROUNDS: u32 = 100;

#[derive(Clone, Debug, Default)]
struct Player {
    stack: Chips,
    bought_in: Chips,
    usual_buy_in: Chips,
    table: Option<usize>,
    /// Whether it was dealt its table's last hand.
    is_in: bool,
    /// The round in which it began to sit out.
    sitting_out: Option<u64>,
    pays_fee: bool,
    has_left: bool,
}

pub struct Ring {
    seed: Arc<Seed>,
    stakes: Stakes,
    seats: usize,
    buy_in: [Chips; 2],
    hands: u64,
    players: Vec<Player>,
    had_big_blind: Vec<bool>,
    tables: Vec<Circle>,
    waiting_list: VecDeque<u32>,
    requests: Vec<(u32, proto::request::Kind)>,
    /// What the referee has yet to be told.
    orders: Vec<Order>,
    seat_draws: u64,
    dealt: u64,
    round: u64,
    idle_rounds: u32,
    in_play: usize,
    /// Whether the players have had their say since the last round.
    consulted: bool,
    is_closed: bool,
}

impl Ring {
    const LEG: LegId = LegId { match_number: 1, leg: 1 };

    pub fn new(settings: &Settings, buy_in: [Chips; 2]) -> Self {
        let player = |buy_in: Option<Chips>| Player {
            usual_buy_in: buy_in.unwrap_or(settings.game.stack),
            ..Player::default()
        };
        let (bots, seats) = (settings.bots.len(), settings.game.seats);
        let mut ring = Self {
            seed: Arc::new(settings.seed()),
            stakes: settings.game.stakes(),
            seats,
            buy_in,
            hands: settings.hands,
            players: settings.bots.iter().map(|bot| player(bot.buy_in)).collect(),
            had_big_blind: vec![false; bots],
            tables: vec![Circle::default(); bots.div_ceil(seats).min(bots / 2).min(settings.tables as usize)],
            waiting_list: VecDeque::new(),
            requests: Vec::new(),
            orders: Vec::new(),
            seat_draws: 0,
            dealt: 0,
            round: 0,
            idle_rounds: 0,
            in_play: 0,
            consulted: false,
            is_closed: false,
        };
        ring.open_tables();
        ring
    }

    fn post(&mut self, bulletin: Bulletin) {
        self.orders.push(Order::Post(Self::LEG, self.dealt + 1, bulletin));
    }

    /// Whoever has no turn coming, or would be sold chips unasked, must be heard first.
    fn consult(&mut self) {
        for (id, player) in (0..).zip(&self.players).filter(|(_, player)| !player.has_left) {
            let state = match player {
                Player { sitting_out: Some(_), .. } => RingState::SittingOut,
                Player { table: None, .. } => RingState::WaitingList,
                Player { is_in: false, .. } => RingState::Newcomer,
                _ => RingState::Playing,
            };
            let status = proto::RingStatus {
                state: state.into(),
                table: player.table.map_or(0, |table| table as u32 + 1),
                stack: player.stack,
                bought_in: player.bought_in,
                hands: self.dealt,
            };
            let always = state != RingState::Playing || player.stack == 0 || self.idle_rounds > 0;
            self.orders.push(Order::Consult { player: id, notice: notice::Kind::RingStatus(status), always });
        }
    }

    fn deal_round(&mut self) {
        self.round += 1;
        for table in 0..self.tables.len() {
            if self.dealt < self.hands {
                self.deal(table);
            }
        }
        self.idle_rounds = if self.in_play == 0 { self.idle_rounds + 1 } else { 0 };
    }

    fn deal(&mut self, table: usize) {
        let standing = |player: u32| match self.players[player as usize] {
            Player { sitting_out: Some(_), .. } => Standing::Out,
            Player { is_in: true, .. } => Standing::In,
            // Without blinds there is none to wait for, and the fee is nothing.
            Player { pays_fee, .. } if pays_fee || self.stakes.big_blind == 0 => Standing::Pays,
            _ => Standing::Waits,
        };
        let Some(players) = self.tables[table].next_hand(standing, &mut self.had_big_blind) else { return };
        for &player in &players {
            if self.players[player as usize].stack == 0 {
                self.buy(player, self.players[player as usize].usual_buy_in);
            }
        }
        let mut setup =
            Setup::new(&self.stakes, players.iter().map(|&player| self.players[player as usize].stack));
        if players.iter().any(|&player| self.players[player as usize].is_in) {
            for (seat, &player) in players.iter().enumerate() {
                if !self.players[player as usize].is_in && seat != big_blind_seat(players.len()) {
                    setup.seats[seat].fee += self.stakes.big_blind;
                }
            }
        }
        for player in &self.tables[table].0 {
            self.players[*player as usize].is_in = players.contains(player);
        }

        let (index, hand) = (self.dealt, self.dealt + 1);
        let place =
            Place { leg: Self::LEG, hand, index, round: self.round, table: table as u32 + 1, slot: 0 };
        let deal = Deal::new(place, &self.seed, hand, players, setup);
        self.orders.push(Order::Deal(table, deal));
        (self.dealt, self.in_play) = (hand, self.in_play + 1);
    }

    fn buy(&mut self, player: u32, chips: Chips) {
        let buyer = &mut self.players[player as usize];
        (buyer.stack, buyer.bought_in) = (buyer.stack + chips, buyer.bought_in + chips);
        self.post(Bulletin::BoughtIn { player, chips });
    }

    fn is_over(&self) -> bool {
        let staying = self.players.iter().filter(|player| !player.has_left).count();
        let is_too_rich = self.players.iter().any(|player| player.stack > MAX_CHIPS);
        self.dealt == self.hands || staying < 2 || self.idle_rounds >= MAX_IDLE_ROUNDS || is_too_rich
    }

    fn close(&mut self) {
        for player in 0..self.players.len() as u32 {
            if let Player { has_left: false, stack: chips, .. } = self.players[player as usize] {
                self.post(Bulletin::OnTable { player, chips });
            }
        }
        self.is_closed = true;
    }
}

impl Floor for Ring {
    fn step(&mut self, orders: &mut Vec<Order>) -> bool {
        if self.in_play == 0 && !self.is_closed {
            self.carry_out_requests();
            if self.is_over() {
                self.close();
            } else if self.consulted {
                self.fill_seats();
                self.deal_round();
            } else {
                self.consult();
            }
            self.consulted = !self.consulted;
        }
        orders.append(&mut self.orders);
        !self.is_closed
    }

    fn hand_over(&mut self, _: usize, players: &[u32], hand: &Hand) {
        for (&player, seat) in players.iter().zip(hand.players()) {
            self.players[player as usize].stack = seat.stack();
        }
        self.in_play -= 1;
    }

    fn request(&mut self, player: u32, request: proto::request::Kind) -> Result<(), Fault> {
        self.requests.push((player, request));
        Ok(())
    }

    /// A bot that forfeits is cashed out after the hand.
    fn forfeit(&mut self, player: u32, _: &Forfeit) {
        self.requests.push((player, proto::request::Kind::Leave(proto::Leave {})));
    }
}
