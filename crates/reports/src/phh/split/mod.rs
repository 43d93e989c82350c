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
use scanner::{Scanner, parse_heading};

/// The most text that one hand may have, which is enough for some 60,000 actions.
const MAX_HAND_MIB: usize = 1;
const MAX_HAND_BYTES: usize = MAX_HAND_MIB << 20;

/// A `Layout` says how a file holds its hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Each hand is a TOML table, as in a `.phhs` file.
    Tables,
    /// Each hand is a table if the file starts with one. Otherwise the whole file is one hand.
    TablesOrOneHand,
}

/// A `HandText` is the part of a file that holds one hand.
#[derive(Debug, Default)]
pub struct HandText {
    pub(super) text: Vec<u8>,
    /// The line of the file on which the text starts.
    pub(super) line: u64,
    pub(super) heading: Option<String>,
    /// The reason why the text is not worth parsing, if there is one.
    pub(super) problem: Option<String>,
}

impl HandText {
    /// Returns a hand that stands for the rest of a file, which cannot be read from this line on.
    pub(super) fn unreadable(line: u64, error: &io::Error) -> Self {
        Self { line, problem: Some(format!("cannot be read ({error})")), ..Self::default() }
    }

    /// Returns roughly how many bytes of memory the hand takes.
    pub(super) fn size(&self) -> usize {
        size_of::<Self>() + self.text.len()
    }
}

/// A `Splitter` yields the text of each hand in a file. It yields at least one, even for an empty file.
pub struct Splitter<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    layout: Layout,
    scanner: Scanner,
    headings: Headings,
    /// The hand that is being read.
    hand: HandText,
    /// The number of the last line read.
    line: u64,
    /// Whether the hand has more than comments.
    has_content: bool,
    /// The offset and number of a line in an open list that looks like a heading.
    possible_heading: Option<(usize, u64)>,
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
            hand: HandText { line: 1, ..HandText::default() },
            line: 0,
            has_content: false,
            possible_heading: None,
            is_done: false,
        }
    }

    /// Returns whether headings start hands, rather than tables within the file's one hand.
    fn has_tables(&self) -> bool {
        self.layout == Layout::Tables || self.hand.heading.is_some() || !self.has_content
    }

    /// Reads a line, and returns the hand that it ends, if any.
    fn read_line(&mut self) -> io::Result<Option<HandText>> {
        let start = self.hand.text.len();
        if self.reader.by_ref().take(MAX_HAND_BYTES as u64 + 1).read_until(b'\n', &mut self.hand.text)? == 0 {
            self.is_done = true;
            return Ok(Some(mem::take(&mut self.hand)));
        }
        self.line += 1;
        let ended = self.find_start(start).and_then(|(offset, line)| self.begin(offset, line));
        if self.hand.text.len() > MAX_HAND_BYTES {
            self.skip_hand()?;
        }
        Ok(ended)
    }

    /// Scans the line at this offset, and returns the offset and the line at which a new hand turns out to start.
    fn find_start(&mut self, start: usize) -> Option<(usize, u64)> {
        let line = &self.hand.text[start..];
        let first = match line.trim_ascii_start().first() {
            _ if self.scanner.in_string() => b'"',
            None | Some(b'#') => return None,
            Some(&first) => first,
        };
        // A list's item is followed by a comma or a bracket. Otherwise the list was left open by mistake.
        let mut found = self.possible_heading.take().filter(|_| !matches!(first, b',' | b']' | b'}'));
        if found.is_some() {
            self.scanner = Scanner::default();
        }
        let before = self.scanner;
        self.scanner.scan(line);
        let is_own = |name: &[u8]| self.hand.heading.as_ref().is_some_and(|own| own.as_bytes() == name);
        if first == b'['
            && found.is_none()
            && self.has_tables()
            && parse_heading(line).is_some_and(|(name, is_nested)| !(is_nested && is_own(name)))
        {
            if !before.in_list() {
                found = Some((start, self.line));
            } else if self.scanner == before {
                self.possible_heading = Some((start, self.line));
            }
        }
        self.has_content |= found.is_none();
        found
    }

    /// Starts a hand at this heading, and returns the one before, unless that was only comments.
    fn begin(&mut self, offset: usize, line: u64) -> Option<HandText> {
        let mut text = Vec::with_capacity(offset.min(4096) + 128);
        text.extend(self.hand.text.drain(offset..));
        let first_line = text.split(|&byte| byte == b'\n').next().and_then(parse_heading);
        let name = String::from_utf8_lossy(first_line.unwrap_or_default().0).into_owned();
        let problem = (!self.headings.insert(&name))
            .then(|| "an earlier hand has the same heading, which TOML forbids; renumber them".into());
        let ended = mem::replace(&mut self.hand, HandText { text, line, heading: Some(name), problem });
        mem::replace(&mut self.has_content, true).then_some(ended)
    }

    /// Drops the text of a hand that is too long. Scanning goes on afresh, to find the next heading.
    fn skip_hand(&mut self) -> io::Result<()> {
        let remedy = "look for a quote or bracket left open, or give each hand a heading such as [1]";
        self.hand.problem = Some(format!("a hand is at most {MAX_HAND_MIB} MiB; {remedy}"));
        self.has_content = true;
        self.is_done = !self.has_tables();
        if !self.is_done && !self.hand.text.ends_with(b"\n") {
            self.reader.skip_until(b'\n')?;
        }
        self.hand.text = Vec::new();
        self.scanner = Scanner::default();
        self.possible_heading = None;
        Ok(())
    }
}

impl<R: Read> Iterator for Splitter<R> {
    type Item = HandText;

    fn next(&mut self) -> Option<HandText> {
        while !self.is_done {
            match self.read_line() {
                Ok(None) if self.is_done => return Some(mem::take(&mut self.hand)),
                Ok(None) => {}
                Ok(hand) => return hand,
                Err(error) => {
                    self.is_done = true;
                    return Some(HandText::unreadable(self.line + 1, &error));
                }
            }
        }
        None
    }
}
