//! Trains the weights of the luck correction, and writes them into `crates/scoring/weights`.
//!
//! The arguments name the files to train, and with none it trains all. Each file's weights are then tried on other bots
//! of the same population, in duplicate matches of 2,000 hands.

mod choices;
mod player;

use std::{env, fs, path::Path};

use felt_arena_engine::{Action, Betting, Dealer, Game, Preset, Seed, Setup};
use felt_arena_referee::record::{HandRecord, MixAt, MixChoice};
use felt_arena_scoring::training::{TrainingMatch, train};
use itertools::Itertools;
use player::Player;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use rayon::prelude::*;

const TRIAL_MATCHES: u64 = 24;
const TRIAL_HANDS: usize = 2000;
const BIG_BET_GAMES: &[&str] = &[
    "omaha",
    "short-deck",
    "draw",
    "omaha",
    "short-deck",
    "draw",
    "lowball",
    "omaha",
    "short-deck",
    "draw",
    "stud",
    "razz",
    "lowball",
];
const FIXED_LIMIT_GAMES: &[&str] = &[
    "stud",
    "razz",
    "deuce-to-seven",
    "badugi",
    "stud",
    "stud-hilo",
    "omaha",
    "omaha-hilo",
    "draw",
    "lowball",
    "short-deck",
    "badugi",
    "stud",
];

/// A `Plan` says what is played for one file of weights. Each has a second file for fixed-limit.
struct Plan {
    name: &'static str,
    /// The games for bets of any size, and those for fixed-limit.
    games: [&'static [&'static str]; 2],
    seats: &'static [usize],
    has_solver: bool,
    matches: u64,
    hands: usize,
    /// The numbers of shared and of opposed directions.
    directions: [usize; 2],
}

const HEADS_UP: Plan = Plan {
    name: "heads-up-holdem",
    games: [&["holdem"]; 2],
    seats: &[2],
    has_solver: false,
    matches: 360,
    hands: 5000,
    directions: [32, 32],
};
const PLANS: [Plan; 4] = [
    HEADS_UP,
    Plan {
        name: "table-holdem",
        seats: &[3, 4, 6, 6, 6, 9],
        matches: 120,
        hands: 3000,
        directions: [16, 0],
        ..HEADS_UP
    },
    Plan {
        name: "solver-holdem",
        has_solver: true,
        matches: 180,
        hands: 2000,
        directions: [32, 0],
        ..HEADS_UP
    },
    Plan {
        name: "any-game",
        games: [BIG_BET_GAMES, FIXED_LIMIT_GAMES],
        seats: &[2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 5],
        matches: 156,
        hands: 3000,
        directions: [20, 12],
        ..HEADS_UP
    },
];

fn main() -> anyhow::Result<()> {
    let chosen = env::args().skip(1).collect_vec();
    for (plan, is_fixed_limit) in PLANS.iter().cartesian_product([false, true]) {
        let name = format!("{}{}", plan.name, if is_fixed_limit { "-limit" } else { "" });
        if !chosen.is_empty() && !chosen.contains(&name) {
            continue;
        }
        let count = plan.matches;
        let play = |seed| plan.play(is_fixed_limit, seed, seed >= count);
        let matches: Vec<_> = (0..count).into_par_iter().map(play).collect();
        let weights = &*Box::leak(Box::new(train(&matches, plan.directions[0], plan.directions[1])));
        fs::write(
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("weights/{name}.weights")),
            weights.to_file()?,
        )?;

        let trials: Vec<_> =
            (count..count + TRIAL_MATCHES).into_par_iter().map(|seed| play(seed).savings(weights)).collect();
        let [duplicate, corrected] = [0, 1].map(|at| {
            let savings = trials.iter().map(|trial| trial[at]).sorted_by(f64::total_cmp).collect_vec();
            format!("{:.1} (least {:.1})", savings[savings.len() / 2], savings[0])
        });
        println!("{name}: the median saving is {corrected}, and that of duplicate alone is {duplicate}");
    }
    Ok(())
}

impl Plan {
    /// Plays a match between random bots. A trial is in duplicate, at the game's own stacks.
    fn play(&self, is_fixed_limit: bool, seed: u64, is_trial: bool) -> TrainingMatch {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let games = self.games[usize::from(is_fixed_limit)];
        let preset = Preset::named(games[seed as usize % games.len()]).expect("it is a preset");
        let game = match preset.game().betting() {
            Betting::FixedLimit { .. } if is_fixed_limit => preset.game(),
            _ if is_fixed_limit => preset.game().with_betting(Betting::FIXED_LIMIT),
            Betting::FixedLimit { .. } => preset.game().with_betting(Betting::PotLimit),
            _ => preset.game(),
        };
        let seats = *self.seats.choose(&mut rng).expect("a plan has seats");
        let depths = [100, 100, 100, 100, 100, 200, 200, 50, 20];
        let stack =
            if is_trial { preset.stack } else { 100 * depths.choose(&mut rng).expect("there are some") };
        let (_, setup) = preset.description().deal(0, Setup::new(&preset.stakes, vec![stack; seats]));
        let mut players = (0..seats).map(|_| Player::random(&game, &setup, &mut rng)).collect_vec();
        if self.has_solver {
            players[0] = Player::solver(&game, &setup, true).expect("the solver plays hold'em");
        }

        let decks = Seed::new(format!("{} {seed}", self.name));
        // Fixed-limit has far less noise, so fewer hands do.
        let hands = if is_fixed_limit { self.hands / 5 } else { self.hands };
        let (hands, legs) = if is_trial { (TRIAL_HANDS, seats) } else { (hands, 1) };
        let deals = (0..hands / legs).map(|deal| {
            let leg = |leg: usize| {
                let order = (0..seats).map(|seat| ((seat + deal + leg) % seats) as u32).collect();
                play_hand(game, &setup, &decks, deal as u64, &players, order)
            };
            (0..legs).map(leg).collect()
        });
        TrainingMatch::new(game, deals, self.has_solver, rng.random())
    }
}

/// Plays one hand. As at a referee, a seat has the same random numbers in every leg of a deal.
fn play_hand(
    game: Game,
    setup: &Setup,
    decks: &Seed,
    deal: u64,
    players: &[Player],
    order: Vec<u32>,
) -> HandRecord {
    let mut dealer = Dealer::new(game, setup.clone(), decks.deck(deal)).expect("the setup is a preset's");
    let mut turns = vec![0; order.len()];
    let mut mixes = Vec::new();
    while let Some((seat, legal)) = { dealer.hand().turns().next() } {
        let player = &players[order[seat] as usize];
        let mut rng = ChaCha8Rng::seed_from_u64(decks.mix_lot(deal, seat, turns[seat]).to_bits());
        turns[seat] += 1;
        let mix = player.decide(dealer.hand(), seat, legal, &mut rng);
        let indexes = (0..mix.len()).collect_vec();
        let picked = *indexes.choose_weighted(&mut rng, |&index| mix[index].1).expect("a mix has a choice");
        let action: Action = mix[picked].0;
        if player.states_mixes {
            let choices =
                mix.into_iter().map(|(action, probability)| MixChoice { action, probability }).collect();
            mixes.push(MixAt { event: dealer.hand().events().len(), seat, choices, picked });
        }
        dealer.act(seat, action).expect("a player's actions are legal");
    }
    HandRecord { mixes, ..HandRecord::of(dealer.hand(), order) }
}
