//! What a route answers with: a page, some bytes, or an error.

use askama::Template;
use axum::{body::Bytes, http::StatusCode};
use serde::Serialize;

use super::Page;

pub type PageResult<T = Answer> = Result<T, PageError>;

/// An `Answer` is what a route makes of a request that it accepts.
pub enum Answer {
    /// A page that still lacks the site's menu.
    Page(Page),
    Complete(Reply),
}

impl Answer {
    pub fn json(value: &impl Serialize) -> PageResult {
        Ok(Self::Complete(Reply::json(value)))
    }
}

/// A `Reply` is ready to be sent over HTTP, or written to a file.
pub struct Reply {
    pub status: StatusCode,
    pub media_type: &'static str,
    pub body: Bytes,
}

impl Reply {
    pub fn new(media_type: &'static str, body: impl Into<Bytes>) -> Self {
        Self { status: StatusCode::OK, media_type, body: body.into() }
    }

    pub fn json(value: &impl Serialize) -> Self {
        Self::new("application/json", serde_json::to_vec(value).expect("every key of our JSON is text"))
    }

    pub fn text(status: StatusCode, text: impl Into<Bytes>) -> Self {
        Self { status, ..Self::new("text/plain; charset=utf-8", text) }
    }
}

/// A `PageError` tells the viewer why a request has no page.
#[derive(Serialize)]
pub struct PageError {
    #[serde(skip)]
    pub status: StatusCode,
    #[serde(rename = "error")]
    pub text: String,
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorBody<'a> {
    text: &'a str,
    home: &'a str,
}

impl PageError {
    pub fn not_found(text: impl Into<String>) -> Self {
        Self { status: StatusCode::NOT_FOUND, text: text.into() }
    }

    pub fn forbidden(text: impl Into<String>) -> Self {
        Self { status: StatusCode::FORBIDDEN, text: text.into() }
    }

    pub fn bad_request(text: impl Into<String>) -> Self {
        Self { status: StatusCode::BAD_REQUEST, text: text.into() }
    }

    pub fn json_reply(&self) -> Reply {
        Reply { status: self.status, ..Reply::json(self) }
    }

    /// Returns the page that shows the error, with a link back to `home`.
    pub fn page(&self, home: &str) -> Page {
        let title = match self.status {
            StatusCode::NOT_FOUND => "Not found",
            StatusCode::BAD_REQUEST => "That cannot be read",
            StatusCode::FORBIDDEN | StatusCode::UNAUTHORIZED => "Not shown",
            _ => "Something went wrong",
        };
        Page::new(title, "", ErrorBody { text: &self.text, home })
    }
}

impl<E: Into<anyhow::Error>> From<E> for PageError {
    fn from(error: E) -> Self {
        Self { status: StatusCode::INTERNAL_SERVER_ERROR, text: format!("{:#}", error.into()) }
    }
}
