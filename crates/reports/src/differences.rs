//! Where a bot now decides otherwise than the record has it.

use std::collections::BTreeMap;

use felt_arena_referee::{
    play::{Forfeit, ReplayedTurn},
    record::{HandSource, ProcessExit},
};
use felt_arena_store::RunReader;
use felt_arena_text::{counted, grouped, printable, quoted};
use serde_json::{Value, json};

use crate::{
    Story,
    analysis::Found,
    setting,
    story::{answer_in_words, describe_action},
    tables::columns,
    words::{signed, spaced},
};

type Partings = BTreeMap<usize, (Option<Forfeit>, Option<ProcessExit>)>;

pub struct Differences<'a> {
    pub run: &'a RunReader,
    pub listed: &'a [ReplayedTurn],
    /// How many were asked again, and how many of them differ, listed or not.
    pub decisions: u64,
    pub differing: u64,
    /// What shows one hand, once its match and number are added.
    pub command: &'a str,
}

impl Differences<'_> {
    pub fn text(&self) -> anyhow::Result<String> {
        let count = format!(
            "The bot differs from the record in {} of {}.\n",
            grouped(self.differing),
            counted(self.decisions, "decision")
        );
        let Some(first) = self.listed.first() else { return Ok(count) };
        let (mut story, mut rows) = (
            String::new(),
            vec![
                ["match", "hand", "decision", "position", "cards", "chips", "recorded", "now", "note"]
                    .map(str::to_owned)
                    .to_vec(),
            ],
        );
        for turns in self
            .listed
            .chunk_by(|a, b| (a.location.leg, a.location.hand) == (b.location.leg, b.location.hand))
        {
            let (match_plan, hand) =
                (&self.run.matches[turns[0].location.leg.match_number as usize - 1], turns[0].location.hand);
            let Some(record) = self.run.hand(match_plan, hand)? else { continue };
            if story.is_empty() {
                let [before, _] = setting(self.run, match_plan, hand, &record)?;
                story = before
                    + &Story {
                        game: &self.run.settings.game.game(),
                        record: &record,
                        names: &self.run.names(match_plan),
                        rehearsed: turns,
                    }
                    .tell();
            }
            rows.extend(turns.iter().map(|turn| {
                let found = Found::new(match_plan, hand, &record, turn.recorded.seat);
                let numbers = [match_plan.number.to_string(), hand.to_string(), turn.number.to_string()];
                let seat = [found.position.to_owned(), spaced(&found.hole), signed(found.chips)];
                [
                    numbers,
                    seat,
                    [describe_action(turn.recorded.action), answer_in_words(turn), turn.note.clone()],
                ]
                .concat()
            }));
        }
        let more = if self.differing > self.listed.len() as u64 {
            "These are the first; --all lists every one. "
        } else {
            ""
        };
        Ok(format!(
            "The first difference is in decision {} of this hand.\n\n{story}\n{count}{}\n{more}To play the first on:\n  {} --match {} --hand {} --play-on\n",
            first.number,
            columns(rows, |column| !matches!(column, 0..=2 | 5)),
            self.command,
            first.location.leg.match_number,
            first.location.hand
        ))
    }

    pub fn json(&self, exits: &Partings) -> Value {
        let difference = |turn: &ReplayedTurn| {
            json!({
                "match": turn.location.leg.match_number,
                "hand": turn.location.hand,
                "decision": turn.number,
                "recorded": describe_action(turn.recorded.action),
                "now": answer_in_words(turn),
                "note": turn.note,
            })
        };
        json!({
            "decisions": self.decisions,
            "differing": self.differing,
            "differences": self.listed.iter().map(difference).collect::<Value>(),
            "forfeited": exits.values().any(|(forfeit, _)| forfeit.is_some()),
        })
    }
}

/// Of each bot that forfeited, why; and what it printed, as also of the one that is `watched`.
pub fn exits(run: &RunReader, exits: &Partings, watched: Option<usize>) -> String {
    let mut text = String::new();
    for (&bot, (forfeit, ending)) in exits {
        if let Some(Forfeit { detail, hand, .. }) = forfeit {
            let place = hand
                .map(|(leg, hand)| format!(" in hand {hand} of match {}", leg.match_number))
                .unwrap_or_default();
            text += &format!(
                "As {}, the bot forfeited{place}: {}.\n",
                quoted(&run.settings.bots[bot].name),
                printable(detail)
            );
        }
        if let Some(ending) = ending
            .as_ref()
            .filter(|ending| forfeit.is_some() || (watched == Some(bot) && !ending.output.is_empty()))
        {
            text += &format!("  Its process {}.\n{}\n", ending.exit, ending.last_lines());
        }
    }
    text
}
