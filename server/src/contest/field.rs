//! Writes the bots that teams have handed in as an ordinary ladder, which needs nothing of the host's folder.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, ensure};
use felt_arena_referee::settings::{BotCommand, GameSettings, SandboxSettings, Settings};
use felt_arena_text::quoted;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Contest, HandIn, Snapshot};
use crate::{
    limits::STEP_TIME,
    settings_file::{DEFAULT_FILE, SettingsInput, game_changes},
};

const GAME_FILE: &str = "game.yaml";
const BUILD_SCRIPT: &str = "arena-build.sh";

/// Writes the field into a new folder, under the host's `settings`, and returns the number of bots.
pub fn write_field(contest: &Contest, settings: &Settings, out: &Path) -> anyhow::Result<usize> {
    let hand_ins = contest.current_hand_ins()?;
    fs::create_dir_all(out.join("packages"))?;
    let entries: Vec<Value> =
        hand_ins.iter().map(|hand_in| write_bot(contest, hand_in, out)).try_collect()?;
    let time =
        |time: Option<_>| time.map_or("off".to_owned(), |time| humantime::format_duration(time).to_string());
    let mut lines = vec![
        "# The seed is left out, so that each run draws a new secret one.".to_owned(),
        format!("game: {}", write_game(&settings.game, out)?),
        format!("hands: {}", settings.hands),
        format!("tables: {}", settings.tables),
        format!("decision_time: {}", time(settings.clock.decision_time)),
        format!("time_bank: {}", time(Some(settings.clock.time_bank))),
        format!("time_budget: {}", time(settings.clock.time_budget)),
        format!("max_batch: {}", settings.clock.max_batch),
        format!("luck_correction: {}", settings.luck_correction),
        "duplicate: true\non_crash: restart\nsandbox: true".to_owned(),
    ];
    let handed_in =
        settings.bots.iter().filter(|bot| bot.retired_from.is_none() && contest.is_handed_in(bot));
    lines.extend(handed_in.filter_map(|bot| bot.sandbox.as_ref()).next().map(sandbox_keys));
    // JSON is YAML too, and keeps any name as text.
    lines.push(format!("bots:\n{}", entries.iter().map(|entry| format!("  - {entry}\n")).join("")));
    let file = out.join(DEFAULT_FILE);
    fs::write(&file, lines.join("\n"))?;

    if !SettingsInput::from_file(&file)?.resolve_game().is_ok_and(|game| game == settings.game) {
        tracing::warn!(
            "the host's game could not be written in full; copy its `game` into the new {DEFAULT_FILE}"
        );
    }
    Ok(entries.len())
}

fn sandbox_keys(
    &SandboxSettings { max_memory, max_processes, max_cpu, max_disk, .. }: &SandboxSettings,
) -> String {
    let [memory, disk] = [max_memory, max_disk].map(|bytes| bytes >> 20);
    format!(
        "max_memory: {memory}MiB\nmax_processes: {max_processes}\nmax_cpu: {max_cpu}%\nmax_disk: {disk}MiB"
    )
}

/// Returns the value of `game`, and writes the game's file if it is the host's own.
fn write_game(game: &GameSettings, out: &Path) -> anyhow::Result<String> {
    let mut entries = vec![format!("preset: {}", json!(game.preset)), format!("seats: {}", game.seats)];
    if let Value::String(rules) = serde_json::to_value(game.rules)? {
        fs::write(out.join(GAME_FILE), rules)?;
        entries[0] = format!("preset: {GAME_FILE}");
        entries.push(format!("stack: {}", game.stack));
    }
    entries.extend(game_changes(game).unwrap_or_default());
    Ok(format!("{{{}}}", entries.join(", ")))
}

/// Writes a team's snapshot and its packages, and returns its entry.
fn write_bot(contest: &Contest, hand_in: &HandIn, out: &Path) -> anyhow::Result<Value> {
    let unbuilt =
        || format!("the bot of {} is not built; serve this folder until it is", quoted(&hand_in.team));
    let recipe = contest.recipe_of(&hand_in.snapshot).with_context(unbuilt)?;
    let plain_name: String = hand_in.team.chars().filter(char::is_ascii_alphanumeric).collect();
    let dir = format!("bots/{}-{plain_name}", hand_in.number);
    Snapshot::load(&contest.dir, &hand_in.snapshot)?.unpack(&out.join(&dir))?;
    fs::write(out.join(&dir).join(BUILD_SCRIPT), &recipe.script)?;
    for packages in recipe.packages.iter().filter(|packages| !out.join(packages).exists()) {
        let copied = Command::new("cp")
            .arg("-RPp")
            .arg(contest.dir.join(packages))
            .arg(out.join(packages))
            .status()?;
        ensure!(copied.success(), "the packages of {} cannot be copied", quoted(&hand_in.team));
    }
    let mut entry = json!({
        "name": hand_in.team,
        "version": hand_in.version(),
        "dir": dir,
        "build": ["sh", BUILD_SCRIPT],
        "build_time": humantime::format_duration(STEP_TIME).to_string(),
        "run": recipe.run.words(),
        "readable": recipe.packages,
    });
    if let BotCommand::Adapted(adapted) = &recipe.run {
        entry["protocol"] = adapted.protocol.name().into();
    }
    Ok(entry)
}
