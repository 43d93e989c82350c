//! For each match, a log as the ACPC's dealer writes one.

use std::io::{self, Write};

use felt_arena_engine::{Cards, Event};
use felt_arena_legacy::{Holdem, acpc, game_file};
use felt_arena_referee::record::HandSource;
use felt_arena_text::{InputError, counted};
use itertools::Itertools;

use super::{Exported, Selection, bare};

pub fn write(selection: &Selection, out: &mut impl Write) -> anyhow::Result<()> {
    let settings = &selection.run.settings;
    let game = Holdem::of(&settings.game, &settings.format).map_err(|misfit| {
        InputError(format!("--format acpc: such a log cannot express {}; use `--format phh`", misfit.what))
    })?;
    let mut too_long = 0;
    for match_plan in selection.matches() {
        let names = selection.run.names(match_plan).into_iter();
        let names = names.map(|name| bare(name, |letter| ":|".contains(letter) || letter.is_whitespace()));
        let names = names.collect_vec();
        // No seed of the dealer's gives these cards.
        writeln!(
            out,
            "# name/game/hands/seed match-{} {} {} 0",
            match_plan.number,
            settings.game.preset,
            match_plan.hands()
        )?;
        game_file::write(&game).lines().try_for_each(|line| writeln!(out, "# {line}"))?;

        let mut totals = vec![0_i128; names.len()];
        selection.for_each_in(match_plan, |hand @ Exported { record, .. }| {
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
        let _ = writeln!(
            io::stderr(),
            "warning: tools on the ACPC's code will skip {hands} with too many actions in a round"
        );
    }
    Ok(())
}

fn write_play(
    out: &mut impl Write,
    game: &Holdem,
    &Exported { number, record, .. }: &Exported,
) -> io::Result<acpc::Betting> {
    let (mut betting, mut holes) = (acpc::Betting::new(game), vec![Cards::NONE; record.players.len()]);
    for event in &record.events {
        match (*event, event.action()) {
            (Event::Dealt { seat, cards } | Event::Show { seat, cards }, _) if cards.unknown() == 0 => {
                holes[seat] = cards;
            }
            (Event::Round(round), _) => betting.reach(round.into()),
            (_, Some((_, action))) => betting.add(action),
            _ => {}
        }
    }
    write!(out, "STATE:{}:{}:{}", number - 1, betting.text(), holes.iter().format("|"))?;
    for event in &record.events {
        if let Event::Board(cards) = event {
            write!(out, "/{cards}")?;
        }
    }
    Ok(betting)
}
