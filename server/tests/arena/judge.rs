//! The engine's rulings are what the referee really sends and pays.

use std::path::Path;

use felt_arena_proto::v1::{self, EventKind, action::Kind, turn::Legal};
use felt_arena_sdk::engine::{Line, Situation, judge, judge_line, line_from, reply, turn_of};
use itertools::Itertools;

use crate::common::{Phh, Room};

/// Returns the whole of an exported hand as a question for the engine.
fn situation(hand: &Phh, rules: &v1::Rules) -> Situation {
    let mut cards = vec![String::new(); hand.players.len()];
    let mut kinds = Vec::new();
    for action in &hand.actions {
        match action.split(' ').collect::<Vec<_>>()[..] {
            ["d", "dh", player, dealt] => cards[player[1..].parse::<usize>().unwrap() - 1] += dealt,
            [_, "f"] => kinds.push(Kind::Fold(v1::Fold {})),
            [_, "cc"] => kinds.push(Kind::CheckOrCall(v1::CheckOrCall {})),
            [_, "cbr", total] => kinds.push(Kind::RaiseTo(total.parse().unwrap())),
            [_, "sd", ref thrown @ ..] => kinds.push(Kind::Discard(thrown.concat())),
            _ => {}
        }
    }
    let side =
        |name: &String| v1::Declaration::from_str_name(&format!("DECLARATION_{}", name.to_uppercase()));
    kinds.extend(hand.declarations.iter().filter_map(side).map(|side| Kind::Declare(side.into())));
    let actions = kinds.into_iter().map(|kind| v1::Action { kind: Some(kind) }).collect();
    let stacks = hand.starting_stacks.clone();
    Situation { rules: Some(rules.clone()), stacks, cards, board: hand.board(), actions }
}

#[test]
fn a_ruling_has_the_referees_turn_and_payoffs() {
    for (game, opponents) in [
        ("holdem", 1),
        ("{preset: holdem, ante: 10, stack: 900}", 3),
        ("{preset: holdem-limit, cap: 3}", 2),
        ("deuce-to-seven", 5),
        ("kkamkkami-2", 2),
        ("badugi-hilo", 1),
    ] {
        let room = Room::new();
        let others = ["builtin:random", "builtin:call"].repeat(3)[..opponents].join(" ");
        let flags = format!("--game '{game}' --hands 40 --seed 1 --no-duplicate");
        let hands =
            room.hands(&room.json(&format!("match 'unruly --diary seen --play mixed' {others} {flags}")));
        let visit = room.only_diary("seen");
        let rules = visit.starts()[0].rules.as_ref().unwrap();
        assert!(visit.turns().len() > 20);

        for sent in visit.turns() {
            let mut so_far = situation(hands.iter().find(|hand| hand.hand == sent.hand).unwrap(), rules);
            let is_forced = |event: &&v1::Event| matches!(event.kind(), EventKind::Ante | EventKind::Blind);
            let mut played = sent.history.len() - sent.history.iter().filter(is_forced).count();
            if let Some(Legal::Declare(_)) = sent.legal {
                let before = &sent.seats[..sent.seat as usize];
                played += before.iter().filter(|seat| seat.state() != v1::SeatState::Folded).count();
            }
            so_far.actions.truncate(played);
            let ruling = judge(&so_far).unwrap();
            let random_seed = ruling.turn.as_ref().unwrap().random_seed;
            let mut expected = v1::Turn { id: 0, hand: 0, table: 0, random_seed, ..sent.clone() };
            for (seat, player) in expected.seats.iter_mut().zip(0..) {
                seat.player = player;
            }
            assert_eq!(turn_of::<()>(&ruling).unwrap().pot(), sent.pot);
            // A ruling leaves out the description of a game that its name describes.
            let rules = v1::Rules { description: None, ..rules.clone() };
            assert_eq!((ruling.turn, ruling.rules), (Some(expected), Some(rules)), "{game}");
        }
        for hand in &hands {
            let payoffs: Vec<_> = (0..=opponents).map(|seat| hand.payoff(seat)).collect();
            assert_eq!(judge(&situation(hand, rules)).unwrap().payoffs, payoffs, "{game}");
        }
    }
}

fn replies(kinds: impl IntoIterator<Item = Kind>) -> Vec<v1::Reply> {
    let reply = |kind| v1::Reply { action: Some(v1::Action { kind: Some(kind) }), ..Default::default() };
    kinds.into_iter().map(reply).collect()
}

#[test]
fn a_line_from_any_turn_of_any_format_stands_at_that_turn() {
    let mut has_seen_a_fee = false;
    for settings in [
        "game: {seats: 4, ante: 10, straddle: 200}\nhands: 40",
        "format: ring\ngame: {preset: deuce-to-seven, betting: no-limit, seats: 6}\nhands: 150",
        "format: ring\ngame: {preset: kkamkkami-2, seats: 3, stack: 900}\nhands: 80",
        "format: ring\ngame: {seats: 4, big_blind_ante: 100}\nhands: 80",
        "format: tournament\ngame: {seats: 4}\nlevel_hands: 2\nantes: big-blind\nrepeat: 10",
        "format: tournament\ngame: {preset: badugi, seats: 3}\nlevel_hands: 2\nrepeat: 4",
    ] {
        // The bot sits out and comes back, so that it pays a newcomer's fee.
        let requests = if settings.contains("deuce-to-seven") { "--ask 4:out,8:fee,8:back" } else { "" };
        let bots =
            format!("['unruly --play mixed --diary seen {requests}', {{run: builtin:random, copies: 3}}]");
        let room = Room::with(&format!("seed: 5\n{settings}\nbots: {bots}"));
        room.ok("run");
        let mut turns = 0;
        for visit in room.diaries("seen") {
            for sent in visit.turns() {
                let rules = visit.starts()[0].rules.clone();
                let ruling = judge_line(&Line { rules, turn: Some(sent.clone()), ..Default::default() });
                let judged = ruling.unwrap_or_else(|error| panic!("{error}: {sent:?}")).turn.unwrap();
                assert_eq!(v1::Turn { id: sent.id, random_seed: sent.random_seed, ..judged }, *sent);
                turns += 1;
                has_seen_a_fee |= settings.contains("deuce-to-seven")
                    && sent.history.iter().any(|event| event.kind() == EventKind::Ante);
            }
        }
        assert!(turns > 30, "{settings}");
    }
    assert!(has_seen_a_fee);
}

/// Plays `settings` with a bot in each seat that keeps a diary, and returns the rules and every hand's turns in order.
fn turns_of_each_hand(settings: &str, seats: usize) -> (v1::Rules, Vec<Vec<v1::Turn>>) {
    let bots = format!("[{{run: 'unruly --play mixed --games described --diary seen', copies: {seats}}}]");
    let room = Room::with(&format!("seed: 5\n{settings}\nbots: {bots}"));
    room.ok("run");
    let diaries = room.diaries("seen");
    let turns = diaries.iter().flat_map(|diary| diary.turns()).cloned();
    let hand_of = |turn: &v1::Turn| (turn.tournament.as_ref().map(|tournament| tournament.number), turn.hand);
    let in_order = turns.sorted_by_key(|turn| (hand_of(turn), turn.history.len(), turn.seat));
    let hands = in_order.chunk_by(hand_of).into_iter().map(|(_, turns)| turns.collect()).collect();
    (diaries[0].starts()[0].rules.clone().unwrap(), hands)
}

/// Returns the cards of `text` that `other` lacks.
fn without(text: &str, other: &str) -> String {
    (0..text.len()).step_by(2).map(|at| &text[at..at + 2]).filter(|card| !other.contains(card)).collect()
}

/// Returns the answer that a hand's turn was given, as far as the hand's later turns show it.
fn answer_to(turns: &[v1::Turn], index: usize) -> Option<Kind> {
    let (sent, next) = (&turns[index], turns.get(index + 1)?);
    let event = next.history.get(sent.history.len())?;
    let (seat, length) = (sent.seat as usize, 2 * event.amount as usize);
    Some(match event.kind() {
        EventKind::Fold => Kind::Fold(v1::Fold {}),
        EventKind::Check | EventKind::Call => Kind::CheckOrCall(v1::CheckOrCall {}),
        EventKind::Raise => Kind::RaiseTo(event.amount),
        EventKind::TurnUp => {
            Kind::TurnUp(next.up_cards[seat][sent.up_cards[seat].len()..][..length].to_owned())
        }
        EventKind::Draw | EventKind::Discard => {
            let own_next = turns[index + 1..].iter().find(|turn| turn.seat == sent.seat)?;
            Kind::Discard(without(&sent.hole, &own_next.hole))
        }
        _ => return None,
    })
}

/// Returns a seat's cards as a line from one of a hand's turns takes them, if its own turns show them all.
fn cards_from(turns: &[v1::Turn], index: usize, seat: usize) -> Option<String> {
    let (earlier, later) = turns.split_at(index + 1);
    let is_own = |turn: &&v1::Turn| turn.seat as usize == seat;
    let (sent, after) = (&turns[index], later.iter().find(is_own));
    if sent.seats[seat].state() == v1::SeatState::Folded {
        return Some(String::new());
    }
    // Cards leave a hand only in the seat's own turn, so those of its next turn are those that it holds or gets.
    match earlier.last().filter(is_own) {
        // A player who goes all-in may get more cards, and has no turn that shows them.
        Some(_) if after.is_none() && later.first()?.up_cards.get(seat) != sent.up_cards.get(seat) => None,
        Some(_) => {
            Some(sent.hole.clone() + &without(after.map_or(&sent.hole, |turn| &turn.hole), &sent.hole))
        }
        None => after.map(|turn| turn.hole.clone()),
    }
}

#[test]
fn a_line_from_a_turn_of_a_described_game_leads_to_the_next_real_turn() {
    let file = |path: &str| Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path).display().to_string();
    let ladder = |game: &str| format!("game: {game}\nhands: 40\nduplicate: false");
    let at_three_seats = |game: &str| ladder(&format!("{{preset: '{game}', seats: 3}}"));
    let tournament =
        |game| format!("format: tournament\ngame: {{preset: {game}, seats: 3}}\nlevel_hands: 2\nrepeat: 3");
    for (settings, seats) in [
        (at_three_seats("stud"), 3),
        (at_three_seats("kuhn"), 3),
        (at_three_seats("short-deck"), 3),
        (at_three_seats("horse"), 3),
        (ladder(&file("examples/games/cmu-2026.yaml")), 2),
        (ladder(&file("examples/games/mit-2026.yaml")), 2),
        (at_three_seats(&file("examples/games/drawmaha.yaml")), 3),
        (at_three_seats(&file("examples/games/seven-card-hilo-declare.yaml")), 3),
        (at_three_seats(&file("sdk/scenarios/early-declare.yaml")), 3),
        ("format: ring\ngame: {preset: horse, seats: 3}\nhands: 60".to_owned(), 3),
        (tournament("horse"), 3),
        (tournament("razz"), 3),
        (tournament("short-deck"), 3),
        (tournament("leduc"), 3),
        // At these blinds, the antes and bring-ins of the first level are rounded.
        (tournament("horse") + "\nlevels: [[4, 7], [55, 111], [333, 777], [1001, 2003], [5000, 9999]]", 3),
    ] {
        let (rules, hands) = turns_of_each_hand(&settings, seats);
        let mut steps = 0;
        for turns in &hands {
            for (index, sent) in turns.iter().enumerate() {
                let assert_leads_to = |line: &Line, real: &v1::Turn| {
                    let ruling =
                        judge_line(line).unwrap_or_else(|error| panic!("{settings}: {error}: {line:?}"));
                    let v1::Turn { id, table, random_seed, .. } = *real;
                    let tournament = real.tournament.clone();
                    // A line does not know which cards another seat has thrown unseen.
                    let judged = ruling.turn.unwrap();
                    let discards =
                        if real.seat == sent.seat { &judged.discards } else { &real.discards }.clone();
                    assert_eq!(
                        v1::Turn { id, table, random_seed, tournament, discards, ..judged },
                        *real,
                        "{settings}"
                    );
                };
                let line =
                    Line { rules: Some(rules.clone()), turn: Some(sent.clone()), ..Default::default() };
                assert_leads_to(&line, sent);

                let cards = (0..sent.seats.len()).map(|seat| cards_from(turns, index, seat)).collect();
                let (Some(answer), Some(cards)) = (answer_to(turns, index), cards) else { continue };
                let next = &turns[index + 1];
                // The cards that the answer itself moves to the board are not dealt to it.
                let board = match &answer {
                    Kind::Discard(cards) => without(&next.board, cards),
                    _ => next.board.clone(),
                };
                assert_leads_to(&Line { cards, board, actions: replies([answer]), ..line }, next);
                steps += 1;
            }
        }
        assert!(steps > 15, "{settings}: {steps}");
    }
}

#[test]
fn a_line_from_a_turn_goes_on_to_the_payoffs_of_the_real_hand() {
    for game in ["{preset: holdem, seats: 3}", "{preset: kkamkkami-2, seats: 3}"] {
        let room = Room::new();
        let bots = "'unruly --diary seen --play mixed' builtin:call builtin:call";
        let report = room.json(&format!("match {bots} --game '{game}' --hands 30 --seed 1 --no-duplicate"));
        let hands = room.hands(&report);
        let visit = room.only_diary("seen");
        let rules = visit.starts()[0].rules.as_ref().unwrap();
        // Before the first draw, what a seat holds and will draw is all that it is dealt.
        let early_turns = visit.turns().into_iter().filter(|turn| rules.draws.is_empty() || turn.round == 0);
        let early_turns = early_turns.collect_vec();
        assert!(early_turns.len() >= 30);
        for sent in early_turns {
            let hand = hands.iter().find(|hand| hand.hand == sent.hand).unwrap();
            let Situation { rules, cards, board, actions, .. } = situation(hand, rules);
            let is_forced = |event: &&v1::Event| matches!(event.kind(), EventKind::Ante | EventKind::Blind);
            let played = sent.history.len() - sent.history.iter().filter(is_forced).count();
            let actions = replies(actions[played..].iter().map(|action| action.kind.clone().unwrap()));
            let line = Line { rules, cards, board, actions, turn: Some(sent.clone()), ..Default::default() };
            assert_eq!(
                judge_line(&line).unwrap().payoffs,
                (0..3).map(|seat| hand.payoff(seat)).collect_vec()
            );
        }
    }
}

#[test]
fn after_a_draw_an_opponent_is_given_the_cards_that_it_holds() {
    let check = || Kind::CheckOrCall(v1::CheckOrCall {});
    let throw = |cards: &str| Kind::Discard(cards.to_owned());
    let declare = |side: v1::Declaration| Kind::Declare(side.into());
    let rules = Some(v1::Rules { game: "kkamkkami-1".to_owned(), ..Default::default() });
    let cards = vec![String::new(), "AsAdAcKs9dKd".to_owned()];
    let high = declare(v1::Declaration::High);
    let actions = replies([check(), check(), throw("????"), throw("9d"), check(), check(), high]);
    let ruling = judge_line(&Line { rules, cards, actions, ..Default::default() }).unwrap();

    let mut line = line_from(&turn_of::<()>(&ruling).unwrap());
    line.cards = vec!["2c3d4h5s7c".to_owned()];
    // The turn is that of seat 1, so its swing comes first, and fails for low.
    line.actions = replies([declare(v1::Declaration::Swing), declare(v1::Declaration::Low)]);
    assert_eq!(judge_line(&line).unwrap().payoffs, [100, -100]);
    line.cards = vec!["2c3d4h5s9d".to_owned()];
    assert_eq!(judge_line(&line).unwrap_err().to_string(), "cards[0]: 9d has been dealt already");
}

#[test]
fn a_turn_that_is_altered_is_refused() {
    let actions = replies([Kind::RaiseTo(300), Kind::CheckOrCall(v1::CheckOrCall {}), Kind::RaiseTo(400)]);
    let turn = turn_of::<()>(&judge_line(&Line { actions, ..Default::default() }).unwrap()).unwrap();
    let alterations: [fn(&mut v1::Turn); 9] = [
        |turn| turn.seat = 9,
        |turn| turn.seats.clear(),
        |turn| turn.seats[0].stack = i64::MAX,
        |turn| turn.pot += 1,
        |turn| turn.history[2].seat = u32::MAX,
        |turn| turn.history[2].amount = i64::MIN,
        |turn| turn.history[2].kind = EventKind::Draw.into(),
        |turn| turn.hole = "AsKdQh".to_owned(),
        |turn| turn.big_blind = -1,
    ];
    for alter in alterations {
        let mut line = line_from(&turn);
        alter(line.turn.as_mut().unwrap());
        assert!(judge_line(&line).is_err(), "{line:?}");
    }
}

#[test]
fn a_mix_is_picked_by_its_odds_and_the_seed() {
    let turn = turn_of::<()>(&judge(&Situation::default()).unwrap()).unwrap();
    let mix = turn.mix([(turn.fold(), 0.2), (turn.raise_to(200), 0.5), (turn.raise_to(300), 0.3)]);
    let to_call = |seed| {
        let line = Line { actions: vec![reply(mix.clone())], seed, ..Default::default() };
        turn_of::<()>(&judge_line(&line).unwrap()).map(|next| next.to_call())
    };
    let picks = (0..2000).map(to_call).collect_vec();
    assert_eq!(picks, (0..2000).map(to_call).collect_vec());
    for (pick, expected) in [(None, 400), (Some(100), 1000), (Some(200), 600)] {
        assert!(picks.iter().filter(|&&picked| picked == pick).count().abs_diff(expected) < 80, "{pick:?}");
    }

    for (mix, cause) in [
        (turn.mix([(turn.fold(), 0.5)]), "actions[0]: the probabilities sum to 0.5"),
        (turn.mix([(turn.fold(), 0.999), (turn.raise_to(1), 0.001)]), "one choice is illegal"),
    ] {
        let error = judge_line(&Line { actions: vec![reply(mix)], ..Default::default() }).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn each_question_has_random_numbers_of_its_own() {
    let cards = |first: &str, second: &str| vec![first.to_owned(), second.to_owned()];
    let lines = [
        Line::default(),
        Line { seed: 1, ..Default::default() },
        Line { stacks: vec![900, 900], ..Default::default() },
        Line { cards: cards("", "AsKd"), ..Default::default() },
        Line { cards: cards("", "AsKh"), ..Default::default() },
        Line { cards: cards("2c2d", "AsKd"), ..Default::default() },
        Line { board: "2c3c4c".to_owned(), ..Default::default() },
        Line { actions: replies([Kind::RaiseTo(200)]), ..Default::default() },
        Line { actions: replies([Kind::RaiseTo(201)]), ..Default::default() },
    ];
    let seeds = || lines.iter().map(|line| judge_line(line).unwrap().turn.unwrap().random_seed);
    assert!(seeds().all_unique() && seeds().eq(seeds()));
}
