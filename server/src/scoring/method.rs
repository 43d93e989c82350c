//! What was done to take luck out of a match's rates.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    pub duplicate: bool,
    /// All-in pots at their expected value, and the terms for each street's cards.
    pub luck_correction: bool,
}

impl Method {
    /// Programs rely on these.
    pub fn name(self) -> &'static str {
        match (self.duplicate, self.luck_correction) {
            (true, true) => "duplicate+luck_correction",
            (true, false) => "duplicate",
            (false, true) => "luck_correction",
            (false, false) => "raw",
        }
    }
}
