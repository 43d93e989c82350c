//! Forced bets and betting rounds, in every structure.

use super::{Event, Hand, Legal, Next, NoRaise, RaiseRange, player::CardState};
use crate::{BetRules, BetSize, Betting, Chips, Seat, Setup};

/// The state of one betting round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct BettingRound {
    /// The total that a player must match.
    bet: Chips,
    /// The least that a raise adds: the last full bet or raise, or in fixed-limit the round's bet size.
    full_raise: Chips,
    /// In fixed-limit, the last total that counted as a bet.
    counted: Chips,
    /// In fixed-limit, the number of bets that count toward the cap.
    bets: u32,
    /// In fixed-limit, the most bets in this round.
    cap: Option<u32>,
}

impl Hand {
    pub(super) fn post_forced_bets(&mut self) {
        // A short big blind who antes for the table pays the blind first.
        let lone_ante = self.setup.seats.iter().filter(|seat| seat.ante > 0).count() == 1;
        if !lone_ante {
            self.post_antes();
        }
        if !self.game.has_bring_in() {
            for seat in Setup::posting_order(self.players.len()) {
                let setup = self.setup.seats[seat];
                self.post_blind(seat, setup.blind + setup.posted);
            }
        }
        if lone_ante {
            self.post_antes();
        }
        for seat in 0..self.players.len() {
            self.post_ante(seat, self.setup.seats[seat].fee, true);
        }
    }

    fn post_blind(&mut self, seat: Seat, due: Chips) {
        let chips = due.min(self.players[seat].stack);
        if chips > 0 {
            self.put_in(seat, chips);
            self.events.push(Event::Blind { seat, chips });
        }
    }

    fn post_antes(&mut self) {
        for seat in 0..self.players.len() {
            self.post_ante(seat, self.setup.seats[seat].ante, self.setup.dead_antes);
        }
    }

    fn post_ante(&mut self, seat: Seat, due: Chips, dead: bool) {
        let player = &mut self.players[seat];
        let chips = due.min(player.stack);
        if chips > 0 {
            player.stack -= chips;
            player.staked += if dead { 0 } else { chips };
            self.pot += chips;
            self.events.push(Event::Ante { seat, chips });
        }
    }

    fn put_in(&mut self, seat: Seat, chips: Chips) {
        let player = &mut self.players[seat];
        player.stack -= chips;
        player.bet += chips;
        player.staked += chips;
        self.pot += chips;
    }

    pub(super) fn begin_betting(&mut self, rules: BetRules) {
        self.announce_round();
        let first = self.first_seat(rules.opener);
        let can_two_bet = self.can_two_bet();
        let is_brought_in = self.round == 0 && self.game.has_bring_in();
        // A blind or a bring-in sets the bet in full, even where its player was short of it.
        let bet = match self.round {
            0 if is_brought_in && can_two_bet => self.post_bring_in(first),
            0 if !is_brought_in => {
                self.setup.seats.iter().map(|seat| seat.blind + seat.posted).fold(0, Chips::max)
            }
            _ => 0,
        };
        let (full_raise, cap) = match self.game.betting() {
            Betting::FixedLimit { cap } => (self.fixed_bet(rules.size), rules.cap.map(u32::from).or(cap)),
            _ => (self.setup.min_bet.max(bet), None),
        };
        // The big blind counts as one bet, and a straddle as another. A bring-in counts only once it is completed.
        let counted = if is_brought_in && bet < full_raise { 0 } else { bet };
        let bets = u32::from(counted > 0) + u32::from(counted > full_raise);
        self.betting = BettingRound { bet, full_raise, counted, bets, cap };
        if can_two_bet {
            self.aggressor = None;
        }
        self.await_bet(first);
    }

    /// Has the first seat with chips post the bring-in, and returns its full size. That seat then has the first turn, in
    /// which it leaves the bet there with a check, or completes it with a raise.
    fn post_bring_in(&mut self, first: Seat) -> Chips {
        let seat =
            self.clockwise(first).find(|&seat| self.players[seat].can_bet()).expect("two players can bet");
        let bring_in = self.setup.seats[seat].blind;
        self.post_blind(seat, bring_in);
        bring_in
    }

    fn fixed_bet(&self, size: BetSize) -> Chips {
        let has_open_pair = size == BetSize::BigOnOpenPair && self.has_open_pair();
        size.chips(self.round, self.game.rounds(), [self.setup.min_bet, self.setup.big_bet], has_open_pair)
    }

    /// Gives the turn to the first seat from `first` on that has a decision, or ends the round.
    fn await_bet(&mut self, first: Seat) {
        match self.clockwise(first).find(|&seat| self.has_decision(seat)) {
            Some(seat) => {
                let to_call = self.to_call(seat);
                self.next = Next::Turn { seat, legal: Legal::Bet { to_call, raise: self.raise_range(seat) } };
            }
            None => {
                self.close_round();
                self.rounds_left -= 1;
                self.is_round_unannounced = self.rounds_left > 0;
                self.round += u8::from(self.rounds_left > 0);
                self.end_step();
            }
        }
    }

    fn to_call(&self, seat: Seat) -> Chips {
        let player = &self.players[seat];
        (self.betting.bet - player.bet).min(player.stack)
    }

    fn opponents(&self, seat: Seat) -> impl Iterator<Item = &super::Player> {
        let others = self.players.iter().enumerate().filter(move |&(other, _)| other != seat);
        others.map(|(_, player)| player).filter(|player| !player.has_folded())
    }

    fn has_decision(&self, seat: Seat) -> bool {
        let player = &self.players[seat];
        player.can_bet()
            && (player.acted_at.is_none() || player.bet < self.betting.bet)
            && self.opponents(seat).any(|other| other.stack > 0 || other.bet > player.bet)
    }

    fn raise_range(&self, seat: Seat) -> Result<RaiseRange, NoRaise> {
        let player = &self.players[seat];
        let round = &self.betting;
        let all_in = player.bet + player.stack;
        if all_in <= round.bet {
            return Err(NoRaise::NoChips);
        }
        if !self.opponents(seat).any(|other| other.bet + other.stack > round.bet) {
            return Err(NoRaise::NobodyCanCall);
        }
        let pot_after_calling = self.pot + round.bet - player.bet;
        let reopened = |acted_at| match self.game.betting() {
            Betting::FixedLimit { .. } => round.counted > acted_at,
            _ => round.bet - acted_at >= round.full_raise,
        };
        let min = round.bet + round.full_raise;
        let (min, max) = match self.game.betting() {
            Betting::NoLimit => (min, all_in),
            Betting::PotLimit => (min, min.max(round.bet + pot_after_calling)),
            Betting::HalfPot => (min, min.max(round.bet + pot_after_calling / 2)),
            Betting::FixedLimit { .. } if let Some(cap) = round.cap.filter(|&cap| round.bets >= cap) => {
                return Err(NoRaise::Capped(cap));
            }
            Betting::FixedLimit { .. } => {
                (round.counted + round.full_raise, round.counted + round.full_raise)
            }
        };
        if !player.acted_at.is_none_or(reopened) {
            return Err(NoRaise::NotReopened);
        }
        Ok(RaiseRange { min: min.min(all_in), max: max.min(all_in) })
    }

    pub(super) fn fold(&mut self, seat: Seat) {
        self.players[seat].card_state = CardState::Folded;
        self.events.push(Event::Fold { seat });
        if self.seats_in().count() > 1 {
            self.await_bet(seat + 1);
        } else {
            self.close_round();
            self.pay_pots().expect("a pot with one claimant needs no cards");
        }
    }

    pub(super) fn check_or_call(&mut self, seat: Seat) {
        let chips = self.to_call(seat);
        self.put_in(seat, chips);
        self.events.push(if chips == 0 { Event::Check { seat } } else { Event::Call { seat, chips } });
        self.players[seat].acted_at = Some(self.betting.bet);
        self.await_bet(seat + 1);
    }

    pub(super) fn raise(&mut self, seat: Seat, to: Chips) {
        let round = &mut self.betting;
        match self.game.betting() {
            // An all-in of under half a bet is not counted, and the next raise completes it.
            Betting::FixedLimit { .. } if 2 * (to - round.counted) < round.full_raise => {}
            Betting::FixedLimit { .. } => {
                round.counted = to;
                round.bets = round.bets.saturating_add(1);
            }
            _ => round.full_raise = round.full_raise.max(to - round.bet),
        }
        round.bet = to;
        self.put_in(seat, to - self.players[seat].bet);
        self.events.push(Event::Raise { seat, to });
        self.players[seat].acted_at = Some(to);
        self.aggressor = Some(seat);
        self.await_bet(seat + 1);
    }

    /// Gives back what nobody matched, and sweeps the bets into the pot.
    fn close_round(&mut self) {
        let mut top_seat = 0;
        let mut top = 0;
        let mut second = 0;
        for (seat, player) in self.players.iter().enumerate() {
            second = second.max(player.bet.min(top));
            if player.bet > top {
                top_seat = seat;
                top = player.bet;
            }
        }
        if top > second {
            self.put_in(top_seat, second - top);
            self.events.push(Event::Returned { seat: top_seat, chips: top - second });
        }
        for player in &mut self.players {
            player.bet = 0;
            player.acted_at = None;
        }
    }

    /// Returns whether no more chips can go in: the last round is done, or all but one player are all-in.
    pub fn betting_is_over(&self) -> bool {
        match self.next {
            Next::Turn { legal: Legal::Bet { .. }, .. } => false,
            Next::Showdown | Next::Over => true,
            _ if self.rounds_left == self.game.rounds() => false,
            _ => self.rounds_left == 0 || !self.can_two_bet(),
        }
    }

    pub(crate) fn can_two_bet(&self) -> bool {
        self.players.iter().filter(|player| player.can_bet()).count() > 1
    }
}
