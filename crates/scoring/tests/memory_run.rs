//! A run of each format is played into memory and scored, with no store.

use std::{collections::BTreeMap, time::Duration};

use felt_arena_engine::{Action, Legal, Preset};
use felt_arena_referee::{
    formats::Job,
    play::Turn,
    record::{HandSource, MemoryRun, Recorder},
    settings::{
        BotSettings, EventSettings, FormatSettings, GameSettings, RingSettings, Settings, TournamentSettings,
    },
};
use felt_arena_scoring::{FormatScores, IncrementalScorer, ScoredSeat, Scores, SeatObserver};

/// A match of this many hands has more than one window in each leg.
const HANDS: u64 = 2100;

/// Player 0 raises the least that it may, player 1 calls, and player 2 checks or folds.
fn decide(turn: &Turn) -> Action {
    match (turn.player(), turn.legal()) {
        (0, Legal::Bet { raise: Ok(range), .. }) => Action::RaiseTo(range.min),
        (0 | 1, _) => Action::CheckOrCall,
        (_, legal) => legal.default_action(),
    }
}

fn holdem(seats: usize) -> GameSettings {
    GameSettings::new(Preset::named("holdem").unwrap(), seats)
}

fn settings(format: FormatSettings, game: GameSettings) -> Settings {
    let bots = ["raise", "call", "fold"].map(BotSettings::builtin).into();
    Settings { hands: HANDS, ..Settings::new(format, game, bots, "42") }
}

fn play(settings: &Settings) -> MemoryRun {
    let mut run = MemoryRun::new(settings);
    let matches = run.matches().to_vec();
    for (match_plan, leg) in Job::starts_in(settings, &matches) {
        let job = Job::new(settings, match_plan, leg, &run).unwrap();
        let mut referee = job.local_referee();
        let mut recorder = Recorder::new(job.first_leg);
        while referee.advance(Duration::ZERO, &mut recorder).unwrap() {
            referee.answer_all(decide);
        }
        run.add(recorder.take_all()).unwrap();
    }
    run
}

struct ChipCount(i128);

impl SeatObserver for ChipCount {
    fn observe(&mut self, scored: &ScoredSeat) {
        self.0 += i128::from(scored.winnings.raw);
    }
}

/// Scores a run, and asserts that following it match by match leads to the same standings.
#[track_caller]
fn score(run: &MemoryRun) -> Scores {
    let scores = Scores::of(run).unwrap();
    assert_eq!(scores.digest, run.digest().unwrap());
    assert_eq!(scores.standings.iter().map(|score| score.estimate.chips).sum::<i128>(), 0);

    let mut observers: BTreeMap<_, _> = (0..3).map(|bot| (bot, ChipCount(0))).collect();
    let mut estimates = Vec::new();
    for played in &scores.matches {
        let mut scorer = IncrementalScorer::new(run, &played.plan, 0);
        while scorer.advance(run, &played.plan, &mut observers).unwrap() {}
        let series = scorer.series(run).unwrap();
        assert_eq!(series.digest, played.digest);
        estimates.push(series.estimates);
    }
    let begun: Vec<_> = run.matches().iter().zip(estimates.iter().map(Vec::as_slice)).collect();
    let interim = Scores::interim(run, &begun).unwrap();
    for (live, last) in interim.standings.iter().zip(&scores.standings) {
        assert_eq!(live.bot, last.bot);
        assert_eq!(live.estimate.hands, last.estimate.hands);
        assert_eq!(live.estimate.chips, last.estimate.chips);
        assert_eq!(observers[&last.bot].0, last.estimate.chips);
        assert!((live.estimate.per_100.unwrap_or(0.0) - last.estimate.per_100.unwrap_or(0.0)).abs() < 1e-6);
    }
    scores
}

#[test]
fn a_ladder_has_rates_ranks_and_a_cross_table() {
    let scores = score(&play(&settings(FormatSettings::Ladder, holdem(2))));
    let FormatScores::Ladder(ladder) = &scores.detail else { panic!("the scores are not a ladder's") };
    assert_eq!(scores.method().name(), "duplicate+luck_correction");
    assert_eq!(scores.matches.len(), 3);
    assert_eq!(ladder.ranks.len(), 3);
    for (score, row) in scores.standings.iter().zip(&ladder.cross_table) {
        assert_eq!(score.estimate.hands, 2 * HANDS);
        assert_eq!(row.iter().map(|cell| cell.chips).sum::<i128>(), score.estimate.chips);
        assert!(score.estimate.ci95().is_some());
    }
}

#[test]
fn a_ring_game_has_rates_and_a_ledger_that_balances() {
    let game = holdem(3);
    let scores = score(&play(&settings(FormatSettings::Ring(RingSettings::new(&game)), game)));
    let FormatScores::Ring(ledger) = &scores.detail else { panic!("the scores are not a ring game's") };
    assert_eq!(scores.method().name(), "luck_correction");
    assert_eq!(scores.matches[0].hands, HANDS);
    assert!(ledger.total.buy_ins >= 3);
    assert_eq!(ledger.total.bought_in, ledger.total.cashed_out + ledger.total.on_table);
    assert!(scores.standings.iter().all(|score| score.estimate.ci95().is_some()));
}

#[test]
fn tournaments_have_places_and_prizes() {
    let game = holdem(3);
    let events = vec![EventSettings::new("main", &game, vec![0, 1, 2])];
    let scores =
        score(&play(&settings(FormatSettings::Tournament(TournamentSettings { repeat: 4, events }), game)));
    let FormatScores::Tournaments(tournaments) = &scores.detail else {
        panic!("the scores are not of tournaments")
    };
    assert_eq!(scores.method().name(), "raw");
    assert_eq!(tournaments.results.len(), 4);
    assert!(tournaments.overall.iter().all(|record| record.entries == 4 && record.roi.ci95.is_some()));
    assert_eq!(tournaments.overall.iter().map(|record| record.prizes - record.buy_ins).sum::<i128>(), 0);
}

#[test]
fn a_run_that_is_not_finished_has_no_scores() {
    assert!(Scores::of(&MemoryRun::new(&settings(FormatSettings::Ladder, holdem(2)))).is_err());
}
