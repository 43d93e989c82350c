//! The `Engine` service. It is served by hand, so that the referee's threads only pass bytes along: reading a
//! call, answering it and writing the answer all happen on the service's own threads.

mod answers;
mod queue;

use std::{
    convert::Infallible,
    task::{Context, Poll},
};

use felt_arena_proto::v1::engine_server::SERVICE_NAME;
use prost::bytes::{Buf, BufMut, Bytes};
use tonic::{
    Code, Request, Response, Status, Streaming,
    body::Body,
    codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder},
    codegen::{BoxFuture, Service, http},
    server::{ClientStreamingService, Grpc, NamedService},
};

use self::queue::{Queue, Waited};

const MAX_REQUEST_BYTES: usize = 1 << 20;

#[derive(Clone, Default)]
pub struct EngineService(Queue);

impl NamedService for EngineService {
    const NAME: &'static str = SERVICE_NAME;
}

impl Service<http::Request<Body>> for EngineService {
    type Response = http::Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Self::Response, Infallible>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: http::Request<Body>) -> Self::Future {
        let queue = self.0.clone();
        Box::pin(async move {
            let method = match request.uri().path().rsplit('/').next() {
                Some("Rank") => answers::rank,
                Some("Equity") => answers::equity,
                Some("Judge") => answers::judge,
                _ => return Ok(Status::unimplemented("the engine has Rank, Equity and Judge").into_http()),
            };
            let mut grpc = Grpc::new(Undecoded).max_decoding_message_size(MAX_REQUEST_BYTES);
            Ok(grpc.client_streaming(Call { queue, method }, request).await)
        })
    }
}

struct Call {
    queue: Queue,
    method: fn(Bytes, &Waited) -> Result<Vec<u8>, Status>,
}

/// On the wire a plain call is a stream of one. Reading it here lets us word the refusal of one that is too large.
impl ClientStreamingService<Bytes> for Call {
    type Response = Vec<u8>;
    type Future = BoxFuture<Response<Vec<u8>>, Status>;

    fn call(&mut self, request: Request<Streaming<Bytes>>) -> Self::Future {
        let (queue, method, caller) = (self.queue.clone(), self.method, caller(&request));
        Box::pin(async move {
            let question = request.into_inner().message().await.map_err(|status| match status.code() {
                Code::OutOfRange => Status::resource_exhausted("a call takes at most 1 MiB; split it"),
                _ => status,
            })?;
            let question = question.ok_or_else(|| Status::invalid_argument("the call has no message"))?;
            queue.run(caller, question.len(), move |waited| method(question, waited)).await.map(Response::new)
        })
    }
}

/// A token, however many connections bring it; or without one, a connection.
fn caller<T>(request: &Request<T>) -> Vec<u8> {
    match request.metadata().get("authorization") {
        Some(token) => token.as_bytes().to_vec(),
        None => format!("{:?}", request.remote_addr()).into_bytes(),
    }
}

struct Undecoded;

impl Codec for Undecoded {
    type Encode = Vec<u8>;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Undecoded {
    type Item = Vec<u8>;
    type Error = Status;

    fn encode(&mut self, message: Vec<u8>, out: &mut EncodeBuf<'_>) -> Result<(), Status> {
        out.put_slice(&message);
        Ok(())
    }
}

impl Decoder for Undecoded {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }
}
