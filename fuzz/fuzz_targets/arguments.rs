//! Any text as the value of each type of argument: text is unchanged, what the standard library
//! parses has the same value here, a refusal never quotes the value, and the wire agrees with an
//! in-process call.
#![no_main]

use mcp_prompt_fuzz::{SERVER, run};
use mcp_prompt_wire::{messages::*, stream::once};
use serde_json::{Value, json};

const ARGUMENTS: [(&str, &str); 9] = [
    ("echo", "text"),
    ("typed", "count"),
    ("typed", "ratio"),
    ("typed", "flag"),
    ("typed", "sizes"),
    ("typed", "colour"),
    ("tree", "value"),
    ("pick", "colours"),
    ("pick", "word"),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, value)) = data.split_first() else {
        return;
    };
    let (prompt, argument) = ARGUMENTS[usize::from(choice) % ARGUMENTS.len()];
    let value = &*String::from_utf8_lossy(value);

    let reply = run(once(&SERVER, get(1, prompt, json!({argument: value}))));
    let rendered = match run(SERVER.get(prompt, [(argument, value)])) {
        Ok(rendered) => Some(rendered.text()),
        Err(error) => {
            assert_error(&reply, -32602, error.message());
            // No message of the library's has this character.
            assert!(!reply.to_string().contains('~'), "{reply}");
            None
        }
    };
    if let Some(rendered) = &rendered {
        assert_eq!(text(&reply), rendered);
    }
    if let Some(expected) = expected(argument, value) {
        assert_eq!(rendered, Some(expected));
    }

    let completed = run(once(&SERVER, complete(2, prompt, argument, value)));
    let completion = &completed["result"]["completion"];
    assert_eq!(
        completion["total"],
        completion["values"].as_array().unwrap().len()
    );
});

fn expected(argument: &str, value: &str) -> Option<String> {
    match argument {
        "text" => Some(value.to_owned()),
        "count" => {
            let count = value.parse::<u32>().ok().filter(|n| (1..=50).contains(n))?;
            Some(format!("{count} None None None None"))
        }
        "ratio" => {
            let ratio = value.parse::<f64>().ok().filter(|n| n.is_finite())?;
            Some(format!("3 Some({ratio:?}) None None None"))
        }
        "sizes" => {
            let sizes = serde_json::from_str::<Vec<i64>>(value).ok();
            let sizes = sizes.filter(|sizes| !sizes.is_empty())?;
            Some(format!("3 None None Some({sizes:?}) None"))
        }
        "value" if value.matches(['[', '{']).count() <= 8 => {
            let tree = serde_json::from_str::<Value>(value).ok();
            Some(tree.filter(Value::is_object)?.to_string())
        }
        _ => None,
    }
}
