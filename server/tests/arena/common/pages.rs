//! Reads a command's web pages over HTTP, with none of the server's own code.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::Value;

use super::{Room, Running, eventually};

/// `Pages` is one viewer of a site.
pub struct Pages {
    /// The address, as `127.0.0.1:PORT`.
    pub address: String,
    /// The header lines that every request has.
    pub headers: String,
}

pub struct HttpReply {
    pub status: u16,
    pub headers: String,
    pub body: String,
}

impl Room {
    /// Starts `view` or `play` with these arguments.
    pub fn pages(&self, arguments: &str) -> (Running, Pages) {
        let running = self.start(&format!("{arguments} --port 0"));
        let address = eventually("the address", || {
            assert!(!running.err().contains("error:"), "{}", running.err());
            Some(running.out().strip_prefix("http://")?.strip_suffix("/\n")?.to_owned())
        });
        (running, Pages { address, headers: String::new() })
    }
}

impl Pages {
    /// Returns a viewer whose requests have one more header.
    pub fn with(&self, header: &str) -> Self {
        Self { address: self.address.clone(), headers: format!("{header}\r\n{}", self.headers) }
    }

    fn ask(&self, method: &str, path: &str, form: &str) -> HttpReply {
        let Self { address, headers } = self;
        let host = if headers.contains("Host:") { String::new() } else { format!("Host: {address}\r\n") };
        let kind =
            format!("Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {}", form.len());
        let mut stream = TcpStream::connect(address).unwrap();
        let mut reply = String::new();
        stream
            .write_all(format!("{method} {path} HTTP/1.0\r\n{host}{headers}{kind}\r\n\r\n{form}").as_bytes())
            .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (headers, body) = reply.split_once("\r\n\r\n").unwrap();
        HttpReply {
            status: headers[9..12].parse().unwrap(),
            headers: headers.to_owned(),
            body: body.to_owned(),
        }
    }

    pub fn get(&self, path: &str) -> HttpReply {
        self.ask("GET", path, "")
    }

    pub fn post(&self, path: &str, form: &str) -> HttpReply {
        self.ask("POST", path, form)
    }

    #[track_caller]
    pub fn ok(&self, path: &str) -> String {
        let page = self.get(path);
        assert_eq!(page.status, 200, "{path}\n{}", page.body);
        page.body
    }

    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("/api/{path}"))).unwrap()
    }

    /// Returns once all figures are worked out.
    pub fn settle(&self) {
        eventually("the figures", || (!self.ok("/").contains("data-live")).then_some(()));
    }
}
