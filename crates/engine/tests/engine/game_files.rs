//! Reading and writing game files, and mixes of games.

use felt_arena_engine::*;

use crate::table::*;

fn read(text: &str) -> Result<Description, String> {
    Description::read(text, "mine", "mine.yaml").map_err(|error| error.0)
}

#[test]
fn every_preset_reads_back_from_its_file_and_from_what_it_prints() {
    for preset in Preset::all() {
        assert_eq!(&Description::read(preset.text, preset.name, "").unwrap(), preset.description());
        assert_eq!(preset.game().to_string().parse::<Game>().unwrap(), preset.game(), "{}", preset.name);
    }
}

#[test]
fn a_game_belongs_to_a_family_only_if_it_has_all_its_rules() {
    let holdem = Preset::named("holdem").unwrap().text;
    let family = |text: String| read(&text).unwrap().games[0].game.family().name;
    assert_eq!(family(holdem.replace("no-limit", "half-pot")), "holdem");
    for changed in [
        format!("{holdem}deck: {{ranks: 3-A}}"),
        holdem.replace("board: 3", "board: 2"),
        holdem.replace(": high", ": ace-to-five"),
    ] {
        assert_eq!(family(changed), Family::none().name);
    }
}

#[test]
fn a_file_may_be_spelled_in_several_ways() {
    let plain = read(
        "deck: {ranks: 9TJQKA, suits: hs}\nstack: 20000\nsteps: [deal: 5, turn_up: 1, bet]\nshowdown: high",
    );
    let other = "Deck: {Ranks: [9, 10, j-a], Suits: S H}\r\nstack: 20,000\r\nsteps:\r\n- Deal: {down: 5}\r\n- turn up: 1\r\n- BET:\r\nshowdown: {ranking: High}";
    assert!(plain.is_ok());
    assert_eq!(read(other), plain);
}

#[test]
fn a_game_that_cannot_be_played_is_refused_at_its_line() {
    const FILE: &str = "deck: {ranks: 2-A}\nmax_seats: 2\nsteps:\n  - deal: 5\n  - bet\nshowdown: high\n";
    for (from, to, line, words) in [
        (
            "seats: 2",
            "seats: 11",
            2,
            "11 players may need 55 cards, and the deck has 52; set `max_seats` to 10",
        ),
        ("2-A", "KA", 4, "2 players may need 10 cards, and the deck has 8"),
        ("2-A", "2-AK", 1, "the rank `K` is there twice"),
        ("2-A", "1-9", 1, "`1` is not a rank"),
        ("2-A}", "2-A, suits: ss}", 1, "the suit `s` is there twice"),
        ("2-A}", "KA, spare_ranks: 1}", 4, "2 players need 3 ranks"),
        ("deal: 5", "deal: 4", 6, "this ranking needs 5 cards, and a player has 4"),
        ("deal: 5", "deal: 8", 4, "a whole number from 1 to 7"),
        ("deal: 5", "deal: {down: 5, up: 3}", 4, "would hold 8 cards"),
        ("deal: 5", "deal: {down: 5, board: 3}", 4, "make two steps"),
        ("deal: 5", "deal: {down: 1, if_short: share}", 4, "whose only card is shared"),
        ("deal: 5", "deal: {board: 5}", 3, "the players get no cards"),
        ("- bet", "- bett", 5, "unknown step `bett`; did you mean `bet`?"),
        ("- bet", "- draw: 1", 3, "no betting round"),
        ("- bet", "- draw: 6", 5, "a player has 5 face down"),
        ("- bet", "- discard: 5", 5, "leaves a player no card"),
        ("- bet", "- bet\n  - discard: {cards: 4, to: board}", 6, "the board gets 8 cards"),
        ("- bet", "- bet: {opener: low-card}", 5, "there are none by then"),
        ("- bet", "- bet: {cap: 2}", 5, "this game is no-limit"),
        ("- bet", "- bet\n  - declare", 6, "split two ways"),
        ("- bet", "- bet:\n    cap: 2", 5, "this step has 2 keys"),
        ("  - bet\n", &"  - bet\n".repeat(24), 28, "25 steps, and the limit is 24"),
        (": high", ": {ranking: high, hole_cards: 2}", 6, "needs 3 cards of the board"),
        (": high", ": {ranking: high, order: [pair, two-pair]}", 6, "list the best category first"),
        (": high", ": {ranking: high, hand_size: 3, order: [two-pair]}", 6, "takes 4 cards"),
        (": high", ": {ranking: badugi, qualifier: pair}", 6, "the highest rank that a low may hold"),
        (": high", ": {high: high}", 6, "`low` is missing"),
        ("showdown: high", "", 1, "`showdown` is missing"),
        ("max_seats: 2", "bring_in: 5", 2, "does not open this game"),
        ("max_seats: 2", "small_bet: 5", 2, "raise `small_bet`"),
        ("max_seats: 2", "seats: 2", 2, "unknown key `seats`"),
        ("max_seats: 2", "mix: [razz, stud]", 1, "each game of a mix has its own `deck`"),
        (FILE, "mix:\n- razz\n- horse", 3, "is a mix itself"),
        (FILE, "mix:\n- razz\n- studd", 3, "did you mean `stud`?"),
    ] {
        let error = read(&FILE.replace(from, to)).unwrap_err();
        assert!(error.starts_with(&format!("mine.yaml:{line}: ")) && error.contains(words), "{to}: {error}");
    }
}

#[test]
fn the_deck_of_kuhn_grows_with_the_table() {
    let deck = |seats| preset("kuhn").deck().cards(seats).iter().collect::<Cards>().to_string();
    assert_eq!([deck(2), deck(3)], ["QsKsAs", "JsQsKsAs"]);
}

#[test]
fn leduc_has_a_bet_and_a_raise_of_two_and_then_of_four() {
    let leduc = Preset::named("leduc").unwrap();
    let (game, setup) = leduc.description().deal(0, Setup::new(&leduc.stakes, [100; 2]));
    let table = Table::set_up(game, setup).dealt("Qs As Qh").play("bet 2, raise 4");
    assert_eq!(table.turn(), (0, Legal::Bet { to_call: 2, raise: Err(NoRaise::Capped(2)) }));
    assert_eq!(table.play("call, bet 4, raise 8, call").payoffs(), [13, -13]);
}

#[test]
fn in_short_deck_the_button_posts_and_acts_last() {
    let short_deck = Preset::named("short-deck").unwrap();
    for seats in [2, 6] {
        let (game, setup) =
            short_deck.description().deal(0, Setup::new(&short_deck.stakes, vec![1000; seats]));
        assert!(!setup.has_blinds());
        let dealer = Dealer::new(game, setup, Seed::new("42").deck(1)).unwrap();
        assert_eq!((dealer.seat(), dealer.owed(), dealer.hand().pot()), (0, 100, 100 * (seats as Chips + 1)));
    }
}

#[test]
fn a_mix_plays_each_game_for_an_orbit_at_the_tables_bets() {
    let horse = Preset::named("horse").unwrap().description();
    let games = (1..=16).map(|hand| horse.game_of_hand(hand, 3)).collect::<Vec<_>>();
    assert_eq!(games, [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 0]);
    for (index, ante, posted) in [(1, 0, [250, 500, 0]), (2, 100, [150; 3])] {
        let (_, setup) = horse.deal(index, Setup::new(&blinds(250, 500), [9000; 3]));
        assert_eq!((setup.min_bet, setup.big_bet), (500, 1000));
        assert!(setup.seats.iter().map(|seat| (seat.ante, seat.blind)).eq(posted.map(|blind| (ante, blind))));
    }
}

#[test]
fn without_blinds_no_seat_is_named_for_one() {
    let names = |seats| (0..seats).map(|seat| seat_name(seat, seats, false)).collect::<Vec<_>>().join(" ");
    assert_eq!([names(2), names(3), names(6)], ["UTG BTN", "UTG CO BTN", "UTG UTG+1 LJ HJ CO BTN"]);
    assert!(names(23).ends_with("UTG+18 LJ HJ CO BTN"));
}
