//! Streams a run's hands in the formats of other programs. `docs/experiments/exports.md` describes the formats.
//!
//! Each format is one module with a `write` function, and one entry in [`ExportFormat::ALL`]. CSV and JSON lines write
//! a [`Table`], whose columns are listed in `decision_rows` and `hand_rows`.

mod acpc;
mod csv;
mod decision_rows;
mod hand_rows;
mod jsonl;
mod phh;
mod pokerstars;
mod selection;
mod table;

use std::io::Write;

use felt_arena_text::InputError;

use self::selection::ExportedHand;
pub use self::{
    phh::phh_of,
    selection::Selection,
    table::{RowKind, Table},
};

/// An `ExportFormat` is one of the formats in which hands can be written.
#[derive(Clone, Copy)]
pub struct ExportFormat {
    /// The name that `--format` takes.
    pub name: &'static str,
    pub description: &'static str,
    writer: Writer,
}

#[derive(Clone, Copy)]
enum Writer {
    Histories(fn(&Selection, &mut dyn Write) -> anyhow::Result<()>),
    Table(fn(&Selection, &Table, &mut dyn Write) -> anyhow::Result<()>),
}

impl ExportFormat {
    pub const ALL: &[Self] = &[
        Self { name: "phh", description: "Poker Hand History", writer: Writer::Histories(phh::write) },
        Self {
            name: "jsonl",
            description: "A line of JSON for each row",
            writer: Writer::Table(jsonl::write),
        },
        Self {
            name: "csv",
            description: "A table, with the columns of jsonl",
            writer: Writer::Table(csv::write),
        },
        Self {
            name: "acpc",
            description: "A log of the ACPC's dealer",
            writer: Writer::Histories(acpc::write),
        },
        Self {
            name: "pokerstars",
            description: "Text for poker trackers",
            writer: Writer::Histories(pokerstars::write),
        },
    ];

    /// Returns the format with this name, in upper or lower case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.name.eq_ignore_ascii_case(name))
    }
}

impl Selection<'_> {
    /// Writes the hands, and flushes `out`. A format that has rows gets every column of each decision.
    pub fn write(&self, format: ExportFormat, out: &mut dyn Write) -> anyhow::Result<()> {
        match format.writer {
            Writer::Histories(write) => write(self, out)?,
            Writer::Table(write) => write(self, &Table::new(RowKind::default()), out)?,
        }
        Ok(out.flush()?)
    }

    /// Writes the hands as this table, and flushes `out`. The format must be one that has rows.
    pub fn write_table(
        &self,
        format: ExportFormat,
        table: &Table,
        out: &mut dyn Write,
    ) -> anyhow::Result<()> {
        let Writer::Table(write) = format.writer else {
            let cause = format!("--format {} has no rows or columns to choose", format.name);
            return Err(InputError(format!("{cause}; give `--format csv` or `--format jsonl`")).into());
        };
        write(self, table, out)?;
        Ok(out.flush()?)
    }
}
