//! Saves hands as an ordinary run. The referee plays them again, so the record is its own.

use std::{path::Path, time::Duration};

use felt_arena_engine::Action;
use felt_arena_referee::{
    formats::{Leg, PlannedHands},
    plan::Plan,
    play::{JobConfig, PlannedHand, Referee},
    record::Recorder,
    settings::Settings,
};
use felt_arena_store::{RunFolder, RunWriter, layout::store_in};
use felt_arena_text::printable_path;
use pyo3::{
    PyResult,
    exceptions::{PyFileExistsError, PyOSError},
};

use super::dealing::Dealing;
use crate::invalid;

/// Saves the kept hands up to the first that is still in play, since a run has no gaps. Returns their number.
pub fn save(dealing: &Dealing, folder: &Path) -> PyResult<usize> {
    let hands: Vec<&[Action]> = dealing.tally.kept.iter().map_while(Option::as_deref).collect();
    if hands.is_empty() {
        return Err(invalid("the first hand has not ended, or `keep` is 0, so there is nothing to save"));
    }
    if folder.is_file() || store_in(folder).exists() {
        let cause = "it is a file or holds a run, which is never overwritten; give another folder";
        return Err(PyFileExistsError::new_err(format!("{}: {cause}", printable_path(folder))));
    }
    write_run(dealing, &hands, folder).map_err(|error| PyOSError::new_err(format!("{error:#}")))?;
    Ok(hands.len())
}

fn write_run(dealing: &Dealing, hands: &[&[Action]], folder: &Path) -> anyhow::Result<()> {
    let settings = Settings { hands: hands.len() as u64, ..dealing.settings.clone() };
    let mut plan = Plan::new(&settings, &[]);
    plan.matches[0].first_deal = dealing.tally.first_deal;
    let match_plan = &plan.matches[0];

    let leg = Leg::new(match_plan, 1, &settings.game, settings.seed());
    let plan_hand = |index| {
        let planned = leg.plan_hand(index, 0);
        let table = dealing.deal(planned.deal);
        let players = (0..settings.game.seats).map(|seat| table.player_in(seat) as u32).collect();
        PlannedHand { players, ..planned }
    };
    // At one table, the turns come in the order in which their actions were kept.
    let format = PlannedHands::new((0..settings.hands).map(plan_hand), 1);
    let mut referee = Referee::new(JobConfig::new(&settings, match_plan, 1), Box::new(format));
    (0..settings.game.seats as u32).for_each(|player| referee.seat_local(player));
    let mut actions = hands.iter().copied().flatten().copied();
    let mut recorder = Recorder::new(match_plan.leg(1));
    while referee.advance(Duration::ZERO, &mut recorder)? {
        referee.answer_all(|turn| actions.next().unwrap_or_else(|| turn.default_action()));
    }

    let folder = RunFolder::claim(Some(folder))?;
    anyhow::ensure!(
        folder.is_new,
        "{}: another program has just written a run there",
        printable_path(&folder.dir)
    );
    let mut writer = RunWriter::open(&folder.dir, &settings, &plan)?;
    writer.add_blocks(match_plan, 1, recorder.take_all())?;
    writer.end_job(match_plan.leg(1), &[])?;
    writer.finish()?;
    writer.close()
}
