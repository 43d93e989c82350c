//! A referee that a test scripts message by message, over real gRPC.

mod process;

use std::{
    net::SocketAddr,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use felt_arena_proto::v1::{
    self, PlayRequest, PlayResponse,
    action::Kind,
    play_request, play_response,
    referee_server::{Referee, RefereeServer},
};
pub use process::command_for;
use tokio::{runtime::Runtime, sync::mpsc, time::timeout};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{
    Request, Response, Status, Streaming,
    transport::{Server, server::TcpIncoming},
};

const PATIENCE: Duration = Duration::from_secs(30);

type Outgoing = mpsc::UnboundedSender<Result<PlayResponse, Status>>;

struct StreamAcceptor(mpsc::UnboundedSender<Arrival>);

#[tonic::async_trait]
impl Referee for StreamAcceptor {
    type PlayStream = UnboundedReceiverStream<Result<PlayResponse, Status>>;

    async fn play(
        &self,
        call: Request<Streaming<PlayRequest>>,
    ) -> Result<Response<Self::PlayStream>, Status> {
        let mut incoming = call.into_inner();
        let first = incoming.message().await?.and_then(|request| request.message);
        let Some(play_request::Message::Hello(hello)) = first else { panic!("{first:?} is not a Hello") };
        let (outgoing, responses) = mpsc::unbounded_channel();
        self.0.send((hello, incoming, outgoing)).unwrap();
        Ok(Response::new(responses.into()))
    }
}

/// A bot's process, which does not outlive a failed test.
pub struct Process(Option<Child>);

impl Process {
    pub fn start(command: &[String], variables: &[(&str, &str)]) -> Self {
        let mut bot = Command::new(&command[0]);
        bot.args(&command[1..]).stdout(Stdio::null()).stderr(Stdio::piped());
        bot.env_remove("ARENA_ADDRESS").env_remove("ARENA_TOKEN").env_remove("RUST_BACKTRACE");
        bot.env_remove("ARENA_VERSION").env_remove("ARENA_CA");
        Self(Some(bot.envs(variables.iter().copied()).spawn().unwrap()))
    }

    /// The exit code and the standard error.
    pub fn finish(mut self) -> (i32, String) {
        let output = self.0.take().unwrap().wait_with_output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }
}

type Arrival = (v1::Hello, Streaming<PlayRequest>, Outgoing);

/// A listening referee. Dropping it closes its sockets without a word.
pub struct Host {
    pub address: SocketAddr,
    arrivals: mpsc::UnboundedReceiver<Arrival>,
    runtime: Runtime,
}

impl Host {
    pub fn open(port: u16, mut server: Server) -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(async { TcpIncoming::bind(([127, 0, 0, 1], port).into()) }).unwrap();
        let address = listener.local_addr().unwrap();
        let (acceptor, arrivals) = mpsc::unbounded_channel();
        let server = server.add_service(RefereeServer::new(StreamAcceptor(acceptor)));
        runtime.spawn(server.serve_with_incoming(listener.with_nodelay(Some(true))));
        Self { address, arrivals, runtime }
    }

    /// Waits for this bot's hello.
    pub fn seat(mut self, process: Process) -> Script {
        let arrival = self.runtime.block_on(async { timeout(PATIENCE, self.arrivals.recv()).await });
        let (hello, incoming, outgoing) = arrival.unwrap().unwrap();
        Script { hello, incoming, outgoing, process, host: self }
    }
}

pub struct Script {
    pub hello: v1::Hello,
    incoming: Streaming<PlayRequest>,
    outgoing: Outgoing,
    process: Process,
    host: Host,
}

impl Script {
    /// Starts `bot` in a process, and waits for its hello.
    pub fn with(bot: impl FnOnce()) -> Self {
        let command = command_for(bot);
        let host = Host::open(0, Server::builder());
        let address = host.address.to_string();
        host.seat(Process::start(&command, &[("ARENA_ADDRESS", &address), ("ARENA_TOKEN", "secret")]))
    }

    /// Ends the stream, and waits for the bot's next.
    pub fn hang_up(self, status: Status) -> Self {
        self.outgoing.send(Err(status)).unwrap();
        self.host.seat(self.process)
    }

    /// Is gone for long enough to miss a try or two, and waits for the bot's next stream.
    pub fn restart(self) -> Self {
        let port = self.host.address.port();
        drop(self.host);
        thread::sleep(Duration::from_millis(300));
        Host::open(port, Server::builder()).seat(self.process)
    }

    pub fn send(&self, message: Option<play_response::Message>) {
        self.outgoing.send(Ok(PlayResponse { message })).unwrap();
    }

    pub fn start_match(&self, max_batch: u32) {
        let clock = Some(v1::Clock { decision_ms: 1000, time_bank_ms: 0, max_batch });
        let start = v1::MatchStart { tables: 1024, clock, ..Default::default() };
        self.send(Some(play_response::Message::MatchStart(start)));
    }

    pub fn send_batch(&self, batch: v1::Batch) {
        self.send(Some(play_response::Message::Batch(batch)));
    }

    pub fn send_turns(&self, turns: impl IntoIterator<Item = v1::Turn>) {
        self.send_batch(v1::Batch { turns: turns.into_iter().collect(), ..Default::default() });
    }

    /// The next message's replies, or `None` if the bot has hung up.
    pub fn next_replies(&mut self) -> Option<Vec<v1::Reply>> {
        self.next_message().map(|message| message.replies)
    }

    pub fn next_message(&mut self) -> Option<v1::Replies> {
        let request = self.host.runtime.block_on(async { timeout(PATIENCE, self.incoming.message()).await });
        match request.unwrap().unwrap()?.message {
            Some(play_request::Message::Replies(replies)) => Some(replies),
            other => panic!("{other:?} is not a Replies message"),
        }
    }

    /// So many turn ids with their answers, however they are cut into messages.
    pub fn answers(&mut self, count: usize) -> Vec<(u64, Kind)> {
        let mut replies = Vec::new();
        while replies.len() < count {
            let part = self.next_replies().unwrap();
            assert!(!part.is_empty());
            replies.extend(part);
        }
        replies.into_iter().map(|reply| (reply.turn_id, reply.action.unwrap().kind.unwrap())).collect()
    }

    /// Ends the stream, and gives the bot's exit code and standard error.
    pub fn end(self, status: Result<(), Status>) -> (i32, String) {
        if let Err(status) = status {
            self.outgoing.send(Err(status)).unwrap();
        }
        drop(self.outgoing);
        self.process.finish()
    }

    /// Closes the socket without a word.
    pub fn vanish(self) -> (i32, String) {
        drop(self.host);
        self.process.finish()
    }
}

/// A heads-up turn on the button, facing the big blind. Its id is also its hand, and one more than its table.
pub fn turn(id: u64) -> v1::Turn {
    let seat =
        |player, bet| v1::Seat { player, stack: 10_000 - bet, bet, state: v1::SeatState::Active.into() };
    let blind = |seat, amount| v1::Event { seat, kind: v1::EventKind::Blind.into(), amount, round: 0 };
    v1::Turn {
        id,
        hand: id,
        table: id as u32 - 1,
        seat: 1,
        button: 1,
        hole: "AsKd".to_owned(),
        pot: 150,
        seats: vec![seat(0, 100), seat(1, 50)],
        history: vec![blind(1, 50), blind(0, 100)],
        legal: Some(v1::turn::Legal::Bet(v1::LegalBet {
            to_call: 50,
            min_raise_to: 200,
            max_raise_to: 10_000,
        })),
        big_blind: 100,
        ..Default::default()
    }
}
