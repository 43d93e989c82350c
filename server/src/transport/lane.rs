//! A thread with an event loop of its own, for one referee and its bots' connections. On a shared pool of threads,
//! waking another thread for each message costs more than the message.

use std::{cell::OnceCell, io, thread};

use tokio::{
    runtime::{Builder, Handle},
    sync::oneshot,
};

use super::stopwatch::Stopwatch;

thread_local! {
    static STOPWATCH: OnceCell<Stopwatch> = const { OnceCell::new() };
}

/// Its tasks end when it is dropped, so it must outlast the bots that were started on it.
pub struct Lane {
    pub handle: Handle,
    _open: oneshot::Sender<()>,
}

impl Lane {
    pub async fn open() -> io::Result<Self> {
        let ((open, closed), (report, started)) = (oneshot::channel(), oneshot::channel());
        let run = move || match Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => runtime.block_on(async {
                STOPWATCH.with(|stopwatch| _ = stopwatch.set(Stopwatch::start()));
                let _ = report.send(Ok(Handle::current()));
                let _ = closed.await;
            }),
            Err(error) => drop(report.send(Err(error))),
        };
        thread::Builder::new().name("lane".to_owned()).spawn(run)?;
        Ok(Self { handle: started.await.map_err(io::Error::other)??, _open: open })
    }

    /// That of the lane that this is called on. It stands still when that lane does.
    pub(super) fn stopwatch() -> Option<Stopwatch> {
        STOPWATCH.with(|stopwatch| stopwatch.get().cloned())
    }
}
