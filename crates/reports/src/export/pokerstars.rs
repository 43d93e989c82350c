//! Hands as PokerStars words a cash game of hold'em or Omaha, which is what trackers import. A chip is a dollar.

use std::{
    fmt::Display,
    io::{self, Write},
    time::{Duration, SystemTime},
};

use felt_arena_engine::{Betting, Card, CardSet, Cards, Chips, Event, Family, Seat, Setup};
use felt_arena_referee::{record::HandSource, settings::GameSettings};
use felt_arena_text::InputError;
use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::{Exported, Selection, bare};

const MAX_SEATS: usize = 10;
/// The families that trackers know, and what they call them.
const TITLES: [(&str, &str); 2] = [("holdem", "Hold'em"), ("omaha", "Omaha")];
const STREETS: [&str; 4] = ["before Flop", "on the Flop", "on the Turn", "on the River"];
/// Trackers go by the site's own time, which is New York's. This is its offset in winter.
const EASTERN_TIME: Duration = Duration::from_secs(5 * 3600);

pub fn write(selection: &Selection, out: &mut impl Write) -> anyhow::Result<()> {
    let (run, game) = (selection.run, &selection.run.settings.game);
    if let Some(what) = misfit(game) {
        let refusal = format!("--format pokerstars: trackers take no {what}; use `--format phh`");
        return Err(InputError(refusal).into());
    }
    let (started, betting) = (run.started()?, game.game().betting());
    for match_plan in selection.matches() {
        // A tracker drops a hand whose number it has had, so each match gets a range of 15-digit numbers.
        let hash = Sha256::digest(format!(
            "{} {started:?} {:?} {}",
            run.settings.seed_hash(),
            run.names(match_plan),
            match_plan.number
        ));
        let first_id = 10_u64.pow(14) + u64::from_le_bytes(hash[..8].try_into()?) % (8 * 10_u64.pow(14));
        selection.for_each_in(match_plan, |hand| {
            // No times are stored, but trackers sort by them.
            let time = started + Duration::from_secs(hand.number);
            let mut table = Table::new(hand, game.game().family(), out);
            table.heading(first_id + hand.number, betting, time, game.seats)?;
            table.play()?;
            table.showdown()?;
            Ok(table.summary()?)
        })?;
    }
    Ok(())
}

fn title(family: &Family) -> Option<&'static str> {
    TITLES.iter().find(|(name, _)| *name == family.name).map(|&(_, title)| title)
}

fn misfit(game: &GameSettings) -> Option<String> {
    if title(game.game().family()).is_none() {
        Some(format!("{}, only hold'em and Omaha", game.preset))
    } else if game.seats > MAX_SEATS {
        Some(format!("table of {} seats, only up to {MAX_SEATS}", game.seats))
    } else {
        (game.blinds[1] == 0).then(|| "game without blinds".to_owned())
    }
}

#[derive(Default)]
struct Player {
    name: String,
    stack: Chips,
    won: Chips,
    folded_in: Option<usize>,
    shown: Option<Cards>,
    has_mucked: bool,
}

/// One hand, as far as it is written.
struct Table<'a, W> {
    out: &'a mut W,
    hand: &'a Exported<'a>,
    family: &'a Family,
    players: Vec<Player>,
    board: Vec<Card>,
    pots: Vec<Chips>,
    small_blind: Option<Seat>,
    big_blind: Option<Seat>,
}

fn spaced(cards: &[Card]) -> impl Display {
    cards.iter().format(" ")
}

fn stamp(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string().replace('-', "/").replace('T', " ").replace('Z', "")
}

impl<'a, W: Write> Table<'a, W> {
    fn new(hand: &'a Exported, family: &'a Family, out: &'a mut W) -> Self {
        let setup = &hand.record.setup;
        let players = hand.names.iter().zip(&setup.seats).map(|(name, seat)| Player {
            name: bare(name, |letter| ":[]()$".contains(letter)),
            stack: seat.stack,
            ..Player::default()
        });
        let mut pots = Vec::new();
        for event in &hand.record.events {
            if let Event::Win { pot, chips, .. } = *event {
                pots.resize(pots.len().max(usize::from(pot) + 1), 0);
                pots[usize::from(pot)] += chips;
            }
        }
        // The small blind may be dead, or as large as the big one.
        let posting = || Setup::posting_order(setup.seats.len()).filter(|&seat| setup.seats[seat].blind > 0);
        let big_blind = posting().filter(|&seat| setup.seats[seat].blind == setup.min_bet).last();
        let small_blind = posting().next().filter(|&seat| Some(seat) != big_blind);
        Self {
            out,
            hand,
            family,
            players: players.collect(),
            board: Vec::new(),
            pots,
            small_blind,
            big_blind,
        }
    }

    fn heading(&mut self, id: u64, betting: Betting, time: SystemTime, seats: usize) -> io::Result<()> {
        let (record, setup) = (self.hand.record, &self.hand.record.setup);
        let small_blind = self.small_blind.map_or(setup.min_bet / 2, |seat| setup.seats[seat].blind);
        let (limit, low, high) = match betting {
            Betting::NoLimit => ("No Limit", small_blind, setup.min_bet),
            // Every half-pot bet is legal in pot-limit.
            Betting::PotLimit | Betting::HalfPot => ("Pot Limit", small_blind, setup.min_bet),
            Betting::FixedLimit { .. } => ("Limit", setup.min_bet, setup.big_bet),
        };
        let (utc, eastern) = (stamp(time), stamp((time - EASTERN_TIME).max(SystemTime::UNIX_EPOCH)));
        let title = title(self.family).unwrap_or_default();
        writeln!(
            self.out,
            "PokerStars Hand #{id}:  {title} {limit} (${low}/${high} USD) - {utc} UTC [{eastern} ET]"
        )?;
        write!(self.out, "Table 'Felt Arena {}", self.hand.match_plan.number)?;
        if record.round_of_hands > 0 {
            write!(self.out, "-{}", record.table)?;
        }
        writeln!(self.out, "' {seats}-max Seat #{} is the button", self.players.len())?;
        for (place, Player { name, stack, .. }) in (1..).zip(&self.players) {
            writeln!(self.out, "Seat {place}: {name} (${stack} in chips)")?;
        }
        Ok(())
    }

    /// A line about chips that leave a stack.
    fn pays(&mut self, seat: Seat, chips: Chips, deed: impl Display) -> io::Result<()> {
        let player = &mut self.players[seat];
        player.stack -= chips;
        writeln!(self.out, "{}: {deed}{}", player.name, if player.stack == 0 { " and is all-in" } else { "" })
    }

    /// Returns each seat's bet.
    fn forced_bets(&mut self) -> io::Result<Vec<Chips>> {
        let (record, mut bets) = (self.hand.record, vec![0; self.players.len()]);
        // Here antes come first, even one that was paid after a blind.
        for event in &record.events {
            if let Event::Ante { seat, chips } = *event {
                self.pays(seat, chips, format_args!("posts the ante ${chips}"))?;
            }
        }
        for event in &record.events {
            if let Event::Blind { seat, chips } = *event {
                let blind = match record.setup.seats[seat].blind {
                    _ if Some(seat) == self.small_blind => "small blind",
                    blind if blind > record.setup.min_bet => "straddle",
                    _ => "big blind",
                };
                bets[seat] = chips;
                self.pays(seat, chips, format_args!("posts {blind} ${chips}"))?;
            }
        }
        Ok(bets)
    }

    fn play(&mut self) -> io::Result<()> {
        let mut bets = self.forced_bets()?;
        let mut round = 0;
        writeln!(self.out, "*** HOLE CARDS ***")?;
        for event in &self.hand.record.events {
            match *event {
                Event::Dealt { seat, cards } if cards.unknown() == 0 => {
                    writeln!(self.out, "Dealt to {} [{}]", self.players[seat].name, spaced(&cards))?;
                }
                Event::Board(cards) => {
                    round = (round + 1).min(STREETS.len() - 1);
                    bets.fill(0);
                    self.street(&cards)?;
                }
                Event::Fold { seat } => {
                    self.players[seat].folded_in = Some(round);
                    writeln!(self.out, "{}: folds", self.players[seat].name)?;
                }
                Event::Check { seat } => writeln!(self.out, "{}: checks", self.players[seat].name)?,
                Event::Call { seat, chips } => {
                    bets[seat] += chips;
                    self.pays(seat, chips, format_args!("calls ${chips}"))?;
                }
                Event::Raise { seat, to } => {
                    let highest = bets.iter().copied().max().unwrap_or(0);
                    let chips = to - std::mem::replace(&mut bets[seat], to);
                    match highest {
                        0 => self.pays(seat, chips, format_args!("bets ${to}"))?,
                        _ => self.pays(seat, chips, format_args!("raises ${} to ${to}", to - highest))?,
                    }
                }
                Event::Returned { seat, chips } => {
                    self.players[seat].stack += chips;
                    writeln!(self.out, "Uncalled bet (${chips}) returned to {}", self.players[seat].name)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// All-in hands are turned up before the board is dealt, but are written after it.
    fn showdown(&mut self) -> io::Result<()> {
        let events = &self.hand.record.events;
        if events.iter().any(|event| matches!(event, Event::Show { .. })) {
            writeln!(self.out, "*** SHOW DOWN ***")?;
        }
        for event in events {
            match *event {
                Event::Show { seat, cards } => {
                    self.players[seat].shown = Some(cards);
                    let made = self.made(&cards)?;
                    writeln!(self.out, "{}: shows [{}] ({made})", self.players[seat].name, spaced(&cards))?;
                }
                Event::Muck { seat } => {
                    self.players[seat].has_mucked = true;
                    writeln!(self.out, "{}: mucks hand", self.players[seat].name)?;
                }
                Event::Win { seat, pot, chips, .. } => {
                    self.players[seat].won += chips;
                    let pot = self.pot_name(pot.into()).to_lowercase();
                    writeln!(self.out, "{} collected ${chips} from {pot}", self.players[seat].name)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn made(&self, hole: &Cards) -> io::Result<String> {
        let held = usize::from(self.family.hole_cards);
        let is_whole = self.board.iter().chain(&**hole).copied().collect::<CardSet>().len() == held + 5
            && (hole.len(), self.board.len()) == (held, 5);
        let made = is_whole.then(|| self.family.showdown.ranking().name(hole, &self.board));
        made.ok_or_else(|| io::Error::other("the store is damaged: a showdown lacks cards"))
    }

    fn street(&mut self, cards: &[Card]) -> io::Result<()> {
        let (old, new) = (spaced(&self.board), spaced(cards));
        match self.board.len() {
            0 => writeln!(self.out, "*** FLOP *** [{new}]")?,
            3 => writeln!(self.out, "*** TURN *** [{old}] [{new}]")?,
            _ => writeln!(self.out, "*** RIVER *** [{old}] [{new}]")?,
        }
        drop(old);
        self.board.extend(cards);
        Ok(())
    }

    fn pot_name(&self, pot: usize) -> String {
        match (self.pots.len(), pot) {
            (1, _) => "pot".to_owned(),
            (_, 0) => "Main pot".to_owned(),
            (2, _) => "Side pot".to_owned(),
            _ => format!("Side pot-{pot}"),
        }
    }

    fn summary(&mut self) -> io::Result<()> {
        write!(self.out, "*** SUMMARY ***\nTotal pot ${}", self.pots.iter().sum::<Chips>())?;
        for (pot, chips) in self.pots.iter().enumerate().filter(|_| self.pots.len() > 1) {
            let name = self.pot_name(pot);
            write!(self.out, " {name} ${chips}.")?;
        }
        writeln!(self.out, " | Rake $0")?;
        if !self.board.is_empty() {
            writeln!(self.out, "Board [{}]", spaced(&self.board))?;
        }
        for (seat, Player { name, won, folded_in, shown, has_mucked, .. }) in self.players.iter().enumerate()
        {
            write!(self.out, "Seat {}: {name}", seat + 1)?;
            let roles = [
                (Some(self.players.len() - 1), "button"),
                (self.small_blind, "small blind"),
                (self.big_blind, "big blind"),
            ];
            for (_, role) in roles.iter().filter(|(holder, _)| *holder == Some(seat)) {
                write!(self.out, " ({role})")?;
            }
            match (folded_in, shown) {
                (Some(round), _) => writeln!(self.out, " folded {}", STREETS[*round])?,
                (_, Some(cards)) => {
                    let result = if *won > 0 { format!("won (${won})") } else { "lost".to_owned() };
                    let made = self.made(cards)?;
                    writeln!(self.out, " showed [{}] and {result} with {made}", spaced(cards))?;
                }
                _ if *has_mucked => writeln!(self.out, " mucked")?,
                _ => writeln!(self.out, " collected (${won})")?,
            }
        }
        self.out.write_all(b"\n\n\n")
    }
}
