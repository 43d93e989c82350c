use std::{
    io::{self, Write},
    net::SocketAddr,
    process::ExitCode,
};

use anyhow::Context;
use felt_arena_runner::engine_service::EngineService;
use tonic::transport::{Server, server::TcpIncoming};

use super::runtime;

const STREAMS_PER_CONNECTION: u32 = 128;

/// Serve the rules alone, with no match: rank cards, count equities, judge hands
#[derive(clap::Args)]
#[command(after_help = "It prints its address, and serves until Ctrl-C. Every referee serves the same at \
                        ARENA_ADDRESS.\n\nExample:\n  arena engine --listen 127.0.0.1:7001")]
pub struct Args {
    /// Where to listen. Port 0 is any free one
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:0")]
    listen: SocketAddr,
}

pub fn run(Args { listen }: Args) -> anyhow::Result<ExitCode> {
    runtime::start(1, 0, "arena engine")?.block_on(async {
        let stop = runtime::interruption()?;
        let incoming = TcpIncoming::bind(listen)
            .with_context(|| format!("cannot listen on {listen} (choose another with --listen)"))?;
        if !listen.ip().is_loopback() {
            tracing::warn!("whoever can reach {listen} may call it, with no token or TLS");
        }
        writeln!(io::stdout(), "{}", incoming.local_addr()?)?;
        let reflection = tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(felt_arena_proto::DESCRIPTORS)
            .with_service_name(felt_arena_proto::v1::engine_server::SERVICE_NAME);
        let server = Server::builder()
            .max_concurrent_streams(STREAMS_PER_CONNECTION)
            .add_service(EngineService::default())
            .add_service(reflection.build_v1()?)
            .serve_with_incoming(incoming.with_nodelay(Some(true)));
        tokio::select! {
            served = server => served?,
            _ = stop => {}
        }
        Ok(ExitCode::SUCCESS)
    })
}
