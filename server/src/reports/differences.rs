//! Where a bot now decides otherwise than the record has it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    Story, setting,
    story::{answer_in_words, deed},
    tables::columns,
    words::{counted, signed, spaced},
};
use crate::{
    input::{grouped, printable, quoted},
    referee::{Forfeit, Rehearsed},
    scoring::Found,
    store::Run,
    transport::Ending,
};

type Partings = BTreeMap<usize, (Option<Forfeit>, Option<Ending>)>;

pub struct Differences<'a> {
    pub run: &'a Run,
    pub listed: &'a [Rehearsed],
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
        for turns in self.listed.chunk_by(|a, b| (a.place.leg, a.place.hand) == (b.place.leg, b.place.hand)) {
            let (of, hand) =
                (&self.run.matches[turns[0].place.leg.match_number as usize - 1], turns[0].place.hand);
            let Some(record) = self.run.hand(of, hand)? else { continue };
            if story.is_empty() {
                let [before, _] = setting(self.run, of, hand, &record)?;
                story = before
                    + &Story {
                        game: &self.run.settings.game.game(),
                        record: &record,
                        names: &self.run.names(of),
                        rehearsed: turns,
                    }
                    .tell();
            }
            rows.extend(turns.iter().map(|turn| {
                let found = Found::new(of, hand, &record, turn.recorded.seat);
                let numbers = [of.number.to_string(), hand.to_string(), turn.number.to_string()];
                let seat = [found.position.to_owned(), spaced(&found.hole), signed(found.chips)];
                [numbers, seat, [deed(turn.recorded.action), answer_in_words(turn), turn.note.clone()]]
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
            first.place.leg.match_number,
            first.place.hand
        ))
    }

    pub fn json(&self, partings: &Partings) -> Value {
        let difference = |turn: &Rehearsed| {
            json!({
                "match": turn.place.leg.match_number,
                "hand": turn.place.hand,
                "decision": turn.number,
                "recorded": deed(turn.recorded.action),
                "now": answer_in_words(turn),
                "note": turn.note,
            })
        };
        json!({
            "decisions": self.decisions,
            "differing": self.differing,
            "differences": self.listed.iter().map(difference).collect::<Value>(),
            "forfeited": partings.values().any(|(forfeit, _)| forfeit.is_some()),
        })
    }
}

/// Of each bot that forfeited, why; and what it printed, as also of the one that is `watched`.
pub fn partings(run: &Run, partings: &Partings, watched: Option<usize>) -> String {
    let mut text = String::new();
    for (&bot, (forfeit, ending)) in partings {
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
