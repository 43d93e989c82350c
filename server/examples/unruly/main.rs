//! The bot of the end-to-end tests. It speaks raw gRPC, misbehaves as its arguments say, and can record all
//! that it is sent. Do not copy it for a real bot; copy one of the SDKs' examples.

mod misbehaviour;
mod play;
mod raw_stream;
mod recording;
mod requests;

use std::{
    env,
    fs::File,
    path::PathBuf,
    process, thread,
    time::{Duration, UNIX_EPOCH},
};

use clap::Parser;
use felt_arena_proto::v1::{Hello, PlayResponse, Replies, Turn, play_request, play_response::Message};
use prost::Message as _;

use crate::{misbehaviour::Misbehaviour, play::Style, raw_stream::RawStream, recording::Recording};

/// A bot that hangs sleeps this long. No test waits for that, and a failed one leaves nothing behind for good.
const HANG_TIME: Duration = Duration::from_secs(600);

#[derive(Parser)]
struct Args {
    /// A folder in which each process leaves its notes, and all that it is sent
    #[arg(long = "diary")]
    recording_dir: Option<PathBuf>,
    /// How to choose legal actions
    #[arg(long, value_enum, default_value = "call")]
    play: Style,
    /// Answer with these odds of a fold, a call, a raise, and an illegal raise
    #[arg(long, value_delimiter = ',')]
    mix: Vec<f64>,
    /// Cut each of those into this many choices
    #[arg(long, default_value_t = 1)]
    mix_copies: usize,
    /// Always make the `Declaration` with this number
    #[arg(long)]
    declare: Option<i32>,
    /// Misbehave in this way once, on the first turn that allows it
    #[arg(long = "sin", value_enum)]
    misbehaviour: Option<Misbehaviour>,
    /// Answer this many turns well before that
    #[arg(long, default_value_t = 0)]
    after: u64,
    /// Misbehave only if this file is not there, and make it then
    #[arg(long)]
    once: Option<PathBuf>,
    /// Send ring game requests, such as 5000,4:out,6:back
    #[arg(long, value_delimiter = ',', value_parser = requests::parse)]
    ask: Vec<requests::ScheduledRequest>,
    /// Think this many milliseconds for each turn of the first batch
    #[arg(long, default_value_t = 0)]
    think: u64,
    /// Think that long for the turns of every batch
    #[arg(long)]
    always: bool,
    /// Spend them on a core, and not asleep
    #[arg(long)]
    busy: bool,
    /// Send this note with each action. `{hole}` stands for the bot's cards
    #[arg(long, default_value = "")]
    note: String,
    /// Send each reply by itself
    #[arg(long)]
    parts: bool,
    /// Start a child and a grandchild, and keep running with them after the stream has ended
    #[arg(long = "cling")]
    outlives_stream: bool,
    /// Be a descendant of such a bot, with this many more below
    #[arg(long)]
    descendant: Option<u8>,

    // The rest go into the hello.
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

/// A `Bot` is the state of this process while it plays.
struct Bot {
    args: Args,
    recording: Recording,
    stream: RawStream,
    turns: u64,
    /// This is the sum of its payoffs so far.
    won: i64,
    /// This is a checksum of its cards in the last hand that it began.
    last_hole_checksum: u64,
    /// It holds back the reply to this turn until the next batch.
    held_back_turn: Option<Turn>,
}

#[tokio::main(worker_threads = 1)]
async fn main() {
    let args = Args::parse();
    if args.descendant == Some(0) {
        rustix::process::setsid().unwrap();
    }
    let recording = Recording::open(args.recording_dir.clone());
    if let Some(below) = args.descendant.or(args.outlives_stream.then_some(2)).filter(|&below| below > 0) {
        recording.spawn_descendant(below - 1);
    }
    if args.descendant.is_some() {
        recording.note("ready", "");
        return thread::sleep(HANG_TIME);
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
    let stream = RawStream::open(&env::var("ARENA_ADDRESS").unwrap()).await;
    match args.misbehaviour {
        Some(Misbehaviour::Mute) => {}
        Some(Misbehaviour::RepliesFirst) => stream.reply(Vec::new()),
        _ => stream.send(play_request::Message::Hello(hello)),
    }
    Bot { args, recording, stream, turns: 0, won: 0, last_hole_checksum: 0, held_back_turn: None }
        .run()
        .await;
}

impl Bot {
    async fn run(mut self) {
        loop {
            let bytes = match self.stream.next().await {
                Ok(Some(bytes)) => bytes,
                Ok(None) => break self.recording.note("end", "Ok"),
                Err(status) => {
                    let end = format!("{:?}: {}", status.code(), status.message());
                    eprintln!("{end}");
                    self.recording.note("end", &end);
                    if self.args.outlives_stream {
                        break;
                    }
                    process::exit(1);
                }
            };
            self.recording.record(&bytes);
            match PlayResponse::decode(bytes).unwrap().message.unwrap() {
                Message::MatchStart(start) => {
                    println!("a match of {} hands begins", start.hands);
                    self.recording.use_scratch();
                }
                Message::Batch(batch) => {
                    let payoffs = batch.results.iter().map(|hand| hand.seats[hand.seat as usize].payoff);
                    self.won += payoffs.sum::<i64>();
                    let requests = requests::take_due(&mut self.args.ask, &batch);
                    if !requests.is_empty() {
                        self.stream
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
        if self.args.outlives_stream {
            thread::sleep(HANG_TIME);
        }
    }

    fn answer(&mut self, turns: &[Turn]) {
        if turns.is_empty() {
            return self.stream.reply(Vec::new());
        }
        let think = Duration::from_millis(self.args.think);
        if !self.args.always {
            self.args.think = 0;
        }
        let mut replies = Vec::from_iter(self.held_back_turn.take().map(|turn| self.legal_reply(&turn)));
        for turn in turns {
            if !think.is_zero() {
                self.think(think);
            }
            if self.turns == 0 {
                println!("its first hand is {}", turn.hand);
            }
            self.turns += 1;
            if turn.round == 0 {
                self.last_hole_checksum = turn.hole.bytes().map(u64::from).sum();
            }
            if self.turns == self.args.after + 1
                && self.args.once.as_ref().is_some_and(|marker| File::create_new(marker).is_err())
            {
                self.args.misbehaviour = None;
            }
            let misbehaviour = self.args.misbehaviour.filter(|_| self.turns > self.args.after);
            if misbehaviour.is_none_or(|misbehaviour| !self.misbehave(misbehaviour, turn, &mut replies)) {
                replies.push(self.legal_reply(turn));
            }
            if self.args.parts {
                self.flush(&mut replies);
            }
        }
        self.flush(&mut replies);
    }

    /// Spends this much time, and notes when that began and ended.
    fn think(&self, time: Duration) {
        let now = || UNIX_EPOCH.elapsed().unwrap();
        let start = now();
        while self.args.busy && now() < start + time {}
        thread::sleep((start + time).saturating_sub(now()));
        self.recording.note("thought", &format!("{} {}", start.as_micros(), now().as_micros()));
    }

    fn flush(&self, replies: &mut Vec<felt_arena_proto::v1::Reply>) {
        if !replies.is_empty() {
            self.stream.reply(std::mem::take(replies));
        }
    }
}
