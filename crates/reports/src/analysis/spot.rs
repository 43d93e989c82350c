//! Reads the stacks and the actions with which a user describes a spot of their own.

use felt_arena_engine::{Cards, Chips, MAX_SEATS};
use felt_arena_proto::v1::{self as proto, action::Kind};
use felt_arena_text::{InputError, quoted, whole_number};

/// Reads each seat's chips. `4,000 10,000` and `4000,10000` are both two stacks.
pub fn parse_stacks(text: &str) -> Result<Vec<Chips>, InputError> {
    let items: Vec<&str> =
        if text.trim().contains(' ') { text.split_whitespace().collect() } else { text.split(',').collect() };
    let chips = |item: &&str| whole_number(item.trim_end_matches(','))?.try_into().ok();
    let stacks: Option<Vec<Chips>> = items.iter().map(chips).collect();
    stacks.filter(|stacks| (2..=MAX_SEATS).contains(&stacks.len())).ok_or_else(|| {
        let cause = format!("{} is not 2 to {MAX_SEATS} whole numbers", quoted(text));
        InputError(format!("--stacks: {cause}; write them like '4000 10000'"))
    })
}

/// Reads actions in the order of play, such as `raise to 300, call, check` or `throw 2c9d, draw 1, pat`.
pub fn parse_actions(text: &str) -> Result<Vec<proto::Action>, InputError> {
    let text = text.replace([';', '/'], " ");
    let mut words = text
        .split_whitespace()
        .map(|word| word.trim_end_matches(','))
        .filter(|word| !word.eq_ignore_ascii_case("to"));
    let mut actions = Vec::new();
    while let Some(word) = words.next() {
        let mut number = || words.next().and_then(whole_number);
        let kind = match word.to_lowercase().as_str() {
            "fold" => Some(Kind::Fold(proto::Fold {})),
            "check" | "call" => Some(Kind::CheckOrCall(proto::CheckOrCall {})),
            "bet" | "raise" => number().and_then(|to| to.try_into().ok()).map(Kind::RaiseTo),
            "pat" => Some(Kind::Discard(String::new())),
            "draw" => number()
                .filter(|&cards| cards <= Cards::CAPACITY as u64)
                .map(|cards| Kind::Discard("??".repeat(cards as usize))),
            "throw" => words.next().map(|cards| Kind::Discard(cards.to_owned())),
            "show" => words.next().map(|cards| Kind::TurnUp(cards.to_owned())),
            "high" => Some(Kind::Declare(proto::Declaration::High.into())),
            "low" => Some(Kind::Declare(proto::Declaration::Low.into())),
            "swing" => Some(Kind::Declare(proto::Declaration::Swing.into())),
            _ => None,
        };
        if kind.is_none() {
            let cause = format!("action {}, {}, cannot be read", actions.len() + 1, quoted(word));
            let remedy = "write them like 'raise 300, call, check, bet 400', or 'throw 2c9d, draw 1'";
            return Err(InputError(format!("--actions: {cause}; {remedy}")));
        }
        actions.push(proto::Action { kind });
    }
    Ok(actions)
}
