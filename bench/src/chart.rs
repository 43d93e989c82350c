//! Draws the speeds as bars, in SVG.

const LABEL_WIDTH: f64 = 330.0;
const LONGEST_BAR: f64 = 360.0;
const ROW_HEIGHT: usize = 26;

/// A `Bar` is one speed in the chart.
pub struct Bar<'a> {
    pub label: &'a str,
    /// The speed as a multiple of the baseline.
    pub multiple: f64,
    pub is_ours: bool,
}

pub fn svg(mut bars: Vec<Bar>) -> String {
    bars.sort_by(|a, b| b.multiple.total_cmp(&a.multiple));
    let scale = LONGEST_BAR / bars.first().map_or(1.0, |bar| bar.multiple);
    let width = LABEL_WIDTH + LONGEST_BAR + 70.0;
    let height = ROW_HEIGHT * (bars.len() + 2);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='14'>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n\
         <text x='12' y='24' font-weight='bold'>Decisions a second, as a multiple of a bare TCP ping-pong</text>\n"
    );
    for (row, Bar { label, multiple, is_ours }) in bars.into_iter().enumerate() {
        let y = ROW_HEIGHT * (row + 2);
        let length = multiple * scale;
        let fill = if is_ours { "#17734a" } else { "#999" };
        let digits = if multiple < 1.0 { 2 } else { 1 };
        svg += &format!(
            "<text x='{}' y='{y}' text-anchor='end'>{label}</text>\
             <rect x='{LABEL_WIDTH}' y='{}' width='{length:.1}' height='18' fill='{fill}'/>\
             <text x='{:.1}' y='{y}'>{multiple:.digits$} ×</text>\n",
            LABEL_WIDTH - 8.0,
            y - 14,
            LABEL_WIDTH + length + 6.0,
        );
    }
    svg + "</svg>\n"
}
