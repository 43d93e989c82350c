//! Drives an [`AsyncBot`].

use std::{io, panic::AssertUnwindSafe};

use felt_arena_proto::v1;
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use prost::bytes::Bytes;
use tokio::runtime::{self, Runtime};

use super::{Driver, Hooks, MatchState};
use crate::{
    AsyncBot, Settings,
    action::{Answer, TurnUp, turn_up_mix},
    connection::Connection,
    crash::Panic,
    error::RunError,
    view::TurnKind,
};

/// `Concurrent` runs the bot in a runtime apart from the connection's, so replies go out even if a turn blocks the
/// thread.
pub(crate) struct Concurrent(Runtime);

impl<B: AsyncBot<M>, M: Default> Driver<B, M> for Concurrent {
    const HOOKS: Hooks<B> = Hooks {
        on_match_start: B::on_match_start,
        on_fault: B::on_fault,
        on_table_move: B::on_table_move,
        on_finish: B::on_finish,
        on_match_end: B::on_match_end,
    };

    fn new(_: &Settings<B, M>) -> io::Result<Self> {
        // A worker keeps the tasks that the bot spawns, such as an HTTP client's, running between batches.
        runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().map(Self)
    }

    fn answer(
        &self,
        bot: &mut B,
        batch: &Bytes,
        turns: &[&[u8]],
        state: &MatchState<M>,
        connection: &Connection,
    ) -> Result<(), RunError> {
        let bot = &*bot;
        let answer_one = |message| async move {
            let mut turn = state.blank_turn(batch);
            state.open(&mut turn, message)?;
            let thinking = AssertUnwindSafe(async {
                match turn.decoded.kind {
                    TurnKind::Bet => bot.act(&mut turn).await.encoded(),
                    TurnKind::Draw => match bot.draw_mix(&mut turn).await {
                        mix if mix.is_empty() => bot.draw(&mut turn).await.encoded(),
                        mix => mix.encoded(),
                    },
                    TurnKind::Declare => match bot.declare_mix(&mut turn).await {
                        mix if mix.is_empty() => bot.declare(&mut turn).await.encoded(),
                        mix => mix.encoded(),
                    },
                    TurnKind::Discard => match bot.discard_mix(&mut turn).await {
                        mix if mix.is_empty() => bot.discard(&mut turn).await.encoded(),
                        mix => mix.encoded(),
                    },
                    TurnKind::TurnUp => match bot.turn_up_mix(&mut turn).await {
                        mix if mix.is_empty() => TurnUp(bot.turn_up(&mut turn).await).encoded(),
                        mix => turn_up_mix(mix),
                    },
                    TurnKind::Unknown => v1::Reply::default(),
                }
            });
            let answer = thinking.catch_unwind().await;
            connection.reply(turn.reply(answer.map_err(|panic| Panic(panic).during(turn.summary()))?));
            state.close(&mut turn);
            Ok(())
        };
        self.0.block_on(
            stream::iter(turns.iter().copied())
                .map(Ok)
                .try_for_each_concurrent(state.max_batch(), answer_one),
        )
    }

    /// Enters the bot's runtime, because hooks may spawn tasks too.
    fn in_runtime<T>(&self, call: impl FnOnce() -> T) -> T {
        let _runtime = self.0.enter();
        call()
    }
}
