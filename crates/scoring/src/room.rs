//! The scores of a ring game or of tournaments, where every bot of the run is a player of every match.

use felt_arena_referee::{
    record::{HandSource, RunDigest},
    settings::{FormatSettings, TournamentSettings},
};

use crate::{
    BotScore, Detail, Estimate, MatchScore, Scores,
    estimate::Samples,
    outcomes::{luck_of, read_window, window_cards},
    pass::MatchTotals,
    ring::{Books, Stretches},
    tournament::Tournaments,
};

pub(super) fn scores(run: &dyn HandSource) -> anyhow::Result<Scores> {
    let mut standings: Vec<_> = (0..run.settings().bots.len()).map(|bot| BotScore::blank(run, bot)).collect();
    let mut stretches = Vec::new();
    if let FormatSettings::Ring { .. } = run.settings().format {
        stretches =
            run.totals(&run.matches()[0])?.iter().map(|totals| Stretches::new(totals.hands)).collect();
    }

    let (mut matches, mut digest) = (Vec::new(), RunDigest::default());
    let luck = luck_of(run);
    for match_plan in run.matches() {
        let mut totals = MatchTotals::default();
        if stretches.is_empty() {
            run.for_each_hand(match_plan, &mut |_, _, hand| {
                let outline =
                    hand.payoffs(standings.len(), |player, chips| standings[player].estimate.count(chips))?;
                totals.count(&hand, outline);
                Ok(())
            })?;
        } else {
            let mut corrector = luck.map(|luck| luck.corrector(match_plan.bots.len()));
            for window in 0.. {
                let (mut cards, mut seats) = (window_cards(luck, match_plan.first_deal, window), Vec::new());
                let luck = corrector.as_mut().map(|own| (own, &mut *cards));
                let hands = read_window(run, match_plan, window, &mut totals, luck, |at, player| {
                    seats.push((at, player))
                })?;
                if hands.is_empty() {
                    break;
                }
                for (at, player) in seats {
                    standings[player].estimate.count(hands[at][player].raw);
                    stretches[player].add(hands[at][player]);
                }
            }
        }
        let forfeits = run.forfeits(match_plan)?;
        forfeits.iter().for_each(|forfeit| standings[forfeit.player].forfeited = true);
        run.faults(match_plan)?.iter().for_each(|faults| standings[faults.player].add_faults(faults));
        matches.push(MatchScore::new(run, match_plan, totals, Vec::new(), forfeits, &mut digest)?);
    }

    let detail = match &run.settings().format {
        FormatSettings::Tournament(TournamentSettings { events, .. }) => {
            let tournaments = Tournaments::of(run, events, &standings)?;
            standings = tournaments.overall.iter().map(|record| standings[record.bot].clone()).collect();
            Detail::Tournaments(tournaments)
        }
        _ => {
            let books = Books::of(run, &standings)?;
            for (score, stretches) in standings.iter_mut().zip(stretches) {
                let samples: Samples = stretches.into();
                score.estimate =
                    Estimate::new(&[samples], score.estimate.hands, run.settings().game.stakes().unit());
            }
            BotScore::rank(&mut standings);
            Detail::Ring(books)
        }
    };
    Ok(Scores { digest: digest.to_hex(), matches, standings, detail })
}
