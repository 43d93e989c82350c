//! `arena serve` in a room, and the ways to ask it things.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use felt_arena_proto::v1::{ListMatchesRequest, MatchRecord, results_client::ResultsClient};
use rustix::process::Signal;
use serde_json::Value;
use tonic::{Request, Response, Status, transport::Channel};

use super::{Room, Running, eventually, list};

pub struct Host<'a> {
    room: &'a Room,
    pub process: Running,
    pub address: String,
}

impl Room {
    /// Its folder is `runs/served`, and its log is JSON.
    pub fn serve(&self) -> Host<'_> {
        self.serve_at("0")
    }

    #[track_caller]
    pub fn serve_at(&self, address: &str) -> Host<'_> {
        let process = self.start(&format!("serve --json --jobs 2 --listen {address}"));
        let address = eventually("the host's address", || {
            assert!(!process.err().contains("error: "), "{}", process.err());
            process.out().strip_suffix('\n').map(str::to_owned)
        });
        Host { room: self, process, address }
    }

    /// Takes the arguments of `token add`.
    pub fn token(&self, arguments: &str) -> String {
        self.ok(&format!("token add {arguments}")).trim().to_owned()
    }
}

impl Host<'_> {
    pub fn seat(&self, token: &str, command: &str) -> Running {
        let command =
            command.replace("arena bot", &format!("{} bot", shell_words::quote(env!("CARGO_BIN_EXE_arena"))));
        self.room.shell(&format!("export ARENA_ADDRESS={} ARENA_TOKEN={token}; {command}", self.address))
    }

    /// The lines of its log whose message begins so.
    pub fn logged(&self, message: &str) -> Vec<Value> {
        let lines = self.process.err();
        let lines = lines.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.filter(|line| line["message"].as_str().unwrap().starts_with(message)).collect()
    }

    #[track_caller]
    pub fn until_logged(&self, message: &str, times: usize) -> Vec<Value> {
        eventually(message, || {
            assert!(
                !self.process.err().contains("panicked") && !self.process.err().contains("\nerror: "),
                "{}",
                self.process.err()
            );
            Some(self.logged(message)).filter(|lines| lines.len() >= times)
        })
    }

    pub fn standings(&self) -> Vec<Value> {
        list(&self.room.json("standings runs/served")["standings"]).to_vec()
    }

    /// Calls the results service, with a token unless it is empty.
    pub fn ask<Q, A>(
        &self,
        token: &str,
        question: Q,
        call: impl AsyncFnOnce(&mut ResultsClient<Channel>, Request<Q>) -> Result<Response<A>, Status>,
    ) -> Result<A, Status> {
        let mut request = Request::new(question);
        if !token.is_empty() {
            request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
        }
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let mut client = ResultsClient::connect(format!("http://{}", self.address)).await.unwrap();
            call(&mut client, request).await.map(Response::into_inner)
        })
    }

    pub fn matches(&self) -> Vec<MatchRecord> {
        let all = ListMatchesRequest { page_size: 1000, ..Default::default() };
        self.ask("", all, async |client, request| client.list_matches(request).await).unwrap().matches
    }

    /// The whole response to an HTTP request.
    pub fn get(&self, path: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n", self.address).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    /// Returns its log.
    #[track_caller]
    pub fn stop(self) -> String {
        self.process.signal(Signal::TERM);
        let outcome = self.process.finish();
        assert_eq!(outcome.code, Some(0), "{}", outcome.err);
        outcome.err
    }
}
