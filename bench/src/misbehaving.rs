//! Remote bots that misbehave, each in its own way, again and again.

use std::{iter, time::Duration};

use anyhow::Result;
use felt_arena_proto::v1::{
    Hello, PlayRequest, Replies, Reply, play_request::Message, referee_client::RefereeClient,
};
use futures_util::{StreamExt, stream};

/// A `Misbehaviour` is one way in which a remote bot abuses a host.
#[derive(Clone, Copy, Debug)]
pub enum Misbehaviour {
    /// Says hello, and then neither reads nor answers.
    Silent,
    Flooding,
    Oversized,
    /// Hangs up at once.
    Looping,
    WrongToken,
}

impl Misbehaviour {
    pub const ALL: [Self; 5] =
        [Self::Silent, Self::Flooding, Self::Oversized, Self::Looping, Self::WrongToken];

    pub async fn repeat(self, address: String, token: String) {
        loop {
            let _ = tokio::time::timeout(Duration::from_secs(30), self.connect(&address, &token)).await;
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    async fn connect(self, address: &str, token: &str) -> Result<()> {
        let request = |message| PlayRequest { message: Some(message) };
        let token = if let Self::WrongToken = self { "wrong" } else { token }.to_owned();
        let hello = request(Message::Hello(Hello {
            protocol_version: 1,
            token,
            max_tables: 1024,
            ..Hello::default()
        }));
        let junk = |bytes| {
            request(Message::Replies(Replies {
                replies: vec![Reply { note: "x".repeat(bytes), ..Reply::default() }],
                requests: Vec::new(),
            }))
        };
        let junk = match self {
            Self::Flooding => Some(junk(100)),
            Self::Oversized => Some(junk(2 << 20)),
            _ => None,
        };
        let requests =
            stream::iter(iter::once(hello).chain(junk.into_iter().cycle())).chain(stream::pending());
        let mut client = RefereeClient::connect(format!("http://{address}")).await?;
        let mut responses = client.play(requests).await?.into_inner();
        match self {
            Self::Silent => std::future::pending().await,
            Self::Looping => drop(responses.message().await?),
            _ => while responses.message().await?.is_some() {},
        }
        Ok(())
    }
}
