//! One hand, told as a card room would tell it.

use felt_arena_engine::{
    Action, Cards, Chips, Dealer, Deck, Destination, Event, Game, Replay, ReplaySeat, Seat, Setup, Share,
    Step, seat_name,
};
use felt_arena_referee::{
    play::{ReplayDiff, ReplayedTurn},
    record::{Fault, HandRecord, fault_name},
};
use felt_arena_text::{counted, grouped, printable};
use itertools::{Itertools, chain};

use super::{
    mix_changes::describe_mix_changes,
    tables::columns,
    words::{complete_hand_name, signed, spaced, street_name},
};

/// A `Story` tells a recorded hand in words.
#[derive(Clone, Copy)]
pub struct Story<'a> {
    pub game: &'a Game,
    pub record: &'a HandRecord,
    /// The names of the match's players.
    pub names: &'a [&'a str],
    /// The answers of a bot that was asked again, which are shown beside the recorded ones.
    pub replayed: &'a [ReplayedTurn],
    /// What the solver would have done, by the index of each decision's event.
    pub solver_mixes: &'a [(usize, Vec<(Action, f64)>)],
}

impl<'a> Story<'a> {
    /// Returns the story of a hand, with nothing beside its decisions.
    pub fn new(game: &'a Game, record: &'a HandRecord, names: &'a [&'a str]) -> Self {
        Self { game, record, names, replayed: &[], solver_mixes: &[] }
    }

    /// Returns the solver's mixed strategy at the event with this index, as in "folds 25%, checks or calls 75%".
    pub fn solver_mix(&self, at: usize) -> Option<String> {
        let (_, mix) = self.solver_mixes.iter().find(|&&(event, _)| event == at)?;
        let choice =
            |&(action, chance): &(Action, f64)| format!("{} {:.0}%", describe_action(action), 100.0 * chance);
        Some(mix.iter().filter(|(_, chance)| *chance >= 0.005).map(choice).join(", "))
    }

    /// Tells the whole hand: the seats, the play, and the result.
    pub fn tell(&self) -> String {
        let record = self.record;
        let row =
            |seat, chips, remark| vec![record.position(seat).to_owned(), self.name(seat), chips, remark];
        let seats = record.setup.seats.iter().enumerate();
        let seating =
            seats.map(|(seat, setup)| row(seat, grouped(setup.stack), with_faces(record.first_cards(seat))));
        let result = record.payoffs.iter().enumerate().map(|(seat, &payoff)| {
            let remark =
                if record.has_forfeited(seat) { "was gone, so the referee played for it" } else { "" };
            row(seat, signed(payoff), remark.to_owned())
        });
        let is_text = |column| column != 2;
        format!("{}\n{}\nResult\n{}", columns(seating, is_text), self.tell_play(), columns(result, is_text))
    }

    fn tell_play(&self) -> String {
        let events = &self.record.events;
        let is_showdown = |event: &Event| match event {
            Event::Declare { .. } => self.game.steps().last() == Some(&Step::Declare),
            _ => matches!(event, Event::Show { .. } | Event::Muck { .. }),
        };
        let showdown = events.iter().position(is_showdown);
        let mut table = Replay::new(&self.record.setup);
        let mut decisions = 1..;
        let mut text = street_name(self.game, 0) + "\n";
        for (at, event) in events.iter().enumerate() {
            if showdown == Some(at) {
                text += "\nShowdown\n";
            }
            text += &self.faults_and_mix(at);
            if matches!(event, Event::Win { .. }) && at > 0 && !matches!(events[at - 1], Event::Win { .. }) {
                text += &format!("\nPot {}\n", grouped(table.pot()));
            }
            if let Some((seat, what)) = self.narrate(&mut table, event) {
                let number = event.action().and_then(|_| decisions.next()).map(|number| number.to_string());
                let line = format!("{:>4}  {} {what}", number.unwrap_or_default(), self.name(seat));
                let note = self.record.note_at(at).map(|note| format!("“{}”", printable(note)));
                let replayed = self.replayed.iter().find(|turn| turn.recorded.event == at);
                let now = replayed.map(compare_answer);
                let solver = self.solver_mix(at).map(|mix| format!("| solver: {mix}"));
                text += format!("{line:<48}  {}", chain!(note, now, solver).join("  ")).trim_end();
                text.push('\n');
                if let Some(turn) = replayed.filter(|turn| !turn.agrees && !turn.mix.is_empty()) {
                    text += &format!("      ~ recorded -> now: {}\n", describe_mix_changes(&turn.mix));
                }
            } else if let Some(street) = self.street_heading(&table, event)
                && !self.game.completes_choice(events, at)
            {
                text += &format!("\n{street} (pot {})\n", grouped(table.pot()));
            }
        }
        text
    }

    /// Returns the heading of the street that an event begins, if it begins one.
    fn street_heading(&self, table: &Replay, event: &Event) -> Option<String> {
        let name = street_name(self.game, table.round());
        let begins_with_board = matches!(self.game.steps_of_round(table.round()), [Step::Board(_), ..]);
        match event {
            Event::Board(_) if begins_with_board => Some(format!("{name} {}", spaced(&table.board()))),
            Event::Board(_) => Some(format!("Board {}", spaced(&table.board()))),
            Event::Round(_) => (!begins_with_board).then_some(name),
            _ => None,
        }
    }

    /// Returns the lines that come before the event at an index: the faults there, and the odds of a mixed action.
    fn faults_and_mix(&self, at: usize) -> String {
        let mut text = String::new();
        for found in self.record.faults_at(at) {
            text += &format!("      ! {}, {}\n", self.name(found.seat), describe_fault(&found.fault));
        }
        if let Some(mix) = self.record.mix_at(at) {
            let odds = mix.choices.iter().map(|choice| {
                format!("{} {:.1}%", describe_action(choice.action), 100.0 * choice.probability)
            });
            text += &format!("      ~ {} mixes: {}\n", self.name(mix.seat), odds.format(", "));
        }
        text
    }

    /// Applies the hand's next event to `table`, and returns who did what. The first deal, the board and the start of
    /// a round are nobody's doing, and return `None`.
    pub fn narrate(&self, table: &mut Replay, event: &Event) -> Option<(Seat, String)> {
        let is_first_bet = table.highest_bet() == 0;
        let is_brought_in = self.game.has_bring_in() && table.round() == 0;
        let completes = is_brought_in && !is_first_bet && table.highest_bet() < self.record.setup.min_bet;
        let before = event.seat().and_then(|seat| table.seats().get(seat)).cloned();
        table.apply(event);
        let (seat, before) = event.seat().zip(before)?;
        let player = table.seats().get(seat)?;
        let paid = |chips: Chips| grouped(chips) + if player.stack == 0 { ", and is all-in" } else { "" };
        let made = || self.hand_name(table, seat).map(|name| format!(": {name}")).unwrap_or_default();
        let what = match *event {
            Event::Dealt { cards, .. } => self.describe_deal(cards, &before, player)?,
            Event::Round(_) | Event::Board(_) => return None,
            Event::Ante { chips, .. } => {
                // A newcomer's fee is paid after any ante.
                let setup = &self.record.setup.seats[seat];
                let is_fee = setup.fee > 0 && player.antes > setup.ante;
                format!("{} {}", if is_fee { "pays a fee of" } else { "antes" }, paid(chips))
            }
            Event::Blind { chips, .. } if is_brought_in => format!("brings it in for {}", paid(chips)),
            Event::Blind { chips, .. } if !self.record.setup.has_blinds() => {
                format!("posts a blind of {}", paid(chips))
            }
            Event::Blind { chips, .. } => {
                let order = Setup::posting_order(table.seats().len()).position(|poster| poster == seat)?;
                let blind =
                    ["the small blind", "the big blind", "a straddle"].get(order).unwrap_or(&"a blind");
                format!("posts {blind} of {}", paid(chips))
            }
            Event::Fold { .. } => "folds".to_owned(),
            Event::Check { .. } if is_brought_in && player.bet > 0 => "stays at the bring-in".to_owned(),
            Event::Check { .. } => "checks".to_owned(),
            Event::Call { chips, .. } => format!("calls {}", paid(chips)),
            Event::Raise { to, .. } if completes => format!("completes to {}", paid(to)),
            Event::Raise { to, .. } => {
                format!("{} {}", if is_first_bet { "bets" } else { "raises to" }, paid(to))
            }
            Event::Discard { cards, .. } => match self.game.choice(before.choices) {
                Some(Step::TurnUp(_)) => format!("turns up {}", spaced(&cards)),
                Some(Step::Discard { to: Destination::View, .. }) => {
                    format!("shows and throws {}", spaced(&cards))
                }
                Some(Step::Discard { to: Destination::Board, .. }) => {
                    format!("moves {} to the board", spaced(&cards))
                }
                _ => describe_action(Action::Discard(cards)),
            },
            Event::Declare { declaration, .. } => describe_action(Action::Declare(declaration)),
            Event::Returned { chips, .. } => format!("takes back the uncalled {}", grouped(chips)),
            Event::Show { cards, .. } => format!("shows {}{}", spaced(&cards), made()),
            Event::Muck { .. } if player.hole.is_empty() || player.hole.unknown() > 0 => "mucks".to_owned(),
            Event::Muck { .. } => format!("mucks {}{}", spaced(&player.hole), made()),
            Event::Win { pot, share, chips, .. } => {
                let shown = self.hand_name(table, seat).filter(|_| player.has_shown);
                let with = shown.map(|name| format!(" with {name}")).unwrap_or_default();
                format!("wins {}{}{}{with}", grouped(chips), self.describe_pot(pot), describe_share(share))
            }
        };
        Some((seat, what))
    }

    /// Says how a seat came by these cards, given the seat `before` and `after` it got them.
    fn describe_deal(&self, cards: Cards, before: &ReplaySeat, after: &ReplaySeat) -> Option<String> {
        let latest_step = before.choices.checked_sub(1).filter(|_| before.latest_choice.count() > 0);
        match latest_step.and_then(|earlier| self.game.choice(earlier)) {
            Some(Step::TurnUp(_)) => None,
            _ if cards.is_empty() => None,
            Some(Step::Draw(_)) => {
                Some(format!("draws {}, and holds {}", spaced(&cards), with_faces(after.hole)))
            }
            _ if before.hole.count() == 0 => None,
            _ => Some(format!("is dealt {}, and holds {}", with_faces(cards), with_faces(after.hole))),
        }
    }

    /// Returns the name of what a seat's cards make, once they and the board are complete.
    pub fn hand_name(&self, table: &Replay, seat: Seat) -> Option<String> {
        let hole = Some(table.seats()[seat].hole).filter(|hole| hole.unknown() == 0)?;
        complete_hand_name(self.game, &hole, &table.board())
    }

    /// Says which pot a win comes from, if the hand has more than one.
    fn describe_pot(&self, pot: u8) -> String {
        let has_side_pot =
            self.record.events.iter().any(|event| matches!(event, Event::Win { pot: 1.., .. }));
        match pot {
            0 if has_side_pot => " from the main pot".to_owned(),
            0 => String::new(),
            side => format!(" from side pot {side}"),
        }
    }

    /// Sums up what came of asking a seat's bot again. `answers` are those that it gave in this hand.
    pub fn describe_replay(&self, seat: Seat, answers: &[ReplayedTurn], diff: &ReplayDiff) -> String {
        let differing = answers.iter().filter(|turn| !turn.agrees).count();
        let decisions = counted(answers.len() as u64, "decision");
        let mut text = format!("\nThe bot differs from the record in {differing} of {decisions}.\n");
        let here = diff
            .watched
            .iter()
            .filter(|turn| turn.recorded.seat == seat && turn.answer.is_some() && !turn.agrees);
        let elsewhere = diff.differing - here.count() as u64;
        if elsewhere > 0 {
            let verb = if elsewhere == 1 { "was" } else { "were" };
            text += &format!(
                "On the way here, {} {verb} answered differently.\n",
                counted(elsewhere, "other turn")
            );
        }
        if let Some(record) = &diff.played_on {
            let [now, recorded] = [record, self.record].map(|hand| signed(hand.payoffs[seat]));
            text +=
                &format!("\nPlayed on from there\n\n{}", Story::new(self.game, record, self.names).tell());
            text += &format!("\nIt now makes {now} in this hand, against {recorded} as recorded.\n");
        }
        text
    }

    fn name(&self, seat: Seat) -> String {
        printable(self.names[self.record.players[seat] as usize])
    }
}

/// Writes the known cards, with those that are face up in brackets: "As Kd [7c 2h]".
fn with_faces(cards: Cards) -> String {
    let up_cards = cards.up_cards();
    let bracketed = (!up_cards.is_empty()).then(|| format!("[{}]", spaced(&up_cards)));
    chain(cards.down_cards().iter().map(ToString::to_string), bracketed).join(" ")
}

fn describe_fault(fault: &Fault) -> String {
    format!("{}: {}", fault_name(fault.code), printable(&fault.detail))
}

fn describe_share(share: Share) -> &'static str {
    match share {
        Share::Whole => "",
        Share::High => " for high",
        Share::Low => " for low",
        Share::Swing => " for the swing",
        Share::Scoop => " for the scoop",
    }
}

/// Describes an action without its table: "folds", "checks or calls", "raises to 300".
pub fn describe_action(action: Action) -> String {
    match action {
        Action::Fold => "folds".to_owned(),
        Action::CheckOrCall => "checks or calls".to_owned(),
        Action::RaiseTo(to) => format!("raises to {}", grouped(to)),
        Action::Discard(cards) if cards.unknown() > 0 => {
            format!("throws {}", counted(cards.count() as u64, "card"))
        }
        Action::Discard(cards) if cards.is_empty() => "stands pat".to_owned(),
        Action::Discard(cards) => format!("throws {}", spaced(&cards)),
        Action::Declare(declaration) => format!("declares {}", declaration.name()),
    }
}

/// Describes what a bot answered when it was asked again.
pub fn describe_answer(turn: &ReplayedTurn) -> String {
    match &turn.answer {
        Some(Ok(action)) => describe_action(*action),
        Some(Err(fault)) => describe_fault(fault),
        None => "no answer".to_owned(),
    }
}

/// Returns the remark beside a recorded action that says how the new answer compares with it.
fn compare_answer(turn: &ReplayedTurn) -> String {
    let note = if turn.note.is_empty() { String::new() } else { format!(" “{}”", printable(&turn.note)) };
    match turn.answer {
        _ if turn.agrees => format!("| now: the same{note}"),
        Some(_) if !turn.changes_play() => format!("| now: the same pick{note}  <- the mix differs"),
        Some(_) => format!("| now: {}{note}  <- differs", describe_answer(turn)),
        None => format!("| now: {}", describe_answer(turn)),
    }
}

/// Lists the cards of a deal that nobody has played: each seat's, and the board or what is left to draw.
pub fn tell_deal(game: Game, setup: Setup, players: &[u32], deck: Deck) -> anyhow::Result<String> {
    let has_blinds = setup.has_blinds();
    let mut dealer = Dealer::new(game, setup, deck)?;
    // Nobody folds or draws, so every card that play cannot change comes out.
    while let Some((seat, _)) = { dealer.hand().turns().next() } {
        let default_action = dealer.hand().default_action(seat).expect("it is the seat's turn");
        dealer.act(seat, Action::CheckOrCall).or_else(|_| dealer.act(seat, default_action))?;
    }
    let hand = dealer.hand();
    let seats = players.iter().enumerate().map(|(seat, player)| {
        let is_dealt = |at: &usize| !game.completes_choice(hand.events(), *at);
        let dealt = (0..hand.events().len()).filter(is_dealt).filter_map(|at| match hand.events()[at] {
            Event::Dealt { seat: receiver, cards } if receiver == seat => Some(with_faces(cards)),
            _ => None,
        });
        let position = seat_name(seat, players.len(), has_blinds);
        vec![position.to_owned(), format!("bot {}", player + 1), dealt.format(" ").to_string()]
    });
    let mut text = columns(seats, |_| true) + "\n";
    if !hand.board().is_empty() {
        text += &format!("Board {}\n", spaced(&hand.board()));
    }
    if game.draws().next().is_some() {
        let left = dealer.deck().stub();
        text += &format!(
            "The {} left to draw, from the top: {}\n",
            counted(left.len() as u64, "card"),
            spaced(left)
        );
    }
    if game.family().is_none() && !game.is_board_only() {
        text += "These are the cards if nobody folds or draws, and all choose their first cards.\n";
    }
    Ok(text)
}
