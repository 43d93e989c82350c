//! Sets up the runs that a host plays beside its ladder: events, challenges, and the trials of hand-ins.

use std::{path::Path, sync::Arc};

use felt_arena_referee::{
    plan::Plan,
    settings::{BotSettings, RunKind, Settings},
};
use felt_arena_runner::{
    launcher::LaunchSetup,
    scheduler::{HostedExtent, HostedPlay, RunStorage},
};
use felt_arena_store::{RunFolder, RunReader, SharedReader, WriterThread};

use crate::settings_file::draw_seed;

/// This built-in bot fills the other seats.
pub(super) const REFERENCE_BOT: &str = "tight";

/// Returns the settings of one match on the terms of a host's `ladder`, in which these bots have the first seats.
pub(super) fn unrated_match(ladder: &Settings, mut bots: Vec<BotSettings>, most_hands: u64) -> Settings {
    let reference_bots = (1..).map(|nth| BotSettings {
        name: format!("{REFERENCE_BOT}@{nth}"),
        ..BotSettings::builtin(REFERENCE_BOT)
    });
    bots.extend(reference_bots.take(ladder.game.seats - bots.len()));
    Settings {
        bots,
        seed: draw_seed(),
        hands: ladder.hands.min(most_hands),
        repetitions: 1,
        duplicate: ladder.duplicate.filter(|&duplicate| !duplicate),
        kind: RunKind::Single,
        ..ladder.clone()
    }
}

/// A `RunWriting` is the folder and the writer of a run that a host plays beside its ladder.
pub(super) struct RunWriting {
    pub folder: RunFolder,
    pub writer: WriterThread,
}

/// Opens a run in a folder, and returns what plays the part of it that is not stored yet.
pub(super) fn open_run(
    dir: &Path,
    settings: Settings,
    launch: Arc<LaunchSetup>,
    extent: HostedExtent,
) -> anyhow::Result<(RunWriting, HostedPlay)> {
    let folder = RunFolder::claim(Some(dir))?;
    let stored = if folder.is_new { Vec::new() } else { RunReader::open(dir)?.stored_matches()? };
    let plan = Plan::new(&settings, &stored);
    let (writer, store) = WriterThread::start(dir, &settings, &plan)?;
    let storage =
        RunStorage { store, reader: SharedReader::new(RunReader::open(dir)?), logs: folder.logs(1) };
    let play = HostedPlay { settings: Arc::new(settings), launch, plan, storage, extent };
    Ok((RunWriting { folder, writer }, play))
}
