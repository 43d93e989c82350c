//! One stream, from the hello to its end: matches, batches and hooks.

mod concurrent;
mod sequential;
mod tables;

use std::{
    io::{self, Write},
    process,
};

pub(crate) use concurrent::Concurrent;
use felt_arena_proto::v1::{self, notice};
use prost::{Message, bytes::Bytes};
pub(crate) use sequential::Sequential;
use tables::Tables;

use crate::{
    Fault, Finish, HandResult, MatchEnd, MatchStart, RingSeat, Settings, TableMove,
    connection::{Connection, Incoming},
    crash::{self, catch},
    environment::variable,
    error::Error,
    view::HandId,
    wire::{BYTES, Fields, VARINT},
};

/// A way to put turns and news to a bot of type `B`.
pub(crate) trait Driver<B, M>: Sized {
    fn new(settings: &Settings<B, M>) -> io::Result<Self>;

    fn tell(&self, bot: &mut B, news: News<'_>);

    /// Answers the turns of a batch, starting them in order: the referee blames a hang on the first that is open.
    fn answer(
        &self,
        bot: &mut B,
        batch: &Bytes,
        turns: &[&[u8]],
        tables: &Tables<M>,
        connection: &Connection,
    ) -> Result<(), Error>;

    /// Calls one of the bot's hooks.
    fn within<T>(&self, call: impl FnOnce() -> T) -> T {
        call()
    }
}

#[derive(Clone, Copy)]
pub(crate) enum News<'a> {
    MatchStart(&'a MatchStart),
    Fault(&'a Fault),
    TableMove(&'a TableMove),
    Finish(&'a Finish),
    MatchEnd(&'a MatchEnd),
}

/// Returns if the stream ends well, and otherwise exits.
pub(crate) fn play<B, M: Default, D: Driver<B, M>>(settings: Settings<B, M>, bot: B) {
    let report = |error: Error| {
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
    fn open(settings: Settings<B, M>, bot: B) -> Result<Self, Error> {
        if tokio::runtime::Handle::try_current().is_ok() {
            return Err(Error::InsideRuntime);
        }
        let required = |name| variable(name).ok_or(Error::Unset(name));
        let (address, token) = (required("ARENA_ADDRESS")?, required("ARENA_TOKEN")?);
        crash::show_backtraces();
        let driver = D::new(&settings)?;
        let connection = Connection::open(&address, settings.hello(token))?;
        Ok(Self { bot, settings, driver, connection })
    }

    fn play(&mut self) -> Result<(), Error> {
        let mut tables = None::<Tables<M>>;
        while let Some(Incoming { match_start, batch, match_end, .. }) = self.connection.next()? {
            if let Some(start) = match_start {
                if start.resumed && tables.as_ref().is_some_and(|left| left.seed_hash() == start.seed_hash) {
                    continue;
                }
                let start = MatchStart::new(start);
                self.connection.set_clock(start.decision_time());
                self.tell(News::MatchStart(&start))?;
                tables = Some(Tables::new(start));
            } else if let Some(batch) = batch {
                self.play_batch(&batch, tables.as_ref().ok_or(Error::Unreadable)?)?;
            } else if let Some(v1::MatchEnd { results, faults, hands, chips, notices }) = match_end {
                self.catch_up(faults, results, &tables.take().ok_or(Error::Unreadable)?)?;
                // It is too late to ask for anything.
                self.read_notices(notices)?;
                self.tell(News::MatchEnd(&MatchEnd { hands, chips }))?;
            }
        }
        Ok(())
    }

    fn play_batch(&mut self, batch: &Bytes, tables: &Tables<M>) -> Result<(), Error> {
        let (mut turns, mut results, mut faults, mut notices) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut fields, mut number) = (Fields(batch), 0);
        while let Some(key) = fields.key()? {
            match key {
                (1, BYTES) => turns.push(fields.bytes()?),
                (2, BYTES) if self.settings.on_result.is_some() => {
                    results.push(v1::HandResult::decode(fields.bytes()?)?)
                }
                (3, BYTES) => faults.push(v1::Fault::decode(fields.bytes()?)?),
                (5, BYTES) => notices.push(v1::Notice::decode(fields.bytes()?)?),
                (6, VARINT) => number = fields.varint()?,
                (_, encoding) => fields.skip(encoding)?,
            }
        }
        if tables.is_news(number) {
            self.catch_up(faults, results, tables)?;
            if !notices.is_empty() {
                let requests = self.read_notices(notices)?;
                self.connection.request(requests);
            }
        }
        if turns.is_empty() {
            self.connection.acknowledge();
        }
        self.driver.answer(&mut self.bot, batch, &turns, tables, &self.connection)
    }

    fn catch_up(
        &mut self,
        faults: Vec<v1::Fault>,
        results: Vec<v1::HandResult>,
        tables: &Tables<M>,
    ) -> Result<(), Error> {
        for fault in faults {
            self.tell(News::Fault(&Fault::new(fault)))?;
        }
        let Some(on_result) = self.settings.on_result else { return Ok(()) };
        for result in results {
            let memory = tables.recall(result.table as usize, HandId::of(&result))?;
            let result = HandResult::new(result, memory)?;
            catch(|| self.driver.within(|| on_result(&mut self.bot, &result)))
                .map_err(|panic| panic.during(format_args!("`on_result` for {result}")))?;
        }
        Ok(())
    }

    /// Returns what the bot asks for.
    fn read_notices(&mut self, notices: Vec<v1::Notice>) -> Result<Vec<v1::Request>, Error> {
        let mut requests = Vec::new();
        for notice in notices.into_iter().filter_map(|notice| notice.kind) {
            match notice {
                notice::Kind::TableMove(moved) => self.tell(News::TableMove(&TableMove(moved)))?,
                notice::Kind::Finish(finish) => self.tell(News::Finish(&Finish(finish)))?,
                notice::Kind::RingStatus(status) => {
                    let Some(between_hands) = self.settings.between_hands else { continue };
                    let mut seat = RingSeat::new(status);
                    catch(|| self.driver.within(|| between_hands(&mut self.bot, &mut seat)))
                        .map_err(|panic| panic.during("`between_hands`"))?;
                    requests.append(&mut seat.requests);
                }
            }
        }
        Ok(requests)
    }

    fn tell(&mut self, news: News<'_>) -> Result<(), Error> {
        let hook = match news {
            News::MatchStart(_) => "`on_match_start`",
            News::Fault(_) => "`on_fault`",
            News::TableMove(_) => "`on_table_move`",
            News::Finish(_) => "`on_finish`",
            News::MatchEnd(_) => "`on_match_end`",
        };
        catch(|| self.driver.within(|| self.driver.tell(&mut self.bot, news)))
            .map_err(|panic| panic.during(hook))
    }
}
