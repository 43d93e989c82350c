//! The `format` key, which keys each format has, and a ring game's buy-in.

use felt_arena_engine::Chips;
use felt_arena_referee::settings::RingSettings;
use felt_arena_text::grouped;

use super::{
    bots::ResolvedBot,
    game::{ResolvedGame, check_stack},
    parse::*,
};

const TOURNAMENT_SEATS: usize = 9;

/// A `FormatKind` is a format whose own keys have not been resolved yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormatKind {
    Ladder,
    Ring,
    Tournament,
}

impl Keyword for FormatKind {
    const WORDS: &[(&str, Self)] =
        &[("ladder", Self::Ladder), ("ring", Self::Ring), ("tournament", Self::Tournament)];
}

impl FormatKind {
    /// Returns what a message calls the format.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Ladder => "ladder",
            Self::Ring => "ring game",
            Self::Tournament => "tournament",
        }
    }

    pub fn default_seats(self) -> usize {
        match self {
            Self::Ladder => 2,
            Self::Ring => 6,
            Self::Tournament => TOURNAMENT_SEATS,
        }
    }

    pub fn max_seats(self) -> usize {
        if self == Self::Tournament { TOURNAMENT_SEATS } else { usize::MAX }
    }

    /// Refuses the first of these keys, which belong to the format `owner`, unless this is that format. A ring game
    /// shares `buy_in` with tournaments.
    pub fn refuse_keys_of(self, owner: Self, mut keys: impl Iterator<Item = Place>) -> Result<()> {
        let Some(place) = keys.find(|place| self != owner && !(self == Self::Ring && place.key == "buy_in"))
        else {
            return Ok(());
        };
        let formats = match owner {
            Self::Ladder => "`format: ladder`",
            _ if place.key == "buy_in" => "`format: ring` or `format: tournament`",
            _ => "`format: tournament`",
        };
        let cause = format!("`{}` has no meaning in a {}", place.key, self.noun());
        place.refuse(cause, format!("remove it, or set {formats}"))
    }

    /// Refuses the keys of a bot's entry that belong to another format.
    pub fn refuse_bot_keys(self, ResolvedBot { keys, .. }: &ResolvedBot) -> Result<()> {
        for (place, owner) in [(keys.buy_in.place(), Self::Ring), (keys.late_entry.place(), Self::Tournament)]
        {
            if let Some(place) = place.filter(|_| self != owner) {
                return place
                    .refuse(format!("a bot's `{}` is only for a {}", place.key, owner.noun()), "remove it");
            }
        }
        Ok(())
    }
}

/// A `BuyIn` is one amount, or in a ring game the least and the most.
#[derive(Clone, Copy)]
pub enum BuyIn {
    Fixed(Chips),
    Range([Chips; 2]),
}

impl Setting for BuyIn {
    type Value = Self;

    fn read(raw: &Raw) -> Result<Self> {
        match &raw.content {
            Content::List(items) => match &items[..] {
                [least, most] => Ok(Self::Range([Stack::read(least)?, Stack::read(most)?])),
                _ => Err(raw.is_not("one amount, or in a ring game the least and the most", "[4000, 20000]")),
            },
            _ => Amount::read(raw).map(Self::Fixed),
        }
    }

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        let amount = Amount::schema(generator);
        json_schema!({"anyOf": [amount, {"type": "array", "items": amount}]})
    }
}

/// Returns a ring game's settings. Also brings a preset's stack, which is the default buy-in, into the range.
pub fn resolve_ring(
    buy_in: &Key<BuyIn>,
    game: &mut ResolvedGame,
    entrants: &[ResolvedBot],
) -> Result<RingSettings> {
    let [least, most] = match buy_in.value()? {
        None => RingSettings::new(&game.settings).buy_in,
        Some(BuyIn::Fixed(chips)) => [chips; 2],
        Some(BuyIn::Range(range)) => range,
    };
    if let Some(place) = buy_in.place() {
        if least > most {
            return place.refuse("the least buy-in is above the most", format!("write `[{most}, {least}]`"));
        }
        check_stack(&game.settings, least, place, "buy_in")?;
        check_stack(&game.settings, most, place, "buy_in")?;
    }
    let check_range = |chips: Chips, place: &Place, what: &str| {
        if (least..=most).contains(&chips) {
            return Ok(());
        }
        let range = format!("{} to {}", grouped(least), grouped(most));
        let cause = format!("{what} of {} is outside the buy-in range of {range}", grouped(chips));
        place.refuse(cause, "change it, or the top-level `buy_in`")
    };
    match &game.stack_place {
        Some(place) => check_range(game.settings.stack, place, "the usual buy-in, the game's stack")?,
        None => game.settings.stack = game.settings.stack.clamp(least, most),
    }
    for ResolvedBot { keys, .. } in entrants {
        if let Some((&chips, place)) = keys.buy_in.get_with_place()? {
            check_range(chips, place, "this bot's buy-in")?;
        }
    }
    game.check_stack()?;
    Ok(RingSettings { buy_in: [least, most] })
}
