//! Plays one stream, from the hello to its end: its matches, their batches and the bot's hooks.

mod concurrent;
mod match_state;
mod sequential;

use std::{
    fmt::Display,
    io::{self, Write},
    process,
};

pub(crate) use concurrent::Concurrent;
use felt_arena_proto::{
    field,
    v1::{self, notice},
};
use match_state::MatchState;
use prost::{Message, bytes::Bytes};
pub(crate) use sequential::{Sequential, answer_one};

use crate::{
    Fault, Finish, HandResult, MatchEnd, MatchStart, RingSeat, Settings, TableMove,
    connection::{Connection, Incoming},
    crash::{self, catch},
    environment::variable,
    error::RunError,
    view::HandId,
    wire::{BYTES, Fields, VARINT},
};

/// A `Driver` calls the methods of a bot of type `B`, which is either plain or async.
pub(crate) trait Driver<B, M>: Sized {
    const HOOKS: Hooks<B>;

    fn new(settings: &Settings<B, M>) -> io::Result<Self>;

    /// Answers the turns of a batch, starting them in order: the referee blames a hang on the first that is open.
    fn answer(
        &self,
        bot: &mut B,
        batch: &Bytes,
        turns: &[&[u8]],
        state: &MatchState<M>,
        connection: &Connection,
    ) -> Result<(), RunError>;

    /// Makes a call within the bot's async runtime, if it has one.
    fn in_runtime<T>(&self, call: impl FnOnce() -> T) -> T {
        call()
    }
}

/// `Hooks` holds the methods that [`Bot`](crate::Bot) and [`AsyncBot`](crate::AsyncBot) both have.
pub(crate) struct Hooks<B> {
    on_match_start: fn(&mut B, &MatchStart),
    on_fault: fn(&mut B, &Fault),
    on_table_move: fn(&mut B, &TableMove),
    on_finish: fn(&mut B, &Finish),
    on_match_end: fn(&mut B, &MatchEnd),
}

/// Plays the bot. It returns if the stream ends well, and otherwise exits the process.
pub(crate) fn play<B, M: Default, D: Driver<B, M>>(settings: Settings<B, M>, bot: B) {
    let report = |error: RunError| {
        let _ = writeln!(io::stderr(), "error: {error}");
    };
    match Session::<B, M, D>::open(settings, bot) {
        Ok(mut session) => {
            let Err(error) = session.play() else { return };
            // The report comes first, since the referee may end a process that has hung up.
            report(error);
            session.connection.abandon();
        }
        Err(error) => report(error),
    }
    process::exit(1);
}

struct Session<B, M, D> {
    bot: B,
    settings: Settings<B, M>,
    driver: D,
    connection: Connection,
}

impl<B, M: Default, D: Driver<B, M>> Session<B, M, D> {
    fn open(settings: Settings<B, M>, bot: B) -> Result<Self, RunError> {
        if tokio::runtime::Handle::try_current().is_ok() {
            return Err(RunError::InsideRuntime);
        }
        let required = |name| variable(name).ok_or(RunError::Unset(name));
        let address = required("ARENA_ADDRESS")?;
        let token = required("ARENA_TOKEN")?;
        crash::show_backtraces();
        let driver = D::new(&settings)?;
        let connection = Connection::open(&address, settings.hello(token).encode_to_vec())?;
        Ok(Self { bot, settings, driver, connection })
    }

    fn play(&mut self) -> Result<(), RunError> {
        let mut state = None::<MatchState<M>>;
        while let Some(Incoming { match_start, batch, match_end, .. }) = self.connection.next()? {
            if let Some(start) = match_start {
                let start = v1::MatchStart::decode(start)?;
                if start.resumed && state.as_ref().is_some_and(|left| left.seed_hash() == start.seed_hash) {
                    continue;
                }
                let start = MatchStart::new(start);
                self.connection.set_clock(start.decision_time());
                self.call("`on_match_start`", D::HOOKS.on_match_start, &start)?;
                state = Some(MatchState::new(start));
            } else if let Some(batch) = batch {
                self.play_batch(&batch, state.as_ref().ok_or(RunError::Unreadable)?)?;
            } else if let Some(end) = match_end {
                let v1::MatchEnd { results, faults, hands, chips, notices } = v1::MatchEnd::decode(end)?;
                self.deliver_faults_and_results(faults, results, &state.take().ok_or(RunError::Unreadable)?)?;
                // It is too late to ask for anything.
                self.read_notices(notices)?;
                self.call("`on_match_end`", D::HOOKS.on_match_end, &MatchEnd { hands, chips })?;
            }
        }
        Ok(())
    }

    fn play_batch(&mut self, batch: &Bytes, state: &MatchState<M>) -> Result<(), RunError> {
        let mut turns = Vec::new();
        let mut results = Vec::new();
        let mut faults = Vec::new();
        let mut notices = Vec::new();
        let mut number = 0;
        let mut fields = Fields(batch);
        while let Some(key) = fields.key()? {
            match key {
                (field::batch::TURNS, BYTES) => turns.push(fields.bytes()?),
                (field::batch::RESULTS, BYTES) if self.settings.on_result.is_some() => {
                    results.push(v1::HandResult::decode(fields.bytes()?)?)
                }
                (field::batch::FAULTS, BYTES) => faults.push(v1::Fault::decode(fields.bytes()?)?),
                (field::batch::NOTICES, BYTES) => notices.push(v1::Notice::decode(fields.bytes()?)?),
                (field::batch::NUMBER, VARINT) => number = fields.varint()?,
                (_, encoding) => fields.skip(encoding)?,
            }
        }
        if state.is_new_batch(number) {
            self.deliver_faults_and_results(faults, results, state)?;
            if !notices.is_empty() {
                let requests = self.read_notices(notices)?;
                self.connection.request(&v1::Replies { replies: Vec::new(), requests }.encode_to_vec());
            }
        }
        if turns.is_empty() {
            self.connection.acknowledge();
        }
        self.driver.answer(&mut self.bot, batch, &turns, state, &self.connection)
    }

    fn deliver_faults_and_results(
        &mut self,
        faults: Vec<v1::Fault>,
        results: Vec<v1::HandResult>,
        state: &MatchState<M>,
    ) -> Result<(), RunError> {
        for fault in faults {
            self.call("`on_fault`", D::HOOKS.on_fault, &Fault::new(fault))?;
        }
        let Some(on_result) = self.settings.on_result else { return Ok(()) };
        for result in results {
            let memory = state.recall(result.table as usize, HandId::of(&result))?;
            let result = HandResult::new(result, state.start.clone(), memory)?;
            self.call(format_args!("`on_result` for {result}"), on_result, &result)?;
        }
        Ok(())
    }

    /// Passes the notices to the bot's hooks, and returns the requests that the bot makes.
    fn read_notices(&mut self, notices: Vec<v1::Notice>) -> Result<Vec<v1::Request>, RunError> {
        let mut requests = Vec::new();
        for notice in notices.into_iter().filter_map(|notice| notice.kind) {
            match notice {
                notice::Kind::TableMove(moved) => {
                    self.call("`on_table_move`", D::HOOKS.on_table_move, &TableMove(moved))?
                }
                notice::Kind::Finish(finish) => {
                    self.call("`on_finish`", D::HOOKS.on_finish, &Finish(finish))?
                }
                notice::Kind::RingStatus(status) => {
                    let Some(between_hands) = self.settings.between_hands else { continue };
                    let mut seat = RingSeat::new(status);
                    self.call("`between_hands`", between_hands, &mut seat)?;
                    requests.append(&mut seat.requests);
                }
            }
        }
        Ok(requests)
    }

    /// Calls one of the bot's hooks. `name` says which, if it panics.
    fn call<T>(&mut self, name: impl Display, hook: fn(&mut B, T), argument: T) -> Result<(), RunError> {
        catch(|| self.driver.in_runtime(|| hook(&mut self.bot, argument))).map_err(|panic| panic.during(name))
    }
}
