use std::path::{Path, PathBuf};

use felt_arena_engine::Preset;
use felt_arena_referee::{
    record::HandSource,
    settings::{BotSettings, FormatSettings, GameSettings, Settings},
};
use felt_arena_runner::{
    run::{Invocation, RunSetup},
    scheduler::{AfterPlay, RunningBots},
};

/// Plays a short match into the folder `out`, and returns its digest. `arena` is the path of that program.
pub fn play_match(arena: &Path, out: &Path) -> anyhow::Result<String> {
    felt_arena_runner::set_arena_program(arena)?;
    let game = GameSettings::new(Preset::named("holdem").expect("hold'em is a preset"), 2);
    let bots = vec![BotSettings::builtin("tight"), BotSettings::builtin("loose")];
    let settings = Settings { hands: 200, ..Settings::new(FormatSettings::Ladder, game, bots, "42") };

    let invocation = Invocation::begin(RunSetup::new(settings), Some(out))?;
    let plan = invocation.plan();
    let parallel_jobs = 2;
    let mut bots = RunningBots::new(parallel_jobs);
    // The last argument could stop play early, by returning.
    let playing =
        invocation.play(&plan, &mut bots, AfterPlay::StopBots, async |_store| std::future::pending().await);
    let run = tokio::runtime::Runtime::new()?.block_on(playing)?.map_err(|unfinished| unfinished.cause)?;
    run.digest()
}

fn main() -> anyhow::Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [arena, out] = &arguments[..] else { anyhow::bail!("usage: builtin_match ARENA FOLDER") };
    println!("{}", play_match(arena, out)?);
    Ok(())
}
