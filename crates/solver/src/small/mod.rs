//! Games that are small enough to walk whole.

mod best_response;
mod cfr;
mod size;
mod tree;

pub use best_response::BestResponse;
pub use cfr::DiscountedCfr;
pub use tree::SmallGame;
