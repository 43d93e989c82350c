//! A bot's `build` and `build_time`.

use std::{path::Path, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Command, Node, node::Fields};
use crate::input::WrongInput;

const DEFAULT_BUILD_TIME: Duration = Duration::from_secs(600);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    pub words: Vec<String>,
    #[serde(with = "humantime_serde")]
    pub time: Option<Duration>,
}

impl Build {
    /// `usual` is meant where there is no `build`. It may be empty.
    pub(super) fn read(fields: &Fields, dir: &Path, usual: Vec<String>) -> Result<Option<Self>, WrongInput> {
        let command = |node: &Node| {
            Command::words(node, dir, || node.is_not("a command or a list of arguments", "make"))
        };
        let words = fields.read("build", command)?.unwrap_or(usual);
        if words.is_empty() {
            return match fields.get("build_time") {
                Some(time) => Err(time.wrong("this bot has no `build`", "add one, or remove `build_time`")),
                None => Ok(None),
            };
        }
        let time = fields.read("build_time", Node::time_limit)?.unwrap_or(Some(DEFAULT_BUILD_TIME));
        Ok(Some(Self { words, time }))
    }
}
