//! Cuts a file into its hands without parsing them, so that a file of any length takes little memory and one
//! malformed hand does not hide the others.

mod headings;
mod scanner;

use std::{
    io::{self, BufRead, BufReader, Read},
    mem,
};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use headings::Headings;
use scanner::{Scanner, heading};

/// The most text in one hand: some 60,000 actions.
const MAX_HAND_MIB: usize = 1;
const MAX_HAND: usize = MAX_HAND_MIB << 20;

/// How a file holds its hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A table for each, as in a `.phhs`.
    Tables,
    /// Tables if the file starts with one. Otherwise it is all one hand.
    Either,
}

/// The text of one hand.
#[derive(Debug, Default)]
pub struct Piece {
    pub(super) text: Vec<u8>,
    /// The line of the file on which the text starts.
    pub(super) line: u64,
    pub(super) heading: Option<String>,
    /// Why the text is not worth parsing.
    pub(super) fault: Option<String>,
}

impl Piece {
    /// Stands for a file, or the rest of one, that cannot be read.
    pub fn unreadable(error: &io::Error) -> Self {
        Self { line: 1, fault: Some(format!("cannot be read ({error})")), ..Self::default() }
    }

    /// Roughly the memory that it takes.
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.text.len()
    }
}

/// Yields at least one piece, even for an empty file.
pub struct Splitter<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    layout: Layout,
    scanner: Scanner,
    headings: Headings,
    piece: Piece,
    /// The number of the last line read.
    line: u64,
    /// Whether the piece has more than comments.
    has_content: bool,
    /// The offset and number of a line in an open list that looks like a heading.
    suspect: Option<(usize, u64)>,
    is_done: bool,
}

impl<R: Read> Splitter<R> {
    pub fn new(source: R, layout: Layout) -> Self {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self {
            reader: BufReader::with_capacity(64 << 10, text),
            layout,
            scanner: Scanner::default(),
            headings: Headings::default(),
            piece: Piece { line: 1, ..Piece::default() },
            line: 0,
            has_content: false,
            suspect: None,
            is_done: false,
        }
    }

    /// Whether headings start hands, rather than tables within the file's one hand.
    fn has_tables(&self) -> bool {
        self.layout == Layout::Tables || self.piece.heading.is_some() || !self.has_content
    }

    /// Reads a line, and gives the piece that it ends, if any.
    fn read_line(&mut self) -> io::Result<Option<Piece>> {
        let start = self.piece.text.len();
        if self.reader.by_ref().take(MAX_HAND as u64 + 1).read_until(b'\n', &mut self.piece.text)? == 0 {
            self.is_done = true;
            return Ok(Some(mem::take(&mut self.piece)));
        }
        self.line += 1;
        let ended = self.find_start(start).and_then(|(offset, line)| self.begin(offset, line));
        if self.piece.text.len() > MAX_HAND {
            self.skip_hand()?;
        }
        Ok(ended)
    }

    /// Scans the line at this offset, and says at which offset and line a new hand turns out to start.
    fn find_start(&mut self, start: usize) -> Option<(usize, u64)> {
        let line = &self.piece.text[start..];
        let first = match line.trim_ascii_start().first() {
            _ if self.scanner.in_string() => b'"',
            None | Some(b'#') => return None,
            Some(&first) => first,
        };
        // A list's item is followed by a comma or a bracket. Otherwise the list was left open by mistake.
        let mut found = self.suspect.take().filter(|_| !matches!(first, b',' | b']' | b'}'));
        if found.is_some() {
            self.scanner = Scanner::default();
        }
        let before = self.scanner;
        self.scanner.scan(line);
        let is_own = |name: &[u8]| self.piece.heading.as_ref().is_some_and(|own| own.as_bytes() == name);
        if first == b'['
            && found.is_none()
            && self.has_tables()
            && heading(line).is_some_and(|(name, is_nested)| !(is_nested && is_own(name)))
        {
            if !before.in_list() {
                found = Some((start, self.line));
            } else if self.scanner == before {
                self.suspect = Some((start, self.line));
            }
        }
        self.has_content |= found.is_none();
        found
    }

    /// Starts a piece at this heading, and gives the one before, unless that was only comments.
    fn begin(&mut self, offset: usize, line: u64) -> Option<Piece> {
        let mut text = Vec::with_capacity(offset.min(4096) + 128);
        text.extend(self.piece.text.drain(offset..));
        let first_line = text.split(|&byte| byte == b'\n').next().and_then(heading);
        let name = String::from_utf8_lossy(first_line.unwrap_or_default().0).into_owned();
        let fault = (!self.headings.insert(&name))
            .then(|| "an earlier hand has the same heading, which TOML forbids; renumber them".into());
        let ended = mem::replace(&mut self.piece, Piece { text, line, heading: Some(name), fault });
        mem::replace(&mut self.has_content, true).then_some(ended)
    }

    /// Drops the text of a hand that is too long. Scanning goes on afresh, to find the next heading.
    fn skip_hand(&mut self) -> io::Result<()> {
        let remedy = "look for a quote or bracket left open, or give each hand a heading such as [1]";
        self.piece.fault = Some(format!("a hand is at most {MAX_HAND_MIB} MiB; {remedy}"));
        self.has_content = true;
        self.is_done = !self.has_tables();
        if !self.is_done && !self.piece.text.ends_with(b"\n") {
            self.reader.skip_until(b'\n')?;
        }
        (self.piece.text, self.scanner, self.suspect) = (Vec::new(), Scanner::default(), None);
        Ok(())
    }
}

impl<R: Read> Iterator for Splitter<R> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        while !self.is_done {
            match self.read_line() {
                Ok(None) if self.is_done => return Some(mem::take(&mut self.piece)),
                Ok(None) => {}
                Ok(piece) => return piece,
                Err(error) => {
                    self.is_done = true;
                    return Some(Piece { line: self.line + 1, ..Piece::unreadable(&error) });
                }
            }
        }
        None
    }
}
