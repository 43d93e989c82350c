use std::{convert::Infallible, path::Path, time::Duration};

use felt_arena_referee::plan::Plan;
use felt_arena_store::{RunReader, StoreHandle};
use felt_arena_text::grouped;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cluster;

/// Shows a progress bar if there is a terminal. The bar is cleared when the future is dropped.
pub async fn show(store: &StoreHandle, plan: &Plan) -> Infallible {
    // Nobody knows how many hands a tournament will take.
    let (length, template) = match plan.hands() {
        0 => (plan.matches.len() as u64, "{wide_bar} {human_pos} of {human_len} tournaments, {msg} hands"),
        hands => (hands, "{wide_bar} {human_pos} of {human_len} hands, {eta} left"),
    };
    let bar = ProgressBar::new(length)
        .with_style(ProgressStyle::with_template(template).expect("the templates are sound"));
    let mut shown = 0;
    loop {
        tokio::time::sleep(Duration::from_millis(100)).await;
        // The bar is drawn only when hands come, so as not to disturb a user who is copying a remote bot's token.
        if store.hands() != shown {
            shown = store.hands();
            bar.set_message(grouped(shown));
            bar.set_position(if plan.matches[0].deals == 0 { store.closed_legs() } else { shown });
        }
    }
}

/// Tells other machines how far the shard in `dir` has come. It returns only if the shard cannot be read.
pub async fn note_for_slurm(store: &StoreHandle, dir: &Path) -> anyhow::Error {
    let stored_before = match RunReader::open_as(dir, true)
        .map_err(anyhow::Error::from)
        .and_then(|shard| shard.hands_in_all())
    {
        Ok(hands) => hands,
        Err(error) => return error,
    };
    loop {
        let dir = dir.to_owned();
        let hands = stored_before + store.hands();
        // A network disk may stall.
        let _ = tokio::task::spawn_blocking(move || cluster::write_progress(&dir, hands)).await;
        tokio::time::sleep(Duration::from_secs(5)).await;
    }
}
