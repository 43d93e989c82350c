//! Solves a game one iteration at a time, and keeps its progress in a checkpoint.

use std::io::{self, BufRead, Read, Write};

use crate::{
    FileError, SmallGame, Strategy, Table, TableError,
    file::{self, Header},
    holdem::SampledCfr,
    small::DiscountedCfr,
    strategy::Probabilities,
};

const CHECKPOINT: &str = "checkpoint";
/// A checkpoint is large and is written often, so it gets the quickest level.
const COMPRESSION: i32 = -5;

/// A `Solver` gives the same strategy for the same table, seed and number of iterations, on any number of threads.
pub struct Solver {
    table: Table,
    header: Header,
    method: Method,
}

enum Method {
    Small(DiscountedCfr),
    Holdem(SampledCfr),
}

/// A `Convergence` says how far the strategy is from its goal, in chips a hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Convergence {
    /// A best response wins exactly this.
    Exploitability(f64),
    /// The sum of the buckets' regrets, which falls towards 0. It says nothing of what the buckets leave out.
    Regret(f64),
}

impl Solver {
    /// Returns a solver that has played no iteration. The seed picks the cards that are sampled in hold'em.
    pub fn new(table: Table, seed: &str) -> Result<Self, TableError> {
        let method = if table.is_holdem() {
            Method::Holdem(SampledCfr::new(&table, seed)?)
        } else {
            Method::Small(DiscountedCfr::new(SmallGame::new(&table)?))
        };
        Ok(Self { header: Header::new(&table, seed, 0), table, method })
    }

    pub fn iterations(&self) -> u64 {
        self.header.iterations
    }

    pub fn iterate(&mut self) {
        self.header.iterations += 1;
        match &mut self.method {
            Method::Small(cfr) => cfr.iterate(self.header.iterations),
            Method::Holdem(cfr) => cfr.iterate(self.header.iterations),
        }
    }

    /// Measures how far the strategy is from its goal, which takes about as long as ten iterations.
    pub fn convergence(&mut self) -> Convergence {
        match &mut self.method {
            Method::Small(cfr) => Convergence::Exploitability(cfr.exploitability()),
            Method::Holdem(cfr) => {
                Convergence::Regret(cfr.regret(self.header.iterations) * self.table.setup().min_bet as f64)
            }
        }
    }

    /// Returns the average strategy of the iterations.
    pub fn strategy(self) -> Strategy {
        let probabilities = match self.method {
            Method::Small(cfr) => {
                let strategy = cfr.average_strategy();
                Probabilities::Small(cfr.game, strategy)
            }
            Method::Holdem(mut cfr) => Probabilities::Holdem(cfr.average_strategy(&self.table)),
        };
        Strategy { header: self.header, table: self.table, probabilities, self_play: Default::default() }
    }

    pub fn write_checkpoint(&mut self, out: impl Write) -> io::Result<()> {
        let bytes =
            |numbers: &mut [f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
        file::write(out, CHECKPOINT, COMPRESSION, &self.header, self.method.numbers().into_iter().map(bytes))
    }

    /// Goes on from a checkpoint of the same table and seed.
    pub fn resume(mut self, input: impl BufRead) -> Result<Self, FileError> {
        let (header, mut stored) = file::read(input, CHECKPOINT)?;
        self.header.iterations = header.iterations;
        if header != self.header {
            return Err(FileError::OtherWork(header.name));
        }
        for numbers in self.method.numbers() {
            let mut bytes = vec![[0; 4]; numbers.len()];
            stored.read_exact(bytes.as_flattened_mut())?;
            numbers.iter_mut().zip(bytes).for_each(|(number, bytes)| *number = f32::from_le_bytes(bytes));
        }
        file::finish(stored).map(|()| self)
    }
}

impl Method {
    fn numbers(&mut self) -> Vec<&mut [f32]> {
        match self {
            Self::Small(cfr) => cfr.numbers(),
            Self::Holdem(cfr) => cfr.numbers(),
        }
    }
}
