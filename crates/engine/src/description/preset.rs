//! The games that have names. Each is a game file in the crate's folder `presets`.

use std::sync::LazyLock;

use super::Description;
use crate::{Chips, Game, Stakes};

/// A `Preset` is a game that has a name, with its default stakes and stack.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preset {
    pub name: &'static str,
    /// Other names that mean this game.
    pub aliases: &'static [&'static str],
    /// The preset's game file.
    pub text: &'static str,
    pub stakes: Stakes,
    pub stack: Chips,
    description: Description,
}

/// Makes a list of each preset's name, its aliases and its file.
macro_rules! files {
    ($($name:literal: $aliases:expr,)*) => {
        &[$(($name, &$aliases, include_str!(concat!("../../presets/", $name, ".yaml"))),)*]
    };
}

/// A mix comes after the games that it lists.
const FILES: &[(&str, &[&str], &str)] = files! {
    "holdem": ["홀덤", "holdem-no-limit"],
    "holdem-pot-limit": [],
    "holdem-limit": ["holdem-fixed-limit"],
    "omaha": ["plo", "omaha-pot-limit"],
    "draw": ["five-card-draw"],
    "lowball": ["로우볼"],
    "deuce-to-seven": [],
    "kkamkkami-1": ["깜깜이-1"],
    "kkamkkami-2": ["kkamkkami", "깜깜이", "깜깜이-2"],
    "kkamkkami-3": ["깜깜이-3"],
    "badugi": ["바둑이"],
    "badugi-high": [],
    "badugi-hilo": [],
    "acpc-nolimit": ["acpc-no-limit"],
    "acpc-limit": [],
    "mit": [],
    "kuhn": [],
    "leduc": [],
    "omaha-hilo": ["omaha-hi-lo", "omaha-8"],
    "short-deck": ["six-plus"],
    "stud": ["seven-card-stud"],
    "stud-hilo": ["stud-hi-lo", "stud-8"],
    "razz": [],
    "horse": [],
};

static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    let mut presets: Vec<Preset> = Vec::new();
    for &(name, aliases, text) in FILES {
        let earlier = |name: &str| {
            Ok(presets.iter().find(|preset| preset.name == name).map(|preset| preset.description.clone()))
        };
        let description =
            Description::read_among(text, name, name, &earlier).expect("a preset's file is valid");
        presets.push(Preset {
            name,
            aliases,
            text,
            stakes: description.stakes,
            stack: description.stack,
            description,
        });
    }
    presets
});

impl Preset {
    pub fn all() -> &'static [Self] {
        &PRESETS
    }

    /// Returns the names of all the presets, without their aliases.
    pub fn names() -> impl Iterator<Item = &'static str> {
        FILES.iter().map(|&(name, ..)| name)
    }

    /// Returns the preset with exactly this name or alias.
    pub fn named(name: &str) -> Option<&'static Self> {
        PRESETS.iter().find(|preset| preset.name == name || preset.aliases.contains(&name))
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Returns the preset's game, or the first of a mix.
    pub fn game(&self) -> Game {
        self.description.games[0].game
    }
}
