//! What pages load. All of it is in the program.

use std::sync::LazyLock;

use super::{reply::Reply, seating};

static STYLE: LazyLock<String> = LazyLock::new(|| {
    [include_str!("assets/pages.css"), include_str!("assets/felt.css"), &seating::style()].concat()
});

/// A file on its own has no headers, so each page says this too.
pub const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'";

pub const PATHS: [&str; 3] = ["assets/arena.css", "assets/arena.js", "assets/icon.svg"];

pub fn asset(path: &str) -> Option<Reply> {
    Some(match PATHS.iter().position(|known| *known == path)? {
        0 => Reply::new("text/css; charset=utf-8", STYLE.as_str()),
        1 => Reply::new("text/javascript; charset=utf-8", include_str!("assets/arena.js")),
        _ => Reply::new("image/svg+xml", include_str!("assets/icon.svg")),
    })
}
