//! Runs `arena serve` in a test's folder, and asks it things.

use std::{
    io::{self, Write},
    net::TcpStream,
};

use felt_arena_proto::v1::{ListMatchesRequest, MatchRecord, results_client::ResultsClient};
use rustix::process::Signal;
use serde_json::Value;
use tonic::{Request, Response, Status, transport::Channel};

use super::{Outcome, Pages, Room, Running, eventually, list};

/// A `Host` is a running `arena serve`.
pub struct Host<'a> {
    room: &'a Room,
    pub process: Running,
    pub address: String,
}

impl Room {
    /// Starts a host on a free port. Its folder is `runs/served`, and its log is JSON.
    pub fn serve(&self) -> Host<'_> {
        self.serve_at("0")
    }

    /// Starts a host at this address, and waits until it listens.
    #[track_caller]
    pub fn serve_at(&self, address: &str) -> Host<'_> {
        let process = self.start(&format!("serve --json --jobs 2 --listen {address}"));
        let address = eventually("the host's address", || {
            assert!(!process.err().contains("error: "), "{}", process.err());
            process.out().strip_suffix('\n').map(str::to_owned)
        });
        Host { room: self, process, address }
    }

    /// Makes a folder that can be handed in. Its bot runs the shell commands `first`, and then plays as a built-in one.
    pub fn write_bot(&self, dir: &str, first: &str, builtin: &str) {
        self.write(&format!("{dir}/run.sh"), script_of(first, builtin));
    }

    /// Runs `token add` with these arguments, and returns the token.
    pub fn token(&self, arguments: &str) -> String {
        self.ok(&format!("token add {arguments}")).trim().to_owned()
    }
}

/// Returns the script that [`Room::write_bot`] writes.
pub fn script_of(first: &str, builtin: &str) -> String {
    format!("{first}\nexec {} bot {builtin}\n", shell_words::quote(env!("CARGO_BIN_EXE_arena")))
}

impl Host<'_> {
    /// Starts a shell command as a remote bot with this token.
    pub fn seat(&self, token: &str, command: &str) -> Running {
        let command =
            command.replace("arena bot", &format!("{} bot", shell_words::quote(env!("CARGO_BIN_EXE_arena"))));
        self.room.shell(&format!("export ARENA_ADDRESS={} ARENA_TOKEN={token}; {command}", self.address))
    }

    /// Runs an `arena` command as the holder of this token.
    #[track_caller]
    pub fn as_team(&self, token: &str, arguments: &str) -> Outcome {
        self.seat(token, &format!("{} {arguments}", shell_words::quote(env!("CARGO_BIN_EXE_arena")))).finish()
    }

    /// Returns a viewer of the host's pages, with a token unless it is empty.
    pub fn pages(&self, token: &str) -> Pages {
        let public = Pages { address: self.address.clone(), headers: String::new() };
        if token.is_empty() { public } else { public.with(&format!("Authorization: Bearer {token}")) }
    }

    /// Kills the host, as a power cut would.
    pub fn kill(self) {
        self.process.signal(Signal::KILL);
        self.process.finish();
    }

    /// Returns the lines of the host's log whose message begins with this text.
    pub fn logged(&self, message: &str) -> Vec<Value> {
        let lines = self.process.err();
        let lines = lines.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.filter(|line| line["message"].as_str().unwrap().starts_with(message)).collect()
    }

    /// Waits until a message has been logged this many times, and returns those lines.
    #[track_caller]
    pub fn until_logged(&self, message: &str, times: usize) -> Vec<Value> {
        eventually(message, || {
            let log = self.process.err();
            assert!(!log.contains("panicked") && !log.contains("\nerror: "), "{log}");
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

    /// Returns the whole response to an HTTP request.
    pub fn get(&self, path: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n", self.address).unwrap();
        io::read_to_string(stream).unwrap()
    }

    /// Stops the host, which must exit cleanly, and returns its log.
    #[track_caller]
    pub fn stop(self) -> String {
        self.process.signal(Signal::TERM);
        let outcome = self.process.finish();
        assert_eq!(outcome.code, Some(0), "{}", outcome.err);
        outcome.err
    }
}
