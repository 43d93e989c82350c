//! Lists the files for `src/kit` to embed: the templates under `kit/`, and the SDKs' sources as `sdk/`.
//!
//! Each line of `kit-sources.txt` has a name under `sdk/`, and the file or folder of the repository that gets it. A
//! packaged crate has no repository around it, so `scripts/package` copies those into `kit/sdk`.

use std::{env, fmt::Write, fs, io, path::Path};

const SDK_SOURCES: &str = include_str!("kit-sources.txt");

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(fuzzing)");
    let mut list = String::new();
    add(Path::new(""), Path::new("kit"), &mut list)?;
    if !Path::new("kit/sdk").exists() {
        for (name, source) in SDK_SOURCES.lines().filter_map(|line| line.split_once(' ')) {
            add(&Path::new("sdk").join(name), &Path::new("..").join(source.trim()), &mut list)?;
        }
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("kit.rs"), format!("&[{list}]"))
}

/// Adds the file at `path`, or all the files of that folder, under this name.
fn add(name: &Path, path: &Path, list: &mut String) -> io::Result<()> {
    if !path.is_dir() {
        // Watching folders would rebuild whenever Python writes its cache. After adding just a file, touch this one.
        println!("cargo::rerun-if-changed={}", path.display());
        let file = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})");
        return writeln!(list, "({name:?}, include_str!({file})),").map_err(io::Error::other);
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| {
        entry.file_name().to_str().is_some_and(|name| !name.starts_with('.') && name != "__pycache__")
    });
    entries.sort_by_key(fs::DirEntry::file_name);
    entries.iter().try_for_each(|entry| add(&name.join(entry.file_name()), &entry.path(), list))
}
