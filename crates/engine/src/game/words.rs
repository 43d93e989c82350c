//! A game's rules in words, for people and for language models.

use felt_arena_text::counted;
use itertools::Itertools;

use super::{BetRules, BetSize, DeckRule, Destination, Game, Opener, Scoop, Showdown, Step};
use crate::{
    Rank, Ranking, Suit,
    ranking::{HighOrder, Order},
};

const FLOP_ROUNDS: [&str; 4] = ["pre-flop", "flop", "turn", "river"];
const ORDINALS: [&str; 7] = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh"];

fn cards(count: u8) -> String {
    counted(count.into(), "card")
}

impl Game {
    /// Returns what players call a betting round, such as "flop", "draw 1", "fifth street" or just "round 2".
    pub fn round_name(&self, round: u8) -> String {
        let each_later_round = |has: fn(&Step) -> bool| {
            self.rounds() > 1 && (1..self.rounds()).all(|round| self.steps_of_round(round).iter().any(has))
        };
        let begins_with_board = self.steps_of_round(0).iter().any(|step| matches!(step, Step::Board(_)));
        let steps_so_far = (0..=round).flat_map(|round| self.steps_of_round(round));
        let held = steps_so_far.fold(0, |held, step| held + step.cards_dealt() - step.cards_given_up());
        match round {
            _ if round >= self.rounds() => {}
            _ if self.rounds() <= 4
                && !begins_with_board
                && each_later_round(|step| matches!(step, Step::Board(_))) =>
            {
                let is_river = round > 1 && round + 1 == self.rounds();
                return FLOP_ROUNDS[if is_river { 3 } else { round.into() }].to_owned();
            }
            0 if each_later_round(|step| matches!(step, Step::Draw(_))) => return "pre-draw".to_owned(),
            _ if each_later_round(|step| matches!(step, Step::Draw(_))) => return format!("draw {round}"),
            _ if held > 0 && each_later_round(|step| step.cards_dealt() > 0) && self.cards_only_grow() => {
                return format!("{} street", ORDINALS[usize::from(held) - 1]);
            }
            _ => {}
        }
        format!("round {}", u32::from(round) + 1)
    }

    /// Returns whether no player gives up a card once the betting has begun.
    fn cards_only_grow(&self) -> bool {
        self.steps()[self.steps_of_round(0).len()..].iter().all(|step| step.cards_given_up() == 0)
    }

    /// Returns the deck, the steps and the showdown, in a few sentences.
    pub fn summary(&self) -> String {
        let steps = self.steps().iter().map(|step| step.in_words()).format("; ");
        format!("{} In order: {steps}. {}", self.deck().in_words(), self.showdown().in_words())
    }
}

impl DeckRule {
    /// Returns a sentence that says which cards the deck has.
    pub fn in_words(self) -> String {
        if self == Self::FULL {
            return "The deck has the usual 52 cards.".to_owned();
        }
        let ranks = match self.spare_ranks() {
            Some(spare) => format!("the highest ranks, {spare} more than there are players,"),
            None => format!("the ranks {}", self.ranks().map(Rank::symbol).format("")),
        };
        format!("The deck has {ranks} in the suits {}.", self.suits().map(Suit::symbol).format(""))
    }
}

impl Step {
    /// Returns a clause that says what happens in the step.
    pub fn in_words(self) -> String {
        match self {
            Self::Deal(count) => format!("each player gets {} face down", cards(count)),
            Self::DealUp { down: 0, up } => format!("each player gets {} face up", cards(up)),
            Self::DealUp { down, up } => {
                format!("each player gets {} face down and {up} face up", cards(down))
            }
            Self::DealOrShare => {
                "each player gets 1 card face down, or all share 1 if the deck is short".to_owned()
            }
            Self::Board(count) => format!("the board gets {}", cards(count)),
            Self::Bet => "betting".to_owned(),
            Self::BetWith(rules) => describe_betting(rules),
            Self::Draw(count) => format!("each player may replace up to {}", cards(count)),
            Self::Discard { cards: count, to: Destination::Muck } => {
                format!("each player throws {} unseen", cards(count))
            }
            Self::Discard { cards: count, to: Destination::View } => {
                format!("each player shows and throws {}", cards(count))
            }
            Self::Discard { cards: count, to: Destination::Board } => {
                format!("each player moves {} to the board", cards(count))
            }
            Self::TurnUp(count) => format!("each player turns {} up", cards(count)),
            Self::Declare => "all declare high, low or swing".to_owned(),
        }
    }
}

impl Showdown {
    /// Returns a sentence or two that say who wins.
    pub fn in_words(self) -> String {
        let mut rankings = self.rankings().map(describe_ranking);
        let first = rankings.next().unwrap_or_default();
        let Some(second) = rankings.next() else { return format!("The pot goes to {first}.") };
        let rest = match self {
            Self::Declared { scoop: None, .. } => ", among those who declared for each.",
            Self::Declared { scoop: Some(Scoop::Quads), .. } => {
                ", among those who declared for each. Four of a kind or better takes it all."
            }
            Self::Declared { scoop: Some(Scoop::Golf), .. } => {
                ", among those who declared for each. A-2-3-4 or J-Q-K-A in four suits takes it all."
            }
            _ => ".",
        };
        format!("The pot is split between {first} and {second}{rest}")
    }
}

fn describe_betting(BetRules { opener, size, cap }: BetRules) -> String {
    let size = match size {
        BetSize::Usual => String::new(),
        BetSize::Small => " at the small bet".to_owned(),
        BetSize::Big => " at the big bet".to_owned(),
        BetSize::BigOnOpenPair => " at the small bet, or the big bet if a pair is showing".to_owned(),
        BetSize::Times(times) => format!(" at {times} times the small bet"),
    };
    let opener = match opener {
        Opener::Usual => "",
        Opener::LeftOfButton => ", from the button's left",
        Opener::LowCard => ", opened by the lowest up-card",
        Opener::HighCard => ", opened by the highest up-card",
        Opener::HighHand => ", opened by the highest hand showing",
        Opener::LowHand => ", opened by the lowest hand showing",
    };
    let cap = cap.map(|cap| format!(", capped at {}", counted(cap.into(), "bet"))).unwrap_or_default();
    format!("betting{size}{opener}{cap}")
}

fn describe_ranking(ranking: Ranking) -> String {
    let rule = ranking.rule();
    let size = rule.hand_size();
    let (hand, mut remarks) = match rule.order {
        Order::High(order) if order == HighOrder::usual(5, HighOrder::ALL_RANKS) => ("high hand", Vec::new()),
        Order::High(_) => {
            ("high hand", vec![format!("from the best down: {}", rule.categories().join(", "))])
        }
        Order::AceToFive => ("ace-to-five low", Vec::new()),
        Order::DeuceToSeven => ("deuce-to-seven low", Vec::new()),
        Order::Badugi => ("badugi", Vec::new()),
        Order::BadugiAcesHigh => ("badugi", vec!["aces are high".to_owned()]),
        Order::BadugiHigh => ("high badugi", Vec::new()),
    };
    remarks.extend(rule.hole_cards().map(|own| format!("exactly {own} of them the player's own")));
    remarks.extend(rule.qualifier().map(|qualifier| format!("only {qualifier} or better")));
    let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) };
    format!("the best {hand} of {}{remarks}", cards(size))
}
