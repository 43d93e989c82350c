//! Lets a connection follow its bot from one [`Lane`](super::Lane) to the next.

use std::{
    io::{self, IoSlice},
    pin::Pin,
    task::{Context, Poll},
};

use futures_util::future::BoxFuture;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    runtime::{self, Handle},
    sync::watch,
};

/// Says where the tasks of one connection run.
#[derive(Clone)]
pub(crate) struct RuntimeAffinity(watch::Sender<Handle>);

impl RuntimeAffinity {
    pub fn here() -> Self {
        Self(watch::Sender::new(Handle::current()))
    }

    /// Brings the connection to the caller's event loop.
    pub fn pull(&self) {
        let here = Handle::current();
        self.0.send_if_modified(|home| std::mem::replace(home, here.clone()).id() != here.id());
    }

    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        follow(self.0.subscribe(), Box::pin(task));
    }
}

fn follow(mut home: watch::Receiver<Handle>, mut task: BoxFuture<'static, ()>) {
    let handle = home.borrow_and_update().clone();
    handle.spawn(async move {
        tokio::select! {
            biased;
            () = &mut task => {}
            Ok(()) = home.changed() => follow(home, task),
        }
    });
}

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for RuntimeAffinity {
    fn execute(&self, task: F) {
        self.spawn(task);
    }
}

/// A socket that is watched by whichever event loop used it last.
pub(crate) struct Socket {
    stream: Option<TcpStream>,
    home: runtime::Id,
}

impl Socket {
    pub fn new(stream: TcpStream) -> Self {
        Self { stream: Some(stream), home: Handle::current().id() }
    }

    fn here(&mut self) -> io::Result<Pin<&mut TcpStream>> {
        let here = Handle::current().id();
        if std::mem::replace(&mut self.home, here) != here {
            self.stream =
                self.stream.take().map(|stream| TcpStream::from_std(stream.into_std()?)).transpose()?;
        }
        self.stream.as_mut().map(Pin::new).ok_or_else(|| io::ErrorKind::NotConnected.into())
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        room: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.here()?.poll_read(cx, room)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.here()?.poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.here()?.poll_write_vectored(cx, parts)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.here()?.poll_shutdown(cx)
    }
}
