//! Writes a site as files: every page that can be reached from the standings.

mod file_list;
mod folder;
mod unlisted;

use std::{collections::BTreeSet, fs, path::Path};

use anyhow::{Context, ensure};
use felt_arena_store::RunReader;
use felt_arena_text::printable_path;
use file_list::{FileList, hash_of};
use folder::SiteFolder;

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
    let folder = SiteFolder::open(out)?;
    let run = RunReader::open(dir)?;
    let host = host_of_event(&run)?;
    let viewer = Viewer::audience_of(host.as_ref().unwrap_or(&run.settings.kind));
    let is_ready = host.is_none() || viewer.may_see_event(&run);
    ensure!(is_ready, "this event is not finished, so nothing of it is public yet");
    let site = Site::new(dir, Pace::AllAtOnce, host)?;
    // The pages are made elsewhere first, so that the user's folder is left as it is if one fails.
    let draft = tempfile::tempdir().context("cannot make a temporary folder")?;
    let files = write_pages(&site, &viewer, draft.path())?;
    folder.replace_site(draft.path(), &files)?;
    Ok(files.paths().count())
}

/// Writes every page into an empty folder.
fn write_pages(site: &Site, viewer: &Viewer, out: &Path) -> anyhow::Result<FileList> {
    let mut files = FileList::default();
    let first_paths = ["", assets::STYLE_PATH, assets::SCRIPT_PATH, assets::ICON_PATH].map(str::to_owned);
    let mut pending = first_paths.to_vec();
    let mut known = BTreeSet::from(first_paths);
    while let Some(path) = pending.pop() {
        let request = SiteRequest { path: path.clone(), is_static: true, ..SiteRequest::default() };
        let (reply, linked) = site.answer(&request, viewer);
        ensure!(reply.status.is_success(), "the page /{path} cannot be made; `arena view` shows why");
        let name = file_name(&path);
        let file = out.join(&name);
        files.add(name, hash_of(reply.body.as_ref()));
        fs::create_dir_all(file.parent().unwrap_or(out))
            .and_then(|()| fs::write(&file, reply.body))
            .with_context(|| format!("cannot write in {}", printable_path(out)))?;
        pending.extend(linked.into_iter().filter(|path| known.insert(path.clone())));
    }
    Ok(files)
}
