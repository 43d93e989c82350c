//! A new bot's folder. It holds its own copy of the SDK, so only public packages are fetched.

use itertools::Itertools;
use toml::{Table, Value};

use super::Files;
use crate::settings_file;

/// A `Language` is one that `arena new` can start a bot in.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    #[value(alias = "py")]
    Python,
    #[value(alias = "rs")]
    Rust,
    #[value(alias = "ts")]
    Typescript,
}

impl Language {
    /// Returns the path of the file that holds the bot.
    pub fn source(self) -> &'static str {
        match self {
            Self::Python => "bot.py",
            Self::Rust => "src/main.rs",
            Self::Typescript => "src/bot.ts",
        }
    }

    pub fn project(self) -> Files {
        let mut files = Files::default();
        match self {
            Self::Python => python(&mut files),
            Self::Rust => rust(&mut files),
            Self::Typescript => {
                files.add_folder("typescript", "");
                files.add_folder("sdk/typescript", "felt-arena");
            }
        }
        files.add_folder("common", "");
        let entry = files.take("entry.yaml").lines().map(|line| format!("    {line}")).join("\n");
        let settings = files.take("arena.yaml").replace("{entry}", &entry);
        files.add("arena.yaml", settings);
        files.rename("gitignore", ".gitignore");
        files.add("arena.schema.json", format!("{:#}\n", settings_file::schema()));
        files
    }
}

fn python(files: &mut Files) {
    files.add_folder("python", "");
    files.add_folder("sdk/python", "");
    let package = table(&files.take("pyproject.toml"));
    let dependencies = package["project"]["dependencies"].as_array().into_iter().flatten();
    files.add("requirements.txt", dependencies.filter_map(Value::as_str).join("\n") + "\n");
    files.rename("README.md", "felt_arena/README.md");
}

fn rust(files: &mut Files) {
    files.add_folder("rust", "");
    files.add_folder("sdk/rust", "felt-arena");
    // The lock file has the versions that the SDK is tested with. Cargo drops those that the bot does not need.
    files.rename("felt-arena/Cargo.lock", "Cargo.lock");
    let mut root = table(&files.take("felt-arena/Cargo.toml"));
    root.remove("profile");
    let workspace = root["workspace"].as_table_mut().expect("it is the workspace's manifest");
    workspace.remove("default-members");
    workspace["members"] = vec!["crates/engine", "crates/text", "proto", "sdk/rust"].into();
    files.add("felt-arena/Cargo.toml", root.to_string());
}

fn table(text: &str) -> Table {
    text.parse().expect("the kit's manifests are TOML")
}
