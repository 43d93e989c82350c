use std::{convert::Infallible, path::Path, time::Duration};

use indicatif::{ProgressBar, ProgressStyle};

use crate::{cluster, input::grouped, plan::Plan, store::Store};

/// On a terminal only. The bar is cleared when this is dropped.
pub async fn show(store: &Store, plan: &Plan) -> Infallible {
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
        // While nothing is played, the line belongs to whatever a remote bot's author has to copy.
        if store.hands() != shown {
            shown = store.hands();
            bar.set_message(grouped(shown));
            bar.set_position(if plan.matches[0].deals == 0 { store.closed() } else { shown });
        }
    }
}

/// Tells other machines how far the shard in `dir` has come. It had `before` hands when this sitting began.
pub async fn note(store: &Store, dir: &Path, before: u64) -> Infallible {
    loop {
        let (dir, hands) = (dir.to_owned(), before + store.hands());
        // A network disk may stall.
        let _ = tokio::task::spawn_blocking(move || cluster::note_progress(&dir, hands)).await;
        tokio::time::sleep(Duration::from_secs(5)).await;
    }
}
