//! Computes the evaluators' tables at build time, so that no bot or referee pays for them at start-up.

mod perfect_hash;
mod score;

use std::{env, error::Error, fmt::Debug, fs, path::Path};

use perfect_hash::PerfectHash;
use score::{Counts, Score, WHEEL};

/// The strength of a score is its place among all the scores of a ranking, worst first, from 1.
struct Classes(Vec<Score>);

impl Classes {
    fn new(scores: impl Iterator<Item = Score>) -> Self {
        let mut scores: Vec<Score> = scores.collect();
        scores.sort_unstable();
        scores.dedup();
        Self(scores)
    }

    fn high(&self, score: Score) -> u16 {
        self.0.binary_search(&score).expect("every score has a class") as u16 + 1
    }

    fn low(&self, score: Score) -> u16 {
        self.0.len() as u16 + 1 - self.high(score)
    }

    fn reversed(&self) -> Vec<Score> {
        self.0.iter().rev().copied().collect()
    }
}

#[derive(Default)]
struct Source(String);

impl Source {
    fn table<T: Debug>(&mut self, name: &str, values: &[T]) {
        let kind = std::any::type_name::<T>();
        self.0 += &format!("pub static {name}: [{kind}; {}] = {values:?};\n", values.len());
    }
}

/// Returns every set of ranks with this many members, as a bit mask.
fn rank_sets(sizes: std::ops::RangeInclusive<u32>) -> impl Iterator<Item = u16> {
    (0..1 << 13).filter(move |set: &u16| sizes.contains(&set.count_ones()))
}

fn by_rank_set(sizes: std::ops::RangeInclusive<u32>, strength: impl Fn(u16) -> u16) -> Vec<u16> {
    let mut table = vec![0; 1 << 13];
    for set in rank_sets(sizes) {
        table[usize::from(set)] = strength(set);
    }
    table
}

fn five_card_classes(fives: &[Counts], straights: &[u16]) -> Classes {
    let plain = fives.iter().map(|counts| score::plain(counts, straights));
    Classes::new(plain.chain(rank_sets(5..=5).map(|set| score::flush(set, straights))))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build");
    let mut out = Source::default();
    let (keys, hashes) = perfect_hash::search();
    out.table("RANK_KEYS", &keys);
    let five: &PerfectHash = &hashes[0];

    let without_wheel: Vec<u16> = (0..9).rev().map(|lowest| 0b11111 << lowest).collect();
    let straights = [&without_wheel[..], &[WHEEL]].concat();
    let high = five_card_classes(&five.hands, &straights);
    out.table("HIGH_SCORES", &high.0);
    out.table("HIGH_FLUSH", &by_rank_set(5..=7, |set| high.high(score::flush(set, &straights))));
    for (cards, hash) in (5..).zip(&hashes) {
        out.table(&format!("SHIFTS_{cards}"), &hash.shifts);
        out.table(&format!("HIGH_{cards}"), &hash.table(|hand| high.high(score::plain(hand, &straights))));
    }

    let deuce = five_card_classes(&five.hands, &without_wheel);
    out.table("DEUCE_SCORES", &deuce.reversed());
    out.table("DEUCE_FLUSH", &by_rank_set(5..=5, |set| deuce.low(score::flush(set, &without_wheel))));
    out.table("DEUCE", &five.table(|hand| deuce.low(score::plain(hand, &without_wheel))));

    let lowball = Classes::new(five.hands.iter().map(score::aces_low));
    out.table("LOWBALL_SCORES", &lowball.reversed());
    out.table("LOWBALL", &five.table(|hand| lowball.low(score::aces_low(hand))));

    for (name, score) in [("LOW", score::badugi_low as fn(u16) -> Score), ("HIGH", score::badugi_high)] {
        let classes = Classes::new(rank_sets(1..=4).map(score));
        out.table(&format!("BADUGI_{name}"), &by_rank_set(1..=4, |set| classes.high(score(set))));
    }

    fs::write(Path::new(&env::var("OUT_DIR")?).join("tables.rs"), out.0)?;
    Ok(())
}
