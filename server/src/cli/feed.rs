//! `replay --bot`: one seat's turns of a recorded hand, sent to a bot.

use std::sync::Arc;

use felt_arena_engine::Seat;

use super::runtime;
use crate::{
    config::{BotSettings, Command, Node},
    formats::{Match, recorded_view, seed_of},
    referee::{Deal, Departure, Place, Rehearsed, Terms, TournamentView, rehearse},
    reports::counted,
    store::{HandRecord, LegId, Run},
    transport::Launcher,
};

/// Returns the bot's answers, and what else there is to say of it.
pub fn feed(
    run: &Run,
    (of, hand): (&Match, u64),
    record: &HandRecord,
    seat: Seat,
    command: &str,
) -> anyhow::Result<(Vec<Rehearsed>, String)> {
    let dir = std::env::current_dir()?;
    let original = &run.settings.bots[of.bots[record.players[seat] as usize]];
    let command = Command::read(&Node::text("--bot", command), &dir)?;
    let (mut settings, mut startup_time) = (run.settings.clone(), original.startup_time);
    if command == Command::Remote {
        // It is there to be stepped through.
        (settings.clock.decision_time, startup_time) = (None, None);
    }
    let bot = BotSettings { name: command.name(&dir), run: command, dir, startup_time, ..original.clone() };
    let (leg, index) = of.locate(hand);
    let deal = Deal {
        place: Place {
            leg: LegId { match_number: of.number, leg },
            hand,
            index,
            round: record.round,
            table: record.table,
            slot: 0,
        },
        seed: Arc::new(seed_of(&settings, of.number)),
        number: of.first_deal + index,
        players: record.players.clone(),
        setup: record.setup.clone(),
        tournament: recorded_view(run, of, hand, record)?.map(|view| Arc::new(TournamentView::new(&view))),
    };

    runtime::start(1, 1, "--bot")?.block_on(async {
        let stop = runtime::interruption()?;
        let launcher = Launcher::open(&[bot], &settings.game).await?;
        let fed = async {
            let link = launcher.connect(0, None).await?;
            let terms = Terms::new(&settings, of, 1, [&link].into_iter());
            let (answers, departure) = rehearse(&terms, deal, record, seat, link).await?;
            let verdict = verdict(&answers, departure).await;
            Ok((answers, verdict))
        };
        let fed = tokio::select! {
            fed = fed => fed,
            reason = stop => Err(reason),
        };
        launcher.close().await;
        fed
    })
}

async fn verdict(answers: &[Rehearsed], Departure { link, forfeit, .. }: Departure) -> String {
    let (differ, decisions) =
        (answers.iter().filter(|turn| !turn.agrees()).count(), counted(answers.len() as u64, "decision"));
    let mut text = format!("\nThe bot differs from the record in {differ} of {decisions}.\n");
    if let Some(forfeit) = &forfeit {
        text += &format!("It forfeited: {}.\n", forfeit.detail);
    }
    if let Some(ending) = link.close().await.filter(|ending| forfeit.is_some() || !ending.output.is_empty()) {
        text += &format!("  Its process {}.\n{}\n", ending.exit, ending.last_lines());
    }
    text
}
