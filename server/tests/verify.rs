//! `arena verify`, through the real program.

use std::{fs, path::Path, process::Command};

const HOLDEM: &str = "variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [100, 100, 30]
";
const DEAL: &str = "d dh p1 AsAh, d dh p2 KsKh, d dh p3 QsQh";
const BLIND_DEAL: &str = "d dh p1 ????, d dh p2 ????, d dh p3 ????";
/// p2 calls p3's all-in, for a pot of 61.
const ALL_IN: &str = "p3 cbr 30, p1 f, p2 cc";
const BOARD: &str = "d db 2c7d9c, d db 3d, d db Jc";

const HILO: &str = "variant = 'custom'
_game = 'badugi-hilo'
_betting = 'half-pot'
_draws = [2]
antes = [4, 4, 4]
blinds_or_straddles = [0, 0, 0]
min_bet = 4
starting_stacks = [50, 50, 50]
";
/// Up to the draw, with p3 out.
const HILO_START: &str = "d dh p1 2c3d5h7s, d dh p2 9cTdQhKs, d dh p3 4c4d4h4s, p1 cbr 4, p2 cc, p3 f";

fn hand(fields: &str, actions: &[&str], more: &str) -> String {
    format!("{fields}actions = ['{}']\n{more}\n", actions.join(", ").replace(", ", "', '"))
}

fn walk() -> String {
    hand(HOLDEM, &[DEAL, "p3 f, p1 f"], "finishing_stacks = [99, 101, 30]")
}

/// The exit code, standard output and standard error. Standard input is the folder's `input`, if it has one.
fn run(dir: &Path, args: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    if let Ok(input) = fs::File::open(dir.join("input")) {
        command.stdin(input);
    }
    let output = command.current_dir(dir).arg("verify").args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn verify(name: &str, text: impl AsRef<[u8]>) -> String {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join(name), text).unwrap();
    let (code, out, errors) = run(dir.path(), &[if name == "input" { "-" } else { name }]);
    assert_eq!((code, errors.as_str()), (i32::from(!out.ends_with(" 0 failed\n")), ""), "{out}");
    out
}

#[track_caller]
fn passes(text: String) {
    assert_eq!(verify("a.phh", text), "1 hands, 0 failed\n");
}

#[track_caller]
fn fails(text: String, reason: &str) {
    let out = verify("a.phh", text);
    let lines: Vec<_> = out.lines().collect();
    assert!(matches!(lines[..], [line, "1 hands, 1 failed"] if line.contains(reason)), "{out}");
}

#[test]
fn a_failure_names_file_line_hand_action_and_rule() {
    let cents = HOLDEM.replace("1, 2, 0", "0.05, 0.10, 0").replace("bet = 2", "bet = 0.1");
    let text = format!("[1]\n{}[2]\n{}", walk(), hand(&cents, &[DEAL, "p3 cbr 0.19, p1 f"], ""));
    assert_eq!(
        verify("day.phhs", text),
        "day.phhs:15: hand 2, action 4 of 5 `p3 cbr 0.19`: a raise to 0.19 is below the minimum of 0.20\n\
         2 hands, 1 failed\n"
    );
}

#[test]
fn illegal_actions_are_explained() {
    for (actions, reason) in [
        ("p1 cc", "p1 acts out of turn: it is p3's turn, with 2 to call"),
        ("p3 cbr 31", "more than p3's stack: all-in is 30"),
        ("p3 cbr -4", "a raise to -4 is below the minimum of 4"),
        ("p3 f, p3 cc", "p3 has folded"),
        ("p3 sd", "p3 cannot draw now"),
        ("p3 sm QsQh", "may not show or muck before the betting is over"),
        ("p3 sm", "may not show or muck before the betting is over"),
        ("p3 cc, p1 cc, d db 2c3c4c", "it is p2's turn to bet or check"),
        ("p3 cc, p1 cc, p2 cc, p2 cc", "the flop is still to be dealt"),
        ("p3 cc, p1 cc, p2 cc, d db 2c3c4c5c", "the board is dealt 4 cards, and is due 3"),
        ("p3 cc, p1 cc, p2 cc, d db 2c3cAs", "As has been dealt already"),
        ("p3 f, p1 f, d db 2c3c4c", "the hand is over"),
        ("p3 cbr 20, p1 cc, p2 cc, d db 2c3c4c, p1 cbr 8, p2 cc, p3 cbr 10, p1 cbr 40", "does not reopen"),
        ("p3 cbr 30, p1 f, p2 cc, p1 sm AsAh", "p1 has folded"),
        ("p3 cbr 30, p1 f, p2 cc, p2 sm KsKd", "p2 shows Kd, which is not in the hand KsKh"),
        ("p3 cbr 30, p1 f, p2 cc, p2 sm Ks", "p2 shows 1 card, and holds 2"),
        ("p3 cbr 30, p1 f, p2 cc, p2 sm, p2 sm -", "p2 has mucked already"),
        ("d dh p1 2c", "no cards are due to p1"),
        ("p4 f", "`p4` is not a player"),
        ("p3 cbr lots", "an amount is a plain number"),
        ("p3 cc 2", "a player's actions are like"),
        ("d db 10c", "cannot read `10c`"),
    ] {
        fails(hand(HOLDEM, &[DEAL, actions], ""), reason);
    }
}

#[test]
fn betting_structures_come_from_the_fields() {
    let pot_limit = format!("{HOLDEM}_betting = 'pot-limit'\n");
    passes(hand(&pot_limit, &[DEAL, "p3 cbr 7"], ""));
    fails(hand(&pot_limit, &[DEAL, "p3 cbr 8"], ""), "above the pot-limit maximum of 7");

    let limit = HOLDEM.replace("NT", "FT").replace("min_bet", "big_bet = 4\nsmall_bet");
    let raises = [DEAL, "p3 cbr 4, p1 cbr 6, p2 cbr 8, p3 cbr 10"];
    passes(hand(&limit, &raises, ""));
    fails(hand(&limit, &raises, "_bet_cap = 4"), "capped at 4 bets");
}

#[test]
fn the_oddities_of_real_logs_are_forgiven_and_no_more() {
    let kings_win = "finishing_stacks = [99, 131, 0]";
    passes(hand(HOLDEM, &[DEAL, "p3 cbr 30, p1 f, p2 cbr 100", BOARD], kings_win));
    fails(hand(HOLDEM, &[DEAL, "p3 cbr 30, p1 f, p2 cbr 101"], ""), "more than p2's stack");
    fails(hand(HOLDEM, &[DEAL, "p3 cbr 30, p1 f, p2 cbr 30"], ""), "no opponent could call");

    passes(hand(HOLDEM, &[DEAL, ALL_IN, "d db 2c7d9c, p2 cc, d db 3d, p2 cc, d db Jc, p2 cc"], kings_win));
    passes(hand(&HOLDEM.replace("30]", "2]"), &[DEAL, "p3 cc, p1 f, p2 cc", BOARD], ""));
    passes(hand(HOLDEM, &[DEAL, "p3 f, p1 f, p2 cc"], ""));
    fails(hand(HOLDEM, &[DEAL, ALL_IN, "p2 cc"], ""), "out of turn");
    fails(hand(HOLDEM, &[DEAL, ALL_IN, "d db 2c7d, p2 cc"], ""), "out of turn");
    fails(hand(HOLDEM, &[DEAL, ALL_IN, "d db 2c7d9c, p2 cc, p2 cc"], ""), "action 9 of 9");
    fails(hand(HOLDEM, &[DEAL, ALL_IN, "d db 2c7d9c, p2 cbr 2"], ""), "out of turn");
    fails(hand(HOLDEM, &[DEAL, ALL_IN, "d db 2c7d9c, p3 cc"], ""), "p3 is all-in");

    passes(hand(HOLDEM, &[DEAL, "p3 f, p1 cc, p2 f"], "finishing_stacks = [102, 98, 30]"));
}

#[test]
fn mucked_and_unknown_cards_lose_to_shown_ones() {
    let p3_wins = "finishing_stacks = [99, 70, 61]";
    passes(hand(HOLDEM, &[DEAL, ALL_IN, BOARD, "p3 sm -, p2 sm"], p3_wins));
    passes(hand(HOLDEM, &[DEAL, ALL_IN, BOARD, "p2 sm, p3 sm"], p3_wins));
    passes(hand(HOLDEM, &[BLIND_DEAL, ALL_IN, "p3 sm 4h5s # tabled early, # a remark", BOARD], p3_wins));
    passes(hand(HOLDEM, &[BLIND_DEAL, ALL_IN, BOARD, "p2 sm As??, p3 sm 4h5s"], p3_wins));
    passes(hand(HOLDEM, &[BLIND_DEAL, ALL_IN, BOARD], ""));
    fails(hand(HOLDEM, &[BLIND_DEAL, ALL_IN, BOARD], p3_wins), "the cards that decide a pot are unknown");
    fails(hand(HOLDEM, &[BLIND_DEAL, ALL_IN, BOARD, "p3 sm Jc5s"], ""), "Jc, which is already elsewhere");
    fails(hand(HOLDEM, &[BLIND_DEAL, ALL_IN, "p3 sm Jc5s", BOARD], ""), "Jc has been dealt already");
}

#[test]
fn finishing_stacks_must_match() {
    fails(walk().replace("99, 101", "100, 100"), "p1 ends with 99, not 100; p2 ends with 101, not 100");
    fails(walk().replace(", 'p1 f'", ""), "the hand is not over: it is p1's turn, with 1 to call");
    fails(walk().replace("101", "inf"), "p2 ends with 101, not inf");
    passes(walk().replace("100, 30", "inf, 30").replace("101", "inf"));
}

#[test]
fn an_unfinished_hand_has_the_stacks_after_its_last_action() {
    let stacks = |stacks: &str| format!("finishing_stacks = [{stacks}]");
    passes(hand(HOLDEM, &[DEAL], &stacks("99, 98, 30")));
    passes(hand(HOLDEM, &[DEAL, "p3 cbr 6, p1 f"], &stacks("99, 98, 24")));
    fails(hand(HOLDEM, &[DEAL, "p3 cbr 6, p1 f"], &stacks("99, 98, 30")), "last action p3 has 24, not 30");
    // A bet that nobody can call is returned when its round ends.
    passes(hand(HOLDEM, &[DEAL, "p3 cc, p1 cbr 100, p2 f, p3 cc"], &stacks("70, 98, 0")));

    let unpaid = stacks("99, 70, 0");
    passes(hand(HOLDEM, &[DEAL, ALL_IN, "p2 sm -, p3 sm -, d db 2c7d9c"], &unpaid));
    passes(hand(HOLDEM, &[BLIND_DEAL, ALL_IN, BOARD], &unpaid));
    passes(hand(HOLDEM, &[DEAL, ALL_IN, BOARD, "p2 sm -"], &unpaid));
    for showdown in ["p2 sm -, p3 sm -", "p3 sm"] {
        fails(hand(HOLDEM, &[DEAL, ALL_IN, BOARD, showdown], &unpaid), "p2 ends with 131, not 70");
    }
}

#[test]
fn stacks_that_are_short_by_a_rake_say_so_and_pass_with_the_flag() {
    let dir = tempfile::tempdir().unwrap();
    for (stacks, rake) in [
        ("99, 128, 0", Some("3")),
        ("99, 130.95, 0", Some("0.05")),
        ("99, 116, 0", Some("15")),
        ("99, 115, 0", None),
        ("98, 131, 0", None),
        ("98, 128, 0", None),
        ("99, 127, 1", None),
        ("99, 132, 0", None),
    ] {
        let text = hand(HOLDEM, &[DEAL, ALL_IN, BOARD], &format!("finishing_stacks = [{stacks}]"));
        fs::write(dir.path().join("a.phh"), text).unwrap();
        let (code, out, _) = run(dir.path(), &["a.phh"]);
        assert_eq!((code, out.contains("--allow-rake")), (1, rake.is_some()), "{out}");
        assert!(
            rake.is_none_or(|rake| out.contains(&format!("The missing {rake} may be the rake"))),
            "{out}"
        );
        assert_eq!(run(dir.path(), &["a.phh", "--allow-rake"]).0, i32::from(rake.is_none()), "{stacks}");
    }
}

#[test]
fn winnings_may_be_short_but_never_too_much() {
    let showdown = |deal, winnings| hand(HOLDEM, &[deal, ALL_IN, BOARD], &format!("winnings = [{winnings}]"));
    for winnings in ["0, 61, 0", "0, 57.95, 0", "0, 0, 0"] {
        passes(showdown(DEAL, winnings));
    }
    passes(showdown(BLIND_DEAL, "0, 0, 61"));
    let tie = "d dh p1 AsAh, d dh p2 KsKh, d dh p3 KcKd";
    for winnings in ["0, 31, 30", "0, 30, 31", "0, 30.5, 30.5"] {
        passes(showdown(tie, winnings));
    }
    for (deal, winnings, reason) in [
        (DEAL, "0, 0, 61", "`winnings`: p3 is given 61, but loses the showdown"),
        (DEAL, "0.01, 60, 0", "p1 is given 0.01, but has folded"),
        (DEAL, "0, 61.01, 0", "p2 is given 61.01, but the pot is only 61"),
        (DEAL, "-1, 31, -30", "not its net result"),
        (DEAL, "0, 61", "the list has 2"),
        (tie, "0, 61, 0", "p2 is given 61, but wins only 31 of the pot of 61"),
        (tie, "0, 31, 31", "together they are more than the pot of 61"),
        (BLIND_DEAL, "61, 0, 0", "p1 is given 61, but has folded"),
        (BLIND_DEAL, "0, 40, 40", "together they are more than the pot of 61"),
    ] {
        fails(showdown(deal, winnings), reason);
    }
    fails(showdown(DEAL, "0, 61, 0").replace("winnings", "winning"), "did you mean `winnings`?");
    passes(hand(HOLDEM, &[DEAL, "p3 cc"], "winnings = [0, 0, 0]"));
    fails(hand(HOLDEM, &[DEAL, "p3 cc"], "winnings = [0, 0, 5]"), "p3 is given 5, but the hand is not over");
}

#[test]
fn winnings_may_include_an_uncalled_bet() {
    // The pot is 5, and 28 of the raise is returned.
    let steal = |won| hand(HOLDEM, &[DEAL, "p3 cbr 30, p1 f, p2 f"], &format!("winnings = [0, 0, {won}]"));
    for won in ["5", "33", "32.75"] {
        passes(steal(won));
    }
    for won in ["6", "20", "34"] {
        fails(steal(won), "the pot is only 5");
    }
}

#[test]
fn the_chip_is_the_finest_decimal_written() {
    let tie = |stacks| {
        let actions = ["d dh p1 AsAh, d dh p2 KsKh, d dh p3 KcKd", ALL_IN, BOARD];
        hand(HOLDEM, &actions, &format!("finishing_stacks = [{stacks}]"))
    };
    passes(tie("99, 101, 30"));
    passes(tie("99, 100.5, 30.5"));
    passes(tie("0x63, 1_005e-1, +3.05E1"));
    fails(tie("99.0, 101, 30"), "p2 ends with 100.5, not 101.0");
    // A float could not tell these apart.
    let deep = walk().replace("[100,", "[999999999999.999,");
    passes(deep.replace("[99,", "[999999999998.999,"));
    fails(deep.replace("[99,", "[999999999998.9990001,"), "at most 10^15 times");
}

#[test]
fn draws_and_declarations_are_checked() {
    let played = [HILO_START, "p1 sd 7s, p2 sd 9c, d dh p1 6s, d dh p2 Jc, p1 cc, p2 cc"];
    let ending = |sides, stacks| format!("_declarations = [{sides}]\nfinishing_stacks = [{stacks}]");
    passes(hand(HILO, &played, &ending("'low', 'high', ''", "52, 52, 46")));
    passes(hand(HILO, &played, &ending("'swing', 'high', ''", "42, 62, 46")));
    passes(hand(HILO, &played, ""));
    fails(hand(HILO, &played, "finishing_stacks = [52, 52, 46]"), "p1, p2 must declare");
    fails(hand(HILO, &played, &ending("'low', '', ''", "52, 52, 46")), "and p2 must declare");
    fails(hand(HILO, &played, &ending("'low', 'high', 'low'", "52, 52, 46")), "p3 has folded");
    fails(hand(HILO, &played, &ending("'lo', 'high', ''", "52, 52, 46")), "did you mean `low`?");
    fails(hand(HOLDEM, &[DEAL], "_declarations = ['low', '', '']"), "nobody declares in holdem");

    for (actions, reason) in [
        ("p1 sd 2c3d5h", "this draw allows at most 2"),
        ("p1 sd 2c2c", "p1 discards 2c twice"),
        ("p1 sd Ks", "not in the hand 2c3d5h7s"),
        ("p1 cc", "p1 must draw or stand pat"),
        ("p2 sd", "it is p1's turn to draw"),
        ("p1 sd 7s, d dh p1 6s", "it is p2's turn to draw"),
        ("p1 sd 7s, p2 sd 9c, d dh p2 6s", "p1 is still to be dealt 1 card"),
        ("p1 sd 7s, p2 sd 9c, d dh p1 6s8s", "p1 is dealt 2 cards, and is due 1"),
        ("p1 sd 7s, p2 sd 9c, d dh p1 7s", "comes back to the player who threw it"),
        ("p1 sd 7s, p2 sd 9c, d dh p1 9c", "9c has been dealt already"),
        ("d db 6s", "badugi-hilo has no board"),
    ] {
        fails(hand(HILO, &[HILO_START, actions], ""), reason);
    }
}

#[test]
fn wrong_fields_are_named() {
    for (from, to, reason) in [
        ("'NT'", "'F7S'", "`bring_in` is missing"),
        ("'NT'", "'nt'", "did you mean `NT`?"),
        ("'NT'", "'custom'", "`_game` is missing"),
        ("'NT'", "'FT'", "`small_bet` is missing"),
        ("'NT'", "'NT'\n_game = 'badugi'", "NT is holdem"),
        ("'NT'", "'N2L1D'\n_draws = [6]", "1 to 5 cards, not 6"),
        ("'NT'", "'NT'\n_quads_scoop = true", "a rule of kkamkkami"),
        ("'NT'", "'NT'\nplayers = ['a']", "`players`: the list has 1"),
        ("[0, 0, 0]", "[0, 0]", "a.phh:2: hand 1: `antes`: the list has 2"),
        ("[0, 0, 0]", "[0, -1, 0]", "cannot be negative"),
        ("bet = 2", "bet = '2'", "`min_bet`: expected a number"),
        ("bet = 2", "bet = nan", "plain number"),
        ("bet = 2", "bet = 0", "must be above 0"),
        ("bet = 2", "bet = 0.30000000000000004", "at most 15 decimal places"),
        ("bet = 2", "bet 2", "a.phh:4: hand 1: this is not valid TOML"),
        ("bet = 2", "bet =\u{a0}2", "at a no-break space"),
        ("[100,", "[0,", "p1 has no chips"),
        ("finishing_stacks", "finishing_stack", "did you mean `finishing_stacks`?"),
        ("'p3 f'", r#""p3 \u001b[2J\n""#, r"`p3 \u{1b}[2J\n`"),
    ] {
        fails(walk().replace(from, to), reason);
    }
}

#[test]
fn the_usual_mistakes_of_typing_and_pasting_are_named() {
    for (from, to, reason) in [
        ("\n", "\r", "with Unix or Windows line ends"),
        ("variant", "```toml\nvariant", "remove the lines of backticks"),
        ("variant", "PokerStars Hand #1: Hold'em\nvariant", "a log in another format"),
        ("'NT'", "“NT”", "the quotes are curly"),
        ("'NT'", "NT", "the text has no quotes"),
        ("'NT'", "''", "`variant`: it is empty"),
        ("'NT'", "'ＮＴ'", "characters that are not ASCII"),
        ("variant =", "variant:", "with no colon"),
        ("[100,", "[2,000,", "a number has a comma in it"),
        ("bet = 2", "bet = 0,5", "a number has a comma in it"),
        ("bet = 2", "bet = '2'", "remove the quotes"),
        ("min_bet", "Min-bet", "`Min-bet` is not a field; did you mean `min_bet`?"),
    ] {
        fails(walk().replace(from, to), reason);
    }
}

#[test]
fn tables_are_found_among_strings_and_lists() {
    let traps = r#"_a = '''
[9]
x = "''''
_b = """\"""
[9]
""" # '''
_c = [
  [9]
  , [
    1
  ],
  ["]"] # [
]
_d = [
  [9]]
"#;
    let text =
        format!("# [0]\n[1]\n{traps}{0}[1._more]\nx = 1\n  [ 'b c' ] # two\n{0}{traps}[3]\n{0}", walk());
    for name in ["a.phhs", "a.phh", "input"] {
        assert_eq!(verify(name, &text), "3 hands, 0 failed\n");
    }
    assert_eq!(verify("input", format!("{}{traps}[_more]\nx = 1", walk())), "1 hands, 0 failed\n");
}

#[test]
fn a_malformed_hand_does_not_hide_the_others() {
    let huge = format!("_x = '{}'", "x".repeat(2 << 20));
    let deep = format!("_x = {}{}", "[".repeat(100_000), "]".repeat(100_000));
    let dotted = format!("{}x = 1", "x.".repeat(100_000));
    for (fault, reason) in [
        (&b"_x = [1,"[..], "not valid TOML"),
        (b"_x = 'open", "not valid TOML"),
        (b"_x = 'Jos\xe9'", "not UTF-8"),
        (huge.as_bytes(), "at most 1 MiB"),
        (deep.as_bytes(), "not valid TOML"),
        (dotted.as_bytes(), "not valid TOML"),
    ] {
        let head = format!("[1]\n{0}[2]\n{0}", walk());
        let tail = format!("\n\n[3]\n{0}[4]\n{0}", walk());
        let out = verify("a.phhs", [head.as_bytes(), fault, tail.as_bytes()].concat());
        assert!(out.contains("hand 2: ") && out.contains(reason), "{out}");
        assert!(out.ends_with("\n4 hands, 1 failed\n"), "{out}");
    }
    fails(String::new(), "holds no hand");
}

#[test]
fn a_long_file_is_reported_in_order_with_its_repeated_headings() {
    let headings = (1..=2000).map(|number| if number % 100 == 0 { number / 100 } else { number });
    let out =
        verify("a.phhs", headings.map(|heading| format!("[{heading}]\n{}", walk())).collect::<String>());
    assert!(out.ends_with("2000 hands, 20 failed\n"), "{out}");
    for (number, line) in (1..=20).zip(out.lines()) {
        let start =
            format!("a.phhs:{}: hand {number}: an earlier hand has the same heading", number * 800 - 7);
        assert!(line.starts_with(&start), "{line}");
    }
}

#[test]
fn files_read_as_editors_save_them() {
    let text = format!("\u{feff}[1]\n{0}[2]\n{0}", walk()).replace('\n', "\r\n");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, text.trim_end().as_bytes()] {
        assert_eq!(verify("a b.PHHS", bytes), "2 hands, 0 failed\n");
    }
}

#[test]
fn folders_are_searched_in_order_and_wrong_paths_exit_with_2() {
    let dir = tempfile::tempdir().unwrap();
    let root = dir.path();
    fs::create_dir_all(root.join("logs/a")).unwrap();
    fs::create_dir(root.join("none")).unwrap();
    for name in ["logs/c.phh", "logs/b.PHH", "logs/a/z.phh", "logs/notes.txt", "none/notes.txt"] {
        fs::write(root.join(name), "x = 1").unwrap();
    }
    std::os::unix::fs::symlink("..", root.join("logs/a/up")).unwrap();
    std::os::unix::fs::symlink("self", root.join("logs/self")).unwrap();
    std::os::unix::fs::symlink("gone", root.join("logs/d.phh")).unwrap();

    let (code, out, _) = run(root, &["logs"]);
    let files: Vec<_> = out.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(files, ["logs/a/z.phh", "logs/b.PHH", "logs/c.phh", "logs/d.phh", "4 hands, 4 failed"]);
    assert_eq!(code, 1);
    for (path, reason) in [("none", "none: this folder holds no .phh"), ("gone", "gone: cannot be read")] {
        let (code, out, errors) = run(root, &["logs", path]);
        assert_eq!((code, out.as_str()), (2, ""));
        assert!(errors.contains(reason), "{errors}");
    }
}

fn stud(actions: &str) -> String {
    let stakes =
        "antes = [1, 1, 1]\nbring_in = 2\nsmall_bet = 4\nbig_bet = 8\nstarting_stacks = [50, 50, 50]";
    format!("variant = 'F7S'\n{stakes}\nactions = ['{}']\n", actions.replace(", ", "', '"))
}

#[test]
fn the_bring_in_is_posted_or_completed_by_the_lowest_card() {
    let dealt = "d dh p1 ????9c, d dh p2 AsAh3d, d dh p3 KsKh3h";
    for legal in ["p2 pb, p3 cc, p1 cbr 4", "p2 cbr 4, p3 cbr 8"] {
        passes(stud(&format!("{dealt}, {legal}")));
    }
    for illegal in ["p3 pb", "p2 cc", "p2 f", "p3 cc"] {
        fails(stud(&format!("{dealt}, {illegal}")), "p2 must bring it in");
    }
    fails(stud(&format!("{dealt}, p2 pb, p3 pb")), "no bring-in is due");
    fails(stud(&format!("{dealt}, p2 pb, p3 cbr 6")), "it must be exactly 4");
}

#[test]
fn a_player_whose_up_card_is_unknown_may_be_the_one_to_open() {
    for unknown in ["??????", "2c2d??"] {
        let dealt = format!("d dh p1 {unknown}, d dh p2 AsAh3d, d dh p3 KsKh3h");
        for opener in ["p1", "p2"] {
            passes(stud(&format!("{dealt}, {opener} pb")));
        }
        fails(stud(&format!("{dealt}, p3 pb")), "p2 must bring it in");
    }
}
