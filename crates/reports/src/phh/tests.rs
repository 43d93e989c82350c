//! Sends random hands of every game through the writer and then the checker.

use felt_arena_engine::{
    Action, Betting, Chips, Dealer, Declaration, Event, Game, Hand, Legal, Preset, SeatSetup, Seed, Setup,
    Stakes, Step,
};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};

use super::*;

#[path = "../../../engine/tests/engine/random_description.rs"]
mod random_description;

fn random_game(preset: &Preset, betting: Betting, rng: &mut ChaCha8Rng) -> Game {
    let usual = preset.game();
    if usual.family().is_none() {
        // A game file always has a cap.
        let betting = Betting::named(betting.name()).unwrap();
        return usual.with_betting(betting).with_muck(rng.random());
    }
    let mut draws: Vec<u8> = usual.draws().collect();
    match rng.random_range(0..4) {
        0 => draws.truncate(1),
        1 if !draws.is_empty() => {
            draws = (0..rng.random_range(1..=Game::MAX_DRAWS)).map(|_| rng.random_range(1..=4)).collect();
        }
        _ => {}
    }
    let game = Game::new(usual.family(), &draws, betting).unwrap().with_muck(rng.random());
    if rng.random() { game.with_quads_scoop().unwrap_or(game) } else { game }
}

fn random_setup(game: &Game, rng: &mut ChaCha8Rng) -> Setup {
    let mut maybe = |chips| if rng.random_ratio(1, 3) { chips } else { 0 };
    let stakes = match maybe(7) {
        0 => Stakes {
            small_blind: 5,
            big_blind: 10,
            straddle: maybe(20),
            ante: maybe(3),
            big_blind_ante: maybe(10),
        },
        ante => Stakes { ante, ..Stakes::default() },
    };
    let most = game.max_seats();
    let seats = *[2, 3, 4, 6, most].choose(rng).unwrap().min(&most);
    let deepest = *[[30, 30], [30, 400], [400, 5000]].choose(rng).unwrap();
    let mut setup = Setup::new(&stakes, (0..seats).map(|seat| rng.random_range(1..=deepest[seat % 2])));
    for seat in &mut setup.seats {
        match rng.random_range(0..24) {
            0 | 1 => seat.fee = 10,
            2 if seat.blind == 0 => seat.posted = 10,
            _ => {}
        }
    }
    if game.has_bring_in() {
        let bring_in = rng.random_range(0..setup.min_bet);
        setup.seats.iter_mut().for_each(|seat| *seat = SeatSetup { blind: bring_in, posted: 0, ..*seat });
    }
    setup
}

fn random_hand(game: Game, deal: u64, rng: &mut ChaCha8Rng) -> Hand {
    let mut dealer = Dealer::new(game, random_setup(&game, rng), Seed::new("phh").deck(deal)).unwrap();
    loop {
        let Some((seat, legal)) = dealer.hand().turns().next() else { return dealer.hand().clone() };
        let action = match (legal, rng.random_range(0..10)) {
            (Legal::Bet { to_call: 1.., .. }, 0 | 1) => Action::Fold,
            (Legal::Bet { raise: Ok(range), .. }, 2) => Action::RaiseTo(range.min),
            (Legal::Bet { raise: Ok(range), .. }, 3) => {
                Action::RaiseTo(rng.random_range(range.min..=range.max))
            }
            (Legal::Bet { .. }, _) => Action::CheckOrCall,
            (Legal::Draw { max_cards }, wish) => {
                let hole = dealer.hand().players()[seat].hole().down_cards();
                let is_draw = matches!(dealer.hand().step(), Some(Step::Draw(_)));
                Action::Discard(
                    hole.sample(rng, if is_draw { max_cards.min(wish) } else { max_cards }.into())
                        .copied()
                        .collect(),
                )
            }
            (Legal::Declare, _) => Action::Declare(*Declaration::ALL.choose(rng).unwrap()),
        };
        dealer.act(seat, action).unwrap();
    }
}

/// Returns this many hands of each preset in each betting structure.
fn random_hands(each: u64) -> impl Iterator<Item = Hand> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let bettings = Betting::ALL.into_iter().chain([Betting::FixedLimit { cap: None }]);
    itertools::iproduct!(Preset::all(), bettings, 1..=each).map(move |(preset, betting, deal)| {
        random_hand(random_game(preset, betting, &mut rng), deal, &mut rng)
    })
}

fn written(table: u64, hand: &Hand, payoffs: &[Chips], name: &str) -> String {
    let game = hand.game();
    let setup = hand.setup();
    let events = hand.events();
    let players = &vec![name; payoffs.len()];
    let mut text = String::new();
    write_hand(
        &mut text,
        table,
        &HandToWrite { game, setup, events, payoffs, players, number: 7, extra: &[("_deal", 3)] },
    );
    text
}

fn export(hands: impl Iterator<Item = Hand>) -> String {
    (1..)
        .zip(hands)
        .map(|(table, hand)| written(table, &hand, &Vec::from_iter(hand.payoffs()), "bot"))
        .collect()
}

fn check_text(text: &[u8]) -> Tally {
    let mut tally = Tally::default();
    Splitter::new(text, Layout::TablesOrOneHand)
        .for_each(|hand| check("test", &hand, Rake::Refused, &mut tally));
    tally
}

#[test]
fn written_hands_pass() {
    let text = export(random_hands(100));
    let tally = check_text(text.as_bytes());
    assert_eq!((tally.hands, tally.failures), (12_000, vec![]));
    let codes = [
        "'NT'", "'FT'", "'PO'", "'FB'", "'N2L1D'", "'F2L3D'", "'NS'", "'FO/8'", "'F7S'", "'F7S/8'", "'FR'",
        "'custom'",
    ];
    for sample in
        codes.into_iter().chain(["_rules", " pb'", "_fees", "_quads_scoop", "'swing'", " sm'", "-10"])
    {
        assert!(text.contains(sample), "no hand has {sample}");
    }
}

#[test]
fn hands_of_random_descriptions_pass_whole_and_as_a_spectator_saw_them() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let games = (0..4000).filter_map(|number| random_description::game_file(number).parse::<Game>().ok());
    let hands: Vec<Hand> = games
        .flat_map(|game| [1, 2, 3].map(|deal| random_hand(game.with_muck(deal == 1), deal, &mut rng)))
        .collect();
    assert!(hands.len() > 3000, "{}", hands.len());
    for text in hands.iter().map(|hand| export([hand.clone()].into_iter())) {
        assert_eq!(check_text(text.as_bytes()).failures, [""; 0], "{text}");
    }

    for hand in hands.iter().filter(|hand| !hand.game().muck()) {
        let seen = |event: &Event| match *event {
            Event::Dealt { seat, cards } => Event::Dealt { seat, cards: cards.seen_by_others() },
            Event::Discard { seat, cards } => Event::Discard { seat, cards: cards.seen_by_others() },
            event => event,
        };
        let events: &Vec<Event> = &hand.events().iter().map(seen).collect();
        let payoffs: &Vec<Chips> = &hand.payoffs().collect();
        let players = &vec!["bot"; payoffs.len()];
        let mut text = String::new();
        let record = HandToWrite {
            game: hand.game(),
            setup: hand.setup(),
            events,
            payoffs,
            players,
            number: 1,
            extra: &[],
        };
        write_hand(&mut text, 1, &record);
        assert_eq!(check_text(text.as_bytes()).failures, [""; 0], "{text}");
    }
}

#[test]
fn a_chip_paid_to_the_wrong_player_fails() {
    for hand in random_hands(5) {
        let mut payoffs: Vec<Chips> = hand.payoffs().collect();
        let winner = hand.events().iter().find_map(|event| match *event {
            Event::Win { seat, .. } => Some(seat),
            _ => None,
        });
        let winner = winner.unwrap();
        let seats = payoffs.len();
        payoffs[winner] -= 1;
        payoffs[(winner + 1) % seats] += 1;
        let failures = check_text(written(1, &hand, &payoffs, "bot").as_bytes()).failures;
        assert!(failures[0].contains(&format!("p{} ends with", winner + 1)), "{failures:?}");
    }
}

#[test]
fn names_hold_any_text() {
    let hand = random_hands(1).next().unwrap();
    for name in
        ["", "O'Neil", "a\"b\\", "'\\\"", "깜깜이 🂡", "'''\n[2]\r\n", "\0\t\x1b[2J\x7f\u{9b}\u{202e}", "# ]"]
    {
        let text = written(1, &hand, &Vec::from_iter(hand.payoffs()), name);
        let tables: toml::Table = text.parse().unwrap();
        assert_eq!(tables["1"]["players"][0].as_str(), Some(name));
        assert!(text.lines().all(|line| felt_arena_text::printable(line) == line), "{text}");
        let tally = check_text(text.as_bytes());
        assert_eq!((tally.hands, tally.failures), (1, vec![]));
    }
}

#[test]
fn mutated_text_never_panics() {
    let words: Vec<&str> =
        "?? ???? As sm sd cc f cbr p1 p2 p0 p24 d dh db - 0 1 .5 e9 e-9 inf nan 9223372036854775807 \
         -9223372036854775808 1000000000000000 ' \" ''' [ ] { # , = \n \\ é \x1b"
            .split(' ')
            .collect();
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut passed = 0;
    let mut failed = 0;
    for hand in random_hands(4) {
        let original = export([hand].into_iter());
        for _ in 0..20 {
            let mut parts: Vec<&str> = original.split(' ').flat_map(|word| [word, " "]).collect();
            parts = parts.iter().flat_map(|part| part.split_inclusive(['\'', ',', '[', ']'])).collect();
            for _ in 0..rng.random_range(1..3) {
                let [at, other] = [(); 2].map(|()| rng.random_range(0..parts.len()));
                match rng.random_range(0..4) {
                    0 => parts[at] = words.choose(&mut rng).unwrap(),
                    1 => parts.insert(at, words.choose(&mut rng).unwrap()),
                    2 => parts.swap(at, other),
                    _ => _ = parts.remove(at),
                }
            }
            let tally = check_text(parts.concat().as_bytes());
            assert!(tally.failures.iter().all(|line| !line.contains(char::is_control)), "{tally:?}");
            *if tally.failures.is_empty() { &mut passed } else { &mut failed } += 1;
        }
    }
    assert!(passed > 100 && failed > 100, "{passed} passed, {failed} failed");
}

/// These mutations stay valid TOML, so they bring the engine into states that no dealer would.
#[test]
fn mutated_actions_never_panic() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut settled = 0;
    for hand in random_hands(4) {
        let original = export([hand].into_iter());
        let (head, rest) = original.split_once("actions = ['").unwrap();
        let (actions, tail) = rest.split_once("']").unwrap();
        for _ in 0..30 {
            let mut actions: Vec<String> = actions.split("', '").map(String::from).collect();
            for _ in 0..rng.random_range(1..5) {
                let [at, other] = [(); 2].map(|()| rng.random_range(0..actions.len()));
                let verb = ["sm", "sm -", "f", "cc", "sd ??", "sd"].choose(&mut rng).unwrap();
                match rng.random_range(0..8) {
                    0 => actions.swap(at, other),
                    1 => actions.insert(at, actions[other].clone()),
                    2 | 3 => actions.insert(at, format!("p{} {verb}", rng.random_range(1..3))),
                    _ if actions[at].ends_with(['c', 'd', 'h', 's']) && actions[at].len() > 7 => {
                        let last_card = actions[at].len() - 2;
                        actions[at].replace_range(last_card.., "??");
                    }
                    _ => {}
                }
            }
            let text = format!("{head}actions = ['{}']{tail}", actions.join("', '"));
            settled += usize::from(check_text(text.as_bytes()).failures.is_empty());
        }
    }
    assert!(settled > 100, "only {settled} hands reached their end");
}
