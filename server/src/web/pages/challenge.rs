//! What a team fetches of a challenge, beside the pages that every run has.

use axum::http::StatusCode;
use felt_arena_text::quoted;

use super::one_match;
use crate::web::{Answer, PageContext, PageError, PageResult, Reply};

/// The challenger is the first bot of a challenge's one match.
const CHALLENGER: usize = 0;

pub fn is_inside(context: &PageContext) -> bool {
    context.inner_folder.is_some_and(|folder| folder.starts_with("challenges/"))
}

/// Answers for a challenge that has no site, because it is not played or is another team's, and with the JSON of any.
pub fn status(context: &PageContext, number: &str) -> PageResult {
    let own = context.find_contest()?.challenges()?.into_iter().find(|own| own.number.to_string() == number);
    match own {
        Some(challenge) if context.wants_json => Answer::json(&challenge),
        Some(_) => {
            Err(PageError::not_found("This challenge has not been played. Your team's page says why."))
        }
        None => Err(PageError::not_found(format!("You have no challenge {}.", quoted(number)))),
    }
}

pub fn hands(context: &PageContext) -> PageResult {
    let visible = context.find_visible_match("1")?;
    let mut text = String::new();
    for window in 0.. {
        let add = |number, record| text += &(visible.phh(number, &record) + "\n");
        if visible.read_window(window, |_| true, add)? == 0 {
            break;
        }
    }
    Ok(Answer::Complete(Reply::text(StatusCode::OK, text)))
}

pub fn log(context: &PageContext) -> PageResult {
    let text = one_match::read_logs(context.find_visible_match("1")?, CHALLENGER)?;
    Ok(Answer::Complete(Reply::text(StatusCode::OK, text)))
}
