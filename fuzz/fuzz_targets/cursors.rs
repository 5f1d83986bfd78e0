//! Any cursor is refused, or leads through the rest of the visible prompts, in order, to an end.
#![no_main]

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use mcp_prompt_fuzz::{SERVER, run};
use mcp_prompt_wire::{messages::*, stream::once};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, data)) = data.split_first() else {
        return;
    };
    // Encoding some inputs gets them past the outer layer.
    let mut cursor = match choice % 2 {
        0 => String::from_utf8_lossy(data).into_owned(),
        _ => URL_SAFE_NO_PAD.encode(data),
    };
    let is_tools = choice & 2 != 0;
    let method = if is_tools {
        "tools/list"
    } else {
        "prompts/list"
    };
    let mut all = SERVER.list();
    all.retain(|prompt| !is_tools || prompt.has_tag("tool"));
    let all: Vec<_> = all.iter().map(|prompt| prompt.name().to_owned()).collect();

    let mut seen = Vec::new();
    loop {
        let reply = run(once(&SERVER, request(1, method, json!({"cursor": cursor}))));
        if reply["result"].is_null() {
            assert_error(&reply, -32602, "cursor");
            return assert!(seen.is_empty(), "a cursor from a page was refused");
        }
        let page = names(&reply);
        seen.extend(page.iter().map(|name| name.to_string()));
        assert!(page.len() <= 3 && seen.len() <= all.len());
        let Some(next) = reply["result"]["nextCursor"].as_str() else {
            return assert!(all.ends_with(&seen));
        };
        assert_eq!(page.len(), 3);
        cursor = next.to_owned();
    }
});
