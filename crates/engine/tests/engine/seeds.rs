//! What a seed gives. The vectors come from a separate implementation of `docs/reference/seeds.md`, in Python. Every
//! stored run depends on them, so a failure here is never fixed by changing a vector.

use felt_arena_engine::*;

use crate::table::*;

#[test]
fn hashes() {
    for (seed, hash) in [
        ("42", "8a387b894c44fa4b81f29b1b03f197cd1aad65348559da8d9f8172170cce61fa"),
        ("깜깜이 ♠", "efc8772b16dc9944cb2201d94abae62b3fbfdcd2097190dae4d30720c0970c72"),
        ("", "ef58c52a747b4e2cd5087f4f841744a640020104325593c0feec2cf67e801925"),
    ] {
        assert_eq!(Seed::new(seed).hash().map(|byte| format!("{byte:02x}")).concat(), hash);
    }
}

#[rustfmt::skip]
const DECKS: [(&str, u64, &str); 8] = [
    ("42", 1,
     "7d5dKcKs2c7c9c4h8sAcQsQdQcAh5cJs3d9s4c3h2h6dJd7s8c4s6s5sAs6hAdKdTcTdTh3cTs9h8h5hQh6c3sJhKh7h2s2d4dJc9d8d"),
    ("42", 2,
     "9h6s4sQdKsAs7d4d4hQsJc8h9d5s5d7s9s5cTd3h6dQcJhTh9c2c7h5h8s8dJd8c6h3s7c3c2hJsKcAhQhTc4cAcAdTsKh3d2sKd2d6c"),
    // This shuffle has to skip a word.
    ("42", 2_944_535,
     "Qc3cQh8c6s6c2dJdKhKdKsJcAhThQsKc8h9cAs5d6hJs5s9d2sQdTc5c2hAdAc4c9h3d5h3h6d7h7c9sJh8d3s8s2c4s4h4dTs7sTd7d"),
    ("42", (1 << 32) + 1,
     "AhTsJsAs4h2c4d6hQhJd8h3h7c7sQd8c7h5s2s4cTdAc9s4sTc3c5d9d7dKcKhQsQc9h3d3sKs6sThJc8d6cKd8s2d2h5cAdJh5h6d9c"),
    ("42", u64::MAX,
     "8h8cKsAc8d5sKdKh2h4h7hJsTsQd5cJc7d4d7c2cAd6sTh3h4c2d8s4sAhKcQcTd3sAs6h6d7sJd6c5dJh9h9d5h9cQs9s3cTc3d2sQh"),
    ("43", 1,
     "3d9cAd5hTsTc6s6cJh8h3h4dJdQs5sJc5d7d7h9h8d4hJsKc8s6d3c9d7s4sKsTdQd4c6hKh5c3s2d7cAc9sKdThQcAh2sAs2c8cQh2h"),
    ("깜깜이 ♠", 1,
     "8c3c4sKs6h6d9d3h2sAh2dTcAdKc5d2c7cJs5c4h3s4dQh7h7dAsJdJc5h9sKhTsJh9h9c2h8s8dThTd6c7sQs6s4c3dQdAcKd8hQc5s"),
    ("", 1,
     "QcTc2d4c6c3s2h3hAc7hTh3d9cAh3c7d4dKhKc8d9d7s5s4h5c8cQd6d5hAd6sQhQs9sKdKsJdJhAs8hTsJc2c6h8s4s9hJs2s5d7cTd"),
];

#[test]
fn decks() {
    for (seed, deal, deck) in DECKS {
        let dealt: String = Seed::new(seed).deck(deal).stub().iter().map(Card::to_string).collect();
        assert_eq!(dealt, deck, "seed {seed:?}, deal {deal}");
    }
}

#[test]
fn a_hand_of_holdem() {
    let dealer = seeded(preset("holdem"), blinds(10, 20), &[500; 2], 1).call_down();
    assert_eq!(holes(&dealer), "7dKc 5dKs");
    assert_eq!(dealer.hand().board(), cards("7c9c4hAcQd"));
}

#[test]
fn seat_draws() {
    let draws: [(u64, &[usize]); 4] = [
        (1, &[2, 0, 1]),
        (1, &[4, 0, 5, 1, 3, 2]),
        (2, &[3, 5, 2, 0, 4, 1]),
        (1_000_000, &[6, 2, 0, 1, 4, 8, 3, 5, 7]),
    ];
    for (draw, order) in draws {
        let mut players: Vec<usize> = (0..order.len()).collect();
        Seed::new("42").draw_seats(draw, &mut players);
        assert_eq!(players, order);
    }
}

#[test]
fn turn_seeds() {
    let seed = Seed::new("42");
    assert_eq!(seed.turn_seed(1, 0, 0), 0x09bf_0b9f_f9ba_b90a);
    assert_eq!(seed.turn_seed(1, 0, 1), 0x001f_77cb_826b_8a4b);
    assert_eq!(seed.turn_seed(1, 1, 0), 0xa95c_9524_21f2_5a8b);
    assert_eq!(seed.turn_seed(2, 0, 0), 0xc877_4c40_ab56_f37f);
    assert_eq!(seed.turn_seed(u64::MAX, 22, u32::MAX), 0x46c4_e89b_d29c_28b1);
}

#[test]
fn reshuffles() {
    let five = seeded(preset("deuce-to-seven"), blinds(10, 20), &[500; 6], 1);
    let four = seeded(preset("badugi"), blinds(10, 20), &[500; 8], 1);
    let folded = five.clone().play("fold");
    for (dealer, draws, hands) in [
        (&five, 1, "AdKdTcTdTh 3cTs9h8h5h Qh6c3sJhKh 7h2s2d4dJc 9d8d2hAh9c 7dJdAs3hQc"),
        (&five, 3, "As9h9dJc4d QcKd2sTcAd 3cAh8d2dJd 9c6cKh5h3s 7h7d4s5s4c 6dKc8cThQs"),
        (&folded, 3, "6h7s3s9s9h Th2hJh6dQd QcAs7d6s2d Qh9c4s6cKd 5cAcJsKs7h"),
        (&four, 3, "7sJsQd9d TcAhKh4d 8h2s7hTs 6c3s5d6s 2dQhTh5h 4s4c8cKs 6d8sJc3c 2h9c7cQc"),
    ] {
        assert_eq!(holes(&throw_everything(dealer.clone(), draws)), hands);
    }
}

#[test]
fn a_deck_does_not_depend_on_what_else_the_seed_was_asked() {
    let used = Seed::new("42");
    used.draw_seats(7, &mut [0, 1, 2]);
    assert_ne!(used.deck(8).stub(), used.deck(7).stub());
    assert_eq!(used.deck(7).stub(), Seed::new("42").deck(7).stub());
}

#[test]
fn a_seed_is_left_out_of_debug_output() {
    assert!(!format!("{:?}", Seed::new("hunter2")).contains("hunter2"));
}

/// Chi-squared for counts that should be equal must be within four standard deviations of `mean`.
fn assert_even(counts: &[u32], mean: f64, variance: f64) {
    let expected = f64::from(counts.iter().sum::<u32>()) / counts.len() as f64;
    let chi_squared: f64 = counts.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected).sum();
    assert!((chi_squared - mean).abs() < 4.0 * variance.sqrt(), "{chi_squared}, where {mean} is expected");
}

#[test]
fn every_card_is_equally_likely_in_every_place() {
    let seed = Seed::new("even");
    let mut counts = [0; 52 * 52];
    for deal in 1..=200_000 {
        for (place, card) in seed.deck(deal).stub().iter().enumerate() {
            counts[place * 52 + usize::from(card.index())] += 1;
        }
    }
    // Rows and columns have fixed sums: this is 52/51 of a chi-squared with 51 × 51 degrees of freedom.
    assert_even(&counts, 52.0 * 51.0, 2.0 * 52.0 * 52.0);
}

#[test]
fn every_order_of_five_seats_is_equally_likely() {
    let seed = Seed::new("even");
    let mut counts = std::collections::BTreeMap::new();
    for draw in 1..=120_000 {
        let mut order = [0, 1, 2, 3, 4];
        seed.draw_seats(draw, &mut order);
        *counts.entry(order).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 120);
    assert_even(&counts.into_values().collect::<Vec<_>>(), 119.0, 2.0 * 119.0);
}
