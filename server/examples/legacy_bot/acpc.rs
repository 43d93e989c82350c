//! Plays by the ACPC's protocol, and checks each state against its own copy of the rules.

use std::collections::HashSet;

use crate::LegacyBot;

/// An `AcpcHand` is a hand under the ACPC's rules, where chips are counted over the whole hand.
struct AcpcHand<'a> {
    /// This is the text of the game file.
    game: &'a str,
    spent: Vec<i64>,
    folded: Vec<bool>,
    min_raise_to: i64,
    round: usize,
    /// The actions and the raises are counted in the current betting round.
    actions: usize,
    raises: i64,
    /// This many players must still act in the round.
    left_to_act: usize,
    actor: usize,
    is_over: bool,
}

/// Returns the numbers that follow a key in the game file.
fn numbers(game: &str, key: &str) -> Vec<i64> {
    let line = game.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default();
    line.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

impl<'a> AcpcHand<'a> {
    fn replay(game: &'a str, betting: &str) -> Self {
        let spent = numbers(game, "blind");
        let folded = vec![false; spent.len()];
        let min_raise_to = 2 * spent.iter().max().unwrap();
        let mut hand = Self {
            game,
            spent,
            folded,
            min_raise_to,
            round: 0,
            actions: 0,
            raises: 0,
            left_to_act: 0,
            actor: 0,
            is_over: false,
        };
        hand.open_round();
        let mut rest = betting;
        while let Some((letter, after)) = rest.split_at_checked(1) {
            rest = after.trim_start_matches(|digit: char| digit.is_ascii_digit());
            let round = hand.round;
            hand.act(letter, after[..after.len() - rest.len()].parse().ok());
            rest = rest.strip_prefix(&"/".repeat(hand.round - round)).expect("a slash for each new round");
        }
        hand
    }

    fn stack(&self) -> i64 {
        numbers(self.game, "stack").first().copied().unwrap_or(i32::MAX.into())
    }

    fn last_round(&self) -> usize {
        numbers(self.game, "numRounds")[0] as usize - 1
    }

    fn highest(&self) -> i64 {
        *self.spent.iter().max().unwrap()
    }

    fn seats_with_chips(&self) -> Vec<usize> {
        (0..self.spent.len()).filter(|&seat| !self.folded[seat] && self.spent[seat] < self.stack()).collect()
    }

    fn pass_turn(&mut self, first: usize) {
        let seats_with_chips = self.seats_with_chips();
        self.actor = *seats_with_chips.iter().find(|&&seat| seat >= first).unwrap_or(&seats_with_chips[0]);
    }

    fn open_round(&mut self) {
        self.actions = 0;
        self.raises = 0;
        self.left_to_act = self.seats_with_chips().len();
        self.pass_turn(numbers(self.game, "firstPlayer")[self.round] as usize - 1);
    }

    fn may_raise(&self) -> bool {
        let most = numbers(self.game, "maxRaises").get(self.round).copied().unwrap_or(255);
        self.raises < most && self.actions + self.spent.len() <= 64 && self.highest() < self.stack()
    }

    fn act(&mut self, letter: &str, amount: Option<i64>) {
        assert!(!self.is_over, "an action after the end");
        let highest = self.highest();
        let size = numbers(self.game, "raiseSize").get(self.round).copied();
        self.left_to_act -= 1;
        match (letter, amount, size) {
            ("f", None, _) if self.spent[self.actor] < highest => self.folded[self.actor] = true,
            ("c", None, _) => self.spent[self.actor] = highest,
            ("r", None, Some(size)) if self.may_raise() => {
                self.spent[self.actor] = self.stack().min(highest + size)
            }
            ("r", Some(to), None) if self.may_raise() => {
                assert!(
                    (self.min_raise_to.min(self.stack())..=self.stack()).contains(&to),
                    "a raise to {to}"
                );
                self.spent[self.actor] = to;
                self.min_raise_to = self.min_raise_to.max(2 * to - highest);
            }
            _ => panic!("{letter} is illegal"),
        }
        self.actions += 1;
        if letter == "r" {
            self.raises += 1;
            self.left_to_act = self.seats_with_chips().iter().filter(|&&seat| seat != self.actor).count();
        }
        if self.folded.iter().filter(|&&folded| !folded).count() == 1 {
            self.is_over = true;
        } else if self.left_to_act > 0 {
            self.pass_turn(self.actor + 1);
        } else if self.round == self.last_round() || self.seats_with_chips().len() < 2 {
            self.round = self.last_round();
            self.is_over = true;
        } else {
            self.round += 1;
            self.min_raise_to = self.highest() + numbers(self.game, "blind").iter().max().unwrap();
            self.open_round();
        }
    }

    /// Returns the legal actions, each as often as it should be likely.
    fn legal(&self) -> Vec<String> {
        let mut legal = vec!["c".to_owned(); 6];
        legal.extend((self.spent[self.actor] < self.highest()).then(|| "f".to_owned()));
        if self.may_raise() {
            let sizes = [self.min_raise_to, self.min_raise_to, 2 * self.min_raise_to + 1, self.stack()];
            let is_limit = !numbers(self.game, "raiseSize").is_empty();
            legal.extend(
                sizes.map(|to| if is_limit { "r".to_owned() } else { format!("r{}", to.min(self.stack())) }),
            );
        }
        legal
    }
}

/// Returns whether these are different cards of the dealer's deck, which has the highest ranks in the highest suits.
fn are_of_the_deck(game: &str, cards: &str) -> bool {
    let ranks = &b"AKQJT98765432"[..numbers(game, "numRanks")[0] as usize];
    let suits = &b"shdc"[..numbers(game, "numSuits")[0] as usize];
    let letters = cards.replace(['|', '/'], "");
    let mut seen = HashSet::new();
    let mut cards = letters.as_bytes().chunks(2);
    cards.all(|card| ranks.contains(&card[0]) && suits.contains(&card[1]) && seen.insert(card))
}

pub fn play(mut bot: LegacyBot, game: &str) {
    bot.send(&format!("{}\n", bot.args.greeting));
    let mut next_hand = 0;
    let mut expected_actions = 0;
    for line in bot.lines() {
        let state = line.strip_suffix('\r').expect("a line ends in CR LF");
        let ["MATCHSTATE", seat, number, betting, cards] = state.split(':').collect::<Vec<_>>()[..] else {
            panic!("{state} is not a state")
        };
        let seat: usize = seat.parse().unwrap();
        let hand = AcpcHand::replay(game, betting);
        if betting.is_empty() {
            next_hand += 1;
            expected_actions = 0;
        }
        assert_eq!(number.parse(), Ok(next_hand - 1));
        assert_eq!(betting.matches(['f', 'c', 'r']).count(), expected_actions);
        expected_actions += 1;

        let streets: Vec<&str> = cards.split('/').collect();
        let count = |cards: &str| cards.len() as i64 / 2;
        let board: Vec<i64> = streets[1..].iter().map(|street| count(street)).collect();
        assert_eq!(board, numbers(game, "numBoardCards")[1..=hand.round], "{state}");
        assert!(are_of_the_deck(game, cards), "{state}");
        let is_showdown = hand.is_over && hand.folded.iter().filter(|&&folded| !folded).count() > 1;
        let is_seen =
            (0..hand.spent.len()).map(|other| other == seat || (is_showdown && !hand.folded[other]));
        let holes = is_seen.map(|is_seen| if is_seen { numbers(game, "numHoleCards")[0] } else { 0 });
        assert!(streets[0].split('|').map(count).eq(holes), "{state}");

        if hand.is_over {
            bot.log_hand(&format!("{betting}:{cards}"));
        } else if hand.actor == seat {
            let reply = format!("{state}:{}\r\n", bot.decide(&format!("{betting}{cards}"), &hand.legal()));
            bot.send(&if bot.args.chatty { format!("# hm\n{reply}; well\r\n{reply}") } else { reply });
        }
    }
}
