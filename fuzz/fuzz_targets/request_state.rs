//! Any answer survives sealing, and a `requestState` that was changed in any way, or is sent with
//! other arguments, gets the one same refusal.
#![no_main]

use mcp_prompt_fuzz::{SERVER, run};
use mcp_prompt_wire::{messages::*, stream::once};
use serde_json::{Value, json};

fn round(topic: &str, responses: Value, state: Option<&str>) -> Value {
    let request = with_forms(get(1, "interview", json!({"topic": topic})));
    let request = with_param(request, "inputResponses", responses);
    run(once(&SERVER, with_param(request, "requestState", state)))
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[choice, at, removed], data)) = data.split_first_chunk() else {
        return;
    };
    let given = &*String::from_utf8_lossy(data);
    if let Ok(response) = serde_json::from_str::<Value>(given) {
        let reply = round("", json!({"name": response, "age": response}), None);
        assert!(
            reply["result"].is_object() || matches!(code(&reply), -32602 | -32700),
            "{reply}"
        );
    }

    let name = format!("Ada{given}x");
    let asked = round("!", json!({"name": accept("name", &*name)}), None);
    let state = asked["result"]["requestState"].as_str().unwrap();
    let age = || json!({"age": accept("age", 36), "name": accept("name", "Eve")});
    assert_eq!(
        text(&round("!", age(), Some(state))),
        format!("{name} is 36!")
    );

    let at = usize::from(at) * state.len() / 255;
    let end = state.len().min(at + usize::from(removed));
    let (topic, changed) = match choice % 3 {
        0 => ("!", [&state[..at], given, &state[end..]].concat()),
        1 => ("!", given.to_owned()),
        _ => (given, state.to_owned()),
    };
    if (topic, &*changed) != ("!", state) {
        let refusal = round("!", age(), Some(""));
        assert_error(&refusal, -32602, "requestState");
        assert_eq!(round(topic, age(), Some(&changed)), refusal);
    }
});
