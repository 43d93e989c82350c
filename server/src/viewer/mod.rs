//! Decides what a viewer sees of a run, on the web pages and from the gRPC results service alike.
//!
//! Both get a [`Gate`] and not the run itself. What the gate hands out is built field by field, so a field that is
//! added to the settings, a score or a report stays private until it is listed here.
//! `docs/hosting/competition.md` has the table of who sees what.

mod collusion;
mod contest;
mod gate;
mod matches;
mod standings;
mod stats;
mod sweeps;

use std::{
    ops::Deref,
    path::{Path, PathBuf},
};

pub use collusion::CollusionReports;
pub use contest::{ContestGate, ShownHandIn, ShownProblem};
use felt_arena_referee::{plan::MatchPlan, settings::RunKind};
use felt_arena_store::{RunReader, event_dir};
pub use gate::{Gate, ListedBot, ListedEvent};
pub use matches::{ListedMatch, MatchResults, VisibleMatch};
pub use standings::{MOST_IN_CROSS_TABLE, Measure, Standings, StandingsRow};
pub use stats::VersionResults;
pub use sweeps::SweepResults;

use crate::tokens::TokenHolder;

/// A `Viewer` is whoever asks to see a run.
pub enum Viewer {
    /// Someone who has the run's folder on their own machine, and so may see everything.
    Local,
    /// Someone who asks a host, with the holder of their token if they gave one.
    Remote(Option<TokenHolder>),
}

impl Viewer {
    /// Returns the viewer with the fewest rights among those who can look at a run of this kind.
    pub fn audience_of(kind: &RunKind) -> Self {
        if kind.is_served() { Self::Remote(None) } else { Self::Local }
    }

    pub fn is_local(&self) -> bool {
        matches!(self, Self::Local)
    }

    pub fn holder(&self) -> Option<&TokenHolder> {
        if let Self::Remote(holder) = self { holder.as_ref() } else { None }
    }

    /// Returns whether the viewer may see what belongs to this owner.
    fn has_rights_of(&self, owner: &str) -> bool {
        self.is_local() || self.holder().is_some_and(|holder| holder.is_host || holder.owner == owner)
    }

    /// Returns whether the viewer may see more of a host's event than its players and its seed's hash.
    pub fn may_see_event(&self, event: &RunReader) -> bool {
        self.is_local() || event.finished
    }

    /// Returns whether the viewer may see more of a match than its players and its seed's hash.
    pub fn may_see_match(&self, run: &RunReader, match_plan: &MatchPlan) -> bool {
        match_plan.is_closed || self.may_see_event(run)
    }
}

/// A `Redacted` value holds only what its viewer may see. Nothing but this module can make or change one.
pub struct Redacted<T>(T);

impl<T> Deref for Redacted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Returns the folder among whose events this run lies, if it does.
pub fn host_dir_of_event(run: &RunReader) -> anyhow::Result<Option<PathBuf>> {
    let path = run.dir.canonicalize()?;
    Ok(path.ancestors().nth(2).filter(|above| path.starts_with(event_dir(above, ""))).map(Path::to_owned))
}

/// Returns the kind of the served run in whose folder this run is an event, if there is one.
pub fn host_of_event(run: &RunReader) -> anyhow::Result<Option<RunKind>> {
    let host = host_dir_of_event(run)?.and_then(|dir| RunReader::open(&dir).ok());
    Ok(host.map(|host| host.settings.kind).filter(RunKind::is_served))
}
