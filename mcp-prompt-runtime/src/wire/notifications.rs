//! The notifications that a server sends. Ids and tokens are given as JSON.

use super::envelope::{Envelope, notification};
use crate::{buffer::Buffer, json::WriteJson, model::context::Progress};

const SUBSCRIPTION_ID: &str = r#","io.modelcontextprotocol/subscriptionId":"#;

/// A choice among the lists that can change.
#[derive(Clone, Copy)]
pub(crate) struct Lists {
    pub(crate) prompts: bool,
    pub(crate) tools: bool,
    pub(crate) resources: bool,
}

impl Lists {
    pub(crate) const ALL: Self = Self {
        prompts: true,
        tools: true,
        resources: true,
    };

    fn names(self) -> impl Iterator<Item = &'static str> {
        let all = [
            (self.prompts, "prompts"),
            (self.tools, "tools"),
            (self.resources, "resources"),
        ];
        all.into_iter()
            .filter_map(|(is_chosen, name)| is_chosen.then_some(name))
    }
}

pub(crate) fn progress(token: &str, progress: &Progress) -> Buffer {
    notification("progress", |out| {
        out.raw(r#","progressToken":"#).raw(token);
        out.raw(r#","progress":"#).value(&progress.done);
        if let Some(total) = progress.total {
            out.raw(r#","total":"#).value(&total);
        }
        out.optional(r#","message":"#, progress.message.as_deref());
    })
}

/// Ends a request: a question of ours, or the client's subscription.
pub(crate) fn cancelled(request_id: &str, subscription: Option<&str>) -> Buffer {
    notification("cancelled", |out| {
        write_subscription(out, subscription);
        out.raw(r#","requestId":"#).raw(request_id);
    })
}

/// The first message of a subscription, which names what it will send.
pub(crate) fn acknowledged(subscription: &str, lists: Lists) -> Buffer {
    notification("subscriptions/acknowledged", |out| {
        write_subscription(out, Some(subscription));
        out.raw(r#","notifications":"#).object(|out| {
            for list in lists.names() {
                out.raw(",\"").raw(list).raw(r#"ListChanged":true"#);
            }
        });
    })
}

/// One notice for each of these lists.
pub(crate) fn list_changed(
    lists: Lists,
    subscription: Option<&str>,
) -> impl Iterator<Item = Buffer> {
    lists.names().map(move |list| {
        notification(&format!("{list}/list_changed"), |out| {
            write_subscription(out, subscription)
        })
    })
}

impl Envelope<'_> {
    /// The result with which the server ends a subscription.
    pub(crate) fn subscription_ended(self, out: &mut Vec<u8>) {
        let meta = |out: &mut Vec<u8>| _ = out.raw(SUBSCRIPTION_ID).raw(self.id);
        self.result_with(out, "complete", |_| {}, meta);
    }
}

fn write_subscription(out: &mut Vec<u8>, subscription: Option<&str>) {
    if let Some(id) = subscription {
        out.raw(r#","_meta":"#)
            .object(|out| _ = out.raw(SUBSCRIPTION_ID).raw(id));
    }
}
