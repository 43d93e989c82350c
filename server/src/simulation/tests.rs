use std::{collections::BTreeSet, env, ops::RangeInclusive, panic::AssertUnwindSafe};

use felt_arena_proto::v1::FaultCode;
use felt_arena_referee::record::{HandSource, fault_name};
use felt_arena_scoring::Scores;

use super::{Behaviour, Dice, Outcome, any_settings, simulate};

const SEEDS: RangeInclusive<u64> = 1..=150;

/// `ARENA_SEEDS` is one seed, or a range such as `1-10000`.
fn seeds() -> RangeInclusive<u64> {
    let Ok(seeds) = env::var("ARENA_SEEDS") else { return SEEDS };
    let (first, last) = seeds.split_once('-').unwrap_or((&seeds, &seeds));
    first.parse().unwrap()..=last.parse().unwrap()
}

pub(super) fn for_each_seed(mut test: impl FnMut(u64)) {
    for seed in seeds() {
        let outcome = std::panic::catch_unwind(AssertUnwindSafe(|| test(seed)));
        assert!(outcome.is_ok(), "run this one again with ARENA_SEEDS={seed}");
    }
}

fn play(seed: u64, behaviours: &[Behaviour]) -> Outcome {
    let mut dice = Dice::seeded(seed);
    let mut parts = seed << 16..;
    simulate(&any_settings(&mut dice), |_| (dice.pick(behaviours), Dice::seeded(parts.next().unwrap())))
}

#[test]
fn bots_that_drop_and_come_back_play_the_hands_of_an_unbroken_run() {
    let digest = |outcome: Outcome| Scores::of(&outcome.run).unwrap().digest;
    for_each_seed(|seed| {
        let unbroken =
            simulate(&any_settings(&mut Dice::seeded(seed)), |_| (Behaviour::Honest, Dice::default()));
        assert_eq!(
            digest(play(seed, &[Behaviour::Honest, Behaviour::Flaky, Behaviour::Flaky])),
            digest(unbroken)
        );
    });
}

#[test]
fn each_fault_gets_its_own_code_and_harms_no_other_bot() {
    use Behaviour::*;
    let mut met = BTreeSet::new();
    for_each_seed(|seed| {
        let Outcome { run, _folder } =
            play(seed, &[Honest, Flaky, Sloppy, Sloppy, Sloppy, Hanging, Forfeiting, Arbitrary]);
        met.extend(
            run.matches.iter().flat_map(|match_plan| run.faults(match_plan).unwrap()).map(|fault| fault.code),
        );
    });
    if seeds() == SEEDS {
        let codes = (1..).map_while(|code| FaultCode::try_from(code).ok()).map(fault_name);
        assert_eq!(met, codes.collect(), "the simulation must meet every code");
    }
}
