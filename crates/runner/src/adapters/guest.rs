//! One copy of an old bot: its process, its socket, and how much it has heard of its hand.

use std::{
    net::Ipv4Addr,
    os::unix::process::ExitStatusExt,
    process::{ExitCode, ExitStatus},
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use felt_arena_engine::Action;
use felt_arena_legacy::{
    Holdem, acpc,
    dialect::{Answer, Dialect, Heard, News},
    mit,
};
use felt_arena_proto::v1::{Event, EventKind, HandResult, LegalBet, SeatResult, Turn};
use felt_arena_referee::settings::Protocol;
use felt_arena_text::quoted;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    process::{Child, Command},
    time::timeout,
};

/// The ACPC's limit, with the line's ending. MIT's replies are a few letters.
const MAX_LINE_BYTES: u64 = 4096;
/// As for any bot: by how many the lines that answer nothing may outnumber the turns.
const MAX_STRAYS: u64 = 1000;
const STRAYS_LOGGED: u64 = 5;
/// For a bot that has hung up to finish dying, so that its exit status can be told.
const DYING_TIME: Duration = Duration::from_millis(500);
const HUNG_UP: &str = "the bot closed its connection";

/// A bot that is started, and has yet to connect.
pub struct Invited {
    protocol: Protocol,
    listener: TcpListener,
    process: Child,
}

impl Invited {
    pub async fn start(protocol: Protocol, words: &[String]) -> anyhow::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (program, arguments) = words.split_first().context("there is no command")?;
        let mut command = Command::new(program);
        command.args(arguments).env_remove("ARENA_ADDRESS").env_remove("ARENA_TOKEN").kill_on_drop(true);
        if protocol == Protocol::Acpc {
            command.arg(Ipv4Addr::LOCALHOST.to_string());
        }
        let process = command.arg(listener.local_addr()?.port().to_string()).spawn().map_err(|error| {
            anyhow::anyhow!(
                "cannot run {}: {error}; check its path, and that it is executable",
                quoted(program)
            )
        })?;
        Ok(Self { protocol, listener, process })
    }

    /// The referee limits the wait.
    pub async fn arrive(self, game: Holdem) -> anyhow::Result<Guest> {
        let Self { protocol, listener, mut process } = self;
        let socket = tokio::select! {
            biased;
            accepted = listener.accept() => accepted?.0,
            status = process.wait() => bail!("the bot ended ({}) before it connected to the port in its last argument", status?),
        };
        socket.set_nodelay(true)?;
        let mut guest = Guest {
            protocol,
            dialect: super::dialect(protocol, game),
            process,
            socket: BufReader::new(socket),
            out: String::new(),
            line: Vec::new(),
            hand: None,
            turns: 0,
            strays: 0,
        };
        if protocol == Protocol::Acpc {
            guest.read_line().await?;
            let line = String::from_utf8_lossy(&guest.line);
            ensure!(
                acpc::is_greeting(&line),
                "the bot's first line is {}, not `VERSION:2.0.0`",
                quoted(&line)
            );
        }
        Ok(guest)
    }
}

/// The hand that a bot is in.
#[derive(Clone, Copy)]
struct Following {
    /// The hand's number and the bot's seat.
    place: (u64, u32),
    /// How much of the history it has had.
    told: usize,
    /// Whether the hand has left what the protocol can say.
    is_lost: bool,
}

pub struct Guest {
    protocol: Protocol,
    dialect: Box<dyn Dialect>,
    process: Child,
    socket: BufReader<TcpStream>,
    /// What is still to be sent. It goes in one write with the next turn.
    out: String,
    line: Vec<u8>,
    hand: Option<Following>,
    turns: u64,
    strays: u64,
}

impl Guest {
    /// Sends a turn. `fits` is whether its hand is of the game that the bot was started for.
    pub async fn ask(&mut self, turn: &Turn, fits: bool) -> anyhow::Result<()> {
        self.turns += 1;
        self.tell((turn.hand, turn.seat), [&turn.hole, &turn.board], &turn.history, None, fits);
        self.send().await
    }

    /// Waits for the answer to the turn that was sent. The referee limits the wait.
    pub async fn answer(&mut self, legal: &LegalBet) -> anyhow::Result<Answer> {
        if self.hand.is_none_or(|hand| hand.is_lost) {
            let repair =
                "the hand is outside the rules of the bot's protocol, so the adapter checks or calls";
            return Ok(Answer::repaired(Action::CheckOrCall, repair.to_owned()));
        }
        loop {
            self.read_line().await?;
            match self.dialect.hear(&String::from_utf8_lossy(&self.line), legal) {
                Heard::Answer(answer) => return Ok(answer),
                Heard::Comment => {}
                Heard::Stray => self.drop_line()?,
            }
        }
    }

    pub async fn end_hand(&mut self, result: &HandResult, fits: bool) -> anyhow::Result<()> {
        let HandResult { hand, seat, hole, board, history, seats, .. } = result;
        self.tell((*hand, *seat), [hole, board], history, Some(seats), fits);
        self.hand = None;
        if self.protocol == Protocol::Mit {
            for packet in std::mem::take(&mut self.out).split_inclusive('\n') {
                self.out.push_str(packet);
                self.send().await?;
                self.read_line().await?;
            }
        }
        Ok(())
    }

    fn tell(
        &mut self,
        place: (u64, u32),
        [hole, board]: [&str; 2],
        history: &[Event],
        ending: Option<&[SeatResult]>,
        fits: bool,
    ) {
        // A debugger may ask the same turn again, which to the bot is a new hand.
        let known = self.hand.filter(|hand| hand.place == place && hand.told < history.len());
        let blinds = history.iter().take_while(|event| event.kind() == EventKind::Blind).count();
        let actions = &history[known.map_or(blinds, |hand| hand.told)..];
        let news =
            News { is_new_hand: known.is_none(), seat: place.1 as usize, hole, board, actions, ending };
        let is_lost =
            !fits || known.is_some_and(|hand| hand.is_lost) || !self.dialect.tell(&news, &mut self.out);
        self.hand = Some(Following { place, told: history.len(), is_lost });
    }

    pub async fn send(&mut self) -> anyhow::Result<()> {
        // An MIT reply does not say what it answers, so one that came unasked would pass for the next.
        while self.protocol == Protocol::Mit && self.socket.buffer().contains(&b'\n') {
            self.read_line().await?;
            self.drop_line()?;
        }
        self.socket.write_all(self.out.as_bytes()).await.context(HUNG_UP)?;
        self.out.clear();
        Ok(())
    }

    /// Leaves it in `line`, without its ending.
    async fn read_line(&mut self) -> anyhow::Result<()> {
        self.line.clear();
        let read = (&mut self.socket)
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut self.line)
            .await
            .context(HUNG_UP)?;
        if self.line.pop() != Some(b'\n') {
            ensure!(read as u64 == MAX_LINE_BYTES, HUNG_UP);
            bail!("the bot sent a line of more than {MAX_LINE_BYTES} bytes");
        }
        self.line.pop_if(|last| *last == b'\r');
        Ok(())
    }

    fn drop_line(&mut self) -> anyhow::Result<()> {
        self.strays += 1;
        if self.strays <= STRAYS_LOGGED {
            eprintln!(
                "adapter: dropped {}, which answers no turn",
                quoted(&String::from_utf8_lossy(&self.line))
            );
        }
        ensure!(
            self.strays <= self.turns + MAX_STRAYS,
            "the bot floods its connection with lines that answer no turn"
        );
        Ok(())
    }

    /// Ends the match as the bot's own dealer would, and waits for it to exit. The referee limits the wait.
    pub async fn leave(mut self) {
        if self.protocol == Protocol::Mit {
            self.out.push_str(mit::QUIT);
        }
        let _ = self.socket.write_all(self.out.as_bytes()).await;
        // Closing with lines unread would reset the connection, and the bot might lose the last hand.
        let _ = self.socket.shutdown().await;
        let _ = self.process.wait().await;
    }

    /// How the bot failed, as a shell would report it.
    pub async fn failure(&mut self) -> ExitCode {
        let code = |status: ExitStatus| status.code().or(status.signal().map(|signal| 128 + signal));
        match timeout(DYING_TIME, self.process.wait()).await.ok().and_then(Result::ok).and_then(code) {
            Some(code @ 1..) => ExitCode::from(code as u8),
            _ => ExitCode::FAILURE,
        }
    }
}
