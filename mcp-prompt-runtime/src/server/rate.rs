//! Telling callers apart, and a rate limit for each, in a table of bounded size.

use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash, RandomState},
    net::IpAddr,
    sync::{LazyLock, Mutex, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

use super::{CallError, ErrorKind, Server, contain};
use crate::model::context::Peer;

/// Callers beyond this many at once share one allowance.
const MOST_CALLERS: usize = 16_384;
const OVERFLOW: CallerKey = CallerKey(0);
/// A burst is what the rate allows in this time.
const BURST: Duration = Duration::from_secs(2);

/// Tells callers apart for rate limits and shares. It is a hash with a secret key, so nobody can
/// choose to be counted as another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CallerKey(u64);

impl CallerKey {
    fn of(identity: impl Hash) -> Self {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(HASHER.hash_one(identity))
    }

    /// One IPv6 machine can use every address of its /64 network, so those count as one.
    pub(crate) fn of_address(address: IpAddr) -> Self {
        match address.to_canonical() {
            IpAddr::V4(address) => Self::of((4u8, address.to_bits())),
            IpAddr::V6(address) => Self::of((6u8, address.to_bits() >> 64)),
        }
    }
}

impl Server {
    /// The builder's `rate_key`, else the principal, else the peer. `None` for the program itself.
    pub(super) fn caller_key(&self) -> Option<CallerKey> {
        let caller = &self.caller;
        if caller.peer == Peer::InProcess {
            return None;
        }
        let rate_key = self.shared.settings.rate_key.as_ref();
        let own_key = rate_key.and_then(|key| contain::call(|| key(caller)).ok().flatten());
        Some(match (own_key, caller.principal(), caller.peer) {
            (Some(key), ..) => CallerKey::of((0u8, key)),
            (None, Some(who), _) => CallerKey::of((1u8, who.tenant(), who.subject())),
            (None, None, Peer::Address(address)) => CallerKey::of_address(address),
            (None, None, peer) => CallerKey::of((2u8, peer)),
        })
    }

    /// Counts one request against the caller's allowance. The program itself has no limit.
    pub(super) fn check_rate(&self, rate: &RateLimit) -> Result<(), CallError> {
        if self.caller_key().is_none_or(|caller| rate.admits(caller)) {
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
    /// How long the allowance takes to regain one request.
    cost: Duration,
    table: Mutex<Table>,
}

#[derive(Default)]
struct Table {
    /// When each caller's allowance will be full again.
    full_at: HashMap<CallerKey, Instant>,
    swept: Option<Instant>,
}

impl RateLimit {
    pub(super) fn new(per_second: u32, unit: &'static str) -> Self {
        Self {
            per_second,
            unit,
            cost: Duration::from_secs(1) / per_second,
            table: Mutex::default(),
        }
    }

    fn admits(&self, mut key: CallerKey) -> bool {
        let now = Instant::now();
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
    /// Forgets callers whose allowance is full. It scans the whole table, so it runs at most every
    /// 50 ms.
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
