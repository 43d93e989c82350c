//! The referee's own rules: rank cards, count equities and judge hands, with no network.
//!
//! The questions and answers are those of the `Engine` service, which calls these same functions. Fill in a
//! question with `..Default::default()`, since later versions may add fields.
//!
//! ```
//! use felt_arena_sdk::engine::{self, Matchup};
//!
//! let hands = vec!["AsAd".to_owned(), "TT+, AQs+, AKo:0.5".to_owned()];
//! let equities = engine::equity("holdem", &Matchup { hands, samples: 1000, seed: 7, ..Default::default() })?;
//! assert!(equities.shares[0] > 0.7);
//! # Ok::<(), engine::Error>(())
//! ```

pub(crate) mod from_turn;
mod games;
mod given_cards;
pub(crate) mod judge;
pub(crate) mod local_bot;
mod randomness;
mod rules;
pub(crate) mod ruling;

use felt_arena_engine::{Card, CardSet, Cards, EquityError, Range, Ranking};
pub use felt_arena_proto::v1::{self, Equities, Holding, Line, Matchup, Ranked, Ruling, Situation};
pub use from_turn::line_from;
pub use judge::{judge, judge_line};
pub(crate) use rules::game_of;
pub use ruling::turn_of;

pub use crate::action::{Answer, TurnUp};

/// An `Error` says what is wrong with a question.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// Each ranking's name, and its fewest and most cards.
const RANKINGS: [(&str, Ranking, usize, usize); 6] = [
    ("high", Ranking::High, 5, 7),
    ("omaha", Ranking::Omaha, 7, 9),
    ("ace-to-five", Ranking::AceToFive, 5, 5),
    ("deuce-to-seven", Ranking::DeuceToSeven, 5, 5),
    ("badugi", Ranking::BadugiLow, 4, 4),
    ("badugi-high", Ranking::BadugiHigh, 4, 4),
];

/// Returns a holding's strength and name in `high`, `omaha`, `ace-to-five`, `deuce-to-seven`, `badugi` or
/// `badugi-high`. Greater wins, in low games too. `game:` and a game stands for [that game's rankings](rank_in).
pub fn rank(ranking: &str, holding: &Holding) -> Result<Ranked, Error> {
    if let Some(game) = ranking.trim_start().strip_prefix("game:") {
        return rank_in(game, holding);
    }
    let wanted = if ranking.trim().is_empty() { "high" } else { ranking.trim() };
    let found = RANKINGS.iter().find(|(name, ..)| name.eq_ignore_ascii_case(wanted));
    let &(name, ranking, fewest, most) =
        found.ok_or_else(|| unknown("ranking", wanted, RANKINGS.map(|(name, ..)| name)))?;
    let hole = cards("hole", &holding.hole)?;
    let cards = [&hole[..], &cards("board", &holding.board)?].concat();
    all_differ(cards.iter().copied())?;
    if !(fewest..=most).contains(&cards.len()) {
        let due = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
        return Err(Error(format!("`{name}` ranks {due} cards, not {}", cards.len())));
    }
    let (hole, board) = match ranking {
        Ranking::Omaha if hole.len() != 4 => {
            return Err(Error(format!(
                "`{name}` takes 4 cards in `hole`, not {}, and the rest in `board`",
                hole.len()
            )));
        }
        Ranking::Omaha => cards.split_at(4),
        _ => (&cards[..], &[][..]),
    };
    Ok(Ranked {
        strength: ranking.strength(hole, board).0.into(),
        name: ranking.name(hole, board),
        ..Ranked::default()
    })
}

/// Returns a holding's strength and name in the rankings of a game, which is a preset's name or the text of a game
/// file. The holding may have fewer or more cards than a showdown has, as long as they make a hand.
pub fn rank_in(game: &str, holding: &Holding) -> Result<Ranked, Error> {
    let game = games::find(game)?.games[0].game;
    let hole = cards("hole", &holding.hole)?;
    let board = cards("board", &holding.board)?;
    all_differ(hole.iter().chain(&board).copied())?;
    let deck = game.deck().cards(game.max_seats());
    if let Some(&card) = hole.iter().chain(&board).find(|&&card| !deck.contains(card)) {
        return Err(invalid(EquityError::NotInDeck(card)));
    }
    if hole.len().max(board.len()) > Cards::CAPACITY {
        return Err(Error(format!("`hole` and `board` have at most {} cards each", Cards::CAPACITY)));
    }
    let rank = |ranking: Ranking| {
        let rule = ranking.rule();
        let size = usize::from(rule.hand_size());
        match rule.hole_cards().map(usize::from) {
            None if hole.len() + board.len() < size => Err(Error(format!("a hand needs {size} cards"))),
            Some(own) if hole.len() < own || board.len() < size - own => {
                Err(Error(format!("a hand needs {own} cards in `hole` and {} in `board`", size - own)))
            }
            // A ranking with tables of its own takes only the numbers of cards that its game has.
            _ => Ok((
                Ranking::Described(rule).strength(&hole, &board).0.into(),
                Ranking::Described(rule).name(&hole, &board),
            )),
        }
    };
    let mut rankings = game.showdown().rankings().map(rank);
    let (strength, name) = rankings.next().transpose()?.unwrap_or_default();
    let (low_strength, low_name) = rankings.next().transpose()?.unwrap_or_default();
    Ok(Ranked { strength, name, low_strength, low_name })
}

/// Returns a bot's answer as one of a [`Line`]'s actions.
pub fn reply(answer: impl Answer) -> v1::Reply {
    answer.encoded()
}

/// Returns each player's share of the pot in `game`, which is a preset's name or the text of a game file. With no
/// `samples` it counts every deal, however long that takes.
pub fn equity(game: &str, matchup: &Matchup) -> Result<Equities, Error> {
    Count::new(game, matchup)?.run(|_| true)
}

/// A `Count` runs [`equity`] in two steps, for a caller that must know the cost first, or stop halfway.
pub struct Count {
    matchup: felt_arena_engine::Matchup,
    samples: Option<u32>,
    seed: u64,
}

impl Count {
    /// Reads and checks the question.
    pub fn new(game: &str, matchup: &Matchup) -> Result<Self, Error> {
        let game = games::find(game)?.games[0].game;
        // This comes before the ranges, which it would make misleading or slow to read.
        let hole_cards =
            felt_arena_engine::Matchup::hole_cards_in(&game, matchup.hands.len()).map_err(invalid)?;
        let range = |(player, text): (usize, &String)| {
            Range::read(text, hole_cards).map_err(|error| Error(format!("hands[{player}]: {error}")))
        };
        let ranges = matchup.hands.iter().enumerate().map(range).collect::<Result<_, _>>()?;
        let board = cards("board", &matchup.board)?;
        let dead = cards("dead", &matchup.dead)?;
        Ok(Self {
            matchup: felt_arena_engine::Matchup::in_game(&game, ranges, &board, &dead).map_err(invalid)?,
            samples: (matchup.samples > 0).then_some(matchup.samples),
            seed: matchup.seed,
        })
    }

    /// Returns roughly how many hands are to be ranked, which is the deals times the players.
    pub fn work(&self) -> u64 {
        self.matchup.work(self.samples)
    }

    /// Calculates the equities. `keep_going` is told of the work as it is done, many times a second, and makes the
    /// count fail by returning false.
    pub fn run(&self, keep_going: impl FnMut(u64) -> bool) -> Result<Equities, Error> {
        let counted = match self.samples {
            Some(samples) => self.matchup.sampled(samples, self.seed, keep_going),
            None => self.matchup.exact(keep_going),
        };
        counted.map(|counted| Equities { shares: counted.shares, deals: counted.deals }).map_err(invalid)
    }
}

fn cards(field: &str, text: &str) -> Result<Vec<Card>, Error> {
    Card::read_all(text).map_err(|error| Error(format!("{field} is {}; {error}", quoted(text))))
}

fn all_differ(cards: impl IntoIterator<Item = Card>) -> Result<(), Error> {
    let add = |seen: CardSet, card| match seen.contains(card) {
        true => Err(invalid(EquityError::Twice(card))),
        false => Ok(seen | CardSet::of(card)),
    };
    cards.into_iter().try_fold(CardSet::EMPTY, add).map(drop)
}

fn invalid(error: impl ToString) -> Error {
    Error(error.to_string())
}

fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    Error(format!("{} is not a known {kind}; use one of {}", quoted(name), Vec::from_iter(known).join(", ")))
}

/// Returns the start of `text` in quotes, with control characters escaped.
fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}
