//! A second set of books for a ring game, kept from the requests, the orders and the hands alone.

use std::collections::{BTreeMap, BTreeSet};

use felt_arena_engine::{Chips, Setup};
use felt_arena_proto::v1::{FaultCode, request::Kind};
use rand::{SeedableRng, rngs::ChaCha8Rng};

use crate::{
    formats::{
        ring::Ring,
        testing::{big_blind, button, keep_their_order, play},
    },
    play::{Format, Instruction, PlannedHand},
    record::RoomEvent,
    settings::{FormatSettings, RingSettings, Settings},
};

#[derive(Clone, Default)]
pub struct Account {
    pub stack: Chips,
    pub table: Option<u32>,
    sits_out: bool,
    pays_fee: bool,
    pub has_left: bool,
}

/// Chips sold to a player, or a request refused.
type Sale = (u32, Result<Chips, FaultCode>);

pub struct RuleChecker {
    pub ring: Ring,
    settings: Settings,
    buy_in: [Chips; 2],
    rng: ChaCha8Rng,
    pub accounts: Vec<Account>,
    /// Bought in, less cashed out and what was left on the table at the end.
    pub float: Chips,
    requests: Vec<(u32, Kind)>,
    /// Each table's last big blind, and who from its last hand has kept the seat since.
    last: BTreeMap<u32, (u32, Vec<u32>)>,
    in_play: Vec<(usize, PlannedHand)>,
    /// Each hand's players, by seat, and the fees that they paid.
    pub hands: Vec<(Vec<u32>, Vec<Chips>)>,
    pub seen: BTreeSet<&'static str>,
}

impl RuleChecker {
    pub fn new(settings: Settings) -> Self {
        let FormatSettings::Ring(RingSettings { buy_in }) = settings.format else { panic!("no ring game") };
        let (requests, last, in_play, hands, seen) = Default::default();
        let ring = Ring::new(&settings, buy_in);
        let rng = ChaCha8Rng::from_seed(settings.seed().hash());
        let accounts = vec![Account::default(); settings.bots.len()];
        Self { ring, settings, buy_in, rng, accounts, float: 0, requests, last, in_play, hands, seen }
    }

    pub fn ask(&mut self, player: u32, request: Kind) {
        self.ring.request(player, request).unwrap();
        self.requests.push((player, request));
    }

    pub fn crash(&mut self, player: u32) {
        self.ring.forfeit(
            player,
            &crate::play::Forfeit { code: Default::default(), detail: String::new(), hand: None },
        );
        self.requests.push((player, Kind::Leave(Default::default())));
    }

    /// Takes the ring's orders, and plays one hand to its end. False once the game has closed.
    pub fn step(&mut self, boldness: f64) -> bool {
        let is_between_hands = self.in_play.is_empty();
        let mut instructions = Vec::new();
        let mut owed = if is_between_hands { self.judge_requests() } else { Vec::new() }.into_iter();
        let is_open = self.ring.step(&mut instructions);
        assert!(is_between_hands || instructions.is_empty(), "nothing changes during a hand");

        let mut dealt = BTreeSet::new();
        let mut has_consulted = BTreeMap::new();
        for order in instructions {
            match order {
                Instruction::Refuse(player, fault) => {
                    assert_eq!(owed.next(), Some((player, Err(fault.code))));
                    self.seen.insert("a refusal");
                }
                Instruction::RecordRoomEvent(_, _, RoomEvent::BoughtIn { player, chips }) => {
                    match owed.next() {
                        Some(sale) => assert_eq!(sale, (player, Ok(chips))),
                        None => self.rebuy(player, chips),
                    }
                }
                Instruction::RecordRoomEvent(_, _, room_event) => self.room_event(room_event),
                Instruction::Deal(table, deal) => {
                    assert!(deal.players.iter().all(|&player| dealt.insert(player)), "seated twice");
                    self.check_deal(&deal);
                    self.in_play.push((table, deal));
                }
                Instruction::Consult { player, always, .. } => drop(has_consulted.insert(player, always)),
                _ => panic!("not for a ring game"),
            }
        }
        assert_eq!(owed.next(), None);
        self.check_room(&dealt, &has_consulted);

        if let Some((table, deal)) = self.in_play.pop() {
            let dealer = play(&self.settings, &deal, boldness, &mut self.rng);
            for (&player, payoff) in deal.players.iter().zip(dealer.hand().payoffs()) {
                self.accounts[player as usize].stack += payoff;
            }
            self.ring.end_hand(table, &deal.players, dealer.hand());
        }
        assert_eq!(self.float, self.accounts.iter().map(|account| account.stack).sum::<Chips>());
        is_open
    }

    fn judge_requests(&mut self) -> Vec<Sale> {
        let mut sales = Vec::new();
        let [least, most] = self.buy_in;
        for (player, request) in std::mem::take(&mut self.requests) {
            let account = &mut self.accounts[player as usize];
            match request {
                _ if account.has_left => {}
                Kind::AddChips(chips)
                    if chips > 0 && (least..=most).contains(&account.stack.saturating_add(chips)) =>
                {
                    (account.stack, self.float) = (account.stack + chips, self.float + chips);
                    sales.push((player, Ok(chips)));
                    self.seen.insert("a top-up");
                }
                Kind::AddChips(_) => sales.push((player, Err(FaultCode::BuyInOutOfRange))),
                Kind::ComeBack(_) if !account.sits_out => sales.push((player, Err(FaultCode::WrongRequest))),
                Kind::ComeBack(_) => account.sits_out = false,
                Kind::SitOut(_) => account.sits_out = true,
                Kind::PayFee(pays) => account.pays_fee = pays,
                Kind::Leave(_) => account.has_left = true,
            }
        }
        sales
    }

    fn rebuy(&mut self, player: u32, chips: Chips) {
        let usual = self.settings.bots[player as usize].buy_in.unwrap_or(self.settings.game.stack);
        assert_eq!((self.accounts[player as usize].stack, chips), (0, usual), "chips were sold unasked");
        (self.accounts[player as usize].stack, self.float) = (chips, self.float + chips);
    }

    fn room_event(&mut self, room_event: RoomEvent) {
        let player = room_event.player().unwrap();
        let account = &mut self.accounts[player as usize];
        account.table = match room_event {
            RoomEvent::Seated { table, .. } => {
                self.seen.extend(account.table.map(|_| "a lone player's move"));
                Some(table)
            }
            RoomEvent::Waiting { .. } => {
                assert!(account.table.is_none() || account.sits_out, "only an idle seat is lost");
                self.seen.extend(account.table.map(|_| "a lost seat"));
                None
            }
            RoomEvent::CashedOut { chips, .. } | RoomEvent::OnTable { chips, .. } => {
                assert_eq!(account.has_left, matches!(room_event, RoomEvent::CashedOut { .. }));
                assert_eq!(chips, std::mem::take(&mut account.stack));
                self.float -= chips;
                None
            }
            _ => return,
        };
        self.last.values_mut().for_each(|(_, players)| players.retain(|&other| other != player));
    }

    fn check_room(&self, dealt: &BTreeSet<u32>, has_consulted: &BTreeMap<u32, bool>) {
        let seated = |table| self.accounts.iter().filter(|account| account.table == Some(table)).count();
        let sizes: Vec<usize> = (1..=self.ring.tables.len() as u32).map(seated).collect();
        assert!(sizes.iter().all(|&size| size <= self.settings.game.seats));
        for (player, account) in (0..).zip(&self.accounts).filter(|(_, account)| !account.has_left) {
            if !dealt.is_empty() && account.table.is_none() && !account.sits_out {
                assert!(
                    sizes.iter().all(|&size| size == self.settings.game.seats),
                    "waiting beside a free seat"
                );
            }
            let is_playing = self.last.values().any(|(_, players)| players.contains(&player));
            if !has_consulted.is_empty() && (!is_playing || account.sits_out || account.stack == 0) {
                assert!(has_consulted[&player], "a bot with no turn coming gets an empty batch");
            }
        }
    }

    fn check_deal(&mut self, PlannedHand { location, players, setup, .. }: &PlannedHand) {
        let account = |player: u32| &self.accounts[player as usize];
        assert!(
            players
                .iter()
                .all(|&player| account(player).table == Some(location.table) && !account(player).sits_out)
        );
        let stakes = self.settings.game.stakes();
        let blind = big_blind(players);
        let mut expected = Setup::new(&stakes, players.iter().map(|&player| account(player).stack));

        let (last_blind, mut stayers) =
            self.last.insert(location.table, (blind, players.clone())).unwrap_or_default();
        stayers.retain(|&player| !account(player).sits_out);
        if !stayers.is_empty() {
            assert!(keep_their_order(&stayers, players), "{stayers:?} became {players:?}");
            assert!(!stayers.contains(&blind) || blind != last_blind, "the big blind twice running");
            if players.len() == 2 && stayers.get(1) == Some(&last_blind) {
                self.seen.insert("a drop to two");
            } else {
                assert_eq!(button(players), stayers[0], "the button moves one player");
            }
            // So the big blind goes to the third of those who stay, or to a newcomer who sits before them.
            assert!(players.len() == 2 || players[0] == stayers[1], "nobody enters in the small blind");
            for (seat, &player) in players.iter().enumerate() {
                if !stayers.contains(&player) && player != blind && stakes.big_blind > 0 {
                    assert!(account(player).pays_fee, "a fee that was not offered");
                    expected.seats[seat].fee += stakes.big_blind;
                    self.seen.insert("a fee");
                }
            }
        }
        assert_eq!(*setup, expected);
        self.hands.push((players.clone(), setup.seats.iter().map(|seat| seat.fee).collect()));
        assert_eq!(location.hand, self.hands.len() as u64);
    }
}
