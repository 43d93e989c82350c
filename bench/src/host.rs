//! `arena serve` in a folder of its own, and what the system says of its process.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::arena::Arena;

/// A process that is killed when this is dropped.
pub struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Host<'a> {
    arena: &'a Arena,
    process: Owned,
    pub address: String,
    folder: TempDir,
}

impl<'a> Host<'a> {
    pub fn start(arena: &'a Arena, settings: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("arena.yaml"), settings)?;
        let mut serve = arena.command();
        serve
            .args(["serve", "--listen", "0"])
            .current_dir(&folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut process = Owned(serve.spawn()?);
        let address = BufReader::new(process.0.stdout.take().context("no output")?)
            .lines()
            .next()
            .context("serve gave no address")??;
        Ok(Self { arena, process, address, folder })
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = self.arena.command();
        command.args(words).current_dir(&self.folder);
        command
    }

    pub fn ask(&self, words: &[&str]) -> Result<String> {
        let output = self.command(words).output()?;
        let text = String::from_utf8(output.stdout)?;
        ensure!(output.status.success(), "{words:?}: {text}{}", String::from_utf8_lossy(&output.stderr));
        Ok(text.trim().to_owned())
    }

    pub fn standings(&self) -> Result<Vec<Value>> {
        let report: Value = serde_json::from_str(&self.ask(&["standings", "runs/served", "--json"])?)?;
        report["standings"].as_array().cloned().context("the report has no standings")
    }

    /// A built-in bot, as a remote one.
    pub fn seat(&self, token: &str) -> Result<Owned> {
        let mut bot = self.command(&["bot", "random"]);
        Ok(Owned(
            bot.env("ARENA_ADDRESS", &self.address)
                .env("ARENA_TOKEN", token)
                .stderr(Stdio::null())
                .spawn()?,
        ))
    }

    /// `field` is `VmRSS`, or `VmHWM` for the peak.
    pub fn megabytes(&self, field: &str) -> Result<f64> {
        Ok(crate::arena::memory(self.process.0.id(), field).context("the host has ended")? as f64 / 1e6)
    }

    pub fn open_files(&self) -> Result<f64> {
        Ok(fs::read_dir(format!("/proc/{}/fd", self.process.0.id()))?.count() as f64)
    }

    /// Its threads, and the processes that they have started and not yet reaped.
    pub fn tasks(&self) -> Result<f64> {
        let with_children = |thread: &Path| {
            1 + fs::read_to_string(thread.join("children")).unwrap_or_default().split_whitespace().count()
        };
        let threads = fs::read_dir(format!("/proc/{}/task", self.process.0.id()))?.flatten();
        Ok(threads.map(|thread| with_children(&thread.path())).sum::<usize>() as f64)
    }
}
