//! Confines a bot or its build, on bubblewrap. `docs/sandbox.md` says what is promised.
//!
//! ```text
//! referee -> arena confine -> bwrap -> arena confine --inside -> the bot
//!            (the guard)               (process 1 of the sandbox)
//! ```
//!
//! The guard takes the minder's place. Each of the two reads its [`Orders`] from standard input, so that no secret is
//! on a command line, and ends when that closes. When process 1 ends, the kernel kills all that is left.

#[cfg(target_os = "linux")]
mod filter;
mod folder;
mod guard;
#[cfg(target_os = "linux")]
mod inside;
mod meter;
mod relay;
mod runtimes;
mod view;

use std::{
    ffi::OsString,
    io::{self, BufRead, Write},
    net::SocketAddr,
    path::{Path, PathBuf},
    process::ExitCode,
};

use felt_arena_referee::settings::{BotCommand, BotSettings, Network, Sandbox};
use serde::{Deserialize, Serialize};

use crate::launcher::{Env, process::FOR_PYTHON, supervisor};

/// The hidden command that runs [`confine`].
pub const COMMAND: &str = "confine";
const SCRATCH: &str = "/tmp/felt-scratch";
/// What selects a runtime. Nothing else of the referee's environment gets in.
const PASSED_ON: [&str; 3] = ["PATH", "JAVA_HOME", "PYENV_VERSION"];

#[derive(Serialize, Deserialize)]
pub(crate) struct Orders {
    limits: Sandbox,
    words: Vec<OsString>,
    /// Those of the bot's own commands, whose runtimes it needs.
    programs: Vec<String>,
    env: Vec<(OsString, OsString)>,
    /// A built-in bot has none.
    folder: Option<PathBuf>,
    has_build: bool,
    /// A build has none.
    referee: Option<SocketAddr>,
    /// Who it runs as, if the referee is root.
    user: Option<u32>,
}

impl Orders {
    /// `env` has the referee's address, unless this is a build.
    pub fn new(
        words: &[OsString],
        bot: &BotSettings,
        own_env: &Env,
        limits: &Sandbox,
        env: &[(&str, &str)],
    ) -> Self {
        // Java would size its heap by the machine's memory.
        let heap = format!("-Xmx{}m", limits.max_memory >> 21);
        let usual = [
            ("ARENA_SCRATCH", SCRATCH),
            ("HOME", SCRATCH),
            ("USER", "bot"),
            ("LANG", "C.UTF-8"),
            ("JAVA_TOOL_OPTIONS", &heap),
        ];
        let own = usual.iter().chain(&FOR_PYTHON).chain(env).map(|(name, value)| (name.into(), value.into()));
        let passed_on = PASSED_ON.iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
        let rustup = runtimes::rustup_home().map(|home| ("RUSTUP_HOME".into(), home.into()));
        let run = match &bot.run {
            BotCommand::Program(words) => words.first(),
            BotCommand::Adapted(adapted) => adapted.words.first(),
            _ => None,
        };
        let programs: Vec<_> =
            run.into_iter().chain(bot.build.iter().map(|build| &build.words[0])).cloned().collect();
        Self {
            limits: limits.clone(),
            words: words.to_vec(),
            env: own.chain(passed_on).chain(rustup).chain(own_env.variables()).collect(),
            folder: (!programs.is_empty()).then(|| real_path(&bot.dir)),
            programs,
            has_build: bot.build.is_some(),
            referee: env
                .iter()
                .find(|(name, _)| *name == "ARENA_ADDRESS")
                .and_then(|(_, at)| at.parse().ok()),
            user: None,
        }
    }

    pub fn line(&self) -> io::Result<Vec<u8>> {
        Ok([serde_json::to_vec(self)?, b"\n".into()].concat())
    }

    fn receive() -> anyhow::Result<Self> {
        let mut line = String::new();
        io::stdin().lock().read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    }

    fn is_build(&self) -> bool {
        self.has_build && self.referee.is_none()
    }

    fn has_network(&self) -> bool {
        self.limits.network == Network::Always || (self.limits.network == Network::Build && self.is_build())
    }
}

/// Runs the guard, or process 1, and exits as the bot did.
pub fn confine(is_inside: bool) -> ExitCode {
    let code = Orders::receive().and_then(|orders| match is_inside {
        #[cfg(target_os = "linux")]
        true => inside::run(&orders),
        false if cfg!(target_os = "linux") => guard::run(orders),
        _ => anyhow::bail!("it needs Linux"),
    });
    ExitCode::from(code.unwrap_or_else(|error| {
        say(&format!("{error:#}"));
        supervisor::CANNOT_RUN
    }))
}

/// Into the bot's log.
fn say(news: &str) {
    let _ = io::stderr().write_all(format!("sandbox: {news}\n").as_bytes());
}

fn until_input_closes() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
}

/// With every link followed, as far as the path exists.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = path.ancestors().find_map(|above| {
        Some(
            above
                .canonicalize()
                .ok()?
                .components()
                .chain(path.strip_prefix(above).ok()?.components())
                .collect(),
        )
    });
    real.unwrap_or(path)
}
