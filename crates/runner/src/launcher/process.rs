//! A launched bot. One task owns it, drains its output and sees it end; dropping the handle kills it.

use std::{
    ffi::OsString,
    fs, io,
    os::unix::process::ExitStatusExt,
    path::PathBuf,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use felt_arena_referee::{record::ProcessExit, settings::BotSettings};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::unix::pipe,
    process::{Child, Command},
    sync::{oneshot, watch},
    time::{sleep, timeout},
};
use tokio_util::task::TaskTracker;

use super::{
    Activity, Env,
    log::{Log, LogPath},
    supervisor,
};
use crate::sandbox::{self, Orders};

/// For a bot to save its state, or finish its traceback, once its stream has ended.
const EXIT_TIME: Duration = Duration::from_secs(2);
/// The pipe ends with the minder, unless the minder itself was killed.
const LAST_OUTPUT_TIME: Duration = Duration::from_millis(200);
/// Python holds back what it prints to a pipe, and would lose it when it is killed. It also orders sets of strings
/// differently in each process, so a bot that walks a set of cards would not be reproducible.
pub(crate) const FOR_PYTHON: [(&str, &str); 2] = [("PYTHONUNBUFFERED", "1"), ("PYTHONHASHSEED", "0")];

pub(crate) struct Process {
    dismissal: Option<oneshot::Sender<()>>,
    /// The task kills the bot when this, the only receiver, is dropped.
    ending: watch::Receiver<Option<ProcessExit>>,
    /// A sandbox has its own.
    scratch: Option<PathBuf>,
    pub log_path: LogPath,
    pub activity: Option<Activity>,
}

impl Process {
    pub fn start(
        words: &[OsString],
        bot: &BotSettings,
        own_env: &Env,
        env: &[(&str, &str)],
        log: Log,
        tasks: &TaskTracker,
    ) -> io::Result<Self> {
        let (output, printing) = io::pipe()?;
        let mut command = Command::new(std::env::current_exe()?);
        let (mut orders, mut scratch) = (Vec::new(), None);
        if let Some(limits) = &bot.sandbox {
            command.arg(sandbox::COMMAND);
            orders = Orders::new(words, bot, own_env, limits, env).line()?;
        } else {
            let name = format!("felt-arena-{:016x}", rand::random::<u64>());
            let scratch = &*scratch.insert(std::path::absolute(std::env::temp_dir().join(name))?);
            command.arg(supervisor::COMMAND).arg(scratch).arg("--").args(words);
            command.current_dir(&bot.dir).envs(env.iter().copied()).env("ARENA_SCRATCH", scratch);
            command.envs(FOR_PYTHON.into_iter().filter(|(name, _)| std::env::var_os(name).is_none()));
            command.envs(own_env.variables());
        }
        // In a group of its own, Ctrl-C reaches the referee alone, and is not taken for a crash.
        let child = command
            .stdin(Stdio::piped())
            .stdout(printing.try_clone()?)
            .stderr(printing)
            .process_group(0)
            .spawn()?;
        let output = pipe::Receiver::from_owned_fd(output.into())?;

        let (dismissal, dismissed) = oneshot::channel();
        let (report, ending) = watch::channel(None);
        let (log_path, activity) = (log.path.clone(), child.id().map(Activity));
        tasks.spawn(watch_over((child, orders), output, log, dismissed, report));
        Ok(Self { dismissal: Some(dismissal), ending, scratch, log_path, activity })
    }

    /// Gives the bot a moment to exit by itself.
    pub fn dismiss(&mut self) {
        self.dismissal.take().map(|dismissal| dismissal.send(()));
    }

    /// Kills the bot now, unless it has been dismissed.
    pub fn kill(&mut self) {
        self.dismissal = None;
    }

    pub async fn ending(&mut self) -> ProcessExit {
        self.ending.wait_for(Option::is_some).await.ok().and_then(|ending| ending.clone()).unwrap_or_default()
    }

    pub fn wipe_scratch(&self) {
        for entry in self.scratch.iter().flat_map(fs::read_dir).flatten().flatten() {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

async fn watch_over(
    (mut supervisor, orders): (Child, Vec<u8>),
    mut output: pipe::Receiver,
    mut log: Log,
    dismissed: oneshot::Receiver<()>,
    report: watch::Sender<Option<ProcessExit>>,
) {
    let mut lifeline = supervisor.stdin.take();
    if let Some(lifeline) = &mut lifeline {
        let _ = lifeline.write_all(&orders).await;
    }
    let ended = async {
        let time_is_up = async {
            if dismissed.await.is_ok() {
                sleep(EXIT_TIME).await;
            }
        };
        tokio::select! {
            biased;
            status = supervisor.wait() => return match status {
                Ok(status) => (describe(status), status.success()),
                Err(error) => (error.to_string(), false),
            },
            () = time_is_up => {}
            () = report.closed() => {}
        }
        drop(lifeline);
        let _ = supervisor.wait().await;
        ("was stopped by the referee".to_owned(), false)
    };
    let mut ended = std::pin::pin!(ended);
    let (exit, succeeded) = tokio::select! {
        exit = &mut ended => exit,
        () = drain(&mut output, &mut log) => ended.await,
    };
    let _ = timeout(LAST_OUTPUT_TIME, drain(&mut output, &mut log)).await;
    report.send_replace(Some(ProcessExit { exit, succeeded, output: log.close() }));
}

async fn drain(output: &mut pipe::Receiver, log: &mut Log) {
    let mut buffer = Vec::with_capacity(64 << 10);
    while let Ok(1..) = output.read_buf(&mut buffer).await {
        log.add(&buffer);
        buffer.clear();
    }
}

fn describe(status: ExitStatus) -> String {
    match (status.code(), status.signal()) {
        (Some(code), _) if (1..=64).contains(&(code - supervisor::SIGNALLED)) => {
            format!("exited with status {code} (signal {})", code - supervisor::SIGNALLED)
        }
        (Some(code), _) => format!("exited with status {code}"),
        (None, signal) => format!("was killed by signal {}", signal.unwrap_or(0)),
    }
}
