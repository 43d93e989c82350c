//! A bot's `version` and `files`.

use felt_arena_runner::launcher::VersionSource;
use felt_arena_text::InputError;

use super::node::Fields;

pub(super) fn read(fields: &Fields) -> Result<VersionSource, InputError> {
    let version = fields.read("version", |version| version.line(200, "2"))?;
    let Some(files) = fields.get("files") else { return Ok(VersionSource { version, files: Vec::new() }) };
    if version.is_some() {
        return Err(
            files.wrong("`version` alone says when this bot has changed", "keep `version` or `files`")
        );
    }
    let items = files.items().or_else(|| files.as_text().map(|_| vec![files.clone()]));
    let items = items.ok_or_else(|| files.is_not("a list of files and folders", "[model.bin, src]"))?;
    let files = items.iter().map(|item| Ok((item.line(4096, "model.bin")?, item.place.to_string())));
    Ok(VersionSource { version, files: files.collect::<Result<_, _>>()? })
}
