//! Moves a bot's connection to the runtime of the referee thread on which the bot plays.
//!
//! The benchmark's `one-table` row needs this. There every decision is a round trip, and a connection that stayed on
//! the runtime that accepted it would wake another thread for each message. The code is fragile: a connection's
//! socket and all its tasks must move together, so measure that row after any change here.

use std::{
    io::{self, IoSlice},
    pin::Pin,
    task::{Context, Poll},
};

use felt_arena_sdk::internal::LocalSocket;
use futures_util::future::BoxFuture;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    runtime::{self, Handle},
    sync::watch,
};
use tokio_util::either::Either;

/// A `RuntimeAffinity` holds the runtime on which the tasks of one connection run.
#[derive(Clone)]
pub(super) struct RuntimeAffinity(watch::Sender<Handle>);

impl RuntimeAffinity {
    /// Returns an affinity for the caller's runtime.
    pub fn current() -> Self {
        Self(watch::Sender::new(Handle::current()))
    }

    /// Moves the connection's tasks to the caller's runtime.
    pub fn move_to_current(&self) {
        let current = Handle::current();
        self.0.send_if_modified(|runtime| std::mem::replace(runtime, current.clone()).id() != current.id());
    }
}

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for RuntimeAffinity {
    fn execute(&self, task: F) {
        spawn_movable(self.0.subscribe(), Box::pin(task));
    }
}

/// Spawns the task on the watched runtime, and spawns what is left of it again whenever that runtime changes.
fn spawn_movable(mut runtime: watch::Receiver<Handle>, mut task: BoxFuture<'static, ()>) {
    let handle = runtime.borrow_and_update().clone();
    handle.spawn(async move {
        tokio::select! {
            biased;
            () = &mut task => {}
            Ok(()) = runtime.changed() => spawn_movable(runtime, task),
        }
    });
}

/// `Stream` is either kind of connection. One type for both spares compiling HTTP/2 twice.
pub(super) type Stream = Either<TcpStream, LocalSocket>;

/// A `MovableSocket` is registered with whichever runtime used it last.
pub(super) struct MovableSocket {
    /// The stream is `None` after a move has failed.
    stream: Option<Stream>,
    runtime: runtime::Id,
}

impl MovableSocket {
    pub fn new(stream: Stream) -> Self {
        Self { stream: Some(stream), runtime: Handle::current().id() }
    }

    /// Returns the stream, which is first registered with the caller's runtime if it was on another.
    fn stream(&mut self) -> io::Result<Pin<&mut Stream>> {
        let current = Handle::current().id();
        if std::mem::replace(&mut self.runtime, current) != current {
            self.stream = self.stream.take().map(register_with_current_runtime).transpose()?;
        }
        self.stream.as_mut().map(Pin::new).ok_or_else(|| io::ErrorKind::NotConnected.into())
    }
}

fn register_with_current_runtime(stream: Stream) -> io::Result<Stream> {
    Ok(match stream {
        Either::Left(tcp) => Either::Left(TcpStream::from_std(tcp.into_std()?)?),
        Either::Right(local) => Either::Right(local.move_to_current_runtime()?),
    })
}

impl AsyncRead for MovableSocket {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        self.stream()?.poll_read(cx, buffer)
    }
}

impl AsyncWrite for MovableSocket {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.stream()?.poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        self.stream()?.poll_write_vectored(cx, parts)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.stream()?.poll_shutdown(cx)
    }
}
