//! The person's bot. It is launched like any other and passes its turns to the page, so the page knows only what the
//! referee has told that seat.

use std::{
    io::{self, BufRead, BufReader, Write},
    os::unix::net::UnixStream,
    path::Path,
};

use felt_arena_sdk::{
    Action, Bot, Card, Cards, Chips, Declaration, Destination, Event, EventKind, HandResult, MatchStart,
    Rules, Settings, Turn,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A `SeatMessage` is a hand as the person's seat has it. The bot sends one to the page for each turn and result.
#[derive(Serialize, Deserialize)]
pub struct SeatMessage {
    pub hand: u64,
    /// The index of the hand's game in a mix, and otherwise 0.
    pub game: usize,
    pub seat: usize,
    pub players: Vec<u32>,
    pub hole: String,
    pub board: String,
    /// Each seat's up-cards, and the cards that each has discarded in view.
    pub up_cards: Vec<String>,
    pub shown_discards: Vec<String>,
    pub history: Vec<PastEvent>,
    /// The cards that the person threw and got in each draw so far.
    pub draws: Vec<[String; 2]>,
    pub prompt: Prompt,
}

/// A `PastEvent` is one decision in the history that the referee gives a bot.
#[derive(Serialize, Deserialize)]
pub struct PastEvent {
    pub seat: usize,
    pub action: PastAction,
}

/// A `PastAction` is what a seat did.
#[derive(Serialize, Deserialize)]
pub enum PastAction {
    Fold,
    CheckOrCall,
    RaiseTo(Chips),
    /// The seat drew, discarded or turned up this many cards.
    Choose(usize),
    /// The declaration with this index in [`Declaration::ALL`].
    Declare(usize),
}

/// A `Prompt` is what the page asks of the person.
#[derive(Serialize, Deserialize)]
pub enum Prompt {
    /// The person must bet. If a raise is allowed, `raise` has its least and its greatest total.
    Bet { to_call: Chips, raise: Option<[Chips; 2]> },
    /// The person may throw up to this many cards.
    Draw { most: usize },
    /// The person must choose exactly this many cards.
    Choose { cards: usize, purpose: Purpose },
    /// The person must declare high, low or swing.
    Declare,
    /// The hand is over, with this result for each seat.
    Over(Vec<SeatResult>),
}

/// A `Purpose` is what happens to the cards of a [`Prompt::Choose`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Purpose {
    Discard,
    DiscardInView,
    MoveToBoard,
    TurnUp,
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
    Cards(String),
    /// The declaration with this index in [`Declaration::ALL`].
    Declare(usize),
}

impl PersonChoice {
    /// Returns how a bet, a call or a fold stands in the history.
    pub fn as_past_action(&self) -> Option<PastAction> {
        match *self {
            Self::Fold => Some(PastAction::Fold),
            Self::CheckOrCall => Some(PastAction::CheckOrCall),
            Self::RaiseTo(total) => Some(PastAction::RaiseTo(total)),
            Self::Cards(_) | Self::Declare(_) => None,
        }
    }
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

struct PersonBot {
    page: BufReader<UnixStream>,
    /// The games of a mix.
    mix: Vec<Rules>,
    /// The referee tells a seat only the cards that it holds now, so its draws in this hand are kept here.
    draws: Vec<[String; 2]>,
    /// The cards that were held before a draw whose new cards are not known yet.
    held_before_draw: Option<Cards>,
}

/// Plays at the referee in `ARENA_ADDRESS`, for the page behind this socket.
pub fn sit(socket: &Path) -> io::Result<()> {
    felt_arena_sdk::run(PersonBot {
        page: BufReader::new(UnixStream::connect(socket)?),
        mix: Vec::new(),
        draws: Vec::new(),
        held_before_draw: None,
    });
    Ok(())
}

fn index_of(declaration: Option<Declaration>) -> Option<usize> {
    Declaration::ALL.iter().position(|&known| Some(known) == declaration)
}

/// Forced bets follow from the rules, so they give `None`.
fn past_event(event: &Event) -> Option<PastEvent> {
    let action = match event.kind() {
        EventKind::Fold => PastAction::Fold,
        EventKind::Check | EventKind::Call => PastAction::CheckOrCall,
        EventKind::Raise => PastAction::RaiseTo(event.amount()),
        EventKind::Draw | EventKind::Discard | EventKind::TurnUp => {
            PastAction::Choose(event.amount() as usize)
        }
        EventKind::Declare => PastAction::Declare(index_of(event.declaration())?),
        _ => return None,
    };
    Some(PastEvent { seat: event.seat(), action })
}

fn spelled(cards: &[Card]) -> String {
    cards.iter().map(Card::to_string).collect()
}

impl PersonBot {
    fn game_index(&self, rules: &Rules) -> usize {
        self.mix.iter().position(|game| game == rules).unwrap_or(0)
    }

    /// Returns the draws so far, now that the seat holds these cards.
    fn draws_up_to(&mut self, hole: &[Card]) -> Vec<[String; 2]> {
        if let Some(before) = self.held_before_draw.take() {
            let only_in =
                |one: &[Card], other: &[Card]| one.iter().filter(|card| !other.contains(card)).join(" ");
            self.draws.push([only_in(&before, hole), only_in(hole, &before)]);
        }
        self.draws.clone()
    }

    /// Asks for cards. If the page has gone, it takes the first that the rules allow.
    fn ask_for_cards(&mut self, turn: &Turn, prompt: Prompt) -> Cards {
        match self.ask(turn, prompt) {
            Some(PersonChoice::Cards(cards)) => cards.parse().unwrap_or_default(),
            _ => turn.down_cards().iter().copied().take(turn.cards_to_choose()).collect(),
        }
    }

    fn ask(&mut self, turn: &Turn, prompt: Prompt) -> Option<PersonChoice> {
        let seats = 0..turn.seats().len();
        let message = SeatMessage {
            hand: turn.hand(),
            game: self.game_index(turn.rules()),
            seat: turn.seat(),
            players: turn.seats().iter().map(|seat| seat.player() as u32).collect(),
            hole: turn.hole().to_string(),
            board: turn.board().to_string(),
            up_cards: seats.clone().map(|seat| spelled(&turn.up_cards(seat))).collect(),
            shown_discards: seats.map(|seat| spelled(turn.shown_discards(seat))).collect(),
            history: turn.history().iter().filter_map(past_event).collect(),
            draws: self.draws_up_to(turn.hole()),
            prompt,
        };
        send(self.page.get_ref(), &message);
        serde_json::from_str(&(&mut self.page).lines().next()?.ok()?).ok()
    }

    fn on_result(&mut self, result: &HandResult) {
        let seats = result.seats().iter().map(|seat| SeatResult {
            payoff: seat.payoff(),
            shown: seat.shown().to_string(),
            declaration: index_of(seat.declaration()),
        });
        let message = SeatMessage {
            hand: result.hand(),
            game: self.game_index(result.rules()),
            seat: result.seat(),
            players: result.seats().iter().map(|seat| seat.player() as u32).collect(),
            hole: result.hole().to_string(),
            board: result.board().to_string(),
            up_cards: (0..seats.len()).map(|seat| spelled(&result.up_cards(seat))).collect(),
            shown_discards: (0..seats.len()).map(|seat| spelled(result.shown_discards(seat))).collect(),
            history: result.history().iter().filter_map(past_event).collect(),
            draws: self.draws_up_to(result.hole()),
            prompt: Prompt::Over(seats.collect()),
        };
        self.draws.clear();
        send(self.page.get_ref(), &message);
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
        let thrown = self.ask_for_cards(turn, Prompt::Draw { most: turn.max_discards() });
        self.held_before_draw = Some(turn.hole().iter().copied().collect());
        thrown
    }

    fn discard(&mut self, turn: &mut Turn) -> Cards {
        let purpose = match turn.discard_to() {
            Some(Destination::View) => Purpose::DiscardInView,
            Some(Destination::Board) => Purpose::MoveToBoard,
            Some(Destination::Muck) | None => Purpose::Discard,
        };
        self.ask_for_cards(turn, Prompt::Choose { cards: turn.cards_to_choose(), purpose })
    }

    fn turn_up(&mut self, turn: &mut Turn) -> Cards {
        self.ask_for_cards(turn, Prompt::Choose { cards: turn.cards_to_choose(), purpose: Purpose::TurnUp })
    }

    fn declare(&mut self, turn: &mut Turn) -> Declaration {
        match self.ask(turn, Prompt::Declare) {
            Some(PersonChoice::Declare(index)) => Declaration::ALL[index],
            _ => Declaration::High,
        }
    }

    fn on_match_start(&mut self, start: &MatchStart) {
        self.mix = start.rules().mix().to_vec();
    }

    fn settings(&self) -> Settings<Self> {
        Settings::default().on_result(Self::on_result)
    }
}
