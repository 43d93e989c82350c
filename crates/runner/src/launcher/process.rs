//! The runner's side of a launched bot or a build. One task owns the process, logs its output and sees it end.

use std::{
    ffi::OsString,
    fs, io,
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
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
    Env,
    log::{Log, LogPath},
    supervisor,
};
use crate::{arena_program::arena_program, grpc::local_server::Credentials, sandbox, system};

/// A bot has this long to save its state, or to finish its traceback, once its stream has ended.
const EXIT_TIME: Duration = Duration::from_secs(2);
/// The output ends with the supervisor. If the supervisor itself was killed, the rest is awaited for this long.
const LAST_OUTPUT_TIME: Duration = Duration::from_millis(200);
/// Python holds back what it prints to a pipe, and would lose it when it is killed. It also orders sets of strings
/// differently in each process, so a bot that walks a set of cards would not be reproducible.
pub(crate) const PYTHON_VARIABLES: [(&str, &str); 2] = [("PYTHONUNBUFFERED", "1"), ("PYTHONHASHSEED", "0")];

/// A `Process` is the handle of a command that runs under a supervisor or in a sandbox. Dropping it kills the command.
pub(crate) struct Process {
    /// The command is killed at once if this is dropped, and after [`EXIT_TIME`] if it sends.
    delayed_kill: Option<oneshot::Sender<()>>,
    /// This receives how the command ended. It is the only receiver, and the command is killed when it is dropped.
    exit: watch::Receiver<Option<ProcessExit>>,
    /// This is `None` in a sandbox, which has a scratch folder of its own.
    scratch: Option<PathBuf>,
    pub log_path: LogPath,
    /// This is the id of the supervisor or of the sandbox's outer process, below which the command runs.
    pub id: u32,
}

impl Process {
    /// Starts the command in `words`, in the bot's folder and with its variables. A build has no `credentials`.
    pub fn start(
        words: &[OsString],
        bot: &BotSettings,
        env: &Env,
        credentials: Option<&Credentials>,
        log: Log,
        tasks: &TaskTracker,
    ) -> io::Result<Self> {
        let mut command = Command::new(arena_program()?);
        let mut input = Vec::new();
        let mut scratch = None;
        if let Some(limits) = &bot.sandbox {
            command.arg(sandbox::COMMAND);
            input = sandbox::SandboxSpec::new(words, bot, env, limits, credentials).to_line()?;
        } else {
            let name = format!("felt-arena-{:016x}", rand::random::<u64>());
            let scratch = &*scratch.insert(std::path::absolute(std::env::temp_dir().join(name))?);
            command.arg(supervisor::COMMAND).arg(scratch).arg("--").args(words);
            // Settings that are made in code may leave the folder empty, which means the current one.
            command.current_dir(Path::new(".").join(&bot.dir)).env("ARENA_SCRATCH", scratch);
            command.envs(credentials.into_iter().flat_map(Credentials::variables));
            command.envs(PYTHON_VARIABLES.into_iter().filter(|(name, _)| std::env::var_os(name).is_none()));
            command.envs(env.variables());
        }
        let (output, output_writer) = io::pipe()?;
        command.stdin(Stdio::piped()).stdout(output_writer.try_clone()?).stderr(output_writer);
        // With the bot in a group of its own, Ctrl-C reaches the referee alone, and is not taken for a crash.
        let child = command.process_group(0).spawn()?;
        let output = pipe::Receiver::from_owned_fd(output.into())?;

        let (delayed_kill, kill_request) = oneshot::channel();
        let (exit_sender, exit) = watch::channel(None);
        let id = child.id().expect("nothing has waited for the child yet");
        let log_path = log.path.clone();
        tasks.spawn(async move {
            let exit = log_until_exit(output, log, wait_or_kill(child, &input, kill_request, &exit_sender));
            exit_sender.send_replace(Some(exit.await));
        });
        Ok(Self { delayed_kill: Some(delayed_kill), exit, scratch, log_path, id })
    }

    /// Gives the command [`EXIT_TIME`] to exit by itself, and has it killed then.
    pub fn kill_after_exit_time(&mut self) {
        self.delayed_kill.take().map(|delayed_kill| delayed_kill.send(()));
    }

    /// Kills the command now, and returns how it ended.
    pub async fn kill(mut self) -> ProcessExit {
        self.delayed_kill = None;
        self.wait().await
    }

    /// Waits until the command has ended, and returns how it did.
    pub async fn wait(&mut self) -> ProcessExit {
        self.exit.wait_for(Option::is_some).await.ok().and_then(|exit| exit.clone()).unwrap_or_default()
    }

    /// Removes all that is in the scratch folder.
    pub fn empty_scratch(&self) {
        for entry in self.scratch.iter().flat_map(system::readable_entries) {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

/// Writes `input` to the supervisor, and waits until it exits by itself or the [`Process`] asks for the kill. The
/// result has no output yet.
async fn wait_or_kill(
    mut supervisor: Child,
    input: &[u8],
    kill_request: oneshot::Receiver<()>,
    exit_sender: &watch::Sender<Option<ProcessExit>>,
) -> ProcessExit {
    let mut stdin = supervisor.stdin.take().expect("the input is a pipe");
    let _ = stdin.write_all(input).await;
    let kill_is_due = async {
        if kill_request.await.is_ok() {
            sleep(EXIT_TIME).await;
        }
    };
    tokio::select! {
        biased;
        status = supervisor.wait() => return ProcessExit {
            succeeded: status.as_ref().is_ok_and(ExitStatus::success),
            exit: status.map_or_else(|error| error.to_string(), describe),
            output: String::new(),
        },
        () = kill_is_due => {}
        () = exit_sender.closed() => {}
    }
    // The supervisor kills the command when its input closes.
    drop(stdin);
    let _ = supervisor.wait().await;
    ProcessExit { exit: "was stopped by the referee".to_owned(), succeeded: false, output: String::new() }
}

/// Logs the output until the process has exited, and returns the exit with the last output in it.
async fn log_until_exit(
    mut output: pipe::Receiver,
    mut log: Log,
    exit: impl Future<Output = ProcessExit>,
) -> ProcessExit {
    let mut exit = std::pin::pin!(exit);
    let exit = tokio::select! {
        exit = &mut exit => exit,
        () = copy_to_log(&mut output, &mut log) => exit.await,
    };
    let _ = timeout(LAST_OUTPUT_TIME, copy_to_log(&mut output, &mut log)).await;
    ProcessExit { output: log.close(), ..exit }
}

async fn copy_to_log(output: &mut pipe::Receiver, log: &mut Log) {
    let mut buffer = Vec::with_capacity(64 << 10);
    while let Ok(1..) = output.read_buf(&mut buffer).await {
        log.add(&buffer);
        buffer.clear();
    }
}

/// Returns how a process ended, as the end of a sentence about it.
fn describe(status: ExitStatus) -> String {
    let Some(code) = status.code() else {
        return format!("was killed by signal {}", status.signal().unwrap_or(0));
    };
    match code - supervisor::SIGNAL_EXIT_BASE {
        signal @ 1..=64 => format!("exited with status {code} (signal {signal})"),
        _ => format!("exited with status {code}"),
    }
}
