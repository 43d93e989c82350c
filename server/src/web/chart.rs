//! Graphs and bars, as SVG. Places are in percent, so that they fit any width while their text keeps its size.

use askama::Template;
use itertools::Itertools;

use super::markup::{amount, short, sign_class};
use crate::viewer::Measure;

/// The least room between the names of two lines, in percent of the height.
const LABEL_ROOM: f64 = 6.5;
/// The least room between two marks, in percent of the width.
const MARK_ROOM: f64 = 7.0;
const UNNAMED_MARK_ROOM: f64 = 0.5;
/// The most characters of a line's name that are shown.
pub const LABEL_CHARS: usize = 12;

/// A `Series` is one line of a graph. One with the class `band` is filled.
pub struct Series {
    /// The name at the line's end, or nothing.
    pub label: String,
    pub class: String,
    pub points: Vec<[f64; 2]>,
}

/// A `Tick` is a text at a place along one axis.
struct Tick {
    at: f64,
    text: String,
    class: String,
}

/// A `Chart` is a graph of lines over the hands of a match.
#[derive(Template)]
#[template(path = "chart.html")]
pub struct Chart {
    description: String,
    /// The lines, with their points in percent of the chart.
    lines: Vec<Series>,
    labels: Vec<Tick>,
    across: Vec<Tick>,
    up: Vec<Tick>,
    marks: Vec<Tick>,
}

/// A `Mark` is something that happened at one hand, such as a new level. Its `class` is `bubble`, `level` or `buy-in`.
pub struct Mark {
    pub hand: u64,
    pub text: String,
    pub class: &'static str,
}

/// Returns about six round numbers between `low` and `high`.
fn round_numbers(low: f64, high: f64, least_step: f64) -> impl Iterator<Item = f64> {
    let rough = ((high - low) / 6.0).max(least_step);
    let power = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= rough).unwrap_or(10.0) * power;
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(move |nth| nth as f64 * step)
}

impl Chart {
    /// Fits the axes to the lines. Both axes include 0.
    pub fn new(description: String, mut lines: Vec<Series>, marks: Vec<Mark>) -> Self {
        let values = |axis: usize| lines.iter().flat_map(|line| &line.points).map(move |point| point[axis]);
        let right = values(0).fold(1.0, f64::max);
        let lowest = values(1).fold(0.0, f64::min);
        let highest = values(1).fold(0.0, f64::max);
        let margin = f64::max(0.05 * (highest - lowest), 0.5);
        let low = if lowest < 0.0 { lowest - margin } else { 0.0 };
        let high = highest + margin;
        let x = |value: f64| 100.0 * value / right;
        let y = |value: f64| 100.0 * (high - value) / (high - low);
        for point in lines.iter_mut().flat_map(|line| &mut line.points) {
            *point = [x(point[0]), y(point[1])];
        }
        let tick = |at, value: f64| Tick { at, text: short(value), class: sign_class(value).to_owned() };
        Self {
            description,
            labels: labels(&lines),
            lines,
            across: round_numbers(0.0, right, 1.0).map(|value| tick(x(value), value)).collect(),
            up: round_numbers(low, high, 0.01).map(|value| tick(y(value), value)).collect(),
            marks: spaced(marks.into_iter().map(|Mark { hand, text, class }| Tick {
                at: x(hand as f64),
                text,
                class: class.to_owned(),
            })),
        }
    }
}

/// Leaves out each mark that is too near to the last one of its class.
fn spaced(marks: impl Iterator<Item = Tick>) -> Vec<Tick> {
    let mut kept: Vec<Tick> = Vec::new();
    for mark in marks {
        let room = if mark.text.is_empty() { UNNAMED_MARK_ROOM } else { MARK_ROOM };
        if kept.iter().rfind(|last| last.class == mark.class).is_none_or(|last| mark.at - last.at >= room) {
            kept.push(mark);
        }
    }
    kept
}

/// Places the lines' names at their ends, and moves them apart where they would overlap.
fn labels(lines: &[Series]) -> Vec<Tick> {
    let label = |line: &Series| {
        let text = match line.label.char_indices().nth(LABEL_CHARS) {
            Some((end, _)) => format!("{}…", &line.label[..end]),
            None => line.label.clone(),
        };
        Some(Tick { at: line.points.last()?[1], text, class: line.class.clone() })
    };
    let mut labels = lines.iter().rev().filter(|line| !line.label.is_empty()).filter_map(label).collect_vec();
    labels.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut top = 0.0;
    for label in &mut labels {
        label.at = label.at.max(top);
        top = label.at + LABEL_ROOM;
    }
    let mut bottom = 100.0;
    for label in labels.iter_mut().rev() {
        label.at = label.at.min(bottom);
        bottom = label.at - LABEL_ROOM;
    }
    labels
}

/// A `Bar` reaches from 0 to a figure, and has the figure's interval across its end.
#[derive(Template)]
#[template(path = "bar.html")]
pub struct Bar {
    pub measure: Measure,
    /// The ends of the scale.
    low: f64,
    high: f64,
}

impl Bar {
    /// Returns a bar for each measure, all on one scale.
    pub fn column(measures: impl Iterator<Item = Measure> + Clone) -> Vec<Self> {
        let values =
            measures.clone().flat_map(|measure| measure.ci95.into_iter().flatten().chain(measure.value));
        let low = values.clone().fold(0.0, f64::min);
        let high = values.fold(1e-9, f64::max);
        measures.map(|measure| Self { measure, low, high }).collect()
    }

    fn x(&self, value: f64) -> f64 {
        2.0 + 96.0 * (value - self.low) / (self.high - self.low)
    }

    /// Returns the attributes of a rectangle that reaches from one value to another.
    fn span(&self, from: f64, to: f64) -> String {
        format!(r#"x="{:.2}%" width="{:.2}%""#, self.x(from.min(to)), (self.x(from) - self.x(to)).abs())
    }
}

/// Returns a measure's interval in words.
pub fn interval(measure: &Measure) -> String {
    let words = |[low, high]: [f64; 2]| format!("{} to {}", amount(low, 1), amount(high, 1));
    measure.ci95.map_or("too few to tell".to_owned(), words)
}

/// Returns the classes that colour a cell, from `down4` through `even0` to `up4`. `most` gets the strongest colour.
pub fn heat(value: f64, most: f64) -> String {
    format!("heat {}{}", sign_class(value), (4.0 * (value.abs() / most.max(1e-9)).sqrt()).ceil().min(4.0))
}
