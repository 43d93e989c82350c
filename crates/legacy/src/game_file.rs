//! The ACPC's game files, from `GAMEDEF` to `END GAMEDEF`.

use felt_arena_engine::Chips;
use felt_arena_text::quoted;
use itertools::Itertools;

use crate::{Holdem, holdem::MAX_SEATS};

/// In a bot's command, the path of the game file of the game in force.
pub const PLACEHOLDER: &str = "{game}";

const KEYS: [&str; 11] = [
    "numPlayers",
    "numRounds",
    "stack",
    "blind",
    "raiseSize",
    "firstPlayer",
    "maxRaises",
    "numSuits",
    "numRanks",
    "numHoleCards",
    "numBoardCards",
];
/// What a file means when it does not say.
const NO_STACK: Chips = i32::MAX as Chips;
const MOST_RAISES: Chips = 255;

/// Why a file is no game of ours.
#[derive(Debug, PartialEq, Eq)]
pub struct Flaw {
    /// From 1.
    pub line: usize,
    pub cause: String,
    pub remedy: String,
}

fn flaw(line: usize, cause: impl Into<String>, remedy: impl Into<String>) -> Flaw {
    Flaw { line, cause: cause.into(), remedy: remedy.into() }
}

/// Every list of numbers that defines the game.
fn lists(game: &Holdem) -> Vec<(&'static str, Vec<Chips>)> {
    let Holdem { seats, small_blind, big_blind, stack, cap } = *game;
    let mut blinds = if seats == 2 { vec![big_blind, small_blind] } else { vec![small_blind, big_blind] };
    blinds.resize(seats, 0);
    // Our cap counts the big blind as a bet, and theirs does not.
    let raises = [1, 0, 0, 0].map(|blind| (Chips::from(cap) - blind).min(MOST_RAISES)).to_vec();
    let sizes = [1, 1, 2, 2].map(|blinds| blinds * big_blind).to_vec();
    let lists = [
        vec![seats as Chips],
        vec![4],
        vec![stack; seats],
        blinds,
        if cap > 0 { sizes } else { Vec::new() },
        vec![seats.min(3) as Chips, 1, 1, 1],
        if cap > 0 { raises } else { vec![MOST_RAISES; 4] },
        vec![4],
        vec![13],
        vec![2],
        vec![0, 3, 1, 1],
    ];
    KEYS.into_iter().zip(lists).filter(|(_, list)| !list.is_empty()).collect()
}

pub fn write(game: &Holdem) -> String {
    let lists = lists(game).into_iter().filter(|&(key, _)| game.cap > 0 || key != "maxRaises");
    let lines = lists.map(|(key, list)| format!("{key} = {}\n", list.iter().format(" "))).join("");
    format!("GAMEDEF\n{}\n{lines}END GAMEDEF\n", if game.cap > 0 { "limit" } else { "nolimit" })
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// Whether a text means to be a game file.
pub fn is_one(text: &str) -> bool {
    lines(text).any(|line| line.trim().eq_ignore_ascii_case("gamedef"))
}

/// What a file says, before it is known to be hold'em.
struct Definition {
    is_limit: bool,
    /// Each key's line and numbers.
    lists: Vec<(&'static str, usize, Vec<Chips>)>,
    last_line: usize,
}

impl Definition {
    /// Like the dealer it skips unknown lines, and takes the last of two with one key.
    fn read(text: &str) -> Result<Self, Flaw> {
        let mut found = Self { is_limit: true, lists: Vec::new(), last_line: 1 };
        for (number, line) in (1..).zip(lines(text)) {
            found.last_line = number;
            let said = line.split('#').next().unwrap_or_default().trim();
            let (word, rest) =
                said.split_at(said.find(|letter: char| !letter.is_alphabetic()).unwrap_or(said.len()));
            let mut known = KEYS.into_iter().chain(["limit", "nolimit", "end"]);
            match known.find(|key| key.eq_ignore_ascii_case(word)) {
                None => {}
                Some("end") => break,
                Some(key) if line.starts_with(char::is_whitespace) => {
                    let cause = format!("`{key}` is indented, so an ACPC bot would skip it");
                    return Err(flaw(number, cause, "start it in the first column"));
                }
                Some(key @ ("limit" | "nolimit")) => found.is_limit = key == "limit",
                Some(key) => found.lists.push((key, number, numbers(rest, number)?)),
            }
        }
        Ok(found)
    }

    /// A key's line, and as many numbers as are asked for, with the dealer's defaults.
    fn get(&self, key: &str, count: usize) -> (usize, Vec<Chips>) {
        let found = self.lists.iter().rev().find(|(known, ..)| *known == key);
        let (line, mut list) =
            found.map_or((self.last_line, Vec::new()), |(_, line, list)| (*line, list.clone()));
        let default = match key {
            "stack" => NO_STACK,
            "firstPlayer" => 1,
            "maxRaises" => MOST_RAISES,
            _ => 0,
        };
        list.resize(count, default);
        (line, list)
    }
}

fn numbers(text: &str, line: usize) -> Result<Vec<Chips>, Flaw> {
    let text = text.trim_start();
    let number = |word: &str| {
        word.parse().ok().filter(|number| (0..=NO_STACK).contains(number)).ok_or_else(|| {
            let cause = format!("{} is no whole number from 0 to {NO_STACK}", quoted(word));
            flaw(line, cause, "write digits alone, with spaces between the numbers")
        })
    };
    text.strip_prefix('=').unwrap_or(text).split_whitespace().map(number).collect()
}

/// A game without stacks gets the largest that the format has.
pub fn parse(text: &str) -> Result<Holdem, Flaw> {
    if !is_one(text) {
        return Err(flaw(1, "with no line `GAMEDEF`, this is no ACPC game file", "name one, or a game"));
    }
    let found = Definition::read(text)?;
    let (line, seats) = found.get("numPlayers", 1);
    let seats = seats[0] as usize;
    if !(2..=MAX_SEATS).contains(&seats) {
        return Err(flaw(line, format!("`numPlayers` is {seats}"), format!("set it to 2 to {MAX_SEATS}")));
    }
    let (line, blinds) = found.get("blind", 2);
    let (small_blind, big_blind) = (blinds[0].min(blinds[1]), blinds[0].max(blinds[1]));
    if big_blind == 0 {
        return Err(flaw(line, "there are no blinds", "give them in `blind`"));
    }
    let cap = if found.is_limit { found.get("maxRaises", 2).1[1].clamp(1, MOST_RAISES) as u32 } else { 0 };
    let game = Holdem { seats, small_blind, big_blind, stack: found.get("stack", 1).1[0], cap };

    // Other cards are the deepest difference, and the last keys have them.
    for (key, due) in lists(&game).into_iter().rev() {
        let (line, list) = found.get(key, due.len());
        let is_uncapped = key == "maxRaises" && list.iter().all(|&most| most >= MOST_RAISES);
        if list != due && !is_uncapped {
            let cause = format!("the referee plays no game with `{key} = {}`", list.iter().format(" "));
            return Err(flaw(line, cause, format!("its hold'em has `{key} = {}`", due.iter().format(" "))));
        }
    }
    Ok(game)
}
