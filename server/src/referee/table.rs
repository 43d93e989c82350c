//! One table: its hand in play, and what the record will need of it.

use std::sync::Arc;

use felt_arena_engine::{Action, Dealer, Game, Hand, Seat, Seed};
use felt_arena_proto::v1::FaultCode;

use super::{
    Deal, Place, TournamentView,
    answer::{Answer, Remarks, fault_of},
    mix,
    view::History,
};
use crate::store::{Fault, FaultAt, MixAt, NoteAt, Played, Recorder};

#[derive(Default)]
pub(super) struct Table {
    in_play: Option<InPlay>,
    history: History,
    /// How many turns each seat has had.
    decisions: Vec<u32>,
    faults: Vec<FaultAt>,
    mixes: Vec<MixAt>,
    notes: Vec<NoteAt>,
    /// A bit for each seat that the referee has played for, its bot being gone.
    forfeited: u32,
}

struct InPlay {
    dealer: Dealer,
    place: Place,
    seed: Arc<Seed>,
    deal: u64,
    players: Vec<u32>,
    tournament: Option<Arc<TournamentView>>,
}

impl Table {
    pub fn is_free(&self) -> bool {
        self.in_play.is_none()
    }

    pub fn deal(&mut self, Deal { place, seed, number, players, setup, tournament }: Deal, game: Game) {
        assert!(self.is_free(), "formats deal only at free tables");
        let dealer = Dealer::new(game, setup, seed.deck(number)).expect("formats deal only possible hands");
        self.history.restart();
        self.history.catch_up(dealer.hand());
        self.decisions.clear();
        self.decisions.resize(players.len(), 0);
        self.faults.clear();
        self.mixes.clear();
        self.notes.clear();
        self.forfeited = 0;
        self.in_play = Some(InPlay { dealer, place, seed, deal: number, players, tournament });
    }

    fn in_play(&self) -> &InPlay {
        self.in_play.as_ref().expect("the table has a hand in play")
    }

    pub fn tournament(&self) -> Option<&TournamentView> {
        self.in_play().tournament.as_deref()
    }

    pub fn hand(&self) -> &Hand {
        self.in_play().dealer.hand()
    }

    pub fn place(&self) -> &Place {
        &self.in_play().place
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
    pub fn turn_seed(&self, seat: Seat) -> u64 {
        self.in_play().seed.turn_seed(self.in_play().deal, seat, self.decisions[seat])
    }

    /// What would be played for an answer, or why nothing would. `None` if the bot is gone.
    pub fn judge(&self, seat: Seat, answer: Answer) -> Option<Result<(Action, Option<MixAt>), Fault>> {
        let (InPlay { seed, deal, .. }, hand) = (self.in_play(), self.hand());
        Some(match answer {
            Answer::Action(action) => hand.check(seat, action).map(|()| (action, None)).map_err(fault_of),
            Answer::Mix(choices) => {
                let picked = mix::pick(&choices, seed.mix_lot(*deal, seat, self.decisions[seat]), hand, seat);
                picked.map(|picked| {
                    (
                        choices[picked].action,
                        Some(MixAt { event: hand.events().len(), seat, choices, picked }),
                    )
                })
            }
            Answer::Fault(fault) => Err(*fault),
            Answer::Forfeited | Answer::Open => return None,
        })
    }

    /// Plays the answer, or else the default action, and then returns why.
    pub fn play(&mut self, seat: Seat, answer: Answer) -> Option<Fault> {
        let (action, fault) = match self.judge(seat, answer) {
            Some(Ok((action, mix))) => {
                self.mixes.extend(mix);
                (action, None)
            }
            outcome => {
                let fault = outcome.and_then(Result::err);
                match &fault {
                    Some(fault) => self.book(seat, fault.clone()),
                    None => self.forfeited |= 1 << seat,
                }
                (
                    self.hand().legal(seat).expect("only a seat whose turn it is was asked").default_action(),
                    fault,
                )
            }
        };
        let dealer = &mut self.in_play.as_mut().expect("the table has a hand in play").dealer;
        dealer.act(seat, action).expect("the action has been judged, or is the default");
        self.decisions[seat] += 1;
        self.history.catch_up(dealer.hand());
        fault
    }

    /// Records a fault that costs no turn.
    pub fn book(&mut self, seat: Seat, fault: Fault) {
        self.faults.push(FaultAt { event: self.hand().events().len(), seat, fault });
    }

    /// Records what came with the seat's next answer.
    pub fn remark(&mut self, seat: Seat, Remarks { note, repair }: Remarks) {
        if !note.is_empty() {
            self.notes.push(NoteAt { event: self.hand().events().len(), seat, text: note });
        }
        if !repair.is_empty() {
            self.book(seat, Fault { code: FaultCode::Repaired, detail: repair });
        }
    }

    /// Hands a finished hand to the record, and frees the table.
    pub fn close(&mut self, recorder: &mut Recorder) {
        let InPlay { dealer, place, players, .. } = self.in_play();
        let (decisions, forfeited) = (self.decisions.iter().sum(), self.forfeited);
        let played = Played {
            hand: dealer.hand(),
            table: place.table,
            round: place.round,
            players,
            decisions,
            faults: &self.faults,
            mixes: &self.mixes,
            notes: &self.notes,
            forfeited,
        };
        recorder.hand(place.leg, place.index, &played);
        self.in_play = None;
    }
}
