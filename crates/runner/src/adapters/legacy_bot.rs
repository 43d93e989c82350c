//! One copy of a bot of another arena: its process, its socket, and how much it has been told of its hand.

use std::{net::Ipv4Addr, process::ExitCode, time::Duration};

use anyhow::{Context, anyhow, bail, ensure};
use felt_arena_engine::Action;
use felt_arena_legacy::{Answer, Codec, HandUpdate, LegacyGame, ParsedLine, acpc, mit, new_codec};
use felt_arena_proto::v1::{HandResult, LegalBet, Turn};
use felt_arena_referee::settings::Protocol;
use felt_arena_text::quoted;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    process::{Child, Command},
    time::timeout,
};

use super::write_to_log;
use crate::launcher::supervisor;

/// This is the ACPC's limit, with the line's ending. MIT's replies are a few letters.
const MAX_LINE_BYTES: u64 = 4096;
/// The lines that answer no turn may outnumber the turns by this many, as the messages of any bot may.
const SPARE_LINES: u64 = 1000;
/// The first this many of the lines that answer no turn are quoted in the bot's log.
const LOGGED_LINES: u64 = 5;
/// A bot that has closed its connection gets this long to exit, so that its exit status can be reported.
const EXIT_TIME: Duration = Duration::from_millis(500);
const CONNECTION_CLOSED: &str = "the bot closed its connection";

/// A `LegacyBot` is a running process that speaks the protocol of another arena, and plays one hand at a time.
///
/// Its methods wait without a limit, since the referee keeps the clock and kills the adapter.
pub(super) struct LegacyBot {
    protocol: Protocol,
    codec: Box<dyn Codec>,
    process: Child,
    socket: BufReader<TcpStream>,
    /// These lines go out in one write with the next turn.
    unsent: String,
    hand: Option<HandProgress>,
    turns: u64,
    dropped_lines: u64,
}

/// A `HandProgress` says which hand a bot is in, and how much it has been told of it.
#[derive(Clone, Copy)]
struct HandProgress {
    number: u64,
    seat: usize,
    actions_told: usize,
    /// Whether the protocol can express all of the hand so far. If not, the bot is told no more of it.
    is_expressible: bool,
}

impl LegacyBot {
    /// Runs the command in `words`, with the place to connect to as its last arguments, and waits until it has
    /// connected.
    pub async fn start(
        protocol: Protocol,
        twist: Option<mit::Twist>,
        game: LegacyGame,
        words: &[String],
    ) -> anyhow::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (program, arguments) = words.split_first().context("there is no command")?;
        let mut command = Command::new(program);
        command.args(arguments).env_remove("ARENA_ADDRESS").env_remove("ARENA_TOKEN").kill_on_drop(true);
        if protocol == Protocol::Acpc {
            command.arg(Ipv4Addr::LOCALHOST.to_string());
        }
        let mut process =
            command.arg(listener.local_addr()?.port().to_string()).spawn().map_err(|error| {
                anyhow!("cannot run {}: {error}; check its path, and that it is executable", quoted(program))
            })?;
        let (socket, _) = tokio::select! {
            biased;
            accepted = listener.accept() => accepted?,
            status = process.wait() => bail!("the bot ended ({}) before it connected to the port in its last argument", status?),
        };
        socket.set_nodelay(true)?;
        let mut bot = Self {
            protocol,
            codec: new_codec(protocol, twist, game),
            process,
            socket: BufReader::new(socket),
            unsent: String::new(),
            hand: None,
            turns: 0,
            dropped_lines: 0,
        };
        if protocol == Protocol::Acpc {
            let line = bot.read_line().await?;
            ensure!(
                acpc::is_greeting(&line),
                "the bot's first line is {}, not `VERSION:2.0.0`",
                quoted(&line)
            );
        }
        Ok(bot)
    }

    /// Sends a turn. `is_expressible` says whether its hand is of the game that the bot was started for.
    pub async fn send_turn(&mut self, turn: &Turn, is_expressible: bool) -> anyhow::Result<()> {
        self.turns += 1;
        self.queue_unseen_part(turn.hand, HandUpdate::from(turn), is_expressible);
        self.flush().await
    }

    /// Waits for the answer to the turn that was sent.
    pub async fn read_answer(&mut self, legal: &LegalBet) -> anyhow::Result<Answer> {
        if self.hand.is_none_or(|hand| !hand.is_expressible) {
            let repair =
                "the hand is outside the rules of the bot's protocol, so the adapter checks or calls";
            return Ok(Answer { action: Action::CheckOrCall, repair: Some(repair.to_owned()) });
        }
        loop {
            let line = self.read_line().await?;
            match self.codec.decode(&line, legal) {
                ParsedLine::Answer(answer) => return Ok(answer),
                ParsedLine::Comment => {}
                ParsedLine::Unsolicited => self.drop_line(&line)?,
            }
        }
    }

    /// Tells the bot how its hand ended. An ACPC bot is sent that with its next turn.
    pub async fn end_hand(&mut self, result: &HandResult, is_expressible: bool) -> anyhow::Result<()> {
        self.queue_unseen_part(result.hand, HandUpdate::from(result), is_expressible);
        self.hand = None;
        // An MIT bot replies to every packet, even to one that holds no turn.
        if self.protocol == Protocol::Mit {
            for packet in std::mem::take(&mut self.unsent).split_inclusive('\n') {
                self.ask(packet).await?;
            }
        }
        Ok(())
    }

    /// Sends an MIT bot one packet, and returns its reply.
    pub async fn ask(&mut self, packet: &str) -> anyhow::Result<String> {
        self.unsent.push_str(packet);
        self.flush().await?;
        self.read_line().await
    }

    /// Adds to the unsent lines what the bot does not know yet of a hand. `whole` has the hand from its deal on.
    fn queue_unseen_part(&mut self, number: u64, whole: HandUpdate, is_expressible: bool) {
        let HandUpdate { seat, actions, .. } = whole;
        // A debugger may ask the same turn again, which to the bot is a new hand.
        let known = self
            .hand
            .filter(|hand| hand.number == number && hand.seat == seat && hand.actions_told < actions.len());
        let unseen = &actions[known.map_or(0, |hand| hand.actions_told)..];
        let update = HandUpdate { is_new_hand: known.is_none(), actions: unseen, ..whole };
        let is_expressible = is_expressible
            && known.is_none_or(|hand| hand.is_expressible)
            && self.codec.encode(&update, &mut self.unsent);
        self.hand = Some(HandProgress { number, seat, actions_told: actions.len(), is_expressible });
    }

    /// Sends the unsent lines.
    pub async fn flush(&mut self) -> anyhow::Result<()> {
        // An MIT reply does not say what it answers, so one that came unasked would pass for the next.
        while self.protocol == Protocol::Mit && self.socket.buffer().contains(&b'\n') {
            let line = self.read_line().await?;
            self.drop_line(&line)?;
        }
        self.socket.write_all(self.unsent.as_bytes()).await.context(CONNECTION_CLOSED)?;
        self.unsent.clear();
        Ok(())
    }

    /// Returns the bot's next line, without its ending.
    async fn read_line(&mut self) -> anyhow::Result<String> {
        let mut line = Vec::new();
        let mut limited = (&mut self.socket).take(MAX_LINE_BYTES);
        let length = limited.read_until(b'\n', &mut line).await.context(CONNECTION_CLOSED)?;
        if line.pop() != Some(b'\n') {
            ensure!(length as u64 == MAX_LINE_BYTES, CONNECTION_CLOSED);
            bail!("the bot sent a line of more than {MAX_LINE_BYTES} bytes");
        }
        line.pop_if(|last| *last == b'\r');
        Ok(String::from_utf8_lossy(&line).into_owned())
    }

    /// Counts a line that answers no turn, and fails if there have been too many.
    fn drop_line(&mut self, line: &str) -> anyhow::Result<()> {
        self.dropped_lines += 1;
        if self.dropped_lines <= LOGGED_LINES {
            write_to_log(&format!("dropped {}, which answers no turn", quoted(line)));
        }
        let is_within_limit = self.dropped_lines <= self.turns + SPARE_LINES;
        ensure!(is_within_limit, "the bot floods its connection with lines that answer no turn");
        Ok(())
    }

    /// Ends the match as the bot's own dealer would, and waits for the bot to exit.
    pub async fn quit(mut self) {
        if self.protocol == Protocol::Mit {
            self.unsent.push_str(mit::QUIT);
        }
        let _ = self.socket.write_all(self.unsent.as_bytes()).await;
        // Closing with lines unread would reset the connection, and the bot might lose the last hand.
        let _ = self.socket.shutdown().await;
        let _ = self.process.wait().await;
    }

    /// Returns the exit code of a bot that has failed, as a shell would report it. It is never that of success.
    pub async fn failure_code(&mut self) -> ExitCode {
        let status = timeout(EXIT_TIME, self.process.wait()).await.ok().and_then(Result::ok);
        ExitCode::from(supervisor::exit_code(status).max(1))
    }
}
