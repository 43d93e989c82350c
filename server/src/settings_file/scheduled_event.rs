//! A ladder, a ring game or a tournament that a host holds at set times: an item of `events` under `serve`.

use std::{
    ops::RangeInclusive,
    time::{Duration, SystemTime},
};

use felt_arena_referee::settings::{
    BotSettings, EventSettings, FormatSettings, GameSettings, OnCrash, Settings, Start, TournamentSettings,
};
use felt_arena_text::quoted;

use super::{
    bots,
    event::{self, BotName, EntryKeys, MAX_EVENTS},
    format::{self, FormatKind},
    game::ResolvedGame,
    hosting::DEFAULT_TABLES,
    levels::StructureKeys,
    parse::*,
    prizes,
    top_level::{LadderKeys, PlayKeys, SettingsInput, draw_seed},
};

/// Prizes suit only some sizes of field, and one of up to this many bots must do.
const MAX_FIELD_FOR_PRIZES: usize = 200;
const DEFAULT_REGISTRATION: Duration = Duration::from_secs(60);
const DEFAULT_RING_INTERVAL: Duration = Duration::from_secs(600);

/// These are the keys of an event that a host holds.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ScheduledEventKeys {
    /// The event's name, of letters, digits and hyphens, which no other may have.
    name: Key<EventName>,
    /// When the event is first held: `now`, after a wait such as 10m, or at a time in UTC. Without it, a ladder starts
    /// at the `freeze`.
    start: Key<Start>,
    /// The time from one start to the next. Without it, a ring game is held every 10m and any other event once.
    every: Key<TimeLimit>,
    /// How long before the start the event is announced and open.
    #[schemars(extend("default" = Time::text(DEFAULT_REGISTRATION)))]
    registration: Key<Time>,
    /// The names of the bots that may enter. Without it, all may.
    bots: Key<Vec<Text<BotName>>>,
    #[serde(flatten)]
    play: PlayKeys,
    #[serde(flatten)]
    ladder: LadderKeys,
    #[serde(flatten)]
    entry: EntryKeys,
    #[serde(flatten)]
    structure: StructureKeys,
}

impl Section for ScheduledEventKeys {}

impl Item for ScheduledEventKeys {
    const PLURAL: &str = "events";
    const EXAMPLE: &str = "- {name: nightly, format: tournament, every: 1d}";
    const COUNT: RangeInclusive<usize> = 0..=MAX_EVENTS;
}

/// An `EventName` becomes part of a folder's name and of a URL.
struct EventName;

impl Setting for EventName {
    type Value = String;

    fn read(raw: &Raw) -> Result<String> {
        let is_plain = |text: &&str| {
            (1..=40).contains(&text.len())
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        let name = raw.text().filter(is_plain).map(str::to_owned);
        name.ok_or_else(|| raw.is_not("1 to 40 letters from a to z, digits and hyphens", "nightly"))
    }
}

/// A `ScheduledEvent` is an event whose field is known only when it starts.
#[derive(Clone)]
pub struct ScheduledEvent {
    pub name: String,
    pub start: Start,
    /// The time from one start to the next. With `None` the event is held once.
    pub every: Option<Duration>,
    pub registration: Duration,
    /// The names of the bots that may enter. With `None` all may.
    pub bots: Option<Vec<String>>,
    pub game: GameSettings,
    /// The settings, but for the bots and the seed.
    template: Settings,
    /// The place of the prizes, or else of the event, at which a field that does not fit is refused.
    place: Place,
}

impl ScheduledEvent {
    pub fn format_name(&self) -> &'static str {
        self.template.format.rules().name()
    }

    pub fn is_ladder(&self) -> bool {
        self.template.format == FormatSettings::Ladder
    }

    /// Returns the longest that so many bots can think in a ladder that has a time budget, at `jobs` legs at once.
    pub fn longest_time(&self, bots: usize, jobs: usize) -> Option<Duration> {
        let Settings { game, clock, max_matches, repetitions, .. } = &self.template;
        let lineups =
            if game.seats == 2 { bots * bots.saturating_sub(1) / 2 } else { bots.max(*max_matches) };
        let legs = lineups * *repetitions as usize * game.seats;
        // In duplicate a match has a leg for each seat, and so all the bots of a leg together have one whole budget.
        let budget = clock.time_budget.filter(|_| self.is_ladder())?;
        Some(budget.saturating_mul(legs.div_ceil(jobs).try_into().unwrap_or(u32::MAX)))
    }

    /// Returns the settings with which the event is held once, for these bots and with a new secret seed.
    pub fn settings(&self, bots: Vec<BotSettings>) -> Result<Settings> {
        bots::check_count(bots.len(), &self.place)?;
        if self.is_ladder() && bots.len() < self.game.seats {
            let cause =
                format!("the game has {} seats, and there are only {} bots", self.game.seats, bots.len());
            return self.place.refuse(cause, "enter more");
        }
        let mut settings = Settings { bots, seed: draw_seed(), ..self.template.clone() };
        if let FormatSettings::Tournament(TournamentSettings { events, .. }) = &mut settings.format {
            let field = settings.bots.len();
            events[0].bots = (0..field).collect();
            prizes::check_field(&events[0], field..=field, &self.place)?;
        }
        Ok(settings)
    }
}

/// Returns the events of a host, which inherit from the top level of its file.
pub fn resolve(
    items: &[Given<ScheduledEventKeys>],
    input: &SettingsInput,
    freeze: Option<SystemTime>,
) -> Result<Vec<ScheduledEvent>> {
    let mut events: Vec<ScheduledEvent> = Vec::new();
    for Given { place, value: keys } in items {
        let event = keys.resolve(place, input, freeze)?;
        if events.iter().any(|other| other.name.eq_ignore_ascii_case(&event.name)) {
            keys.name
                .forbid(format!("two events are called {}", quoted(&event.name)), "give each its own name")?;
        }
        events.push(event);
    }
    Ok(events)
}

impl ScheduledEventKeys {
    fn resolve(
        &self,
        place: &Place,
        input: &SettingsInput,
        freeze: Option<SystemTime>,
    ) -> Result<ScheduledEvent> {
        let Some(name) = self.name.value()? else {
            return place.refuse("this event has no `name`", "add `name: nightly` or the like");
        };
        let Some(kind) = self.play.format.value()? else {
            return place.refuse(
                "this event has no `format`",
                "add `format: ladder`, `format: ring` or `format: tournament`",
            );
        };
        kind.refuse_keys_of(FormatKind::Ladder, given_keys(&self.ladder))?;
        kind.refuse_keys_of(
            FormatKind::Tournament,
            given_keys(&self.entry).chain(given_keys(&self.structure)),
        )?;
        let mut game = input.game(&self.play, place, kind)?;
        let format_place = self.play.format.place_or(place);
        let format = match kind {
            FormatKind::Ladder => game.check_stack().map(|()| FormatSettings::Ladder)?,
            FormatKind::Ring => {
                FormatSettings::Ring(format::resolve_ring(&self.entry.buy_in, &mut game, &[])?)
            }
            FormatKind::Tournament => {
                FormatSettings::Tournament(self.tournament(&name, &game, format_place)?)
            }
        };
        let registration = self.registration.value_or(DEFAULT_REGISTRATION)?;
        let mut template = input.setup(&self.play, format, game.settings.clone())?.settings;
        if kind == FormatKind::Ladder {
            self.ladder.apply_to(&mut template)?;
            template.tables = input.keys.tables.value_or(DEFAULT_TABLES)?;
            // One crash should not decide a grade, whatever the everyday ladder does.
            template.on_crash = self.play.on_crash.value_or(OnCrash::Restart)?;
        }
        let at_freeze = freeze.filter(|_| kind == FormatKind::Ladder).map(Start::At);

        Ok(ScheduledEvent {
            name,
            start: self.start.value_or(at_freeze.unwrap_or(Start::After(registration)))?,
            every: self.every.value_or((kind == FormatKind::Ring).then_some(DEFAULT_RING_INTERVAL))?,
            registration,
            bots: self.bots.get()?.map(|names| names.iter().map(|name| name.value.clone()).collect()),
            template,
            game: game.settings,
            place: self.entry.prizes.place_or(place).clone(),
        })
    }

    fn tournament(&self, name: &str, game: &ResolvedGame, place: &Place) -> Result<TournamentSettings> {
        event::check_game(game)?;
        let mut event = EventSettings::new(name, &game.settings, Vec::new());
        self.entry.apply(&EntryKeys::default(), false, &mut event)?;
        event.levels = self.structure.resolve(&StructureKeys::default(), &game.settings)?;
        event::check_first_level(&event, game, self.structure.levels.place_or(place))?;
        let field = prizes::smallest_field(&event).min(MAX_FIELD_FOR_PRIZES);
        prizes::check_field(&event, field..=field, self.entry.prizes.place_or(place))?;
        Ok(TournamentSettings { repeat: 1, events: vec![event] })
    }
}
