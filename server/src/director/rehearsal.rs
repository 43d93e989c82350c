//! Sends a run's stored hands to bots as they are now.

use std::collections::BTreeMap;

use futures_util::{future::BoxFuture, stream};

use crate::{
    config::{BotSettings, Settings},
    formats::{Direction, Drill, Sequel, Stint, Transcript, deal_again},
    plan::{LegId, Match},
    referee::{self, Departure, Findings, Floor, Forfeit, Script, Terms},
    store::{HandRecord, Recorder, Run, Shelf},
    transport::{Ending, Launcher, Link},
};

/// The one hand that is of interest. Nothing after it is sent.
pub struct Focus<'a> {
    pub of: &'a Match,
    pub hand: u64,
    pub record: &'a HandRecord,
    /// These two are as in a [`Script`].
    pub plays_on: Option<usize>,
    pub stop: Option<(usize, BoxFuture<'static, ()>)>,
}

pub struct Rehearsal<'a> {
    run: &'a Run,
    /// The run's, with the bots that attend in place of those that played.
    settings: Settings,
    attending: Vec<usize>,
    /// Those whose processes last from one stint to the next.
    kept: BTreeMap<usize, Link>,
    pub findings: Findings,
    /// For each bot, by its place in the settings: why it forfeited, and how its last process ended.
    pub partings: BTreeMap<usize, (Option<Forfeit>, Option<Ending>)>,
}

impl<'a> Rehearsal<'a> {
    pub fn new(run: &'a Run, attending: BTreeMap<usize, BotSettings>, findings: Findings) -> Self {
        let mut settings = Settings { strict: false, ..run.settings.clone() };
        for (&bot, entry) in &attending {
            settings.bots[bot] = BotSettings {
                buy_in: settings.bots[bot].buy_in,
                late_entry: settings.bots[bot].late_entry,
                ..entry.clone()
            };
        }
        let (kept, partings) = Default::default();
        Self { run, settings, attending: attending.into_keys().collect(), kept, findings, partings }
    }

    pub fn turn_the_clock_off(&mut self) {
        self.settings.clock.decision_time = None;
    }

    /// Goes through these matches, or up to the focus, unless `stop` comes first. No process is left after it.
    pub async fn hold(
        &mut self,
        matches: &[&Match],
        focus: Option<Focus<'_>>,
        stop: impl Future<Output = anyhow::Error>,
    ) -> anyhow::Result<()> {
        let launcher = Launcher::open(1).await?;
        let outcome = tokio::select! {
            outcome = self.go_through(&launcher, matches, focus) => outcome,
            reason = stop => Err(reason),
        };
        for (bot, link) in std::mem::take(&mut self.kept) {
            self.partings.entry(bot).or_default().1 = link.close().await;
        }
        launcher.close().await;
        outcome
    }

    async fn go_through(
        &mut self,
        launcher: &Launcher,
        matches: &[&Match],
        focus: Option<Focus<'_>>,
    ) -> anyhow::Result<()> {
        let run = self.run;
        let (mut until, mut direct) = (None, None);
        if let Some(Focus { of, hand, record, plays_on, stop }) = focus {
            let watch = move |script: &mut Script| {
                (script.is_watched, script.plays_on, script.stop) = (true, plays_on, stop)
            };
            let leg = LegId { match_number: of.number, leg: of.locate(hand).0 };
            if self.attending.iter().all(|&bot| self.settings.bots[bot].stateless) {
                let (mut deal, mut script) =
                    (deal_again(run, of, hand, record)?, Script::new(record.clone(), 0));
                watch(&mut script);
                deal.script = Some(script);
                let links = self.fetch(launcher, (0..).zip(of.bots.iter().copied())).await?;
                let terms = Terms::new(&self.settings, of, 1, links.iter().map(|(_, link)| link));
                return self.referee(&terms, &mut Drill::new([deal], 1), (of, leg), links).await;
            }
            (until, direct) = (Some((leg, hand)), Some(Box::new(watch) as Direction));
        }

        let shelf = Shelf::new(Run::open(&run.dir)?);
        let last = matches.last().map_or(0, |of| of.number);
        for (of, leg) in Stint::all_in(&run.settings, &run.matches).take_while(|(of, _)| of.number <= last) {
            let stint = Stint::new(&run.settings, of, leg, run)?;
            let is_wanted = stint.holds_any(matches) && until.is_none_or(|(focus, _)| focus.leg == leg);
            let mut field = stint.field();
            field
                .retain(|&(_, bot)| self.attending.contains(&bot) && (is_wanted || self.carries_on(bot, of)));
            if field.is_empty() {
                continue;
            }
            let (tape, links) = (stint.tape(&shelf)?, self.fetch(launcher, field.into_iter()).await?);
            let terms =
                Terms::new(&self.settings, of, tape.tables.unwrap_or(1), links.iter().map(|(_, link)| link));
            let sequel = until
                .filter(|_| is_wanted)
                .map_or(Sequel::Nothing, |(leg, hand)| Sequel::Until(leg, hand, direct.take()));
            let mut floor = Transcript::new(&stint, terms.tables, tape, vec![true; of.bots.len()], sequel);
            // What a bot is sent only for its memory's sake is not compared.
            let aside = (!is_wanted).then(|| std::mem::take(&mut self.findings));
            self.referee(&terms, &mut floor, (of, stint.home), links).await?;
            floor.finish()?;
            self.findings = aside.unwrap_or(std::mem::take(&mut self.findings));
            if self.partings.values().any(|(forfeit, _)| forfeit.is_some()) {
                break;
            }
        }
        Ok(())
    }

    /// Whether the bot that played went on to its next match with what it had learned in this one.
    fn carries_on(&self, bot: usize, of: &Match) -> bool {
        self.run.settings.bots[bot].remembers() && of.legs == 1 && !self.settings.bots[bot].stateless
    }

    async fn fetch(
        &mut self,
        launcher: &Launcher,
        field: impl Iterator<Item = (u32, usize)>,
    ) -> anyhow::Result<Vec<(u32, Link)>> {
        let mut links = Vec::new();
        for (player, bot) in field.filter(|(_, bot)| self.attending.contains(bot)) {
            links.push((
                player,
                match self.kept.remove(&bot) {
                    Some(link) => link,
                    None => launcher.connect(&self.settings.bots[bot], &self.settings.game, None).await?,
                },
            ));
        }
        Ok(links)
    }

    async fn referee(
        &mut self,
        terms: &Terms,
        floor: &mut dyn Floor,
        (of, home): (&Match, LegId),
        links: Vec<(u32, Link)>,
    ) -> anyhow::Result<()> {
        let nowhere = Recorder::new(None, of, home, terms.tables);
        let (departures, _) =
            referee::play(terms, floor, stream::iter(links), nowhere, &mut self.findings).await?;
        for Departure { player, link, forfeit, .. } in departures {
            let bot = of.bots[player as usize];
            if forfeit.is_none() && (self.settings.bots[bot].stateless || self.carries_on(bot, of)) {
                self.kept.insert(bot, link);
            } else {
                self.partings.insert(bot, (forfeit, link.close().await));
            }
        }
        Ok(())
    }
}
