//! Sends a recorded hand to a bot, turn by turn. Whatever it answers, the hand goes on as recorded.

use felt_arena_engine::{Action, Seat};

use super::{Deal, Departure, Terms, answer::Answer, player::Player, table::Table};
use crate::{
    store::{Decision, Fault, HandRecord},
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

/// `deal` is the recorded hand, to be dealt again.
pub async fn rehearse(
    terms: &Terms,
    deal: Deal,
    record: &HandRecord,
    seat: Seat,
    link: Link,
) -> anyhow::Result<(Vec<Rehearsed>, Departure)> {
    let (hand, mut player, mut table) =
        (deal.place.hand, Player::new(record.players[seat], link, terms), Table::default());
    // A store may hold anything.
    felt_arena_engine::Hand::new(terms.game, deal.setup.clone())?;
    table.deal(deal, terms.game);

    let mut answers = Vec::new();
    for Decision { event, seat: actor, action: recorded } in record.decisions() {
        let Some(legal) = table.hand().legal(actor) else { break };
        if actor == seat {
            player.ask((0, &table), seat, legal);
            if player.has_mail() {
                player.exchange().await;
            }
            let answer =
                table.judge(seat, player.next_answer().answer).map(|judged| judged.map(|(action, _)| action));
            answers.push(Rehearsed { event, recorded, answer });
        }
        table.play(actor, Answer::Action(recorded));
    }
    anyhow::ensure!(
        table.hand().events() == record.events,
        "hand {hand} does not follow from the run's seed and rules"
    );

    player.tell_result(&table, seat);
    let mut chips = vec![0; terms.players];
    record.players.iter().zip(&record.payoffs).for_each(|(&player, &payoff)| chips[player as usize] = payoff);
    Ok((answers, player.end_match(1, &chips).await))
}
