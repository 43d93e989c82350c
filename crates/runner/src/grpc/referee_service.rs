//! The `Referee` service. It reads the hello of each `Play` stream, and puts the stream into its bot's mailbox.

use std::sync::Arc;

use felt_arena_proto::v1::{Hello, PlayRequest, play_request, referee_server::SERVICE_NAME};
use futures_util::StreamExt;
use prost::{Message, bytes::Bytes};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Code, Status, service::Routes};

use super::{
    Authenticator,
    bytes_service::{BytesService, Call, ServiceMethods},
    connection::{Connection, Inbox, Outgoing},
    stopwatch::Stopwatch,
};
use crate::{engine_service::EngineService, limits};

/// An outbox has room for a welcome or a match's end, the next one's start, a batch and a last status.
const OUTBOX_MESSAGES: usize = 4;

/// Returns the `Referee` service, with the `Engine` service, health checks and reflection beside it.
pub(crate) async fn routes(
    authenticator: Arc<dyn Authenticator>,
    stopwatch: Stopwatch,
) -> anyhow::Result<Routes> {
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_service_status(SERVICE_NAME, tonic_health::ServingStatus::Serving).await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(felt_arena_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    Ok(own_routes(RefereeMethods { authenticator, stopwatch })
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?))
}

/// This is no `async fn`, so that the services are compiled with this crate, which is optimised more than the `arena`
/// program.
fn own_routes(referee: RefereeMethods) -> Routes {
    Routes::new(BytesService(referee)).add_service(EngineService::default())
}

/// The `RefereeMethods` answer `Play`, which is the service's only method.
#[derive(Clone)]
struct RefereeMethods {
    authenticator: Arc<dyn Authenticator>,
    stopwatch: Stopwatch,
}

impl ServiceMethods for RefereeMethods {
    const NAME: &'static str = SERVICE_NAME;
    type Responses = ReceiverStream<Outgoing>;

    /// Opens the stream at once, so it does not matter whether a client waits for that before it sends its hello.
    async fn answer(self, method: String, call: Call) -> Result<Self::Responses, Status> {
        if method != "Play" {
            return Err(Status::unimplemented("the referee has one method, Play"));
        }
        let (outbox, responses) = mpsc::channel(OUTBOX_MESSAGES);
        tokio::spawn(async move {
            if let Err(refusal) = self.admit(call, outbox.clone()).await {
                let _ = outbox.try_send(Err(refusal));
            }
        });
        Ok(ReceiverStream::new(responses))
    }
}

impl RefereeMethods {
    /// Puts the call's stream into the mailbox that its token belongs to.
    async fn admit(&self, call: Call, outbox: mpsc::Sender<Outgoing>) -> Result<(), Status> {
        let affinity = call.extensions().get().cloned();
        let mut inbox = call.into_inner().map(|message| message.and_then(decode)).boxed();
        let mut hello = self.read_hello(&mut inbox).await?;
        let mailbox = self.authenticator.mailbox_for(&hello)?;
        hello.token = String::new();
        mailbox.put(Connection { hello, inbox, outbox: Some(outbox), affinity, may_reconnect: false })
    }

    async fn read_hello(&self, inbox: &mut Inbox) -> Result<Hello, Status> {
        let deadline = self.stopwatch.now() + limits::HELLO_TIME;
        let first = self.stopwatch.timeout_at(Some(deadline), inbox.next()).await.ok_or_else(|| {
            let limit = humantime::format_duration(limits::HELLO_TIME);
            Status::deadline_exceeded(format!("no Hello came within {limit}; the bot speaks first"))
        })?;
        match first {
            Some(Ok(PlayRequest { message: Some(play_request::Message::Hello(hello)) })) => Ok(hello),
            Some(Err(status)) if status.code() == Code::OutOfRange => {
                let limit = limits::REQUEST_BYTES >> 20;
                Err(Status::resource_exhausted(format!("a message has at most {limit} MiB")))
            }
            _ => Err(Status::invalid_argument("the first message must be a Hello")),
        }
    }
}

/// Decodes a bot's message. It reads from a plain slice, which is twice as fast as reading from tonic's buffer.
fn decode(message: Bytes) -> Result<PlayRequest, Status> {
    PlayRequest::decode(&message[..]).map_err(|error| Status::internal(error.to_string()))
}
