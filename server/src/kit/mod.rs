//! The files that `arena new` and `arena proto` write. The build script embeds the templates of
//! `server/kit`, and the SDKs' sources.

mod project;

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use felt_arena_text::{InputError, printable_path};

pub use project::Language;

const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/kit.rs"));

/// `Files` holds the text of each file to write, by its path.
#[derive(Default)]
pub struct Files(BTreeMap<PathBuf, String>);

impl Files {
    pub fn protos() -> Self {
        let mut files = Self::default();
        files.add_folder("sdk/rust/proto/arena", "arena");
        files
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    fn add(&mut self, path: &str, text: impl Into<String>) {
        self.0.insert(path.into(), text.into());
    }

    fn take(&mut self, path: &str) -> String {
        self.0.remove(Path::new(path)).expect("the kit has this file")
    }

    fn rename(&mut self, from: &str, to: &str) {
        let text = self.take(from);
        self.add(to, text);
    }

    /// Adds an embedded folder. Cargo does not package a folder that holds a `Cargo.toml`, so such names end in
    /// `.in` in the kit.
    fn add_folder(&mut self, from: &str, to: &str) {
        for (path, text) in EMBEDDED {
            if let Ok(rest) = Path::new(path.trim_end_matches(".in")).strip_prefix(from) {
                self.0.insert(Path::new(to).join(rest), (*text).to_owned());
            }
        }
    }

    /// Writes the files into `dir`, or none of them if any would replace a different file. One that is already
    /// there with the same text is left alone.
    pub fn write_into(&self, dir: &Path) -> Result<(), InputError> {
        let wrong = |path: &Path, cause: String| {
            InputError(format!("{}: {cause}; give another folder", printable_path(path)))
        };
        let mut missing = Vec::new();
        for (path, text) in &self.0 {
            let path = dir.join(path);
            if path.symlink_metadata().is_err() {
                if let Some(file) = path.ancestors().find(|above| above.exists() && !above.is_dir()) {
                    return Err(wrong(file, "this is a file, where a folder is needed".to_owned()));
                }
                missing.push((path, text));
            } else if !path.is_file() || fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
                return Err(wrong(&path, "it is there already, and nothing is overwritten".to_owned()));
            }
        }
        missing.iter().try_for_each(|(path, text)| {
            let made = fs::create_dir_all(path.parent().unwrap_or(dir)).and_then(|()| File::create_new(path));
            made.and_then(|mut file| file.write_all(text.as_bytes()))
                .map_err(|error| wrong(path, format!("it cannot be written ({error})")))
        })
    }
}
