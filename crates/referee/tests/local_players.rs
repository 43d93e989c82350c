//! The referee, driven with no runtime by a program that answers for the players itself.

use std::time::Duration;

use felt_arena_engine::{Action, Legal, Preset};
use felt_arena_proto::v1::FaultCode;
use felt_arena_referee::{
    formats::Job,
    play::{Referee, Turn},
    record::{HandSource, MemoryRun, Recorder, RoomEvent, fault_name},
    settings::*,
};

fn settings(format: impl FnOnce(&GameSettings) -> FormatSettings, players: usize) -> Settings {
    let game = GameSettings::new(Preset::named("holdem").unwrap(), 2);
    Settings {
        hands: 40,
        ..Settings::new(format(&game), game, vec![BotSettings::builtin("call"); players], "1")
    }
}

fn play(settings: &Settings, mut answer: impl FnMut(&mut Referee, &mut Duration)) -> MemoryRun {
    let mut run = MemoryRun::new(settings);
    let matches = run.matches().to_vec();
    for (match_plan, leg) in Job::starts_in(settings, &matches) {
        assert!(!run.is_finished());
        let job = Job::new(settings, match_plan, leg, &run).unwrap();
        let mut referee = job.local_referee();
        let mut recorder = Recorder::new(job.first_leg);
        let mut now = Duration::ZERO;
        while referee.advance(now, &mut recorder).unwrap() {
            answer(&mut referee, &mut now);
        }
        run.add(recorder.take_all()).unwrap();
    }
    assert!(run.is_finished());
    run
}

fn call(_: &Turn) -> Action {
    Action::CheckOrCall
}

#[test]
fn the_order_of_the_answers_changes_no_hand() {
    let settings = settings(|_| FormatSettings::Ladder, 3);
    let in_order = play(&settings, |referee, _| referee.answer_all(call));
    let backwards = play(&settings, |referee, _| {
        let handles: Vec<_> = referee.turns().map(|turn| turn.handle).collect();
        for handle in handles.into_iter().rev() {
            referee.answer(handle, Action::CheckOrCall).unwrap();
        }
    });
    assert_eq!(in_order.digest().unwrap(), backwards.digest().unwrap());
    assert_eq!(in_order.totals(&in_order.matches()[2]).unwrap()[0].hands, 40);
}

#[test]
fn a_turn_is_answered_once_and_in_its_own_step() {
    let mut answered_before = None;
    play(&settings(|_| FormatSettings::Ladder, 2), |referee, _| {
        let first = referee.turns().next().unwrap().handle;
        if let Some(old) = answered_before.replace(first).filter(|&old| old != first) {
            assert!(referee.answer(old, Action::Fold).is_err());
        }
        referee.answer(first, Action::CheckOrCall).unwrap();
        assert!(referee.answer(first, Action::Fold).is_err());
        assert!(referee.turns().all(|turn| turn.handle != first));
        referee.answer_all(call);
    });
}

#[test]
fn an_illegal_or_missing_answer_is_a_fault() {
    let settings = settings(|_| FormatSettings::Ladder, 2);
    let too_small = play(&settings, |referee, _| referee.answer_all(|_| Action::RaiseTo(1)));
    let missing = play(&settings, |_, _| {});
    for (run, code) in [(too_small, FaultCode::RaiseTooSmall), (missing, FaultCode::NoAction)] {
        let faults = run.faults(&run.matches()[0]).unwrap();
        assert!(faults.iter().all(|fault| fault.code == fault_name(code)));
        // The small blind folds by default, so each hand has one turn.
        assert_eq!(faults.iter().map(|fault| fault.count).sum::<u64>(), 40);
    }
}

#[test]
fn a_discard_of_unknown_cards_is_a_fault() {
    let game = GameSettings::new(Preset::named("draw").unwrap(), 2);
    let unknown = Action::Discard("??".parse().unwrap());
    let run = play(&Settings { game, ..settings(|_| FormatSettings::Ladder, 2) }, |referee, _| {
        referee.answer_all(|turn| if let Legal::Draw { .. } = turn.legal() { unknown } else { call(turn) });
    });
    let faults = run.faults(&run.matches()[0]).unwrap();
    assert!(!faults.is_empty() && faults.iter().all(|fault| fault.code == "unreadable_cards"));
}

#[test]
fn a_turn_shows_what_its_message_holds() {
    play(&settings(|game| FormatSettings::Ring(RingSettings::new(game)), 4), |referee, _| {
        referee.answer_all(|turn| {
            let message = turn.to_message();
            assert_eq!((message.hole, message.board), (turn.hole().to_string(), turn.board().to_string()));
            assert_eq!((message.pot, message.random_seed), (turn.pot(), turn.random_seed()));
            assert_eq!(message.seats[turn.seat()].player, turn.player());
            Action::CheckOrCall
        });
    });
}

#[test]
fn timed_levels_go_by_the_time_that_the_driver_passes() {
    let timed = |game: &GameSettings| {
        let levels = Levels::standard(game, LevelLength::Time(Duration::from_secs(600)));
        let event = EventSettings { levels, ..EventSettings::new("main", game, vec![0, 1]) };
        FormatSettings::Tournament(TournamentSettings { repeat: 1, events: vec![event] })
    };
    let run = play(&settings(timed, 2), |referee, now| {
        referee.answer_all(|turn| turn.default_action());
        *now += Duration::from_secs(60);
    });
    // Each hand is one fold, and so takes one minute.
    let events = run.room_events(&run.matches()[0]).unwrap();
    assert!(events.contains(&(11, RoomEvent::Level { level: 2, round_of_hands: 11 })), "{events:?}");
}
