//! Graphs and bars, as SVG. Places are in percent, so that they fit any width while their text keeps its size.

use std::fmt::{self, Display};

use askama::{Template, filters::HtmlSafe};
use itertools::Itertools;

use super::words::{amount, short, tone};

/// The least room between two lines' names, in percent of the height.
const LABEL_ROOM: f64 = 6.5;
const LABEL_CHARS: usize = 12;

pub struct Series {
    /// It stands at the line's end, unless it is empty.
    pub label: String,
    pub class: String,
    pub points: Vec<[f64; 2]>,
}

struct Tick {
    at: f64,
    text: String,
    class: String,
}

#[derive(Template)]
#[template(path = "chart.html")]
pub struct Chart {
    description: String,
    /// Each with its class. One of class `band` is filled.
    lines: Vec<(String, String)>,
    labels: Vec<Tick>,
    across: Vec<Tick>,
    up: Vec<Tick>,
    markers: Vec<Tick>,
}

/// Round numbers between the two, about `count` of them.
fn round_numbers(low: f64, high: f64, count: f64, least_step: f64) -> impl Iterator<Item = f64> {
    let rough = ((high - low) / count).max(least_step);
    let power = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= rough).unwrap_or(10.0) * power;
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(move |nth| nth as f64 * step)
}

impl Chart {
    /// Both axes take in 0. `markers` are named places on the lower one.
    pub fn new(description: String, series: Vec<Series>, markers: &[(f64, String)]) -> Self {
        let all = || series.iter().flat_map(|series| &series.points);
        let right = all().map(|point| point[0]).fold(1.0, f64::max);
        let (low, high) =
            all().fold((0.0, 0.0), |(low, high), point| (point[1].min(low), point[1].max(high)));
        let room = f64::max(0.05 * (high - low), 0.5);
        let (low, high) = (if low < 0.0 { low - room } else { 0.0 }, high + room);
        let (x, y) = (|value: f64| 100.0 * value / right, |value: f64| 100.0 * (high - value) / (high - low));

        let tick = |at, value: f64| Tick { at, text: short(value), class: tone(value).to_owned() };
        let label = |series: &Series| {
            let text = match series.label.char_indices().nth(LABEL_CHARS) {
                Some((end, _)) => format!("{}…", &series.label[..end]),
                None => series.label.clone(),
            };
            Some(Tick { at: y(series.points.last()?[1]), text, class: series.class.clone() })
        };
        let mut labels =
            series.iter().rev().filter(|series| !series.label.is_empty()).filter_map(label).collect_vec();
        labels.sort_by(|a, b| a.at.total_cmp(&b.at));
        let (mut top, mut bottom) = (0.0, 100.0);
        for label in &mut labels {
            label.at = label.at.max(top);
            top = label.at + LABEL_ROOM;
        }
        for label in labels.iter_mut().rev() {
            label.at = label.at.min(bottom);
            bottom = label.at - LABEL_ROOM;
        }
        let line = |series: &Series| {
            let points = series
                .points
                .iter()
                .map(|point| format!("{:.1},{:.1}", 10.0 * x(point[0]), 10.0 * y(point[1])));
            (series.class.clone(), points.format(" ").to_string())
        };
        Self {
            description,
            lines: series.iter().map(line).collect(),
            labels,
            across: round_numbers(0.0, right, 6.0, 1.0).map(|value| tick(x(value), value)).collect(),
            up: round_numbers(low, high, 6.0, 0.01).map(|value| tick(y(value), value)).collect(),
            markers: markers
                .iter()
                .map(|(at, text)| Tick { at: x(*at), text: text.clone(), class: String::new() })
                .collect(),
        }
    }
}

/// One scale for a column of bars.
#[derive(Clone, Copy)]
pub struct Scale([f64; 2]);

impl Scale {
    pub fn of(figures: impl Iterator<Item = (Option<f64>, Option<[f64; 2]>)>) -> Self {
        let values = figures.flat_map(|(value, interval)| interval.into_iter().flatten().chain(value));
        Self(values.fold([0.0, 1e-9], |[low, high], value| [value.min(low), value.max(high)]))
    }

    pub fn bar(self, value: Option<f64>, interval: Option<[f64; 2]>) -> Bar {
        Bar { scale: self, value, interval }
    }
}

/// From 0 to a figure, with its interval across the end.
pub struct Bar {
    scale: Scale,
    value: Option<f64>,
    interval: Option<[f64; 2]>,
}

impl Bar {
    pub fn interval(&self) -> String {
        self.interval.map_or("too few to tell".to_owned(), |[low, high]| {
            format!("{} to {}", amount(low, 1), amount(high, 1))
        })
    }
}

impl HtmlSafe for Bar {}

impl Display for Bar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Scale([low, high]), Some(value)) = (self.scale, self.value) else { return Ok(()) };
        let x = |value: f64| 2.0 + 96.0 * (value - low) / (high - low);
        let mut rectangle = |start: &str, class: &str, one: f64, other: f64| {
            let (left, width) = (x(one.min(other)), (x(one) - x(other)).abs());
            write!(f, r#"{start}<rect class="{class}" x="{left:.2}%" width="{width:.2}%" height="100%"/>"#)
        };
        rectangle(&format!(r#"<svg class="bar {}" aria-hidden="true">"#, tone(value)), "reach", 0.0, value)?;
        self.interval.map_or(Ok(()), |[low, high]| rectangle("", "interval", low, high))?;
        for (class, at) in [("zero", x(0.0)), ("value", x(value))] {
            write!(f, r#"<line class="{class}" x1="{at:.2}%" x2="{at:.2}%" y2="100%"/>"#)?;
        }
        f.write_str("</svg>")
    }
}

/// A cell's colour: from `down4` through `even0` to `up4`, where `most` is the strongest.
pub fn heat(value: f64, most: f64) -> String {
    format!("heat {}{}", tone(value), (4.0 * (value.abs() / most.max(1e-9)).sqrt()).ceil().min(4.0))
}
