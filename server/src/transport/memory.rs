//! Streams in memory, for the simulation: all of a bot's way in but gRPC itself.

use std::time::Duration;

use felt_arena_proto::v1::{Hello, PlayRequest, PlayResponse, play_response};
use prost::Message;
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Status;

use super::{Door, door::Sent, service::OUTBOX_MESSAGES, stopwatch::Stopwatch};

/// The bot's end of a stream.
pub struct Line {
    requests: Option<mpsc::UnboundedSender<Result<PlayRequest, Status>>>,
    responses: mpsc::Receiver<Sent>,
}

impl Door {
    pub fn in_memory(count: usize, grace: Option<Duration>) -> Vec<Self> {
        let stopwatch = Stopwatch::start();
        (0..count).map(|_| Self::new(grace, stopwatch.clone())).collect()
    }

    pub fn connect(&self, hello: Hello) -> Result<Line, Status> {
        let ((requests, inbox), (outbox, responses)) =
            (mpsc::unbounded_channel(), mpsc::channel(OUTBOX_MESSAGES));
        self.enter(hello, Box::pin(UnboundedReceiverStream::new(inbox)), outbox, None)?;
        Ok(Line { requests: Some(requests), responses })
    }
}

impl Line {
    pub fn send(&self, bytes: &[u8]) {
        let request = PlayRequest::decode(bytes).map_err(|error| Status::internal(error.to_string()));
        self.requests.iter().for_each(|requests| _ = requests.send(request.clone()));
    }

    /// Ends the bot's half of the stream.
    pub fn hang_up(&mut self) {
        self.requests = None;
    }

    /// The error is how the stream ended.
    pub async fn next(&mut self) -> Result<play_response::Message, Status> {
        let sent = self.responses.recv().await.unwrap_or_else(|| Err(Status::ok("")))?;
        Ok(PlayResponse::decode(&[sent.head, sent.body].concat()[..]).unwrap().message.unwrap())
    }
}
