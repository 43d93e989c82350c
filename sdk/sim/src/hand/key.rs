//! Writes all that a seat has seen of a hand as one string.

use std::fmt::Write;

use felt_arena_engine::{CardSet, Event, Hand, Seat};

/// Cards that came together are in one word, in the order of a fresh deck, since their order makes no difference.
#[derive(Default)]
struct Key {
    text: String,
    /// The cards of the word that is not written yet, and the sign before them.
    cards: CardSet,
    sign: char,
}

impl Key {
    fn add_cards(&mut self, sign: char, cards: CardSet) {
        if !cards.is_empty() {
            if sign != self.sign {
                self.end_cards();
            }
            self.sign = sign;
            self.cards |= cards;
        }
    }

    fn end_cards(&mut self) {
        let cards = std::mem::take(&mut self.cards);
        if !cards.is_empty() {
            self.text.extend([' ', self.sign]);
            self.text.extend(cards.iter().flat_map(|card| [card.rank().symbol(), card.suit().symbol()]));
        }
    }

    /// Begins a word, and returns the text to which to add it.
    fn word(&mut self) -> &mut String {
        self.end_cards();
        self.text.push(' ');
        &mut self.text
    }
}

/// Returns a key that is the same for two hands of one game exactly if the seat cannot tell them apart.
pub fn information_set(hand: &Hand, viewer: Seat) -> String {
    const CANNOT_FAIL: &str = "a string takes any text";
    let mut key = Key { text: String::with_capacity(64), ..Key::default() };
    write!(key.text, "{viewer}").expect(CANNOT_FAIL);
    for event in hand.events() {
        match *event {
            Event::Dealt { seat, cards } => {
                if seat == viewer {
                    key.add_cards('+', cards.down_cards().set());
                }
                // The latest up-card may decide who opens, so up-cards keep their order.
                for card in cards.up_cards().iter() {
                    write!(key.word(), "{seat}^{card}").expect(CANNOT_FAIL);
                }
            }
            Event::Board(cards) => key.add_cards('/', cards.set()),
            Event::Fold { .. } => key.word().push('f'),
            Event::Check { .. } | Event::Call { .. } => key.word().push('c'),
            Event::Raise { to, .. } => write!(key.word(), "r{to}").expect(CANNOT_FAIL),
            Event::Discard { seat, cards } => {
                write!(key.word(), "d{}", cards.count()).expect(CANNOT_FAIL);
                key.add_cards('-', if seat == viewer { cards.set() } else { cards.up_cards().set() });
            }
            Event::Declare { declaration, .. } => key.word().push_str(declaration.name()),
            // These follow from the others, or come once there is nothing left to decide.
            Event::Ante { .. }
            | Event::Blind { .. }
            | Event::Round(_)
            | Event::Returned { .. }
            | Event::Show { .. }
            | Event::Muck { .. }
            | Event::Win { .. } => {}
        }
    }
    // Declarations become events only once all have been made, but a seat knows its own.
    if let Some(own) = hand.players()[viewer].declaration()
        && !hand.events().iter().any(|event| matches!(event, Event::Declare { .. }))
    {
        key.word().push_str(own.name());
    }
    key.end_cards();
    key.text
}
