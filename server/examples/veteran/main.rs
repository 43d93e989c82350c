//! The old bot of the end-to-end tests. It speaks the ACPC's protocol or MIT's, keeps the rules by itself as
//! such bots do, and panics at any line that its own dealer would not have sent.

mod acpc;
mod mit;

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
    /// Committed at the third turn
    #[arg(long, value_enum)]
    sin: Option<Sin>,
    /// A file for a line about each finished hand
    #[arg(long)]
    diary: Option<PathBuf>,
    /// Also send comments, and answer each turn twice
    #[arg(long)]
    chatty: bool,
    #[arg(long, default_value = "VERSION:2.0.0")]
    greeting: String,
    /// GAME_FILE HOST PORT for the ACPC, or PORT for MIT
    #[arg(required = true)]
    place: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sin {
    Crash,
    Hang,
    Dawdle,
    Flood,
    Ramble,
}

struct Veteran {
    args: Args,
    socket: TcpStream,
    turns: u32,
}

impl Veteran {
    fn lines(&self) -> impl Iterator<Item = String> + use<> {
        let lines = BufReader::new(self.socket.try_clone().unwrap()).split(b'\n');
        lines.map(|line| String::from_utf8(line.unwrap()).unwrap())
    }

    fn send(&mut self, text: &str) {
        self.socket.write_all(text.as_bytes()).unwrap();
    }

    /// One of the legal actions, by chance but the same for the same `spot`.
    fn decide(&mut self, spot: &str, legal: &[String]) -> String {
        self.turns += 1;
        match self.args.sin.filter(|_| self.turns == 3) {
            None => {}
            Some(Sin::Crash) => {
                eprintln!("out of luck");
                process::exit(7);
            }
            Some(Sin::Hang) => thread::sleep(Duration::from_secs(600)),
            Some(Sin::Dawdle) => thread::sleep(Duration::from_millis(1400)),
            Some(Sin::Flood) => loop {
                self.send(&"blah\n".repeat(1000));
            },
            Some(Sin::Ramble) => self.send(&"blah".repeat(2000)),
        }
        let mut hasher = DefaultHasher::new();
        spot.hash(&mut hasher);
        self.args.say.clone().unwrap_or_else(|| legal[hasher.finish() as usize % legal.len()].clone())
    }

    fn note(&self, line: &str) {
        if let Some(path) = &self.args.diary {
            let mut diary = OpenOptions::new().create(true).append(true).open(path).unwrap();
            diary.write_all(format!("{line}\n").as_bytes()).unwrap();
        }
    }
}

fn main() {
    assert!(std::env::var_os("ARENA_TOKEN").is_none(), "the token is the adapter's");
    let args = Args::parse();
    let place = args.place.clone();
    let join = |host: &str, port: &str| Veteran {
        args,
        socket: TcpStream::connect((host, port.parse().unwrap())).unwrap(),
        turns: 0,
    };
    match &place[..] {
        [file, host, port] => acpc::play(join(host, port), &std::fs::read_to_string(file).unwrap()),
        [port] => mit::play(join("localhost", port)),
        _ => panic!("{place:?} is no place to play"),
    }
}
