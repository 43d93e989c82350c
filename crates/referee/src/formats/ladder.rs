//! The ladder: matches in which every hand begins with fresh stacks. `docs/reference/seeds.md` fixes who has which
//! seat in each deal.

use std::sync::Arc;

use felt_arena_engine::{Chips, Hand, Seed, Setup, Stakes};
use felt_arena_proto::v1 as proto;
use felt_arena_text::counted;

use super::{FormatRules, Job};
use crate::{
    plan::{MatchPlan, Plan, StoredMatch},
    play::{Forfeit, Format, HandLocation, Instruction, PlannedHand},
    settings::{GameSettings, Settings},
};

/// The rules of a ladder, which has no settings of its own.
pub(crate) struct Ladder;

impl FormatRules for Ladder {
    fn name(&self) -> &'static str {
        "ladder"
    }

    fn has_independent_hands(&self) -> bool {
        true
    }

    fn most_tables(&self, settings: &Settings) -> u32 {
        settings.tables
    }

    fn plan(&self, settings: &Settings, stored: &[StoredMatch]) -> Plan {
        Plan::for_ladder(settings, stored)
    }

    fn describe_plan(&self, plan: &Plan) -> String {
        let missing = plan.missing().count() as u64;
        let text = format!("{} in {}", counted(plan.hands(), "hand"), counted(missing, "match"));
        match plan.matches.len() as u64 - missing {
            0 => text,
            kept => format!("{text}, and keeping {} played before", counted(kept, "match")),
        }
    }

    fn describe_to_bots(&self, start: &mut proto::MatchStart) {
        start.set_format(proto::Format::Ladder);
    }

    fn start<'a>(&'a self, job: &Job<'a>, tables: u32, skipped_hands: u64) -> Box<dyn Format + 'a> {
        let seed = job.match_plan.seed(job.settings);
        Box::new(Leg {
            next_index: job.range.start + skipped_hands,
            end: job.range.end,
            ends_at_forfeit: job.ends_at_forfeit,
            free_tables: (0..tables as usize).collect(),
            ..Leg::new(job.match_plan, job.first_leg.leg, &job.settings.game, seed)
        })
    }

    fn is_valid(&self, _: &Settings) -> bool {
        true
    }
}

/// One leg of a ladder's match. It deals its hands in order, at whichever tables are free.
pub struct Leg {
    match_plan: MatchPlan,
    number: u32,
    seed: Arc<Seed>,
    stakes: Stakes,
    stack: Chips,
    next_index: u64,
    /// The index at which the leg stops.
    end: u64,
    ends_at_forfeit: bool,
    free_tables: Vec<usize>,
}

impl Leg {
    /// Returns the leg with this number, from 1.
    pub fn new(match_plan: &MatchPlan, number: u32, game: &GameSettings, seed: Seed) -> Self {
        Self {
            match_plan: match_plan.clone(),
            number,
            seed: Arc::new(seed),
            stakes: game.stakes(),
            stack: game.stack,
            next_index: 0,
            end: match_plan.deals,
            ends_at_forfeit: false,
            free_tables: Vec::new(),
        }
    }

    /// Plans the leg's hand with this index, from 0.
    pub fn plan_hand(&self, index: u64, table: usize) -> PlannedHand {
        let deal = self.match_plan.first_deal + index;
        let seats = self.match_plan.bots.len() as u64;
        let earlier_legs = u64::from(self.number - 1);
        // Sitting left of a maniac is an edge, so the order is drawn again once everyone has had every seat.
        let (draw, rotation) = match (seats, self.match_plan.legs) {
            (2, _) => (None, deal - 1 + earlier_legs),
            (_, 1) => (Some((deal - 1) / seats + 1), deal - 1),
            _ => (Some(deal), earlier_legs),
        };
        let mut players: Vec<u32> = (0..seats as u32).collect();
        if let Some(draw) = draw {
            self.seed.draw_seats(draw, &mut players);
        }
        players.rotate_left((rotation % seats) as usize);

        let setup = Setup::new(&self.stakes, players.iter().map(|_| self.stack));
        let location = HandLocation {
            leg: self.match_plan.leg(self.number),
            hand: self.match_plan.hand_number(self.number, index),
            index,
            round_of_hands: 0,
            table: table as u32,
            slot: table as u32,
        };
        PlannedHand::new(location, &self.seed, deal, players, setup)
    }
}

impl Format for Leg {
    fn step(&mut self, instructions: &mut Vec<Instruction>) -> bool {
        for (&table, index) in self.free_tables.iter().zip(self.next_index..self.end) {
            instructions.push(Instruction::Deal(table, self.plan_hand(index, table)));
        }
        self.next_index = self.end.min(self.next_index + self.free_tables.len() as u64);
        self.free_tables.clear();
        self.next_index < self.end
    }

    fn end_hand(&mut self, table: usize, _: &[u32], _: &Hand) {
        self.free_tables.push(table);
    }

    fn forfeit(&mut self, _: u32, _: &Forfeit) {
        if self.ends_at_forfeit {
            self.stop_dealing();
        }
    }

    fn stop_dealing(&mut self) {
        // A leg that has not begun still deals once, so that no match is empty.
        if self.next_index > 0 {
            self.end = self.next_index;
        }
    }
}
