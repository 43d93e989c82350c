//! What a folder holds, in a form that rules out most mentions without a look at the disk.

use std::{collections::HashSet, path::PathBuf};

/// A `Listing` has the paths in one folder. It is empty if the folder could not be listed whole.
pub(super) struct Listing {
    /// The paths, in order.
    pub paths: Vec<PathBuf>,
    stems: HashSet<String>,
}

impl Listing {
    pub fn new(mut paths: Vec<PathBuf>) -> Self {
        paths.sort();
        let names = paths.iter().filter_map(|path| path.file_name());
        let stems = names.map(|name| stem_of(&name.to_string_lossy())).collect();
        Self { paths, stems }
    }

    /// Returns true only if the text surely names nothing from this folder, as a path or as a module.
    pub fn rules_out(&self, text: &str) -> bool {
        let stem = stem_of(text);
        let may_leave_folder = stem.is_empty() || text.contains("..");
        // Some file systems take two spellings of an accented letter for the same name.
        let has_one_spelling = stem.is_ascii();
        !self.paths.is_empty() && !may_leave_folder && has_one_spelling && !self.stems.contains(&stem)
    }
}

/// Returns what stands before the first dot or slash. It is in lower case, since some file systems ignore case.
fn stem_of(text: &str) -> String {
    text.split(['.', '/']).next().unwrap_or_default().to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_text_that_can_lead_nowhere_is_ruled_out() {
        let listing = Listing::new(["bot/Ranges.ts", "bot/lib", "bot/.env"].map(PathBuf::from).into());
        for text in ["fold", "range", "numpy.random", "data/weights.npz", "Ranges and more"] {
            assert!(listing.rules_out(text), "{text}");
        }
        for text in ["ranges", "Ranges.js", "lib.cards", "lib/cards.py", ".env", "/opt/x", "x/../lib", "café"]
        {
            assert!(!listing.rules_out(text), "{text}");
        }
        assert!(!Listing::new(Vec::new()).rules_out("fold"));
    }
}
