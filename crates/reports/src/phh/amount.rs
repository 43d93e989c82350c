//! Reads decimal amounts exactly, and turns them into whole chips.

use std::fmt;

use felt_arena_engine::{Chips, MAX_CHIPS};

/// The most decimal places in an amount. With more, 1 would be over [`MAX_CHIPS`].
const MAX_PLACES: u32 = MAX_CHIPS.ilog10();

/// An `Amount` is a decimal number as it is written: `0.10` has the digits 10 and two places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Amount {
    digits: i64,
    places: u32,
}

/// An `AmountError` says why an amount cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AmountError {
    #[error("an amount is a plain number, such as 1200 or 0.25")]
    NotANumber,
    #[error("an amount has at most {MAX_PLACES} decimal places; round it")]
    TooFine,
    #[error("an amount is at most 10^{MAX_PLACES} times the finest decimal that the hand writes")]
    TooLarge,
}

impl Amount {
    pub fn whole(digits: i64) -> Self {
        Self { digits, places: 0 }
    }

    /// Reads `60`, `-0.10` or `1.5e3`.
    pub fn parse(text: &str) -> Result<Self, AmountError> {
        let (number, exponent) = match text.split_once(['e', 'E']) {
            Some((number, exponent)) => (number, exponent.parse().map_err(|_| AmountError::NotANumber)?),
            None => (text, 0i16),
        };
        let unsigned = number.strip_prefix(['-', '+']).unwrap_or(number);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let mut figures = whole.bytes().chain(fraction.bytes());
        if whole.len() + fraction.len() == 0 || !figures.clone().all(|figure| figure.is_ascii_digit()) {
            return Err(AmountError::NotANumber);
        }
        let places = fraction.len() as i64 - i64::from(exponent);
        if places > MAX_PLACES.into() {
            return Err(AmountError::TooFine);
        }
        let digits = figures
            .try_fold(0i64, |sum, figure| sum.checked_mul(10)?.checked_add((figure - b'0').into()))
            .and_then(|digits| digits.checked_mul(10i64.checked_pow((-places).max(0) as u32)?))
            .ok_or(AmountError::TooLarge)?;
        let sign = if number.starts_with('-') { -1 } else { 1 };
        Ok(Self { digits: sign * digits, places: places.max(0) as u32 })
    }

    pub fn is_negative(self) -> bool {
        self.digits < 0
    }

    pub fn is_positive(self) -> bool {
        self.digits > 0
    }

    /// Returns the amount in the finest decimal place that any can have, so that it compares with any other.
    pub fn exact(self) -> i128 {
        i128::from(self.digits) * 10i128.pow(MAX_PLACES - self.places)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&ChipUnit { places: self.places }.text(self.digits))
    }
}

/// A `ChipUnit` is what one chip is worth in a hand: 1, 0.1, 0.01 and so on.
#[derive(Clone, Copy, Debug)]
pub struct ChipUnit {
    places: u32,
}

impl ChipUnit {
    /// Returns the unit of the finest decimal place among these amounts.
    pub fn finest(amounts: impl Iterator<Item = Amount>) -> Self {
        Self { places: amounts.map(|amount| amount.places).max().unwrap_or(0) }
    }

    /// Converts an amount to chips. It must be one of those from which the unit was made.
    pub fn chips(self, amount: Amount) -> Result<Chips, AmountError> {
        let chips = amount.digits.checked_mul(10i64.pow(self.places - amount.places));
        chips.filter(|&chips| chips != Chips::MIN).ok_or(AmountError::TooLarge)
    }

    /// Returns chips in the measure of [`Amount::exact`].
    pub fn exact(self, chips: Chips) -> i128 {
        Amount { digits: chips, places: self.places }.exact()
    }

    /// Writes chips as the hand would write them.
    pub fn text(self, chips: Chips) -> String {
        if self.places == 0 {
            return chips.to_string();
        }
        let sign = if chips < 0 { "-" } else { "" };
        let one = 10u64.pow(self.places);
        let size = chips.unsigned_abs();
        format!("{sign}{}.{:0places$}", size / one, size % one, places = self.places as usize)
    }
}
