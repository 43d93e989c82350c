//! `Referee.Play`, served by hand so that it can send what the referee has already encoded.

use std::{
    convert::Infallible,
    task::{Context, Poll},
};

use felt_arena_proto::v1::{PlayRequest, referee_server::SERVICE_NAME};
use prost::bytes::BufMut;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{
    Request, Response, Status, Streaming,
    body::Body,
    codec::{BufferSettings, Codec, EncodeBuf, Encoder},
    codegen::{BoxFuture, Service, http},
    server::{Grpc, NamedService},
};
use tonic_prost::ProstDecoder;

use super::lobby::Doors;

/// Two bytes of a message can decode to dozens, so this is what bounds a bot's hold on our memory.
const MAX_REQUEST_BYTES: usize = 1 << 20;

/// An encoded `PlayResponse`, in two parts, since a length is known only after what it counts.
#[derive(Debug)]
pub struct Encoded {
    pub head: Vec<u8>,
    pub body: Vec<u8>,
}

struct PlayCodec;

impl Codec for PlayCodec {
    type Encode = Encoded;
    type Decode = PlayRequest;
    type Encoder = Self;
    type Decoder = ProstDecoder<PlayRequest>;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self::Decoder {
        ProstDecoder::new(BufferSettings::default())
    }
}

impl Encoder for PlayCodec {
    type Item = Encoded;
    type Error = Status;

    fn encode(&mut self, Encoded { head, body }: Encoded, out: &mut EncodeBuf<'_>) -> Result<(), Status> {
        out.reserve(head.len() + body.len());
        out.put_slice(&head);
        out.put_slice(&body);
        Ok(())
    }
}

#[derive(Clone)]
pub(super) struct RefereeService(pub Doors);

impl NamedService for RefereeService {
    const NAME: &'static str = SERVICE_NAME;
}

/// The call itself. It opens at once, so it does not matter whether a client sends its hello first.
impl tonic::server::StreamingService<PlayRequest> for RefereeService {
    type Response = Encoded;
    type ResponseStream = ReceiverStream<Result<Encoded, Status>>;
    type Future = std::future::Ready<Result<Response<Self::ResponseStream>, Status>>;

    fn call(&mut self, request: Request<Streaming<PlayRequest>>) -> Self::Future {
        std::future::ready(Ok(Response::new(self.0.knock(Box::pin(request.into_inner())).into())))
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
                .max_decoding_message_size(MAX_REQUEST_BYTES)
                .streaming(service, request)
                .await)
        })
    }
}
