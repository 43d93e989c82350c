//! The phrases that reports share.

use felt_arena_engine::{Card, CardSet, Family, Game};
use felt_arena_referee::{plan::TournamentRef, settings::GameSettings};
use felt_arena_scoring::{BotScore, Method};
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, shell_line};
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

/// Returns the name of a betting round: "Pre-flop" or "Flop", or in a draw game "Before the draw" or "Draw 1".
pub fn street_name(game: &Game, round: u8) -> String {
    match (game.family().has_draws(), round) {
        (true, 0) => "Before the draw".to_owned(),
        (true, _) => format!("Draw {round}"),
        (false, _) => ["Pre-flop", "Flop", "Turn", "River"][usize::from(round.min(3))].to_owned(),
    }
}

/// Returns the name of a win rate: "bb/100", or "antes/100" in a game without blinds.
pub fn rate_name(game: &GameSettings) -> &'static str {
    if game.blinds[1] > 0 { "bb/100" } else { "antes/100" }
}

/// Describes a game in one line: "holdem: no-limit, 2 seats, blinds 50/100, stacks 10,000".
pub fn game_line(game: &GameSettings) -> String {
    let [small, big] = game.blinds;
    let parts = [
        Some(game.betting.clone()),
        (game.cap > 0).then(|| format!("cap {}", game.cap)),
        (!game.draws.is_empty()).then(|| format!("draws {}", game.draws.iter().join("-"))),
        Some(format!("{} seats", game.seats)),
        (big > 0).then(|| format!("blinds {}/{}", grouped(small), grouped(big))),
        (game.straddle > 0).then(|| format!("straddle {}", grouped(game.straddle))),
        (game.ante > 0).then(|| format!("ante {}", grouped(game.ante))),
        (game.big_blind_ante > 0).then(|| format!("big-blind ante {}", grouped(game.big_blind_ante))),
        Some(format!("stacks {}", grouped(game.stack))),
        game.quads_scoop.then(|| "quads scoop".to_owned()),
        game.muck.then(|| "losers muck".to_owned()),
    ];
    format!("{}: {}", game.preset, parts.into_iter().flatten().join(", "))
}

/// Returns whether hole cards and a board are all that the game deals, with no card twice. Only then can they be
/// ranked, and a redacted or damaged record may hold less.
pub fn is_complete_hand(family: &Family, hole: &[Card], board: &[Card]) -> bool {
    hole.len() == usize::from(family.hole_cards)
        && board.len() == usize::from(family.board.iter().sum::<u8>())
        && hole.iter().chain(board).copied().collect::<CardSet>().len() == hole.len() + board.len()
}

/// Returns the line that says whether win rates are corrected for luck. Tournaments report no rates, and get none.
pub fn method_line(run: &RunReader) -> &'static str {
    if TournamentRef::find(&run.settings, 1).is_some() {
        ""
    } else if Method::corrects_luck(run) {
        "Rates are corrected for luck: all-in pots at their expected value, each street's cards, and mixed actions\n"
    } else if run.settings.luck_correction {
        "Rates are the chips as they fell: this game has no luck correction\n"
    } else {
        "Rates are the chips as they fell: luck correction is off\n"
    }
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
