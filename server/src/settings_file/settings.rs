//! The settings in force, with every default filled in. The store keeps them as JSON.

use std::{path::Path, time::Duration};

use felt_arena_referee::settings::{BotCommand, ClockSettings, HostSettings, Ranking, RunKind, Settings};
use felt_arena_runner::run::RunSetup;
use felt_arena_store::layout::RUNS;
use felt_arena_text::{InputError, quoted};

use super::{
    Node, bots, event,
    format::{self, Kind},
    game,
    node::{Fields, Value},
    sandbox,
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

/// `home` is where bots start. `seats` is given when all the bots are to sit at one table.
pub fn read_setup(root: &Node, home: &Path, seats: Option<&Node>) -> Result<RunSetup, InputError> {
    read_for(root, home, seats, None)
}

/// A host's file may have any number of bots, since more come with tokens.
pub(super) fn read_for(
    root: &Node,
    home: &Path,
    seats: Option<&Node>,
    host: Option<HostSettings>,
) -> Result<RunSetup, InputError> {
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
    let mut game = game::read_for(kind, game_node, seats, home)?;
    let (entries, mut bots, launch) = bots::read(bots_node, &fields, home)?;
    if let Some(at) = bots.iter().position(|bot| host.is_some() && bot.run == BotCommand::Remote) {
        return Err(entries[at].wrong(
            "at a host, remote bots come with tokens",
            "remove this entry, and call `arena token add NAME`",
        ));
    }
    if bots.len() < 2 && host.is_none() {
        return Err(bots_node
            .wrong(format!("2 to {} bots can play, not {}", bots::MAX_BOTS, bots.len()), "list that many"));
    }
    if bots.iter().any(|bot| bot.sandbox.is_some()) {
        let runs = [home.join(RUNS), RUNS.into()];
        let secrets: Vec<_> = root.file.as_deref().map(Path::to_owned).into_iter().chain(runs).collect();
        sandbox::keep_apart(&entries, &mut bots, &secrets)?;
    } else {
        sandbox::refuse_idle_keys(&fields)?;
    }
    let format = format::read(kind, &fields, (game_node, &mut game), (&entries, &bots))?;
    let mut warnings = Vec::new();
    if kind != Kind::Tournament {
        let at = ["stack", "blinds", "ante"].iter().find_map(|key| game_node.child(key)).unwrap_or(game_node);
        game::check_stack(&game, game.stack, at, "stack")?;
    } else if let Some(hands) = fields.get("hands") {
        warnings.push(
            hands
                .wrong("a tournament is played to its end, whatever `hands` says", "use `repeat` for more")
                .0,
        );
    }
    let usual_tables = format.rules().default_tables();
    let seed = fields.get("seed").filter(|seed| !matches!(seed.value, Value::Empty));
    let ranking = fields.read("ranking", |node| match node.word().as_str() {
        "total" => Ok(Ranking::Total),
        "run-off" | "runoff" | "instant-run-off" => Ok(Ranking::RunOff),
        _ => Err(node.is_not("total or run-off", "run-off")),
    })?;
    let settings = Settings {
        format,
        game,
        repetitions: fields.read("rounds", |rounds| rounds.number(1..=MAX_ROUNDS))?.unwrap_or(1),
        ranking: ranking.unwrap_or(Ranking::Total),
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
        kind: host.map_or(RunKind::Single, RunKind::Served),
        bots,
    };
    if let Some(node) = seed.filter(|_| settings.seed.len() < SAFE_SEED_BYTES)
        && let Some(stranger) = settings.bots.iter().find(|bot| {
            bot.run == BotCommand::Remote
                || bot.sandbox.is_some() && !matches!(bot.run, BotCommand::Builtin(_))
        })
    {
        let cause = format!(
            "{} could find a seed this short from its own cards, and so see all the others",
            quoted(&stranger.name)
        );
        warnings.push(node.wrong(cause, "unless you trust it, leave the seed out").0);
    }
    if kind == Kind::Ladder && !settings.kind.is_served() {
        check_ladder(&settings, &fields, game_node, bots_node)?;
    }
    for (entry, bot) in entries.iter().zip(&settings.bots) {
        let warning = super::adapted::check(entry, bot, &settings)?;
        warnings.extend(warning);
    }
    warnings.dedup();
    Ok(RunSetup {
        settings,
        launch,
        seed_is_drawn: seed.is_none(),
        bots_place: bots_node.place.to_string(),
        warnings,
    })
}

fn check_ladder(
    settings: &Settings,
    fields: &Fields,
    game_node: &Node,
    bots_node: &Node,
) -> Result<(), InputError> {
    let (seats, bots) = (settings.game.seats, settings.bots.len());
    if seats > bots {
        let cause = format!("the game has {seats} seats, and there are only {bots} bots");
        return Err(game_node.wrong(cause, format!("add bots, or set `seats` to {bots} or fewer")));
    }
    if bots > MAX_LADDER_BOTS {
        let cause = format!("a ladder has at most {MAX_LADDER_BOTS} bots, not {bots}");
        return Err(bots_node.wrong(cause, "split the field"));
    }
    if let (Some(true), Some(node)) = (settings.duplicate, fields.get("duplicate"))
        && let Some(bot) = settings.bots.iter().find(|bot| bot.persistent)
    {
        let cause =
            format!("{} is persistent, so in duplicate it would see each deal again", quoted(&bot.name));
        return Err(node.wrong(cause, "remove `duplicate`: the other bots' matches still use it"));
    }
    if let Some(node) = fields.get("rounds")
        && settings.repetitions as usize * (bots * bots / 2).max(settings.max_matches) > 1_000_000
    {
        return Err(node.wrong(
            "these rounds would be more than 1,000,000 matches",
            "play fewer, with more `hands` in each",
        ));
    }
    Ok(())
}
