//! The standings of a run that is not finished, from each match's figures so far.

use std::collections::BTreeMap;

use felt_arena_referee::{
    plan::MatchPlan,
    record::HandSource,
    settings::{FormatSettings, TournamentSettings},
};

use crate::{
    Books, BotScore, Detail, Estimate, Ladder, Rate, Scores, Tournaments,
    pass::Tally,
    ranking::{self, Gap},
    scores::tallies,
};

/// Of the normal distribution, for 95%.
pub const Z_95: f64 = 1.959_964;

impl Scores {
    /// `so_far` has each player's estimate, for the matches that have begun. There are no digests, nor `matches`.
    pub fn interim(run: &dyn HandSource, so_far: &[(&MatchPlan, &[Estimate])]) -> anyhow::Result<Self> {
        let mut standings: Vec<_> =
            (0..run.settings().bots.len()).map(|bot| BotScore::blank(run, bot)).collect();
        for (match_plan, _) in so_far {
            run.forfeits(match_plan)?
                .iter()
                .for_each(|forfeit| standings[match_plan.bots[forfeit.player]].forfeited = true);
            run.faults(match_plan)?
                .iter()
                .for_each(|faults| standings[match_plan.bots[faults.player]].add_faults(faults));
        }
        if run.settings().format == FormatSettings::Ladder {
            return Ok(ladder(run, so_far, standings));
        }
        for (player, score) in standings.iter_mut().enumerate() {
            score.estimate = pooled(
                &so_far
                    .iter()
                    .map(|(match_plan, all)| (match_plan.first_deal, all[player]))
                    .collect::<Vec<_>>(),
            );
        }
        let detail =
            if let FormatSettings::Tournament(TournamentSettings { events, .. }) = &run.settings().format {
                let tournaments = Tournaments::so_far(run, events, &standings)?;
                standings = tournaments.overall.iter().map(|record| standings[record.bot].clone()).collect();
                Detail::Tournaments(tournaments)
            } else {
                let books = Books::so_far(run)?;
                BotScore::rank(&mut standings);
                Detail::Ring(books)
            };
        Ok(Self { digest: String::new(), matches: Vec::new(), standings, detail })
    }
}

fn ladder(
    run: &dyn HandSource,
    so_far: &[(&MatchPlan, &[Estimate])],
    mut standings: Vec<BotScore>,
) -> Scores {
    let forfeited: Vec<bool> = standings.iter().map(|score| score.forfeited).collect();
    let mut parts: BTreeMap<Tally, Vec<(u64, Estimate)>> = BTreeMap::new();
    for (match_plan, estimates) in so_far {
        for (&bot, &estimate) in match_plan.bots.iter().zip(*estimates) {
            for tally in tallies(&forfeited, match_plan, bot) {
                parts.entry(tally).or_default().push((match_plan.first_deal, estimate));
            }
        }
    }
    let estimate = |tally| parts.get(&tally).map(|parts| pooled(parts)).unwrap_or_default();
    standings.iter_mut().for_each(|score| score.estimate = estimate(Tally::Overall { bot: score.bot }));
    BotScore::rank(&mut standings);

    let gap = |above: usize, below: usize| {
        let [one, other] = [above, below].map(|at| standings[at].estimate);
        let error = one.margin.zip(other.margin).map(|(one, other)| (one + other) / Z_95);
        Some(Gap { per_100: one.per_100? - other.per_100?, error, freedom: 100_000 })
    };
    let mut ranks = ranking::places(run, &standings, true, gap);
    ranks.iter_mut().for_each(|rank| rank.hands_to_part = None);
    let detail = Detail::Ladder(Ladder::new(run, &standings, ranks, estimate));
    Scores { digest: String::new(), matches: Vec::new(), standings, detail }
}

/// Each part comes with its first deal. How matches on the same deals vary together is known only at the end, so
/// until then their margins are added, which is the most that they can come to.
fn pooled(parts: &[(u64, Estimate)]) -> Estimate {
    let parts = || parts.iter().filter(|(_, part)| part.hands > 0);
    let hands: u64 = parts().map(|(_, part)| part.hands).sum();
    let rate = |kind: fn(&Estimate) -> Rate| {
        let (mut per_100, mut ranges) = ((hands > 0).then_some(0.0), BTreeMap::new());
        for (first_deal, part) in parts() {
            let (weight, rate) = (part.hands as f64 / hands as f64, kind(part));
            per_100 = per_100.zip(rate.per_100).map(|(sum, more)| sum + weight * more);
            let margin = ranges.entry(first_deal).or_insert(Some(0.0));
            *margin = margin.zip(rate.margin).map(|(sum, more)| sum + weight * more);
        }
        let squares: Option<f64> = ranges.values().map(|margin| margin.map(|margin| margin * margin)).sum();
        Rate { per_100, margin: per_100.and(squares).map(f64::sqrt) }
    };
    let Rate { per_100, margin } = rate(|part| Rate { per_100: part.per_100, margin: part.margin });
    let chips = parts().map(|(_, part)| part.chips).sum();
    Estimate { hands, chips, per_100, margin, raw: rate(|part| part.raw), all_in: rate(|part| part.all_in) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn margins_add_on_shared_deals_and_in_squares_on_fresh_ones() {
        let part = |per_100, margin| Estimate {
            hands: 10,
            per_100: Some(per_100),
            margin: Some(margin),
            ..Estimate::default()
        };
        let both = |second_deal| pooled(&[(1, part(10.0, 6.0)), (second_deal, part(20.0, 8.0))]);
        assert_eq!((both(1).per_100, both(1).margin, both(6).margin), (Some(15.0), Some(7.0), Some(5.0)));
        assert_eq!(pooled(&[]), Estimate::default());
    }
}
