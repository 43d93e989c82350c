//! Exports each match as a log of the dealer of the Annual Computer Poker Competition (ACPC).

use std::io::{self, Write};

use felt_arena_engine::{Cards, Event};
use felt_arena_legacy::{LegacyGame, acpc, game_file};
use felt_arena_text::{InputError, counted, printable};
use itertools::Itertools;

use super::{ExportedHand, Selection};

pub fn write(selection: &Selection, out: &mut dyn Write) -> anyhow::Result<()> {
    let settings = &selection.run.settings;
    let game = LegacyGame::from_settings(&settings.game, &settings.format).map_err(|misfit| {
        InputError(format!("--format acpc: such a log cannot express {}; use `--format phh`", misfit.what))
    })?;
    let all_names = selection.cleaned_names(clean_name);
    let mut too_long = 0;
    for match_plan in selection.matches() {
        let names = match_plan.bots.iter().map(|&bot| all_names[bot].as_str()).collect_vec();
        // The seed is written as 0, since no seed of the ACPC's dealer gives these cards.
        let preset = &settings.game.preset;
        writeln!(
            out,
            "# name/game/hands/seed match-{} {preset} {} 0",
            match_plan.number,
            match_plan.hands()
        )?;
        game_file::write(&game).lines().try_for_each(|line| writeln!(out, "# {line}"))?;

        let mut totals = vec![0_i128; names.len()];
        selection.for_each_hand_in(match_plan, |hand @ ExportedHand { record, .. }| {
            for (&player, &payoff) in record.players.iter().zip(&record.payoffs) {
                totals[player as usize] += i128::from(payoff);
            }
            too_long += u64::from(write_play(out, &game, hand)?.is_too_long());
            let names = record.players.iter().map(|&player| &names[player as usize]);
            Ok(writeln!(out, ":{}:{}", record.payoffs.iter().format("|"), names.format("|"))?)
        })?;
        writeln!(out, "SCORE:{}:{}", totals.iter().format("|"), names.join("|"))?;
    }
    if too_long > 0 {
        let hands = counted(too_long, "hand");
        tracing::warn!("tools on the ACPC's code will skip {hands} with too many actions in a round");
    }
    Ok(())
}

/// Returns a name with `_` in place of each character that would end it in a log.
fn clean_name(name: &str) -> String {
    printable(name).replace(|letter: char| ":|".contains(letter) || letter.is_whitespace(), "_")
}

/// Writes the start of a hand's line, up to its cards, and returns the betting that it wrote.
fn write_play(out: &mut dyn Write, game: &LegacyGame, hand: &ExportedHand) -> io::Result<acpc::Betting> {
    let mut betting = acpc::Betting::new(game);
    let mut holes = vec![Cards::NONE; hand.record.players.len()];
    for event in &hand.record.events {
        match (*event, event.action()) {
            (Event::Dealt { seat, cards } | Event::Show { seat, cards }, _) if cards.unknown() == 0 => {
                holes[seat] = cards;
            }
            (Event::Round(round), _) => betting.open_rounds_up_to(round.into()),
            (_, Some((_, action))) => betting.add(action),
            _ => {}
        }
    }
    write!(out, "STATE:{}:{}:{}", hand.number - 1, betting.text(), holes.iter().format("|"))?;
    for event in &hand.record.events {
        if let Event::Board(cards) = event {
            write!(out, "/{cards}")?;
        }
    }
    Ok(betting)
}
