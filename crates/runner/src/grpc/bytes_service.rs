//! Serves gRPC methods that take and give encoded messages.
//!
//! A generated service would decode and encode every message itself. But the referee has encoded its turns already,
//! and the `Engine` service decodes its calls on threads of its own.

use std::{
    convert::Infallible,
    task::{Context, Poll},
};

use felt_arena_referee::play::EncodedResponse;
use futures_util::{Stream, TryFutureExt};
use prost::bytes::{Buf, BufMut, Bytes};
use tonic::{
    Request, Response, Status, Streaming,
    body::Body,
    codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder},
    codegen::{BoxFuture, Service, http},
    server::{Grpc, NamedService},
};

use crate::limits;

/// A `Call` is the metadata and the encoded messages that a client sends. A unary call is a stream of one message.
pub type Call = Request<Streaming<Bytes>>;

/// `ServiceMethods` are the methods of one gRPC service.
pub trait ServiceMethods: Clone + Send + Sync + 'static {
    /// This is the service's full name in the protocol.
    const NAME: &'static str;

    /// A stream of this type answers a call.
    type Responses: Stream<Item = Result<EncodedResponse, Status>> + Send;

    /// Answers a call of the method with this name, or returns the status that refuses it.
    fn answer(
        self,
        method: String,
        call: Call,
    ) -> impl Future<Output = Result<Self::Responses, Status>> + Send;
}

/// A `BytesService` is a service's methods in the form that tonic can serve.
#[derive(Clone, Default)]
pub struct BytesService<M>(pub(super) M);

impl<M: ServiceMethods> NamedService for BytesService<M> {
    const NAME: &'static str = M::NAME;
}

impl<M: ServiceMethods> Service<http::Request<Body>> for BytesService<M> {
    type Response = http::Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Self::Response, Infallible>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: http::Request<Body>) -> Self::Future {
        let methods = self.0.clone();
        let method = request.uri().path().rsplit('/').next().unwrap_or_default().to_owned();
        let answer = move |call: Call| methods.clone().answer(method.clone(), call).map_ok(Response::new);
        let mut grpc = Grpc::new(BytesCodec).max_decoding_message_size(limits::REQUEST_BYTES);
        Box::pin(async move { Ok(grpc.streaming(tower::service_fn(answer), request).await) })
    }
}

/// The `BytesCodec` passes messages on as they are.
struct BytesCodec;

impl Codec for BytesCodec {
    type Encode = EncodedResponse;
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

impl Encoder for BytesCodec {
    type Item = EncodedResponse;
    type Error = Status;

    fn encode(&mut self, message: EncodedResponse, out: &mut EncodeBuf) -> Result<(), Status> {
        out.reserve(message.head.len() + message.body.len());
        out.put_slice(&message.head);
        out.put_slice(&message.body);
        Ok(())
    }
}

impl Decoder for BytesCodec {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }
}
