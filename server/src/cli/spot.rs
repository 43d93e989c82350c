use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::{Context, bail};
use felt_arena_proto::v1 as proto;
use felt_arena_referee::{
    formats::deal_again,
    plan::MatchPlan,
    play::{self, JobConfig},
    settings::BotSettings,
};
use felt_arena_reports::analysis::{parse_actions, parse_stacks};
use felt_arena_sdk::engine::{Situation, judge};
use felt_arena_text::{InputError, printable};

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

        let cards = |text: &Option<String>| {
            text.as_deref().unwrap_or_default().replace([' ', ','], "").replace("10", "T")
        };
        let actions = parse_actions(self.actions.as_deref().unwrap_or_default())?;
        let mut situation = Situation {
            rules: config.match_start(0, 1).rules,
            stacks,
            board: cards(&self.board),
            actions,
            cards: Vec::new(),
        };
        // Only the actions tell which seat holds the cards.
        let seat = turn_of(&situation)?.seat as usize;
        situation.cards = [vec![String::new(); seat], vec![cards(&self.hole)]].concat();
        let mut turn = proto::Turn { id: 1, hand: 1, ..turn_of(&situation)? };
        turn.random_seed = self.random_seed.unwrap_or(turn.random_seed);

        let family = settings.game.game().family();
        let dealt = family.board.iter().take(turn.round as usize).sum::<u8>();
        for (flag, given, due) in
            [("--hole", turn.hole.len(), family.hole_cards), ("--board", situation.board.len(), dealt)]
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

/// Returns the turn that the situation leads to.
fn turn_of(situation: &Situation) -> Result<proto::Turn, InputError> {
    let ruling = judge(situation)
        .map_err(|error| InputError(format!("this spot cannot arise: {}", printable(&error.to_string()))))?;
    ruling
        .turn
        .ok_or_else(|| InputError("--actions: the hand is over after these; leave out the last".to_owned()))
}
