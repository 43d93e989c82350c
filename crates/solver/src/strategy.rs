//! A solved strategy, and its file.

use std::{
    convert::Infallible,
    io::{self, BufRead, Read, Write},
};

use felt_arena_engine::{Cards, Hand};

use crate::{
    FileError, Mix, Opponent, SmallGame, Table,
    file::{self, Header},
    holdem::HoldemStrategy,
    public_hand::Decision,
};

const KIND: &str = "strategy";
const COMPRESSION: i32 = 19;

/// A `Strategy` has a mix for every turn of both seats.
pub struct Strategy {
    pub(crate) header: Header,
    pub(crate) table: Table,
    pub(crate) probabilities: Probabilities,
}

pub(crate) enum Probabilities {
    Small(SmallGame, Vec<f64>),
    Holdem(HoldemStrategy),
}

impl Strategy {
    pub fn read(input: impl BufRead) -> Result<Self, FileError> {
        let (header, mut numbers) = file::read(input, KIND)?;
        let table = header.table()?;
        let probabilities = if table.is_holdem() {
            let mut strategy = HoldemStrategy::new(&table).map_err(|_| FileError::Damaged)?;
            strategy.bytes().into_iter().try_for_each(|rows| numbers.read_exact(rows))?;
            Probabilities::Holdem(strategy)
        } else {
            let game = SmallGame::new(&table).map_err(|_| FileError::Damaged)?;
            let mut bytes = vec![[0; 8]; game.places()];
            numbers.read_exact(bytes.as_flattened_mut())?;
            let strategy: Vec<f64> = bytes.into_iter().map(f64::from_le_bytes).collect();
            if !strategy.iter().all(|share| (0.0..=1.0).contains(share)) {
                return Err(FileError::Damaged);
            }
            Probabilities::Small(game, strategy)
        };
        file::finish(numbers)?;
        Ok(Self { header, table, probabilities })
    }

    pub fn write(mut self, out: impl Write) -> io::Result<()> {
        match &mut self.probabilities {
            Probabilities::Small(_, strategy) => file::write(
                out,
                KIND,
                COMPRESSION,
                &self.header,
                strategy.iter().map(|share| share.to_le_bytes()),
            ),
            Probabilities::Holdem(strategy) => {
                file::write(out, KIND, COMPRESSION, &self.header, strategy.bytes())
            }
        }
    }

    /// Returns what a file was solved for, without reading its numbers.
    pub fn table_in(input: impl BufRead) -> Result<Table, FileError> {
        file::read(input, KIND)?.0.table()
    }

    /// Returns what it was solved for.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Returns what the seat to act does with these hole cards, at a table that [is alike](Table::is_like).
    pub fn mix(&self, hand: &Hand, hole: Cards) -> Option<Mix> {
        self.mix_of_each(hand, &[hole]).pop()
    }

    /// Does what [`mix`](Self::mix) does for many holdings, which share most of the work.
    pub fn mix_of_each(&self, hand: &Hand, holes: &[Cards]) -> Vec<Mix> {
        let Some(decision) = Decision::of(hand) else { return Vec::new() };
        match &self.probabilities {
            Probabilities::Small(game, strategy) => {
                holes.iter().map(|&hole| game.mix(strategy, hand, &decision, hole)).collect()
            }
            Probabilities::Holdem(strategy) => strategy.mixes(hand, &decision, holes),
        }
    }
}

impl Opponent for &Strategy {
    type Error = Infallible;

    fn mixes(&mut self, hand: &Hand, holes: &[Cards]) -> Result<Vec<Mix>, Infallible> {
        Ok(self.mix_of_each(hand, holes))
    }
}
