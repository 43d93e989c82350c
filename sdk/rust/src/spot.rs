//! Reads one decision from a file, for a unit test with no referee.

use std::{
    fmt,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use felt_arena_proto::{MAX_MESSAGE_BYTES, spelled, v1};

use crate::{Card, Cards, Turn};

const REMEDY: &str = "`arena spot` writes such files";

/// A `SpotError` says why a spot cannot be loaded.
#[derive(thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct SpotError {
    path: PathBuf,
    problem: String,
}

/// `unwrap` prints this, so it is the plain message.
impl fmt::Debug for SpotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Returns the turn in a file that `arena spot` wrote: an `arena.v1.Spot`, as protobuf's JSON. Its memory is fresh.
pub fn load_spot<M: Default>(path: impl AsRef<Path>) -> Result<Turn<M>, SpotError> {
    read(path.as_ref()).map_err(|problem| SpotError { path: path.as_ref().to_owned(), problem })
}

fn read<M: Default>(path: &Path) -> Result<Turn<M>, String> {
    let mut text = String::new();
    File::open(path)
        .and_then(|file| file.take(MAX_MESSAGE_BYTES as u64 + 1).read_to_string(&mut text))
        .map_err(|error| format!("cannot be read: {error}"))?;
    if text.len() > MAX_MESSAGE_BYTES {
        return Err(format!("it is over 4 MiB, which is too large for a spot; {REMEDY}"));
    }
    let spot = v1::Spot::from_json(&text).map_err(|error| format!("it is not a spot ({error}); {REMEDY}"))?;
    let mut turn = spot.turn.ok_or_else(|| format!("it has no `turn`; {REMEDY}"))?;
    let own = [
        ("hole", &mut turn.hole, Cards::CAPACITY),
        ("board", &mut turn.board, Cards::CAPACITY),
        ("discards", &mut turn.discards, usize::MAX),
    ];
    let up_cards = turn.up_cards.iter_mut().map(|cards| ("up_cards", cards, Cards::CAPACITY));
    let shown_discards = turn.shown_discards.iter_mut().map(|cards| ("shown_discards", cards, usize::MAX));
    for (field, cards, most) in own.into_iter().chain(up_cards).chain(shown_discards) {
        let read = Card::read_all(cards).ok().filter(|read| read.len() <= most);
        let read = read.ok_or_else(|| format!("`turn.{field}` is {cards:?}; write cards as in \"AsKd\""))?;
        *cards = spelled(read);
    }
    Turn::of(&turn, spot.match_start.unwrap_or_default()).map_err(|_| {
        format!("`turn.seat` is {}, but `turn.seats` has {}; seats count from 0", turn.seat, turn.seats.len())
    })
}
