//! The person's bot. It is launched like any other, and passes its turns to the page, which so knows only what
//! the referee has told that seat.

use std::{
    io::{self, BufRead, BufReader, Write},
    os::unix::net::UnixStream,
    path::Path,
};

use felt_arena_sdk::{Action, Bot, Cards, Chips, Declaration, Event, EventKind, HandResult, Settings, Turn};
use serde::{Deserialize, Serialize};

/// A hand, as the person's seat has it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sight {
    pub hand: u64,
    pub seat: usize,
    pub players: Vec<u32>,
    pub hole: String,
    pub board: String,
    /// Each with its seat and its round.
    pub history: Vec<(usize, usize, Deed)>,
    pub round: usize,
    pub due: Due,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Deed {
    Ante(Chips),
    Blind(Chips),
    Fold,
    Check,
    Call(Chips),
    Raise(Chips),
    Draw(usize),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Due {
    /// `raise` has the least and the most, if there may be one.
    Bet {
        to_call: Chips,
        raise: Option<[Chips; 2]>,
    },
    Draw {
        most: usize,
    },
    Declare,
    /// Nothing: the hand is over. Each seat has its payoff, what it showed, and its place in [`Declaration::ALL`].
    Over(Vec<(Chips, String, Option<usize>)>),
}

/// It has been checked against the [`Due`].
#[derive(Serialize, Deserialize)]
pub(super) enum Choice {
    Fold,
    CheckOrCall,
    RaiseTo(Chips),
    Discard(String),
    Declare(usize),
}

struct Person(BufReader<UnixStream>);

/// Plays at the referee in `ARENA_ADDRESS`, for the page behind this socket.
pub fn sit(socket: &Path) -> io::Result<()> {
    felt_arena_sdk::run(Person(BufReader::new(UnixStream::connect(socket)?)));
    Ok(())
}

fn history(events: &[Event]) -> Vec<(usize, usize, Deed)> {
    let deed = |event: &Event| match event.kind() {
        EventKind::Ante => Some(Deed::Ante(event.amount())),
        EventKind::Blind => Some(Deed::Blind(event.amount())),
        EventKind::Fold => Some(Deed::Fold),
        EventKind::Check => Some(Deed::Check),
        EventKind::Call => Some(Deed::Call(event.amount())),
        EventKind::Raise => Some(Deed::Raise(event.amount())),
        EventKind::Draw => Some(Deed::Draw(event.amount() as usize)),
        _ => None,
    };
    events.iter().filter_map(|event| Some((event.seat(), event.round(), deed(event)?))).collect()
}

impl Person {
    /// If the page has gone, so has the referee, and there is nothing to do about it.
    fn tell(&mut self, sight: &Sight) {
        let _ = writeln!(self.0.get_mut(), "{}", serde_json::json!(sight));
    }

    fn ask(&mut self, turn: &Turn, due: Due) -> Option<Choice> {
        self.tell(&Sight {
            hand: turn.hand(),
            seat: turn.seat(),
            players: turn.seats().iter().map(|seat| seat.player() as u32).collect(),
            hole: turn.hole().to_string(),
            board: turn.board().to_string(),
            history: history(turn.history()),
            round: turn.round(),
            due,
        });
        serde_json::from_str(&(&mut self.0).lines().next()?.ok()?).ok()
    }

    fn on_result(&mut self, result: &HandResult) {
        let seats = result.seats().iter();
        let declared = |declaration| Declaration::ALL.iter().position(|&known| Some(known) == declaration);
        self.tell(&Sight {
            hand: result.hand(),
            seat: result.seat(),
            players: seats.clone().map(|seat| seat.player() as u32).collect(),
            hole: result.hole().to_string(),
            board: result.board().to_string(),
            history: history(result.history()),
            round: result.board().len().saturating_sub(2),
            due: Due::Over(
                seats
                    .map(|seat| (seat.payoff(), seat.shown().to_string(), declared(seat.declaration())))
                    .collect(),
            ),
        });
    }
}

impl Bot for Person {
    fn act(&mut self, turn: &mut Turn) -> Action {
        let raise = turn.can_raise().then(|| [turn.min_raise_to(), turn.max_raise_to()]);
        match self.ask(turn, Due::Bet { to_call: turn.to_call(), raise }) {
            Some(Choice::CheckOrCall) => turn.check_or_call(),
            Some(Choice::RaiseTo(total)) => turn.raise_to(total),
            _ => turn.fold(),
        }
    }

    fn draw(&mut self, turn: &mut Turn) -> Cards {
        match self.ask(turn, Due::Draw { most: turn.max_discards() }) {
            Some(Choice::Discard(cards)) => cards.parse().unwrap_or_default(),
            _ => Cards::NONE,
        }
    }

    fn declare(&mut self, turn: &mut Turn) -> Declaration {
        match self.ask(turn, Due::Declare) {
            Some(Choice::Declare(nth)) => Declaration::ALL[nth],
            _ => Declaration::High,
        }
    }

    fn settings(&self) -> Settings<Self> {
        Settings::default().on_result(Self::on_result)
    }
}
