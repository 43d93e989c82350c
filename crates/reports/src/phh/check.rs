//! Checks the text of one hand, and writes the line that reports its failure.

use felt_arena_text::quoted;
use toml::de::DeTable;

use super::{
    Failure, HandText, Rake, fields::Fields, parse::ParsedHand, replay::replay, syntax::explain_toml,
};

/// A `Tally` counts the hands that have been checked.
#[derive(Debug, Default)]
pub struct Tally {
    pub hands: u64,
    /// One line for each hand that failed.
    pub failures: Vec<String>,
}

/// Checks a hand, and adds it to the tally. `file` is the name to report, which must be printable already.
pub fn check(file: &str, hand: &HandText, rake: Rake, tally: &mut Tally) {
    let mut count = |heading: &str, outcome: Result<(), Failure>| {
        tally.hands += 1;
        tally.failures.extend(outcome.err().map(|failure| describe(file, hand, heading, failure)));
    };
    let document = match parse_toml(hand) {
        Ok(document) => document,
        Err(failure) => return count(hand.heading.as_deref().unwrap_or("1"), Err(failure)),
    };
    let check_table = |table| ParsedHand::parse(Fields(table)).and_then(|parsed| replay(parsed, rake));
    let refuse = |reason| Err(Failure::new(None, reason));
    let tables: Option<Vec<_>> =
        document.iter().map(|(name, value)| Some((name.get_ref(), value.get_ref().as_table()?))).collect();
    match (tables, &hand.heading) {
        (Some(tables), _) if tables.is_empty() => count("1", refuse("the file holds no hand")),
        (Some(tables), _) => {
            tables.into_iter().for_each(|(heading, table)| count(heading, check_table(table)))
        }
        (None, Some(heading)) => count(heading, refuse("a hand's heading has single brackets, as in [1]")),
        (None, None) => count("1", check_table(&document)),
    }
}

fn parse_toml(hand: &HandText) -> Result<DeTable<'_>, Failure> {
    if let Some(problem) = &hand.problem {
        return Err(Failure::new(None, problem));
    }
    let text = str::from_utf8(&hand.text).map_err(|error| {
        Failure::new(error.valid_up_to(), "this is not UTF-8 text; save the file as UTF-8")
    })?;
    DeTable::parse(text).map(toml::Spanned::into_inner).map_err(|error| explain_toml(text, &error))
}

fn describe(
    file: &str,
    hand: &HandText,
    heading: &str,
    Failure { offset, action, reason }: Failure,
) -> String {
    let before = hand.text.iter().take(offset.unwrap_or(0));
    let line = hand.line + before.filter(|&&byte| byte == b'\n').count() as u64;
    let is_plain =
        (1..=60).contains(&heading.len()) && heading.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let heading = if is_plain { heading.to_owned() } else { quoted(heading) };
    let action = action.map_or(String::new(), |action| format!(", {action}"));
    format!("{file}:{line}: hand {heading}{action}: {reason}")
}
