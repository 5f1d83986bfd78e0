//! A real process, on each kind of descriptor that hosts give it.

use std::process::Stdio;

use mcp_prompt_wire::{messages::*, process::Process, stream::Client};
use serde_json::json;
use tokio::process::Command;

fn fixture() -> Command {
    Command::new(env!("CARGO_BIN_EXE_fixture"))
}

/// Uses both threads, and messages larger than any kernel buffer.
async fn converse(client: &mut Client) {
    let long = "é\n".repeat(300_000);
    assert_eq!(text(&client.call(echo(1, &long)).await), long);
    assert_eq!(
        text(&client.call(get(2, "nap", json!({"text": long}))).await),
        long
    );
    client.assert_serves().await;
}

#[tokio::test]
async fn pipes_on_either_runtime_and_the_end_of_input() {
    for runtime in ["multi-thread", "current-thread"] {
        let (mut process, mut client) = Process::on_pipes(fixture().arg(runtime));
        converse(&mut client).await;
        assert_eq!(code(&client.call(get(3, "late", json!({}))).await), -32603);
        client.call(listen("sub")).await;
        let last = get("last", "nap", json!({"millis": 50, "text": "z"}));
        client.write(last.to_string()).await;
        let rest = client.finish().await;
        for id in ["sub", "last"] {
            assert!(
                rest.iter()
                    .any(|it| it["id"] == id && it["result"].is_object()),
                "{rest:?}"
            );
        }
        process.assert_exits_cleanly().await;
    }
}

#[tokio::test]
async fn files() {
    let path = |name| {
        format!(
            "{}/{name}-{}",
            env!("CARGO_TARGET_TMPDIR"),
            std::process::id()
        )
    };
    let (input, output) = (path("requests"), path("replies"));
    let naps = (0..3000).map(|id| format!("{}\r\n", get(id, "nap", json!({"text": id}))));
    std::fs::write(&input, naps.collect::<String>()).unwrap();
    let mut command = fixture();
    command.stdin(std::fs::File::open(&input).unwrap());
    command.stdout(std::fs::File::create(&output).unwrap());
    Process::spawn(&mut command).assert_exits_cleanly().await;

    let written = std::fs::read_to_string(&output).unwrap();
    let replies = written.lines().map(|line| parse(line.as_bytes()));
    let mut ids: Vec<u32> = replies.map(|it| text(&it).parse().unwrap()).collect();
    ids.sort_unstable();
    assert!(ids.into_iter().eq(0..3000));
    drop(command);
    std::fs::remove_file(input)
        .and(std::fs::remove_file(output))
        .unwrap();
}

#[tokio::test]
async fn prints_children_and_logs_keep_off_the_protocols_streams() {
    let (mut process, mut client) = Process::on_pipes(fixture().stderr(Stdio::piped()));
    assert_eq!(
        text(&client.call(get(1, "noisy", json!({}))).await),
        "0 true"
    );
    assert_eq!(code(&client.call(get(2, "fails", json!({}))).await), -32603);
    assert!(client.finish().await.is_empty());
    process.assert_exits_cleanly().await;

    let log = process.log().await;
    for words in [
        "noise from the prompt",
        "the child read 0 bytes",
        "swordfish",
    ] {
        assert!(log.contains(words), "{log}");
    }
}

#[tokio::test]
async fn serve_io_leaves_the_processs_streams_alone() {
    let (mut process, mut client) = Process::on_pipes(fixture().arg("io"));
    client.write("12345").await;
    drop(client.input);
    for wanted in ["noise from the prompt", "the child read 0 bytes", "5 true"] {
        assert_eq!(client.output.line().await.unwrap(), wanted.as_bytes());
    }
    process.assert_exits_cleanly().await;
}

#[tokio::test]
async fn a_blocking_prompt_past_its_deadline_does_not_delay_the_exit() {
    let (mut process, mut client) = Process::on_pipes(&mut fixture());
    client.send(get(1, "late_blocking", json!({}))).await;
    assert_eq!(code(&client.finish().await[0]), -32603);
    process.assert_exits_cleanly().await;
}

#[tokio::test]
async fn a_destructor_that_panics_at_a_question_does_not_end_the_process() {
    let (mut process, mut client) = Process::on_pipes(fixture().stderr(Stdio::null()));
    let request = with_forms(get(1, "panics_at_a_question", json!({})));
    let reply = client.call(request).await;
    assert_eq!(reply["result"]["resultType"], "input_required");
    client.assert_serves().await;
    assert!(client.finish().await.is_empty());
    process.assert_exits_cleanly().await;
}

#[tokio::test]
async fn shutdown_in_the_middle_of_a_line_exits_without_a_reply_to_it() {
    let (mut process, mut client) = Process::on_pipes(&mut fixture());
    let stop = get(1, "stop", json!({}));
    client.write(format!("{stop}\n{{\"id\":2,\"meth")).await;
    assert_eq!(text(&client.receive().await), "stopping");
    assert_eq!(client.output.next().await, None);
    process.assert_exits_cleanly().await;
}

#[tokio::test]
async fn shutdown_exits_while_stdin_is_open() {
    for runtime in ["multi-thread", "current-thread"] {
        let (mut process, mut client) = Process::on_pipes(fixture().arg(runtime));
        client.call(initialize(HANDSHAKES[0], json!({}))).await;
        assert_eq!(
            text(&client.call(get(1, "stop", json!({}))).await),
            "stopping"
        );
        process.assert_exits_cleanly().await;
    }
}

#[tokio::test]
async fn a_host_that_closes_stdout_or_stderr_causes_no_failure() {
    let (mut process, mut client) = Process::on_pipes(fixture().stderr(Stdio::piped()));
    drop(process.0.stderr.take());
    for prompt in ["fails", "panics"] {
        assert_eq!(code(&client.call(get(1, prompt, json!({}))).await), -32603);
    }
    client.output = Client::new(tokio::io::sink(), tokio::io::empty()).output;
    // Another test's child may hold a copy of the pipe for a moment, so one write is not enough.
    mcp_prompt_wire::until(async || {
        let line = format!("{}\n", echo(2, "a"));
        let _ = tokio::io::AsyncWriteExt::write_all(&mut client.input, line.as_bytes()).await;
        process.0.try_wait().unwrap().is_some()
    })
    .await;
    process.assert_exits_cleanly().await;
}

#[cfg(unix)]
mod unix {
    use std::{
        fs::File,
        io::{BufRead, BufReader, Write},
        os::{fd::OwnedFd, unix::net::UnixStream},
    };

    use rustix::fs::{OFlags, fcntl_getfl};

    use super::*;

    #[tokio::test]
    async fn socket_pairs_blocking_or_not_keep_their_mode() {
        for is_nonblocking in [false, true] {
            let (ours, theirs) = UnixStream::pair().unwrap();
            theirs.set_nonblocking(is_nonblocking).unwrap();
            ours.set_nonblocking(true).unwrap();
            let copy = || OwnedFd::from(theirs.try_clone().unwrap());
            let mut process = Process::spawn(fixture().stdin(copy()).stdout(copy()));
            let (output, input) = tokio::net::UnixStream::from_std(ours).unwrap().into_split();
            let mut client = Client::new(input, output);
            converse(&mut client).await;
            let flags = fcntl_getfl(&theirs).unwrap();
            assert_eq!(flags.contains(OFlags::NONBLOCK), is_nonblocking);
            drop(theirs);
            assert!(client.finish().await.is_empty());
            process.assert_exits_cleanly().await;
        }
    }

    #[tokio::test]
    async fn a_terminal_is_served_and_told_what_the_server_waits_for() {
        use rustix::{pty, termios};

        let keyboard = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&keyboard)
            .and(pty::unlockpt(&keyboard))
            .unwrap();
        let name = pty::ptsname(&keyboard, []).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let terminal = rustix::fs::open(name, flags, rustix::fs::Mode::empty()).unwrap();
        let mut modes = termios::tcgetattr(&terminal).unwrap();
        modes.local_modes.remove(termios::LocalModes::ECHO);
        termios::tcsetattr(&terminal, termios::OptionalActions::Now, &modes).unwrap();
        let copy = terminal.try_clone().unwrap();
        let mut command = fixture();
        let mut process =
            Process::spawn(command.stdin(copy).stdout(terminal).stderr(Stdio::piped()));

        let (mut keyboard, mut line) = (File::from(keyboard), String::new());
        write!(keyboard, "{}\r\x04", echo(1, "typed")).unwrap();
        BufReader::new(&keyboard).read_line(&mut line).unwrap();
        assert_eq!(text(&parse(line.as_bytes())), "typed");
        process.assert_exits_cleanly().await;
        assert!(process.log().await.contains("waiting for a host"));
    }
}
