//! Hand histories, from the file down to its actions: a verdict has its place, and no saving of the file changes it.

use felt_arena_reports::phh::{Layout, Rake, Splitter, Tally, check};

use super::assert_printable;

const HOLDEM: &str = "variant = 'NT'\nantes = [0, 0, 0]\nblinds_or_straddles = [0.5, 1, 0]\nmin_bet = 1\n\
    starting_stacks = [20, 100, 100]\nactions = ['d dh p1 AsKd', 'd dh p2 ????', 'd dh p3 7h7c', 'p3 cbr 3 # opens', \
    'p1 cbr 2e1', 'p2 f', 'p3 cc', 'p1 sm -', 'p3 sm 7h7c', 'd db 2c3d9h', 'd db Js', 'd db Qs']\n";
const LIMIT: &str = "variant = 'FT'\nantes = [1, 1]\nblinds_or_straddles = [1, 2]\nsmall_bet = 2\nbig_bet = 4\n\
    starting_stacks = [50, inf]\nactions = ['d dh p1 AsKd', 'd dh p2 2c2d', 'p2 cbr 4', 'p1 f']\n";
const DRAW: &str = "variant = 'N2L1D'\nantes = [0, 0]\nblinds_or_straddles = [1, 2]\nmin_bet = 2\n\
    starting_stacks = [50, 50]\nactions = [\n'd dh p1 2c3d4h5s7c',\n'd dh p2 2d3h4s9cKd',\n'p2 cc', 'p1 cc', 'p1 sd', \
    'p2 sd Kd', 'd dh p2 8d', 'p1 cc', 'p2 cc', 'p1 sm 2c3d4h5s7c', 'p2 sm']\nfinishing_stacks = [52, 48]\n\
    winnings = [3.80, 0]\n";

pub fn seeds() -> Vec<Vec<u8>> {
    let hands = [HOLDEM, LIMIT, DRAW, &format!("[1]\n{LIMIT}\n[2]\n{DRAW}")];
    for hand in [HOLDEM, DRAW] {
        assert_eq!(verdict(hand.as_bytes()).failures, [""; 0]);
    }
    super::texts(&hands)
}

fn verdict(file: &[u8]) -> Tally {
    let mut tally = Tally::default();
    Splitter::new(file, Layout::TablesOrOneHand)
        .for_each(|piece| check("file", &piece, Rake::Refused, &mut tally));
    tally
}

pub fn run(input: &[u8]) {
    let Tally { hands, failures } = verdict(input);
    assert!(hands >= failures.len().max(1) as u64);
    for failure in &failures {
        assert_printable(failure);
        let line: usize = failure.split(':').nth(1).unwrap().parse().unwrap();
        assert!((1..=input.split(|&byte| byte == b'\n').count()).contains(&line), "{failure}");
    }
    if let Ok(text) = str::from_utf8(input)
        && failures.is_empty()
    {
        let lines = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\n', "\r\n");
        let again = verdict(format!("\u{feff}# From Windows\r\n{lines}").as_bytes());
        assert_eq!((again.hands, again.failures), (hands, failures));
    }
}
