//! Mixed requests, each of which gets exactly one right reply, with flat memory and descriptors.

use std::time::Instant;

use mcp_prompt_wire::{messages::*, process::Process, socket::Connection, stream::Client, until};
use serde_json::{Value, json};
use tokio::{io::AsyncWriteExt, task::JoinSet};

use crate::{in_two_sizes, on_http, on_pipes};

const PHASES: usize = 10;

/// A request, where to look in its reply, and what must be there.
fn case(id: usize) -> (Value, &'static str, Value) {
    const TEXT: &str = "/result/messages/0/content/text";
    const CLASS: &str = "/error/data/class";
    let mut rng = fastrand::Rng::with_seed(id as u64);
    let repeats = if rng.u8(..100) == 0 { 3000 } else { 3 };
    let said = format!("\"{id}\"\né").repeat(rng.usize(1..=repeats));
    let none = || json!({});
    match rng.u8(..100) {
        0..35 => (echo(id, &said), TEXT, said.into()),
        35..45 => (
            bare_get(id, "echo", json!({"text": said})),
            TEXT,
            said.into(),
        ),
        45..50 => (
            get(id, "nap", json!({"millis": 0, "text": said})),
            TEXT,
            said.into(),
        ),
        50..60 => (
            get(id, "big_later", json!({"bytes": id % 99 + 1})),
            TEXT,
            "x".repeat(id % 99 + 1).into(),
        ),
        60..75 => (
            complete(id, "pick", "word", "do"),
            "/result/completion/values",
            json!(["dog"]),
        ),
        75..77 => (list(id), "/result/prompts/0/name", "big".into()),
        77..82 => (
            get(id, "typed", json!({"count": 0})),
            CLASS,
            "invalid_arguments".into(),
        ),
        82..86 => (get(id, "secret", none()), CLASS, "unknown_prompt".into()),
        86..90 => (request(id, "nothing", none()), "/error/code", json!(-32601)),
        90..93 => (
            with_forms(get(id, "greet", none())),
            "/result/resultType",
            "input_required".into(),
        ),
        93..96 => (get(id, "fails", none()), CLASS, "handler_error".into()),
        96..99 => (
            with_meta(get(id, "steps", json!({"count": 0})), "progressToken", id),
            TEXT,
            "done".into(),
        ),
        _ => (get(id, "panics_later", none()), CLASS, "panic".into()),
    }
}

/// Gives the reply's id.
fn check(reply: &Value) -> usize {
    let id = reply["id"].as_u64().unwrap() as usize;
    let (_, place, wanted) = case(id);
    assert_eq!(reply.pointer(place), Some(&wanted), "{reply}");
    id
}

struct Watch<'a> {
    process: &'a Process,
    descriptors: usize,
    resident: Vec<usize>,
    began: Instant,
}

impl<'a> Watch<'a> {
    fn new(process: &'a Process) -> Self {
        Self {
            process,
            descriptors: process.descriptors(),
            resident: Vec::new(),
            began: Instant::now(),
        }
    }

    async fn end_phase(&mut self) {
        until(async || self.process.descriptors() == self.descriptors).await;
        self.resident.push(self.process.resident_kib());
    }

    fn assert_flat(self, name: &str, count: usize) {
        let Self {
            descriptors,
            resident,
            began,
            ..
        } = self;
        let took = began.elapsed();
        println!(
            "{count} requests on {name} in {took:?}: {descriptors} descriptors, KiB {resident:?}"
        );
        let (early, late) = resident.split_at(PHASES / 2);
        assert!(late.iter().max().unwrap() < &(early.iter().max().unwrap() + (8 << 10)));
    }
}

in_two_sizes!(stdio(10_000), full(1_000_000));
async fn stdio(count: usize) {
    let (mut process, mut client) = on_pipes(&[]);
    client.call(initialize(HANDSHAKES[0], json!({}))).await;
    let (mut watch, mut is_answered) = (Watch::new(&process), vec![false; count]);
    for phase in 0..PHASES {
        let ids = phase * count / PHASES..(phase + 1) * count / PHASES;
        let Client { input, output } = &mut client;
        let sending = async {
            let mut input = tokio::io::BufWriter::new(input);
            for id in ids.clone() {
                input
                    .write_all(format!("{}\n", case(id).0).as_bytes())
                    .await
                    .unwrap();
            }
            input.flush().await.unwrap();
        };
        let receiving = async {
            for _ in ids.clone() {
                let id = check(&output.next().await.unwrap());
                assert!(ids.contains(&id) && !std::mem::replace(&mut is_answered[id], true));
            }
        };
        tokio::join!(sending, receiving);
        watch.end_phase().await;
    }
    watch.assert_flat("stdio", count);
    assert!(client.finish().await.is_empty());
    process.assert_exits_cleanly().await;
}

in_two_sizes!(http(5000), full(1_000_000));
async fn http(count: usize) {
    const CONNECTIONS: usize = 32;
    let (process, address) = on_http(&[]).await;
    let mut watch = Watch::new(&process);
    for phase in 0..PHASES {
        let mut workers = JoinSet::new();
        for worker in 0..CONNECTIONS {
            let ids = phase * count / PHASES + worker..(phase + 1) * count / PHASES;
            workers.spawn(async move {
                let mut connection = Connection::to(address).await;
                for id in ids.step_by(CONNECTIONS) {
                    assert_eq!(check(&connection.ask(case(id).0).await), id);
                }
                connection.assert_serves().await;
            });
        }
        workers.join_all().await;
        watch.end_phase().await;
    }
    watch.assert_flat("HTTP", count);
}
