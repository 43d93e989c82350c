//! The solver and the best responses, through the crate's public API.

use std::convert::Infallible;

use felt_arena_engine::{Action, Cards, Dealer, Description, Hand, Legal, Next, Preset, Seed, Setup};
use felt_arena_solver::{
    BestResponse, Convergence, FileError, MixedAction, Opponent, SmallGame, Solver, Strategy, Table,
};

fn table_of(description: &Description, stacks: [i64; 2]) -> Table {
    let (game, setup) = description.deal(0, Setup::new(&description.stakes, stacks));
    Table::new(&description.name, game, setup).unwrap()
}

fn preset(name: &str, stack: i64) -> Table {
    table_of(Preset::named(name).unwrap().description(), [stack; 2])
}

fn solved(table: Table, seed: &str, iterations: u64) -> Solver {
    let mut solver = Solver::new(table, seed).unwrap();
    (0..iterations).for_each(|_| solver.iterate());
    solver
}

fn file_of(solver: Solver) -> Vec<u8> {
    let mut file = Vec::new();
    solver.strategy().write(&mut file).unwrap();
    file
}

struct Uniform;

impl Opponent for Uniform {
    type Error = Infallible;

    fn mixes(&mut self, hand: &Hand, holes: &[Cards]) -> Result<Vec<MixedAction>, Infallible> {
        let Next::Turn { legal: Legal::Bet { to_call, raise }, .. } = hand.next() else { panic!("no turn") };
        let mut actions = vec![Action::CheckOrCall];
        actions.extend((to_call > 0).then_some(Action::Fold));
        actions.extend(raise.map(|range| Action::RaiseTo(range.min)));
        Ok(vec![actions.iter().map(|&action| (action, 1.0 / actions.len() as f64)).collect(); holes.len()])
    }
}

#[test]
fn the_best_response_to_uniform_play_wins_the_known_values() {
    for (name, value) in [("kuhn", 11.0 / 24.0), ("leduc", 2.373_611_111_111)] {
        let response = BestResponse::new(SmallGame::new(&preset(name, 100)).unwrap(), &mut Uniform).unwrap();
        assert!((response.chips_per_hand() - value).abs() < 1e-9, "{name}: {}", response.chips_per_hand());
    }
}

#[test]
fn a_small_game_is_solved_and_its_file_holds_the_solution() {
    let no_limit = "{deck: {ranks: TJQKA, suits: s}, ante: 1, steps: [deal: 1, bet], showdown: {ranking: high, hand_size: 1}}";
    let no_limit = table_of(&Description::read(no_limit, "mine", "mine.yaml").unwrap(), [5, 5]);
    for table in [preset("kuhn", 100), preset("leduc", 100), no_limit] {
        let mut solver = solved(table.clone(), "1", 600);
        let Convergence::Exploitability(claimed) = solver.convergence() else { panic!("it is not exact") };
        let strategy = Strategy::read(&file_of(solver)[..]).unwrap();
        let found =
            BestResponse::new(SmallGame::new(&table).unwrap(), &mut &strategy).unwrap().chips_per_hand();
        assert!((0.0..0.001).contains(&found) && (found - claimed).abs() < 1e-9, "{}: {found}", table.name());
    }
}

#[test]
fn the_file_depends_on_the_seed_and_on_neither_threads_nor_checkpoints() {
    let table = || preset("holdem", 600);
    let on_threads = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| file_of(solved(table(), seed, 40)))
    };
    let mut checkpoint = Vec::new();
    solved(table(), "1", 25).write_checkpoint(&mut checkpoint).unwrap();
    let mut resumed = Solver::new(table(), "1").unwrap().resume(&checkpoint[..]).unwrap();
    (25..40).for_each(|_| resumed.iterate());

    let file = on_threads(1, "1");
    assert!(file == on_threads(3, "1"), "the file depends on the threads");
    assert!(file == file_of(resumed), "the file depends on a checkpoint");
    assert!(file != on_threads(1, "2"), "the file does not depend on the seed");
    let other = Solver::new(table(), "2").unwrap().resume(&checkpoint[..]);
    assert_eq!(other.err(), Some(FileError::OtherWork("holdem".to_owned())));
}

#[test]
fn no_cut_or_changed_file_is_read_as_another_strategy() {
    let file = file_of(solved(preset("kuhn", 100), "1", 10));
    let written_again = |bytes: &[u8]| {
        let mut again = Vec::new();
        Strategy::read(bytes).map(|strategy| strategy.write(&mut again).unwrap()).map(|()| again)
    };
    for at in 0..file.len() {
        assert_eq!(written_again(&file[..at]), Err(FileError::Damaged), "cut at {at}");
        let mut changed = file.clone();
        changed[at] ^= 0x14;
        assert!(written_again(&changed).ok().is_none_or(|again| again == file), "changed at {at}");
    }
    assert_eq!(written_again(b"felt-arena strategy 2\n"), Err(FileError::Later(2)));
    assert_eq!(written_again(b"steps: [deal: 1]\n"), Err(FileError::OtherKind("strategy")));
}

#[test]
fn a_holdem_strategy_has_a_legal_mix_whatever_the_stacks_and_the_bets() {
    let strategy = solved(preset("holdem", 1000), "1", 100).strategy();
    let holdem = Preset::named("holdem").unwrap().description();
    let seed = Seed::new("wars");
    for deal in 1..400 {
        let table =
            table_of(holdem, [0, 1].map(|seat| 60 + (seed.mix_lot(deal, seat, 0).powi(3) * 50_000.0) as i64));
        let mut dealer = Dealer::new(*table.game(), table.setup().clone(), seed.deck(deal)).unwrap();
        for turn in 1.. {
            let hand = dealer.hand();
            let Next::Turn { seat, legal: Legal::Bet { raise, .. } } = hand.next() else { break };
            let mix = strategy.mix(hand, hand.players()[seat].hole()).unwrap();
            assert!((mix.iter().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-9, "deal {deal}");
            assert!(mix.iter().all(|&(action, _)| hand.check(seat, action).is_ok()), "deal {deal}");
            let lot = seed.mix_lot(deal, seat, turn);
            let action = match raise {
                Ok(range) if lot < 0.7 => {
                    Action::RaiseTo(range.min + (lot.powi(9) * (range.max - range.min) as f64) as i64)
                }
                _ => Action::CheckOrCall,
            };
            dealer.act(seat, action).unwrap();
        }
    }
}

#[test]
fn no_luck_is_found_where_a_larger_ante_lets_a_player_go_all_in() {
    let leduc = Preset::named("leduc").unwrap().description();
    let strategy = solved(table_of(leduc, [1000; 2]), "seed", 10).strategy();
    let (game, usual) = leduc.deal(0, Setup::new(&leduc.stakes, [1000; 2]));
    let luck_with_ante = |ante: i64| {
        let mut setup = usual.clone();
        setup.seats.iter_mut().for_each(|seat| seat.ante = ante);
        let mut dealer = Dealer::new(game, setup.clone(), Seed::new("seed").deck(1)).unwrap();
        while let Next::Turn { seat, .. } = dealer.hand().next() {
            dealer.act(seat, Action::CheckOrCall).unwrap();
        }
        strategy.luck_in(&setup, dealer.hand().events(), 0)
    };
    assert!(luck_with_ante(2).is_some());
    assert!(luck_with_ante(995).is_none());
}
