//! Exports a table as lines of JSON, with an object for each row.

use std::io::Write;

use felt_arena_referee::settings::BotSettings;
use serde_json::to_writer;

use super::{
    Selection, Table,
    table::{Cell, RowWriter},
};

pub fn write(selection: &Selection, table: &Table, out: &mut dyn Write) -> anyhow::Result<()> {
    let bots = &selection.run.settings.bots;
    let keys = table.headings.iter().map(|heading| format!("\"{heading}\":")).collect();
    let mut writer = JsonWriter { out, keys, bots, line: Vec::new(), column: 0 };
    table.write_rows(selection, &mut writer)
}

struct JsonWriter<'a> {
    out: &'a mut dyn Write,
    /// The text that goes before each cell of a row.
    keys: Vec<String>,
    bots: &'a [BotSettings],
    /// The text of the row so far.
    line: Vec<u8>,
    /// The index of the next cell in the row.
    column: usize,
}

impl RowWriter for JsonWriter<'_> {
    fn cell(&mut self, cell: Cell) -> anyhow::Result<()> {
        let line = &mut self.line;
        line.push(if self.column == 0 { b'{' } else { b',' });
        line.extend_from_slice(self.keys[self.column].as_bytes());
        self.column += 1;
        Ok(match cell {
            Cell::Empty => to_writer(line, &()),
            Cell::Count(count) => to_writer(line, &count),
            Cell::Chips(chips) => to_writer(line, &chips),
            Cell::Fraction(fraction) => to_writer(line, &fraction),
            Cell::Flag(flag) => to_writer(line, &flag),
            Cell::Text(text) | Cell::UserText(text) => to_writer(line, text),
            Cell::Bot(bot) => to_writer(line, &self.bots[bot].name),
        }?)
    }

    fn end_row(&mut self) -> anyhow::Result<()> {
        self.line.extend_from_slice(b"}\n");
        self.out.write_all(&self.line)?;
        self.line.clear();
        self.column = 0;
        Ok(())
    }
}
