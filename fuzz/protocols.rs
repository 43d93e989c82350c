//! The ACPC's and MIT's replies and files: what is read can be written and read again, to the same end.

use felt_arena_legacy::{ParsedReply, acpc, commands, game_file, mit};
use serde_json::json;

use super::{assert_printable, texts};

const STATE: &str = "MATCHSTATE:0:30:cr300/:9s8h|/8c8d5c";

pub fn seeds() -> Vec<Vec<u8>> {
    texts(&[
        &format!("{STATE}:r600"),
        ":f",
        "R40",
        " K\r\n",
        r#"{"build": ["make"], "run": ["python3", "player.py"]}"#,
        "GAMEDEF\nnolimit\nnumPlayers = 2\nnumRounds = 4\nstack = 20000 20000\nblind = 100 50\n\
         firstPlayer = 2 1 1 1\nnumSuits = 4\nnumRanks = 13\nnumHoleCards = 2\nnumBoardCards = 0 3 1 1\nEND GAMEDEF\n",
        "gamedef\r\nlimit # three\r\nnumPlayers 3\nnumRounds = 4\nblind = 5 10 0\nraiseSize = 10 10 20 20\n\
         firstPlayer = 3 1 1 1\nmaxRaises = 3 4 4 4\nnumSuits = 4\nnumRanks = 13\nnumHoleCards = 2\nnumBoardCards = 0 3 1 1",
        "GAMEDEF\nlimit\nnumPlayers = 3\nnumRounds = 1\nblind = 1 1 1\nraiseSize = 1\nmaxRaises = 1\nnumSuits = 1\n\
         numRanks = 4\nnumHoleCards = 1\nEND GAMEDEF\n",
        "GAMEDEF\nlimit\nnumPlayers = 2\nnumRounds = 2\nblind = 1 1\nraiseSize = 2 4\nmaxRaises = 2 2\nnumSuits = 2\n\
         numRanks = 3\nnumHoleCards = 1\nnumBoardCards = 0 1\nEND GAMEDEF\n",
    ])
}

pub fn run(input: &[u8]) {
    let text = &*String::from_utf8_lossy(input);
    acpc_reply(text);
    mit_reply(text);
    match game_file::parse(text) {
        Ok(game) => {
            assert!(game.seats >= 2 && (0..=game.big_blind).contains(&game.small_blind), "{game:?}");
            assert_eq!(game_file::parse(&game_file::write(&game)), Ok(game));
        }
        Err(flaw) => {
            assert!((1..=text.split(['\r', '\n']).count()).contains(&flaw.line), "{flaw:?}");
            assert_printable(&(flaw.cause + &flaw.remedy));
        }
    }
    match commands::parse(text) {
        Ok(commands) => {
            assert!(!commands.run[0].is_empty() && !commands.run.concat().contains('\0'));
            let written = json!({"build": commands.build, "run": commands.run}).to_string();
            assert_eq!(commands::parse(&written), Ok(commands));
        }
        Err(cause) => assert_printable(&cause),
    }
}

fn acpc_reply(text: &str) {
    let echoes = text.to_ascii_lowercase().starts_with(&STATE.to_ascii_lowercase());
    assert_eq!(acpc::parse_reply(text, STATE).is_some(), echoes);
    let read = |action: &str| acpc::parse_reply(&format!("{STATE}{action}"), STATE).unwrap();
    let written = match read(text) {
        ParsedReply::Fold => ":f".to_owned(),
        ParsedReply::Check | ParsedReply::Call => ":c".to_owned(),
        ParsedReply::Raise(None) => ":r".to_owned(),
        ParsedReply::Raise(Some(to)) => format!(":r{to}"),
        ParsedReply::Unreadable => String::new(),
    };
    assert_eq!([read(&written), read(&text.to_ascii_uppercase())], [read(text); 2]);
}

fn mit_reply(text: &str) {
    let reply = mit::parse_reply(text);
    let written = match reply {
        ParsedReply::Fold => "F".to_owned(),
        ParsedReply::Call => "C".to_owned(),
        ParsedReply::Check => "K".to_owned(),
        ParsedReply::Raise(to) => format!("R{}", to.unwrap()),
        ParsedReply::Unreadable => return,
    };
    assert!(text.trim_start().starts_with(&written[..1]));
    assert_eq!([mit::parse_reply(&written), mit::parse_reply(&format!("{text}\r\n"))], [reply; 2]);
}
