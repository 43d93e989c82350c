//! The decisions in which a bot that is asked again differs from the record.

use std::collections::BTreeMap;

use felt_arena_engine::Replay;
use felt_arena_referee::{
    play::{Forfeit, ReplayedTurn, StandInOutcome},
    record::HandSource,
};
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable, quoted};

use super::{
    hand_context::hand_context,
    story::{Story, describe_action, describe_answer},
    tables::table,
    words::{signed, spaced},
};
use crate::analysis::FoundHand;

/// For each bot that was asked again, by its index in the settings: its forfeit, and how its process ended.
pub type BotExits = BTreeMap<usize, StandInOutcome>;

/// `Differences` holds the result of asking a bot again for the decisions of whole matches.
pub struct Differences<'a> {
    pub run: &'a RunReader,
    pub listed: &'a [ReplayedTurn],
    /// The number of decisions that the bot was asked for.
    pub decisions: u64,
    /// The number of decisions that differ, whether or not they are listed.
    pub differing: u64,
    /// The command that shows one hand, once `--match` and `--hand` are added to it.
    pub command: &'a str,
}

impl Differences<'_> {
    /// Returns the story of the first hand that differs, and a table of the listed differences.
    pub fn text(&self) -> anyhow::Result<String> {
        let decisions = counted(self.decisions, "decision");
        let count =
            format!("The bot differs from the record in {} of {decisions}.\n", grouped(self.differing));
        let Some(first) = self.listed.first() else { return Ok(count) };
        let mut first_story = String::new();
        let mut rows = Vec::new();
        for turns in self
            .listed
            .chunk_by(|a, b| a.location.leg == b.location.leg && a.location.hand == b.location.hand)
        {
            let hand = turns[0].location.hand;
            let match_plan = &self.run.matches[turns[0].location.leg.match_number as usize - 1];
            let Some(record) = self.run.hand(match_plan, hand)? else { continue };
            if first_story.is_empty() {
                let [heading, _] = hand_context(self.run, match_plan, hand, &record)?;
                let game = &self.run.settings.game.game();
                let names = &self.run.names(match_plan);
                first_story = heading + &Story { game, record: &record, names, replayed: turns }.tell();
            }
            let table = Replay::after(&record.setup, &record.events);
            for turn in turns {
                let found = FoundHand::new(match_plan, hand, &record, &table, turn.recorded.seat);
                let place = [match_plan.number.to_string(), hand.to_string(), turn.number.to_string()];
                let seat = [found.position.to_owned(), spaced(&found.hole), signed(found.chips)];
                let answers =
                    [describe_action(turn.recorded.action), describe_answer(turn), turn.note.clone()];
                rows.push([place, seat, answers].concat());
            }
        }
        let headings = ["match", "hand", "decision", "position", "cards", "chips", "recorded", "now", "note"];
        let mut text = format!("The first difference is in decision {} of this hand.\n\n", first.number);
        text += &format!(
            "{first_story}\n{count}{}\n",
            table(headings, rows, |column| !matches!(column, 0..=2 | 5))
        );
        if self.differing > self.listed.len() as u64 {
            text += "These are the first; --all lists every one. ";
        }
        let flags = format!("--match {} --hand {}", first.location.leg.match_number, first.location.hand);
        Ok(format!("{text}To play the first on:\n  {} {flags} --play-on\n", self.command))
    }
}

/// Says why each bot that forfeited did so, and what it printed. What the `watched` bot printed is always shown.
pub fn describe_exits(run: &RunReader, exits: &BotExits, watched: Option<usize>) -> String {
    let mut text = String::new();
    for (&bot, StandInOutcome { forfeit, exit }) in exits {
        if let Some(Forfeit { detail, hand, .. }) = forfeit {
            let name = quoted(&run.settings.bots[bot].name);
            let place = hand.map(|(leg, hand)| format!(" in hand {hand} of match {}", leg.match_number));
            text += &format!(
                "As {name}, the bot forfeited{}: {}.\n",
                place.unwrap_or_default(),
                printable(detail)
            );
        }
        if let Some(exit) = exit
            && (forfeit.is_some() || (watched == Some(bot) && !exit.output.is_empty()))
        {
            text += &format!("  Its process {}.\n{}\n", exit.exit, exit.last_lines());
        }
    }
    text
}
