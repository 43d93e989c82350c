//! One table: its hand in play, and what the record will need of it.

use std::sync::Arc;

use felt_arena_engine::{Action, Dealer, Game, Hand, Seat, Seed};
use felt_arena_proto::v1::FaultCode;
use futures_util::future::BoxFuture;

use super::{
    Deal, Findings, Place, Rehearsed, Script, TournamentView,
    answer::{Answer, Remarks, fault_of},
    mix,
    script::agrees,
    view::History,
};
use crate::store::{Fault, FaultAt, MixAt, NoteAt, Played, Recorder, redeal};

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
    redealt: u32,
    script: Option<Box<Script>>,
    /// Whether it has left its script.
    is_played_on: bool,
}

/// A recorded hand that the seed and the rules do not give.
#[derive(Debug, thiserror::Error)]
#[error("hand {} of match {} does not follow from the run's seed and rules", .0.hand, .0.leg.match_number)]
pub struct Strayed(Place);

impl Table {
    pub fn is_free(&self) -> bool {
        self.in_play.is_none()
    }

    pub fn deal(&mut self, deal: Deal, game: Game) {
        let Deal { place, seed, number, players, setup, tournament, redealt, script } = deal;
        let number = redeal(number, redealt);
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
        self.in_play = Some(InPlay {
            dealer,
            place,
            seed,
            deal: number,
            players,
            tournament,
            redealt,
            script,
            is_played_on: false,
        });
    }

    fn in_play(&self) -> &InPlay {
        self.in_play.as_ref().expect("the table has a hand in play")
    }

    fn in_play_mut(&mut self) -> &mut InPlay {
        self.in_play.as_mut().expect("the table has a hand in play")
    }

    /// Whether the seat's bot takes part in the hand.
    pub fn asks(&self, seat: Seat) -> bool {
        self.in_play().script.as_ref().is_none_or(|script| script.unasked >> seat & 1 == 0)
    }

    pub fn is_scripted(&self) -> bool {
        self.in_play().script.is_some()
    }

    /// What to wait for first, if the script stops at the seat's next decision.
    pub fn take_stop(&mut self, seat: Seat) -> Option<BoxFuture<'static, ()>> {
        let InPlay { script, dealer, .. } = self.in_play_mut();
        let script = script.as_mut().filter(|script| script.stop.is_some())?;
        let next = script.line(dealer.hand().events().len(), seat)?.0.event;
        script.stop.take_if(|(event, _)| *event == next).map(|(_, pause)| pause)
    }

    /// Compares a bot's answer, if it was asked, with the script's, and returns the one to play.
    pub fn follow(
        &mut self,
        seat: Seat,
        answer: Option<Answer>,
        note: &str,
        findings: &mut Findings,
    ) -> Result<Answer, Strayed> {
        let (script, place) = (self.in_play().script.as_ref().expect("the hand is scripted"), *self.place());
        let (recorded, fault) = script.line(self.hand().events().len(), seat).ok_or(Strayed(place))?;
        let as_recorded =
            fault.map_or(Answer::Action(recorded.action), |fault| Answer::Fault(Box::new(fault.clone())));
        // Where the bot had gone, the record holds nothing of its own to compare with.
        let Some(answer) = answer.filter(|_| script.is_watched || script.record.forfeited >> seat & 1 == 0)
        else {
            return Ok(as_recorded);
        };

        let now = self.judge(seat, answer.clone()).map(|judged| judged.map(|(action, _)| action));
        let agrees = now.as_ref().is_some_and(|now| agrees(now, recorded.action, fault));
        let plays_on = script.plays_on == Some(seat) && now.is_some() && !agrees;
        findings.decisions += u64::from(now.is_some());
        if script.is_watched || !agrees {
            let number =
                1 + script.record.decisions().take_while(|earlier| earlier.event < recorded.event).count();
            let (player, note) = (self.players()[seat], note.to_owned());
            findings.add(
                Rehearsed { place, player, number, recorded, answer: now, note, agrees },
                script.is_watched,
            );
        }
        if plays_on {
            (self.in_play_mut().script, self.in_play_mut().is_played_on) = (None, true);
            return Ok(answer);
        }
        Ok(as_recorded)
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
    fn judge(&self, seat: Seat, answer: Answer) -> Option<Result<(Action, Option<MixAt>), Fault>> {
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

    /// Hands a finished hand to the record, or holds it against its script, and frees the table.
    pub fn close(&mut self, recorder: &mut Recorder, findings: &mut Findings) -> Result<(), Strayed> {
        let InPlay { dealer, place, players, redealt, script, is_played_on, .. } = self.in_play();
        let (decisions, forfeited) = (self.decisions.iter().sum(), self.forfeited);
        let played = Played {
            hand: dealer.hand(),
            table: place.table,
            round: place.round,
            redealt: *redealt,
            players,
            decisions,
            faults: &self.faults,
            mixes: &self.mixes,
            notes: &self.notes,
            forfeited,
        };
        match script.as_ref().map(|script| &script.record) {
            Some(record) => {
                let hand = played.hand;
                let is_same = (hand.events(), hand.setup(), players)
                    == (&record.events, &record.setup, &record.players);
                if !is_same || !hand.payoffs().eq(record.payoffs.iter().copied()) {
                    return Err(Strayed(*place));
                }
                findings.hands += 1;
            }
            None if *is_played_on => findings.played_on = Some((&played).into()),
            None => recorder.hand(place.leg, place.index, &played),
        }
        self.in_play = None;
        Ok(())
    }
}
