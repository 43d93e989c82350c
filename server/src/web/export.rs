//! Writes a site as files: every page that can be reached from the standings.

use std::{collections::BTreeSet, fs, path::Path};

use anyhow::{Context, ensure};
use felt_arena_store::RunReader;
use felt_arena_text::{InputError, printable_path};

use super::{Site, SiteRequest, assets, index::Pace};
use crate::viewer::{Viewer, host_of_event};

/// Returns the name of the file that holds the page at this path.
pub fn file_name(path: &str) -> String {
    match path {
        _ if path.is_empty() || path.ends_with('/') => format!("{path}index.html"),
        _ if path.starts_with("assets/") => path.to_owned(),
        _ if path.starts_with("api/") || path.contains("/api/") => format!("{path}.json"),
        _ => format!("{path}.html"),
    }
}

/// Writes the site of the run in `dir` into `out`, and returns the number of files. Of a served run or one of its
/// events, it writes only what the public may see.
pub fn write_files(dir: &Path, out: &Path) -> anyhow::Result<usize> {
    let place = printable_path(out);
    let holds_a_site = out.join(assets::STYLE_PATH).is_file();
    let is_free = !out.exists() || fs::read_dir(out).is_ok_and(|mut files| files.next().is_none());
    let refusal = InputError(format!("--out: {place} holds other things; give a new or empty folder"));
    ensure!(is_free || holds_a_site, refusal);

    let run = RunReader::open(dir)?;
    let host = host_of_event(&run)?;
    let viewer = Viewer::audience_of(host.as_ref().unwrap_or(&run.settings.kind));
    let is_ready = host.is_none() || viewer.may_see_event(&run);
    ensure!(is_ready, "this event is not finished, so nothing of it is public yet");
    let site = Site::new(dir, Pace::AllAtOnce, host)?;
    if holds_a_site {
        // The pages of an earlier report would pass for pages of this one.
        for folder in ["api", "bots", "events", "matches"] {
            let _ = fs::remove_dir_all(out.join(folder));
        }
    }
    let first_paths = ["", assets::STYLE_PATH, assets::SCRIPT_PATH, assets::ICON_PATH].map(str::to_owned);
    let mut pending = first_paths.to_vec();
    let mut known = BTreeSet::from(first_paths);
    while let Some(path) = pending.pop() {
        let request = SiteRequest { path: path.clone(), is_static: true, ..SiteRequest::default() };
        let (reply, linked) = site.answer(&request, &viewer);
        ensure!(reply.status.is_success(), "the page /{path} cannot be made; `arena view` shows why");
        let file = out.join(file_name(&path));
        fs::create_dir_all(file.parent().unwrap_or(out))
            .and_then(|()| fs::write(&file, reply.body))
            .with_context(|| format!("cannot write in {place}"))?;
        pending.extend(linked.into_iter().filter(|path| known.insert(path.clone())));
    }
    Ok(known.len())
}
