//! The `Engine` service, which answers bots' questions about hands, equities and rules.
//!
//! The referee's threads only pass bytes along. A call is decoded and answered, and its answer is encoded, on the
//! service's own threads.

mod answers;
mod queue;

use felt_arena_proto::v1::engine_server::SERVICE_NAME;
use felt_arena_referee::play::EncodedResponse;
use tonic::{Code, Status};

use self::queue::CallQueue;
use crate::grpc::bytes_service::{BytesService, Call, ServiceMethods};

/// An `EngineService` can be added to a tonic server. `EngineService::default()` makes one.
pub type EngineService = BytesService<EngineMethods>;

/// The `EngineMethods` are `Rank`, `Equity`, `Judge` and `JudgeLines`.
#[derive(Clone, Default)]
pub struct EngineMethods(CallQueue);

impl ServiceMethods for EngineMethods {
    const NAME: &'static str = SERVICE_NAME;
    type Responses = tokio_stream::Once<Result<EncodedResponse, Status>>;

    async fn answer(self, method: String, call: Call) -> Result<Self::Responses, Status> {
        let answer = match method.as_str() {
            "Rank" => answers::rank,
            "Equity" => answers::equity,
            "Judge" => answers::judge,
            "JudgeLines" => answers::judge_lines,
            _ => return Err(Status::unimplemented("the engine has Rank, Equity, Judge and JudgeLines")),
        };
        let caller = caller_id(&call);
        let request = call.into_inner().message().await.map_err(|status| match status.code() {
            Code::OutOfRange => Status::resource_exhausted("a call takes at most 1 MiB; split it"),
            _ => status,
        })?;
        let request = request.ok_or_else(|| Status::invalid_argument("the call has no message"))?;
        let body = self.0.run(caller, request.len(), move |abandoned| answer(request, abandoned)).await?;
        Ok(tokio_stream::once(Ok(EncodedResponse { head: Vec::new(), body })))
    }
}

/// Returns what tells one caller from another: its token, however many connections bring it, or else its connection.
fn caller_id(call: &Call) -> Vec<u8> {
    match call.metadata().get("authorization") {
        Some(token) => token.as_bytes().to_vec(),
        None => format!("{:?}", call.remote_addr()).into_bytes(),
    }
}
