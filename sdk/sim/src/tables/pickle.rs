//! The state of some tables as plain Python values. A hand is kept as its deal's number and its actions.

use felt_arena_engine::{Action, Cards, Chips, Declaration};
use itertools::Itertools;

use super::dealing::{Dealing, Table};

/// These are the next deal, the four parts of the tally, and each table's deal and actions.
pub type State = (u64, u64, u64, Vec<Chips>, Vec<Option<String>>, Vec<(u64, String)>);

pub fn state(dealing: &Dealing, tables: &[Table]) -> State {
    let tally = &dealing.tally;
    let kept = tally.kept.iter().map(|actions| actions.as_deref().map(write_actions)).collect();
    let tables = tables.iter().map(|table| (table.deal, write_actions(&table.actions()))).collect();
    (dealing.next_deal, tally.first_deal, tally.hands, tally.chips.clone(), kept, tables)
}

/// Returns the tables, or `None` if the state does not fit the game.
pub fn restore(dealing: &mut Dealing, state: State) -> Option<Vec<Table>> {
    let (next_deal, first_deal, hands, chips, kept, tables) = state;
    if chips.len() != dealing.tally.chips.len() || !(1..=next_deal).contains(&first_deal) {
        return None;
    }
    let read_kept =
        |text: &Option<String>| text.as_deref().map_or(Some(None), |text| read_actions(text).map(Some));
    dealing.tally.kept = kept.iter().map(read_kept).collect::<Option<_>>()?;
    dealing.tally.first_deal = first_deal;
    dealing.tally.hands = hands;
    dealing.tally.chips = chips;
    dealing.next_deal = next_deal;

    let play_again = |(deal, actions): &(u64, String)| {
        let mut table = dealing.deal(Some(*deal).filter(|&deal| deal > 0)?);
        read_actions(actions)?.into_iter().try_for_each(|action| table.act(action)).ok()?;
        table.seat_to_act().map(|_| table)
    };
    tables.iter().map(play_again).collect()
}

fn write_actions(actions: &[Action]) -> String {
    let word = |action: &Action| match action {
        Action::Fold => "fold".to_owned(),
        Action::CheckOrCall => "call".to_owned(),
        Action::RaiseTo(total) => total.to_string(),
        Action::Discard(cards) => format!("cards:{cards}"),
        Action::Declare(side) => side.name().to_owned(),
    };
    actions.iter().map(word).join(" ")
}

fn read_actions(text: &str) -> Option<Vec<Action>> {
    let action = |word: &str| match word {
        "fold" => Some(Action::Fold),
        "call" => Some(Action::CheckOrCall),
        _ if let Some(cards) = word.strip_prefix("cards:") => {
            cards.parse::<Cards>().ok().map(Action::Discard)
        }
        _ if let Ok(total) = word.parse() => Some(Action::RaiseTo(total)),
        _ => Declaration::ALL.into_iter().find(|side| side.name() == word).map(Action::Declare),
    };
    text.split_whitespace().map(action).collect()
}
