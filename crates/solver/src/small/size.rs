//! Measures a game before its tree is built.

use felt_arena_engine::{Hand, Step};
use felt_arena_text::grouped;

use super::tree::all_actions;
use crate::{
    Table, TableError,
    public_hand::{Decision, after, deal_any},
};

/// The limit on a game's deals times its betting sequences.
const MAX_SIZE: u64 = 5_000_000;
/// Counting stops here, so that a refusal comes at once.
const MAX_SEQUENCES: u64 = 100_000;
/// The tree is walked by recursion, which this keeps within any thread's stack.
const MAX_ACTIONS_IN_A_HAND: usize = 100;

pub fn check(table: &Table) -> Result<(), TableError> {
    let too_large = |size| Err(TableError::TooLarge { name: table.name().to_owned(), size, limit: MAX_SIZE });
    let deals = deals(table);
    if deals > MAX_SIZE as f64 {
        return too_large(format!("{deals:.1e} deals"));
    }
    if !table.game().is_board_only() {
        return Err(TableError::NotBoardOnly(table.name().to_owned()));
    }
    let deals = deals as u64;
    let most = MAX_SEQUENCES.min(MAX_SIZE / deals);
    let mut sequences = 0;
    count_sequences(&table.first_turn(), MAX_ACTIONS_IN_A_HAND, most, &mut sequences);
    if sequences > most {
        return too_large(format!("{} deals and over {} betting sequences", grouped(deals), grouped(most)));
    }
    Ok(())
}

/// Returns the number of ways to deal both players' cards and the board, without any that are drawn.
fn deals(table: &Table) -> f64 {
    let mut left = table.game().deck().cards(2).len() as f64;
    let mut deals = 1.0;
    for &step in table.game().steps() {
        let groups = if let Step::Board(cards) = step { [cards, 0] } else { [step.cards_dealt(); 2] };
        for place in groups.into_iter().flat_map(|cards| 1..=cards) {
            deals = deals * left.max(1.0) / f64::from(place);
            left -= 1.0;
        }
    }
    deals.max(1.0)
}

/// Adds the ways for the betting to end, until `count` is over `most`. A hand that is too long puts it over.
fn count_sequences(hand: &Hand, actions_left: usize, most: u64, count: &mut u64) {
    let Some(decision) = Decision::of(hand) else {
        *count += 1;
        return;
    };
    if actions_left == 0 {
        *count += most + 1;
        return;
    }
    for action in all_actions(&decision) {
        if *count > most {
            return;
        }
        let mut next = after(hand, action);
        deal_any(&mut next);
        count_sequences(&next, actions_left - 1, most, count);
    }
}
