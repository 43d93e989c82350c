//! Sorts the files and folders near a bot by what they can mean for its play.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use felt_arena_store::layout::{RUNS, holds_a_run, holds_shards};

const SCRIPTS: &[&str] =
    &["py", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "rb", "lua", "pl", "pm", "php", "r", "jl"];
const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh"];
const COMPILER_INPUTS: &[&str] = &[
    "rs", "go", "c", "h", "cc", "cpp", "cxx", "hpp", "java", "kt", "kts", "scala", "clj", "cs", "fs", "hs",
    "ml", "swift", "zig", "nim", "d", "dart", "ex", "exs", "erl", "pyx", "lisp", "scm", "rkt", "tcl",
    "groovy",
];
const LIBRARIES: &[&str] = &["class", "so", "dylib", "dll", "node", "wasm", "beam"];
const ARCHIVES: &[&str] = &["jar", "pyz"];
const BY_PRODUCTS: &[&str] = &["log", "out", "err", "tmp", "bak", "pid", "pyc", "o", "md", "phh", "phhs"];

/// These folders hold installed packages or the leftovers of a build, and are far larger than any bot.
const PACKAGE_FOLDERS: &[&str] = &["node_modules", "site-packages", "target"];
/// These programs run a bot and are no part of it. Each stands for its versions too, as `python` does for `python3.11`.
const INTERPRETERS: &[&str] = &[
    "python", "pypy", "uv", "poetry", "pipenv", "conda", "node", "npm", "npx", "pnpm", "yarn", "tsx", "deno",
    "bun", "java", "mvn", "gradle", "cargo", "go", "dotnet", "make", "ruby", "perl", "php", "lua", "julia",
    "Rscript", "sh", "bash", "zsh", "arena",
];
const SYSTEM_FOLDERS: &[&str] =
    &["/bin", "/sbin", "/lib", "/usr/bin", "/usr/sbin", "/usr/lib", "/etc", "/dev", "/proc", "/sys"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    /// Code that names what it imports.
    Script,
    Shell,
    /// Code that a compiler reads. It may use its neighbours without naming them.
    CompilerInput,
    /// Compiled code that needs other files to run.
    Library,
    /// A compiled program that is complete by itself.
    Program,
    /// Anything else that a bot might read, such as a model or a table of ranges.
    Data,
    /// A log, a cache or a note, which has no bearing on play.
    ByProduct,
}

impl FileKind {
    pub fn of(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_among = |extensions: &[&str]| extensions.contains(&extension.as_str());
        let is_executable = path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0);
        if is_among(SCRIPTS) {
            Self::Script
        } else if is_among(SHELLS) {
            Self::Shell
        } else if is_among(COMPILER_INPUTS) {
            Self::CompilerInput
        } else if is_among(LIBRARIES) {
            Self::Library
        } else if is_among(ARCHIVES) {
            Self::Program
        } else if is_executable && let Some(kind) = Self::of_executable(path) {
            kind
        } else if is_among(BY_PRODUCTS)
            || name.starts_with('.')
            || name.ends_with('~')
            || name.contains("cache")
        {
            Self::ByProduct
        } else {
            Self::Data
        }
    }

    /// Goes by the file's first line, since some file systems call every file executable.
    fn of_executable(path: &Path) -> Option<Self> {
        const ELF: &[u8] = b"\x7fELF";
        const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";
        let mut line = Vec::new();
        BufReader::new(File::open(path).ok()?.take(256)).read_until(b'\n', &mut line).ok()?;
        if line.starts_with(b"#!") {
            let line = String::from_utf8_lossy(&line);
            let is_shell = line.trim().split(['/', ' ']).any(|word| SHELLS.contains(&word));
            return Some(if is_shell { Self::Shell } else { Self::Script });
        }
        (line.starts_with(ELF) || line.starts_with(MACH_O)).then_some(Self::Program)
    }

    pub fn is_code(self) -> bool {
        !matches!(self, Self::Data | Self::ByProduct)
    }
}

/// Returns whether a folder is hidden, or holds packages, a cache, or what `arena` itself wrote.
pub(super) fn is_skipped_folder(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_python_environment = ["pyvenv.cfg", "conda-meta"].iter().any(|mark| path.join(mark).exists());
    let is_report = path.join("assets/arena.js").is_file();
    name.starts_with('.')
        || name.contains("cache")
        || name == RUNS
        || PACKAGE_FOLDERS.contains(&name.as_str())
        || is_python_environment
        || is_report
        || holds_a_run(path)
        || holds_shards(path)
}

/// Returns whether a path is of an interpreter or of the operating system, whose updates are no new version of a bot.
pub(super) fn is_tool(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    (INTERPRETERS.contains(&stem) && path.is_file())
        || SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
        || path.ancestors().any(is_python_library)
}

/// Returns whether a folder holds Python's own modules, as `lib/python3.12` does wherever Python is installed.
fn is_python_library(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("python3.") && folder.join("os.py").is_file()
}
