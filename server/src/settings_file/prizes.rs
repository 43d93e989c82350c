//! The `prizes` key, and whether prizes fit an event's field.

use std::ops::RangeInclusive;

use felt_arena_engine::Chips;
use felt_arena_referee::settings::{EventSettings, Prizes};
use felt_arena_text::{grouped, quoted};
use itertools::Itertools;

use super::parse::*;

type PrizeAmount = Number<Chips, 1, 1_000_000_000_000>;

impl Setting for Prizes {
    type Value = Self;

    fn read(raw: &Raw) -> Result<Self> {
        let items = match &raw.content {
            Content::List(items) if !items.is_empty() => items,
            _ => {
                return Err(
                    raw.is_not("a list of shares or of amounts, first place first", "[50%, 30%, 20%]")
                );
            }
        };
        let are_shares =
            items.iter().filter_map(Raw::text).any(|text| text.ends_with('%') || text.starts_with("0."));
        let prizes: Vec<Chips> =
            items.iter().map(if are_shares { read_share } else { PrizeAmount::read }).try_collect()?;
        if let Some(index) = (1..prizes.len()).find(|&index| prizes[index] > prizes[index - 1]) {
            let cause = format!("place {} would win more than place {index}", index + 1);
            return items[index].place.refuse(cause, "list the prizes from the largest down");
        }
        match prizes.iter().sum::<Chips>() {
            _ if !are_shares => Ok(Self::Amounts(prizes)),
            Self::WHOLE => Ok(Self::Shares(prizes)),
            sum => raw.place.refuse(
                format!("the prizes add up to {}%", sum as f64 / 10_000.0),
                "make them add up to 100%",
            ),
        }
    }

    fn schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "array", "items": any_scalar()})
    }
}

/// Reads `12.5%` or `0.125` exactly, as parts of [`Prizes::WHOLE`].
fn read_share(raw: &Raw) -> Result<Chips> {
    let text = raw.text().unwrap_or_default().trim();
    let (number, decimals) = text.strip_suffix('%').map_or((text, 6), |percent| (percent.trim(), 4));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = format!("{whole}{fraction:0<decimals$}");
    let is_plain = fraction.len() <= decimals && digits.bytes().all(|byte| byte.is_ascii_digit());
    let share = digits.parse().ok().filter(|share| is_plain && (1..=Prizes::WHOLE).contains(share));
    share.ok_or_else(|| raw.is_not("a share, as the other prizes are", "12.5%"))
}

/// Returns how many entrants an event has, in words.
pub fn describe_field(event: &EventSettings, field: &RangeInclusive<usize>) -> String {
    let verb = if field.start() == field.end() { "has" } else { "may have only" };
    format!("{} {verb} {}", quoted(&event.name), field.start())
}

/// Checks that the prizes or tickets, which are set at `place`, can be paid to any field within the range.
pub fn check_field(event: &EventSettings, field: RangeInclusive<usize>, place: &Place) -> Result<()> {
    const GIVE_SHARES: &str = "give shares, as in `[50%, 30%, 20%]`";
    let places = event.prizes.places();
    let entrants = describe_field(event, &field);
    let least = event.pool(*field.start());
    let most = event.pool(*field.end());
    match &event.prizes {
        Prizes::Tickets { .. } if places >= *field.start() => place
            .refuse(format!("{places} tickets need more entrants than that, and {entrants}"), "give fewer"),
        _ if places > *field.start() => {
            place.refuse(format!("{places} prizes need as many entrants, and {entrants}"), "pay fewer places")
        }
        Prizes::Amounts(_) if least != most => {
            let range = format!("{} to {}", grouped(least), grouped(most));
            place.refuse(
                format!("the pool may be anything from {range}, so amounts cannot fit it"),
                GIVE_SHARES,
            )
        }
        Prizes::Amounts(amounts) if amounts.iter().sum::<Chips>() != most => {
            let sum = grouped(amounts.iter().sum::<Chips>());
            let cause = format!("the prizes add up to {sum}, and the pool is {}", grouped(most));
            place.refuse(cause, format!("change them, `buy_in` or `added`, or {GIVE_SHARES}"))
        }
        _ => Ok(()),
    }
}

/// Returns the smallest field that the prizes can fit. Fixed amounts fit only the field whose buy-ins make up their
/// sum.
pub fn smallest_field(event: &EventSettings) -> usize {
    let paying = match &event.prizes {
        Prizes::Amounts(amounts) => (amounts.iter().sum::<Chips>() - event.added).checked_div(event.buy_in),
        _ => None,
    };
    event.prizes.places().max(paying.unwrap_or(0).max(2) as usize)
}
