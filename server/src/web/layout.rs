//! What all pages share: the heading, the menu, the notice, and the row of facts.

use askama::Template;
use axum::http::StatusCode;
use felt_arena_text::grouped;

use super::{Answer, Link, PageContext, PageResult, Reply, index::Progress};

/// A `Page` is a whole HTML document.
#[derive(Default, Template)]
#[template(path = "page.html")]
pub struct Page {
    pub title: String,
    pub subtitle: String,
    /// The HTML that a template has made of the page's own content.
    pub body: String,
    /// Whether the browser should keep fetching the page.
    pub is_live: bool,
    /// The relative address of the site's top, such as `../`.
    pub root: String,
    pub home: String,
    pub menu: Vec<Link>,
    /// The link for signing in or out, which stays in view however narrow the menu is.
    pub account: Option<Link>,
    pub notice: String,
    /// The status of a page that a route answers with.
    pub status: StatusCode,
}

impl Page {
    pub fn new(title: impl Into<String>, subtitle: impl Into<String>, body: impl ToString) -> Self {
        Self { title: title.into(), subtitle: subtitle.into(), body: body.to_string(), ..Self::default() }
    }

    /// Returns the page as a route's answer. With `is_live`, the browser keeps it up to date.
    pub fn answer(self, is_live: bool) -> PageResult {
        Ok(Answer::Page(Self { is_live, ..self }))
    }

    pub fn reply(&self, status: StatusCode) -> Reply {
        Reply { status, ..Reply::new("text/html; charset=utf-8", self.to_string()) }
    }

    /// Adds the site's menu, and a notice if the figures are behind or `index_error` has stopped them.
    pub fn in_site(self, context: &PageContext, index_error: Option<&str>) -> Self {
        let Progress { read, stored } = context.progress;
        let notice = match index_error.map(|error| context.gate.error_detail(error)) {
            Some(Some(error)) => format!("These figures are no longer kept up: {error}"),
            Some(None) => "These figures are no longer kept up.".to_owned(),
            None if self.is_live && read < stored => {
                format!("Working out the figures: {} of {} hands so far.", grouped(read), grouped(stored))
            }
            None => String::new(),
        };
        let name_of =
            |folder: &str| folder.replace("events/", "").replace("challenges/", "Challenge ") + " · ";
        let inner_name = context.inner_folder.map(name_of).unwrap_or_default();
        Self {
            is_live: self.is_live && !context.is_static,
            root: context.root(),
            home: context.site_href(""),
            subtitle: (inner_name + &self.subtitle).trim_end_matches(" · ").to_owned(),
            menu: menu(context),
            account: account(context),
            notice,
            ..self
        }
    }
}

fn menu(context: &PageContext) -> Vec<Link> {
    let section = match context.segments[..] {
        ["matches", _, "hands", ..] => "hands",
        _ => context.segments.first().unwrap_or(&""),
    };
    let items = [("Standings", ""), (context.words().menu_item, "matches"), ("Hands", "hands")];
    let mut menu = items.map(|(text, path)| context.link(text, path).current(path == section)).to_vec();
    let host_link = |text, path| Link::new(text, context.site_href(path)).current(path == section);
    if context.inner_folder.is_some() {
        menu.insert(0, Link::new("← Ladder", context.site_href("")));
    }
    if is_at_a_host(context) {
        menu.push(host_link("Events", "events"));
    }
    match context.contest.filter(|_| !context.is_static) {
        Some(contest) if contest.is_organiser() => menu.push(host_link("Host", "host")),
        Some(_) if context.gate.viewer.holder().is_some() => menu.push(host_link("Your team", "team")),
        _ => {}
    }
    menu
}

fn is_at_a_host(context: &PageContext) -> bool {
    context.kind.has_host_pages() || context.inner_folder.is_some()
}

fn account(context: &PageContext) -> Option<Link> {
    let text = if context.gate.viewer.holder().is_some() { "Signed in" } else { "Sign in" };
    let can_sign_in = is_at_a_host(context) && !context.gate.viewer.is_local() && !context.is_static;
    can_sign_in.then(|| Link::new(text, context.sign_in_href()).current(context.segments == ["sign-in"]))
}

/// A `Fact` is one figure under its name, with a line of detail.
pub struct Fact {
    pub name: &'static str,
    pub value: String,
    pub detail: String,
}

impl Fact {
    pub fn new(name: &'static str, value: impl ToString, detail: impl ToString) -> Self {
        Self { name, value: value.to_string(), detail: detail.to_string() }
    }
}
