//! `--allow-host`, `--allow-origin` and the log of refusals. Host names are only header values.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
};

use crate::{Run, assert_has, fixture};

fn status(address: &str, headers: &str) -> String {
    let mut socket = TcpStream::connect(address).unwrap();
    let body = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;
    let length = body.len();
    write!(
        socket,
        "POST /mcp HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}"
    )
    .unwrap();
    BufReader::new(socket).lines().next().unwrap().unwrap()[9..12].to_owned()
}

#[test]
fn options_and_the_environment_add_up_and_refusals_are_logged_at_a_bounded_rate() {
    let options = [
        "--http",
        "0",
        "--allow-host",
        "one",
        "--allow-origin",
        "https://one.example",
    ];
    let mut child = fixture("plain", &options)
        .env("MCP_PROMPT_ALLOW_HOST", "\"Two:8080, *.three.example\"\r\n")
        .env(
            "MCP_PROMPT_ALLOW_ORIGIN",
            "https://two.example/ https://*.three.example",
        )
        .spawn()
        .unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let first = log.next().unwrap();
    let address = first
        .trim_start_matches("Listening on http://")
        .trim_end_matches("/mcp");
    let allowed = [
        "Host: one:1\r\nOrigin: https://one.example",
        "Host: two:8080\r\nOrigin: https://two.example",
        "Host: a.three.example\r\nOrigin: https://b.three.example",
    ]
    .map(|headers| status(address, headers));
    let mut refused = Vec::from_iter((0..300).map(|n| status(address, &format!("Host: other{n}"))));
    refused.push(status(
        address,
        "Host: one\r\nOrigin: https://other.example",
    ));

    let mut hosts = Vec::new();
    let origin = log.find(|line| {
        hosts.push(line.clone());
        line.contains("origin")
    });
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(allowed, ["200"; 3]);
    assert!(refused.iter().all(|status| status == "403"));
    assert_has(&hosts[0], &["`other0`", "--allow-host", "127.0.0.1"]);
    assert!(hosts.len() < 150, "{}", hosts.len());
    assert_has(
        &origin.unwrap(),
        &["`https://other.example`", "--allow-origin"],
    );
}

#[test]
fn a_bad_value_is_named_with_its_source() {
    let ended = fixture("plain", &["--http", "0", "--allow-origin", "app.example"]).run();
    assert_has(
        &ended.stderr,
        &["`--allow-origin`", "`app.example`", "https://"],
    );
    let ended = fixture("plain", &["--http", "0"])
        .env("MCP_PROMPT_ALLOW_HOST", "*")
        .run();
    assert_has(&ended.stderr, &["`MCP_PROMPT_ALLOW_HOST`", "`*`"]);
    assert_eq!(fixture("plain", &["--allow-host", "one"]).run().status, 2);
}
