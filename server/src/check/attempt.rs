//! One short match of exercises, and what went wrong in it.

use std::time::Duration;

use felt_arena_engine::{Legal, Replay};
use felt_arena_proto::v1::FaultCode;
use felt_arena_referee::{
    formats::PlannedHands,
    plan::{LegId, MatchPlan},
    play::{Forfeit, JobConfig, Referee, ReplayedTurn},
    record::{DecisionTimes, Fault, ProcessExit, Recorder},
    settings::{FormatSettings, GameSettings, Settings},
};
use felt_arena_text::{counted, grouped, printable};
use itertools::Itertools;

use super::{CheckedBot, cases::Exercise};

/// What a bot made of some exercises, in one process.
pub(super) struct Attempt {
    /// Every turn, in the order of the exercises.
    pub turns: Vec<ReplayedTurn>,
    pub tables: u32,
    pub decision_times: DecisionTimes,
    forfeit: Option<Forfeit>,
    out_of_turn_fault: Option<Fault>,
    pub exit: Option<ProcessExit>,
}

/// Plays exercises at up to this many tables. Each comes with its index among those of its case.
pub(super) fn attempt<'a>(
    bot: &mut dyn CheckedBot,
    settings: &Settings,
    game: &GameSettings,
    exercises: impl ExactSizeIterator<Item = (usize, &'a Exercise)>,
    most_tables: u32,
) -> anyhow::Result<Attempt> {
    let settings =
        Settings { game: game.clone(), format: FormatSettings::Ladder, strict: true, ..settings.clone() };
    let match_plan = MatchPlan::new(1, vec![0; game.seats], exercises.len() as u64, false);
    let config = JobConfig::new(&settings, &match_plan, most_tables).for_bots([&bot.connect(game)?]);
    let tables = config.tables();
    let hands = (0..)
        .zip(exercises)
        .map(|(index, (own_index, exercise))| exercise.plan_hand(index, own_index as u64 + 1));
    let mut referee = Referee::new(config, Box::new(PlannedHands::new(hands, tables)));

    bot.take_seat(&mut referee);
    let mut is_playing = true;
    while is_playing {
        is_playing = referee.advance(Duration::ZERO, &mut Recorder::new(LegId::FIRST))?;
        referee.busy_sessions().try_for_each(|session| bot.exchange(session))?;
    }

    let mut outcome = referee.finish();
    let player = outcome.players.remove(0);
    let mut turns = outcome.replay_diff.watched;
    turns.sort_by_key(|turn| (turn.location.hand, turn.number));
    Ok(Attempt {
        turns,
        tables,
        decision_times: player.decision_times,
        exit: bot.leave(player.turn_ids, player.forfeit.is_some())?,
        forfeit: player.forfeit,
        out_of_turn_fault: outcome.strict_fault.map(|first| first.fault),
    })
}

impl Attempt {
    /// Returns whether the bot answered every turn.
    pub fn is_complete(&self) -> bool {
        self.turns.iter().all(|turn| turn.answer.is_some())
    }

    /// Returns what went wrong in the turns that are the case, or with the bot as a whole, and how to mend it.
    pub fn problem(&self, exercises: &[Exercise]) -> Option<String> {
        if let Some(Forfeit { code, detail, .. }) = &self.forfeit {
            let lost = self.turns.iter().find(|turn| turn.answer.is_none());
            let place = lost.map(|turn| format!("\n{}", describe(turn, exercises))).unwrap_or_default();
            let process = self
                .exit
                .iter()
                .map(|exit| format!("\nIts process {}.\n{}", exit.exit, exit.last_lines()))
                .join("");
            return Some(format!("{}{place}{process}\n{}", printable(detail), remedy(*code)));
        }
        if let Some(Fault { code, detail }) = &self.out_of_turn_fault {
            return Some(format!("{}\n{}", printable(detail), remedy(*code)));
        }
        let faults = self.turns.iter().filter(|turn| legal_in(turn, exercises).is_some());
        let faults =
            faults.filter_map(|turn| Some((turn, turn.answer.as_ref()?.as_ref().err()?))).collect_vec();
        let (turn, Fault { code, detail }) = faults.first()?;
        let count = counted(faults.len() as u64, "fault");
        Some(format!(
            "{count}, the first: {}\n{}\n{}",
            printable(detail),
            describe(turn, exercises),
            remedy(*code)
        ))
    }

    /// Describes the first turn that the two attempts answered differently.
    pub fn first_difference(&self, other: &Self, exercises: &[Exercise]) -> Option<String> {
        let (turn, _) =
            self.turns.iter().zip(&other.turns).find(|(one, other)| one.answer != other.answer)?;
        Some(describe(turn, exercises))
    }
}

fn legal_in(turn: &ReplayedTurn, exercises: &[Exercise]) -> Option<Legal> {
    exercises[turn.location.hand as usize - 1]
        .turns
        .iter()
        .find(|(number, _)| *number == turn.number)
        .map(|&(_, legal)| legal)
}

/// Describes a turn, as in "It had AsKd as BTN, on Qh7c2d, with 300 to call and a raise to 600 up to 9,900."
fn describe(turn: &ReplayedTurn, exercises: &[Exercise]) -> String {
    let record = &exercises[turn.location.hand as usize - 1].record;
    let own = turn.recorded.seat;
    let table = Replay::after(&record.setup, &record.events[..turn.recorded.event]);
    let board = if table.board().is_empty() { String::new() } else { format!(", on {}", table.board()) };
    let legal = match legal_in(turn, exercises) {
        Some(Legal::Bet { to_call, raise: Ok(range) }) => format!(
            ", with {} to call, and raises from {} to {}",
            grouped(to_call),
            grouped(range.min),
            grouped(range.max)
        ),
        Some(Legal::Bet { to_call, .. }) => format!(", with {} to call, and no raise", grouped(to_call)),
        Some(Legal::Draw { max_cards }) => format!(", and could choose {max_cards}"),
        _ => String::new(),
    };
    format!(
        "It had {} as {} of {}{board}{legal}.",
        table.seats()[own].hole,
        record.position(own),
        record.players.len()
    )
}

fn remedy(code: FaultCode) -> &'static str {
    use FaultCode::*;
    match code {
        Timeout | Unresponsive => {
            "Answer each turn within the decision time, or ask the host for a longer `decision_time`."
        }
        FoldNotAllowed => "Check when `to_call` is 0. The SDKs' `fold` does.",
        RaiseNotAllowed => {
            "Raise only if `min_raise_to` is above 0 (`can_raise`), or use the SDKs' `raise_clamped`."
        }
        RaiseTooSmall | RaiseTooLarge => {
            "A raise is the round's total, from `min_raise_to` to `max_raise_to`. The SDKs' `raise_clamped` keeps to that."
        }
        NoAction | WrongAction | NoDeclaration => {
            "Answer the kind of turn that it is: a bet, a draw, a declaration, or exactly the cards to discard or turn up. Or list in `games` only those that the bot plays."
        }
        UnreadableCards | CardNotHeld | CardRepeated | TooManyDiscards => {
            "Throw only cards from `hole`, each once, and no more than the turn allows."
        }
        MalformedMix => "Give only legal actions a chance, and make the probabilities sum to 1.",
        Disconnected => {
            "Mend what its output shows. If it is not meant for this game, list in `games` only those that it plays."
        }
        _ => "Send one reply for each turn, with the turn's id, and nothing else.",
    }
}
