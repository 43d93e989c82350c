//! Finds the game that a question names or describes.

use std::{cell::RefCell, rc::Rc};

use felt_arena_engine::{Description, Preset};

use super::{Error, invalid, quoted, unknown};

/// This is the name of a game that is given as text.
pub(super) const DESCRIBED: &str = "described";

thread_local! {
    /// Many questions in a row are about one game, and reading its text takes longer than most answers.
    static LATEST: RefCell<Option<(String, Rc<Description>)>> = const { RefCell::new(None) };
}

/// Returns the single game that a preset's name or the text of a game file stands for.
pub(super) fn find(game: &str) -> Result<Rc<Description>, Error> {
    if let Some((_, latest)) = LATEST.with_borrow(|latest| latest.clone().filter(|(text, _)| text == game)) {
        return Ok(latest);
    }
    let description =
        Rc::new(if game.contains(':') { read(game)? } else { preset(game)?.description().clone() });
    if description.is_mixed() {
        return Err(Error(format!("{} is a mix; ask about one of its games", quoted(&description.name))));
    }
    LATEST.set(Some((game.to_owned(), Rc::clone(&description))));
    Ok(description)
}

fn preset(game: &str) -> Result<&'static Preset, Error> {
    let name = if game.trim().is_empty() { "holdem".to_owned() } else { game.trim().to_lowercase() };
    Preset::named(&name).ok_or_else(|| unknown("game", game, Preset::names()))
}

fn read(text: &str) -> Result<Description, Error> {
    // A few aliases can stand for megabytes, and one call may bring thousands of games.
    if text
        .lines()
        .any(|line| line.split(" #").next().is_some_and(|code| !code.starts_with('#') && code.contains('*')))
    {
        return Err(invalid("a game that is given as text may have no YAML aliases; write them out"));
    }
    Description::read(text, DESCRIBED, "game").map_err(invalid)
}
