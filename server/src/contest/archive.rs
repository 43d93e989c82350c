//! Reads a zip as students make them, and a folder as `arena submit` finds it.

use std::{
    collections::{BTreeMap, HashSet},
    fs::File,
    io::{BufReader, Read},
    path::Path,
};

use felt_arena_text::{grouped, quoted};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;
use zip::{ZipArchive, result::ZipError};

use super::Refusal;
use crate::limits::{ARCHIVE_BYTES, HAND_IN_FILES, PATH_BYTES, UNPACKED_BYTES};

/// `Files` hold the bytes of each file by its path, whose parts are joined by slashes.
pub(super) type Files = BTreeMap<String, Vec<u8>>;

/// A file or folder with one of these names is left out, since a tool made it or it is private.
const LEFT_OUT: [&str; 12] = [
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    ".env",
    ".venv",
    "node_modules",
    "__pycache__",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
];
/// A folder with the first name is left out too, if a file with the second lies beside it.
const LEFT_OUT_BESIDE: [(&str, &str); 2] = [("target", "Cargo.toml"), ("runs", "arena.yaml")];

/// Returns whether a file or folder is left out, with all that is in it. `exists` says whether there is a file at a path.
fn is_left_out(path: &str, exists: impl Fn(&str) -> bool) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let folder = &path[..path.len() - name.len()];
    LEFT_OUT.contains(&name)
        || name.starts_with("._")
        || name.ends_with(".tsbuildinfo")
        || exists(&format!("{path}/pyvenv.cfg"))
        || LEFT_OUT_BESIDE
            .iter()
            .any(|&(output, beside)| name == output && exists(&format!("{folder}{beside}")))
}

/// Returns the folders above a path, the outermost first.
pub(super) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}

/// A `Collector` gathers files within the limits.
#[derive(Default)]
struct Collector {
    files: Files,
    bytes: u64,
}

impl Collector {
    /// The size that a zip states may be false, so the limit is on what is read.
    fn add(&mut self, path: &str, content: impl Read) -> Result<(), Refusal> {
        let name = quoted(path);
        if path.len() > PATH_BYTES {
            return Err(Refusal(format!("the path {name} is longer than {PATH_BYTES} bytes; shorten it")));
        } else if self.files.len() == HAND_IN_FILES {
            let most = grouped(HAND_IN_FILES as u64);
            return Err(Refusal(format!(
                "there are more than {most} files; leave out what the bot does not need"
            )));
        }
        let mut bytes = Vec::new();
        let read = content.take(UNPACKED_BYTES - self.bytes + 1).read_to_end(&mut bytes);
        self.bytes += read
            .map_err(|error| Refusal(format!("{name} cannot be read ({error}); make the zip again")))?
            as u64;
        if self.bytes > UNPACKED_BYTES {
            let most = UNPACKED_BYTES >> 20;
            return Err(Refusal(format!(
                "with {name} the files take more than {most} MiB; leave out what the bot does not need"
            )));
        }
        match self.files.insert(path.to_owned(), bytes) {
            Some(_) => Err(Refusal(format!("{name} is there twice; make the zip again"))),
            None => Ok(()),
        }
    }
}

/// Refuses a zip of this many bytes if it is too large to be handed in.
pub fn check_zip_size(bytes: u64) -> Result<(), Refusal> {
    if bytes > ARCHIVE_BYTES {
        let cause = format!("the zip is larger than {} MiB", ARCHIVE_BYTES >> 20);
        return Err(Refusal(format!("{cause}; leave out what the bot does not need")));
    }
    Ok(())
}

fn refuse_link(path: &str) -> Refusal {
    Refusal(format!("{} is a link; put the file itself in its place", quoted(path)))
}

pub(super) fn read_zip(zip: File) -> Result<Files, Refusal> {
    let unreadable = |error: ZipError| {
        Refusal(format!("this is not a zip that can be read ({error}); make a plain zip, with no password"))
    };
    let mut archive = ZipArchive::new(BufReader::new(zip)).map_err(unreadable)?;
    let paths: Vec<String> = archive.file_names_raw().map(path_of).collect::<Result<_, _>>()?;
    let all: HashSet<&str> = paths.iter().map(String::as_str).collect();
    let mut collector = Collector::default();
    for (index, path) in paths.iter().enumerate() {
        let is_wanted = || {
            !folders_above(path)
                .chain([path.as_str()])
                .any(|part| is_left_out(part, |path| all.contains(path)))
        };
        let entry = archive.by_index_data(index).map_err(unreadable)?;
        if path.is_empty() || entry.is_dir() || !is_wanted() {
            continue;
        } else if entry.is_symlink() {
            return Err(refuse_link(path));
        }
        collector.add(path, archive.by_index(index).map_err(unreadable)?)?;
    }
    Ok(collector.files)
}

/// Returns the path that a name in a zip stands for.
///
/// Korean Windows writes names in its own code page, and says nothing of it. A Mac splits each syllable into its
/// letters, so a program that asks for the file by its usual name would not find it.
fn path_of(raw_name: &[u8]) -> Result<String, Refusal> {
    let name = str::from_utf8(raw_name).map_or_else(|_| encoding_rs::EUC_KR.decode(raw_name).0, Into::into);
    let name: String = name.nfc().collect();
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if name.starts_with(['/', '\\'])
        || parts.contains(&"..")
        || parts.first().is_some_and(|first| first.ends_with(':'))
    {
        return Err(Refusal(format!(
            "{} leads out of the bot's folder; zip the folder itself",
            quoted(&name)
        )));
    } else if name.contains('\0') || parts.len() > PATH_BYTES {
        return Err(Refusal(format!("{} cannot be the path of a file; rename it", quoted(&name))));
    }
    Ok(parts.join("/"))
}

pub(super) fn read_folder(dir: &Path) -> Result<Files, Refusal> {
    let path_in_folder = |path: &Path| path.strip_prefix(dir).unwrap_or(path).to_string_lossy().into_owned();
    let is_wanted = |entry: &walkdir::DirEntry| {
        !is_left_out(&path_in_folder(entry.path()), |path| dir.join(path).is_file())
    };
    let unreadable =
        |error: &dyn std::error::Error| Refusal(format!("a file cannot be read ({error}); check its rights"));
    let mut collector = Collector::default();
    for entry in WalkDir::new(dir).min_depth(1).into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| unreadable(&error))?;
        let path = path_in_folder(entry.path());
        if entry.path_is_symlink() {
            return Err(refuse_link(&path));
        } else if entry.file_type().is_file() {
            collector.add(&path, File::open(entry.path()).map_err(|error| unreadable(&error))?)?;
        }
    }
    Ok(collector.files)
}
