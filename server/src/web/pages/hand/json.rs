//! The JSON of one hand.

use felt_arena_engine::{Cards, Chips, Event, Seat, Step};
use felt_arena_referee::record::{MixChoice, fault_name};
use felt_arena_reports::Story;
use serde::Serialize;

use crate::web::table::{TableView, describe_choice};

/// A `HandJson` is one redacted hand, with its place in its match.
#[derive(Serialize)]
pub struct HandJson<'a> {
    pub r#match: u32,
    pub hand: u64,
    pub leg: u32,
    pub deal: u64,
    pub table: u32,
    /// The name of the hand's own game, which in a mix is one of its games.
    pub game: &'a str,
    pub seats: Vec<HandSeatJson<'a>>,
    pub events: Vec<HandEventJson<'a>>,
}

/// A `HandSeatJson` is one seat, with the stack that it began with and the chips that it won.
#[derive(Serialize)]
pub struct HandSeatJson<'a> {
    name: &'a str,
    position: &'static str,
    stack: Chips,
    chips: Chips,
}

/// A `HandEventJson` is one thing that happened in a hand.
#[derive(Serialize)]
pub struct HandEventJson<'a> {
    #[serde(flatten)]
    kind: EventKindJson,
    #[serde(flatten)]
    detail: Option<DetailJson>,
    #[serde(flatten)]
    decision: Option<DecisionJson<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum EventKindJson {
    Ante { seat: Seat, chips: Chips },
    Blind { seat: Seat, chips: Chips },
    Call { seat: Seat, chips: Chips },
    Returned { seat: Seat, chips: Chips },
    Raise { seat: Seat, to: Chips },
    Dealt { seat: Seat, cards: String },
    Discard { seat: Seat, cards: String },
    Show { seat: Seat, cards: String },
    Fold { seat: Seat },
    Check { seat: Seat },
    Muck { seat: Seat },
    Declare { seat: Seat, declaration: &'static str },
    Win { seat: Seat, pot: u8, share: String, chips: Chips },
    Round { round: u8 },
    Board { cards: String },
}

/// A `DetailJson` has the fields that tell apart events of one kind.
#[derive(Serialize)]
#[serde(untagged)]
enum DetailJson {
    BringIn { bring_in: bool },
    Dealt { up_cards: String },
    Choice { step: &'static str },
    Discard { step: &'static str, destination: &'static str },
}

/// A `DecisionJson` has the fields that an event gains by being a player's decision.
#[derive(Serialize)]
struct DecisionJson<'a> {
    decision: usize,
    /// The equity of each seat before the decision.
    equities: Vec<Option<f64>>,
    note: Option<&'a str>,
    mix: Option<Vec<MixChoiceJson>>,
    faults: Vec<FaultJson<'a>>,
}

#[derive(Serialize)]
struct MixChoiceJson {
    action: String,
    probability: f64,
}

#[derive(Serialize)]
struct FaultJson<'a> {
    code: String,
    detail: &'a str,
}

pub fn seats<'a>(&Story { record, names, .. }: &Story<'a>) -> Vec<HandSeatJson<'a>> {
    let seats = record.players.iter().enumerate().map(|(seat, &player)| HandSeatJson {
        name: names[player as usize],
        position: record.position(seat),
        stack: record.setup.seats[seat].stack,
        chips: record.payoffs[seat],
    });
    seats.collect()
}

pub fn events<'a>(story: &'a Story) -> Vec<HandEventJson<'a>> {
    let record = story.record;
    let mut view = TableView::new(story, None);
    let mut decisions = 1..;
    let events = record.events.iter().enumerate().map(|(at, &event)| {
        let choice = |choice: &MixChoice| MixChoiceJson {
            action: describe_choice(story, at, choice.action),
            probability: choice.probability,
        };
        let faults = record.faults_at(at).map(|found| &found.fault);
        let faults = faults.map(|fault| FaultJson { code: fault_name(fault.code), detail: &fault.detail });
        let decision = event.action().and_then(|_| decisions.next()).map(|decision| DecisionJson {
            decision,
            equities: view.picture(0, None, true).seats.iter().map(|seat| seat.equity).collect(),
            note: record.note_at(at),
            mix: record.mix_at(at).map(|mix| mix.choices.iter().map(choice).collect()),
            faults: faults.collect(),
        });
        view.follow(at);
        HandEventJson { kind: event.into(), detail: detail(story, at), decision }
    });
    events.collect()
}

fn detail(&Story { game, record, .. }: &Story, at: usize) -> Option<DetailJson> {
    Some(match (record.events[at], game.step_of_choice(&record.events, at)) {
        (Event::Blind { .. }, _) if game.has_bring_in() => DetailJson::BringIn { bring_in: true },
        (Event::Dealt { cards, .. }, _) if cards.up_cards() != Cards::NONE => {
            DetailJson::Dealt { up_cards: cards.up_cards().to_string() }
        }
        (_, Some(Step::Draw(_))) => DetailJson::Choice { step: "draw" },
        (_, Some(Step::TurnUp(_))) => DetailJson::Choice { step: "turn_up" },
        (_, Some(Step::Discard { to, .. })) => {
            DetailJson::Discard { step: "discard", destination: to.name() }
        }
        _ => return None,
    })
}

impl From<Event> for EventKindJson {
    fn from(event: Event) -> Self {
        match event {
            Event::Ante { seat, chips } => Self::Ante { seat, chips },
            Event::Blind { seat, chips } => Self::Blind { seat, chips },
            Event::Call { seat, chips } => Self::Call { seat, chips },
            Event::Returned { seat, chips } => Self::Returned { seat, chips },
            Event::Raise { seat, to } => Self::Raise { seat, to },
            Event::Dealt { seat, cards } => Self::Dealt { seat, cards: cards.to_string() },
            Event::Discard { seat, cards } => Self::Discard { seat, cards: cards.to_string() },
            Event::Show { seat, cards } => Self::Show { seat, cards: cards.to_string() },
            Event::Fold { seat } => Self::Fold { seat },
            Event::Check { seat } => Self::Check { seat },
            Event::Muck { seat } => Self::Muck { seat },
            Event::Declare { seat, declaration } => Self::Declare { seat, declaration: declaration.name() },
            Event::Win { seat, pot, share, chips } => {
                Self::Win { seat, pot, share: format!("{share:?}").to_lowercase(), chips }
            }
            Event::Round(round) => Self::Round { round },
            Event::Board(cards) => Self::Board { cards: cards.to_string() },
        }
    }
}
