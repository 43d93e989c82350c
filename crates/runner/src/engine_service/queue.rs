//! Who is served when. A caller's calls run one at a time, each on a thread of its own, so the system shares
//! the spare time among callers, and a short call does not wait for another caller's long one.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, PoisonError, Weak},
};

use tokio::{
    runtime::{Builder, Runtime},
    sync::{OwnedSemaphorePermit, Semaphore},
};
use tonic::Status;

use crate::system::give_way;

const THREADS: usize = 8;
/// A call takes a place for each 64 KiB, so places bound memory too.
const PLACE_BYTES: usize = 64 << 10;
const PLACES: usize = 1024;
const PLACES_A_CALLER: usize = 64;

/// Only its pool of blocking threads is used. They start when needed, and end when idle.
static WORKERS: LazyLock<Runtime> = LazyLock::new(|| {
    let mut workers = Builder::new_current_thread();
    workers.max_blocking_threads(THREADS).thread_name("engine").on_thread_start(|| give_way(19));
    workers.build().expect("a runtime without drivers asks nothing of the system")
});

#[derive(Clone)]
pub(super) struct Queue {
    places: Arc<Semaphore>,
    callers: Arc<Mutex<HashMap<Vec<u8>, Weak<Caller>>>>,
}

struct Caller {
    places: Arc<Semaphore>,
    turn: Arc<Semaphore>,
}

/// Tells a call whether anyone still waits for it.
pub(super) struct Waited(Weak<()>);

impl Waited {
    pub fn still(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl Default for Queue {
    fn default() -> Self {
        Self { places: Semaphore::new(PLACES).into(), callers: Arc::default() }
    }
}

impl Queue {
    pub async fn run<T: Send + 'static>(
        &self,
        caller: Vec<u8>,
        bytes: usize,
        work: impl FnOnce(&Waited) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let caller = self.caller(caller);
        let own =
            take(&caller.places, bytes, "this caller has 64 calls, or 4 MiB, waiting; await some first")?;
        let shared = take(&self.places, bytes, "the engine has 1,024 calls, or 64 MiB, waiting; try again")?;
        let turn = caller.turn.clone().acquire_owned().await;
        // A caller that goes drops this future, and with it `waiting`.
        let waiting = Arc::new(());
        let waited = Waited(Arc::downgrade(&waiting));
        let outcome = WORKERS.spawn_blocking(move || {
            let _held = (caller, own, shared, turn);
            if waited.still() { work(&waited) } else { Err(Status::cancelled("the caller has gone")) }
        });
        outcome.await.unwrap_or_else(|_| Err(Status::internal("the engine failed")))
    }

    fn caller(&self, name: Vec<u8>) -> Arc<Caller> {
        let mut callers = self.callers.lock().unwrap_or_else(PoisonError::into_inner);
        if callers.len() > 2 * PLACES {
            callers.retain(|_, caller| caller.strong_count() > 0);
        }
        let known = callers.entry(name).or_default();
        known.upgrade().unwrap_or_else(|| {
            let (places, turn) = (Semaphore::new(PLACES_A_CALLER).into(), Semaphore::new(1).into());
            let caller = Arc::new(Caller { places, turn });
            *known = Arc::downgrade(&caller);
            caller
        })
    }
}

fn take(places: &Arc<Semaphore>, bytes: usize, refusal: &str) -> Result<OwnedSemaphorePermit, Status> {
    let count = bytes.div_ceil(PLACE_BYTES).max(1) as u32;
    places.clone().try_acquire_many_owned(count).map_err(|_| Status::resource_exhausted(refusal))
}

#[cfg(test)]
mod tests {
    use std::thread;

    use futures_util::FutureExt;
    use tonic::Code;

    use super::*;

    fn endless(waited: &Waited) -> Result<(), Status> {
        while waited.still() {
            thread::sleep(std::time::Duration::from_millis(1));
        }
        Ok(())
    }

    #[tokio::test]
    async fn a_caller_fills_only_its_own_places_and_its_work_stops_when_it_goes() {
        let queue = Queue::default();
        let mut calls: Vec<_> =
            (0..PLACES_A_CALLER).map(|_| Box::pin(queue.run(b"hog".into(), 1, endless))).collect();
        assert!(calls.iter_mut().all(|call| tokio::task::unconstrained(call).now_or_never().is_none()));
        let refusal = queue.run(b"hog".into(), 1, endless).await.unwrap_err();
        assert_eq!(refusal.code(), Code::ResourceExhausted);
        assert_eq!(queue.run(b"other".into(), 1, |_| Ok(7)).await.unwrap(), 7);

        drop(calls);
        assert_eq!(queue.run(b"hog".into(), 1, |_| Ok(8)).await.unwrap(), 8);
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn only_the_work_gives_way() {
        let priority = || rustix::process::getpriority_process(Some(rustix::thread::gettid())).unwrap();
        let own = priority();
        assert_eq!(Queue::default().run(Vec::new(), 0, move |_| Ok(priority())).await.unwrap(), 19);
        assert_eq!(priority(), own);
    }
}
