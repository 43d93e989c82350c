//! The one referee loop. Tables advance in lock-step: every bot is sent its batch, all are waited for, and
//! the answers are played in table order. What a bot receives thus never depends on timing.

mod answer;
mod batch;
mod clock;
mod player;
mod rehearsal;
mod table;
mod terms;
mod view;

use felt_arena_engine::{Chips, Seat, Setup};
use felt_arena_proto::v1::FaultCode;
use futures_util::future::join_all;

pub use rehearsal::{Rehearsed, rehearse};
pub use terms::Terms;

use self::{player::Player, table::Table};
use crate::{
    store::{Recorder, StoreGone},
    transport::Link,
};

/// A hand to be dealt.
pub struct Deal {
    /// Its number in the match, from 1.
    pub hand: u64,
    /// Its place in the leg, from 0, with no gaps.
    pub index: u64,
    /// Which of the seed's decks it is dealt from.
    pub number: u64,
    /// Who is in each seat.
    pub players: Vec<u32>,
    pub setup: Setup,
}

/// A format, as the referee sees it: it says who sits where, with what.
pub trait Floor {
    /// The next hand for a table that is free. Play ends when no table has or gets one.
    fn next_deal(&mut self, table: usize) -> Option<Deal>;
}

/// Why a bot took no further part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forfeit {
    pub code: FaultCode,
    pub detail: String,
    /// The first hand with a turn that it did not answer.
    pub hand: Option<u64>,
}

/// A turn that is out with a bot.
struct Asked {
    table: usize,
    seat: Seat,
    player: usize,
}

struct Referee<'a, F> {
    terms: &'a Terms,
    floor: &'a mut F,
    recorder: &'a mut Recorder,
    players: Vec<Player<'a>>,
    tables: Vec<Table>,
    /// This step's turns, in table order.
    asked: Vec<Asked>,
    hands: u64,
    chips: Vec<Chips>,
}

/// Plays until the floor has no more hands. Returns each player's forfeit, if any.
pub async fn play(
    terms: &Terms,
    floor: &mut impl Floor,
    links: &mut [Link],
    recorder: &mut Recorder,
) -> Result<Vec<Option<Forfeit>>, StoreGone> {
    let mut referee = Referee {
        terms,
        floor,
        recorder,
        chips: vec![0; links.len()],
        players: (0..).zip(links).map(|(id, link)| Player::new(id, link, terms)).collect(),
        tables: (0..terms.tables).map(Table::new).collect(),
        asked: Vec::new(),
        hands: 0,
    };
    while referee.deal_and_ask() {
        join_all(referee.players.iter_mut().filter(|player| player.has_mail()).map(Player::exchange)).await;
        referee.note_strays();
        referee.play_answers();
        referee.recorder.send_what_is_due().await?;
        // With every bot gone nothing above waits, and Ctrl-C must still be heard.
        tokio::task::coop::consume_budget().await;
    }
    referee.recorder.send_all().await?;
    let Referee { players, hands, chips, .. } = referee;
    Ok(join_all(players.into_iter().map(|player| player.end_match(hands, &chips))).await)
}

impl<F: Floor> Referee<'_, F> {
    /// Deals at the free tables, and puts every turn in its bot's batch. False when play is over.
    fn deal_and_ask(&mut self) -> bool {
        let mut in_play = false;
        for number in 0..self.tables.len() {
            let table = &mut self.tables[number];
            if table.is_free() {
                let Some(deal) = self.floor.next_deal(number) else { continue };
                table.deal(deal, self.terms);
            }
            in_play = true;
            for (seat, legal) in table.hand().turns() {
                let player = table.player_in(seat);
                self.players[player].ask(table, seat, legal, &self.terms.seed);
                self.asked.push(Asked { table: number, seat, player });
            }
            // The forced bets may have left nothing to decide.
            self.close_if_over(number);
        }
        in_play
    }

    /// Records the faults that cost no turn, with the hand that they concern if it is still in play.
    fn note_strays(&mut self) {
        for (id, player) in self.players.iter_mut().enumerate() {
            for (place, fault) in player.take_strays() {
                match place {
                    Some((table, seat)) => self.tables[table].note(seat, fault),
                    None => self.recorder.stray(id as u32, fault),
                }
            }
        }
    }

    fn play_answers(&mut self) {
        let mut asked = std::mem::take(&mut self.asked);
        for Asked { table, seat, player } in asked.drain(..) {
            let player = &mut self.players[player];
            let (turn_id, answer) = player.next_answer();
            if let Some(fault) = self.tables[table].play(seat, answer) {
                player.tell(&fault, turn_id, self.tables[table].hand_number());
            }
            self.close_if_over(table);
        }
        self.asked = asked;
    }

    fn close_if_over(&mut self, table: usize) {
        let table = &mut self.tables[table];
        if !table.hand().is_over() {
            return;
        }
        for (seat, payoff) in table.hand().payoffs().enumerate() {
            let player = table.player_in(seat);
            self.chips[player] = self.chips[player].saturating_add(payoff);
            self.players[player].tell_result(table, seat);
        }
        self.hands += 1;
        table.close(self.recorder);
    }
}
