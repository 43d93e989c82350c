//! One table: its hand in play, and what the record will need of it.

use felt_arena_engine::{Dealer, Hand, Seat};

use super::{
    Deal, Terms,
    answer::{Answer, fault_of},
    view::History,
};
use crate::store::{Fault, FaultAt, Played, Recorder};

pub(super) struct Table {
    number: u32,
    in_play: Option<InPlay>,
    history: History,
    /// How many turns each seat has had.
    decisions: Vec<u32>,
    faults: Vec<FaultAt>,
    /// A bit for each seat that the referee has played for after a forfeit.
    forfeited: u32,
}

struct InPlay {
    dealer: Dealer,
    hand: u64,
    index: u64,
    deal: u64,
    players: Vec<u32>,
}

impl Table {
    pub fn new(number: u32) -> Self {
        Self {
            number,
            in_play: None,
            history: History::default(),
            decisions: Vec::new(),
            faults: Vec::new(),
            forfeited: 0,
        }
    }

    pub fn is_free(&self) -> bool {
        self.in_play.is_none()
    }

    pub fn deal(&mut self, Deal { hand, index, number, players, setup }: Deal, terms: &Terms) {
        let dealer = Dealer::new(terms.game, setup, terms.seed.deck(number))
            .expect("formats deal only possible hands");
        self.history.restart();
        self.history.catch_up(dealer.hand());
        self.decisions.clear();
        self.decisions.resize(players.len(), 0);
        self.faults.clear();
        self.forfeited = 0;
        self.in_play = Some(InPlay { dealer, hand, index, deal: number, players });
    }

    fn in_play(&self) -> &InPlay {
        self.in_play.as_ref().expect("the table has a hand in play")
    }

    pub fn number(&self) -> u32 {
        self.number
    }

    pub fn hand(&self) -> &Hand {
        self.in_play().dealer.hand()
    }

    pub fn hand_number(&self) -> u64 {
        self.in_play().hand
    }

    pub fn players(&self) -> &[u32] {
        &self.in_play().players
    }

    pub fn player_in(&self, seat: Seat) -> usize {
        self.players()[seat] as usize
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The randomness for the seat's next decision.
    pub fn turn_seed(&self, seat: Seat, seed: &felt_arena_engine::Seed) -> u64 {
        seed.turn_seed(self.in_play().deal, seat, self.decisions[seat])
    }

    /// Plays the answer, or else the default action, and then returns why.
    pub fn play(&mut self, seat: Seat, answer: Answer) -> Option<Fault> {
        let dealer = &mut self.in_play.as_mut().expect("the table has a hand in play").dealer;
        let event = dealer.hand().events().len();
        let outcome = match answer {
            Answer::Action(action) => dealer.act(seat, action).map_err(|illegal| Some(fault_of(illegal))),
            Answer::Fault(fault) => Err(Some(*fault)),
            Answer::Forfeited | Answer::Open => {
                self.forfeited |= 1 << seat;
                Err(None)
            }
        };
        if outcome.is_err() {
            let legal = dealer.hand().legal(seat).expect("only a seat whose turn it is was asked");
            dealer.act(seat, legal.default_action()).expect("the default action is always legal");
        }
        self.decisions[seat] += 1;
        self.history.catch_up(dealer.hand());
        let fault = outcome.err()??;
        self.faults.push(FaultAt { event, seat, fault: fault.clone() });
        Some(fault)
    }

    /// Records a fault that costs no turn.
    pub fn note(&mut self, seat: Seat, fault: Fault) {
        self.faults.push(FaultAt { event: self.hand().events().len(), seat, fault });
    }

    /// Hands a finished hand to the record, and frees the table.
    pub fn close(&mut self, recorder: &mut Recorder) {
        let InPlay { dealer, index, players, .. } = self.in_play();
        let (decisions, forfeited) = (self.decisions.iter().sum(), self.forfeited);
        let played = Played {
            hand: dealer.hand(),
            table: self.number,
            players,
            decisions,
            faults: &self.faults,
            forfeited,
        };
        recorder.hand(*index, &played);
        self.in_play = None;
    }
}
