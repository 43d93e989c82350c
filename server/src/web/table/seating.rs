//! Works out where each seat stands around the table. The content policy allows no style in a page, so each place
//! is a class in the style sheet.

use std::{f64::consts::TAU, fmt::Write};

use felt_arena_engine::MAX_SEATS;

/// With more seats than this the table is squarer, and the seats are smaller.
pub const MOST_UNCROWDED: usize = 10;
/// The number of points at which the outline of the table is measured.
const SAMPLES: usize = 2000;

/// Returns the seats' places, clockwise from the bottom, with both coordinates between -1 and 1. The places are
/// equally far apart for boxes whose share of the table's width is `shape` times their share of its height.
fn places(seats: usize, shape: f64) -> Vec<[f64; 2]> {
    let power = if seats > MOST_UNCROWDED { 2.0 / 7.0 } else { 2.0 / 2.8 };
    let point = |sample: usize| {
        let (sine, cosine) = (TAU * sample as f64 / SAMPLES as f64).sin_cos();
        [-sine, cosine].map(|value| value.abs().powf(power).copysign(value))
    };
    let mut lengths = vec![0.0];
    for sample in 1..=SAMPLES {
        let [x, y] = point(sample);
        let [last_x, last_y] = point(sample - 1);
        lengths.push(lengths[sample - 1] + ((x - last_x).abs() / shape).max((y - last_y).abs()));
    }
    let place = |seat: usize| {
        let length = lengths[SAMPLES] * seat as f64 / seats as f64;
        let after = lengths.partition_point(|&before| before < length).clamp(1, SAMPLES);
        let part = (length - lengths[after - 1]) / (lengths[after] - lengths[after - 1]);
        [0, 1].map(|axis| point(after - 1)[axis] * (1.0 - part) + point(after)[axis] * part)
    };
    (0..seats).map(place).collect()
}

/// Returns the CSS for every place at every size of table, on a wide screen and on a tall one.
pub fn style() -> String {
    let mut css = String::new();
    for seats in 1..=MAX_SEATS {
        let shapes = if seats > MOST_UNCROWDED { [0.8, 2.6] } else { [0.75, 1.7] };
        let [wide, tall] = shapes.map(|shape| places(seats, shape));
        for (place, ([x, y], [tall_x, tall_y])) in wide.into_iter().zip(tall).enumerate() {
            let _ = writeln!(
                css,
                ".n{seats} .p{place}{{--wx:{x:.3};--wy:{y:.3};--tx:{tall_x:.3};--ty:{tall_y:.3}}}"
            );
        }
    }
    css
}
