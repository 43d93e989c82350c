//! Ring games and tournaments, in which one referee has the whole field.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    time::{Duration, SystemTime},
};

use felt_arena_engine::Chips;
use futures_util::{StreamExt, TryStreamExt, stream, stream::FuturesUnordered};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::Director;
use crate::{
    config::{Command, EventSettings, Prizes, Start},
    formats::{Ring, Series},
    input::quoted,
    referee::{self, Terms},
    store::{LegId, Recorder},
    transport::Link,
};

impl Director {
    pub(super) async fn play_ring(&self, buy_in: [Chips; 2]) -> anyhow::Result<()> {
        let (of, id) = (&self.plan.matches[0], LegId { match_number: 1, leg: 1 });
        let links = self.gather(of.bots.clone(), id).await?;
        let terms = Terms::new(&self.settings, of, 1, links.iter().map(|(_, link)| link));
        let (mut floor, recorder) = (Ring::new(&self.settings, buy_in), Recorder::new(&self.store, id, 1));
        let departures = referee::play(&terms, &mut floor, stream::iter(links), recorder).await?;
        self.see_off(of, id, departures).await
    }

    pub(super) async fn play_events(&self, events: &[EventSettings], repeat: u32) -> anyhow::Result<()> {
        let first_leg = |index: usize| LegId { match_number: index as u32 * repeat + 1, leg: 1 };
        if events.len() > 1 || events[0].start.is_some() {
            let launched = (0..self.settings.bots.len()).filter(|&bot| !self.is_remote(bot));
            let first_event =
                |bot| Some((bot, first_leg(events.iter().position(|event| event.bots.contains(&bot))?)));
            self.roster.call_the_roll(launched.filter_map(first_event).collect(), 2 * self.jobs).await?;
        }
        // For each event and repetition. A second ticket to one event stays a prize, and pays no second entry.
        let mut holders = vec![vec![BTreeSet::new(); repeat as usize]; events.len()];
        for (index, event) in events.iter().enumerate() {
            let winners =
                self.play_event(event, first_leg(index), std::mem::take(&mut holders[index])).await?;
            if let Prizes::Tickets { to, .. } = event.prizes {
                holders[to].iter_mut().zip(winners).for_each(|(holders, winners)| holders.extend(winners));
            }
        }
        Ok(())
    }

    /// Returns each repetition's ticket winners.
    async fn play_event(
        &self,
        event: &EventSettings,
        id: LegId,
        holders: Vec<BTreeSet<u32>>,
    ) -> anyhow::Result<Vec<Vec<u32>>> {
        let field: BTreeSet<usize> =
            holders.iter().flatten().map(|&bot| bot as usize).chain(event.bots.iter().copied()).collect();
        // Play does not wait for a remote bot that is late, nor for any once a start is set.
        let comes_by_itself = |&bot: &usize| {
            self.is_remote(bot) && (event.start.is_some() || self.settings.bots[bot].late_entry.is_some())
        };
        let (expected, awaited): (Vec<usize>, Vec<usize>) = field.into_iter().partition(comes_by_itself);
        let mut arrivals: FuturesUnordered<_> =
            expected.into_iter().map(|bot| self.expect(bot, id)).collect();

        let start = Instant::now() + wait_for(event);
        sleep_until(start.checked_sub(event.registration).unwrap_or_else(Instant::now)).await;
        let mut links = self.gather(awaited, id).await?;
        while let Ok(Some(arrival)) = timeout_at(start, arrivals.next()).await {
            links.push(arrival);
        }
        sleep_until(start).await;

        let of = &self.plan.matches[id.match_number as usize - 1];
        let at_once = Series::most_at_once(&self.settings, holders.len() as u32);
        let terms = Terms::new(&self.settings, of, at_once, links.iter().map(|(_, link)| link));
        let mut floor = Series::new(&self.settings, event, id.match_number, holders, terms.tables);
        let recorder = Recorder::new(&self.store, id, terms.tables);
        let departures =
            referee::play(&terms, &mut floor, stream::iter(links).chain(arrivals), recorder).await?;
        self.see_off(of, id, departures).await?;
        Ok(floor.ticket_winners())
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
