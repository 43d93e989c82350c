//! Six-seat tables of bots in unlike styles, of which the first two may help each other.

use felt_arena_engine::{Action, Dealer, Hand, Legal, Preset, Seat, Seed, Setup};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use super::*;
use crate::luck::{KnownCards, expected_shares};

#[derive(Clone, Copy, PartialEq)]
enum Help {
    None,
    /// In one hand of ten, bot 0 raises whatever it holds while bot 1 is in.
    Dumping,
    /// Neither of the two bets or raises while the other is in.
    SoftPlay,
}

/// A `Style` is the shares of the pot at which a bot calls and raises, how often it bluffs, and the size of its bets.
#[derive(Clone, Copy)]
struct Style {
    calls_from: f64,
    raises_from: f64,
    bluffs: f64,
    bet_size: f64,
}

impl Style {
    fn random(rng: &mut ChaCha8Rng) -> Self {
        Self {
            calls_from: rng.random_range(0.25..0.5),
            raises_from: rng.random_range(0.55..0.75),
            bluffs: rng.random_range(0.0..0.15),
            bet_size: rng.random_range(0.3..1.2),
        }
    }

    fn act(self, hand: &Hand, seat: Seat, rng: &mut ChaCha8Rng) -> Action {
        let table = Replay::after(hand.setup(), hand.events());
        let opponent = table.seats_in().iter().find(|&other| other != seat).unwrap();
        let mut known = KnownCards::seen_by(&holdem().game(), &table, seat).unwrap();
        known.seats_in = known.seats_in.filter(|other| other == seat || other == opponent);
        let share = expected_shares(&holdem().game(), &known, 48, rng.random())[usize::from(seat > opponent)];
        let caution = table.to_call(seat) as f64 / (table.to_call(seat) + 600) as f64 / 3.0;
        if share > self.raises_from + caution || rng.random_bool(self.bluffs) {
            raise(hand, seat, table.highest_bet() + (self.bet_size * table.pot() as f64) as Chips)
        } else if share > self.calls_from + caution {
            Action::CheckOrCall
        } else {
            hand.legal(seat).unwrap().default_action()
        }
    }
}

fn holdem() -> &'static Preset {
    Preset::named("holdem").unwrap()
}

fn raise(hand: &Hand, seat: Seat, to: Chips) -> Action {
    match hand.legal(seat) {
        Some(Legal::Bet { raise: Ok(range), .. }) => Action::RaiseTo(to.clamp(range.min, range.max)),
        _ => Action::CheckOrCall,
    }
}

fn play(seed: u64, hands: u64, help: Help) -> Collusion {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let styles = [(); 6].map(|()| Style::random(&mut rng));
    let seed = Seed::new(seed.to_string());
    let mut search = Search::default();
    for deal in 1..=hands {
        let mut players = (0..6).collect_vec();
        seed.draw_seats(deal, &mut players);
        let setup = Setup::new(&holdem().stakes, [10_000; 6]);
        let mut dealer = Dealer::new(holdem().game(), setup, seed.deck(deal)).unwrap();
        while let Some((seat, _)) = { dealer.hand().turns().next() } {
            let hand = dealer.hand();
            let bot = players[seat];
            let table = Replay::after(hand.setup(), hand.events());
            let has_partner = bot < 2 && table.seats_in().iter().any(|other| players[other] == 1 - bot);
            let action = match (help, styles[bot as usize].act(hand, seat, &mut rng)) {
                (Help::Dumping, _) if has_partner && bot == 0 && deal % 10 == 0 => {
                    raise(hand, seat, table.highest_bet() + table.pot())
                }
                (Help::SoftPlay, Action::RaiseTo(_)) if has_partner => Action::CheckOrCall,
                (_, action) => action,
            };
            dealer.act(seat, action).unwrap();
        }
        let record = HandRecord::of(dealer.hand(), players.clone());
        search.add(SeenHand {
            id: (1, deal),
            game: holdem().game(),
            unit: 100,
            bots: players.iter().map(|&player| player as usize).collect(),
            winnings: record.payoffs.iter().copied().map(Winnings::uncorrected).collect(),
            record,
        });
    }
    search.finish()
}

fn flagged(report: &Collusion) -> Vec<[usize; 2]> {
    report.suspicions.iter().map(|found| [found.bot, found.partner]).sorted().collect()
}

#[test]
fn a_bot_that_dumps_in_one_hand_of_ten_is_found_with_its_hands() {
    let report = play(1, 20_000, Help::Dumping);
    assert_eq!(flagged(&report), [[0, 1]]);
    assert!(report.suspicions[0].hands.iter().filter(|(_, hand)| hand % 10 == 0).count() >= 3);
}

#[test]
fn soft_play_is_found_on_both_sides() {
    let report = play(2, 4000, Help::SoftPlay);
    assert_eq!(flagged(&report), [[0, 1], [1, 0]]);
    assert!(report.suspicions.iter().all(|found| found.sign == Sign::HoldsBackStrongHand));
}

#[test]
fn honest_fields_are_not_flagged_though_chips_flow() {
    for seed in 3..6 {
        let report = play(seed, 4000, Help::None);
        assert_eq!(flagged(&report), [[0; 2]; 0], "seed {seed}");
        assert!(report.flows.len() == 15 && report.flows[0].rate.per_100 > Some(10.0));
    }
}
