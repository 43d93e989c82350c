//! The JSON of a bot's restart.

use felt_arena_scoring::MatchScore;
use felt_arena_store::RunReader;
use serde::Serialize;

use super::ForfeitJson;

/// A crash after which a bot was started again.
#[derive(Clone, Debug, Serialize)]
pub struct RestartJson {
    #[serde(flatten)]
    pub crash: ForfeitJson,
    /// The number of hands in play in which the bot had a seat.
    pub hands_given_up: usize,
}

impl RestartJson {
    /// Returns every restart in these matches.
    pub(super) fn list(run: &RunReader, matches: &[MatchScore]) -> Vec<Self> {
        let restarts = matches.iter().flat_map(|played| {
            played.restarts.iter().map(|restart| Self {
                crash: ForfeitJson::new(run, played, restart.crash.clone()),
                hands_given_up: restart.given_up.len(),
            })
        });
        restarts.collect()
    }
}
