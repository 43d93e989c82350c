//! Ring games and tournaments, in which one referee has the whole field.

use std::{
    io::{self, Write},
    time::{Duration, SystemTime},
};

use futures_util::{StreamExt, TryStreamExt, stream, stream::FuturesUnordered};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::Director;
use crate::{
    config::{Command, EventSettings, Format, Start},
    formats::Stint,
    input::quoted,
    plan::{Edition, LegId},
    store::Tape,
    transport::Link,
};

/// How long remote bots get to come back to an event that has begun.
const REGATHERING_TIME: Duration = Duration::from_secs(60);

impl Director {
    pub(super) async fn play_room(&self) -> anyhow::Result<()> {
        if self.plan.missing().next().is_none() {
            return Ok(());
        }
        if let Format::Tournament { events, repeat } = &self.settings.format
            && (events.len() > 1 || events[0].start.is_some())
        {
            let first_leg = |index: usize| LegId { match_number: index as u32 * repeat + 1, leg: 1 };
            let launched = (0..self.settings.bots.len()).filter(|&bot| !self.is_remote(bot));
            let first_event =
                |bot| Some((bot, first_leg(events.iter().position(|event| event.bots.contains(&bot))?)));
            let due = launched.filter_map(first_event).filter(|&(_, leg)| self.plan.has(leg));
            self.roster.call_the_roll(due.collect(), 2 * self.jobs).await?;
        }
        for (of, leg) in Stint::all_in(&self.settings, &self.plan.matches) {
            if !self.plan.has(LegId { match_number: of.number, leg }) {
                continue;
            }
            // The tickets to an event are read from the store.
            self.store.committed().await?;
            let stint = Stint::new(&self.settings, of, leg, &self.shelf.run())?;
            self.play_stint(&stint, stint.tape(&self.shelf)?).await?;
        }
        Ok(())
    }

    async fn play_stint(&self, stint: &Stint<'_>, tape: Tape) -> anyhow::Result<()> {
        let (id, event) =
            (stint.home, Edition::of(&self.settings, stint.of.number).map(|edition| edition.event));
        // Play does not wait for a remote bot that is late, nor for any once a start is set.
        let comes_by_itself = |&bot: &usize| {
            self.is_remote(bot)
                && (event.is_some_and(|event| event.start.is_some())
                    || self.settings.bots[bot].late_entry.is_some())
        };
        let (expected, awaited): (Vec<usize>, Vec<usize>) =
            self.attendance(stint, &tape).into_iter().map(|(_, bot)| bot).partition(comes_by_itself);
        if expected.is_empty() && awaited.is_empty() {
            return Ok(());
        }
        let mut arrivals: FuturesUnordered<_> =
            expected.into_iter().map(|bot| self.expect(bot, id)).collect();

        let (wait, registration) = match event {
            Some(event) if tape.tables.is_none() => (wait_for(event), event.registration),
            Some(_) => (REGATHERING_TIME, REGATHERING_TIME),
            None => Default::default(),
        };
        let start = Instant::now() + wait;
        sleep_until(start.checked_sub(registration).unwrap_or_else(Instant::now)).await;
        let mut links = self.gather(awaited, id).await?;
        while let Ok(Some(arrival)) = timeout_at(start, arrivals.next()).await {
            links.push(arrival);
        }
        // An event that is resumed waits only until all are back.
        if tape.tables.is_none() {
            sleep_until(start).await;
        }
        self.referee(stint, tape, links, arrivals).await
    }

    fn is_remote(&self, bot: usize) -> bool {
        self.settings.bots[bot].run == Command::Remote
    }

    /// Starts a few bots at a time, so that a large field does not overrun its start-up time.
    async fn gather(&self, bots: Vec<usize>, id: LegId) -> anyhow::Result<Vec<(u32, Link)>> {
        let (remote, launched): (Vec<usize>, Vec<usize>) =
            bots.into_iter().partition(|&bot| self.is_remote(bot));
        let mut links = Vec::new();
        for (bots, at_once) in [(launched, 4 * self.jobs), (remote, usize::MAX)] {
            let fetch =
                |bot: usize| async move { anyhow::Ok((bot as u32, self.roster.fetch(bot, id).await?)) };
            links.extend(
                stream::iter(bots).map(fetch).buffer_unordered(at_once).try_collect::<Vec<_>>().await?,
            );
        }
        Ok(links)
    }

    /// One remote bot's bad hello must not stop everyone's event, so it may try again.
    async fn expect(&self, bot: usize, id: LegId) -> (u32, Link) {
        loop {
            match self.roster.fetch(bot, id).await {
                Ok(link) => return (bot as u32, link),
                Err(error) => drop(writeln!(io::stderr(), "warning: {error:#}")),
            }
        }
    }
}

fn wait_for(event: &EventSettings) -> Duration {
    let wait = match event.start {
        None => Duration::ZERO,
        Some(Start::After(wait)) => wait,
        Some(Start::At(time)) => time.duration_since(SystemTime::now()).unwrap_or_default(),
    };
    if !wait.is_zero() {
        let [starts, opens] = [wait, wait.saturating_sub(event.registration)]
            .map(|wait| humantime::format_duration(Duration::from_secs(wait.as_secs_f64().round() as u64)));
        let _ = writeln!(
            io::stderr(),
            "{} starts in {starts}. Registration opens in {opens}.",
            quoted(&event.name)
        );
    }
    wait
}
