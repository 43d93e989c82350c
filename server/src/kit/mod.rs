//! What `arena new` and `arena proto` write. The templates and the SDKs' sources are embedded from `server/kit`.

mod project;

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use felt_arena_text::{InputError, printable};

pub use project::Language;

const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/kit.rs"));

/// Texts by their paths.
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

    /// Cargo packs no folder that holds a `Cargo.toml`, so such names end in `.in` here.
    fn add_folder(&mut self, from: &str, to: &str) {
        for (path, text) in EMBEDDED {
            if let Ok(rest) = Path::new(path.trim_end_matches(".in")).strip_prefix(from) {
                self.0.insert(Path::new(to).join(rest), (*text).to_owned());
            }
        }
    }

    /// Writes nothing if any would take the place of another file. One that is there already, the same, is left.
    pub fn write_into(&self, dir: &Path) -> Result<(), InputError> {
        let wrong = |path: &Path, cause: String| {
            InputError(format!("{}: {cause}; give another folder", printable(&path.to_string_lossy())))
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
