//! Telling clients that the list of prompts has changed.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use mcp_prompt::{CallError, Server, adapter::Checkpoint, server::Changes};
use rmcp::{
    ErrorData, Peer, RoleServer, ServerHandler, model::SubscriptionFilter,
    service::SubscriptionContext,
};
use tokio::task::{self, JoinHandle};

use crate::{WithPrompts, convert};

impl<H: ServerHandler> WithPrompts<H> {
    /// Ends when the inner handler's part does, at cancellation, or at [`Server::shutdown`].
    pub(crate) async fn listen_to_both(
        &self,
        context: SubscriptionContext,
    ) -> Result<(), ErrorData> {
        let prompts = self.prompts_for(context.request_context());
        let since = self.promises.take().unwrap_or_else(|| prompts.checkpoint());
        let changes = prompts.changes_since(since).map_err(convert::error)?;
        let sink = context.sink().clone();
        let theirs = async {
            let accepted = self.inner.accepted_subscription_filter(context.requested());
            let accepted = accepted
                .unwrap_or_default()
                .intersection(context.accepted());
            // With nothing of its own to send, it might end the subscription at once.
            if accepted == SubscriptionFilter::new() {
                context.cancelled().await;
                return Ok(());
            }
            self.inner.listen(context).await
        };
        tokio::select! {
            biased;
            // The sink itself drops the notice if the client did not ask for it.
            () = on_each_change(changes, || sink.notify_prompt_list_changed(), || sink.notify_resource_list_changed()) => Ok(()),
            ended = theirs => ended,
        }
    }
}

async fn on_each_change<P: Future, S: Future>(
    mut changes: Changes,
    of_prompts: impl Fn() -> P,
    of_skills: impl Fn() -> S,
) {
    while let Some(change) = changes.next().await {
        if change.prompts {
            of_prompts().await;
        }
        if change.skills {
            of_skills().await;
        }
    }
}

/// The catalog as it was before each subscription that is being acknowledged.
///
/// rmcp asks for the filter, sends the acknowledgement, and only then calls `listen`. The first
/// call has no context, so the request's task is all that links the two.
#[derive(Debug, Default)]
pub(crate) struct Promises(Mutex<HashMap<Option<task::Id>, Checkpoint>>);

impl Promises {
    pub(crate) fn make(&self, prompts: &Server) {
        let mut all = lock(&self.0);
        // One is left behind whenever an acknowledgement cannot be sent.
        if all.len() > prompts.limits().subscriptions {
            all.clear();
        }
        all.entry(task::try_id())
            .or_insert_with(|| prompts.checkpoint());
    }

    fn take(&self) -> Option<Checkpoint> {
        lock(&self.0).remove(&task::try_id())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A task for each client that opened with `initialize`, which gets notices without asking.
/// There may be several, since connections can share a handler through an `Arc`.
#[derive(Debug, Default)]
pub(crate) struct Notifiers(Mutex<Vec<Notifier>>);

#[derive(Debug)]
struct Notifier {
    peer: Peer<RoleServer>,
    task: JoinHandle<()>,
}

impl Notifiers {
    pub(crate) fn start(&self, prompts: &Server, peer: Peer<RoleServer>) -> Result<(), CallError> {
        // Peers have no identity, but those of one connection share their client's details.
        let is_same = |other: &Peer<RoleServer>| {
            let details = peer.peer_info().zip(other.peer_info());
            details.is_some_and(|(own, others)| Arc::ptr_eq(&own, &others))
        };
        let mut all = lock(&self.0);
        all.retain(|other| !other.peer.is_transport_closed() && !is_same(&other.peer));
        let (changes, client) = (prompts.changes()?, peer.clone());
        let task = tokio::spawn(async move {
            on_each_change(
                changes,
                || client.notify_prompt_list_changed(),
                || client.notify_resource_list_changed(),
            )
            .await;
        });
        all.push(Notifier { peer, task });
        Ok(())
    }
}

impl Drop for Notifier {
    fn drop(&mut self) {
        self.task.abort();
    }
}
