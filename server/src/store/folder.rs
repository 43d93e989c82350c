//! Where runs go.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::{LegId, schema};
use crate::input::{WrongInput, printable};

const RUNS: &str = "runs";

/// Makes the folder of a new run, and claims it with an empty store. No run is ever written over.
pub fn new_run_folder(out: Option<&Path>) -> Result<PathBuf, WrongInput> {
    let claim =
        |dir: &Path| fs::create_dir_all(dir).and_then(|()| fs::File::create_new(dir.join(schema::FILE)));
    let stamp = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "-");
    let mut dir = out.map_or_else(|| Path::new(RUNS).join(&stamp), Path::to_owned);
    for nth in 2.. {
        let cause = match claim(&dir) {
            Ok(_) => break,
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists || !dir.is_dir() => {
                format!("no run can be written there ({error})")
            }
            Err(_) if out.is_some() => "it already holds a run, which is never overwritten".to_owned(),
            Err(_) => {
                dir = Path::new(RUNS).join(format!("{stamp}-{nth}"));
                continue;
            }
        };
        return Err(WrongInput(format!(
            "{}: {cause}; give another folder with --out",
            printable(&dir.to_string_lossy())
        )));
    }
    Ok(dir)
}

/// The run under `runs/` that was written last.
pub fn latest_run() -> Result<PathBuf, WrongInput> {
    let runs = fs::read_dir(RUNS).into_iter().flatten().flatten().map(|entry| entry.path());
    let dated = runs.filter_map(|dir| Some((dir.join(schema::FILE).metadata().ok()?.modified().ok()?, dir)));
    dated.max().map(|(_, dir)| dir).ok_or_else(|| {
        WrongInput(format!(
            "there is no run under {RUNS}/ here; name a run's folder, or play one with `arena run`"
        ))
    })
}

/// The log of a bot's process, named after the leg that it was started for. `bot` counts from 0.
pub fn log_path(dir: &Path, bot: usize, name: &str, LegId { match_number, leg }: LegId) -> PathBuf {
    let safe = name.chars().take(40).map(|letter| if letter.is_alphanumeric() { letter } else { '-' });
    let folder = format!("{}-{}", bot + 1, safe.collect::<String>());
    dir.join("logs").join(folder).join(format!("match-{match_number}-leg-{leg}.log"))
}

/// Takes back [`new_run_folder`]. Logs stay, and with them the folder.
pub fn remove_empty_run(dir: &Path) {
    let _ = fs::remove_file(dir.join(schema::FILE)).and_then(|()| fs::remove_dir(dir));
}
