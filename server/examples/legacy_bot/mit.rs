//! Plays by MIT's protocol, and checks each packet against its own copy of the rules.

use crate::LegacyBot;

const STACK: i64 = 400;

/// An `MitHand` is a hand under MIT's rules. Position 0 has the button.
#[derive(Default)]
struct MitHand {
    position: usize,
    cards: String,
    bets: [i64; 2],
    stacks: [i64; 2],
    street: usize,
    board_cards: usize,
    actions: usize,
    actor: usize,
    is_over: bool,
    /// Whether the hand has come to a showdown, and the opponent's cards have not been sent yet.
    awaits_shown_cards: bool,
}

impl MitHand {
    fn to_call(&self) -> i64 {
        self.bets[1 - self.actor] - self.bets[self.actor]
    }

    /// Returns the smallest and the largest raise, if one is allowed.
    fn raises(&self) -> Option<[i64; 2]> {
        let bet = self.bets[self.actor];
        let to_call = self.to_call();
        let most = bet + self.stacks[self.actor].min(self.stacks[1 - self.actor] + to_call);
        (most > bet + to_call).then(|| [most.min(bet + to_call + to_call.max(2)), most])
    }

    fn act(&mut self, letter: &str, amount: &str) {
        assert!(!self.is_over && self.board_cards == [0, 3, 4, 5][self.street], "{letter} is out of order");
        let chips = match (letter, self.to_call(), self.raises(), amount.parse::<i64>()) {
            ("F", 1.., ..) => return self.is_over = true,
            ("K", 0, ..) => 0,
            ("C", to_call @ 1.., ..) => to_call,
            ("R", _, Some([least, most]), Ok(to)) if (least..=most).contains(&to) => {
                to - self.bets[self.actor]
            }
            _ => panic!("{letter}{amount} is illegal"),
        };
        self.bets[self.actor] += chips;
        self.stacks[self.actor] -= chips;
        self.actor = 1 - self.actor;
        self.actions += 1;
        match (letter == "R" || self.actions == 1, self.street) {
            (true, _) => {}
            (_, 3) => {
                self.is_over = true;
                self.awaits_shown_cards = true;
            }
            _ => {
                self.street += 1;
                self.bets = [0; 2];
                self.actions = 0;
                self.actor = 1;
            }
        }
    }

    /// Returns the legal actions, each as often as it should be likely.
    fn legal(&self) -> Vec<String> {
        let passive: &[&str] = if self.to_call() == 0 { &["K"; 4] } else { &["C", "C", "C", "F"] };
        let raises = self.raises().into_iter().flatten().map(|to| format!("R{to}"));
        passive.iter().map(|&action| action.to_owned()).chain(raises).collect()
    }
}

pub fn play(mut bot: LegacyBot) {
    let mut hand = MitHand::default();
    for packet in bot.lines() {
        if packet == "Q" {
            return bot.log_hand("Q");
        }
        assert!(packet.starts_with('T'), "{packet}");
        let mut has_ended = false;
        for clause in packet.split(' ') {
            assert!(!has_ended, "{packet}");
            match clause.split_at(1) {
                ("T", seconds) => assert!(seconds.parse::<f64>().unwrap() > 0.0),
                ("P", position) => {
                    let position = position.parse().unwrap();
                    hand = MitHand {
                        position,
                        bets: [1, 2],
                        stacks: [STACK - 1, STACK - 2],
                        ..MitHand::default()
                    };
                }
                ("H", cards) => hand.cards = cards.replace(',', ""),
                ("B", cards) => hand.board_cards = cards.split(',').count(),
                ("O", _) => assert!(std::mem::take(&mut hand.awaits_shown_cards)),
                ("D", chips) => {
                    assert!(hand.is_over && !hand.awaits_shown_cards, "{packet}");
                    bot.log_hand(&format!("{} {} {chips}", hand.position, hand.cards));
                    has_ended = true;
                }
                // It must have been asked for each action of its own.
                (letter, amount) => {
                    assert_eq!(
                        hand.actor == hand.position,
                        packet.split(' ').nth(1).is_some_and(|own| std::ptr::eq(own, clause))
                    );
                    hand.act(letter, amount);
                }
            }
        }
        assert!(has_ended || (hand.actor == hand.position && !hand.is_over), "{packet} is for nobody");
        let spot = format!("{}{:?}", hand.cards, (hand.street, hand.bets));
        let reply = if has_ended { "K".to_owned() } else { bot.decide(&spot, &hand.legal()) };
        bot.send(&format!("{reply}\n"));
    }
    panic!("the connection closed without a Q");
}
