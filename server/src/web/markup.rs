//! Numbers, cards and sentences, as pages show them.

use std::{
    fmt::{self, Display},
    time::SystemTime,
};

use askama::filters::{Html, HtmlSafe, escape};
use felt_arena_engine::{Card, Cards};
use felt_arena_text::grouped;
use itertools::Itertools;

const RANKS: [&str; 13] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"];
const SUITS: [(&str, char); 4] = [("clubs", '♣'), ("diamonds", '♦'), ("hearts", '♥'), ("spades", '♠')];

/// These end a word of a sentence. Up-cards stand in brackets there.
const AFTER_WORD: [char; 5] = [' ', ',', ':', '[', ']'];

/// Writes a number with its sign and this many decimals, as in "+1,204.5".
pub fn amount(value: f64, decimals: usize) -> String {
    let text = felt_arena_reports::rate(value, decimals);
    let (sign, digits) = text.split_at(usize::from(value != 0.0));
    let (whole, part) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    format!("{}{}{part}", sign.replace('-', "−"), whole.parse::<i128>().map_or(whole.to_owned(), grouped))
}

/// Writes a share as a percentage, or as a dash if there is none.
pub fn share(share: Option<f64>) -> String {
    share.map_or("–".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}

/// Writes a number briefly for an axis, as in "12.5k".
pub fn short(value: f64) -> String {
    let sizes = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")];
    let (size, suffix) = sizes.into_iter().find(|(size, _)| value.abs() >= *size).unwrap_or((1.0, ""));
    let decimals = if (value / size).abs() < 10.0 { 2 } else { 1 };
    let text = format!("{:.decimals$}", value / size + 0.0);
    format!("{}{suffix}", text.trim_end_matches('0').trim_end_matches('.').replace('-', "−"))
}

/// A `Signed` is an amount that was won or lost. Both its sign and its colour say which.
pub struct Signed {
    value: Option<f64>,
    decimals: usize,
}

impl Signed {
    pub fn rate(per_100: Option<f64>) -> Self {
        Self { value: per_100, decimals: 1 }
    }

    pub fn chips(chips: impl Into<i128>) -> Self {
        Self { value: Some(chips.into() as f64), decimals: 0 }
    }
}

impl HtmlSafe for Signed {}

impl Display for Signed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(value) = self.value else { return f.write_str("–") };
        write!(f, r#"<span class="{}">{}</span>"#, sign_class(value), amount(value, self.decimals))
    }
}

/// Returns the CSS class that colours a win, a loss or neither.
pub fn sign_class(value: f64) -> &'static str {
    match value {
        0.0 => "even",
        ..0.0 => "down",
        _ => "up",
    }
}

/// A `CardRow` is some known cards, then some whose backs are drawn, and then any up-cards.
#[derive(Clone, Default)]
pub struct CardRow {
    pub known: Vec<Card>,
    pub hidden: usize,
    /// The cards that a player holds face up, which are set apart from the others.
    pub up_cards: Vec<Card>,
    /// The cards that have just been dealt.
    pub fresh: Vec<Card>,
}

impl From<Cards> for CardRow {
    fn from(cards: Cards) -> Self {
        Self { known: cards.to_vec(), hidden: cards.unknown(), ..Self::default() }
    }
}

impl CardRow {
    pub fn one(card: Card) -> Self {
        Self { known: vec![card], ..Self::default() }
    }

    /// Lays out cards as a player holds them: the down cards from the highest, and the up-cards as they came.
    pub fn held(cards: Cards) -> Self {
        let known = cards.down_cards().iter().copied().sorted().rev().collect();
        Self { known, up_cards: cards.up_cards().to_vec(), ..cards.into() }
    }

    pub fn count(&self) -> usize {
        self.known.len() + self.hidden + self.up_cards.len()
    }

    fn write_card(&self, f: &mut fmt::Formatter, card: Card, is_up_card: bool) -> fmt::Result {
        let rank = RANKS[usize::from(card.index() / 4)];
        let (suit, pip) = SUITS[usize::from(card.index() % 4)];
        let symbol = card.rank().symbol();
        let fresh = if self.fresh.contains(&card) { " fresh" } else { "" };
        let (face, remark) = if is_up_card { (" up-card", ", face up") } else { ("", "") };
        // The selector keeps a phone from drawing the pip as an emoji.
        write!(
            f,
            r#"<i class="card {suit}{face}{fresh}" role="img" aria-label="{rank} of {suit}{remark}">{symbol}<b>{pip}&#xfe0e;</b></i>"#
        )
    }
}

impl HtmlSafe for CardRow {}

impl Display for CardRow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const BACK: &str = r#"<i class="card back" role="img" aria-label="a hidden card"></i>"#;
        f.write_str(r#"<span class="cards">"#)?;
        self.known.iter().try_for_each(|&card| self.write_card(f, card, false))?;
        f.write_str(&BACK.repeat(self.hidden))?;
        self.up_cards.iter().try_for_each(|&card| self.write_card(f, card, true))?;
        f.write_str("</span>")
    }
}

/// A `Sentence` is one of our own, shown with its cards drawn and with what stands in backticks as code.
#[derive(Clone, Default)]
pub struct Sentence(pub String);

impl HtmlSafe for Sentence {}

impl Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (at, part) in self.0.split('`').enumerate() {
            if at % 2 == 1 {
                write!(f, "<code>{}</code>", escaped(part))?;
                continue;
            }
            for piece in part.split_inclusive(AFTER_WORD) {
                let word = piece.trim_end_matches(AFTER_WORD);
                match word.parse::<Cards>().ok().filter(|cards| cards.len() == 1) {
                    Some(card) => write!(f, "{}{}", CardRow::from(card), &piece[word.len()..])?,
                    None => write!(f, "{}", escaped(piece))?,
                }
            }
        }
        Ok(())
    }
}

/// A `LongName` loses its middle where it has no room, since copies and versions differ at the end.
pub struct LongName<'a>(pub &'a str);

impl HtmlSafe for LongName<'_> {}

impl Display for LongName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const FITTING_CHARS: usize = 8;
        const END_CHARS: usize = 3;
        let end = self.0.char_indices().skip(FITTING_CHARS - END_CHARS).collect_vec();
        if end.len() <= END_CHARS {
            return f.write_str(&escaped(self.0));
        }
        let (start, end) = self.0.split_at(end[end.len() - END_CHARS].0);
        write!(f, r#"<span class="long"><span>{}</span>{}</span>"#, escaped(start), escaped(end))
    }
}

/// A `Moment` is written in UTC, and the script then shows it in the visitor's own time.
pub struct Moment(pub SystemTime);

impl HtmlSafe for Moment {}

impl Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let time = humantime::format_rfc3339_seconds(self.0).to_string();
        write!(f, r#"<time datetime="{time}">{} UTC</time>"#, time.replace('T', " ").trim_end_matches('Z'))
    }
}

/// Writes a text as HTML.
pub fn escaped(text: &str) -> String {
    let Ok(safe) = escape(text, Html);
    safe.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!([1204.54, -0.31, 0.0].map(|value| amount(value, 1)), ["+1,204.5", "−0.3", "0.0"]);
        assert_eq!(
            [0.0, -0.0, 0.25, 100.0, -12_500.0, 2e6].map(short),
            ["0", "0", "0.25", "100", "−12.5k", "2M"]
        );
    }

    #[test]
    fn a_sentence_stays_text() {
        let html = Sentence("no <b> `<i>` As".to_owned()).to_string();
        assert!(
            html.starts_with("no &#60;b&#62; <code>&#60;i&#62;</code> <span")
                && html.contains("ace of spades")
        );
    }
}
