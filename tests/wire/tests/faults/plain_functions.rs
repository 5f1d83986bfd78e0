//! Plain functions that are slow, stuck or fail, and a log that nobody reads.

use std::{
    process::Stdio,
    sync::{Arc, RwLock},
    thread,
    time::Duration,
};

use mcp_prompt::{Argument, Caller, ErrorKind, Prompt, Server};
use mcp_prompt_wire::{
    builder, messages::*, process::Process, service::*, socket::Connection, soon, stream::Client,
    until,
};
use serde_json::json;
use tokio::{io::AsyncReadExt, runtime::Handle, task::JoinSet, time::timeout};

use crate::fixture;

/// More runs than a function needs to prove itself quick.
const WARM_UP: usize = 200;

/// Code that calls [`Gate::pass`] blocks while the test holds the write lock.
#[derive(Clone, Default)]
struct Gate(Arc<RwLock<()>>);

impl Gate {
    fn pass(&self) {
        drop(self.0.read());
    }

    /// Closes it until the sender is dropped.
    fn close(&self) -> std::sync::mpsc::Sender<()> {
        let (gate, (key, opened)) = (self.clone(), std::sync::mpsc::channel());
        let (tell, closed) = std::sync::mpsc::channel();
        thread::spawn(move || {
            let _closed = gate.0.write();
            tell.send(()).unwrap();
            let _ = opened.recv_timeout(mcp_prompt_wire::PATIENCE * 2);
        });
        closed.recv().unwrap();
        key
    }
}

/// The prompt `gated` and its hook both sleep for `millis` and then pass the gate.
fn gated(gate: &Gate) -> mcp_prompt::ServerBuilder {
    let (for_hook, gate) = (gate.clone(), gate.clone());
    let nap = |millis: &str| thread::sleep(Duration::from_millis(millis.parse().unwrap_or(0)));
    let millis = Argument::new("millis").with_completion(move |_, typed, suggestions| {
        nap(typed);
        for_hook.pass();
        suggestions.offer_ranked("passed");
        Ok(())
    });
    let prompt = Prompt::builder("gated")
        .argument(millis)
        .render(move |call| {
            nap(call.text("millis").unwrap());
            gate.pass();
            "passed"
        });
    builder().prompt(prompt).completions_per_second(u32::MAX)
}

fn both_kinds(millis: &str) -> [serde_json::Value; 2] {
    [
        get("gated", "gated", json!({"millis": millis})),
        complete("gated", "gated", "millis", millis),
    ]
}

#[tokio::test]
async fn a_slow_function_or_hook_holds_up_no_other_request() {
    for request in both_kinds("0") {
        let gate = Gate::default();
        let server = gated(&gate).build().unwrap();
        let (mut client, key) = (Client::of(&server), gate.close());
        client.send(&request).await;
        client.assert_serves().await;
        let over_http = tokio::spawn({
            let (server, request) = (server.clone(), post(&request));
            async move { call(&server, request).await }
        });
        assert_eq!(text(&call(&server, post(&echo(1, "a"))).await.json()), "a");
        drop(key);
        assert!(client.receive().await.to_string().contains("passed"));
        assert!(
            over_http
                .await
                .unwrap()
                .json()
                .to_string()
                .contains("passed")
        );
    }
}

#[tokio::test]
async fn one_slow_run_sends_a_quick_function_back_to_the_pool_for_good() {
    for (quick, slow) in both_kinds("0").into_iter().zip(both_kinds("150")) {
        let gate = Gate::default();
        let mut client = Client::of(&gated(&gate).build().unwrap());
        let warm_up = || std::iter::repeat_n(&quick, WARM_UP);
        for request in warm_up().chain([&slow]).chain(warm_up()) {
            assert!(client.call(request).await["result"].is_object());
        }
        let _key = gate.close();
        client.send(&quick).await;
        client.assert_serves().await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_first_stall_of_a_quick_function_does_not_hold_up_its_stream() {
    for request in both_kinds("0") {
        let gate = Gate::default();
        // As for a socket that began as an HTTP request.
        let caller = Caller::from_extensions(Default::default());
        let mut client = Client::of(&gated(&gate).build().unwrap().with_caller(caller));
        for _ in 0..WARM_UP {
            assert!(client.call(&request).await["result"].is_object());
        }
        let _key = gate.close();
        client.send(&request).await;
        client.assert_serves().await;
    }
}

#[tokio::test]
async fn on_one_thread_requests_that_arrive_with_a_first_stall_are_answered() {
    let gate = Gate::default();
    let server = gated(&gate).build().unwrap();
    let ask = |request| {
        let server = server.clone();
        async move { call(&server, post(&request)).await.json() }
    };
    let [stalls, _] = both_kinds("0");
    for _ in 0..WARM_UP {
        ask(stalls.clone()).await;
        ask(echo(1, "a")).await;
    }
    let key = gate.close();
    let some = [
        echo(1, "a"),
        stalls.clone(),
        echo(2, "a"),
        stalls,
        echo(3, "a"),
    ];
    let mut replies = JoinSet::from_iter(some.map(ask));
    let mut next = async || soon(replies.join_next()).await.unwrap().unwrap();
    for _ in 0..3 {
        assert_eq!(text(&next().await), "a");
    }
    drop(key);
    for _ in 0..2 {
        assert_eq!(text(&next().await), "passed");
    }
}

#[tokio::test]
async fn in_process_it_does_not_hold_up_the_only_thread() {
    let gate = Gate::default();
    let server = gated(&gate).build().unwrap();
    let get = || server.get("gated", [("millis", "0")]);
    for _ in 0..WARM_UP {
        get().await.unwrap();
    }
    let _key = gate.close();
    assert!(timeout(Duration::from_millis(50), get()).await.is_err());
}

#[tokio::test]
async fn refused_arguments_do_not_prove_a_function_quick() {
    let gate = Gate::default();
    let mut client = Client::of(&gated(&gate).build().unwrap());
    for _ in 0..WARM_UP {
        assert_eq!(code(&client.call(get(1, "gated", json!({}))).await), -32602);
    }
    let _key = gate.close();
    client.send(get(2, "gated", json!({"millis": "0"}))).await;
    client.assert_serves().await;
}

#[tokio::test]
async fn quick_runs_prove_nothing_while_a_slow_one_goes_on() {
    let gate = Gate::default();
    let key = gate.close();
    let sometimes = Prompt::builder("sometimes").argument(Argument::new("waits").optional());
    let sometimes = sometimes.render(move |call| {
        call.text("waits").inspect(|_| gate.pass());
        "done"
    });
    let mut client = Client::of(&builder().prompt(sometimes).build().unwrap());
    let slow = get(1, "sometimes", json!({"waits": "yes"}));
    client.send(&slow).await;
    for _ in 0..WARM_UP {
        assert_eq!(client.call(get(2, "sometimes", json!({}))).await["id"], 2);
    }
    client.send(&slow).await;
    client.assert_serves().await;
    drop(key);
}

#[tokio::test(start_paused = true)]
async fn a_paused_clock_does_not_make_a_plain_function_late() {
    let server = gated(&Gate::default()).build().unwrap();
    for _ in 0..2 {
        let rendered = server.get("gated", [("millis", "150")]).await;
        assert_eq!(rendered.unwrap().text(), "passed");
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_function_that_has_proved_quick_runs_inline() {
    let where_it_ran =
        Prompt::builder("thread").render(|_| format!("{:?}", thread::current().id()));
    let server = builder().prompt(where_it_ran).build().unwrap();
    let here = format!("{:?}", thread::current().id());
    assert_ne!(server.get("thread", []).await.unwrap().text(), here);
    until(async || server.get("thread", []).await.unwrap().text() == here).await;
}

#[tokio::test]
async fn a_plain_function_and_its_hook_have_deadlines() {
    let (gate, limit) = (Gate::default(), Duration::from_millis(50));
    let server = gated(&gate).limits(|it| (it.render_time, it.completion_time) = (limit, limit));
    let (mut client, _key) = (Client::of(&server.build().unwrap()), gate.close());
    for request in both_kinds("0") {
        assert_error(&client.call(request).await, -32603, "50ms");
    }
}

#[tokio::test]
async fn the_deadline_counts_the_first_poll() {
    for then_waits in [false, true] {
        let late = Prompt::builder("late").timeout(Duration::from_millis(300));
        let late = late.render_async(move |_| {
            Box::pin(async move {
                thread::sleep(Duration::from_millis(350));
                if then_waits {
                    tokio::time::sleep(Duration::from_millis(250)).await;
                }
                "done"
            })
        });
        let server = Server::builder("late", "1")
            .without_registered()
            .prompt(late);
        let error = server.build().unwrap().get("late", []).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Deadline);
    }
}

/// Whether each of two ways to wait for a future works, which must not change as it warms up.
async fn assert_nesting(expected: [bool; 2]) {
    let nested = || Handle::current().block_on(async { "done" });
    let server = builder()
        .prompt(Prompt::builder("nested").render(move |_| nested()))
        .prompt(Prompt::builder("in_place").render(move |_| tokio::task::block_in_place(nested)))
        .prompt(Prompt::builder("blocking").render_blocking(move |_| nested()));
    let server = server.build().unwrap();
    for (name, works) in [
        ("nested", expected[0]),
        ("in_place", expected[1]),
        ("blocking", true),
    ] {
        for _ in 0..50 {
            assert_eq!(server.get(name, []).await.is_ok(), works, "{name}");
        }
    }
}

#[tokio::test]
async fn a_function_behaves_the_same_wherever_it_runs() {
    assert_nesting([false, false]).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn it_does_with_several_threads_too() {
    assert_nesting([false, true]).await;
}

#[test]
fn a_plain_function_needs_no_runtime() {
    let get = std::pin::pin!(mcp_prompt_wire::server().get("echo", [("text", "a")]));
    let polled = get.poll(&mut std::task::Context::from_waker(std::task::Waker::noop()));
    assert!(matches!(polled, std::task::Poll::Ready(Ok(rendered)) if rendered.text() == "a"));
}

#[tokio::test]
async fn a_pool_of_stuck_prompts_refuses_more_and_stops_nothing_else() {
    let (_process, mut client) = crate::on_pipes(&["memory_mib=2048"]);
    let not_quick = get(1, "sleeps", json!({"millis": 110}));
    assert_eq!(text(&client.call(&not_quick).await), "slept");
    for _ in 0..6 {
        let burst = format!("{}\n", get(1, "late_blocking", json!({}))).repeat(128);
        client.write(burst).await;
        for _ in 0..128 {
            assert!(client.receive().await["error"].is_object());
        }
    }
    let trivial = client.call(get(2, "panics_blocking", json!({}))).await;
    assert_error(&trivial, OVER_LIMIT, "512 slow prompts");
    assert_eq!(text(&client.call(&not_quick).await), "slept");
    client.assert_serves().await;
    client.call(get(3, "release", json!({}))).await;
    until(async || code(&client.call(get(4, "panics_blocking", json!({}))).await) == -32603).await;
}

#[tokio::test]
async fn a_burst_of_short_blocking_prompts_loses_none() {
    let nap = Prompt::builder("short").render_blocking(|_| {
        thread::sleep(Duration::from_millis(5));
        "done"
    });
    let server = builder().prompt(nap).build().unwrap();
    let gets = JoinSet::from_iter((0..1000).map(|_| server.get("short", [])));
    assert!(soon(gets.join_all()).await.iter().all(Result::is_ok));
}

#[tokio::test]
async fn a_log_that_nobody_reads_stops_nothing_and_counts_what_it_drops() {
    let (mut process, mut client) = Process::on_pipes(fixture(&[]).stderr(Stdio::piped()));
    for name in ["fails", "panics", "panics_later"] {
        for _ in 0..1500 {
            assert_eq!(code(&client.call(get(1, name, json!({}))).await), -32603);
        }
    }
    let (mut stderr, mut log) = (process.0.stderr.take().unwrap(), Vec::new());
    while !String::from_utf8_lossy(&log).contains("lines were dropped") {
        assert!(soon(stderr.read_buf(&mut log)).await.unwrap() > 0);
    }
    client.finish().await;
    process.assert_exits_cleanly().await;
}

#[test]
fn with_one_worker_the_end_of_the_runtime_waits_for_what_a_prompt_spawned() {
    let (save, saved) = std::sync::mpsc::channel();
    let saves = Prompt::builder("saves").render(move |_| {
        let save = save.clone();
        tokio::task::spawn_blocking(move || {
            save.send("begun").unwrap();
            thread::sleep(Duration::from_millis(300));
            save.send("saved")
        });
        "saving"
    });
    let server = builder().prompt(saves).build().unwrap();
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.worker_threads(1).enable_all().build().unwrap();
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(server.serve_listener(listener));
        let mut connection = Connection::to(address).await;
        assert_eq!(
            text(&connection.ask(get(1, "saves", json!({}))).await),
            "saving"
        );
    });
    assert_eq!(saved.recv(), Ok("begun"));
    drop(runtime);
    assert_eq!(saved.try_recv(), Ok("saved"));
}
