//! The style sheet, the script and the icon that pages load. All are built into the program.

use std::sync::LazyLock;

use super::{Reply, table::seating};

static STYLE: LazyLock<String> = LazyLock::new(|| {
    [include_str!("assets/pages.css"), include_str!("assets/table.css"), &seating::style()].concat()
});

/// The content security policy. An exported file has no headers, so each page states it too.
pub const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'";

pub const STYLE_PATH: &str = "assets/arena.css";
pub const SCRIPT_PATH: &str = "assets/arena.js";
pub const ICON_PATH: &str = "assets/icon.svg";

/// Returns the asset at this path, if there is one.
pub fn find(path: &str) -> Option<Reply> {
    match path {
        STYLE_PATH => Some(Reply::new("text/css; charset=utf-8", STYLE.as_str())),
        SCRIPT_PATH => Some(Reply::new("text/javascript; charset=utf-8", include_str!("assets/arena.js"))),
        ICON_PATH => Some(Reply::new("image/svg+xml", include_str!("assets/icon.svg"))),
        _ => None,
    }
}
