//! Threads with a runtime of their own, each for one referee and its bots' connections. On a shared pool of
//! threads, waking another thread for each message costs more than the message.

use std::{cell::OnceCell, io, thread};

use felt_arena_referee::plan::LegId;
use tokio::{
    runtime::{Builder, Handle},
    sync::oneshot,
    task::JoinSet,
};

use crate::grpc::stopwatch::Stopwatch;

thread_local! {
    static STOPWATCH: OnceCell<Stopwatch> = const { OnceCell::new() };
}

/// A `RefereeThread` is the handle of one such thread. Its tasks end when it is dropped, so it must outlast the bots
/// that were started on it.
pub(crate) struct RefereeThread {
    handle: Handle,
    _keep_running: oneshot::Sender<()>,
}

impl RefereeThread {
    async fn start() -> io::Result<Self> {
        let (keep_running, dropped) = oneshot::channel();
        let (report, started) = oneshot::channel();
        let run = move || match Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => runtime.block_on(async {
                STOPWATCH.with(|stopwatch| _ = stopwatch.set(Stopwatch::start()));
                let _ = report.send(Ok(Handle::current()));
                let _ = dropped.await;
            }),
            Err(error) => drop(report.send(Err(error))),
        };
        thread::Builder::new().name("referee".to_owned()).spawn(run)?;
        Ok(Self { handle: started.await.map_err(io::Error::other)??, _keep_running: keep_running })
    }

    /// Returns whether the calling thread is a referee's own.
    pub fn is_current() -> bool {
        Self::stopwatch().is_some()
    }

    /// Returns the calling thread's own stopwatch, if it is a referee's thread. It stands still when the thread does.
    pub fn stopwatch() -> Option<Stopwatch> {
        STOPWATCH.with(|stopwatch| stopwatch.get().cloned())
    }
}

/// A `PlayedLeg` is what a task on a referee's thread returns: the leg that it has played, if it played a single one.
type PlayedLeg = anyhow::Result<Option<LegId>>;

/// `RefereeThreads` are a pool that runs one task on each thread. It grows as needed.
#[derive(Default)]
pub(crate) struct RefereeThreads {
    threads: Vec<RefereeThread>,
    /// These are the indexes of the threads that have no task.
    free: Vec<usize>,
    tasks: JoinSet<(usize, PlayedLeg)>,
}

impl RefereeThreads {
    /// Returns how many threads have a task.
    pub fn busy(&self) -> usize {
        self.tasks.len()
    }

    /// Starts the task on a thread that has none.
    pub async fn spawn(&mut self, task: impl Future<Output = PlayedLeg> + Send + 'static) -> io::Result<()> {
        let index = self.free.pop().unwrap_or(self.threads.len());
        if index == self.threads.len() {
            self.threads.push(RefereeThread::start().await?);
        }
        self.tasks.spawn_on(async move { (index, task.await) }, &self.threads[index].handle);
        Ok(())
    }

    /// Waits for the next task to end, and returns what it returned. With no task it returns `None` at once.
    pub async fn join_next(&mut self) -> PlayedLeg {
        let Some((index, played)) = self.tasks.join_next().await.transpose()? else { return Ok(None) };
        self.free.push(index);
        played
    }

    /// Ends the tasks. The threads go on, so that the bots' processes are still watched while they exit.
    pub async fn cancel_tasks(&mut self) {
        self.tasks.shutdown().await;
    }
}
