//! Works out which files near a bot belong to others, so that a change to one bot is not taken for a change to all.

use std::path::{Path, PathBuf};

use felt_arena_runner::{sandbox::real_path, sources::named_files};
use itertools::Itertools;

use super::bots::ResolvedBot;

/// A `Footprint` is a bot's folder and the files that its command names, as real paths.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Footprint {
    folder: PathBuf,
    files: Vec<PathBuf>,
}

impl Footprint {
    fn of(ResolvedBot { bot, .. }: &ResolvedBot) -> Option<Self> {
        let words = bot.run.words();
        let files = named_files(&bot.dir, words).into_iter().map(|name| real_path(&bot.dir.join(name)));
        (!words.is_empty()).then(|| Self { folder: real_path(&bot.dir), files: files.collect() })
    }
}

/// Tells each bot what is not its own. `folder` is that of the settings `file`, or the current one if there is none.
pub fn mark_foreign_files(entrants: &mut [ResolvedBot], folder: &Path, file: Option<&Path>) {
    let folder = real_path(folder);
    let footprints = entrants.iter().map(Footprint::of).collect_vec();
    let distinct = footprints.iter().flatten().unique().collect_vec();
    for (entrant, own) in entrants.iter_mut().zip(&footprints) {
        // A bot that is taken by its name has been told of its neighbours in its own file.
        let Some(own) = own.as_ref().filter(|_| entrant.keys.named_bot.is_none()) else { continue };
        let others = || distinct.iter().filter(|&&other| other != own);
        let folders = others().map(|other| &other.folder).filter(|&other| *other != own.folder);
        let files = others().flat_map(|other| &other.files).filter(|&other| !own.files.contains(other));
        let source = &mut entrant.launch.version_source;
        source.foreign = folders.chain(files).cloned().chain(file.map(real_path)).unique().collect();
        source.has_own_folder =
            !folder.starts_with(&own.folder) && others().all(|other| other.folder != own.folder);
    }
}
