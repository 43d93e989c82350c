//! Writes a game's rules as a game file of one line. Stores, hand histories and bots all get that text.

use std::fmt::{self, Display};

use itertools::Itertools;

use crate::{BetRules, BetSize, Betting, DeckRule, Game, Opener, Rank, Ranking, Scoop, Showdown, Step, Suit};

/// Writes the entries that are there as a map in braces.
fn map<const N: usize>(entries: [(&str, Option<String>); N]) -> String {
    let entries = entries.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}", value?)));
    format!("{{{}}}", entries.format(", "))
}

fn some(value: impl Display) -> Option<String> {
    Some(value.to_string())
}

impl Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cap = if let Betting::FixedLimit { cap } = self.betting() { cap } else { None };
        f.write_str(&map([
            ("deck", (self.deck() != DeckRule::FULL).then(|| write_deck(self.deck()))),
            ("max_seats", some(self.max_seats())),
            ("betting", some(self.betting().name())),
            ("cap", cap.and_then(some)),
            (
                "steps",
                some(format_args!("[{}]", self.steps().iter().map(|&step| write_step(step)).format(", "))),
            ),
            ("showdown", some(write_showdown(self.showdown()))),
        ]))
    }
}

fn write_deck(deck: DeckRule) -> String {
    map([
        ("ranks", some(deck.ranks().map(Rank::symbol).format(""))),
        ("suits", some(deck.suits().map(Suit::symbol).format(""))),
        ("spare_ranks", deck.spare_ranks().and_then(some)),
    ])
}

fn write_step(step: Step) -> String {
    match step {
        Step::Deal(cards) => format!("deal: {cards}"),
        Step::DealUp { down, up } => format!("deal: {{down: {down}, up: {up}}}"),
        Step::DealOrShare => "deal: {down: 1, if_short: share}".to_owned(),
        Step::Board(cards) => format!("deal: {{board: {cards}}}"),
        Step::Bet => "bet".to_owned(),
        Step::BetWith(BetRules { opener, size, cap }) => {
            let opener = (opener != Opener::Usual).then(|| opener.name().to_owned());
            let size = (size != BetSize::Usual).then(|| size.name());
            format!("bet: {}", map([("opener", opener), ("size", size), ("cap", cap.and_then(some))]))
        }
        Step::Draw(cards) => format!("draw: {cards}"),
        Step::Discard { cards, to } => format!("discard: {{cards: {cards}, to: {}}}", to.name()),
        Step::TurnUp(cards) => format!("turn_up: {cards}"),
        Step::Declare => "declare".to_owned(),
    }
}

fn write_showdown(showdown: Showdown) -> String {
    let (high, low, scoop) = match showdown {
        Showdown::Best(ranking) => return write_ranking(ranking),
        Showdown::Split { high, low } => (high, low, None),
        Showdown::Declared { high, low, scoop } => (high, low, scoop),
    };
    map([
        ("high", some(write_ranking(high))),
        ("low", some(write_ranking(low))),
        ("scoop", scoop.map(Scoop::name).and_then(some)),
    ])
}

fn write_ranking(ranking: Ranking) -> String {
    let rule = ranking.rule();
    let categories = rule.categories();
    let has_own_order =
        !categories.is_empty() && (rule.hand_size() != 5 || categories != Ranking::High.rule().categories());
    map([
        ("ranking", some(rule.order_name())),
        ("hole_cards", rule.hole_cards().and_then(some)),
        ("qualifier", rule.qualifier()),
        ("hand_size", has_own_order.then(|| rule.hand_size().to_string())),
        ("order", has_own_order.then(|| format!("[{}]", categories.join(", ")))),
    ])
}
