//! Runs long work without the interpreter's lock, and still lets Ctrl-C stop it.

use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Each look for a signal takes the lock, which may mean a wait for other threads.
pub const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// `work` is given a function that it should call often. Once that returns false it must end, and its result is
/// replaced by the signal's exception.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> PyResult<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let mut signal = Ok(());
        let mut last_look = Instant::now();
        let result = work(&mut || {
            if signal.is_ok() && last_look.elapsed() > TIME_BETWEEN_LOOKS {
                signal = Python::attach(|py| py.check_signals());
                last_look = Instant::now();
            }
            signal.is_ok()
        });
        signal.and(result)
    })
}
