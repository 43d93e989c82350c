use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::{Context, bail};
use felt_arena_engine::{Game, Step};
use felt_arena_proto::v1::{self as proto, EventKind, turn::Legal};
use felt_arena_referee::{
    formats::deal_again,
    plan::MatchPlan,
    play::{self, JobConfig},
    settings::BotSettings,
};
use felt_arena_reports::analysis::{parse_actions, parse_stacks};
use felt_arena_sdk::engine::{Situation, judge};
use felt_arena_text::{InputError, printable};
use itertools::Itertools;

use super::{choice::Choice, flags::KEY_HELP, replay::hand_number, replay_with_bot::decision};
use crate::settings_file::SettingsInput;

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
    own: OwnSpot,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A spot of your own")]
struct OwnSpot {
    /// The cards of the player who is to act. In a draw game: as dealt, and then those that it has drawn
    #[arg(long, value_name = "CARDS", conflicts_with_all = ["dir", "match", "hand"])]
    hole: Option<String>,
    /// In stud, the cards that each seat was dealt face up, with spaces between the seats. --hole has only the others
    #[arg(long, value_name = "CARDS", requires = "hole")]
    up: Option<String>,
    /// The community cards that have been dealt so far
    #[arg(long, value_name = "CARDS", requires = "hole")]
    board: Option<String>,
    /// Each seat's chips before the blinds, from the button's left, with spaces between [default: the game's]
    #[arg(long, value_name = "CHIPS", requires = "hole")]
    stacks: Option<String>,
    /// What was done after the blinds, in turn: fold, check, call, bet N, raise N (the round's total), pat,
    /// throw CARDS, draw N for cards that an opponent throws unseen, show CARDS to turn them up, high, low or swing
    #[arg(long, requires = "hole")]
    actions: Option<String>,
    #[arg(long, help = KEY_HELP, requires = "hole")]
    game: Option<String>,
    /// The seed of `turn.rng` [default: one that follows from the cards, the stacks and the actions]
    #[arg(long, value_name = "N", requires = "hole")]
    random_seed: Option<u64>,
}

pub fn run(Args { choice, hand, decision: number, own }: Args) -> anyhow::Result<ExitCode> {
    let spot = match hand.zip(number) {
        Some((hand, number)) => {
            let run = choice.open()?;
            let (match_plan, record) = choice.hand(&run, None, hand)?;
            let config = JobConfig::new(&run.settings, match_plan, 1);
            let deal = deal_again(&run, match_plan, hand, &record)?;
            play::spot(&config, deal, &record, decision(&record, number)?)
                .with_context(|| format!("hand {hand} does not follow from the run's seed and rules"))?
        }
        None => own.spot()?,
    };
    io::stdout().write_all(spot.to_json().as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

impl OwnSpot {
    fn spot(&self) -> anyhow::Result<proto::Spot> {
        let stacks = self.stacks.as_deref().map_or(Ok(Vec::new()), parse_stacks)?;
        let mut input = SettingsInput::new("arena spot");
        input.set_game(&self.game)?;
        let mut settings = input.resolve_any_field()?.settings;
        settings.bots = vec![BotSettings::builtin("call")];
        settings.game.seats = if stacks.is_empty() { settings.game.seats } else { stacks.len() };
        let config = JobConfig::new(&settings, &MatchPlan::new(1, vec![0; settings.game.seats], 1, false), 1);

        let game = settings.game.only_game();
        let game = game.ok_or_else(|| {
            InputError("--game: a spot is of one game, not of a mix; name that game".to_owned())
        })?;
        let cards = |text: &Option<String>| plain_cards(text.as_deref().unwrap_or_default());
        let up_cards: Vec<String> =
            self.up.iter().flat_map(|seats| seats.split_whitespace()).map(plain_cards).collect();
        let of_each_seat = |own: Option<usize>| {
            let of_seat = |seat| {
                let down = if Some(seat) == own { cards(&self.hole) } else { String::new() };
                in_dealing_order(&game, &down, up_cards.get(seat).map_or("", String::as_str))
            };
            (0..settings.game.seats.max(up_cards.len())).map(of_seat).collect()
        };
        let actions = parse_actions(self.actions.as_deref().unwrap_or_default())?;
        let mut situation = Situation {
            rules: config.match_start(0, 1).rules,
            stacks,
            board: cards(&self.board),
            actions,
            cards: of_each_seat(None),
        };
        // Only the actions tell which seat holds the cards.
        let seat = turn_of(&situation)?.seat as usize;
        situation.cards = of_each_seat(Some(seat));
        let mut turn = proto::Turn { id: 1, hand: 1, ..turn_of(&situation)? };
        turn.random_seed = self.random_seed.unwrap_or(turn.random_seed);

        let played = steps_before(&game, &turn);
        let held = played.iter().fold(0, |held, step| held + step.cards_dealt() - step.cards_given_up());
        let down_cards = cards(&self.hole).len();
        if up_cards.get(seat).is_some_and(|up| down_cards + up.len() > turn.hole.len())
            && turn.discards.is_empty()
        {
            let cause = "it has cards that are not dealt by then, with those of --up";
            bail!(InputError(format!("--hole: {cause}; change the cards or --actions")));
        }
        let dealt = played.iter().map(|step| if let Step::Board(cards) = *step { cards } else { 0 }).sum();
        for (flag, given, due) in
            [("--hole", turn.hole.len(), held), ("--board", situation.board.len(), dealt)]
        {
            if given != 2 * usize::from(due) {
                let cause = format!("after these actions it has {due} cards, not {}", given / 2);
                bail!(InputError(format!("{flag}: {cause}; change the cards or --actions")));
            }
        }
        Ok(proto::Spot {
            match_start: Some(config.match_start(seat as u32, 1)),
            turn: Some(turn),
            played: None,
        })
    }
}

fn plain_cards(text: &str) -> String {
    text.replace([' ', ','], "").replace("10", "T")
}

/// Returns a seat's cards in the order in which they are dealt. `??` stands for a card face down that is not given.
fn in_dealing_order(game: &Game, down: &str, up: &str) -> String {
    let mut down = down.chars();
    let mut up = up.chars().peekable();
    let mut cards = String::new();
    for step in game.steps() {
        if up.peek().is_none() {
            break;
        }
        let dealt_up = step.new_up_cards().min(step.cards_dealt());
        cards.extend(
            down.by_ref().chain(std::iter::repeat('?')).take(2 * usize::from(step.cards_dealt() - dealt_up)),
        );
        cards.extend(up.by_ref().take(2 * usize::from(dealt_up)));
    }
    cards.extend(down.chain(up));
    cards
}

/// Returns the steps that have been played before a turn.
fn steps_before<'a>(game: &'a Game, turn: &proto::Turn) -> &'a [Step] {
    let is_choice = |event: &&proto::Event| {
        matches!(event.kind(), EventKind::Draw | EventKind::Discard | EventKind::TurnUp)
    };
    let (is_its_kind, earlier): (fn(&Step) -> bool, usize) = match turn.legal {
        Some(Legal::Bet(_)) => (|step| step.bet_rules().is_some(), turn.round as usize),
        Some(Legal::Declare(_)) => (|step| *step == Step::Declare, 0),
        _ => (
            |step| step.cards_to_choose().is_some(),
            turn.history.iter().filter(is_choice).filter(|event| event.seat == turn.seat).count(),
        ),
    };
    let index = game.steps().iter().positions(is_its_kind).nth(earlier);
    &game.steps()[..index.unwrap_or(0)]
}

/// Returns the turn that the situation leads to.
fn turn_of(situation: &Situation) -> Result<proto::Turn, InputError> {
    let ruling = judge(situation)
        .map_err(|error| InputError(format!("this spot cannot arise: {}", printable(&error.to_string()))))?;
    ruling
        .turn
        .ok_or_else(|| InputError("--actions: the hand is over after these; leave out the last".to_owned()))
}
