//! Takes the place of `threads.rs` on other systems than Linux, where no thread is pinned.

pub(super) enum PinnedThreads {}

impl PinnedThreads {
    pub fn with_caller(_: Vec<u32>) -> Option<Self> {
        None
    }
}
