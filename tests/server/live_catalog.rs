//! Changing the catalog while it is served.

use std::{pin::pin, sync::Arc, thread};

use mcp_prompt::{Argument, ErrorKind, Prompt, Server, State, Update, Wording};
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::{at_once, names, problems, saying, text, with_only};

fn descriptor(server: &Server, name: &str) -> Value {
    server.prompt(name).unwrap().to_json().parse().unwrap()
}

fn described(description: &str) -> Prompt {
    Prompt::builder("p")
        .title("Title")
        .description(description)
        .argument(Argument::of::<u8>("n").with_range(1..=3))
        .render(|_| "")
}

#[tokio::test]
async fn steps_apply_in_order_and_every_clone_sees_them() {
    let server = with_only([saying("a", "old"), saying("b", "")])
        .build()
        .unwrap();
    let clone = server.clone();
    let update = Update::new()
        .remove("b")
        .add(saying("b", "again"))
        .replace(saying("a", "new"))
        .replace(saying("c", ""));
    server.update(update).unwrap();
    assert_eq!(names(&clone), ["a", "b", "c"]);
    assert_eq!(
        [text(&clone, "a").await, text(&clone, "b").await],
        ["new", "again"]
    );

    server
        .update(Update::new().clear().add(saying("z", "")))
        .unwrap();
    assert_eq!(names(&clone), ["z"]);
}

#[tokio::test]
async fn an_update_with_problems_reports_them_all_and_changes_nothing() {
    let server = with_only([saying("alpha", "old"), saying("beta", "")])
        .build()
        .unwrap();
    let mut changes = server.changes().unwrap();
    let update = Update::new()
        .replace(saying("alpha", "new"))
        .reword(
            "alpha",
            Wording::new()
                .title("New")
                .argument("absent", Wording::new()),
        )
        .add(saying("beta", ""))
        .add(
            Prompt::builder("needy")
                .needs::<State<u8>>()
                .aliases(["beta"])
                .render(|_| ""),
        )
        .remove("alpa");
    assert_eq!(problems(server.update(update)).len(), 5);
    assert_eq!(names(&server), ["alpha", "beta"]);
    assert_eq!(text(&server, "alpha").await, "old");
    assert_eq!(at_once(changes.next()).await, None);

    server
        .update(Update::new().replace(saying("alpha", "")))
        .unwrap();
    assert_eq!(descriptor(&server, "alpha"), json!({"name": "alpha"}));
}

#[test]
fn a_list_never_shows_half_an_update_and_no_update_is_lost() {
    let server = with_only([]).build().unwrap();
    let write = |writer: &str| {
        for round in 0..100 {
            let half = |side| saying(&format!("{side}-{writer}{round}"), "");
            server
                .update(Update::new().add(half("left")).add(half("right")))
                .unwrap();
        }
    };
    thread::scope(|scope| {
        let writers = ["a", "b"].map(|writer| scope.spawn(move || write(writer)));
        while !writers.iter().all(|writer| writer.is_finished()) {
            let listed = names(&server);
            assert_eq!(
                listed
                    .iter()
                    .filter(|name| name.starts_with("left"))
                    .count()
                    * 2,
                listed.len()
            );
        }
    });
    assert_eq!(names(&server).len(), 400);
}

#[tokio::test]
async fn a_get_in_flight_finishes_with_the_prompt_that_it_began_with() {
    let gate = Arc::new(Notify::new());
    let slow = Prompt::builder("slow").render_async(|call| {
        Box::pin(async move {
            call.context().state::<Notify>().unwrap().notified().await;
            "old"
        })
    });
    let server = with_only([slow])
        .shared_state(gate.clone())
        .build()
        .unwrap();
    let mut get = pin!(server.get("slow", []));
    assert!(at_once(&mut get).await.is_none());
    server.update(Update::new().remove("slow")).unwrap();
    gate.notify_one();
    assert_eq!(get.await.unwrap().text(), "old");
    assert_eq!(
        server.get("slow", []).await.unwrap_err().kind(),
        ErrorKind::UnknownPrompt
    );
}

#[test]
fn wording_overrides_only_what_it_sets_and_outlives_a_replacement() {
    let ours = Wording::new().argument("n", Wording::new().description("Ours."));
    let server = with_only([described("First")])
        .reword("p", ours)
        .build()
        .unwrap();
    let argument =
        json!({"name": "n", "description": "Ours. A whole number from 1 to 3.", "required": true});
    let expected = |title, description| json!({"name": "p", "title": title, "description": description, "arguments": [argument]});
    assert_eq!(descriptor(&server, "p"), expected("Title", "First"));

    server
        .update(Update::new().reword("p", Wording::new().title("Titre")))
        .unwrap();
    server
        .update(Update::new().clear().add(described("Second")))
        .unwrap();
    assert_eq!(descriptor(&server, "p"), expected("Titre", "Second"));
}

#[test]
fn empty_wording_leaves_a_field_out() {
    let server =
        with_only([described("First")]).reword("p", Wording::new().title("").description(""));
    let prompt = server.build().unwrap().prompt("p").unwrap();
    assert_eq!((prompt.title(), prompt.description()), (None, None));
}

#[tokio::test]
async fn changes_coalesce_and_a_stalled_listener_holds_up_nobody() {
    let server = with_only([]).build().unwrap();
    let (mut stalled, mut keen) = (server.changes().unwrap(), server.changes().unwrap());
    for round in 0..50 {
        server
            .update(Update::new().add(saying(&round.to_string(), "")))
            .unwrap();
        assert!(at_once(keen.next()).await.unwrap().unwrap().prompts);
    }
    assert!(at_once(stalled.next()).await.unwrap().unwrap().prompts);
    assert_eq!(at_once(stalled.next()).await, None);

    for update in [
        Update::new(),
        Update::new().add(saying("brief", "")),
        Update::new().remove("brief"),
    ] {
        server.update(update).unwrap();
    }
    assert_eq!(at_once(stalled.next()).await, None);
}

#[tokio::test]
async fn a_change_says_whether_it_touched_the_tools() {
    let server = with_only([]).tools("tool").build().unwrap();
    let mut changes = server.changes().unwrap();
    for (tag, is_tool) in [("other", false), ("tool", true)] {
        server
            .update(Update::new().add(Prompt::builder(tag).tags([tag]).render(|_| "")))
            .unwrap();
        let change = changes.next().await.unwrap();
        assert_eq!((change.prompts, change.tools), (true, is_tool));
    }
}

#[tokio::test]
async fn subscriptions_are_limited_and_end_at_shutdown() {
    let server = with_only([])
        .limits(|limits| limits.subscriptions = 1)
        .build()
        .unwrap();
    let first = server.changes().unwrap();
    assert_eq!(
        server.changes().err().unwrap().kind(),
        ErrorKind::Overloaded
    );
    drop(first);

    let mut second = server.changes().unwrap();
    server.shutdown();
    assert_eq!(at_once(second.next()).await, Some(None));
}
