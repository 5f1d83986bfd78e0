//! A rate limit for each caller, in a table of bounded size.

use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash, RandomState},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

/// Callers beyond this many at once share one allowance.
const MOST_CALLERS: usize = 16_384;
const OVERFLOW: u64 = 0;
/// A burst is what the rate allows in this time.
const BURST: Duration = Duration::from_secs(2);

pub(super) struct RateLimit {
    cost: Duration,
    hasher: RandomState,
    table: Mutex<Table>,
}

#[derive(Default)]
struct Table {
    /// When each caller's allowance will be full again.
    full_at: HashMap<u64, Instant>,
    swept: Option<Instant>,
}

impl RateLimit {
    pub(super) fn new(per_second: u32) -> Self {
        Self {
            cost: Duration::from_secs(1) / per_second,
            hasher: RandomState::new(),
            table: Mutex::default(),
        }
    }

    pub(super) fn admits(&self, caller: impl Hash) -> bool {
        let (mut key, now) = (self.hasher.hash_one(caller), Instant::now());
        let mut table = self.table.lock().unwrap_or_else(PoisonError::into_inner);
        if table.full_at.len() >= MOST_CALLERS && !table.full_at.contains_key(&key) {
            table.sweep(now);
            if table.full_at.len() >= MOST_CALLERS {
                key = OVERFLOW;
            }
        }
        let full_at = table.full_at.entry(key).or_insert(now);
        let next = now.max(*full_at) + self.cost;
        let is_admitted = next <= now + BURST;
        if is_admitted {
            *full_at = next;
        }
        is_admitted
    }
}

impl Table {
    /// Forgets callers whose allowance is full, though not so often that sweeping is the load.
    fn sweep(&mut self, now: Instant) {
        if self
            .swept
            .is_none_or(|swept| now - swept > Duration::from_millis(50))
        {
            self.full_at.retain(|_, full_at| *full_at > now);
            self.swept = Some(now);
        }
    }
}
