//! Follows one tournament from its orders and its hands alone, and checks each round against the rules.

use std::collections::{BTreeMap, BTreeSet};

use felt_arena_engine::{Chips, Hand, Setup};
use itertools::Itertools;

use crate::{
    formats::testing::{big_blind, button, keep_their_order},
    play::PlannedHand,
    record::RoomEvent,
    settings::{EventSettings, Prizes},
};

#[derive(Clone, Copy)]
struct Exit {
    round: u64,
    table: u32,
    stack: Chips,
}

pub struct RuleChecker<'a> {
    event: &'a EventSettings,
    seats: usize,
    level_hands: u64,
    round: u64,
    level: u32,
    stacks: BTreeMap<u32, Chips>,
    /// The level at which each entered, and whether with a ticket.
    pub entries: BTreeMap<u32, (u32, bool)>,
    seated: BTreeMap<u32, u32>,
    /// The last round's players by table, from the button's left. A bye is a table of one.
    last: BTreeMap<u32, Vec<u32>>,
    had_big_blind: BTreeSet<u32>,
    last_bye: BTreeMap<u32, u64>,
    exits: BTreeMap<u32, Exit>,
    pool: Option<Chips>,
    /// The place, the prize, and whether it is a ticket.
    pub finishes: BTreeMap<u32, (usize, Chips, bool)>,
    pub seen: BTreeSet<&'static str>,
}

impl<'a> RuleChecker<'a> {
    pub fn new(event: &'a EventSettings, seats: usize, level_hands: u64) -> Self {
        let (stacks, entries, seated, last, had_big_blind, last_bye, exits, pool, finishes, seen) =
            Default::default();
        Self {
            event,
            seats,
            level_hands,
            round: 0,
            level: 0,
            stacks,
            entries,
            seated,
            last,
            had_big_blind,
            last_bye,
            exits,
            pool,
            finishes,
            seen,
        }
    }

    fn level_in(&self, round: u64) -> u32 {
        ((round - 1) / self.level_hands) as u32 + 1
    }

    fn alive(&self) -> Vec<u32> {
        self.stacks.iter().filter(|&(_, &stack)| stack > 0).map(|(&player, _)| player).collect()
    }

    pub fn room_event(&mut self, room_event: RoomEvent) {
        match room_event {
            RoomEvent::Entered { player, ticket } => {
                assert!(self.pool.is_none(), "registration has closed");
                assert_eq!(self.entries.insert(player, (self.level_in(self.round + 1), ticket)), None);
                self.stacks.insert(player, self.event.stack);
                self.seen.extend((self.round > 0).then_some("a late entry"));
            }
            RoomEvent::RegistrationClosed { pool } => assert_eq!(self.pool.replace(pool), None),
            RoomEvent::Level { level, .. } => self.level = level,
            RoomEvent::Seated { player, table } => drop(self.seated.insert(player, table)),
            RoomEvent::Bye { player } => {
                let longest =
                    self.alive().iter().map(|other| self.last_bye.get(other).copied()).min().unwrap();
                assert_eq!(self.last_bye.insert(player, self.round + 1), longest, "byes go in turn");
                self.seen.insert("a bye");
            }
            RoomEvent::Finished { player, place, prize, ticket } => {
                assert!(self.pool.is_some(), "no place is certain while others may enter");
                assert_eq!(self.finishes.insert(player, (place as usize, prize, ticket)), None);
            }
            _ => panic!("{room_event:?} is not for a tournament"),
        }
    }

    pub fn round(&mut self, deals: &[&PlannedHand]) {
        self.round += 1;
        assert!(self.round < 2000, "it does not end");
        assert_eq!(self.level, self.level_in(self.round));
        let mut tables = BTreeMap::new();
        for PlannedHand { location, players, setup, .. } in deals {
            let stacks = players.iter().map(|player| self.stacks[player]);
            assert_eq!(
                (location.round_of_hands, setup),
                (self.round, &Setup::new(&self.event.levels.nth(self.level).0, stacks))
            );
            assert!(
                players.iter().all(|player| self.seated[player] == location.table),
                "a move was not recorded"
            );
            assert_eq!(tables.insert(location.table, players.clone()), None);
        }
        for (&player, _) in self.last_bye.iter().filter(|&(_, &round)| round == self.round) {
            assert_eq!((self.seats, tables.insert(self.seated[&player], vec![player])), (2, None));
        }

        let alive = self.alive();
        assert!(alive.len() > self.event.tickets().max(1), "it is decided");
        assert_eq!(tables.values().flatten().copied().sorted().collect_vec(), alive, "everyone has one seat");
        assert_eq!(tables.len(), alive.len().div_ceil(self.seats), "as few tables as will do");
        let (fewest, most) = tables.values().map(Vec::len).minmax().into_option().unwrap();
        assert!(most <= self.seats && most <= fewest + 1, "{tables:?}");

        let is_redrawn = tables.len() == 1 && self.last.len() > 1;
        for (table, players) in tables.iter().filter(|(_, players)| players.len() > 1) {
            let had_it = |player: &u32| self.had_big_blind.contains(player);
            assert!(!had_it(&big_blind(players)) || players.iter().all(had_it), "twice running: {players:?}");
            let survivors =
                self.last.get(table).into_iter().flatten().filter(|player| alive.contains(player));
            let survivors = survivors.copied().collect_vec();
            if !is_redrawn {
                self.check_table(&survivors, players);
            } else if survivors.len() > 2 && !keep_their_order(&survivors, players) {
                self.seen.insert("a new draw");
            }
            self.had_big_blind.retain(|player| !players.contains(player));
            self.had_big_blind.insert(big_blind(players));
        }
        self.last = tables;
    }

    /// A big blind is missed only when the button passes a player after a blind has gone out, at a table that
    /// keeps fewer than three of its players, and in the final table's draw.
    fn check_table(&mut self, survivors: &[u32], players: &[u32]) {
        let (stayers, movers): (Vec<u32>, Vec<u32>) =
            survivors.iter().partition(|player| players.contains(player));
        if self.seats > 2 && !movers.is_empty() {
            assert_eq!(movers, survivors[2..2 + movers.len()], "the one due the big blind moves");
            self.seen.insert("a move");
        }
        let is_owed = |player: &u32| !self.had_big_blind.contains(player);
        if stayers.len() > 2 {
            assert!(keep_their_order(&stayers, players));
            assert_eq!([button(players), players[0]], stayers[..2], "the button moves one player");
            let mut behind = players.iter().skip_while(|&&player| player != stayers[2]);
            assert!(
                behind.all(|player| stayers.contains(player) || !is_owed(player)),
                "newcomers post first"
            );
        } else if stayers.len() == players.len() {
            assert_eq!(button(players), stayers[usize::from(!is_owed(&stayers[1]))]);
        }
    }

    pub fn end_hand(&mut self, deal: &PlannedHand, hand: &Hand) {
        for (&player, payoff) in deal.players.iter().zip(hand.payoffs()) {
            let stack = self.stacks[&player];
            self.stacks.insert(player, stack + payoff);
            if stack + payoff == 0 {
                self.exits.insert(player, Exit { round: self.round, table: deal.location.table, stack });
            }
        }
        assert_eq!(self.stacks.values().sum::<Chips>(), self.event.stack * self.entries.len() as Chips);
    }

    pub fn close(&mut self) {
        let entrants = self.entries.len();
        let tickets = self.event.tickets();
        assert!(self.finishes.keys().eq(self.entries.keys()), "everyone has a place");
        assert!(self.alive().len() <= tickets.max(1));
        let mut pool = self.event.buy_in * entrants as Chips + self.event.added;
        if let Prizes::Tickets { value, .. } = self.event.prizes {
            pool = pool.max(value * tickets as Chips);
            assert!(self.finishes.values().all(|&(_, prize, ticket)| if ticket {
                prize >= value
            } else {
                prize == 0
            }));
        }
        assert_eq!((self.pool, self.finishes.values().map(|finish| finish.1).sum()), (Some(pool), pool));
        assert_eq!(self.finishes.values().filter(|finish| finish.2).count(), tickets);

        let ladder = self.event.prizes(entrants);
        let mut above = 0;
        for tied in self.finishes.values().sorted().collect_vec().chunk_by(|a, b| a.0 == b.0) {
            let shared: Chips = ladder.iter().skip(above).take(tied.len()).sum();
            assert!(tied.iter().all(|&&(place, prize, ticket)| {
                place == above + 1
                    && ticket == (place <= tickets)
                    && prize - shared / tied.len() as Chips <= 1
            }));
            assert_eq!(tied.iter().map(|finish| finish.1).sum::<Chips>(), shared);
            above += tied.len();
        }
        self.check_order();
    }

    fn check_order(&mut self) {
        let place = |player: &u32| self.finishes[player].0;
        let for_a_ticket = self.exits.keys().any(|player| self.finishes[player].2);
        let larger = |exit: &Exit| {
            self.exits.values().any(|other| {
                (other.round, other.table) == (exit.round, exit.table) && other.stack > exit.stack
            })
        };
        for (one, exit) in &self.exits {
            assert!(self.alive().iter().all(|survivor| place(survivor) < place(one)));
            for (another, other) in self.exits.iter().filter(|&(another, _)| another != one) {
                let is_strict = for_a_ticket && exit.round == self.round;
                let by_stack = other.stack.cmp(&exit.stack);
                let (expected, case) = match () {
                    () if exit.round != other.round => (other.round.cmp(&exit.round), None),
                    () if is_strict && by_stack.is_eq() => continue,
                    () if is_strict => (by_stack, Some("a tie for a ticket")),
                    () if exit.table == other.table => (by_stack, by_stack.is_eq().then_some("equal stacks")),
                    () if larger(exit) || larger(other) => continue,
                    () => (std::cmp::Ordering::Equal, Some("a tie across tables")),
                };
                assert_eq!(place(one).cmp(&place(another)), expected, "players {one} and {another}");
                self.seen.extend(case);
            }
        }
    }
}
