//! The table as the person sees it, with the form for their turn.

use askama::Template;
use felt_arena_engine::{Card, Cards, Chips, Declaration, Event, Step};
use felt_arena_referee::settings::GameSettings;
use felt_arena_reports::Story;
use felt_arena_text::{counted, grouped, whole_number};
use itertools::{Itertools, chain};

use super::{
    person::{PersonChoice, Prompt, Purpose, SeatMessage},
    record::public_record,
};
use crate::web::table::{HistoryLine, TablePicture, TableView, completes_bring_in};
use crate::web::{CardRow, Query, Signed, markup::Sentence};

/// The raises that have a button, each with its share of the pot as a numerator and a denominator.
const POT_SHARES: [(&str, Chips, Chips); 4] =
    [("⅓ pot", 1, 3), ("½ pot", 1, 2), ("¾ pot", 3, 4), ("Pot", 1, 1)];

/// A `SeatBody` is the page of one turn, or of the end of a hand.
#[derive(Template)]
#[template(path = "seat.html")]
pub struct SeatBody<'a> {
    message: &'a SeatMessage,
    /// The number of this prompt. It comes back with the answer, so that a second click answers nothing.
    /// With `None` the prompt has been answered, and the other seats are waited for.
    serial: Option<u64>,
    picture: TablePicture,
    lines: Vec<HistoryLine>,
    /// Whether the largest bet is a bring-in that nobody has completed or raised.
    is_at_bring_in: bool,
    completes_bring_in: bool,
    /// The name of the hand's game, and its rules in words.
    game_name: String,
    rules: String,
}

fn cards(text: &str) -> Cards {
    text.parse().unwrap_or_default()
}

fn card_count(count: &usize) -> String {
    counted(*count as u64, "card")
}

/// Returns the verb for what is done with chosen cards, and the words that follow their number.
fn purpose_words(purpose: &Purpose) -> (&'static str, &'static str) {
    match purpose {
        Purpose::Discard => ("Discard", ""),
        Purpose::DiscardInView => ("Discard", " in view"),
        Purpose::MoveToBoard => ("Move", " to the board"),
        Purpose::TurnUp => ("Turn up", ""),
    }
}

/// Follows the whole hand. Only the cards that have come since the person last acted are new.
fn history(message: &SeatMessage, story: &Story, view: &mut TableView) -> Vec<HistoryLine> {
    let events = &story.record.events;
    let mut draws = message.draws.iter();
    let mut lines = Vec::new();
    for (at, event) in events.iter().enumerate() {
        let Some(mut line) = view.follow(at) else { continue };
        if event.action().is_some_and(|(seat, _)| seat == message.seat) {
            view.mark_cards_seen();
            let is_draw = matches!(event, Event::Discard { .. })
                && matches!(story.game.step_of_choice(events, at), Some(Step::Draw(_)));
            if let Some([thrown, drawn]) =
                is_draw.then(|| draws.next()).flatten().filter(|[thrown, _]| !thrown.is_empty())
            {
                line.action = Sentence(format!("throws {thrown}, and draws {drawn}"));
            }
        }
        lines.push(line);
    }
    lines
}

/// Returns the other seats that have not folded.
fn opponents_in(picture: &TablePicture, message: &SeatMessage) -> impl Iterator<Item = usize> {
    picture.seats.iter().positions(|seat| !seat.has_folded).filter(|&seat| seat != message.seat)
}

impl<'a> SeatBody<'a> {
    /// Returns `None` if the message breaks the game's rules.
    pub fn new(
        message: &'a SeatMessage,
        serial: Option<u64>,
        game: &GameSettings,
        names: &[&str],
    ) -> Option<Self> {
        let record = public_record(message, game)?;
        let games = game.games();
        let story = Story::new(games.of(&record), &record, names);
        let mut view = TableView::new(&story, None);
        let lines = history(message, &story, &mut view);
        if serial.is_none() {
            view.mark_cards_seen();
        }
        // The seat is told only the cards that it holds now, so those are given to it after all its draws.
        view.reveal(message.seat, cards(&message.hole));
        let mut picture = view.picture(message.seat, serial.map(|_| message.seat), false);
        if serial.is_none()
            && let Ok(seat) = opponents_in(&picture, message).exactly_one().map_err(drop)
        {
            picture.seats[seat].is_in_focus = true;
        }
        let game_name = games.name_of(&record).to_owned();
        if game.is_mixed() {
            picture.legend = game_name.clone();
        }
        if let Prompt::Over(results) = &message.prompt {
            picture.pots.clear();
            for (seat, result) in picture.seats.iter_mut().zip(results) {
                seat.stack = game.stack + result.payoff;
                seat.bet = 0;
                seat.payoff = Some(result.payoff);
                seat.is_in_focus = result.payoff > 0;
            }
        }
        let is_at_bring_in = view.is_at_bring_in();
        let completes_bring_in = is_at_bring_in && completes_bring_in(story.game);
        let rules = story.game.summary();
        Some(Self { message, serial, picture, lines, is_at_bring_in, completes_bring_in, game_name, rules })
    }

    /// Returns the person's cards that may be chosen, which are those that are face down.
    fn down_cards(&self) -> &[Card] {
        &self.picture.seats[self.message.seat].cards.known
    }

    /// Returns whom the person is waiting for. A seat is not told which of several opponents is thinking.
    fn waited_for(&self) -> String {
        match opponents_in(&self.picture, self.message)
            .map(|seat| &self.picture.seats[seat].name)
            .join(" or ")
        {
            names if names.is_empty() || self.message.payoff().is_some() => "the next hand".to_owned(),
            names => names,
        }
    }

    fn highest_bet(&self) -> Chips {
        self.picture.seats.iter().map(|seat| seat.bet).max().unwrap_or(0)
    }

    fn raise_verb(&self) -> &'static str {
        match self.highest_bet() {
            0 => "Bet",
            _ if self.completes_bring_in => "Complete to",
            _ => "Raise to",
        }
    }

    /// Returns the name and the total of each raise that gets a button.
    fn raise_sizes(&self, to_call: Chips, least: Chips, most: Chips) -> Vec<(&'static str, Chips)> {
        let pot = self.picture.total + to_call;
        let shares = POT_SHARES.map(|(name, part, whole)| (name, self.highest_bet() + pot * part / whole));
        let shares = shares.into_iter().filter(|(_, total)| (least..=most).contains(total));
        let own = &self.picture.seats[self.message.seat];
        let biggest = if most == own.stack + own.bet { "All-in" } else { "Max" };
        chain!([("Min", least)], shares, [(biggest, most)]).collect()
    }
}

/// Returns the person's down cards that a form names.
fn chosen_cards(message: &SeatMessage, form: &Query) -> Vec<Card> {
    let up_cards = message.up_cards.get(message.seat).map(|text| cards(text)).unwrap_or_default();
    let mut chosen = cards(&message.hole).to_vec();
    chosen.retain(|card| !up_cards.contains(card) && form.0.contains(&("card".to_owned(), card.to_string())));
    chosen
}

/// Returns what a form chose, or says why that is not offered.
pub fn read_choice(message: &SeatMessage, form: &Query) -> Result<PersonChoice, String> {
    let action = form.get("action").unwrap_or_default();
    let declaration = Declaration::ALL.iter().position(|known| known.name() == action);
    match (&message.prompt, action, declaration) {
        (Prompt::Bet { to_call: 1.., .. }, "fold", _) => Ok(PersonChoice::Fold),
        (Prompt::Bet { .. }, "call", _) => Ok(PersonChoice::CheckOrCall),
        (&Prompt::Bet { raise: Some([least, most]), .. }, "raise", _) => {
            let total = form.get("to").and_then(whole_number).and_then(|total| Chips::try_from(total).ok());
            let refusal = format!("A raise is to between {} and {}.", grouped(least), grouped(most));
            total.filter(|total| (least..=most).contains(total)).map(PersonChoice::RaiseTo).ok_or(refusal)
        }
        (&Prompt::Draw { most }, "draw", _) => {
            let chosen = chosen_cards(message, form);
            let refusal = format!("This draw allows {}.", card_count(&most));
            (chosen.len() <= most).then(|| PersonChoice::Cards(chosen.iter().join(""))).ok_or(refusal)
        }
        (&Prompt::Choose { cards, .. }, "choose", _) => {
            let chosen = chosen_cards(message, form);
            let refusal = format!("Pick exactly {} among those that are face down.", card_count(&cards));
            (chosen.len() == cards).then(|| PersonChoice::Cards(chosen.iter().join(""))).ok_or(refusal)
        }
        (Prompt::Declare, _, Some(index)) => Ok(PersonChoice::Declare(index)),
        _ => Err("That is not offered now.".to_owned()),
    }
}
