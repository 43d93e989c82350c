//! Drives an [`AsyncBot`].

use std::{io, panic::AssertUnwindSafe};

use felt_arena_proto::v1;
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use prost::bytes::Bytes;
use tokio::runtime::{self, Runtime};

use super::{Driver, News, Tables};
use crate::{
    AsyncBot, Settings, action::Answer, connection::Connection, crash::Panic, error::Error, view::Due,
};

/// The bot's runtime is not the connection's, so replies go out even if a turn blocks the thread.
pub(crate) struct Concurrent(Runtime);

impl<B: AsyncBot<M>, M: Default> Driver<B, M> for Concurrent {
    fn new(_: &Settings<B, M>) -> io::Result<Self> {
        // A worker keeps the tasks that the bot spawns, such as an HTTP client's, running between batches.
        runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().map(Self)
    }

    fn tell(&self, bot: &mut B, news: News<'_>) {
        match news {
            News::MatchStart(start) => bot.on_match_start(start),
            News::Fault(fault) => bot.on_fault(fault),
            News::TableMove(moved) => bot.on_table_move(moved),
            News::Finish(finish) => bot.on_finish(finish),
            News::MatchEnd(end) => bot.on_match_end(end),
        }
    }

    fn answer(
        &self,
        bot: &mut B,
        batch: &Bytes,
        turns: &[&[u8]],
        tables: &Tables<M>,
        connection: &Connection,
    ) -> Result<(), Error> {
        let bot = &*bot;
        let answer_one = |message| async move {
            let mut turn = tables.blank_turn(batch);
            tables.open(&mut turn, message)?;
            let thinking = AssertUnwindSafe(async {
                match turn.spot.due {
                    Due::Bet => bot.act(&mut turn).await.encoded(),
                    Due::Draw => match bot.draw_mix(&mut turn).await {
                        mix if mix.is_empty() => bot.draw(&mut turn).await.encoded(),
                        mix => mix.encoded(),
                    },
                    Due::Declare => match bot.declare_mix(&mut turn).await {
                        mix if mix.is_empty() => bot.declare(&mut turn).await.encoded(),
                        mix => mix.encoded(),
                    },
                    Due::Unknown => v1::Reply::default(),
                }
            });
            let answer = thinking.catch_unwind().await;
            connection.reply(turn.reply(answer.map_err(|panic| Panic(panic).during(&turn))?));
            tables.close(&mut turn);
            Ok(())
        };
        self.0.block_on(
            stream::iter(turns.iter().copied())
                .map(Ok)
                .try_for_each_concurrent(tables.max_batch(), answer_one),
        )
    }

    /// Hooks may spawn tasks too.
    fn within<T>(&self, call: impl FnOnce() -> T) -> T {
        let _runtime = self.0.enter();
        call()
    }
}
