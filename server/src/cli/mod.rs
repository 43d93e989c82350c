//! The command line. Each command has a file with its arguments and a `run`.

mod adapt;
mod audit;
mod backup;
mod bot;
mod challenge;
mod check;
mod choice;
mod closed_pipe;
mod collusion;
mod command_line;
mod completions;
mod confine;
mod engine;
mod entry;
mod exploit;
mod export;
mod field;
mod flags;
mod foreground;
mod games;
mod hands;
mod host_client;
mod man;
mod merge;
mod messages;
mod new;
mod one_match;
mod output_format;
mod plan;
mod play;
mod play_run;
mod progress;
mod proto;
mod replay;
mod replay_with_bot;
mod report;
mod rerun;
mod roster;
mod run;
mod runtime;
mod schema;
mod serve;
mod shard;
mod slurm;
mod solve;
mod spot;
mod standings;
mod stats;
mod submit;
mod supervise;
mod test;
mod token;
mod verify;
mod view;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand};
use felt_arena_referee::settings::BotSettings;
use felt_arena_runner::{adapters, launcher::supervisor, sandbox};
use felt_arena_text::InputError;

use crate::settings_file;

/// A referee for poker bots: seeded, reproducible matches over gRPC.
#[derive(Parser)]
#[command(
    name = "arena",
    version,
    after_help = "Examples:\n  arena match builtin:tight builtin:loose\n  arena new my-bot --lang python"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Match(one_match::Args),
    Test(test::Args),
    Exploit(exploit::Args),
    Solve(solve::Args),
    Rerun(rerun::Args),
    Plan(plan::Args),
    Merge(merge::Args),
    Stats(stats::Args),
    Hands(hands::Args),
    Replay(replay::Args),
    Play(play::Args),
    View(view::Args),
    Report(report::Args),
    Spot(spot::Args),
    Check(check::Args),
    Export(export::Args),
    Verify(verify::Args),
    Serve(serve::Args),
    Token(token::Args),
    Roster(roster::Args),
    Submit(submit::Args),
    Challenge(challenge::Args),
    Field(field::Args),
    Collusion(collusion::Args),
    Standings(standings::Args),
    Audit(audit::Args),
    Backup(backup::Args),
    Games(games::Args),
    New(new::Args),
    Proto(proto::Args),
    Schema(schema::Args),
    Bot(bot::Args),
    Engine(engine::Args),
    Completions(completions::Args),
    Man(man::Args),
    #[command(name = supervisor::COMMAND, hide = true)]
    Supervise(supervise::Args),
    #[command(name = BotSettings::PERSON_COMMAND, hide = true)]
    Sit(play::SitArgs),
    #[command(name = exploit::EXPLOITER_COMMAND, hide = true)]
    Exploiter(exploit::ExploiterArgs),
    #[command(name = adapters::COMMAND, hide = true)]
    Adapt(adapt::Args),
    #[command(name = sandbox::COMMAND, hide = true)]
    Confine(confine::Args),
}

/// Returns every command, with the help that its flags take from the settings keys.
fn all_commands() -> clap::Command {
    let add_help = |flag: clap::Arg| match settings_file::help(flag.get_id().as_str()) {
        Some(help) if flag.get_help() == Some(&flags::KEY_HELP.into()) => flag.help(help),
        _ => flag,
    };
    Cli::command().mut_subcommands(|command| command.mut_args(add_help))
}

/// Returns the commands without the hidden ones, which completions would otherwise offer.
fn public_commands() -> clap::Command {
    let all = all_commands();
    let public = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let about = all.get_about().cloned().unwrap_or_default();
    clap::Command::new("arena").version(env!("CARGO_PKG_VERSION")).about(about).subcommands(public)
}

pub fn main() -> ExitCode {
    // Deriving the keys' help would slow the start of every bot, so it is added only when there is something to
    // explain.
    let Cli { command } = Cli::try_parse()
        .unwrap_or_else(|error| all_commands().try_get_matches().err().unwrap_or(error).exit());
    // A host writes a log of its own.
    if !matches!(command, Command::Serve(_)) {
        messages::print_events();
    }
    let outcome = match command {
        Command::Run(args) => run::run(args),
        Command::Match(args) => one_match::run(args),
        Command::Test(args) => test::run(args),
        Command::Exploit(args) => exploit::run(args),
        Command::Exploiter(args) => exploit::run_exploiter(args),
        Command::Solve(args) => solve::run(args),
        Command::Rerun(args) => rerun::run(args),
        Command::Plan(args) => plan::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Hands(args) => hands::run(args),
        Command::Spot(args) => spot::run(args),
        Command::Check(args) => check::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Token(args) => token::run(args),
        Command::Roster(args) => roster::run(args),
        Command::Submit(args) => submit::run(args),
        Command::Challenge(args) => challenge::run(args),
        Command::Field(args) => field::run(args),
        Command::Collusion(args) => collusion::run(args),
        Command::Standings(args) => standings::run(args),
        Command::Backup(args) => backup::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Play(args) => play::run(args),
        Command::Sit(args) => play::sit(args),
        Command::View(args) => view::run(args),
        Command::Report(args) => report::run(args),
        Command::Export(args) => export::run(args),
        Command::Games(args) => games::run(args),
        Command::New(args) => new::run(args),
        Command::Proto(args) => proto::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Confine(args) => confine::run(args),
        Command::Supervise(args) => supervise::run(args),
        Command::Adapt(args) => adapt::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Engine(args) => engine::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Man(args) => man::run(args),
        Command::Bot(args) => bot::run(args),
    };
    outcome.unwrap_or_else(|error| {
        // A reader that closes the pipe early, as `head` does, is no error.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let _ = writeln!(io::stderr(), "error: {error:#}");
        ExitCode::from(if error.is::<InputError>() { 2 } else { 1 })
    })
}
