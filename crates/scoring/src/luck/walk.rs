//! Walks through a hand, and makes a term of each chance event.
//!
//! A seat's hidden cards count as dealt only when it first acts on them. Until then nothing can depend on them, so they
//! are any of the stub, and their term can go by all the betting that came first.

use std::mem::take;

use felt_arena_engine::{CardSet, Cards, Event, Game, MAX_SEATS, Seat};
use felt_arena_referee::record::{HandRecord, MixAt};
use itertools::Itertools;

use super::{
    card_model::{CardModel, Change},
    known_cards::{CardsToCome, KnownCards, NewCards},
    table::Table,
    terms::{Family, HandTerms},
};

/// `GameSteps` are a game, with the cards that it deals after each of its betting rounds.
pub struct GameSteps {
    pub game: Game,
    to_come: Vec<CardsToCome>,
}

impl GameSteps {
    pub fn new(game: Game) -> Self {
        Self {
            game,
            to_come: (0..game.rounds()).map(|round| CardsToCome::after_round(&game, round)).collect(),
        }
    }

    fn after_round(&self, round: u8) -> CardsToCome {
        self.to_come.get(usize::from(round)).copied().unwrap_or_default()
    }
}

/// `Wanted` says how much of a hand's luck is to be found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Everything,
    AllInPots,
}

/// A `Walk` holds what is known of one hand as its events are followed.
struct Walk<'a, M> {
    steps: &'a GameSteps,
    wanted: Wanted,
    model: &'a mut M,
    terms: &'a mut HandTerms,
    table: Table,
    known: KnownCards,
    /// The cards that have not left the deck.
    undealt: CardSet,
    /// The cards that each seat has been dealt face down, and has not yet acted on.
    hidden: [Cards; MAX_SEATS],
    /// The up-cards of the street that is being dealt.
    up_cards: Vec<NewCards>,
    /// The cards of the latest draw, discard or turning up.
    chosen: CardSet,
    /// These two are scratch space, which is kept so that each event need not allocate its own.
    pairs: Vec<[Seat; 2]>,
    change: Change,
}

/// Adds a hand's luck to its `terms`. The walk ends early at a reshuffle, after which cards are no longer equally likely,
/// and where a record is damaged.
pub fn walk(
    steps: &GameSteps,
    hand: &HandRecord,
    wanted: Wanted,
    model: &mut impl CardModel,
    terms: &mut HandTerms,
) {
    let table = Table::new(&steps.game, &hand.setup);
    let deck = steps.game.deck().cards(hand.players.len());
    let known = KnownCards {
        holes: [Cards::NONE; _],
        board: Cards::NONE,
        stub: deck,
        seats_in: table.replay.seats_in(),
        to_come: steps.after_round(0),
    };
    let mut walk = Walk {
        steps,
        wanted,
        model,
        terms,
        table,
        known,
        undealt: deck,
        hidden: [Cards::NONE; _],
        up_cards: Vec::new(),
        chosen: CardSet::EMPTY,
        pairs: Vec::new(),
        change: Change::default(),
    };
    (0..hand.events.len()).try_for_each(|index| walk.follow(hand, index));
}

impl<M: CardModel> Walk<'_, M> {
    /// Follows one event, and returns `None` if the walk is over.
    fn follow(&mut self, hand: &HandRecord, index: usize) -> Option<()> {
        let event = &hand.events[index];
        let completes_choice = || self.steps.game.completes_choice(&hand.events, index);
        if !matches!(event, Event::Dealt { .. }) && !self.up_cards.is_empty() {
            let up_cards = take(&mut self.up_cards);
            self.reveal_to_all(&up_cards);
        }
        match *event {
            Event::Dealt { seat, cards } if completes_choice() => self.put_back(Some(seat), cards)?,
            Event::Board(cards) if completes_choice() => self.put_back(None, cards)?,
            Event::Dealt { seat, cards } => {
                self.deal(Some(seat), cards)?;
                for (card, is_up) in cards.with_faces() {
                    if is_up {
                        self.up_cards.push((Some(seat), Cards::from_iter([card])));
                    } else {
                        self.hidden[seat].push(card);
                    }
                }
            }
            Event::Board(cards) => {
                self.reveal_all_hidden();
                self.deal(None, cards)?;
                self.reveal_to_all(&[(None, cards)]);
            }
            Event::Declare { .. } | Event::Show { .. } | Event::Muck { .. } => self.reveal_all_hidden(),
            Event::Round(round) => return self.begin_round(round, &hand.events[index..]),
            _ => {
                if let Some((seat, _)) = event.action() {
                    self.reveal_hidden(seat);
                    if let Some(mix) = hand.mixes.iter().find(|mix| mix.event == index && mix.seat == seat) {
                        self.add_mix(mix);
                    }
                }
            }
        }
        self.table.apply(event);
        match *event {
            Event::Fold { .. } => self.known.seats_in = self.table.replay.seats_in(),
            Event::Discard { seat, cards } => {
                let hole = &mut self.known.holes[seat];
                self.chosen = hole.set() - (hole.set() - cards.set());
                *hole = hole.iter().copied().filter(|card| !cards.contains(card)).collect();
            }
            _ => {}
        }
        (self.known.seats_in.len() > 1).then_some(())
    }

    /// Takes cards from the deck, and adds them to a list as unknown cards.
    fn deal(&mut self, seat: Option<Seat>, cards: Cards) -> Option<()> {
        let undealt = self.undealt - cards.set();
        let list = self.known.list_of(seat);
        let is_from_deck = undealt.len() + cards.count() == self.undealt.len();
        (is_from_deck && list.count() + cards.count() <= Cards::CAPACITY).then_some(())?;
        cards.iter().for_each(|_| list.push_unknown());
        self.undealt = undealt;
        Some(())
    }

    /// Adds the cards that a seat has just chosen to its own up-cards, or to the board.
    fn put_back(&mut self, seat: Option<Seat>, cards: Cards) -> Option<()> {
        let chosen = take(&mut self.chosen);
        let list = self.known.list_of(seat);
        (cards.set() == chosen && list.count() + chosen.len() <= Cards::CAPACITY).then_some(())?;
        chosen.iter().for_each(|card| list.push(card));
        Some(())
    }

    /// `events` begin with that of the round. If nothing is left but to deal, the rest of the hand is one chance event.
    fn begin_round(&mut self, round: u8, events: &[Event]) -> Option<()> {
        self.table.apply(&events[0]);
        let to_come = self.known.to_come;
        let needed = to_come.board + self.known.seats_in.len() * to_come.each_seat;
        if !self.table.has_no_two_with_chips() || to_come.has_choices || needed > self.undealt.len() {
            self.known.to_come = self.steps.after_round(round);
            return Some(());
        }
        self.reveal_all_hidden();
        let before = self.known.clone();
        for event in events {
            let new_cards = match *event {
                Event::Dealt { seat, cards } => (Some(seat), cards),
                Event::Board(cards) => (None, cards),
                _ => continue,
            };
            self.deal(new_cards.0, new_cards.1)?;
            self.known.reveal(&[new_cards]);
        }
        self.known.to_come = CardsToCome::default();
        (before.stub.len() - self.known.stub.len() == needed).then_some(())?;
        for pot in self.table.contested_pots() {
            for (seat, gain) in self.model.all_in_gains(&before, &self.known, pot.claimants) {
                self.terms.seats[seat].all_in += pot.chips as f64 * gain;
            }
        }
        None
    }

    fn reveal_all_hidden(&mut self) {
        self.known.seats_in.iter().for_each(|seat| self.reveal_hidden(seat));
    }

    fn reveal_hidden(&mut self, seat: Seat) {
        let cards = take(&mut self.hidden[seat]);
        if cards.is_empty() {
            return;
        }
        let rounds = self.table.rounds_left();
        let is_first = self.table.replay.round() == 0;
        let has_acted = self.known.seats_in.filter(|other| self.hidden[other].is_empty());
        self.pairs.clear();
        self.pairs
            .extend(self.known.seats_in.iter().filter(|&other| other != seat).map(|other| [seat, other]));
        self.reveal(&[(Some(seat), cards)], |opponent| match is_first {
            true => Family::FirstCards {
                is_opponent_known: opponent.is_some_and(|seat| has_acted.contains(seat)),
            },
            false => Family::PrivateCards(rounds),
        });
    }

    fn reveal_to_all(&mut self, new_cards: &[NewCards]) {
        let family = Family::PublicCards(self.table.rounds_left());
        self.pairs.clear();
        self.pairs.extend(self.known.seats_in.iter().array_combinations());
        self.reveal(new_cards, |_| family);
    }

    /// Adds a term for each of the `pairs`. `family_of` is given a pair's second seat, and `None` for the equities.
    fn reveal(&mut self, new_cards: &[NewCards], family_of: impl Fn(Option<Seat>) -> Family) {
        if self.wanted == Wanted::Everything && self.known.missing() <= self.known.stub.len() {
            if !self.model.has_few_pairs(&self.known) {
                self.pairs.clear();
            }
            self.model.change(&self.known, new_cards, &self.pairs, &mut self.change);
            for (&seats, change) in self.pairs.iter().zip(self.change.features.drain(..)) {
                let family = family_of(Some(seats[1]));
                self.terms.note_pot(family, self.table.pot_in_bets());
                self.terms.add_cards(family, seats, self.table.scales(seats), &change);
            }
            for (seat, gain) in self.change.shares.drain(..) {
                self.terms.note_pot(family_of(None), self.table.pot_in_bets());
                self.terms.add_equity(family_of(None), seat, self.table.replay.pot() as f64 * gain);
            }
        }
        self.known.reveal(new_cards);
    }

    /// Adds the luck of the referee's pick among a bot's bets.
    fn add_mix(&mut self, mix: &MixAt) {
        let can_be_valued =
            self.model.has_few_pairs(&self.known) && self.known.missing() <= self.known.stub.len();
        let tables: Option<Vec<_>> =
            mix.choices.iter().map(|choice| self.table.after(mix.seat, choice.action)).collect();
        let is_wanted = self.wanted == Wanted::Everything && mix.choices.len() > 1;
        let Some(tables) = tables.filter(|_| is_wanted && can_be_valued) else { return };
        let family = Family::Pick(self.table.rounds_left());
        let seats_in = self.known.seats_in.len() as f64;
        self.terms.note_pot(family, self.table.pot_in_bets());
        for opponent in self.known.seats_in.iter().filter(|&other| other != mix.seat) {
            let seats = [mix.seat, opponent];
            let features = self.model.features(&self.known, seats);
            let share = (1.0 + f64::from(features.odd[0])) / seats_in;
            for (index, (choice, after)) in mix.choices.iter().zip(&tables).enumerate() {
                let surprise = f64::from(index == mix.picked) - choice.probability;
                let value = after.table.value_if_called(seats, share) / (seats_in - 1.0);
                self.terms.move_equity(family, seats, surprise * value);
                if !after.ends_betting {
                    self.terms.add_action(family, seats, after.table.scales(seats), &features, surprise);
                }
            }
        }
    }
}
