//! A site as files: every page that can be reached from the standings.

use std::{collections::BTreeSet, fs, path::Path};

use anyhow::{Context, ensure};
use felt_arena_text::{InputError, printable};

use super::{Site, assets, site::Request};

pub(super) fn file_name(path: &str) -> String {
    match path {
        _ if path.is_empty() || path.ends_with('/') => format!("{path}index.html"),
        _ if path.starts_with("assets/") => path.to_owned(),
        _ if path.starts_with("api/") || path.contains("/api/") => format!("{path}.json"),
        _ => format!("{path}.html"),
    }
}

/// Returns how many files it wrote.
pub fn write_files(dir: &Path, out: &Path) -> anyhow::Result<usize> {
    let place = printable(&out.to_string_lossy());
    let is_ours = out.join(assets::PATHS[0]).is_file();
    if out.exists() && !is_ours && fs::read_dir(out).map_or(true, |mut files| files.next().is_some()) {
        return Err(
            InputError(format!("--out: {place} holds other things; give a new or empty folder")).into()
        );
    }
    let (site, viewer) = Site::for_files(dir)?;
    // Pages of an earlier report would pass for this one's.
    for folder in ["api", "bots", "events", "matches"].iter().filter(|_| is_ours) {
        let _ = fs::remove_dir_all(out.join(folder));
    }
    let mut due: Vec<String> = [""].iter().chain(&assets::PATHS).map(|&path| path.to_owned()).collect();
    let mut known: BTreeSet<String> = due.iter().cloned().collect();
    while let Some(path) = due.pop() {
        let (reply, linked) = site.answer(&Request { path: path.clone(), ..Request::default() }, &viewer);
        ensure!(reply.status.is_success(), "the page /{path} cannot be made; `arena view` shows why");
        let file = out.join(file_name(&path));
        let written =
            fs::create_dir_all(file.parent().unwrap_or(out)).and_then(|()| fs::write(&file, reply.body));
        written.with_context(|| format!("cannot write in {place}"))?;
        due.extend(linked.into_iter().filter(|path| known.insert(path.clone())));
    }
    Ok(known.len())
}
