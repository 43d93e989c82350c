//! The main function of an adapter, and its stream to the referee. Each table has its own copy of the legacy bot.

use std::{env, fs, mem, path::Path, pin::pin, process::ExitCode, time::Duration};

use anyhow::Context;
use felt_arena_engine::{Action, Chips};
use felt_arena_legacy::{Answer, LegacyGame, game_file, mit::Twist};
use felt_arena_proto::{
    PROTOCOL_VERSION,
    v1::{
        self, Batch, HandResult, Hello, MatchStart, PlayRequest, PlayResponse, Replies, Reply, Turn,
        action::Kind, play_request, play_response::Message, referee_client::RefereeClient, turn::Legal,
    },
};
use felt_arena_referee::settings::Protocol;
use futures_util::future::{join_all, try_join_all};
use tokio::{sync::mpsc, time::timeout};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Streaming;

use super::{legacy_bot::LegacyBot, write_to_log};

/// Finished replies wait at most this long for that of a slower copy. They earn no time until they are sent.
const MAX_REPLY_DELAY: Duration = Duration::from_millis(5);
/// The referee gets this long to take the last replies of a bot that has failed.
const LAST_REPLIES_TIME: Duration = Duration::from_millis(500);

/// Runs `copies` of the command in `words`, and plays until the referee ends the stream or one of them fails. It exits
/// as that one did.
pub async fn run_adapter(
    protocol: Protocol,
    twist: Option<Twist>,
    game: LegacyGame,
    copies: u32,
    words: &[String],
) -> anyhow::Result<ExitCode> {
    let variable =
        |name| env::var(name).with_context(|| format!("{name} is not set; the referee runs this command"));
    let address = variable("ARENA_ADDRESS")?;
    let hello = Hello {
        protocol_version: PROTOCOL_VERSION,
        token: variable("ARENA_TOKEN")?,
        // A game file may give the game any name, and the launcher has checked its rules.
        games: vec!["*".to_owned()],
        max_tables: copies,
        max_batch: copies,
        ..Hello::default()
    };
    let mut words = words.to_vec();
    if protocol == Protocol::Acpc && words.iter().any(|word| word.contains(game_file::PLACEHOLDER)) {
        let file = Path::new(&variable("ARENA_SCRATCH")?).join(format!("{}.game", game.variant.name()));
        fs::write(&file, game_file::write(&game))?;
        words =
            words.iter().map(|word| word.replace(game_file::PLACEHOLDER, &file.to_string_lossy())).collect();
    }
    // The hello is sent only after this, so that the bot's start is not on the clock.
    let bots = try_join_all((0..copies).map(|_| LegacyBot::start(protocol, twist, game, &words))).await?;

    let (requests, request_stream) = mpsc::unbounded_channel();
    requests.send(PlayRequest { message: Some(play_request::Message::Hello(hello)) })?;
    let mut referee = RefereeClient::connect(format!("http://{address}")).await?;
    let mut responses = referee.play(UnboundedReceiverStream::new(request_stream)).await?.into_inner();
    let outbox = ReplyOutbox { requests, unsent: Vec::new() };
    let mut adapter = Adapter { game, bots, outbox, is_same_game: false, current_table: 0 };

    let Err(error) = adapter.play(&mut responses).await else {
        join_all(adapter.bots.into_iter().map(LegacyBot::quit)).await;
        return Ok(ExitCode::SUCCESS);
    };
    // With the replies so far, the referee records the forfeit at the right hand.
    if !adapter.outbox.unsent.is_empty() {
        adapter.outbox.send();
    }
    let code = adapter.bots[adapter.current_table].failure_code().await;
    write_to_log(&format!("{error:#}"));
    drop(adapter.outbox);
    let _ = timeout(LAST_REPLIES_TIME, async { while let Ok(Some(_)) = responses.message().await {} }).await;
    Ok(code)
}

/// An `Adapter` passes the referee's turns to the copies of a legacy bot, and their answers back.
struct Adapter {
    /// The bots were started for this game.
    game: LegacyGame,
    /// The index of each copy is the number of its table.
    bots: Vec<LegacyBot>,
    outbox: ReplyOutbox,
    /// Whether the current match is of the bots' game. Settings allow no other, but a debugger may set one up.
    is_same_game: bool,
    /// The copy at this table is being served, and so is to blame for an error.
    current_table: usize,
}

impl Adapter {
    /// Plays until the stream ends, in whatever way. An error is the legacy bot's.
    async fn play(&mut self, responses: &mut Streaming<PlayResponse>) -> anyhow::Result<()> {
        while let Ok(Some(PlayResponse { message })) = responses.message().await {
            match message {
                Some(Message::MatchStart(start)) => self.is_same_game = is_ladder_of(&start, &self.game),
                Some(Message::Batch(batch)) => self.answer(&batch).await?,
                Some(Message::MatchEnd(end)) => {
                    self.end_hands(&end.results).await?;
                    for table in 0..self.bots.len() {
                        self.bot_at(table as u32)?.flush().await?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns whether the turn's hand has the seats and the chips of the bots' game.
    fn is_expressible(&self, turn: &Turn) -> bool {
        let chips = turn.pot + turn.seats.iter().map(|seat| seat.stack).sum::<Chips>();
        self.is_same_game
            && turn.seats.len() == self.game.seats
            && chips == self.game.stack * self.game.seats as Chips
    }

    /// Makes this table the current one, and returns its copy of the bot.
    fn bot_at(&mut self, table: u32) -> anyhow::Result<&mut LegacyBot> {
        let bot = self
            .bots
            .get_mut(table as usize)
            .context("the referee deals at more tables than it was offered")?;
        self.current_table = table as usize;
        Ok(bot)
    }

    async fn end_hands(&mut self, results: &[HandResult]) -> anyhow::Result<()> {
        for result in results {
            let is_expressible = self.is_same_game && result.seats.len() == self.game.seats;
            self.bot_at(result.table)?.end_hand(result, is_expressible).await?;
        }
        Ok(())
    }

    /// Answers a batch. All copies are sent their turns before any answer is read, so that they think at the same time.
    async fn answer(&mut self, Batch { results, turns, .. }: &Batch) -> anyhow::Result<()> {
        self.end_hands(results).await?;
        for turn in turns {
            let is_expressible = self.is_expressible(turn);
            self.bot_at(turn.table)?.send_turn(turn, is_expressible).await?;
        }
        for turn in turns {
            let Some(Legal::Bet(legal)) = &turn.legal else { anyhow::bail!("the bot can only bet") };
            self.current_table = turn.table as usize;
            let answer = self.outbox.send_if_slow(self.bots[self.current_table].read_answer(legal)).await?;
            self.outbox.add(turn.id, answer);
        }
        self.outbox.send();
        Ok(())
    }
}

/// Returns whether a match is a ladder's, with the seats and the amounts of this game.
fn is_ladder_of(start: &MatchStart, game: &LegacyGame) -> bool {
    let Some(v1::Rules { seats, small_blind, big_blind, ante, stack, cap, .. }) = start.rules else {
        return false;
    };
    start.format() == v1::Format::Ladder
        && *game == LegacyGame { seats: seats as usize, small_blind, big_blind, ante, stack, cap, ..*game }
}

/// A `ReplyOutbox` collects replies, so that several go to the referee in one message.
struct ReplyOutbox {
    requests: mpsc::UnboundedSender<PlayRequest>,
    unsent: Vec<Reply>,
}

impl ReplyOutbox {
    fn add(&mut self, turn_id: u64, Answer { action, repair }: Answer) {
        let kind = match action {
            Action::Fold => Kind::Fold(v1::Fold {}),
            Action::RaiseTo(to) => Kind::RaiseTo(to),
            _ => Kind::CheckOrCall(v1::CheckOrCall {}),
        };
        let action = Some(v1::Action { kind: Some(kind) });
        self.unsent.push(Reply { turn_id, action, repair: repair.unwrap_or_default(), ..Reply::default() });
    }

    /// Sends the unsent replies in one message, even if there are none.
    fn send(&mut self) {
        let replies = Replies { replies: mem::take(&mut self.unsent), ..Replies::default() };
        // If the stream is gone, its reading side ends too.
        let _ = self.requests.send(PlayRequest { message: Some(play_request::Message::Replies(replies)) });
    }

    /// Waits for the next answer. If that takes longer than [`MAX_REPLY_DELAY`], the unsent replies are sent meanwhile.
    async fn send_if_slow<F: Future>(&mut self, answer: F) -> F::Output {
        let mut answer = pin!(answer);
        if !self.unsent.is_empty() {
            match timeout(MAX_REPLY_DELAY, &mut answer).await {
                Ok(answer) => return answer,
                Err(_) => self.send(),
            }
        }
        answer.await
    }
}
