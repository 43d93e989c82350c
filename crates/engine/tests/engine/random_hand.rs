//! Any game at any table, played at random.

use felt_arena_engine::*;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use rand::{RngExt, SeedableRng, rngs::ChaCha20Rng};

use crate::table::{antes, blinds};

/// With no cap and deep stacks, wild players would otherwise raise each other all day.
const MOST_RAISES: usize = 40;

/// Each raise, betting round, draw and declaration gives each seat one turn at most.
const MOST_TURNS: usize = MAX_SEATS * (MOST_RAISES + 2 * Game::MAX_DRAWS + 2);

/// Returns the settings for this many cases, which are the same in every run.
pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

#[derive(Clone, Debug)]
pub struct RandomHand {
    pub game: Game,
    pub setup: Setup,
    pub deal: u64,
    /// Seeds the players' choices.
    pub play: u64,
}

pub fn any_hand() -> impl Strategy<Value = RandomHand> {
    hand_of(|_| true)
}

pub fn hand_of(wanted: fn(&Family) -> bool) -> impl Strategy<Value = RandomHand> {
    select(Family::all().iter().filter(|family| wanted(family)).collect::<Vec<_>>())
        .prop_flat_map(|family| (any_game(family), any_setup(family), any::<u64>(), any::<u64>()))
        .prop_map(|(game, setup, deal, play)| RandomHand { game, setup, deal, play })
}

fn any_game(family: &'static Family) -> impl Strategy<Value = Game> {
    let draws = vec(1..=family.hole_cards, if family.has_draws() { 1..=Game::MAX_DRAWS } else { 0..=0 });
    let other_caps = [None, Some(1), Some(6)].map(|cap| Betting::FixedLimit { cap });
    let betting = prop_oneof![4 => select(Betting::ALL.to_vec()), 1 => select(other_caps.to_vec())];
    (draws, betting, any::<[bool; 2]>()).prop_map(move |(draws, betting, [muck, scoop])| {
        let game = Game::new(family, &draws, betting).unwrap().with_muck(muck);
        if scoop { game.with_quads_scoop().unwrap_or(game) } else { game }
    })
}

fn any_stakes() -> impl Strategy<Value = Stakes> {
    let sometimes = || prop_oneof![2 => Just(0), 1 => 1..=12i64];
    let with_blinds = (1..=12i64, 0..=12i64, sometimes(), sometimes(), sometimes()).prop_map(
        |(big, small, extra, ante, big_blind_ante)| {
            let straddle = if extra > 0 { big + extra } else { 0 };
            Stakes { straddle, ante, big_blind_ante, ..blinds(small.min(big), big) }
        },
    );
    prop_oneof![3 => with_blinds, 1 => (1..=12i64).prop_map(antes)]
}

fn any_setup(family: &Family) -> impl Strategy<Value = Setup> + use<> {
    let seats = 2..=family.max_seats;
    let stacks = prop_oneof![
        vec(1..=15i64, seats.clone()),
        vec(1..=150i64, seats.clone()),
        vec(prop_oneof![1..=15i64, 1..=150i64, 1..=2000i64, Just(MAX_CHIPS)], seats.clone()),
        vec(Just(100_000), seats),
    ];
    let fee = prop_oneof![3 => Just(0), 1 => 1..=12i64];
    (any_stakes(), stacks, fee, any::<Seat>()).prop_map(|(stakes, stacks, fee, newcomer)| {
        let mut setup = Setup::new(&stakes, stacks.iter().copied());
        setup.seats[newcomer % stacks.len()].fee += fee;
        setup
    })
}

impl RandomHand {
    /// Plays the hand out, and lets `watch` see the dealer before each turn.
    pub fn play_watching(&self, mut watch: impl FnMut(&Dealer)) -> Dealer {
        let deck = Seed::new("random hands").deck(self.deal);
        let mut dealer = Dealer::new(self.game, self.setup.clone(), deck).unwrap();
        let mut players = Players::new(self.play);
        for _ in 0..MOST_TURNS {
            let Some((seat, legal)) = dealer.hand().turns().next() else { break };
            watch(&dealer);
            dealer.act(seat, players.choose(legal, dealer.hand().players()[seat].hole())).unwrap();
        }
        assert!(dealer.hand().is_over(), "every hand ends");
        dealer
    }

    pub fn play(&self) -> Dealer {
        self.play_watching(|_| {})
    }
}

/// Each table has its own temper, so that some are wild and others reach a crowded showdown.
struct Players {
    rng: ChaCha20Rng,
    folds: f64,
    raises: f64,
    throws: f64,
    raises_left: usize,
}

impl Players {
    fn new(seed: u64) -> Self {
        let mut rng = ChaCha20Rng::seed_from_u64(seed);
        let mut one_of = |chances: [f64; 3]| chances[rng.random_range(0..3)];
        let folds = one_of([0.0, 0.1, 0.4]);
        let raises = one_of([0.02, 0.2, 0.6]);
        let throws = one_of([0.2, 0.6, 1.0]);
        Self { rng, folds, raises, throws, raises_left: MOST_RAISES }
    }

    fn choose(&mut self, legal: Legal, hole: Cards) -> Action {
        let rng = &mut self.rng;
        match legal {
            Legal::Bet { to_call: 1.., .. } if rng.random_bool(self.folds) => Action::Fold,
            Legal::Bet { raise: Ok(RaiseRange { min, max }), .. }
                if self.raises_left > 0 && rng.random_bool(self.raises) =>
            {
                self.raises_left -= 1;
                Action::RaiseTo([min, min, max, rng.random_range(min..=max)][rng.random_range(0..4)])
            }
            Legal::Bet { .. } => Action::CheckOrCall,
            Legal::Draw { max_cards } => {
                let thrown = hole.iter().copied().filter(|_| rng.random_bool(self.throws));
                Action::Discard(thrown.take(max_cards.into()).collect())
            }
            Legal::Declare => Action::Declare(Declaration::ALL[rng.random_range(0..3)]),
        }
    }
}
