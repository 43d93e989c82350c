//! Exports a row of CSV for each decision.

use std::io::Write;

use felt_arena_text::spreadsheet_text;

use super::{
    Selection,
    decisions::{DecisionRow, for_each_row},
};

pub fn write(selection: &Selection, out: &mut dyn Write) -> anyhow::Result<()> {
    // The library writes the headings with the first row, but they are wanted even if there is no row.
    let mut sample = csv::Writer::from_writer(Vec::new());
    sample.serialize(DecisionRow::default())?;
    out.write_all(sample.into_inner()?.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default())?;

    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    for_each_row(selection, |row| {
        let [note, repair] = [row.note, row.repair].map(|text| text.map(spreadsheet_text));
        let bot = &spreadsheet_text(row.bot);
        let row = DecisionRow { bot, note: note.as_deref(), repair: repair.as_deref(), ..row };
        csv.serialize(row).map_err(|error| match error.into_kind() {
            // The caller must be able to recognise a closed pipe.
            csv::ErrorKind::Io(error) => error.into(),
            other => anyhow::anyhow!("{other:?}"),
        })
    })?;
    Ok(csv.flush()?)
}
