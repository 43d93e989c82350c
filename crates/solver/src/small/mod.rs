//! Games that are small enough to walk whole.

mod best_response;
mod cfr;
mod self_play;
mod size;
mod tree;

pub use best_response::BestResponse;
pub use cfr::DiscountedCfr;
pub use self_play::{HandLuck, SelfPlay};
pub use tree::SmallGame;
