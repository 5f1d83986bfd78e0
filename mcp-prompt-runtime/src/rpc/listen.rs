//! `subscriptions/listen`, and the notices that the handshake revisions get without asking.

use std::sync::Arc;

use super::{
    Exchange, Later, Outbox, Reply, RpcError, Session,
    methods::required,
    reply::{Replier, Status},
};
use crate::{
    json::WriteJson,
    server::Changes,
    wire::{
        message::Params,
        notifications::{self, Lists},
    },
};

impl Exchange<'_> {
    pub(super) fn listen(
        &mut self,
        params: &Params<'_>,
        replier: &Replier<'_>,
    ) -> Result<Reply, RpcError> {
        let mut wanted = required(params.notifications, "notifications")?;
        wanted.tools &= self.server.has_tools();
        wanted.resources &= self.server.offers_skills();
        let outbox = self
            .transport
            .outbox()
            .ok_or_else(RpcError::cannot_stream)?;
        let changes = self.server.changes()?;
        let (id, session) = (replier.envelope.id.to_owned(), self.transport.session());
        let subscription = async move {
            let _ = outbox.send(notifications::acknowledged(&id, wanted)).await;
            forward(changes, wanted, Some(&id), &outbox, session).await;
        };
        let is_byte_stream = self.transport.headers().is_none();
        let later = replier.later(subscription, move |replier, out, ()| {
            replier.envelope.subscription_ended(out);
            // It has no response stream to close, so the protocol asks for this as well.
            if is_byte_stream {
                let id = replier.envelope.id;
                out.raw("\n")
                    .extend_from_slice(&notifications::cancelled(id, Some(id)));
            }
            Status::Ok
        });
        Ok(Reply::Later(Later {
            requests: 0,
            ..later
        }))
    }
}

/// Tells a client that opened with `initialize` of each change, until its session or the server ends.
pub(crate) async fn notify_of_changes(changes: Changes, outbox: Outbox, session: Arc<Session>) {
    forward(changes, Lists::ALL, None, &outbox, Some(session)).await;
}

/// The same over HTTP, as work that has no reply. It ends the session's earlier stream, since a
/// notice may go out on only one.
#[cfg(feature = "http")]
pub(crate) fn change_stream(changes: Changes, outbox: Outbox, session: Arc<Session>) -> Later {
    // It is not JSON, so no request has this id.
    const ID: &str = "GET";
    let future = Box::pin(async move {
        forward(changes, Lists::ALL, None, &outbox, None).await;
        None
    });
    let later = Later {
        future,
        requests: 0,
        is_rendered: false,
    };
    session.cancel(ID);
    session.cancellable(ID, later)
}

/// While a notice waits to be sent, later changes merge into one.
async fn forward(
    mut changes: Changes,
    wanted: Lists,
    subscription: Option<&str>,
    outbox: &Outbox,
    session: Option<Arc<Session>>,
) {
    let forwarding = async {
        while let Some(change) = changes.next().await {
            let changed = Lists {
                prompts: change.prompts && wanted.prompts,
                tools: change.tools && wanted.tools,
                resources: change.skills && wanted.resources,
            };
            for notice in notifications::list_changed(changed, subscription) {
                let _ = outbox.send(notice).await;
            }
        }
    };
    match session {
        Some(session) => tokio::select! {
            biased;
            () = forwarding => {}
            () = session.ended() => {}
        },
        None => forwarding.await,
    }
}
