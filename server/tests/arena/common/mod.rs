//! A folder to play in, and the program run there.

mod diary;
mod host;
mod pages;
mod panics;
mod phh;

use std::{
    env,
    fs::{self, File},
    os::unix::process::{CommandExt, ExitStatusExt},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

pub use diary::BotDiary;
pub use host::{Host, script_of};
pub use pages::Pages;
pub use phh::Phh;
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

/// Only what hangs takes this long, however loaded the machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// For a match with a bot that really hangs. The others have a second for a few microseconds' work.
pub const SHORT_CLOCK: &str = "--decision-time 1s --time-bank 0s";
/// This clock is for a test that would fail if a busy machine held up a bot or the referee for a second.
pub const PATIENT_CLOCK: &str = "--decision-time 3s --time-bank 0s";

#[track_caller]
pub fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(3));
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// The entry with this name in a JSON list of bots.
#[track_caller]
pub fn named<'a>(bots: &'a Value, name: &str) -> &'a Value {
    list(bots).iter().find(|bot| bot["name"] == name).unwrap_or_else(|| panic!("no {name} in {bots:#}"))
}

/// Returns a report without the fields that tell where and how its run was played, as opposed to what happened in it.
pub fn results_of(mut report: Value) -> Value {
    for field in ["dir", "command", "rerun_command", "command_lacks", "kept_matches", "watched", "cpu_times"]
    {
        report[field].take();
    }
    report
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn unruly() -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_arena")).with_file_name("examples").join("unruly");
    assert!(path.is_file(), "the test bot is not built; run `cargo build --examples`");
    path
}

pub struct Room(TempDir);

impl Room {
    pub fn new() -> Self {
        let room = Self(tempfile::tempdir().unwrap());
        fs::create_dir(room.path("tmp")).unwrap();
        room
    }

    /// With this `arena.yaml`.
    pub fn with(settings: &str) -> Self {
        let room = Self::new();
        room.write("arena.yaml", settings);
        room
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// The names in a folder, in order. None if it is not there.
    pub fn files(&self, dir: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(dir)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Starts a shell command, with `unruly` on its path.
    pub fn shell(&self, line: &str) -> Running {
        let path = format!("{}:{}", unruly().parent().unwrap().display(), env::var("PATH").unwrap());
        let [out, err] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let child = Command::new("sh")
            .args(["-c", line])
            .current_dir(self.path(""))
            .env("PATH", path)
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("TMPDIR", self.path("tmp"))
            .stdin(Stdio::null())
            .stdout(File::create(&out).unwrap())
            .stderr(File::create(&err).unwrap())
            .process_group(0)
            .spawn();
        Running { child: child.unwrap(), line: line.to_owned(), out, err }
    }

    /// Starts `arena` with these arguments, quoted as for a shell.
    pub fn start(&self, arguments: &str) -> Running {
        self.shell(&format!("exec {} {arguments}", shell_words::quote(env!("CARGO_BIN_EXE_arena"))))
    }

    #[track_caller]
    pub fn arena(&self, arguments: &str) -> Outcome {
        self.start(arguments).finish()
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.arena(arguments).ok()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.arena(&format!("{arguments} --json")).json()
    }

    /// The hands of the run that this report is about.
    #[track_caller]
    pub fn hands(&self, report: &Value) -> Vec<Phh> {
        Phh::all_in(&self.ok(&format!("export {}", report["dir"])))
    }

    /// The last line of `verify` on what `export` writes with these arguments.
    #[track_caller]
    pub fn verify(&self, export: &str) -> String {
        self.write("hands.phhs", self.ok(&format!("export {export}")));
        self.ok("verify hands.phhs").trim_end().to_owned()
    }

    /// One for each process that had this folder as its `--diary`, in the order of their first hands.
    pub fn diaries(&self, diary: &str) -> Vec<BotDiary> {
        let notes = self.files(diary).into_iter().filter(|name| name.ends_with(".notes"));
        let mut diaries: Vec<_> = notes.map(|name| BotDiary::read(&self.path(diary).join(name))).collect();
        diaries.sort_by_key(|visit| visit.turns().first().map(|turn| turn.hand));
        diaries
    }

    #[track_caller]
    pub fn only_diary(&self, diary: &str) -> BotDiary {
        let mut diaries = self.diaries(diary);
        assert_eq!(diaries.len(), 1, "processes of {diary}");
        diaries.remove(0)
    }

    /// Returns once a bot with `--sin wait` has come to its turn.
    #[track_caller]
    pub fn until_waiting(&self, diary: &str) {
        let is_waiting = |name: &String| {
            name.ends_with(".notes")
                && fs::read_to_string(self.path(diary).join(name)).unwrap().contains("\nwaiting ")
        };
        eventually("the bot's turn", || self.files(diary).iter().any(is_waiting).then_some(()));
    }
}

/// A command in a process group of its own, as a terminal would run it. It is killed when this is dropped.
pub struct Running {
    child: Child,
    line: String,
    out: NamedTempFile,
    err: NamedTempFile,
}

impl Running {
    pub fn out(&self) -> String {
        fs::read_to_string(&self.out).unwrap()
    }

    pub fn err(&self) -> String {
        fs::read_to_string(&self.err).unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process_group(Pid::from_child(&self.child), signal).unwrap();
    }

    #[track_caller]
    pub fn finish(mut self) -> Outcome {
        let status = eventually(&self.line, || self.child.try_wait().unwrap());
        let out = self.out();
        let err = self.err();
        // A stack overflow, or an allocation that is too large, ends the process with no word of a panic.
        let has_aborted =
            [Signal::ABORT, Signal::SEGV].iter().any(|signal| status.signal() == Some(signal.as_raw()));
        assert!(!has_aborted, "{} ended with {status}\n{err}", self.line);
        Outcome { line: self.line.clone(), code: status.code(), out, err }
    }
}

/// A panic in one task does not end a server, so every command is checked here, whether it has finished or not.
impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
        if !thread::panicking() {
            let [out, err] = [&self.out, &self.err]
                .map(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned());
            assert_eq!(panics::find(&out, &err), None, "{}\n{err}", self.line);
        }
    }
}

pub struct Outcome {
    line: String,
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Outcome {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}\n{}{}", self.line, self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// It ended badly, and said this.
    #[track_caller]
    pub fn fails_with(&self, part: &str) {
        assert!(self.code != Some(0) && self.err.contains(part), "{}\n{}", self.line, self.err);
    }

    /// It printed no result, and an error with all these parts.
    #[track_caller]
    pub fn fails(&self, code: i32, parts: &[&str]) {
        assert_eq!((self.code, self.out.as_str()), (Some(code), ""), "{}\n{}", self.line, self.err);
        assert_has(&self.err, parts);
    }
}
