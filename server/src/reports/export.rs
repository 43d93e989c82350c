//! A run's hands, streamed for other programs.

use std::io::Write;

use crate::{formats::Match, phh, store::Run};

const CHUNK_BYTES: usize = 1 << 16;

/// One `.phhs` file, with a table for each hand, counted from 1 through all the matches.
pub fn export_phh(run: &Run, matches: &[Match], out: &mut impl Write) -> anyhow::Result<()> {
    let game = run.settings.game.game();
    let (mut text, mut written) = (String::new(), 0);
    for of in matches {
        let names = run.names(of);
        let due = written + run.totals(of)?.iter().map(|&(hands, _)| hands).max().unwrap_or(0);
        run.for_each_hand(of, |leg, index, hand| {
            let record = hand.read(names.len())?;
            let players: Vec<&str> = record.players.iter().map(|&player| names[player as usize]).collect();
            let extra = [
                ("_match", of.number.into()),
                ("_deal", of.first_deal + index),
                ("table", record.table.into()),
                ("_round", record.round),
            ];
            let played = phh::Played {
                game: &game,
                setup: &record.setup,
                events: &record.events,
                payoffs: &record.payoffs,
                players: &players,
                hand: of.hand_number(leg, index),
                // A ladder's tables are no part of its result.
                extra: if record.round == 0 { &extra[..2] } else { &extra },
            };
            written += 1;
            phh::write_hand(&mut text, written, &played);
            if text.len() >= CHUNK_BYTES {
                out.write_all(text.as_bytes())?;
                text.clear();
            }
            Ok(())
        })?;
        anyhow::ensure!(written >= due, "the store is damaged: match {} has lost hands", of.number);
    }
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}
