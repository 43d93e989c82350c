//! A ring session or a tournament that a host holds at set times: an item of `events` under `serve`.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use felt_arena_referee::settings::{
    BotSettings, FormatSettings, GameSettings, Settings, Start, TournamentSettings,
};
use felt_arena_text::{InputError, quoted};

use super::{Node, event, settings};

pub(super) const OWN_KEYS: &[&str] = &["name", "every", "bots"];
/// The keys of the top level that an event may set, and takes over where it does not.
pub(super) const INHERITED_KEYS: &[&str] =
    &["game", "luck_correction", "decision_time", "time_bank", "max_batch"];
pub(super) const FORMAT_KEYS: &[&str] = &["format", "hands"];

const MAX_FIXTURES: usize = 100;
/// Prizes suit only some sizes of field. One up to this must do.
const LARGEST_TRIED_FIELD: usize = 200;

#[derive(Clone)]
pub struct ScheduledEvent {
    /// It is part of a folder's name and of a URL.
    pub name: String,
    pub start: Start,
    pub every: Option<Duration>,
    pub registration: Duration,
    /// Who may enter. `None` is everyone.
    pub bots: Option<Vec<String>>,
    pub game: GameSettings,
    /// As a file of its own would have it, without `bots`.
    root: Node,
    home: PathBuf,
}

pub(super) fn all_keys() -> Vec<&'static str> {
    [OWN_KEYS, FORMAT_KEYS, INHERITED_KEYS, event::SHARED_KEYS].concat()
}

impl ScheduledEvent {
    pub(super) fn read_all(node: &Node, top: &Node, home: &Path) -> Result<Vec<Self>, InputError> {
        let items = node.items().filter(|items| items.len() <= MAX_FIXTURES);
        let example = "- {name: nightly, format: tournament, every: 1d}";
        let mut fixtures: Vec<Self> = Vec::new();
        for item in
            items.ok_or_else(|| node.is_not(&format!("a list of up to {MAX_FIXTURES} events"), example))?
        {
            let fixture = Self::read(&item, top, home)?;
            if fixtures.iter().any(|other| other.name.eq_ignore_ascii_case(&fixture.name)) {
                return Err(item.at("name").wrong(
                    format!("two events are called {}", quoted(&fixture.name)),
                    "give each its own name",
                ));
            }
            fixtures.push(fixture);
        }
        Ok(fixtures)
    }

    fn read(node: &Node, top: &Node, home: &Path) -> Result<Self, InputError> {
        let fields = node.fields(&all_keys(), &[(settings::KEYS, "to the top level")])?;
        let name = fields
            .get("name")
            .ok_or_else(|| node.wrong("this event has no `name`", "add `name: nightly` or the like"))?;
        let is_plain = |text: &&str| {
            (1..=40).contains(&text.len())
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        let name = name
            .as_text()
            .filter(is_plain)
            .ok_or_else(|| name.is_not("1 to 40 letters from a to z, digits and hyphens", "nightly"))?
            .to_owned();
        let names = |list: &Node| {
            let items =
                list.items().ok_or_else(|| list.is_not("a list of the names of bots", "[tight, mine]"))?;
            items.iter().map(|item| item.line(64, "mine")).collect()
        };

        let mut root = node.clone();
        ["name", "every", "bots", "start", "registration"].iter().for_each(|key| drop(root.take(key)));
        for key in INHERITED_KEYS.iter().filter(|key| fields.get(key).is_none()) {
            top.child(key).inspect(|&value| root.set(key, value.clone()));
        }
        let mut tries = (2..=LARGEST_TRIED_FIELD).map(|bots| for_field_of(&root, home, bots));
        let first = tries.next().expect("the range is not empty");
        let settings = first.or_else(|wrong| tries.find_map(Result::ok).ok_or(wrong))?;
        if settings.format == FormatSettings::Ladder {
            return Err(node.at("format").wrong(
                "an event is a ring game or a tournament",
                "set `format: ring` or `format: tournament`",
            ));
        }

        let registration = fields
            .read("registration", Node::time)?
            .map_or(Duration::from_secs(60), Option::unwrap_or_default);
        let is_ring = matches!(settings.format, FormatSettings::Ring { .. });
        Ok(Self {
            name,
            start: fields.read("start", event::start)?.unwrap_or(Start::After(registration)),
            every: fields
                .read("every", Node::time_limit)?
                .unwrap_or(is_ring.then_some(Duration::from_secs(600))),
            registration,
            bots: fields.read("bots", names)?,
            game: settings.game,
            root,
            home: home.to_owned(),
        })
    }

    /// One holding of it, with a new secret seed.
    pub fn settings(&self, bots: Vec<BotSettings>) -> Result<Settings, InputError> {
        let mut settings = for_field_of(&self.root, &self.home, bots.len())?;
        if let FormatSettings::Tournament(TournamentSettings { events, .. }) = &mut settings.format {
            events[0].name.clone_from(&self.name);
        }
        Ok(Settings { bots, ..settings })
    }
}

fn for_field_of(root: &Node, home: &Path, bots: usize) -> Result<Settings, InputError> {
    let (mut root, place) = (root.clone(), root.place.clone());
    let mut field = Node::map(&place);
    field.set("run", Node::text(&place, "remote"));
    field.set("copies", Node::text(&place, bots.to_string()));
    root.set("bots", Node::list(&place, vec![field]));
    Ok(settings::read_setup(&root, home, None)?.settings)
}
