//! Numbers, switches and times, as people write them.

use std::{ops::RangeInclusive, time::Duration};

use felt_arena_text::{InputError, grouped, whole_number};

use super::Node;

const LONGEST_TIME: Duration = Duration::from_secs(7 * 24 * 3600);

impl Node {
    pub(super) fn number<T: TryFrom<u64>>(&self, range: RangeInclusive<u64>) -> Result<T, InputError> {
        let number = self.as_text().and_then(whole_number).filter(|number| range.contains(number));
        number.and_then(|number| number.try_into().ok()).ok_or_else(|| {
            let wanted =
                format!("a whole number from {} to {}", grouped(*range.start()), grouped(*range.end()));
            self.is_not(&wanted, &100.clamp(*range.start(), *range.end()).to_string())
        })
    }

    pub(super) fn switch(&self) -> Result<bool, InputError> {
        match self.word().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(self.is_not("true or false", "true")),
        }
    }

    /// A length of time, or `None` for `off`.
    pub(super) fn time(&self) -> Result<Option<Duration>, InputError> {
        if matches!(self.word().as_str(), "off" | "none" | "false") {
            return Ok(None);
        }
        let text = self.as_text().unwrap_or_default().trim().to_lowercase();
        match humantime::parse_duration(&text) {
            Ok(time) if time <= LONGEST_TIME && time.subsec_nanos() % 1_000_000 == 0 => Ok(Some(time)),
            _ => Err(self
                .is_not("`off`, or a time with its unit, in whole milliseconds and up to a week", "500ms")),
        }
    }

    /// A time that is not zero, or `None` for `off`.
    pub(super) fn time_limit(&self) -> Result<Option<Duration>, InputError> {
        match self.time()? {
            Some(Duration::ZERO) => {
                Err(self.wrong(format!("no bot can meet a `{}` of 0", self.key), "write `off` for no limit"))
            }
            time => Ok(time),
        }
    }

    /// Text of one line.
    pub(super) fn line(&self, most_chars: usize, example: &str) -> Result<String, InputError> {
        let fits = |text: &&str| {
            !text.trim().is_empty()
                && text.chars().count() <= most_chars
                && felt_arena_text::printable(text) == *text
        };
        let text = self.as_text().filter(fits);
        let wanted =
            format!("text of 1 to {} characters, with no control characters", grouped(most_chars as u64));
        text.map(str::to_owned).ok_or_else(|| self.is_not(&wanted, example))
    }
}
