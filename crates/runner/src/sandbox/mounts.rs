//! Decides which files a sandbox shows, and writes that as arguments for bubblewrap. A sandbox starts with no files.

use std::{
    collections::BTreeSet,
    ffi::{OsStr, OsString},
    fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use super::{SandboxSpec, passes_through, toolchains};

/// Every sandbox shows these folders. On most systems all but the first are links into `/usr`.
const SYSTEM_DIRS: [&str; 6] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
/// Programs need the entries of `/etc` whose names begin like this.
const ETC_PREFIXES: [&str; 7] =
    ["alternatives", "crypto-policies", "java", "ld.so", "localtime", "nsswitch", "python"];
/// Certificates are public, and Debian's pip does not start without them even where it fetches nothing.
const CERTIFICATES: [&str; 5] = [
    "/etc/ssl/certs",
    "/etc/ssl/openssl.cnf",
    "/etc/ca-certificates",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
];
const MAX_SHARED_MEMORY: u64 = 64 << 20;

/// `Mounts` collects bubblewrap's arguments.
struct Mounts<'a> {
    hidden: &'a [PathBuf],
    arguments: Vec<OsString>,
    /// These folders are made inside the sandbox, and become read-only once all is mounted in them.
    to_make_read_only: Vec<PathBuf>,
    /// This is the folder of the last `--dir`, which need not be made again.
    last_made_dir: PathBuf,
}

/// Returns the arguments that give the sandbox its files.
pub(super) fn arguments(spec: &SandboxSpec) -> io::Result<Vec<OsString>> {
    let mut mounts = Mounts {
        hidden: &spec.limits.hidden,
        arguments: ["--proc", "/proc", "--dev", "/dev"].map(OsString::from).into(),
        to_make_read_only: vec!["/dev".into(), "/".into()],
        last_made_dir: "/".into(),
    };
    let max_disk = spec.limits.max_disk;
    for (dir, bytes) in [("/tmp", max_disk), ("/dev/shm", max_disk.min(MAX_SHARED_MEMORY))] {
        let size = bytes.to_string();
        mounts.arguments.extend(["--perms", "1777", "--size", &size, "--tmpfs", dir].map(OsString::from));
    }

    // In the set's order, a folder comes just before all that is in it.
    let mut last_shown: Option<PathBuf> = None;
    for path in paths_to_show(spec)? {
        if last_shown.as_ref().is_none_or(|shown| !path.starts_with(shown)) {
            let is_system_dir = SYSTEM_DIRS.iter().any(|dir| path == Path::new(dir));
            // The `arena` program may have been deleted.
            let Ok(source) = (if is_system_dir { Ok(path.clone()) } else { path.canonicalize() }) else {
                continue;
            };
            mounts.show(&source, &path)?;
            last_shown = Some(path);
        }
    }
    match &spec.bot_folder {
        Some(dir) if spec.is_build() => mounts.add("--bind", &[dir, dir]),
        // A private folder, such as `mktemp` makes, would be closed to the sandbox's user.
        Some(dir) if spec.user.is_some() && !spec.has_build && fs::metadata(dir)?.mode() & 0o5 != 0o5 => {
            mounts.show_each_entry(dir, dir)?;
        }
        Some(dir) => mounts.show(dir, dir)?,
        None => {}
    }
    for dir in std::mem::take(&mut mounts.to_make_read_only) {
        mounts.add("--remount-ro", &[&dir]);
    }
    mounts.add("--chdir", &[Path::new("/")]);
    Ok(mounts.arguments)
}

/// Returns all that is shown but the bot's own folder. Each path is there both as it is named and as it really is.
fn paths_to_show(spec: &SandboxSpec) -> io::Result<BTreeSet<PathBuf>> {
    let is_needed = |name: &OsStr| {
        ETC_PREFIXES.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
    };
    let in_etc = fs::read_dir("/etc")?.flatten().filter(|entry| is_needed(&entry.file_name()));
    let for_network = spec.has_network().then_some("/etc/resolv.conf");
    let named = SYSTEM_DIRS.into_iter().chain(CERTIFICATES).chain(["/etc/hosts"]).chain(for_network);
    let mut named: Vec<_> = named.map(PathBuf::from).collect();
    named.extend(in_etc.map(|entry| entry.path()));
    named.extend(toolchains::needed_paths(spec).into_iter().chain(spec.limits.readable.iter().cloned()));
    named.retain(|path| !spec.bot_folder.as_ref().is_some_and(|dir| passes_through(path, dir)));
    let real_and_named = named.into_iter().filter_map(|path| Some([path.canonicalize().ok()?, path]));
    Ok(real_and_named.flatten().chain([spec.arena_path.clone()]).collect())
}

impl Mounts<'_> {
    /// Adds an option with its paths, of which the last is the place inside the sandbox.
    fn add(&mut self, option: &str, paths: &[&Path]) {
        // The folders that bubblewrap makes on the way would be closed to the sandbox's user.
        if let Some(parent) = paths.last().and_then(|place| place.parent())
            && parent != self.last_made_dir
        {
            self.arguments.extend(["--dir".into(), parent.into()]);
            self.last_made_dir = parent.to_owned();
        }
        self.arguments.push(option.into());
        self.arguments.extend(paths.iter().map(OsString::from));
    }

    /// Shows `source` at `place`, read-only. A link stays a link, which leads only to what else is shown.
    fn show(&mut self, source: &Path, place: &Path) -> io::Result<()> {
        if self.hidden.iter().any(|hidden| hidden == source) {
            return Ok(());
        }
        if let Ok(target) = fs::read_link(source) {
            self.add("--symlink", &[&target, place]);
        } else if self.hidden.iter().any(|hidden| hidden.starts_with(source)) {
            self.show_each_entry(source, place)?;
        } else {
            self.add("--ro-bind-try", &[source, place]);
        }
        Ok(())
    }

    /// Makes an empty folder at `place`, and shows in it each entry of `source` that is not hidden.
    ///
    /// It would not do to mount something over each hidden file. Such a mount is lost when an editor saves the file
    /// anew, and a file that is made later has none.
    fn show_each_entry(&mut self, source: &Path, place: &Path) -> io::Result<()> {
        let files = self.hidden.iter().filter(|hidden| hidden.parent() == Some(source) && hidden.is_file());
        let hidden_names: Vec<_> = files.filter_map(|file| file.file_name()?.to_str()).collect();
        // Git's history and an editor's copies reveal as much as the file itself.
        let may_reveal_secrets = |name: &str| {
            matches!(name, ".git" | ".env") || hidden_names.iter().any(|hidden| name.contains(hidden))
        };
        self.add("--tmpfs", &[place]);
        for entry in fs::read_dir(source)? {
            let name = entry?.file_name();
            if !may_reveal_secrets(&name.to_string_lossy()) {
                self.show(&source.join(&name), &place.join(&name))?;
            }
        }
        self.to_make_read_only.push(place.to_owned());
        Ok(())
    }
}
