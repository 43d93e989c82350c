//! What only Linux can do, apart from the sandbox, each with the next best thing for other systems.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod own;

pub use own::{adopt_orphans, children, give_way, is_asleep};
