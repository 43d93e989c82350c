//! `arena test`: whether the first bot is better than the second, judged again after each stage of play.

use felt_arena_engine::Chips;
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandSource, WINDOW},
    settings::{GameSettings, Settings},
};

use crate::{
    luck::Corrector,
    outcomes::{luck_of, read_window, window_cards},
    pass::MatchTotals,
    sequence::Sequence,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    Worse,
    Equal,
    Undecided,
}

/// What was known after a stage. Rates are the new bot's lead, in big blinds for each 100 hands.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub hands: u64,
    pub per_100: f64,
    pub ci95: [f64; 2],
}

pub struct Trial {
    pub margin: f64,
    pub looks: Vec<Look>,
    /// The first bot that forfeited.
    pub forfeiter: Option<usize>,
    sequence: Sequence,
    raw: Sequence,
    /// One for each pairing, kept from stage to stage.
    correctors: Vec<Option<Corrector>>,
    /// From a deal's chips to a rate.
    scale: f64,
}

impl Trial {
    /// Bots 0 and 1 are the new and the old. Any others are the pool of opponents.
    pub fn new(settings: &Settings, margin: f64) -> Self {
        let (unit, pool) = (settings.game.stakes().unit() as f64, settings.bots.len() - 2);
        // Against a pool, one may win the most while the other loses it.
        let bound = 100.0 * most_won(&settings.game) as f64 / unit * if pool == 0 { 1.0 } else { 2.0 };
        let (sequence, scale) = (Sequence::new(bound), 100.0 / (unit * 2.0 * pool.max(1) as f64));
        Self {
            margin,
            looks: Vec::new(),
            forfeiter: None,
            sequence,
            raw: sequence,
            correctors: Vec::new(),
            scale,
        }
    }

    /// Takes in a stage: duplicate matches on the same deals, in each of which one of the two is player 0.
    pub fn judge(&mut self, run: &dyn HandSource, stage: &[MatchPlan]) -> anyhow::Result<Look> {
        let luck = luck_of(run);
        self.correctors.resize_with(stage.len(), || luck.map(|luck| luck.corrector(2)));
        for window in 0..stage[0].deals.div_ceil(WINDOW) {
            let (mut cards, mut leads) = (window_cards(luck, stage[0].first_deal, window), Vec::new());
            for (match_plan, corrector) in stage.iter().zip(&mut self.correctors) {
                let luck = corrector.as_mut().map(|own| (own, &mut *cards));
                let deals =
                    read_window(run, match_plan, window, &mut MatchTotals::default(), luck, |_, _| {})?;
                let sign = if match_plan.bots[0] == 0 { self.scale } else { -self.scale };
                leads.resize(deals.len(), [0.0; 2]);
                for (lead, deal) in leads.iter_mut().zip(deals) {
                    *lead = [lead[0] + sign * deal[0].corrected, lead[1] + sign * deal[0].raw as f64];
                }
            }
            for [corrected, raw] in leads {
                self.sequence.add(corrected);
                self.raw.add(raw);
            }
        }
        for match_plan in stage {
            let forfeiters =
                run.forfeits(match_plan)?.into_iter().map(|forfeit| match_plan.bots[forfeit.player]);
            self.forfeiter = forfeiters.chain(self.forfeiter).min();
        }
        let hands =
            self.looks.last().map_or(0, |look| look.hands) + stage.iter().map(MatchPlan::hands).sum::<u64>();
        let look = Look { hands, per_100: self.sequence.mean(), ci95: self.sequence.interval() };
        self.looks.push(look);
        Ok(look)
    }

    pub fn last_look(&self) -> Look {
        *self.looks.last().expect("a trial is told after its first stage")
    }

    pub fn raw_per_100(&self) -> f64 {
        self.raw.mean()
    }

    /// A new bot that forfeits is worse. Another's forfeit says nothing about it.
    pub fn verdict(&self) -> Verdict {
        match self.forfeiter {
            Some(0) => Verdict::Worse,
            Some(_) => Verdict::Undecided,
            None => self.verdict_of(&self.sequence),
        }
    }

    fn verdict_of(&self, sequence: &Sequence) -> Verdict {
        match sequence.interval() {
            [low, _] if low > 0.0 => Verdict::Better,
            [_, high] if high < 0.0 => Verdict::Worse,
            [low, high] if -self.margin <= low && high <= self.margin => Verdict::Equal,
            _ => Verdict::Undecided,
        }
    }

    /// How many times the deals so far should be played before the next look; `None` if the trial is over. Each
    /// stage starts the bots again, so stages are long until the end seems near.
    pub fn next_growth(&self) -> Option<f64> {
        let may_do = |&times: &f64| self.verdict_of(&self.sequence.times(times)) != Verdict::Undecided;
        let is_open = self.forfeiter.is_none() && self.verdict() == Verdict::Undecided;
        is_open.then(|| [1.15, 1.3, 1.6].into_iter().find(may_do).unwrap_or(2.0))
    }
}

/// In one hand heads-up.
fn most_won(game: &GameSettings) -> Chips {
    if game.cap == 0 {
        return game.stack;
    }
    // The big bet is twice the small one, and is bet in the lesser half of the rounds.
    let rounds = Chips::from(game.game().rounds());
    let bets = Chips::from(game.cap) * (rounds + rounds / 2) * game.stakes().unit();
    game.stack.min(bets + game.ante + game.big_blind_ante)
}
