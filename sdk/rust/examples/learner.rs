// Learns from results whether bluffing pays against this opponent.

use felt_arena_sdk::{Action, Bot, Category, Chips, HandResult, MatchEnd, Ranking, Settings, Turn, run};

/// What to do with nothing on the flop.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Plan {
    GiveUp,
    Bluff,
}

/// For each plan, how often it was tried and what it won.
#[derive(Default)]
struct Learner {
    hands: [i64; 2],
    chips: [Chips; 2],
}

/// The memory of a hand is the plan, once one is made.
impl Bot<Option<Plan>> for Learner {
    fn settings(&self) -> Settings<Self, Option<Plan>> {
        Settings::default().games(["holdem"]).on_result(Self::on_result)
    }

    fn act(&mut self, turn: &mut Turn<Option<Plan>>) -> Action {
        if turn.board().is_empty()
            || Category::of(Ranking::High.strength(turn.hole(), turn.board())) >= Category::Pair
        {
            return turn.check_or_call();
        }
        if turn.to_call() > 0 || turn.memory().is_some() {
            return turn.fold();
        }
        let explores = turn.rng().random() < 0.2;
        let plan = if explores { [Plan::GiveUp, Plan::Bluff][turn.rng().below(2)] } else { self.best_plan() };
        *turn.memory() = Some(plan);
        if plan == Plan::Bluff { turn.raise_clamped(turn.pot()) } else { turn.check_or_call() }
    }

    fn on_match_end(&mut self, end: &MatchEnd) {
        println!("after {} hands, the best plan without a pair is {:?}", end.hands(), self.best_plan());
    }
}

impl Learner {
    fn on_result(&mut self, result: &HandResult<Option<Plan>>) {
        if let Some(plan) = *result.memory() {
            self.hands[plan as usize] += 1;
            self.chips[plan as usize] += result.payoff();
        }
    }

    fn best_plan(&self) -> Plan {
        let average = |plan: Plan| self.chips[plan as usize] / self.hands[plan as usize].max(1);
        if average(Plan::Bluff) > average(Plan::GiveUp) { Plan::Bluff } else { Plan::GiveUp }
    }
}

fn main() {
    run(Learner::default());
}
