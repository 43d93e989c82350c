//! A new bot's folder. It holds its own copy of the SDK, so only public packages are fetched.

use itertools::Itertools;
use toml::Table;

use super::Files;
use crate::settings_file;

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
    /// The file with the bot in it.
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
        let (settings, entry, ignored) =
            (files.take("arena.yaml"), files.take("entry.yaml"), files.take("gitignore"));
        files.add(
            "arena.yaml",
            settings.replace("{entry}", &entry.lines().map(|line| format!("    {line}")).join("\n")),
        );
        files.add(".gitignore", ignored);
        files.add("arena.schema.json", format!("{:#}\n", settings_file::schema()));
        files
    }
}

fn python(files: &mut Files) {
    files.add_folder("python", "");
    files.add_folder("sdk/python", "");
    let (manual, package) = (files.take("README.md"), table(&files.take("pyproject.toml")));
    let needs = package["project"]["dependencies"].as_array().into_iter().flatten();
    files.add("requirements.txt", needs.filter_map(|need| need.as_str()).join("\n") + "\n");
    files.add("felt_arena/README.md", manual);
}

fn rust(files: &mut Files) {
    files.add_folder("rust", "");
    files.add_folder("sdk/rust", "felt-arena");
    // The versions that the SDK is tested with. Cargo drops those that the bot does not need.
    let versions = files.take("felt-arena/Cargo.lock");
    files.add("Cargo.lock", versions);
    let mut root = table(&files.take("felt-arena/Cargo.toml"));
    root.remove("profile");
    let workspace = root["workspace"].as_table_mut().expect("it is the workspace's manifest");
    workspace.remove("default-members");
    workspace["members"] = vec!["crates/engine", "proto", "sdk/rust"].into();
    files.add("felt-arena/Cargo.toml", root.to_string());
}

fn table(text: &str) -> Table {
    text.parse().expect("the kit's manifests are TOML")
}
