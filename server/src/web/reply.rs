//! What a route answers, and the frame around every page.

use askama::Template;
use axum::{body::Bytes, http::StatusCode};
use serde_json::Value;

pub struct Reply {
    pub status: StatusCode,
    pub media_type: &'static str,
    pub body: Bytes,
}

impl Reply {
    pub fn new(media_type: &'static str, body: impl Into<Bytes>) -> Self {
        Self { status: StatusCode::OK, media_type, body: body.into() }
    }

    pub fn json(value: &Value) -> Self {
        Self::new("application/json", value.to_string())
    }
}

/// Why there is no such page, in words for the viewer.
pub struct Refusal {
    pub status: StatusCode,
    pub text: String,
}

impl Refusal {
    pub fn not_found(text: String) -> Self {
        Self { status: StatusCode::NOT_FOUND, text }
    }

    pub fn forbidden(text: String) -> Self {
        Self { status: StatusCode::FORBIDDEN, text }
    }

    pub fn wrong(text: String) -> Self {
        Self { status: StatusCode::BAD_REQUEST, text }
    }

    pub fn page(&self, home: &str) -> Page {
        #[derive(Template)]
        #[template(path = "refusal.html")]
        struct Body<'a> {
            text: &'a str,
            home: &'a str,
        }
        let title = match self.status {
            StatusCode::NOT_FOUND => "Not found",
            StatusCode::BAD_REQUEST => "That cannot be read",
            StatusCode::FORBIDDEN | StatusCode::UNAUTHORIZED => "Not shown",
            _ => "Something went wrong",
        };
        Page::new(title, "", Body { text: &self.text, home }.to_string())
    }
}

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self { status: StatusCode::INTERNAL_SERVER_ERROR, text: format!("{:#}", error.into()) }
    }
}

pub struct Link {
    pub text: String,
    pub href: String,
    pub is_current: bool,
}

impl Link {
    pub fn new(text: impl ToString, href: String) -> Self {
        Self { text: text.to_string(), href, is_current: false }
    }

    pub fn current(self, is_current: bool) -> Self {
        Self { is_current, ..self }
    }
}

#[derive(Default, Template)]
#[template(path = "page.html")]
pub struct Page {
    pub title: String,
    pub subtitle: String,
    /// HTML from a template.
    pub body: String,
    /// Whether it should be fetched again and again.
    pub is_live: bool,
    /// The way from the page up to the site's top, such as `../`.
    pub root: String,
    pub home: String,
    pub menu: Vec<Link>,
    pub notice: String,
}

impl Page {
    pub fn new(title: impl Into<String>, subtitle: impl Into<String>, body: String) -> Self {
        Self { title: title.into(), subtitle: subtitle.into(), body, ..Self::default() }
    }

    pub fn live(self, is_live: bool) -> Self {
        Self { is_live, ..self }
    }

    pub fn reply(&self, status: StatusCode) -> Reply {
        Reply { status, ..Reply::new("text/html; charset=utf-8", self.to_string()) }
    }
}
