//! Skills, as a client of the protocol sees them.

mod hidden;
mod live;
mod methods;
mod sources;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::*;

/// A `SKILL.md` with these further lines of front matter.
fn skill(name: &str, more: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}.\n{more}---\nDo {name}.\n")
}

/// Sends messages on a new stream, and returns the reply to the last.
async fn exchange(server: &Server, messages: &[Value]) -> Value {
    let (mut near, far) = tokio::io::duplex(1 << 16);
    let (reader, writer) = tokio::io::split(far);
    let serving = tokio::spawn(server.serve_io(reader, writer));
    for message in messages {
        let line = format!("{message}\n");
        near.write_all(line.as_bytes()).await.unwrap();
    }
    let mut lines = BufReader::new(near).lines();
    let mut reply = String::new();
    for _ in messages {
        reply = lines.next_line().await.unwrap().unwrap();
    }
    serving.abort();
    serde_json::from_str(&reply).unwrap()
}

/// The reply to a request of the newest revision.
async fn ask(server: &Server, method: &str, mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    exchange(server, &[request]).await
}

async fn ask_for(server: &Server, method: &str, uri: &str) -> Value {
    ask(server, method, json!({"uri": uri})).await
}

async fn entry(server: &Server, root: &str) -> Value {
    let uri = format!("skill://{root}/SKILL.md");
    ask_for(server, "skills/get", &uri).await["result"]["skill"].take()
}

async fn listed(server: &Server) -> Vec<String> {
    uris(&ask(server, "skills/list", json!({})).await["result"]["skills"])
}

fn uris(items: &Value) -> Vec<String> {
    let items = items.as_array().unwrap().iter();
    (items.map(|item| item["uri"].as_str().unwrap().replace("skill://", ""))).collect()
}

async fn read(server: &Server, uri: &str) -> Vec<u8> {
    let reply = ask_for(server, "resources/read", uri).await;
    let contents = &reply["result"]["contents"][0];
    assert_eq!(contents["uri"], uri, "{reply}");
    match contents["text"].as_str() {
        Some(text) => text.into(),
        None => STANDARD.decode(contents["blob"].as_str().unwrap()).unwrap(),
    }
}

fn digest(bytes: &[u8]) -> String {
    let digest = Sha256::digest(bytes);
    let hex = digest.iter().map(|byte| format!("{byte:02x}"));
    format!("sha256:{}", hex.collect::<String>())
}

/// Reads each file of an entry's manifest, as a host verifies it.
async fn verify(server: &Server, entry: &Value) {
    for file in entry["resources"].as_array().unwrap() {
        let bytes = read(server, file["uri"].as_str().unwrap()).await;
        assert_eq!(file["digest"], digest(&bytes));
        assert_eq!(file["size"], bytes.len());
    }
}
