//! Walks the fields of a protobuf message in place. Decoding a whole batch with prost would allocate
//! several times for each turn, and read histories that most bots never look at.

/// Bytes that are not the message that they should be.
#[derive(Debug, PartialEq)]
pub(crate) struct Malformed;

impl From<Malformed> for crate::error::Error {
    fn from(_: Malformed) -> Self {
        Self::Unreadable
    }
}

#[derive(Debug, PartialEq)]
pub(crate) enum Value<'a> {
    Number(u64),
    /// Text, or a message.
    Bytes(&'a [u8]),
}

/// The fields that are still to be read.
pub(crate) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    /// The next field's number and value.
    #[inline(always)]
    pub fn next(&mut self) -> Result<Option<(u64, Value<'a>)>, Malformed> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let key = self.varint()?;
        let value = match key & 7 {
            0 => Value::Number(self.varint()?),
            1 => Value::Number(u64::from_le_bytes(self.fixed()?)),
            2 => {
                let length = usize::try_from(self.varint()?).or(Err(Malformed))?;
                Value::Bytes(self.0.split_off(..length).ok_or(Malformed)?)
            }
            5 => Value::Number(u32::from_le_bytes(self.fixed()?).into()),
            _ => return Err(Malformed),
        };
        Ok(Some((key >> 3, value)))
    }

    /// Skips the short items of a repeated field, numbered below 16, that come next, and counts them.
    #[inline(always)]
    pub fn skip_run(&mut self, field: u8) -> usize {
        let mut count = 0;
        while let [key, length @ ..0x80, ref rest @ ..] = *self.0
            && key == field << 3 | 2
            && let Some(rest) = rest.get(length.into()..)
        {
            (self.0, count) = (rest, count + 1);
        }
        count
    }

    #[inline(always)]
    fn varint(&mut self) -> Result<u64, Malformed> {
        let (mut number, mut shift) = (0, 0);
        while shift < 64 {
            let [byte] = self.fixed()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
            shift += 7;
        }
        Err(Malformed)
    }

    #[inline(always)]
    fn fixed<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(Malformed)?;
        self.0 = rest;
        Ok(*bytes)
    }
}

/// Fields 1 to `N` of a message that holds only integers.
#[inline(always)]
pub(crate) fn numbers<const N: usize>(message: &[u8]) -> Result<[i64; N], Malformed> {
    let (mut numbers, mut fields) = ([0; N], Fields(message));
    while let Some((field, value)) = fields.next()? {
        if let (Some(slot), Value::Number(number)) =
            (numbers.get_mut((field as usize).wrapping_sub(1)), value)
        {
            *slot = number as i64;
        }
    }
    Ok(numbers)
}
