//! Lists the files under `kit/` for `src/kit` to embed. `kit/sdk` holds links to the SDKs' sources, which
//! `cargo package` turns into copies.

use std::{env, fmt::Write, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(fuzzing)");
    let kit = env::current_dir()?.join("kit");
    let mut list = String::new();
    add(&kit, &kit, &mut list)?;
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("kit.rs"), format!("&[{list}]"))
}

fn add(kit: &Path, path: &Path, list: &mut String) -> io::Result<()> {
    if !path.is_dir() {
        // Watching folders would rebuild whenever Python writes its cache. After adding just a file, touch this one.
        let name = path.strip_prefix(kit).expect("it was found there");
        println!("cargo::rerun-if-changed=kit/{}", name.display());
        let file = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/kit/\", {name:?})");
        return writeln!(list, "({name:?}, include_str!({file})),").map_err(io::Error::other);
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| {
        entry.file_name().to_str().is_some_and(|name| !name.starts_with('.') && name != "__pycache__")
    });
    entries.sort_by_key(fs::DirEntry::file_name);
    entries.iter().try_for_each(|entry| add(kit, &entry.path(), list))
}
