//! Works out how a snapshot is built and run.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use felt_arena_legacy::commands;
use felt_arena_referee::settings::{AdaptedBot, BotCommand, BotSettings, Build, Protocol, SandboxSettings};
use felt_arena_text::printable;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Contest, HandIn, Packages, Refusal, Snapshot, packages::Manager};
use crate::{
    limits::STEP_TIME,
    settings_file::{DEFAULT_FILE, OwnCommands, SettingsInput},
};

const PYTHON: &str = ".venv/bin/python";
/// The bot's `.venv` is made empty, which takes no time and no room. A `.pth` file leads it to packages elsewhere.
const MAKE_VENV: &str = r#"python3 -m venv --clear --without-pip .venv
paths="$(.venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/arena.pth""#;
const ADD_FETCHED_PYTHON_PACKAGES: &str = r#"python3 -c 'import os, sys; print(f"import site; site.addsitedir({ascii(os.path.abspath(sys.argv[1]))})")' "$packages/site" >> "$paths""#;
const ADD_HOSTS_PYTHON_PACKAGES: &str = r#"python3 -c 'import site; print(*site.getsitepackages(), sep="\n")' >> "$paths"
export PATH="$PWD/.venv/bin:$PATH" PIP_NO_INDEX=1 PIP_DISABLE_PIP_VERSION_CHECK=1"#;
const USE_FETCHED_CRATES: &str = r#"cp "$packages/Cargo.lock" .
mkdir -p "$HOME/.cargo"
printf '[source.crates-io]\nreplace-with = "fetched"\n[source.fetched]\ndirectory = "%s/vendor"\n' "$(cd "$packages" && pwd)" > "$HOME/.cargo/config.toml""#;

/// A `Recipe` builds and runs a snapshot, in a folder two levels below the one that holds `packages`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recipe {
    /// The shell script that builds it.
    pub script: String,
    pub run: BotCommand,
    /// The folders of the packages that it needs, from the host's folder.
    pub packages: Vec<PathBuf>,
}

impl Recipe {
    /// Returns the recipe of a snapshot that is unpacked in `dir`, with the packages that have been fetched for it.
    pub fn find(snapshot: &Snapshot, dir: &Path, fetched: &[Packages]) -> Result<Self, Refusal> {
        let (OwnCommands { mut run, build }, protocol) = own_commands(snapshot, dir)?;
        let packages_of = |manager| {
            let packages = fetched.iter().find(|packages| packages.manager == manager)?;
            Some(format!("packages=../../{}", packages.folder().display()))
        };
        let mut lines =
            vec!["set -e\numask 022\nexport npm_config_offline=true CARGO_NET_OFFLINE=true".to_owned()];
        if matches!(run[0].as_str(), "python" | "python3" | "py") {
            PYTHON.clone_into(&mut run[0]);
        }
        if run[0] == PYTHON || snapshot.has("requirements.txt") {
            let fetched = packages_of(Manager::Pip)
                .map(|packages| format!("{packages}\n{ADD_FETCHED_PYTHON_PACKAGES}"));
            let must_check = fetched.is_none() && snapshot.has("requirements.txt");
            lines.extend(
                [MAKE_VENV.to_owned()]
                    .into_iter()
                    .chain(fetched)
                    .chain([ADD_HOSTS_PYTHON_PACKAGES.to_owned()]),
            );
            lines.extend(
                must_check.then(|| "python -m pip install --quiet --requirement requirements.txt".to_owned()),
            );
            // This copy tells the starter's own script that there is nothing left to install.
            lines.extend(snapshot.has("requirements.txt").then(|| "cp requirements.txt .venv".to_owned()));
        }
        lines.extend(
            packages_of(Manager::Npm).map(|packages| format!("{packages}\ncp -RP \"$packages/.\" .")),
        );
        lines.extend(packages_of(Manager::Cargo).map(|packages| format!("{packages}\n{USE_FETCHED_CRATES}")));
        lines.extend((!build.is_empty()).then(|| shell_words::join(&build)));
        // What Cargo keeps beside the program is many times as large, and a snapshot is never built twice.
        lines.extend(
            snapshot
                .has("Cargo.toml")
                .then(|| "rm -rf target/*/deps target/*/build target/*/incremental".to_owned()),
        );

        let run = match protocol {
            Some(protocol) => BotCommand::Adapted(AdaptedBot { protocol, words: run, folder: None }),
            None => BotCommand::Program(run),
        };
        Ok(Self {
            script: lines.join("\n") + "\n",
            run,
            packages: fetched.iter().map(Packages::folder).collect(),
        })
    }

    /// Returns the command that runs a script within the time for one step.
    pub fn shell(script: &str) -> Build {
        Build { words: ["sh", "-c", script].map(str::to_owned).into(), time: Some(STEP_TIME) }
    }
}

/// Returns the commands that a snapshot gives, or else those that its files suggest, with the protocol of another arena.
fn own_commands(snapshot: &Snapshot, dir: &Path) -> Result<(OwnCommands, Option<Protocol>), Refusal> {
    if let Some(text) = snapshot.text(DEFAULT_FILE) {
        let given = SettingsInput::parse(DEFAULT_FILE, &text).and_then(|input| input.own_commands(dir));
        if let Some(commands) = given.map_err(|error| Refusal(error.0))? {
            return Ok((commands, None));
        }
    }
    if let Some(text) = snapshot.text(commands::FILE) {
        let unreadable =
            |cause: String| Refusal(format!("{}: {}; mend it", commands::FILE, printable(&cause)));
        let commands::Commands { run, build } = commands::parse(&text).map_err(unreadable)?;
        return Ok((OwnCommands { run, build }, Some(Protocol::Mit)));
    }
    let remedy = "add an arena.yaml like `bots: [{run: python3 mine.py}]`, with a `build` beside `run` if one is needed";
    let usual = usual_commands(snapshot)
        .ok_or_else(|| Refusal(format!("nothing says how the bot is run; {remedy}")))?;
    Ok((usual, None))
}

fn usual_commands(snapshot: &Snapshot) -> Option<OwnCommands> {
    let commands = |run: &[&str], build: &[&str]| {
        let [run, build] = [run, build].map(|words| words.iter().map(|&word| word.to_owned()).collect());
        Some(OwnCommands { run, build })
    };
    let own_build: &[&str] = if snapshot.has("build.sh") { &["sh", "build.sh"] } else { &[] };
    let scripts = snapshot.paths().filter(|path| path.ends_with(".py") && !path.contains('/'));
    if snapshot.has("run.sh") {
        commands(&["sh", "run.sh"], own_build)
    } else if let Some(manifest) = snapshot.text("Cargo.toml") {
        let manifest: toml::Table = manifest.parse().ok()?;
        let program = format!("target/release/{}", manifest.get("package")?.get("name")?.as_str()?);
        commands(&[&program], &["cargo", "build", "--release"])
    } else if let Some(manifest) = snapshot.text("package.json") {
        let manifest: serde_json::Value = serde_json::from_str(&manifest).ok()?;
        commands(
            &["node", manifest["main"].as_str().unwrap_or("dist/bot.js")],
            &["npm", "run", "build", "--if-present"],
        )
    } else {
        let script = ["bot.py", "main.py"]
            .into_iter()
            .find(|path| snapshot.has(path))
            .or(scripts.exactly_one().ok())?;
        commands(&[PYTHON, script], own_build)
    }
}

impl Contest {
    /// Returns the folder in which a snapshot is built and run.
    pub fn build_dir(&self, snapshot: &str) -> PathBuf {
        self.builds_dir().join(snapshot)
    }

    /// The recipe lies beside the build's folder, where the build cannot write. It is there once the build is whole.
    fn recipe_file(&self, snapshot: &str) -> PathBuf {
        self.build_dir(snapshot).with_extension("json")
    }

    /// Returns the recipe of a snapshot, if that is built.
    pub fn recipe_of(&self, snapshot: &str) -> Option<Recipe> {
        serde_json::from_slice(&fs::read(self.recipe_file(snapshot)).ok()?).ok()
    }

    pub fn mark_built(&self, snapshot: &str, recipe: &Recipe) -> anyhow::Result<()> {
        Ok(fs::write(self.recipe_file(snapshot), serde_json::to_vec(recipe)?)?)
    }

    pub fn remove_build(&self, snapshot: &str) -> io::Result<()> {
        let _ = fs::remove_file(self.recipe_file(snapshot));
        fs::remove_dir_all(self.build_dir(snapshot))
    }

    /// Returns the settings under which a hand-in is built and played.
    pub fn bot_of(&self, hand_in: &HandIn, recipe: &Recipe, limits: &SandboxSettings) -> BotSettings {
        let mut sandbox = limits.clone();
        sandbox.readable.extend(recipe.packages.iter().map(|folder| self.dir.join(folder)));
        BotSettings {
            fingerprint: format!("version {}", hand_in.version()),
            owner: Some(hand_in.owner.clone()),
            dir: self.build_dir(&hand_in.snapshot),
            sandbox: Some(sandbox),
            ..BotSettings::new(&hand_in.team, recipe.run.clone())
        }
    }

    /// Returns whether a bot is one that was handed in.
    pub fn is_handed_in(&self, bot: &BotSettings) -> bool {
        bot.dir.starts_with(self.builds_dir())
    }
}
