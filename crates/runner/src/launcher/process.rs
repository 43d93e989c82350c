//! The runner's side of a launched bot or a build. One task owns the process, logs its output and sees it end.

use std::{
    ffi::OsString,
    fs, io,
    os::{fd::OwnedFd, unix::process::ExitStatusExt},
    path::{Path, PathBuf},
    process::ExitStatus,
    time::Duration,
};

use felt_arena_referee::{record::ProcessExit, settings::BotSettings};
use felt_arena_store::LaunchWarning;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{UnixStream, unix::pipe},
    process::{Child, Command},
    sync::{oneshot, watch},
    time::{sleep, timeout},
};
use tokio_util::task::TaskTracker;

use super::{
    Env,
    log::{Log, LogPath},
    no_proxy,
    shutdown::{DelayedKill, Shutdown},
    supervisor,
    usage::UsageMeter,
};
use crate::{arena_program::arena_command, grpc::local_server::Credentials, sandbox, system};

/// The output ends with the supervisor. If the supervisor itself was killed, the rest is awaited for this long.
const LAST_OUTPUT_TIME: Duration = Duration::from_millis(200);
/// Python holds back what it prints to a pipe, and would lose it when it is killed. It also orders sets of strings
/// differently in each process, so a bot that walks a set of cards would not be reproducible.
pub(crate) const PYTHON_VARIABLES: [(&str, &str); 2] = [("PYTHONUNBUFFERED", "1"), ("PYTHONHASHSEED", "0")];

/// A `Process` is the handle of a command that runs under a supervisor or in a sandbox. Dropping it kills the command,
/// unless that has been given time to exit, or is a persistent bot that has played.
pub(crate) struct Process {
    /// The command is killed at once if this is dropped, and after a delay if it sends.
    delayed_kill: Option<oneshot::Sender<DelayedKill>>,
    /// Only a bot that has said hello has this.
    pub(super) shutdown: Option<Shutdown>,
    pub has_played: bool,
    /// This receives how the command ended.
    exit: watch::Receiver<Option<Ending>>,
    /// What the reports of the bot's matches are to say of it.
    pub warnings: Vec<LaunchWarning>,
    pub meter: UsageMeter,
    /// This is `None` in a sandbox, which has a scratch folder of its own.
    scratch: Option<PathBuf>,
    pub log_path: LogPath,
    /// This is the id of the supervisor or of the sandbox's outer process, below which the command runs.
    pub id: u32,
}

/// An `Ending` is how a command ended, in words and as the code that a shell would report.
#[derive(Clone, Default)]
struct Ending {
    exit: ProcessExit,
    /// This is `None` if the referee stopped the command.
    code: Option<i32>,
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
        let mut command = Command::from(arena_command()?);
        let mut input = Vec::new();
        let mut scratch = None;
        if let Some(limits) = &bot.sandbox {
            command.arg(sandbox::COMMAND);
            input = sandbox::SandboxSpec::new(words, bot, env, limits, credentials)?.to_line()?;
        } else {
            let name = format!("felt-arena-{:016x}", rand::random::<u64>());
            let scratch = &*scratch.insert(std::path::absolute(std::env::temp_dir().join(name))?);
            command.arg(supervisor::COMMAND).arg(scratch).arg("--").args(words);
            // Settings that are made in code may leave the folder empty, which means the current one.
            command.current_dir(Path::new(".").join(&bot.dir)).env("ARENA_SCRATCH", scratch);
            command.envs(credentials.into_iter().flat_map(Credentials::variables));
            command.envs(PYTHON_VARIABLES.into_iter().filter(|(name, _)| std::env::var_os(name).is_none()));
            command.envs(env.variables());
            if let Some(credentials) = credentials {
                let variable = |name: &str| {
                    let own = env.variables().find(|(own_name, _)| own_name == name);
                    own.map(|(_, value)| value).or_else(|| std::env::var_os(name))
                };
                command.envs(no_proxy::exemptions(credentials.address, variable));
            }
        }
        let (output, output_writer) = io::pipe()?;
        let (socket, supervisors_end) = std::os::unix::net::UnixStream::pair()?;
        socket.set_nonblocking(true)?;
        let socket = UnixStream::from_std(socket)?;
        command
            .stdin(OwnedFd::from(supervisors_end))
            .stdout(output_writer.try_clone()?)
            .stderr(output_writer);
        // With the bot in a group of its own, Ctrl-C reaches the referee alone, and is not taken for a crash.
        let child = command.process_group(0).spawn()?;
        let output = pipe::Receiver::from_owned_fd(output.into())?;

        let (delayed_kill, kill_request) = oneshot::channel();
        let (exit_sender, exit) = watch::channel(None);
        let id = child.id().expect("nothing has waited for the child yet");
        let log_path = log.path.clone();
        let meter = UsageMeter::new(id);
        let supervised = Supervised { child, socket, meter: meter.clone() };
        tasks.spawn(async move {
            let exit = log_until_exit(output, log, supervised.wait_or_kill(&input, kill_request));
            exit_sender.send_replace(Some(exit.await));
        });
        let delayed_kill = Some(delayed_kill);
        Ok(Self {
            delayed_kill,
            shutdown: None,
            has_played: false,
            exit,
            warnings: Vec::new(),
            meter,
            scratch,
            log_path,
            id,
        })
    }

    /// Gives a bot whose stream has ended well its shutdown time, and has it killed then.
    pub fn kill_after_shutdown_time(&mut self) {
        if let Some(shutdown) = self.shutdown.take() {
            self.kill_later(DelayedKill::AfterLastMatch(shutdown));
        }
    }

    /// Gives a bot that has failed a moment to say why, and has it killed then.
    pub fn kill_after_fault(&mut self) {
        self.kill_later(DelayedKill::AfterFault);
    }

    /// Only the first call has an effect.
    fn kill_later(&mut self, kill: DelayedKill) {
        if let Some(delayed_kill) = self.delayed_kill.take() {
            let _ = delayed_kill.send(kill);
        }
    }

    /// Kills the command now, and returns how it ended.
    pub async fn kill(mut self) -> ProcessExit {
        self.delayed_kill = None;
        self.wait().await
    }

    /// Waits until the command has ended, and returns how it did.
    pub async fn wait(&mut self) -> ProcessExit {
        self.ending().await.exit
    }

    /// Waits until the command has ended, and returns its exit code.
    pub(super) async fn wait_for_exit_code(&mut self) -> Option<i32> {
        self.ending().await.code
    }

    async fn ending(&mut self) -> Ending {
        self.exit.wait_for(Option::is_some).await.ok().and_then(|exit| exit.clone()).unwrap_or_default()
    }

    pub fn is_in_sandbox(&self) -> bool {
        self.scratch.is_none()
    }

    /// Removes all that is in the scratch folder.
    pub fn empty_scratch(&self) {
        for entry in self.scratch.iter().flat_map(system::readable_entries) {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.has_played && self.shutdown.as_ref().is_some_and(|shutdown| shutdown.is_granted_at_a_stop) {
            self.kill_after_shutdown_time();
        }
    }
}

/// A `Supervised` command is what the process's task owns: the supervisor or outer process, and the socket to it.
struct Supervised {
    child: Child,
    socket: UnixStream,
    meter: UsageMeter,
}

impl Supervised {
    /// Writes `input` to the supervisor, and waits until it exits by itself or the [`Process`] asks for the kill. The
    /// result has no output yet.
    async fn wait_or_kill(mut self, input: &[u8], kill_request: oneshot::Receiver<DelayedKill>) -> Ending {
        let _ = self.socket.write_all(input).await;
        let kill_is_due = async {
            let kill = kill_request.await.ok()?;
            sleep(kill.delay()).await;
            Some(kill)
        };
        let kill = tokio::select! {
            biased;
            status = self.child.wait() => {
                self.close_meter(None).await;
                let code = status.as_ref().ok().and_then(ExitStatus::code);
                let exit = status.map_or_else(|error| error.to_string(), describe);
                let exit = ProcessExit { exit, succeeded: code == Some(0), output: String::new() };
                return Ending { exit, code };
            }
            kill = kill_is_due => kill,
        };
        // The supervisor kills the command when its input closes.
        let _ = self.socket.shutdown().await;
        let _ = self.child.wait().await;
        match kill {
            // Whoever gives a bot no time at all has asked for the kill.
            Some(DelayedKill::AfterLastMatch(shutdown)) if !shutdown.time.is_zero() => {
                shutdown.warn_of_kill();
                self.close_meter(Some(shutdown.time)).await;
            }
            _ => self.close_meter(None).await,
        }
        let exit = "was stopped by the referee".to_owned();
        Ending { exit: ProcessExit { exit, succeeded: false, output: String::new() }, code: None }
    }

    /// Reads the CPU time that the supervisor sent as it exited. One that was itself killed has sent none.
    async fn close_meter(&mut self, killed_after: Option<Duration>) {
        let report = timeout(LAST_OUTPUT_TIME, self.socket.read_u64_le()).await;
        self.meter.close(Duration::from_nanos(report.ok().and_then(Result::ok).unwrap_or(0)), killed_after);
    }
}

/// Logs the output until the process has exited, and returns the exit with the last output in it.
async fn log_until_exit(
    mut output: pipe::Receiver,
    mut log: Log,
    ending: impl Future<Output = Ending>,
) -> Ending {
    let mut ending = std::pin::pin!(ending);
    let mut ending = tokio::select! {
        ending = &mut ending => ending,
        () = copy_to_log(&mut output, &mut log) => ending.await,
    };
    let _ = timeout(LAST_OUTPUT_TIME, copy_to_log(&mut output, &mut log)).await;
    ending.exit.output = log.close();
    ending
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
