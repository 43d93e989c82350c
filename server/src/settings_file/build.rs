//! A bot's `build` and `build_time`.

use std::{path::Path, time::Duration};

use felt_arena_referee::settings::Build;
use felt_arena_text::InputError;

use super::{Node, command, node::Fields};

const DEFAULT_BUILD_TIME: Duration = Duration::from_secs(600);

/// `usual` is meant where there is no `build`. It may be empty.
pub(super) fn read(fields: &Fields, dir: &Path, usual: Vec<String>) -> Result<Option<Build>, InputError> {
    let command =
        |node: &Node| command::words(node, dir, || node.is_not("a command or a list of arguments", "make"));
    let words = fields.read("build", command)?.unwrap_or(usual);
    if words.is_empty() {
        return match fields.get("build_time") {
            Some(time) => Err(time.wrong("this bot has no `build`", "add one, or remove `build_time`")),
            None => Ok(None),
        };
    }
    let time = fields.read("build_time", Node::time_limit)?.unwrap_or(Some(DEFAULT_BUILD_TIME));
    Ok(Some(Build { words, time }))
}
