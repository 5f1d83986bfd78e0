use std::time::Instant;

use mcp_prompt_wire::{messages::*, service::*, socket::Connection, until};
use serde_json::json;

use crate::{in_two_sizes, on_http};

in_two_sizes!(
    idle_ones_are_cheap_and_all_hear_of_a_change(500),
    full(5000)
);
async fn idle_ones_are_cheap_and_all_hear_of_a_change(count: usize) {
    let (mut process, address) = on_http(&[]).await;
    let mut control = Connection::to(address).await;
    // The first request of a kind pages in its code.
    let _first = Connection::listening(address, 0).await;
    control.assert_serves().await;
    let (idle, descriptors) = (process.resident_kib(), process.descriptors());

    let mut listeners = Vec::new();
    for id in 0..count {
        listeners.push(Connection::listening(address, id).await);
    }
    let each = (process.resident_kib() - idle) as f64 / count as f64;
    let mut times = Vec::new();
    for _ in 0..5 {
        let began = Instant::now();
        control.ask(get(1, "swap", json!({"name": "new"}))).await;
        for (id, listener) in listeners.iter_mut().enumerate() {
            let notice = listener.event().await.unwrap();
            assert_eq!(notice["method"], "notifications/prompts/list_changed");
            assert_eq!(notice["params"]["_meta"][SUBSCRIPTION], id);
        }
        times.push(began.elapsed());
    }
    let later = (process.resident_kib() - idle) as f64 / count as f64;
    println!(
        "{count} subscriptions: {each:.1} KiB each, then {later:.1}; a change reached all in {times:.1?}"
    );
    assert!(each.max(later) < 32.0);

    listeners.truncate(count / 2);
    until(async || process.descriptors() == descriptors + count / 2).await;
    control.ask(get(2, "stop", json!({}))).await;
    for (id, listener) in listeners.iter_mut().enumerate() {
        assert_eq!(listener.event().await.unwrap()["id"], id);
    }
    process.assert_exits_cleanly().await;
}

in_two_sizes!(
    get_streams_are_cheap_and_idle_sessions_are_free(500),
    full(8000)
);
async fn get_streams_are_cheap_and_idle_sessions_are_free(count: usize) {
    let (process, address) = on_http(&[]).await;
    let mut control = Connection::to(address).await;
    let mut new_session = async || {
        let hello = post(&initialize(HANDSHAKES[0], json!({"roots": {}})));
        let id = control
            .call(hello)
            .await
            .header("mcp-session-id")
            .to_owned();
        let request = post(&bare_get(1, "big_later", json!({"bytes": 1})));
        assert_eq!(
            text(
                &control
                    .call(request.with("mcp-session-id", &id))
                    .await
                    .json()
            ),
            "x"
        );
        id
    };
    let listen = async |id: String| {
        let mut stream = Connection::to(address).await;
        stream
            .send(&post_text("").to("GET", "/mcp").with("mcp-session-id", &id))
            .await;
        assert_eq!(stream.head().await.status(), 200);
        stream
    };
    // The first request of a kind pages in its code.
    let mut streams = vec![listen(new_session().await).await];
    let idle = process.resident_kib();
    for _ in 0..count * 10 {
        new_session().await;
    }
    let with_sessions = process.resident_kib();
    assert!(
        with_sessions < idle + 1024,
        "{idle} KiB, then {with_sessions}"
    );

    for _ in 0..count {
        streams.push(listen(new_session().await).await);
    }
    control.ask(get(1, "swap", json!({"name": "new"}))).await;
    for stream in &mut streams {
        assert_eq!(
            stream.event().await.unwrap()["method"],
            "notifications/prompts/list_changed"
        );
    }
    let each = (process.resident_kib() - with_sessions) as f64 / count as f64;
    println!("{count} GET streams: {each:.1} KiB each");
    assert!(each < 32.0);
}
