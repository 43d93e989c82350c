//! One `.phhs` file, with a table for each hand, counted from 1 through all the matches.

use std::io::Write;

use super::{Exported, Selection};
use crate::phh::{Played, write_hand};

pub fn write(selection: &Selection, out: &mut impl Write) -> anyhow::Result<()> {
    let game = selection.run.settings.game.game();
    let (mut text, mut written) = (String::new(), 0);
    selection.for_each(|&Exported { of, number, deal, record, names, .. }| {
        let extra = [
            ("_match", of.number.into()),
            ("_deal", deal),
            ("table", record.table.into()),
            ("_round", record.round),
        ];
        let played = Played {
            game: &game,
            setup: &record.setup,
            events: &record.events,
            payoffs: &record.payoffs,
            players: names,
            hand: number,
            // A ladder's tables are no part of its result.
            extra: if record.round == 0 { &extra[..2] } else { &extra },
        };
        written += 1;
        text.clear();
        write_hand(&mut text, written, &played);
        Ok(out.write_all(text.as_bytes())?)
    })
}
