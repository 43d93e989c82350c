//! The web pages, and the JSON behind them. `docs/experiments/web.md` lists the routes.
//!
//! ```text
//! store -> index (one thread, with a cache) -> viewer's gate -> pages -> server, or export
//! ```
//!
//! What differs between the formats is in [`formats`], and what differs between the kinds of run is in [`kinds`].

mod assets;
mod chart;
mod context;
mod export;
mod formats;
mod index;
mod kinds;
mod layout;
mod links;
mod markup;
mod pages;
mod play;
mod query;
mod reply;
mod server;
mod site;
mod table;

use chart::{Bar, Chart, Mark, Series};
use context::PageContext;
pub use export::write_files;
use layout::{Fact, Page};
use links::Link;
use markup::{CardRow, Moment, Signed};
use pages::MatchPage;
pub use play::{PersonSeat, incidents, sit};
use query::Query;
use reply::{Answer, PageError, PageResult, Reply};
pub use server::{Loopback, hosted_router, local_router};
pub use site::Site;
use site::SiteRequest;
