//! A solved strategy, and its file.

use std::{
    convert::Infallible,
    io::{self, BufRead, Read, Write},
    sync::OnceLock,
};

use felt_arena_engine::{Cards, Event, Hand, Seat, Setup};

use crate::{
    FileError, HandLuck, HoleBuckets, MixedAction, Opponent, RangeMix, SmallGame, Table,
    file::{self, Header},
    holdem::HoldemStrategy,
    public_hand::Decision,
    small::SelfPlay,
};

const KIND: &str = "strategy";
const COMPRESSION: i32 = 19;

/// A `Strategy` has a mix for every turn of both seats.
pub struct Strategy {
    pub(crate) header: Header,
    pub(crate) table: Table,
    pub(crate) probabilities: Probabilities,
    /// The values of a small game, which are worked out when first needed.
    pub(crate) self_play: OnceLock<SelfPlay>,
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
        Ok(Self { header, table, probabilities, self_play: OnceLock::new() })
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
    pub fn mix(&self, hand: &Hand, hole: Cards) -> Option<MixedAction> {
        self.mixes_for(hand, &[hole]).pop()
    }

    /// Does what [`mix`](Self::mix) does for many holdings, which share most of the work.
    pub fn mixes_for(&self, hand: &Hand, holes: &[Cards]) -> Vec<MixedAction> {
        let Some(decision) = Decision::of(hand) else { return Vec::new() };
        match &self.probabilities {
            Probabilities::Small(game, strategy) => {
                holes.iter().map(|&hole| game.mix(strategy, hand, &decision, hole)).collect()
            }
            Probabilities::Holdem(strategy) => strategy.mixes(hand, &decision, holes),
        }
    }

    /// Returns what the seat to act does with every pair of hole cards, or `None` unless the game is hold'em.
    pub fn range_mix(&self, hand: &Hand, buckets: &mut HoleBuckets) -> Option<RangeMix> {
        let Probabilities::Holdem(strategy) = &self.probabilities else { return None };
        Some(strategy.range_mix(hand, &Decision::of(hand)?, buckets))
    }

    /// Returns the luck in a whole hand of a small game, in which `player` played this strategy. It returns `None` in
    /// hold'em, and if the hand's stacks allow other betting than was solved.
    pub fn luck_in(&self, setup: &Setup, events: &[Event], player: Seat) -> Option<HandLuck> {
        let Probabilities::Small(game, strategy) = &self.probabilities else { return None };
        let self_play = self.self_play.get_or_init(|| SelfPlay::new(game, strategy));
        let scale = self_play.scale_to(&self.table, setup)?;
        let luck = self_play.luck(game, strategy, self.table.game().deck().cards(2), events, player)?;
        Some(HandLuck {
            cards: scale * luck.cards,
            actions: scale * luck.actions,
            own_cards: scale * luck.own_cards,
        })
    }
}

impl Opponent for &Strategy {
    type Error = Infallible;

    fn mixes(&mut self, hand: &Hand, holes: &[Cards]) -> Result<Vec<MixedAction>, Infallible> {
        Ok(self.mixes_for(hand, holes))
    }
}
