//! Protobuf, written by hand for the one message that is sent millions of times. Encoded fields can simply be
//! joined, so what many turns share is encoded once.

use crate::record::write_varint;

/// Appends fields to an encoded message.
pub(super) struct FieldWriter<'a>(pub &'a mut Vec<u8>);

const VARINT: u32 = 0;
const FIXED_64: u32 = 1;
const WITH_LENGTH: u32 = 2;

impl FieldWriter<'_> {
    #[inline(always)]
    fn key(&mut self, field: u32, wire_type: u32) {
        write_varint(self.0, (field << 3 | wire_type).into());
    }

    /// Writes an integer or an enum. A 0 is left out, as proto3 has it.
    #[inline(always)]
    pub fn number(&mut self, field: u32, value: u64) -> &mut Self {
        if value != 0 {
            self.key(field, VARINT);
            write_varint(self.0, value);
        }
        self
    }

    #[inline(always)]
    pub fn fixed(&mut self, field: u32, value: u64) -> &mut Self {
        self.key(field, FIXED_64);
        self.0.extend_from_slice(&value.to_le_bytes());
        self
    }

    /// Begins a string or a message, whose bytes must follow.
    #[inline(always)]
    pub fn open(&mut self, field: u32, length: usize) -> &mut Self {
        self.key(field, WITH_LENGTH);
        write_varint(self.0, length as u64);
        self
    }

    /// Writes a string or a message of under 128 bytes, so that its length takes one byte.
    #[inline(always)]
    pub fn short(&mut self, field: u32, write: impl FnOnce(&mut Self)) -> &mut Self {
        self.open(field, 0);
        let start = self.0.len();
        write(self);
        let length = self.0.len() - start;
        assert!(length < 0x80, "field {field} is not short");
        self.0[start - 1] = length as u8;
        self
    }
}
