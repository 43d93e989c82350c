//! The bot of the end-to-end tests. It speaks raw gRPC, misbehaves as its arguments say, and can record all
//! that it is sent. It is no model for a real bot: the SDKs' examples are.

mod ask;
mod diary;
mod play;
mod sin;
mod wire;

use std::{
    env,
    path::PathBuf,
    process, thread,
    time::{Duration, UNIX_EPOCH},
};

use clap::Parser;
use felt_arena_proto::v1::{Hello, PlayResponse, Replies, Turn, play_request, play_response::Message};
use prost::Message as _;

use crate::{diary::Diary, play::Style, sin::Sin, wire::Wire};

/// As good as for ever, but a failed test leaves nothing behind for long.
const AGES: Duration = Duration::from_secs(600);

#[derive(Parser)]
struct Args {
    /// A folder in which each process leaves its notes, and all that it is sent
    #[arg(long)]
    diary: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "call")]
    play: Style,
    /// Answer with these odds of a fold, a call, a raise, and an illegal raise
    #[arg(long, value_delimiter = ',')]
    mix: Vec<f64>,
    /// Cut each of those into this many choices
    #[arg(long, default_value_t = 1)]
    mix_copies: usize,
    /// Always this `Declaration`, by number
    #[arg(long)]
    declare: Option<i32>,
    /// Committed once, on the first turn that allows it
    #[arg(long, value_enum)]
    sin: Option<Sin>,
    /// The turns to answer well before that
    #[arg(long, default_value_t = 0)]
    after: u64,
    /// Requests, such as 5000,4:out,6:back
    #[arg(long, value_delimiter = ',', value_parser = ask::parse)]
    ask: Vec<ask::Ask>,
    /// Milliseconds for each turn of the first batch
    #[arg(long, default_value_t = 0)]
    think: u64,
    /// Spend them on a core, and not asleep
    #[arg(long)]
    busy: bool,
    /// With each action. `{hole}` stands for its cards
    #[arg(long, default_value = "")]
    note: String,
    /// Send each reply by itself
    #[arg(long)]
    parts: bool,
    /// Start a child and a grandchild, and outstay the stream with them
    #[arg(long)]
    cling: bool,
    /// Be a descendant of such a bot, with this many more below
    #[arg(long)]
    descendant: Option<u8>,

    #[arg(long, default_value_t = 1)]
    protocol: u32,
    #[arg(long)]
    token: Option<String>,
    #[arg(long, default_value = "*", num_args = 0..)]
    games: Vec<String>,
    #[arg(long, default_value_t = 1024)]
    tables: u32,
    #[arg(long, default_value_t = 0)]
    max_batch: u32,
    #[arg(long)]
    skip_results: bool,
}

struct Bot {
    args: Args,
    diary: Diary,
    wire: Wire,
    turns: u64,
    /// The sum of its payoffs so far.
    won: i64,
    hole_in_mind: u64,
    /// The turn whose reply it holds back until the next batch.
    overdue: Option<Turn>,
}

#[tokio::main(worker_threads = 1)]
async fn main() {
    let args = Args::parse();
    if args.descendant == Some(0) {
        rustix::process::setsid().unwrap();
    }
    let diary = Diary::open(args.diary.clone());
    if let Some(below) = args.descendant.or(args.cling.then_some(2)).filter(|&below| below > 0) {
        diary.beget(below - 1);
    }
    if args.descendant.is_some() {
        diary.note("settled", "");
        return thread::sleep(AGES);
    }

    let hello = Hello {
        protocol_version: args.protocol,
        token: args.token.clone().unwrap_or_else(|| env::var("ARENA_TOKEN").unwrap()),
        games: args.games.clone(),
        max_tables: args.tables,
        max_batch: args.max_batch,
        skip_results: args.skip_results,
        version: env::var("ARENA_VERSION").unwrap_or_default(),
    };
    let wire = Wire::open(&env::var("ARENA_ADDRESS").unwrap()).await;
    match args.sin {
        Some(Sin::Mute) => {}
        Some(Sin::RepliesFirst) => wire.reply(Vec::new()),
        _ => wire.send(play_request::Message::Hello(hello)),
    }
    Bot { args, diary, wire, turns: 0, won: 0, hole_in_mind: 0, overdue: None }.run().await;
}

impl Bot {
    async fn run(mut self) {
        loop {
            let bytes = match self.wire.next().await {
                Ok(Some(bytes)) => bytes,
                Ok(None) => break self.diary.note("end", "Ok"),
                Err(status) => {
                    let end = format!("{:?}: {}", status.code(), status.message());
                    eprintln!("{end}");
                    self.diary.note("end", &end);
                    if self.args.cling {
                        break;
                    }
                    process::exit(1);
                }
            };
            self.diary.record(&bytes);
            match PlayResponse::decode(bytes).unwrap().message.unwrap() {
                Message::MatchStart(start) => {
                    println!("a match of {} hands begins", start.hands);
                    self.diary.litter_scratch();
                }
                Message::Batch(batch) => {
                    let payoffs = batch.results.iter().map(|hand| hand.seats[hand.seat as usize].payoff);
                    self.won += payoffs.sum::<i64>();
                    let requests = ask::due(&mut self.args.ask, &batch);
                    if !requests.is_empty() {
                        self.wire
                            .send(play_request::Message::Replies(Replies { replies: Vec::new(), requests }));
                        if batch.turns.is_empty() {
                            continue;
                        }
                    }
                    self.answer(&batch.turns);
                }
                Message::MatchEnd(_) | Message::Welcome(_) => {}
            }
        }
        if self.args.cling {
            thread::sleep(AGES);
        }
    }

    fn answer(&mut self, turns: &[Turn]) {
        if turns.is_empty() {
            return self.wire.reply(Vec::new());
        }
        let think = Duration::from_millis(std::mem::take(&mut self.args.think));
        let mut replies = Vec::from_iter(self.overdue.take().map(|turn| self.fair_reply(&turn)));
        for turn in turns {
            if !think.is_zero() {
                self.think(think);
            }
            if self.turns == 0 {
                println!("its first hand is {}", turn.hand);
            }
            self.turns += 1;
            if turn.round == 0 {
                self.hole_in_mind = turn.hole.bytes().map(u64::from).sum();
            }
            let sin = self.args.sin.filter(|_| self.turns > self.args.after);
            if sin.is_none_or(|sin| !self.commit(sin, turn, &mut replies)) {
                replies.push(self.fair_reply(turn));
            }
            if self.args.parts {
                self.flush(&mut replies);
            }
        }
        self.flush(&mut replies);
    }

    /// Notes when it began and ended.
    fn think(&self, time: Duration) {
        let now = || UNIX_EPOCH.elapsed().unwrap();
        let start = now();
        while self.args.busy && now() < start + time {}
        thread::sleep((start + time).saturating_sub(now()));
        self.diary.note("thought", &format!("{} {}", start.as_micros(), now().as_micros()));
    }

    fn flush(&self, replies: &mut Vec<felt_arena_proto::v1::Reply>) {
        if !replies.is_empty() {
            self.wire.reply(std::mem::take(replies));
        }
    }
}
