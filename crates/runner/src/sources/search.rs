//! Finds the files that a bot is made of.
//!
//! The search begins at the bot's command and its variables, and follows what each file mentions. A bot may also find
//! files in ways that no text shows, so all that is in a folder of its own counts as well.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    fs,
    path::{Component, Path, PathBuf},
};

use aho_corasick::AhoCorasick;
use felt_arena_referee::settings::{BotCommand, BotSettings};
use path_clean::PathClean;

use super::{
    entry_hash::named_files,
    file_kind::{FileKind, is_skipped_folder, is_tool},
    listing::Listing,
    mentions::{self, Mention},
};
use crate::{launcher::BotLaunch, sandbox::real_path};

/// The most files and folders that are looked at for one bot.
const MAX_ENTRIES: usize = 20_000;
/// The most times that a word is looked for in a folder. Both grow with the sources, so their product needs a limit.
const MAX_LOOKUPS: usize = 500_000;
/// A longer source is generated, and its mentions are not followed.
const MAX_SOURCE_BYTES: u64 = 2 << 20;
/// A longer program is not searched for the names of files.
const MAX_PROGRAM_BYTES: u64 = 256 << 20;

/// `FoundFiles` are the result of a search. Their paths are absolute, or lead from the bot's folder.
#[derive(Default)]
pub(super) struct FoundFiles {
    pub files: BTreeMap<PathBuf, FileKind>,
    /// The folders in which a new file could change the result.
    pub folders: BTreeSet<PathBuf>,
    /// Whether the search ended at one of its limits.
    pub is_partial: bool,
}

struct Search<'a> {
    bot: &'a BotSettings,
    foreign: &'a [PathBuf],
    /// The real path of the bot's folder.
    home: PathBuf,
    /// The folders, beside that of the file itself, from which a mention may start.
    roots: Vec<PathBuf>,
    /// The files that are found and whose mentions have not been followed yet.
    unread: Vec<PathBuf>,
    /// The folders that have been listed.
    listings: HashMap<PathBuf, Listing>,
    /// The folders that have been added whole.
    added_folders: HashSet<PathBuf>,
    entries_seen: usize,
    lookups: usize,
    found: FoundFiles,
}

pub(super) fn find_files(bot: &BotSettings, launch: &BotLaunch) -> FoundFiles {
    let source = &launch.version_source;
    let mut search = Search {
        bot,
        foreign: &source.foreign,
        home: real_path(&Path::new(".").join(&bot.dir)),
        roots: vec![PathBuf::from(".")],
        unread: Vec::new(),
        listings: HashMap::new(),
        added_folders: HashSet::new(),
        entries_seen: 0,
        lookups: 0,
        found: FoundFiles::default(),
    };
    search.add_command(launch);
    for (name, _) in &source.files {
        search.add_path(Path::new(name).clean());
    }
    if source.has_own_folder {
        // Bots in folders side by side often share code that lies beside those folders.
        search.roots.push("..".into());
    }
    search.follow_mentions();

    let has_kind = |kind| search.found.files.values().any(|&found| found == kind);
    let has_program = has_kind(FileKind::Program);
    let has_script = has_kind(FileKind::Script);
    if source.has_own_folder {
        // A program that is built does not change when its source is edited.
        let is_built = has_program && bot.build.is_some();
        search.add_folder(Path::new("."), &|kind| !(is_built && kind == FileKind::CompilerInput));
    } else if !has_program && !has_script {
        // A command such as `cargo run` or `npm start` does not say which code it runs.
        search.add_folder(Path::new("."), &FileKind::is_code);
    }
    search.follow_mentions();
    search.found
}

impl Search<'_> {
    fn on_disk(&self, path: &Path) -> PathBuf {
        self.home.join(path)
    }

    fn add_command(&mut self, launch: &BotLaunch) {
        let words = self.bot.run.words();
        if let BotCommand::Program(words) = &self.bot.run
            && let Some(program) = words.first().filter(|program| !program.contains('/'))
        {
            self.add_installed_program(program);
        }
        for name in named_files(&self.bot.dir, words) {
            let path = Path::new(&name).clean();
            self.add_root(path.parent().unwrap_or(Path::new(".")).clean());
            self.add_file(path);
        }
        let values = launch.env.0.values().flatten().chain(self.bot.params.values());
        // The first word is a program on the PATH, unless it is a file.
        for text in values.chain(words.iter().skip(1)) {
            for mention in mentions::in_command(text) {
                self.follow(&mention, Path::new("."));
            }
        }
    }

    fn add_installed_program(&mut self, name: &str) {
        if let Ok(path) = which::which(name) {
            self.add_file(path);
        }
    }

    fn add_root(&mut self, folder: PathBuf) {
        if !self.roots.contains(&folder) && !is_tool(&folder) {
            self.roots.push(folder);
        }
    }

    fn add_path(&mut self, path: PathBuf) {
        if self.on_disk(&path).is_dir() {
            self.add_folder(&path, &|_| true);
        } else {
            self.add_file(path);
        }
    }

    fn add_file(&mut self, path: PathBuf) {
        let on_disk = self.on_disk(&path);
        if !self.found.files.contains_key(&path) && on_disk.is_file() && !is_tool(&on_disk) {
            let kind = FileKind::of(&on_disk);
            if kind != FileKind::ByProduct {
                self.found.files.insert(path.clone(), kind);
                self.unread.push(path);
            }
        }
    }

    /// Adds the wanted kinds of file in a folder and below it, but not what belongs to other bots.
    fn add_folder(&mut self, folder: &Path, is_wanted: &dyn Fn(FileKind) -> bool) {
        // Links may lead round in a circle.
        if !self.added_folders.insert(real_path(&self.on_disk(folder))) {
            return;
        }
        for path in self.list(folder).to_vec() {
            let on_disk = self.on_disk(&path);
            if !self.may_reach(&path) || self.is_foreign(&path) {
                continue;
            } else if on_disk.is_dir() {
                if !is_skipped_folder(&on_disk) && !self.holds_the_bot(&path) {
                    self.add_folder(&path, is_wanted);
                }
            } else if on_disk.is_file() && is_wanted(FileKind::of(&on_disk)) {
                self.add_file(path);
            }
        }
    }

    /// Returns the paths in a folder, in order.
    fn list(&mut self, folder: &Path) -> &[PathBuf] {
        if !self.listings.contains_key(folder) {
            let entries = fs::read_dir(self.on_disk(folder)).into_iter().flatten().flatten();
            let room = MAX_ENTRIES - self.entries_seen;
            let mut paths: Vec<PathBuf> =
                entries.take(room + 1).map(|entry| folder.join(entry.file_name()).clean()).collect();
            if paths.len() > room {
                // The system lists a folder in any order, so a part of one would differ from time to time.
                paths.clear();
                self.found.is_partial = true;
            }
            self.entries_seen += paths.len();
            self.found.folders.insert(folder.to_owned());
            self.listings.insert(folder.to_owned(), Listing::new(paths));
        }
        &self.listings[folder].paths
    }

    fn is_foreign(&self, path: &Path) -> bool {
        self.foreign.contains(&real_path(&self.on_disk(path)))
    }

    /// Returns whether a folder is the bot's own, or one above that.
    fn holds_the_bot(&self, folder: &Path) -> bool {
        self.home.starts_with(real_path(&self.on_disk(folder)))
    }

    /// Returns false for what a sandbox keeps from the bot.
    fn may_reach(&self, path: &Path) -> bool {
        self.bot.sandbox.as_ref().is_none_or(|sandbox| {
            let real = real_path(&self.on_disk(path));
            sandbox.readable.iter().chain([&self.home]).any(|shown| real.starts_with(shown))
        })
    }

    fn follow_mentions(&mut self) {
        while let Some(path) = self.unread.pop() {
            let source = || String::from_utf8_lossy(&self.read(&path, MAX_SOURCE_BYTES)).into_owned();
            let mentions = match self.found.files[&path] {
                FileKind::Script | FileKind::CompilerInput => mentions::in_source(&source()),
                FileKind::Shell => mentions::in_command(&source()),
                FileKind::Program | FileKind::Library if path.is_relative() => {
                    self.add_data_named_in(&path);
                    continue;
                }
                _ => continue,
            };
            let folder = path.parent().unwrap_or(Path::new(".")).clean();
            // A mention may make a folder a root, from which an earlier mention then leads somewhere.
            let mut roots_tried = 0;
            while roots_tried < self.roots.len() {
                roots_tried = self.roots.len();
                for mention in &mentions {
                    if self.lookups > MAX_LOOKUPS {
                        self.found.is_partial = true;
                        return;
                    }
                    self.follow(mention, &folder);
                }
            }
        }
    }

    /// Returns a file's bytes, or none if it is longer than `most` or cannot be read.
    fn read(&self, path: &Path, most: u64) -> Vec<u8> {
        let on_disk = self.on_disk(path);
        let fits = on_disk.metadata().is_ok_and(|file| (1..=most).contains(&file.len()));
        if fits { fs::read(on_disk).unwrap_or_default() } else { Vec::new() }
    }

    /// Adds the data files, in the bot's folder or one folder down, whose names are in a compiled program.
    fn add_data_named_in(&mut self, program: &Path) {
        let mut candidates = self.list(Path::new(".")).to_vec();
        for path in candidates.clone() {
            if self.on_disk(&path).is_dir()
                && !is_skipped_folder(&self.on_disk(&path))
                && !self.is_foreign(&path)
            {
                candidates.extend_from_slice(self.list(&path));
            }
        }
        candidates.retain(|path| {
            let on_disk = self.on_disk(path);
            let is_loaded = || matches!(FileKind::of(&on_disk), FileKind::Data | FileKind::Library);
            path.extension().is_some() && on_disk.is_file() && is_loaded() && !self.is_foreign(path)
        });
        let names = candidates.iter().map(|path| path.file_name().unwrap_or_default().as_encoded_bytes());
        let Some(names) = AhoCorasick::new(names).ok().filter(|_| !candidates.is_empty()) else { return };
        for name in names.find_overlapping_iter(&self.read(program, MAX_PROGRAM_BYTES)) {
            self.add_file(candidates[name.pattern().as_usize()].clone());
        }
    }

    /// Adds what a mention names, from the first folder in which it names anything.
    fn follow(&mut self, mention: &Mention, own_folder: &Path) {
        for start in [own_folder.to_owned()].into_iter().chain(self.roots.clone()) {
            self.lookups += 1;
            if self.listings.get(&start).is_some_and(|listing| listing.rules_out(&mention.text)) {
                continue;
            }
            let named = self.resolve(&mention.text, &start);
            if named.is_empty() {
                continue;
            }
            for path in named {
                self.add_mentioned(path, mention.is_explicit);
            }
            return;
        }
    }

    fn add_mentioned(&mut self, path: PathBuf, is_explicit: bool) {
        let on_disk = self.on_disk(&path);
        let is_foreign = self.is_foreign(&path);
        if !self.may_reach(&path) || is_tool(&on_disk) {
            return;
        }
        if !on_disk.is_dir() {
            // One bot may import another.
            if !is_foreign || (is_explicit && FileKind::of(&on_disk).is_code()) {
                self.add_file(path);
            }
        } else if !is_skipped_folder(&on_disk) {
            // A folder that is named may be put on the search path for modules.
            self.add_root(path.clone());
            let is_near_the_top = path.is_absolute() && path.components().count() <= 2;
            if !is_foreign && !is_near_the_top && !self.holds_the_bot(&path) {
                self.add_folder(&path, &|_| true);
            }
        }
    }

    /// Returns what a word names from the folder `start`, as a path or else as a module.
    fn resolve(&mut self, text: &str, start: &Path) -> Vec<PathBuf> {
        // In `$DIR/bot.py` the word begins with a slash, although the path is not absolute.
        for path in [start.join(text), start.join(text.trim_start_matches('/'))].map(|path| path.clean()) {
            if self.on_disk(&path).exists() && path != Path::new("/") {
                return self.with_modules_beside(path);
            }
        }
        if text.contains('/') {
            return self.modules_called(&start.join(text).clean());
        }
        self.resolve_module(text, start)
    }

    /// Returns a path that exists. If it is a folder, code of the same name may stand beside it, and comes with it.
    fn with_modules_beside(&mut self, path: PathBuf) -> Vec<PathBuf> {
        let is_named = matches!(path.components().next_back(), Some(Component::Normal(_)));
        let mut paths = match is_named && self.on_disk(&path).is_dir() {
            true => self.modules_called(&path),
            false => Vec::new(),
        };
        paths.push(path);
        paths
    }

    /// Resolves a name such as `..bots.tight`, in which each leading dot after the first goes one folder up.
    fn resolve_module(&mut self, text: &str, start: &Path) -> Vec<PathBuf> {
        let name = text.trim_start_matches('.');
        let mut folder = start.join("../".repeat((text.len() - name.len()).saturating_sub(1))).clean();
        let mut paths = Vec::new();
        let mut parts = name.split('.').filter(|part| !part.is_empty()).peekable();
        while let Some(part) = parts.next() {
            folder = folder.join(part).clean();
            paths.extend(self.modules_called(&folder));
            if !self.on_disk(&folder).is_dir() {
                break;
            } else if parts.peek().is_none() {
                paths.push(folder.clone());
            } else {
                paths.extend(self.modules_called(&folder.join("__init__")));
            }
        }
        paths
    }

    /// Returns the code that has this path, but for its extension: `x.js` may be written as `x`, and may mean `x.ts`.
    fn modules_called(&mut self, path: &Path) -> Vec<PathBuf> {
        let folder = path.parent().unwrap_or(Path::new(".")).clean();
        let on_disk = self.on_disk(&folder);
        if !on_disk.is_dir() || is_tool(&on_disk) || !self.may_reach(&folder) {
            return Vec::new();
        }
        let is_so_called =
            |other: &&PathBuf| other.file_prefix() == path.file_prefix() && other.extension().is_some();
        let mut named: Vec<PathBuf> = self.list(&folder).iter().filter(is_so_called).cloned().collect();
        named.retain(|other| self.on_disk(other).is_file() && FileKind::of(&self.on_disk(other)).is_code());
        named
    }
}
