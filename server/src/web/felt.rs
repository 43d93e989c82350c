//! A table at one moment: seats, cards and chips. The replayer, the room and `arena play` all draw it.

use askama::Template;
use felt_arena_engine::{Card, Chips, Event, Game, Matchup, Range, Replay, Seat, Showdown, position_name};
use felt_arena_reports::Story;
use felt_arena_text::{grouped, printable};

use super::{
    seating::MOST_AT_EASE,
    words::{Faces, Signed, sorted},
};

/// The most hands to rank for one street's exact equities.
const EQUITY_WORK: u64 = 600_000;
/// Past that, this many deals leave an error of under a point.
const EQUITY_SAMPLES: u32 = 10_000;

#[derive(Clone, Default)]
pub struct Chair {
    pub name: String,
    pub position: &'static str,
    pub stack: Chips,
    pub bet: Chips,
    pub cards: Faces,
    /// What it last did in this round.
    pub badge: String,
    /// What its cards make, and in a draw game whether that is the best.
    pub holding: String,
    pub lead: &'static str,
    pub equity: Option<f64>,
    pub won: Chips,
    /// Its result, once the hand is over.
    pub payoff: Option<Chips>,
    pub has_folded: bool,
    pub is_in_focus: bool,
}

impl Chair {
    fn has_bet(&self) -> bool {
        self.bet > 0
    }
}

#[derive(Default, Template)]
#[template(path = "felt.html")]
pub struct Felt {
    /// In the order of the hand's seats, so the last has the button.
    pub chairs: Vec<Chair>,
    /// The seat at the bottom.
    pub nearest: Seat,
    pub board: Faces,
    /// Each with its name. Bets are not in them yet.
    pub pots: Vec<(String, Chips)>,
    /// With the bets.
    pub total: Chips,
    pub legend: String,
}

impl Felt {
    fn place(&self, seat: &Seat) -> usize {
        (seat + self.chairs.len() - self.nearest) % self.chairs.len()
    }
}

/// Lays a hand out on the felt, event by event.
pub struct Croupier<'a> {
    story: &'a Story<'a>,
    pub table: Replay,
    chairs: Vec<Chair>,
    /// What each pot has paid out.
    paid: Vec<Chips>,
    fresh: Vec<Card>,
    /// The last that were worked out, with the seats that were in and the size of the board.
    equities: ((Vec<Seat>, usize), Vec<f64>),
}

impl<'a> Croupier<'a> {
    pub fn new(story: &'a Story<'a>) -> Self {
        let seats = story.record.players.len();
        let chair = |seat: Seat| Chair {
            name: printable(story.names[story.record.players[seat] as usize]),
            position: position_name(seat, seats),
            ..Chair::default()
        };
        let chairs = (0..seats).map(chair).collect();
        let (paid, fresh, equities) = Default::default();
        Self { story, table: Replay::new(&story.record.setup), chairs, paid, fresh, equities }
    }

    /// Returns who did what, unless it was the dealer.
    pub fn follow(&mut self, event: Event) -> Option<(Seat, String)> {
        let is_raise = self.table.seats().iter().any(|seat| seat.bet > 0);
        let told = self.story.narrate(&mut self.table, &event);
        let (seat, badge) = match event {
            Event::Round(_) => {
                self.chairs.iter_mut().for_each(|chair| chair.badge.clear());
                return told;
            }
            Event::Board(cards) | Event::Dealt { cards, .. } if self.table.round() > 0 => {
                self.fresh.extend(cards.iter());
                return told;
            }
            Event::Win { seat, pot, chips, .. } => {
                self.paid.resize(self.paid.len().max(usize::from(pot) + 1), 0);
                self.paid[usize::from(pot)] = self.paid[usize::from(pot)].saturating_add(chips);
                self.chairs[seat].won = self.chairs[seat].won.saturating_add(chips);
                self.collect();
                return told;
            }
            Event::Show { .. } | Event::Muck { .. } => {
                self.collect();
                return told;
            }
            Event::Fold { seat } => {
                self.chairs[seat].has_folded = true;
                (seat, String::new())
            }
            Event::Check { seat } => (seat, "Check".to_owned()),
            Event::Call { seat, .. } => (seat, "Call".to_owned()),
            Event::Raise { seat, .. } => (seat, if is_raise { "Raise" } else { "Bet" }.to_owned()),
            Event::Discard { seat, cards } if cards.count() == 0 => (seat, "Pat".to_owned()),
            Event::Discard { seat, cards } => (seat, format!("Draws {}", cards.count())),
            Event::Declare { seat, declaration } => {
                self.collect();
                (seat, declaration.name().to_owned())
            }
            _ => return told,
        };
        self.chairs[seat].badge = badge;
        told
    }

    fn collect(&mut self) {
        let is_of_betting = |chair: &&mut Chair| !chair.badge.starts_with(char::is_lowercase);
        self.chairs.iter_mut().filter(is_of_betting).for_each(|chair| chair.badge.clear());
    }

    fn seats_in(&self) -> Vec<Seat> {
        (0..self.chairs.len()).filter(|&seat| !self.chairs[seat].has_folded).collect()
    }

    /// They are cut where a player who is all-in stops.
    fn pots(&self) -> Vec<(String, Chips)> {
        let layers: Vec<Chips> = self.table.pots().map(|pot| pot.chips).filter(|&chips| chips > 0).collect();
        let pot = |(nth, &chips): (usize, &Chips)| {
            let name = match (nth, layers.len()) {
                (_, 1) => "Pot".to_owned(),
                (0, _) => "Main pot".to_owned(),
                _ => format!("Side pot {nth}"),
            };
            (name, chips.saturating_sub(self.paid.get(nth).copied().unwrap_or(0)))
        };
        layers.iter().enumerate().map(pot).filter(|&(_, chips)| chips > 0).collect()
    }

    /// The table as it is now. With `odds`, hands are compared if all that are still in are face up.
    pub fn felt(&mut self, nearest: Seat, focus: Option<Seat>, odds: bool) -> Felt {
        let (game, fresh, mut chairs) =
            (self.story.game, std::mem::take(&mut self.fresh), self.chairs.clone());
        let hole_cards = usize::from(game.family().hole_cards);
        for (seat, (chair, sitting)) in chairs.iter_mut().zip(self.table.seats()).enumerate() {
            (chair.stack, chair.bet) = (sitting.stack, sitting.bet);
            let down = if chair.has_folded || !sitting.hole.is_empty() { 0 } else { hole_cards };
            chair.cards = Faces { up: sorted(&sitting.hole), down, fresh: fresh.clone() };
            chair.is_in_focus = focus == Some(seat);
            if !chair.has_folded {
                chair.holding = self.story.hand_name(&self.table, seat).unwrap_or_default();
            }
        }
        let seats_in = self.seats_in();
        let is_whole = |&seat: &Seat| self.table.seats()[seat].hole.len() == hole_cards;
        if odds && self.paid.is_empty() && seats_in.len() > 1 && seats_in.iter().all(is_whole) {
            let key = (seats_in.clone(), self.table.board().len());
            if self.equities.0 != key {
                self.equities = (key, self.equities(&seats_in).unwrap_or_default());
            }
            seats_in
                .iter()
                .zip(&self.equities.1)
                .for_each(|(&seat, &share)| chairs[seat].equity = Some(share));
            if game.family().has_draws() && seats_in.iter().all(|&seat| !chairs[seat].holding.is_empty()) {
                self.mark_the_best(game, &seats_in, &mut chairs);
            }
        }
        let pots = self.pots();
        let total = pots
            .iter()
            .map(|pot| pot.1)
            .chain(chairs.iter().map(|chair| chair.bet))
            .fold(0, Chips::saturating_add);
        let board = Faces { up: self.table.board().to_vec(), down: 0, fresh };
        Felt { chairs, nearest, board, pots, total, legend: String::new() }
    }

    /// Only games with a board have them.
    fn equities(&self, seats_in: &[Seat]) -> Option<Vec<f64>> {
        let (family, seats) = (self.story.game.family(), self.table.seats());
        let range = |&seat: &Seat| {
            Range::read(&seats[seat].hole.iter().map(Card::to_string).collect::<String>(), family.hole_cards)
                .ok()
        };
        let folded = (0..seats.len()).filter(|seat| !seats_in.contains(seat));
        let dead: Vec<Card> = folded.flat_map(|seat| seats[seat].hole.to_vec()).collect();
        let ranges = seats_in.iter().map(range).collect::<Option<_>>()?;
        let matchup = Matchup::new(family, ranges, &self.table.board(), &dead).ok()?;
        let equities = match matchup.work(None) {
            ..=EQUITY_WORK => matchup.exact(|_| true),
            _ => matchup.sampled(EQUITY_SAMPLES, 0, |_| true),
        };
        Some(equities.ok()?.shares)
    }

    /// With draws to come a hand's worth depends on the play, so a draw game only tells who is ahead.
    fn mark_the_best(&self, game: &Game, seats_in: &[Seat], chairs: &mut [Chair]) {
        let rankings = match game.showdown() {
            Showdown::Declared { high, low, .. } => vec![("Best low", low), ("Best high", high)],
            other => vec![("Best", other.ranking())],
        };
        for (word, ranking) in rankings {
            let strength = |seat: Seat| ranking.strength(&self.table.seats()[seat].hole, &[]);
            let best = seats_in.iter().map(|&seat| strength(seat)).max();
            for &seat in seats_in.iter().filter(|&&seat| Some(strength(seat)) == best) {
                chairs[seat].lead = if chairs[seat].lead.is_empty() { word } else { "Best both" };
            }
        }
    }
}
