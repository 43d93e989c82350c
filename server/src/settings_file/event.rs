//! Tournament events: one from the top-level keys, or several under `events`, joined by tickets.

use std::{collections::BTreeSet, time::Duration};

use felt_arena_engine::Chips;
use felt_arena_referee::settings::{BotSettings, EventSettings, GameSettings, Prizes, Start};
use felt_arena_text::{InputError, did_you_mean, quoted};

use super::{
    Node,
    game::{MAX_CHIPS, check_stack},
    levels,
    node::Fields,
    prizes,
};

/// These may stand at the top level, for every event that does not set them itself.
pub(super) const SHARED_KEYS: &[&str] = &[
    "buy_in",
    "added",
    "prizes",
    "structure",
    "levels",
    "level_hands",
    "level_time",
    "antes",
    "antes_from_level",
    "late_registration",
    "start",
    "registration",
];
pub(super) const TICKET_KEYS: &[&str] = &["to", "count"];
pub(super) const OWN_KEYS: &[&str] = &["name", "bots", "stack", "tickets"];
const MAX_EVENTS: usize = 100;

pub(super) fn read_all(
    root: &Fields,
    (game_node, game): (&Node, &GameSettings),
    (entries, bots): (&[Node], &[BotSettings]),
) -> Result<Vec<EventSettings>, InputError> {
    if game.straddle > 0 {
        return Err(game_node.at("straddle").wrong("a tournament has no straddle", "remove it"));
    }
    if let Some(node) =
        game_node.child("big_blind_ante").or(game_node.child("ante")).filter(|_| game.blinds[1] > 0)
    {
        return Err(node.wrong(
            "a tournament's antes go by its levels",
            "use `antes` and `antes_from_level` at the top level",
        ));
    }
    let nodes = match root.get("events") {
        None => vec![Node::map(&root.get("format").unwrap_or(game_node).place)],
        Some(node) => {
            node.items().filter(|items| (1..=MAX_EVENTS).contains(&items.len())).ok_or_else(|| {
                node.is_not(&format!("a list of 1 to {MAX_EVENTS} events"), "- {name: main, buy_in: 100}")
            })?
        }
    };
    let keys = [OWN_KEYS, SHARED_KEYS].concat();
    let mut all_fields = Vec::new();
    let mut events: Vec<EventSettings> = Vec::new();
    for node in &nodes {
        let mut fields = node.fields(&keys, &[(super::settings::KEYS, "to the top level")])?;
        if let (Some(_), Some(prizes)) = (fields.get("tickets"), fields.get("prizes")) {
            return Err(prizes.wrong("a satellite's prizes are its tickets", "keep `tickets` or `prizes`"));
        }
        fields.inherit(root, SHARED_KEYS, &[["level_hands", "level_time"], ["structure", "level_hands"]]);
        let usual_name =
            if nodes.len() == 1 { "main".to_owned() } else { format!("event-{}", events.len() + 1) };
        let event = read_one(&fields, usual_name, (node, game), bots)?;
        if events.iter().any(|earlier| earlier.name.to_lowercase() == event.name.to_lowercase()) {
            return Err(node
                .at("name")
                .wrong(format!("two events are called {}", quoted(&event.name)), "give each its own name"));
        }
        events.push(event);
        all_fields.push(fields);
    }
    for (index, fields) in all_fields.iter().enumerate() {
        if let Some(tickets) = fields.get("tickets") {
            events[index].prizes = read_tickets(tickets, index, &events)?;
        }
    }

    let mut possible: Vec<BTreeSet<usize>> = Vec::new();
    for (index, (node, fields)) in nodes.iter().zip(&all_fields).enumerate() {
        let (field, entrants) = field_of(index, &events, &possible, bots);
        check_field(&events[index], field, (node, fields))?;
        let last = events[index].late_registration;
        if let Some(&bot) =
            entrants.iter().find(|&&bot| bots[bot].late_entry.is_some_and(|level| level > last))
        {
            let cause = format!(
                "this bot would enter {} after its registration has closed",
                quoted(&events[index].name)
            );
            return Err(entries[bot]
                .at("late_entry")
                .wrong(cause, format!("raise `late_registration` from {last}")));
        }
        possible.push(entrants);
    }
    Ok(events)
}

fn read_one(
    fields: &Fields,
    usual_name: String,
    (node, game): (&Node, &GameSettings),
    bots: &[BotSettings],
) -> Result<EventSettings, InputError> {
    let money = |key| fields.read(key, |node| node.number::<Chips>(0..=MAX_CHIPS));
    let is_satellite = fields.get("tickets").is_some();
    let prizes = fields.read("prizes", prizes::read)?.filter(|_| !is_satellite).unwrap_or(Prizes::ByField);
    let buy_in = money("buy_in")?.unwrap_or(100);
    // Who else would pay a freeroll's fixed prizes?
    let usual_added = match &prizes {
        Prizes::Amounts(amounts) if buy_in == 0 => amounts.iter().sum(),
        _ => 0,
    };
    let event = EventSettings {
        name: fields.read("name", |name| name.line(64, "main"))?.unwrap_or(usual_name),
        bots: fields
            .read("bots", |names| named_bots(names, bots))?
            .unwrap_or_else(|| (0..bots.len()).collect()),
        buy_in,
        added: money("added")?.unwrap_or(usual_added),
        stack: fields.read("stack", |stack| stack.number(1..=MAX_CHIPS))?.unwrap_or(game.stack),
        levels: levels::read(fields, game)?,
        prizes,
        late_registration: fields.read("late_registration", |levels| levels.number(0..=1000))?.unwrap_or(4),
        start: fields.read("start", start)?,
        registration: fields
            .read("registration", Node::time)?
            .map_or(Duration::from_secs(3600), Option::unwrap_or_default),
    };
    let at = fields.get("stack").or(fields.get("levels")).unwrap_or(node);
    check_stack(&game.at_stakes(&event.levels.nth(1).0), event.stack, at, "stack")?;
    Ok(event)
}

pub(super) fn start(node: &Node) -> Result<Start, InputError> {
    let at = node.as_text().and_then(|text| humantime::parse_rfc3339_weak(text.trim()).ok());
    match (at, node.time()) {
        (Some(time), _) => Ok(Start::At(time)),
        _ if node.word() == "now" => Ok(Start::After(Duration::ZERO)),
        (_, Ok(Some(wait))) => Ok(Start::After(wait)),
        _ => Err(node.is_not("`now`, a wait such as 10m, or a time in UTC", "2030-01-31T19:00:00Z")),
    }
}

/// The name of an entry with copies means them all.
fn named_bots(node: &Node, bots: &[BotSettings]) -> Result<Vec<usize>, InputError> {
    let mut found = BTreeSet::new();
    for item in node.items().ok_or_else(|| node.is_not("a list of the names of bots", "[tight, mine]"))? {
        let name =
            item.as_text().ok_or_else(|| item.is_not("the name of a bot in the top-level `bots`", "mine"))?;
        let is_named = |bot: &BotSettings| bot.name == name || bot.copy_of.as_deref() == Some(name);
        let before = found.len();
        found.extend((0..bots.len()).filter(|&bot| is_named(&bots[bot])));
        if !bots.iter().any(is_named) {
            let names: BTreeSet<&str> =
                bots.iter().map(|bot| bot.copy_of.as_deref().unwrap_or(&bot.name)).collect();
            return Err(item.wrong(format!("there is no bot {}", quoted(name)), did_you_mean(name, names)));
        } else if found.len() == before {
            return Err(item.wrong(
                format!("{} is entered twice", quoted(name)),
                "use `copies` to enter it more than once",
            ));
        }
    }
    Ok(found.into_iter().collect())
}

fn read_tickets(node: &Node, from: usize, events: &[EventSettings]) -> Result<Prizes, InputError> {
    let fields = node.fields(TICKET_KEYS, &[])?;
    let (Some(target), Some(count)) = (fields.get("to"), fields.get("count")) else {
        return Err(
            node.wrong("`tickets` needs `to` and `count`", "for example, write `{to: main, count: 3}`")
        );
    };
    let name = target.line(64, "main")?;
    let to = match events.iter().position(|event| event.name.to_lowercase() == name.to_lowercase()) {
        Some(to) if to > from => to,
        Some(_) => {
            return Err(target.wrong(
                format!("{} is not later than this event", quoted(&name)),
                "list the satellite first",
            ));
        }
        None => {
            let remedy = did_you_mean(&name, events.iter().map(|event| event.name.as_str()));
            return Err(target.wrong(format!("there is no event {}", quoted(&name)), remedy));
        }
    };
    Ok(Prizes::Tickets { to, count: count.number(1..=100_000)?, value: events[to].buy_in })
}

/// The fewest and the most entrants that an event can have, and who they may be. `possible` has the latter for
/// the events before it.
fn field_of(
    index: usize,
    events: &[EventSettings],
    possible: &[BTreeSet<usize>],
    bots: &[BotSettings],
) -> ([usize; 2], BTreeSet<usize>) {
    let mut entrants: BTreeSet<usize> = events[index].bots.iter().copied().collect();
    let sure: BTreeSet<usize> = entrants.iter().copied().filter(|&bot| !bots[bot].may_stay_away()).collect();
    let (mut fewest, mut most, mut apart) = (sure.len(), entrants.len(), sure.len());
    for (feeder, possible) in events.iter().zip(possible) {
        if let Prizes::Tickets { to, count, .. } = feeder.prizes
            && to == index
        {
            // Tickets may go to bots that are in already, or that then stay away.
            let new_beside = |others: &BTreeSet<usize>| {
                count.saturating_sub(
                    possible
                        .iter()
                        .filter(|&&bot| others.contains(&bot) || bots[bot].may_stay_away())
                        .count(),
                )
            };
            apart += new_beside(&entrants);
            (fewest, most) = (fewest.max(apart).max(sure.len() + new_beside(&sure)), most + count);
            entrants.extend(possible);
        }
    }
    ([fewest, most.min(entrants.len())], entrants)
}

fn check_field(
    event: &EventSettings,
    [fewest, most]: [usize; 2],
    (node, fields): (&Node, &Fields),
) -> Result<(), InputError> {
    let field = if fewest == most { format!("has {fewest}") } else { format!("may have only {fewest}") };
    let (name, places) = (quoted(&event.name), event.prizes.places());
    if fewest < 2 {
        return Err(node
            .at("bots")
            .wrong(format!("a tournament needs 2 entrants, and {name} {field}"), "enter more bots"));
    }
    match (fields.get("tickets"), fields.get("prizes")) {
        (Some(node), _) if places >= fewest => Err(node.wrong(
            format!("{places} tickets need more entrants than that, and {name} {field}"),
            "give fewer",
        )),
        (None, Some(node)) if places > fewest => Err(node
            .wrong(format!("{places} prizes need as many entrants, and {name} {field}"), "pay fewer places")),
        (None, Some(node)) => {
            prizes::check_pool(&event.prizes, node, [fewest, most].map(|entrants| event.pool(entrants)))
        }
        _ => Ok(()),
    }
}
