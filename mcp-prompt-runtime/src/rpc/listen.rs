//! `subscriptions/listen`, and the notices that the handshake revisions get without asking.

use jiter::Jiter;

use super::{
    Exchange, Later, Outbox, Reply, RpcError, Via,
    parse::Params,
    reply::{Replier, notification},
    results::required,
    session::Ending,
};
use crate::{
    json::WriteJson,
    server::{CallError, Change, Changes},
};

const SUBSCRIPTION_ID: &str = r#","io.modelcontextprotocol/subscriptionId":"#;

impl Exchange<'_> {
    pub(super) fn listen(
        &mut self,
        params: &Params<'_>,
        replier: &Replier<'_>,
    ) -> Result<Reply, RpcError> {
        let malformed = |_| CallError::invalid("`notifications` must be an object of booleans.");
        let mut wanted =
            read_filter(required(&params.notifications, "notifications")?).map_err(malformed)?;
        wanted.tools &= self.server.has_tools();
        let outbox = (self.outbox)().ok_or_else(RpcError::cannot_stream)?;
        let changes = self.server.changes()?;
        let ending = match &self.via {
            Via::Stream(session) => Some(session.ending(self.server)),
            Via::Http(_) => None,
        };
        let is_stream = ending.is_some();
        let id = replier.id.to_owned();
        let subscription = async move {
            let acknowledgement = notification("subscriptions/acknowledged", |out| {
                write_tag(out, Some(&id));
                out.raw(r#","notifications":"#).object(|out| {
                    for list in lists(wanted) {
                        out.raw(",\"").raw(list).raw(r#"ListChanged":true"#);
                    }
                });
            });
            let _ = outbox.send(acknowledgement).await;
            forward(changes, wanted, Some(&id), &outbox, ending).await;
        };
        let later = replier.later(subscription, move |replier, out, ()| {
            let tag = |out: &mut Vec<u8>| {
                out.raw(SUBSCRIPTION_ID).raw(replier.id);
            };
            let status = replier.result_with(out, "complete", |_| {}, tag);
            // A byte stream has no response stream to close, so the protocol asks for this as well.
            if is_stream {
                let closing = notification("cancelled", |out| {
                    write_tag(out, Some(replier.id));
                    out.raw(r#","requestId":"#).raw(replier.id);
                });
                out.raw("\n").extend_from_slice(&closing);
            }
            status
        });
        Ok(Reply::Later(Later {
            requests: 0,
            is_rendered: false,
            ..later
        }))
    }
}

/// Sends changes until the server or the stream ends. While a send waits, later changes merge.
pub(super) async fn forward(
    mut changes: Changes,
    wanted: Change,
    subscription: Option<&str>,
    outbox: &Outbox,
    ending: Option<Ending>,
) {
    let forwarding = async {
        while let Some(change) = changes.next().await {
            for list in lists(change).filter(|list| lists(wanted).any(|asked| asked == *list)) {
                let method = format!("{list}/list_changed");
                let _ = outbox
                    .send(notification(&method, |out| write_tag(out, subscription)))
                    .await;
            }
        }
    };
    match ending {
        Some(ending) => tokio::select! {
            biased;
            () = forwarding => {}
            () = ending.wait() => {}
        },
        None => forwarding.await,
    }
}

fn lists(change: Change) -> impl Iterator<Item = &'static str> {
    [
        change.prompts.then_some("prompts"),
        change.tools.then_some("tools"),
    ]
    .into_iter()
    .flatten()
}

fn write_tag(out: &mut Vec<u8>, subscription: Option<&str>) {
    if let Some(id) = subscription {
        out.raw(r#","_meta":"#).object(|out| {
            out.raw(SUBSCRIPTION_ID).raw(id);
        });
    }
}

fn read_filter(text: &str) -> Result<Change, jiter::JiterError> {
    let mut wanted = Change {
        prompts: false,
        tools: false,
    };
    let mut json = Jiter::new(text.as_bytes());
    let mut key = json.next_object()?;
    while let Some(name) = key {
        match name {
            "promptsListChanged" => wanted.prompts = json.next_bool()?,
            "toolsListChanged" => wanted.tools = json.next_bool()?,
            _ => json.next_skip()?,
        }
        key = json.next_key()?;
    }
    Ok(wanted)
}
