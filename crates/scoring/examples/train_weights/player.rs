//! The population of bots on which the weights are trained. It shares no code with the built-in bots or the benchmark's.

use felt_arena_engine::{
    Action, Category, Event, Game, Hand, HighHand, Legal, RaiseRange, Replay, Seat, Setup,
};
use felt_arena_scoring::training::share_against_random;
use felt_arena_solver::{BuiltInStrategy, MixedAction, Strategy, Table};
use rand::{RngExt, rngs::ChaCha8Rng, seq::IndexedRandom};

use crate::choices::choose_cards;

pub struct Player {
    judgement: Judgement,
    style: Style,
    /// Whether the referee is told its probabilities, or only its action.
    pub states_mixes: bool,
}

/// A `Judgement` is how a player values its cards.
enum Judgement {
    /// By dealing out the hand against random cards this many times.
    Simulation(usize),
    /// By the name of its hand, as a beginner's chart does.
    Chart,
    /// Not at all: it folds and raises with these probabilities.
    Blind {
        folds: f64,
        raises: f64,
    },
    Solver(&'static Strategy),
}

#[derive(Default)]
struct Style {
    /// The values, from 0 to 1, above which it bets, raises a bet, and goes all-in.
    bets_above: f64,
    raises_above: f64,
    shoves_above: f64,
    /// The share of the pot that a call needs beyond the pot odds.
    call_margin: f64,
    /// The value above which it calls whatever the price, and below which it folds to any bet.
    always_calls_above: f64,
    never_calls_below: f64,
    /// How much less it thinks of its hand for each raise that it has met.
    caution: f64,
    /// The probabilities of betting a weak hand, and of not betting a strong one.
    bluffs: f64,
    slow_plays: f64,
    /// The sizes of its bets, as shares of the pot.
    sizes: Vec<f64>,
    most_raises: usize,
    /// The most big blinds that it calls with a hand that it would not raise.
    dearest_call: f64,
}

impl Player {
    pub fn solver(game: &Game, setup: &Setup, states_mixes: bool) -> Option<Self> {
        let strategy = BuiltInStrategy::find(&Table::new("", *game, setup.clone()).ok()?)?.strategy();
        Some(Self { judgement: Judgement::Solver(strategy), style: Style::default(), states_mixes })
    }

    pub fn random(game: &Game, setup: &Setup, rng: &mut ChaCha8Rng) -> Self {
        let states_mixes = rng.random_bool(0.25);
        let is_holdem = game.family().name == "holdem";
        let judgement = match rng.random_range(0..20) {
            0..2 if let Some(solver) = Self::solver(game, setup, states_mixes) => return solver,
            2..4 => {
                let mut often = || *[0.0, 0.0, 0.2, 0.35, 1.0].choose(rng).expect("there are some");
                Judgement::Blind { raises: often(), folds: often().min(0.5) }
            }
            4..10 if is_holdem => Judgement::Chart,
            _ => Judgement::Simulation(if is_holdem {
                rng.random_range(50..130)
            } else {
                rng.random_range(16..40)
            }),
        };
        let bets_above = rng.random_range(0.48..0.75);
        let sizes = [0.0, 0.33, 0.5, 0.5, 0.66, 0.75, 0.75, 1.0, 1.0, 1.5, 2.5];
        let count = 1 + usize::from(rng.random_bool(0.25));
        let mut sometimes = |chance: f64, values: std::ops::Range<f64>, otherwise: f64| {
            if rng.random_bool(chance) { rng.random_range(values) } else { otherwise }
        };
        let style = Style {
            bets_above,
            raises_above: bets_above + sometimes(0.85, 0.05..0.25, 0.0),
            shoves_above: sometimes(0.15, 0.6..0.95, 1.0),
            call_margin: sometimes(1.0, -0.08..0.15, 0.0),
            always_calls_above: sometimes(0.3, 0.45..0.8, 1.0),
            never_calls_below: sometimes(0.4, 0.35..0.55, 0.0),
            caution: sometimes(0.65, 0.1..0.9, 0.0),
            bluffs: sometimes(0.4, 0.0..0.2, 0.0),
            slow_plays: sometimes(0.2, 0.0..0.3, 0.0),
            dearest_call: sometimes(0.3, 5.0..40.0, f64::INFINITY),
            sizes: sizes.sample(rng, count).copied().collect(),
            most_raises: *[2, 3, 4, 20].choose(rng).expect("there are some"),
        };
        Self { judgement, style, states_mixes }
    }

    pub fn decide(&self, hand: &Hand, seat: Seat, legal: Legal, rng: &mut ChaCha8Rng) -> MixedAction {
        let Legal::Bet { to_call, raise } = legal else { return vec![(choose_cards(hand, seat), 1.0)] };
        let table = Replay::after(hand.setup(), hand.events());
        let opponents = table.seats_in().len() as f64 - 1.0;
        let share = match self.judgement {
            Judgement::Solver(strategy) => {
                return strategy.mix(hand, hand.players()[seat].hole()).expect("it is the seat's turn");
            }
            Judgement::Blind { folds, raises } => {
                let passive = [(legal.default_action(), folds), (Action::CheckOrCall, 1.0 - folds)];
                return self.mix(hand, seat, raise.ok(), raises, &passive, false);
            }
            Judgement::Simulation(samples) => {
                share_against_random(hand.game(), &table, seat, samples, rng.random()).unwrap_or(0.5)
            }
            Judgement::Chart => chart_value(hand, seat).powf(opponents.powf(0.7)),
        };
        let style = &self.style;
        let raises_met = hand
            .events()
            .iter()
            .filter(|event| matches!(event, Event::Raise { seat: other, .. } if *other != seat));
        let share = share.powf(1.0 + style.caution * raises_met.count().min(4) as f64);
        // This is about what the share would be against one opponent.
        let value = share.powf(1.0 / opponents.powf(0.7));
        let this_round = hand.events().iter().rev().take_while(|event| !matches!(event, Event::Round(_)));
        let raises = this_round.filter(|event| matches!(event, Event::Raise { .. })).count();

        let is_strong = value > if raises > 0 { style.raises_above } else { style.bets_above };
        let raise_chance = match is_strong {
            _ if raises >= style.most_raises => 0.0,
            true => 1.0 - style.slow_plays,
            false => style.bluffs / f64::from(1 << (2 * raises.min(4))) / opponents,
        };
        let pot_odds = to_call as f64 / (hand.pot() + to_call) as f64;
        let has_odds = share > pot_odds + style.call_margin / opponents && value > style.never_calls_below;
        let is_affordable = to_call as f64 <= style.dearest_call * hand.setup().min_bet as f64;
        let calls = is_strong || (is_affordable && (has_odds || value > style.always_calls_above));
        let passive = if calls { Action::CheckOrCall } else { legal.default_action() };
        self.mix(hand, seat, raise.ok(), raise_chance, &[(passive, 1.0)], value > style.shoves_above)
    }

    /// Returns a mix that raises with this chance, and otherwise plays the `passive` actions.
    fn mix(
        &self,
        hand: &Hand,
        seat: Seat,
        range: Option<RaiseRange>,
        chance: f64,
        passive: &[(Action, f64)],
        shoves: bool,
    ) -> MixedAction {
        let chance = if range.is_some() { chance } else { 0.0 };
        let called = hand.players().iter().map(|player| player.bet()).max().unwrap_or(0);
        let pot = hand.pot() + called - hand.players()[seat].bet();
        let raises = range.iter().flat_map(|range| {
            self.style.sizes.iter().map(move |size| {
                let total = if shoves { range.max } else { called + (size * pot as f64) as i64 };
                (Action::RaiseTo(total.clamp(range.min, range.max)), chance / self.style.sizes.len() as f64)
            })
        });
        let passive = passive.iter().map(|&(action, share)| (action, share * (1.0 - chance)));
        raises.chain(passive).filter(|&(_, probability)| probability > 0.0).collect()
    }
}

/// Returns what a beginner takes a hand of hold'em to be worth against one opponent.
fn chart_value(hand: &Hand, seat: Seat) -> f64 {
    let hole = hand.players()[seat].hole();
    let board = hand.board();
    let [low, high] = [hole[0].min(hole[1]), hole[0].max(hole[1])].map(|card| f64::from(card.rank() as u8));
    if board.is_empty() {
        let suited = f64::from(hole[0].suit() == hole[1].suit());
        return if low == high {
            0.52 + 0.03 * high
        } else {
            0.29 + 0.02 * high + 0.011 * low + 0.03 * suited
        };
    }
    let pairs_board = |rank| board.iter().any(|card| card.rank() == rank);
    let paired = hole.iter().map(|card| card.rank()).filter(|&rank| low == high || pairs_board(rank)).max();
    let in_suit = |suit| hole.iter().chain(board.iter()).filter(|card| card.suit() == suit).count();
    let has_flush_draw = board.len() < 5 && hole.iter().any(|card| in_suit(card.suit()) == 4);
    match Category::of(HighHand::of(&board).with_all(&hole).strength()) {
        category if category >= Category::FullHouse => 0.98,
        category if category >= Category::Straight => 0.94,
        Category::ThreeOfAKind if paired.is_some() => 0.91,
        Category::TwoPair if paired.is_some() => 0.84,
        _ if paired >= board.iter().map(|card| card.rank()).max() => 0.77,
        _ if paired.is_some() => 0.62,
        _ if has_flush_draw => 0.55,
        _ => 0.2 + 0.015 * high,
    }
}
