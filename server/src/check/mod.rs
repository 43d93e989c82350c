//! `arena check` walks a bot through the awkward cases. The hands are scripted, so it meets each whatever it plays.

mod attempt;
mod cases;
mod over_grpc;
#[cfg(test)]
mod tests;
mod verdicts;

use std::time::Instant;

use felt_arena_engine::{Preset, Showdown};
use felt_arena_proto::v1::Hello;
use felt_arena_referee::{
    play::{Referee, Session, TurnIds},
    record::ProcessExit,
    settings::{BotCommand, GameSettings, Settings},
};
use felt_arena_runner::{launcher::why_hello_is_refused, run::Interrupted};
pub use over_grpc::check_over_grpc;
pub use verdicts::{Finding, Verdict};

use self::{
    attempt::attempt,
    cases::{AWKWARD, Case, ORDINARY, Requirement, Stacks},
    verdicts::OrdinaryAttempts,
};

/// The bot that is checked. Each call returns once it is done, so the check itself needs no runtime.
trait CheckedBot {
    /// Connects the bot for this game, unless it is connected, and returns its hello.
    fn connect(&mut self, game: &GameSettings) -> anyhow::Result<Hello>;

    /// Seats the connected bot as player 0.
    fn take_seat(&mut self, referee: &mut Referee);

    /// Does what the bot's session asks for, until that is idle.
    fn exchange(&mut self, session: &mut Session) -> anyhow::Result<()>;

    /// Lets the bot go after a match, and returns how its process ended, if it has one.
    fn leave(&mut self, turn_ids: TurnIds, has_forfeited: bool) -> anyhow::Result<Option<ProcessExit>>;
}

/// Checks a bot, which is the first of the settings, with this many hands for each case. `report` is given the name
/// of each check and its finding, as soon as that is known.
fn check(
    bot: &mut dyn CheckedBot,
    settings: &Settings,
    hands: usize,
    mut report: impl FnMut(&'static str, Finding),
) -> anyhow::Result<()> {
    let started = Instant::now();
    let hello = match bot.connect(&settings.game) {
        Ok(hello) => hello,
        Err(error) if error.is::<Interrupted>() => return Err(error),
        Err(error) => {
            report("the hello", Finding::new(Verdict::Fail, format!("{error:#}")));
            return Ok(());
        }
    };
    report("the hello", verdicts::hello(&hello, started.elapsed()));

    // Three more attempts at these show what the bot's answers depend on, so they are worth more hands.
    let exercises = &ORDINARY.exercises(&settings.game, Stacks::Equal, 3 * hands);
    let in_order = || exercises.iter().enumerate();
    let first = attempt(bot, settings, &settings.game, in_order(), 1)?;
    report(ORDINARY.name, verdicts::case(&first, exercises));
    let games = settings.game.games();
    for case in AWKWARD.iter().filter(|case| games.iter().any(|game| case.requirement.concerns(game))) {
        report(case.name, check_case(bot, settings, &hello, case, hands)?);
    }
    let together = attempt(bot, settings, &settings.game, in_order(), settings.tables)?;
    report("several tables", verdicts::several_tables(&together, exercises));

    let again = attempt(bot, settings, &settings.game, in_order(), 1)?;
    let backwards = attempt(bot, settings, &settings.game, in_order().rev(), 1)?;
    let attempts = OrdinaryAttempts { exercises, first, again, backwards, together };
    report("reproducible", attempts.reproducible(settings.bots[0].stateless));
    report("keeps tables apart", attempts.keeps_tables_apart());
    report("speed", attempts.speed(settings.clock.decision_time));
    report("a clean exit", attempts.clean_exit());
    Ok(())
}

fn check_case(
    bot: &mut dyn CheckedBot,
    settings: &Settings,
    hello: &Hello,
    case: &Case,
    hands: usize,
) -> anyhow::Result<Finding> {
    let game = match game_for(case, settings, hello) {
        Ok(game) => game,
        Err(why) => return Ok(Finding::new(Verdict::Skip, why)),
    };
    let stacks_carry_over = !settings.format.rules().has_independent_hands();
    let stacks = match case.requirement {
        Requirement::SidePots => Stacks::Uneven,
        Requirement::LowStack if stacks_carry_over => Stacks::Uneven,
        _ => Stacks::Equal,
    };
    let exercises = case.exercises(&game, stacks, hands);
    if exercises.is_empty() {
        return Ok(Finding::new(Verdict::Skip, "none arose in this game, at these stacks"));
    }
    let mut finding =
        verdicts::case(&attempt(bot, settings, &game, exercises.iter().enumerate(), 1)?, &exercises);
    if finding.verdict == Verdict::Fail && stacks == Stacks::Uneven && !stacks_carry_over {
        finding.verdict = Verdict::Note;
        finding.text +=
            "\nThis matters only in ring games and tournaments, since a ladder's stacks are equal.";
    }
    if game.preset != settings.game.preset {
        finding.text = format!("in {}, {}", game.preset, finding.text);
    }
    Ok(finding)
}

/// Returns the game that is being checked if the case arises in it, or else another that the bot says it plays. The
/// table is never larger than that of the settings.
fn game_for(case: &Case, settings: &Settings, hello: &Hello) -> Result<GameSettings, &'static str> {
    let any_game_with = |has_case: fn(&GameSettings) -> bool| {
        let at_this_table = |preset: &Preset| {
            GameSettings::new(preset, settings.game.seats.min(preset.description().max_seats()))
        };
        let presets = Preset::all().iter().map(at_this_table);
        let mut games = [settings.game.clone()].into_iter().chain(presets);
        games
            .find(|game| has_case(game) && why_hello_is_refused(hello, game).is_none())
            .ok_or("it plays no such game")
    };
    match case.requirement {
        Requirement::SidePots if matches!(settings.bots[0].run, BotCommand::Adapted(_)) => {
            Err("its protocol has equal stacks only")
        }
        Requirement::SidePots if settings.game.seats == 2 => Err("the table is heads-up, so it has none"),
        Requirement::Draws => any_game_with(|game| game.each_game().iter().any(|own| !own.draws.is_empty())),
        Requirement::Declarations => any_game_with(|game| {
            game.games().iter().any(|game| matches!(game.showdown(), Showdown::Declared { .. }))
        }),
        _ => Ok(settings.game.clone()),
    }
}
