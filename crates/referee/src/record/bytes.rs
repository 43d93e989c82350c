//! The values that records are made of. Reading trusts nothing, since a store may come from anywhere.

use felt_arena_engine::{Card, Cards, Chips, MAX_CHIPS};

/// Stored bytes are not what the referee writes.
#[derive(Debug, thiserror::Error)]
#[error("a stored hand is damaged")]
pub struct Damaged;

/// Appends a varint, as protobuf has them: seven bits in each byte, the lowest first.
#[inline(always)]
pub(crate) fn write_varint(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Appends values to a record.
pub(super) struct ByteWriter<'a>(pub &'a mut Vec<u8>);

impl ByteWriter<'_> {
    pub fn byte(&mut self, byte: u8) -> &mut Self {
        self.0.push(byte);
        self
    }

    pub fn number(&mut self, number: u64) -> &mut Self {
        write_varint(self.0, number);
        self
    }

    /// Writes a signed amount, so that 0, -1, 1, -2 become 0, 1, 2, 3.
    pub fn chips(&mut self, chips: Chips) -> &mut Self {
        self.number((chips << 1 ^ chips >> 63) as u64)
    }

    pub fn cards(&mut self, cards: &Cards) -> &mut Self {
        self.byte(cards.len() as u8)
            .0
            .extend(cards.with_faces().map(|(card, is_up)| card.index() | (u8::from(is_up) * FACE_UP)));
        self
    }

    /// Writes bytes after their length.
    pub fn section(&mut self, bytes: &[u8]) -> &mut Self {
        self.number(bytes.len() as u64).0.extend_from_slice(bytes);
        self
    }
}

/// This is added to the byte of a card that is face up.
const FACE_UP: u8 = 64;

/// Reads values from the front of a record.
#[derive(Clone, Copy)]
pub(super) struct ByteReader<'a>(pub &'a [u8]);

impl<'a> ByteReader<'a> {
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

    /// Reads a number that must be less than `bound`.
    pub fn below(&mut self, bound: usize) -> Result<usize, Damaged> {
        self.number().ok().filter(|&number| number < bound).ok_or(Damaged)
    }

    pub fn chips(&mut self) -> Result<Chips, Damaged> {
        let number: u64 = self.number()?;
        let chips = (number >> 1) as Chips ^ -((number & 1) as Chips);
        (-MAX_CHIPS..=MAX_CHIPS).contains(&chips).then_some(chips).ok_or(Damaged)
    }

    pub fn cards(&mut self) -> Result<Cards, Damaged> {
        let mut cards = Cards::NONE;
        for _ in 0..self.below(Cards::CAPACITY + 1)? {
            let byte = self.byte()?;
            cards.push_with_face(Card::from_index(byte & !FACE_UP).ok_or(Damaged)?, byte & FACE_UP != 0);
        }
        Ok(cards)
    }

    pub fn section(&mut self) -> Result<&'a [u8], Damaged> {
        let length = self.number::<usize>()?;
        self.0.split_off(..length).ok_or(Damaged)
    }
}
