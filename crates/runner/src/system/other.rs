use std::process::Command;

use rustix::process::Pid;

/// Only the bot's process group is reached.
pub fn adopt_orphans(_: &mut Command) {}

pub fn children() -> impl Iterator<Item = Pid> {
    std::iter::empty()
}

/// A priority would be that of the whole process.
pub fn give_way(_: i32) {}

/// Nothing tells, so no bot is held back for long.
pub fn is_asleep(_: u32) -> bool {
    true
}
