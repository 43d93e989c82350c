//! Stands between a format and the referee. It takes the format through what is stored of its play, and writes down
//! what will be needed to do so again. Resuming, the debugger and the audit are all this.

use std::time::{Duration, Instant};

use felt_arena_engine::Hand;
use felt_arena_proto::v1::{self as proto, FaultCode, request};
use prost::Message;

use super::Stint;
use crate::{
    config::Format,
    plan::LegId,
    referee::{Deal, Floor, Forfeit, Order, Script},
    store::{Bulletin, Cue, Fault, Tape},
};

/// A live tournament that is resumed loses at most this much of its level.
const TIME_CUE_EVERY: Duration = Duration::from_secs(10);
/// No format goes this long without a hand, unless it waits for one that is not stored.
const MAX_IDLE_STEPS: u32 = 1000;

/// What follows the stored hands.
pub enum Sequel {
    /// Play goes on. New hands are dealt as in this sitting, if it is not 0.
    Play {
        redealt: u32,
    },
    Nothing,
    /// Nothing, and play ends sooner: with this hand, whose script is first handed to the function.
    Until(LegId, u64, Option<Direction>),
}

pub type Direction = Box<dyn FnOnce(&mut Script) + Send>;

pub struct Transcript<'a> {
    floor: Box<dyn Floor + 'a>,
    tape: Tape,
    sequel: Sequel,
    /// For each player, whether it is sent the stored hands.
    asks: Vec<bool>,
    step: u64,
    /// Ours, for the next step.
    orders: Vec<Order>,
    /// What happened while the tape was running, to be heeded after it.
    held: Vec<Cue>,
    /// In a live tournament: the time at the last cue, and when that was if it was in this sitting.
    clock: Option<(Duration, Option<Instant>)>,
    last_table: Option<usize>,
    in_play: usize,
    idle_steps: u32,
    failure: Option<anyhow::Error>,
}

impl<'a> Transcript<'a> {
    pub fn new(stint: &Stint<'a>, tables: u32, mut tape: Tape, asks: Vec<bool>, sequel: Sequel) -> Self {
        let (mut skipped, mut orders) = (0, Vec::new());
        if let Sequel::Play { .. } = sequel {
            if stint.settings.format == Format::Ladder && !asks.contains(&true) {
                skipped = tape.hands().map(|(_, hands)| hands).sum();
                tape.wind_on();
            }
            orders.extend(
                tape.cues
                    .iter()
                    .filter_map(|(_, cue)| forfeit_in(cue))
                    .map(|(player, forfeit)| Order::Bar(player, forfeit)),
            );
        }
        let mut floor = stint.floor(tables, skipped);
        if !stint.is_live() {
            (0..asks.len() as u32).for_each(|player| floor.arrive(player));
        }
        let clock = stint.is_live().then_some((Duration::ZERO, None));
        let (step, held, last_table, in_play, idle_steps, failure) = Default::default();
        Self {
            floor,
            tape,
            sequel,
            asks,
            step,
            orders,
            held,
            clock,
            last_table,
            in_play,
            idle_steps,
            failure,
        }
    }

    /// A player who will not come gives up its seat in a ring game.
    pub fn excuse(&mut self, player: u32) {
        let request = proto::Request { kind: Some(request::Kind::Leave(proto::Leave {})) }.encode_to_vec();
        self.held.push(Cue::Asked { player, request });
    }

    /// Once play is over: whether all that is stored came again.
    pub fn finish(self) -> anyhow::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    fn is_following(&self) -> bool {
        !self.tape.is_spent() || !self.tape.cues.is_empty() || !matches!(self.sequel, Sequel::Play { .. })
    }

    fn heed(&mut self, cue: &Cue) {
        match *cue {
            Cue::Arrived { player } => self.floor.arrive(player),
            Cue::Asked { player, ref request } => {
                let request = proto::Request::decode(&request[..]).ok().and_then(|request| request.kind);
                request.map(|request| self.floor.request(player, request));
            }
            Cue::Forfeited { .. } => {
                forfeit_in(cue).iter().for_each(|(player, forfeit)| self.floor.forfeit(*player, forfeit))
            }
            Cue::Time { milliseconds } => {
                self.clock = Some((Duration::from_millis(milliseconds), None));
                self.floor.set_time(Duration::from_millis(milliseconds));
            }
        }
    }

    fn hear(&mut self, cue: Cue) {
        if self.is_following() {
            return self.held.push(cue);
        }
        self.heed(&cue);
        self.orders.push(Order::Cue(self.step, cue));
    }

    /// Tells a live tournament the time, and returns it with whether a cue is overdue.
    fn read_clock(&mut self) -> Option<(Duration, bool)> {
        let is_following = self.is_following();
        let (cued, at) = self.clock.as_mut().filter(|_| !is_following)?;
        let since = Duration::from_millis(at.get_or_insert_with(Instant::now).elapsed().as_millis() as u64);
        self.floor.set_time(*cued + since);
        Some((since, since >= TIME_CUE_EVERY))
    }

    /// Gives a stored hand its script. `None` if the hand is not to be dealt.
    fn prepare(&mut self, table: usize, mut deal: Deal) -> anyhow::Result<Option<Deal>> {
        let Some(record) = self.tape.hand(deal.place.leg, deal.place.index)? else {
            let Sequel::Play { redealt } = self.sequel else { return Ok(None) };
            return Ok(Some(Deal { redealt, ..deal }));
        };
        let unasked = (0..).zip(&deal.players).filter(|&(_, &player)| !self.asks[player as usize]);
        let mut script = Script::new(record, unasked.fold(0, |seats, (seat, _): (u32, _)| seats | 1 << seat));
        if let Sequel::Until(leg, hand, direct) = &mut self.sequel
            && let Some(direct) = direct.take_if(|_| (*leg, *hand) == (deal.place.leg, deal.place.hand))
        {
            direct(&mut script);
            self.last_table = Some(table);
        }
        (deal.redealt, deal.script) = (script.record.redealt, Some(script));
        Ok(Some(deal))
    }

    /// The format's order, as the referee is to have it.
    fn pass_on(&mut self, order: Order, was_following: bool) -> Option<Order> {
        match order {
            Order::Deal(table, deal) => {
                let deal = self.prepare(table, deal).map_err(|error| self.failure = Some(error)).ok()??;
                self.in_play += 1;
                Some(Order::Deal(table, deal))
            }
            Order::Post(leg, ..) if self.tape.has_bulletin(leg) => None,
            Order::Refuse(..) if was_following => None,
            Order::Consult { player, .. } if self.is_following() && !self.asks[player as usize] => None,
            order => Some(order),
        }
    }
}

fn forfeit_in(cue: &Cue) -> Option<(u32, Forfeit)> {
    let Cue::Forfeited { player, code, ref detail, hand } = *cue else { return None };
    Some((
        player,
        Forfeit { code: FaultCode::try_from(code).unwrap_or_default(), detail: detail.clone(), hand },
    ))
}

impl Floor for Transcript<'_> {
    fn step(&mut self, orders: &mut Vec<Order>) -> bool {
        let was_following = self.is_following();
        while let Some((_, cue)) = self.tape.cues.pop_front_if(|(step, _)| *step <= self.step) {
            self.heed(&cue);
        }
        if !self.is_following() {
            std::mem::take(&mut self.held).into_iter().for_each(|cue| self.hear(cue));
        }
        let time = self.read_clock();
        let has_more = self.floor.step(orders);

        // The clock matters only where it changed the level, so the steps between need no cue.
        let is_new_level =
            || orders.iter().any(|order| matches!(order, Order::Post(_, _, Bulletin::Level { .. })));
        if let (Some((since, is_overdue)), Some((cued, Some(at)))) = (time, &mut self.clock)
            && (is_overdue || is_new_level())
        {
            (*cued, *at) = (*cued + since, *at + since);
            self.orders.push(Order::Cue(self.step, Cue::Time { milliseconds: cued.as_millis() as u64 }));
        }
        self.step += 1;
        let mut passed = std::mem::take(&mut self.orders);
        passed.extend(orders.drain(..).filter_map(|order| self.pass_on(order, was_following)));
        self.orders = std::mem::replace(orders, passed);

        self.idle_steps = if self.in_play == 0 { self.idle_steps + 1 } else { 0 };
        let goes_on = matches!(self.sequel, Sequel::Play { .. });
        if !self.tape.is_spent() && (!has_more || (!goes_on && self.idle_steps > MAX_IDLE_STEPS)) {
            self.failure.get_or_insert_with(|| {
                anyhow::anyhow!("the store holds play that does not follow from the run's seed and rules")
            });
        }
        if self.failure.is_some() {
            orders.push(Order::Halt);
        }
        has_more && (goes_on || !self.tape.is_spent())
    }

    fn hand_over(&mut self, table: usize, players: &[u32], hand: &Hand) {
        self.in_play -= 1;
        self.orders.extend(self.last_table.take_if(|last| *last == table).map(|_| Order::Halt));
        self.floor.hand_over(table, players, hand);
    }

    fn request(&mut self, player: u32, request: request::Kind) -> Result<(), Fault> {
        // The tape has what was asked for.
        if self.is_following() {
            return Ok(());
        }
        self.floor.request(player, request)?;
        let request = proto::Request { kind: Some(request) }.encode_to_vec();
        self.orders.push(Order::Cue(self.step, Cue::Asked { player, request }));
        Ok(())
    }

    fn arrive(&mut self, player: u32) {
        if self.clock.is_some() {
            self.hear(Cue::Arrived { player });
        }
    }

    fn forfeit(&mut self, player: u32, forfeit: &Forfeit) {
        let Forfeit { code, detail, hand } = forfeit.clone();
        self.hear(Cue::Forfeited { player, code: code.into(), detail, hand });
    }
}
