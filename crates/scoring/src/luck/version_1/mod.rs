//! Version 1 of the luck correction, which runs that were stored with it keep. Its figures must never change.
//!
//! It is for hold'em only. It takes all hole cards as one chance event, and each match fits all its weights by itself.

mod corrector;
mod fit;
mod mixes;
mod prior;
mod table;
mod terms;

pub use corrector::Corrector;
pub use terms::LuckTerms;
