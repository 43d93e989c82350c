//! Both directions of one `Referee.Play` stream.

use felt_arena_proto::v1::{Hello, PlayRequest};
use felt_arena_referee::play::EncodedResponse;
use futures_util::stream::BoxStream;
use tokio::sync::mpsc;
use tonic::Status;

use super::affinity::RuntimeAffinity;

/// An `Inbox` yields the messages that a bot sends.
pub(super) type Inbox = BoxStream<'static, Result<PlayRequest, Status>>;

/// An `Outgoing` item is a message for a bot, or the status that ends its stream.
pub(super) type Outgoing = Result<EncodedResponse, Status>;

/// A `Connection` is a stream on which a bot has said hello.
pub(super) struct Connection {
    /// The hello is kept without its token.
    pub hello: Hello,
    pub inbox: Inbox,
    /// The outbox is `None` once the stream has been ended from this side.
    pub outbox: Option<mpsc::Sender<Outgoing>>,
    /// A host's connections have no affinity, and stay on the runtime that accepted them.
    pub affinity: Option<RuntimeAffinity>,
    /// Whether the bot is asked to connect again if this is dropped while the stream is open.
    pub may_reconnect: bool,
}

impl Connection {
    /// Ends the stream, with OK if there is no status.
    pub fn end(&mut self, status: Option<Status>) {
        if let (Some(outbox), Some(status)) = (self.outbox.take(), status) {
            let _ = outbox.try_send(Err(status));
        }
    }

    /// Ends the stream, since the bot has opened a newer one.
    pub fn end_as_replaced(mut self) {
        self.end(Some(Status::aborted("another connection with this token has taken the seat")));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let reconnect = || Status::unavailable("the host has closed this stream; connect again");
        self.end(self.may_reconnect.then(reconnect));
    }
}
