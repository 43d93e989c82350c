//! One run's routes. A server and a folder of files both ask here.

use std::{cell::RefCell, path::Path, sync::Arc};

use axum::http::StatusCode;
use serde_json::json;

use super::{
    assets,
    figures::{Cache, Desk, Figures},
    gate::{Gate, Rules},
    pages,
    reply::{Link, Page, Refusal, Reply},
};
use crate::{
    config::{Format, Settings},
    input::{did_you_mean, grouped, printable, quoted, whole_number},
};

pub struct Site {
    desk: Arc<Desk>,
    rules: Rules,
    /// Whether its pages are written as files, where nothing can be asked or refreshed.
    is_static: bool,
}

/// `path` is from the site's top, with no slash before it.
#[derive(Default)]
pub struct Request {
    pub path: String,
    pub query: Vec<(String, String)>,
}

/// What a route has to go by.
pub struct Visit<'a> {
    pub gate: Gate<'a>,
    pub settings: &'a Settings,
    pub figures: &'a Figures,
    pub cache: &'a Cache,
    pub is_static: bool,
    pub wants_json: bool,
    query: &'a [(String, String)],
    root: String,
    /// The paths that the page has linked to.
    linked: RefCell<Vec<String>>,
}

pub enum Answer {
    Page(Page),
    Other(Reply),
}

impl Site {
    /// For the run's owner, at their own machine.
    pub fn local(dir: &Path) -> anyhow::Result<Self> {
        Ok(Self { desk: Desk::following(dir, Rules::Local)?, rules: Rules::Local, is_static: false })
    }

    pub(super) fn for_files(dir: &Path) -> anyhow::Result<Self> {
        Ok(Self { desk: Desk::once(dir, Rules::Local)?, rules: Rules::Local, is_static: true })
    }

    /// Also returns the paths that the reply links to.
    pub(super) fn answer(&self, Request { path, query }: &Request) -> (Reply, Vec<String>) {
        if let Some(asset) = assets::asset(path) {
            return (asset, Vec::new());
        }
        let latest = self.desk.latest().clone();
        let (run, cache) = &*latest.figures.readers();
        let visit = Visit {
            gate: Gate { run, rules: self.rules },
            settings: &run.settings,
            figures: &latest.figures,
            cache,
            is_static: self.is_static,
            wants_json: path.starts_with("api/"),
            query,
            root: format!("./{}", "../".repeat(path.matches('/').count())),
            linked: RefCell::default(),
        };
        let parts: Vec<&str> = path.strip_prefix("api/").unwrap_or(path).split_terminator('/').collect();
        let reply = match pages::route(&visit, &parts).map_err(|refusal| visit.tellable(refusal)) {
            Ok(Answer::Other(reply)) => reply,
            Ok(Answer::Page(page)) => visit.framed(page, &parts, latest.trouble).reply(StatusCode::OK),
            Err(Refusal { status, text }) if visit.wants_json => {
                Reply { status, ..Reply::json(&json!({"error": text})) }
            }
            Err(refusal) => visit.framed(refusal.page(&visit.to("")), &parts, None).reply(refusal.status),
        };
        (reply, visit.linked.into_inner())
    }
}

impl Visit<'_> {
    /// An error of our own may name a folder.
    fn tellable(&self, refusal: Refusal) -> Refusal {
        if refusal.status.is_server_error() && !self.gate.is_local() {
            tracing::error!("a page failed: {}", printable(&refusal.text));
            return Refusal { text: "The host's log has the cause.".to_owned(), ..refusal };
        }
        refusal
    }

    fn framed(&self, page: Page, parts: &[&str], trouble: Option<String>) -> Page {
        let section = match parts {
            ["matches", _, "hands", ..] => "hands",
            _ => parts.first().unwrap_or(&""),
        };
        let matches = match self.settings.format {
            Format::Ladder => "Matches",
            Format::Ring { .. } => "Tables",
            Format::Tournament { .. } => "Tournaments",
        };
        let menu = [("Standings", ""), (matches, "matches"), ("Hands", "hands")];
        let progress = self.figures.progress;
        let notice = match trouble {
            Some(trouble) if self.gate.is_local() => {
                format!("These figures are no longer kept up: {trouble}")
            }
            Some(_) => "These figures are no longer kept up.".to_owned(),
            None if page.is_live && progress.read < progress.stored => {
                format!(
                    "Working out the figures: {} of {} hands so far.",
                    grouped(progress.read),
                    grouped(progress.stored)
                )
            }
            None => String::new(),
        };
        Page {
            is_live: page.is_live && !self.is_static,
            root: self.root.clone(),
            home: self.to(""),
            menu: menu.map(|(text, path)| Link::new(text, self.to(path)).current(path == section)).into(),
            notice,
            ..page
        }
    }

    /// Whether the figures may still change.
    pub fn is_live(&self) -> bool {
        self.figures.standings.table.provisional || self.figures.progress.read < self.figures.progress.stored
    }

    /// The address of one of the site's pages. It is relative, so the site may stand anywhere.
    pub fn to(&self, path: &str) -> String {
        if !self.is_static {
            return format!("{}{path}", self.root);
        }
        self.linked.borrow_mut().push(path.to_owned());
        format!("{}{}", self.root, super::files::file_name(path))
    }

    pub fn to_match(&self, number: u32) -> String {
        self.to(&format!("matches/{number}"))
    }

    pub fn to_hand(&self, match_number: u32, hand: u64) -> String {
        self.to(&format!("matches/{match_number}/hands/{hand}"))
    }

    pub fn bot(&self, bot: usize) -> Link {
        Link::new(self.name(bot), self.to(&format!("bots/{}", bot + 1)))
    }

    pub fn name(&self, bot: usize) -> String {
        printable(self.settings.bots.get(bot).map_or("", |bot| &bot.name))
    }

    /// A bot's place in the settings, for a name in the standings.
    pub fn index_of(&self, name: &str) -> usize {
        self.figures.standings.bots.get(name).copied().unwrap_or(0)
    }

    /// The query, without the fields that a form left empty. Any key but these is refused.
    pub fn query(&self, keys: &[&str]) -> Result<Query, Refusal> {
        let given = self.query.iter().filter(|(_, value)| !value.trim().is_empty());
        let read = |(key, value): &(String, String)| {
            let key = key.to_lowercase().replace('-', "_");
            if keys.contains(&&*key) {
                return Ok((key, value.trim().to_owned()));
            }
            let remedy = did_you_mean(&key, keys.iter().copied());
            Err(Refusal::wrong(format!("There is no filter {}; {remedy}", quoted(&key))))
        };
        given.map(read).collect::<Result<_, _>>().map(Query)
    }

    /// One number from the query. Other keys are let be: sites add their own to a link that is shared.
    pub fn number(&self, key: &str) -> Result<Option<u64>, Refusal> {
        let Some((_, text)) = self.query.iter().find(|(known, text)| known == key && !text.is_empty()) else {
            return Ok(None);
        };
        let wrong = || Refusal::wrong(format!("`{key}` must be a whole number, not {}.", quoted(text)));
        whole_number(text).map(Some).ok_or_else(wrong)
    }
}

#[derive(Clone, Default)]
pub struct Query(pub Vec<(String, String)>);

impl Query {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.0.retain(|(known, _)| known != key);
        self.0.push((key.to_owned(), value.to_string()));
        self
    }

    /// As the end of an address.
    pub fn text(&self) -> String {
        format!("?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish())
    }
}
