//! Reads and writes the ACPC's game files, which run from `GAMEDEF` to `END GAMEDEF`.

use std::collections::HashMap;

use felt_arena_engine::Chips;
use felt_arena_text::{did_you_mean, quoted};
use itertools::Itertools;

use crate::{Holdem, holdem::MAX_SEATS};

/// In a bot's command, this stands for the path of a game file with the game that is played.
pub const PLACEHOLDER: &str = "{game}";

/// This is the largest number in a game file, and the stack of a game that gives none.
const MAX_NUMBER: Chips = i32::MAX as Chips;
/// This is the largest value of `maxRaises`, and its default.
const MAX_RAISES: Chips = 255;
/// At most this many skipped lines are warned of.
const MAX_SKIPPED_LINES: usize = 5;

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
    /// There is a remark for each line that means nothing to the dealer.
    skipped: Vec<GameFileError>,
}

impl Definition {
    /// Reads a file as the dealer does, which skips unknown lines and takes the last of two with one key.
    fn read(text: &str) -> Result<Self, GameFileError> {
        let keys = keys_and_numbers(&Holdem::default()).map(|(key, _)| key);
        let mut definition = Self { is_limit: true, keys: HashMap::new(), last_line: 1, skipped: Vec::new() };
        for (line_number, line) in (1..).zip(lines(text)) {
            definition.last_line = line_number;
            let content = line.split('#').next().unwrap_or_default().trim();
            let word_end = content.find(|letter: char| !letter.is_alphabetic()).unwrap_or(content.len());
            let (word, rest) = content.split_at(word_end);
            let known = keys.into_iter().chain(["limit", "nolimit", "end"]);
            match known.clone().find(|key| key.eq_ignore_ascii_case(word)) {
                None if content.is_empty() || is_game_file(content) => {}
                None => {
                    let key = content.split('=').next().unwrap_or_default().trim();
                    let cause = format!("{} is not a key, so this line is skipped", quoted(key));
                    definition.skipped.push(error_at(line_number, cause, did_you_mean(key, known)));
                }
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

    /// Says that a key lacks some of the numbers that it needs, if it does.
    fn lack(&self, key: &str, needed: usize) -> Option<String> {
        match self.keys.get(key).map(|(_, numbers)| numbers.len()) {
            None => Some(format!("`{key}` is missing")),
            Some(0) => Some(format!("`{key}` is empty")),
            Some(given) => (given < needed).then(|| format!("`{key}` has {given} of its {needed} numbers")),
        }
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

/// Returns what the dealer would pass over in silence, though the file's author hardly meant it.
pub fn warnings(text: &str) -> Vec<GameFileError> {
    let Some(mut file) = Definition::read(text).ok().filter(|_| is_game_file(text)) else {
        return Vec::new();
    };
    file.skipped.truncate(MAX_SKIPPED_LINES);
    if let Some(lack) = file.lack("stack", 1).filter(|_| !file.is_limit) {
        let cause = format!("{lack}, so the stacks are {MAX_NUMBER}");
        file.skipped.push(error_at(file.line_of("stack"), cause, "give a stack for each player"));
    }
    file.skipped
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
        let cause = file.lack("numPlayers", 1).unwrap_or_else(|| format!("`numPlayers` is {seats}"));
        return Err(error_at(file.line_of("numPlayers"), cause, remedy));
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
            let [given, wanted] =
                [&given, &expected].map(|numbers| format!("`{key} = {}`", numbers.iter().format(" ")));
            let (cause, remedy) = match file.lack(key, expected.len()) {
                Some(lack) if key == "raiseSize" => {
                    (lack, format!("write {wanted}, or for no-limit a line `nolimit`"))
                }
                Some(lack) => (lack, format!("write {wanted}")),
                None => {
                    (format!("the referee plays no game with {given}"), format!("its hold'em has {wanted}"))
                }
            };
            return Err(error_at(file.line_of(key), cause, remedy));
        }
    }
    Ok(game)
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: Holdem = Holdem { seats: 2, small_blind: 50, big_blind: 100, stack: 20_000, cap: 0 };

    fn message(GameFileError { line, cause, remedy }: GameFileError) -> String {
        format!("{line}: {cause}; {remedy}")
    }

    #[test]
    fn numbers_that_a_file_lacks_are_not_quoted_as_its_own() {
        for (from, to, expected) in [
            ("numPlayers = 2\n", "", "11: `numPlayers` is missing; set it"),
            ("= 0 3 1 1", "=", "11: `numBoardCards` is empty; write `numBoardCards = 0 3 1 1`"),
            ("20000 20000", "200", "5: `stack` has 1 of its 2 numbers; write `stack = 200 200`"),
            (
                "nolimit",
                "no-limit",
                "12: `raiseSize` is missing; write `raiseSize = 100 100 200 200`, or for no-limit",
            ),
        ] {
            let error = message(parse(&write(&GAME).replace(from, to)).unwrap_err());
            assert!(error.starts_with(expected), "{error}");
        }
    }

    #[test]
    fn a_skipped_line_and_a_missing_stack_are_warned_of() {
        let warned = |text: String| warnings(&text).into_iter().map(message).collect_vec();
        assert_eq!(warned(format!("# Heads-up\n\n{}Anything may follow.", write(&GAME))), [""; 0]);
        assert_eq!(
            warned(write(&GAME).replace("stack", "stacks")),
            [
                "5: `stacks` is not a key, so this line is skipped; did you mean `stack`?",
                "12: `stack` is missing, so the stacks are 2147483647; give a stack for each player",
            ]
        );
    }
}
