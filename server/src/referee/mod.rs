//! The one referee loop. Tables advance in lock-step: every bot is sent its batch, all are waited for, and
//! the answers are played in table order. What a bot receives thus never depends on timing.

mod answer;
mod batch;
mod clock;
mod floor;
mod mix;
mod player;
mod script;
mod spot;
mod table;
mod terms;
mod view;
mod wire;

use felt_arena_engine::{Chips, Legal, Seat};
use felt_arena_proto::v1::FaultCode;
pub use floor::{Deal, Floor, Order, Place};
use futures_util::{
    FutureExt, Stream, StreamExt,
    future::{BoxFuture, join_all},
};
pub use script::{Findings, Rehearsed, Script};
pub use spot::spot;
pub use terms::Terms;
use tokio::sync::Semaphore;
pub use view::TournamentView;

use self::{
    answer::{Answer, Reply},
    player::Player,
    table::{Strayed, Table},
};
use crate::{
    plan::LegId,
    store::{Fault, Recorder, StoreGone, Times},
    transport::Link,
};

/// Why a bot took no further part.
#[derive(Clone, Debug)]
pub struct Forfeit {
    pub code: FaultCode,
    pub detail: String,
    /// The first hand with a turn that it did not answer.
    pub hand: Option<(LegId, u64)>,
}

/// The fault that ended strict play.
#[derive(Clone, Debug)]
pub struct Breach {
    pub player: u32,
    pub fault: Fault,
    pub hand: Option<(LegId, u64)>,
}

/// A bot, once play is over.
pub struct Departure {
    pub player: u32,
    pub link: Link,
    pub forfeit: Option<Forfeit>,
    pub times: Times,
}

/// A turn of this step.
struct Asked {
    table: usize,
    seat: Seat,
    /// `None` if the bot is not there.
    player: Option<usize>,
}

/// A turn at which a script stops, and what to wait for before it is sent.
type Stop = (usize, Seat, Legal, BoxFuture<'static, ()>);

struct Referee<'a> {
    terms: &'a Terms,
    floor: &'a mut dyn Floor,
    recorder: Recorder,
    findings: &'a mut Findings,
    /// Those who have connected.
    players: Vec<Option<Box<Player>>>,
    tables: Vec<Table>,
    orders: Vec<Order>,
    /// In table order.
    asked: Vec<Asked>,
    hands: u64,
    chips: Vec<Chips>,
    first_fault: Option<Breach>,
    is_halted: bool,
}

/// Plays until the floor has no more hands. `arrivals` are the bots, each with its player id: those that are
/// ready play from the first hand, and others from the step at which they come. Under strict terms the first fault
/// ends play, once the hands on the tables have ended and can be stored.
pub async fn play(
    terms: &Terms,
    floor: &mut dyn Floor,
    arrivals: impl Stream<Item = (u32, Link)>,
    recorder: Recorder,
    findings: &mut Findings,
) -> anyhow::Result<(Vec<Departure>, Option<Breach>)> {
    let mut arrivals = std::pin::pin!(arrivals.fuse());
    let (players, chips) = ((0..terms.players).map(|_| None).collect(), vec![0; terms.players]);
    let (tables, orders, asked, hands, first_fault, is_halted) = Default::default();
    let mut referee = Referee {
        terms,
        floor,
        recorder,
        findings,
        players,
        tables,
        orders,
        asked,
        hands,
        chips,
        first_fault,
        is_halted,
    };
    while !referee.is_halted {
        while let Some((id, link)) = arrivals.next().now_or_never().flatten() {
            referee.players[id as usize] = Some(Box::new(Player::new(id, link, terms)));
            referee.floor.arrive(id);
        }
        let has_more = !(terms.strict && referee.first_fault.is_some()) && referee.take_orders();
        if referee.is_halted || !(has_more || referee.tables.iter().any(|table| !table.is_free())) {
            break;
        }
        let stop = referee.ask_all()?;
        referee.exchange().await?;
        if let Some((table, seat, legal, pause)) = stop {
            pause.await;
            referee.ask(table, seat, legal);
            referee.exchange().await?;
            referee.is_halted = true;
        }
        if let Some(doubt) = terms.doubt
            && referee.players.iter().flatten().any(|player| player.has_news() && player.forfeit().is_some())
        {
            tokio::time::sleep(doubt).await;
        }
        referee.hear_the_rest();
        referee.play_answers()?;
        referee.recorder.send_what_is_due().await?;
        // With every bot gone nothing above waits, and Ctrl-C must still be heard.
        tokio::task::coop::consume_budget().await;
    }
    let Referee { players, hands, chips, mut recorder, first_fault, .. } = referee;
    recorder.send_all().await?;
    let departures =
        join_all(players.into_iter().flatten().map(|player| player.end_match(hands, &chips))).await;
    Ok((departures, first_fault.filter(|_| terms.strict)))
}

impl Referee<'_> {
    /// Returns whether the floor has more to come.
    fn take_orders(&mut self) -> bool {
        let mut orders = std::mem::take(&mut self.orders);
        let has_more = self.floor.step(&mut orders);
        for order in orders.drain(..) {
            match order {
                Order::Deal(table, deal) => {
                    if self.tables.len() <= table {
                        self.tables.resize_with(table + 1, Table::default);
                    }
                    self.tables[table].deal(deal, self.terms.game);
                }
                Order::Notify(id, notice) => self.with_player(id, |player| player.notify(notice)),
                Order::Consult { player, notice, always } => {
                    self.with_player(player, |player| player.consult(notice, always))
                }
                Order::Refuse(id, fault) => self.refuse(id, fault),
                Order::Post(leg, hand, bulletin) => self.recorder.post(leg, hand, bulletin),
                Order::Close(leg) => self.recorder.close(leg),
                Order::Cue(step, cue) => self.recorder.cue(step, cue),
                Order::Bar(id, forfeit) => self.with_player(id, |player| player.bar(forfeit)),
                Order::Halt => self.is_halted = true,
            }
        }
        self.orders = orders;
        has_more
    }

    fn with_player(&mut self, id: u32, act: impl FnOnce(&mut Player)) {
        self.players[id as usize].as_deref_mut().map(act);
    }

    fn refuse(&mut self, id: u32, fault: Fault) {
        self.with_player(id, |player| player.tell(&fault, 0, 0));
        self.mark(id, &fault, None);
        self.recorder.stray(id, fault);
    }

    fn mark(&mut self, player: u32, fault: &Fault, table: Option<usize>) {
        let hand = table.map(|table| self.tables[table].place()).map(|place| (place.leg, place.hand));
        self.first_fault.get_or_insert_with(|| Breach { player, fault: fault.clone(), hand });
    }

    /// Puts every turn in its bot's batch, up to one at which a script stops.
    fn ask_all(&mut self) -> Result<Option<Stop>, Strayed> {
        let mut turns = Vec::new();
        for number in 0..self.tables.len() {
            if self.tables[number].is_free() {
                continue;
            }
            turns.extend(self.tables[number].hand().turns());
            for (seat, legal) in turns.drain(..) {
                if let Some(pause) = self.tables[number].take_stop(seat) {
                    return Ok(Some((number, seat, legal, pause)));
                }
                self.ask(number, seat, legal);
            }
            // The forced bets may have left nothing to decide.
            self.close_if_over(number)?;
        }
        Ok(None)
    }

    fn ask(&mut self, number: usize, seat: Seat, legal: Legal) {
        let (table, id) = (&self.tables[number], self.tables[number].player_in(seat));
        let player = self.players[id].as_mut().filter(|_| table.asks(seat));
        let player = player.map(|player| player.ask((number, table), seat, legal)).map(|()| id);
        self.asked.push(Asked { table: number, seat, player });
    }

    async fn exchange(&mut self) -> Result<(), StoreGone> {
        let cores =
            self.terms.cores.as_ref().map(|share| Semaphore::new(share.cores().min(self.players.len())));
        let due = self.players.iter_mut().flatten().filter(|player| player.has_mail());
        tokio::select! {
            biased;
            _ = join_all(due.map(|player| player.exchange(cores.as_ref()))) => Ok(()),
            gone = self.recorder.save_meanwhile() => Err(gone),
        }
    }

    /// Takes all that bots said or did beside answering. A fault goes with its hand, if that is still in play.
    fn hear_the_rest(&mut self) {
        for id in 0..self.players.len() as u32 {
            let Some(player) = self.players[id as usize].as_mut().filter(|player| player.has_news()) else {
                continue;
            };
            let (requests, strays, forfeit) =
                (player.take_requests(), player.take_strays(), player.forfeit().cloned());
            for request in requests {
                self.floor.request(id, request).unwrap_or_else(|fault| self.refuse(id, fault));
            }
            for (place, fault) in strays {
                self.mark(id, &fault, place.map(|(table, _)| table));
                match place {
                    Some((table, seat)) => self.tables[table].book(seat, fault),
                    None => self.recorder.stray(id, fault),
                }
            }
            forfeit.inspect(|forfeit| self.floor.forfeit(id, forfeit));
        }
    }

    fn play_answers(&mut self) -> Result<(), Strayed> {
        let mut asked = std::mem::take(&mut self.asked);
        for Asked { table: number, seat, player } in asked.drain(..) {
            let absent = Reply { turn_id: 0, answer: Answer::Forfeited, remarks: None };
            let Reply { turn_id, mut answer, remarks } =
                player.and_then(|id| self.players[id].as_mut()).map_or(absent, |player| player.next_answer());
            let table = &mut self.tables[number];
            let is_scripted = table.is_scripted();
            if is_scripted {
                let note = remarks.as_ref().map_or("", |remarks| &remarks.note);
                answer = table.follow(seat, player.map(|_| answer), note, self.findings)?;
            }
            if let Some(remarks) = remarks {
                table.remark(seat, *remarks);
            }
            if let Some((fault, id)) = table.play(seat, answer).zip(player) {
                let hand = table.place().hand;
                self.with_player(id as u32, |player| player.tell(&fault, turn_id, hand));
                if !is_scripted {
                    self.mark(id as u32, &fault, Some(number));
                }
            }
            self.close_if_over(number)?;
        }
        self.asked = asked;
        Ok(())
    }

    fn close_if_over(&mut self, number: usize) -> Result<(), Strayed> {
        let table = &mut self.tables[number];
        if !table.hand().is_over() {
            return Ok(());
        }
        for (seat, payoff) in table.hand().payoffs().enumerate() {
            let id = table.player_in(seat);
            self.chips[id] = self.chips[id].saturating_add(payoff);
            self.players[id]
                .iter_mut()
                .filter(|_| table.asks(seat))
                .for_each(|player| player.tell_result(table, seat));
        }
        self.hands += 1;
        self.floor.hand_over(number, table.players(), table.hand());
        table.close(&mut self.recorder, self.findings)
    }
}
