//! The web pages, and the JSON behind them. `docs/web.md` has the routes.
//!
//! ```text
//! store -> figures (one thread, kept in a cache) -> site (routes, behind the gate) -> http, or files
//! ```

mod assets;
mod chart;
mod felt;
mod figures;
mod files;
mod gate;
mod hosting;
mod http;
mod pages;
mod play;
mod replay;
mod reply;
mod seating;
mod site;
mod visit;
mod words;

pub use files::write_files;
pub use hosting::hosted_router;
pub use http::{Loopback, local_router};
pub use play::{Seat, sit};
pub use site::Site;
