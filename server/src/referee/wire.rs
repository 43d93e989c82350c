//! Protobuf, written by hand for the one message that is sent millions of times. Encoded fields can simply be
//! joined, so what many turns share is encoded once. Field numbers are those of the protos.

pub(super) struct Fields<'a>(pub &'a mut Vec<u8>);

const VARINT: u64 = 0;
const FIXED_64: u64 = 1;
const WITH_LENGTH: u64 = 2;

impl Fields<'_> {
    #[inline(always)]
    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    /// An integer or an enum. 0 is left out, as proto3 has it.
    #[inline(always)]
    pub fn number(&mut self, field: u64, value: u64) -> &mut Self {
        if value != 0 {
            self.varint(field << 3 | VARINT);
            self.varint(value);
        }
        self
    }

    #[inline(always)]
    pub fn fixed(&mut self, field: u64, value: u64) -> &mut Self {
        self.varint(field << 3 | FIXED_64);
        self.0.extend_from_slice(&value.to_le_bytes());
        self
    }

    /// Begins a string or a message, whose bytes must follow.
    #[inline(always)]
    pub fn open(&mut self, field: u64, length: usize) -> &mut Self {
        self.varint(field << 3 | WITH_LENGTH);
        self.varint(length as u64);
        self
    }

    /// A string or a message of under 128 bytes, so that its length takes one byte.
    #[inline(always)]
    pub fn short(&mut self, field: u64, write: impl FnOnce(&mut Self)) -> &mut Self {
        self.open(field, 0);
        let start = self.0.len();
        write(self);
        let length = self.0.len() - start;
        assert!(length < 0x80, "field {field} is not short");
        self.0[start - 1] = length as u8;
        self
    }
}
