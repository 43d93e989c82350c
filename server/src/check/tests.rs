use super::*;
use crate::simulation::{Behaviour, Dice, SimulatedBot, settings};

struct InMemory(Behaviour, Option<SimulatedBot>);

impl CheckedBot for InMemory {
    fn connect(&mut self, _: &GameSettings) -> anyhow::Result<Hello> {
        self.1 = Some(SimulatedBot::new(self.0, Dice::seeded(1)));
        Ok(SimulatedBot::hello())
    }

    fn take_seat(&mut self, referee: &mut Referee) {
        SimulatedBot::take_seat(referee, 0);
    }

    fn exchange(&mut self, session: &mut Session) -> anyhow::Result<()> {
        self.1.as_mut().unwrap().exchange(session);
        Ok(())
    }

    fn leave(&mut self, _: TurnIds, _: bool) -> anyhow::Result<Option<ProcessExit>> {
        Ok(None)
    }
}

#[test]
fn a_bot_is_checked_with_no_runtime() {
    let failures = |behaviour| {
        let mut failures = Vec::new();
        let report =
            |name, finding: Finding| failures.extend((finding.verdict == Verdict::Fail).then_some(name));
        check(&mut InMemory(behaviour, None), &settings("game: holdem", 2), 5, report).unwrap();
        failures
    };
    assert_eq!(failures(Behaviour::Honest), [""; 0]);
    assert!(failures(Behaviour::Sloppy).contains(&"ordinary hands"));
}
