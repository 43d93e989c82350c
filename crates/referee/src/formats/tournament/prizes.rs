//! A tournament's prizes. However they are given, they sum to the pool exactly.

use felt_arena_engine::Chips;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// How a tournament's pool is paid out. Lists begin with first place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prizes {
    /// The shares are the standard ones for the size of the field.
    ByField,
    /// The shares are these parts of [`Prizes::WHOLE`].
    Shares(Vec<Chips>),
    Amounts(Vec<Chips>),
    /// A satellite pays `count` tickets to the event with the index `to`. Each is worth that event's buy-in.
    Tickets {
        to: usize,
        count: usize,
        value: Chips,
    },
}

impl Prizes {
    /// The share that is the whole pool.
    pub const WHOLE: Chips = 1_000_000;

    /// Returns the prize of each paid place, from the money that came in. The house makes up what tickets lack.
    pub(super) fn by_place(&self, money: Chips, entrants: usize) -> Vec<Chips> {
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
                _ => {
                    let paid_places = (entrants * 15).div_ceil(100) as Chips;
                    divide(money, &(1..=paid_places).map(|place| Self::WHOLE / place).collect_vec())
                }
            },
        }
    }

    /// Returns how many places must be filled, whatever the field.
    pub fn places(&self) -> usize {
        match self {
            Self::ByField => 1,
            Self::Shares(list) | Self::Amounts(list) => list.len(),
            Self::Tickets { count, .. } => *count,
        }
    }
}

/// Divides money in proportion to the weights. What rounding leaves over goes one chip each, from the first.
pub(super) fn divide(money: Chips, weights: &[Chips]) -> Vec<Chips> {
    let total: i128 = weights.iter().copied().map(i128::from).sum::<i128>().max(1);
    let mut parts =
        weights.iter().map(|&weight| (i128::from(money) * i128::from(weight) / total) as Chips).collect_vec();
    let left_over = money - parts.iter().sum::<Chips>();
    for part in parts.iter_mut().take(left_over as usize) {
        *part += 1;
    }
    parts
}
