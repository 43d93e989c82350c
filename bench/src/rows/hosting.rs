//! Measures a host with many bots at once, and over a long time.

use std::{thread::sleep, time::Duration};

use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use serde_json::Value;

use crate::{
    arena::Arena,
    host::Host,
    median,
    misbehaving::Misbehaviour,
    report::{Line, grouped},
};

const CROWD: usize = 500;
const BOTS_FOR_EACH_MISBEHAVIOUR: usize = 2;
const CROWD_TIME: Duration = Duration::from_secs(90);

const SOAK_SECONDS: usize = 1200;
const SOAK_BOTS: usize = 30;
const SOAK: &str = "{hands: 400, rounds: 1000, tables: 16, bots: [builtin:call, builtin:raise], \
    serve: {grace: 1s, events: [{name: cash, format: ring, hands: 200, every: 1m, registration: 5s}]}}";

fn sum(bots: &[&Value], field: &str) -> f64 {
    bots.iter().filter_map(|bot| bot[field].as_f64()).sum()
}

pub fn crowd(arena: &mut Arena) -> Result<Vec<Line>> {
    let host = Host::start(arena, "{hands: 2000, serve: {grace: 5s}}")?;
    let tokens = (0..CROWD)
        .map(|nth| host.run(&["token", "add", &format!("honest-{nth}")]))
        .collect::<Result<Vec<_>>>()?;
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    for (nth, misbehaviour) in Misbehaviour::ALL.repeat(BOTS_FOR_EACH_MISBEHAVIOUR).into_iter().enumerate() {
        runtime.spawn(
            misbehaviour.repeat(
                host.address.clone(),
                host.run(&["token", "add", &format!("{misbehaviour:?}-{nth}")])?,
            ),
        );
    }
    let _bots = tokens.iter().map(|token| host.start_bot(token)).collect::<Result<Vec<_>>>()?;
    sleep(CROWD_TIME);

    let peak = host.megabytes("VmHWM")?;
    let standings = host.standings()?;
    let (honest, misbehaving): (Vec<&Value>, Vec<&Value>) =
        standings.iter().partition(|bot| bot["name"].as_str().is_some_and(|name| name.starts_with("honest")));
    ensure!(sum(&misbehaving, "forfeits") > 0.0, "no bot that misbehaves was seated");
    let played = honest.iter().filter(|bot| bot["hands"].as_u64() > Some(0)).count();
    Ok(vec![
        Line::new("remote bots that played", played as f64, "bots")
            .detail(format!("{} hands", grouped(sum(&honest, "hands") / 2.0)))
            .at_least(CROWD as f64),
        Line::new("the host's peak memory", peak, "MB").at_most(1000.0),
        Line::new("the honest bots' faults", sum(&honest, "faults"), "faults")
            .detail(format!("{} forfeits by the others", sum(&misbehaving, "forfeits")))
            .at_most(0.0),
    ])
}

/// Kills or starts one bot each second, and compares the host's resources in the second quarter of the time and the
/// last.
pub fn soak(arena: &mut Arena) -> Result<Vec<Line>> {
    let host = Host::start(arena, SOAK)?;
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut samples = Vec::new();
    let token = |nth| Ok((host.run(&["token", "add", &format!("bot-{nth}")])?, None));
    let mut bots = (0..SOAK_BOTS).map(token).collect::<Result<Vec<_>>>()?;
    for _ in 0..SOAK_SECONDS {
        let (token, process) = &mut bots[rng.random_range(0..SOAK_BOTS)];
        if process.take().is_none() {
            *process = Some(host.start_bot(token)?);
        }
        sleep(Duration::from_secs(1));
        samples.push([host.megabytes("VmRSS")?, host.open_files()?, host.tasks()?]);
    }
    drop(bots);

    let quarter = |nth: usize, kind: usize| {
        median(samples.chunks(SOAK_SECONDS / 4).nth(nth).into_iter().flatten().map(|sample| sample[kind]))
    };
    let mut lines = Vec::new();
    for (kind, name) in ["memory in MB", "open files", "threads and child processes"].into_iter().enumerate()
    {
        let [early, late] = [1, 3].map(|nth| quarter(nth, kind));
        lines.push(
            Line::new(format!("{name}, late against early"), late / early, "×")
                .detail(format!("{early:.0}, then {late:.0}"))
                .at_most(1.25),
        );
    }
    let standings = host.standings()?;
    let forfeits = sum(&standings.iter().collect::<Vec<_>>(), "forfeits");
    lines.push(
        Line::new("bots that left in mid-match", forfeits, "times")
            .detail(host.run(&["audit", "runs/served"])?)
            .at_least(1.0),
    );
    Ok(lines)
}
