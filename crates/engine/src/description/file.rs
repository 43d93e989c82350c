//! Reads the top level of a game file.

use std::str::FromStr;

use felt_arena_text::{
    InputError, did_you_mean, grouped, quoted,
    yaml::{Place, Raw, parse_yaml, word},
};

use super::{
    Description, Preset, StakedGame,
    check::{check_order, final_cards, max_seats},
    deck::read_deck,
    showdown::read_showdown,
    stakes::{MAX_AMOUNT, read_blinds, read_sizes, read_stakes},
    steps::read_steps,
    values::{Keys, Result, choice, list, number},
};
use crate::{Betting, Chips, DeckRule, Game, Stakes, Step};

/// These keys describe one game, and a mix has none of them.
const KEYS_OF_A_GAME: [&str; 10] = [
    "deck",
    "max_seats",
    "betting",
    "cap",
    "button_blind",
    "bring_in",
    "small_bet",
    "big_bet",
    "steps",
    "showdown",
];
const OTHER_KEYS: [&str; 5] = ["stack", "blinds", "ante", "mix", "hands_each"];
const USUAL_STACK: Chips = 10_000;
const MAX_CAP: u64 = 1_000;
const MAX_HANDS_EACH: u64 = 1_000_000;

/// Finds what a name in a mix stands for, if it is not a preset's.
type FindGame<'a> = &'a dyn Fn(&str) -> Result<Option<Description>>;

impl Description {
    /// The most bytes in a game file.
    pub const MAX_BYTES: usize = 64 << 10;

    /// Reads a game file, whose game is to be called `name`. An error begins with `source` and the line.
    /// A mix may list only presets.
    pub fn read(text: &str, name: &str, source: &str) -> Result<Self> {
        Self::read_with(text, name, source, &|_| Ok(None))
    }

    /// Does what [`read`](Self::read) does. `find_game` is asked for each game of a mix that is no preset.
    pub fn read_with(text: &str, name: &str, source: &str, find_game: FindGame) -> Result<Self> {
        let find = |name: &str| match Preset::named(&word(name)) {
            Some(preset) => Ok(Some(preset.description().clone())),
            None => find_game(name),
        };
        Self::read_among(text, name, source, &find)
    }

    /// Reads a file whose mix, if it has one, takes all its games from `find_game`.
    pub(super) fn read_among(text: &str, name: &str, source: &str, find_game: FindGame) -> Result<Self> {
        let start = Place { line: Some(1), ..Place::new(source, "") };
        if text.len() > Self::MAX_BYTES {
            return start.refuse(
                format!("a game file has at most {} bytes", grouped(Self::MAX_BYTES as u64)),
                "shorten it",
            );
        }
        let root = parse_yaml(text, &start)?;
        let keys = Keys::read(&root, &[&KEYS_OF_A_GAME[..], &OTHER_KEYS].concat(), "steps: [deal: 5, bet]")?;
        let stack = keys.number("stack", 1..=MAX_AMOUNT)?.unwrap_or(USUAL_STACK);
        let name = name.to_owned();
        if let Some(mix) = keys.get("mix") {
            let stakes = read_stakes_of_mix(&keys)?;
            let hands_each = keys.get("hands_each").filter(|raw| raw.word() != "orbit");
            let hands_each = hands_each.map(|raw| number(raw, 1..=MAX_HANDS_EACH)).transpose()?;
            return Ok(Self { name, stakes, stack, games: read_mix(mix, find_game)?, hands_each });
        }
        keys.forbid(
            "hands_each",
            "`hands_each` is for a mix of games",
            "remove it, or list the games under `mix`",
        )?;
        let game = read_game(&keys)?;
        let stakes = read_stakes(&keys, !game.has_bring_in())?;
        let staked = StakedGame { name: name.clone(), game, stakes, sizes: read_sizes(&keys)? };
        if let Some((key, cause, remedy)) = staked.mistake_in_stakes() {
            return keys.get(key).map_or(keys.place, |raw| &raw.place).refuse(cause, remedy);
        }
        Ok(Self { name, stakes, stack, games: vec![staked], hands_each: None })
    }

    /// Reads the value of `blinds`, which a table may set as a game file does.
    pub fn read_blinds(raw: &Raw) -> Result<[Chips; 2]> {
        read_blinds(raw)
    }
}

/// Reads the rules in a game file that is not a mix.
impl FromStr for Game {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self> {
        match &Description::read(text, "", "the game")?.games[..] {
            [only] => Ok(only.game),
            _ => Place::new("the game", "").refuse("this is a mix", "give one of its games"),
        }
    }
}

fn read_game(keys: &Keys) -> Result<Game> {
    let deck = keys.get("deck").map_or(Ok(DeckRule::FULL), read_deck)?;
    let betting = read_betting(keys)?;
    let all_steps = keys.required("steps", "steps: [deal: 5, bet]")?;
    let steps = read_steps(all_steps, betting)?;
    check_order(&steps, all_steps)?;
    let max_seats = max_seats(&steps, deck, keys.get("max_seats"))?;
    let declare = steps.iter().find(|written| written.step == Step::Declare).map(|written| written.place);
    let showdown = read_showdown(
        keys.required("showdown", "showdown: high")?,
        deck,
        final_cards(&steps, max_seats),
        declare,
    )?;
    let steps = steps.iter().map(|written| written.step);
    Ok(Game::from_parts(deck, steps, betting, showdown, max_seats).with_its_family())
}

fn read_betting(keys: &Keys) -> Result<Betting> {
    let betting = match keys.get("betting") {
        None => Betting::NoLimit,
        Some(raw) if raw.word() == "limit" => Betting::FIXED_LIMIT,
        Some(raw) => choice(raw, "betting structure", &Betting::ALL, |betting| betting.name().to_owned())?,
    };
    if let Betting::FixedLimit { cap } = betting {
        return Ok(Betting::FixedLimit { cap: keys.number("cap", 1..=MAX_CAP)?.or(cap) });
    }
    let cause = format!("`cap` limits the bets of a fixed-limit round, and this game is {}", betting.name());
    keys.forbid("cap", &cause, "remove it, or set `betting: fixed-limit`")?;
    Ok(betting)
}

fn read_stakes_of_mix(keys: &Keys) -> Result<Stakes> {
    for key in KEYS_OF_A_GAME.into_iter().chain(["ante"]) {
        keys.forbid(
            key,
            &format!("each game of a mix has its own `{key}`"),
            "move it into that game's file",
        )?;
    }
    let stakes = read_stakes(keys, true)?;
    if stakes.big_blind == 0 {
        keys.forbid("blinds", "the big blind sets the bets of every game of a mix", "give the blinds")?;
    }
    Ok(stakes)
}

fn read_mix(mix: &Raw, find_game: FindGame) -> Result<Vec<StakedGame>> {
    let items = list(mix, "games", Description::MAX_MIXED, "mix: [holdem-limit, razz]")?;
    if items.len() == 1 {
        return mix.place.refuse("a mix needs two games", "list more, or play that game by itself");
    }
    let read_item = |item: &Raw| {
        let name =
            item.text().ok_or_else(|| item.is_not("a game's name, or the path of its file", "razz"))?.trim();
        match find_game(name)? {
            Some(found) if found.is_mixed() => {
                item.place.refuse(format!("{} is a mix itself", quoted(name)), "list its games")
            }
            Some(mut found) => Ok(found.games.remove(0)),
            None => item
                .place
                .refuse(format!("unknown game {}", quoted(name)), did_you_mean(name, Preset::names())),
        }
    };
    items.iter().map(read_item).collect()
}
