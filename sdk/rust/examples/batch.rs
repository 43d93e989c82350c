// Scores many turns in one call, as a neural network would.

use felt_arena_sdk::{Action, Bot, Settings, Turn, run};

struct Network {
    weights: [f32; 3],
}

impl Network {
    /// One row in, one score out. A real model would make its one trip to the GPU here.
    fn forward(&self, rows: &[[f32; 3]]) -> Vec<f32> {
        rows.iter()
            .map(|row| row.iter().zip(self.weights).map(|(input, weight)| input * weight).sum())
            .collect()
    }
}

fn features(turn: &Turn) -> [f32; 3] {
    let [one, other] = [turn.hole()[0].rank(), turn.hole()[1].rank()];
    let paired = one == other || turn.board().iter().any(|card| [one, other].contains(&card.rank()));
    let price = turn.to_call() as f32 / (turn.pot() + turn.to_call()) as f32;
    [f32::from(one as u8 + other as u8) / 24.0, f32::from(paired), price]
}

impl Bot for Network {
    fn settings(&self) -> Settings<Self> {
        Settings::default().games(["holdem"]).max_batch(256)
    }

    fn act_batch(&mut self, turns: &mut [Turn]) -> Vec<Action> {
        let rows: Vec<[f32; 3]> = turns.iter().map(features).collect();
        let choose = |(turn, score): (&Turn, f32)| match score {
            0.9.. => turn.raise_clamped(turn.pot()),
            0.0.. => turn.check_or_call(),
            _ => turn.fold(),
        };
        turns.iter().zip(self.forward(&rows)).map(choose).collect()
    }

    fn act(&mut self, turn: &mut Turn) -> Action {
        self.act_batch(std::slice::from_mut(turn)).remove(0)
    }
}

fn main() {
    run(Network { weights: [0.8, 0.7, -1.2] });
}
