//! The legacy bot of the end-to-end tests. It speaks the ACPC's protocol or MIT's, keeps the rules by itself as
//! such bots do, and panics at any line that its own dealer would not have sent.

mod acpc;
mod mit;
mod yearly;

use std::{
    fs::OpenOptions,
    hash::{DefaultHasher, Hash, Hasher},
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    path::PathBuf,
    process, thread,
    time::Duration,
};

use clap::Parser;

#[derive(Parser)]
struct Args {
    /// Answer every turn with this, and not with a legal action
    #[arg(long)]
    say: Option<String>,
    /// Misbehave in this way at the third turn
    #[arg(long, value_enum)]
    misbehave: Option<Misbehaviour>,
    /// A file for a line about each finished hand
    #[arg(long)]
    hand_log: Option<PathBuf>,
    /// Also send comments, and answer each turn twice
    #[arg(long)]
    chatty: bool,
    /// The first line, in the ACPC's protocol
    #[arg(long, default_value = "VERSION:2.0.0")]
    greeting: String,
    /// Play as MIT's skeleton of this year does
    #[arg(long, value_enum)]
    year: Option<yearly::Year>,
    /// GAME_FILE HOST PORT for the ACPC, or PORT for MIT
    #[arg(required = true)]
    place: Vec<String>,
}

/// A `Misbehaviour` is one way in which the bot fails its adapter.
#[derive(Clone, Copy, clap::ValueEnum)]
enum Misbehaviour {
    Crash,
    Hang,
    /// Answers after 5 seconds
    Late,
    /// Sends lines without end
    Flood,
    /// Sends one line of 8,000 bytes
    LongLine,
}

/// A `LegacyBot` is this process's connection to its dealer.
struct LegacyBot {
    args: Args,
    socket: TcpStream,
    turns: u32,
}

impl LegacyBot {
    fn lines(&self) -> impl Iterator<Item = String> + use<> {
        let lines = BufReader::new(self.socket.try_clone().unwrap()).split(b'\n');
        lines.map(|line| String::from_utf8(line.unwrap()).unwrap())
    }

    fn send(&mut self, text: &str) {
        self.socket.write_all(text.as_bytes()).unwrap();
    }

    /// Returns one of the legal actions. The choice is random, but always the same for the same `spot`.
    fn decide(&mut self, spot: &str, legal: &[String]) -> String {
        self.turns += 1;
        match self.args.misbehave.filter(|_| self.turns == 3) {
            None => {}
            Some(Misbehaviour::Crash) => {
                eprintln!("out of luck");
                process::exit(7);
            }
            Some(Misbehaviour::Hang) => thread::sleep(Duration::from_secs(600)),
            Some(Misbehaviour::Late) => thread::sleep(Duration::from_secs(5)),
            Some(Misbehaviour::Flood) => loop {
                self.send(&"blah\n".repeat(1000));
            },
            Some(Misbehaviour::LongLine) => self.send(&"blah".repeat(2000)),
        }
        let mut hasher = DefaultHasher::new();
        spot.hash(&mut hasher);
        self.args.say.clone().unwrap_or_else(|| legal[hasher.finish() as usize % legal.len()].clone())
    }

    /// Adds a line to the file of `--hand-log`.
    fn log_hand(&self, line: &str) {
        if let Some(path) = &self.args.hand_log {
            let mut log = OpenOptions::new().create(true).append(true).open(path).unwrap();
            log.write_all(format!("{line}\n").as_bytes()).unwrap();
        }
    }
}

fn main() {
    assert!(std::env::var_os("ARENA_TOKEN").is_none(), "the token is the adapter's");
    let args = Args::parse();
    let place = args.place.clone();
    let year = args.year;
    let connect = |host: &str, port: &str| LegacyBot {
        args,
        socket: TcpStream::connect((host, port.parse().unwrap())).unwrap(),
        turns: 0,
    };
    match &place[..] {
        [file, host, port] => acpc::play(connect(host, port), &std::fs::read_to_string(file).unwrap()),
        [port] => match year {
            Some(year) => yearly::play(connect("localhost", port), year),
            None => mit::play(connect("localhost", port)),
        },
        _ => panic!("{place:?} fits neither protocol"),
    }
}
