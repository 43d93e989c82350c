//! Prints what the libraries have to tell the user.

use std::{
    fmt,
    io::{self, IsTerminal},
};

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::{
    filter::Targets,
    fmt::{FmtContext, FormatEvent, FormatFields, format::Writer},
    prelude::*,
    registry::LookupSpan,
};

/// From this call on, each `tracing` event of this program and its own crates is a line on standard error.
pub fn print_events() {
    let ours = Targets::new().with_targets([("felt_arena", Level::INFO), ("arena", Level::INFO)]);
    let lines = tracing_subscriber::fmt::layer()
        .log_internal_errors(false)
        .event_format(PlainLine)
        .with_writer(io::stderr);
    tracing_subscriber::registry().with(lines).with(ours).init();
}

/// Formats an event as its message alone, with `warning:` before a warning.
struct PlainLine;

impl<S, N> FormatEvent<S, N> for PlainLine
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(&self, context: &FmtContext<S, N>, mut line: Writer, event: &Event) -> fmt::Result {
        // On a terminal the progress bar may be on this line.
        if io::stderr().is_terminal() {
            line.write_str("\r\x1b[K")?;
        }
        if *event.metadata().level() <= Level::WARN {
            line.write_str("warning: ")?;
        }
        context.format_fields(line.by_ref(), event)?;
        writeln!(line)
    }
}
