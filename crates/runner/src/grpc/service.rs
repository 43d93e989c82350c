//! `Referee.Play`, served by hand so that it can send what the referee has already encoded.

use std::{
    convert::Infallible,
    sync::Arc,
    task::{Context, Poll},
};

use felt_arena_proto::v1::{PlayRequest, play_request, referee_server::SERVICE_NAME};
use felt_arena_referee::play::EncodedResponse;
use futures_util::StreamExt;
use prost::{
    Message,
    bytes::{Buf, BufMut},
};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{
    Request, Response, Status, Streaming,
    body::Body,
    codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder},
    codegen::{BoxFuture, Service, http},
    server::{Grpc, NamedService},
};

use super::{
    Authenticator,
    affinity::RuntimeAffinity,
    connection_slot::{Inbox, Sent},
    stopwatch::Stopwatch,
};
use crate::limits;

/// Room for a welcome or a match's end, the next one's start, a batch and a last status.
pub(crate) const OUTBOX_MESSAGES: usize = 4;

struct PlayCodec;

impl Codec for PlayCodec {
    type Encode = EncodedResponse;
    type Decode = PlayRequest;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Decoder for PlayCodec {
    type Item = PlayRequest;
    type Error = Status;

    /// Reading from a plain slice is twice as fast as through the buffer.
    fn decode(&mut self, message: &mut DecodeBuf<'_>) -> Result<Option<PlayRequest>, Status> {
        let bytes = message.copy_to_bytes(message.remaining());
        PlayRequest::decode(&bytes[..]).map(Some).map_err(|error| Status::internal(error.to_string()))
    }
}

impl Encoder for PlayCodec {
    type Item = EncodedResponse;
    type Error = Status;

    fn encode(
        &mut self,
        EncodedResponse { head, body }: EncodedResponse,
        out: &mut EncodeBuf<'_>,
    ) -> Result<(), Status> {
        out.reserve(head.len() + body.len());
        out.put_slice(&head);
        out.put_slice(&body);
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct RefereeService {
    doorman: Arc<dyn Authenticator>,
    stopwatch: Stopwatch,
}

impl RefereeService {
    pub(crate) fn new(doorman: Arc<dyn Authenticator>, stopwatch: Stopwatch) -> Self {
        Self { doorman, stopwatch }
    }

    async fn admit(
        self,
        mut inbox: Inbox,
        outbox: mpsc::Sender<Sent>,
        tether: Option<RuntimeAffinity>,
    ) -> Result<(), Status> {
        match self.stopwatch.until(Some(self.stopwatch.now() + limits::HELLO_TIME), inbox.next()).await {
            Some(Some(Ok(PlayRequest { message: Some(play_request::Message::Hello(hello)) }))) => {
                self.doorman.door_for(&hello)?.enter(hello, inbox, outbox, tether)
            }
            Some(Some(Err(status))) if status.code() == tonic::Code::OutOfRange => {
                Err(Status::resource_exhausted(format!(
                    "a message has at most {} MiB",
                    limits::REQUEST_BYTES >> 20
                )))
            }
            Some(_) => Err(Status::invalid_argument("the first message must be a Hello")),
            None => {
                let limit = humantime::format_duration(limits::HELLO_TIME);
                Err(Status::deadline_exceeded(format!("no Hello came within {limit}; the bot speaks first")))
            }
        }
    }
}

impl NamedService for RefereeService {
    const NAME: &'static str = SERVICE_NAME;
}

/// The call itself. It opens at once, so it does not matter whether a client sends its hello first.
impl tonic::server::StreamingService<PlayRequest> for RefereeService {
    type Response = EncodedResponse;
    type ResponseStream = ReceiverStream<Result<EncodedResponse, Status>>;
    type Future = std::future::Ready<Result<Response<Self::ResponseStream>, Status>>;

    fn call(&mut self, request: Request<Streaming<PlayRequest>>) -> Self::Future {
        let (outbox, sent) = mpsc::channel(OUTBOX_MESSAGES);
        let tether = request.extensions().get().cloned();
        let admitted = self.clone().admit(Box::pin(request.into_inner()), outbox.clone(), tether);
        tokio::spawn(async move { admitted.await.map_err(|refusal| outbox.try_send(Err(refusal))) });
        std::future::ready(Ok(Response::new(sent.into())))
    }
}

impl Service<http::Request<Body>> for RefereeService {
    type Response = http::Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Self::Response, Infallible>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: http::Request<Body>) -> Self::Future {
        let service = self.clone();
        Box::pin(async move {
            if request.uri().path() != format!("/{SERVICE_NAME}/Play") {
                return Ok(Status::unimplemented("the referee has one method, Play").into_http());
            }
            Ok(Grpc::new(PlayCodec)
                .max_decoding_message_size(limits::REQUEST_BYTES)
                .streaming(service, request)
                .await)
        })
    }
}
