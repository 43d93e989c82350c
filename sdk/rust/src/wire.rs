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

    #[inline(always)]
    fn varint(&mut self) -> Result<u64, Malformed> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.fixed()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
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
