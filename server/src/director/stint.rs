//! Has the referee play one stint, from where the store has it, and sees its bots off.

use std::{
    io::{self, Write},
    time::Duration,
};

use futures_util::{Stream, StreamExt, future::try_join_all, stream};

use super::Director;
use crate::{
    config::{BotSettings, Command},
    formats::{Sequel, Stint, Transcript},
    input::{grouped, printable, quoted},
    plan::LegId,
    referee::{self, Breach, Departure, Findings, Forfeit, Terms},
    store::{Recorder, StoredForfeit, Tape, fault_name},
    transport::Link,
};

/// A batch system ends a job by signalling all its processes, in any order. A bot that dies of that has not forfeited,
/// so a shard waits this long for its own signal.
const DOUBT: Duration = Duration::from_secs(2);

/// Strict play has met a fault.
#[derive(Debug, thiserror::Error)]
#[error("{text}")]
pub struct Stopped {
    text: String,
    pub hand: Option<(LegId, u64)>,
}

impl Director {
    /// Who must be there. A stint that is over is only sent again to persistent bots, which learned from it.
    pub(super) fn attendance(&self, stint: &Stint, tape: &Tape) -> Vec<(u32, usize)> {
        let is_needed = |&(_, bot): &(u32, usize)| {
            self.roster.can_fetch(bot) && (!tape.is_whole || self.is_catching_up(&self.settings.bots[bot]))
        };
        stint.field().into_iter().filter(is_needed).collect()
    }

    pub(super) fn is_catching_up(&self, bot: &BotSettings) -> bool {
        self.plan.is_resumed && bot.persistent && bot.run != Command::Remote
    }

    /// `links` are there from the start, and `later` may come.
    pub(super) async fn referee(
        &self,
        stint: &Stint<'_>,
        tape: Tape,
        links: Vec<(u32, Link)>,
        later: impl Stream<Item = (u32, Link)>,
    ) -> anyhow::Result<()> {
        let (of, is_whole, bots) =
            (stint.of, tape.is_whole, || stint.of.bots.iter().map(|&bot| &self.settings.bots[bot]));
        let mut terms = Terms::new(
            &self.settings,
            of,
            tape.tables.unwrap_or(stint.most_tables()),
            links.iter().map(|(_, link)| link),
        );
        terms.doubt = self.plan.share.as_ref().map(|_| DOUBT);
        if links.iter().any(|(_, link)| link.activity().is_some()) {
            terms.cores = Some(self.roster.launcher.share_cores());
        }
        let mut recorder =
            Recorder::new(Some(&self.store).filter(|_| !is_whole), of, stint.home, terms.tables);
        recorder.go_on_from(stint.home, stint.range.start);
        tape.hands().for_each(|(leg, hands)| recorder.go_on_from(leg, stint.range.start + hands));

        // Nobody knows which of the coming deals a remote bot saw before play was stopped.
        let may_have_seen = self.plan.purpose(of).kept.is_some()
            && of.legs == 1
            && bots().any(|bot| bot.run == Command::Remote);
        let redealt = if may_have_seen { self.shelf.run().sitting } else { 0 };
        let asks = bots().map(|bot| !bot.stateless && bot.run != Command::Remote).collect();
        let mut floor = Transcript::new(
            stint,
            terms.tables,
            tape,
            asks,
            if is_whole { Sequel::Nothing } else { Sequel::Play { redealt } },
        );
        (0..of.bots.len() as u32)
            .filter(|player| links.iter().all(|(there, _)| there != player))
            .for_each(|player| floor.excuse(player));

        let mut findings = Findings::keeping(1);
        let (departures, breach) =
            referee::play(&terms, &mut floor, stream::iter(links).chain(later), recorder, &mut findings)
                .await?;
        floor.finish()?;
        self.warn_of_differences(stint, findings);
        match breach {
            Some(breach) => Err(self.stop(stint, breach, departures).await.into()),
            None => self.see_off(stint, departures, is_whole).await,
        }
    }

    fn name(&self, stint: &Stint, player: u32) -> String {
        quoted(&self.settings.bots[stint.of.bots[player as usize]].name)
    }

    fn warn_of_differences(&self, stint: &Stint, mut findings: Findings) {
        let (differing, decisions) = (grouped(findings.differing), grouped(findings.decisions));
        if let Some(first) = findings.differences().first() {
            let (name, hand, of) =
                (self.name(stint, first.player), first.place.hand, first.place.leg.match_number);
            let _ = writeln!(
                io::stderr(),
                "warning: {differing} of {decisions} stored decisions were answered differently this time, first by {name} in hand \
                 {hand} of match {of}. The stored hands stand, but the run may differ from an unbroken one"
            );
        }
    }

    async fn stop(
        &self,
        stint: &Stint<'_>,
        Breach { player, fault, hand }: Breach,
        departures: Vec<Departure>,
    ) -> Stopped {
        let (name, code, detail) =
            (self.name(stint, player), fault_name(fault.code), printable(&fault.detail));
        let mut text = format!("strict play has stopped at a fault of {name}: {code}: {detail}");
        if let Some(gone) = departures.into_iter().find(|bot| bot.player == player && bot.forfeit.is_some())
            && let Some(ending) = gone.link.close().await
        {
            text += &format!("\n  Its process {}.\n{}", ending.exit, ending.last_lines());
        }
        Stopped { text, hand }
    }

    /// Records the forfeits, each with how its process ended, and that the stint is whole, unless it `was_whole`.
    async fn see_off(
        &self,
        stint: &Stint<'_>,
        mut departures: Vec<Departure>,
        was_whole: bool,
    ) -> anyhow::Result<()> {
        let times = departures.iter_mut().map(|bot| (bot.player, std::mem::take(&mut bot.times))).collect();
        let seen_off = departures.into_iter().map(|Departure { player, link, forfeit, .. }| async move {
            let player = player as usize;
            let Some(Forfeit { code, detail, hand }) = forfeit else {
                // A remote bot's only way to forget the cards is to connect again.
                self.roster.give_back(stint.of.bots[player], link, stint.of.legs > 1).await;
                return Ok(());
            };
            let (exit, output) = link.close().await.map(|ending| (ending.exit, ending.output)).unzip();
            if was_whole {
                return Ok(());
            }
            let (leg, hand) = hand.map_or((stint.home, None), |(leg, hand)| (leg, Some(hand)));
            self.store
                .forfeit(StoredForfeit { leg, player, code: fault_name(code), detail, hand, exit, output })
                .await
        });
        try_join_all(seen_off).await?;
        if !was_whole {
            self.store.end_leg(stint.home, times).await?;
        }
        Ok(())
    }
}
