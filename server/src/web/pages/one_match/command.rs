//! The command that a match's page shows. It gives the match's digest again, or else says what it lacks.

use felt_arena_referee::settings::{BotCommand, GameSettings, Settings};
use felt_arena_text::shell_line;

use crate::settings_file::game_changes;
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

/// Returns the value of `--game`. A user's game or mix has none, because it needs its file.
fn game_flag(game: &GameSettings) -> Option<String> {
    let changes = game_changes(game)?.join(", ");
    Some(if changes.is_empty() {
        game.preset.clone()
    } else {
        format!("{{preset: {}, {changes}}}", game.preset)
    })
}
