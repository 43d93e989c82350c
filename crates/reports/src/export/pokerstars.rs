//! Exports hold'em and Omaha as PokerStars writes a cash game, which is what trackers import. A chip is a dollar.

use std::{
    fmt::Display,
    io::{self, Write},
    time::{Duration, SystemTime},
};

use felt_arena_engine::{Betting, Card, Chips, Event, Game, Replay, Seat, Setup};
use felt_arena_referee::{record::HandSource, settings::GameSettings};
use felt_arena_text::{InputError, printable};
use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::{ExportedHand, Selection};
use crate::text::words::complete_hand_name;

/// The most seats at a table that trackers accept.
const MAX_TRACKED_SEATS: usize = 10;
const STREETS: [&str; 4] = ["before Flop", "on the Flop", "on the Turn", "on the River"];
/// Trackers go by the site's own time, which is New York's. This is how far it is behind UTC in winter.
const EASTERN_TIME_LAG: Duration = Duration::from_secs(5 * 3600);

pub fn write(selection: &Selection, out: &mut dyn Write) -> anyhow::Result<()> {
    let run = selection.run;
    let (game, title) = title(&run.settings.game).map_err(|what| {
        InputError(format!("--format pokerstars: this export takes no {what}; use `--format phh`"))
    })?;
    let started = run.started()?;
    let all_names = selection.cleaned_names(clean_name);
    for match_plan in selection.matches() {
        // A tracker drops a hand whose number it has seen, so each match gets its own range of 15-digit numbers.
        let names = run.names(match_plan);
        let hash = Sha256::digest(format!(
            "{} {started:?} {names:?} {}",
            run.settings.seed_hash(),
            match_plan.number
        ));
        let first_id = 10_u64.pow(14) + u64::from_le_bytes(hash[..8].try_into()?) % (8 * 10_u64.pow(14));
        selection.for_each_hand_in(match_plan, |hand| {
            write!(out, "PokerStars Hand #{}:  {title} ", first_id + hand.number)?;
            let mut writer = HandWriter::new(hand, &game, &all_names, out);
            // No times are stored, but trackers sort by them.
            writer.heading(started + Duration::from_secs(hand.number), run.settings.game.seats)?;
            writer.forced_bets()?;
            writer.play()?;
            writer.showdown()?;
            Ok(writer.summary()?)
        })?;
    }
    Ok(())
}

/// Returns a name with `_` in place of each character that would end it in a line. Trackers drop the spaces around a
/// name, so it has none.
fn clean_name(name: &str) -> String {
    printable(name.trim()).replace([':', '[', ']', '(', ')', '$'], "_")
}

/// Returns a game with the name by which trackers know it, or else what they cannot take.
fn title(game: &GameSettings) -> Result<(Game, &'static str), String> {
    let titled = match game.only_game() {
        Some(rules) if rules.family().name == "holdem" => (rules, "Hold'em"),
        Some(rules) if rules.family().name == "omaha" => (rules, "Omaha"),
        _ => return Err(format!("{}, only hold'em and Omaha", game.preset)),
    };
    if game.seats > MAX_TRACKED_SEATS {
        return Err(format!("table of {} seats, only up to {MAX_TRACKED_SEATS}", game.seats));
    }
    if game.blinds[1] == 0 {
        return Err("game without blinds".to_owned());
    }
    // A hand's heading has one amount for both.
    if game.small_bet > 0 && game.small_bet != game.blinds[1] {
        return Err("`small_bet` other than the big blind".to_owned());
    }
    Ok(titled)
}

/// A `HandWriter` writes the parts of one hand, in order.
struct HandWriter<'a> {
    out: &'a mut dyn Write,
    hand: &'a ExportedHand<'a>,
    game: &'a Game,
    /// The table after the events that have been written, whose order is not quite that of the record.
    table: Replay,
    /// The name of the player in each seat.
    names: Vec<&'a str>,
    /// The chips in each pot at the end of the hand.
    pots: Vec<Chips>,
    small_blind: Option<Seat>,
    big_blind: Option<Seat>,
}

impl<'a> HandWriter<'a> {
    /// `all_names` are those of the bots of the settings.
    fn new(hand: &'a ExportedHand, game: &'a Game, all_names: &'a [String], out: &'a mut dyn Write) -> Self {
        let setup = &hand.record.setup;
        let names = (0..setup.seats.len()).map(|seat| all_names[hand.bot_in(seat)].as_str()).collect();
        let pots = Replay::after(setup, &hand.record.events).pots().map(|pot| pot.chips).collect();
        // The small blind may be dead, or as large as the big one.
        let posters = || Setup::posting_order(setup.seats.len()).filter(|&seat| setup.seats[seat].blind > 0);
        let big_blind = posters().filter(|&seat| setup.seats[seat].blind == setup.min_bet).last();
        let small_blind = posters().next().filter(|&seat| Some(seat) != big_blind);
        Self { out, hand, game, table: Replay::new(setup), names, pots, small_blind, big_blind }
    }

    /// Writes the stakes and the time, which end the hand's first line, and then the table and its seats.
    fn heading(&mut self, time: SystemTime, max_seats: usize) -> io::Result<()> {
        let record = self.hand.record;
        let setup = &record.setup;
        let small_blind = self.small_blind.map_or(setup.min_bet / 2, |seat| setup.seats[seat].blind);
        let (limit, low, high) = match self.game.betting() {
            Betting::NoLimit => ("No Limit", small_blind, setup.min_bet),
            // Every half-pot bet is legal in pot-limit.
            Betting::PotLimit | Betting::HalfPot => ("Pot Limit", small_blind, setup.min_bet),
            Betting::FixedLimit { .. } => ("Limit", setup.min_bet, setup.big_bet),
        };
        let [utc, eastern] = [time, (time - EASTERN_TIME_LAG).max(SystemTime::UNIX_EPOCH)].map(timestamp);
        writeln!(self.out, "{limit} (${low}/${high} USD) - {utc} UTC [{eastern} ET]")?;
        write!(self.out, "Table 'Felt Arena {}", self.hand.match_plan.number)?;
        if record.round_of_hands > 0 {
            write!(self.out, "-{}", record.table)?;
        }
        writeln!(self.out, "' {max_seats}-max Seat #{} is the button", self.names.len())?;
        for (seat, name) in self.names.iter().enumerate() {
            writeln!(self.out, "Seat {}: {name} (${} in chips)", seat + 1, setup.seats[seat].stack)?;
        }
        Ok(())
    }

    /// Writes the line of a player who has just put in chips.
    fn payment(&mut self, seat: Seat, what: impl Display) -> io::Result<()> {
        let all_in = if self.table.seats()[seat].stack == 0 { " and is all-in" } else { "" };
        writeln!(self.out, "{}: {what}{all_in}", self.names[seat])
    }

    /// Writes the antes and then the blinds, even if an ante was paid after a blind.
    fn forced_bets(&mut self) -> io::Result<()> {
        let record = self.hand.record;
        for event in &record.events {
            if let Event::Ante { seat, chips } = *event {
                self.table.apply(event);
                self.payment(seat, format_args!("posts the ante ${chips}"))?;
            }
        }
        for event in &record.events {
            if let Event::Blind { seat, chips } = *event {
                let blind = match record.setup.seats[seat].blind {
                    _ if Some(seat) == self.small_blind => "small blind",
                    blind if blind > record.setup.min_bet => "straddle",
                    _ => "big blind",
                };
                self.table.apply(event);
                self.payment(seat, format_args!("posts {blind} ${chips}"))?;
            }
        }
        Ok(())
    }

    fn play(&mut self) -> io::Result<()> {
        writeln!(self.out, "*** HOLE CARDS ***")?;
        for event in &self.hand.record.events {
            if is_showdown(event) || matches!(event, Event::Ante { .. } | Event::Blind { .. }) {
                continue;
            }
            let highest_bet = self.table.highest_bet();
            let board = self.table.board();
            self.table.apply(event);
            match *event {
                Event::Dealt { seat, cards } if cards.unknown() == 0 => {
                    writeln!(self.out, "Dealt to {} {}", self.names[seat], bracketed(&cards))
                }
                Event::Board(cards) => match board.len() {
                    0 => writeln!(self.out, "*** FLOP *** {}", bracketed(&cards)),
                    3 => writeln!(self.out, "*** TURN *** {} {}", bracketed(&board), bracketed(&cards)),
                    _ => writeln!(self.out, "*** RIVER *** {} {}", bracketed(&board), bracketed(&cards)),
                },
                Event::Fold { seat } => writeln!(self.out, "{}: folds", self.names[seat]),
                Event::Check { seat } => writeln!(self.out, "{}: checks", self.names[seat]),
                Event::Call { seat, chips } => self.payment(seat, format_args!("calls ${chips}")),
                Event::Raise { seat, to } if highest_bet == 0 => {
                    self.payment(seat, format_args!("bets ${to}"))
                }
                Event::Raise { seat, to } => {
                    self.payment(seat, format_args!("raises ${} to ${to}", to - highest_bet))
                }
                Event::Returned { seat, chips } => {
                    writeln!(self.out, "Uncalled bet (${chips}) returned to {}", self.names[seat])
                }
                _ => Ok(()),
            }?;
        }
        Ok(())
    }

    /// Writes the shows, mucks and wins. All-in hands are turned up before the board is dealt, but are written
    /// after it.
    fn showdown(&mut self) -> io::Result<()> {
        let events = &self.hand.record.events;
        if events.iter().any(|event| matches!(event, Event::Show { .. })) {
            writeln!(self.out, "*** SHOW DOWN ***")?;
        }
        for event in events.iter().filter(|event| is_showdown(event)) {
            self.table.apply(event);
            match *event {
                Event::Show { seat, cards } => {
                    let made = self.hand_name(&cards)?;
                    writeln!(self.out, "{}: shows {} ({made})", self.names[seat], bracketed(&cards))?;
                }
                Event::Muck { seat } => writeln!(self.out, "{}: mucks hand", self.names[seat])?,
                Event::Win { seat, pot, chips, .. } => {
                    let pot = self.pot_name(pot.into()).to_lowercase();
                    writeln!(self.out, "{} collected ${chips} from {pot}", self.names[seat])?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn summary(&mut self) -> io::Result<()> {
        write!(self.out, "*** SUMMARY ***\nTotal pot ${}", self.table.pot())?;
        for (pot, chips) in self.pots.iter().enumerate().filter(|_| self.pots.len() > 1) {
            write!(self.out, " {} ${chips}.", self.pot_name(pot))?;
        }
        writeln!(self.out, " | Rake $0")?;
        if !self.table.board().is_empty() {
            writeln!(self.out, "Board {}", bracketed(&self.table.board()))?;
        }
        let button = Some(self.names.len() - 1);
        let roles = [(button, "button"), (self.small_blind, "small blind"), (self.big_blind, "big blind")];
        for (seat, player) in self.table.seats().iter().enumerate() {
            write!(self.out, "Seat {}: {}", seat + 1, self.names[seat])?;
            for (_, role) in roles.iter().filter(|(holder, _)| *holder == Some(seat)) {
                write!(self.out, " ({role})")?;
            }
            match player.folded_in {
                Some(round) => writeln!(self.out, " folded {}", STREETS[usize::from(round.min(3))])?,
                None if player.has_shown => {
                    let result =
                        if player.won > 0 { format!("won (${})", player.won) } else { "lost".to_owned() };
                    let made = self.hand_name(&player.hole)?;
                    writeln!(self.out, " showed {} and {result} with {made}", bracketed(&player.hole))?;
                }
                None if player.has_mucked => writeln!(self.out, " mucked")?,
                None => writeln!(self.out, " collected (${})", player.won)?,
            }
        }
        self.out.write_all(b"\n\n\n")
    }

    /// Returns the name of what hole cards make with the board.
    fn hand_name(&self, hole: &[Card]) -> io::Result<String> {
        complete_hand_name(self.game, hole, &self.table.board())
            .ok_or_else(|| io::Error::other("the store is damaged: a showdown lacks cards"))
    }

    fn pot_name(&self, pot: usize) -> String {
        match (self.pots.len(), pot) {
            (1, _) => "pot".to_owned(),
            (_, 0) => "Main pot".to_owned(),
            (2, _) => "Side pot".to_owned(),
            _ => format!("Side pot-{pot}"),
        }
    }
}

fn is_showdown(event: &Event) -> bool {
    matches!(event, Event::Show { .. } | Event::Muck { .. } | Event::Win { .. })
}

/// Writes cards as "[As Kd]", without allocating.
fn bracketed(cards: &[Card]) -> impl Display {
    std::fmt::from_fn(move |f| write!(f, "[{}]", cards.iter().format(" ")))
}

fn timestamp(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string().replace('-', "/").replace('T', " ").replace('Z', "")
}
