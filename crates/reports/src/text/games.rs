//! The list of games, and one game in words. Both are written from the rules, so that they cannot go stale.

use felt_arena_engine::{DeckRule, Game, Preset, Ranking, Scoop, Showdown, StakedGame, Step};
use felt_arena_referee::settings::GameSettings;
use felt_arena_text::{grouped, printable};
use itertools::Itertools;

use super::{tables::table, words::game_line};

fn describe_ranking(ranking: Ranking) -> String {
    let rule = ranking.rule();
    let order = match rule.order_name() {
        "high" if rule.hand_size() < 5 => format!("high, of {}", rule.hand_size()),
        "high" if rule.categories() != Ranking::High.rule().categories() => {
            "high, in its own order".to_owned()
        }
        name if name.contains("high") => name.replace('-', " "),
        name => format!("{name} low"),
    };
    let qualifier = rule.qualifier().map(|qualifier| format!(" ({qualifier} or better)"));
    order + &qualifier.unwrap_or_default()
}

fn describe_showdown(showdown: Showdown) -> String {
    let rankings = showdown.rankings().map(describe_ranking).join(" and ");
    let own_cards = showdown.ranking().rule().hole_cards().map(|own| format!(", with {own} hole cards"));
    let declared = match showdown {
        Showdown::Declared { scoop: Some(Scoop::Golf), .. } => ", declared; golf scoops",
        Showdown::Declared { .. } => ", declared",
        _ => "",
    };
    rankings + &own_cards.unwrap_or_default() + declared
}

fn describe_cards(game: &Game) -> String {
    let streets =
        game.steps().iter().filter_map(|step| if let Step::Board(cards) = step { Some(cards) } else { None });
    let up_cards: u8 = game.steps().iter().map(|step| step.new_up_cards()).sum();
    let parts = [
        Some(game.final_hole_cards().to_string()),
        (up_cards > 0).then(|| format!("{up_cards} up")),
        (game.board_cards() > 0).then(|| format!("board {}", streets.format("-"))),
        game.draws().next().map(|_| format!("draws {}", game.draws().format("-"))),
        (game.deck() != DeckRule::FULL).then(|| format!("deck of {}", game.deck().cards(2).len())),
    ];
    parts.into_iter().flatten().join(", ")
}

fn row(preset: &Preset) -> Vec<String> {
    let description = preset.description();
    let game = preset.game();
    let forced = match preset.stakes.big_blind {
        0 => format!("ante {}", preset.stakes.ante),
        big => format!("blinds {}/{big}", preset.stakes.small_blind),
    };
    let (cards, wins) = match description.is_mixed() {
        true => ("a mix".to_owned(), description.games.iter().map(|staked| &staked.name).join(", ")),
        false => (describe_cards(&game), describe_showdown(game.showdown())),
    };
    let seats = format!("2-{}", description.max_seats());
    let betting = format!("{}, {forced}", game.betting().name());
    vec![preset.name.to_owned(), seats, cards, betting, wins, preset.aliases.join(", ")]
}

/// Returns what `arena games` prints.
pub fn games() -> String {
    table(["game", "seats", "cards", "betting", "wins", "also called"], Preset::all().iter().map(row), |_| {
        true
    })
}

/// Returns a line with the name, the betting and the amounts that a game has within a mixed game.
fn heading_in_mix(StakedGame { name, game, stakes, sizes }: &StakedGame) -> String {
    let amounts = [
        ("small blind", stakes.small_blind),
        ("big blind", stakes.big_blind),
        ("ante", stakes.ante),
        ("button blind", sizes.button_blind),
        ("bring-in", sizes.bring_in),
        ("small bet", sizes.small_bet),
        ("big bet", sizes.big_bet),
    ];
    let amounts = amounts.into_iter().filter(|&(_, chips)| chips > 0);
    let amounts = amounts.map(|(what, chips)| format!("{what} {}", grouped(chips))).join(", ");
    format!("{}: {}, {amounts}\n", printable(name), game.betting().name())
}

/// Returns how a game, mixed or not, is played, with a line for each sentence.
pub fn game_in_words(settings: &GameSettings) -> String {
    let games = settings.games();
    let mut text =
        format!("{}\nIt seats up to {} players.\n", printable(&game_line(settings)), games.max_seats());
    for staked @ StakedGame { game, .. } in games.staked_games() {
        let heading = if settings.is_mixed() { heading_in_mix(staked) } else { String::new() };
        let steps = (1..)
            .zip(game.steps())
            .map(|(number, step)| format!("{number:>3}. {}\n", step.in_words()))
            .join("");
        text += &format!("\n{heading}{}\n{steps}{}\n", game.deck().in_words(), game.showdown().in_words());
    }
    text
}
