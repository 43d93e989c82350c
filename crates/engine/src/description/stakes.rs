//! The forced bets and the bet sizes of a game file.

use felt_arena_text::{
    grouped, whole_number,
    yaml::{Content, Raw},
};

use super::{
    StakedGame, in_proportion,
    values::{Keys, Result},
};
use crate::{Betting, Chips, Setup, Stakes};

/// The largest amount in a game file.
pub const MAX_AMOUNT: u64 = 1_000_000_000;
const USUAL_BLINDS: Stakes =
    Stakes { small_blind: 50, big_blind: 100, straddle: 0, ante: 0, big_blind_ante: 0 };

/// `BetAmounts` are the amounts that a game may have beside its [`Stakes`]. One that it does not set is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BetAmounts {
    /// A live blind that the button posts, in a game with no other blinds.
    pub button_blind: Chips,
    /// What the worst up-card posts to open the first round.
    pub bring_in: Chips,
    /// The smallest bet, if that is not the big blind or the ante.
    pub small_bet: Chips,
    /// In fixed-limit, the big bet, if that is not twice the small bet.
    pub big_bet: Chips,
}

impl BetAmounts {
    /// Returns the amounts times `new / old`.
    #[must_use]
    pub fn scaled(self, new: Chips, old: Chips) -> Self {
        let scale = |chips| in_proportion(chips, new, old);
        Self {
            button_blind: scale(self.button_blind),
            bring_in: scale(self.bring_in),
            small_bet: scale(self.small_bet),
            big_bet: scale(self.big_bet),
        }
    }

    /// Adds the amounts to the setup of a hand.
    pub(super) fn apply_to(self, setup: &mut Setup) {
        if self.small_bet > 0 {
            setup.min_bet = self.small_bet;
            setup.big_bet = self.small_bet.saturating_mul(2);
        }
        if self.big_bet > 0 {
            setup.big_bet = self.big_bet;
        }
        if self.bring_in > 0 {
            setup.seats.iter_mut().for_each(|seat| seat.blind = self.bring_in);
        }
        if let Some(button) = setup.seats.last_mut().filter(|_| self.button_blind > 0) {
            button.blind = self.button_blind;
        }
    }
}

impl StakedGame {
    /// Returns what is wrong with the amounts, if anything: the key to change, the cause and the remedy.
    pub fn mistake_in_stakes(&self) -> Option<(&'static str, String, &'static str)> {
        let BetAmounts { button_blind, bring_in, big_bet, .. } = self.sizes;
        let has_blinds = self.stakes.big_blind > 0;
        let unit = self.stakes.unit();
        let small_bet = self.min_bet();
        let small_bet_is = |relation| format!("{relation} the small bet of {}", grouped(small_bet));
        Some(if unit == 0 {
            (
                "ante",
                "with neither blinds nor an ante there is nothing to play for".into(),
                "set `blinds` or `ante`",
            )
        } else if has_blinds && self.game.has_bring_in() {
            (
                "blinds",
                "a game that the worst up-card opens has no blinds".into(),
                "set `ante` and `bring_in` instead",
            )
        } else if bring_in > 0 && !self.game.has_bring_in() {
            let remedy = "remove it, or give the first `bet` an `opener` of `low-card` or `high-card`";
            (
                "bring_in",
                "a bring-in is posted by the worst up-card, which does not open this game".into(),
                remedy,
            )
        } else if button_blind > 0 && (has_blinds || self.game.has_bring_in()) {
            (
                "button_blind",
                "a button blind goes with antes alone".into(),
                "remove it, or the other blinds or the bring-in",
            )
        } else if small_bet < unit {
            (
                "small_bet",
                format!("the big blind or ante of {} is {}", grouped(unit), small_bet_is("above")),
                "raise `small_bet`",
            )
        } else if bring_in >= small_bet {
            (
                "bring_in",
                format!("the bring-in is {}", small_bet_is("not below")),
                "lower it, or raise `small_bet`",
            )
        } else if big_bet > 0 && !matches!(self.game.betting(), Betting::FixedLimit { .. }) {
            ("big_bet", "only fixed-limit has a big bet".into(), "remove it, or set `betting: fixed-limit`")
        } else if self.big_bet() < small_bet {
            ("big_bet", format!("the big bet is {}", small_bet_is("below")), "raise it")
        } else {
            return None;
        })
    }
}

/// Reads the blinds and the ante. A file with neither gets blinds of 50 and 100, or if it can have none an ante of 100.
pub fn read_stakes(keys: &Keys, can_have_blinds: bool) -> Result<Stakes> {
    let blinds = keys.get("blinds").map(read_blinds).transpose()?;
    let ante = keys.number("ante", 0..=MAX_AMOUNT)?;
    Ok(match (blinds, ante) {
        (None, None) if can_have_blinds => USUAL_BLINDS,
        (None, None) => Stakes { ante: USUAL_BLINDS.big_blind, ..Stakes::default() },
        _ => {
            let [small_blind, big_blind] = blinds.unwrap_or_default();
            Stakes { small_blind, big_blind, ante: ante.unwrap_or(0), ..Stakes::default() }
        }
    })
}

pub fn read_sizes(keys: &Keys) -> Result<BetAmounts> {
    let amount = |key| Ok(keys.number(key, 0..=MAX_AMOUNT)?.unwrap_or(0));
    Ok(BetAmounts {
        button_blind: amount("button_blind")?,
        bring_in: amount("bring_in")?,
        small_bet: amount("small_bet")?,
        big_bet: amount("big_bet")?,
    })
}

/// Reads the small blind and the big blind, which are written as `[50, 100]`, `50/100` or `none`.
pub fn read_blinds(raw: &Raw) -> Result<[Chips; 2]> {
    let amount =
        |text: &str| whole_number(text).filter(|&chips| chips <= MAX_AMOUNT).map(|chips| chips as Chips);
    let blinds = match &raw.content {
        Content::Text(_) if matches!(raw.word().as_str(), "none" | "off" | "false" | "0") => Some((0, 0)),
        Content::Text(text) => text.split_once('/').and_then(|(small, big)| amount(small).zip(amount(big))),
        Content::List(items) => match &items[..] {
            [] => Some((0, 0)),
            [small, big] => small.text().and_then(amount).zip(big.text().and_then(amount)),
            _ => None,
        },
        _ => None,
    };
    let Some((small, big)) = blinds else {
        let wanted = format!(
            "two amounts of up to {}, the small blind and the big blind, or `none`",
            grouped(MAX_AMOUNT)
        );
        return Err(raw.is_not(&wanted, "[500, 1000]"));
    };
    if big < small {
        let cause =
            format!("the big blind of {} is below the small blind of {}", grouped(big), grouped(small));
        return raw.place.refuse(cause, format!("put the small blind first: `[{big}, {small}]`"));
    }
    Ok([small, big])
}
