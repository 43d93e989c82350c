//! A tournament's prizes. However they are given, they sum to the pool exactly.

use felt_arena_engine::Chips;
use felt_arena_referee::settings::Prizes;
use felt_arena_text::{InputError, grouped};

use super::Node;

const MAX_AMOUNT: u64 = 1_000_000_000_000;

pub(super) fn read(node: &Node) -> Result<Prizes, InputError> {
    let items = node.items().filter(|items| !items.is_empty());
    let items = items
        .ok_or_else(|| node.is_not("a list of shares or of amounts, first place first", "[50%, 30%, 20%]"))?;
    let as_shares = items
        .iter()
        .any(|item| item.as_text().is_some_and(|text| text.ends_with('%') || text.starts_with("0.")));
    let read = |item: &Node| match as_shares {
        true => share(item.as_text().unwrap_or_default())
            .ok_or_else(|| item.is_not("a share, as the other prizes are", "12.5%")),
        false => item.number(1..=MAX_AMOUNT),
    };
    let list: Vec<Chips> = items.iter().map(read).collect::<Result<_, _>>()?;
    if let Some(place) = (1..list.len()).find(|&place| list[place] > list[place - 1]) {
        let cause = format!("place {} would win more than place {place}", place + 1);
        return Err(items[place].wrong(cause, "list the prizes from the largest down"));
    }
    match list.iter().sum::<Chips>() {
        _ if !as_shares => Ok(Prizes::Amounts(list)),
        Prizes::WHOLE => Ok(Prizes::Shares(list)),
        sum => Err(node
            .wrong(format!("the prizes add up to {}%", sum as f64 / 10_000.0), "make them add up to 100%")),
    }
}

/// Fixed amounts must be the pool, which must then be known.
pub(super) fn check_pool(prizes: &Prizes, node: &Node, [least, most]: [Chips; 2]) -> Result<(), InputError> {
    let Prizes::Amounts(amounts) = prizes else { return Ok(()) };
    let sum: Chips = amounts.iter().sum();
    let as_shares = "give shares, as in `[50%, 30%, 20%]`";
    if least != most {
        Err(node.wrong(
            format!(
                "the pool may be anything from {} to {}, so amounts cannot fit it",
                grouped(least),
                grouped(most)
            ),
            as_shares,
        ))
    } else if sum != most {
        let cause = format!("the prizes add up to {}, and the pool is {}", grouped(sum), grouped(most));
        Err(node.wrong(cause, format!("change them, `buy_in` or `added`, or {as_shares}")))
    } else {
        Ok(())
    }
}

/// `12.5%` or `0.125`, exactly.
fn share(text: &str) -> Option<Chips> {
    let (number, decimals) =
        text.trim().strip_suffix('%').map_or((text.trim(), 6), |percent| (percent.trim(), 4));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = format!("{whole}{fraction:0<decimals$}");
    let is_plain = fraction.len() <= decimals && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|share| is_plain && (1..=Prizes::WHOLE).contains(share))
}
