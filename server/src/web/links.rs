//! The addresses of pages. They are relative, so a site may stand anywhere.

use felt_arena_text::grouped;
use itertools::Itertools;

use super::{PageContext, Query, export::file_name};
use crate::viewer::{ListedMatch, VisibleMatch};

/// With more matches than this, no time is spent on finding the only one in which two bots met.
const MOST_MATCHES_SEARCHED: usize = 500;

/// A report of more matches than this is abridged.
const MOST_UNABRIDGED_MATCHES: usize = 100;
/// An abridged report has pages for only this many of its first matches.
pub const ABRIDGED_MATCHES: u32 = 40;

/// A `Link` is a text with an address. If the address is empty, the text stands alone.
#[derive(Clone)]
pub struct Link {
    pub text: String,
    pub href: String,
    /// Whether the link leads to what is being shown.
    pub is_current: bool,
}

impl Link {
    pub fn new(text: impl ToString, href: impl Into<String>) -> Self {
        Self { text: text.to_string(), href: href.into(), is_current: false }
    }

    pub fn current(self, is_current: bool) -> Self {
        Self { is_current, ..self }
    }
}

impl PageContext<'_> {
    /// Returns the address of the site's top.
    pub fn root(&self) -> String {
        format!("./{}", "../".repeat(self.request.path.matches('/').count()))
    }

    /// Returns the address of a path that begins at the site's top. An export goes on to write that page too.
    pub fn site_href(&self, path: &str) -> String {
        if !self.is_static {
            return self.root() + path;
        }
        self.linked_paths.borrow_mut().push(path.to_owned());
        self.root() + &file_name(path)
    }

    /// Returns the address of a page of this run, which may be one of a host's events.
    pub fn href(&self, path: &str) -> String {
        self.site_href(
            &self.inner_folder.map_or_else(|| path.to_owned(), |folder| format!("{folder}/{path}")),
        )
    }

    /// Returns the address of the form for signing in, which leads back to this page.
    pub fn sign_in_href(&self) -> String {
        if self.segments == ["sign-in"] {
            return self.site_href("sign-in");
        }
        let query = if self.request.query.0.is_empty() { String::new() } else { self.request.query.text() };
        self.site_href("sign-in") + &Query::default().with("next", self.request.path.clone() + &query).text()
    }

    pub fn link(&self, text: impl ToString, path: &str) -> Link {
        Link::new(text, self.href(path))
    }

    pub fn bot_link(&self, bot: usize) -> Link {
        self.link(self.bot_name(bot), &format!("bots/{}", bot + 1))
    }

    pub fn match_link(&self, listed: ListedMatch) -> Link {
        let title = self.format.match_title(listed.number);
        if self.is_abridged() && listed.number > ABRIDGED_MATCHES {
            return Link::new(title, "");
        }
        self.link(title, &format!("matches/{}", listed.number))
    }

    /// Returns whether this is the report of a run so large that all its notable hands would take hundreds of megabytes.
    pub fn is_abridged(&self) -> bool {
        self.is_static && self.gate.matches().len() > MOST_UNABRIDGED_MATCHES
    }

    pub fn hand_href(&self, match_number: u32, hand: u64) -> String {
        self.href(&format!("matches/{match_number}/hands/{hand}"))
    }

    /// Returns the address of a hand as one bot saw it, if that bot was dealt in.
    pub fn view_href(&self, visible: VisibleMatch, hand: u64, bot: usize) -> Option<String> {
        let record = visible.hand(hand).ok()??;
        let seat = record.players.iter().position(|&player| visible.plan.bots[player as usize] == bot)?;
        Some(self.href(&format!("matches/{}/hands/{hand}/seats/{seat}", visible.plan.number)))
    }

    pub fn hand_link(&self, match_number: u32, hand: u64) -> Link {
        Link::new(format!("Hand {}", grouped(hand)), self.hand_href(match_number, hand))
    }

    /// Returns the address of a search among a bot's hands. An exported site has none.
    pub fn search_href(&self, bot: usize, key: &str, value: &str) -> Option<String> {
        let query = Query::default().with("as", self.gate.bot(bot).name).with(key, value);
        (!self.is_static).then(|| self.href(&format!("hands{}", query.text())))
    }

    /// Returns the address of the only match in which two bots met, or else that of the list of their matches.
    pub fn meetings_href(&self, bot: usize, opponent: usize) -> Option<String> {
        let is_searched = self.gate.matches().len() <= MOST_MATCHES_SEARCHED;
        let searched = self.gate.matches().take_while(|_| is_searched);
        let met = searched.filter(|listed| listed.bots.contains(&bot) && listed.bots.contains(&opponent));
        match met.exactly_one() {
            Ok(only) => Some(self.match_link(only).href).filter(|href| !href.is_empty()),
            Err(_) if self.is_static => None,
            Err(_) => Some(self.href(&format!("matches?bot={}&opponent={}", bot + 1, opponent + 1))),
        }
    }
}
