//! Numbers the actions of a game: first the bets, then the choices of cards, then the declarations.

use felt_arena_engine::{Action, Betting, CardSet, Chips, Declaration, Game, Hand, Seat, Step};
use felt_arena_proto::v1::{LegalBet, turn::Legal};
use itertools::Itertools;
use pyo3::PyResult;

use crate::invalid;

const USUAL_BETS: [f64; 2] = [0.5, 1.0];
const MAX_BETS: usize = 32;
/// The shares of the pot come after the fold and the call.
const FIRST_SHARE: usize = 2;

/// An `Offer` is all that decides which actions a turn has.
#[derive(Clone, Copy)]
pub struct Offer {
    pub legal: Legal,
    /// The chips that the seat has bet in this round.
    pub bet: Chips,
    pub pot: Chips,
    pub down_cards: CardSet,
}

impl Offer {
    /// Returns what a hand offers a seat, if it is that seat's turn.
    #[inline]
    pub fn in_hand(hand: &Hand, seat: Seat) -> Option<Self> {
        let legal = Legal::of(hand, hand.legal(seat)?);
        let player = &hand.players()[seat];
        let down_cards = match legal {
            Legal::Bet(_) => CardSet::EMPTY,
            _ => player.hole().down_cards().set(),
        };
        Some(Self { legal, bet: player.bet(), pot: hand.pot(), down_cards })
    }

    /// Returns the legal total that is nearest to a raise by this share of the pot after calling.
    fn raise_by(&self, share: f64, legal: LegalBet) -> Chips {
        let raise = (self.pot as f64 + legal.to_call as f64) * share;
        let total = self.bet as f64 + legal.to_call as f64 + raise + 0.5;
        (total as Chips).max(legal.min_raise_to).min(legal.max_raise_to)
    }
}

#[derive(PartialEq)]
pub struct Actions {
    /// The sizes of the raises below the largest, as shares of the pot.
    bets: Vec<f64>,
    /// The number of ways to choose among a player's cards, or 0 if nobody ever does.
    choices: usize,
    has_declaration: bool,
}

impl Actions {
    pub fn new(games: &[Game], bets: Option<Vec<f64>>) -> PyResult<Self> {
        let is_fixed = games.iter().all(|game| matches!(game.betting(), Betting::FixedLimit { .. }));
        let bets = bets.unwrap_or_else(|| if is_fixed { Vec::new() } else { USUAL_BETS.to_vec() });
        let rises = bets.is_sorted_by(|smaller, larger| smaller < larger);
        if bets.len() > MAX_BETS || !rises || !bets.iter().all(|share| share.is_finite() && *share > 0.0) {
            let wanted = format!("up to {MAX_BETS} different shares of the pot, from the smallest up");
            return Err(invalid(format!("`bets` must be {wanted}, as in bets=[0.5, 1.0]")));
        }
        Ok(Self {
            bets,
            choices: games.iter().filter_map(most_cards_to_choose_among).max().map_or(0, |cards| 1 << cards),
            has_declaration: games.iter().any(|game| game.steps().contains(&Step::Declare)),
        })
    }

    pub fn bets(&self) -> &[f64] {
        &self.bets
    }

    fn largest_raise(&self) -> usize {
        FIRST_SHARE + self.bets.len()
    }

    fn first_choice(&self) -> usize {
        self.largest_raise() + 1
    }

    fn first_declaration(&self) -> usize {
        self.first_choice() + self.choices
    }

    pub fn count(&self) -> usize {
        self.first_declaration() + if self.has_declaration { Declaration::ALL.len() } else { 0 }
    }

    /// Returns what the action with this number does, if it is legal. No two legal actions do the same.
    #[inline]
    pub fn action(&self, offer: &Offer, number: usize) -> Option<Action> {
        let (fewest, most) = match offer.legal {
            Legal::Bet(legal) => return self.bet(offer, legal, number),
            Legal::Declare(_) => {
                let side = Declaration::ALL.get(number.checked_sub(self.first_declaration())?);
                return side.copied().filter(|_| self.has_declaration).map(Action::Declare);
            }
            Legal::Draw(draw) => (0, draw.max_cards),
            Legal::Discard(discard) => (discard.cards, discard.cards),
            Legal::TurnUp(turn_up) => (turn_up.cards, turn_up.cards),
        };
        let bits = number.checked_sub(self.first_choice()).filter(|&bits| bits < self.choices)?;
        if bits >> offer.down_cards.len() != 0 || !(fewest..=most).contains(&bits.count_ones()) {
            return None;
        }
        let chosen = offer.down_cards.iter().enumerate().filter(|(place, _)| bits >> place & 1 == 1);
        Some(Action::Discard(chosen.map(|(_, card)| card).collect()))
    }

    #[inline]
    fn bet(&self, offer: &Offer, legal: LegalBet, number: usize) -> Option<Action> {
        match number {
            0 => (legal.to_call > 0).then_some(Action::Fold),
            1 => Some(Action::CheckOrCall),
            _ if legal.min_raise_to == 0 => None,
            _ if number == self.largest_raise() => Some(Action::RaiseTo(legal.max_raise_to)),
            _ => {
                let index = number - FIRST_SHARE;
                let total = offer.raise_by(*self.bets.get(index)?, legal);
                let is_new = index == 0 || offer.raise_by(self.bets[index - 1], legal) < total;
                (is_new && total < legal.max_raise_to).then_some(Action::RaiseTo(total))
            }
        }
    }

    pub fn legal(&self, offer: &Offer) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(|&number| self.action(offer, number).is_some())
    }

    pub fn add_mask(&self, offer: Option<&Offer>, masks: &mut Vec<bool>) {
        let is_legal = |number| offer.is_some_and(|offer| self.action(offer, number).is_some());
        masks.extend((0..self.count()).map(is_legal));
    }

    /// Does what [`action`](Self::action) does, for a user's number. The error says what was legal.
    #[inline]
    pub fn checked(&self, offer: &Offer, number: i64) -> Result<Action, String> {
        let action = usize::try_from(number).ok().and_then(|number| self.action(offer, number));
        action.ok_or_else(|| self.refusal(offer, number))
    }

    #[cold]
    fn refusal(&self, offer: &Offer, number: i64) -> String {
        let named = |number| format!("{number} ({})", self.name(number));
        let known = usize::try_from(number).ok().filter(|&number| number < self.count());
        let wrong = known.map_or(number.to_string(), named);
        format!(
            "action {wrong} is not legal; the legal actions are {}",
            self.legal(offer).map(named).join(", ")
        )
    }

    pub fn name(&self, number: usize) -> String {
        match number {
            0 => "fold".to_owned(),
            1 => "check or call".to_owned(),
            _ if number < self.largest_raise() => format!("{} pot", self.bets[number - FIRST_SHARE]),
            _ if number == self.largest_raise() => "largest raise".to_owned(),
            _ if number < self.first_declaration() => {
                let bits = number - self.first_choice();
                format!("cards [{}]", (0..u8::BITS).filter(|place| bits >> place & 1 == 1).join(", "))
            }
            _ => Declaration::ALL[number - self.first_declaration()].name().to_owned(),
        }
    }
}

/// Returns the most cards that a player holds face down at any step that chooses among them.
fn most_cards_to_choose_among(game: &Game) -> Option<u8> {
    let mut down_cards = 0;
    let mut most = None;
    for step in game.steps() {
        most = most.max(step.cards_to_choose().map(|_| down_cards));
        down_cards = down_cards + step.cards_dealt() - step.new_up_cards() - step.cards_given_up();
    }
    most
}
