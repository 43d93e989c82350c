//! The packages that a snapshot asks for, and how they reach its build.
//!
//! Only the package manager gets the network. It works in a folder that has the manifests and none of the team's code,
//! runs no script of any package, and is given no address that a team has chosen. The build then runs offline.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use felt_arena_runner::launcher::Env;
use felt_arena_text::quoted;
use serde_json::Value;

use super::{Refusal, Snapshot};

const PACKAGES: &str = "packages";
/// These say where a host's package managers find their mirror, their proxy and their certificates.
const NETWORK_VARIABLES: [&str; 12] = [
    "HTTPS_PROXY",
    "https_proxy",
    "NO_PROXY",
    "no_proxy",
    "SSL_CERT_FILE",
    "PIP_INDEX_URL",
    "PIP_CERT",
    "PIP_DEFAULT_TIMEOUT",
    "npm_config_registry",
    "NODE_EXTRA_CA_CERTS",
    "CARGO_HTTP_CAINFO",
    "CARGO_HTTP_PROXY",
];
const NPM_LISTS: [&str; 5] =
    ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "overrides"];

/// A `Manager` is the program that fetches one language's packages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manager {
    Pip,
    Npm,
    Cargo,
}

/// `Packages` are what one manager is to fetch for a snapshot.
pub struct Packages {
    pub(super) manager: Manager,
    /// All that the manager is shown.
    pub manifests: Snapshot,
}

impl Packages {
    /// Returns what a snapshot asks for, or refuses a package that does not come from its manager's registry.
    pub fn of(snapshot: &Snapshot) -> Result<Vec<Self>, Refusal> {
        let mut all = Vec::new();
        if let Some(text) = snapshot.text("requirements.txt") {
            all.push(Self { manager: Manager::Pip, manifests: pip_manifests(&text)? });
        }
        if snapshot.has("package.json") {
            all.push(Self { manager: Manager::Npm, manifests: npm_manifests(snapshot)? });
        }
        if snapshot.has("Cargo.toml") {
            all.push(Self { manager: Manager::Cargo, manifests: cargo_manifests(snapshot)? });
        }
        Ok(all)
    }

    /// Returns the folder of these packages, from a host's folder. Snapshots with the same manifests share it.
    pub fn folder(&self) -> PathBuf {
        Path::new(PACKAGES).join(self.manifests.hash())
    }

    /// Returns the shell command that fetches them, in their folder.
    pub fn fetch_command(&self) -> &'static str {
        match self.manager {
            // The interpreter is called by its own path, since pyenv's wrapper fails where it cannot write.
            Manager::Pip => {
                "\"$(python3 -c 'import sys; print(sys.executable)')\" -m pip install --only-binary :all: --target site --disable-pip-version-check \
                 --no-warn-conflicts --progress-bar off --requirement requirements.txt && mkdir -p site"
            }
            Manager::Npm => {
                "npm install --ignore-scripts --git=false --replace-registry-host=always \
                 --no-audit --no-fund --no-update-notifier"
            }
            Manager::Cargo => "cargo vendor --quiet vendor > /dev/null && mkdir -p vendor",
        }
    }

    /// Returns the variables of the host that a fetch gets.
    pub fn fetch_env() -> Env {
        Env(BTreeMap::from(NETWORK_VARIABLES.map(|name| (name.to_owned(), None))))
    }
}

fn refuse_source(file: &str, what: &str) -> Refusal {
    Refusal(format!(
        "{file}: {} is not a package of the registry, and nothing else is fetched; give a name and a version, or put \
         the code in your folder",
        quoted(what)
    ))
}

fn pip_manifests(text: &str) -> Result<Snapshot, Refusal> {
    let mut requirements = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim();
        let is_plain = line
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || " \t._-[],<>=!~*+;'\"()".contains(letter));
        if !is_plain || line.starts_with('.') || line.split_whitespace().any(|word| word.starts_with('-')) {
            return Err(refuse_source(&format!("requirements.txt:{number}"), line));
        } else if !line.is_empty() {
            requirements += &format!("{line}\n");
        }
    }
    Ok(Snapshot::of([("requirements.txt".to_owned(), requirements.into())]))
}

/// Returns the path and the text of each file that has one of these names, in any folder.
fn files_named(snapshot: &Snapshot, names: [&str; 2]) -> Vec<(String, String)> {
    let paths = snapshot.paths().filter(|path| names.contains(&path.rsplit('/').next().unwrap_or(path)));
    paths.filter_map(|path| Some((path.to_owned(), snapshot.text(path)?))).collect()
}

fn unreadable(path: &str, error: impl std::fmt::Display) -> Refusal {
    Refusal(format!("{} cannot be read ({error}); mend it", quoted(path)))
}

fn npm_manifests(snapshot: &Snapshot) -> Result<Snapshot, Refusal> {
    let files = files_named(snapshot, ["package.json", "package-lock.json"]);
    for (path, text) in &files {
        let manifest: Value = serde_json::from_str(text).map_err(|error| unreadable(path, error))?;
        let locked = manifest["packages"].as_object().into_iter().flat_map(|packages| packages.values());
        let lists =
            [&manifest].into_iter().chain(locked).flat_map(|package| NPM_LISTS.map(|list| &package[list]));
        if let Some(source) = lists.filter_map(npm_source).next() {
            return Err(refuse_source(&quoted(path), source));
        }
    }
    Ok(Snapshot::of(files.into_iter().map(|(path, text)| (path, text.into()))))
}

/// Returns a version that is really an address or a path, if a list of dependencies has one.
fn npm_source(list: &Value) -> Option<&str> {
    match list {
        Value::Object(versions) => versions.values().find_map(npm_source),
        // An alias is another package of the registry.
        _ => list.as_str().filter(|version| version.contains([':', '/']) && !version.starts_with("npm:")),
    }
}

fn cargo_manifests(snapshot: &Snapshot) -> Result<Snapshot, Refusal> {
    let files = files_named(snapshot, ["Cargo.toml", "Cargo.lock"]);
    for (path, text) in &files {
        let manifest: toml::Table =
            text.parse().map_err(|error: toml::de::Error| unreadable(path, error.message()))?;
        if let Some(source) = cargo_source(&manifest) {
            return Err(refuse_source(&quoted(path), source));
        }
    }
    // Cargo finds a package's targets by the names of its sources, and need not see what is in them.
    let sources =
        snapshot.paths().filter(|path| path.ends_with(".rs")).map(|path| (path.to_owned(), Vec::new()));
    Ok(Snapshot::of(files.into_iter().map(|(path, text)| (path, text.into())).chain(sources)))
}

/// Returns the address of a repository or of another registry, if a manifest names one.
fn cargo_source(table: &toml::Table) -> Option<&str> {
    table.iter().find_map(|(key, value)| match value {
        toml::Value::Table(_) if key.contains("://") => Some(key.as_str()),
        toml::Value::Table(inner) => cargo_source(inner),
        _ => value.as_str().filter(|_| matches!(key.as_str(), "git" | "registry-index" | "registry_index")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(path: &str, text: &str) -> Option<String> {
        Packages::of(&Snapshot::of([(path.to_owned(), text.into())])).err().map(|refusal| refusal.0)
    }

    #[test]
    fn only_names_and_versions_are_fetched() {
        assert_eq!(
            refusal("requirements.txt", "# ours\r\nnumpy>=2,<3 # fast\r\nx[a]; python_version < '4'\r\n"),
            None
        );
        assert_eq!(refusal("package.json", r#"{"dependencies": {"@a/b": "^1 || 2", "c": "npm:d@1"}}"#), None);
        assert_eq!(refusal("Cargo.toml", "[dependencies]\nrand = '0.9'\nsdk = { path = 'sdk' }"), None);
        for (path, text) in [
            ("requirements.txt", "numpy\n--index-url example"),
            ("requirements.txt", "a @ https://example.org/a.whl"),
            ("requirements.txt", "a==${PIP_INDEX_URL}"),
            ("package.json", r#"{"overrides": {"a": {"b": "someone/b"}}}"#),
            ("Cargo.toml", "[target.'cfg(unix)'.dependencies]\na = { git = 'https://example.org/a' }"),
        ] {
            assert!(refusal(path, text).unwrap().contains("is not a package of the registry"), "{text}");
        }
    }
}
