//! A mixed strategy, as the record has it.

use felt_arena_engine::{Action, Declaration, Seat};

use super::{
    Damaged,
    bytes::{ByteReader, ByteWriter},
};

/// One action of a mixed strategy, with its probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MixChoice {
    pub action: Action,
    pub probability: f64,
}

/// A decision that a bot answered with a mixed strategy.
#[derive(Clone, Debug, PartialEq)]
pub struct MixAt {
    /// How many of the hand's events came before the decision.
    pub event: usize,
    pub seat: Seat,
    pub choices: Vec<MixChoice>,
    /// The index of the choice that was played.
    pub picked: usize,
}

impl MixAt {
    pub(super) fn write(&self, out: &mut ByteWriter) {
        out.number(self.event as u64)
            .byte(self.seat as u8)
            .byte(self.choices.len() as u8)
            .byte(self.picked as u8);
        for MixChoice { action, probability } in &self.choices {
            match *action {
                Action::Fold => out.byte(0),
                Action::CheckOrCall => out.byte(1),
                Action::RaiseTo(to) => out.byte(2).chips(to),
                Action::Discard(cards) => out.byte(3).cards(&cards),
                Action::Declare(declaration) => out.byte(4).byte(declaration as u8),
            };
            out.0.extend(probability.to_le_bytes());
        }
    }

    pub(super) fn read(from: &mut ByteReader, events: usize, seats: usize) -> Result<Self, Damaged> {
        let event = from.below(events)?;
        let seat = from.below(seats)?;
        let count = from.byte()?.into();
        let picked = from.below(count)?;
        let choice = |_| {
            let action = match from.byte()? {
                0 => Action::Fold,
                1 => Action::CheckOrCall,
                2 => Action::RaiseTo(from.chips()?),
                3 => Action::Discard(from.cards()?),
                4 => Action::Declare(Declaration::ALL[from.below(Declaration::ALL.len())?]),
                _ => return Err(Damaged),
            };
            let (bytes, rest) = from.0.split_first_chunk().ok_or(Damaged)?;
            from.0 = rest;
            let probability = f64::from_le_bytes(*bytes);
            (0.0..=1.0).contains(&probability).then_some(MixChoice { action, probability }).ok_or(Damaged)
        };
        Ok(Self { event, seat, choices: (0..count).map(choice).collect::<Result<_, _>>()?, picked })
    }
}
