//! Whole numbers, as people write and read them.

/// Reads `10000`, `10,000`, `10_000`, `10 000` and `1e4`. It refuses `10.000`, which some mean as ten.
pub fn whole_number(text: &str) -> Option<u64> {
    let text = text.trim();
    let text = text.strip_prefix('+').unwrap_or(text);
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        return mantissa.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(exponent.parse().ok()?)?);
    }
    let text = text.strip_suffix(".0").unwrap_or(text);
    let groups: Vec<&str> = text.split([',', '_', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let well_grouped =
        groups.iter().all(|group| digits(group)) && groups[1..].iter().all(|group| group.len() == 3);
    well_grouped.then(|| groups.concat().parse().ok())?
}

/// Writes a number with commas between its thousands, as in `-1,234,567`.
pub fn grouped(number: impl Into<i128>) -> String {
    let number = number.into();
    let digits = number.unsigned_abs().to_string();
    let mut text = String::from(if number < 0 { "-" } else { "" });
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Writes a count with its noun, as in "1 hand", "10,000 hands" and "3 matches".
pub fn counted(count: u64, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(count))
}

/// Joins the first `most` items and counts the rest, as in "a, b and c" or "a, b and 3 more".
pub fn listed(mut items: Vec<String>, most: usize) -> String {
    if items.len() > most + 1 {
        let rest = items.split_off(most).len();
        items.push(format!("{} more", grouped(rest as u64)));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Writes ascending numbers as ranges, as in "1-3,7".
pub fn ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|one, next| one + 1 == *next).map(range).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        for text in ["10000", "10,000", "10_000", "10 000", "10'000", " +10000 ", "1e4", "10000.0"] {
            assert_eq!(whole_number(text), Some(10_000), "{text}");
        }
        for text in
            ["", "10.000", "10,00", "1,0000", "-5", "1.5", "ten", "1e30", ",000", "99999999999999999999"]
        {
            assert_eq!(whole_number(text), None, "{text}");
        }
    }

    #[test]
    fn numbers_print_in_groups() {
        assert_eq!([0, 999, 1000, -1_234_567].map(grouped), ["0", "999", "1,000", "-1,234,567"]);
    }
}
