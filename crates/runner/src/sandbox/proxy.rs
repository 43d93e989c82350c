//! Forwards a bot's TCP connections from the sandbox's own network to the runner, and to nowhere else.

use std::{
    io::{self, BufReader},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::Arc,
    thread,
};

use tokio::sync::Semaphore;

/// A bot needs one connection to play, and one for the `Engine` service.
const MAX_CONNECTIONS: usize = 16;

/// Forwards each connection that the listener accepts, for as long as the process lives.
pub(super) fn forward_all(listener: &TcpListener, referee: SocketAddr) {
    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    for bot in listener.incoming().flatten() {
        if let Ok(permit) = permits.clone().try_acquire_owned() {
            thread::spawn(move || {
                let _ = forward(&bot, referee);
                drop(permit);
            });
        }
    }
}

fn forward(bot: &TcpStream, referee: SocketAddr) -> io::Result<()> {
    let referee = TcpStream::connect(referee)?;
    bot.set_nodelay(true)?;
    referee.set_nodelay(true)?;
    thread::scope(|scope| {
        scope.spawn(|| copy_until_closed(bot, &referee));
        copy_until_closed(&referee, bot);
    });
    Ok(())
}

fn copy_until_closed(from: &TcpStream, mut to: &TcpStream) {
    let outcome = io::copy(&mut BufReader::with_capacity(128 << 10, from), &mut to);
    let _ = to.shutdown(if outcome.is_ok() { Shutdown::Write } else { Shutdown::Both });
}
