//! Opens the stream as plain bytes, so that anything can be sent and nothing received is lost in decoding.

use felt_arena_proto::v1::{PlayRequest, Replies, Reply, play_request};
use prost::{
    Message,
    bytes::{Buf, BufMut, Bytes},
};
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{
    Request, Status, Streaming,
    client::Grpc,
    codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder},
    transport::Endpoint,
};

/// The window is small, so that a bot that does not read soon has a full stream.
const WINDOW_BYTES: u32 = 1 << 16;

/// A `RawStream` is the bot's side of `Referee.Play`.
pub struct RawStream {
    out: UnboundedSender<Vec<u8>>,
    incoming: Streaming<Bytes>,
}

impl RawStream {
    /// Connects. The call is awaited before any hello is queued, which the referee must not mind. The limit on a
    /// message stays at gRPC's usual 4 MiB.
    pub async fn open(address: &str) -> Self {
        let endpoint = Endpoint::from_shared(format!("http://{address}")).unwrap();
        let mut client =
            Grpc::new(endpoint.initial_stream_window_size(WINDOW_BYTES).connect().await.unwrap());
        client.ready().await.unwrap();
        let (out, queued) = mpsc::unbounded_channel();
        let requests = Request::new(UnboundedReceiverStream::new(queued));
        let call = client.streaming(requests, "/arena.v1.Referee/Play".parse().unwrap(), BytesCodec).await;
        Self { out, incoming: call.unwrap().into_inner() }
    }

    pub async fn next(&mut self) -> Result<Option<Bytes>, Status> {
        self.incoming.message().await
    }

    pub fn send_bytes(&self, bytes: Vec<u8>) {
        let _ = self.out.send(bytes);
    }

    pub fn send(&self, message: play_request::Message) {
        self.send_bytes(PlayRequest { message: Some(message) }.encode_to_vec());
    }

    pub fn reply(&self, replies: Vec<Reply>) {
        self.send(play_request::Message::Replies(Replies { replies, requests: Vec::new() }));
    }
}

/// The `BytesCodec` passes messages on as they are.
struct BytesCodec;

impl Codec for BytesCodec {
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

impl Encoder for BytesCodec {
    type Item = Vec<u8>;
    type Error = Status;

    fn encode(&mut self, bytes: Vec<u8>, out: &mut EncodeBuf<'_>) -> Result<(), Status> {
        out.put_slice(&bytes);
        Ok(())
    }
}

impl Decoder for BytesCodec {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, bytes: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(bytes.copy_to_bytes(bytes.remaining())))
    }
}
