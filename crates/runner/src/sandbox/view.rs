//! The files that a sandbox shows, as arguments for bubblewrap. It starts with none.

use std::{
    collections::BTreeSet,
    ffi::{OsStr, OsString},
    fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use super::{Orders, runtimes};

/// On most systems these are links into `/usr`.
const SYSTEM: [&str; 6] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
/// How the names begin that programs need in `/etc`.
const IN_ETC: [&str; 7] =
    ["alternatives", "crypto-policies", "java", "ld.so", "localtime", "nsswitch", "python"];
const FOR_NETWORK: [&str; 7] = [
    "/etc/hosts",
    "/etc/resolv.conf",
    "/etc/ssl/certs",
    "/etc/ssl/openssl.cnf",
    "/etc/ca-certificates",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
];
const MAX_SHARED_MEMORY: u64 = 64 << 20;

struct View<'a> {
    hidden: &'a [PathBuf],
    words: Vec<OsString>,
    /// The folders that are made here. They are closed to writing at the end.
    read_only: Vec<PathBuf>,
    /// The folder that was made last.
    made: PathBuf,
}

/// `program` is `arena` itself.
pub(super) fn mounts(orders: &Orders, program: &Path) -> io::Result<Vec<OsString>> {
    let mut view = View {
        hidden: &orders.limits.hidden,
        words: Vec::new(),
        read_only: vec!["/dev".into(), "/".into()],
        made: "/".into(),
    };
    view.words.extend(["--proc", "/proc", "--dev", "/dev"].map(OsString::from));
    let room = orders.limits.max_disk;
    for (dir, bytes) in [("/tmp", room), ("/dev/shm", room.min(MAX_SHARED_MEMORY))] {
        view.words
            .extend(["--perms", "1777", "--size", &bytes.to_string(), "--tmpfs", dir].map(OsString::from));
    }

    // In this order, a folder comes just before all that is in it.
    let mut shown: Option<PathBuf> = None;
    for path in wanted(orders, program)? {
        if shown.as_ref().is_none_or(|above| !path.starts_with(above)) {
            match SYSTEM.iter().any(|system| path == Path::new(system)) {
                true => view.show(&path, &path)?,
                false => view.show(&path.canonicalize()?, &path)?,
            }
            shown = Some(path);
        }
    }
    match &orders.folder {
        Some(dir) if orders.is_build() => view.add("--bind", &[dir, dir]),
        // A private folder, such as `mktemp` makes, would be closed to the sandbox's user.
        Some(dir) if orders.user.is_some() && !orders.has_build && fs::metadata(dir)?.mode() & 0o5 != 0o5 => {
            view.show_each(dir, dir)?;
        }
        Some(dir) => view.show(dir, dir)?,
        None => {}
    }
    std::mem::take(&mut view.read_only).iter().for_each(|dir| view.add("--remount-ro", &[dir]));
    view.add("--chdir", &[Path::new("/")]);
    Ok(view.words)
}

/// All but the bot's own folder. Each path is there both as it is named and as it really is.
fn wanted(orders: &Orders, program: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let is_needed =
        |name: &OsStr| IN_ETC.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()));
    let etc = fs::read_dir("/etc")?.flatten().filter(|entry| is_needed(&entry.file_name()));
    let network = FOR_NETWORK.iter().take(if orders.has_network() { usize::MAX } else { 1 });
    let usual = SYSTEM.iter().chain(network).map(PathBuf::from).chain(etc.map(|entry| entry.path()));
    let named = usual.chain(runtimes::needed(orders)).chain(orders.limits.readable.iter().cloned());
    let is_in_folder = |path: &Path| {
        let is_folder = |above: &Path| above.canonicalize().ok() == orders.folder;
        orders.folder.is_some() && path.ancestors().any(is_folder)
    };
    let both =
        named.filter(|path| !is_in_folder(path)).filter_map(|path| Some([path.canonicalize().ok()?, path]));
    Ok(both.flatten().chain([program.to_owned()]).collect())
}

impl View<'_> {
    fn add(&mut self, option: &str, paths: &[&Path]) {
        // The folders that bubblewrap makes on the way would be closed to the sandbox's user.
        if let Some(parent) =
            paths.last().and_then(|place| place.parent()).filter(|&parent| parent != self.made)
        {
            self.words.extend(["--dir".into(), parent.into()]);
            self.made = parent.to_owned();
        }
        self.words.push(option.into());
        self.words.extend(paths.iter().map(OsString::from));
    }

    /// Shows `source` at `place`, read-only. A link stays a link, which leads only to what else is shown.
    fn show(&mut self, source: &Path, place: &Path) -> io::Result<()> {
        if self.hidden.iter().any(|hidden| hidden == source) {
            return Ok(());
        }
        if let Ok(target) = fs::read_link(source) {
            self.add("--symlink", &[&target, place]);
        } else if self.hidden.iter().any(|hidden| hidden.starts_with(source)) {
            self.show_each(source, place)?;
        } else {
            self.add("--ro-bind-try", &[source, place]);
        }
        Ok(())
    }

    /// To cover what is hidden would not do: the cover falls off a file when an editor saves it anew, and there is
    /// none on what is made later.
    fn show_each(&mut self, source: &Path, place: &Path) -> io::Result<()> {
        let files = self.hidden.iter().filter(|hidden| hidden.parent() == Some(source) && hidden.is_file());
        let secrets: Vec<_> = files.filter_map(|file| file.file_name()?.to_str()).collect();
        // The history and an editor's copies tell as much as the file.
        let tells = |name: &str| {
            matches!(name, ".git" | ".env") || secrets.iter().any(|secret| name.contains(secret))
        };
        self.add("--tmpfs", &[place]);
        for entry in fs::read_dir(source)? {
            let name = entry?.file_name();
            if !tells(&name.to_string_lossy()) {
                self.show(&source.join(&name), &place.join(&name))?;
            }
        }
        self.read_only.push(place.to_owned());
        Ok(())
    }
}
