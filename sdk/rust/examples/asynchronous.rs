// Waits on a slow service, such as a language model, for many turns at once.

use std::time::Duration;

use felt_arena_sdk::{Action, AsyncBot, Settings, Turn, run_async};

struct Adviser;

/// Takes the place of a request to a model, which would go here.
async fn ask(prompt: &str) -> &'static str {
    tokio::time::sleep(Duration::from_millis(5)).await;
    if prompt.contains("holding A") { "raise" } else { "call" }
}

impl AsyncBot for Adviser {
    fn settings(&self) -> Settings<Self> {
        Settings::default().max_in_flight(64)
    }

    async fn act(&self, turn: &mut Turn) -> Action {
        match ask(&format!("{turn}\nAnswer fold, call or raise.")).await {
            "raise" => turn.raise_clamped(turn.pot()),
            "call" => turn.check_or_call(),
            _ => turn.fold(),
        }
    }
}

fn main() {
    run_async(Adviser);
}
