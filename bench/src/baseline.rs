//! A bare TCP ping-pong between two processes on one core: the ceiling of any referee that spends a round
//! trip on each decision.

use std::{
    env,
    io::{self, Read, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    process::Command,
    thread,
    time::Instant,
};

use anyhow::Result;

use crate::median;

const SAMPLES: usize = 7;
const ROUND_TRIPS: u32 = 15_000;
/// A message is about the size of a turn in a text protocol.
const MESSAGE_BYTES: usize = 64;

pub fn round_trips_per_second() -> Result<f64> {
    on_one_core(ping)
}

/// Runs `work`, and the processes that it starts, on one core. It gets a thread of its own, so that nothing later
/// inherits the pinning.
pub fn on_one_core<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pinned = || pin_to_one_core().and_then(|()| work());
    thread::scope(|scope| scope.spawn(pinned).join().expect("measuring does not panic"))
}

#[cfg(target_os = "linux")]
fn pin_to_one_core() -> Result<()> {
    use anyhow::Context;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    let allowed = sched_getaffinity(None)?;
    let mut one_core = CpuSet::new();
    one_core.set((0..CpuSet::MAX_CPU).find(|&core| allowed.is_set(core)).context("no core is allowed")?);
    Ok(sched_setaffinity(None, &one_core)?)
}

/// Other systems cannot pin a thread, so their multiples cannot be compared with those of Linux.
#[cfg(not(target_os = "linux"))]
fn pin_to_one_core() -> Result<()> {
    Ok(())
}

fn ping() -> Result<f64> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let port = listener.local_addr()?.port().to_string();
    let mut peer = Command::new(env::current_exe()?).args(["--echo", &port]).spawn()?;
    let (mut stream, _) = listener.accept()?;
    stream.set_nodelay(true)?;

    let mut message = [0; MESSAGE_BYTES];
    let mut rates = Vec::new();
    for _ in 0..SAMPLES {
        let start = Instant::now();
        for _ in 0..ROUND_TRIPS {
            stream.write_all(&message)?;
            stream.read_exact(&mut message)?;
        }
        rates.push(f64::from(ROUND_TRIPS) / start.elapsed().as_secs_f64());
    }
    drop(stream);
    peer.wait()?;
    Ok(median(rates))
}

/// Sends every message back, until the stream closes.
pub fn echo(port: u16) -> io::Result<()> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.set_nodelay(true)?;
    let mut message = [0; MESSAGE_BYTES];
    while stream.read_exact(&mut message).is_ok() {
        stream.write_all(&message)?;
    }
    Ok(())
}
