//! Says what a hand's events alone do not: why a hand won or lost, and which actions were the referee's.

use felt_arena_engine::{Card, Declaration, Event, Ranking, Replay, Seat};
use felt_arena_referee::record::HandRecord;
use felt_arena_reports::Story;
use itertools::Itertools;

/// Returns a sentence on the event with this index, which `table` has applied, if it needs one.
pub(super) fn of_event(story: &Story, table: &Replay, at: usize) -> Option<String> {
    let record = story.record;
    match record.events[at] {
        Event::Win { seat, pot, share, .. } => {
            let shares_it = |event: &Event| {
                matches!(*event, Event::Win { seat: other, pot: its_pot, share: its_share, .. }
                    if other != seat && its_pot == pot && its_share == share)
            };
            let equals = record.events.iter().filter(|event| shares_it(event)).filter_map(Event::seat);
            match equals.map(|other| name(story, other)).join(" and ") {
                names if names.is_empty() => kicker(story, table, seat),
                names => Some(format!("It ties with {names}.")),
            }
        }
        Event::Show { seat, .. } | Event::Muck { seat } if has_failed_swing(record, seat) => {
            Some("Its swing fails, since it is not the best both ways.".to_owned())
        }
        _ => is_played_by_referee(record, at)
            .then(|| "The bot was gone, so the referee played this.".to_owned()),
    }
}

fn name<'a>(story: &'a Story, seat: Seat) -> &'a str {
    story.names[story.record.players[seat] as usize]
}

fn has_failed_swing(record: &HandRecord, seat: Seat) -> bool {
    let has_won = |event: &Event| matches!(event, Event::Win { .. }) && event.seat() == Some(seat);
    record.events.contains(&Event::Declare { seat, declaration: Declaration::Swing })
        && !record.events.iter().any(has_won)
}

/// Says why a hand has beaten another that was shown and goes by the same name.
fn kicker(story: &Story, table: &Replay, winner: Seat) -> Option<String> {
    let ranking = story.game.showdown().rankings().exactly_one().ok()?;
    let own_name = story.hand_name(table, winner).filter(|_| table.seats()[winner].has_shown)?;
    let is_alike = |&seat: &Seat| {
        seat != winner
            && table.seats()[seat].has_shown
            && story.hand_name(table, seat).as_ref() == Some(&own_name)
    };
    // Every hand that is shown is complete, but stud's shared last card makes counts that only a rule can rank.
    let strength = |hole: &[Card], board: &[Card]| Ranking::Described(ranking.rule()).strength(hole, board);
    let of_seat = |seat: Seat| strength(&table.seats()[seat].hole, &table.board());
    let beaten = table.seats_in().iter().filter(is_alike).filter(|&seat| of_seat(seat) < of_seat(winner));
    let loser = beaten.max_by_key(|&seat| of_seat(seat))?;

    let best_ranks = |seat: Seat| {
        let cards = table.seats()[seat].hole.iter().chain(table.board().iter()).copied().collect_vec();
        let is_high = matches!(ranking, Ranking::High | Ranking::Omaha);
        let plain = Ranking::Described(Ranking::High.rule());
        let five = cards
            .into_iter()
            .combinations(5)
            .find(|five| is_high && plain.strength(five, &[]) == of_seat(seat))?;
        Some(five.iter().map(|card| card.rank()).sorted().rev().collect_vec())
    };
    let ranks = best_ranks(winner).zip(best_ranks(loser));
    let loser = name(story, loser);
    Some(match ranks.and_then(|(own, other)| own.into_iter().zip(other).find(|(own, other)| own != other)) {
        Some((own, other)) => {
            format!("The kicker decides: {} beats the {} of {loser}.", own.symbol(), other.symbol())
        }
        None => format!("Its other cards are better than those of {loser}."),
    })
}

/// The referee plays from the bot's crash on. Where the viewer is not told of that, it is from the bot's last bet or call.
fn is_played_by_referee(record: &HandRecord, at: usize) -> bool {
    let Some((seat, _)) = record.events[at].action().filter(|&(seat, _)| record.has_forfeited(seat)) else {
        return false;
    };
    let crash = record.faults.iter().find(|found| found.seat == seat && found.fault.ends_the_stream());
    let puts_chips_in = |event: &Event| {
        matches!(event, Event::Call { .. } | Event::Raise { .. }) && event.seat() == Some(seat)
    };
    crash.is_none_or(|crash| crash.event <= at) && !record.events[at..].iter().any(puts_chips_in)
}
