//! What holds for a prompt file with any bytes in it. The fuzz target `prompt_file` shares this.

use std::path::Path;

use mcp_prompt::{Error, Server};

/// Checks a directory whose only file is `p.md`, with these bytes. Returns whether it is served.
///
/// The file is served or reported at one of its lines. Each of its lines that could hold no
/// placeholder arrives whole, unless it is front matter, and so does each value.
pub async fn check(directory: &Path, bytes: &[u8]) -> bool {
    std::fs::write(directory.join("p.md"), bytes).unwrap();
    let builder = Server::builder("any", "1").without_registered();
    let server = builder.directory(directory).build().unwrap();
    let text = String::from_utf8_lossy(bytes);
    let findings = match server.check_prompts().await {
        Err(Error::Invalid(findings)) => findings,
        _ => Vec::new(),
    };
    let lines = 1 + bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
    for (_, line) in findings.iter().filter_map(|found| found.place.as_ref()) {
        assert!((1..=lines).contains(&(*line as usize)), "{text:?}");
    }
    let Some(prompt) = server.list().pop() else {
        let may_be_hidden = text.to_lowercase().contains("sc") || str::from_utf8(bytes).is_err();
        assert!(may_be_hidden || !findings.is_empty(), "{text:?}");
        return false;
    };

    const VALUE: &str = "<$ARGUMENTS {{input}}>";
    let values = prompt.arguments().iter().map(|one| (one.name(), VALUE));
    let rendered = server.get(prompt.name(), values).await;
    if !text.contains("---") && !text.contains(['\r', '\u{feff}', '\u{fffd}']) {
        let rendered = rendered.unwrap().text();
        assert!(rendered.contains(VALUE), "{text:?}");
        let plain = text.lines().filter(|line| !line.contains(['$', '{']));
        for line in plain.filter(|line| !line.trim().is_empty()) {
            assert!(rendered.contains(line), "{text:?}");
        }
    }
    true
}
