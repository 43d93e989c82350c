//! Who may see what. Pages get matches, hands and seeds from here alone.

use super::reply::Refusal;
use crate::{
    formats::Match,
    input::quoted,
    store::{HandRecord, Run},
};

/// On what terms a run is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    /// To whoever has its folder.
    Local,
}

impl Rules {
    /// Whether anything of the match may be told but its players and its seed's hash.
    pub fn is_shown(self, _run: &Run, _of: &Match) -> bool {
        true
    }

    /// Figures hold for as long as this stays the same. Another sitting may give matches other numbers.
    pub fn identity(self, run: &Run) -> anyhow::Result<String> {
        Ok(format!("{} {:?} {}", run.settings.seed_hash(), run.started()?, run.sitting))
    }
}

#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub run: &'a Run,
    pub rules: Rules,
}

/// A match whose hands may be shown.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    gate: Gate<'a>,
    pub of: &'a Match,
}

impl<'a> Gate<'a> {
    /// Whether the viewer may see folders, commands and errors.
    pub fn is_local(self) -> bool {
        self.rules == Rules::Local
    }

    /// Whether the viewer may see this bot's folded cards, notes, faults' sentences and logs.
    pub fn knows(self, _bot: usize) -> bool {
        true
    }

    pub fn shown(self, of: &'a Match) -> Option<Shown<'a>> {
        self.rules.is_shown(self.run, of).then_some(Shown { gate: self, of })
    }

    pub fn numbered(self, number: &str) -> Result<&'a Match, Refusal> {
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

    pub fn seed_hash(self, _of: &Match) -> String {
        self.run.settings.seed_hash()
    }
}

impl Shown<'_> {
    pub fn seed(self) -> Option<String> {
        Some(self.gate.run.settings.seed.clone())
    }

    fn known_players(self) -> Vec<u32> {
        (0..).zip(&self.of.bots).filter(|&(_, &bot)| self.gate.knows(bot)).map(|(player, _)| player).collect()
    }

    /// Hands count from 1.
    pub fn hand(self, number: u64) -> anyhow::Result<Option<HandRecord>> {
        let record = if (1..1 << 53).contains(&number) { self.gate.run.hand(self.of, number)? } else { None };
        Ok(record.map(|record| record.seen_by(&self.known_players())))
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
        self.gate.run.window(self.of, window)?.for_each(|leg, index, hand| {
            let number = self.of.hand_number(leg, index);
            count += 1;
            if wanted(number) {
                each(number, hand.read(self.of.bots.len())?.seen_by(&known));
            }
            Ok(())
        })?;
        Ok(count)
    }
}
