//! Walks the fields of a protobuf message in place. Decoding a whole batch with prost would allocate
//! several times for each turn, and read histories that most bots never look at.

use felt_arena_proto::field;

use crate::error::RunError;

/// `Malformed` is the error for bytes that are not the expected message.
#[derive(Debug, PartialEq)]
pub(crate) struct Malformed;

impl From<Malformed> for RunError {
    fn from(_: Malformed) -> Self {
        Self::Unreadable
    }
}

/// These are protobuf's wire types. `BYTES` is text or a message.
pub(crate) const VARINT: u8 = 0;
pub(crate) const FIXED64: u8 = 1;
pub(crate) const BYTES: u8 = 2;
const FIXED32: u8 = 5;

/// `Fields` holds the fields that are still to be read. After each [`key`](Self::key), read or skip its value.
pub(crate) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    /// Returns the next field's number and encoding.
    #[inline(always)]
    pub fn key(&mut self) -> Result<Option<(u32, u8)>, Malformed> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let key = u32::try_from(self.varint()?).or(Err(Malformed))?;
        Ok(Some((key >> 3, key as u8 & 7)))
    }

    #[inline(always)]
    pub fn varint(&mut self) -> Result<u64, Malformed> {
        if let [byte @ ..0x80, ref rest @ ..] = *self.0 {
            self.0 = rest;
            return Ok(byte.into());
        }
        let mut number = 0;
        for (place, &byte) in self.0.iter().enumerate().take(10) {
            number |= u64::from(byte & 0x7f) << (7 * place);
            if byte < 0x80 {
                self.0 = &self.0[place + 1..];
                return Ok(number);
            }
        }
        Err(Malformed)
    }

    #[inline(always)]
    pub fn fixed64(&mut self) -> Result<u64, Malformed> {
        self.fixed().map(u64::from_le_bytes)
    }

    #[inline(always)]
    pub fn bytes(&mut self) -> Result<&'a [u8], Malformed> {
        let length = usize::try_from(self.varint()?).or(Err(Malformed))?;
        self.0.split_off(..length).ok_or(Malformed)
    }

    #[inline(always)]
    pub fn skip(&mut self, encoding: u8) -> Result<(), Malformed> {
        match encoding {
            VARINT => self.varint().map(drop),
            FIXED64 => self.fixed64().map(drop),
            BYTES => self.bytes().map(drop),
            FIXED32 => self.fixed::<4>().map(drop),
            _ => Err(Malformed),
        }
    }

    /// Skips an item of a repeated field whose number is below 16, and the short items that follow it. Returns how
    /// many it skipped.
    #[inline(always)]
    pub fn skip_items(&mut self, field: u32) -> Result<usize, Malformed> {
        self.bytes()?;
        let mut count = 1;
        while let [key, length @ ..0x80, ref rest @ ..] = *self.0
            && key == (field as u8) << 3 | BYTES
            && let Some(rest) = rest.get(length.into()..)
        {
            self.0 = rest;
            count += 1;
        }
        Ok(count)
    }

    #[inline(always)]
    fn fixed<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(Malformed)?;
        self.0 = rest;
        Ok(*bytes)
    }
}

/// Returns an encoded `Batch` without its turns, and each of those.
pub fn split_batch(batch: &[u8]) -> Result<(Vec<u8>, Vec<&[u8]>), RunError> {
    let mut rest = Vec::new();
    let mut turns = Vec::new();
    let mut fields = Fields(batch);
    loop {
        let unread = fields.0;
        match fields.key()? {
            None => return Ok((rest, turns)),
            Some((field::batch::TURNS, BYTES)) => turns.push(fields.bytes()?),
            Some((_, encoding)) => {
                fields.skip(encoding)?;
                rest.extend_from_slice(&unread[..unread.len() - fields.0.len()]);
            }
        }
    }
}

/// Returns fields 1 to `N` of a message that holds only integers.
#[inline(always)]
pub(crate) fn numbers<const N: usize>(message: &[u8]) -> Result<[i64; N], Malformed> {
    let mut numbers = [0; N];
    let mut fields = Fields(message);
    while let Some((field, encoding)) = fields.key()? {
        match numbers.get_mut((field as usize).wrapping_sub(1)) {
            Some(number) if encoding == VARINT => *number = fields.varint()? as i64,
            _ => fields.skip(encoding)?,
        }
    }
    Ok(numbers)
}
