//! Tournament events: one from the top-level keys, or several under `events`, joined by tickets.

use std::{collections::BTreeSet, ops::RangeInclusive, time::Duration};

use felt_arena_referee::settings::{BotSettings, EventSettings, Prizes, Start, TournamentSettings};
use felt_arena_text::{did_you_mean, grouped, quoted};
use itertools::Itertools;

use super::{
    bots::ResolvedBot,
    format::BuyIn,
    game::{ResolvedGame, check_stack},
    levels::{MAX_LEVELS, StructureKeys},
    parse::*,
    prizes,
    top_level::TopKeys,
};

pub const MAX_EVENTS: usize = 100;
/// The limit on tournaments times bots. The report holds every place.
const MAX_ENTRIES: u64 = 2_000_000;

/// These keys stand in an event, or at the top level for every event that does not set them itself.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct EntryKeys {
    /// The price of a tournament's entry, or the least and the most chips of a ring game.
    pub buy_in: Key<BuyIn>,
    /// The money that the house adds to the prize pool.
    added: Key<Amount>,
    /// The prizes as shares or amounts, first place first, as in `[50%, 30%, 20%]`.
    pub prizes: Key<Prizes>,
    /// The last level at which a bot may enter.
    #[schemars(extend("default" = EventSettings::DEFAULT_LATE_REGISTRATION))]
    late_registration: Key<Number<u32, 0, MAX_LEVELS>>,
}

/// These keys say when a tournament starts. An event inherits them from the top level.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct StartKeys {
    /// When the tournament starts: `now`, after a wait such as 10m, or at a time in UTC.
    start: Key<Start>,
    /// How long before the start remote bots may connect.
    #[schemars(extend("default" = Time::text(EventSettings::DEFAULT_REGISTRATION)))]
    registration: Key<Time>,
}

/// These keys of the top level make a series of tournaments.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct SeriesKeys {
    /// How often each tournament is played. Without it, each is played once.
    repeat: Key<Number<u32, 1, 100_000>>,
    /// Several tournaments, which are played in order.
    events: Key<Vec<EventKeys>>,
}

/// These are the keys of one tournament in `events`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct EventKeys {
    /// The event's name, which no other may have.
    name: Key<Text<Name>>,
    /// The names of the bots that enter without a ticket. Without it, all do.
    bots: Key<Vec<Text<BotName>>>,
    /// Each entrant's chips. Without it, they are the game's stack.
    stack: Key<Stack>,
    /// The tickets to a later event that this one pays, which make it a satellite.
    tickets: Key<TicketKeys>,
    #[serde(flatten)]
    entry: EntryKeys,
    #[serde(flatten)]
    structure: StructureKeys,
    #[serde(flatten)]
    start: StartKeys,
}

impl Section for EventKeys {}

impl Item for EventKeys {
    const PLURAL: &str = "events";
    const EXAMPLE: &str = "- {name: main, buy_in: 100}";
    const COUNT: RangeInclusive<usize> = 1..=MAX_EVENTS;
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(extend("required" = ["to", "count"]))]
struct TicketKeys {
    /// The name of the later event.
    to: Key<Text<Name>>,
    /// How many tickets are won.
    count: Key<Number<usize, 1, 100_000>>,
}

impl Section for TicketKeys {}

/// A `BotName` refers to a bot, whose name may have the number of a copy after it.
pub struct BotName;

impl TextKind for BotName {
    const MAX_CHARS: usize = Name::MAX_CHARS + "-2000".len();
    const EXAMPLE: &str = "mine";
}

impl Item for Text<BotName> {
    const PLURAL: &str = "the names of bots";
    const EXAMPLE: &str = "[tight, mine]";
}

impl Setting for Start {
    type Value = Self;

    fn read(raw: &Raw) -> Result<Self> {
        match (humantime::parse_rfc3339_weak(raw.text().unwrap_or_default().trim()), Time::read(raw)) {
            (Ok(time), _) => Ok(Self::At(time)),
            _ if raw.word() == "now" => Ok(Self::After(Duration::ZERO)),
            (_, Ok(wait)) if !Time::is_off(raw) => Ok(Self::After(wait)),
            _ => Err(raw.is_not("`now`, a wait such as 10m, or a time in UTC", "2030-01-31T19:00:00Z")),
        }
    }
}

impl EntryKeys {
    /// Gives the event what these keys say, or else those of `top`. A satellite inherits no prizes.
    pub fn apply(&self, top: &Self, is_satellite: bool, event: &mut EventSettings) -> Result<()> {
        event.prizes =
            self.prizes.or(&top.prizes).value()?.filter(|_| !is_satellite).unwrap_or(Prizes::ByField);
        let buy_in = self.buy_in.or(&top.buy_in);
        match buy_in.value()? {
            Some(BuyIn::Fixed(chips)) => event.buy_in = chips,
            _ => buy_in.forbid("a tournament's `buy_in` is one amount", "for example, write `100`")?,
        }
        // Only the house can pay a freeroll's fixed prizes.
        let default_added = match &event.prizes {
            Prizes::Amounts(amounts) if event.buy_in == 0 => amounts.iter().sum(),
            _ => 0,
        };
        event.added = self.added.or(&top.added).value_or(default_added)?;
        event.late_registration =
            self.late_registration.or(&top.late_registration).value_or(event.late_registration)?;
        Ok(())
    }
}

/// Refuses forced bets that a tournament's levels leave no room for.
pub fn check_game(ResolvedGame { settings, keys, .. }: &ResolvedGame) -> Result<()> {
    if settings.straddle > 0 {
        keys.straddle.forbid("a tournament has no straddle", "remove it")?;
    }
    if settings.blinds[1] > 0 {
        let remedy = "use `antes` and `antes_from_level` at the top level";
        keys.big_blind_ante.or(&keys.ante).forbid("a tournament's antes go by its levels", remedy)?;
    }
    Ok(())
}

/// Checks that play can begin with the event's stack at its first level.
pub fn check_first_level(event: &EventSettings, game: &ResolvedGame, place: &Place) -> Result<()> {
    check_stack(&game.settings.at_stakes(&event.levels.nth(1).0), event.stack, place, "stack")
}

/// Returns the tournaments of a file.
pub fn resolve_series(
    top: &TopKeys,
    game: &ResolvedGame,
    entrants: &[ResolvedBot],
) -> Result<TournamentSettings> {
    let repeat = top.series.repeat.value_or(1)?;
    check_game(game)?;
    let bots = entrants.iter().map(|entrant| entrant.bot.clone()).collect_vec();
    let place = top.play.format.place_or(game.place).clone();
    let only_event = vec![Given { place, value: EventKeys::default() }];
    let items = top.series.events.get()?.unwrap_or(&only_event);

    let mut events: Vec<EventSettings> = Vec::new();
    for (Given { place, value: keys }, number) in items.iter().zip(1..) {
        let default_name = if items.len() == 1 { "main".to_owned() } else { format!("event-{number}") };
        let name = keys.name.value_or(default_name)?;
        if find_event(&events, &name).is_some() {
            let cause = format!("two events are called {}", quoted(&name));
            return keys.name.place_or(place).refuse(cause, "give each its own name");
        }
        events.push(keys.resolve(place, &name, top, game, &bots)?);
    }
    for (index, item) in items.iter().enumerate() {
        if let Some((tickets, place)) = item.value.tickets.get_with_place()? {
            events[index].prizes = tickets.resolve(place, index, &events)?;
        }
    }
    let mut earlier_entrants = Vec::new();
    for (item, event) in items.iter().zip(&events) {
        let (field, possible) = possible_field(&events, &earlier_entrants, &bots);
        item.value.check_field(&item.place, top, event, field)?;
        let last = event.late_registration;
        for &bot in possible.iter().filter(|&&bot| bots[bot].late_entry.is_some_and(|level| level > last)) {
            let cause =
                format!("this bot would enter {} after its registration has closed", quoted(&event.name));
            entrants[bot].keys.late_entry.forbid(cause, format!("raise `late_registration` from {last}"))?;
        }
        earlier_entrants.push(possible);
    }

    if repeat > 1 && u64::from(repeat) * (events.len() * bots.len()) as u64 > MAX_ENTRIES {
        let cause = format!("tournaments times bots is past the limit of {}", grouped(MAX_ENTRIES));
        top.series.repeat.forbid(cause, "lower `repeat`")?;
    }
    if let Some(live) = events.iter().find(|event| repeat > 1 && event.is_live(&bots)) {
        let cause =
            format!("{} is live, with a start time, timed levels or a late remote bot", quoted(&live.name));
        top.series.repeat.forbid(cause, "a live event is played once, so remove `repeat`")?;
    }
    Ok(TournamentSettings { repeat, events })
}

impl EventKeys {
    fn resolve(
        &self,
        place: &Place,
        name: &str,
        top: &TopKeys,
        game: &ResolvedGame,
        bots: &[BotSettings],
    ) -> Result<EventSettings> {
        if self.tickets.is_given() {
            self.entry.prizes.forbid("a satellite's prizes are its tickets", "keep `tickets` or `prizes`")?;
        }
        let entered =
            self.bots.get()?.map_or(Ok((0..bots.len()).collect()), |names| find_bots(names, bots))?;
        let mut event = EventSettings::new(name, &game.settings, entered);
        self.entry.apply(&top.entry, self.tickets.is_given(), &mut event)?;
        event.stack = self.stack.value_or(event.stack)?;
        event.levels = self.structure.resolve(&top.structure, &game.settings)?;
        event.start = self.start.start.or(&top.start.start).value()?;
        event.registration =
            self.start.registration.or(&top.start.registration).value_or(event.registration)?;
        let levels_place = self.structure.levels.or(&top.structure.levels).place_or(place);
        check_first_level(&event, game, self.stack.place_or(levels_place))?;
        Ok(event)
    }

    fn check_field(
        &self,
        place: &Place,
        top: &TopKeys,
        event: &EventSettings,
        field: RangeInclusive<usize>,
    ) -> Result<()> {
        if *field.start() < 2 {
            let cause =
                format!("a tournament needs 2 entrants, and {}", prizes::describe_field(event, &field));
            return self.bots.place_or(place).refuse(cause, "enter more bots");
        }
        let prizes_place = self.entry.prizes.or(&top.entry.prizes).place_or(place);
        prizes::check_field(event, field, self.tickets.place_or(prizes_place))
    }
}

impl TicketKeys {
    fn resolve(&self, place: &Place, satellite: usize, events: &[EventSettings]) -> Result<Prizes> {
        let (Some(name), Some(count)) = (self.to.get()?, self.count.value()?) else {
            return place
                .refuse("`tickets` needs `to` and `count`", "for example, write `{to: main, count: 3}`");
        };
        let place = self.to.place_or(place);
        match find_event(events, name) {
            Some(to) if to > satellite => Ok(Prizes::Tickets { to, count, value: events[to].buy_in }),
            Some(_) => place
                .refuse(format!("{} is not later than this event", quoted(name)), "list the satellite first"),
            None => {
                let remedy = did_you_mean(name, events.iter().map(|event| event.name.as_str()));
                place.refuse(format!("there is no event {}", quoted(name)), remedy)
            }
        }
    }
}

fn find_event(events: &[EventSettings], name: &str) -> Option<usize> {
    events.iter().position(|event| event.name.to_lowercase() == name.to_lowercase())
}

/// Returns the indexes of the bots with these names. The name of an entry with copies means them all.
fn find_bots(names: &[Given<String>], bots: &[BotSettings]) -> Result<Vec<usize>> {
    let mut found = BTreeSet::new();
    for Given { place, value: name } in names {
        let named = bots
            .iter()
            .positions(|bot| bot.name == *name || bot.copy_of.as_ref() == Some(name))
            .collect_vec();
        if named.is_empty() {
            let known: BTreeSet<&str> = bots.iter().map(|bot| bot.original_name()).collect();
            return place.refuse(format!("there is no bot {}", quoted(name)), did_you_mean(name, known));
        }
        if named.iter().all(|bot| found.contains(bot)) {
            return place.refuse(
                format!("{} is entered twice", quoted(name)),
                "use `copies` to enter it more than once",
            );
        }
        found.extend(named);
    }
    Ok(found.into_iter().collect())
}

/// Returns how many entrants the next event can have, and who they may be. `earlier_entrants` holds the latter for each
/// event before it.
fn possible_field(
    events: &[EventSettings],
    earlier_entrants: &[BTreeSet<usize>],
    bots: &[BotSettings],
) -> (RangeInclusive<usize>, BTreeSet<usize>) {
    let index = earlier_entrants.len();
    let mut possible: BTreeSet<usize> = events[index].bots.iter().copied().collect();
    let sure: BTreeSet<usize> = possible.iter().copied().filter(|&bot| !bots[bot].is_late_remote()).collect();
    let mut fewest = sure.len();
    let mut most = possible.len();
    // This counts the winners of all satellites who cannot have come in any other way.
    let mut surely_distinct = sure.len();
    for (satellite, its_entrants) in events.iter().zip(earlier_entrants) {
        if let Prizes::Tickets { to, count, .. } = satellite.prizes
            && to == index
        {
            // Tickets may go to bots that are in already, or that then stay away.
            let new_beside = |others: &BTreeSet<usize>| {
                let is_wasted = |&&bot: &&usize| others.contains(&bot) || bots[bot].is_late_remote();
                count.saturating_sub(its_entrants.iter().filter(is_wasted).count())
            };
            surely_distinct += new_beside(&possible);
            fewest = fewest.max(surely_distinct).max(sure.len() + new_beside(&sure));
            most += count;
            possible.extend(its_entrants);
        }
    }
    (fewest..=most.min(possible.len()), possible)
}
