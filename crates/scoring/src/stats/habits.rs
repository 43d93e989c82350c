//! How a seat played one hand, in the terms of poker trackers.

use felt_arena_engine::{Cards, Event, Seat};
use felt_arena_referee::record::HandRecord;
use serde::{Deserialize, Serialize};

/// How often something was done, of the times that it could have been.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Frequency {
    pub times: u64,
    pub chances: u64,
}

impl Frequency {
    fn add(&mut self, had_chance: bool, did: bool) {
        (self.chances, self.times) =
            (self.chances + u64::from(had_chance), self.times + u64::from(had_chance && did));
    }

    pub fn share(&self) -> Option<f64> {
        (self.chances > 0).then(|| self.times as f64 / self.chances as f64)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Habits {
    /// Called or raised in the first round, and raised in it, of the hands in which it had a turn there.
    pub vpip: Frequency,
    pub pfr: Frequency,
    /// Raised again, of the hands in which it faced the first round's first raise.
    pub three_bet: Frequency,
    /// Bets and raises after the first round, of its bets, raises, calls and folds there.
    pub aggression: Frequency,
}

/// What a hand is filed under.
pub(super) struct MatchSeries {
    pub hole: Cards,
    /// Its first action, as an index into [`Line::first_actions`](super::Line::first_actions).
    pub first_action: Option<usize>,
    /// The last round in which the seat bet, checked or folded.
    pub round: u8,
    pub showdown: bool,
}

impl Habits {
    pub(super) fn follow(&mut self, hand: &HandRecord, own: Seat) -> MatchSeries {
        let mut course = MatchSeries { hole: Cards::NONE, first_action: None, round: 0, showdown: false };
        let (mut round, mut raises, mut had_turn, mut paid, mut raised, mut three_bet) =
            (0, 0, false, false, false, None);
        for event in &hand.events {
            let (seat, is_call, is_raise) = match *event {
                Event::Round(next) => {
                    round = next;
                    continue;
                }
                Event::Dealt { seat, cards } if seat == own && round == 0 => {
                    course.hole = cards;
                    continue;
                }
                Event::Show { seat, .. } | Event::Muck { seat } => {
                    course.showdown |= seat == own;
                    continue;
                }
                Event::Fold { seat } | Event::Check { seat } => (seat, false, false),
                Event::Call { seat, .. } => (seat, true, false),
                Event::Raise { seat, .. } => (seat, false, true),
                _ => continue,
            };
            if seat == own {
                course.round = round;
                let stays = !matches!(event, Event::Fold { .. });
                course.first_action.get_or_insert(usize::from(stays) + usize::from(is_raise));
                if round > 0 {
                    self.aggression.add(!matches!(event, Event::Check { .. }), is_raise);
                } else {
                    (had_turn, paid, raised) = (true, paid || is_call || is_raise, raised || is_raise);
                    three_bet = three_bet.or((raises == 1).then_some(is_raise));
                }
            }
            raises += u32::from(is_raise);
        }
        self.vpip.add(had_turn, paid);
        self.pfr.add(had_turn, raised);
        self.three_bet.add(three_bet.is_some(), three_bet == Some(true));
        course
    }
}
