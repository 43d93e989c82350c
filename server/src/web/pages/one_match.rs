//! A match: its results, the winnings over its hands, its faults, and how to play it again.

use crate::web::words::joined;
use std::{fs, io::Read, path::PathBuf};

use askama::Template;
use felt_arena_engine::Preset;
use felt_arena_referee::{
    plan::{LegId, MatchPlan},
    record::HandSource,
    settings::{BotCommand, FormatSettings, GameSettings},
};
use felt_arena_reports::{game_line, json::MatchJson, rate_name};
use felt_arena_scoring::{MatchScore, MatchSeries, Z_95};
use felt_arena_store::log_path;
use felt_arena_text::{counted, grouped, printable, shell_line};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Fact, bot, room, title};
use crate::web::{
    chart::{Bar, Chart, Scale, Series},
    figures::{Key, Reading},
    gate::Shown,
    reply::{Link, Page, Refusal, Reply},
    visit::{Answer, Visit},
    words::{Signed, amount},
};

/// Of each leg's log.
const LOG_BYTES: u64 = 1 << 20;

struct Player {
    bot: Link,
    rate: Signed,
    bar: Bar,
    raw: Signed,
    chips: Signed,
}

struct Trouble {
    name: String,
    what: String,
    detail: String,
    hand: Option<Link>,
}

struct Pot {
    hand: Link,
    pot: String,
    winner: String,
    chips: Signed,
}

#[derive(Template)]
#[template(path = "match.html")]
struct Body<'a> {
    visit: &'a Visit<'a>,
    number: u32,
    json: String,
    unit: &'static str,
    facts: Vec<Fact>,
    players: Vec<Player>,
    /// Each under its bot's name.
    charts: Vec<(String, Chart)>,
    is_corrected: bool,
    room: String,
    pots: Vec<Pot>,
    troubles: Vec<Trouble>,
    logs: Vec<Link>,
    record: Vec<(&'static str, String)>,
}

#[derive(Template)]
#[template(path = "withheld.html")]
pub(super) struct Withheld {
    pub players: Vec<Link>,
    pub seed_hash: String,
}

pub(super) fn answer(visit: &Visit, match_plan: &MatchPlan) -> Result<Answer, Refusal> {
    let (shown, names, seed_hash) =
        (visit.gate.shown(match_plan), visit.gate.run.names(match_plan), visit.gate.seed_hash(match_plan));
    let heading = match (&visit.settings.format, &names[..]) {
        (FormatSettings::Ladder, [one, other]) => printable(&format!("{one} against {other}")),
        _ => title(visit, match_plan),
    };
    let body = match (shown, visit.wants_json) {
        (Some(shown), true) => return Ok(figures(visit, shown)?.into()),
        (None, true) => {
            let bots: Value = names.iter().map(|name| json!({"name": name})).collect();
            return Ok(
                json!({"match": match_plan.number, "finished": false, "bots": bots, "seed_hash": seed_hash})
                    .into(),
            );
        }
        (Some(shown), false) => body(visit, shown, true)?,
        (None, false) => {
            Withheld { players: match_plan.bots.iter().map(|&bot| visit.bot(bot)).collect(), seed_hash }
                .render()?
        }
    };
    let game = game_line(&visit.settings.opening_game(match_plan.number));
    let subtitle = if heading == title(visit, match_plan) {
        game
    } else {
        format!("{} · {game}", title(visit, match_plan))
    };
    Ok(Page::new(heading, subtitle, body).live(!is_done(visit, match_plan)?).into())
}

fn is_done(visit: &Visit, match_plan: &MatchPlan) -> anyhow::Result<bool> {
    Ok(visit.cache.get(Key::Reading(match_plan.number))?.is_some_and(|reading: Reading| reading.is_done))
}

/// With what the viewer may not know left out.
fn scored(visit: &Visit, Shown { match_plan, .. }: Shown) -> anyhow::Result<(MatchSeries, MatchScore)> {
    let course: MatchSeries = visit.cache.get(Key::Course(match_plan.number))?.unwrap_or_default();
    let mut score = course.score(visit.gate.run, match_plan)?;
    for forfeit in
        score.forfeits.iter_mut().filter(|forfeit| !visit.gate.knows(match_plan.bots[forfeit.player]))
    {
        (forfeit.detail, forfeit.exit, forfeit.output) = Default::default();
    }
    for bot in score.bots.iter_mut().filter(|bot| !visit.gate.knows(bot.bot)) {
        bot.faults.iter_mut().for_each(|kind| kind.detail.clear());
    }
    Ok((course, score))
}

fn figures(visit: &Visit, shown: Shown) -> Result<Value, Refusal> {
    let ((course, score), names) = (scored(visit, shown)?, visit.gate.run.names(shown.match_plan));
    let winnings = names.iter().enumerate().map(|(player, name)| {
        let points = || course.marks.iter().map(|mark| mark.points[player]);
        json!({
            "name": name,
            "chips": points().map(|point| point.chips).collect::<Value>(),
            "corrected": points().map(|point| point.corrected.round()).collect::<Value>(),
            "margin": points().map(|point| (Z_95 * f64::from(point.error)).round()).collect::<Value>(),
            "stack": points().map(|point| point.stack).collect::<Value>(),
        })
    });
    let pots = course
        .biggest
        .iter()
        .map(|big| json!({"hand": big.hand, "pot": big.pot, "name": names[big.winner], "chips": big.chips}));
    let own = json!({
        "finished": is_done(visit, shown.match_plan)?,
        "seed_hash": visit.gate.seed_hash(shown.match_plan),
        "seed": shown.seed(),
        "command": command(visit, shown),
        "graph": {
            "hands": course.marks.iter().map(|mark| mark.hands).collect::<Value>(),
            "bots": winnings.collect::<Value>(),
        },
        "biggest_pots": pots.collect::<Value>(),
    });
    Ok(joined([json!(MatchJson::new(visit.gate.run, &score)), own, room::figures(visit, shown)?]))
}

/// Unless it `stands_alone`, the results are above it already.
pub(super) fn body(visit: &Visit, shown: Shown, stands_alone: bool) -> Result<String, Refusal> {
    let (match_plan, (course, score)) = (shown.match_plan, scored(visit, shown)?);
    let is_ladder = visit.settings.format == FormatSettings::Ladder;
    let rate = |player: &usize| score.bots[*player].estimate.per_100.unwrap_or(0.0);
    let mut order = (0..match_plan.bots.len()).sorted_by(|a, b| rate(b).total_cmp(&rate(a))).collect_vec();
    order.retain(|_| is_ladder);
    let scale = Scale::of(score.bots.iter().map(|bot| (bot.estimate.per_100, bot.estimate.ci95())));
    let player = |&player: &usize| {
        let estimate = score.bots[player].estimate;
        Player {
            bot: visit.bot(match_plan.bots[player]),
            rate: Signed::rate(estimate.per_100),
            bar: scale.bar(estimate.per_100, estimate.ci95()),
            raw: Signed::rate(estimate.raw.per_100),
            chips: Signed::chips(estimate.chips),
        }
    };
    // Heads-up, one graph is the other upside down.
    let charted =
        order.iter().take(if order.len() == 2 { 1 } else { order.len() }).filter(|_| course.hands > 0);
    let hand =
        |hand: u64| Link::new(format!("Hand {}", grouped(hand)), visit.to_hand(match_plan.number, hand));
    let pots = course.biggest.iter().map(|big| Pot {
        hand: hand(big.hand),
        pot: grouped(big.pot),
        winner: visit.name(match_plan.bots[big.winner]),
        chips: Signed::chips(big.chips),
    });
    let stored = |number: Option<u64>| number.filter(|&number| number <= course.hands).map(hand);
    let faults = score.bots.iter().flat_map(|bot| bot.faults.iter().map(move |kind| (bot, kind)));
    let faults = faults.map(|(bot, kind)| Trouble {
        name: visit.name(bot.bot),
        what: format!("{} × {}", grouped(kind.count), kind.code),
        detail: printable(&kind.detail),
        hand: stored(kind.hand),
    });
    let forfeits = score.forfeits.iter().map(|forfeit| Trouble {
        name: visit.name(match_plan.bots[forfeit.player]),
        what: format!("forfeited leg {}: {}", forfeit.leg.leg, forfeit.code),
        detail: printable(&forfeit.detail),
        hand: stored(forfeit.hand),
    });
    let has_logs = |&&bot: &&usize| !visit.is_static && !log_files(visit, match_plan, bot).is_empty();
    let log = |&bot: &usize| {
        Link::new(visit.name(bot), visit.to(&format!("matches/{}/logs/{}", match_plan.number, bot + 1)))
    };
    let record = [
        ("Seed", Some(printable(shown.seed()))),
        ("Seed's hash", Some(visit.gate.seed_hash(match_plan))),
        ("Digest", is_done(visit, match_plan)?.then(|| course.digest.clone())),
        ("Command", command(visit, shown)),
    ];
    let planned = if course.hands < match_plan.hands() {
        format!("of {}", grouped(match_plan.hands()))
    } else {
        String::new()
    };
    let facts = [
        Fact::new("Hands", grouped(course.hands)).with(planned),
        Fact::new("Decisions", grouped(course.decisions)),
        match match_plan.legs {
            1 => Fact::new("Duplicate", "No").with("each deal is played once"),
            legs => Fact::new("Duplicate", counted(legs.into(), "leg")).with("each deal from every seat"),
        },
        Fact::new("Faults", grouped(score.bots.iter().map(|bot| bot.fault_count()).sum::<u64>())),
    ];
    let body = Body {
        visit,
        number: match_plan.number,
        json: visit.to(&format!("api/matches/{}", match_plan.number)),
        unit: rate_name(&visit.settings.game),
        facts: facts.into_iter().filter(|_| is_ladder && stands_alone).collect(),
        players: order.iter().filter(|_| stands_alone).map(player).collect(),
        charts: charted
            .map(|&player| (visit.name(match_plan.bots[player]), chart(visit, &course, &score, player)))
            .collect(),
        is_corrected: score.method.luck_correction,
        room: if is_ladder { String::new() } else { room::body(visit, shown, &course)? },
        pots: pots.collect(),
        troubles: forfeits.chain(faults).collect(),
        logs: match_plan.bots.iter().filter(has_logs).map(log).collect(),
        record: record.into_iter().filter_map(|(name, value)| Some((name, value?))).collect(),
    };
    Ok(body.render()?)
}

fn chart(visit: &Visit, course: &MatchSeries, score: &MatchScore, player: usize) -> Chart {
    let unit = visit.settings.game.stakes().unit() as f64;
    // So many margins from the corrected line, or with none the chips as they fell.
    let line = |margins: Option<f64>| {
        let points = course.marks.iter().map(move |mark| {
            let own = mark.points[player];
            let off = |margins: f64| f64::from(own.corrected) + margins * Z_95 * f64::from(own.error);
            [mark.hands as f64, margins.map_or(own.chips as f64, off) / unit]
        });
        [[0.0, 0.0]].into_iter().chain(points)
    };
    let series = |class: &str, points| Series { label: String::new(), class: class.to_owned(), points };
    let mut all = vec![series("band", line(Some(1.0)).chain(line(Some(-1.0)).rev()).collect())];
    all.extend(score.method.luck_correction.then(|| series("raw", line(None).collect())));
    all.push(series("best", line(Some(0.0)).collect()));
    for series in &mut all[1..] {
        series.label = series.points.last().map(|end| amount(end[1], 0)).unwrap_or_default();
    }
    let description = format!(
        "Winnings of {} over {}, which end at {} {}s",
        visit.name(score.bots[player].bot),
        counted(course.hands, "hand"),
        all[all.len() - 1].label,
        visit.settings.game.unit_name()
    );
    Chart::new(description, all, &[])
}

/// What plays the match again, or else deals its cards.
fn command(visit: &Visit, shown: Shown) -> Option<String> {
    let (settings, match_plan, seed) = (visit.settings, shown.match_plan, shown.seed().to_owned());
    if settings.format != FormatSettings::Ladder {
        return visit.gate.is_local().then(|| shell_line(["arena", "run", "--seed", &seed]));
    }
    let bot = |&bot: &usize| match &settings.bots[bot].run {
        BotCommand::Builtin(name) => Some(format!("builtin:{name}")),
        BotCommand::Program(words) => Some(shell_words::join(words)),
        _ => None,
    };
    let bots: Option<Vec<String>> = match_plan.bots.iter().map(bot).collect();
    let mut words = match bots.filter(|_| visit.gate.is_local()) {
        Some(_) if match_plan.first_deal > 1 => return Some(shell_line(["arena", "run", "--seed", &seed])),
        Some(bots) => {
            let length = format!("--hands {} --tables {}", match_plan.hands(), settings.tables);
            let uncorrected = (!settings.luck_correction).then_some("--no-luck-correction");
            ["match".to_owned()]
                .into_iter()
                .chain(bots)
                .chain(length.split(' ').chain(uncorrected).map(str::to_owned))
                .collect()
        }
        None => {
            let hand = match_plan.hand_number(1, match_plan.first_deal - 1);
            format!("replay --hand {hand} --seats {}", match_plan.bots.len())
                .split(' ')
                .map(str::to_owned)
                .collect_vec()
        }
    };
    words.extend(["--game".to_owned(), game_flag(&settings.game), "--seed".to_owned(), seed]);
    words.extend((match_plan.legs == 1).then(|| "--no-duplicate".to_owned()));
    Some(format!("arena {}", shell_line(words)))
}

/// Its preset's name, with whatever differs from that.
fn game_flag(game: &GameSettings) -> String {
    let preset = json!(Preset::named(&game.preset).map(|preset| GameSettings::new(preset, 2)));
    let Value::Object(own) = json!(game) else { return game.preset.clone() };
    let changes = own
        .iter()
        .filter(|&(key, value)| key != "seats" && preset[key] != *value && (key != "cap" || game.cap > 0));
    match changes.map(|(key, value)| format!(", {key}: {value}")).join("") {
        changes if changes.is_empty() => game.preset.clone(),
        changes => format!("{{preset: {}{changes}}}", game.preset),
    }
}

/// Those that the viewer may read, by leg.
fn log_files(visit: &Visit, match_plan: &MatchPlan, bot: usize) -> Vec<(u32, PathBuf)> {
    let file = |(logs, leg): (PathBuf, u32)| {
        let id = LegId { match_number: match_plan.number, leg };
        Some((leg, log_path(&logs, bot, visit.settings.bots[bot].entrant(), id)))
            .filter(|(_, path)| path.is_file())
    };
    let folders = visit.gate.run.logs().filter(|_| visit.gate.reads_output_of(bot));
    folders.cartesian_product(1..=match_plan.legs).filter_map(file).collect()
}

pub(super) fn logs(visit: &Visit, number: &str, bot: &str) -> Result<Answer, Refusal> {
    let (match_plan, bot) = (visit.gate.open(number)?.match_plan, bot::numbered(visit, bot)?);
    if !visit.gate.reads_output_of(bot) {
        return Err(Refusal::forbidden(
            "A bot's output is for its owner and the host. Sign in with its token.".to_owned(),
        ));
    }
    let mut text = Vec::new();
    for (leg, path) in log_files(visit, match_plan, bot) {
        text.extend(format!("== Leg {leg} ==\n").bytes());
        fs::File::open(path)?.take(LOG_BYTES).read_to_end(&mut text)?;
    }
    if text.is_empty() {
        return Err(Refusal::not_found("That bot printed nothing in this match.".to_owned()));
    }
    Ok(Answer::Other(Reply::new("text/plain; charset=utf-8", text)))
}
