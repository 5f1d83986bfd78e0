//! A rate limit for each caller, in a table of bounded size.

use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash, RandomState},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

use super::{CallError, ErrorKind, Server, contain};
use crate::model::context::Peer;

/// Callers beyond this many at once share one allowance.
const MOST_CALLERS: usize = 16_384;
const OVERFLOW: u64 = 0;
/// A burst is what the rate allows in this time.
const BURST: Duration = Duration::from_secs(2);

impl Server {
    /// Counts one request against the caller's allowance. The program itself has no limit.
    pub(super) fn check_rate(&self, rate: &RateLimit) -> Result<(), CallError> {
        let caller = &self.caller;
        if caller.peer == Peer::InProcess {
            return Ok(());
        }
        let rate_key = self.shared.settings.rate_key.as_ref();
        let own_key = rate_key.and_then(|key| contain::call(|| key(caller)).ok().flatten());
        let is_admitted = match (own_key, caller.principal()) {
            (Some(key), _) => rate.admits((0u8, key)),
            (None, Some(who)) => rate.admits((1u8, who.tenant(), who.subject())),
            (None, None) => rate.admits((2u8, caller.peer)),
        };
        if is_admitted {
            return Ok(());
        }
        let RateLimit {
            per_second, unit, ..
        } = rate;
        let message = format!("Over the limit of {per_second} {unit} a second; try again soon.");
        Err(CallError::new(ErrorKind::RateLimited, message))
    }
}

pub(super) struct RateLimit {
    per_second: u32,
    unit: &'static str,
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
    pub(super) fn new(per_second: u32, unit: &'static str) -> Self {
        Self {
            per_second,
            unit,
            cost: Duration::from_secs(1) / per_second,
            hasher: RandomState::new(),
            table: Mutex::default(),
        }
    }

    fn admits(&self, caller: impl Hash) -> bool {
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
