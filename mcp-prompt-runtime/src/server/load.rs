//! Counting the requests, bytes and subscriptions that a server holds at once.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

use tokio::sync::Notify;

use super::{CallError, ErrorKind};
use crate::limits::Limits;

pub(crate) struct Load {
    gauges: [Gauge; 3],
    freed: Notify,
    waiting: AtomicUsize,
}

struct Gauge {
    used: AtomicUsize,
    limit: usize,
    unit: &'static str,
}

const REQUESTS: usize = 0;
const BYTES: usize = 1;
const SUBSCRIPTIONS: usize = 2;

/// A share of the load, given back when dropped.
pub(crate) struct Ticket {
    load: Arc<Load>,
    held: [usize; 3],
}

impl Load {
    pub(super) fn new(limits: &Limits) -> Self {
        let gauge = |limit, unit| Gauge {
            used: AtomicUsize::new(0),
            limit,
            unit,
        };
        Self {
            gauges: [
                gauge(limits.requests_in_flight, "requests in flight"),
                gauge(limits.bytes_in_flight, "bytes of requests in flight"),
                gauge(limits.subscriptions, "open subscriptions"),
            ],
            freed: Notify::new(),
            waiting: AtomicUsize::new(0),
        }
    }

    pub(crate) fn ticket(self: &Arc<Self>) -> Ticket {
        Ticket {
            load: self.clone(),
            held: [0; 3],
        }
    }

    pub(super) fn subscribe(self: &Arc<Self>) -> Result<Ticket, CallError> {
        let mut ticket = self.ticket();
        ticket.try_add(SUBSCRIPTIONS, 1).map(|()| ticket)
    }

    /// An idle server has room for any one request, so that a byte stream never waits for ever.
    pub(crate) fn has_room(&self, bytes: usize) -> bool {
        let [requests, all_bytes, _] = &self.gauges;
        let bytes_used = all_bytes.used.load(SeqCst);
        requests.used.load(SeqCst) < requests.limit
            && (bytes_used == 0 || bytes_used + bytes <= all_bytes.limit)
    }

    pub(crate) async fn room(&self, bytes: usize) {
        struct Waiting<'a>(&'a AtomicUsize);
        impl Drop for Waiting<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, SeqCst);
            }
        }
        self.waiting.fetch_add(1, SeqCst);
        let _waiting = Waiting(&self.waiting);
        loop {
            let freed = self.freed.notified();
            if self.has_room(bytes) {
                return;
            }
            freed.await;
        }
    }
}

impl Ticket {
    /// Counts work that has already begun, whatever the limits say.
    pub(crate) fn add(&mut self, requests: usize, bytes: usize) {
        for (gauge, amount) in [(REQUESTS, requests), (BYTES, bytes)] {
            self.load.gauges[gauge].used.fetch_add(amount, SeqCst);
            self.held[gauge] += amount;
        }
    }

    #[cfg(feature = "http")]
    pub(crate) fn try_add_request(&mut self) -> Result<(), CallError> {
        self.try_add(REQUESTS, 1)
    }

    #[cfg(feature = "http")]
    pub(crate) fn try_add_bytes(&mut self, bytes: usize) -> Result<(), CallError> {
        self.try_add(BYTES, bytes)
    }

    fn try_add(&mut self, gauge: usize, amount: usize) -> Result<(), CallError> {
        let Gauge { used, limit, unit } = &self.load.gauges[gauge];
        let fits = |used: usize| used.checked_add(amount).filter(|sum| sum <= limit);
        if used.fetch_update(SeqCst, SeqCst, fits).is_err() {
            let message = format!("The server is at its limit of {limit} {unit}; try again soon.");
            return Err(CallError::new(ErrorKind::Overloaded, message));
        }
        self.held[gauge] += amount;
        Ok(())
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        for (gauge, held) in self.load.gauges.iter().zip(self.held) {
            if held > 0 {
                gauge.used.fetch_sub(held, SeqCst);
            }
        }
        if self.load.waiting.load(SeqCst) > 0 {
            self.load.freed.notify_waiters();
        }
    }
}
