//! The matches of `arena test`, which come in stages until the verdict is in.

use super::{Earlier, Match, Plan, Purpose};

/// Bots 0 and 1 meet each other, or else each meets every other bot.
pub fn pairings(bots: usize) -> Vec<Vec<usize>> {
    match bots {
        2 => vec![vec![0, 1]],
        _ => (2..bots).flat_map(|opponent| [vec![0, opponent], vec![1, opponent]]).collect(),
    }
}

impl Plan {
    /// Keeps all that is planned, and adds a duplicate match for each pairing, on the next `deals` deals.
    pub fn add_stage(&mut self, pairings: &[Vec<usize>], deals: u64) {
        for (of, purpose) in self.matches.iter().zip(&mut self.purposes) {
            (purpose.kept, purpose.is_whole) = (Some(of.number.into()), true);
        }
        let first_deal = self.matches.last().map_or(1, |last| last.first_deal + last.deals);
        let round = self.purposes.last().map_or(1, |last| last.round + 1);
        for bots in pairings {
            self.matches.push(Match {
                number: self.matches.len() as u32 + 1,
                bots: bots.clone(),
                first_deal,
                deals,
                legs: 2,
                seed: None,
                is_closed: false,
            });
            self.purposes.push(Purpose { round, is_shared: true, ..Purpose::default() });
        }
    }

    pub const OTHER_STAGES: &str =
        "it holds a test with another --margin, or another run, which is never overwritten";

    /// Marks what is stored of the last stage.
    pub fn find_stage_in(&mut self, stored: &[Earlier]) -> Result<(), &'static str> {
        for (of, purpose) in
            self.matches.iter().zip(&mut self.purposes).filter(|(_, purpose)| purpose.kept.is_none())
        {
            let Some(found) = stored.iter().find(|found| found.id == i64::from(of.number)) else { continue };
            if (found.first_deal, found.deals, &found.lineup) != (of.first_deal, of.deals, &purpose.lineup) {
                return Err(Self::OTHER_STAGES);
            }
            (purpose.kept, purpose.is_whole) = (Some(found.id), found.is_whole);
        }
        Ok(())
    }
}
