//! The record of one hand.

use felt_arena_engine::{Action, Cards, Chips, Event, Hand, Seat, Setup, seat_name};

use super::{FaultAt, MixAt};

/// A recorded hand, read in full.
#[derive(Clone, Debug, PartialEq)]
pub struct HandRecord {
    /// The index of the hand's game if the run plays a mixed game, and otherwise 0.
    pub game: u8,
    /// The table's number, from 0 in a ladder and from 1 in other formats.
    pub table: u32,
    /// Ring games and tournaments are played hand for hand: each table plays one hand, and then all wait for each
    /// other. This counts those rounds of hands, from 1. It is 0 in a ladder.
    pub round_of_hands: u64,
    /// The invocation that dealt this hand from another deck than was planned, or 0. See [`deck_number`].
    pub redealt: u32,
    /// The player in each seat.
    pub players: Vec<u32>,
    pub setup: Setup,
    pub events: Vec<Event>,
    pub payoffs: Vec<Chips>,
    pub faults: Vec<FaultAt>,
    pub mixes: Vec<MixAt>,
    pub notes: Vec<NoteAt>,
    /// A bit for each seat that the referee played for after a forfeit or a restart.
    pub forfeited: u32,
}

/// The [`HandRecord`] of a hand that has just ended, borrowed from its table so that nothing is copied.
pub struct HandRecordRef<'a> {
    pub hand: &'a Hand,
    pub game: u8,
    pub table: u32,
    pub round_of_hands: u64,
    pub redealt: u32,
    pub players: &'a [u32],
    /// The number of turns that all seats had together.
    pub decisions: u32,
    pub faults: &'a [FaultAt],
    pub mixes: &'a [MixAt],
    pub notes: &'a [NoteAt],
    pub forfeited: u32,
}

/// What a bot remarked on one of its decisions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoteAt {
    /// How many of the hand's events came before the decision.
    pub event: usize,
    pub seat: Seat,
    pub text: String,
}

/// One turn of a recorded hand.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    /// The index among the hand's events of what was played.
    pub event: usize,
    pub seat: Seat,
    pub action: Action,
}

/// Returns the number of the deck for a planned deal. That is the deal's own number, unless a remote bot may have
/// seen its deck before the run was stopped. `redealt` is then the invocation that goes on, which has decks of its own.
pub fn deck_number(deal: u64, redealt: u32) -> u64 {
    deal.wrapping_add(u64::from(redealt) << 48)
}

impl From<&HandRecordRef<'_>> for HandRecord {
    fn from(finished: &HandRecordRef) -> Self {
        Self {
            game: finished.game,
            table: finished.table,
            round_of_hands: finished.round_of_hands,
            redealt: finished.redealt,
            players: finished.players.to_vec(),
            setup: finished.hand.setup().clone(),
            events: finished.hand.events().to_vec(),
            payoffs: finished.hand.payoffs().collect(),
            faults: finished.faults.to_vec(),
            mixes: finished.mixes.to_vec(),
            notes: finished.notes.to_vec(),
            forfeited: finished.forfeited,
        }
    }
}

impl HandRecord {
    /// Returns the record of a hand that was played without a referee, with these `players` in its seats.
    pub fn of(hand: &Hand, players: Vec<u32>) -> Self {
        Self::from(&HandRecordRef {
            hand,
            game: 0,
            table: 0,
            round_of_hands: 0,
            redealt: 0,
            players: &players,
            decisions: 0,
            faults: &[],
            mixes: &[],
            notes: &[],
            forfeited: 0,
        })
    }

    /// Returns the [number of the deck](deck_number) that the hand was dealt from.
    pub fn deck_number(&self, planned: u64) -> u64 {
        deck_number(planned, self.redealt)
    }

    /// Returns whether the referee played for a seat, after a forfeit or a restart.
    pub fn has_forfeited(&self, seat: Seat) -> bool {
        self.forfeited >> seat & 1 == 1
    }

    /// Returns what players call a seat of this hand.
    pub fn position(&self, seat: Seat) -> &'static str {
        seat_name(seat, self.players.len(), self.setup.has_blinds())
    }

    /// Returns the first cards that a seat was dealt.
    pub fn first_cards(&self, seat: Seat) -> Cards {
        let dealt = self.events.iter().find_map(|event| match *event {
            Event::Dealt { seat: receiver, cards } if receiver == seat => Some(cards),
            _ => None,
        });
        dealt.unwrap_or_default()
    }

    /// Returns the decisions of all seats, in order. Users count them from 1.
    pub fn decisions(&self) -> impl Iterator<Item = Decision> {
        self.events.iter().enumerate().filter_map(|(event, played)| {
            let (seat, action) = played.action()?;
            Some(Decision { event, seat, action })
        })
    }

    /// Returns the index of the event that a fault, a mixed strategy or a note belongs to. Declarations are recorded
    /// together, so whatever came with any of them carries the index of the first.
    pub fn event_of(&self, events_before: usize, seat: Seat) -> usize {
        let mut declarers = self.events[events_before..]
            .iter()
            .map_while(|event| if let Event::Declare { seat, .. } = event { Some(*seat) } else { None });
        events_before + declarers.position(|declarer| declarer == seat).unwrap_or(0)
    }

    pub fn note_at(&self, event: usize) -> Option<&str> {
        let note = self.notes.iter().find(|note| self.event_of(note.event, note.seat) == event)?;
        Some(&note.text)
    }

    pub fn mix_at(&self, event: usize) -> Option<&MixAt> {
        self.mixes.iter().find(|mix| self.event_of(mix.event, mix.seat) == event)
    }

    pub fn faults_at(&self, event: usize) -> impl Iterator<Item = &FaultAt> {
        self.faults.iter().filter(move |found| self.event_of(found.event, found.seat) == event)
    }
}
