//! Writes what a process leaves for the test to read: `PID.notes`, with a key and a value on each line, and
//! `PID.sent`, with each message that it was sent after its length. It holds a lock on its notes for as long as it
//! lives.

use std::{
    env,
    fs::{self, File},
    io::Write,
    path::PathBuf,
    process::{self, Command},
    thread,
    time::{Duration, Instant},
};

/// A `Recording` writes the files of one process. Without `--diary` it has none, and does nothing.
pub struct Recording(Option<RecordingFiles>);

struct RecordingFiles {
    dir: PathBuf,
    notes: File,
    sent: File,
}

impl Recording {
    pub fn open(dir: Option<PathBuf>) -> Self {
        let Some(dir) = dir else { return Self(None) };
        fs::create_dir_all(&dir).unwrap();
        let is_locked = |path: &PathBuf| File::open(path).unwrap().try_lock_shared().is_err();
        let alive = fs::read_dir(&dir).unwrap().map(|entry| entry.unwrap().path()).filter(is_locked).count();
        let create = |kind| File::create(dir.join(format!("{}.{kind}", process::id()))).unwrap();
        let sent = create("sent");
        let notes = create("notes");
        notes.lock().unwrap();

        let recording = Self(Some(RecordingFiles { dir, notes, sent }));
        recording.note("others", &alive.to_string());
        recording.note("dir", &env::current_dir().unwrap().to_string_lossy());
        for word in env::args() {
            recording.note("argument", &word);
        }
        for (name, value) in env::vars_os() {
            recording.note("variable", &format!("{}={}", name.display(), value.display()));
        }
        recording
    }

    pub fn note(&self, key: &str, value: &str) {
        if let Some(RecordingFiles { notes, .. }) = &self.0 {
            (&*notes).write_all(format!("{key} {}\n", value.replace('\n', " ")).as_bytes()).unwrap();
        }
    }

    pub fn record(&self, message: &[u8]) {
        if let Some(RecordingFiles { sent, .. }) = &self.0 {
            (&*sent).write_all(&[&(message.len() as u32).to_le_bytes(), message].concat()).unwrap();
        }
    }

    /// Notes how many files the scratch folder holds, and adds one.
    pub fn use_scratch(&self) {
        if let Some(scratch) = env::var_os("ARENA_SCRATCH").map(PathBuf::from) {
            self.note("scratch", &fs::read_dir(&scratch).unwrap().count().to_string());
            fs::create_dir_all(scratch.join("cards")).unwrap();
            fs::write(scratch.join("cards/seen"), "AsKd").unwrap();
        }
    }

    /// Starts a child with this many more descendants below it, and returns once all of them are running.
    pub fn spawn_descendant(&self, below: u8) {
        let dir = &self.0.as_ref().expect("--cling needs --diary").dir;
        let mut command = Command::new(env::current_exe().unwrap());
        command.arg("--diary").arg(dir).args(["--descendant", &below.to_string()]);
        let notes = dir.join(format!("{}.notes", command.spawn().map(|child| child.id()).unwrap()));
        wait_until(|| fs::read_to_string(&notes).is_ok_and(|notes| notes.contains("\nready ")));
    }

    /// Waits until the test writes the file `go`.
    pub fn wait_for_go(&self) {
        let go = self.0.as_ref().expect("waiting needs --diary").dir.join("go");
        self.note("waiting", "");
        wait_until(|| go.exists());
    }
}

fn wait_until(done: impl Fn() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < crate::HANG_TIME);
        thread::sleep(Duration::from_millis(5));
    }
}
