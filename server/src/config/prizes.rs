//! A tournament's prizes. However they are given, they sum to the pool exactly.

use felt_arena_engine::Chips;
use serde::{Deserialize, Serialize};

use super::Node;
use crate::input::{WrongInput, grouped};

/// Shares are kept in millionths.
const WHOLE: Chips = 1_000_000;
const MAX_AMOUNT: u64 = 1_000_000_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prizes {
    /// The house's shares for the size of the field.
    ByField,
    Shares(Vec<Chips>),
    Amounts(Vec<Chips>),
    /// A satellite: `count` tickets to the event with the index `to`, each worth its buy-in.
    Tickets {
        to: usize,
        count: usize,
        value: Chips,
    },
}

impl Prizes {
    /// The prize of each paid place, from the money that came in. The house makes up what tickets lack.
    pub fn ladder(&self, money: Chips, entrants: usize) -> Vec<Chips> {
        match self {
            Self::Amounts(amounts) => amounts.clone(),
            Self::Shares(shares) => divide(money, shares),
            Self::Tickets { count, value, .. } => {
                divide(money.max(*count as Chips * value), &vec![1; *count])
            }
            Self::ByField => match entrants {
                ..=3 => vec![money],
                4..=6 => divide(money, &[65, 35]),
                7..=20 => divide(money, &[50, 30, 20]),
                _ => divide(
                    money,
                    &(1..=(entrants as Chips * 15 + 99) / 100).map(|place| WHOLE / place).collect::<Vec<_>>(),
                ),
            },
        }
    }

    /// The places that must be filled, whatever the field.
    pub(super) fn places(&self) -> usize {
        match self {
            Self::ByField => 1,
            Self::Shares(list) | Self::Amounts(list) => list.len(),
            Self::Tickets { count, .. } => *count,
        }
    }

    pub(super) fn read(node: &Node) -> Result<Self, WrongInput> {
        let items = node.items().filter(|items| !items.is_empty());
        let items = items.ok_or_else(|| {
            node.is_not("a list of shares or of amounts, first place first", "[50%, 30%, 20%]")
        })?;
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
            _ if !as_shares => Ok(Self::Amounts(list)),
            WHOLE => Ok(Self::Shares(list)),
            sum => Err(node.wrong(
                format!("the prizes add up to {}%", sum as f64 / 10_000.0),
                "make them add up to 100%",
            )),
        }
    }

    /// Fixed amounts must be the pool, which must then be known.
    pub(super) fn check_pool(&self, node: &Node, [least, most]: [Chips; 2]) -> Result<(), WrongInput> {
        let Self::Amounts(amounts) = self else { return Ok(()) };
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
}

/// `12.5%` or `0.125`, exactly.
fn share(text: &str) -> Option<Chips> {
    let (number, decimals) =
        text.trim().strip_suffix('%').map_or((text.trim(), 6), |percent| (percent.trim(), 4));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = format!("{whole}{fraction:0<decimals$}");
    let is_plain = fraction.len() <= decimals && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|share| is_plain && (1..=WHOLE).contains(share))
}

/// In proportion to the weights. What rounding leaves over goes one each, from the first.
pub fn divide(money: Chips, weights: &[Chips]) -> Vec<Chips> {
    let total: i128 = weights.iter().copied().map(i128::from).sum::<i128>().max(1);
    let mut parts: Vec<Chips> =
        weights.iter().map(|&weight| (i128::from(money) * i128::from(weight) / total) as Chips).collect();
    let over = money - parts.iter().sum::<Chips>();
    parts.iter_mut().take(over as usize).for_each(|part| *part += 1);
    parts
}
