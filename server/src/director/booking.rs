//! Play that a host has arranged: one match of its ladder, or one event, with bots that are connected already.

use std::{path::PathBuf, sync::Arc};

use tokio_util::sync::CancellationToken;

use super::{Director, roster::Roster};
use crate::{
    config::{Format, Settings},
    formats::Cut,
    limits,
    plan::{LegId, Plan},
    store::{Shelf, Store},
    transport::{Launcher, Link},
};

pub struct Booking {
    pub settings: Arc<Settings>,
    pub plan: Plan,
    pub store: Store,
    pub shelf: Shelf,
    pub logs: PathBuf,
    /// Ends a ladder's match early.
    pub cut: CancellationToken,
}

impl Booking {
    /// `links` are by the bots' places in the settings. A remote bot that has none is absent. Returns those of the
    /// bots that remember, unless they forfeited.
    pub async fn play(
        self,
        launcher: &Arc<Launcher>,
        links: Vec<(usize, Link)>,
    ) -> (anyhow::Result<()>, Vec<(usize, Link)>) {
        let Self { settings, plan, store, shelf, logs, cut } = self;
        let roster = Roster::new(launcher, &settings, &logs).with_visitors(links);
        let director = Arc::new(Director { settings, plan, roster, store, shelf, jobs: 1 });
        let played = async {
            if director.settings.format != Format::Ladder {
                director.play_room().await?;
                return Ok(director.store.finish().await?);
            }
            let of = &director.plan.matches[0];
            let mut most_deals = of.deals;
            for leg in 1..=of.legs {
                let (id, token) = (LegId { match_number: of.number, leg }, cut.child_token());
                let overdue = async {
                    tokio::time::sleep(limits::LEG_TIME).await;
                    token.cancel();
                    std::future::pending().await
                };
                let played =
                    Arc::clone(&director).play_leg(id, Some(Cut { token: token.clone(), most_deals }));
                tokio::select! { played = played => played?, never = overdue => never };
                // The next leg has the deals that this one had.
                director.store.committed().await?;
                most_deals = director.shelf.tape(of, id, 1)?.hands().map(|(_, hands)| hands).sum();
            }
            Ok(())
        };
        let (outcome, kept) = (played.await, director.roster.take_back());
        director.roster.send_home().await;
        (outcome, kept)
    }
}
