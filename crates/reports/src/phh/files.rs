//! Finds PHH files, and opens them.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use felt_arena_text::{InputError, printable_path};
use itertools::Either;
use walkdir::WalkDir;

use super::{HandText, Layout, Splitter};

/// The path that stands for standard input.
const STDIN: &str = "-";

/// Returns the PHH files under a folder, in order. The path of a file is returned as it is, whatever its name.
pub fn find_files(path: &Path) -> Result<Vec<PathBuf>, InputError> {
    let error =
        |path: &Path, cause: &str| InputError(format!("{}: {cause}; check the path", printable_path(path)));
    let unreadable = |path: &Path, cause: &io::Error| error(path, &format!("cannot be read ({cause})"));
    if path == STDIN || !fs::metadata(path).map_err(|cause| unreadable(path, &cause))?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let is_phh = |path: &Path| has_extension(path, "phh") || has_extension(path, "phhs");
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_phh(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            Err(failure) => match (failure.path().unwrap_or(path), failure.io_error()) {
                (folder, Some(cause)) if folder.is_dir() => return Err(unreadable(folder, cause)),
                // A broken link that is named like a hand history fails as one.
                (link, Some(_)) if is_phh(link) => files.push(link.into()),
                // Other broken links, and links to a folder above, hide no hands.
                _ => {}
            },
        }
    }
    if files.is_empty() {
        return Err(error(path, "this folder holds no .phh or .phhs file"));
    }
    // The walk gives broken links before all else in their folder.
    files.sort();
    Ok(files)
}

/// Returns a file's hands, each with the printable name of the file.
pub fn read_hands(path: &Path) -> impl Iterator<Item = (Arc<str>, HandText)> + use<> {
    let name: Arc<str> = if path == STDIN { "stdin".into() } else { printable_path(path).into() };
    let layout = if has_extension(path, "phhs") { Layout::Tables } else { Layout::TablesOrOneHand };
    let hands = match open(path) {
        Ok(source) => Either::Left(Splitter::new(source, layout)),
        Err(error) => Either::Right(std::iter::once(HandText::unreadable(1, &error))),
    };
    hands.map(move |hand| (name.clone(), hand))
}

fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == STDIN { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
