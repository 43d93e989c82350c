//! Who may see what. Pages get matches, hands and seeds from here alone.

use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};
use felt_arena_store::RunReader;
use felt_arena_text::quoted;

use super::reply::Refusal;
use crate::tokens::Holder;

pub enum Viewer {
    /// Whoever has the run's folder, at their own machine.
    Local,
    /// Anyone at a host's pages, perhaps with a token.
    Visitor(Option<Holder>),
}

#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub run: &'a RunReader,
    pub viewer: &'a Viewer,
    /// Whether the host shows everyone what is otherwise for a bot's owner.
    pub publishes: bool,
}

/// A match whose hands may be shown.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    gate: Gate<'a>,
    pub match_plan: &'a MatchPlan,
}

impl<'a> Gate<'a> {
    /// Whether the viewer may see folders, commands and errors.
    pub fn is_local(self) -> bool {
        matches!(self.viewer, Viewer::Local)
    }

    pub fn holder(self) -> Option<&'a Holder> {
        if let Viewer::Visitor(holder) = self.viewer { holder.as_ref() } else { None }
    }

    fn owns(self, bot: usize) -> bool {
        self.is_local() || self.holder().is_some_and(|holder| holder.knows(&self.run.settings.bots[bot]))
    }

    /// Whether the viewer may see this bot's folded cards, its notes, and the sentences of its faults.
    pub fn knows(self, bot: usize) -> bool {
        self.publishes || self.owns(bot)
    }

    /// A process that is kept goes on writing to its first match's log, about hands that may still be in play.
    pub fn reads_output_of(self, bot: usize) -> bool {
        self.owns(bot) || self.publishes && !self.run.settings.bots[bot].persistent
    }

    /// Of any other match, only the players and the seed's hash may be told.
    pub fn shown(self, match_plan: &'a MatchPlan) -> Option<Shown<'a>> {
        (self.is_local() || match_plan.is_closed || self.run.finished)
            .then_some(Shown { gate: self, match_plan })
    }

    pub fn numbered(self, number: &str) -> Result<&'a MatchPlan, Refusal> {
        let found =
            number.parse::<usize>().ok().and_then(|number| self.run.matches.get(number.checked_sub(1)?));
        found.ok_or_else(|| {
            let count = self.run.matches.len();
            Refusal::not_found(format!(
                "There is no match {}. They count from 1, and there are {count}.",
                quoted(number)
            ))
        })
    }

    pub fn open(self, number: &str) -> Result<Shown<'a>, Refusal> {
        self.shown(self.numbered(number)?).ok_or_else(|| {
            Refusal::forbidden(format!(
                "Match {number} is not over. Its hands are shown once nothing can use its deals."
            ))
        })
    }

    pub fn seed_hash(self, match_plan: &MatchPlan) -> String {
        match_plan.seed_hash(&self.run.settings)
    }
}

impl<'a> Shown<'a> {
    /// A host's own seed deals no cards, and every match there has another.
    pub fn seed(self) -> &'a str {
        self.match_plan.seed.as_ref().unwrap_or(&self.gate.run.settings.seed)
    }

    fn known_players(self) -> Vec<u32> {
        (0..)
            .zip(&self.match_plan.bots)
            .filter(|&(_, &bot)| self.gate.knows(bot))
            .map(|(player, _)| player)
            .collect()
    }

    /// Hands count from 1.
    pub fn hand(self, number: u64) -> anyhow::Result<Option<HandRecord>> {
        let record =
            if (1..1 << 53).contains(&number) { self.gate.run.hand(self.match_plan, number)? } else { None };
        Ok(record.map(|record| record.redact_for(&self.known_players())))
    }

    /// Calls `each` with the number of every hand of a window that is `wanted`, and the hand. Returns how many
    /// the window has.
    pub fn window(
        self,
        window: u64,
        wanted: impl Fn(u64) -> bool,
        mut each: impl FnMut(u64, HandRecord),
    ) -> anyhow::Result<u64> {
        let (known, mut count) = (self.known_players(), 0);
        self.gate.run.window(self.match_plan, window)?.for_each(|leg, index, hand| {
            let number = self.match_plan.hand_number(leg, index);
            count += 1;
            if wanted(number) {
                each(number, hand.read(self.match_plan.bots.len())?.redact_for(&known));
            }
            Ok(())
        })?;
        Ok(count)
    }
}
