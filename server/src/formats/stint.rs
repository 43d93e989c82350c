//! What one referee plays: a ladder's leg, a ring game, or all the repetitions of an event.

use std::{borrow::Borrow, collections::BTreeSet, ops::Range, sync::Arc};

use tokio_util::sync::CancellationToken;

use super::{Leg, Ring, Series, tournament::recorded_view};
use crate::{
    config::{Format, Prizes, Settings},
    plan::{Edition, LegId, Match},
    referee::{Deal, Floor, Place, TournamentView},
    store::{Bulletin, HandRecord, Run, Shelf, Tape},
};

/// What ends a ladder's leg early, at a host. The hands on the tables are played out.
#[derive(Clone)]
pub struct Cut {
    /// A forfeit in the first leg cancels it too.
    pub token: CancellationToken,
    pub most_deals: u64,
}

pub struct Stint<'a> {
    pub settings: &'a Settings,
    /// Of an event, its first tournament.
    pub of: &'a Match,
    pub home: LegId,
    /// For each of its matches, who holds a ticket to it.
    holders: Vec<BTreeSet<u32>>,
    pub cut: Option<Cut>,
    /// The indexes of the hands to play, of a ladder's leg. Only a shard of stateless bots has fewer than all.
    pub range: Range<u64>,
}

impl<'a> Stint<'a> {
    /// Earlier events must be in `run`, since their tickets lead here.
    pub fn new(settings: &'a Settings, of: &'a Match, leg: u32, run: &Run) -> anyhow::Result<Self> {
        let mut holders = vec![BTreeSet::new()];
        if let (Format::Tournament { repeat, events }, Some(this)) =
            (&settings.format, Edition::of(settings, of.number))
        {
            // A second ticket to one event stays a prize, and pays no second entry.
            holders = vec![BTreeSet::new(); *repeat as usize];
            for (satellite, tournaments) in events.iter().zip(run.matches.chunks(*repeat as usize)) {
                if !matches!(satellite.prizes, Prizes::Tickets { to, .. } if to == this.event_index) {
                    continue;
                }
                for (holders, played) in holders.iter_mut().zip(tournaments) {
                    holders.extend(run.bulletins(played)?.into_iter().filter_map(|(_, bulletin)| {
                        match bulletin {
                            Bulletin::Finished { player, ticket: true, .. } => Some(player),
                            _ => None,
                        }
                    }));
                }
            }
        }
        Ok(Self {
            settings,
            of,
            home: LegId { match_number: of.number, leg },
            holders,
            cut: None,
            range: 0..of.deals,
        })
    }

    /// The match with which each stint of these matches begins, and its leg, in the order of play.
    pub fn all_in(settings: &'a Settings, matches: &'a [Match]) -> impl Iterator<Item = (&'a Match, u32)> {
        let firsts = matches
            .iter()
            .filter(|of| Edition::of(settings, of.number).is_none_or(|this| this.repetition == 0));
        firsts.flat_map(|of| (1..=of.legs).map(move |leg| (of, leg)))
    }

    /// `matches` are in order.
    pub fn holds_any(&self, matches: &[impl Borrow<Match>]) -> bool {
        let next = matches.get(matches.partition_point(|other| other.borrow().number < self.of.number));
        next.is_some_and(|next| next.borrow().number - self.of.number < self.holders.len() as u32)
    }

    pub fn tape(&self, shelf: &Shelf) -> anyhow::Result<Tape> {
        shelf.tape(self.of, self.home, self.holders.len() as u32)
    }

    /// The players who take part, each with its bot's place in the settings.
    pub fn field(&self) -> Vec<(u32, usize)> {
        let edition = Edition::of(self.settings, self.of.number);
        let holders: BTreeSet<&u32> = self.holders.iter().flatten().collect();
        let is_in = |(player, bot): &(u32, usize)| {
            edition.is_none_or(|this| this.event.bots.binary_search(bot).is_ok() || holders.contains(player))
        };
        (0..).zip(self.of.bots.iter().copied()).filter(is_in).collect()
    }

    /// The most hands that a bot can have in play, whatever it allows.
    pub fn most_tables(&self) -> u32 {
        match self.settings.format {
            Format::Ladder => self.settings.tables,
            Format::Ring { .. } => 1,
            Format::Tournament { repeat, .. } => Series::most_at_once(self.settings, repeat),
        }
    }

    /// Whether the time of day has a say in it.
    pub(super) fn is_live(&self) -> bool {
        Edition::of(self.settings, self.of.number).is_some_and(|this| this.event.is_live(&self.settings.bots))
    }

    /// A ladder's leg begins after the first `skipped` hands of its range.
    pub(super) fn floor(&self, tables: u32, skipped: u64) -> Box<dyn Floor + 'a> {
        let Self { settings, of, .. } = *self;
        match (&settings.format, Edition::of(settings, of.number)) {
            (Format::Ring { buy_in }, _) => Box::new(Ring::new(settings, *buy_in)),
            (_, Some(this)) => {
                Box::new(Series::new(settings, this.event, of.number, self.holders.clone(), tables))
            }
            _ => {
                let mut leg = Leg::new(of, self.home.leg, &settings.game, of.seed(settings), tables);
                (leg.dealt, leg.end, leg.cut) =
                    (self.range.start + skipped, self.range.end, self.cut.clone());
                Box::new(leg)
            }
        }
    }
}

/// A stored hand, to be dealt again by itself.
pub fn deal_again(run: &Run, of: &Match, hand: u64, record: &HandRecord) -> anyhow::Result<Deal> {
    let (leg, index) = of.locate(hand);
    let leg = LegId { match_number: of.number, leg };
    let place = Place { leg, hand, index, round: record.round, table: record.table, slot: 0 };
    let seed = Arc::new(of.seed(&run.settings));
    Ok(Deal {
        tournament: recorded_view(run, of, hand, record)?.map(|view| Arc::new(TournamentView::new(&view))),
        redealt: record.redealt,
        ..Deal::new(place, &seed, of.first_deal + index, record.players.clone(), record.setup.clone())
    })
}
