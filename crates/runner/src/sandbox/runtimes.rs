//! Finds the interpreters and compilers that live outside `/usr`, as those of pyenv, nvm, rustup and a venv do.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use felt_arena_text::read_text;

use super::Orders;

const WELL_KNOWN: [&str; 9] = ["python3", "python", "node", "npm", "java", "cargo", "go", "ruby", "julia"];
/// What a runtime needs beside its `bin`. The rest of such a folder may hold anything, as `~/.cargo` does a password.
const PARTS: [&str; 4] = ["lib", "lib64", "libexec", "include"];
/// And where the first is found, the rest too.
const OWN_PARTS: [&[&str]; 4] = [
    &["pyvenv.cfg"],
    &["pyenv.d", "plugins", "version", "versions"],
    &["bin/java", "conf", "release"],
    &["bin/gofmt", "go.env", "pkg", "src"],
];

/// Paths to show, some of which do not exist. No link in the bot's folder is followed: it could lead anywhere.
pub(super) fn needed(orders: &Orders) -> Vec<PathBuf> {
    let Some(folder) = &orders.folder else { return Vec::new() };
    let search =
        orders.env.iter().rfind(|(name, _)| name == "PATH").map(|(_, path)| path.clone()).unwrap_or_default();
    let bins: Vec<_> = env::split_paths(&search).filter(|bin| bin.is_absolute()).collect();
    let mut paths: Vec<_> = rustup_home().into_iter().collect();
    paths.extend(base_python(&folder.join(".venv"), orders).unwrap_or_default());
    for name in WELL_KNOWN.into_iter().chain(orders.programs.iter().map(String::as_str)) {
        let found = match name.contains('/') {
            true => Some(folder.join(name)),
            false => bins.iter().map(|bin| bin.join(name)).find(|program| program.is_file()),
        };
        let Some(program) = found else { continue };
        paths.extend(
            program.ancestors().nth(2).and_then(|venv| base_python(venv, orders)).unwrap_or_default(),
        );
        let lies_in = |dir: &PathBuf| {
            program.ancestors().any(|above| above.canonicalize().is_ok_and(|above| above == *dir))
        };
        // An MIT bot writes its own commands, so a path counts only if it is a runtime's, and no bot's.
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let is_runtime = || {
            WELL_KNOWN
                .iter()
                .any(|known| file_name.trim_end_matches(|letter: char| !letter.is_alphabetic()) == *known)
        };
        if !lies_in(folder)
            && (name == file_name || (is_runtime() && !orders.limits.hidden.iter().any(lies_in)))
        {
            for program in
                program.canonicalize().into_iter().chain([program]).filter(|program| program.is_file())
            {
                paths.extend(program.parent().into_iter().flat_map(installation));
                paths.push(program);
            }
        }
    }
    paths
}

pub(super) fn rustup_home() -> Option<PathBuf> {
    let home =
        env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".rustup")));
    home.filter(|home| home.is_dir())
}

/// Nothing, unless this is a `bin`.
fn installation(bin: &Path) -> Vec<PathBuf> {
    let Some(prefix) = bin.parent().filter(|_| bin.ends_with("bin") || bin.ends_with("shims")) else {
        return Vec::new();
    };
    let is_general =
        prefix.parent().is_none() || prefix.ends_with(".local") || Some(prefix) == env::home_dir().as_deref();
    let own = OWN_PARTS.into_iter().filter(|parts| prefix.join(parts[0]).exists()).flatten();
    let parts = PARTS.iter().chain(own).filter(|_| !is_general).map(|part| prefix.join(part));
    parts.chain([bin.to_owned()]).collect()
}

/// The Python that this venv was made from. A bot may have written that down itself, so it counts only if a Python is
/// installed there, in no bot's folder and behind no link.
fn base_python(venv: &Path, orders: &Orders) -> Option<Vec<PathBuf>> {
    let file = venv.join("pyvenv.cfg");
    let text = file.symlink_metadata().ok()?.is_file().then(|| read_text(&file, 1).ok())??;
    let bin = Path::new(text.lines().find_map(|line| line.strip_prefix("home = "))?);
    let mut libraries = fs::read_dir(bin.parent()?.join("lib")).ok()?.flatten();
    let is_safe = |part: &PathBuf| {
        part.canonicalize().is_ok_and(|real| real == *part)
            && !orders.limits.hidden.iter().chain(&orders.folder).any(|folder| part.starts_with(folder))
    };
    let is_python = libraries.any(|library| library.path().join("os.py").is_file());
    is_python.then(|| installation(bin).into_iter().filter(is_safe).collect())
}
