//! A ring game in play.

use std::{collections::VecDeque, sync::Arc};

use felt_arena_engine::{Chips, Hand, MAX_CHIPS, Seed, Setup, Stakes};
use felt_arena_proto::v1::{self as proto, RingState, notice};

use crate::{
    formats::seat_order::{DealInStatus, SeatOrder, big_blind_seat},
    plan::LegId,
    play::{Forfeit, Format, HandLocation, Instruction, PlannedHand},
    record::{Fault, RoomEvent},
    settings::Settings,
};

/// The game closes once this many rounds of hands in a row have had no two players willing to play.
const MAX_IDLE_ROUNDS: u32 = 100;

/// What a ring game knows of one player.
#[derive(Clone, Debug, Default)]
pub(super) struct RingPlayer {
    pub stack: Chips,
    bought_in: Chips,
    default_buy_in: Chips,
    pub table: Option<usize>,
    /// Whether the player was dealt its table's last hand.
    pub is_in: bool,
    /// The round of hands in which the player began to sit out.
    pub sitting_out: Option<u64>,
    pub pays_fee: bool,
    pub has_left: bool,
}

/// The players, tables and waiting list of a ring game.
pub(super) struct Ring {
    pub seed: Arc<Seed>,
    stakes: Stakes,
    pub seats: usize,
    pub buy_in: [Chips; 2],
    hands: u64,
    pub players: Vec<RingPlayer>,
    had_big_blind: Vec<bool>,
    pub tables: Vec<SeatOrder>,
    pub waiting_list: VecDeque<u32>,
    pub requests: Vec<(u32, proto::request::Kind)>,
    /// The instructions that the referee has not taken yet.
    pub instructions: Vec<Instruction>,
    pub seat_draws: u64,
    dealt: u64,
    pub round_of_hands: u64,
    idle_rounds: u32,
    hands_in_play: usize,
    /// Whether the players have been asked for their requests since the last round of hands.
    has_consulted: bool,
    is_closed: bool,
}

impl Ring {
    pub fn new(settings: &Settings, buy_in: [Chips; 2]) -> Self {
        let player = |buy_in: Option<Chips>| RingPlayer {
            default_buy_in: buy_in.unwrap_or(settings.game.stack),
            ..RingPlayer::default()
        };
        let bots = settings.bots.len();
        let seats = settings.game.seats;
        let mut ring = Self {
            seed: Arc::new(settings.seed()),
            stakes: settings.game.stakes(),
            seats,
            buy_in,
            hands: settings.hands,
            players: settings.bots.iter().map(|bot| player(bot.buy_in)).collect(),
            had_big_blind: vec![false; bots],
            tables: vec![
                SeatOrder::default();
                bots.div_ceil(seats).min(bots / 2).min(settings.tables as usize)
            ],
            waiting_list: VecDeque::new(),
            requests: Vec::new(),
            instructions: Vec::new(),
            seat_draws: 0,
            dealt: 0,
            round_of_hands: 0,
            idle_rounds: 0,
            hands_in_play: 0,
            has_consulted: false,
            is_closed: false,
        };
        ring.open_tables();
        ring
    }

    pub(super) fn record(&mut self, room_event: RoomEvent) {
        self.instructions.push(Instruction::RecordRoomEvent(LegId::FIRST, self.dealt + 1, room_event));
    }

    /// Asks the players for their requests. One who is not playing, or has no chips, is asked even if it skips results.
    fn consult(&mut self) {
        for (id, player) in (0..).zip(&self.players).filter(|(_, player)| !player.has_left) {
            let state = match player {
                RingPlayer { sitting_out: Some(_), .. } => RingState::SittingOut,
                RingPlayer { table: None, .. } => RingState::WaitingList,
                RingPlayer { is_in: false, .. } => RingState::Newcomer,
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
            self.instructions.push(Instruction::Consult {
                player: id,
                notice: notice::Kind::RingStatus(status),
                always,
            });
        }
    }

    fn deal_next_hands(&mut self) {
        self.round_of_hands += 1;
        for table in 0..self.tables.len() {
            if self.dealt < self.hands {
                self.deal(table);
            }
        }
        self.idle_rounds = if self.hands_in_play == 0 { self.idle_rounds + 1 } else { 0 };
    }

    fn deal(&mut self, table: usize) {
        let status = |player: u32| match self.players[player as usize] {
            RingPlayer { sitting_out: Some(_), .. } => DealInStatus::Out,
            RingPlayer { is_in: true, .. } => DealInStatus::In,
            // Without blinds there is none to wait for, and the fee is nothing.
            RingPlayer { pays_fee, .. } if pays_fee || self.stakes.big_blind == 0 => DealInStatus::Pays,
            _ => DealInStatus::Waits,
        };
        let Some(players) = self.tables[table].next_hand(status, &mut self.had_big_blind) else { return };
        for &player in &players {
            if self.players[player as usize].stack == 0 {
                self.buy(player, self.players[player as usize].default_buy_in);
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

        let index = self.dealt;
        let hand = index + 1;
        let location = HandLocation {
            leg: LegId::FIRST,
            hand,
            index,
            round_of_hands: self.round_of_hands,
            table: table as u32 + 1,
            slot: 0,
        };
        let deal = PlannedHand::new(location, &self.seed, hand, players, setup);
        self.instructions.push(Instruction::Deal(table, deal));
        self.dealt += 1;
        self.hands_in_play += 1;
    }

    pub(super) fn buy(&mut self, player: u32, chips: Chips) {
        let buyer = &mut self.players[player as usize];
        buyer.stack += chips;
        buyer.bought_in += chips;
        self.record(RoomEvent::BoughtIn { player, chips });
    }

    fn is_over(&self) -> bool {
        let staying = self.players.iter().filter(|player| !player.has_left).count();
        let is_too_rich = self.players.iter().any(|player| player.stack > MAX_CHIPS);
        self.dealt == self.hands || staying < 2 || self.idle_rounds >= MAX_IDLE_ROUNDS || is_too_rich
    }

    fn close(&mut self) {
        for player in 0..self.players.len() as u32 {
            if let RingPlayer { has_left: false, stack: chips, .. } = self.players[player as usize] {
                self.record(RoomEvent::OnTable { player, chips });
            }
        }
        self.is_closed = true;
    }
}

impl Format for Ring {
    fn step(&mut self, instructions: &mut Vec<Instruction>) -> bool {
        if self.hands_in_play == 0 && !self.is_closed {
            self.carry_out_requests();
            if self.is_over() {
                self.close();
            } else if self.has_consulted {
                self.fill_seats();
                self.deal_next_hands();
            } else {
                self.consult();
            }
            self.has_consulted = !self.has_consulted;
        }
        instructions.append(&mut self.instructions);
        !self.is_closed
    }

    fn end_hand(&mut self, _: usize, players: &[u32], hand: &Hand) {
        for (&player, seat) in players.iter().zip(hand.players()) {
            self.players[player as usize].stack = seat.stack();
        }
        self.hands_in_play -= 1;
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
