//! What the exports with rows and columns share: the choice of both, and the cells between them and a file format.

use std::fmt::{Display, Write};

use felt_arena_engine::Chips;
use felt_arena_text::{InputError, did_you_mean, quoted};
use itertools::Itertools;

use super::{Selection, decision_rows, hand_rows};

/// A `RowKind` says what each row of a table stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowKind {
    #[default]
    Decisions,
    /// Each row is one bot in one hand.
    Hands,
}

impl RowKind {
    pub const ALL: [Self; 2] = [Self::Decisions, Self::Hands];

    /// Returns the name that `--rows` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Decisions => "decisions",
            Self::Hands => "hands",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Decisions => "A row for each decision",
            Self::Hands => "A row for each bot and hand, whose sums are the report's",
        }
    }

    fn headings(self) -> Vec<&'static str> {
        match self {
            Self::Decisions => decision_rows::COLUMNS.iter().map(|&(heading, _)| heading).collect(),
            Self::Hands => hand_rows::COLUMNS.iter().map(|&(heading, _)| heading).collect(),
        }
    }

    /// Returns the heading that the user means by a word, which follows this `flag`.
    fn find_heading(self, flag: &str, word: &str) -> Result<&'static str, InputError> {
        let word = word.trim();
        let find = |kind: Self| kind.headings().into_iter().find(|known| known.eq_ignore_ascii_case(word));
        find(self).ok_or_else(|| {
            let remedy = match Self::ALL.into_iter().find(|&other| find(other).is_some()) {
                Some(other) => {
                    format!("give `--rows {}`, or use {}", other.name(), self.headings().join(", "))
                }
                None => did_you_mean(word, self.headings()),
            };
            InputError(format!("{flag}: rows of {} have no column {}; {remedy}", self.name(), quoted(word)))
        })
    }
}

/// A `Table` says which rows and columns to write.
pub struct Table {
    rows: RowKind,
    pub(super) headings: Vec<&'static str>,
}

impl Table {
    /// Returns the table with all the columns that such rows have.
    pub fn new(rows: RowKind) -> Self {
        Self { rows, headings: rows.headings() }
    }

    /// Keeps only these columns, in this order.
    pub fn with_columns(self, words: &[String]) -> Result<Self, InputError> {
        let headings: Vec<_> =
            words.iter().map(|word| self.rows.find_heading("--columns", word)).try_collect()?;
        match headings.iter().duplicates().next() {
            Some(heading) => Err(InputError(format!("--columns: `{heading}` is given twice; give it once"))),
            None => Ok(Self { headings, ..self }),
        }
    }

    pub fn without_columns(mut self, words: &[String]) -> Result<Self, InputError> {
        for word in words {
            let unwanted = self.rows.find_heading("--without", word)?;
            self.headings.retain(|&heading| heading != unwanted);
        }
        if self.headings.is_empty() {
            return Err(InputError("--without: no column is left; keep at least one".to_owned()));
        }
        Ok(self)
    }

    pub(super) fn has(&self, heading: &str) -> bool {
        self.headings.contains(&heading)
    }

    /// Returns the functions that make the cells of the chosen columns, in their order.
    pub(super) fn choose<F: Copy>(&self, columns: &[(&str, F)]) -> Vec<F> {
        let find = |chosen| columns.iter().find(|(heading, _)| heading == chosen).map(|&(_, cell)| cell);
        self.headings.iter().filter_map(find).collect()
    }

    pub(super) fn write_rows(&self, selection: &Selection, out: &mut impl RowWriter) -> anyhow::Result<()> {
        match self.rows {
            RowKind::Decisions => decision_rows::write(selection, self, out),
            RowKind::Hands => hand_rows::write(selection, self, out),
        }
    }
}

/// A `Cell` is one value of a row.
#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    /// The column does not apply to this row.
    Empty,
    Count(u64),
    Chips(Chips),
    Fraction(f64),
    Flag(bool),
    /// Text that the program made.
    Text(&'a str),
    /// Text that a bot or a user wrote, which may hold anything.
    UserText(&'a str),
    /// The name of the bot with this index in the settings.
    Bot(usize),
}

impl<'a> Cell<'a> {
    /// Returns the cell of a value's text, which is empty if that is. The text is kept in `buffer`, which is used
    /// again and again, since an export runs to millions of rows.
    pub fn of(value: impl Display, buffer: &'a mut String) -> Self {
        buffer.clear();
        let _ = write!(buffer, "{value}");
        if buffer.is_empty() { Self::Empty } else { Self::Text(buffer) }
    }
}

/// A `RowWriter` writes a table in one file format. Each row has a cell for each heading, in their order.
pub(super) trait RowWriter {
    fn cell(&mut self, cell: Cell) -> anyhow::Result<()>;

    fn end_row(&mut self) -> anyhow::Result<()>;
}
