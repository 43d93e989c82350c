//! Reads the TOML fields of one hand as typed values, with errors that name the field and its place.

use felt_arena_text::quoted;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    Failure,
    amount::{Amount, AmountError},
};

/// `Fields` is the TOML table of one hand.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a DeTable<'a>);

/// A `Field` is the value of a field, or one item of that value.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    name: &'static str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Fields<'a> {
    pub fn get(self, name: &'static str) -> Option<Field<'a>> {
        self.0.get(name).map(|value| Field { name, value })
    }

    pub fn required(self, name: &'static str) -> Result<Field<'a>, Failure> {
        if let Some(field) = self.get(name) {
            return Ok(field);
        }
        self.refuse_misspelling_of(name)?;
        Err(Failure::new(None, format!("`{name}` is missing; add it")))
    }

    /// Refuses a misspelling of a field that is missing. An optional one would otherwise go unchecked.
    pub fn refuse_misspelling_of(self, name: &str) -> Result<(), Failure> {
        // Each letter that the name lacks takes an edit. Counting those rules out most keys, and is much quicker.
        let foreign_letters =
            |key: &str| key.chars().filter(|letter| !name.contains(letter.to_ascii_lowercase())).count();
        let is_near = |key: &str| {
            !key.starts_with('_')
                && key.len().abs_diff(name.len()) <= 2
                && foreign_letters(key) <= 2
                && strsim::levenshtein(&key.to_lowercase(), name) <= 2
        };
        if !self.0.contains_key(name)
            && let Some(key) = self.0.keys().find(|key| is_near(key.get_ref()))
        {
            let reason = format!("{} is not a field; did you mean `{name}`?", quoted(key.get_ref()));
            return Err(Failure::new(key.span().start, reason));
        }
        Ok(())
    }
}

impl<'a> Field<'a> {
    /// Returns where the value starts in the hand's text.
    pub fn offset(self) -> usize {
        self.value.span().start
    }

    pub fn error(self, reason: impl std::fmt::Display) -> Failure {
        Failure::new(self.offset(), format!("`{}`: {reason}", self.name))
    }

    fn expected(self, kind: &str) -> Failure {
        self.error(format_args!("expected {kind}, found a TOML {}", self.value.get_ref().type_str()))
    }

    pub fn text(self) -> Result<&'a str, Failure> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn boolean(self) -> Result<bool, Failure> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// Reads a whole number from 1 up.
    pub fn count<T: TryFrom<u64>>(self) -> Result<T, Failure> {
        let number = self.value.get_ref().as_integer().ok_or_else(|| self.expected("a whole number"))?;
        let count = u64::from_str_radix(number.as_str(), number.radix()).ok().filter(|&count| count > 0);
        count.and_then(|count| T::try_from(count).ok()).ok_or_else(|| {
            self.error(format!("{} is out of range; give a small number from 1 up", quoted(number.as_str())))
        })
    }

    pub fn signed_amount(self) -> Result<Amount, Failure> {
        let amount = match self.value.get_ref() {
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map(Amount::whole)
                .map_err(|_| AmountError::TooLarge),
            DeValue::Float(number) => Amount::parse(number.as_str()),
            DeValue::String(_) => return Err(self.error("expected a number, found text; remove the quotes")),
            _ => return Err(self.expected("a number")),
        };
        amount.map_err(|error| self.error(error))
    }

    pub fn amount(self) -> Result<Amount, Failure> {
        let amount = self.signed_amount()?;
        if amount.is_negative() { Err(self.error("the amount cannot be negative")) } else { Ok(amount) }
    }

    /// Reads a stack. It is `None` where the history does not know it and has `inf`.
    pub fn stack(self) -> Result<Option<Amount>, Failure> {
        match self.value.get_ref() {
            DeValue::Float(number) if matches!(number.as_str(), "inf" | "+inf") => Ok(None),
            _ => self.amount().map(Some),
        }
    }

    pub fn list<T>(self, read: impl Fn(Self) -> Result<T, Failure>) -> Result<Vec<T>, Failure> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.expected("a list in brackets"))?;
        // Collecting the results would not know their number, and would have to grow the list.
        let mut list = Vec::with_capacity(items.len());
        for value in items {
            list.push(read(Self { value, ..self })?);
        }
        Ok(list)
    }

    /// Reads a list that has an item for each player.
    pub fn per_player<T>(
        self,
        seats: usize,
        read: impl Fn(Self) -> Result<T, Failure>,
    ) -> Result<Vec<T>, Failure> {
        let list = self.list(read)?;
        if list.len() != seats {
            let cause = format!("the list has {}, and `starting_stacks` has {seats}", list.len());
            return Err(self.error(cause + "; give one for each player"));
        }
        Ok(list)
    }
}
