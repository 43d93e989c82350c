//! Exports a line of JSON for each decision.

use std::io::Write;

use super::{Selection, decisions::for_each_row};

pub fn write(selection: &Selection, out: &mut dyn Write) -> anyhow::Result<()> {
    let mut line = Vec::new();
    for_each_row(selection, |row| {
        line.clear();
        serde_json::to_writer(&mut line, &row)?;
        line.push(b'\n');
        Ok(out.write_all(&line)?)
    })
}
