use std::{
    io::{self, Write},
    process::ExitCode,
};

use felt_arena_proto::v1::{self as proto, action::Kind};
use felt_arena_referee::{
    formats::deal_again,
    plan::MatchPlan,
    play::{self, MatchConfig},
};
use felt_arena_sdk::engine::{Situation, judge};
use felt_arena_text::{InputError, printable, quoted, whole_number};

use super::{choice::Choice, entry, replay::hand_number, replay_with_bot::decision};
use crate::settings_file::{self, Node};

/// Write one decision as a small file, which the SDKs load in a unit test
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arena spot --hand 17 --decision 3 > spot.json\n  \
    arena spot --hole AsKd --board Qh7c2d --stacks '4000 10000' --actions 'raise 300, call, check' > spot.json")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// A recorded hand's number in its match, from 1
    #[arg(long, value_name = "N", value_parser = hand_number, requires = "decision", required_unless_present = "hole")]
    hand: Option<u64>,
    /// Which of its decisions, as `arena replay` numbers them
    #[arg(long, value_name = "N", requires = "hand", value_parser = clap::value_parser!(u32).range(1..))]
    decision: Option<u32>,
    #[command(flatten)]
    by_hand: ByHand,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A spot of your own")]
struct ByHand {
    /// The cards of the player who is to act. In a draw game: as dealt, and then those that it has drawn
    #[arg(long, value_name = "CARDS", conflicts_with_all = ["dir", "match", "hand"])]
    hole: Option<String>,
    /// The community cards so far
    #[arg(long, value_name = "CARDS", requires = "hole")]
    board: Option<String>,
    /// Each seat's chips before the blinds, from the button's left, with spaces between [default: the game's]
    #[arg(long, value_name = "CHIPS", requires = "hole")]
    stacks: Option<String>,
    /// What was done after the blinds, in turn: fold, check, call, bet N, raise N (the round's total), pat,
    /// throw CARDS, or draw N for an opponent
    #[arg(long, requires = "hole")]
    actions: Option<String>,
    /// A game's name, or a map as in arena.yaml [default: holdem]
    #[arg(long, requires = "hole")]
    game: Option<String>,
    /// The seed of `turn.rng`
    #[arg(long, value_name = "N", requires = "hole")]
    random_seed: Option<u64>,
}

pub fn run(Args { choice, hand, decision: number, by_hand }: Args) -> anyhow::Result<ExitCode> {
    let spot = match hand.zip(number) {
        Some((hand, number)) => {
            let run = choice.open()?;
            let (match_plan, record) = choice.hand(&run, None, hand)?;
            let terms = MatchConfig::new(&run.settings, match_plan, 1);
            let spot = play::spot(
                &terms,
                deal_again(&run, match_plan, hand, &record)?,
                &record,
                decision(&record, number)?,
            );
            spot.ok_or_else(|| anyhow::anyhow!("hand {hand} does not follow from the run's seed and rules"))?
        }
        None => by_hand.spot()?,
    };
    io::stdout().write_all(spot.to_json().as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

impl ByHand {
    fn spot(&self) -> anyhow::Result<proto::Spot> {
        let stacks = self.stacks.as_deref().map_or(Ok(Vec::new()), stacks)?;
        let mut changes = Node::map("--game");
        changes.set("game", settings_file::from_flag("--game", self.game.as_deref().unwrap_or("holdem"))?);
        let mut settings = entry::for_command("--game", "builtin:call", &changes)?.settings;
        settings.game.seats = if stacks.is_empty() { settings.game.seats } else { stacks.len() };
        let terms =
            MatchConfig::new(&settings, &MatchPlan::new(1, vec![0; settings.game.seats], 1, false), 1);

        let cards = |text: &Option<String>| {
            text.as_deref().unwrap_or_default().replace([' ', ','], "").replace("10", "T")
        };
        let actions = actions(self.actions.as_deref().unwrap_or_default())?;
        let mut situation = Situation {
            rules: terms.match_start(0, 1).rules,
            stacks,
            board: cards(&self.board),
            actions,
            cards: Vec::new(),
        };
        // Only the actions tell whose the cards are.
        let seat = turn_of(&situation)?.seat as usize;
        situation.cards = [vec![String::new(); seat], vec![cards(&self.hole)]].concat();
        let turn = proto::Turn {
            id: 1,
            hand: 1,
            random_seed: self.random_seed.unwrap_or(0),
            ..turn_of(&situation)?
        };

        let family = settings.game.game().family();
        let dealt = family.board.iter().take(turn.round as usize).sum::<u8>();
        for (flag, given, due) in
            [("--hole", turn.hole.len(), family.hole_cards), ("--board", situation.board.len(), dealt)]
        {
            if given != 2 * usize::from(due) {
                return Err(InputError(format!(
                    "{flag}: after these actions it has {due} cards, not {}; change the cards or --actions",
                    given / 2
                ))
                .into());
            }
        }
        Ok(proto::Spot {
            match_start: Some(terms.match_start(seat as u32, 1)),
            turn: Some(turn),
            played: None,
        })
    }
}

fn turn_of(situation: &Situation) -> Result<proto::Turn, InputError> {
    let ruling = judge(situation)
        .map_err(|error| InputError(format!("this spot cannot arise: {}", printable(&error.to_string()))))?;
    ruling
        .turn
        .ok_or_else(|| InputError("--actions: the hand is over after these; leave out the last".to_owned()))
}

/// `4,000 10,000` and `4000,10000` are both two stacks.
fn stacks(text: &str) -> Result<Vec<i64>, InputError> {
    let items: Vec<&str> =
        if text.trim().contains(' ') { text.split_whitespace().collect() } else { text.split(',').collect() };
    let chips =
        |item: &&str| whole_number(item.trim_end_matches(',')).and_then(|chips| i64::try_from(chips).ok());
    let stacks: Option<Vec<i64>> = items.iter().map(chips).collect();
    stacks.filter(|stacks| (2..=23).contains(&stacks.len())).ok_or_else(|| {
        InputError(format!(
            "--stacks: {} is not 2 to 23 whole numbers; write them like '4000 10000'",
            quoted(text)
        ))
    })
}

fn actions(text: &str) -> Result<Vec<proto::Action>, InputError> {
    let text = text.replace([';', '/'], " ");
    let mut words = text
        .split_whitespace()
        .map(|word| word.trim_end_matches(','))
        .filter(|word| !word.eq_ignore_ascii_case("to"));
    let mut actions = Vec::new();
    while let Some(word) = words.next() {
        let mut number = || words.next().and_then(whole_number);
        let kind = match word.to_lowercase().as_str() {
            "fold" => Some(Kind::Fold(proto::Fold {})),
            "check" | "call" => Some(Kind::CheckOrCall(proto::CheckOrCall {})),
            "bet" | "raise" => number().and_then(|to| to.try_into().ok()).map(Kind::RaiseTo),
            "pat" => Some(Kind::Discard(String::new())),
            "draw" => {
                number().filter(|&cards| cards <= 5).map(|cards| Kind::Discard("??".repeat(cards as usize)))
            }
            "throw" => words.next().map(|cards| Kind::Discard(cards.to_owned())),
            _ => None,
        };
        if kind.is_none() {
            let (nth, word) = (actions.len() + 1, quoted(word));
            return Err(InputError(format!(
                "--actions: action {nth}, {word}, cannot be read; write them like 'raise 300, call, check, bet 400', or 'throw 2c9d, draw 1'"
            )));
        }
        actions.push(proto::Action { kind });
    }
    Ok(actions)
}
