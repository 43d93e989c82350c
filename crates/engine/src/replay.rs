//! The table after each event of a recorded hand.

use crate::{Cards, Chips, Event, MAX_CHIPS, MAX_SEATS, Pot, Seat, SeatSet, Setup, pot::cut_pots};

/// A `ReplaySeat` is one seat of a [`Replay`], after the events that have been applied.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReplaySeat {
    /// The chips behind, including any that have been won.
    pub stack: Chips,
    /// The chips that the seat has bet in this round.
    pub bet: Chips,
    /// All chips that the seat has put in and not taken back uncalled, including `antes` and `bet`.
    pub put_in: Chips,
    /// The antes and fees that the seat has paid.
    pub antes: Chips,
    pub won: Chips,
    /// The cards that the seat holds. In a redacted record, those that are not face up are unknown until they are shown.
    pub hole: Cards,
    /// The betting round in which the seat folded.
    pub folded_in: Option<u8>,
    /// Whether the seat has put in its last chip. It stays true when chips are returned or won.
    pub went_all_in: bool,
    pub has_shown: bool,
    pub has_mucked: bool,
    /// How often the seat has chosen cards to draw, discard or turn up. See [`Game::choice`](crate::Game::choice).
    pub choices: usize,
    /// The cards of its latest such choice, until it is next dealt any.
    pub latest_choice: Cards,
    /// How much of `antes` can count toward side pots. The rest is dead money.
    live_ante: Chips,
}

impl ReplaySeat {
    pub fn has_folded(&self) -> bool {
        self.folded_in.is_some()
    }

    /// Returns whether the seat is still in and has no chips behind.
    pub fn is_all_in(&self) -> bool {
        self.stack == 0 && !self.has_folded()
    }

    fn dead_money(&self) -> Chips {
        (self.antes - self.live_ante).max(0)
    }

    /// Takes up to `chips` from the stack, and returns how many it took.
    fn pay(&mut self, chips: Chips) -> Chips {
        // Winnings cannot be bet again, or a damaged record could make the totals grow without limit.
        let paid = chips.clamp(0, self.stack - self.won);
        self.stack -= paid;
        self.put_in += paid;
        self.went_all_in |= self.stack == 0;
        paid
    }
}

/// A `Replay` follows the events of a recorded hand, and gives the table after each of them.
///
/// It does not judge the events, as a [`Hand`](crate::Hand) would, so it also follows a redacted record. A damaged
/// record cannot make it panic: it moves no chips that are not there, and it ignores unknown seats and cards
/// beyond [`Cards::CAPACITY`]. No amount that it returns is negative or more than the chips at the table.
///
/// ```
/// use felt_arena_engine::{Action, Dealer, Preset, Replay, Seed, Setup};
///
/// let holdem = Preset::named("holdem").unwrap();
/// let setup = Setup::new(&holdem.stakes, [10_000, 10_000]);
/// let mut dealer = Dealer::new(holdem.game(), setup.clone(), Seed::new("42").deck(1))?;
/// dealer.act(1, Action::RaiseTo(300))?;
///
/// let mut replay = Replay::new(&setup);
/// for event in dealer.hand().events() {
///     replay.apply(event);
/// }
/// assert_eq!(replay.pot(), 400);
/// assert_eq!(replay.to_call(0), 200);
/// assert_eq!(replay.seats()[1].stack, 9_700);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    seats: Vec<ReplaySeat>,
    board: Cards,
    round: u8,
    /// The chips that each pot has paid out. A hand has no more pots than seats.
    paid: [Chips; MAX_SEATS],
}

impl Replay {
    /// Returns the table before the first event, when no forced bet has been posted.
    pub fn new(setup: &Setup) -> Self {
        let seats = setup.seats.iter().take(MAX_SEATS).map(|seat| ReplaySeat {
            stack: seat.stack.clamp(0, MAX_CHIPS),
            live_ante: if setup.dead_antes { 0 } else { seat.ante.max(0) },
            ..ReplaySeat::default()
        });
        Self { seats: seats.collect(), board: Cards::NONE, round: 0, paid: [0; MAX_SEATS] }
    }

    /// Returns the table after all of `events`.
    pub fn after(setup: &Setup, events: &[Event]) -> Self {
        let mut replay = Self::new(setup);
        for event in events {
            replay.apply(event);
        }
        replay
    }

    /// Applies the next event. The end of a betting round has no event of its own, so the bets stay in front of the
    /// seats until the next round, declaration, show, muck or win.
    #[inline]
    pub fn apply(&mut self, event: &Event) {
        if event.seat().is_some_and(|seat| seat >= self.seats.len()) {
            return;
        }
        match *event {
            Event::Ante { seat, chips } => {
                let paid = self.seats[seat].pay(chips);
                self.seats[seat].antes += paid;
            }
            Event::Blind { seat, chips } | Event::Call { seat, chips } => self.add_to_bet(seat, chips),
            Event::Raise { seat, to } => self.add_to_bet(seat, to.saturating_sub(self.seats[seat].bet)),
            Event::Returned { seat, chips } => {
                let seat = &mut self.seats[seat];
                let returned = chips.clamp(0, seat.bet);
                seat.bet -= returned;
                seat.put_in -= returned;
                seat.stack += returned;
            }
            Event::Fold { seat } => self.seats[seat].folded_in = Some(self.round),
            Event::Check { .. } => {}
            Event::Dealt { seat, cards } => {
                self.seats[seat].hole.append(cards);
                self.seats[seat].latest_choice = Cards::NONE;
            }
            Event::Discard { seat, cards } => {
                let seat = &mut self.seats[seat];
                seat.hole.discard(cards);
                seat.choices += 1;
                seat.latest_choice = cards;
            }
            Event::Board(cards) => self.board.append(cards),
            Event::Round(round) => {
                self.collect_bets();
                self.round = round;
            }
            Event::Declare { .. } => self.collect_bets(),
            Event::Show { seat, cards } => {
                self.collect_bets();
                self.seats[seat].hole = cards;
                self.seats[seat].has_shown = true;
            }
            Event::Muck { seat } => {
                self.collect_bets();
                self.seats[seat].has_mucked = true;
            }
            Event::Win { seat, pot, chips, .. } => {
                self.collect_bets();
                self.pay_out(seat, pot.into(), chips);
            }
        }
    }

    pub fn seats(&self) -> &[ReplaySeat] {
        &self.seats
    }

    /// Returns the seats that have not folded.
    pub fn seats_in(&self) -> SeatSet {
        SeatSet::of((0..self.seats.len()).filter(|&seat| !self.seats[seat].has_folded()))
    }

    pub fn board(&self) -> Cards {
        self.board
    }

    /// Returns the betting round, counted from 0.
    pub fn round(&self) -> u8 {
        self.round
    }

    /// Returns all chips that have been put in, including this round's bets and whatever has been paid out.
    pub fn pot(&self) -> Chips {
        self.seats.iter().map(|seat| seat.put_in).sum()
    }

    /// Returns the largest bet in front of any seat. It is below the big blind if that was posted short.
    pub fn highest_bet(&self) -> Chips {
        self.seats.iter().map(|seat| seat.bet).max().unwrap_or(0)
    }

    /// Returns what it would cost `seat` to match the [highest bet](Self::highest_bet), as far as its stack allows.
    pub fn to_call(&self, seat: Seat) -> Chips {
        self.seats.get(seat).map_or(0, |seat| (self.highest_bet() - seat.bet).min(seat.stack))
    }

    /// Returns the main pot and then the side pots, as [`Event::Win`] numbers them. This round's bets are not in them
    /// yet, and what they have [paid out](Self::paid_from) is not deducted.
    pub fn pots(&self) -> impl Iterator<Item = Pot> {
        let staked = |seat: Seat| {
            let seat = &self.seats[seat];
            seat.put_in - seat.bet - seat.dead_money()
        };
        let dead = self.seats.iter().map(ReplaySeat::dead_money).sum();
        cut_pots(self.seats.len(), staked, dead, self.seats_in())
    }

    /// Returns the chips that have been won from one of the [`pots`](Self::pots).
    pub fn paid_from(&self, pot: usize) -> Chips {
        self.paid.get(pot).copied().unwrap_or(0)
    }

    fn add_to_bet(&mut self, seat: Seat, chips: Chips) {
        let paid = self.seats[seat].pay(chips);
        self.seats[seat].bet += paid;
    }

    fn collect_bets(&mut self) {
        for seat in &mut self.seats {
            seat.bet = 0;
        }
    }

    fn pay_out(&mut self, seat: Seat, pot: usize, chips: Chips) {
        let unpaid: Chips = self.seats.iter().map(|seat| seat.put_in - seat.won).sum();
        if let Some(paid) = self.paid.get_mut(pot) {
            let won = chips.clamp(0, unpaid);
            *paid += won;
            self.seats[seat].won += won;
            self.seats[seat].stack += won;
        }
    }
}
