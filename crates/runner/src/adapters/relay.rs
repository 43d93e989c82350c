//! The adapter's side of the stream to the referee. Each table has its own copy of the old bot.

use std::{env, fs, mem, path::Path, pin::pin, process::ExitCode, time::Duration};

use anyhow::Context;
use felt_arena_engine::{Action, Chips};
use felt_arena_legacy::{Holdem, dialect::Answer, game_file};
use felt_arena_proto::{
    PROTOCOL_VERSION,
    v1::{
        self, Batch, HandResult, Hello, MatchStart, PlayRequest, PlayResponse, Replies, Reply, Turn,
        action::Kind, play_request, play_response, referee_client::RefereeClient, turn::Legal,
    },
};
use felt_arena_referee::settings::Protocol;
use futures_util::future::{join_all, try_join_all};
use tokio::{
    sync::mpsc::{self, UnboundedSender},
    time::timeout,
};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Streaming;

use super::guest::{Guest, Invited};

/// The longest that finished replies wait for a slower copy's. They earn no time until they are sent.
const HOLD_TIME: Duration = Duration::from_millis(5);
/// How long the referee gets to take the last replies of a bot that has failed.
const PARTING_TIME: Duration = Duration::from_millis(500);

/// Plays until the referee ends the stream or the bot fails, and exits as the bot did.
pub async fn relay(
    protocol: Protocol,
    game: Holdem,
    copies: u32,
    words: &[String],
) -> anyhow::Result<ExitCode> {
    let variable =
        |name| env::var(name).with_context(|| format!("{name} is not set; the referee runs this command"));
    let (address, token) = (variable("ARENA_ADDRESS")?, variable("ARENA_TOKEN")?);
    let mut words = words.to_vec();
    if protocol == Protocol::Acpc && words.iter().any(|word| word.contains(game_file::PLACEHOLDER)) {
        let file = Path::new(&variable("ARENA_SCRATCH")?).join("holdem.game");
        fs::write(&file, game_file::write(&game))?;
        words
            .iter_mut()
            .for_each(|word| *word = word.replace(game_file::PLACEHOLDER, &file.to_string_lossy()));
    }
    // The hello comes last, so that the bot's start is not on the clock.
    let arrivals = (0..copies).map(async |_| Invited::start(protocol, &words).await?.arrive(game).await);
    let guests = try_join_all(arrivals).await?;

    let (sender, requests) = mpsc::unbounded_channel();
    let mut relay = Relay { game, guests, sender, held: Vec::new(), is_same_game: false, table: 0 };
    let hello = Hello {
        protocol_version: PROTOCOL_VERSION,
        token,
        max_tables: copies,
        max_batch: copies,
        ..Hello::default()
    };
    send(&relay.sender, play_request::Message::Hello(hello));
    let mut referee = RefereeClient::connect(format!("http://{address}")).await?;
    let mut stream = referee.play(UnboundedReceiverStream::new(requests)).await?.into_inner();

    let Err(error) = relay.play(&mut stream).await else {
        join_all(relay.guests.into_iter().map(Guest::leave)).await;
        return Ok(ExitCode::SUCCESS);
    };
    // With the replies so far, the forfeit is laid at the right hand.
    if !relay.held.is_empty() {
        relay.send_held();
    }
    let code = relay.guests[relay.table].failure().await;
    eprintln!("adapter: {error:#}");
    drop(relay.sender);
    let _ = timeout(PARTING_TIME, async { while let Ok(Some(_)) = stream.message().await {} }).await;
    Ok(code)
}

struct Relay {
    game: Holdem,
    guests: Vec<Guest>,
    sender: UnboundedSender<PlayRequest>,
    held: Vec<Reply>,
    /// Settings allow no other game than the bot's, but a debugger may set one up.
    is_same_game: bool,
    /// The one that is being served, and so is to blame for an error.
    table: usize,
}

impl Relay {
    /// An error is the bot's. However the stream ends, the match is just over.
    async fn play(&mut self, stream: &mut Streaming<PlayResponse>) -> anyhow::Result<()> {
        while let Ok(Some(PlayResponse { message })) = stream.message().await {
            match message {
                Some(play_response::Message::MatchStart(start)) => {
                    self.is_same_game = self.is_game_of(&start)
                }
                Some(play_response::Message::Batch(batch)) => self.answer(&batch).await?,
                Some(play_response::Message::MatchEnd(end)) => {
                    self.end_hands(&end.results).await?;
                    for table in 0..self.guests.len() {
                        self.guest(table as u32)?.send().await?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn is_game_of(&self, start: &MatchStart) -> bool {
        start.rules.as_ref().is_some_and(|rules| {
            let v1::Rules { small_blind, big_blind, stack, cap, .. } = *rules;
            start.format() == v1::Format::Ladder
                && Holdem { seats: rules.seats as usize, small_blind, big_blind, stack, cap } == self.game
        })
    }

    fn fits(&self, turn: &Turn) -> bool {
        let chips = turn.pot + turn.seats.iter().map(|seat| seat.stack).sum::<Chips>();
        self.is_same_game
            && turn.seats.len() == self.game.seats
            && chips == self.game.stack * self.game.seats as Chips
    }

    fn guest(&mut self, table: u32) -> anyhow::Result<&mut Guest> {
        anyhow::ensure!(
            (table as usize) < self.guests.len(),
            "the referee deals at more tables than it was offered"
        );
        self.table = table as usize;
        Ok(&mut self.guests[self.table])
    }

    async fn end_hands(&mut self, results: &[HandResult]) -> anyhow::Result<()> {
        for result in results {
            let fits = self.is_same_game && result.seats.len() == self.game.seats;
            self.guest(result.table)?.end_hand(result, fits).await?;
        }
        Ok(())
    }

    /// All copies are asked before any is heard, so that they think at the same time.
    async fn answer(&mut self, Batch { results, turns, .. }: &Batch) -> anyhow::Result<()> {
        self.end_hands(results).await?;
        for turn in turns {
            let fits = self.fits(turn);
            self.guest(turn.table)?.ask(turn, fits).await?;
        }
        for turn in turns {
            let Some(Legal::Bet(legal)) = &turn.legal else { anyhow::bail!("the bot can only bet") };
            self.table = turn.table as usize;
            let mut answer = pin!(self.guests[self.table].answer(legal));
            let in_time =
                if self.held.is_empty() { None } else { timeout(HOLD_TIME, &mut answer).await.ok() };
            let answer = match in_time {
                Some(answer) => answer,
                None => {
                    if !self.held.is_empty() {
                        send(&self.sender, replies(&mut self.held));
                    }
                    answer.await
                }
            };
            self.held.push(reply(turn.id, answer?));
        }
        self.send_held();
        Ok(())
    }

    fn send_held(&mut self) {
        send(&self.sender, replies(&mut self.held));
    }
}

fn send(sender: &UnboundedSender<PlayRequest>, message: play_request::Message) {
    // If the stream is gone, its reading side ends too.
    let _ = sender.send(PlayRequest { message: Some(message) });
}

fn replies(held: &mut Vec<Reply>) -> play_request::Message {
    play_request::Message::Replies(Replies { replies: mem::take(held), ..Replies::default() })
}

fn reply(turn_id: u64, Answer { action, repair }: Answer) -> Reply {
    let kind = match action {
        Action::Fold => Kind::Fold(v1::Fold {}),
        Action::RaiseTo(to) => Kind::RaiseTo(to),
        _ => Kind::CheckOrCall(v1::CheckOrCall {}),
    };
    Reply {
        turn_id,
        action: Some(v1::Action { kind: Some(kind) }),
        repair: repair.unwrap_or_default(),
        ..Reply::default()
    }
}
