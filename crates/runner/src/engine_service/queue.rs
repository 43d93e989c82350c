//! Decides when each call is answered. A caller's calls run one at a time, each on a thread of its own, so the system
//! shares the spare time among callers, and a short call does not wait for another caller's long one.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Weak},
};

use parking_lot::Mutex;
use tokio::{
    runtime::{Builder, Runtime},
    sync::{OwnedSemaphorePermit, Semaphore},
};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use crate::system::lower_thread_priority;

const THREADS: usize = 8;
/// A call holds a permit for each 64 KiB of its request until it is answered, so the permits bound memory too.
const BYTES_PER_PERMIT: usize = 64 << 10;
const PERMITS: usize = 1024;
const PERMITS_PER_CALLER: usize = 64;

/// Only this runtime's pool of blocking threads is used. They start when they are needed, and end when they are idle.
static WORKERS: LazyLock<Runtime> = LazyLock::new(|| {
    let mut workers = Builder::new_current_thread();
    workers.max_blocking_threads(THREADS).thread_name("engine").on_thread_start(|| lower_thread_priority(19));
    workers.build().expect("a runtime without drivers asks nothing of the system")
});

/// A `CallQueue` holds the calls that have not been answered yet. Its clones share them.
#[derive(Clone)]
pub(super) struct CallQueue {
    permits: Arc<Semaphore>,
    /// The callers are listed by their ids. An entry is alive while its caller has a call in the queue.
    callers: Arc<Mutex<HashMap<Vec<u8>, Weak<CallerLimits>>>>,
}

/// `CallerLimits` bound the calls of one caller.
struct CallerLimits {
    permits: Arc<Semaphore>,
    /// The call that is being answered holds the only permit of this semaphore.
    running: Arc<Semaphore>,
}

impl Default for CallQueue {
    fn default() -> Self {
        Self { permits: Semaphore::new(PERMITS).into(), callers: Arc::default() }
    }
}

impl CallQueue {
    /// Runs `work` after the caller's earlier calls, or refuses it if the queue is full. `bytes` is the size of the
    /// request. The token that `work` is given is cancelled when this future is dropped, as it is when the caller goes.
    pub async fn run<T: Send + 'static>(
        &self,
        caller_id: Vec<u8>,
        bytes: usize,
        work: impl FnOnce(&CancellationToken) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let caller = self.limits_of(caller_id);
        let own_permits =
            reserve(&caller.permits, bytes, "this caller has 64 calls, or 4 MiB, waiting; await some first")?;
        let shared_permits =
            reserve(&self.permits, bytes, "the engine has 1,024 calls, or 64 MiB, waiting; try again")?;
        let running = caller.running.clone().acquire_owned().await;
        let abandoned = CancellationToken::new();
        let _cancel_on_drop = abandoned.clone().drop_guard();
        let outcome = WORKERS.spawn_blocking(move || {
            let _held_until_done = (caller, own_permits, shared_permits, running);
            check_not_abandoned(&abandoned).and_then(|()| work(&abandoned))
        });
        outcome.await.unwrap_or_else(|_| Err(Status::internal("the engine failed")))
    }

    fn limits_of(&self, caller_id: Vec<u8>) -> Arc<CallerLimits> {
        let mut callers = self.callers.lock();
        if callers.len() > 2 * PERMITS {
            callers.retain(|_, caller| caller.strong_count() > 0);
        }
        let entry = callers.entry(caller_id).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let permits = Semaphore::new(PERMITS_PER_CALLER).into();
            let caller = Arc::new(CallerLimits { permits, running: Semaphore::new(1).into() });
            *entry = Arc::downgrade(&caller);
            caller
        })
    }
}

/// Takes the permits for a request of this size, or returns the refusal.
fn reserve(permits: &Arc<Semaphore>, bytes: usize, refusal: &str) -> Result<OwnedSemaphorePermit, Status> {
    let count = bytes.div_ceil(BYTES_PER_PERMIT).max(1) as u32;
    permits.clone().try_acquire_many_owned(count).map_err(|_| Status::resource_exhausted(refusal))
}

/// Fails if the caller has stopped waiting for the answer.
pub(super) fn check_not_abandoned(abandoned: &CancellationToken) -> Result<(), Status> {
    if abandoned.is_cancelled() { Err(Status::cancelled("the caller has gone")) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use futures_util::FutureExt;
    use tonic::Code;

    use super::*;

    fn endless(abandoned: &CancellationToken) -> Result<(), Status> {
        while !abandoned.is_cancelled() {
            thread::sleep(std::time::Duration::from_millis(1));
        }
        Ok(())
    }

    #[tokio::test]
    async fn a_caller_fills_only_its_own_part_of_the_queue_and_its_work_stops_when_it_goes() {
        let queue = CallQueue::default();
        let mut calls: Vec<_> =
            (0..PERMITS_PER_CALLER).map(|_| Box::pin(queue.run(b"busy".into(), 1, endless))).collect();
        assert!(calls.iter_mut().all(|call| tokio::task::unconstrained(call).now_or_never().is_none()));
        let refusal = queue.run(b"busy".into(), 1, endless).await.unwrap_err();
        assert_eq!(refusal.code(), Code::ResourceExhausted);
        assert_eq!(queue.run(b"other".into(), 1, |_| Ok(7)).await.unwrap(), 7);

        drop(calls);
        assert_eq!(queue.run(b"busy".into(), 1, |_| Ok(8)).await.unwrap(), 8);
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn only_the_work_has_a_low_priority() {
        let priority = || rustix::process::getpriority_process(Some(rustix::thread::gettid())).unwrap();
        let own = priority();
        assert_eq!(CallQueue::default().run(Vec::new(), 0, move |_| Ok(priority())).await.unwrap(), 19);
        assert_eq!(priority(), own);
    }
}
