//! What `/metrics` tells Prometheus. The page is public, so it names no bot.

use prometheus_client::metrics::{counter::Counter, family::Family, gauge::Gauge};
use prometheus_client::{encoding::text::encode, registry::Registry};

/// `Metrics` are the host's counters and gauges. A clone counts into the same ones.
#[derive(Clone, Default)]
pub(super) struct Metrics {
    pub hands: Counter,
    pub matches: Counter,
    pub events: Counter,
    pub forfeits: Counter,
    refusals: Family<[(&'static str, String); 1], Counter>,
    pub connections: Gauge,
    pub bots_connected: Gauge,
    pub in_play: Gauge,
}

impl Metrics {
    pub fn count_refusal(&self, reason: &str) {
        self.refusals.get_or_create(&[("reason", reason.to_owned())]).inc();
    }

    /// Returns the current values in the OpenMetrics text format.
    pub fn into_page(self) -> String {
        let mut registry = Registry::with_prefix("arena");
        registry.register("hands", "Hands of the ladder stored since the start", self.hands);
        registry.register("matches", "Matches closed since the start", self.matches);
        registry.register("events", "Ring sessions and tournaments finished since the start", self.events);
        registry.register("forfeits", "Forfeits in the ladder since the start", self.forfeits);
        registry.register("refusals", "Hellos and connections refused", self.refusals);
        registry.register("connections", "Open connections", self.connections);
        registry.register("bots_connected", "Remote bots with an open stream", self.bots_connected);
        registry.register("in_play", "Matches and events in play", self.in_play);
        let mut page = String::new();
        encode(&mut page, &registry).expect("writing to a string cannot fail");
        page
    }
}
