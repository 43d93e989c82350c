//! Names the cause where a hand is not valid TOML. The parser says what it expected, and seldom what was done wrong.

use felt_arena_text::{printable, quoted};

use super::Failure;

pub fn explain_toml(text: &str, error: &toml::de::Error) -> Failure {
    let offset = error.span().map(|span| span.start);
    let (before, after) = offset.and_then(|offset| text.split_at_checked(offset)).unwrap_or((text, ""));
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let rest = after.lines().next().unwrap_or_default();
    let reason = match usual_mistake(line, &before[line_start..], rest) {
        Some(mistake) => format!("this is not valid TOML{mistake}"),
        None if rest.is_empty() => format!("this is not valid TOML: {}", printable(error.message())),
        None => format!("this is not valid TOML at {}: {}", quoted(rest), printable(error.message())),
    };
    Failure::new(offset, reason)
}

/// Returns the end of the message for a mistake that people often make. The parser stopped in `line`, between
/// `before` and `rest`.
fn usual_mistake(line: &str, before: &str, rest: &str) -> Option<&'static str> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let key = line.split('=').next().unwrap_or_default().trim();
    Some(if line.contains('\r') {
        ": its lines end with a carriage return alone; save the file with Unix or Windows line ends"
    } else if key.starts_with("```") {
        ": this line is a code fence of Markdown; remove the lines of backticks"
    } else if key.starts_with("PokerStars ") || key.starts_with("STATE:") {
        ": it is a log in another format; convert it to PHH first"
    } else if rest.starts_with('\u{a0}') {
        " at a no-break space; put a plain space there"
    } else if rest.starts_with(['‘', '’', '“', '”']) {
        ": the quotes are curly; write plain ones, as in 'NT'"
    } else if !line.contains('=') && key.contains(':') && key.starts_with(char::is_alphabetic) {
        ": a field is written as `name = value`, with no colon"
    } else if before.strip_suffix(',').is_some_and(|number| number.ends_with(is_digit))
        && rest.starts_with('0')
        || before.ends_with(is_digit) && rest.strip_prefix(',').is_some_and(|part| part.starts_with(is_digit))
    {
        ": a number has a comma in it; write it like 2000 or 0.5"
    } else if before.trim_end().ends_with('=') && rest.starts_with(char::is_alphabetic) {
        ": the text has no quotes; write it like 'NT', or a switch as true or false"
    } else {
        return None;
    })
}
