//! Checks that a game's steps can be played in their order, and finds how many players the deck can serve.

use felt_arena_text::{counted, yaml::Raw};

use super::{
    steps::WrittenStep,
    values::{Result, number},
};
use crate::{BetSize, Cards, DeckRule, Destination, MAX_SEATS, Opener, Step};

/// `FinalCards` are the numbers of cards that there are at a showdown.
#[derive(Clone, Copy)]
pub struct FinalCards {
    pub hole: u8,
    pub fewest_on_board: u8,
    pub most_on_board: u8,
    /// Whether one of the `hole` cards may be on the board instead.
    pub may_share: bool,
}

/// A `Count` follows the cards through the steps, at a table where nobody folds.
#[derive(Default)]
struct Count {
    /// The cards that each player holds, and how many of those are face up.
    held: usize,
    up: usize,
    /// The most cards that one player has thrown.
    thrown: usize,
    board: usize,
    /// The cards that have left the deck, apart from those of draws.
    dealt: usize,
    has_drawn: bool,
}

impl Count {
    fn add(&mut self, step: Step, seats: usize) {
        let dealt = usize::from(step.cards_dealt());
        let given_up = usize::from(step.cards_given_up());
        self.held = self.held + dealt - given_up;
        self.up += usize::from(step.new_up_cards());
        self.thrown += given_up;
        self.dealt += if step == Step::DealOrShare { 1 } else { dealt * seats };
        match step {
            Step::Board(cards) => {
                self.board += usize::from(cards);
                self.dealt += usize::from(cards);
            }
            Step::Discard { to: Destination::Board, .. } => self.board += given_up * seats,
            Step::Draw(cards) => {
                self.has_drawn = true;
                self.thrown += usize::from(cards);
            }
            _ => {}
        }
    }

    /// Returns how many cards the deck must have. From the first draw on, cards that are out of play may be shuffled
    /// back, but no player gets one that they threw.
    fn cards_needed(&self, seats: usize) -> usize {
        if self.has_drawn { self.held * seats + self.board + self.thrown } else { self.dealt }
    }
}

/// Checks that each step finds the cards that it needs in a player's hand. `all` is the list of the steps.
pub fn check_order(steps: &[WrittenStep], all: &Raw) -> Result<()> {
    let mut count = Count::default();
    for (index, &WrittenStep { step, place }) in steps.iter().enumerate() {
        let earlier = || steps[..index].iter().map(|written| written.step);
        let down = count.held - count.up;
        if let Some(chosen) = step.cards_to_choose().filter(|&chosen| usize::from(chosen) > down) {
            let cause = format!(
                "this takes {}, and a player has {down} face down by then",
                counted(chosen.into(), "card")
            );
            return place.refuse(cause, "take fewer, or deal more before it");
        }
        if step.cards_given_up() > 0 && usize::from(step.cards_given_up()) == count.held {
            return place.refuse("this leaves a player no card", "discard fewer");
        }
        if let Some(rules) = step.bet_rules() {
            if count.up == 0 && !matches!(rules.opener, Opener::Usual | Opener::LeftOfButton) {
                let cause =
                    format!("`{}` goes by the up-cards, and there are none by then", rules.opener.name());
                return place.refuse(cause, "deal or turn a card up before it, or remove `opener`");
            }
            if count.up < 2 && rules.size == BetSize::BigOnOpenPair {
                return place
                    .refuse("an open pair needs two up-cards", "deal more before it, or change `size`");
            }
        }
        if step == Step::Declare && earlier().any(|step| step == Step::Declare) {
            return place.refuse("the players have declared already", "keep one `declare`");
        }
        if step == Step::Declare && earlier().all(|step| step.bet_rules().is_none()) {
            return place.refuse("`declare` comes before any betting", "move it after a `bet`");
        }
        if step == Step::DealOrShare && count.held == 0 {
            return place.refuse(
                "a player whose only card is shared has none",
                "deal before it, or remove `if_short`",
            );
        }
        if step == Step::DealOrShare && count.has_drawn {
            return place.refuse(
                "a game with draws shuffles its discards back, and shares no card",
                "remove `if_short`",
            );
        }
        if earlier().any(|step| step == Step::DealOrShare)
            && step.bet_rules().is_none()
            && step != Step::Declare
        {
            return place.refuse(
                "only `bet` and `declare` can follow a card that may be shared",
                "remove `if_short`",
            );
        }
        count.add(step, 2);
        if count.held > Cards::CAPACITY {
            let cause =
                format!("a player would hold {} cards, and the limit is {}", count.held, Cards::CAPACITY);
            return place.refuse(cause, "deal fewer, or discard before this");
        }
    }
    if count.held == 0 {
        return all.place.refuse("the players get no cards", "add a step such as `- deal: 2`");
    }
    if steps.iter().all(|written| written.step.bet_rules().is_none()) {
        return all.place.refuse("there is no betting round", "add the step `- bet`");
    }
    Ok(())
}

/// Returns the most players of the game. That is the number that is `wanted`, or else all that the cards allow.
pub fn max_seats(steps: &[WrittenStep], deck: DeckRule, wanted: Option<&Raw>) -> Result<usize> {
    let shortage = (2..=MAX_SEATS).find_map(|seats| Some((seats, shortage_at(seats, steps, deck)?)));
    let most = shortage.as_ref().map_or(MAX_SEATS, |(seats, _)| seats - 1);
    let wanted = wanted.map(|raw| Ok((number(raw, 2..=MAX_SEATS as u64)?, &raw.place))).transpose()?;
    match (shortage, wanted) {
        (Some((2, (index, cause))), _) => {
            steps[index].place.refuse(cause, "deal fewer cards, or enlarge the deck")
        }
        (Some((_, (_, cause))), Some((wanted, place))) if wanted > most => {
            place.refuse(cause, format!("set `max_seats` to {most} or fewer, or deal fewer cards"))
        }
        _ => Ok(wanted.map_or(most, |(wanted, _)| wanted)),
    }
}

/// Returns the index of the first step that cannot be played with this many seats, and the reason.
fn shortage_at(seats: usize, steps: &[WrittenStep], deck: DeckRule) -> Option<(usize, String)> {
    if let Some(ranks) = deck
        .spare_ranks()
        .map(|spare| seats + usize::from(spare))
        .filter(|&ranks| ranks > deck.ranks().count())
    {
        return Some((
            0,
            format!("{seats} players need {ranks} ranks, and the deck has {}", deck.ranks().count()),
        ));
    }
    let cards = deck.cards(seats).len();
    let mut count = Count::default();
    steps.iter().enumerate().find_map(|(index, written)| {
        count.add(written.step, seats);
        let needed = count.cards_needed(seats);
        let board = count.board + usize::from(written.step == Step::DealOrShare);
        if board > Cards::CAPACITY {
            Some((
                index,
                format!(
                    "with {seats} players the board gets {board} cards, and the limit is {}",
                    Cards::CAPACITY
                ),
            ))
        } else {
            (needed > cards).then(|| {
                (index, format!("{seats} players may need {needed} cards, and the deck has {cards}"))
            })
        }
    })
}

pub fn final_cards(steps: &[WrittenStep], max_seats: usize) -> FinalCards {
    let at_the_end = |seats| {
        let mut count = Count::default();
        steps.iter().for_each(|written| count.add(written.step, seats));
        count
    };
    FinalCards {
        hole: at_the_end(2).held as u8,
        fewest_on_board: at_the_end(2).board as u8,
        most_on_board: at_the_end(max_seats).board as u8,
        may_share: steps.iter().any(|written| written.step == Step::DealOrShare),
    }
}
