//! Finds the source of an MIT bot's skeleton in its folder. The bot chooses what is there, so no link is followed.

use std::{
    collections::BTreeMap,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use felt_arena_legacy::mit::skeleton::{Skeleton, SourceFile};
use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

/// In each language, the skeleton's files are somewhere below a folder with this name.
const SKELETON_FOLDER: &str = "skeleton";
const SOURCE_EXTENSIONS: [&str; 6] = ["py", "java", "h", "hpp", "cpp", "cc"];
/// These hold libraries and what a build has made.
const SKIPPED_FOLDERS: [&str; 5] = ["build", "node_modules", "runs", "site-packages", "venv"];
/// The search is bounded by these. MIT's own skeletons have about twenty small files, at most six folders deep.
const MAX_DEPTH: usize = 7;
const MAX_ENTRIES: usize = 2000;
const MAX_FILES: usize = 100;
const MAX_FILE_BYTES: u64 = 256 << 10;

/// Reads the skeleton of the bot that these `words` run in `dir`. Nothing is known of a bot whose folder has several
/// skeletons that disagree. Of one that has none, only the constants in the files that its command names are known.
pub fn read_skeleton(dir: &Path, words: &[String]) -> Skeleton {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || SKIPPED_FOLDERS.contains(&&*name))
    };
    let entries = WalkDir::new(Path::new(".").join(dir)).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(is_searched).take(MAX_ENTRIES).flatten();

    let mut skeletons: BTreeMap<PathBuf, Vec<SourceFile>> = BTreeMap::new();
    let mut named_files = Vec::new();
    let mut files_left = MAX_FILES;
    for entry in entries.filter(is_source) {
        let own_path: PathBuf = entry.path().iter().tail(entry.depth()).collect();
        let files = match own_path.ancestors().filter(|folder| folder.ends_with(SKELETON_FOLDER)).last() {
            _ if files_left == 0 => break,
            Some(folder) => skeletons.entry(folder.to_owned()).or_default(),
            None if words.iter().any(|word| Path::new(word.trim_start_matches("./")) == own_path) => {
                &mut named_files
            }
            None => continue,
        };
        files_left -= 1;
        files.extend(read_source(entry.path(), &own_path));
    }
    match skeletons.values().map(|files| Skeleton::read(files)).collect_vec()[..] {
        [] => Skeleton::read_constants(&named_files),
        [ref first, ref others @ ..] if others.iter().all(|other| other.agrees_with(first)) => first.clone(),
        _ => Skeleton::default(),
    }
}

fn is_source(entry: &DirEntry) -> bool {
    let extension = entry.path().extension().and_then(|extension| extension.to_str());
    entry.file_type().is_file() && extension.is_some_and(|extension| SOURCE_EXTENSIONS.contains(&extension))
}

fn read_source(path: &Path, own_path: &Path) -> Option<SourceFile> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    Some(SourceFile { path: own_path.to_string_lossy().into_owned(), text })
}
