//! Checks one piece of a file, and words its failures.

use felt_arena_text::{printable, quoted};
use toml::de::DeTable;

use super::{Failure, Piece, fields::Fields, record::Record, replay::replay};

/// The hands checked so far.
#[derive(Debug, Default)]
pub struct Tally {
    pub hands: u64,
    /// A line for each that failed.
    pub failures: Vec<String>,
}

/// `file` is the name to report, already printable.
pub fn check(file: &str, piece: &Piece, tally: &mut Tally) {
    let mut count = |hand: &str, outcome: Result<(), Failure>| {
        tally.hands += 1;
        tally.failures.extend(outcome.err().map(|failure| describe(file, piece, hand, failure)));
    };
    let document = match parse(piece) {
        Ok(document) => document,
        Err(failure) => return count(piece.heading.as_deref().unwrap_or("1"), Err(failure)),
    };
    let judge = |table| Record::read(Fields(table)).and_then(replay);
    let tables: Option<Vec<_>> =
        document.iter().map(|(name, value)| Some((name.get_ref(), value.get_ref().as_table()?))).collect();
    match (tables, &piece.heading) {
        (Some(tables), _) if tables.is_empty() => {
            count("1", Err(Failure::new(None, "the file holds no hand")))
        }
        (Some(tables), _) => tables.into_iter().for_each(|(name, table)| count(name, judge(table))),
        (None, Some(heading)) => {
            count(heading, Err(Failure::new(None, "a hand's heading has single brackets, as in [1]")));
        }
        (None, None) => count("1", judge(&document)),
    }
}

fn parse(piece: &Piece) -> Result<DeTable<'_>, Failure> {
    if let Some(fault) = &piece.fault {
        return Err(Failure::new(None, fault));
    }
    let text = str::from_utf8(&piece.text).map_err(|error| {
        Failure::new(error.valid_up_to(), "this is not UTF-8 text; save the file as UTF-8")
    })?;
    DeTable::parse(text).map(toml::Spanned::into_inner).map_err(|error| {
        let at = error.span().map(|span| span.start);
        let rest = at.and_then(|at| text.get(at..)?.lines().next()).filter(|rest| !rest.is_empty());
        let place = match rest {
            // Quoting it would show nothing wrong.
            Some(rest) if rest.starts_with('\u{a0}') => " at a no-break space".into(),
            Some(rest) => format!(" at {}", quoted(rest)),
            None => String::new(),
        };
        Failure::new(at, format!("this is not valid TOML{place}: {}", printable(error.message())))
    })
}

fn describe(file: &str, piece: &Piece, hand: &str, Failure { at, action, reason }: Failure) -> String {
    let before = piece.text.iter().take(at.unwrap_or(0));
    let line = piece.line + before.filter(|&&byte| byte == b'\n').count() as u64;
    let is_plain = (1..=60).contains(&hand.len()) && hand.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let hand = if is_plain { hand.to_owned() } else { quoted(hand) };
    let action = action.map_or(String::new(), |action| format!(", {action}"));
    format!("{file}:{line}: hand {hand}{action}: {reason}")
}
