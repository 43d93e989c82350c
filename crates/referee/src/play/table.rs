//! One table: its hand in play, and what the record will need of it.

use std::sync::Arc;

use felt_arena_engine::{Action, Dealer, Hand, Seat, Seed, SetupError};
use felt_arena_proto::v1::FaultCode;

use super::{
    GivenUpSeat, HandLocation, JobConfig, PlannedHand, PlayError, ReplayDiff, ReplayedTurn, Script,
    TournamentView,
    answer::{Answer, Remarks, fault_for},
    mix,
    mix_comparison::is_same_action,
    script::agrees,
    view::EncodedHistory,
};
use crate::record::{
    Decision, Fault, FaultAt, HandRecordRef, MixAt, NoteAt, Recorder, SavedHand, deck_number,
};

/// One of the referee's tables. Its lists are used again for every hand.
#[derive(Clone, Default)]
pub(super) struct Table {
    in_play: Option<HandInPlay>,
    history: EncodedHistory,
    /// How many turns each seat has had.
    decisions: Vec<u32>,
    faults: Vec<FaultAt>,
    mixes: Vec<MixAt>,
    notes: Vec<NoteAt>,
    /// A bit for each seat that the referee has played for, because its bot is gone.
    forfeited: u32,
}

/// A hand that has been dealt, with what its plan said of it.
#[derive(Clone)]
struct HandInPlay {
    dealer: Dealer,
    /// The index of the hand's game, if the run plays a mixed game.
    game: u8,
    /// The number of steps that the referee had taken when it dealt the hand.
    dealt_after: u64,
    location: HandLocation,
    seed: Arc<Seed>,
    deck: u64,
    players: Vec<u32>,
    tournament: Option<Arc<TournamentView>>,
    redealt: u32,
    script: Option<Box<Script>>,
    given_up: Vec<GivenUpSeat>,
    /// Whether the hand has left its script.
    is_played_on: bool,
}

impl Table {
    pub fn is_free(&self) -> bool {
        self.in_play.is_none()
    }

    pub fn deal(&mut self, planned: PlannedHand, config: &JobConfig, steps: u64) -> Result<(), SetupError> {
        assert!(self.is_free(), "formats deal only at free tables");
        let game = config.game_of(&planned);
        let PlannedHand { location, seed, deal, players, setup, tournament, redealt, script, given_up } =
            planned;
        let deck = deck_number(deal, redealt);
        let (rules, setup) = config.deal(game, setup);
        let dealer = Dealer::new(rules, setup, seed.deck(deck))?;
        self.history.restart(&rules);
        self.history.catch_up(dealer.hand());
        self.decisions.clear();
        self.decisions.resize(players.len(), 0);
        self.faults.clear();
        self.mixes.clear();
        self.notes.clear();
        self.forfeited = 0;
        self.in_play = Some(HandInPlay {
            dealer,
            game,
            dealt_after: steps,
            location,
            seed,
            deck,
            players,
            tournament,
            redealt,
            script,
            given_up,
            is_played_on: false,
        });
        Ok(())
    }

    fn in_play(&self) -> &HandInPlay {
        self.in_play.as_ref().expect("the table has a hand in play")
    }

    pub fn tournament(&self) -> Option<&TournamentView> {
        self.in_play().tournament.as_deref()
    }

    pub fn hand(&self) -> &Hand {
        self.in_play().dealer.hand()
    }

    pub fn game_index(&self) -> u8 {
        self.in_play().game
    }

    pub fn location(&self) -> &HandLocation {
        &self.in_play().location
    }

    /// Returns the player in each seat.
    pub fn players(&self) -> &[u32] {
        &self.in_play().players
    }

    pub fn history(&self) -> &EncodedHistory {
        &self.history
    }

    /// Returns the seed of the bot's own randomness for the seat's next decision.
    pub fn turn_seed(&self, seat: Seat) -> u64 {
        self.in_play().seed.turn_seed(self.in_play().deck, seat, self.decisions[seat])
    }

    /// Returns whether the hand was in play already when the referee had taken this many steps.
    pub fn was_in_play_at(&self, steps: u64) -> bool {
        self.in_play.as_ref().is_some_and(|in_play| in_play.dealt_after < steps)
    }

    /// Returns whether the seat's bot is sent its next turn.
    pub fn asks(&self, seat: Seat) -> bool {
        let is_unasked = self.in_play().script.as_ref().is_some_and(|script| script.unasked >> seat & 1 == 1);
        !is_unasked && !self.is_given_up_by(seat)
    }

    /// Returns whether the seat's bot is sent the hand's result.
    pub fn tells(&self, seat: Seat) -> bool {
        let is_untold = self.in_play().script.as_ref().is_some_and(|script| script.untold >> seat & 1 == 1);
        !is_untold && !self.is_given_up_by(seat)
    }

    /// A hand that is watched is sent in full, so that its bot's author can see the crash again.
    fn is_given_up_by(&self, seat: Seat) -> bool {
        let HandInPlay { given_up, script, .. } = self.in_play();
        given_up
            .iter()
            .any(|given_up| given_up.seat == seat && given_up.from_event <= self.hand().events().len())
            && !script.as_ref().is_some_and(|script| script.is_watched)
    }

    pub fn give_up(&mut self, given_up: GivenUpSeat) {
        self.in_play.as_mut().expect("the table has a hand in play").given_up.push(given_up);
    }

    /// Returns how many of the hand's events are fixed by a script, whatever its bots do.
    pub fn scripted_events(&self) -> usize {
        self.in_play().script.as_ref().map_or(0, |script| script.record.events.len())
    }

    /// Returns whether the store has the whole hand already.
    pub fn is_stored(&self) -> bool {
        self.in_play().script.as_ref().is_some_and(|script| !script.is_saved)
    }

    pub fn is_scripted(&self) -> bool {
        self.in_play().script.is_some()
    }

    /// Returns whether the seat's next decision is the script's breakpoint.
    pub fn stops_before(&self, seat: Seat) -> bool {
        let Some(script @ Script { stop_at: Some(event), .. }) = self.in_play().script.as_deref() else {
            return false;
        };
        script.next_decision(self.hand().events().len(), seat).is_some_and(|(next, _)| next.event == *event)
    }

    /// Compares a bot's answer, if it was asked, with the script's, and returns the answer to play.
    pub fn follow_script(
        &mut self,
        seat: Seat,
        answer: Option<Answer>,
        note: &str,
        diff: &mut ReplayDiff,
    ) -> Result<Answer, PlayError> {
        let script = self.in_play().script.as_ref().expect("the hand is scripted");
        let location = *self.location();
        let (recorded, fault) = script
            .next_decision(self.hand().events().len(), seat)
            .ok_or(PlayError::ReplayMismatch(location))?;
        if !self.has_the_seeds_pick(script, recorded) {
            return Err(PlayError::ReplayMismatch(location));
        }
        let as_recorded =
            fault.map_or(Answer::Action(recorded.action), |fault| Answer::Fault(Box::new(fault.clone())));
        // Where the bot had forfeited, the record holds nothing of its own to compare with.
        let Some(answer) = answer.filter(|_| script.is_watched || !script.record.has_forfeited(seat)) else {
            return Ok(as_recorded);
        };

        let judged = self.judge(seat, answer.clone());
        let mix = match &judged {
            Some(Ok((action, mix))) => script.compare_mixes(recorded, *action, mix.as_ref()),
            _ => Vec::new(),
        };
        let judged = judged.map(|judged| judged.map(|(action, _)| action));
        let agrees = judged.as_ref().is_some_and(|judged| agrees(judged, &mix, recorded.action, fault));
        let mut plays_on = false;
        diff.decisions += u64::from(judged.is_some());
        if script.is_watched || !agrees {
            let turn = ReplayedTurn {
                location,
                player: self.players()[seat],
                number: 1 + script
                    .record
                    .decisions()
                    .take_while(|earlier| earlier.event < recorded.event)
                    .count(),
                recorded,
                answer: judged,
                mix,
                note: note.to_owned(),
                agrees,
            };
            plays_on = script.plays_on == Some(seat) && turn.changes_play();
            diff.add(turn, script.is_watched);
        }
        if plays_on && let Some(in_play) = &mut self.in_play {
            in_play.script = None;
            in_play.is_played_on = true;
            return Ok(answer);
        }
        Ok(as_recorded)
    }

    /// Returns whether a recorded decision, if it was a mixed strategy, is what the seed picks from it.
    fn has_the_seeds_pick(&self, script: &Script, recorded: Decision) -> bool {
        script.record.mix_at(recorded.event).is_none_or(|mix| {
            let judged = self.judge(recorded.seat, Answer::Mix(mix.choices.clone()));
            matches!(judged, Some(Ok((action, Some(again))))
                if again.picked == mix.picked && is_same_action(action, recorded.action))
        })
    }

    /// Leaves the script of a saved hand once all its answers have been played. The hand is then as it was saved.
    pub fn leave_saved_script(&mut self) -> Result<(), PlayError> {
        let in_play = self.in_play.as_mut().expect("the table has a hand in play");
        let hand = in_play.dealer.hand();
        let is_spent = |script: &mut Box<Script>| {
            script.is_saved && (hand.is_over() || hand.events().len() >= script.record.events.len())
        };
        let Some(Script { record, .. }) = in_play.script.take_if(is_spent).map(|script| *script) else {
            return Ok(());
        };
        if hand.events() != record.events {
            return Err(PlayError::ReplayMismatch(in_play.location));
        }
        self.faults = record.faults;
        self.mixes = record.mixes;
        self.notes = record.notes;
        self.forfeited = record.forfeited;
        Ok(())
    }

    /// Returns what would be played for an answer, or the fault that it is. Returns `None` if the bot is gone.
    fn judge(&self, seat: Seat, answer: Answer) -> Option<Result<(Action, Option<MixAt>), Fault>> {
        let hand = self.hand();
        Some(match answer {
            Answer::Action(action) => hand.check(seat, action).map(|()| (action, None)).map_err(fault_for),
            Answer::Mix(choices) => {
                let lot = self.in_play().seed.mix_lot(self.in_play().deck, seat, self.decisions[seat]);
                mix::pick(&choices, lot, hand, seat).map(|picked| {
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

    /// Plays the answer. If that is a fault, it plays the default action and returns the fault.
    pub fn play(&mut self, seat: Seat, answer: Answer) -> Option<Fault> {
        let default_action = |hand: &Hand| hand.default_action(seat).expect("it is the seat's turn");
        let (action, fault) = match self.judge(seat, answer) {
            Some(Ok((action, mix))) => {
                self.mixes.extend(mix);
                (action, None)
            }
            Some(Err(fault)) => {
                self.add_fault(seat, fault.clone());
                (default_action(self.hand()), Some(fault))
            }
            None => {
                self.forfeited |= 1 << seat;
                (default_action(self.hand()), None)
            }
        };
        let dealer = &mut self.in_play.as_mut().expect("the table has a hand in play").dealer;
        dealer.act(seat, action).expect("the action has been judged, or is the default");
        self.decisions[seat] += 1;
        self.history.catch_up(dealer.hand());
        fault
    }

    pub fn add_fault(&mut self, seat: Seat, fault: Fault) {
        self.faults.push(FaultAt { event: self.hand().events().len(), seat, fault });
    }

    /// Records what came with the seat's next answer.
    pub fn add_remarks(&mut self, seat: Seat, Remarks { note, repair }: Remarks) {
        if !note.is_empty() {
            self.notes.push(NoteAt { event: self.hand().events().len(), seat, text: note });
        }
        if !repair.is_empty() {
            self.add_fault(seat, Fault::new(FaultCode::Repaired, repair));
        }
    }

    /// Returns the hand as far as it has been played.
    pub fn save(&self) -> Option<SavedHand> {
        let mut record = Vec::new();
        self.record().write(&mut record, &mut Vec::new());
        SavedHand::new(self.location().leg, self.location().index, record)
    }

    fn record(&self) -> HandRecordRef<'_> {
        let HandInPlay { dealer, game, location, players, redealt, .. } = self.in_play();
        HandRecordRef {
            hand: dealer.hand(),
            game: *game,
            table: location.table,
            round_of_hands: location.round_of_hands,
            redealt: *redealt,
            players,
            decisions: self.decisions.iter().sum(),
            faults: &self.faults,
            mixes: &self.mixes,
            notes: &self.notes,
            forfeited: self.forfeited,
        }
    }

    /// Records the finished hand, or checks it against its script, and frees the table.
    pub fn close(&mut self, recorder: &mut Recorder, diff: &mut ReplayDiff) -> Result<(), PlayError> {
        let HandInPlay { dealer, game, location, players, script, is_played_on, .. } = self.in_play();
        let hand = dealer.hand();
        let finished = self.record();
        match script.as_ref().map(|script| &script.record) {
            Some(record) => {
                let is_same = hand.events() == record.events
                    && *hand.setup() == record.setup
                    && *game == record.game
                    && *players == record.players
                    && hand.payoffs().eq(record.payoffs.iter().copied());
                if !is_same {
                    return Err(PlayError::ReplayMismatch(*location));
                }
                diff.hands += 1;
            }
            None if *is_played_on => diff.played_on = Some((&finished).into()),
            None => recorder.add_hand(location.leg, location.index, &finished),
        }
        self.in_play = None;
        Ok(())
    }
}
