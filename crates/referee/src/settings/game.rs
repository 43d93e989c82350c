//! The game and its stakes.

use felt_arena_engine::{
    BetAmounts, Betting, Chips, Description, Game, GameError, MAX_CHIPS, Preset, StakedGame, Stakes,
};
use felt_arena_text::grouped;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::record::HandRecord;

/// Two bots can raise the minimum until they are all-in, and every turn carries the hand so far. This limit and
/// `MAX_CAP` keep such a turn within one message.
const MAX_STACK_IN_BETS: Chips = 10_000;

/// A game and its stakes, in the words of `arena.yaml`. An amount of 0 means none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSettings {
    /// The game's name. It is a preset's, unless there are `rules` or a `mix`.
    pub preset: String,
    pub seats: usize,
    pub stack: Chips,
    /// The small blind and the big blind.
    pub blinds: [Chips; 2],
    pub straddle: Chips,
    pub ante: Chips,
    pub big_blind_ante: Chips,
    /// The betting structure, which in a mixed game is that of its first game.
    pub betting: String,
    /// The most bets in a round of fixed-limit.
    pub cap: u32,
    /// The most cards that a player may take in each draw.
    pub draws: Vec<u8>,
    pub quads_scoop: bool,
    pub muck: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub button_blind: Chips,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bring_in: Chips,
    #[serde(default, skip_serializing_if = "is_default")]
    pub small_bet: Chips,
    #[serde(default, skip_serializing_if = "is_default")]
    pub big_bet: Chips,
    #[serde(default, skip_serializing_if = "is_default")]
    pub open_pair_doubles: bool,
    /// The rules of a user's game file, so that a run can be read without the file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Option<StoredRules>,
    /// The games that a mixed game rotates through, each with its own stakes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mix: Vec<GameSettings>,
    /// How many hands each of those games is played for. `None` is an orbit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hands_each: Option<u32>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// `StoredRules` are a game that is kept as the text of a game file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredRules(pub Game);

impl Serialize for StoredRules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for StoredRules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

impl GameSettings {
    /// Returns the preset as it is, at a table with this many seats.
    pub fn new(preset: &Preset, seats: usize) -> Self {
        Self::described(preset.description(), seats)
    }

    /// Returns what a game file describes, at a table with this many seats.
    pub fn described(description: &Description, seats: usize) -> Self {
        let Description { name, stakes, stack, games, hands_each } = description;
        let mut games: Vec<Self> = games.iter().map(|staked| Self::of_one(staked, seats, *stack)).collect();
        if !description.is_mixed() {
            return games.remove(0);
        }
        let Self { betting, cap, .. } = games[0].clone();
        let mix = Self {
            preset: name.clone(),
            seats,
            stack: *stack,
            betting,
            cap,
            mix: games,
            hands_each: *hands_each,
            ..Self::default()
        };
        mix.with_amounts(stakes, BetAmounts::default())
    }

    fn of_one(StakedGame { name, game, stakes, sizes }: &StakedGame, seats: usize, stack: Chips) -> Self {
        let is_preset = Preset::named(name).is_some_and(|preset| preset.game() == *game);
        let settings = Self {
            preset: name.clone(),
            seats,
            stack,
            betting: game.betting().name().to_owned(),
            cap: if let Betting::FixedLimit { cap: Some(cap) } = game.betting() { cap } else { 0 },
            draws: game.draws().collect(),
            rules: (!is_preset).then_some(StoredRules(*game)),
            ..Self::default()
        };
        settings.with_amounts(stakes, *sizes)
    }

    /// Returns the same game with exactly these amounts.
    pub fn with_amounts(self, stakes: &Stakes, sizes: BetAmounts) -> Self {
        let Stakes { small_blind, big_blind, straddle, ante, big_blind_ante } = *stakes;
        let BetAmounts { button_blind, bring_in, small_bet, big_bet } = sizes;
        let blinds = [small_blind, big_blind];
        Self { blinds, straddle, ante, big_blind_ante, button_blind, bring_in, small_bet, big_bet, ..self }
    }

    /// Returns the same game at a table with other forced bets, such as those of a tournament's level.
    pub fn at_stakes(&self, stakes: &Stakes) -> Self {
        if self.is_mixed() {
            return self.clone().with_amounts(stakes, self.sizes());
        }
        let staked = self.description().at_stakes(0, stakes);
        self.clone().with_amounts(&staked.stakes, staked.sizes)
    }

    pub fn is_mixed(&self) -> bool {
        !self.mix.is_empty()
    }

    /// Returns the settings of each game: these alone, or those within a mixed game.
    pub fn each_game(&self) -> &[Self] {
        if self.is_mixed() { &self.mix } else { std::slice::from_ref(self) }
    }

    /// Returns the rules of a game that is not mixed, or `None` if a name is unknown, as it may be in a store from
    /// elsewhere.
    pub fn try_game(&self) -> Option<Result<Game, GameError>> {
        let usual = match self.rules {
            Some(StoredRules(game)) => game,
            None => Preset::named(&self.preset).filter(|preset| !preset.description().is_mixed())?.game(),
        };
        let betting = match Betting::named(&self.betting)? {
            Betting::FixedLimit { .. } => Betting::FixedLimit { cap: Some(self.cap) },
            betting => betting,
        };
        let mut game = usual.with_betting(betting).with_muck(self.muck).with_draws(&self.draws);
        if self.quads_scoop {
            game = game.and_then(Game::with_quads_scoop);
        }
        Some(if self.open_pair_doubles { game.and_then(Game::with_open_pair) } else { game })
    }

    fn checked_game(&self) -> Game {
        self.try_game().and_then(Result::ok).expect("settings are checked when they are read")
    }

    /// Returns the rules of each game. The settings must be [valid](super::Settings::is_valid).
    pub fn games(&self) -> Games {
        let description = self.description();
        let at_this_table =
            (0..description.games.len()).map(|index| description.at_stakes(index, &description.stakes));
        Games { games: at_this_table.collect(), unit: description.stakes.unit() }
    }

    /// Returns the rules, unless this is a mixed game. The settings must be valid.
    pub fn only_game(&self) -> Option<Game> {
        (!self.is_mixed()).then(|| self.checked_game())
    }

    /// Returns the games with their stakes. The settings must be valid.
    pub fn description(&self) -> Description {
        let staked = |own: &Self| StakedGame {
            name: own.preset.clone(),
            game: own.checked_game(),
            stakes: own.stakes(),
            sizes: own.sizes(),
        };
        Description {
            name: self.preset.clone(),
            stakes: self.stakes(),
            stack: self.stack,
            games: self.each_game().iter().map(staked).collect(),
            hands_each: self.hands_each,
        }
    }

    pub fn stakes(&self) -> Stakes {
        let Self { blinds: [small_blind, big_blind], straddle, ante, big_blind_ante, .. } = *self;
        Stakes { small_blind, big_blind, straddle, ante, big_blind_ante }
    }

    pub fn sizes(&self) -> BetAmounts {
        let Self { button_blind, bring_in, small_bet, big_bet, .. } = *self;
        BetAmounts { button_blind, bring_in, small_bet, big_bet }
    }

    /// Returns the name of the bet in which win rates are counted.
    pub fn unit_name(&self) -> &'static str {
        if self.blinds[1] > 0 { "big blind" } else { "ante" }
    }

    pub fn is_valid(&self) -> bool {
        let has_its_rules = |own: &Self| {
            let seats_all = |game: Game| (2..=game.max_seats()).contains(&self.seats);
            own.has_valid_amounts()
                && !own.is_mixed()
                && own.try_game().and_then(Result::ok).is_some_and(seats_all)
        };
        self.has_valid_amounts()
            && self.each_game().iter().all(has_its_rules)
            && (self.mix.is_empty() || (2..=Description::MAX_MIXED).contains(&self.mix.len()))
            && self.hands_each != Some(0)
    }

    /// Returns the cause and the remedy if play cannot begin with this stack. `key` is what the user sets it with.
    pub fn mistake_in_stack(&self, stack: Chips, key: &str) -> Option<(String, String)> {
        let unit = self.stakes().unit();
        let unit_name = self.unit_name();
        let a_stack = format!("a stack of {}", grouped(stack));
        let most = MAX_STACK_IN_BETS * unit;
        if stack < unit {
            let cause = format!("{a_stack} does not cover the {unit_name} of {}", grouped(unit));
            Some((cause, format!("raise `{key}`: {} is 100 {unit_name}s", grouped(100 * unit))))
        } else if stack > most && self.each_game().iter().any(|own| own.cap == 0) {
            let cause = format!("{a_stack} is past the limit of {} {unit_name}s", grouped(MAX_STACK_IN_BETS));
            Some((cause, format!("set `{key}` to {} or less", grouped(most))))
        } else {
            None
        }
    }

    fn has_valid_amounts(&self) -> bool {
        let forced = [self.blinds[0], self.blinds[1], self.straddle, self.ante, self.big_blind_ante];
        let sizes = [self.button_blind, self.bring_in, self.small_bet, self.big_bet];
        (1..=MAX_CHIPS).contains(&self.stack)
            && forced.iter().chain(&sizes).all(|bet| (0..=MAX_CHIPS).contains(bet))
            && self.stakes().unit() > 0
    }
}

/// `Games` are a run's game, or the games within its mixed game, at the table's stakes.
#[derive(Clone, Debug)]
pub struct Games {
    games: Vec<StakedGame>,
    unit: Chips,
}

impl Games {
    /// A damaged record that names no game gets the last.
    fn staked(&self, record: &HandRecord) -> &StakedGame {
        &self.games[usize::from(record.game).min(self.games.len() - 1)]
    }

    /// Returns the game that a recorded hand was.
    pub fn of(&self, record: &HandRecord) -> &Game {
        &self.staked(record).game
    }

    pub fn name_of(&self, record: &HandRecord) -> &str {
        &self.staked(record).name
    }

    /// Returns the big blind or the ante in which a hand's winnings are counted. In a tournament it is its level's.
    pub fn unit_of(&self, record: &HandRecord) -> Chips {
        let min_bet = self.staked(record).min_bet();
        if min_bet == self.unit {
            return record.setup.min_bet.max(1);
        }
        (i128::from(record.setup.min_bet) * i128::from(self.unit) / i128::from(min_bet))
            .clamp(1, MAX_CHIPS.into()) as Chips
    }

    pub fn staked_games(&self) -> &[StakedGame] {
        &self.games
    }

    pub fn iter(&self) -> impl Iterator<Item = &Game> + Clone {
        self.games.iter().map(|staked| &staked.game)
    }

    pub fn max_seats(&self) -> usize {
        self.iter().map(Game::max_seats).min().unwrap_or(0)
    }
}
