//! Picks out of a text the words that may name a file, a folder or a module.
//!
//! No language is parsed. A word that names nothing costs little, whereas a file that is missed would let an old
//! result stand, so these functions take too much rather than too little.

use std::collections::BTreeSet;

const QUOTES: [char; 3] = ['"', '\'', '`'];
const MAX_PATH_BYTES: usize = 4096;

/// A `Mention` is a word that may name something on the disk.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mention {
    pub text: String,
    /// Whether the word is plainly a path or an import. Another, such as "fold", may match a file by chance.
    pub is_explicit: bool,
}

/// Returns the mentions in a command, a shell script or a variable, where any word may be one.
pub(super) fn in_command(text: &str) -> BTreeSet<Mention> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let texts = code.flat_map(|line| words(line).chain(quoted_texts(line)).chain([line]));
    texts.filter_map(|text| mention(text, true)).collect()
}

/// Returns the mentions in a program's source: what it imports, and the texts that it has in quotes.
pub(super) fn in_source(source: &str) -> BTreeSet<Mention> {
    let mut mentions = BTreeSet::new();
    for line in source.replace("\\\n", " ").replace("\\\r\n", " ").split(['\n', '\r']) {
        let imported = line.split([';', ':']).flat_map(imported_modules);
        mentions.extend(imported.filter_map(|module| mention(module, true)));
        let is_import = line.contains("import") || line.contains("require");
        for text in quoted_texts(line) {
            let paths = words(text).filter(|word| is_path(word));
            mentions.extend(paths.chain([text]).filter_map(|text| mention(text, is_import || is_path(text))));
        }
    }
    mentions
}

/// Returns the modules of a statement that imports without quotes, as Python's do.
fn imported_modules(statement: &str) -> Vec<&str> {
    let words: Vec<&str> = words(statement.split('#').next().unwrap_or_default()).collect();
    match words[..] {
        _ if statement.contains(QUOTES) => Vec::new(),
        // The names that follow are modules only if they come from a package, which is then watched whole.
        ["from", module, "import", ..] => vec![module],
        ["import" | "use", ..] => words[1..].to_vec(),
        _ => Vec::new(),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !(letter.is_alphanumeric() || "_-./".contains(letter)))
        .filter(|word| !word.is_empty())
}

/// Returns what stands between any two quotes. One apostrophe would swap the inside and the outside, so both are taken.
fn quoted_texts(line: &str) -> impl Iterator<Item = &str> {
    let mut parts = line.split(QUOTES);
    parts.next();
    parts.next_back();
    parts
}

fn is_path(text: &str) -> bool {
    text.contains(['.', '/'])
}

fn mention(text: &str, is_explicit: bool) -> Option<Mention> {
    (1..MAX_PATH_BYTES).contains(&text.len()).then(|| Mention { text: text.to_owned(), is_explicit })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explicit(source: &str) -> Vec<String> {
        in_source(source).into_iter().filter(|found| found.is_explicit).map(|found| found.text).collect()
    }

    #[test]
    fn imports_are_found_as_people_write_them() {
        assert_eq!(explicit("\u{feff}import a, b.c  # and d\r\n"), ["a", "b.c"]);
        assert_eq!(explicit("if fast: import a; import \\\n b"), ["a", "b"]);
        assert_eq!(explicit("    from .ranges import fold, call"), [".ranges"]);
        assert_eq!(explicit("import { fold } from './lib/x.js'"), ["./lib/x.js"]);
        assert_eq!(explicit("importlib.import_module('a')"), ["a"]);
    }

    #[test]
    fn a_plain_word_in_quotes_is_not_explicit_and_one_outside_is_no_mention() {
        let mentions = in_source("return strategy(\"fold\")");
        assert_eq!(Vec::from_iter(mentions), [Mention { text: "fold".into(), is_explicit: false }]);
        assert!(explicit("x = load(\"it's\", 'my weights.json')").contains(&"my weights.json".to_owned()));
    }
}
