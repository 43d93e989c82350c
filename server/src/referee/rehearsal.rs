//! Sends a recorded hand to a bot, turn by turn. Whatever it answers, the hand goes on as recorded.

use felt_arena_engine::{Action, Event, Seat};

use super::{
    Deal, Terms,
    answer::{Answer, fault_of},
    player::Player,
    table::Table,
};
use crate::{
    store::{Fault, HandRecord},
    transport::Link,
};

/// What the bot made of one of the seat's turns.
pub struct Rehearsed {
    /// The place among the hand's events of what was recorded.
    pub event: usize,
    recorded: Action,
    /// `None` once the bot is gone.
    pub answer: Option<Result<Action, Fault>>,
}

impl Rehearsed {
    /// Whether the bot did what was recorded. The order of discards is no difference.
    pub fn agrees(&self) -> bool {
        match (&self.answer, self.recorded) {
            (Some(Ok(Action::Discard(now))), Action::Discard(then)) => now.set() == then.set(),
            (answer, recorded) => *answer == Some(Ok(recorded)),
        }
    }
}

fn action_in(event: &Event) -> Option<(Seat, Action)> {
    Some(match *event {
        Event::Fold { seat } => (seat, Action::Fold),
        Event::Check { seat } | Event::Call { seat, .. } => (seat, Action::CheckOrCall),
        Event::Raise { seat, to } => (seat, Action::RaiseTo(to)),
        Event::Discard { seat, cards } => (seat, Action::Discard(cards)),
        Event::Declare { seat, declaration } => (seat, Action::Declare(declaration)),
        _ => return None,
    })
}

/// `hand` and `deal` are the recorded hand's numbers. Returns the bot's answers, and its forfeit if any.
pub async fn rehearse(
    terms: &Terms,
    (hand, deal): (u64, u64),
    record: &HandRecord,
    seat: Seat,
    link: &mut Link,
) -> anyhow::Result<(Vec<Rehearsed>, Option<super::Forfeit>)> {
    let mut player = Player::new(record.players[seat], link, terms);
    let mut table = Table::new(record.table);
    let (players, setup) = (record.players.clone(), record.setup.clone());
    table.deal(Deal { hand, index: 0, number: deal, players, setup }, terms);

    let mut answers = Vec::new();
    for (event, (actor, recorded)) in
        record.events.iter().enumerate().filter_map(|(at, event)| Some((at, action_in(event)?)))
    {
        let Some(legal) = table.hand().legal(actor) else { break };
        if actor == seat {
            player.ask(&table, seat, legal, &terms.seed);
            if player.has_mail() {
                player.exchange().await;
            }
            let answer = match player.next_answer().1 {
                Answer::Action(action) => {
                    Some(table.hand().clone().act(seat, action).map(|()| action).map_err(fault_of))
                }
                Answer::Fault(fault) => Some(Err(*fault)),
                Answer::Open | Answer::Forfeited => None,
            };
            answers.push(Rehearsed { event, recorded, answer });
        }
        table.play(actor, Answer::Action(recorded));
    }
    anyhow::ensure!(
        table.hand().events() == record.events,
        "hand {hand} does not follow from the run's seed and rules"
    );

    player.tell_result(&table, seat);
    let mut chips = vec![0; record.players.iter().max().map_or(0, |&last| last as usize + 1)];
    record.players.iter().zip(&record.payoffs).for_each(|(&player, &payoff)| chips[player as usize] = payoff);
    Ok((answers, player.end_match(1, &chips).await))
}
