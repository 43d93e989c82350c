//! Carries a bot's connections from its own network to the referee, and to nowhere else.

use std::{
    io::{self, BufReader},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::Arc,
    thread,
};

/// A bot needs one to play, and one for the `Engine`.
const MAX_CONNECTIONS: usize = 16;

pub(super) fn carry(listener: &TcpListener, referee: SocketAddr) {
    let open = Arc::new(());
    for bot in listener.incoming().flatten() {
        if Arc::strong_count(&open) <= MAX_CONNECTIONS {
            let counted = open.clone();
            thread::spawn(move || (join(&bot, referee), counted));
        }
    }
}

fn join(bot: &TcpStream, referee: SocketAddr) -> io::Result<()> {
    let referee = TcpStream::connect(referee)?;
    bot.set_nodelay(true)?;
    referee.set_nodelay(true)?;
    thread::scope(|scope| {
        scope.spawn(|| pour(bot, &referee));
        pour(&referee, bot);
    });
    Ok(())
}

fn pour(from: &TcpStream, mut to: &TcpStream) {
    let outcome = io::copy(&mut BufReader::with_capacity(128 << 10, from), &mut to);
    let _ = to.shutdown(if outcome.is_ok() { Shutdown::Write } else { Shutdown::Both });
}
