//! Reads and writes the ACPC's game files, which run from `GAMEDEF` to `END GAMEDEF`.

use std::collections::HashMap;

use felt_arena_engine::Chips;
use felt_arena_text::{did_you_mean, quoted};
use itertools::Itertools;

use crate::{LegacyGame, Variant, game::MAX_SEATS};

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
fn keys_and_numbers(game: &LegacyGame) -> [(&'static str, Vec<Chips>); 11] {
    let LegacyGame { variant, seats, small_blind, big_blind, ante, stack, cap, .. } = *game;
    let rules = variant.rules();
    let rounds = usize::from(rules.rounds());
    // The ACPC has no antes, and writes them as equal blinds.
    let mut blinds = vec![ante; seats];
    let mut first_players = vec![1; rounds];
    let mut max_raises = vec![if cap > 0 { Chips::from(cap) } else { Chips::MAX }; rounds];
    if big_blind > 0 {
        blinds[..2].copy_from_slice(&if seats == 2 {
            [big_blind, small_blind]
        } else {
            [small_blind, big_blind]
        });
        first_players[0] = seats.min(3) as Chips;
        // Our cap counts the big blind as a bet, and the ACPC's does not.
        max_raises[0] -= 1;
    }
    // The dealer's deck has the highest ranks in the highest suits, as those of the presets do.
    let suits = rules.deck().suits().count();
    let ranks = rules.deck().cards(seats).len() / suits;
    [
        ("numPlayers", vec![seats as Chips]),
        ("numRounds", vec![rounds as Chips]),
        ("stack", vec![stack; seats]),
        ("blind", blinds),
        ("raiseSize", if cap > 0 { game.bets() } else { Vec::new() }),
        ("firstPlayer", first_players),
        ("maxRaises", max_raises.into_iter().map(|raises| raises.min(MAX_RAISES)).collect()),
        ("numSuits", vec![suits as Chips]),
        ("numRanks", vec![ranks as Chips]),
        ("numHoleCards", vec![rules.final_hole_cards() as Chips]),
        ("numBoardCards", variant.board_cards().iter().map(|&cards| cards as Chips).collect()),
    ]
}

/// Returns the text of the game file for this game.
pub fn write(game: &LegacyGame) -> String {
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

/// A `Definition` is what a file says, before it is known to be a game that the referee plays.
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
        let keys = keys_and_numbers(&LegacyGame::default()).map(|(key, _)| key);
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
                    definition.keys.insert(key, (line_number, parse_numbers(rest, line_number)?));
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

    /// Returns the variant that is nearest to the file's game. The file may still differ from it in any key.
    fn nearest_variant(&self) -> Variant {
        match (self.number("numHoleCards", 0), self.number("numRounds", 0)) {
            (0 | 1, 1) => Variant::Kuhn,
            (1, _) | (0, 2) => Variant::Leduc,
            _ => Variant::Holdem,
        }
    }

    /// Returns the game of the nearest variant that has the file's seats and amounts.
    fn nearest_game(&self) -> Result<LegacyGame, GameFileError> {
        let variant = self.nearest_variant();
        let seats = self.number("numPlayers", 0) as usize;
        let max_seats = variant.rules().max_seats().min(MAX_SEATS);
        if !(2..=max_seats).contains(&seats) {
            let remedy = format!("set it to a number from 2 to {max_seats}");
            let cause = self.lack("numPlayers", 1).unwrap_or_else(|| format!("`numPlayers` is {seats}"));
            return Err(error_at(self.line_of("numPlayers"), cause, remedy));
        }
        let low_blind = self.number("blind", 0).min(self.number("blind", 1));
        let high_blind = self.number("blind", 0).max(self.number("blind", 1));
        if high_blind == 0 {
            return Err(error_at(self.line_of("blind"), "there are no blinds", "give them in `blind`"));
        }
        let stack = self.number("stack", 0);
        let cap_in = |round| match self.is_limit {
            true => self.number("maxRaises", round).clamp(1, MAX_RAISES) as u32,
            false => 0,
        };
        if variant == Variant::Holdem {
            return Ok(LegacyGame::holdem(seats, [low_blind, high_blind], stack, cap_in(1)));
        }

        let ante = high_blind;
        let mut bets = [0, 0];
        if self.is_limit {
            let rounds = usize::from(variant.rules().rounds());
            let mut least = ante;
            for (round, bet) in bets.iter_mut().enumerate().take(rounds) {
                // A bet that the file lacks gets the preset's proportion, for the error that will name it.
                let is_given = self.lack("raiseSize", round + 1).is_none();
                *bet = if is_given { self.number("raiseSize", round) } else { rounds as Chips * least };
                if *bet < least {
                    let earlier = if round == 0 { "the ante" } else { "that of the first round" };
                    let cause = format!("a bet of {bet} is below {earlier}");
                    return Err(error_at(
                        self.line_of("raiseSize"),
                        cause,
                        format!("make it {least} or more"),
                    ));
                }
                least = *bet;
            }
        }
        let [small_bet, big_bet] = bets;
        Ok(LegacyGame {
            variant,
            seats,
            ante,
            small_bet,
            big_bet,
            stack,
            cap: cap_in(0),
            ..LegacyGame::default()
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
pub fn parse(text: &str) -> Result<LegacyGame, GameFileError> {
    if !is_game_file(text) {
        let cause = "this is not an ACPC game file, since it has no line `GAMEDEF`";
        return Err(error_at(1, cause, "name such a file, or a game"));
    }
    let file = Definition::read(text)?;
    let game = file.nearest_game()?;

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
                None => (
                    format!("the referee plays no game with {given}"),
                    format!("its {} has {wanted}", game.variant.title()),
                ),
            };
            return Err(error_at(file.line_of(key), cause, remedy));
        }
    }
    Ok(game)
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: LegacyGame = LegacyGame::holdem(2, [50, 100], 20_000, 0);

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
