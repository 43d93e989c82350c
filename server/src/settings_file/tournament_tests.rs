use felt_arena_engine::{Chips, Stakes};
use felt_arena_referee::{
    plan::TournamentRef,
    settings::{EventSettings, LevelLength, Settings},
};

#[test]
fn what_rounding_leaves_goes_to_the_best_places() {
    assert_eq!(event("prizes: [50%, 30%, 20%], buy_in: 1, added: 4").prizes(3), [4, 2, 1]);
    assert_eq!(event("prizes: [0.3334, 0.3333, 0.3333], buy_in: 33, added: 2").prizes(3), [34, 34, 33]);
    assert_eq!(event("prizes: [200, 100]").prizes(3), [200, 100]);
    assert_eq!(event("prizes: [70, 30], buy_in: 0").prizes(3), [70, 30]);
}

fn three_bots(keys: &str) -> Settings {
    super::from_text(&format!(
        "{{format: tournament, seed: 1, bots: [{{run: builtin:call, copies: 3}}], {keys}}}"
    ))
}

fn event(keys: &str) -> EventSettings {
    TournamentRef::find(&three_bots(keys), 1).unwrap().event.clone()
}

/// The blinds, the ante and the big-blind ante of these levels.
fn stakes<const N: usize>(keys: &str, levels: [u32; N]) -> [[Chips; 4]; N] {
    levels.map(|level| {
        let Stakes { small_blind, big_blind, ante, big_blind_ante, .. } = event(keys).levels.nth(level).0;
        [small_blind, big_blind, ante, big_blind_ante]
    })
}

#[test]
fn antes_begin_at_their_level() {
    assert_eq!(stakes("", [1, 4, 5]), [[50, 100, 0, 0], [150, 300, 0, 0], [200, 400, 100, 0]]);
    assert_eq!(stakes("antes: none", [5]), [[200, 400, 0, 0]]);
    assert_eq!(stakes("antes: big-blind, antes_from_level: 2", [1, 2]), [[50, 100, 0, 0], [75, 150, 0, 150]]);
    assert_eq!(stakes("game: {blinds: none, ante: 20}", [1, 5]), [[0, 0, 20, 0], [0, 0, 80, 0]]);
}

#[test]
fn past_the_last_level_the_stakes_go_on_rising() {
    let keys = "levels: [[10, 20], {blinds: [20, 40], ante: 4}]";
    assert_eq!(stakes(keys, [1, 2, 3, 4]), [[10, 20, 0, 0], [20, 40, 4, 0], [30, 60, 6, 0], [45, 90, 9, 0]]);
    // More than the largest field has in all.
    assert!(stakes(keys, [u32::MAX])[0][0] > 2000 * 1_000_000_000);
}

#[test]
fn a_structure_sets_the_length_of_a_level() {
    let keys =
        ["structure: turbo", "", "structure: deep", "level_hands: 7", "levels: [{blinds: [1, 2], hands: 3}]"];
    assert_eq!(keys.map(|keys| event(keys).levels.nth(9).1), [10, 20, 40, 7, 3].map(LevelLength::Hands));
}
