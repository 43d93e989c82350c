//! Checks that a solver's strategy is for the game that it is to play.

use std::{fs::File, io::BufReader, path::Path};

use felt_arena_bots::{SOLVER_GAMES, solver_plays};
use felt_arena_engine::Setup;
use felt_arena_referee::settings::{BotCommand, BotSettings, GameSettings};
use felt_arena_solver::{Strategy, Table};
use felt_arena_text::{InputError, printable, printable_path, quoted};

use super::parse::*;

/// Returns a game as the solver takes it, or else why it cannot.
pub fn solver_table(game: &GameSettings) -> std::result::Result<Table, String> {
    if game.is_mixed() {
        return Err(format!("{} is a mix; name one of its games", printable(&game.preset)));
    }
    let (rules, setup) = game.description().deal(0, Setup::new(&game.stakes(), vec![game.stack; game.seats]));
    Table::new(&game.preset, rules, setup).map_err(|error| error.to_string())
}

pub fn read_strategy(path: &Path) -> Result<Strategy> {
    let refusal = |cause: String| InputError(format!("{}: {cause}", printable_path(path)));
    let file = File::open(path).map_err(|error| {
        refusal(format!("cannot be read ({error}); give a file that `arena solve` wrote"))
    })?;
    Strategy::read(BufReader::new(file)).map_err(|error| refusal(error.to_string()))
}

/// Refuses a game that the bot has no strategy for, if it is a solver.
pub fn check_game(place: &Place, bot: &BotSettings, game: &GameSettings) -> Result<()> {
    let this_game = || format!("{} with {} seats", printable(&game.preset), game.seats);
    match &bot.run {
        BotCommand::Builtin(name) if name == "solver" && !has_built_in_strategy(game) => {
            let remedy =
                format!("it plays only {SOLVER_GAMES}, so set `seats: 2` in such a game, or leave it out");
            return place.refuse(format!("builtin:solver does not play {}", this_game()), remedy);
        }
        // A build may write the file.
        BotCommand::Solver(file) if bot.build.is_none() => {
            let strategy = read_strategy(&bot.dir.join(file))?;
            if !solver_table(game).is_ok_and(|table| strategy.table().is_like(&table)) {
                let own = printable(strategy.table().name());
                let cause = format!(
                    "{} is a strategy for heads-up {own}, and not for this {}",
                    quoted(file),
                    this_game()
                );
                return place.refuse(cause, "play the game that it was solved for, or solve this one");
            }
        }
        _ => {}
    }
    Ok(())
}

fn has_built_in_strategy(game: &GameSettings) -> bool {
    solver_table(game).is_ok_and(|table| solver_plays(table.game(), table.setup()))
}
