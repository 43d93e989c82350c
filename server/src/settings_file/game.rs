//! The `game` key: a preset, and the house's changes to it.

use std::path::Path;

use felt_arena_engine::{Betting, Chips, GameError, Preset, Stakes};
use felt_arena_referee::settings::GameSettings;
use felt_arena_text::{InputError, did_you_mean, grouped, quoted};

use super::{Node, format::Kind, node::Fields};

pub(super) const KEYS: &[&str] = &[
    "preset",
    "seats",
    "stack",
    "blinds",
    "straddle",
    "ante",
    "big_blind_ante",
    "betting",
    "cap",
    "draws",
    "quads_scoop",
    "muck",
];

pub(super) const MAX_CHIPS: u64 = 1_000_000_000;
/// Two bots can raise the minimum until they are all-in, and every turn carries the hand so far. This and
/// `MAX_CAP` keep such a turn within one message.
const MAX_STACK_IN_BETS: Chips = 10_000;
const MAX_CAP: u64 = 1000;

/// `seats` is how many are known to play, which the game's own `seats` must then agree with.
pub fn read_game(node: &Node, seats: Option<&Node>) -> Result<GameSettings, InputError> {
    read_for(Kind::Ladder, node, seats, Path::new(""))
}

/// `home` is where the path of a game file starts.
pub(super) fn read_for(
    kind: Kind,
    node: &Node,
    seats: Option<&Node>,
    home: &Path,
) -> Result<GameSettings, InputError> {
    let mut map = node.clone();
    if node.as_text().is_some() {
        map = Node::map(&node.place);
        map.set("preset", node.clone());
    } else if !matches!(node.value, super::node::Value::Map(_)) {
        return Err(node.is_not("a game's name, or a map with a `preset`", "holdem"));
    }
    super::adapted::preset::expand(&mut map, home)?;
    let fields = map.fields(KEYS, &[(super::settings::KEYS, "out of `game`, to the top level")])?;
    let preset = fields.read("preset", preset)?.unwrap_or(&Preset::all()[0]);
    let (betting, cap) = betting(&fields, preset)?;
    let stakes = stakes(&fields, preset)?;
    let mut settings = GameSettings {
        preset: preset.name.to_owned(),
        seats: table_size(kind, fields.get("seats"), seats, preset)?,
        stack: fields.read("stack", |stack| stack.number(1..=MAX_CHIPS))?.unwrap_or(preset.stack),
        blinds: [stakes.small_blind, stakes.big_blind],
        straddle: stakes.straddle,
        ante: stakes.ante,
        big_blind_ante: stakes.big_blind_ante,
        betting: betting.name().to_owned(),
        cap,
        draws: preset.game().draws().collect(),
        quads_scoop: fields.read("quads_scoop", Node::switch)?.unwrap_or(false),
        muck: fields.read("muck", Node::switch)?.unwrap_or(false),
    };
    if let Some(draws) = fields.get("draws") {
        let items = draws
            .items()
            .ok_or_else(|| draws.is_not("a list with the most cards in each draw", "[3, 2, 1]"))?;
        settings.draws =
            items.iter().map(|cards| cards.number(0..=u8::MAX.into())).collect::<Result<_, _>>()?;
    }
    check(&settings, node, &fields)?;
    Ok(settings)
}

fn check(game: &GameSettings, node: &Node, fields: &Fields) -> Result<(), InputError> {
    let at = |keys: &[&str]| keys.iter().find_map(|key| fields.get(key)).unwrap_or(node);
    match game.try_game() {
        Some(Err(error @ GameError::NoQuadsScoop { .. })) => {
            return Err(at(&["quads_scoop"]).wrong(error, "remove `quads_scoop`"));
        }
        Some(Err(error @ GameError::NoDraws { .. })) => {
            return Err(at(&["draws"]).wrong(error, "remove `draws`"));
        }
        Some(Err(error)) => return Err(at(&["draws"]).wrong(error, "change `draws` to fit")),
        _ => {}
    }
    if game.straddle > 0 && game.seats < 3 {
        return Err(at(&["straddle"])
            .wrong("a straddle needs a third player", "set `seats` to 3 or more, or remove it"));
    }
    Ok(())
}

/// Whether play can begin with this stack. `key` is what sets it.
pub(super) fn check_stack(game: &GameSettings, stack: Chips, at: &Node, key: &str) -> Result<(), InputError> {
    let (chips, unit, unit_name) = (grouped(stack), game.stakes().unit(), game.unit_name());
    if stack < unit {
        let cause = format!("a stack of {chips} does not cover the {unit_name} of {}", grouped(unit));
        return Err(at.wrong(cause, format!("raise `{key}`: {} is 100 {unit_name}s", grouped(100 * unit))));
    }
    if game.cap == 0 && stack > MAX_STACK_IN_BETS * unit {
        let cause =
            format!("a stack of {chips} is past the limit of {} {unit_name}s", grouped(MAX_STACK_IN_BETS));
        return Err(at.wrong(cause, format!("set `{key}` to {} or less", grouped(MAX_STACK_IN_BETS * unit))));
    }
    Ok(())
}

fn preset(node: &Node) -> Result<&'static Preset, InputError> {
    let text = node.as_text().ok_or_else(|| node.is_not("a game's name", "holdem"))?;
    // Some systems save Korean as separate letters, and its keyboards can type wide Latin ones.
    let word: String = unicode_normalization::UnicodeNormalization::nfkc(node.word().as_str()).collect();
    Preset::named(&word).ok_or_else(|| {
        let remedy = did_you_mean(&word, Preset::all().iter().map(|preset| preset.name));
        node.wrong(format!("unknown game {}", quoted(text)), remedy)
    })
}

fn betting(fields: &Fields, preset: &Preset) -> Result<(Betting, u32), InputError> {
    let named = |node: &Node| match node.word().as_str() {
        "limit" => Ok(Betting::FIXED_LIMIT),
        word => Betting::named(word)
            .ok_or_else(|| node.is_not("no-limit, pot-limit, half-pot or fixed-limit", "pot-limit")),
    };
    let betting = fields.read("betting", named)?.unwrap_or(preset.game().betting());
    let cap = match (betting, fields.get("cap")) {
        (Betting::FixedLimit { .. }, Some(cap)) => cap.number(1..=MAX_CAP)?,
        (Betting::FixedLimit { cap }, None) => cap.unwrap_or(0),
        (_, Some(cap)) => {
            let cause =
                format!("`cap` limits the bets of a fixed-limit round, and this game is {}", betting.name());
            return Err(cap.wrong(cause, "remove it, or set `betting: fixed-limit`"));
        }
        (_, None) => 0,
    };
    Ok((betting, cap))
}

fn table_size(
    kind: Kind,
    own: Option<&Node>,
    playing: Option<&Node>,
    preset: &Preset,
) -> Result<usize, InputError> {
    let (usual, most) = kind.seats();
    let (most, what) = match preset.game().family().max_seats {
        seats if seats <= most => (seats, preset.name.to_owned()),
        _ => (most, format!("a {}'s table", kind.name())),
    };
    let count = |node: &Node| match node.number::<usize>(0..=u32::MAX.into()) {
        Ok(seats) if (2..=most).contains(&seats) => Ok(seats),
        Ok(seats) => {
            Err(node.wrong(format!("{what} seats 2 to {most} players, not {seats}"), "seat that many"))
        }
        Err(_) => Err(node.is_not(&format!("a whole number from 2 to {most}"), "6")),
    };
    match (own, own.map(count).transpose()?, playing.map(count).transpose()?) {
        (Some(own), Some(seats), Some(playing)) if seats != playing => {
            Err(own.wrong(format!("the game has {seats} seats, and {playing} are to play"), "remove `seats`"))
        }
        (_, seats, playing) => Ok(seats.or(playing).unwrap_or(usual.min(most))),
    }
}

/// Two blinds, as `[50, 100]` or `50/100`, or `none`.
pub(super) fn blinds(node: &Node) -> Result<[Chips; 2], InputError> {
    let part = |text: &str| Node { value: super::node::Value::Text(text.to_owned()), ..node.clone() };
    let items = match node.as_text() {
        Some(_) if matches!(node.word().as_str(), "none" | "off" | "false" | "0") => Some(Vec::new()),
        Some(text) => Some(text.split('/').map(part).collect()),
        None => node.items(),
    };
    let [small, big]: [Chips; 2] = match items.as_deref() {
        Some([]) => [0, 0],
        Some([small, big]) => [small.number(0..=MAX_CHIPS)?, big.number(0..=MAX_CHIPS)?],
        _ => {
            return Err(
                node.is_not("two amounts, the small blind and the big blind, or `none`", "[500, 1000]")
            );
        }
    };
    if big < small {
        let cause =
            format!("the big blind of {} is below the small blind of {}", grouped(big), grouped(small));
        return Err(node.wrong(cause, format!("put the small blind first: `[{big}, {small}]`")));
    }
    Ok([small, big])
}

fn stakes(fields: &Fields, preset: &Preset) -> Result<Stakes, InputError> {
    let chips = |key| fields.read(key, |node| node.number::<Chips>(0..=MAX_CHIPS));
    let mut stakes = preset.stakes;
    if let Some([small_blind, big_blind]) = fields.read("blinds", blinds)? {
        // Blinds take the place of a preset's antes.
        stakes =
            Stakes { small_blind, big_blind, ante: if big_blind > 0 { 0 } else { stakes.ante }, ..stakes };
    }
    stakes.ante = chips("ante")?.unwrap_or(stakes.ante);
    stakes.straddle = chips("straddle")?.unwrap_or(0);
    stakes.big_blind_ante = chips("big_blind_ante")?.unwrap_or(0);

    let refuse = |key: &str, cause: &str, remedy: &str| match fields.get(key).or(fields.get("blinds")) {
        Some(node) => Err(node.wrong(cause, remedy)),
        None => unreachable!("a preset's own stakes are sound"),
    };
    let Stakes { big_blind, straddle, ante, big_blind_ante, .. } = stakes;
    if big_blind == 0 && ante == 0 {
        refuse(
            "ante",
            "with neither blinds nor an ante there is nothing to play for",
            "set `blinds` or `ante`",
        )
    } else if big_blind == 0 && straddle > 0 {
        refuse("straddle", "a straddle needs blinds", "set `blinds`, or remove it")
    } else if big_blind == 0 && big_blind_ante > 0 {
        refuse("big_blind_ante", "a big-blind ante needs blinds", "set `blinds`, or use `ante`")
    } else if straddle > 0 && straddle < 2 * big_blind {
        refuse(
            "straddle",
            "a straddle is at least two big blinds",
            &format!("set it to {} or more", 2 * big_blind),
        )
    } else if ante > 0 && big_blind_ante > 0 {
        refuse("big_blind_ante", "the big-blind ante stands in for everyone's `ante`", "keep one of the two")
    } else {
        Ok(stakes)
    }
}
