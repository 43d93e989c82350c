//! The keys of the top level, and the way from them to a [`RunSetup`].

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use felt_arena_referee::settings::{
    ClockSettings, FormatSettings, GameSettings, LadderRanking, OnCrash, Settings,
};
use felt_arena_runner::run::RunSetup;
use felt_arena_store::layout::RUNS;
use felt_arena_text::{counted, grouped, printable_path, quoted, read_text};

use super::{
    adapted,
    bots::{self, BotKeys, MAX_BOTS, ResolvedBot},
    event::{self, EntryKeys, SeriesKeys, StartKeys},
    format::{self, FormatKind},
    game::{DEFAULT_GAME, GameKeys, ResolvedGame, Seats},
    hosting::ServeKeys,
    levels::StructureKeys,
    neighbours,
    parse::*,
    sandbox::{self, SandboxKeys},
};

pub const DEFAULT_FILE: &str = "arena.yaml";
const MAX_FILE_MIB: u64 = 1;
/// As hex digits, this many bytes of a seed are 128 bits.
const SAFE_SEED_BYTES: usize = 32;
/// Every pairing of this many bots is some 20,000 matches.
const MAX_LADDER_BOTS: usize = 200;
const MAX_LADDER_MATCHES: usize = 1_000_000;
const DEFAULT_ROUNDS: u32 = 1;

/// These are the settings of Felt Arena. Only `bots` is needed.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "arena.yaml")]
pub struct TopKeys {
    #[serde(flatten)]
    pub play: PlayKeys,
    /// Any text or number, which fixes the cards. Without it, 256 random bits are drawn.
    pub seed: Key<Option<Text<Seed>>>,
    /// The bots. Each is a map, or just what its `run` would be.
    pub(super) bots: Key<Option<Vec<BotKeys>>>,
    /// In a ladder, bots that play each of `bots`. Neither list then plays itself.
    pub(super) opponents: Key<Option<Vec<BotKeys>>>,
    /// The most hands in play at once.
    #[schemars(extend("default" = Settings::DEFAULT_TABLES))]
    pub tables: Key<Number<u32, 1, { Settings::MAX_TABLES as u64 }>>,
    /// Whether the first fault stops the run.
    pub strict: Key<bool>,
    /// The settings of `arena serve`, which other commands leave aside.
    pub(super) serve: Key<Option<ServeKeys>>,
    #[serde(flatten)]
    pub ladder: LadderKeys,
    #[serde(flatten)]
    pub(super) series: SeriesKeys,
    #[serde(flatten)]
    pub(super) entry: EntryKeys,
    #[serde(flatten)]
    pub(super) structure: StructureKeys,
    #[serde(flatten)]
    pub(super) start: StartKeys,
    #[serde(flatten)]
    pub(super) sandbox: SandboxKeys,
}

impl Section for TopKeys {}

/// These keys stand at the top level and in a host's event, which inherits all but `hands` and `format`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PlayKeys {
    /// A name from `arena games`, a game file, or a map such as '{preset: holdem, stack: 20000}'.
    #[schemars(extend("default" = DEFAULT_GAME))]
    game: Key<GameKeys>,
    /// The number of hands in each match, over all its legs.
    #[schemars(extend("default" = Settings::DEFAULT_HANDS))]
    pub hands: Key<Number<u64, 1, 1_000_000_000>>,
    /// The format decides who sits where, and with what.
    #[schemars(extend("default" = "ladder"))]
    pub(super) format: Key<Word<FormatKind>>,
    /// Whether the luck of the cards is taken out of win rates.
    #[schemars(extend("default" = true))]
    pub luck_correction: Key<bool>,
    /// The time for one decision, such as 500ms. `off` turns the clock off, for a debugger.
    #[schemars(extend("default" = Time::text(ClockSettings::DEFAULT.decision_time)))]
    pub decision_time: Key<TimeLimit>,
    /// Each bot's reserve of time for a leg.
    #[schemars(extend("default" = Time::text(ClockSettings::DEFAULT.time_bank)))]
    pub time_bank: Key<Time>,
    /// All the time that a bot may think in one match. A bot that uses it up forfeits.
    #[schemars(extend("default" = Time::text(ClockSettings::DEFAULT.time_budget)))]
    time_budget: Key<TimeLimit>,
    /// The most turns that a bot gets time to think about together.
    #[schemars(extend("default" = ClockSettings::DEFAULT.max_batch))]
    max_batch: Key<Number<u32, 1, 4096>>,
    /// What happens to a launched bot that crashes: forfeit or restart.
    #[schemars(extend("default" = OnCrash::default()))]
    pub on_crash: Key<Word<OnCrash>>,
    /// With `on_crash: restart`, the most times that a bot is started again in one leg.
    #[schemars(extend("default" = Settings::DEFAULT_MAX_RESTARTS))]
    pub max_restarts: Key<Number<u32, 1, { Settings::MOST_RESTARTS as u64 }>>,
    /// The most bytes of a bot's note that are kept.
    #[schemars(extend("default" = Settings::DEFAULT_MAX_NOTE_BYTES))]
    max_note_bytes: Key<Number<u32, 1, 65_536>>,
    /// Whether a persistent or remote bot is given an id for each opponent, which stays the same from match to match.
    #[schemars(extend("default" = false))]
    opponent_ids: Key<bool>,
}

impl PlayKeys {
    /// Returns these terms of play for a command that has its own players and length.
    pub(super) fn for_another_table(mut self) -> Self {
        if let Some(game) = self.game.get_mut() {
            game.seats = Key::default();
        }
        Self { hands: Key::default(), format: Key::default(), ..self }
    }
}

impl Keyword for OnCrash {
    const WORDS: &[(&str, Self)] = &[("forfeit", Self::Forfeit), ("restart", Self::Restart)];
}

/// These keys of the top level are for a ladder alone.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct LadderKeys {
    /// Whether each deal is played in every seat rotation. This is on by default, unless a bot cannot forget cards.
    pub duplicate: Key<bool>,
    /// With three or more seats, about the most matches that a ladder plays.
    #[schemars(extend("default" = Settings::DEFAULT_MAX_MATCHES))]
    pub(super) max_matches: Key<Number<usize, 1, 10_000>>,
    /// How often a ladder plays each match, on fresh deals.
    #[schemars(extend("default" = DEFAULT_ROUNDS))]
    pub rounds: Key<Number<u32, 1, 1000>>,
    /// How a ladder is put in order: total or run-off.
    #[schemars(extend("default" = LadderRanking::default()))]
    pub ranking: Key<Word<LadderRanking>>,
}

impl LadderKeys {
    pub(super) fn apply_to(&self, settings: &mut Settings) -> Result<()> {
        settings.duplicate = self.duplicate.value()?;
        settings.max_matches = self.max_matches.value_or(settings.max_matches)?;
        settings.repetitions = self.rounds.value_or(DEFAULT_ROUNDS)?;
        settings.ranking = self.ranking.value_or(settings.ranking)?;
        Ok(())
    }
}

impl Keyword for LadderRanking {
    const WORDS: &[(&str, Self)] = &[("total", Self::Total), ("run-off", Self::RunOff)];
    const SYNONYMS: &[(&str, Self)] = &[("runoff", Self::RunOff), ("instant-run-off", Self::RunOff)];
}

/// A `Seed` is the text that fixes the cards.
pub struct Seed;

impl TextKind for Seed {
    const MAX_CHARS: usize = 1000;
    const EXAMPLE: &str = "42";
}

/// A `SettingsInput` is what a file and the command line say, before it is resolved.
#[derive(Default)]
pub struct SettingsInput {
    pub keys: TopKeys,
    /// The number of players that the command line seats at one table, if it does.
    pub players: Key<Seats>,
    /// The start of the file, or the command that has none.
    pub(super) place: Place,
    /// The folder from which paths are given.
    pub(super) folder: PathBuf,
    pub(super) file: Option<PathBuf>,
}

impl SettingsInput {
    /// Returns the input of a command that has no file, with no key set yet. Its paths start in the current folder.
    pub fn new(command: &str) -> Self {
        Self {
            place: Place::new(command, ""),
            folder: std::env::current_dir().unwrap_or_default(),
            ..Self::default()
        }
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        let input = Self::parse(&printable_path(path), &read_text(path, MAX_FILE_MIB)?)?;
        let folder = folder_of(path).or_else(|error| input.place.refuse(error, "check the path"))?;
        Ok(Self { folder, file: Some(path.to_owned()), ..input })
    }

    /// Parses the text of a settings file. Messages call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let raw = parse_yaml(text, &Place { line: Some(1), ..Place::new(name, "") })?;
        Ok(Self { keys: TopKeys::read(&raw)?, place: raw.place, ..Self::new(name) })
    }

    /// Sets the game from the text of `--game`, which is YAML, if that flag was passed.
    pub fn set_game(&mut self, text: &Option<String>) -> Result<()> {
        if let Some(text) = text {
            self.keys.play.game = parse_yaml(text, &Place::new("--game", "game"))?.into();
        }
        Ok(())
    }

    /// Sets the bots to those of the command line.
    pub fn set_bots(&mut self, bots: impl IntoIterator<Item = BotKeys>) {
        let entries =
            bots.into_iter().map(|keys| Given { place: keys.run.place_or(&self.place).clone(), value: keys });
        self.keys.bots.set(self.place.clone(), Some(entries.collect()));
    }

    /// Resolves the game alone.
    pub fn resolve_game(&self) -> Result<GameSettings> {
        Ok(self.game(&self.keys.play, &self.place, FormatKind::Ladder)?.settings)
    }

    /// Resolves the settings of a run, whose bots must fill its tables.
    pub fn resolve(&self) -> Result<RunSetup> {
        let setup = self.resolve_field(true)?;
        if setup.settings.format == FormatSettings::Ladder {
            self.check_ladder(&setup.settings)?;
        }
        Ok(setup)
    }

    /// Resolves settings with any number of bots. A host gets more with tokens, and a check seats its own opponents.
    pub fn resolve_any_field(&self) -> Result<RunSetup> {
        self.resolve_field(false)
    }

    fn resolve_field(&self, needs_two_bots: bool) -> Result<RunSetup> {
        let keys = &self.keys;
        let kind = keys.play.format.value_or(FormatKind::Ladder)?;
        kind.refuse_keys_of(FormatKind::Ladder, given_keys(&keys.ladder))?;
        kind.refuse_keys_of(FormatKind::Ladder, keys.opponents.place().cloned().into_iter())?;
        let event_keys =
            given_keys(&keys.entry).chain(given_keys(&keys.structure)).chain(given_keys(&keys.start));
        kind.refuse_keys_of(FormatKind::Tournament, given_keys(&keys.series).chain(event_keys))?;
        let mut game = self.game(&keys.play, &self.place, kind)?;
        let mut entrants = self.entrants(kind, needs_two_bots)?;
        let format = match kind {
            FormatKind::Ladder => game.check_stack().map(|()| FormatSettings::Ladder)?,
            FormatKind::Ring => {
                FormatSettings::Ring(format::resolve_ring(&keys.entry.buy_in, &mut game, &entrants)?)
            }
            FormatKind::Tournament => {
                FormatSettings::Tournament(event::resolve_series(keys, &game, &entrants)?)
            }
        };

        let mut setup = self.setup(&keys.play, format, game.settings)?;
        setup.bots_location = keys.bots.place_or(&self.place).to_string();
        setup.launch = bots::take_fingerprints(&mut entrants)?;
        let settings = &mut setup.settings;
        settings.bots = entrants.iter().map(|entrant| entrant.bot.clone()).collect();
        settings.tables = keys.tables.value_or(settings.tables)?;
        settings.strict = keys.strict.value_or(settings.strict)?;
        keys.ladder.apply_to(settings)?;
        if let Some(seed) = keys.seed.value()?.flatten() {
            settings.seed = seed;
            setup.seed_is_drawn = false;
            setup.warnings.extend(short_seed_warning(settings, keys.seed.place_or(&self.place)));
        }
        for ResolvedBot { place, bot, .. } in &entrants {
            super::solver::check_game(place, bot, &settings.game)?;
            setup.warnings.extend(adapted::check_game(place, bot, settings)?);
        }
        setup.warnings.dedup();
        Ok(setup)
    }

    /// Resolves the game of the top level, or of a host's event at `place`.
    pub(super) fn game<'a>(
        &'a self,
        play: &'a PlayKeys,
        place: &'a Place,
        kind: FormatKind,
    ) -> Result<ResolvedGame<'a>> {
        static NO_KEYS: LazyLock<GameKeys> = LazyLock::new(GameKeys::default);
        let game = play.game.or(&self.keys.play.game);
        game.get()?.unwrap_or(&NO_KEYS).resolve(game.place_or(place), kind, &self.players, &self.folder)
    }

    /// Returns the setup of the top level or of a host's event, with a drawn seed and no bots yet.
    pub(super) fn setup(
        &self,
        play: &PlayKeys,
        format: FormatSettings,
        game: GameSettings,
    ) -> Result<RunSetup> {
        let top = &self.keys.play;
        let mut settings = Settings::new(format, game, Vec::new(), &draw_seed());
        settings.hands = play.hands.value_or(settings.hands)?;
        settings.luck_correction =
            play.luck_correction.or(&top.luck_correction).value_or(settings.luck_correction)?;
        settings.on_crash = play.on_crash.or(&top.on_crash).value_or(settings.on_crash)?;
        settings.max_restarts = play.max_restarts.or(&top.max_restarts).value_or(settings.max_restarts)?;
        settings.max_note_bytes =
            play.max_note_bytes.or(&top.max_note_bytes).value_or(settings.max_note_bytes)?;
        settings.opponent_ids = play.opponent_ids.or(&top.opponent_ids).value_or(settings.opponent_ids)?;
        let clock = &mut settings.clock;
        clock.decision_time = play.decision_time.or(&top.decision_time).value_or(clock.decision_time)?;
        clock.time_bank = play.time_bank.or(&top.time_bank).value_or(clock.time_bank)?;
        clock.time_budget = play.time_budget.or(&top.time_budget).value_or(clock.time_budget)?;
        clock.max_batch = play.max_batch.or(&top.max_batch).value_or(clock.max_batch)?;
        let mut setup = RunSetup { seed_is_drawn: true, ..RunSetup::new(settings) };
        if let (FormatSettings::Tournament(_), Some(place)) = (&setup.settings.format, play.hands.place()) {
            let cause = "a tournament is played to its end, whatever `hands` says";
            setup.warnings.push(place.error(cause, "use `repeat` for more").0);
        }
        Ok(setup)
    }

    fn entrants(&self, kind: FormatKind, needs_two_bots: bool) -> Result<Vec<ResolvedBot<'_>>> {
        let entries = self.keys.bots.get()?.and_then(Option::as_deref).unwrap_or_default();
        let opponents = self.keys.opponents.get()?.and_then(Option::as_deref).unwrap_or_default();
        let mut entrants = bots::resolve(entries, opponents, &self.keys.sandbox, &self.folder)?;
        bots::note_origins(&mut entrants, self.file.as_deref());
        neighbours::mark_foreign_files(&mut entrants, &self.folder, self.file.as_deref());
        let place = self.keys.bots.place_or(&self.place);
        if needs_two_bots && entries.is_empty() {
            return place.refuse(
                "there are no `bots`",
                "list at least two, each like `- {name: caller, run: builtin:call}`",
            );
        } else if needs_two_bots && entrants.len() == 1 {
            return place.refuse(format!("2 to {MAX_BOTS} bots can play, not 1"), "list that many");
        }
        if entrants.iter().any(|entrant| entrant.bot.sandbox.is_some()) {
            let secrets = self.file.clone().into_iter().chain([self.folder.join(RUNS), RUNS.into()]);
            sandbox::keep_apart(&mut entrants, secrets)?;
        } else {
            self.keys.sandbox.refuse_idle_limits()?;
        }
        entrants.iter().try_for_each(|entrant| kind.refuse_bot_keys(entrant))?;
        Ok(entrants)
    }

    fn check_opponents(&self, settings: &Settings) -> Result<()> {
        let opponents = settings.bots.iter().filter(|bot| bot.is_opponent).count();
        let other_seats = settings.game.seats - 1;
        if (1..other_seats).contains(&opponents) {
            let cause = format!(
                "`opponents` must fill the other {other_seats} seats, and has {}",
                counted(opponents as u64, "bot")
            );
            self.keys.opponents.forbid(cause, "list more, or give one `copies`")?;
        }
        if opponents > 0 && settings.ranking == LadderRanking::RunOff {
            let cause = "a run-off needs bots that play each other, and these play only `opponents`";
            self.keys.ladder.ranking.forbid(cause, "remove one of the two keys")?;
        }
        Ok(())
    }

    fn check_ladder(&self, settings: &Settings) -> Result<()> {
        let TopKeys { play, ladder, .. } = &self.keys;
        let bots = settings.bots.len();
        self.check_opponents(settings)?;
        if settings.game.seats > bots {
            let cause = format!("the game has {} seats, and there are only {bots} bots", settings.game.seats);
            return play
                .game
                .place_or(&self.place)
                .refuse(cause, format!("add bots, or set `seats` to {bots} or fewer"));
        }
        if bots > MAX_LADDER_BOTS {
            self.keys.bots.forbid(
                format!("a ladder has at most {MAX_LADDER_BOTS} bots, not {bots}"),
                "split the field",
            )?;
        }
        if let Some(bot) = settings.bots.iter().find(|bot| bot.persistent && settings.duplicate == Some(true))
        {
            let cause =
                format!("{} is persistent, so in duplicate it would see each deal again", quoted(&bot.name));
            ladder.duplicate.forbid(cause, "remove `duplicate`: the other bots' matches still use it")?;
        }
        if settings.repetitions as usize * (bots * bots / 2).max(settings.max_matches) > MAX_LADDER_MATCHES {
            let cause =
                format!("these rounds would be more than {} matches", grouped(MAX_LADDER_MATCHES as u64));
            ladder.rounds.forbid(cause, "play fewer, with more `hands` in each")?;
        }
        Ok(())
    }
}

/// Returns the folder of a settings file, from which its paths are given.
pub fn folder_of(file: &Path) -> std::io::Result<PathBuf> {
    Ok(std::path::absolute(file)?.parent().unwrap_or(Path::new("/")).to_owned())
}

/// Returns a new secret seed.
pub fn draw_seed() -> String {
    hex::encode(rand::random::<[u8; 32]>())
}

fn short_seed_warning(settings: &Settings, place: &Place) -> Option<String> {
    let bot = settings
        .bots
        .iter()
        .find(|bot| !bot.is_trusted())
        .filter(|_| settings.seed.len() < SAFE_SEED_BYTES)?;
    let cause = format!(
        "{} could find a seed this short from its own cards, and so see all the others",
        quoted(&bot.name)
    );
    Some(place.error(cause, "unless you trust it, leave the seed out").0)
}
