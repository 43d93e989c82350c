//! A run's site, with the sites of its events and challenges if the run is served. Both the server and the export ask here.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
};

use felt_arena_referee::settings::RunKind;
use felt_arena_store::RunReader;
use felt_arena_text::printable;
use parking_lot::Mutex;

use super::{
    Answer, PageContext, Query, Reply, assets,
    index::{IndexHandle, Pace},
    pages,
};
use crate::{
    contest::{Contest, TaskState},
    viewer::{CollusionReports, ContestGate, Gate, Viewer},
};

/// The most events whose indexes stay open. Each index has a thread and a few files.
const EVENTS_KEPT_OPEN: usize = 8;

/// A `Site` answers requests for the pages of one run.
pub struct Site {
    dir: PathBuf,
    index: Arc<IndexHandle>,
    pace: Pace,
    contest: Option<Contest>,
    collusion: CollusionReports,
    /// The indexes of events and challenges by their folders, with the most recently used first.
    inner_runs: Mutex<VecDeque<(String, Arc<IndexHandle>)>>,
    /// The kind of the run that this one is an event of, whose settings then say what is published.
    host: Option<RunKind>,
}

/// A `SiteRequest` asks a [`Site`] for one page.
#[derive(Default)]
pub struct SiteRequest {
    /// The path from the site's top, with no slash before it.
    pub path: String,
    pub query: Query,
    /// Whether the page will be written to a file.
    pub is_static: bool,
}

impl Site {
    pub(super) fn new(dir: &Path, pace: Pace, host: Option<RunKind>) -> anyhow::Result<Self> {
        let dir = RunReader::open(dir)?.dir;
        Ok(Self {
            index: IndexHandle::open(&dir, pace)?,
            contest: Contest::find(&dir)?,
            collusion: CollusionReports::default(),
            inner_runs: Mutex::default(),
            dir,
            pace,
            host,
        })
    }

    /// Opens the site that `arena view` serves.
    pub fn local(dir: &Path) -> anyhow::Result<Self> {
        Self::new(dir, Pace::YieldUntilFinished, None)
    }

    /// Returns the index of the event or the challenge in a folder such as `events/NAME`, if the viewer may see it.
    fn inner_index(
        &self,
        folder: &str,
        viewer: &Viewer,
        contest: Option<ContestGate>,
    ) -> Option<Arc<IndexHandle>> {
        let may_ask = match folder.split_once('/')? {
            ("events", name) => {
                name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            }
            ("challenges", number) => {
                let mut own = contest?.challenges().ok()?.into_iter();
                own.any(|challenge| {
                    challenge.number.to_string() == number && challenge.state == TaskState::Succeeded
                })
            }
            _ => false,
        };
        let mut open = may_ask.then(|| self.inner_runs.lock())?;
        let index = match open.iter().position(|(known, _)| known == folder) {
            Some(at) => open.remove(at)?.1,
            None => {
                let run = RunReader::open(&self.dir.join(folder)).ok()?;
                viewer.may_see_event(&run).then(|| IndexHandle::open(&run.dir, self.pace).ok())??
            }
        };
        open.truncate(EVENTS_KEPT_OPEN - 1);
        open.push_front((folder.to_owned(), Arc::clone(&index)));
        Some(index)
    }

    /// Returns the reply to a request and, if that is static, the paths that the reply links to.
    pub(super) fn answer(&self, request: &SiteRequest, viewer: &Viewer) -> (Reply, Vec<String>) {
        if let Some(asset) = assets::find(&request.path) {
            return (asset, Vec::new());
        }
        let own = self.index.snapshot();
        let contest = self.contest.as_ref().map(|contest| ContestGate::new(contest, &self.collusion, viewer));
        let folder =
            request.path.match_indices('/').nth(1).map_or(&*request.path, |(end, _)| &request.path[..end]);
        let inner = self.inner_index(folder, viewer, contest).map(|index| index.snapshot());
        let snapshot = inner.as_ref().unwrap_or(&own);
        let (run, cache) = &*snapshot.readers.lock();
        let gate = Gate::new(run, viewer, self.host.as_ref().unwrap_or(&own.kind));
        let context =
            PageContext::new(gate, contest, snapshot, cache, request, inner.as_ref().map(|_| folder));
        let reply = match pages::route(&context) {
            Ok(Answer::Complete(reply)) => reply,
            Ok(Answer::Page(page)) => {
                let status = page.status;
                page.in_site(&context, snapshot.error.lock().as_deref()).reply(status)
            }
            Err(mut error) => {
                if error.status.is_server_error() && context.gate.error_detail(&error.text).is_none() {
                    tracing::error!("a page failed: {}", printable(&error.text));
                    error.text = "The host's log has the cause.".to_owned();
                }
                match context.wants_json {
                    true => error.json_reply(),
                    false => error.page(&context.href("")).in_site(&context, None).reply(error.status),
                }
            }
        };
        (reply, context.linked_paths.take())
    }
}
