//! Exports a table as CSV.

use std::io::Write;

use felt_arena_text::spreadsheet_text;

use super::{
    Selection, Table,
    table::{Cell, RowWriter},
};

pub fn write(selection: &Selection, table: &Table, out: &mut dyn Write) -> anyhow::Result<()> {
    let names = selection.cleaned_names(spreadsheet_text);
    let mut writer = CsvWriter { csv: csv::Writer::from_writer(out), names, number: Vec::new() };
    writer.csv.write_record(&table.headings).map_err(io_error)?;
    table.write_rows(selection, &mut writer)?;
    Ok(writer.csv.flush()?)
}

struct CsvWriter<'a> {
    csv: csv::Writer<&'a mut dyn Write>,
    /// The name of each bot of the settings.
    names: Vec<String>,
    /// The text of the last number, which is written as in JSON.
    number: Vec<u8>,
}

impl CsvWriter<'_> {
    fn write_number(&mut self, number: impl serde::Serialize) -> anyhow::Result<()> {
        self.number.clear();
        serde_json::to_writer(&mut self.number, &number)?;
        self.csv.write_field(&self.number).map_err(io_error)
    }
}

impl RowWriter for CsvWriter<'_> {
    fn cell(&mut self, cell: Cell) -> anyhow::Result<()> {
        let text = match cell {
            Cell::Count(count) => return self.write_number(count),
            Cell::Chips(chips) => return self.write_number(chips),
            Cell::Fraction(fraction) => return self.write_number(fraction),
            Cell::Empty => "",
            Cell::Flag(true) => "true",
            Cell::Flag(false) => "false",
            Cell::Text(text) => text,
            Cell::UserText(text) => &spreadsheet_text(text),
            Cell::Bot(bot) => &self.names[bot],
        };
        self.csv.write_field(text).map_err(io_error)
    }

    fn end_row(&mut self) -> anyhow::Result<()> {
        self.csv.write_record(None::<&str>).map_err(io_error)
    }
}

/// Takes an error of the output out of the library's own, so that the caller can recognise a closed pipe.
fn io_error(error: csv::Error) -> anyhow::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => anyhow::anyhow!("{other:?}"),
    }
}
