//! A crash never pays: whenever and however a bot crashes, legal answers would have given the very same run.
//!
//! Each run is played twice. In the first the bots crash on purpose and are restarted, and the run is also stopped and
//! resumed at random. In the second nobody crashes, and a bot answers with the default action where the first one gave
//! no answer. The hands, the rates, the luck correction and the intervals of the two must be the same.

mod bot;

use std::{collections::BTreeMap, time::Duration};

use felt_arena_proto::v1::{self as proto, Hello, Replies, Reply, Turn, play_request, turn::Legal};
use felt_arena_referee::{
    formats::{AfterReplay, Job, ReplayingFormat, Resent},
    plan::{LegId, Plan},
    play::{Referee, Session, SessionAction, StreamEvent, TurnIds},
    record::Recorder,
    settings::{OnCrash, Settings},
};
use felt_arena_reports::audit::audit;
use felt_arena_scoring::Scores;
use felt_arena_store::{RunFolder, RunReader, RunWriter, SharedReader};
use prost::Message;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};

use self::bot::{CrashingBot, Motive, TurnKey};
use super::{Dice, Outcome, SimulatedBot, any_settings, moves, tests::for_each_seed};

const MAX_RESTARTS: u32 = 2;
/// The most times that one job is stopped.
const MAX_STOPS: u32 = 3;

/// The bots of a run, by the first leg of their job and their player.
type Bots = BTreeMap<(LegId, u32), CrashingBot>;

/// One invocation's part of a job.
struct JobPart<'a> {
    referee: Referee<'a>,
    recorder: Recorder,
}

impl<'a> JobPart<'a> {
    /// Seats the whole field, at the place where the store has the job.
    fn begin(job: &Job<'a>, reader: &SharedReader, hello: &Hello) -> Self {
        let mut stored = reader.stored_play(job).unwrap();
        // So short a leg would get one table, and a crash must not pay at many either.
        stored.tables = Some(job.settings.format.rules().most_tables(job.settings));
        let config = job.config(&stored).for_bots([hello]);
        let mut recorder = Recorder::new(job.first_leg);
        for (leg, hands) in stored.hands() {
            recorder.start_at(leg, hands);
        }
        let format =
            ReplayingFormat::new(job, &config, stored, |_| Resent::Nothing, AfterReplay::Play { redealt: 0 });
        let mut referee = Referee::new(config, Box::new(format));
        for (player, _) in job.field() {
            referee.seat(player, hello, TurnIds::default(), None);
        }
        Self { referee, recorder }
    }

    fn advance(&mut self) -> bool {
        self.referee.advance(Duration::ZERO, &mut self.recorder).unwrap()
    }

    fn save(&mut self, job: &Job, writer: &mut RunWriter) {
        writer.add_blocks(job.match_plan, self.referee.tables(), self.recorder.take_all()).unwrap();
        writer.save_hands(&self.referee.hands_in_play()).unwrap();
        writer.save_hands(&Vec::from_iter(self.recorder.waiting_hands())).unwrap();
    }
}

/// Plays each job of a run with `play`.
fn play_run(settings: &Settings, mut play: impl FnMut(&Job, &SharedReader, &mut RunWriter)) -> Outcome {
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    let dir = &RunFolder::claim(Some(folder.path())).unwrap().dir;
    let plan = Plan::new(settings, &[]);
    let mut writer = RunWriter::open(dir, settings, &plan).unwrap();
    let reader = SharedReader::new(RunReader::open(dir).unwrap());
    for (match_plan, leg) in Job::starts_in(settings, &plan.matches) {
        let job = Job::new(settings, match_plan, leg, &*reader.lock()).unwrap();
        play(&job, &reader, &mut writer);
        writer.end_job(job.first_leg, &[]).unwrap();
    }
    writer.finish().unwrap();
    drop(reader);
    writer.close().unwrap();
    Outcome { run: RunReader::open(dir).unwrap(), _folder: folder }
}

fn play_with_crashes(
    job: &Job,
    reader: &SharedReader,
    writer: &mut RunWriter,
    bots: &mut Bots,
    rng: &mut ChaCha8Rng,
) {
    let hello = SimulatedBot::hello();
    let leg = job.first_leg;
    for (player, _) in job.field() {
        let motive = *Motive::ALL.choose(rng).unwrap();
        bots.insert(
            (leg, player),
            CrashingBot::new(motive, rng.random_range(0..=MAX_RESTARTS), rng.random()),
        );
    }
    let mut part = JobPart::begin(job, reader, &hello);
    let mut stops = 0;
    while part.advance() {
        let is_stopped =
            stops < MAX_STOPS && rng.random_bool(0.03) && !bots.values().any(CrashingBot::is_hanging);
        for session in part.referee.busy_sessions() {
            let most_answers = is_stopped.then(|| rng.random_range(0..3));
            bots.get_mut(&(leg, session.player())).unwrap().exchange(session, most_answers);
        }
        if is_stopped {
            stops += 1;
            part.save(job, writer);
            part = JobPart::begin(job, reader, &hello);
            bots.values_mut().for_each(CrashingBot::resume);
        }
        for due in part.referee.take_due_restarts() {
            part.referee.restart(due.player, &hello, None, &mut part.recorder);
            bots.get_mut(&(leg, due.player)).unwrap().restart();
        }
    }
    part.save(job, writer);
    assert!(part.referee.finish().players.iter().all(|player| player.forfeit.is_none()));
}

/// Plays a job in which each bot answers every turn, with the default action if its crashing twin did not answer.
fn play_by_the_rules(job: &Job, reader: &SharedReader, writer: &mut RunWriter, twins: &Bots) {
    let mut part = JobPart::begin(job, reader, &SimulatedBot::hello());
    while part.advance() {
        for session in part.referee.busy_sessions() {
            let twin = &twins[&(job.first_leg, session.player())];
            answer_all(session, |turn| {
                if twin.answered.contains(&TurnKey::of(turn)) {
                    moves::right(turn)
                } else {
                    check_or_fold(turn)
                }
            });
        }
    }
    part.save(job, writer);
}

fn answer_all(session: &mut Session, answer: impl Fn(&Turn) -> Reply) {
    let mut turns = Vec::new();
    loop {
        match session.poll(Duration::ZERO) {
            SessionAction::Send { message, .. } => {
                let response =
                    proto::PlayResponse::decode(&[message.head, message.body].concat()[..]).unwrap();
                if let Some(proto::play_response::Message::Batch(batch)) = response.message {
                    turns = batch.turns;
                }
            }
            SessionAction::Receive { .. } => {
                let replies = Replies { replies: turns.iter().map(&answer).collect(), requests: Vec::new() };
                session.handle(
                    StreamEvent::Message(Some(play_request::Message::Replies(replies))),
                    Duration::ZERO,
                );
            }
            SessionAction::Abort(_) | SessionAction::Idle => return,
        }
    }
}

/// Returns the reply of a bot that gives its hand up: it checks or folds, stands pat, and declares high.
fn check_or_fold(turn: &Turn) -> Reply {
    use proto::action::Kind;
    let kind = match turn.legal.unwrap() {
        Legal::Bet(bet) if bet.to_call > 0 => Kind::Fold(proto::Fold {}),
        Legal::Bet(_) => Kind::CheckOrCall(proto::CheckOrCall {}),
        Legal::Draw(_) => Kind::Discard(String::new()),
        Legal::Discard(_) | Legal::TurnUp(_) => unreachable!("these games have no such step"),
        Legal::Declare(_) => Kind::Declare(proto::Declaration::High.into()),
    };
    Reply { turn_id: turn.id, action: Some(proto::Action { kind: Some(kind) }), ..Reply::default() }
}

#[test]
fn a_crash_gets_a_bot_nothing_that_legal_answers_would_not() {
    let mut all_restarts = 0;
    for_each_seed(|seed| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let plain =
            Settings { hands: 40, luck_correction: seed % 8 == 0, ..any_settings(&mut Dice::seeded(seed)) };
        let with_restarts =
            Settings { on_crash: OnCrash::Restart, max_restarts: MAX_RESTARTS, ..plain.clone() };
        let mut bots = Bots::new();
        let crashed = play_run(&with_restarts, |job, reader, writer| {
            play_with_crashes(job, reader, writer, &mut bots, &mut rng);
        });
        let lawful = play_run(&plain, |job, reader, writer| play_by_the_rules(job, reader, writer, &bots));

        assert_eq!(audit(&crashed.run, &crashed.run.matches).unwrap().1, Vec::<String>::new());
        let [crashed, lawful] = [crashed, lawful].map(|outcome| Scores::of(&outcome.run).unwrap());
        assert_eq!(crashed.digest, lawful.digest);
        for (crashed, lawful) in crashed.standings.iter().zip(&lawful.standings) {
            assert_eq!((crashed.bot, crashed.estimate), (lawful.bot, lawful.estimate));
            assert_eq!(lawful.fault_count(), 0);
        }
        let restarts: u64 = crashed.standings.iter().map(|score| score.restarts).sum();
        assert_eq!(restarts, bots.values().map(|bot| u64::from(bot.crashes)).sum::<u64>());
        all_restarts += restarts;
    });
    assert!(all_restarts > 0);
}
