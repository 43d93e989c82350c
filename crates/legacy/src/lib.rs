//! The text protocols of two other arenas, the Annual Computer Poker Competition (ACPC) and MIT Pokerbots, with no I/O.
//!
//! A [`Codec`] turns the referee's turns into the lines that a bot of such an arena expects, and the bot's lines into
//! legal actions. The adapters in `felt-arena-runner` own the bots' processes and sockets.
//!
//! | term | what it means |
//! |---|---|
//! | dealer | The other arena's own referee, whose behaviour a codec copies. MIT calls it the engine. |
//! | state | A line of the ACPC's protocol, which holds the whole hand so far. A reply repeats it. |
//! | packet | A line of MIT's protocol, which holds what has happened since the last one, as *clauses*. |
//! | skeleton | The starter code that MIT hands out, which has the rules of its year compiled in. |
//! | twist | One year's variation on hold'em at MIT. |
//! | repair | The change that the dealer makes to an illegal reply, so that it becomes a legal action. |
//! | game file | The ACPC's definition of a game, which [`game_file`] reads and writes. |
//! | express | A protocol can express a game if its bots can play that game unchanged. See [`LegacyGame`]. |
//!
//! This sends an ACPC bot its first turn, and repairs a raise that is too small:
//!
//! ```
//! use felt_arena_engine::Action;
//! use felt_arena_legacy::{Answer, HandUpdate, LegacyGame, ParsedLine, new_codec};
//! use felt_arena_proto::v1::{LegalBet, Turn};
//! use felt_arena_referee::settings::Protocol;
//!
//! let game = LegacyGame::holdem(2, [50, 100], 20_000, 0);
//! let mut codec = new_codec(Protocol::Acpc, None, game);
//!
//! let turn = Turn { seat: 1, hole: "AhKd".into(), ..Turn::default() };
//! let mut lines = String::new();
//! assert!(codec.encode(&HandUpdate::from(&turn), &mut lines));
//! assert_eq!(lines, "MATCHSTATE:1:0::|AhKd\r\n");
//!
//! let legal = LegalBet { to_call: 50, min_raise_to: 200, max_raise_to: 20_000 };
//! let repair = Some("`r150` became `r200`, the nearest legal raise".to_owned());
//! assert_eq!(
//!     codec.decode("MATCHSTATE:1:0::|AhKd:r150", &legal),
//!     ParsedLine::Answer(Answer { action: Action::RaiseTo(200), repair })
//! );
//! ```

pub mod acpc;
mod codec;
pub mod commands;
mod game;
pub mod game_file;
pub mod mit;
mod protocol;
mod variant;

pub use codec::{Answer, Codec, HandUpdate, ParsedLine, ParsedReply};
pub use game::{LegacyGame, UnsupportedGame};
pub use protocol::{game_for_protocol, new_codec};
pub use variant::Variant;
