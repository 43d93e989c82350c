//! How a seat played one hand, in the terms of poker trackers.

use felt_arena_engine::{Cards, Event, Seat};
use felt_arena_referee::record::HandRecord;
use serde::{Deserialize, Serialize};

/// A `Frequency` says how often something was done, of the times that it could have been.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Frequency {
    pub times: u64,
    pub chances: u64,
}

impl Frequency {
    /// Counts whether it was done. `None` means that there was no chance to.
    fn add(&mut self, was_done: Option<bool>) {
        self.chances += u64::from(was_done.is_some());
        self.times += u64::from(was_done == Some(true));
    }

    pub fn share(&self) -> Option<f64> {
        (self.chances > 0).then(|| self.times as f64 / self.chances as f64)
    }
}

/// `Habits` say how loose and how aggressive a bot is.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Habits {
    /// How often the bot called or raised in the first round, of the hands in which it had a turn there.
    pub vpip: Frequency,
    /// How often it raised in the first round, of the same hands.
    pub pfr: Frequency,
    /// How often it raised again, of the hands in which it faced the first round's first raise.
    pub three_bet: Frequency,
    /// How often it bet or raised after the first round, of its bets, raises, calls and folds there.
    pub aggression: Frequency,
}

/// What one seat held and did, which decides the groups that the hand counts in.
pub(super) struct SeatPlay {
    pub hole: Cards,
    /// The seat's first action, as an index into [`first_actions`](super::GroupTotals::first_actions).
    pub first_action: Option<usize>,
    /// The last round in which the seat bet, checked or folded.
    pub last_round: u8,
    pub showdown: bool,
}

impl Habits {
    /// Counts what the seat `own` did in a hand, and returns how it played.
    pub(super) fn add(&mut self, hand: &HandRecord, own: Seat) -> SeatPlay {
        let mut play =
            SeatPlay { hole: hand.first_cards(own), first_action: None, last_round: 0, showdown: false };
        let mut round = 0;
        let mut raises = 0;
        let mut paid = None;
        let mut raised = None;
        let mut three_bet = None;
        for event in &hand.events {
            let is_raise = matches!(event, Event::Raise { .. });
            match *event {
                Event::Round(next) => round = next,
                _ if event.seat() != Some(own) => {}
                Event::Show { .. } | Event::Muck { .. } => play.showdown = true,
                Event::Fold { .. } | Event::Check { .. } | Event::Call { .. } | Event::Raise { .. } => {
                    play.last_round = round;
                    let stays = !matches!(event, Event::Fold { .. });
                    play.first_action.get_or_insert(usize::from(stays) + usize::from(is_raise));
                    if round == 0 {
                        paid = paid.max(Some(is_raise || matches!(event, Event::Call { .. })));
                        raised = raised.max(Some(is_raise));
                        three_bet = three_bet.or((raises == 1).then_some(is_raise));
                    } else if !matches!(event, Event::Check { .. }) {
                        self.aggression.add(Some(is_raise));
                    }
                }
                _ => {}
            }
            raises += u32::from(is_raise);
        }
        self.vpip.add(paid);
        self.pfr.add(raised);
        self.three_bet.add(three_bet);
        play
    }
}
