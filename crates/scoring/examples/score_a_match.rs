use std::time::Duration;

use felt_arena_engine::{Action, Preset};
use felt_arena_referee::{
    formats::Job,
    play::Turn,
    record::{HandSource, MemoryRun, Recorder},
    settings::{BotSettings, FormatSettings, GameSettings, Settings},
};
use felt_arena_scoring::Scores;

/// Player 0 calls every bet, and player 1 checks or folds.
fn decide(turn: &Turn) -> Action {
    if turn.player() == 0 { Action::CheckOrCall } else { turn.default_action() }
}

fn main() -> anyhow::Result<()> {
    let game = GameSettings::new(Preset::named("holdem").expect("hold'em is a preset"), 2);
    let bots = vec![BotSettings::builtin("call"), BotSettings::builtin("fold")];
    let settings = Settings { hands: 200, ..Settings::new(FormatSettings::Ladder, game, bots, "42") };

    let mut run = MemoryRun::new(&settings);
    let matches = run.matches().to_vec();
    for (match_plan, leg) in Job::starts_in(&settings, &matches) {
        let job = Job::new(&settings, match_plan, leg, &run)?;
        let mut referee = job.local_referee();
        let mut recorder = Recorder::new(job.first_leg);
        while referee.advance(Duration::ZERO, &mut recorder)? {
            referee.answer_all(decide);
        }
        run.add(recorder.take_all())?;
    }

    for score in Scores::of(&run)?.standings {
        if let (Some(rate), Some(margin)) = (score.estimate.per_100, score.estimate.margin) {
            println!("{}: {rate:+.1} ± {margin:.1} bb/100", score.name);
        }
    }
    Ok(())
}
