//! Cards and ranges: what is read prints as it was written, and spelling changes no range.

use felt_arena_engine::{Card, Cards, Matchup, Preset, Range};
use itertools::Itertools;

use super::{assert_printable, texts};

pub fn seeds() -> Vec<Vec<u8>> {
    texts(&["As", "AsKd????", "2c3c4c5c6c7c8c9c", "as KD", "random", "TT+, A2s+, KQo:0.5, 76s-54s, AsKd:0"])
}

pub fn run(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    if let Ok(card) = text.parse::<Card>() {
        assert_eq!(card.to_string(), text);
    }
    if let Ok(cards) = text.parse::<Cards>() {
        assert_eq!(cards.count() * 2, text.len());
        assert_eq!(cards.to_string().replace('?', ""), text.replace('?', ""));
        assert_eq!(cards.to_string().parse(), Ok(cards));
        assert_eq!(Card::read_all(&text.replace('?', "")).as_deref(), Ok(&cards[..]));
    }
    if let Ok(cards) = Card::read_all(text) {
        assert!(cards.iter().join("").eq_ignore_ascii_case(&text.split_ascii_whitespace().join("")));
    }
    let _ = Range::read(text, 5).inspect_err(|error| assert_printable(&error.to_string()));
    match Range::read(text, 2) {
        Ok(range) => {
            let respelled = format!(" {} ", text.to_ascii_lowercase().replace(',', " ,, "));
            assert_eq!(Range::read(&respelled, 2).as_ref(), Ok(&range));
            share_a_pot(range);
        }
        Err(error) => assert_printable(&error.to_string()),
    }
}

/// Whatever the weights, a royal flush on the board is shared evenly.
fn share_a_pot(range: Range) {
    let holdem = Preset::named("holdem").unwrap().game();
    let ranges = vec![range, Range::read("2c2d", 2).unwrap()];
    let board = Card::read_all("AsKsQsJsTs").unwrap();
    if let Ok(matchup) = Matchup::new(holdem.family(), ranges, &board, &[]) {
        let equities = matchup.exact(|_| true).unwrap();
        assert!(equities.shares.iter().all(|share| (share - 0.5).abs() < 1e-9), "{equities:?}");
        assert!((1..=990).contains(&equities.deals));
    }
}
