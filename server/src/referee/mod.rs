//! The one referee loop. Tables advance in lock-step: every bot is sent its batch, all are waited for, and
//! the answers are played in table order. What a bot receives thus never depends on timing.

mod answer;
mod batch;
mod clock;
mod floor;
mod mix;
mod player;
mod rehearsal;
mod table;
mod terms;
mod view;
mod wire;

use felt_arena_engine::{Chips, Seat};
use felt_arena_proto::v1::FaultCode;
pub use floor::{Deal, Floor, Order, Place};
use futures_util::{FutureExt, Stream, StreamExt, future::join_all};
pub use rehearsal::{Rehearsed, rehearse};
pub use terms::Terms;
pub use view::TournamentView;

use self::{
    answer::{Answer, Reply},
    player::Player,
    table::Table,
};
use crate::{
    store::{Recorder, StoreGone, Times},
    transport::Link,
};

/// Why a bot took no further part.
#[derive(Clone, Debug)]
pub struct Forfeit {
    pub code: FaultCode,
    pub detail: String,
    /// The first hand with a turn that it did not answer.
    pub place: Option<Place>,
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

struct Referee<'a, F> {
    terms: &'a Terms,
    floor: &'a mut F,
    recorder: Recorder,
    /// Those who have connected.
    players: Vec<Option<Box<Player>>>,
    tables: Vec<Table>,
    orders: Vec<Order>,
    /// In table order.
    asked: Vec<Asked>,
    hands: u64,
    chips: Vec<Chips>,
}

/// Plays until the floor has no more hands. `arrivals` are the bots, each with its player id: those that are
/// ready play from the first hand, and others from the step at which they come.
pub async fn play(
    terms: &Terms,
    floor: &mut impl Floor,
    arrivals: impl Stream<Item = (u32, Link)>,
    recorder: Recorder,
) -> Result<Vec<Departure>, StoreGone> {
    let mut arrivals = std::pin::pin!(arrivals.fuse());
    let players = (0..terms.players).map(|_| None).collect();
    let (tables, orders, asked) = Default::default();
    let mut referee = Referee {
        terms,
        floor,
        recorder,
        players,
        tables,
        orders,
        asked,
        hands: 0,
        chips: vec![0; terms.players],
    };
    loop {
        while let Some((id, link)) = arrivals.next().now_or_never().flatten() {
            referee.players[id as usize] = Some(Box::new(Player::new(id, link, terms)));
            referee.floor.set_present(id, true);
        }
        let has_more = referee.take_orders();
        if !referee.ask() && !has_more {
            break;
        }
        let due = referee.players.iter_mut().flatten().filter(|player| player.has_mail());
        join_all(due.map(|player| player.exchange())).await;
        referee.hear_the_rest();
        referee.play_answers();
        referee.recorder.send_what_is_due().await?;
        // With every bot gone nothing above waits, and Ctrl-C must still be heard.
        tokio::task::coop::consume_budget().await;
    }
    let Referee { players, hands, chips, mut recorder, .. } = referee;
    recorder.send_all().await?;
    Ok(join_all(players.into_iter().flatten().map(|player| player.end_match(hands, &chips))).await)
}

impl<F: Floor> Referee<'_, F> {
    /// Returns whether the floor has more to come.
    fn take_orders(&mut self) -> bool {
        let has_more = self.floor.step(&mut self.orders);
        for order in self.orders.drain(..) {
            match order {
                Order::Deal(table, deal) => {
                    if self.tables.len() <= table {
                        self.tables.resize_with(table + 1, Table::default);
                    }
                    self.tables[table].deal(deal, self.terms.game);
                }
                Order::Notify(id, notice) => {
                    self.players[id as usize].iter_mut().for_each(|player| player.notify(notice))
                }
                Order::Consult { player, notice, always } => {
                    self.players[player as usize]
                        .iter_mut()
                        .for_each(|player| player.consult(notice, always));
                }
                Order::Refuse(id, fault) => {
                    self.players[id as usize].iter_mut().for_each(|player| player.tell(&fault, 0, 0));
                    self.recorder.stray(id, fault);
                }
                Order::Post(leg, hand, bulletin) => self.recorder.post(leg, hand, bulletin),
                Order::Close(leg) => self.recorder.close(leg),
            }
        }
        has_more
    }

    /// Puts every turn in its bot's batch. Returns whether any hand is in play.
    fn ask(&mut self) -> bool {
        let mut in_play = false;
        for number in 0..self.tables.len() {
            let table = &self.tables[number];
            if table.is_free() {
                continue;
            }
            in_play = true;
            for (seat, legal) in table.hand().turns() {
                let id = table.player_in(seat);
                let player = self.players[id].as_mut().map(|player| player.ask((number, table), seat, legal));
                self.asked.push(Asked { table: number, seat, player: player.map(|()| id) });
            }
            // The forced bets may have left nothing to decide.
            self.close_if_over(number);
        }
        in_play
    }

    /// Takes all that bots said or did beside answering. A fault goes with its hand, if that is still in play.
    fn hear_the_rest(&mut self) {
        for (id, player) in (0..).zip(&mut self.players) {
            let Some(player) = player.as_mut().filter(|player| player.has_news()) else { continue };
            for request in player.take_requests() {
                if let Err(fault) = self.floor.request(id, request) {
                    player.tell(&fault, 0, 0);
                    self.recorder.stray(id, fault);
                }
            }
            for (place, fault) in player.take_strays() {
                match place {
                    Some((table, seat)) => self.tables[table].book(seat, fault),
                    None => self.recorder.stray(id, fault),
                }
            }
            if player.has_forfeited() {
                self.floor.set_present(id, false);
            }
        }
    }

    fn play_answers(&mut self) {
        let mut asked = std::mem::take(&mut self.asked);
        for Asked { table, seat, player } in asked.drain(..) {
            let mut player = player.and_then(|id| self.players[id].as_mut());
            let absent = Reply { turn_id: 0, answer: Answer::Forfeited, remarks: None };
            let Reply { turn_id, answer, remarks } =
                player.as_mut().map_or(absent, |player| player.next_answer());
            if let Some(remarks) = remarks {
                self.tables[table].remark(seat, *remarks);
            }
            if let Some((fault, player)) = self.tables[table].play(seat, answer).zip(player) {
                player.tell(&fault, turn_id, self.tables[table].place().hand);
            }
            self.close_if_over(table);
        }
        self.asked = asked;
    }

    fn close_if_over(&mut self, number: usize) {
        let table = &mut self.tables[number];
        if !table.hand().is_over() {
            return;
        }
        for (seat, payoff) in table.hand().payoffs().enumerate() {
            let id = table.player_in(seat);
            self.chips[id] = self.chips[id].saturating_add(payoff);
            self.players[id].iter_mut().for_each(|player| player.tell_result(table, seat));
        }
        self.hands += 1;
        self.floor.hand_over(number, table.players(), table.hand());
        table.close(&mut self.recorder);
    }
}
