//! The command that a match's page shows. It gives the match's digest again, or else says what it lacks.

use felt_arena_engine::Preset;
use felt_arena_referee::settings::{BotCommand, GameSettings, Settings};
use felt_arena_text::shell_line;
use itertools::Itertools;

use crate::viewer::VisibleMatch;
use crate::web::{PageContext, PageResult};

/// A `ShownCommand` has no line if there is no command that the viewer may know.
pub struct ShownCommand {
    pub line: Option<String>,
    /// What the command would need, to give the same digest. Each is a noun phrase.
    pub lacks: Vec<String>,
}

impl ShownCommand {
    pub fn new(context: &PageContext, visible: VisibleMatch) -> PageResult<Self> {
        let is_ladder = context.gate.format.rules().has_independent_hands();
        // A report is read on other machines, where the folders above the run mean nothing.
        let Some(rerun) = visible.rerun(!context.is_static)? else {
            let line = is_ladder.then(|| dealing_command(context.gate.game, visible)).flatten();
            let lacks =
                line.iter().map(|_| "the players, so it only deals the first hand's cards".to_owned());
            return Ok(Self { lacks: lacks.collect(), line });
        };
        let settings = context.gate.local_settings().filter(|_| is_ladder);
        let portable = settings.and_then(|settings| match_command(settings, visible));
        Ok(Self { line: Some(portable.unwrap_or(rerun.command)), lacks: rerun.lacks })
    }
}

/// Returns an `arena match` that needs no file, if the match is among built-in bots and begins at the first deal.
fn match_command(settings: &Settings, visible: VisibleMatch) -> Option<String> {
    let plan = visible.plan;
    let word = |&bot: &usize| match &settings.bots[bot].run {
        BotCommand::Builtin(name) if plan.first_deal == 1 => Some(format!("builtin:{name}")),
        _ => None,
    };
    let bots = shell_line(plan.bots.iter().map(word).collect::<Option<Vec<_>>>()?);
    let luck = if settings.luck_correction { "" } else { " --no-luck-correction" };
    let length = format!("--hands {} --tables {}", plan.hands(), settings.tables);
    Some(format!("arena match {bots} {length}{luck} {}", card_flags(&settings.game, visible)?))
}

fn dealing_command(game: &GameSettings, visible: VisibleMatch) -> Option<String> {
    let plan = visible.plan;
    let first_hand = plan.hand_number(1, plan.first_deal - 1);
    Some(format!(
        "arena replay --hand {first_hand} --seats {} {}",
        plan.bots.len(),
        card_flags(game, visible)?
    ))
}

fn card_flags(game: &GameSettings, visible: VisibleMatch) -> Option<String> {
    let duplicate = if visible.plan.legs == 1 { " --no-duplicate" } else { "" };
    Some(shell_line(["--game", &game_flag(game)?, "--seed", visible.seed()]) + duplicate)
}

/// Returns the value of `--game`: the preset's name, with whatever differs from the preset. A user's game or mix has
/// none, because it needs its file.
fn game_flag(game: &GameSettings) -> Option<String> {
    let entries = |game: &GameSettings| {
        [
            format!("stack: {}", game.stack),
            format!("blinds: [{}]", game.blinds.iter().join(",")),
            format!("straddle: {}", game.straddle),
            format!("ante: {}", game.ante),
            format!("big_blind_ante: {}", game.big_blind_ante),
            format!("betting: {:?}", game.betting),
            format!("cap: {}", game.cap),
            format!("draws: [{}]", game.draws.iter().join(",")),
            format!("quads_scoop: {}", game.quads_scoop),
            format!("muck: {}", game.muck),
            format!("open_pair_doubles: {}", game.open_pair_doubles),
        ]
    };
    if game.each_game().iter().any(|own| own.rules.is_some()) {
        return None;
    }
    let mut preset = GameSettings::new(Preset::named(&game.preset)?, game.seats);
    // A game without a cap has other betting, which already says so.
    preset.cap = if game.cap == 0 { 0 } else { preset.cap };
    let unchanged = entries(&preset);
    let changes = entries(game).into_iter().filter(|entry| !unchanged.contains(entry));
    let changes = changes.chain(dependent_amounts(game, &preset)).unique().join(", ");
    Some(if changes.is_empty() { preset.preset } else { format!("{{preset: {}, {changes}}}", game.preset) })
}

/// Returns the entries of the amounts that follow the others unless they are given. If any amount is changed, these
/// are needed even where they equal the preset's.
fn dependent_amounts(game: &GameSettings, preset: &GameSettings) -> Vec<String> {
    if game.stakes() == preset.stakes() && game.sizes() == preset.sizes() {
        return Vec::new();
    }
    let amounts = [
        ("ante", game.ante, preset.ante),
        ("button_blind", game.button_blind, preset.button_blind),
        ("bring_in", game.bring_in, preset.bring_in),
        ("small_bet", game.small_bet, preset.small_bet),
        ("big_bet", game.big_bet, preset.big_bet),
    ];
    let in_use = amounts.into_iter().filter(|&(_, own, usual)| own > 0 || usual > 0);
    in_use.map(|(key, own, _)| format!("{key}: {own}")).collect()
}
