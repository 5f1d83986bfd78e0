use std::{
    io::{BufRead, BufReader, Lines, Read, Write},
    net::TcpStream,
    process::{Child, ChildStderr},
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};

use crate::{assert_has, program};

/// Long enough for a loaded machine. Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Served {
    child: Child,
    log: Lines<BufReader<ChildStderr>>,
}

impl Served {
    fn start(catalog: &str, address: &str) -> (Self, String) {
        let script = r#"ulimit -d 1048576; exec "$0" --http "$1""#;
        let mut capped = program("sh", &["-c", script, env!("CARGO_BIN_EXE_cli-fixture")]);
        let mut child = capped
            .arg(address)
            .env("CATALOG", catalog)
            .env("TOKIO_WORKER_THREADS", "2")
            .spawn()
            .unwrap();
        let log = BufReader::new(child.stderr.take().unwrap()).lines();
        let mut served = Self { child, log };
        let line = served.next_line();
        let address = line.strip_prefix("Listening on http://").unwrap();
        (served, address.strip_suffix("/mcp").unwrap().to_owned())
    }

    /// With a request in flight, which ends when stdin does, and told once to stop.
    fn stopping() -> (Self, TcpStream) {
        let (mut served, address) = Self::start("plain", "127.0.0.1:0");
        let mut socket = TcpStream::connect(&address).unwrap();
        let body = r#"{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"wait"}}"#;
        let head = format!(
            "Host: {address}\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        write!(socket, "POST /mcp HTTP/1.1\r\n{head}\r\n\r\n{body}").unwrap();
        assert_eq!(served.next_line(), "waiting");
        served.signal(Signal::TERM);
        assert_has(&served.next_line(), &["Stopping"]);
        (served, socket)
    }

    fn next_line(&mut self) -> String {
        self.log.next().unwrap().unwrap()
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Closes its stdin and waits.
    fn status(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_signal_right_after_the_address_is_a_clean_end() {
    for signal in [Signal::TERM, Signal::INT] {
        let (mut served, address) = Served::start("plain", "0");
        served.signal(signal);
        assert!(address.starts_with("127.0.0.1:"));
        assert_eq!(served.status(), Some(0));
    }
}

#[test]
fn a_request_in_flight_is_answered_first() {
    let (mut served, mut socket) = Served::stopping();
    assert_eq!(served.status(), Some(0));
    let mut reply = String::new();
    socket.read_to_string(&mut reply).unwrap();
    assert_has(&reply, &["200 OK", "Waited."]);
}

#[test]
fn a_second_signal_ends_even_a_stuck_prompt() {
    let (mut served, _socket) = Served::stopping();
    let _still_open = served.child.stdin.take();
    served.signal(Signal::INT);
    assert_has(&served.next_line(), &["before every request was answered"]);
    assert_eq!(served.status(), Some(1));
}

#[test]
fn a_signal_ends_a_server_whose_stderr_nobody_reads() {
    assert_ends_with_a_full_log(r#"{"name":"broken"}"#, "-32603");
}

#[test]
fn it_does_after_many_bad_request_states_too() {
    // Long enough to hold a key's id, since a state from an unknown key is logged.
    let params = r#"{"name":"broken",
        "requestState":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA","_meta":{
        "io.modelcontextprotocol/protocolVersion":"2026-07-28",
        "io.modelcontextprotocol/clientCapabilities":{}}}"#;
    assert_ends_with_a_full_log(params, "requestState");
}

/// Sends a get that is refused with `refusal` until its log lines would overflow a pipe.
fn assert_ends_with_a_full_log(params: &str, refusal: &str) {
    let (mut served, address) = Served::start("failing", "0");
    let body = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{params}}}"#);
    let mut head = format!(
        "Host: {address}\r\nConnection: close\r\nContent-Length: {}",
        body.len()
    );
    if params.contains("_meta") {
        head +=
            "\r\nMCP-Protocol-Version: 2026-07-28\r\nMcp-Method: prompts/get\r\nMcp-Name: broken";
    }
    for sent in 0..1500 {
        let (mut socket, mut reply) = (TcpStream::connect(&address).unwrap(), String::new());
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let request = format!("POST /mcp HTTP/1.1\r\n{head}\r\n\r\n{body}");
        socket.write_all(request.as_bytes()).unwrap();
        let read = socket.read_to_string(&mut reply);
        assert!(read.is_ok(), "no reply after {sent} requests");
        assert_has(&reply, &[refusal]);
    }
    served.signal(Signal::TERM);
    let began = Instant::now();
    while served.child.try_wait().unwrap().is_none() {
        assert!(began.elapsed() < PATIENCE, "it still runs");
        thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(served.status(), Some(0));
}
