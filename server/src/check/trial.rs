//! One short match of exercises, and what went wrong in it.

use felt_arena_engine::{Event, Legal, position_name};
use felt_arena_proto::v1::{FaultCode, Hello};
use futures_util::stream;
use itertools::Itertools;

use super::cases::Exercise;
use crate::{
    config::{Command, Format, GameSettings, Settings},
    formats::Drill,
    input::{grouped, printable},
    plan::{LegId, Match},
    referee::{self, Departure, Findings, Forfeit, Rehearsed, Terms},
    store::{Fault, Recorder, Times},
    transport::{Ending, Launcher, Link},
};

pub(super) struct Examiner<'a> {
    pub launcher: &'a Launcher,
    /// The bot is the first.
    pub settings: &'a Settings,
    /// A process that has played nothing yet, or a remote bot.
    pub spare: Option<Link>,
}

pub(super) struct Trial {
    /// Every turn, in the order of the exercises.
    pub turns: Vec<Rehearsed>,
    pub tables: u32,
    pub times: Times,
    forfeit: Option<Forfeit>,
    /// A fault that cost no turn.
    stray: Option<Fault>,
    pub ending: Option<Ending>,
}

impl Examiner<'_> {
    pub async fn greet(&mut self) -> anyhow::Result<Hello> {
        let link = self.launcher.connect(&self.settings.bots[0], &self.settings.game, None).await?;
        Ok(self.spare.insert(link).hello().clone())
    }

    /// Plays the exercises with these indexes, in a process that ends after them.
    pub async fn try_out(
        &mut self,
        game: &GameSettings,
        exercises: &[Exercise],
        order: impl Iterator<Item = usize>,
        tables: u32,
    ) -> anyhow::Result<Trial> {
        let settings =
            Settings { game: game.clone(), format: Format::Ladder, strict: true, ..self.settings.clone() };
        let link = match self.spare.take() {
            Some(link) => link,
            None => self.launcher.connect(&settings.bots[0], game, None).await?,
        };
        let of = Match::new(1, vec![0; game.seats], exercises.len() as u64, false);
        let terms = Terms::new(&settings, &of, tables, [&link].into_iter());
        let mut floor = Drill::new(
            (0..).zip(order).map(|(index, at)| exercises[at].deal(index, at as u64 + 1)),
            terms.tables,
        );
        let (nowhere, mut findings) =
            (Recorder::new(None, &of, LegId { match_number: 1, leg: 1 }, 1), Findings::default());
        let (mut departures, breach) =
            referee::play(&terms, &mut floor, stream::iter([(0, link)]), nowhere, &mut findings).await?;

        let Departure { link, forfeit, times, .. } = departures.remove(0);
        let mut ending = None;
        // Whoever starts a remote bot by hand should have to do so once.
        if settings.bots[0].run == Command::Remote && forfeit.is_none() {
            self.spare = Some(link);
        } else {
            ending = link.close().await;
        }
        findings.watched.sort_by_key(|turn| (turn.place.hand, turn.number));
        Ok(Trial {
            turns: findings.watched,
            tables: terms.tables,
            times,
            forfeit,
            stray: breach.map(|breach| breach.fault),
            ending,
        })
    }
}

impl Trial {
    /// What went wrong in the turns that are the case, or with the bot as a whole, and how to mend it.
    pub fn trouble(&self, exercises: &[Exercise]) -> Option<String> {
        if let Some(Forfeit { code, detail, .. }) = &self.forfeit {
            let lost = self.turns.iter().find(|turn| turn.answer.is_none());
            let place = lost.map(|turn| format!("\n{}", describe(turn, exercises))).unwrap_or_default();
            let process = self
                .ending
                .iter()
                .map(|ending| format!("\nIts process {}.\n{}", ending.exit, ending.last_lines()))
                .join("");
            return Some(format!("{}{place}{process}\n{}", printable(detail), remedy(*code)));
        }
        if let Some(Fault { code, detail }) = &self.stray {
            return Some(format!("{}\n{}", printable(detail), remedy(*code)));
        }
        let faults = self.turns.iter().filter(|turn| legal_in(turn, exercises).is_some());
        let faults =
            faults.filter_map(|turn| Some((turn, turn.answer.as_ref()?.as_ref().err()?))).collect_vec();
        let (turn, Fault { code, detail }) = faults.first()?;
        let count = crate::reports::counted(faults.len() as u64, "fault");
        Some(format!(
            "{count}, the first: {}\n{}\n{}",
            printable(detail),
            describe(turn, exercises),
            remedy(*code)
        ))
    }

    /// The first turn that the two answered differently.
    pub fn first_difference(&self, other: &Self, exercises: &[Exercise]) -> Option<String> {
        let (turn, _) =
            self.turns.iter().zip(&other.turns).find(|(one, other)| one.answer != other.answer)?;
        Some(describe(turn, exercises))
    }
}

fn legal_in(turn: &Rehearsed, exercises: &[Exercise]) -> Option<Legal> {
    exercises[turn.place.hand as usize - 1]
        .turns
        .iter()
        .find(|(number, _)| *number == turn.number)
        .map(|&(_, legal)| legal)
}

/// "It had AsKd as BTN, on Qh7c2d, with 300 to call and a raise to 600 up to 9,900."
fn describe(turn: &Rehearsed, exercises: &[Exercise]) -> String {
    let (record, own) = (&exercises[turn.place.hand as usize - 1].record, turn.recorded.seat);
    let (mut hole, mut board) = (Vec::new(), String::new());
    for event in &record.events[..turn.recorded.event] {
        match *event {
            Event::Dealt { seat, cards } if seat == own => hole.extend(cards.iter().copied()),
            Event::Discard { seat, cards } if seat == own => hole.retain(|card| !cards.contains(card)),
            Event::Board(cards) => board += &cards.to_string(),
            _ => {}
        }
    }
    let board = if board.is_empty() { board } else { format!(", on {board}") };
    let legal = match legal_in(turn, exercises) {
        Some(Legal::Bet { to_call, raise: Ok(range) }) => format!(
            ", with {} to call, and raises from {} to {}",
            grouped(to_call),
            grouped(range.min),
            grouped(range.max)
        ),
        Some(Legal::Bet { to_call, .. }) => format!(", with {} to call, and no raise", grouped(to_call)),
        Some(Legal::Draw { max_cards }) => format!(", and could throw {max_cards}"),
        _ => String::new(),
    };
    format!(
        "It had {} as {} of {}{board}{legal}.",
        hole.iter().join(""),
        position_name(own, record.players.len()),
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
            "Answer the kind of turn that it is: a bet, a draw or a declaration. Or list in `games` only those that the bot plays."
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
