//! Drives a [`Bot`].

use std::{io, mem};

use felt_arena_proto::v1;
use prost::bytes::Bytes;

use super::{Driver, Hooks, MatchState};
use crate::{
    Bot, Settings, Turn,
    action::{Answer, TurnUp, turn_up_mix},
    connection::Connection,
    crash::catch,
    error::RunError,
    view::TurnKind,
};

/// `Sequential` calls the bot on the thread that called `run`, with one turn or one batch at a time.
pub(crate) struct Sequential {
    batches: bool,
}

impl<B: Bot<M>, M: Default> Driver<B, M> for Sequential {
    const HOOKS: Hooks<B> = Hooks {
        on_match_start: B::on_match_start,
        on_fault: B::on_fault,
        on_table_move: B::on_table_move,
        on_finish: B::on_finish,
        on_match_end: B::on_match_end,
    };

    fn new(settings: &Settings<B, M>) -> io::Result<Self> {
        Ok(Self { batches: settings.max_batch > 1 })
    }

    fn answer(
        &self,
        bot: &mut B,
        batch: &Bytes,
        turns: &[&[u8]],
        state: &MatchState<M>,
        connection: &Connection,
    ) -> Result<(), RunError> {
        let mut turn = state.blank_turn(batch);
        let mut bets = Vec::new();
        for message in turns {
            state.open(&mut turn, message)?;
            if self.batches && turn.decoded.kind == TurnKind::Bet {
                bets.push(mem::replace(&mut turn, state.blank_turn(batch)));
                if bets.len() == state.max_batch() {
                    answer_together(bot, &mut bets, state, connection)?;
                }
                continue;
            }
            let answer = catch(|| answer_one(bot, &mut turn));
            connection.reply(turn.reply(answer.map_err(|panic| panic.during(turn.summary()))?));
            state.close(&mut turn);
        }
        if bets.is_empty() { Ok(()) } else { answer_together(bot, &mut bets, state, connection) }
    }
}

/// Calls the method of the bot that answers this kind of turn.
#[inline]
pub(crate) fn answer_one<M>(bot: &mut impl Bot<M>, turn: &mut Turn<M>) -> v1::Reply {
    match turn.decoded.kind {
        TurnKind::Bet => bot.act(turn).encoded(),
        TurnKind::Draw => match bot.draw_mix(turn) {
            mix if mix.is_empty() => bot.draw(turn).encoded(),
            mix => mix.encoded(),
        },
        TurnKind::Declare => match bot.declare_mix(turn) {
            mix if mix.is_empty() => bot.declare(turn).encoded(),
            mix => mix.encoded(),
        },
        TurnKind::Discard => match bot.discard_mix(turn) {
            mix if mix.is_empty() => bot.discard(turn).encoded(),
            mix => mix.encoded(),
        },
        TurnKind::TurnUp => match bot.turn_up_mix(turn) {
            mix if mix.is_empty() => TurnUp(bot.turn_up(turn)).encoded(),
            mix => turn_up_mix(mix),
        },
        TurnKind::Unknown => v1::Reply::default(),
    }
}

fn answer_together<M: Default>(
    bot: &mut impl Bot<M>,
    turns: &mut Vec<Turn<M>>,
    state: &MatchState<M>,
    connection: &Connection,
) -> Result<(), RunError> {
    let actions = catch(|| {
        let actions = bot.act_batch(turns);
        assert!(actions.len() == turns.len(), "{} actions for {} turns", actions.len(), turns.len());
        actions
    });
    let actions = actions.map_err(|panic| {
        let hands: Vec<String> = turns.iter().map(|turn| turn.decoded.hand.to_string()).collect();
        panic.during(format_args!(
            "`act_batch` for hands {}; the first is {}",
            hands.join(", "),
            turns[0].summary()
        ))
    })?;
    for (mut turn, action) in turns.drain(..).zip(actions) {
        connection.reply(turn.reply(action.encoded()));
        state.close(&mut turn);
    }
    Ok(())
}
