//! The person's bot. It is launched like any other and passes its turns to the page, so the page knows only what the
//! referee has told that seat.

use std::{
    io::{self, BufRead, BufReader, Write},
    os::unix::net::UnixStream,
    path::Path,
};

use felt_arena_sdk::{Action, Bot, Cards, Chips, Declaration, Event, EventKind, HandResult, Settings, Turn};
use serde::{Deserialize, Serialize};

/// A `SeatMessage` is a hand as the person's seat has it. The bot sends one to the page for each turn and result.
#[derive(Serialize, Deserialize)]
pub struct SeatMessage {
    pub hand: u64,
    pub seat: usize,
    pub players: Vec<u32>,
    pub hole: String,
    pub board: String,
    pub history: Vec<PastEvent>,
    pub round: usize,
    pub prompt: Prompt,
}

/// A `PastEvent` is one entry of the history that the referee gives a bot.
#[derive(Serialize, Deserialize)]
pub struct PastEvent {
    pub seat: usize,
    pub round: usize,
    pub action: PastAction,
}

/// A `PastAction` is what a seat did, with the chips or the number of cards.
#[derive(Serialize, Deserialize)]
pub enum PastAction {
    Ante(Chips),
    Blind(Chips),
    Fold,
    Check,
    Call(Chips),
    Raise(Chips),
    Draw(usize),
}

/// A `Prompt` is what the page asks of the person.
#[derive(Serialize, Deserialize)]
pub enum Prompt {
    /// The person must bet. If a raise is allowed, `raise` has its least and its greatest total.
    Bet { to_call: Chips, raise: Option<[Chips; 2]> },
    /// The person may throw up to this many cards.
    Draw { most: usize },
    /// The person must declare high, low or swing.
    Declare,
    /// The hand is over, with this result for each seat.
    Over(Vec<SeatResult>),
}

/// A `SeatResult` is how a hand ended for one seat.
#[derive(Serialize, Deserialize)]
pub struct SeatResult {
    pub payoff: Chips,
    pub shown: String,
    /// The index of the seat's declaration in [`Declaration::ALL`].
    pub declaration: Option<usize>,
}

/// A `PersonChoice` is the page's answer to a [`Prompt`], which it has been checked against.
#[derive(Serialize, Deserialize)]
pub enum PersonChoice {
    Fold,
    CheckOrCall,
    RaiseTo(Chips),
    Discard(String),
    /// The declaration with this index in [`Declaration::ALL`].
    Declare(usize),
}

impl SeatMessage {
    /// Returns the person's payoff, if the hand is over.
    pub fn payoff(&self) -> Option<Chips> {
        if let Prompt::Over(seats) = &self.prompt { Some(seats[self.seat].payoff) } else { None }
    }
}

/// Sends a message as one line of JSON. If the other end has gone, play is about to end, so a failure is ignored.
pub fn send(mut stream: &UnixStream, message: &impl Serialize) {
    let _ = serde_json::to_string(message).map(|line| writeln!(stream, "{line}"));
}

struct PersonBot(BufReader<UnixStream>);

/// Plays at the referee in `ARENA_ADDRESS`, for the page behind this socket.
pub fn sit(socket: &Path) -> io::Result<()> {
    felt_arena_sdk::run(PersonBot(BufReader::new(UnixStream::connect(socket)?)));
    Ok(())
}

fn past_event(event: &Event) -> Option<PastEvent> {
    let action = match event.kind() {
        EventKind::Ante => PastAction::Ante(event.amount()),
        EventKind::Blind => PastAction::Blind(event.amount()),
        EventKind::Fold => PastAction::Fold,
        EventKind::Check => PastAction::Check,
        EventKind::Call => PastAction::Call(event.amount()),
        EventKind::Raise => PastAction::Raise(event.amount()),
        EventKind::Draw => PastAction::Draw(event.amount() as usize),
        _ => return None,
    };
    Some(PastEvent { seat: event.seat(), round: event.round(), action })
}

impl PersonBot {
    fn ask(&mut self, turn: &Turn, prompt: Prompt) -> Option<PersonChoice> {
        let message = SeatMessage {
            hand: turn.hand(),
            seat: turn.seat(),
            players: turn.seats().iter().map(|seat| seat.player() as u32).collect(),
            hole: turn.hole().to_string(),
            board: turn.board().to_string(),
            history: turn.history().iter().filter_map(past_event).collect(),
            round: turn.round(),
            prompt,
        };
        send(self.0.get_ref(), &message);
        serde_json::from_str(&(&mut self.0).lines().next()?.ok()?).ok()
    }

    fn on_result(&mut self, result: &HandResult) {
        let seats = result.seats().iter().map(|seat| SeatResult {
            payoff: seat.payoff(),
            shown: seat.shown().to_string(),
            declaration: Declaration::ALL.iter().position(|&known| Some(known) == seat.declaration()),
        });
        let message = SeatMessage {
            hand: result.hand(),
            seat: result.seat(),
            players: result.seats().iter().map(|seat| seat.player() as u32).collect(),
            hole: result.hole().to_string(),
            board: result.board().to_string(),
            history: result.history().iter().filter_map(past_event).collect(),
            round: result.board().len().saturating_sub(2),
            prompt: Prompt::Over(seats.collect()),
        };
        send(self.0.get_ref(), &message);
    }
}

impl Bot for PersonBot {
    fn act(&mut self, turn: &mut Turn) -> Action {
        let raise = turn.can_raise().then(|| [turn.min_raise_to(), turn.max_raise_to()]);
        match self.ask(turn, Prompt::Bet { to_call: turn.to_call(), raise }) {
            Some(PersonChoice::CheckOrCall) => turn.check_or_call(),
            Some(PersonChoice::RaiseTo(total)) => turn.raise_to(total),
            _ => turn.fold(),
        }
    }

    fn draw(&mut self, turn: &mut Turn) -> Cards {
        match self.ask(turn, Prompt::Draw { most: turn.max_discards() }) {
            Some(PersonChoice::Discard(cards)) => cards.parse().unwrap_or_default(),
            _ => Cards::NONE,
        }
    }

    fn declare(&mut self, turn: &mut Turn) -> Declaration {
        match self.ask(turn, Prompt::Declare) {
            Some(PersonChoice::Declare(index)) => Declaration::ALL[index],
            _ => Declaration::High,
        }
    }

    fn settings(&self) -> Settings<Self> {
        Settings::default().on_result(Self::on_result)
    }
}
