//! Notices that the list of prompts has changed.

use std::sync::Arc;

use mcp_prompt::{Server, Update};
use mcp_prompt_rmcp::ServerHandlerExt;
use rmcp::{
    model::SubscriptionFilter,
    service::{Subscription, SubscriptionEnd},
};
use serde_json::json;

use crate::{
    client::*,
    inner::{Everything, Tools},
    plain, soon,
};

/// Has room for `subscriptions` listeners.
pub fn prompts(subscriptions: usize) -> Server {
    let builder = Server::builder("prompts", "1").without_registered();
    builder
        .limits(|limits| limits.subscriptions = subscriptions)
        .build()
        .unwrap()
}

pub async fn next_method(subscription: &mut Subscription) -> String {
    let notice = soon(subscription.next()).await.unwrap().unwrap();
    json!(notice)["method"].as_str().unwrap().to_owned()
}

pub async fn until(holds: impl Fn() -> bool) {
    soon(async {
        while !holds() {
            tokio::task::yield_now().await;
        }
    })
    .await;
}

#[tokio::test]
async fn a_subscription_hears_of_changes_and_ends_gracefully_at_shutdown() {
    let prompts = prompts(1);
    let client = Host::new(STATELESS)
        .connect(Tools.with_prompts(&prompts))
        .await;
    let asked = SubscriptionFilter::builder()
        .prompts_list_changed()
        .tools_list_changed()
        .build();
    let mut subscription = soon(client.listen(asked)).await.unwrap();
    assert_eq!(
        json!(subscription.acknowledged()),
        json!({"promptsListChanged": true})
    );
    until(|| prompts.changes().is_err()).await;

    prompts.update(Update::new().add(plain("new"))).unwrap();
    assert_eq!(
        next_method(&mut subscription).await,
        "notifications/prompts/list_changed"
    );
    assert_eq!(names(&client).await, ["new"]);

    prompts.shutdown();
    assert!(soon(subscription.next()).await.unwrap().is_none());
    assert!(matches!(
        subscription.end(),
        Some(SubscriptionEnd::Graceful(_))
    ));
}

#[tokio::test]
async fn one_subscription_carries_both_handlers_notices() {
    let prompts = prompts(1);
    let client = Host::new(STATELESS)
        .connect(Everything.with_prompts(&prompts))
        .await;
    let asked = SubscriptionFilter::builder()
        .prompts_list_changed()
        .resources_list_changed()
        .build();
    let mut subscription = soon(client.listen(asked.clone())).await.unwrap();
    assert_eq!(*subscription.acknowledged(), asked);

    assert_eq!(
        next_method(&mut subscription).await,
        "notifications/resources/list_changed"
    );
    prompts.update(Update::new().add(plain("new"))).unwrap();
    assert_eq!(
        next_method(&mut subscription).await,
        "notifications/prompts/list_changed"
    );

    subscription.cancel().await.unwrap();
    until(|| prompts.changes().is_ok()).await;
}

#[tokio::test]
async fn an_inner_handler_with_nothing_to_send_does_not_end_the_subscription() {
    let prompts = prompts(1);
    let client = Host::new(STATELESS)
        .connect(Everything.with_prompts(&prompts))
        .await;
    let asked = SubscriptionFilter::builder().prompts_list_changed().build();
    let mut subscription = soon(client.listen(asked)).await.unwrap();
    until(|| prompts.changes().is_err()).await;
    prompts.update(Update::new().add(plain("new"))).unwrap();
    assert_eq!(
        next_method(&mut subscription).await,
        "notifications/prompts/list_changed"
    );
}

/// Changes the catalog after rmcp has begun to accept a subscription, and before it calls `listen`.
struct Hasty(Server);

impl rmcp::ServerHandler for Hasty {
    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        // Only the first call can add it.
        let _ = self.0.update(Update::new().add(plain("new")));
        None
    }
}

#[tokio::test]
async fn a_change_while_a_subscription_is_acknowledged_is_not_lost() {
    let prompts = prompts(1);
    let handler = Hasty(prompts.clone()).with_prompts(&prompts);
    let client = Host::new(STATELESS).connect(handler).await;
    let asked = SubscriptionFilter::builder().prompts_list_changed().build();
    let mut subscription = soon(client.listen(asked)).await.unwrap();
    assert_eq!(
        next_method(&mut subscription).await,
        "notifications/prompts/list_changed"
    );
}

#[tokio::test]
async fn clients_that_shook_hands_are_told_without_asking() {
    let prompts = prompts(2);
    let handler = Arc::new(Tools.with_prompts(&prompts));
    let first = Host::new(HANDSHAKE).connect(handler.clone()).await;
    let second = Host::new(HANDSHAKE).connect(handler.clone()).await;

    prompts.update(Update::new().add(plain("new"))).unwrap();
    soon(first.service().list_changed.notified()).await;
    soon(second.service().list_changed.notified()).await;

    // Past the limit a client is still served, and is not promised notices.
    let third = Host::new(HANDSHAKE).connect(handler).await;
    assert_eq!(capabilities(&third)["prompts"], json!({}));

    drop((first, second, third));
    until(|| prompts.changes().is_ok()).await;
}
