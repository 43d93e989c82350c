//! Typed access to the TOML fields of one hand.

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    Failure,
    amount::{Amount, AmountError},
};

#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a DeTable<'a>);

/// A field's value, or one item of it.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    name: &'static str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Fields<'a> {
    pub fn get(self, name: &'static str) -> Option<Field<'a>> {
        self.0.get(name).map(|value| Field { name, value })
    }

    pub fn need(self, name: &'static str) -> Result<Field<'a>, Failure> {
        self.get(name).ok_or_else(|| Failure::new(None, format!("`{name}` is missing; add it")))
    }

    /// Refuses a slip of the pen for this optional field, which would otherwise go unchecked.
    pub fn refuse_misspelling_of(self, name: &str) -> Result<(), Failure> {
        let is_near = |key: &str| {
            key != name
                && !key.starts_with('_')
                && key.len().abs_diff(name.len()) <= 2
                && strsim::levenshtein(&key.to_lowercase(), name) <= 2
        };
        // Comparing is slow, and most hands have the field itself.
        match self.0.keys().find(|key| !self.0.contains_key(name) && is_near(key.get_ref())) {
            Some(key) => {
                let written = felt_arena_text::quoted(key.get_ref());
                Err(Failure::new(
                    key.span().start,
                    format!("{written} is not a field; did you mean `{name}`?"),
                ))
            }
            None => Ok(()),
        }
    }
}

impl<'a> Field<'a> {
    pub fn offset(self) -> usize {
        self.value.span().start
    }

    pub fn wrong(self, reason: impl std::fmt::Display) -> Failure {
        Failure::new(self.offset(), format!("`{}`: {reason}", self.name))
    }

    fn expected(self, kind: &str) -> Failure {
        self.wrong(format_args!("expected {kind}, found a TOML {}", self.value.get_ref().type_str()))
    }

    pub fn text(self) -> Result<&'a str, Failure> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn flag(self) -> Result<bool, Failure> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// A whole number from 1 up.
    pub fn count<T: TryFrom<u64>>(self) -> Result<T, Failure> {
        let number = self.value.get_ref().as_integer().ok_or_else(|| self.expected("a whole number"))?;
        let count = u64::from_str_radix(number.as_str(), number.radix()).ok().filter(|&count| count > 0);
        count.and_then(|count| T::try_from(count).ok()).ok_or_else(|| {
            self.wrong(format_args!(
                "{} is out of range; give a small number from 1 up",
                felt_arena_text::quoted(number.as_str())
            ))
        })
    }

    pub fn signed_amount(self) -> Result<Amount, Failure> {
        let amount = match self.value.get_ref() {
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map(Amount::whole)
                .map_err(|_| AmountError::TooLarge),
            DeValue::Float(number) => Amount::parse(number.as_str()),
            _ => return Err(self.expected("a number")),
        };
        amount.map_err(|error| self.wrong(error))
    }

    pub fn amount(self) -> Result<Amount, Failure> {
        let amount = self.signed_amount()?;
        if amount.is_negative() { Err(self.wrong("the amount cannot be negative")) } else { Ok(amount) }
    }

    /// A stack, or nothing where the log does not know it and writes `inf`.
    pub fn stack(self) -> Result<Option<Amount>, Failure> {
        match self.value.get_ref() {
            DeValue::Float(number) if matches!(number.as_str(), "inf" | "+inf") => Ok(None),
            _ => self.amount().map(Some),
        }
    }

    pub fn list<T>(self, read: impl Fn(Self) -> Result<T, Failure>) -> Result<Vec<T>, Failure> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.expected("a list in brackets"))?;
        let mut list = Vec::with_capacity(items.len());
        for value in items {
            list.push(read(Self { value, ..self })?);
        }
        Ok(list)
    }

    /// A list with an item for each player.
    pub fn each<T>(self, seats: usize, read: impl Fn(Self) -> Result<T, Failure>) -> Result<Vec<T>, Failure> {
        match self.list(read)? {
            list if list.len() == seats => Ok(list),
            list => Err(self.wrong(format_args!(
                "the list has {}, and `starting_stacks` has {seats}; give one for each player",
                list.len()
            ))),
        }
    }
}
