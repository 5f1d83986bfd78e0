use std::{
    io::{BufRead, BufReader, Lines, Read, Write},
    net::TcpStream,
    process::{Child, ChildStderr},
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};

use crate::{assert_has, fixture};

struct Served {
    child: Child,
    log: Lines<BufReader<ChildStderr>>,
}

impl Served {
    fn start(catalog: &str, address: &str) -> (Self, String) {
        let mut child = fixture(catalog, &["--http", address]).spawn().unwrap();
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
    let (mut served, address) = Served::start("failing", "0");
    let body = r#"{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"broken"}}"#;
    let head = format!(
        "Host: {address}\r\nConnection: close\r\nContent-Length: {}",
        body.len()
    );
    // More lines than a pipe holds.
    for _ in 0..1500 {
        let (mut socket, mut reply) = (TcpStream::connect(&address).unwrap(), String::new());
        let request = format!("POST /mcp HTTP/1.1\r\n{head}\r\n\r\n{body}");
        socket.write_all(request.as_bytes()).unwrap();
        socket.read_to_string(&mut reply).unwrap();
        assert_has(&reply, &["-32603"]);
    }
    served.signal(Signal::TERM);
    let began = Instant::now();
    while served.child.try_wait().unwrap().is_none() {
        assert!(began.elapsed() < Duration::from_secs(60), "it still runs");
        thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(served.status(), Some(0));
}
