//! The `game` key: a preset or a game file, and the house's changes to it.

use std::path::Path;

use felt_arena_engine::{BetAmounts, Betting, Chips, Description, GameError, Preset, Stakes};
use felt_arena_referee::settings::GameSettings;
use felt_arena_text::whole_number;
use itertools::Itertools;

use super::{
    format::FormatKind,
    game_source::{self, GameSource},
    parse::*,
};

pub const DEFAULT_GAME: &str = "holdem";
const MAX_CAP: u64 = 1000;

/// These are the keys of a game. What they leave out is the preset's.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GameKeys {
    /// The game to start from: a name from `arena games`, a game file, or a game file of the ACPC.
    #[schemars(extend("default" = DEFAULT_GAME))]
    preset: Key<GameName>,
    /// The number of players at a table.
    pub(super) seats: Key<Seats>,
    /// Each player's chips. Most presets have 10,000.
    pub(super) stack: Key<Stack>,
    /// The small blind and the big blind, as in `[50, 100]`, or `none`.
    pub(super) blinds: Key<Blinds>,
    /// A live third blind of at least two big blinds.
    pub(super) straddle: Key<Amount>,
    /// The ante that every player pays.
    pub(super) ante: Key<Amount>,
    /// The ante that the big blind pays for the table, in place of `ante`.
    pub(super) big_blind_ante: Key<Amount>,
    /// A live blind that the button posts, in a game with antes alone.
    button_blind: Key<Amount>,
    /// What the worst up-card posts to open the first round of stud.
    bring_in: Key<Amount>,
    /// The smallest bet, if that is not the big blind or the ante.
    pub(super) small_bet: Key<Amount>,
    /// The big bet of fixed-limit, if that is not twice the small bet.
    pub(super) big_bet: Key<Amount>,
    /// Whether the second round of stud is played for the big bet if anyone shows a pair.
    open_pair_doubles: Key<bool>,
    /// How large a bet may be.
    betting: Key<Word<Betting>>,
    /// The most bets in a round of fixed-limit. Most presets have 4.
    pub(super) cap: Key<Number<u32, 1, MAX_CAP>>,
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
        json_schema!({"type": "string", "examples": Preset::names().collect_vec()})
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
        Description::read_blinds(raw)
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
        let name = self.preset.get()?.map_or(DEFAULT_GAME, String::as_str);
        let GameSource { description, keys: file } =
            game_source::find(name, self.preset.place_or(place), folder)?;
        let seats = table_size(self.seats.or(&file.seats), players, format, &description)?;
        let mut game = GameSettings::described(&description, seats);
        let stack = self.stack.or(&file.stack);
        game.stack = stack.value_or(game.stack)?;
        let stakes = self.stakes(&file, &description.stakes, place)?;
        if game.is_mixed() {
            self.check_keys_of_mix(&stakes)?;
            game = game.with_amounts(&stakes, BetAmounts::default());
            game.muck = self.muck.value_or(false)?;
            for own in &mut game.mix {
                self.change_rules(own, &file, place)?;
            }
            game.betting = game.mix[0].betting.clone();
            game.cap = game.mix[0].cap;
        } else {
            let sizes = self.sizes(&file, &game, &stakes)?;
            game = game.with_amounts(&stakes, sizes);
            self.change_rules(&mut game, &file, place)?;
            self.check_sizes(&game, place)?;
        }
        if game.straddle > 0 && game.seats < 3 {
            self.straddle
                .forbid("a straddle needs a third player", "set `seats` to 3 or more, or remove it")?;
        }
        Ok(ResolvedGame { settings: game, keys: self, place, stack_place: stack.place().cloned() })
    }

    /// Applies the keys that change how one game is played. `file` has the keys that an ACPC game file stands for.
    fn change_rules(&self, game: &mut GameSettings, file: &Self, place: &Place) -> Result<()> {
        let betting =
            self.betting.value_or(Betting::named(&game.betting).expect("the game was described"))?;
        let cap = self.cap.or(&file.cap);
        game.betting = betting.name().to_owned();
        game.cap = if let Betting::FixedLimit { cap: usual } = betting {
            cap.value_or(if game.cap > 0 { game.cap } else { usual.unwrap_or(0) })?
        } else {
            let cause =
                format!("`cap` limits the bets of a fixed-limit round, and this game is {}", game.betting);
            cap.forbid(cause, "remove it, or set `betting: fixed-limit`")?;
            if !self.big_bet.is_given() {
                game.big_bet = 0;
            }
            0
        };
        game.quads_scoop = self.quads_scoop.value_or(false)?;
        game.open_pair_doubles = self.open_pair_doubles.value_or(false)?;
        game.muck = self.muck.value_or(false)?;
        if let Some(draws) = self.draws.get()? {
            game.draws = draws.iter().map(|cards| cards.value).collect();
        }

        let Some(Err(error)) = game.try_game() else { return Ok(()) };
        match error {
            GameError::NoQuadsScoop { .. } => {
                self.quads_scoop.place_or(place).refuse(error, "remove `quads_scoop`")
            }
            GameError::NoOpenPair => {
                self.open_pair_doubles.place_or(place).refuse(error, "remove `open_pair_doubles`")
            }
            GameError::NoDraws { .. } => self.draws.place_or(place).refuse(error, "remove `draws`"),
            GameError::FixedDraws => {
                self.draws.place_or(place).refuse(error, "change the `steps` of a game file instead")
            }
            _ => self.draws.place_or(place).refuse(error, "change `draws` to fit"),
        }
    }

    fn check_keys_of_mix(&self, stakes: &Stakes) -> Result<()> {
        let of_one_game = [
            self.ante.place(),
            self.button_blind.place(),
            self.bring_in.place(),
            self.small_bet.place(),
            self.big_bet.place(),
            self.draws.place(),
            self.quads_scoop.place(),
            self.open_pair_doubles.place(),
        ];
        if let Some(place) = of_one_game.into_iter().flatten().next() {
            let cause = format!("each game of a mix has its own `{}`", place.key);
            let remedy = match place.key.as_str() {
                "draws" => "change the `draw` steps in that game's file",
                "quads_scoop" => "write `scoop: quads` in the showdown of that game's file",
                "open_pair_doubles" => "give the round `size: big-on-open-pair` in that game's file",
                _ => "set it in that game's file; the `blinds` set the size of all the bets",
            };
            return place.refuse(cause, remedy);
        }
        if stakes.big_blind == 0 {
            self.blinds.forbid("the big blind sets the bets of every game of a mix", "give the blinds")?;
        }
        Ok(())
    }

    /// Returns the amounts beside the blinds and the ante. Those that are not set keep their proportion to the small
    /// bet if that is set, and else to the ante.
    fn sizes(&self, file: &Self, usual: &GameSettings, stakes: &Stakes) -> Result<BetAmounts> {
        let small_bet = self.small_bet.or(&file.small_bet);
        let usual_unit = usual.stakes().unit();
        let mut sizes = usual.sizes().scaled(stakes.unit(), usual_unit);
        if let Some(small_bet) = small_bet.value()? {
            let usual_bet = if usual.small_bet > 0 { usual.small_bet } else { usual_unit };
            sizes = BetAmounts {
                small_bet,
                button_blind: sizes.button_blind,
                ..usual.sizes().scaled(small_bet, usual_bet)
            };
        }
        Ok(BetAmounts {
            // Blinds take the place of a preset's button blind, as they do of its antes.
            button_blind: self.button_blind.value_or(if stakes.big_blind > 0 {
                0
            } else {
                sizes.button_blind
            })?,
            bring_in: self.bring_in.value_or(sizes.bring_in)?,
            big_bet: self.big_bet.or(&file.big_bet).value_or(sizes.big_bet)?,
            ..sizes
        })
    }

    fn check_sizes(&self, game: &GameSettings, place: &Place) -> Result<()> {
        let Some((key, cause, remedy)) = game.description().games[0].mistake_in_stakes() else {
            return Ok(());
        };
        let given = [
            self.blinds.place(),
            self.button_blind.place(),
            self.bring_in.place(),
            self.small_bet.place(),
            self.big_bet.place(),
        ];
        given.into_iter().flatten().find(|given| given.key == key).unwrap_or(place).refuse(cause, remedy)
    }

    fn stakes(&self, file: &Self, usual: &Stakes, place: &Place) -> Result<Stakes> {
        let blinds = self.blinds.or(&file.blinds);
        let [small_blind, big_blind] = blinds.value_or([usual.small_blind, usual.big_blind])?;
        // Blinds take the place of a preset's antes.
        let ante = self.ante.or(&file.ante).value_or(if blinds.is_given() && big_blind > 0 {
            0
        } else {
            usual.ante
        })?;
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
    game: &Description,
) -> Result<usize> {
    let game_limit = game.max_seats();
    let most = game_limit.min(format.max_seats());
    for key in [seats, players] {
        if let Some(count) = key.value()?.filter(|count| !(2..=most).contains(count)) {
            let table =
                if most == game_limit { game.name.clone() } else { format!("a {}'s table", format.noun()) };
            let range = if most == 2 { "2".to_owned() } else { format!("2 to {most}") };
            key.forbid(format!("{table} seats {range} players, not {count}"), "seat that many")?;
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
    game.mistake_in_stack(stack, key).map_or(Ok(()), |(cause, remedy)| place.refuse(cause, remedy))
}
