//! The description of one sandbox, which the runner sends to the outer process, and that process to init.

use std::{ffi::OsString, io, net::SocketAddr, path::PathBuf};

use felt_arena_referee::settings::{BotCommand, BotSettings, Network, SandboxSettings};
use serde::{Deserialize, Serialize};

use super::{SCRATCH, real_path, toolchains};
use crate::{
    arena_program::arena_path,
    grpc::local_server::Credentials,
    launcher::{Env, no_proxy, process::PYTHON_VARIABLES},
};

/// These variables select a toolchain. Nothing else of the runner's environment gets into a sandbox.
const INHERITED_VARIABLES: [&str; 3] = ["PATH", "JAVA_HOME", "PYENV_VERSION"];
/// Libraries start a thread for each of the machine's cores unless these say otherwise. OpenBLAS reserves 40 MiB for
/// each, which on a large machine is more than a sandbox has.
const THREAD_VARIABLES: [&str; 8] = [
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "RAYON_NUM_THREADS",
    "TOKIO_WORKER_THREADS",
    "GOMAXPROCS",
    "CARGO_BUILD_JOBS",
];

/// A `SandboxSpec` says what runs in a sandbox, and what it may see and use.
#[derive(Serialize, Deserialize)]
pub(crate) struct SandboxSpec {
    pub limits: SandboxSettings,
    /// The `arena` program is shown at this path, if it is still there.
    pub arena_path: PathBuf,
    /// These are the words of the command that is run.
    pub words: Vec<OsString>,
    /// These are the programs of the bot's own `run` and `build`, whose toolchains it needs.
    pub programs: Vec<String>,
    /// Of two variables with one name, the later one counts.
    pub env: Vec<(OsString, OsString)>,
    /// A built-in bot has no folder.
    pub bot_folder: Option<PathBuf>,
    /// Whether the bot has a `build`, whichever of its commands runs here.
    pub has_build: bool,
    /// A build is given no address.
    pub referee_address: Option<SocketAddr>,
    /// If the runner is root, the outer process chooses this user id for the command.
    pub user: Option<u32>,
}

impl SandboxSpec {
    /// Describes the sandbox for the command in `words`. A build has no `credentials`.
    pub fn new(
        words: &[OsString],
        bot: &BotSettings,
        bot_env: &Env,
        limits: &SandboxSettings,
        credentials: Option<&Credentials>,
    ) -> io::Result<Self> {
        let mut env: Vec<(OsString, OsString)> = Vec::new();
        let fixed = [("ARENA_SCRATCH", SCRATCH), ("HOME", SCRATCH), ("USER", "bot"), ("LANG", "C.UTF-8")];
        env.extend(fixed.iter().chain(&PYTHON_VARIABLES).map(|(name, value)| (name.into(), value.into())));
        // Java would size its heap by the machine's memory. It gets half of the limit.
        env.push(("JAVA_TOOL_OPTIONS".into(), format!("-Xmx{}m", limits.max_memory >> 21).into()));
        let threads = limits.max_cpu.div_ceil(100).to_string();
        env.extend(THREAD_VARIABLES.map(|name| (name.into(), threads.clone().into())));
        let for_referee = credentials.into_iter().flat_map(Credentials::variables);
        env.extend(for_referee.map(|(name, value)| (name.into(), value.into())));
        env.extend(
            INHERITED_VARIABLES.iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?))),
        );
        env.extend(toolchains::rustup_home().map(|home| ("RUSTUP_HOME".into(), home.into())));
        env.extend(bot_env.variables());
        if let Some(credentials) = credentials {
            let variable = |name: &str| Some(env.iter().rfind(|(set, _)| set == name)?.1.clone());
            env.extend(no_proxy::exemptions(credentials.address, variable));
        }

        let run = match &bot.run {
            BotCommand::Program(words) => words.first(),
            BotCommand::Adapted(adapted) => adapted.words.first(),
            BotCommand::Builtin(_) | BotCommand::Solver(_) | BotCommand::Remote => None,
        };
        let build = bot.build.as_ref().and_then(|build| build.words.first());
        Ok(Self {
            limits: limits.clone(),
            arena_path: arena_path()?,
            words: words.to_vec(),
            programs: run.into_iter().chain(build).cloned().collect(),
            env,
            bot_folder: run.or(build).map(|_| real_path(&bot.dir)),
            has_build: bot.build.is_some(),
            referee_address: credentials.map(|credentials| credentials.address),
            user: None,
        })
    }

    /// Returns the line of JSON that [`Self::read_from_stdin`] reads.
    pub fn to_line(&self) -> io::Result<Vec<u8>> {
        Ok([serde_json::to_vec(self)?, b"\n".into()].concat())
    }

    pub fn read_from_stdin() -> anyhow::Result<Self> {
        let mut line = String::new();
        io::stdin().read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    }

    /// Returns whether the command that runs here is the bot's `build`.
    pub fn is_build(&self) -> bool {
        self.has_build && self.referee_address.is_none()
    }

    /// Returns whether the command shares the machine's network.
    pub fn has_network(&self) -> bool {
        self.limits.network == Network::Always || (self.limits.network == Network::Build && self.is_build())
    }
}
