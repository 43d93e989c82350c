//! The cards of a hand that are taken as known at some point of it.

use felt_arena_engine::{CardSet, Cards, Game, MAX_SEATS, Replay, Seat, SeatSet, Step};

/// `KnownCards` are the cards in play. Those that are unknown, and those to come, are any of the `stub`.
#[derive(Clone, PartialEq)]
pub struct KnownCards {
    pub holes: [Cards; MAX_SEATS],
    pub board: Cards,
    pub stub: CardSet,
    pub seats_in: SeatSet,
    pub to_come: CardsToCome,
}

/// `CardsToCome` are what a game deals after one of its betting rounds.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct CardsToCome {
    /// The cards for each seat, apart from those of draws.
    pub each_seat: usize,
    pub board: usize,
    pub draws: usize,
    /// Whether the players still choose cards or declare.
    pub has_choices: bool,
}

/// `NewCards` are cards that become known: those of a seat, or with `None` those of the board.
pub type NewCards = (Option<Seat>, Cards);

impl CardsToCome {
    pub fn after_round(game: &Game, round: u8) -> Self {
        let rounds = game.steps().split_inclusive(|step| step.bet_rules().is_some());
        let mut to_come = Self::default();
        for &step in rounds.skip(usize::from(round) + 1).flatten() {
            to_come.each_seat += usize::from(step.cards_dealt());
            to_come.board += if let Step::Board(cards) = step { cards.into() } else { 0 };
            to_come.draws += usize::from(matches!(step, Step::Draw(_)));
            to_come.has_choices |= step.cards_to_choose().is_some() || step == Step::Declare;
        }
        to_come
    }
}

impl KnownCards {
    /// Returns a table's cards, of which `visible` gives each seat's, or `None` if a card is there twice.
    pub fn at(game: &Game, table: &Replay, visible: impl Fn(Seat) -> Cards) -> Option<Self> {
        let mut known = Self {
            holes: [Cards::NONE; _],
            board: table.board(),
            stub: game.deck().cards(table.seats().len()),
            seats_in: table.seats_in(),
            to_come: CardsToCome::after_round(game, table.round()),
        };
        known.take_from_stub(&table.board())?;
        for seat in table.seats_in().iter() {
            known.holes[seat] = visible(seat);
            known.take_from_stub(&visible(seat))?;
        }
        Some(known)
    }

    /// Returns the cards of a table that one seat can see.
    pub fn seen_by(game: &Game, table: &Replay, seat: Seat) -> Option<Self> {
        Self::at(game, table, |other| {
            let hole = table.seats()[other].hole;
            if other == seat { hole } else { hole.seen_by_others() }
        })
    }

    fn take_from_stub(&mut self, cards: &Cards) -> Option<()> {
        let rest = self.stub - cards.set();
        (rest.len() + cards.len() == self.stub.len()).then(|| self.stub = rest)
    }

    pub fn list_of(&mut self, seat: Option<Seat>) -> &mut Cards {
        match seat {
            Some(seat) => &mut self.holes[seat],
            None => &mut self.board,
        }
    }

    /// Puts cards of the stub in the place of unknown ones.
    pub fn reveal(&mut self, new_cards: &[NewCards]) {
        for (seat, cards) in new_cards {
            let list = self.list_of(*seat);
            let still_unknown = list.unknown() - cards.len();
            *list = list.iter().chain(cards.iter()).copied().collect();
            (0..still_unknown).for_each(|_| list.push_unknown());
            self.stub = self.stub - cards.set();
        }
    }

    /// Returns the number of unknown cards in play and of cards to come, apart from those of draws.
    pub fn missing(&self) -> usize {
        let of_seats = self.seats_in.iter().map(|seat| self.holes[seat].unknown() + self.to_come.each_seat);
        of_seats.sum::<usize>() + self.board.unknown() + self.to_come.board
    }
}
