//! One hand, told as a card room would tell it.

use felt_arena_engine::{
    Action, Chips, Dealer, Deck, Event, Game, Replay, Seat, Setup, Share, position_name,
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
    words::{is_complete_hand, signed, spaced, street_name},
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
}

impl Story<'_> {
    /// Tells the whole hand: the seats, the play, and the result.
    pub fn tell(&self) -> String {
        let record = self.record;
        let row = |seat, chips, remark| {
            vec![position_name(seat, record.players.len()).to_owned(), self.name(seat), chips, remark]
        };
        let dealt = record.events.iter().filter_map(|event| match event {
            Event::Dealt { cards, .. } => Some(cards),
            _ => None,
        });
        let seats = record.setup.seats.iter().zip(dealt).enumerate();
        let seating = seats.map(|(seat, (setup, cards))| row(seat, grouped(setup.stack), spaced(cards)));
        let result = record.payoffs.iter().enumerate().map(|(seat, &payoff)| {
            let remark =
                if record.forfeited >> seat & 1 == 1 { "was gone, so the referee played for it" } else { "" };
            row(seat, signed(payoff), remark.to_owned())
        });
        let is_text = |column| column != 2;
        format!("{}\n{}\nResult\n{}", columns(seating, is_text), self.tell_play(), columns(result, is_text))
    }

    fn tell_play(&self) -> String {
        let events = &self.record.events;
        let is_showdown =
            |event: &Event| matches!(event, Event::Declare { .. } | Event::Show { .. } | Event::Muck { .. });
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
                text += format!("{line:<48}  {}", chain(note, now).join("  ")).trim_end();
                text.push('\n');
                if let Some(turn) = replayed.filter(|turn| !turn.agrees && !turn.mix.is_empty()) {
                    text += &format!("      ~ recorded -> now: {}\n", describe_mix_changes(&turn.mix));
                }
            } else if let Some(street) = self.street_heading(&table, event) {
                text += &format!("\n{street} (pot {})\n", grouped(table.pot()));
            }
        }
        text
    }

    /// Returns the heading of the street that an event begins, if it begins one.
    fn street_heading(&self, table: &Replay, event: &Event) -> Option<String> {
        let name = street_name(self.game, table.round());
        match event {
            Event::Board(_) => Some(format!("{name} {}", spaced(&table.board()))),
            Event::Round(_) => self.game.family().has_draws().then_some(name),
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
        table.apply(event);
        let seat = event.seat()?;
        let player = table.seats().get(seat)?;
        let paid = |chips: Chips| grouped(chips) + if player.stack == 0 { ", and is all-in" } else { "" };
        let made = || self.hand_name(table, seat).map(|name| format!(": {name}")).unwrap_or_default();
        let what = match *event {
            Event::Dealt { cards, .. } if table.round() > 0 && !cards.is_empty() => {
                format!("draws {}, and holds {}", spaced(&cards), spaced(&player.hole))
            }
            Event::Dealt { .. } | Event::Round(_) | Event::Board(_) => return None,
            Event::Ante { chips, .. } => {
                // A newcomer's fee is paid after any ante.
                let setup = &self.record.setup.seats[seat];
                let is_fee = setup.fee > 0 && player.antes > setup.ante;
                format!("{} {}", if is_fee { "pays a fee of" } else { "antes" }, paid(chips))
            }
            Event::Blind { chips, .. } => {
                let order = Setup::posting_order(table.seats().len()).position(|poster| poster == seat)?;
                let blind =
                    ["the small blind", "the big blind", "a straddle"].get(order).unwrap_or(&"a blind");
                format!("posts {blind} of {}", paid(chips))
            }
            Event::Fold { .. } => "folds".to_owned(),
            Event::Check { .. } => "checks".to_owned(),
            Event::Call { chips, .. } => format!("calls {}", paid(chips)),
            Event::Raise { to, .. } => {
                format!("{} {}", if is_first_bet { "bets" } else { "raises to" }, paid(to))
            }
            Event::Discard { cards, .. } => describe_action(Action::Discard(cards)),
            Event::Declare { declaration, .. } => describe_action(Action::Declare(declaration)),
            Event::Returned { chips, .. } => format!("takes back the uncalled {}", grouped(chips)),
            Event::Show { cards, .. } => format!("shows {}{}", spaced(&cards), made()),
            Event::Muck { .. } if player.hole.is_empty() => "mucks".to_owned(),
            Event::Muck { .. } => format!("mucks {}{}", spaced(&player.hole), made()),
            Event::Win { pot, share, chips, .. } => {
                let shown = self.hand_name(table, seat).filter(|_| player.has_shown);
                let with = shown.map(|name| format!(" with {name}")).unwrap_or_default();
                format!("wins {}{}{}{with}", grouped(chips), self.describe_pot(pot), describe_share(share))
            }
        };
        Some((seat, what))
    }

    /// Returns the name of what a seat's cards make, once they and the board are complete.
    pub fn hand_name(&self, table: &Replay, seat: Seat) -> Option<String> {
        let hole = table.seats()[seat].hole;
        let names = self.game.showdown().rankings().map(|ranking| ranking.name(&hole, &table.board()));
        is_complete_hand(self.game.family(), &hole, &table.board()).then(|| names.dedup().join(" / "))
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
            text += &format!("\nPlayed on from there\n\n{}", Story { record, replayed: &[], ..*self }.tell());
            text += &format!("\nIt now makes {now} in this hand, against {recorded} as recorded.\n");
        }
        text
    }

    fn name(&self, seat: Seat) -> String {
        printable(self.names[self.record.players[seat] as usize])
    }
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
    let left = deck.stub()[players.len() * usize::from(game.family().hole_cards)..].to_vec();
    let mut dealer = Dealer::new(game, setup, deck)?;
    // Nobody folds or draws, so every card that play cannot change comes out.
    while let Some((seat, legal)) = { dealer.hand().turns().next() } {
        dealer.act(seat, Action::CheckOrCall).or_else(|_| dealer.act(seat, legal.default_action()))?;
    }
    let hand = dealer.hand();
    let seats = hand.players().iter().zip(players).enumerate().map(|(seat, (dealt, player))| {
        let position = position_name(seat, players.len());
        vec![position.to_owned(), format!("bot {}", player + 1), spaced(&dealt.hole())]
    });
    let rest = if game.family().has_draws() {
        format!("The {} left to draw, from the top: {}", counted(left.len() as u64, "card"), spaced(&left))
    } else {
        format!("Board {}", spaced(&hand.board()))
    };
    Ok(format!("{}\n{rest}\n", columns(seats, |_| true)))
}
