//! The awkward cases. Each is a number of random hands that come to it, so that a bot meets it with many cards.

use std::sync::Arc;

use felt_arena_engine::{Action, Dealer, Declaration, Hand, Legal, Seat, Seed, Setup};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use crate::{
    config::GameSettings,
    plan::LegId,
    referee::{Deal, Place, Script},
    store::{HandRecord, Played},
};

/// A game that has no such hand among this many is taken to have none.
const MAX_TRIES: u64 = 20_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Needs {
    /// The game as it is.
    Nothing,
    /// Stacks that differ, at a table of at least this many.
    Stacks(usize),
    Draws,
    Declarations,
}

pub(super) struct Case {
    pub name: &'static str,
    pub needs: Needs,
    /// Whether a turn is the case. `None` is a hand with no turn at all.
    fits: Option<fn(&Hand, Seat, Legal) -> bool>,
}

pub(super) static ORDINARY: Case =
    Case { name: "ordinary hands", needs: Needs::Nothing, fits: Some(|_, _, _| true) };

pub(super) static AWKWARD: [Case; 7] = [
    Case {
        name: "a free check",
        needs: Needs::Nothing,
        fits: Some(|_, _, legal| matches!(legal, Legal::Bet { to_call: 0, .. })),
    },
    Case {
        name: "no raise allowed",
        needs: Needs::Nothing,
        fits: Some(|_, _, legal| matches!(legal, Legal::Bet { raise: Err(_), .. })),
    },
    Case { name: "a short all-in", needs: Needs::Stacks(2), fits: Some(is_short_all_in) },
    Case {
        name: "side pots",
        needs: Needs::Stacks(4),
        fits: Some(|hand, _, _| hand.players().iter().any(|player| player.is_all_in()) && hand.round() > 0),
    },
    Case { name: "a walk", needs: Needs::Nothing, fits: None },
    Case {
        name: "draws",
        needs: Needs::Draws,
        fits: Some(|_, _, legal| matches!(legal, Legal::Draw { .. })),
    },
    Case {
        name: "declarations",
        needs: Needs::Declarations,
        fits: Some(|_, _, legal| legal == Legal::Declare),
    },
];

/// The only raise left is all that the player has.
fn is_short_all_in(hand: &Hand, seat: Seat, legal: Legal) -> bool {
    let player = &hand.players()[seat];
    matches!(legal, Legal::Bet { raise: Ok(range), .. } if range.min == player.stack() + player.bet())
}

/// A hand in which the bot is player 0.
#[derive(Clone)]
pub(super) struct Exercise {
    number: u64,
    pub record: HandRecord,
    /// The bot's turns that are the case, each by its number among the hand's decisions, with what was legal.
    pub turns: Vec<(usize, Legal)>,
}

impl Case {
    pub fn exercises(&self, game: &GameSettings, count: usize) -> Vec<Exercise> {
        let seed = Seed::new(SEED);
        let tries = || (1..=MAX_TRIES).map(|number| self.play(game, &seed, number));
        if self.fits.is_some() {
            return tries().filter(|hand| !hand.turns.is_empty()).take(count).collect();
        }
        // Only the hand after a walk can show that the bot has lost its place.
        let (walks, others) =
            (tries().filter(|hand| hand.turns.is_empty()), tries().filter(|hand| !hand.turns.is_empty()));
        walks.zip(others).flat_map(<[Exercise; 2]>::from).take(count.next_multiple_of(2)).collect()
    }

    fn play(&self, game: &GameSettings, seed: &Seed, number: u64) -> Exercise {
        let (mut rng, stakes) = (ChaCha8Rng::seed_from_u64(number), game.stakes());
        let is_uneven = matches!(self.needs, Needs::Stacks(_));
        let mut stack =
            |_| if is_uneven && rng.random() { rng.random_range(1..=8 * stakes.unit()) } else { game.stack };
        let setup = Setup::new(&stakes, (0..game.seats).map(&mut stack));
        let players: Vec<u32> =
            (0..game.seats as u64).map(|seat| ((seat + number) % game.seats as u64) as u32).collect();
        let mut dealer =
            Dealer::new(game.game(), setup, seed.deck(number)).expect("the settings were checked");

        let (mut turns, mut decisions) = (Vec::new(), 0);
        while let Some((seat, legal)) = { dealer.hand().turns().next() } {
            decisions += 1;
            if players[seat] == 0 && self.fits.is_none_or(|fits| fits(dealer.hand(), seat, legal)) {
                turns.push((decisions, legal));
            }
            let action = any_action(dealer.hand(), seat, legal, &mut rng);
            dealer.act(seat, action).expect("it was offered");
        }
        let (table, round, redealt, forfeited) = Default::default();
        let played = Played {
            hand: dealer.hand(),
            table,
            round,
            redealt,
            players: &players,
            decisions: 0,
            faults: &[],
            mixes: &[],
            notes: &[],
            forfeited,
        };
        Exercise { number, record: (&played).into(), turns }
    }
}

const SEED: &str = "check";

fn any_action(hand: &Hand, seat: Seat, legal: Legal, rng: &mut ChaCha8Rng) -> Action {
    match (legal, rng.random_range(0..20)) {
        (Legal::Bet { .. }, 0..3) => legal.default_action(),
        (Legal::Bet { raise: Ok(range), .. }, 3..9) => Action::RaiseTo(range.min),
        (Legal::Bet { raise: Ok(range), .. }, 9) => Action::RaiseTo(range.max),
        (Legal::Bet { .. }, _) => Action::CheckOrCall,
        (Legal::Draw { max_cards }, _) => Action::Discard(
            hand.players()[seat]
                .hole()
                .iter()
                .copied()
                .take(rng.random_range(0..=max_cards).into())
                .collect(),
        ),
        (Legal::Declare, _) => Action::Declare(Declaration::ALL[rng.random_range(0..3)]),
    }
}

impl Exercise {
    /// As the hand with this index, from 0. Its number stays its own, in whatever order it comes.
    pub fn deal(&self, index: u64, hand: u64) -> Deal {
        let place =
            Place { leg: LegId { match_number: 1, leg: 1 }, hand, index, round: 0, table: 0, slot: 0 };
        let mut script = Script::new(self.record.clone(), 0);
        script.is_watched = true;
        let deal = Deal::new(
            place,
            &Arc::new(Seed::new(SEED)),
            self.number,
            self.record.players.clone(),
            self.record.setup.clone(),
        );
        Deal { script: Some(script), ..deal }
    }
}
