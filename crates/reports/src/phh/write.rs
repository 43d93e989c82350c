//! Writes hands. Exports run to millions, so the text goes straight into the caller's buffer.

use std::fmt::{self, Display, Write};

use felt_arena_engine::{Betting, Cards, Chips, Event, Game, Seat, SeatSetup, Setup};

use super::variant::{CUSTOM, Variant};

/// A `HandToWrite` is all that is written about a hand. Its lists run clockwise from the button's left.
pub struct HandToWrite<'a> {
    pub game: &'a Game,
    pub setup: &'a Setup,
    pub events: &'a [Event],
    pub payoffs: &'a [Chips],
    pub players: &'a [&'a str],
    pub number: u64,
    /// Further fields, such as `_match`. Each name must be a bare TOML key.
    pub extra: &'a [(&'a str, u64)],
}

/// Appends a hand to a `.phhs` file, under the heading `[heading]`.
pub fn write_hand(out: &mut String, heading: u64, hand: &HandToWrite) {
    write_table(out, heading, hand).expect("a string takes any text");
}

fn write_table(out: &mut String, heading: u64, hand: &HandToWrite) -> fmt::Result {
    let HandToWrite { game, setup, events, .. } = *hand;
    writeln!(out, "[{heading}]")?;
    write_game(out, game)?;
    write_forced_bets(out, game, setup)?;
    match game.betting() {
        Betting::FixedLimit { .. } => {
            writeln!(out, "small_bet = {}\nbig_bet = {}", setup.min_bet, setup.big_bet)?;
        }
        _ => writeln!(out, "min_bet = {}", setup.min_bet)?,
    }
    write_list(out, "starting_stacks", setup.seats.iter().map(|seat| seat.stack))?;
    write_actions(out, game, events)?;
    write_declarations(out, events, setup.seats.len())?;
    writeln!(out, "hand = {}", hand.number)?;
    write_list(out, "players", hand.players.iter().map(|name| TomlString(name)))?;
    let stacks = setup.seats.iter().zip(hand.payoffs).map(|(seat, payoff)| seat.stack + payoff);
    write_list(out, "finishing_stacks", stacks)?;
    for (name, value) in hand.extra {
        writeln!(out, "{name} = {value}")?;
    }
    writeln!(out)
}

fn write_game(out: &mut String, game: &Game) -> fmt::Result {
    let variant = Variant::of(game);
    let betting = game.betting();
    writeln!(out, "variant = '{}'", variant.map_or(CUSTOM, |variant| variant.code))?;
    if variant.is_none() && game.family().is_none() {
        return writeln!(out, "_rules = '{game}'");
    }
    if variant.is_none() {
        writeln!(out, "_game = '{}'", game.family().name)?;
        write_list(out, "_draws", game.draws())?;
    }
    if variant.is_none_or(|variant| variant.game.betting().name() != betting.name()) {
        writeln!(out, "_betting = '{}'", betting.name())?;
    }
    if let Betting::FixedLimit { cap: Some(cap) } = betting {
        writeln!(out, "_bet_cap = {cap}")?;
    }
    if game.quads_scoop() {
        out.push_str("_quads_scoop = true\n");
    }
    Ok(())
}

fn write_forced_bets(out: &mut String, game: &Game, setup: &Setup) -> fmt::Result {
    let seats = || Setup::posting_order(setup.seats.len()).map(|seat| setup.seats[seat]);
    let has_fees = seats().any(|seat| seat.fee > 0);
    if has_fees && fees_pass_as_antes(game, setup) {
        write_list(out, "antes", seats().map(|seat| seat.ante + seat.fee))?;
    } else {
        if !setup.dead_antes {
            out.push_str("ante_trimming_status = true\n");
        }
        write_list(out, "antes", seats().map(|seat| seat.ante))?;
        if has_fees {
            write_list(out, "_fees", seats().map(|seat| seat.fee))?;
        }
    }
    if game.has_bring_in() {
        return writeln!(out, "bring_in = {}", setup.seats[0].blind);
    }
    let blind = |seat: SeatSetup| if seat.blind > 0 { seat.blind + seat.posted } else { -seat.posted };
    write_list(out, "blinds_or_straddles", seats().map(blind))
}

/// Returns whether adding the fees to the antes and calling them all dead, which any reader follows, gives the
/// same pots. Only a short stack can tell the difference.
fn fees_pass_as_antes(game: &Game, setup: &Setup) -> bool {
    let seats = &setup.seats;
    let as_good_as_dead =
        setup.dead_antes || seats.iter().all(|seat| seat.ante == seats[0].ante && seat.stack >= seat.ante);
    // A fee is paid after the blind, and an ante before it unless nobody else antes.
    let payers = || seats.iter().filter(|seat| seat.ante + seat.fee > 0);
    let order_does_not_matter = |seat: &SeatSetup| match seat.blind + seat.posted {
        0 => true,
        _ if game.has_bring_in() => true,
        blind => seat.stack >= seat.ante + seat.fee + blind,
    };
    as_good_as_dead && (payers().count() == 1 || payers().all(order_does_not_matter))
}

fn write_actions(out: &mut String, game: &Game, events: &[Event]) -> fmt::Result {
    out.push_str("actions = [");
    let is_described = game.family().is_none();
    // A bring-in and its player's first turn are one action in PHH, which posts it or completes it.
    let is_blind = |event: &Event| matches!(event, Event::Blind { .. });
    let bring_in = events.iter().position(is_blind).filter(|_| is_described && game.has_bring_in());
    let opening_turn = bring_in.filter(|&at| {
        matches!(events.get(at + 1), Some(turn @ (Event::Check { .. } | Event::Raise { .. })) if turn.seat() == events[at].seat())
    });
    for (at, event) in events.iter().enumerate() {
        let (actor, seat, verb, cards) = match *event {
            _ if is_described && game.completes_choice(events, at) => continue,
            Event::Blind { seat, .. } if bring_in == Some(at) && opening_turn.is_none() => {
                ("p", Some(seat), " pb", Cards::NONE)
            }
            Event::Check { seat } if opening_turn.is_some_and(|posted| posted + 1 == at) => {
                ("p", Some(seat), " pb", Cards::NONE)
            }
            Event::Dealt { seat, cards } => ("d dh p", Some(seat), "", cards),
            Event::Board(cards) => ("d db", None, "", cards),
            Event::Fold { seat } => ("p", Some(seat), " f", Cards::NONE),
            Event::Check { seat } | Event::Call { seat, .. } => ("p", Some(seat), " cc", Cards::NONE),
            Event::Raise { seat, .. } => ("p", Some(seat), " cbr", Cards::NONE),
            Event::Discard { seat, cards } => ("p", Some(seat), " sd", cards),
            Event::Show { seat, cards } => ("p", Some(seat), " sm", cards),
            Event::Muck { seat } => ("p", Some(seat), " sm", Cards::NONE),
            // These follow from the fields and the rules.
            Event::Ante { .. }
            | Event::Blind { .. }
            | Event::Round(_)
            | Event::Declare { .. }
            | Event::Returned { .. }
            | Event::Win { .. } => continue,
        };
        out.push_str(if out.ends_with('[') { "'" } else { ", '" });
        out.push_str(actor);
        if let Some(seat) = seat {
            write!(out, "{}", seat + 1)?;
        }
        out.push_str(verb);
        match event {
            Event::Raise { to, .. } => write!(out, " {to}")?,
            _ if cards.count() > 0 => write!(out, " {cards}")?,
            _ => {}
        }
        out.push('\'');
    }
    writeln!(out, "]")
}

fn write_declarations(out: &mut String, events: &[Event], seats: usize) -> fmt::Result {
    if !events.iter().any(|event| matches!(event, Event::Declare { .. })) {
        return Ok(());
    }
    let declared = |player: Seat| {
        events.iter().find_map(|event| match *event {
            Event::Declare { seat, declaration } if seat == player => Some(declaration.name()),
            _ => None,
        })
    };
    write_list(out, "_declarations", (0..seats).map(|seat| TomlString(declared(seat).unwrap_or(""))))
}

fn write_list(out: &mut String, name: &str, items: impl Iterator<Item = impl Display>) -> fmt::Result {
    out.push_str(name);
    out.push_str(" = [");
    for (place, item) in items.enumerate() {
        if place > 0 {
            out.push_str(", ");
        }
        write!(out, "{item}")?;
    }
    writeln!(out, "]")
}

/// A `TomlString` writes any text as a TOML string on one line.
struct TomlString<'a>(&'a str);

impl Display for TomlString<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A terminal would obey control characters, and those that reorder text.
        let is_unsafe = |letter: char| {
            letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        if !self.0.contains(|letter| letter == '\'' || is_unsafe(letter)) {
            return write!(f, "'{}'", self.0);
        }
        f.write_char('"')?;
        for letter in self.0.chars() {
            match letter {
                '"' | '\\' => write!(f, "\\{letter}")?,
                _ if is_unsafe(letter) => write!(f, "\\u{:04X}", u32::from(letter))?,
                _ => f.write_char(letter)?,
            }
        }
        f.write_char('"')
    }
}
