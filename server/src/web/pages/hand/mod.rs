//! One hand in the replayer, as a whole, from one seat, or beside the same deal in another leg.

mod json;

use askama::Template;
use felt_arena_bots::{solver_mixes, solver_plays};
use felt_arena_engine::Seat;
use felt_arena_referee::record::{HandRecord, deck_number};
use felt_arena_reports::{Story, game_line};
use felt_arena_text::{grouped, quoted};
use itertools::{Itertools, chain};

use crate::viewer::VisibleMatch;
use crate::web::table::replayer::{Replayer, ReplayerOptions, step_ends};
use crate::web::{Answer, Link, Page, PageContext, PageError, PageResult, table::nearest_seat};

#[derive(Template)]
#[template(path = "hand.html")]
struct HandBody<'a> {
    context: &'a PageContext<'a>,
    visible: VisibleMatch<'a>,
    hand: u64,
    record: &'a HandRecord,
    /// The seat from which the hand is seen.
    seat: Option<Seat>,
    /// The number of the hand that is shown beside this one.
    beside: Option<u64>,
    deals_stored: u64,
    replayers: Vec<Replayer>,
}

/// Answers for the hand with this number in a match. The `rest` of the path is nothing, `seats/N` or `beside/HAND`.
pub fn answer(context: &PageContext, match_number: &str, hand: &str, rest: &[&str]) -> PageResult {
    let visible = context.find_visible_match(match_number)?;
    let plan = visible.plan;
    let (hand, mut record) = find_hand(context, visible, hand)?;
    let mut seat = None;
    let mut beside = None;
    match *rest {
        [] => {}
        ["seats", text] => {
            let last = record.players.len() - 1;
            let error = format!("There is no seat {}. They run from 0 to {last}.", quoted(text));
            let found = text.parse().ok().filter(|&seat| seat <= last).ok_or(PageError::not_found(error))?;
            let player = record.players[found];
            record = record.redact_for(&[player]);
            seat = Some(found);
        }
        ["beside", other] if !context.wants_json => beside = Some(find_hand(context, visible, other)?),
        _ => return Err(PageError::not_found("A hand has the pages `seats/N` and `beside/HAND`.")),
    }
    let names = visible.listed.names();
    let games = context.gate.game.games();
    // The record is redacted already, so the solver sees no card that the viewer may not.
    let shows_solver = context.request.query.switch("solver")?;
    let mixes_of = |record: &HandRecord| {
        let mixes = shows_solver.then(|| solver_mixes(games.of(record), &record.setup, &record.events));
        mixes.flatten().unwrap_or_default()
    };
    let mixes = mixes_of(&record);
    let story = Story { solver_mixes: &mixes, ..Story::new(games.of(&record), &record, &names) };
    let (leg, index) = plan.locate(hand);
    let deal = deck_number(plan.first_deal + index, record.redealt);
    if context.wants_json {
        let seats = json::seats(&story);
        let events = json::events(&story);
        let (table, game) = (record.table, games.name_of(&record));
        return Answer::json(&json::HandJson {
            r#match: plan.number,
            hand,
            leg,
            deal,
            table,
            game,
            seats,
            events,
        });
    }

    let nearest = seat.unwrap_or(nearest_seat(&record));
    let first_step = first_step(context, &story)?;
    let game = context.gate.game;
    let game_in_mix = |record| if game.is_mixed() { games.name_of(record) } else { "" };
    let legend = game_in_mix(&record);
    let options = ReplayerOptions {
        nearest,
        seat,
        first_step,
        draws_every_step: context.is_static,
        id_prefix: "",
        legend,
    };
    let mut replayers = vec![Replayer::new(&story, options)];
    if let Some((other, record)) = &beside {
        // Both legs have the same seat at the bottom, and so the same cards.
        let nearest = nearest.min(record.players.len() - 1);
        let options =
            ReplayerOptions { nearest, id_prefix: "other-", legend: game_in_mix(record), ..options };
        let story = Story { game: games.of(record), record, solver_mixes: &mixes_of(record), ..story };
        replayers.push(Replayer::new(&story, options));
        for (replayer, hand) in replayers.iter_mut().zip([hand, *other]) {
            replayer.heading = format!("Hand {}, leg {}", grouped(hand), plan.locate(hand).0);
        }
    }
    let place = match plan.legs {
        1 if record.round_of_hands == 0 => game_line(game),
        1 => format!("table {} · {}", record.table, game.preset),
        legs => format!("deal {}, leg {leg} of {legs} · {}", grouped(deal), game_line(game)),
    };
    let remark = context.format.hand_remark(visible, hand)?;
    let parts = [&context.format.match_title(plan.number), legend, &place, &remark];
    let subtitle = parts.iter().filter(|part| !part.is_empty()).join(" · ");
    let beside = beside.map(|(other, _)| other);
    let deals_stored = visible.deals_stored()?;
    let body = HandBody { context, visible, hand, record: &record, seat, beside, deals_stored, replayers };
    Page::new(format!("Hand {}", grouped(hand)), subtitle, body).answer(false)
}

/// Returns the number and the record of the hand that an address names.
fn find_hand(context: &PageContext, visible: VisibleMatch, text: &str) -> PageResult<(u64, HandRecord)> {
    let hand = text.parse().unwrap_or(0);
    if let Some(record) = visible.hand(hand)? {
        return Ok((hand, record));
    }
    let title = context.format.match_title(visible.plan.number);
    let hands = grouped(visible.deals_stored()? * u64::from(visible.plan.legs));
    let error = format!("{title} has no hand {}. They count from 1, and it has {hands}.", quoted(text));
    Err(PageError::not_found(error))
}

/// Returns the step that the address asks for, by `decision` or by `step`.
fn first_step(context: &PageContext, story: &Story) -> PageResult<usize> {
    let record = story.record;
    let query = &context.request.query;
    let Some(number) = query.number("decision")? else {
        return Ok(query.number("step")?.unwrap_or(0) as usize);
    };
    let error = format!("There is no decision {number}. They run from 1 to {}.", record.decisions().count());
    let decision = (number as usize).checked_sub(1).and_then(|index| record.decisions().nth(index));
    let decision = decision.ok_or(PageError::not_found(error))?;
    Ok(step_ends(story).partition_point(|&end| end <= decision.event))
}

impl HandBody<'_> {
    /// Returns a link to a page of this hand, whose path goes on with `rest`.
    fn link(&self, text: impl ToString, rest: &str) -> Link {
        self.context.link(text, &format!("matches/{}/hands/{}{rest}", self.visible.plan.number, self.hand))
    }

    /// Returns links to the whole table, and to each seat whose cards the viewer may see.
    fn view_links(&self) -> Vec<Link> {
        let Self { context, record, .. } = self;
        let bot = |seat: Seat| self.visible.plan.bots[record.players[seat] as usize];
        let mut seats = (0..record.players.len()).collect_vec();
        seats.retain(|&seat| context.gate.shows_secrets_of(bot(seat)));
        let whole = if seats.len() == record.players.len() { "All cards" } else { "The table" };
        // An export would grow by a page for every seat, so it has only the two that lost and won most.
        let extremes = [record.payoffs.iter().position_min(), record.payoffs.iter().position_max()];
        let is_exported =
            |seat| self.seat == Some(seat) || extremes.contains(&Some(seat)) && !context.is_abridged();
        seats.retain(|&seat| !context.is_static || is_exported(seat));
        let link = |seat| self.link(context.bot_name(bot(seat)), &format!("/seats/{seat}"));
        let seats = seats.into_iter().map(|seat| link(seat).current(self.seat == Some(seat)));
        chain([self.link(whole, "").current(self.seat.is_none())], seats).collect()
    }

    /// Returns links that put the same deal in another leg beside this hand. An export has only the next leg.
    fn leg_links(&self) -> Vec<Link> {
        let plan = self.visible.plan;
        let (leg, index) = plan.locate(self.hand);
        let others = (1..=plan.legs)
            .filter(|&other| other != leg && index < self.deals_stored && !self.context.is_abridged());
        let others = others.filter(|&other| !self.context.is_static || other == leg % plan.legs + 1);
        let links = others.map(|other| {
            let hand = plan.hand_number(other, index);
            let is_current = self.beside == Some(hand);
            let text = if plan.legs == 2 { "Other leg".to_owned() } else { format!("Leg {other}") };
            let rest = if is_current { String::new() } else { format!("/beside/{hand}") };
            self.link(text, &rest).current(is_current)
        });
        links.collect()
    }

    /// Returns the link that shows or hides what the solver would have done, if it plays the game.
    fn solver_links(&self) -> Vec<Link> {
        let Self { context, record, .. } = self;
        if context.is_static || !solver_plays(context.gate.game.games().of(record), &record.setup) {
            return Vec::new();
        }
        let is_shown = context.request.query.switch("solver").unwrap_or(false);
        vec![Link::new("Solver", if is_shown { "?" } else { "?solver=1" }.to_owned()).current(is_shown)]
    }

    /// Returns links to the match, to the hand's JSON, and to the hands before and after this one.
    fn other_links(&self) -> Vec<Link> {
        let Self { context, visible, hand, .. } = *self;
        let number = visible.plan.number;
        let json = (!context.is_abridged())
            .then(|| context.link("JSON", &format!("api/matches/{number}/hands/{hand}")));
        let stored = 1..=self.deals_stored * u64::from(visible.plan.legs);
        let neighbours = [("← Hand", hand - 1), ("Hand →", hand + 1)].into_iter();
        let neighbours = neighbours.filter(|(_, other)| !context.is_static && stored.contains(other));
        // The view stays with its bot, which has another seat in the next hand.
        let bot = self.seat.map(|seat| visible.plan.bots[self.record.players[seat] as usize]);
        let href = |other| {
            bot.and_then(|bot| context.view_href(visible, other, bot))
                .unwrap_or_else(|| context.hand_href(number, other))
        };
        let neighbours = neighbours.map(|(text, other)| Link::new(text, href(other)));
        chain!([context.match_link(visible.listed)], json, neighbours).collect()
    }
}
