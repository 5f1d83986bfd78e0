//! Any lines, under each revision: every message sent back is valid, a plain request gets exactly
//! one reply, nothing hidden leaks, and the next request is served.
#![no_main]

use mcp_prompt_fuzz::{SERVER, run};
use mcp_prompt_wire::{messages::*, stream::transcript};
use serde_json::{Value, json};

const LAST: &str = "the last request";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, lines)) = data.split_first() else {
        return;
    };
    let mut input = Vec::new();
    if let Some(version) = HANDSHAKES.get(usize::from(choice) % 5) {
        let all = json!({"elicitation": {"form": {}, "url": {}}, "roots": {}, "sampling": {}});
        let capabilities = if choice % 2 == 0 { all } else { json!({}) };
        input.extend(format!("{}\n", initialize(version, capabilities)).bytes());
    }
    input.extend(lines);
    input.extend(format!("\n{}", echo(LAST, LAST)).bytes());

    let sent = run(transcript(&SERVER, input.as_slice()));
    let replies: Vec<_> = sent.iter().filter(|it| it["method"].is_null()).collect();
    let is_last = |reply: &&Value| reply["id"] == LAST && text(reply) == LAST;
    assert!(replies.iter().any(is_last));
    assert!(replies.len() <= input.split(|&byte| byte == b'\n').count());
    for reply in &replies {
        assert_ne!(reply["error"]["code"], -32603, "{reply}");
        let rendered = &reply["result"]["messages"][0]["content"]["text"];
        assert_ne!(rendered, "classified None");
    }

    // With one line, nothing can cancel it. A repeated `id` may be answered under either value.
    if let Ok(request) = serde_json::from_slice::<Value>(lines)
        && !lines.contains(&b'\n')
        && request["method"].is_string()
        && request["id"].is_i64()
    {
        let has_handshake = usize::from(choice) % 5 < HANDSHAKES.len();
        assert_eq!(replies.len(), 2 + usize::from(has_handshake));
        let is_its = |reply: &&Value| {
            reply["id"] == request["id"]
                || matches!(reply["error"]["code"].as_i64(), Some(-32600 | -32700))
        };
        assert!(replies.iter().any(is_its));
    }
});
