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
    mix_changes::describe_mix_changes,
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
        let has_mixes = self.listed.iter().any(|turn| !turn.mix.is_empty());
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
                let games = self.run.settings.game.games();
                let game = games.of(&record);
                let names = &self.run.names(match_plan);
                first_story = heading + &Story { replayed: turns, ..Story::new(game, &record, names) }.tell();
            }
            let table = Replay::after(&record.setup, &record.events);
            for turn in turns {
                let found = FoundHand::new(match_plan, hand, &record, &table, turn.recorded.seat);
                let place = [match_plan.number.to_string(), hand.to_string(), turn.number.to_string()];
                let seat = [found.position.to_owned(), spaced(&found.hole), signed(found.chips)];
                let mut row = [place, seat].concat();
                row.extend([describe_action(turn.recorded.action), describe_answer(turn)]);
                row.extend(has_mixes.then(|| describe_mix_changes(&turn.mix)));
                row.push(turn.note.clone());
                rows.push(row);
            }
        }
        let mut headings = vec!["match", "hand", "decision", "position", "cards", "chips", "recorded", "now"];
        headings.extend(has_mixes.then_some("mix, recorded -> now"));
        headings.push("note");
        let mut text = format!("The first difference is in decision {} of this hand.\n\n", first.number);
        text += &format!(
            "{first_story}\n{count}{}\n",
            table(headings, rows, |column| !matches!(column, 0..=2 | 5))
        );
        if self.differing > self.listed.len() as u64 {
            text += "These are the first; --all lists every one. ";
        }
        text += &match self.listed.iter().find(|turn| turn.changes_play()) {
            Some(turn) => {
                let which = if first.changes_play() { "the first on" } else { "on from the first new pick" };
                format!("To play {which}:\n  {} --play-on\n", self.command_for(turn))
            }
            None => format!("To see the first:\n  {}\n", self.command_for(first)),
        };
        Ok(text)
    }

    fn command_for(&self, turn: &ReplayedTurn) -> String {
        format!("{} --match {} --hand {}", self.command, turn.location.leg.match_number, turn.location.hand)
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
