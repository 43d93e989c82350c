//! The values that records are made of. Reading trusts nothing, since a store may come from anywhere.

use felt_arena_engine::{Card, Cards, Chips, MAX_CHIPS};

#[derive(Debug, thiserror::Error)]
#[error("a stored hand is damaged")]
pub struct Damaged;

pub(super) struct Out<'a>(pub &'a mut Vec<u8>);

impl Out<'_> {
    pub fn byte(&mut self, byte: u8) -> &mut Self {
        self.0.push(byte);
        self
    }

    /// Seven bits a byte, the lowest first.
    pub fn number(&mut self, mut number: u64) -> &mut Self {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.byte(number as u8)
    }

    /// 0, -1, 1, -2 become 0, 1, 2, 3.
    pub fn chips(&mut self, chips: Chips) -> &mut Self {
        self.number((chips << 1 ^ chips >> 63) as u64)
    }

    pub fn cards(&mut self, cards: &Cards) -> &mut Self {
        self.byte(cards.len() as u8).0.extend(cards.iter().map(|card| card.index()));
        self
    }

    /// Bytes after their length.
    pub fn section(&mut self, bytes: &[u8]) -> &mut Self {
        self.number(bytes.len() as u64).0.extend_from_slice(bytes);
        self
    }
}

#[derive(Clone, Copy)]
pub(super) struct In<'a>(pub &'a [u8]);

impl<'a> In<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn byte(&mut self) -> Result<u8, Damaged> {
        self.0.split_off_first().copied().ok_or(Damaged)
    }

    pub fn number<T: TryFrom<u64>>(&mut self) -> Result<T, Damaged> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number.try_into().map_err(|_| Damaged);
            }
        }
        Err(Damaged)
    }

    /// A number that must be less than `bound`.
    pub fn below(&mut self, bound: usize) -> Result<usize, Damaged> {
        self.number().ok().filter(|&number| number < bound).ok_or(Damaged)
    }

    pub fn chips(&mut self) -> Result<Chips, Damaged> {
        let number: u64 = self.number()?;
        let chips = (number >> 1) as Chips ^ -((number & 1) as Chips);
        (-MAX_CHIPS..=MAX_CHIPS).contains(&chips).then_some(chips).ok_or(Damaged)
    }

    pub fn cards(&mut self) -> Result<Cards, Damaged> {
        (0..self.below(Cards::CAPACITY + 1)?).map(|_| Card::from_index(self.byte()?).ok_or(Damaged)).collect()
    }

    pub fn section(&mut self) -> Result<&'a [u8], Damaged> {
        let length = self.number::<usize>()?;
        self.0.split_off(..length).ok_or(Damaged)
    }
}
