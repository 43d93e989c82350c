//! The settings in force, with every default filled in. The store keeps them as JSON.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use felt_arena_engine::{Chips, Seed};
use serde::{Deserialize, Serialize};

use super::{
    Build, Command, Env, Format, GameSettings, HostSettings, Node, bots, event,
    fingerprint::Watched,
    format::Kind,
    game,
    node::{Fields, Value},
    sandbox::{self, Sandbox},
};
use crate::{
    input::{WrongInput, quoted},
    layout::RUNS,
};

pub(super) const KEYS: &[&str] = &[
    "game",
    "hands",
    "format",
    "seed",
    "bots",
    "tables",
    "duplicate",
    "luck_correction",
    "decision_time",
    "time_bank",
    "max_batch",
    "max_matches",
    "strict",
    "rounds",
    "ranking",
    "repeat",
    "events",
    "serve",
];

pub(super) fn all_keys() -> Vec<&'static str> {
    [KEYS, event::SHARED_KEYS, sandbox::KEYS].concat()
}

const MAX_HANDS: u64 = 1_000_000_000;
const MAX_ROUNDS: u64 = 1000;
const MAX_SEED_CHARS: usize = 1000;
/// As hex digits, 128 bits.
const SAFE_SEED_BYTES: usize = 32;
/// Every pairing of this many is some 20,000 matches.
const MAX_LADDER_BOTS: usize = 200;
/// Fixed, whatever the machine: a bot that learns plays differently at another number of tables.
const DEFAULT_TABLES: u32 = 512;
/// A step takes one decision from each tournament, for all its bots together, so batches need more to fill.
const DEFAULT_TOURNAMENT_TABLES: u32 = 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub format: Format,
    pub game: GameSettings,
    /// For each match, over all its legs.
    pub hands: u64,
    pub seed: String,
    pub tables: u32,
    /// `None` leaves it to each match: on, unless a bot's memory cannot be wiped.
    pub duplicate: Option<bool>,
    /// Whether scoring takes out the luck of the cards. Runs from before this key were scored without.
    #[serde(default)]
    pub luck_correction: bool,
    pub clock: ClockSettings,
    /// Whether the first fault stops the run.
    pub strict: bool,
    /// With three or more seats, the most tables of different bots that a ladder plays.
    pub max_matches: usize,
    /// How often a ladder plays each match, on fresh deals each time.
    pub rounds: u32,
    pub ranking: Ranking,
    /// Whether it is a ladder from a file, which may be played into the same folder again.
    pub may_grow: bool,
    /// Whether the user gave no seed.
    #[serde(skip)]
    pub seed_is_drawn: bool,
    /// Set under `arena serve`, where the bots are every version that has come.
    pub host: Option<HostSettings>,
    pub bots: Vec<BotSettings>,
    /// Where the bots are listed, for a refusal that depends on the machine.
    #[serde(skip)]
    pub bots_place: String,
    /// About settings that are harmless, but have no effect.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// How a ladder's bots are put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ranking {
    /// By winnings against all.
    Total,
    /// The last by winnings drops out, its matches with it, and so on.
    RunOff,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockSettings {
    /// `None` turns the clock off.
    #[serde(with = "humantime_serde")]
    pub decision_time: Option<Duration>,
    #[serde(with = "humantime_serde")]
    pub time_bank: Duration,
    /// The most turns that a bot gets time to think about together.
    pub max_batch: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotSettings {
    pub name: String,
    /// It changes when the bot does. A bot with a `build` has none until it is built.
    pub fingerprint: String,
    #[serde(skip)]
    pub watched: Watched,
    /// The entry's name, if it has `copies`.
    pub copy_of: Option<String>,
    pub owner: Option<String>,
    /// At a host, its name before a later version took that.
    #[serde(skip)]
    pub retired_from: Option<String>,
    pub run: Command,
    pub dir: PathBuf,
    pub build: Option<Build>,
    #[serde(skip)]
    pub env: Env,
    pub sandbox: Option<Sandbox>,
    pub stateless: bool,
    pub persistent: bool,
    /// The most copies that play at once. `None` is no limit.
    pub max_instances: Option<usize>,
    #[serde(with = "humantime_serde")]
    pub startup_time: Option<Duration>,
    /// In a ring game, if it is not the game's stack.
    pub buy_in: Option<Chips>,
    /// In a tournament, the level at which it enters, if it is late.
    pub late_entry: Option<u32>,
}

impl BotSettings {
    /// A bot that comes to a host with a token.
    pub fn visitor(name: &str, owner: &str, version: &str) -> Self {
        let mut entry = Node::map("");
        entry.set("run", Node::text("", "remote"));
        let (bot, ..) =
            bots::entry_of(&entry, &Fields::default(), Path::new("")).expect("that is a whole entry");
        Self {
            name: name.to_owned(),
            owner: Some(owner.to_owned()),
            fingerprint: format!("version {version}"),
            ..bot
        }
    }

    /// The name that all its versions share.
    pub fn entrant(&self) -> &str {
        self.retired_from.as_deref().unwrap_or(&self.name)
    }

    /// Without an `owner`, a bot is its own.
    pub fn owner(&self) -> &str {
        self.owner.as_deref().unwrap_or(self.entrant())
    }

    /// As its author gave it, which may be empty, or else the start of its fingerprint.
    pub fn version(&self) -> &str {
        self.fingerprint.strip_prefix("version ").or(self.fingerprint.get(..8)).unwrap_or_default()
    }

    /// Whether the referee cannot make the bot forget the cards that it has seen.
    pub fn remembers(&self) -> bool {
        self.persistent || self.run == Command::Remote
    }
}

impl Settings {
    /// `home` is where bots start. `seats` is given when all the bots are to sit at one table.
    pub fn read(root: &Node, home: &Path, seats: Option<&Node>) -> Result<Self, WrongInput> {
        Self::read_for(root, home, seats, None)
    }

    /// A host's file may have any number of bots, since more come with tokens.
    pub(super) fn read_for(
        root: &Node,
        home: &Path,
        seats: Option<&Node>,
        host: Option<HostSettings>,
    ) -> Result<Self, WrongInput> {
        let elsewhere = [
            (game::KEYS, "into `game`, as in `game: {preset: holdem, seats: 6}`"),
            (bots::KEYS, "into a bot's entry"),
        ];
        let fields = root.fields(&all_keys(), &elsewhere)?;
        let kind = Kind::read(&fields)?;
        let usual_game = Node::text(&root.place, "holdem");
        let game_node = fields.get("game").unwrap_or(&usual_game);
        let none = Node::list(&root.place, Vec::new());
        let bots_node = fields
            .get("bots")
            .filter(|bots| !bots.is_empty() || host.is_none())
            .or(host.as_ref().map(|_| &none))
            .ok_or_else(|| {
                root.wrong(
                    "there are no `bots`",
                    "list at least two, each like `- {name: caller, run: builtin:call}`",
                )
            })?;
        let mut game = GameSettings::read_for(kind, game_node, seats, home)?;
        let (entries, mut bots) = bots::read(bots_node, &fields, home)?;
        if let Some(at) = bots.iter().position(|bot| host.is_some() && bot.run == Command::Remote) {
            return Err(entries[at].wrong(
                "at a host, remote bots come with tokens",
                "remove this entry, and call `arena token add NAME`",
            ));
        }
        if bots.len() < 2 && host.is_none() {
            return Err(bots_node.wrong(
                format!("2 to {} bots can play, not {}", bots::MAX_BOTS, bots.len()),
                "list that many",
            ));
        }
        if bots.iter().any(|bot| bot.sandbox.is_some()) {
            let runs = [home.join(RUNS), RUNS.into()];
            let secrets: Vec<_> = root.file.as_deref().map(Path::to_owned).into_iter().chain(runs).collect();
            sandbox::keep_apart(&entries, &mut bots, &secrets)?;
        } else {
            sandbox::refuse_idle_keys(&fields)?;
        }
        let format = Format::read(kind, &fields, (game_node, &mut game), (&entries, &bots))?;
        let mut warnings = Vec::new();
        if kind != Kind::Tournament {
            let at =
                ["stack", "blinds", "ante"].iter().find_map(|key| game_node.child(key)).unwrap_or(game_node);
            game.check_stack(game.stack, at, "stack")?;
        } else if let Some(hands) = fields.get("hands") {
            warnings.push(
                hands
                    .wrong(
                        "a tournament is played to its end, whatever `hands` says",
                        "use `repeat` for more",
                    )
                    .0,
            );
        }
        let usual_tables = if kind == Kind::Tournament { DEFAULT_TOURNAMENT_TABLES } else { DEFAULT_TABLES };
        let seed = fields.get("seed").filter(|seed| !matches!(seed.value, Value::Empty));
        let ranking = fields.read("ranking", |node| match node.word().as_str() {
            "total" => Ok(Ranking::Total),
            "run-off" | "runoff" | "instant-run-off" => Ok(Ranking::RunOff),
            _ => Err(node.is_not("total or run-off", "run-off")),
        })?;
        let mut settings = Self {
            format,
            game,
            rounds: fields.read("rounds", |rounds| rounds.number(1..=MAX_ROUNDS))?.unwrap_or(1),
            ranking: ranking.unwrap_or(Ranking::Total),
            may_grow: false,
            seed_is_drawn: seed.is_none(),
            hands: fields.read("hands", |hands| hands.number(1..=MAX_HANDS))?.unwrap_or(10_000),
            seed: match seed {
                None => hex::encode(rand::random::<[u8; 32]>()),
                Some(seed) => seed.line(MAX_SEED_CHARS, "42")?,
            },
            tables: fields.read("tables", |tables| tables.number(1..=4096))?.unwrap_or(usual_tables),
            duplicate: fields.read("duplicate", Node::switch)?,
            luck_correction: fields.read("luck_correction", Node::switch)?.unwrap_or(true),
            strict: fields.read("strict", Node::switch)?.unwrap_or(false),
            clock: ClockSettings {
                decision_time: fields
                    .read("decision_time", Node::time_limit)?
                    .unwrap_or(Some(Duration::from_secs(2))),
                time_bank: fields
                    .read("time_bank", Node::time)?
                    .map_or(Duration::from_secs(10), Option::unwrap_or_default),
                max_batch: fields.read("max_batch", |most| most.number(1..=4096))?.unwrap_or(64),
            },
            max_matches: fields.read("max_matches", |most| most.number(1..=10_000))?.unwrap_or(100),
            host,
            bots,
            bots_place: bots_node.place.to_string(),
            warnings,
        };
        if let Some(node) = seed.filter(|_| settings.seed.len() < SAFE_SEED_BYTES)
            && let Some(stranger) = settings.bots.iter().find(|bot| {
                bot.run == Command::Remote || bot.sandbox.is_some() && !matches!(bot.run, Command::Builtin(_))
            })
        {
            let cause = format!(
                "{} could find a seed this short from its own cards, and so see all the others",
                quoted(&stranger.name)
            );
            settings.warnings.push(node.wrong(cause, "unless you trust it, leave the seed out").0);
        }
        if kind == Kind::Ladder && settings.host.is_none() {
            settings.check_ladder(&fields, game_node, bots_node)?;
        }
        for (entry, bot) in entries.iter().zip(&settings.bots) {
            let warning = super::adapted::check(entry, bot, &settings)?;
            settings.warnings.extend(warning);
        }
        settings.warnings.dedup();
        Ok(settings)
    }

    fn check_ladder(&self, fields: &Fields, game_node: &Node, bots_node: &Node) -> Result<(), WrongInput> {
        let (seats, bots) = (self.game.seats, self.bots.len());
        if seats > bots {
            let cause = format!("the game has {seats} seats, and there are only {bots} bots");
            return Err(game_node.wrong(cause, format!("add bots, or set `seats` to {bots} or fewer")));
        }
        if bots > MAX_LADDER_BOTS {
            let cause = format!("a ladder has at most {MAX_LADDER_BOTS} bots, not {bots}");
            return Err(bots_node.wrong(cause, "split the field"));
        }
        if let (Some(true), Some(node)) = (self.duplicate, fields.get("duplicate"))
            && let Some(bot) = self.bots.iter().find(|bot| bot.persistent)
        {
            let cause =
                format!("{} is persistent, so in duplicate it would see each deal again", quoted(&bot.name));
            return Err(node.wrong(cause, "remove `duplicate`: the other bots' matches still use it"));
        }
        if let Some(node) = fields.get("rounds")
            && self.rounds as usize * (bots * bots / 2).max(self.max_matches) > 1_000_000
        {
            return Err(node.wrong(
                "these rounds would be more than 1,000,000 matches",
                "play fewer, with more `hands` in each",
            ));
        }
        Ok(())
    }

    /// Makes these the settings of another sitting of a stored run, or says why they cannot be. Only results that were
    /// played on the same terms can stand in one table, and only a ladder from a file may change its bots.
    pub fn follow(&mut self, earlier: &Self) -> Result<(), String> {
        if self.seed_is_drawn {
            self.seed.clone_from(&earlier.seed);
        }
        if self.host.is_some() != earlier.host.is_some() {
            return Err(format!(
                "it holds a run that was {}served, which is never overwritten",
                if self.host.is_some() { "not " } else { "" }
            ));
        }
        if self.host.is_some() {
            let terms = [
                ("`game`", self.game == earlier.game),
                ("`duplicate`", self.duplicate == earlier.duplicate),
                ("`luck_correction`", self.luck_correction == earlier.luck_correction),
            ];
            let changed = terms.iter().find(|(_, is_same)| !is_same);
            return changed.map_or(Ok(()), |(what, _)| {
                Err(format!("the ladder there is played with another {what}, and cannot go on with this one"))
            });
        }
        let grows = self.may_grow && earlier.may_grow;
        let entry = |bot: &BotSettings| {
            (bot.name.clone(), bot.fingerprint.clone(), bot.remembers(), bot.buy_in, bot.late_entry)
        };
        let terms = [
            ("command", self.may_grow == earlier.may_grow),
            ("`format`", self.format == earlier.format),
            ("`game`", self.game == earlier.game),
            ("`seed`", self.seed == earlier.seed),
            (
                if grows { "`hands` (for more, raise `rounds`)" } else { "`hands`" },
                self.hands == earlier.hands,
            ),
            ("`duplicate`", self.duplicate == earlier.duplicate),
            ("`tables`", self.tables == earlier.tables),
            ("clock", self.clock == earlier.clock),
            (
                "bot, or version of one",
                grows || self.bots.iter().map(entry).eq(earlier.bots.iter().map(entry)),
            ),
        ];
        match terms.iter().find(|(_, is_same)| !is_same) {
            Some((what, _)) if grows => Err(format!(
                "the ladder there was played with another {what}, and cannot grow on other terms"
            )),
            Some((what, _)) => Err(format!("it holds a run with another {what}, which is never overwritten")),
            None => Ok(()),
        }
    }

    /// Whether settings from a store hold what the rest of the program takes for granted.
    pub fn is_sound(&self) -> bool {
        let format_is_sound = match &self.format {
            Format::Tournament { repeat, events } => {
                *repeat > 0 && events.iter().all(|event| event.is_sound(self.bots.len()))
            }
            _ => true,
        };
        format_is_sound
            && self.game.try_game().is_some_and(|game| game.is_ok())
            && self.clock.max_batch > 0
            && self.tables > 0
    }

    pub fn seed(&self) -> Seed {
        Seed::new(&self.seed)
    }

    /// The commitment to the seed, in hex.
    pub fn seed_hash(&self) -> String {
        hex::encode(self.seed().hash())
    }
}
