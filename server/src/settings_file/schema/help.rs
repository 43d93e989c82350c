//! Each key's shape, and the line that an editor shows for it. A new key needs a line here.

use super::{
    Section,
    Shape::{self, *},
};
use crate::settings_file::fixture;

type Line = (&'static str, Shape, &'static str);

const BLINDS: Shape = Either(&[List(&Number), Text]);
const PATHS: Shape = Either(&[List(&Text), Text]);

#[rustfmt::skip]
const TOP: &[Line] = &[
    ("game", Either(&[GameName, Keys(Section::Game)]), "A name from `arena games`, an ACPC game file, or a map. Default: holdem"),
    ("hands", Number, "For each match, over all its legs. Default: 10,000"),
    ("format", Words(&["ladder", "ring", "tournament"]), "Who sits where, with what. Default: ladder"),
    ("seed", Text, "Any text or number; it fixes the cards. Default: 256 random bits"),
    ("bots", List(&Either(&[Command, Keys(Section::Bot)])), "Each is a map, or just what its `run` would be"),
    ("tables", Number, "The most hands in play at once. Default: 512"),
    ("duplicate", Switch, "Plays each deal in every seat rotation. Default: on, unless a bot cannot forget"),
    ("luck_correction", Switch, "Takes the luck of the cards out of win rates. Default: true"),
    ("decision_time", Time, "For each decision; `off` turns the clock off. Default: 2s"),
    ("time_bank", Time, "Each bot's reserve for a leg. Default: 10s"),
    ("max_batch", Number, "The most turns that a bot gets time to think about together. Default: 64"),
    ("max_matches", Number, "With three or more seats, about the most matches of a ladder. Default: 100"),
    ("strict", Switch, "Stops the run at its first fault. Default: false"),
    ("rounds", Number, "How often a ladder plays each match, on fresh deals. Default: 1"),
    ("ranking", Words(&["total", "run-off"]), "How a ladder is put in order. Default: total"),
    ("serve", Keys(Section::Serve), "For `arena serve`; other commands leave it aside"),
    ("repeat", Number, "How often each tournament is played. Default: 1"),
    ("events", List(&Keys(Section::Event)), "Several tournaments, played in order"),
];

#[rustfmt::skip]
const TOP_OR_EVENT: &[Line] = &[
    ("buy_in", Either(&[Number, List(&Number)]), "A tournament's entry, or a ring game's least and most chips"),
    ("added", Number, "The house's money in the prize pool"),
    ("prizes", List(&Text), "Shares or amounts, first place first: [50%, 30%, 20%]"),
    ("structure", Words(&["turbo", "regular", "deep"]), "Levels of 10, 20 or 40 hands. Default: regular"),
    ("levels", List(&Either(&[BLINDS, Keys(Section::Level)])), "Your own levels, from the lowest"),
    ("level_hands", Number, "How many hands a level lasts"),
    ("level_time", Time, "How long a level lasts by the clock"),
    ("antes", Either(&[Words(&["each", "big-blind", "none"]), Switch]), "Who pays the ante. Default: each"),
    ("antes_from_level", Number, "The first level with antes. Default: 5"),
    ("late_registration", Number, "The last level at which a bot may enter. Default: 4"),
    ("start", Text, "`now`, a wait such as 10m, or a time in UTC"),
    ("registration", Time, "How long before the start remote bots may connect. Default: 1h"),
];

#[rustfmt::skip]
const GAME: &[Line] = &[
    ("preset", GameName, "The game to start from. Default: holdem"),
    ("seats", Number, "The players at a table"),
    ("stack", Number, "Each player's chips. Default: the preset's, mostly 10,000"),
    ("blinds", BLINDS, "The small and the big: [50, 100], or `none`"),
    ("straddle", Number, "A live third blind of at least two big blinds"),
    ("ante", Number, "Paid by every player"),
    ("big_blind_ante", Number, "Paid by the big blind for the table, in place of `ante`"),
    ("betting", Words(&["no-limit", "pot-limit", "half-pot", "fixed-limit"]), "How large a bet may be"),
    ("cap", Number, "In fixed-limit, the most bets in a round. Default: 4"),
    ("draws", List(&Number), "The most cards in each draw: [3, 2, 1]"),
    ("quads_scoop", Switch, "In Kkamkkami, four of a kind or better takes the pot"),
    ("muck", Switch, "A hand that cannot win stays hidden from the other bots"),
];

#[rustfmt::skip]
const BOT: &[Line] = &[
    ("name", Text, "No two alike. Default: from its command"),
    ("run", Command, "A command, a list of arguments, `builtin:NAME`, `acpc:COMMAND`, `mit:DIR`, or `remote`"),
    ("protocol", Words(&["acpc", "mit"]), "For a bot of another arena, which an adapter then runs"),
    ("dir", Text, "Where it starts. Default: this file's folder"),
    ("build", Command, "A command that is run in its folder before play"),
    ("build_time", Time, "The limit for `build`. Default: 10m"),
    ("env", Variables, "Variables for the bot and its build. One with no value is passed on from the referee"),
    ("stateless", Switch, "Your word that it remembers nothing, so its process may serve many legs"),
    ("persistent", Switch, "It learns across matches: one process, no duplicate, fresh deals"),
    ("max_instances", Number, "The most copies that play at once"),
    ("startup_time", Time, "From its launch to its hello. Default: 30s"),
    ("copies", Number, "Enters it this many times"),
    ("buy_in", Number, "In a ring game, the chips that it sits down with"),
    ("late_entry", Number, "In a tournament, the level at which it enters"),
    ("version", Text, "If given, this alone tells when the bot has changed"),
    ("owner", Text, "At a host: whose it is. Default: its name"),
    ("files", PATHS, "Files and folders that tell when the bot has changed"),
];

#[rustfmt::skip]
const TOP_OR_BOT: &[Line] = &[
    ("sandbox", Switch, "Confines a launched bot and its build. Default: false, and true under `arena serve`"),
    ("network", Either(&[Switch, Words(&["build"])]), "Lets a sandboxed bot, or only its build, use the network"),
    ("max_memory", Text, "In a sandbox, for all its processes. Default: 2GiB"),
    ("max_processes", Number, "In a sandbox, with their threads. Default: 256"),
    ("max_disk", Text, "In a sandbox, for what it writes. Default: 1GiB"),
    ("readable", PATHS, "More files and folders that a sandboxed bot may read"),
];

const EVENT: &[Line] = &[
    ("name", Text, "No two alike"),
    ("bots", List(&Text), "The names of those who enter without a ticket. Default: all"),
    ("stack", Number, "Each entrant's chips. Default: the game's"),
    ("tickets", Keys(Section::Tickets), "Makes this a satellite to a later event"),
];

const LEVEL: &[Line] = &[
    ("blinds", BLINDS, "The small and the big: [100, 200]"),
    ("ante", Number, "This level's ante"),
    ("hands", Number, "How many hands it lasts"),
    ("time", Time, "How long it lasts by the clock"),
];

#[rustfmt::skip]
const SERVE: &[Line] = &[
    ("listen", Text, "A port on loopback, or an address and a port. Default: 7777"),
    ("tls", Keys(Section::Tls), "Needed beyond loopback, unless `behind_proxy` is set"),
    ("behind_proxy", Switch, "Your word that a proxy ends TLS in front of this"),
    ("grace", Time, "How long a lost bot's seat is held, in each match. Default: 30s"),
    ("publish", Switch, "Shows everyone folded cards, notes and logs. Default: false"),
    ("owners_share_tables", Switch, "Lets one owner's bots meet at tables of three or more. Default: false"),
    ("events", List(&Keys(Section::Fixture)), "Ring sessions and tournaments at set times"),
];

const TLS: &[Line] =
    &[("certificate", Text, "A PEM file with the chain"), ("key", Text, "A PEM file with the private key")];

const FIXTURE: &[Line] = &[
    ("name", Text, "Letters, digits and hyphens; no two alike"),
    ("every", Time, "From one start to the next. Default: 10m for a ring game, and once for a tournament"),
    ("bots", List(&Text), "The names of those who may enter. Default: all"),
];

const TICKETS: &[Line] =
    &[("to", Text, "The name of the later event"), ("count", Number, "How many are won")];

pub(super) fn all(section: Section) -> impl Iterator<Item = &'static Line> {
    let lists: &[&[Line]] = match section {
        Section::Top => &[TOP, TOP_OR_EVENT, TOP_OR_BOT],
        Section::Game => &[GAME],
        Section::Bot => &[BOT, TOP_OR_BOT],
        Section::Event => &[EVENT, TOP_OR_EVENT],
        Section::Level => &[LEVEL],
        Section::Tickets => &[TICKETS],
        Section::Serve => &[SERVE],
        Section::Tls => &[TLS],
        Section::Fixture => &[FIXTURE, TOP_OR_EVENT],
    };
    let shared = [fixture::FORMAT_KEYS, fixture::INHERITED_KEYS].concat();
    lists
        .iter()
        .copied()
        .flatten()
        .chain(TOP.iter().filter(move |line| matches!(section, Section::Fixture) && shared.contains(&line.0)))
}

pub(super) fn of(section: Section, key: &str) -> Option<&'static Line> {
    all(section).find(|line| line.0 == key)
}
