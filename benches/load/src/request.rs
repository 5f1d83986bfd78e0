//! The bytes of a request, and the exchanges that must come before it.

use std::{io::Write, net::SocketAddr};

use serde_json::{Value, json};

use crate::{FIRST_ID, Result, checker::excerpt, link::Link, workload::Workload};

/// The request to repeat, after the handshake or the first round that it needs.
pub fn prepare(
    link: &mut Link,
    addr: Option<SocketAddr>,
    workload: &Workload,
    legacy: bool,
) -> Result<Vec<u8>> {
    let mut params = workload.params.clone();
    if legacy {
        return Ok(frame(
            addr,
            &initialize(link, addr, &workload.capabilities)?,
            &body(workload.method, &params),
        ));
    }
    if params.get("inputResponses").is_some() {
        let question = Workload::named("question", 0).expect("a workload");
        let first_round = prepare(link, addr, &question, false)?;
        let reply: Value = serde_json::from_slice(&link.exchange(&first_round, addr.is_some())?.0)?;
        params["requestState"] = reply["result"]["requestState"].clone();
    }
    let mut headers = format!(
        "MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: {}\r\n",
        workload.method
    );
    if let Some(name) = params["name"].as_str() {
        headers += &format!("Mcp-Name: {name}\r\n");
    }
    let meta = &mut params["_meta"];
    meta["io.modelcontextprotocol/protocolVersion"] = json!("2026-07-28");
    meta["io.modelcontextprotocol/clientInfo"] = client_info();
    meta["io.modelcontextprotocol/clientCapabilities"] = workload.capabilities.clone();
    let body = body(workload.method, &params);
    let body = if workload.is_ascii {
        in_ascii(&body)
    } else {
        body
    };
    Ok(frame(addr, &headers, &body))
}

fn client_info() -> Value {
    let name = common::option("--client");
    json!({"name": name.as_deref().unwrap_or("load"), "version": "0"})
}

fn in_ascii(json: &str) -> String {
    let spell = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(spell).collect()
}

fn body(method: &str, params: &Value) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{FIRST_ID},"method":"{method}","params":{params}}}"#)
}

fn frame(addr: Option<SocketAddr>, headers: &str, body: &str) -> Vec<u8> {
    match addr {
        None => format!("{body}\n"),
        Some(addr) => format!(
            "POST /mcp HTTP/1.1\r\nHost: {addr}\r\nContent-Type: application/json\r\n\
             Accept: application/json, text/event-stream\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        ),
    }
    .into_bytes()
}

/// The 2025-11-25 handshake. Returns the headers that later requests need.
fn initialize(link: &mut Link, addr: Option<SocketAddr>, capabilities: &Value) -> Result<String> {
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client_info()});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params});
    let (reply, session) = link.exchange(&frame(addr, "", &request.to_string()), addr.is_some())?;
    if serde_json::from_slice::<Value>(&reply).unwrap_or_default()["result"]["protocolVersion"]
        != "2025-11-25"
    {
        return Err(format!("initialize: {}", excerpt(&reply)).into());
    }
    let session = session
        .map(|s| format!("Mcp-Session-Id: {s}\r\n"))
        .unwrap_or_default();
    let headers = format!("MCP-Protocol-Version: 2025-11-25\r\n{session}");
    let done = frame(
        addr,
        &headers,
        r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#,
    );
    match addr {
        Some(_) => drop(link.exchange(&done, true)?),
        None => link.writer.write_all(&done)?,
    }
    Ok(headers)
}
