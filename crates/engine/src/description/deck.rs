//! Reads the `deck` of a game file.

use felt_arena_text::{
    quoted,
    yaml::{Content, Raw},
};

use super::values::{Keys, Result};
use crate::{DeckRule, Rank, Suit};

pub fn read_deck(raw: &Raw) -> Result<DeckRule> {
    let keys = Keys::read(raw, &["ranks", "suits", "spare_ranks"], "deck: {ranks: 6789TJQKA, suits: cdhs}")?;
    let ranks: String = Rank::ALL.map(Rank::symbol).iter().collect();
    let suits: String = Suit::ALL.map(Suit::symbol).iter().collect();
    let rank_bits = keys.get("ranks").map(|raw| read_symbols(raw, "rank", &ranks)).transpose()?;
    let suit_bits = keys.get("suits").map(|raw| read_symbols(raw, "suit", &suits)).transpose()?;
    Ok(DeckRule {
        ranks: rank_bits.unwrap_or(DeckRule::FULL.ranks),
        suits: suit_bits.map_or(DeckRule::FULL.suits, |bits| bits as u8),
        spare_ranks: keys.number("spare_ranks", 0..=11)?,
    })
}

/// Returns the rank that a letter or `10` stands for.
pub fn rank_named(text: &str) -> Option<Rank> {
    let text = if text == "10" { "T" } else { text };
    Rank::ALL.into_iter().find(|rank| text.eq_ignore_ascii_case(&rank.symbol().to_string()))
}

/// Reads letters that run together or stand in a list, where `6-9` stands for `6789`. Returns a bit for each of the
/// `known` letters that is there.
fn read_symbols(raw: &Raw, kind: &str, known: &str) -> Result<u16> {
    let text = match &raw.content {
        Content::List(items) => {
            items.iter().map(|item| item.text()).collect::<Option<Vec<_>>>().map(|items| items.join(" "))
        }
        _ => raw.text().map(str::to_owned),
    };
    let text = text.unwrap_or_default().replace("10", "T").replace([' ', ','], "");
    if text.is_empty() {
        return Err(raw.is_not(&format!("some of the letters {known}"), known));
    }
    let place_of = |letter: char| {
        known.chars().position(|known| known.eq_ignore_ascii_case(&letter)).ok_or_else(|| {
            raw.place.error(
                format!("{} is not a {kind}", quoted(&letter.to_string())),
                format!("use letters of {known}"),
            )
        })
    };
    let mut bits = 0;
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let first = place_of(letter)?;
        let last = match letters.next_if_eq(&'-') {
            Some(dash) => place_of(letters.next().unwrap_or(dash))?,
            None => first,
        };
        if last < first {
            return raw
                .place
                .refuse(format!("a range of {kind}s runs downward"), format!("follow the order {known}"));
        }
        for place in first..=last {
            if bits >> place & 1 == 1 {
                let cause = format!(
                    "the {kind} `{}` is there twice, and no card may be in the deck twice",
                    &known[place..=place]
                );
                return raw.place.refuse(cause, "list it once");
            }
            bits |= 1 << place;
        }
    }
    Ok(bits)
}
