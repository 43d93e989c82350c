//! Builds a whole hand around a bot's turn, by choosing the cards that the bot has not seen and playing it again.

use std::{collections::BTreeMap, ops::Range as Span};

use felt_arena_engine::{Action, Card, CardSet, Cards, Event, Hand, Range, Seat};
use felt_arena_sdk::{engine::v1, internal::hand_at};
use felt_arena_text::grouped;
use itertools::Itertools;
use prost::Message;
use pyo3::prelude::*;
use rand::{
    SeedableRng,
    distr::{Distribution, weighted::WeightedIndex},
    rngs::Xoshiro256PlusPlus,
    seq::SliceRandom,
};

use super::open_deck::OpenDeck;
use crate::{arrays::RangeArrays, invalid};

/// The ranges are dealt again at most this often, while two of their hands share a card.
const MAX_TRIES: u64 = 10_000;

#[derive(FromPyObject)]
pub enum GivenRange<'py> {
    Text(String),
    Arrays(RangeArrays<'py>),
}

/// A `Script` is a hand so far. It names a card by its index among all the cards in the order of dealing.
#[derive(Default)]
struct Script {
    cards: Vec<Option<Card>>,
    /// The cards that each seat holds face down.
    down_cards: Vec<Vec<usize>>,
    /// Each turn's seat and action. The cards of a choice are those that `chosen` has in its span.
    turns: Vec<(Seat, Action, Span<usize>)>,
    chosen: Vec<usize>,
}

/// Returns the hand at the turn of an encoded `Line`, and that turn's seat. With `chance`, later cards are left to the
/// caller.
pub fn rebuild(
    line: &[u8],
    ranges: &BTreeMap<Seat, GivenRange>,
    seed: Option<u64>,
    chance: bool,
) -> PyResult<(OpenDeck, Seat)> {
    let line = v1::Line::decode(line).map_err(invalid)?;
    let turn = line.turn.unwrap_or_default();
    let seen = hand_at(&line.rules.unwrap_or_default(), &turn).map_err(invalid)?;
    let seat = turn.seat as usize;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or(turn.random_seed));

    let mut script = Script::read(&seen);
    if script.cards.len() > seen.deck().len() {
        return Err(invalid("the deck has been reshuffled in this hand, and such a hand cannot be rebuilt"));
    }
    script.give(seat, &seen.players()[seat].hole().down_cards());
    for (other, mut cards) in script.deal_ranges(ranges, seat, seen.deck(), &mut random)? {
        cards.shuffle(&mut random);
        script.give(other, &cards);
    }
    let mut unseen = script.unseen(seen.deck()).iter().collect_vec();
    unseen.shuffle(&mut random);
    let cards = script.cards.iter().filter_map(|card| card.or_else(|| unseen.pop())).collect_vec();

    let mut open = script.play(&seen, &cards)?;
    if !chance {
        open.deal_at_random(random);
    }
    Ok((open, seat))
}

impl Script {
    /// Reads a hand in which all cards that were dealt face down are unknown.
    fn read(seen: &Hand) -> Self {
        let mut script = Self { down_cards: vec![Vec::new(); seen.players().len()], ..Self::default() };
        for (index, event) in seen.events().iter().enumerate() {
            let first_chosen = script.chosen.len();
            match *event {
                _ if seen.game().completes_choice(seen.events(), index) => {}
                Event::Dealt { seat, cards } => {
                    let first = script.cards.len();
                    script.down_cards[seat].extend(first..first + cards.unknown());
                    script.cards.resize(first + cards.unknown(), None);
                    script.cards.extend(cards.iter().copied().map(Some));
                }
                Event::Board(cards) => script.cards.extend(cards.iter().copied().map(Some)),
                // A turn does not say when each thrown card came, so it is taken to be the oldest.
                Event::Discard { seat, cards } => {
                    script.chosen.extend(script.down_cards[seat].drain(..cards.count()));
                    for (&place, &card) in script.chosen[first_chosen..].iter().zip(cards.iter()) {
                        script.cards[place] = Some(card);
                    }
                }
                _ => {}
            }
            if let Some((seat, action)) = event.action() {
                script.turns.push((seat, action, first_chosen..script.chosen.len()));
            }
        }
        script
    }

    /// Says which cards a seat holds face down.
    fn give(&mut self, seat: Seat, cards: &[Card]) {
        for (&place, &card) in self.down_cards[seat].iter().zip(cards) {
            self.cards[place] = Some(card);
        }
    }

    fn unseen(&self, deck: CardSet) -> CardSet {
        deck - self.cards.iter().flatten().copied().collect()
    }

    /// Picks a hand from each range. The chance of a deal is in proportion to the product of its weights.
    fn deal_ranges(
        &self,
        ranges: &BTreeMap<Seat, GivenRange>,
        own_seat: Seat,
        deck: CardSet,
        random: &mut Xoshiro256PlusPlus,
    ) -> PyResult<Vec<(Seat, Vec<Card>)>> {
        let unseen = self.unseen(deck);
        let mut choices = Vec::new();
        for (&seat, range) in ranges {
            let name = format!("ranges[{seat}]");
            let held = self.down_cards.get(seat).filter(|_| seat != own_seat).map(Vec::len);
            let held = held.ok_or_else(|| invalid(format!("{name}: seat {seat} is not an opponent's")))?;
            let Some(hands) = possible_hands(range, &name, held, unseen)? else { continue };
            let weights = WeightedIndex::new(hands.iter().map(|&(_, weight)| weight)).map_err(|_| {
                invalid(format!("{name}: every hand with a weight holds a card that is elsewhere"))
            })?;
            choices.push((seat, hands, weights));
        }
        for _ in 0..MAX_TRIES {
            let deal = choices
                .iter()
                .map(|(seat, hands, weights)| (*seat, hands[weights.sample(random)].0.to_vec()));
            let deal = deal.collect_vec();
            if deal.iter().flat_map(|(_, cards)| cards).all_unique() {
                return Ok(deal);
            }
        }
        Err(invalid(format!("the ranges need the same cards in {} tries; widen them", grouped(MAX_TRIES))))
    }

    /// Plays the hand again with these cards.
    fn play(&self, seen: &Hand, cards: &[Card]) -> PyResult<OpenDeck> {
        let mut open = OpenDeck::new(*seen.game(), seen.setup().clone())?;
        let mut to_come = cards.iter().copied();
        let mut deal_until_turn = |open: &mut OpenDeck| {
            while !open.possible_cards().is_empty() {
                open.deal(to_come.next().ok_or_else(|| invalid("the turn has too few cards"))?)?;
            }
            PyResult::Ok(())
        };
        deal_until_turn(&mut open)?;
        for (seat, action, chosen) in &self.turns {
            let action = match action {
                Action::Discard(_) => {
                    Action::Discard(self.chosen[chosen.clone()].iter().map(|&at| cards[at]).collect())
                }
                other => *other,
            };
            open.act(*seat, action)?;
            deal_until_turn(&mut open)?;
        }
        Ok(open)
    }
}

/// Returns the hands of a range that have only `unseen` cards, or `None` if it is any hand.
fn possible_hands(
    range: &GivenRange,
    name: &str,
    held: usize,
    unseen: CardSet,
) -> PyResult<Option<Vec<(Cards, f64)>>> {
    match range {
        GivenRange::Text(text) => {
            let range = Range::read(text, held as u8).map_err(|error| invalid(format!("{name}: {error}")))?;
            Ok((!range.is_random()).then(|| range.hands_among(unseen)))
        }
        GivenRange::Arrays(arrays) => {
            let mut hands = arrays.read(name, CardSet::FULL)?;
            if let Some((cards, _)) = hands.first().filter(|(cards, _)| cards.len() != held) {
                return Err(invalid(format!(
                    "{name}: that seat has {held} cards face down, not {}",
                    cards.len()
                )));
            }
            hands.retain(|(cards, _)| (cards.set() - unseen).is_empty());
            Ok(Some(hands))
        }
    }
}
