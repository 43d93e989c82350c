//! What a process leaves for the test to read: `PID.notes`, with a key and a value on each line, and
//! `PID.sent`, with each message after its length. It holds a lock on its notes for as long as it lives.

use std::{
    env,
    fs::{self, File},
    io::Write,
    path::PathBuf,
    process::{self, Command},
    thread,
    time::{Duration, Instant},
};

pub struct Diary(Option<Open>);

struct Open {
    dir: PathBuf,
    notes: File,
    sent: File,
}

impl Diary {
    pub fn open(dir: Option<PathBuf>) -> Self {
        let Some(dir) = dir else { return Self(None) };
        fs::create_dir_all(&dir).unwrap();
        let is_locked = |path: &PathBuf| File::open(path).unwrap().try_lock_shared().is_err();
        let alive = fs::read_dir(&dir).unwrap().map(|entry| entry.unwrap().path()).filter(is_locked).count();
        let create = |kind| File::create(dir.join(format!("{}.{kind}", process::id()))).unwrap();
        let (sent, notes) = (create("sent"), create("notes"));
        notes.lock().unwrap();

        let diary = Self(Some(Open { dir, notes, sent }));
        diary.note("others", &alive.to_string());
        diary.note("dir", &env::current_dir().unwrap().to_string_lossy());
        env::args().for_each(|word| diary.note("argument", &word));
        for (name, value) in env::vars_os() {
            diary.note("variable", &format!("{}={}", name.display(), value.display()));
        }
        diary
    }

    pub fn note(&self, key: &str, value: &str) {
        if let Some(Open { notes, .. }) = &self.0 {
            (&*notes).write_all(format!("{key} {}\n", value.replace('\n', " ")).as_bytes()).unwrap();
        }
    }

    pub fn record(&self, message: &[u8]) {
        if let Some(Open { sent, .. }) = &self.0 {
            (&*sent).write_all(&[&(message.len() as u32).to_le_bytes(), message].concat()).unwrap();
        }
    }

    /// Notes how many files the scratch folder holds, and adds one.
    pub fn litter_scratch(&self) {
        if let Some(scratch) = env::var_os("ARENA_SCRATCH").map(PathBuf::from) {
            self.note("scratch", &fs::read_dir(&scratch).unwrap().count().to_string());
            fs::create_dir_all(scratch.join("cards")).unwrap();
            fs::write(scratch.join("cards/seen"), "AsKd").unwrap();
        }
    }

    /// Starts a descendant, and returns once it and all below it are there.
    pub fn beget(&self, below: u8) {
        let dir = &self.0.as_ref().expect("--cling needs --diary").dir;
        let mut command = Command::new(env::current_exe().unwrap());
        command.arg("--diary").arg(dir).args(["--descendant", &below.to_string()]);
        let notes = dir.join(format!("{}.notes", command.spawn().map(|child| child.id()).unwrap()));
        until(|| fs::read_to_string(&notes).is_ok_and(|notes| notes.contains("\nsettled ")));
    }

    /// Waits until the test writes the file `go`.
    pub fn wait_for_go(&self) {
        let go = self.0.as_ref().expect("waiting needs --diary").dir.join("go");
        self.note("waiting", "");
        until(|| go.exists());
    }
}

fn until(done: impl Fn() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < crate::AGES);
        thread::sleep(Duration::from_millis(5));
    }
}
