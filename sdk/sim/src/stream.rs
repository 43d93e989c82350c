//! The Python SDK's stream to the referee. It is the Rust SDK's, which runs on the bot's own thread, whereas `grpcio`
//! passes each message through several others.

use std::time::Duration;

use felt_arena_sdk::internal::{Connection, RunError};
use prost::Message;
use pyo3::{
    prelude::*,
    types::{PyBytes, PyDict, PyType},
};
use tokio::time::{Interval, MissedTickBehavior, interval};

use crate::{interrupt::TIME_BETWEEN_LOOKS, invalid};

#[pyclass(unsendable, module = "felt_arena_sim._native")]
pub struct Stream {
    address: String,
    hello: Vec<u8>,
    /// This exception is raised if the stream ends with anything but OK.
    failure: Py<PyType>,
    /// The first wait for a message opens the connection.
    connection: Option<Connection>,
    /// This paces the looks for a signal. It is kept, since setting a timer for each message takes too long.
    looks: Option<Interval>,
    #[pyo3(get)]
    notes: Py<PyDict>,
}

#[pymethods]
impl Stream {
    #[new]
    fn new(py: Python, address: String, hello: Vec<u8>, failure: Py<PyType>) -> Self {
        Self { address, hello, failure, connection: None, looks: None, notes: PyDict::new(py).unbind() }
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyBytes>>> {
        // Any notes that are left were made after their turn was answered.
        self.notes.bind(py).clear();
        let Self { address, hello, failure, connection, looks, .. } = self;
        let failed = |error: RunError| PyErr::from_type(failure.bind(py).clone(), explain(error, address));
        let connection = match connection {
            Some(connection) => connection,
            None => {
                connection.insert(py.detach(|| Connection::open(address, hello.clone())).map_err(failed)?)
            }
        };
        let Some(message) = py.detach(|| connection.next_unless(signal(looks)))?.map_err(failed)? else {
            return Ok(None);
        };
        PyBytes::new_with(py, message.encoded_len(), |mut bytes| message.encode(&mut bytes).map_err(invalid))
            .map(Some)
    }

    fn set_decision_time(&self, decision_ms: u64) -> PyResult<()> {
        self.connection()?.set_clock((decision_ms > 0).then(|| Duration::from_millis(decision_ms)));
        Ok(())
    }

    fn reply(&self, py: Python, turn_id: u64, action: &[u8]) -> PyResult<()> {
        let notes = self.notes.bind(py);
        let note = if notes.is_empty() { None } else { notes.get_item(turn_id)? };
        let note = note.map(|note| note.extract()).transpose()?.unwrap_or_default();
        self.connection()?.reply_encoded(turn_id, action, note);
        Ok(())
    }

    fn request(&self, requests: &[u8]) -> PyResult<()> {
        self.connection()?.request(requests);
        Ok(())
    }

    fn acknowledge(&self) -> PyResult<()> {
        self.connection()?.acknowledge();
        Ok(())
    }

    fn close(&mut self, py: Python) {
        if let Some(connection) = self.connection.take() {
            py.detach(|| connection.abandon());
        }
    }
}

impl Stream {
    fn connection(&self) -> PyResult<&Connection> {
        self.connection.as_ref().ok_or_else(|| invalid("the stream is not open"))
    }
}

/// Waits until a signal's handler raises an exception, as that of Ctrl-C does.
async fn signal(looks: &mut Option<Interval>) -> PyErr {
    let looks = looks.get_or_insert_with(|| {
        let mut looks = interval(TIME_BETWEEN_LOOKS);
        looks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        looks
    });
    loop {
        looks.tick().await;
        if let Err(exception) = Python::attach(|py| py.check_signals()) {
            return exception;
        }
    }
}

/// Words an error as the Python SDK does on its other streams, in `_status.py`.
fn explain(error: RunError, address: &str) -> String {
    match error {
        RunError::Refused(cause) | RunError::Busy(cause) => format!("the referee refused the bot: {cause}"),
        RunError::Forfeited(cause) => format!("the referee ended the match: {cause}"),
        RunError::Lost(cause) => format!("lost the referee at {address}: {cause}"),
        RunError::Unreachable { cause, .. } => {
            format!("no referee answers at {address} (ARENA_ADDRESS): {cause}")
        }
        other => other.to_string(),
    }
}
