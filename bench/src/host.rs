//! Runs `arena serve` in a folder of its own, and measures its process.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::{arena::Arena, timed};

/// A `KillOnDrop` is a process that is killed when the value is dropped.
pub struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Starts a server, and returns it with the address that it prints first.
pub fn start_server(command: &mut Command) -> Result<(KillOnDrop, String)> {
    let mut process = KillOnDrop(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let mut lines = BufReader::new(process.0.stdout.take().context("no output")?).lines();
    Ok((process, lines.next().with_context(|| format!("{command:?} printed no address"))??))
}

/// A `Host` is a running `arena serve`.
pub struct Host<'a> {
    arena: &'a Arena,
    process: KillOnDrop,
    pub address: String,
    folder: TempDir,
}

impl<'a> Host<'a> {
    pub fn start(arena: &'a Arena, settings: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("arena.yaml"), settings)?;
        let mut serve = arena.command();
        let (process, address) = start_server(serve.args(["serve", "--listen", "0"]).current_dir(&folder))?;
        Ok(Self { arena, process, address, folder })
    }

    /// Kills the host, as a power cut would, and starts it again at the same address.
    pub fn kill_and_restart(&mut self) -> Result<()> {
        self.process.0.kill().and_then(|()| self.process.0.wait())?;
        self.process = start_server(&mut self.command(&["serve", "--listen", &self.address]))?.0;
        Ok(())
    }

    /// Hands in a folder, and returns its snapshot if the host has acknowledged it.
    pub fn hand_in(&self, token: &str, dir: &Path) -> Result<Option<String>> {
        let mut submit = self.command(&["submit", "--no-wait"]);
        let output =
            submit.arg(dir).env("ARENA_ADDRESS", &self.address).env("ARENA_TOKEN", token).output()?;
        let said = String::from_utf8(output.stdout)?;
        Ok(said
            .split_once("as snapshot ")
            .map(|(_, snapshot)| snapshot.trim_end_matches(['.', '\n']).to_owned()))
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = self.arena.command();
        command.args(words).current_dir(&self.folder);
        command
    }

    pub fn run(&self, words: &[&str]) -> Result<String> {
        Ok(timed(&mut self.command(words))?.0.trim().to_owned())
    }

    pub fn standings(&self) -> Result<Vec<Value>> {
        let report: Value = serde_json::from_str(&self.run(&["standings", "runs/served", "--json"])?)?;
        report["standings"].as_array().cloned().context("the report has no standings")
    }

    /// Starts a built-in bot that connects as a remote one.
    pub fn start_bot(&self, token: &str) -> Result<KillOnDrop> {
        let mut bot = self.command(&["bot", "random"]);
        Ok(KillOnDrop(
            bot.env("ARENA_ADDRESS", &self.address)
                .env("ARENA_TOKEN", token)
                .stderr(Stdio::null())
                .spawn()?,
        ))
    }

    /// Returns the host's memory. `field` is `VmRSS`, or `VmHWM` for the peak.
    pub fn megabytes(&self, field: &str) -> Result<f64> {
        Ok(crate::arena::memory(self.process.0.id(), field).context("the host has ended")? as f64 / 1e6)
    }

    pub fn open_files(&self) -> Result<f64> {
        Ok(fs::read_dir(format!("/proc/{}/fd", self.process.0.id()))?.count() as f64)
    }

    /// Counts the host's threads, and the processes that they have started and not yet reaped.
    pub fn tasks(&self) -> Result<f64> {
        let with_children = |thread: &Path| {
            1 + fs::read_to_string(thread.join("children")).unwrap_or_default().split_whitespace().count()
        };
        let threads = fs::read_dir(format!("/proc/{}/task", self.process.0.id()))?.flatten();
        Ok(threads.map(|thread| with_children(&thread.path())).sum::<usize>() as f64)
    }
}
