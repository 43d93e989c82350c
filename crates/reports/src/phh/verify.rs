//! Checks the hands of many files on all cores, and gives the results in the files' order.

use std::{mem, path::PathBuf, sync::Arc, thread};

use itertools::Itertools;
use rayon::{ThreadPoolBuilder, prelude::*};

use super::{
    HandText, Rake, Tally, check,
    files::{find_files, read_hands},
};

/// About this much text is read while as much again is checked.
const BATCH_BYTES: usize = 1 << 20;
/// One reader cannot keep more threads than this busy.
const MAX_THREADS: usize = 8;
/// A thread's stack has room for the deepest nesting that the TOML parser allows.
const STACK_BYTES: usize = 16 << 20;

/// Checks the hands in files, in folders, and on standard input, which is the path `-`. Each [`Tally`] that it
/// yields counts the next stretch of hands. It fails at once if a path does not lead to a file.
pub fn verify(paths: &[PathBuf], rake: Rake) -> anyhow::Result<impl Iterator<Item = Tally>> {
    let files: Vec<PathBuf> = paths.iter().map(|path| find_files(path)).flatten_ok().try_collect()?;
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()?;
    let mut hands = files.into_iter().flat_map(|file| read_hands(&file));
    let mut next_batch = read_batch(&mut hands);
    let batches = std::iter::from_fn(move || {
        let batch = Some(mem::take(&mut next_batch)).filter(|batch| !batch.is_empty())?;
        let ((), tallies) = pool.join(|| next_batch = read_batch(&mut hands), || check_batch(batch, rake));
        Some(tallies)
    });
    Ok(batches.flatten())
}

/// A `Batch` holds hands, each with the name of its file.
type Batch = Vec<(Arc<str>, HandText)>;

fn read_batch(hands: impl Iterator<Item = (Arc<str>, HandText)>) -> Batch {
    let mut bytes = 0;
    let batch = hands.take_while_inclusive(|(_, hand)| {
        bytes += hand.size();
        bytes < BATCH_BYTES
    });
    batch.collect()
}

fn check_batch(batch: Batch, rake: Rake) -> Vec<Tally> {
    let tallies = batch.into_par_iter().fold(Tally::default, |mut tally, (file, hand)| {
        check(&file, &hand, rake, &mut tally);
        tally
    });
    tallies.collect()
}
