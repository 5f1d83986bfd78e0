//! Counting what a server holds at once, in all and for each caller.
//!
//! A caller may use most of a limit, since it may be a proxy that speaks for everyone. The last part
//! is a reserve that only callers who hold little can draw on, so that they are still served.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
};

use tokio::sync::Notify;

use super::{CallError, ErrorKind, Server, rate::CallerKey};
use crate::{limits::Limits, model::context::Peer};

/// The reserve is one part in this many of its limit.
pub(crate) const RESERVE_PART: usize = 8;
/// A caller draws on the reserve while it holds at most one part in this many of what is left.
const SHARE_PART: usize = 4;
/// A message is small if it is at most one part in this many of the limit on bytes.
const SMALL_PART: usize = 4096;

/// What is counted.
#[derive(Clone, Copy)]
pub(crate) enum Resource {
    Requests,
    Bytes,
    Subscriptions,
    Connections,
    /// The requests that wait for a user's answer, and their bytes. They are among `Requests` and
    /// `Bytes` too, whose limits rise by as much, so that the answers can still be read.
    Questions,
    QuestionBytes,
}

impl Resource {
    const COUNT: usize = 6;

    fn unit(self) -> &'static str {
        match self {
            Self::Requests => "requests in flight",
            Self::Bytes => "bytes of requests and replies in flight",
            Self::Subscriptions => "open subscriptions",
            Self::Connections => "connections",
            Self::Questions => "requests that wait for an answer",
            Self::QuestionBytes => "bytes of requests that wait for an answer",
        }
    }
}

/// An amount of each [`Resource`].
type Amounts = [usize; Resource::COUNT];

pub(crate) struct Load {
    limits: [AtomicUsize; Resource::COUNT],
    used: [AtomicUsize; Resource::COUNT],
    /// Only callers who hold something are listed.
    by_caller: Mutex<HashMap<CallerKey, Amounts>>,
    freed: Notify,
    /// How many tasks wait in [`Load::until`].
    waiting: AtomicUsize,
}

/// A part of the load, given back when dropped.
pub(crate) struct Ticket {
    load: Arc<Load>,
    /// Whose share it counts against. With `None`, it may use a whole limit.
    caller: Option<CallerKey>,
    held: Amounts,
}

impl Server {
    /// An empty ticket. It counts against the caller's share if that is a remote caller who can be
    /// told from others.
    pub(crate) fn ticket(&self) -> Ticket {
        let is_one_of_many = match self.caller.peer {
            Peer::InProcess | Peer::Stream(_) => false,
            Peer::Address(_) => true,
            Peer::Unknown => {
                self.caller.principal().is_some() || self.shared.settings.rate_key.is_some()
            }
        };
        let caller = is_one_of_many.then(|| self.caller_key()).flatten();
        self.load().ticket_for(caller)
    }

    /// Counts a request of this size as waiting for a user, for as long as the ticket is held.
    pub(crate) fn wait_on_user(&self, bytes: usize) -> Result<Ticket, CallError> {
        let mut ticket = self.ticket();
        ticket.try_add(Resource::Questions, 1)?;
        ticket.try_add(Resource::QuestionBytes, bytes)?;
        self.load().freed.notify_waiters();
        Ok(ticket)
    }
}

impl Load {
    pub(super) fn new(limits: &Limits) -> Self {
        let limits = [
            limits.requests_in_flight,
            limits.bytes_in_flight,
            limits.subscriptions,
            limits.connections,
            limits.open_questions,
            limits.bytes_in_flight,
        ];
        Self {
            limits: limits.map(AtomicUsize::new),
            used: Default::default(),
            by_caller: Mutex::default(),
            freed: Notify::new(),
            waiting: AtomicUsize::new(0),
        }
    }

    pub(crate) fn ticket_for(self: &Arc<Self>, caller: Option<CallerKey>) -> Ticket {
        Ticket {
            load: self.clone(),
            caller,
            held: Amounts::default(),
        }
    }

    pub(crate) fn limit(&self, resource: Resource) -> usize {
        let waiting = match resource {
            Resource::Requests => self.used(Resource::Questions),
            Resource::Bytes => self.used(Resource::QuestionBytes),
            _ => 0,
        };
        self.limits[resource as usize]
            .load(SeqCst)
            .saturating_add(waiting)
    }

    pub(crate) fn lower_limit(&self, resource: Resource, most: usize) {
        self.limits[resource as usize].fetch_min(most, SeqCst);
    }

    fn used(&self, resource: Resource) -> usize {
        self.used[resource as usize].load(SeqCst)
    }

    /// Whether one more request of this size fits the limits.
    pub(crate) fn has_room(&self, bytes: usize) -> bool {
        self.used(Resource::Requests) < self.limit(Resource::Requests)
            && self.used(Resource::Bytes) + bytes <= self.limit(Resource::Bytes)
    }

    /// Waits until `is_met`, which is checked again whenever room is made.
    pub(crate) async fn until(&self, is_met: impl Fn() -> bool) {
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
            if is_met() {
                return;
            }
            freed.await;
        }
    }

    fn by_caller(&self) -> MutexGuard<'_, HashMap<CallerKey, Amounts>> {
        self.by_caller
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ticket {
    /// Counts work that has already begun, whatever the limits say.
    pub(crate) fn add(&mut self, requests: usize, bytes: usize) {
        self.force(Resource::Requests, requests);
        self.force(Resource::Bytes, bytes);
    }

    /// Counts `amount` more, whatever the limit says.
    pub(crate) fn force(&mut self, resource: Resource, amount: usize) {
        self.load.used[resource as usize].fetch_add(amount, SeqCst);
        self.record(resource, amount);
    }

    /// Counts `amount` more, if the limit and the caller's share of it allow.
    pub(crate) fn try_add(&mut self, resource: Resource, amount: usize) -> Result<(), CallError> {
        let limit = self.load.limit(resource);
        let admit = |used: usize| {
            let total = used.checked_add(amount)?;
            let left = limit.checked_sub(total)?;
            (left >= limit / RESERVE_PART || self.may_use_reserve(resource, left)).then_some(total)
        };
        let used = &self.load.used[resource as usize];
        if used.fetch_update(SeqCst, SeqCst, admit).is_err() {
            let unit = resource.unit();
            let message = match used.load(SeqCst).saturating_add(amount) > limit {
                true => format!("The server is at its limit of {limit} {unit}; try again soon."),
                false => {
                    format!("You have your share of the limit of {limit} {unit}; try again soon.")
                }
            };
            return Err(CallError::new(ErrorKind::Overloaded, message));
        }
        self.record(resource, amount);
        Ok(())
    }

    /// Whether the caller holds little enough to draw on the reserve. Each gets only a part of what
    /// is `left`, so it takes many callers to use it up.
    #[cold]
    fn may_use_reserve(&self, resource: Resource, left: usize) -> bool {
        let Some(caller) = self.caller else {
            return true;
        };
        let held = self
            .load
            .by_caller()
            .get(&caller)
            .copied()
            .unwrap_or_default();
        let by_other_tickets = held[resource as usize] - self.held[resource as usize];
        by_other_tickets <= left / SHARE_PART
    }

    fn record(&mut self, resource: Resource, amount: usize) {
        self.held[resource as usize] += amount;
        if let Some(caller) = self.caller.filter(|_| amount > 0) {
            self.load.by_caller().entry(caller).or_default()[resource as usize] += amount;
        }
    }

    /// Counts one message that has grown to this many bytes.
    ///
    /// A small one is not counted, so it is served while large ones fill the limit. One that is
    /// larger than the limit counts as all of it, so an idle server has room for it.
    pub(crate) fn try_hold_bytes(&mut self, bytes: usize) -> Result<(), CallError> {
        let limit = self.load.limit(Resource::Bytes);
        if bytes <= limit / SMALL_PART {
            return Ok(());
        }
        let more = bytes
            .min(limit)
            .saturating_sub(self.held[Resource::Bytes as usize]);
        self.try_add(Resource::Bytes, more)
    }

    /// Gives back all that it holds of one resource.
    pub(crate) fn release(&mut self, resource: Resource) {
        let mut amounts = Amounts::default();
        amounts[resource as usize] = std::mem::take(&mut self.held[resource as usize]);
        self.give_back(amounts);
    }

    fn give_back(&self, amounts: Amounts) {
        if amounts == Amounts::default() {
            return;
        }
        if let Some(caller) = self.caller
            && let Entry::Occupied(mut held) = self.load.by_caller().entry(caller)
        {
            for (held, amount) in held.get_mut().iter_mut().zip(amounts) {
                *held -= amount;
            }
            if *held.get() == Amounts::default() {
                held.remove();
            }
        }
        for (used, amount) in self.load.used.iter().zip(amounts) {
            if amount > 0 {
                used.fetch_sub(amount, SeqCst);
            }
        }
        if self.load.waiting.load(SeqCst) > 0 {
            self.load.freed.notify_waiters();
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.give_back(self.held);
    }
}
