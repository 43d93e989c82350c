//! Measures a host as a course uses it: the rush before a deadline, bots that spoil a ladder, and a long term.

use std::{
    collections::HashMap,
    env, fs,
    thread::sleep,
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, Result, ensure};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use serde_json::{Value, json};

use super::luck::{SIX_BOTS, commands};
use crate::{
    arena::Arena,
    host::Host,
    report::{Line, grouped},
    timed,
};

const TEAMS: usize = 100;
const RUSH_TIME: Duration = Duration::from_secs(600);
/// Teams go on handing in for this long after the freeze.
const LATE_TIME: Duration = Duration::from_secs(15);
const HAND_INS: usize = 300;
const KILLS: usize = 10;
const FINAL_TIME: Duration = Duration::from_secs(1800);

const FIELD: usize = 40;
const SPOILED_TIME: Duration = Duration::from_secs(110);

const CLOSED_MATCHES: f64 = 100_000.0;
const HONEST_FIELDS: u32 = 20;

/// A `Step` is something that happens in the rush.
enum Step {
    HandIn { team: usize },
    Kill,
}

/// Every team hands in, most of them several times, while the host is killed now and then. The final follows.
pub fn rush(arena: &mut Arena) -> Result<Vec<Line>> {
    let start = Instant::now();
    let freeze = humantime::format_rfc3339_millis(SystemTime::now() + RUSH_TIME).to_string();
    let event = json!({"name": "final", "format": "ladder", "hands": 20, "time_budget": "1m"});
    let file = json!({"hands": 200, "rounds": 1, "serve": {"submissions": true, "freeze": freeze, "events": [event]}});
    let mut host = Host::start(arena, &file.to_string())?;
    let tokens = (0..TEAMS)
        .map(|team| host.run(&["token", "add", &format!("team-{team}")]))
        .collect::<Result<Vec<_>>>()?;
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let steps =
        (0..HAND_INS).map(|nth| Step::HandIn { team: nth % TEAMS }).chain((0..KILLS).map(|_| Step::Kill));
    let mut steps: Vec<_> =
        steps.map(|step| ((RUSH_TIME + LATE_TIME).mul_f64(rng.random::<f64>().sqrt()), step)).collect();
    steps.sort_by_key(|&(time, _)| time);

    let bot = tempfile::tempdir()?;
    let mut acknowledged = HashMap::new();
    let mut late_and_taken = 0;
    let mut late = 0;
    for (nth, (time, step)) in steps.into_iter().enumerate() {
        sleep(time.saturating_sub(start.elapsed()));
        let Step::HandIn { team } = step else {
            host.kill_and_restart()?;
            continue;
        };
        let program = shell_words::quote(arena.program.to_str().context("the path is not text")?);
        fs::write(bot.path().join("run.sh"), format!("# Version {nth}.\nexec {program} bot random\n"))?;
        let is_late = start.elapsed() > RUSH_TIME;
        late += u32::from(is_late);
        if let Some(snapshot) = host.hand_in(&tokens[team], bot.path())? {
            late_and_taken += u32::from(is_late);
            acknowledged.insert(format!("team-{team}"), snapshot);
        }
    }

    let (final_dir, grades) = wait_for_grades(&host)?;
    let has_played = |(team, snapshot): &(&String, &String)| {
        grades.lines().any(|row| row.contains(&format!(",{team},")) && row.ends_with(snapshot.as_str()))
    };
    let lost = acknowledged.len() - acknowledged.iter().filter(has_played).count();
    let audit = host.run(&["audit", &final_dir])?;
    Ok(vec![
        Line::new("teams whose last acknowledged hand-in did not play the final", lost as f64, "teams")
            .detail(format!("of {}, through {KILLS} kills", acknowledged.len()))
            .at_most(0.0),
        Line::new("late hand-ins that were taken", late_and_taken.into(), "hand-ins")
            .detail(format!("of {late}"))
            .at_most(0.0),
        Line::new("from the freeze to the grades", (start.elapsed() - RUSH_TIME).as_secs_f64(), "s")
            .detail(audit),
    ])
}

/// Returns the folder of the host's one event and its grades, once it is finished.
fn wait_for_grades(host: &Host) -> Result<(String, String)> {
    let start = Instant::now();
    loop {
        let report: Value = serde_json::from_str(&host.run(&["standings", "runs/served", "--json"])?)?;
        let dir = format!("runs/served/events/{}", report["events"][0].as_str().unwrap_or("none"));
        if let Ok(grades) = host.run(&["standings", &dir, "--format", "csv"]) {
            return Ok((dir, grades));
        }
        ensure!(start.elapsed() < FINAL_TIME, "the final has not ended");
        sleep(Duration::from_secs(5));
    }
}

/// Compares the hands of healthy bots in a field with a stuck bot, a slow one and a CPU hog, and in one without.
pub fn spoilers(arena: &mut Arena) -> Result<Vec<Line>> {
    let bench = env::current_exe()?.to_string_lossy().into_owned();
    let folders = tempfile::tempdir()?;
    let spoiler = |name: &str, script: String| {
        fs::create_dir(folders.path().join(name))?;
        anyhow::Ok(
            json!({"name": name, "dir": folders.path().join(name), "run": ["sh", "-c", script], "readable": [bench]}),
        )
    };
    let caller = |micros: u32| format!("exec {} --caller {micros}", shell_words::quote(&bench));
    let spoilers = [
        spoiler("stuck", "sleep 1000".to_owned())?,
        spoiler("slow", caller(200_000))?,
        spoiler("hog", format!("for _ in $(seq 32); do while :; do :; done & done; {}", caller(0)))?,
    ];
    let healthy_hands = |others: &[Value]| {
        let healthy = json!({"name": "healthy", "run": "builtin:tight", "copies": FIELD - spoilers.len()});
        let bots = [&[healthy], others].concat();
        let host = Host::start(arena, &json!({"hands": 2000, "bots": bots}).to_string())?;
        sleep(SPOILED_TIME);
        let standings = host.standings()?;
        let healthy = standings
            .iter()
            .filter(|bot| bot["name"].as_str().is_some_and(|name| name.starts_with("healthy")));
        anyhow::Ok(healthy.filter_map(|bot| bot["hands"].as_f64()).sum::<f64>())
    };
    let alone = healthy_hands(&[])?;
    let spoiled = healthy_hands(&spoilers)?;
    let line =
        Line::new("healthy bots' hands, with three spoilers against without", 100.0 * spoiled / alone, "%");
    Ok(vec![line.detail(format!("{} against {}", grouped(spoiled), grouped(alone))).at_least(80.0)])
}

/// Compares the host's memory after a tenth of many short matches, and after all of them.
pub fn many_matches(arena: &mut Arena) -> Result<Vec<Line>> {
    let host = Host::start(arena, "{hands: 2, rounds: 1000, luck_correction: false}")?;
    let bot = |nth| host.start_bot(&host.run(&["token", "add", &format!("bot-{nth}")])?);
    let _bots = (0..TEAMS).map(bot).collect::<Result<Vec<_>>>()?;
    let megabytes_after = |matches: f64| {
        while host.standings()?.iter().filter_map(|bot| bot["matches"].as_f64()).sum::<f64>() < 2.0 * matches
        {
            sleep(Duration::from_secs(10));
        }
        host.megabytes("VmRSS")
    };
    let early = megabytes_after(CLOSED_MATCHES / 10.0)?;
    let late = megabytes_after(CLOSED_MATCHES)?;
    let line = Line::new("memory after 100,000 closed matches, against after 10,000", late / early, "×");
    Ok(vec![line.detail(format!("{early:.0} MB, then {late:.0}")).at_most(1.25)])
}

/// Counts the honest six-seat tables in which `arena collusion` flags a pair.
pub fn false_flags(arena: &mut Arena) -> Result<Vec<Line>> {
    let mut flagged = 0;
    for seed in 1..=HONEST_FIELDS {
        let folder = tempfile::tempdir()?;
        let mut play = arena.command();
        play.arg("match").args(commands(&SIX_BOTS)?).args([
            "--hands",
            "30000",
            "--seed",
            &seed.to_string(),
            "--out",
        ]);
        timed(play.arg(folder.path()))?;
        let (report, _) = timed(arena.command().args(["collusion", "--json"]).arg(folder.path()))?;
        flagged += u32::from(serde_json::from_str::<Value>(&report)?["flagged"] != json!([]));
    }
    let line = Line::new(
        "honest fields with a flagged pair",
        100.0 * f64::from(flagged) / f64::from(HONEST_FIELDS),
        "%",
    );
    Ok(vec![line.detail(format!("{flagged} of {HONEST_FIELDS} matches of 30,000 hands")).at_most(5.0)])
}
