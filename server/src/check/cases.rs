//! The awkward cases. Each is a number of random hands that come to it, so that a bot meets it with many cards.

use std::sync::Arc;

use felt_arena_engine::{
    Action, Dealer, Declaration, Description, Event, Game, Hand, Legal, Seat, Seed, Setup, Step,
};
use felt_arena_referee::{
    plan::LegId,
    play::{HandLocation, PlannedHand, Script},
    record::HandRecord,
    settings::GameSettings,
};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// A game that has no such hand among this many is taken to have none.
const MAX_TRIES: u64 = 20_000;
const SEED: &str = "check";

/// What a game must have for a case to arise in it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Requirement {
    Nothing,
    /// A stack must run low, as it does at once where stacks differ, and after a large raise where they do not.
    LowStack,
    /// The stacks must differ, at a table with three or more seats.
    SidePots,
    Draws,
    Declarations,
    BringIn,
    Discards,
    TurnUps,
}

impl Requirement {
    /// Returns false if the case belongs to another kind of game, and is not worth a line.
    pub fn concerns(self, game: &Game) -> bool {
        match self {
            Self::BringIn => game.has_bring_in(),
            Self::Discards => game.steps().iter().any(|step| matches!(step, Step::Discard { .. })),
            Self::TurnUps => game.steps().iter().any(|step| matches!(step, Step::TurnUp(_))),
            Self::Nothing | Self::LowStack | Self::SidePots | Self::Draws | Self::Declarations => true,
        }
    }
}

/// The stacks with which the hands of a case begin.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stacks {
    Equal,
    /// About half of the players have only a few big blinds.
    Uneven,
}

/// A situation that a bot must be able to handle.
pub(super) struct Case {
    pub name: &'static str,
    pub requirement: Requirement,
    /// Returns whether a turn is an instance of the case. With `None` the case is a hand in which the bot has no turn.
    is_the_case: Option<fn(&Hand, Seat, Legal) -> bool>,
}

pub(super) static ORDINARY: Case =
    Case { name: "ordinary hands", requirement: Requirement::Nothing, is_the_case: Some(|_, _, _| true) };

pub(super) static AWKWARD: [Case; 10] = [
    Case {
        name: "a free check",
        requirement: Requirement::Nothing,
        is_the_case: Some(|_, _, legal| matches!(legal, Legal::Bet { to_call: 0, .. })),
    },
    Case {
        name: "no raise allowed",
        requirement: Requirement::Nothing,
        is_the_case: Some(|_, _, legal| matches!(legal, Legal::Bet { raise: Err(_), .. })),
    },
    Case { name: "a short all-in", requirement: Requirement::LowStack, is_the_case: Some(is_short_all_in) },
    Case {
        name: "side pots",
        requirement: Requirement::SidePots,
        is_the_case: Some(|hand, _, _| {
            hand.players().iter().any(|player| player.is_all_in()) && hand.round() > 0
        }),
    },
    Case { name: "a walk", requirement: Requirement::Nothing, is_the_case: None },
    Case {
        name: "draws",
        requirement: Requirement::Draws,
        is_the_case: Some(|hand, _, _| matches!(hand.step(), Some(Step::Draw(_)))),
    },
    Case {
        name: "declarations",
        requirement: Requirement::Declarations,
        is_the_case: Some(|_, _, legal| legal == Legal::Declare),
    },
    Case {
        name: "the bring-in",
        requirement: Requirement::BringIn,
        is_the_case: Some(|hand, seat, _| {
            hand.game().has_bring_in()
                && matches!(hand.events().last(), Some(&Event::Blind { seat: poster, .. }) if poster == seat)
        }),
    },
    Case {
        name: "discards",
        requirement: Requirement::Discards,
        is_the_case: Some(|hand, _, _| matches!(hand.step(), Some(Step::Discard { .. }))),
    },
    Case {
        name: "turning cards up",
        requirement: Requirement::TurnUps,
        is_the_case: Some(|hand, _, _| matches!(hand.step(), Some(Step::TurnUp(_)))),
    },
];

/// Returns whether the only raise left is all that the player has.
fn is_short_all_in(hand: &Hand, seat: Seat, legal: Legal) -> bool {
    let player = &hand.players()[seat];
    matches!(legal, Legal::Bet { raise: Ok(range), .. } if range.min == player.stack() + player.bet())
}

/// A hand in which the bot is player 0.
#[derive(Clone)]
pub(super) struct Exercise {
    /// The number of its deal.
    number: u64,
    /// The stacks, and the table's forced bets, from which the referee sets the hand up.
    table: Setup,
    pub record: HandRecord,
    /// The bot's turns that are the case, each by its number among the hand's decisions, with what was legal.
    pub turns: Vec<(usize, Legal)>,
}

impl Case {
    pub fn exercises(&self, game: &GameSettings, stacks: Stacks, count: usize) -> Vec<Exercise> {
        let seed = Seed::new(SEED);
        let description = game.description();
        let tries = || (1..=MAX_TRIES).map(|number| self.play(game, &description, stacks, &seed, number));
        if self.is_the_case.is_some() {
            return tries().filter(|hand| !hand.turns.is_empty()).take(count).collect();
        }
        // Only the hand after a walk can show that the bot has lost its place.
        let walks = tries().filter(|hand| hand.turns.is_empty());
        let others = tries().filter(|hand| !hand.turns.is_empty());
        walks.zip(others).flat_map(<[Exercise; 2]>::from).take(count.next_multiple_of(2)).collect()
    }

    fn play(
        &self,
        game: &GameSettings,
        description: &Description,
        stacks: Stacks,
        seed: &Seed,
        number: u64,
    ) -> Exercise {
        let mut rng = ChaCha8Rng::seed_from_u64(number);
        let stakes = game.stakes();
        let is_uneven = stacks == Stacks::Uneven;
        let mut stack =
            |_| if is_uneven && rng.random() { rng.random_range(1..=8 * stakes.unit()) } else { game.stack };
        let table = Setup::new(&stakes, (0..game.seats).map(&mut stack));
        let game_index = description.game_of_hand(number, game.seats);
        let (rules, setup) = description.deal(game_index, table.clone());
        let players: Vec<u32> =
            (0..game.seats as u64).map(|seat| ((seat + number) % game.seats as u64) as u32).collect();
        let mut dealer = Dealer::new(rules, setup, seed.deck(number)).expect("the settings were checked");

        let mut turns = Vec::new();
        let mut decisions = 0;
        while let Some((seat, legal)) = { dealer.hand().turns().next() } {
            decisions += 1;
            if players[seat] == 0
                && self.is_the_case.is_none_or(|is_the_case| is_the_case(dealer.hand(), seat, legal))
            {
                turns.push((decisions, legal));
            }
            let action = any_action(dealer.hand(), seat, legal, &mut rng);
            dealer.act(seat, action).expect("it was offered");
        }
        let record = HandRecord { game: game_index as u8, ..HandRecord::of(dealer.hand(), players) };
        Exercise { number, table, record, turns }
    }
}

fn any_action(hand: &Hand, seat: Seat, legal: Legal, rng: &mut ChaCha8Rng) -> Action {
    match (legal, rng.random_range(0..20)) {
        (Legal::Bet { .. }, 0..3) => legal.default_action(),
        (Legal::Bet { raise: Ok(range), .. }, 3..9) => Action::RaiseTo(range.min),
        (Legal::Bet { raise: Ok(range), .. }, 9) => Action::RaiseTo(range.max),
        (Legal::Bet { raise: Ok(range), .. }, 10) => Action::RaiseTo(rng.random_range(range.min..=range.max)),
        (Legal::Bet { .. }, _) => Action::CheckOrCall,
        (Legal::Draw { max_cards }, _) => {
            let is_draw = matches!(hand.step(), Some(Step::Draw(_)));
            let count = if is_draw { rng.random_range(0..=max_cards) } else { max_cards };
            Action::Discard(
                hand.players()[seat].hole().down_cards().iter().copied().take(count.into()).collect(),
            )
        }
        (Legal::Declare, _) => Action::Declare(Declaration::ALL[rng.random_range(0..3)]),
    }
}

impl Exercise {
    /// Plans the exercise as the hand with this index, from 0, and this number, which stays its own in any order.
    pub fn plan_hand(&self, index: u64, hand: u64) -> PlannedHand {
        let location = HandLocation { leg: LegId::FIRST, hand, index, round_of_hands: 0, table: 0, slot: 0 };
        let mut script = Script::new(self.record.clone(), 0);
        script.is_watched = true;
        let seed = Arc::new(Seed::new(SEED));
        let planned =
            PlannedHand::new(location, &seed, self.number, self.record.players.clone(), self.table.clone());
        PlannedHand { script: Some(script), ..planned }
    }
}
