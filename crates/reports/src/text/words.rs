//! The phrases that reports share.

use felt_arena_engine::{Card, CardSet, Game, Ranking, Strength};
use felt_arena_referee::{plan::TournamentRef, settings::GameSettings};
use felt_arena_scoring::{BotScore, KnownStrategy, MatchScore, Method};
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable, shell_line};
use itertools::Itertools;

/// Writes chips won or lost: "+1,200", "0", "-50".
pub fn signed(chips: impl Into<i128>) -> String {
    let chips = chips.into();
    format!("{}{}", if chips > 0 { "+" } else { "" }, grouped(chips))
}

/// Writes cards with spaces between them: "As Kd".
pub fn spaced(cards: &[Card]) -> String {
    cards.iter().join(" ")
}

/// Returns the name of a betting round, such as "Flop", "Before the draw", "Draw 1" or "Fifth street".
pub fn street_name(game: &Game, round: u8) -> String {
    let mut name = game.round_name(round).replace("pre-draw", "before the draw");
    name[..1].make_ascii_uppercase();
    name
}

/// Returns the name of a win rate: "bb/100", or "antes/100" in a game without blinds.
pub fn rate_name(game: &GameSettings) -> &'static str {
    if game.blinds[1] > 0 { "bb/100" } else { "antes/100" }
}

/// Describes a game in one line: "holdem: no-limit, 2 seats, blinds 50/100, stacks 10,000".
pub fn game_line(game: &GameSettings) -> String {
    let [small, big] = game.blinds;
    let amount = |name, chips| (chips > 0).then(|| format!("{name} {}", grouped(chips)));
    let length = game.hands_each.map_or("an orbit".to_owned(), |hands| counted(hands.into(), "hand"));
    let parts = [
        game.is_mixed()
            .then(|| format!("{} for {length} each", game.mix.iter().map(|own| &own.preset).join(" / "))),
        game.each_game().iter().map(|own| &own.betting).all_equal().then(|| game.betting.clone()),
        (game.cap > 0 && game.each_game().iter().all(|own| own.cap == game.cap))
            .then(|| format!("cap {}", game.cap)),
        (!game.draws.is_empty()).then(|| format!("draws {}", game.draws.iter().join("-"))),
        Some(format!("{} seats", game.seats)),
        (big > 0).then(|| format!("blinds {}/{}", grouped(small), grouped(big))),
        amount("straddle", game.straddle),
        amount("ante", game.ante),
        amount("big-blind ante", game.big_blind_ante),
        amount("button blind", game.button_blind),
        amount("bring-in", game.bring_in),
        amount("small bet", game.small_bet),
        amount("big bet", game.big_bet),
        Some(format!("stacks {}", grouped(game.stack))),
        game.quads_scoop.then(|| "quads scoop".to_owned()),
        game.open_pair_doubles.then(|| "an open pair doubles the bet".to_owned()),
        game.muck.then(|| "losers muck".to_owned()),
    ];
    format!("{}: {}", game.preset, parts.into_iter().flatten().join(", "))
}

/// Returns the name of what hole cards make with a board, if they are all that the game deals, with no card twice. A
/// redacted or damaged record may hold less.
pub fn complete_hand_name(game: &Game, hole: &[Card], board: &[Card]) -> Option<String> {
    let count = hole.len() + board.len();
    let is_complete = hole.len() + 1 >= game.final_hole_cards()
        && count >= game.final_hole_cards() + game.board_cards()
        && hole.iter().chain(board).copied().collect::<CardSet>().len() == count;
    // Only a described ranking takes any number of cards, but the others are quicker.
    let has_usual_counts = !game.family().is_none()
        && hole.len() == game.final_hole_cards()
        && board.len() == game.board_cards();
    let rankings = game
        .showdown()
        .rankings()
        .map(|ranking| if has_usual_counts { ranking } else { Ranking::Described(ranking.rule()) });
    let made = rankings.filter(|ranking| ranking.strength(hole, board) != Strength::NONE);
    let names = is_complete.then(|| made.map(|ranking| ranking.name(hole, board)).dedup().join(" / "))?;
    Some(if names.is_empty() { "no qualifying hand".to_owned() } else { names })
}

/// Returns the line that says whether win rates are corrected for luck. Tournaments report no rates, and get none.
pub fn method_line(run: &RunReader) -> &'static str {
    if TournamentRef::find(&run.settings, 1).is_some() {
        ""
    } else if Method::corrects_luck(run) {
        "Rates are corrected for luck: all-in pots at their expected value, each street's cards, and mixed actions\n"
    } else if run.settings.luck_correction {
        "Rates are the chips as they fell: the run was stored without a luck correction for this game\n"
    } else {
        "Rates are the chips as they fell: luck correction is off\n"
    }
}

/// Returns a line for each solver whose known strategy was used, and for each match in which it could not be.
pub fn solver_lines(run: &RunReader, matches: &[MatchScore]) -> String {
    let line = |played: &MatchScore| {
        let KnownStrategy { bot, version, departs_at } = played.known_strategy.as_ref()?;
        let name = printable(&run.settings.bots[*bot].name);
        Some(match departs_at {
            None => format!("Against {name}, the correction is AIVAT, with its strategy {version}\n"),
            Some(hand) => format!(
                "In match {}, {name} did not play its strategy {version} in the deal of hand {hand}, so AIVAT gave way \
                 to the correction for any two bots\n",
                played.plan.number
            ),
        })
    };
    matches.iter().filter_map(line).unique().collect()
}

/// Returns the `arena replay` command that shows a hand.
pub fn replay_command(program: &str, run: &RunReader, match_number: u32, hand: u64) -> String {
    let match_flag = if run.matches.len() > 1 { format!(" --match {match_number}") } else { String::new() };
    format!("{}{match_flag} --hand {hand}", shell_line([program, "replay", &run.dir.to_string_lossy()]))
}

/// Lists the labels whose conditions hold: "all-in, showdown".
pub fn labels<const N: usize>(labels: [(bool, &str); N]) -> String {
    labels.into_iter().filter_map(|(holds, label)| holds.then_some(label)).join(", ")
}

/// Returns the remark beside a bot's standing that says whether it was restarted, and whether it forfeited.
pub fn crash_labels(score: &BotScore) -> String {
    labels([(score.restarts > 0, &counted(score.restarts, "restart")), (score.forfeited, "forfeited")])
}
