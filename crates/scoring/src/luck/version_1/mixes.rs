//! The luck of the referee's pick among a bot's mixed actions.
//!
//! The cards are what is known here, and the chance event is the pick. So the features are those of the cards as
//! they lie, and each scale is a measure of the action played less its mean over the mix.

use felt_arena_engine::Action;
use felt_arena_referee::record::MixAt;

use super::{
    table::Table,
    terms::{HandTerms, MIXES, Term},
};
use crate::luck::holdem::Streets;

impl HandTerms {
    pub(super) fn add_mix(&mut self, mix: &MixAt, table: &Table, cards: &mut Streets) {
        if mix.choices.len() < 2 || !table.has_few_matchups() {
            return;
        }
        let seat = mix.seat;
        let seats_in = table.replay.seats_in();
        let pot = table.replay.pot() as f64;
        let to_call = table.replay.to_call(seat) as f64;
        let part = 1.0 / (seats_in.len() as f64 - 1.0);
        let surprise = |measure: &dyn Fn(Action) -> f64| {
            let mean: f64 =
                mix.choices.iter().map(|choice| choice.probability * measure(choice.action)).sum();
            measure(mix.choices[mix.picked].action) - mean
        };
        let stays = surprise(&|action| f64::from(action != Action::Fold));
        let raises = surprise(&|action| f64::from(matches!(action, Action::RaiseTo(_))));
        self.pots[MIXES] = self.pots[MIXES].max(pot / table.min_bet);

        for opponent in seats_in.iter().filter(|&other| other != seat) {
            let stack = table.effective_stack([seat, opponent]);
            let raised = surprise(&|action| match action {
                Action::RaiseTo(to) => (to as f64 - table.replay.highest_bet() as f64).clamp(0.0, stack),
                _ => 0.0,
            });
            let features = cards.features([seat, opponent], table.street);
            // This is what staying in is worth if nobody bets again.
            let share = (1.0 + f64::from(features.odd[0])) / seats_in.len() as f64;
            let worth = part * stays * (share * (pot + to_call) - to_call);
            self.seats[seat].equity[MIXES] += worth;
            self.seats[opponent].equity[MIXES] -= worth;

            let players = [seat, opponent].map(|seat| self.seats[seat].player);
            let style = if self.seats.len() == 2 && players[0] == 0 { 1.0 } else { -1.0 };
            let to_come = (pot + to_call) * stack / (2.0 * (pot + to_call) + stack).max(1.0);
            self.terms.push(Term {
                family: MIXES,
                players,
                odd_scales: [stays * to_come, raised].map(|scale| (part * scale) as f32),
                even_scales: [stays * to_come, raised, raises * pot, raises * pot * style]
                    .map(|scale| (part * scale) as f32),
                change: features,
            });
        }
    }
}
