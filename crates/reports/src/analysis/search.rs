//! Finds hands by what happened in them.

use felt_arena_engine::{Card, Cards, Chips, Event, Rank, Seat, position_name};
use felt_arena_proto::v1::FaultCode;
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};
use felt_arena_store::RunReader;
use felt_arena_text::{InputError, did_you_mean, quoted, whole_number};
use itertools::Itertools;
use serde::Deserialize;

/// What is looked for, as flags or as a query. All of it must hold for one seat.
#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[serde(default)]
pub struct Filter {
    /// Only this bot's seat
    #[arg(long = "as", id = "as", value_name = "NAME")]
    #[serde(rename = "as")]
    pub bot: Option<String>,
    /// The biggest losses first
    #[arg(long, conflicts_with = "best")]
    pub worst: bool,
    /// The biggest wins first
    #[arg(long)]
    pub best: bool,
    /// It had a fault, or a repair
    #[arg(long)]
    pub faults: bool,
    /// It was all-in, or called a player who was
    #[arg(long)]
    pub all_in: bool,
    /// It came to the showdown
    #[arg(long)]
    pub showdown: bool,
    /// It sat in one of these positions, such as BTN or SB,BB
    #[arg(long)]
    pub position: Option<String>,
    /// It was dealt these cards or ranks, or one of a list: AsKd, As, QQ, AKs, AKo, or 'AA,KK'
    #[arg(long)]
    pub cards: Option<String>,
    /// The board had these cards or ranks
    #[arg(long, value_name = "CARDS")]
    pub board: Option<String>,
    /// One of its notes holds this text
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    /// The pot had at least these chips
    #[arg(long, value_name = "CHIPS")]
    pub min_pot: Option<String>,
}

/// A hand, as one of its seats had it.
#[derive(Clone, Debug)]
pub struct Found {
    pub match_number: u32,
    pub hand: u64,
    /// By its place in the settings.
    pub bot: usize,
    pub position: &'static str,
    pub hole: Cards,
    pub board: Cards,
    pub pot: Chips,
    pub chips: Chips,
    pub all_in: bool,
    pub showdown: bool,
    pub faults: usize,
    pub repairs: usize,
}

/// A [`Filter`] that has been read.
pub struct Search {
    filter: Filter,
    bot: Option<usize>,
    positions: Vec<&'static str>,
    holes: Vec<Pattern>,
    boards: Vec<Pattern>,
    min_pot: u64,
}

impl Search {
    pub fn new(filter: &Filter, run: &RunReader) -> Result<Self, InputError> {
        let items = |list: &Option<String>| {
            list.iter().flat_map(|list| list.split(',')).map(|item| item.trim().to_owned()).collect_vec()
        };
        let known = || {
            (2..=run.settings.game.seats)
                .flat_map(|seats| (0..seats).map(move |seat| position_name(seat, seats)))
                .unique()
        };
        let position = |name: &String| {
            known().find(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
                InputError(format!(
                    "--position: this game has no {}; {}",
                    quoted(name),
                    did_you_mean(name, known())
                ))
            })
        };
        let patterns = |flag: &str, list| {
            let read = |text: &String| {
                Pattern::read(text).ok_or_else(|| {
                    InputError(format!(
                        "{flag}: {} are no cards; write them like AsKd, QQ or AKs, with T for ten",
                        quoted(text)
                    ))
                })
            };
            items(list).iter().map(read).try_collect()
        };
        let min_pot = filter.min_pot.as_deref().map_or(Some(0), whole_number);
        Ok(Self {
            filter: Filter { note: filter.note.as_deref().map(str::to_lowercase), ..filter.clone() },
            bot: filter.bot.as_deref().map(|name| run.settings.find_bot("--as", name)).transpose()?,
            positions: items(&filter.position).iter().map(position).try_collect()?,
            holes: patterns("--cards", &filter.cards)?,
            boards: patterns("--board", &filter.board)?,
            min_pot: min_pot
                .ok_or_else(|| InputError("--min-pot: give a whole number of chips".to_owned()))?,
        })
    }

    pub fn may_be_in(&self, match_plan: &MatchPlan) -> bool {
        self.bot.is_none_or(|bot| match_plan.bots.contains(&bot))
    }

    /// The lower, the earlier in a list. It is 0 for all where they stay in the order of play.
    pub fn rank(&self, found: &Found) -> Chips {
        found.chips * (Chips::from(self.filter.worst) - Chips::from(self.filter.best))
    }

    /// The hand, if it fits. Of several seats that do, the first in rank.
    pub fn pick(&self, match_plan: &MatchPlan, hand: u64, record: &HandRecord) -> Option<Found> {
        let fits = |patterns: &[Pattern], cards: &Cards| {
            patterns.is_empty() || patterns.iter().any(|one| one.fits(cards))
        };
        let Filter { faults, all_in, showdown, note, .. } = &self.filter;
        let has_note = |seat, text: &String| {
            record.notes.iter().any(|note| note.seat == seat && note.text.to_lowercase().contains(text))
        };
        (0..record.players.len())
            .filter(|&seat| self.bot.is_none_or(|bot| bot == match_plan.bots[record.players[seat] as usize]))
            .filter(|&seat| note.iter().all(|text| has_note(seat, text)))
            .map(|seat| Found::new(match_plan, hand, record, seat))
            .filter(|found| self.positions.is_empty() || self.positions.contains(&found.position))
            .filter(|found| {
                (found.faults + found.repairs > 0 || !faults)
                    && (found.all_in || !all_in)
                    && (found.showdown || !showdown)
            })
            .filter(|found| {
                found.pot as u64 >= self.min_pot
                    && fits(&self.holes, &found.hole)
                    && fits(&self.boards, &found.board)
            })
            .min_by_key(|found| self.rank(found))
    }

    /// The first `limit` that fit, and how many do.
    pub fn over(
        &self,
        run: &RunReader,
        matches: &[MatchPlan],
        limit: usize,
    ) -> anyhow::Result<(Vec<Found>, u64)> {
        let (mut list, mut count) = (Vec::new(), 0);
        let trim = |list: &mut Vec<Found>| {
            list.sort_by_key(|found| self.rank(found));
            list.truncate(limit);
        };
        for match_plan in matches.iter().filter(|match_plan| self.may_be_in(match_plan)) {
            run.for_each_hand(match_plan, &mut |leg, index, hand| {
                if let Some(found) = self.pick(
                    match_plan,
                    match_plan.hand_number(leg, index),
                    &hand.read(match_plan.bots.len())?,
                ) {
                    list.push(found);
                    count += 1;
                }
                if list.len() > limit.saturating_mul(2).max(1024) {
                    trim(&mut list);
                }
                Ok(())
            })?;
        }
        trim(&mut list);
        Ok((list, count))
    }
}

impl Found {
    pub fn new(match_plan: &MatchPlan, hand: u64, record: &HandRecord, own: Seat) -> Self {
        let seats = record.players.len();
        let (mut hole, mut board, mut pot, mut showdown) = (None, Vec::new(), 0, false);
        // For each seat, what it put in before this round and during it.
        let mut paid = vec![[0 as Chips; 2]; seats];
        for event in &record.events {
            match *event {
                Event::Dealt { seat, cards } if seat == own => hole = hole.or(Some(cards)),
                Event::Board(cards) => board.extend(cards.iter()),
                Event::Show { seat, .. } | Event::Muck { seat } => showdown |= seat == own,
                Event::Win { chips, .. } => pot = chips.saturating_add(pot),
                Event::Ante { seat, chips } => paid[seat][0] = paid[seat][0].saturating_add(chips),
                Event::Blind { seat, chips } | Event::Call { seat, chips } => {
                    paid[seat][1] = paid[seat][1].saturating_add(chips)
                }
                Event::Raise { seat, to } => paid[seat][1] = to,
                Event::Round(_) => {
                    paid.iter_mut().for_each(|paid| *paid = [paid[0].saturating_add(paid[1]), 0])
                }
                _ => {}
            }
        }
        let is_all_in =
            |seat: Seat| paid[seat][0].saturating_add(paid[seat][1]) == record.setup.seats[seat].stack;
        let own_faults = record.faults.iter().filter(|found| found.seat == own);
        let repairs = own_faults.clone().filter(|found| found.fault.code == FaultCode::Repaired).count();
        Self {
            match_number: match_plan.number,
            hand,
            bot: match_plan.bots[record.players[own] as usize],
            position: position_name(own, seats),
            hole: hole.unwrap_or_default(),
            board: board.into_iter().take(Cards::CAPACITY).collect(),
            pot,
            chips: record.payoffs[own],
            all_in: is_all_in(own) || (showdown && (0..seats).any(is_all_in)),
            showdown,
            faults: own_faults.count() - repairs,
            repairs,
        }
    }
}

/// Cards that must be among those held.
enum Pattern {
    Cards(Cards),
    /// With whether all that is held is of one suit, if that matters.
    Ranks(Vec<Rank>, Option<bool>),
}

impl Pattern {
    fn read(text: &str) -> Option<Self> {
        let in_card_case = |letter: char| match letter.to_ascii_lowercase() {
            suit @ ('c' | 'd' | 'h' | 's' | 'o') => suit,
            rank => rank.to_ascii_uppercase(),
        };
        let text: String = text.replace("10", "T").replace(' ', "").chars().map(in_card_case).collect();
        if let Ok(cards) = text.parse::<Cards>() {
            return (!cards.is_empty() && cards.unknown() == 0).then_some(Self::Cards(cards));
        }
        let (ranks, suited) = match text.strip_suffix(['s', 'o']) {
            Some(ranks) => (ranks, Some(text.ends_with('s'))),
            None => (&*text, None),
        };
        let ranks: Option<Vec<Rank>> =
            ranks.chars().map(|symbol| Rank::ALL.into_iter().find(|rank| rank.symbol() == symbol)).collect();
        ranks
            .filter(|ranks| (1..=Cards::CAPACITY).contains(&ranks.len()))
            .map(|ranks| Self::Ranks(ranks, suited))
    }

    fn fits(&self, held: &[Card]) -> bool {
        match self {
            Self::Cards(cards) => cards.iter().all(|card| held.contains(card)),
            Self::Ranks(ranks, suited) => {
                let has_enough = |&rank: &Rank| {
                    held.iter().filter(|card| card.rank() == rank).count()
                        >= ranks.iter().filter(|&&other| other == rank).count()
                };
                ranks.iter().all(has_enough)
                    && suited.is_none_or(|suited| suited == held.iter().map(|card| card.suit()).all_equal())
            }
        }
    }
}
