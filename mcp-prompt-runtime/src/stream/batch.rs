//! When to write the replies that have gathered while a stream's reader works through its input.

use std::time::{Duration, Instant};

pub(super) const BATCH_BYTES: usize = 64 << 10;
const BATCH_TIME: Duration = Duration::from_millis(2);
/// Reading the clock costs a twentieth of a small request, so after this many quick ones in a row
/// it is read only once in as many. A reply then waits for at most this many slow prompts.
const STRIDE: usize = 4;

pub(super) struct Batch {
    began: Instant,
    messages: usize,
}

impl Batch {
    pub(super) fn new() -> Self {
        Self {
            began: Instant::now(),
            messages: 0,
        }
    }

    /// Counts a message, after which the replies take `bytes`.
    pub(super) fn is_due_at(&mut self, bytes: usize) -> bool {
        self.messages += 1;
        let is_timed = self.messages < STRIDE || self.messages.is_multiple_of(STRIDE);
        bytes >= BATCH_BYTES || (is_timed && self.began.elapsed() >= BATCH_TIME)
    }
}
