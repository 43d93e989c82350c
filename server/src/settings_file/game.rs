//! The `game` key: a preset or an ACPC game file, and the house's changes to it.

use std::path::Path;

use felt_arena_engine::{Betting, Chips, GameError, Preset, Stakes};
use felt_arena_referee::settings::GameSettings;
use felt_arena_text::{did_you_mean, grouped, printable, quoted, whole_number};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::{adapted, format::FormatKind, parse::*};

pub const DEFAULT_GAME: &str = "holdem";
/// Two bots can raise the minimum until they are all-in, and every turn carries the hand so far. This limit and
/// `MAX_CAP` keep such a turn within one message.
const MAX_STACK_IN_BETS: Chips = 10_000;
const MAX_CAP: u64 = 1000;

/// These are the keys of a game. What they leave out is the preset's.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GameKeys {
    /// The game to start from: a name from `arena games`, or an ACPC game file.
    #[schemars(extend("default" = DEFAULT_GAME))]
    preset: Key<GameName>,
    /// The number of players at a table.
    pub(super) seats: Key<Seats>,
    /// Each player's chips. Most presets have 10,000.
    stack: Key<Stack>,
    /// The small blind and the big blind, as in `[50, 100]`, or `none`.
    blinds: Key<Blinds>,
    /// A live third blind of at least two big blinds.
    pub(super) straddle: Key<Amount>,
    /// The ante that every player pays.
    pub(super) ante: Key<Amount>,
    /// The ante that the big blind pays for the table, in place of `ante`.
    pub(super) big_blind_ante: Key<Amount>,
    /// How large a bet may be.
    betting: Key<Word<Betting>>,
    /// The most bets in a round of fixed-limit. Most presets have 4.
    cap: Key<Number<u32, 1, MAX_CAP>>,
    /// The most cards in each draw, as in `[3, 2, 1]`.
    draws: Key<Vec<DrawSize>>,
    /// Whether four of a kind or better takes the whole pot in Kkamkkami.
    quads_scoop: Key<bool>,
    /// Whether a hand that cannot win stays hidden from the other bots.
    muck: Key<bool>,
}

impl Section for GameKeys {
    fn from_shorthand(raw: &Raw) -> Option<Self> {
        Some(Self { preset: raw.clone().into(), ..Self::default() })
    }

    fn shorthand_schema(generator: &mut SchemaGenerator) -> Option<Schema> {
        Some(GameName::schema(generator))
    }
}

struct GameName;

impl Setting for GameName {
    type Value = String;

    fn read(raw: &Raw) -> Result<String> {
        let name = raw.text().map(|name| name.trim().to_owned());
        name.ok_or_else(|| raw.is_not("a game's name, or a map with a `preset`", DEFAULT_GAME))
    }

    /// Other names and spellings are known too, so these are only offered.
    fn schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "examples": Preset::all().iter().map(|preset| preset.name).collect_vec()})
    }
}

/// `Seats` are a number whose range depends on the game and the format.
pub struct Seats;

impl Setting for Seats {
    type Value = usize;

    fn read(raw: &Raw) -> Result<usize> {
        let seats = raw.text().and_then(whole_number).and_then(|seats| seats.try_into().ok());
        seats.ok_or_else(|| raw.is_not("a whole number from 2 to the most that the game seats", "6"))
    }

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        Amount::schema(generator)
    }
}

/// `Blinds` are written as `[50, 100]`, `50/100` or `none`.
pub struct Blinds;

impl Setting for Blinds {
    type Value = [Chips; 2];

    fn read(raw: &Raw) -> Result<[Chips; 2]> {
        let blinds = match &raw.content {
            Content::Text(_) if matches!(raw.word().as_str(), "none" | "off" | "false" | "0") => Some((0, 0)),
            Content::Text(text) => {
                text.split_once('/').and_then(|(small, big)| Amount::parse(small).zip(Amount::parse(big)))
            }
            Content::List(items) => match &items[..] {
                [] => Some((0, 0)),
                [small, big] => Some((Amount::read(small)?, Amount::read(big)?)),
                _ => None,
            },
            _ => None,
        };
        let Some((small, big)) = blinds else {
            let wanted = format!(
                "two amounts of up to {}, the small blind and the big blind, or `none`",
                grouped(MAX_CHIPS)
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

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "array", "items": Amount::schema(generator)}, any_scalar()]})
    }
}

impl Keyword for Betting {
    const WORDS: &[(&str, Self)] = &[
        ("no-limit", Self::NoLimit),
        ("pot-limit", Self::PotLimit),
        ("half-pot", Self::HalfPot),
        ("fixed-limit", Self::FIXED_LIMIT),
    ];
    const SYNONYMS: &[(&str, Self)] = &[("limit", Self::FIXED_LIMIT)];
}

type DrawSize = Number<u8, 0, 255>;

impl Item for DrawSize {
    const PLURAL: &str = "the most cards in each draw";
    const EXAMPLE: &str = "[3, 2, 1]";
}

/// A `ResolvedGame` has a game's settings, and the places at which later checks point.
pub struct ResolvedGame<'a> {
    pub settings: GameSettings,
    pub keys: &'a GameKeys,
    pub place: &'a Place,
    /// Where the stack is set, unless it is the preset's.
    pub stack_place: Option<Place>,
}

impl ResolvedGame<'_> {
    /// Checks that play can begin with the game's own stack.
    pub fn check_stack(&self) -> Result<()> {
        let stakes = self.keys.blinds.place_or(self.keys.ante.place_or(self.place));
        check_stack(&self.settings, self.settings.stack, self.stack_place.as_ref().unwrap_or(stakes), "stack")
    }
}

impl GameKeys {
    /// `players` is the number that the command line seats, with which `seats` must agree. `folder` is where the path
    /// of a game file starts.
    pub(super) fn resolve<'a>(
        &'a self,
        place: &'a Place,
        format: FormatKind,
        players: &Key<Seats>,
        folder: &Path,
    ) -> Result<ResolvedGame<'a>> {
        let (preset, file) = self.preset(place, folder)?;
        let mut game = GameSettings::new(preset, 0);
        let betting = self.betting.value_or(preset.game().betting())?;
        let cap = self.cap.or(&file.cap);
        game.betting = betting.name().to_owned();
        game.cap = if let Betting::FixedLimit { cap: default } = betting {
            cap.value_or(default.unwrap_or(0))?
        } else {
            let cause =
                format!("`cap` limits the bets of a fixed-limit round, and this game is {}", game.betting);
            cap.forbid(cause, "remove it, or set `betting: fixed-limit`")?;
            0
        };
        game = game.at_stakes(&self.stakes(self.blinds.or(&file.blinds), preset, place)?);
        game.seats = table_size(self.seats.or(&file.seats), players, format, preset)?;
        let stack = self.stack.or(&file.stack);
        game.stack = stack.value_or(game.stack)?;
        game.quads_scoop = self.quads_scoop.value_or(false)?;
        game.muck = self.muck.value_or(false)?;
        if let Some(draws) = self.draws.get()? {
            game.draws = draws.iter().map(|cards| cards.value).collect();
        }

        if let Some(Err(error)) = game.try_game() {
            return match error {
                GameError::NoQuadsScoop { .. } => {
                    self.quads_scoop.place_or(place).refuse(error, "remove `quads_scoop`")
                }
                GameError::NoDraws { .. } => self.draws.place_or(place).refuse(error, "remove `draws`"),
                _ => self.draws.place_or(place).refuse(error, "change `draws` to fit"),
            };
        }
        if game.straddle > 0 && game.seats < 3 {
            self.straddle
                .forbid("a straddle needs a third player", "set `seats` to 3 or more, or remove it")?;
        }
        Ok(ResolvedGame { settings: game, keys: self, place, stack_place: stack.place().cloned() })
    }

    /// Returns the preset, and the keys that a game file stands for if `preset` names one.
    fn preset(&self, place: &Place, folder: &Path) -> Result<(&'static Preset, Self)> {
        let mut name = self.preset.get()?.map_or(DEFAULT_GAME, String::as_str);
        let mut file = Self::default();
        if self.preset.is_given()
            && Preset::named(&word(name)).is_none()
            && let Some(game) = adapted::read_game_file(name, folder)?
        {
            let place = |key| Place::new(&printable(name), key);
            let mut stack = game.stack;
            if game.cap > 0 {
                // A game of fixed-limit has no stacks as a rule. It gets more than can ever be bet.
                stack =
                    stack.min((6 * Chips::from(game.cap) * game.big_blind + 1).max(Preset::all()[0].stack));
                file.cap.set(place("cap"), game.cap);
            }
            file.seats.set(place("seats"), game.seats);
            // A game file allows larger amounts than the keys do, so these are checked as the user's would be.
            file.blinds = Key::parse(place("blinds"), &format!("{}/{}", game.small_blind, game.big_blind));
            file.stack = Key::parse(place("stack"), &stack.to_string());
            name = if game.cap > 0 { "acpc-limit" } else { "acpc-nolimit" };
        }
        // Some systems save Korean as separate letters, and its keyboards can type wide Latin ones.
        let normal: String = word(name).nfkc().collect();
        let Some(preset) = Preset::named(&normal) else {
            let remedy = did_you_mean(&normal, Preset::all().iter().map(|preset| preset.name));
            return self.preset.place_or(place).refuse(format!("unknown game {}", quoted(name)), remedy);
        };
        Ok((preset, file))
    }

    fn stakes(&self, blinds: &Key<Blinds>, preset: &Preset, place: &Place) -> Result<Stakes> {
        let [small_blind, big_blind] =
            blinds.value_or([preset.stakes.small_blind, preset.stakes.big_blind])?;
        // Blinds take the place of a preset's antes.
        let ante =
            self.ante.value_or(if blinds.is_given() && big_blind > 0 { 0 } else { preset.stakes.ante })?;
        let straddle = self.straddle.value_or(0)?;
        let big_blind_ante = self.big_blind_ante.value_or(0)?;
        if big_blind == 0 && ante == 0 {
            let cause = "with neither blinds nor an ante there is nothing to play for";
            return self.ante.place_or(blinds.place_or(place)).refuse(cause, "set `blinds` or `ante`");
        } else if big_blind == 0 && straddle > 0 {
            self.straddle.forbid("a straddle needs blinds", "set `blinds`, or remove it")?;
        } else if big_blind == 0 && big_blind_ante > 0 {
            self.big_blind_ante.forbid("a big-blind ante needs blinds", "set `blinds`, or use `ante`")?;
        } else if straddle > 0 && straddle < 2 * big_blind {
            self.straddle.forbid(
                "a straddle is at least two big blinds",
                format!("set it to {} or more", 2 * big_blind),
            )?;
        } else if ante > 0 && big_blind_ante > 0 {
            self.big_blind_ante
                .forbid("the big-blind ante stands in for everyone's `ante`", "keep one of the two")?;
        }
        Ok(Stakes { small_blind, big_blind, straddle, ante, big_blind_ante })
    }
}

fn table_size(
    seats: &Key<Seats>,
    players: &Key<Seats>,
    format: FormatKind,
    preset: &Preset,
) -> Result<usize> {
    let game_limit = preset.game().family().max_seats;
    let most = game_limit.min(format.max_seats());
    for key in [seats, players] {
        if let Some(count) = key.value()?.filter(|count| !(2..=most).contains(count)) {
            let table = if most == game_limit {
                preset.name.to_owned()
            } else {
                format!("a {}'s table", format.noun())
            };
            key.forbid(format!("{table} seats 2 to {most} players, not {count}"), "seat that many")?;
        }
    }
    if let Some((own, playing)) = seats.value()?.zip(players.value()?).filter(|(own, playing)| own != playing)
    {
        seats.forbid(format!("the game has {own} seats, and {playing} are to play"), "remove `seats`")?;
    }
    seats.or(players).value_or(format.default_seats().min(most))
}

/// Checks that play can begin with this stack. `key` is the key that sets it.
pub fn check_stack(game: &GameSettings, stack: Chips, place: &Place, key: &str) -> Result<()> {
    let unit = game.stakes().unit();
    let unit_name = game.unit_name();
    if stack < unit {
        let cause =
            format!("a stack of {} does not cover the {unit_name} of {}", grouped(stack), grouped(unit));
        return place.refuse(cause, format!("raise `{key}`: {} is 100 {unit_name}s", grouped(100 * unit)));
    }
    if game.cap == 0 && stack > MAX_STACK_IN_BETS * unit {
        let cause = format!(
            "a stack of {} is past the limit of {} {unit_name}s",
            grouped(stack),
            grouped(MAX_STACK_IN_BETS)
        );
        return place.refuse(cause, format!("set `{key}` to {} or less", grouped(MAX_STACK_IN_BETS * unit)));
    }
    Ok(())
}
