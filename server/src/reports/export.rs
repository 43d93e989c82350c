//! A run's hands, streamed for other programs.

use std::io::Write;

use crate::{formats::Match, phh, store::Run};

/// One `.phhs` file, with a table for each hand, counted from 1 through all the matches.
pub fn export_phh(run: &Run, matches: &[Match], out: &mut impl Write) -> anyhow::Result<()> {
    let game = run.settings.game.game();
    let (mut text, mut written) = (String::new(), 0);
    for of in matches {
        let names = run.names(of);
        for window in 0.. {
            let window = run.window(of, window)?;
            if window.is_empty() {
                break;
            }
            window.for_each(|leg, index, hand| {
                let record = hand.read(names.len())?;
                let players: Vec<&str> =
                    record.players.iter().map(|&player| names[player as usize]).collect();
                let played = phh::Played {
                    game: &game,
                    setup: &record.setup,
                    events: &record.events,
                    payoffs: &record.payoffs,
                    players: &players,
                    hand: of.hand_number(leg, index),
                    extra: &[("_match", of.number.into()), ("_deal", of.first_deal + index)],
                };
                written += 1;
                phh::write_hand(&mut text, written, &played);
                Ok(())
            })?;
            out.write_all(text.as_bytes())?;
            text.clear();
        }
    }
    Ok(out.flush()?)
}
