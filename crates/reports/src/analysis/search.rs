//! Finds hands by what happened in them.

use std::cell::LazyCell;

use felt_arena_engine::{Cards, Chips, Replay, Seat, seat_name};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};
use felt_arena_store::RunReader;
use felt_arena_text::{InputError, did_you_mean, quoted, whole_number};
use itertools::Itertools;
use serde::Deserialize;

use super::card_pattern::CardPattern;

/// A `Filter` says what to look for, as the user wrote it. All its conditions must hold for one seat of a hand.
/// `arena hands --help` describes each of them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    #[serde(rename = "as")]
    pub bot: Option<String>,
    pub worst: bool,
    pub best: bool,
    pub faults: bool,
    pub all_in: bool,
    pub showdown: bool,
    pub position: Option<String>,
    pub cards: Option<String>,
    pub board: Option<String>,
    pub note: Option<String>,
    pub min_pot: Option<String>,
}

/// A hand that a search found, from the point of view of one seat.
#[derive(Clone, Debug)]
pub struct FoundHand {
    pub match_number: u32,
    pub hand: u64,
    /// The index in the settings of the seat's bot.
    pub bot: usize,
    pub position: &'static str,
    /// The cards that the seat was dealt, before any draw. If those are hidden, they are the cards that it showed.
    pub hole: Cards,
    pub board: Cards,
    pub pot: Chips,
    /// The chips that the seat won or lost.
    pub chips: Chips,
    /// Whether the seat was all-in, or came to a showdown with a player who was.
    pub all_in: bool,
    pub showdown: bool,
    pub faults: usize,
    pub repairs: usize,
}

/// A `Search` is a [`Filter`] that has been parsed and checked against a run.
pub struct Search {
    filter: Filter,
    bot: Option<usize>,
    positions: Vec<&'static str>,
    holes: Vec<CardPattern>,
    boards: Vec<CardPattern>,
    min_pot: u64,
}

impl Search {
    /// Parses a filter. An error begins with the `label` of the key that is wrong, such as `--min-pot` for `min_pot`.
    pub fn new(filter: &Filter, run: &RunReader, label: fn(&str) -> String) -> Result<Self, InputError> {
        let error = |key: &str, cause: String| InputError(format!("{}: {cause}", label(key)));
        let games = run.settings.game.games();
        let with_blinds = games.staked_games().iter().map(|staked| staked.stakes.big_blind > 0);
        let known_positions = (2..=run.settings.game.seats)
            .cartesian_product(with_blinds)
            .flat_map(|(seats, has_blinds)| (0..seats).map(move |seat| seat_name(seat, seats, has_blinds)))
            .unique();
        let position = |name: &str| {
            known_positions.clone().find(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
                let remedy = did_you_mean(name, known_positions.clone());
                error("position", format!("this game has no {}; {remedy}", quoted(name)))
            })
        };
        let pattern = |key: &str, text: &str| {
            let remedy = "write them like AsKd, QQ or AKs, with T for ten and no card twice";
            CardPattern::parse(text)
                .ok_or_else(|| error(key, format!("{} cannot be read as cards; {remedy}", quoted(text))))
        };
        let min_pot = filter.min_pot.as_deref().map_or(Some(0), whole_number);
        Ok(Self {
            filter: Filter { note: filter.note.as_deref().map(str::to_lowercase), ..filter.clone() },
            bot: filter.bot.as_deref().map(|name| run.settings.find_bot(&label("as"), name)).transpose()?,
            positions: list_items(&filter.position).map(position).try_collect()?,
            holes: list_items(&filter.cards).map(|text| pattern("cards", text)).try_collect()?,
            boards: list_items(&filter.board).map(|text| pattern("board", text)).try_collect()?,
            min_pot: min_pot.ok_or_else(|| error("min_pot", "give a whole number of chips".to_owned()))?,
        })
    }

    /// Returns whether a match is worth reading, which it is not if the bot that is looked for had no seat in it.
    pub fn may_be_in(&self, match_plan: &MatchPlan) -> bool {
        self.bot.is_none_or(|bot| match_plan.bots.contains(&bot))
    }

    /// Returns the key by which found hands are sorted. It is 0 for all of them if they stay in the order of play.
    pub fn sort_key(&self, found: &FoundHand) -> Chips {
        found.chips * (Chips::from(self.filter.worst) - Chips::from(self.filter.best))
    }

    /// Returns the hand if it fits the search. Of several seats that fit, it takes the first by
    /// [`sort_key`](Self::sort_key).
    pub fn pick(&self, match_plan: &MatchPlan, hand: u64, record: &HandRecord) -> Option<FoundHand> {
        let has_note = |seat, text: &str| {
            record.notes.iter().any(|note| note.seat == seat && note.text.to_lowercase().contains(text))
        };
        let table = LazyCell::new(|| Replay::after(&record.setup, &record.events));
        (0..record.players.len())
            .filter(|&seat| self.bot.is_none_or(|bot| bot == match_plan.bots[record.players[seat] as usize]))
            .filter(|&seat| self.filter.note.as_ref().is_none_or(|text| has_note(seat, text)))
            .map(|seat| FoundHand::new(match_plan, hand, record, &table, seat))
            .filter(|found| self.fits(found))
            .min_by_key(|found| self.sort_key(found))
    }

    fn fits(&self, found: &FoundHand) -> bool {
        (self.positions.is_empty() || self.positions.contains(&found.position))
            && (!self.filter.faults || found.faults + found.repairs > 0)
            && (!self.filter.all_in || found.all_in)
            && (!self.filter.showdown || found.showdown)
            && found.pot as u64 >= self.min_pot
            && (self.holes.is_empty() || self.holes.iter().any(|pattern| pattern.fits(&found.hole)))
            && (self.boards.is_empty() || self.boards.iter().any(|pattern| pattern.fits(&found.board)))
    }

    /// Searches whole matches. Returns the first `limit` hands that fit, and the number of all that do.
    pub fn find_in(
        &self,
        run: &RunReader,
        matches: &[MatchPlan],
        limit: usize,
    ) -> anyhow::Result<(Vec<FoundHand>, u64)> {
        let mut list = Vec::new();
        let mut count = 0;
        let trim = |list: &mut Vec<FoundHand>| {
            list.sort_by_key(|found| self.sort_key(found));
            list.truncate(limit);
        };
        for match_plan in matches.iter().filter(|match_plan| self.may_be_in(match_plan)) {
            run.for_each_hand(match_plan, &mut |leg, index, hand| {
                let record = hand.read(match_plan.bots.len())?;
                if let Some(found) = self.pick(match_plan, match_plan.hand_number(leg, index), &record) {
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

/// Splits a list at its commas.
fn list_items(list: &Option<String>) -> impl Iterator<Item = &str> {
    list.iter().flat_map(|list| list.split(',')).map(str::trim)
}

impl FoundHand {
    /// Describes one seat's part in a hand. `table` is the table at the end of that hand.
    pub(crate) fn new(
        match_plan: &MatchPlan,
        hand: u64,
        record: &HandRecord,
        table: &Replay,
        seat: Seat,
    ) -> Self {
        let player = &table.seats()[seat];
        let showdown = player.has_shown || player.has_mucked;
        let first_cards = record.first_cards(seat);
        let faults = record.faults.iter().filter(|found| found.seat == seat);
        let repairs = faults.clone().filter(|found| found.fault.is_repair()).count();
        Self {
            match_number: match_plan.number,
            hand,
            bot: match_plan.bots[record.players[seat] as usize],
            position: record.position(seat),
            hole: if first_cards.unknown() > 0 && player.has_shown { player.hole } else { first_cards },
            board: table.board(),
            pot: table.pot(),
            chips: record.payoffs[seat],
            all_in: player.went_all_in || (showdown && table.seats().iter().any(|other| other.went_all_in)),
            showdown,
            faults: faults.count() - repairs,
            repairs,
        }
    }
}
