//! `arena run --shard`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    str::FromStr,
};

use felt_arena_referee::{plan::hands_in, settings::BotCommand};
use felt_arena_runner::{
    run::{Invocation, RunSetup},
    sandbox::real_path,
};
use felt_arena_store::{RunFolder, RunReader, layout::RUNS};
use felt_arena_text::{InputError, quoted};
use serde_json::json;

use super::{command_line, foreground::Foreground, plan, run::Source};
use crate::cluster::{Charter, Filed, Label, MAX_SHARDS, Split, State, shown, wrong};

#[derive(Clone, Copy)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(read);
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number) && shard.count <= MAX_SHARDS)
            .ok_or_else(|| format!("write I/N, as in 3/8, with I from 1 to N, and N up to {MAX_SHARDS}"))
    }
}

/// `planned` is the folder of `--plan`.
pub fn run(
    source: &Source,
    Shard { number, count }: Shard,
    planned: Option<&Path>,
) -> anyhow::Result<ExitCode> {
    let mut setup = source.setup()?;
    let split = Split::of(&setup)?;
    let out = source.options.out.clone().or_else(|| planned.map(|dir| dir.join(number.to_string())));
    out.iter().try_for_each(|out| hide_with_its_neighbours(&mut setup, out))?;
    let charter = match planned {
        Some(dir) => {
            let filed = Filed::read(dir)?
                .ok_or_else(|| wrong(dir, "there is no plan here; make one with `arena plan --out`"))?;
            plan::follow(&mut setup, count, dir, filed)?
        }
        None if setup.seed_is_drawn => return Err(plan::no_seed().into()),
        None => {
            build_in_turn(&mut setup, &source.home()?)?;
            Charter::new(&setup.settings, count)
        }
    };
    let out = out.unwrap_or_else(|| PathBuf::from(format!("{RUNS}/shards-{}/{number}", charter.id())));
    let share = split.shares(count).swap_remove(number as usize - 1);
    let (hands, work) = (hands_in(&share), plan::describe(&share));

    let mut foreground = Foreground::new(&setup, source.options.jobs)?;
    let folder = RunFolder::claim(Some(&out))?;
    let mut label = Label::new(number, charter, command_line::on_one_machine(&setup.settings.seed));
    if folder.is_new || !is_whole(&folder, &label)? {
        let earlier = (!folder.is_new).then(|| RunReader::open_as(&out, true)).transpose()?;
        let invocation = Invocation::in_folder(setup, folder, earlier.as_ref())?;
        let RunSetup { settings, warnings, .. } = &invocation.setup;
        let mut plan = invocation.plan();
        plan.is_resumed = earlier.is_some();
        let verb = if plan.is_resumed { "Going on with" } else { "Playing" };
        let why = if share.is_empty() { format!(", since {}", split.limit) } else { String::new() };
        let _ = writeln!(
            io::stderr(),
            "{verb} shard {number} of {count}: {work}{why}. The seed's hash is {}",
            settings.seed_hash()
        );
        warnings.iter().for_each(|warning| drop(writeln!(io::stderr(), "warning: {warning}")));
        plan.shard = Some(share);
        label.write(&out)?;
        foreground.play(&invocation, &plan)?;
        label.seal(&out)?;
    }
    let text = match source.options.json {
        true => format!(
            "{:#}",
            json!({"shard": number, "shards": count, "hands": hands, "dir": out.to_string_lossy()})
        ),
        false => format!(
            "Shard {number} of {count} is whole, in {}. `arena merge` joins it to the others.",
            shown(&out)
        ),
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}

/// Refuses a folder that holds anything but this shard.
fn is_whole(folder: &RunFolder, ours: &Label) -> Result<bool, InputError> {
    let Some(there) = Label::read(&folder.dir) else {
        return Err(folder.refuse("it holds a run that is no shard, or is damaged, and is never overwritten"));
    };
    if let Some(what) = there.charter.difference(&ours.charter) {
        return Err(folder.refuse(&format!("it holds a shard with {what}, which is never overwritten")));
    }
    if there.shard != ours.shard {
        return Err(
            folder.refuse(&format!("it holds shard {}, and each needs a folder of its own", there.shard))
        );
    }
    match there.state(&folder.dir) {
        State::Damaged => Err(wrong(&folder.dir, "the shard is damaged; delete it, and play it again")),
        state => Ok(state == State::Whole),
    }
}

/// The other shards hold the same cards, and may come at any time.
fn hide_with_its_neighbours(setup: &mut RunSetup, out: &Path) -> Result<(), InputError> {
    let path = real_path(out);
    let above = path.parent().unwrap_or(&path);
    let mut programs = setup.settings.bots.iter().filter(|bot| !matches!(bot.run, BotCommand::Builtin(_)));
    if let Some(bot) = programs.find(|bot| bot.sandbox.is_some() && real_path(&bot.dir) == above) {
        let cause = format!("shards among the files of {} cannot be hidden from it", quoted(&bot.name));
        return Err(wrong(
            out,
            format!("{cause}; keep them in a folder of their own, as with `--out shards/1`"),
        ));
    }
    setup.hide(above);
    setup.hide(out);
    Ok(())
}

/// Shards that share the bots' folders build one after the other.
fn build_in_turn(setup: &mut RunSetup, home: &Path) -> anyhow::Result<()> {
    let path = home.join(RUNS).join(".build.lock");
    let wait = || {
        fs::create_dir_all(home.join(RUNS))?;
        let file = fs::File::create(&path)?;
        file.lock().map(|()| file)
    };
    let _turn = setup.settings.bots.iter().any(|bot| bot.build.is_some()).then(wait).transpose().map_err(
        |error| {
            let remedy = "build once with `arena plan --out DIR`, and give the shards `--plan DIR`";
            wrong(&path, format!("it cannot be locked ({error}), so shards might build at once; {remedy}"))
        },
    )?;
    Ok(setup.build()?)
}
