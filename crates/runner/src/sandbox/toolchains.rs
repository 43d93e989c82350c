//! Finds the interpreters and compilers that live outside `/usr`, as those of pyenv, nvm, rustup and a venv do.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use felt_arena_text::read_text;

use super::{SandboxSpec, passes_through};

/// The toolchains of these programs are shown to every bot that has a folder.
const KNOWN_PROGRAMS: [&str; 9] =
    ["python3", "python", "node", "npm", "java", "cargo", "go", "ruby", "julia"];
/// A toolchain needs these folders beside its `bin`. The others there may hold anything, as `~/.cargo` does a password.
const COMMON_PARTS: [&str; 4] = ["lib", "lib64", "libexec", "include"];
/// A venv, pyenv, Java and Go need more. Where the first path of a list exists, the whole list is shown.
const SPECIAL_PARTS: [&[&str]; 4] = [
    &["pyvenv.cfg"],
    &["pyenv.d", "plugins", "version", "versions"],
    &["bin/java", "conf", "release"],
    &["bin/gofmt", "go.env", "pkg", "src"],
];

/// Returns the paths of the bot's toolchains, some of which do not exist. No link in the bot's folder is followed,
/// since it could lead anywhere.
pub(super) fn needed_paths(spec: &SandboxSpec) -> Vec<PathBuf> {
    let Some(bot_folder) = &spec.bot_folder else { return Vec::new() };
    let search_path = spec.env.iter().rfind(|(name, _)| name == "PATH").map(|(_, value)| value);
    let bins: Vec<_> =
        search_path.into_iter().flat_map(env::split_paths).filter(|bin| bin.is_absolute()).collect();
    let mut paths = Vec::from_iter(rustup_home());
    paths.extend(base_python(&bot_folder.join(".venv"), spec).unwrap_or_default());
    for name in KNOWN_PROGRAMS.into_iter().chain(spec.programs.iter().map(String::as_str)) {
        let is_path = name.contains('/');
        let search = || bins.iter().map(|bin| bin.join(name)).find(|program| program.is_file());
        let Some(program) = is_path.then(|| bot_folder.join(name)).or_else(search) else { continue };
        let possible_venv = program.ancestors().nth(2);
        paths.extend(possible_venv.and_then(|venv| base_python(venv, spec)).unwrap_or_default());
        // An MIT bot writes its own commands, so a path counts only if it leads to a known program in no bot's folder.
        let is_hidden = || spec.limits.hidden.iter().any(|hidden| passes_through(&program, hidden));
        if passes_through(&program, bot_folder) || (is_path && (!is_known_program(name) || is_hidden())) {
            continue;
        }
        for program in program.canonicalize().into_iter().chain([program]).filter(|path| path.is_file()) {
            paths.extend(program.parent().into_iter().flat_map(installation_parts));
            paths.push(program);
        }
    }
    paths
}

/// Returns whether a path ends in the name of a known program, with or without a version, as `bin/python3.12` does.
fn is_known_program(path: &str) -> bool {
    let file_name = path.rsplit('/').next().unwrap_or(path);
    KNOWN_PROGRAMS.contains(&file_name.trim_end_matches(|letter: char| !letter.is_alphabetic()))
}

/// Returns the folder in which rustup keeps its toolchains, if there is one.
pub(super) fn rustup_home() -> Option<PathBuf> {
    let home =
        env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".rustup")));
    home.filter(|home| home.is_dir())
}

/// Returns the parts of the toolchain whose programs are in this folder. Only a `bin` or a `shims` folder has any.
fn installation_parts(bin: &Path) -> Vec<PathBuf> {
    let Some(prefix) = bin.parent().filter(|_| bin.ends_with("bin") || bin.ends_with("shims")) else {
        return Vec::new();
    };
    let holds_other_things =
        prefix.parent().is_none() || prefix.ends_with(".local") || Some(prefix) == env::home_dir().as_deref();
    let special = SPECIAL_PARTS.into_iter().filter(|parts| prefix.join(parts[0]).exists()).flatten();
    let parts = COMMON_PARTS.iter().chain(special).filter(|_| !holds_other_things);
    parts.map(|part| prefix.join(part)).chain([bin.to_owned()]).collect()
}

/// Returns the parts of the Python that this venv was made from. A bot may have written that path down itself, so it
/// counts only if a Python is installed there, in no bot's folder and behind no link.
fn base_python(venv: &Path, spec: &SandboxSpec) -> Option<Vec<PathBuf>> {
    let file = venv.join("pyvenv.cfg");
    let text = file.symlink_metadata().ok()?.is_file().then(|| read_text(&file, 1).ok())??;
    let bin = Path::new(text.lines().find_map(|line| line.strip_prefix("home = "))?);
    let mut libraries = fs::read_dir(bin.parent()?.join("lib")).ok()?.flatten();
    let is_safe = |part: &PathBuf| {
        part.canonicalize().is_ok_and(|real| real == *part)
            && !spec.limits.hidden.iter().chain(&spec.bot_folder).any(|folder| part.starts_with(folder))
    };
    let is_python = libraries.any(|library| library.path().join("os.py").is_file());
    is_python.then(|| installation_parts(bin).into_iter().filter(is_safe).collect())
}
