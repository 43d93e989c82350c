//! Reads and writes the ACPC's game files, which run from `GAMEDEF` to `END GAMEDEF`.

use std::collections::HashMap;

use felt_arena_engine::Chips;
use felt_arena_text::quoted;
use itertools::Itertools;

use crate::{Holdem, holdem::MAX_SEATS};

/// In a bot's command, this stands for the path of a game file with the game that is played.
pub const PLACEHOLDER: &str = "{game}";

/// This is the largest number in a game file, and the stack of a game that gives none.
const MAX_NUMBER: Chips = i32::MAX as Chips;
/// This is the largest value of `maxRaises`, and its default.
const MAX_RAISES: Chips = 255;

/// A `GameFileError` says why a file does not define a game that the referee plays.
#[derive(Debug, PartialEq, Eq)]
pub struct GameFileError {
    /// Lines are numbered from 1.
    pub line: usize,
    pub cause: String,
    pub remedy: String,
}

fn error_at(line: usize, cause: impl Into<String>, remedy: impl Into<String>) -> GameFileError {
    GameFileError { line, cause: cause.into(), remedy: remedy.into() }
}

/// Returns every key that takes numbers, with the numbers that define this game.
fn keys_and_numbers(game: &Holdem) -> [(&'static str, Vec<Chips>); 11] {
    let Holdem { seats, small_blind, big_blind, stack, cap } = *game;
    let mut blinds = if seats == 2 { vec![big_blind, small_blind] } else { vec![small_blind, big_blind] };
    blinds.resize(seats, 0);
    // Our cap counts the big blind as a bet, and the ACPC's does not.
    let max_raises = [1, 0, 0, 0].map(|blind| (Chips::from(cap) - blind).min(MAX_RAISES)).to_vec();
    let raise_sizes = [1, 1, 2, 2].map(|blinds| blinds * big_blind).to_vec();
    [
        ("numPlayers", vec![seats as Chips]),
        ("numRounds", vec![4]),
        ("stack", vec![stack; seats]),
        ("blind", blinds),
        ("raiseSize", if cap > 0 { raise_sizes } else { Vec::new() }),
        ("firstPlayer", vec![seats.min(3) as Chips, 1, 1, 1]),
        ("maxRaises", if cap > 0 { max_raises } else { vec![MAX_RAISES; 4] }),
        ("numSuits", vec![4]),
        ("numRanks", vec![13]),
        ("numHoleCards", vec![2]),
        ("numBoardCards", vec![0, 3, 1, 1]),
    ]
}

/// Returns the text of the game file for this game.
pub fn write(game: &Holdem) -> String {
    let is_limit = game.cap > 0;
    let is_written = |key: &str| is_limit || !matches!(key, "raiseSize" | "maxRaises");
    let written = keys_and_numbers(game).into_iter().filter(|(key, _)| is_written(key));
    let lines = written.map(|(key, numbers)| format!("{key} = {}\n", numbers.iter().format(" "))).join("");
    format!("GAMEDEF\n{}\n{lines}END GAMEDEF\n", if is_limit { "limit" } else { "nolimit" })
}

/// Splits a text at any kind of line ending.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// Returns whether a text is meant to be a game file, whether it is a valid one or not.
pub fn is_game_file(text: &str) -> bool {
    lines(text).any(|line| line.trim().eq_ignore_ascii_case("gamedef"))
}

/// A `Definition` is what a file says, before it is known to be hold'em.
struct Definition {
    is_limit: bool,
    /// This has the line number and the numbers of each key that the file gives.
    keys: HashMap<&'static str, (usize, Vec<Chips>)>,
    last_line: usize,
}

impl Definition {
    /// Reads a file as the dealer does, which skips unknown lines and takes the last of two with one key.
    fn read(text: &str) -> Result<Self, GameFileError> {
        let keys = keys_and_numbers(&Holdem::default()).map(|(key, _)| key);
        let mut definition = Self { is_limit: true, keys: HashMap::new(), last_line: 1 };
        for (line_number, line) in (1..).zip(lines(text)) {
            definition.last_line = line_number;
            let content = line.split('#').next().unwrap_or_default().trim();
            let word_end = content.find(|letter: char| !letter.is_alphabetic()).unwrap_or(content.len());
            let (word, rest) = content.split_at(word_end);
            let mut known = keys.into_iter().chain(["limit", "nolimit", "end"]);
            match known.find(|key| key.eq_ignore_ascii_case(word)) {
                None => {}
                Some("end") => break,
                Some(key) if line.starts_with(char::is_whitespace) => {
                    let cause = format!("`{key}` is indented, so an ACPC bot would skip it");
                    return Err(error_at(line_number, cause, "start it in the first column"));
                }
                Some(key @ ("limit" | "nolimit")) => definition.is_limit = key == "limit",
                Some(key) => {
                    _ = definition.keys.insert(key, (line_number, parse_numbers(rest, line_number)?))
                }
            }
        }
        Ok(definition)
    }

    /// Returns the line on which a key is given, or the last line if it is not.
    fn line_of(&self, key: &str) -> usize {
        self.keys.get(key).map_or(self.last_line, |&(line, _)| line)
    }

    /// Returns the key's number at this index, or the dealer's default if the file has none there.
    fn number(&self, key: &str, index: usize) -> Chips {
        self.keys.get(key).and_then(|(_, numbers)| numbers.get(index).copied()).unwrap_or(match key {
            "stack" => MAX_NUMBER,
            "firstPlayer" => 1,
            "maxRaises" => MAX_RAISES,
            _ => 0,
        })
    }
}

/// Reads what follows a key on its line.
fn parse_numbers(text: &str, line: usize) -> Result<Vec<Chips>, GameFileError> {
    let text = text.trim_start();
    let parse = |word: &str| {
        word.parse().ok().filter(|number| (0..=MAX_NUMBER).contains(number)).ok_or_else(|| {
            let cause = format!("{} is not a whole number from 0 to {MAX_NUMBER}", quoted(word));
            error_at(line, cause, "write digits alone, with spaces between the numbers")
        })
    };
    text.strip_prefix('=').unwrap_or(text).split_whitespace().map(parse).collect()
}

/// Reads a game file. A game without stacks gets the largest that such a file can give.
pub fn parse(text: &str) -> Result<Holdem, GameFileError> {
    if !is_game_file(text) {
        let cause = "this is not an ACPC game file, since it has no line `GAMEDEF`";
        return Err(error_at(1, cause, "name such a file, or a game"));
    }
    let file = Definition::read(text)?;
    let seats = file.number("numPlayers", 0) as usize;
    if !(2..=MAX_SEATS).contains(&seats) {
        let remedy = format!("set it to a number from 2 to {MAX_SEATS}");
        return Err(error_at(file.line_of("numPlayers"), format!("`numPlayers` is {seats}"), remedy));
    }
    let small_blind = file.number("blind", 0).min(file.number("blind", 1));
    let big_blind = file.number("blind", 0).max(file.number("blind", 1));
    if big_blind == 0 {
        return Err(error_at(file.line_of("blind"), "there are no blinds", "give them in `blind`"));
    }
    let cap = if file.is_limit { file.number("maxRaises", 1).clamp(1, MAX_RAISES) as u32 } else { 0 };
    let game = Holdem { seats, small_blind, big_blind, stack: file.number("stack", 0), cap };

    // Other cards are the deepest difference, so the last keys, which describe the cards, are compared first.
    for (key, expected) in keys_and_numbers(&game).into_iter().rev() {
        let given = (0..expected.len()).map(|index| file.number(key, index)).collect_vec();
        let is_uncapped = key == "maxRaises" && given.iter().all(|&raises| raises >= MAX_RAISES);
        if given != expected && !is_uncapped {
            let cause = format!("the referee plays no game with `{key} = {}`", given.iter().format(" "));
            let remedy = format!("its hold'em has `{key} = {}`", expected.iter().format(" "));
            return Err(error_at(file.line_of(key), cause, remedy));
        }
    }
    Ok(game)
}
