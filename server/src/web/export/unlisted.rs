//! Recognises the files of a report that left no list, as those of the first release did, by their names and their content.

use std::{fs, path::Path};

use itertools::Itertools;
use walkdir::WalkDir;

use super::file_list::{FileList, hash_of};

/// The hash of each asset of such a report.
const ASSETS: [(&str, &str); 3] = [
    ("assets/arena.css", "08a43f362db6204bad5f95b5b1cc405fa9676fc21e8be74e541207a6f2e9de68"),
    ("assets/arena.js", "26950c40a13eee8c9a2864f3a8073698af25c7e44af5d3deb235e14a8aa25ae2"),
    ("assets/icon.svg", "d321c76db7dd2ea566b5fc0a9fa358e09d059344bf13372d7ee03dbb1eed4f23"),
];

/// The pages of a run or of an event, with `N` for each number.
const PAGES: [&str; 9] = [
    "index",
    "events",
    "hands",
    "matches",
    "bots/N",
    "matches/N",
    "matches/N/hands/N",
    "matches/N/hands/N/beside/N",
    "matches/N/hands/N/seats/N",
];

/// Returns the files that such a report would have written. The caller checks that they are there, and unchanged.
pub fn find_files(root: &Path) -> FileList {
    let mut files = FileList::default();
    ASSETS.into_iter().for_each(|(path, hash)| files.add(path, hash.to_owned()));
    for entry in WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let Some(path) = entry.path().strip_prefix(root).ok().and_then(Path::to_str) else { continue };
        let Some(json_path) = json_of_page(path) else { continue };
        let Some(html) = fs::read_to_string(entry.path()).ok().filter(|html| is_page(html)) else { continue };
        files.add(path, hash_of(html.as_bytes()));
        let json_file = root.join(&json_path);
        if json_file.symlink_metadata().is_ok_and(|found| found.is_file())
            && html.contains(&format!("/{json_path}\""))
            && let Ok(json) = fs::read(json_file)
            && json.starts_with(b"{\"")
        {
            files.add(json_path, hash_of(&json));
        }
    }
    files
}

/// Returns where the JSON of the page at this path would be, or `None` if no page has such a path.
fn json_of_page(path: &str) -> Option<String> {
    let in_event = path.strip_prefix("events/").and_then(|rest| rest.split_once('/'));
    let page = in_event.map_or(path, |(_, page)| page);
    let event_folder = &path[..path.len() - page.len()];
    let page = page.strip_suffix(".html")?;
    let pattern = page.split('/').map(|part| if part.parse::<u64>().is_ok() { "N" } else { part }).join("/");
    let route = if page == "index" { "standings" } else { page };
    PAGES.contains(&pattern.as_str()).then(|| format!("{event_folder}api/{route}.json"))
}

fn is_page(html: &str) -> bool {
    html.starts_with("<!doctype html>\n<html lang=\"en\">\n")
        && html.contains(" · Felt Arena</title>\n<link rel=\"icon\"")
        && html.ends_with("</main>\n</body>\n</html>")
}
