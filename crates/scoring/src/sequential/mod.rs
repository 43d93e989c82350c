//! The test of `arena test`: whether a new bot is better than an old one, judged again after each stage of play.

mod confidence;

use confidence::ConfidenceSequence;
use felt_arena_engine::{Betting, Chips, StakedGame};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandSource, WINDOW},
    settings::{GameSettings, Settings},
};

use crate::{Method, deals::MatchReader, formats::luck_of};

/// A `Verdict` says how the new bot compares with the old one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    Worse,
    /// The two are within the test's margin of each other.
    Equal,
    Undecided,
}

/// A `StageResult` is what was known after a stage. Its rates are the new bot's lead, in big blinds for 100 hands.
#[derive(Clone, Copy, Debug)]
pub struct StageResult {
    /// The number of hands in this stage and all before it.
    pub hands: u64,
    pub per_100: f64,
    pub ci95: [f64; 2],
}

/// A `SequentialTest` compares two bots. It may be judged after every stage without raising its rate of errors.
pub struct SequentialTest {
    /// The largest lead, in big blinds for 100 hands, at which the two bots count as equal.
    pub margin: f64,
    /// The result of each stage so far.
    pub stages: Vec<StageResult>,
    /// The lowest index of a bot that forfeited.
    pub forfeiter: Option<usize>,
    corrected: ConfidenceSequence,
    raw: ConfidenceSequence,
    /// The reader of each pairing, which keeps what its luck correction has learned from stage to stage.
    readers: Vec<MatchReader>,
    /// The factor that turns a deal's chips into a rate.
    scale: f64,
}

impl SequentialTest {
    /// Begins a test. Bots 0 and 1 are the new and the old, and any others are the pool of opponents.
    pub fn new(settings: &Settings, margin: f64) -> Self {
        let unit = settings.game.stakes().unit() as f64;
        let pool = settings.bots.len() - 2;
        // Against a pool, one may win the most while the other loses it.
        let bound = 100.0 * largest_win(&settings.game) as f64 / unit * if pool == 0 { 1.0 } else { 2.0 };
        let raw = ConfidenceSequence::new(bound);
        let scale = 100.0 / (unit * 2.0 * pool.max(1) as f64);
        Self { margin, stages: Vec::new(), forfeiter: None, corrected: raw, raw, readers: Vec::new(), scale }
    }

    /// Adds a stage: duplicate matches on the same deals, in each of which the new or the old bot is player 0.
    pub fn judge(&mut self, run: &dyn HandSource, stage: &[MatchPlan]) -> anyhow::Result<StageResult> {
        if self.readers.is_empty() {
            let luck = luck_of(run);
            self.readers =
                stage.iter().map(|match_plan| MatchReader::new(run, luck.as_ref(), match_plan)).collect();
        }
        for (match_plan, reader) in stage.iter().zip(&mut self.readers) {
            reader.deals = 0;
            let forfeiters = run.forfeits(match_plan)?.into_iter().map(|own| match_plan.bots[own.player]);
            self.forfeiter = forfeiters.chain(self.forfeiter).min();
        }
        for _ in 0..stage[0].deals.div_ceil(WINDOW) {
            self.add_window(run, stage)?;
        }
        let hands = self.readers.iter().map(|reader| reader.totals.hands).sum();
        self.stages.push(StageResult {
            hands,
            per_100: self.corrected.mean(),
            ci95: self.corrected.interval(),
        });
        Ok(self.last_stage())
    }

    /// Adds the new bot's lead on each deal of the stage's next window. A deal is one sample over all pairings.
    fn add_window(&mut self, run: &dyn HandSource, stage: &[MatchPlan]) -> anyhow::Result<()> {
        let mut shared_cards = Vec::new();
        let mut leads = Vec::new();
        for (match_plan, reader) in stage.iter().zip(&mut self.readers) {
            let window = reader.next_window(run, match_plan)?;
            let deals = reader.score(&window, match_plan, &mut shared_cards)?;
            let scale = if match_plan.bots[0] == 0 { self.scale } else { -self.scale };
            leads.resize_with(deals.len(), Lead::default);
            for (lead, winnings) in leads.iter_mut().zip(deals.iter().map(|deal| deal.by_player()[0])) {
                lead.corrected += scale * winnings.corrected;
                lead.raw += scale * winnings.raw as f64;
            }
        }
        for lead in leads {
            self.corrected.add(lead.corrected);
            self.raw.add(lead.raw);
        }
        Ok(())
    }

    /// Returns the result of the last stage. At least one must have been judged.
    pub fn last_stage(&self) -> StageResult {
        *self.stages.last().expect("a test is reported only after its first stage")
    }

    /// Returns what the methods of all the pairings have in common.
    pub fn method(&self, run: &dyn HandSource) -> Method {
        let pairings = run.matches().iter().zip(&self.readers);
        Method::common_to(pairings.map(|(match_plan, reader)| Method::of(run, match_plan, &reader.totals)))
    }

    /// Returns the new bot's lead without the luck correction.
    pub fn raw_per_100(&self) -> f64 {
        self.raw.mean()
    }

    /// Returns the verdict so far. A new bot that forfeits is worse, and another bot's forfeit says nothing about it.
    pub fn verdict(&self) -> Verdict {
        match self.forfeiter {
            Some(0) => Verdict::Worse,
            Some(_) => Verdict::Undecided,
            None => self.verdict_of(&self.corrected),
        }
    }

    fn verdict_of(&self, sequence: &ConfidenceSequence) -> Verdict {
        match sequence.interval() {
            [low, _] if low > 0.0 => Verdict::Better,
            [_, high] if high < 0.0 => Verdict::Worse,
            [low, high] if -self.margin <= low && high <= self.margin => Verdict::Equal,
            _ => Verdict::Undecided,
        }
    }

    /// Returns the factor by which the next stage should grow the number of deals, or `None` if the test is over.
    /// Each stage starts the bots again, so stages are long until the end seems near.
    pub fn next_growth(&self) -> Option<f64> {
        let may_decide = |&times: &f64| self.verdict_of(&self.corrected.times(times)) != Verdict::Undecided;
        let is_open = self.forfeiter.is_none() && self.verdict() == Verdict::Undecided;
        is_open.then(|| [1.15, 1.3, 1.6].into_iter().find(may_decide).unwrap_or(2.0))
    }
}

/// The new bot's lead on one deal, as a rate.
#[derive(Default)]
struct Lead {
    corrected: f64,
    raw: f64,
}

/// Returns the most chips that a bot can win in one hand heads-up.
fn largest_win(game: &GameSettings) -> Chips {
    let in_one_game = |staked: &StakedGame| {
        let Betting::FixedLimit { cap: Some(cap) } = staked.game.betting() else { return game.stack };
        let rounds = (0..).zip(staked.game.steps().iter().filter_map(|step| step.bet_rules()));
        let bets = rounds.map(|(round, rules)| {
            let size =
                rules.size.chips(round, staked.game.rounds(), [staked.min_bet(), staked.big_bet()], true);
            // A button blind above the small bet is the first bet of its round.
            let size = if round == 0 { size.max(staked.sizes.button_blind) } else { size };
            size.saturating_mul(rules.cap.map_or(cap, u32::from).into())
        });
        bets.fold(staked.stakes.ante + staked.stakes.big_blind_ante, Chips::saturating_add)
    };
    game.games().staked_games().iter().map(in_one_game).fold(0, Chips::max).min(game.stack)
}
