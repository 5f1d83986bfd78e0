//! The sessions that have a request or a stream open on this replica.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, RandomState},
    mem,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use crate::{model::context::Caller, rpc::Session};

/// At least this many deleted sessions are remembered, and at most twice as many.
const DELETED_KEPT: usize = 4096;

/// A session id together with its principal, so that another principal who has learnt the id
/// cannot reach what is open under it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SessionKey(u64);

#[derive(Default)]
pub(super) struct Sessions {
    /// Its secret keeps callers from choosing an id with another's key.
    hasher: RandomState,
    table: Mutex<Table>,
}

#[derive(Default)]
struct Table {
    /// Requests and streams keep their session alive. Dead entries are swept out now and then.
    open: HashMap<SessionKey, Weak<Session>>,
    deleted: HashSet<SessionKey>,
    deleted_earlier: HashSet<SessionKey>,
}

impl Sessions {
    /// `None` if this caller has deleted the session.
    pub(super) fn key(&self, id: &[u8], caller: &Caller) -> Option<SessionKey> {
        let principal = caller.principal().map(|who| (who.tenant(), who.subject()));
        let (key, table) = (
            SessionKey(self.hasher.hash_one((id, principal))),
            self.table(),
        );
        (!table.deleted.contains(&key) && !table.deleted_earlier.contains(&key)).then_some(key)
    }

    /// What is open under this key. It lasts as long as somebody holds it.
    pub(super) fn open(&self, key: SessionKey) -> Arc<Session> {
        let open = &mut self.table().open;
        if let Some(session) = open.get(&key).and_then(Weak::upgrade) {
            return session;
        }
        // Just before the table would grow, so that sweeping takes constant time on average.
        if open.len() == open.capacity() {
            open.retain(|_, session| session.strong_count() > 0);
            open.reserve(open.len());
        }
        let session = Arc::default();
        open.insert(key, Arc::downgrade(&session));
        session
    }

    /// Cancels all that is open under this key, and refuses it from now on.
    pub(super) fn delete(&self, key: SessionKey) {
        let mut table = self.table();
        if table.deleted.len() >= DELETED_KEPT {
            table.deleted_earlier = mem::take(&mut table.deleted);
        }
        table.deleted.insert(key);
        if let Some(session) = table.open.remove(&key).as_ref().and_then(Weak::upgrade) {
            session.cancel_all();
        }
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
