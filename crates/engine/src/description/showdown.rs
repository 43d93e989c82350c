//! Reads the `showdown` of a game file.

use felt_arena_text::{
    counted,
    yaml::{Content, Place, Raw},
};

use super::{
    check::FinalCards,
    deck::rank_named,
    values::{Keys, Result, choice, choice_of_word, list},
};
use crate::{
    DeckRule, Rank, Ranking, RankingRule, Scoop, Showdown,
    ranking::{HighOrder, Order, Pattern, Qualifier},
};

const RANKING_KEYS: [&str; 5] = ["ranking", "hole_cards", "qualifier", "hand_size", "order"];
const SPLIT_KEYS: [&str; 3] = ["high", "low", "scoop"];

/// Reads the value of `showdown`. `declare` is the place of the game's step to declare, if it has one.
pub fn read_showdown(
    raw: &Raw,
    deck: DeckRule,
    cards: FinalCards,
    declare: Option<&Place>,
) -> Result<Showdown> {
    let is_split = matches!(&raw.content, Content::Map(entries)
        if entries.iter().any(|(_, value)| SPLIT_KEYS.contains(&value.place.key.as_str())));
    if !is_split {
        if let Some(place) = declare {
            let remedy = "remove it, or write `showdown: {high: high, low: ace-to-five}`";
            return place.refuse("`declare` needs a pot that is split two ways", remedy);
        }
        return read_ranking(raw, deck, cards).map(Showdown::Best);
    }
    let keys = Keys::read(raw, &SPLIT_KEYS, "showdown: {high: high, low: ace-to-five}")?;
    let high = read_ranking(keys.required("high", "high: high")?, deck, cards)?;
    let low = read_ranking(keys.required("low", "low: ace-to-five")?, deck, cards)?;
    if declare.is_none() {
        keys.forbid(
            "scoop",
            "a scoop overrules declarations, and this game has none",
            "remove it, or add `- declare`",
        )?;
        return Ok(Showdown::Split { high, low });
    }
    let scoop = keys.get("scoop").map(|raw| read_scoop(raw, high, low)).transpose()?;
    Ok(Showdown::Declared { high, low, scoop })
}

fn read_scoop(raw: &Raw, high: Ranking, low: Ranking) -> Result<Scoop> {
    match choice(raw, "scoop", &[Scoop::Quads, Scoop::Golf], |scoop| scoop.name().to_owned())? {
        Scoop::Quads if high != Ranking::High => raw
            .place
            .refuse("the quads scoop needs the ordinary high ranking, of five to seven cards", "remove it"),
        Scoop::Golf if low != Ranking::BadugiLow => raw
            .place
            .refuse("the golf scoop needs a low of `badugi`, with four cards and no board", "remove it"),
        scoop => Ok(scoop),
    }
}

fn read_ranking(raw: &Raw, deck: DeckRule, cards: FinalCards) -> Result<Ranking> {
    let orders = [&[Order::High(HighOrder::usual(5, deck.ranks))][..], &Order::FIXED].concat();
    let read_order = |raw| choice(raw, "ranking", &orders, |order| order.name().to_owned());
    let rule = match raw.content {
        Content::Map(_) => {
            let keys = Keys::read(raw, &RANKING_KEYS, "{ranking: high, hole_cards: 2}")?;
            let order = match read_order(keys.required("ranking", "ranking: high")?)? {
                Order::High(_) => Order::High(read_high_order(&keys, deck)?),
                order => {
                    for key in ["hand_size", "order"] {
                        keys.forbid(key, &format!("`{key}` is for the `high` ranking"), "remove it")?;
                    }
                    order
                }
            };
            let hole_cards = keys.number("hole_cards", 1..=order.size().into())?;
            let qualifier = keys.get("qualifier").map(|raw| read_qualifier(raw, order, deck)).transpose()?;
            RankingRule { order, hole_cards, qualifier }
        }
        _ => RankingRule { order: read_order(raw)?, hole_cards: None, qualifier: None },
    };
    check_cards(&rule, cards, &raw.place)?;
    // A shared card leaves the total as it is, but is no longer among the player's own.
    let shared = u8::from(cards.may_share);
    Ok(rule.to_ranking(cards.hole - shared, cards.fewest_on_board + shared, cards.most_on_board + shared))
}

fn check_cards(rule: &RankingRule, cards: FinalCards, place: &Place) -> Result<()> {
    let size = rule.hand_size();
    let hole = cards.hole - u8::from(cards.may_share && rule.hole_cards.is_some());
    let board = cards.fewest_on_board;
    let needs = |count: u8, what: &str| format!("this ranking needs {}{what}", counted(count.into(), "card"));
    match rule.hole_cards {
        None if hole + board < size => {
            let cause = format!("{}, and a player has {} with the board", needs(size, ""), hole + board);
            let other = if matches!(rule.order, Order::High(_)) {
                "set a smaller `hand_size`"
            } else {
                "use another ranking"
            };
            place.refuse(cause, format!("deal more, or {other}"))
        }
        Some(own) if hole < own => {
            let cause = format!("{}, and a player may end with {hole}", needs(own, " of a player's own"));
            place.refuse(cause, "deal more, or lower `hole_cards`")
        }
        Some(own) if board < size - own => {
            let cause = format!("{}, and the board may end with {board}", needs(size - own, " of the board"));
            place.refuse(cause, "deal more, or raise `hole_cards`")
        }
        _ => Ok(()),
    }
}

/// Returns every category that a game file can name in a hand of this size.
fn known_patterns(size: u8) -> Vec<Pattern> {
    let shorter = (2..size).flat_map(|length| {
        [Pattern::StraightFlush(length), Pattern::Flush(length), Pattern::Straight(length)]
    });
    Pattern::ordinary(size).into_iter().chain(shorter).collect()
}

fn read_high_order(keys: &Keys, deck: DeckRule) -> Result<HighOrder> {
    let size = keys.number("hand_size", 1..=5)?.unwrap_or(5);
    let Some(order) = keys.get("order") else { return Ok(HighOrder::usual(size, deck.ranks)) };
    let mut patterns: Vec<Pattern> = Vec::new();
    for item in list(order, "categories", HighOrder::MAX_PATTERNS, "order: [flush, pair, high-card]")? {
        let name = |pattern: Pattern| pattern.name(size);
        let pattern = choice(item, "category", &known_patterns(size), name)?;
        if pattern.cards() > size {
            let cause = format!("`{}` takes {} cards, and a hand has {size}", name(pattern), pattern.cards());
            return item.place.refuse(cause, "remove it, or raise `hand_size`");
        }
        if patterns.contains(&pattern) {
            return item.place.refuse(format!("`{}` is there twice", name(pattern)), "list it once");
        }
        if let Some(&above) = patterns.iter().find(|&&above| pattern.contains(above)) {
            let cause = format!(
                "no hand could be `{}`, since each also holds `{}`, which is above it",
                name(pattern),
                name(above)
            );
            return item.place.refuse(cause, "list the best category first");
        }
        if pattern != Pattern::HighCard && patterns.len() + 1 == HighOrder::MAX_PATTERNS {
            return item.place.refuse(
                format!("with `high-card`, the limit is {} categories", HighOrder::MAX_PATTERNS),
                "use fewer",
            );
        }
        patterns.push(pattern);
    }
    Ok(HighOrder::new(size, patterns, deck.ranks))
}

fn read_qualifier(raw: &Raw, order: Order, deck: DeckRule) -> Result<Qualifier> {
    let word = raw.word();
    match order {
        Order::High(high) => {
            // The names `three-of-a-kind` and `four-of-a-kind` have an `of` of their own.
            let led_by = word.rsplit_once("-of-").filter(|(_, rank)| *rank != "a-kind");
            let (category, rank) = led_by.unwrap_or((&word, "2"));
            let pattern = choice_of_word(raw, category, "category", high.patterns(), |pattern| {
                pattern.name(high.size)
            })?;
            let rank = rank_named(rank.trim_end_matches('s'));
            Ok(Qualifier::AtLeast(
                pattern,
                rank.ok_or_else(|| raw.is_not("a category, and perhaps its lowest rank", "pair of 9"))?,
            ))
        }
        Order::BadugiHigh => raw.place.refuse("`badugi-high` takes no qualifier", "remove it"),
        _ => {
            let rank = rank_named(&word).filter(|&rank| rank >= Rank::Four);
            let top = rank.ok_or_else(|| raw.is_not("the highest rank that a low may hold", "8"))?;
            if !can_qualify(order, top, deck) {
                return raw
                    .place
                    .refuse("no hand from this deck is that low", "raise `qualifier`, or remove it");
            }
            Ok(Qualifier::AtMost(top))
        }
    }
}

/// Returns whether the deck has a complete low with no rank above `top`.
fn can_qualify(order: Order, top: Rank, deck: DeckRule) -> bool {
    let height = |rank: Rank| rank.height(order.has_low_aces());
    let heights: Vec<_> = deck.ranks().map(height).filter(|&own| own <= height(top)).collect();
    let is_straight =
        order == Order::DeuceToSeven && matches!(heights[..], [low, _, _, _, high] if high - low == 4);
    heights.len() >= order.size().into() && !is_straight
}
