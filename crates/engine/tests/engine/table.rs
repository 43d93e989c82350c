//! Hands with chosen cards, played from a short script.

use felt_arena_engine::*;

pub fn cards(text: &str) -> Cards {
    text.parse().unwrap()
}

pub fn preset(name: &str) -> Game {
    Preset::named(name).unwrap().game()
}

pub fn game(family: &str, draws: &[u8], betting: Betting) -> Game {
    Game::new(Family::named(family).unwrap(), draws, betting).unwrap()
}

pub fn blinds(small_blind: Chips, big_blind: Chips) -> Stakes {
    Stakes { small_blind, big_blind, ..Stakes::default() }
}

pub fn antes(ante: Chips) -> Stakes {
    Stakes { ante, ..Stakes::default() }
}

/// No-limit hold'em with blinds of 10 and 20.
pub fn holdem(stacks: &[Chips]) -> Table {
    Table::new(preset("holdem"), blinds(10, 20), stacks)
}

/// Plays a script such as "check, bet 40, call, fold, throw 2c9d, pat, swing". Each action goes to the first
/// seat that has a turn.
fn script(text: &str) -> impl Iterator<Item = (&str, Action)> {
    text.split(", ").map(|words| {
        let action = match words.split_once(' ').unwrap_or((words, "")) {
            ("fold", "") => Action::Fold,
            ("check" | "call", "") => Action::CheckOrCall,
            ("bet" | "raise", to) => Action::RaiseTo(to.parse().unwrap()),
            ("throw", thrown) => Action::Discard(cards(thrown)),
            ("pat", "") => Action::Discard(Cards::NONE),
            ("high", "") => Action::Declare(Declaration::High),
            ("low", "") => Action::Declare(Declaration::Low),
            ("swing", "") => Action::Declare(Declaration::Swing),
            _ => panic!("no such action: {words}"),
        };
        (words, action)
    })
}

/// What cases do with a hand, whether its cards are chosen or come from a seed.
pub trait Play: Sized {
    fn state(&self) -> &Hand;

    fn attempt(&mut self, seat: Seat, action: Action) -> Result<(), IllegalAction>;

    #[track_caller]
    fn turn(&self) -> (Seat, Legal) {
        self.state().turns().next().expect("someone has a turn")
    }

    #[track_caller]
    fn play(mut self, actions: &str) -> Self {
        for (words, action) in script(actions) {
            if action == Action::CheckOrCall {
                assert_eq!(words == "check", self.owed() == 0, "{words}, with {} to call", self.owed());
            }
            assert_eq!(self.attempt(self.seat(), action), Ok(()), "{words}");
        }
        self
    }

    /// Everyone calls and stands pat, up to the declarations or the end.
    fn call_down(mut self) -> Self {
        while let Next::Turn { seat, legal } = self.state().next() {
            let action = match legal {
                Legal::Bet { .. } => Action::CheckOrCall,
                _ => Action::Discard(Cards::NONE),
            };
            self.attempt(seat, action).unwrap();
        }
        self
    }

    #[track_caller]
    fn refusal(&mut self, words: &str) -> IllegalAction {
        let (_, action) = script(words).next().unwrap();
        self.attempt(self.seat(), action).unwrap_err()
    }

    #[track_caller]
    fn seat(&self) -> Seat {
        self.turn().0
    }

    #[track_caller]
    fn owed(&self) -> Chips {
        let (_, Legal::Bet { to_call, .. }) = self.turn() else { panic!("no bet is due") };
        to_call
    }

    /// The smallest and the largest raise-to.
    #[track_caller]
    fn raises(&self) -> Result<(Chips, Chips), NoRaise> {
        let (_, Legal::Bet { raise, .. }) = self.turn() else { panic!("no bet is due") };
        raise.map(|range| (range.min, range.max))
    }

    #[track_caller]
    fn payoffs(&self) -> Vec<Chips> {
        assert_eq!(self.state().next(), Next::Over);
        self.state().payoffs().collect()
    }

    /// Each win as pot, seat and chips.
    fn wins(&self) -> Vec<(u8, Seat, Chips)> {
        self.pick(|event| match event {
            Event::Win { pot, seat, chips, .. } => Some((pot, seat, chips)),
            _ => None,
        })
    }

    fn pick<T>(&self, choose: impl Fn(Event) -> Option<T>) -> Vec<T> {
        self.state().events().iter().copied().filter_map(choose).collect()
    }

    fn saw(&self, event: Event) -> bool {
        self.state().events().contains(&event)
    }
}

impl Play for Dealer {
    fn state(&self) -> &Hand {
        self.hand()
    }

    fn attempt(&mut self, seat: Seat, action: Action) -> Result<(), IllegalAction> {
        self.act(seat, action)
    }
}

#[derive(Clone)]
pub struct Table {
    hand: Hand,
    stub: Vec<Card>,
}

impl Table {
    /// A hand whose cards do not matter.
    pub fn new(game: Game, stakes: Stakes, stacks: &[Chips]) -> Self {
        Self::set_up(game, Setup::new(&stakes, stacks.iter().copied()))
    }

    pub fn set_up(game: Game, setup: Setup) -> Self {
        Self::stacked(game, setup, "")
    }

    /// The same hand from its start, with these cards: each seat's, then the board's or the draws'.
    pub fn dealt(self, top: &str) -> Self {
        Self::stacked(*self.hand.game(), self.hand.setup().clone(), top)
    }

    fn stacked(game: Game, setup: Setup, top: &str) -> Self {
        let mut stub: Vec<Card> = top.split_whitespace().flat_map(|text| cards(text).to_vec()).collect();
        stub.extend((game.deck().cards(setup.seats.len()) - stub.iter().copied().collect()).iter());
        let mut table = Self { hand: Hand::new(game, setup).unwrap(), stub };
        table.carry_on();
        table
    }

    fn carry_on(&mut self) {
        loop {
            let mut take = |count: u8| self.stub.drain(..usize::from(count)).collect();
            match self.hand.next() {
                Next::Deal { seat, cards } => self.hand.deal(seat, take(cards)).unwrap(),
                Next::Board { cards } => self.hand.deal_board(take(cards)).unwrap(),
                Next::Showdown => self.hand.settle().unwrap(),
                Next::Turn { .. } | Next::Declarations | Next::Over => return,
            }
        }
    }
}

impl Play for Table {
    fn state(&self) -> &Hand {
        &self.hand
    }

    fn attempt(&mut self, seat: Seat, action: Action) -> Result<(), IllegalAction> {
        self.hand.act(seat, action)?;
        self.carry_on();
        Ok(())
    }
}

/// A dealer with this deal of the seed "42".
pub fn seeded(game: Game, stakes: Stakes, stacks: &[Chips], deal: u64) -> Dealer {
    Dealer::new(game, Setup::new(&stakes, stacks.iter().copied()), Seed::new("42").deck(deal)).unwrap()
}

/// Everyone calls and throws every card, until this many draws are done.
pub fn throw_everything(mut dealer: Dealer, draws: u8) -> Dealer {
    while let Next::Turn { seat, legal } = dealer.hand().next() {
        let action = match legal {
            Legal::Bet { .. } if dealer.hand().round() == draws => break,
            Legal::Bet { .. } => Action::CheckOrCall,
            _ => Action::Discard(dealer.hand().players()[seat].hole()),
        };
        dealer.act(seat, action).unwrap();
    }
    dealer
}

/// The cards of those still in: "AsKd 7h7c".
pub fn holes(dealer: &Dealer) -> String {
    let players = dealer.hand().players().iter().filter(|player| !player.has_folded());
    players.map(|player| player.hole().to_string()).collect::<Vec<_>>().join(" ")
}
