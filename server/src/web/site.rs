//! A run's site, with those of its events if it is a host's. A server and a folder of files both ask here.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use axum::http::StatusCode;
use felt_arena_store::{RunReader, event_dir};
use serde_json::json;

use super::{
    assets,
    figures::{Desk, Pace},
    gate::{Gate, Viewer},
    pages,
    reply::{Refusal, Reply},
    visit::{Answer, Visit},
};

/// Each has a thread and a few files open.
const EVENTS_KEPT_OPEN: usize = 8;

pub struct Site {
    dir: PathBuf,
    desk: Arc<Desk>,
    pace: Pace,
    /// The last that was asked for comes first.
    events: Mutex<VecDeque<(String, Arc<Desk>)>>,
    /// Whether the host shows all that it has. `None` leaves it to the run's own settings.
    publishes: Option<bool>,
}

/// `path` is from the site's top, with no slash before it.
#[derive(Default)]
pub struct Request {
    pub path: String,
    pub query: Vec<(String, String)>,
}

impl Site {
    fn new(dir: &Path, pace: Pace) -> anyhow::Result<Self> {
        let dir = RunReader::open(dir)?.dir;
        Ok(Self { desk: Desk::open(&dir, pace)?, dir, pace, events: Mutex::default(), publishes: None })
    }

    pub fn local(dir: &Path) -> anyhow::Result<Self> {
        Self::new(dir, Pace::Alone)
    }

    pub(super) fn hosted(dir: &Path) -> anyhow::Result<Self> {
        Self::new(dir, Pace::BesidePlay)
    }

    /// With whom it is written for. That is the public, if it is a host's folder or one of its events.
    pub(super) fn for_files(dir: &Path) -> anyhow::Result<(Self, Viewer)> {
        let run = RunReader::open(dir)?;
        let path = run.dir.canonicalize()?;
        let above = path.ancestors().nth(2).filter(|above| path.starts_with(event_dir(above, "")));
        let host = above.and_then(|above| RunReader::open(above).ok()?.settings.kind.host().cloned());
        anyhow::ensure!(
            host.is_none() || run.finished,
            "this event is not finished, so nothing of it is public yet"
        );
        let publishes = host.or(run.settings.kind.host().cloned()).map(|host| host.publish);
        let viewer = if publishes.is_some() { Viewer::Visitor(None) } else { Viewer::Local };
        Ok((Self { publishes, ..Self::new(dir, Pace::AllAtOnce)? }, viewer))
    }

    /// If there is such an event, and the viewer may see it.
    fn event(&self, name: &str, viewer: &Viewer) -> Option<Arc<Desk>> {
        let mut open = self.events.lock().unwrap_or_else(PoisonError::into_inner);
        let desk = match open.iter().position(|(known, _)| known == name) {
            Some(at) => open.remove(at)?.1,
            None => {
                let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
                let run = is_plain.then(|| RunReader::open(&event_dir(&self.dir, name)).ok())??;
                (run.finished || matches!(viewer, Viewer::Local))
                    .then(|| Desk::open(&run.dir, self.pace).ok())??
            }
        };
        open.truncate(EVENTS_KEPT_OPEN - 1);
        open.push_front((name.to_owned(), Arc::clone(&desk)));
        Some(desk)
    }

    /// Also returns the paths that the reply links to.
    pub(super) fn answer(&self, request: &Request, viewer: &Viewer) -> (Reply, Vec<String>) {
        if let Some(asset) = assets::asset(&request.path) {
            return (asset, Vec::new());
        }
        let own = self.desk.latest().clone();
        let publishes = self.publishes.unwrap_or(own.figures.publishes);
        let name = request.path.strip_prefix("events/").and_then(|rest| rest.split('/').next());
        let (latest, prefix) = match name.and_then(|name| Some((name, self.event(name, viewer)?))) {
            Some((name, desk)) => (desk.latest().clone(), format!("events/{name}/")),
            None => (own, String::new()),
        };
        let (run, cache) = &*latest.figures.readers();
        let gate = Gate { run, viewer, publishes };
        let visit =
            Visit::new(gate, (&latest.figures, cache), request, &prefix, self.pace == Pace::AllAtOnce);
        let reply = match pages::route(&visit, &visit.parts).map_err(|refusal| visit.tellable(refusal)) {
            Ok(Answer::Other(reply)) => reply,
            Ok(Answer::Page(page)) => visit.framed(page, latest.trouble).reply(StatusCode::OK),
            Err(Refusal { status, text }) if visit.wants_json => {
                Reply { status, ..Reply::json(&json!({"error": text})) }
            }
            Err(refusal) => visit.framed(refusal.page(&visit.to("")), None).reply(refusal.status),
        };
        (reply, visit.linked())
    }
}
