//! Tournaments. All the tables of one play one hand each, in step, so the bubble is always hand for hand.

mod places;
mod play;
mod room;
mod series;
#[cfg(test)]
mod tests;
mod view;

pub use series::Series;
pub use view::recorded_view;
