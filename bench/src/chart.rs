//! The speeds as bars, in SVG.

const LABELS: f64 = 330.0;
const LONGEST_BAR: f64 = 360.0;
const ROW: usize = 26;

/// Each bar has a label, a multiple of the baseline, and whether it is ours.
pub fn svg(mut bars: Vec<(&str, f64, bool)>) -> String {
    bars.sort_by(|a, b| b.1.total_cmp(&a.1));
    let scale = LONGEST_BAR / bars.first().map_or(1.0, |bar| bar.1);
    let (width, height) = (LABELS + LONGEST_BAR + 70.0, ROW * (bars.len() + 2));
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='14'>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n\
         <text x='12' y='24' font-weight='bold'>Decisions a second, as a multiple of a bare TCP ping-pong</text>\n"
    );
    for (row, (label, multiple, is_ours)) in bars.into_iter().enumerate() {
        let (y, length, fill) = (ROW * (row + 2), multiple * scale, if is_ours { "#17734a" } else { "#999" });
        let digits = if multiple < 1.0 { 2 } else { 1 };
        svg += &format!(
            "<text x='{}' y='{y}' text-anchor='end'>{label}</text>\
             <rect x='{LABELS}' y='{}' width='{length:.1}' height='18' fill='{fill}'/>\
             <text x='{:.1}' y='{y}'>{multiple:.digits$} ×</text>\n",
            LABELS - 8.0,
            y - 14,
            LABELS + length + 6.0,
        );
    }
    svg + "</svg>\n"
}
