//! The form that strategy files and checkpoints share.
//!
//! A file has a line with its kind and its format's version, as in `felt-arena strategy 1`, and then one Zstandard
//! frame with a checksum. That holds a [`Header`] as a line of JSON, and then the numbers.

use std::io::{self, BufRead, BufReader, Read, Write};

use felt_arena_engine::{Chips, SeatSetup, Setup};
use felt_arena_text::printable;
use serde::{Deserialize, Serialize};

use crate::Table;

const VERSION: u32 = 1;
const MAX_LINE_BYTES: u64 = 1 << 16;

/// A `FileError` says why a file cannot be used. It is the end of a sentence that begins with the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    #[error("it is no {0} file; `arena solve` writes those")]
    OtherKind(&'static str),
    #[error(
        "it has format {0}, from a later version, and this one reads format {VERSION}; use a newer `arena`"
    )]
    Later(u32),
    #[error("it is cut short or damaged; copy it again, or solve the game again")]
    Damaged,
    #[error("it is of {}, with other rules, stakes or seed; remove it to start afresh", printable(.0))]
    OtherWork(String),
}

impl From<io::Error> for FileError {
    fn from(_: io::Error) -> Self {
        Self::Damaged
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub name: String,
    /// The text of a game file.
    game: String,
    /// Each seat's stack, ante and blind.
    seats: Vec<[Chips; 3]>,
    min_bet: Chips,
    big_bet: Chips,
    dead_antes: bool,
    pub seed: String,
    pub iterations: u64,
}

impl Header {
    pub fn new(table: &Table, seed: &str, iterations: u64) -> Self {
        let setup = table.setup();
        Self {
            name: table.name().to_owned(),
            game: table.game().to_string(),
            seats: setup.seats.iter().map(|seat| [seat.stack, seat.ante, seat.blind]).collect(),
            min_bet: setup.min_bet,
            big_bet: setup.big_bet,
            dead_antes: setup.dead_antes,
            seed: seed.to_owned(),
            iterations,
        }
    }

    pub fn table(&self) -> Result<Table, FileError> {
        let seat =
            |&[stack, ante, blind]: &[Chips; 3]| SeatSetup { stack, ante, blind, ..SeatSetup::default() };
        let seats = self.seats.iter().map(seat).collect();
        let setup =
            Setup { seats, min_bet: self.min_bet, big_bet: self.big_bet, dead_antes: self.dead_antes };
        let game = self.game.parse().map_err(|_| FileError::Damaged)?;
        Table::new(&self.name, game, setup).map_err(|_| FileError::Damaged)
    }
}

/// Writes a file of this `kind`. `level` is Zstandard's level of compression, and `parts` are the numbers.
pub fn write(
    mut out: impl Write,
    kind: &str,
    level: i32,
    header: &Header,
    parts: impl IntoIterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    writeln!(out, "felt-arena {kind} {VERSION}")?;
    let mut frame = zstd::Encoder::new(out, level)?;
    frame.include_checksum(true)?;
    writeln!(frame, "{}", serde_json::to_string(header)?)?;
    parts.into_iter().try_for_each(|part| frame.write_all(part.as_ref()))?;
    frame.finish()?.flush()
}

/// Returns the header, and a reader of the numbers, which is to be given to [`finish`].
pub fn read(mut input: impl BufRead, kind: &'static str) -> Result<(Header, impl Read), FileError> {
    let first_line = line(&mut input)?;
    let start = format!("felt-arena {kind} ");
    let Some(version) = first_line.strip_prefix(start.as_bytes()) else {
        let is_cut = start.as_bytes().starts_with(&first_line);
        return Err(if is_cut { FileError::Damaged } else { FileError::OtherKind(kind) });
    };
    match String::from_utf8_lossy(version).trim().parse() {
        Ok(VERSION) => {}
        Ok(later) if later > VERSION => return Err(FileError::Later(later)),
        _ => return Err(FileError::Damaged),
    }
    let mut frame = BufReader::new(zstd::Decoder::with_buffer(input)?);
    let header = serde_json::from_slice(&line(&mut frame)?).map_err(|_| FileError::Damaged)?;
    Ok((header, frame))
}

/// Checks that the numbers have ended, and that their checksum is right.
pub fn finish(mut numbers: impl Read) -> Result<(), FileError> {
    if numbers.read(&mut [0])? == 0 { Ok(()) } else { Err(FileError::Damaged) }
}

fn line(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).map(|_| line)
}
