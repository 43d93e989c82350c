use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap_mangen::Man;

/// Print the man page, which has every command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena man > ~/.local/share/man/man1/arena.1")]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    let mut arena = super::public_commands().disable_help_subcommand(true);
    let mut out = io::stdout().lock();
    arena.build();
    let page = Man::new(arena.clone());
    page.render_title(&mut out)?;
    page.render_name_section(&mut out)?;
    page.render_synopsis_section(&mut out)?;
    arena.get_subcommands().try_for_each(|command| describe(command, &mut out))?;
    Ok(ExitCode::SUCCESS)
}

/// Writes a command as one section, where the library would give the command a page of its own.
fn describe(command: &clap::Command, out: &mut impl Write) -> io::Result<()> {
    let page = Man::new(command.clone());
    let mut text = Vec::new();
    page.render_description_section(&mut text)?;
    page.render_synopsis_section(&mut text)?;
    page.render_options_section(&mut text)?;
    writeln!(out, ".SH \"{}\"", command.get_bin_name().unwrap_or_default().to_uppercase())?;
    for line in String::from_utf8_lossy(&text).lines() {
        writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
    }
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    writeln!(
        out,
        ".PP\n.nf\n{}\n.fi",
        examples.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq")
    )?;
    command.get_subcommands().try_for_each(|command| describe(command, out))
}
