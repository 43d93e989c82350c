//! Drives a [`Bot`].

use std::{io, mem};

use felt_arena_proto::v1;
use prost::bytes::Bytes;

use super::{Driver, News, Tables};
use crate::{
    Bot, Settings, Turn, action::Answer, connection::Connection, crash::catch, error::Error, view::Due,
};

pub(crate) struct Sequential {
    batches: bool,
}

impl<B: Bot<M>, M: Default> Driver<B, M> for Sequential {
    fn new(settings: &Settings<B, M>) -> io::Result<Self> {
        Ok(Self { batches: settings.max_batch > 1 })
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
        let (mut turn, mut bets) = (tables.blank_turn(batch), Vec::new());
        for message in turns {
            tables.open(&mut turn, message)?;
            if self.batches && turn.spot.due == Due::Bet {
                bets.push(mem::replace(&mut turn, tables.blank_turn(batch)));
                if bets.len() == tables.max_batch() {
                    answer_together(bot, &mut bets, tables, connection)?;
                }
                continue;
            }
            let answer = catch(|| match turn.spot.due {
                Due::Bet => bot.act(&mut turn).encoded(),
                Due::Draw => match bot.draw_mix(&mut turn) {
                    mix if mix.is_empty() => bot.draw(&mut turn).encoded(),
                    mix => mix.encoded(),
                },
                Due::Declare => match bot.declare_mix(&mut turn) {
                    mix if mix.is_empty() => bot.declare(&mut turn).encoded(),
                    mix => mix.encoded(),
                },
                Due::Unknown => v1::Reply::default(),
            });
            connection.reply(turn.reply(answer.map_err(|panic| panic.during(&turn))?));
            tables.close(&mut turn);
        }
        if bets.is_empty() { Ok(()) } else { answer_together(bot, &mut bets, tables, connection) }
    }
}

fn answer_together<M: Default>(
    bot: &mut impl Bot<M>,
    turns: &mut Vec<Turn<M>>,
    tables: &Tables<M>,
    connection: &Connection,
) -> Result<(), Error> {
    let actions = catch(|| {
        let actions = bot.act_batch(turns);
        assert!(actions.len() == turns.len(), "{} actions for {} turns", actions.len(), turns.len());
        actions
    });
    let actions = actions.map_err(|panic| {
        let hands: Vec<String> = turns.iter().map(|turn| turn.spot.hand.to_string()).collect();
        panic.during(format_args!("`act_batch` for hands {}; the first is {}", hands.join(", "), turns[0]))
    })?;
    for (mut turn, action) in turns.drain(..).zip(actions) {
        connection.reply(turn.reply(action.encoded()));
        tables.close(&mut turn);
    }
    Ok(())
}
