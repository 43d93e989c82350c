//! One request, as a route has it: who asks, what they ask, and the ways to other pages.

use std::cell::RefCell;

use felt_arena_referee::settings::{FormatSettings, Settings};
use felt_arena_text::{did_you_mean, grouped, printable, quoted, whole_number};

use super::{
    figures::{Cache, Figures},
    files::file_name,
    gate::Gate,
    reply::{Link, Page, Refusal, Reply},
    site::Request,
};

pub struct Visit<'a> {
    pub gate: Gate<'a>,
    pub settings: &'a Settings,
    pub figures: &'a Figures,
    pub cache: &'a Cache,
    /// Whether the page is written as a file, where nothing can be asked or refreshed.
    pub is_static: bool,
    pub wants_json: bool,
    /// The path within the run's own pages, less `api`.
    pub parts: Vec<&'a str>,
    query: &'a [(String, String)],
    /// The way up to the site's top, and from there down to the run's pages, if it is an event.
    root: String,
    prefix: &'a str,
    /// The paths that the page has linked to.
    linked: RefCell<Vec<String>>,
}

pub enum Answer {
    Page(Page),
    Other(Reply),
}

impl<'a> Visit<'a> {
    pub fn new(
        gate: Gate<'a>,
        (figures, cache): (&'a Figures, &'a Cache),
        Request { path, query }: &'a Request,
        prefix: &'a str,
        is_static: bool,
    ) -> Self {
        let own = path.get(prefix.len()..).unwrap_or_default();
        Self {
            gate,
            settings: &gate.run.settings,
            figures,
            cache,
            is_static,
            wants_json: own.starts_with("api/"),
            parts: own.strip_prefix("api/").unwrap_or(own).split_terminator('/').collect(),
            query,
            root: format!("./{}", "../".repeat(path.matches('/').count())),
            prefix,
            linked: RefCell::default(),
        }
    }

    pub fn linked(self) -> Vec<String> {
        self.linked.into_inner()
    }

    /// An error of our own may name a folder.
    pub fn tellable(&self, refusal: Refusal) -> Refusal {
        if refusal.status.is_server_error() && !self.gate.is_local() {
            tracing::error!("a page failed: {}", printable(&refusal.text));
            return Refusal { text: "The host's log has the cause.".to_owned(), ..refusal };
        }
        refusal
    }

    pub fn framed(&self, page: Page, trouble: Option<String>) -> Page {
        let section = match self.parts[..] {
            ["matches", _, "hands", ..] => "hands",
            _ => self.parts.first().unwrap_or(&""),
        };
        let matches = match self.settings.format {
            FormatSettings::Ladder => "Matches",
            FormatSettings::Ring { .. } => "Tables",
            FormatSettings::Tournament { .. } => "Tournaments",
        };
        let menu = [("Standings", ""), (matches, "matches"), ("Hands", "hands")];
        let mut menu =
            Vec::from(menu.map(|(text, path)| Link::new(text, self.to(path)).current(path == section)));
        if self.settings.kind.is_served() || !self.prefix.is_empty() {
            menu.push(Link::new("Events", self.to_top("events")).current(section == "events"));
            if !self.gate.is_local() && !self.is_static {
                let text = if self.gate.holder().is_some() { "Signed in" } else { "Sign in" };
                menu.push(Link::new(text, self.to_top("sign-in")).current(section == "sign-in"));
            }
        }
        let event = self.prefix.split('/').nth(1).map(|name| format!("{name} · ")).unwrap_or_default();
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
            home: self.to_top(""),
            subtitle: (event + &page.subtitle).trim_end_matches(" · ").to_owned(),
            menu,
            notice,
            ..page
        }
    }

    /// Whether the figures may still change.
    pub fn is_live(&self) -> bool {
        let Figures { standings, progress, .. } = self.figures;
        !self.gate.run.finished || standings.table.provisional || progress.read < progress.stored
    }

    /// The address of one of the run's pages. It is relative, so the site may stand anywhere.
    pub fn to(&self, path: &str) -> String {
        self.to_top(&format!("{}{path}", self.prefix))
    }

    fn to_top(&self, path: &str) -> String {
        if !self.is_static {
            return format!("{}{path}", self.root);
        }
        self.linked.borrow_mut().push(path.to_owned());
        format!("{}{}", self.root, file_name(path))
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
