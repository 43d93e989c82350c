//! Reads the `steps` of a game file, each by itself.

use felt_arena_text::yaml::{Content, Place, Raw, word};

use super::values::{Keys, Result, choice, choice_of_word, list, number};
use crate::{BetRules, BetSize, Betting, Cards, Destination, Game, Opener, Step};

const KINDS: [&str; 6] = ["deal", "bet", "draw", "discard", "turn-up", "declare"];
const MOST_CARDS: u64 = Cards::CAPACITY as u64;
/// A round's own size is at most this many small bets, and its own cap this many bets.
const MOST_BETS: u64 = 100;

/// A `WrittenStep` is a step with its place in the file.
pub struct WrittenStep<'a> {
    pub step: Step,
    pub place: &'a Place,
}

pub fn read_steps(raw: &Raw, betting: Betting) -> Result<Vec<WrittenStep<'_>>> {
    let items = list(raw, "steps", Game::MAX_STEPS, "steps: [deal: 2, bet]")?;
    items.iter().map(|item| Ok(WrittenStep { step: read_step(item, betting)?, place: &item.place })).collect()
}

fn read_step(item: &Raw, betting: Betting) -> Result<Step> {
    let nothing = Raw { place: Place { key: item.word(), ..item.place.clone() }, content: Content::Empty };
    let (name, value) = match &item.content {
        Content::Map(entries) => match &entries[..] {
            [(name, value)] => (word(name), value),
            _ => {
                let remedy = "begin each step with `- `, and put its own keys in braces, as in `- discard: {cards: 1, to: view}`";
                return item
                    .place
                    .refuse(format!("this step has {} keys, and must have one", entries.len()), remedy);
            }
        },
        _ => (item.word(), &nothing),
    };
    let is_empty = matches!(value.content, Content::Empty);
    match choice_of_word(item, &name, "step", &KINDS, str::to_owned)? {
        "deal" => read_deal(value),
        "bet" if is_empty => Ok(Step::Bet),
        "bet" => read_bet(value, betting),
        "draw" => number(value, 1..=MOST_CARDS).map(Step::Draw),
        "discard" => read_discard(value),
        "turn-up" => number(value, 1..=MOST_CARDS).map(Step::TurnUp),
        _ if is_empty => Ok(Step::Declare),
        _ => value.place.refuse("`declare` takes no value", "write `- declare`"),
    }
}

fn read_deal(value: &Raw) -> Result<Step> {
    if value.text().is_some() {
        return number(value, 1..=MOST_CARDS).map(Step::Deal);
    }
    let keys = Keys::read(value, &["down", "up", "board", "if_short"], "deal: {down: 2, up: 1}")?;
    let cards = |key| Ok(keys.number(key, 0..=MOST_CARDS)?.unwrap_or(0));
    let counts = [cards("down")?, cards("up")?, cards("board")?];
    if let Some(if_short) = keys.get("if_short") {
        choice(if_short, "remedy for a short deck", &["share"], str::to_owned)?;
        return match counts {
            [1, 0, 0] => Ok(Step::DealOrShare),
            _ => if_short.place.refuse(
                "only one card that is dealt face down can be shared",
                "write `{down: 1, if_short: share}`",
            ),
        };
    }
    match counts {
        [0, 0, 0] => value.place.refuse("this deals no cards", "give `down`, `up` or `board` a number"),
        [0, 0, board] => Ok(Step::Board(board)),
        [down, 0, 0] => Ok(Step::Deal(down)),
        [down, up, 0] => Ok(Step::DealUp { down, up }),
        _ => value.place.refuse("this deals both to the players and to the board", "make two steps of it"),
    }
}

fn read_bet(value: &Raw, betting: Betting) -> Result<Step> {
    let keys = Keys::read(value, &["opener", "size", "cap"], "bet: {opener: high-hand, size: big}")?;
    if !matches!(betting, Betting::FixedLimit { .. }) {
        for key in ["size", "cap"] {
            let cause = format!("`{key}` is for a round of fixed-limit, and this game is {}", betting.name());
            keys.forbid(key, &cause, "remove it, or set `betting: fixed-limit`")?;
        }
    }
    let read_opener =
        |raw| choice(raw, "rule for who opens", &Opener::ALL, |opener| opener.name().to_owned());
    let read_size = |raw: &Raw| match raw.word().starts_with(|letter: char| letter.is_ascii_digit()) {
        true => number(raw, 1..=MOST_BETS).map(BetSize::Times),
        false => choice(raw, "size", &BetSize::NAMED, BetSize::name),
    };
    Ok(Step::bet(BetRules {
        opener: keys.get("opener").map_or(Ok(Opener::Usual), read_opener)?,
        size: keys.get("size").map_or(Ok(BetSize::Usual), read_size)?,
        cap: keys.number("cap", 1..=MOST_BETS)?,
    }))
}

fn read_discard(value: &Raw) -> Result<Step> {
    if value.text().is_some() {
        return Ok(Step::Discard { cards: number(value, 1..=MOST_CARDS)?, to: Destination::Muck });
    }
    let keys = Keys::read(value, &["cards", "to"], "discard: {cards: 1, to: view}")?;
    let read_destination =
        |raw| choice(raw, "place for discards", &Destination::ALL, |to| to.name().to_owned());
    Ok(Step::Discard {
        cards: number(keys.required("cards", "cards: 1")?, 1..=MOST_CARDS)?,
        to: keys.get("to").map_or(Ok(Destination::Muck), read_destination)?,
    })
}
