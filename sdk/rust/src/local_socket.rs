//! The Unix socket between a referee and a bot that it has started.
//!
//! Tokio's own `UnixStream` always asks to be told when it can write. Linux then wakes it each time that the other end
//! reads, which takes as long as the socket saves over TCP. This one asks only while its buffer is full.

use std::{
    io::{self, ErrorKind::WouldBlock, IoSlice, Read},
    net::Shutdown,
    os::fd::OwnedFd,
    pin::Pin,
    task::{Context, Poll, ready},
};

use socket2::SockRef;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::{UnixStream, unix::pipe},
};

/// A `LocalSocket` is one end of such a connection. Tokio's types for pipes each wait for one direction alone.
pub struct LocalSocket {
    socket: pipe::Receiver,
    /// A second handle of the socket waits for room to write, while there is none.
    blocked_writer: Option<pipe::Sender>,
}

impl LocalSocket {
    /// Registers a stream with the caller's runtime.
    pub fn new(stream: UnixStream) -> io::Result<Self> {
        Self::register(stream.into_std()?.into())
    }

    /// Returns the socket, registered with the caller's runtime in place of its own.
    pub fn move_to_current_runtime(self) -> io::Result<Self> {
        Self::register(self.socket.into_nonblocking_fd()?)
    }

    fn register(socket: OwnedFd) -> io::Result<Self> {
        Ok(Self { socket: pipe::Receiver::from_owned_fd_unchecked(socket)?, blocked_writer: None })
    }
}

impl AsyncRead for LocalSocket {
    fn poll_read(self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let room = buffer.initialize_unfilled();
        let mut count = None;
        while count.is_none() {
            ready!(self.socket.poll_read_ready(cx))?;
            let outcome = self.socket.try_io(|| {
                let read = *count.insert((&*SockRef::from(&self.socket)).read(room)?);
                // A read that leaves room has emptied the socket. Saying so spares Tokio another read.
                if (1..room.len()).contains(&read) { Err(WouldBlock.into()) } else { Ok(()) }
            });
            outcome.or_else(|error| if error.kind() == WouldBlock { Ok(()) } else { Err(error) })?;
        }
        buffer.advance(count.unwrap_or(0));
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for LocalSocket {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        loop {
            if let Some(writer) = &self.blocked_writer {
                ready!(writer.poll_write_ready(cx))?;
                self.blocked_writer = None;
            }
            let socket = SockRef::from(&self.socket);
            match socket.send_vectored(parts) {
                Err(error) if error.kind() == WouldBlock => {
                    self.blocked_writer =
                        Some(pipe::Sender::from_owned_fd_unchecked(socket.try_clone()?.into())?);
                }
                written => return Poll::Ready(written),
            }
        }
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(SockRef::from(&self.socket).shutdown(Shutdown::Write))
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    #[tokio::test]
    async fn more_bytes_than_its_buffer_holds_arrive_whole() {
        let (one, other) = tokio::net::UnixStream::pair().unwrap();
        let mut writer = LocalSocket::new(one).unwrap();
        let mut reader = LocalSocket::new(other).unwrap().move_to_current_runtime().unwrap();
        let sent: Vec<u8> = (0..4_000_000_u32).map(|index| (index % 251) as u8).collect();
        let mut received = Vec::new();
        let write = async {
            writer.write_all(&sent).await?;
            writer.shutdown().await
        };
        tokio::try_join!(write, reader.read_to_end(&mut received)).unwrap();
        assert!(received == sent);
    }
}
