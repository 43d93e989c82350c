//! Looks for the cause of a failed start or build in the scripts that its command runs.
//!
//! A script that was saved on Windows fails with errors such as "not found" for a file that is there. The commands are
//! read only roughly, which is enough to tell a script that a shell or the kernel reads from one that Python does.

use std::{
    collections::HashSet,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use felt_arena_referee::settings::BotSettings;
use felt_arena_text::{printable, quoted, shell_line};

const SHELLS: [&str; 8] = ["sh", "bash", "dash", "ash", "ksh", "zsh", ".", "source"];
/// These words come before the program that a command runs.
const PREFIXES: [&str; 12] =
    ["exec", "env", "command", "nice", "nohup", "time", "timeout", "stdbuf", "if", "then", "else", "do"];
/// At most this many files are read, and this many bytes of each.
const MAX_SCRIPTS: usize = 16;
const MAX_BYTES: u64 = 64 << 10;
const UTF_8_BOM: &[u8] = b"\xef\xbb\xbf";
const UTF_16_BOMS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];

/// Returns a line for each flaw in the scripts that these commands of a bot run. Each line begins with a line break.
pub(super) fn flaws<'a>(bot: &BotSettings, commands: impl IntoIterator<Item = &'a [String]>) -> String {
    let mut search = Search { bot, visited: HashSet::new(), flaws: String::new() };
    for words in commands {
        search.command(&words.iter().map(String::as_str).collect::<Vec<_>>(), &bot.dir);
    }
    search.flaws
}

/// A `Reader` is what reads a script first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader {
    /// The script is run as a program, so the kernel reads its `#!` line.
    Kernel,
    Shell,
}

struct Search<'a> {
    bot: &'a BotSettings,
    visited: HashSet<PathBuf>,
    flaws: String,
}

impl Search<'_> {
    /// Follows one command, which runs in the folder `dir`.
    fn command(&mut self, words: &[&str], dir: &Path) {
        let is_prefix = |word: &str| {
            let is_option = word.starts_with(|first: char| first == '-' || first.is_ascii_digit());
            PREFIXES.contains(&file_name(word)) || is_option || word.contains('=')
        };
        let Some(start) = words.iter().position(|word| !is_prefix(word)) else { return };
        let program = words[start];
        let arguments = &words[start + 1..];
        if !SHELLS.contains(&file_name(program)) {
            return self.script(program, dir, Reader::Kernel);
        }
        let Some(first) = arguments.iter().position(|word| !word.starts_with('-')) else { return };
        if arguments[..first].iter().any(|option| !option.starts_with("--") && option.ends_with('c')) {
            self.shell_text(arguments[first], dir);
        } else {
            self.script(arguments[first], dir, Reader::Shell);
        }
    }

    /// Follows each command in a shell's text.
    fn shell_text(&mut self, text: &str, dir: &Path) {
        let mut dir = dir.to_owned();
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        for command in lines.flat_map(|line| line.split([';', '&', '|'])) {
            let words = shell_words::split(command.trim_matches(['(', ')', ' '])).unwrap_or_default();
            match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                // A folder that is worked out, as by `dirname`, is most often the one that the script started in.
                ["cd", folder] if dir.join(folder).is_dir() => dir.push(folder),
                ref words => self.command(words, &dir),
            }
        }
    }

    /// Checks the file with this name, and follows its commands if it is a shell script.
    fn script(&mut self, name: &str, dir: &Path, reader: Reader) {
        let Some(bytes) = self.read(name, dir, reader) else { return };
        let text = String::from_utf8_lossy(bytes.strip_prefix(UTF_8_BOM).unwrap_or(&bytes));
        let shebang = text.strip_prefix("#!").and_then(|rest| rest.split('\n').next());
        let is_utf_16 = UTF_16_BOMS.iter().any(|bom| bytes.starts_with(bom));
        let is_shell_script = reader == Reader::Shell
            || match shebang {
                Some(line) => line.split_whitespace().any(|word| SHELLS.contains(&file_name(word))),
                // Text with no `#!` line is given to a shell.
                None => !bytes.contains(&0),
            };

        let name_in_sentence = quoted(name);
        let name_in_command = printable(&shell_line([name]));
        if is_utf_16 || bytes.starts_with(UTF_8_BOM) {
            self.flaws += &format!(
                "\n  {name_in_sentence} begins with a byte order mark (BOM), which spoils its first line; save it \
                 as UTF-8 without a BOM."
            );
        }
        if shebang.is_some_and(|line| line.ends_with('\r')) || (is_shell_script && text.contains("\r\n")) {
            self.flaws += &format!(
                "\n  {name_in_sentence} has Windows line ends (CRLF), so the last word of each line ends in a \
                 carriage return; save it with Unix line ends (LF), or run `dos2unix {name_in_command}`."
            );
        }
        if is_shell_script {
            self.shell_text(&text, dir);
        }
    }

    /// Returns the beginning of a file that has not been read yet.
    fn read(&mut self, name: &str, dir: &Path, reader: Reader) -> Option<Vec<u8>> {
        let path = if reader == Reader::Shell || name.contains('/') {
            dir.join(name)
        } else {
            std::env::split_paths(&std::env::var_os("PATH")?)
                .map(|bin| bin.join(name))
                .find(|path| path.is_file())?
        };
        let path = path.canonicalize().ok().filter(|path| path.is_file())?;
        // A bot that is not trusted must learn nothing of the files outside its folder.
        let is_allowed = self.bot.sandbox.is_none() || path.starts_with(self.bot.dir.canonicalize().ok()?);
        if !is_allowed || self.visited.len() >= MAX_SCRIPTS || self.visited.contains(&path) {
            return None;
        }
        let mut bytes = Vec::new();
        File::open(&path).ok()?.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
        // Compiled programs, such as `echo`, do not count towards the limit.
        if bytes.starts_with(b"\x7fELF") {
            return None;
        }
        self.visited.insert(path);
        Some(bytes)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
