//! Warns of what a file's own host would have acted on, and what here stays plain text.

use mcp_prompt_checks::front_matter::{self, Mistake};

use super::finding::Notes;

pub(super) fn check(body: &str, first_line: u32, notes: &mut Notes<'_>) {
    let mut warn = |line, message: String| notes.warn("not-expanded", Mistake::new(line, message));
    if let Some(("```prompt" | "````prompt", rest)) = body.split_once('\n')
        && front_matter::split(rest).is_ok_and(|inner| inner.yaml.is_some())
    {
        let message = "the front matter is inside a code fence, so it is sent as text";
        warn(first_line, message.to_owned());
    }
    let bytes = body.as_bytes();
    if memchr::memchr(b'@', bytes).is_none() && memchr::memmem::find(bytes, b"!`").is_none() {
        return;
    }
    let mut is_code = false;
    for (line, number) in body.lines().zip(first_line..) {
        is_code ^= line.trim_start().starts_with("```");
        if let Some(command) = command(line) {
            let message = format!("!`{command}` is sent as text; the command is not run");
            warn(number, message);
        }
        if let Some(file) = mentioned_file(line).filter(|_| !is_code) {
            let message = format!("`@{file}` is sent as text; no file is read");
            warn(number, message);
        }
    }
}

/// The first command in a line like ``Status: !`git status` ``.
fn command(line: &str) -> Option<&str> {
    let (before, rest) = line.split_once("!`")?;
    let (command, _) = rest.split_once('`')?;
    // In `` `println!` and `x` `` the mark ends a span of code.
    let is_in_code = before.matches('`').count() % 2 == 1;
    (!is_in_code).then_some(command)
}

/// The first path in a line like `Follow @docs/style.md`, outside spans of code.
fn mentioned_file(line: &str) -> Option<&str> {
    let prose = line.split('`').step_by(2).filter(|part| part.contains('@'));
    let mut words = prose.flat_map(|part| part.split([' ', '\t', '(']));
    words.find_map(|word| {
        let path = word.strip_prefix('@')?;
        let path = path.trim_end_matches(['.', ',', ';', ':', ')', '!', '?']);
        // A diff's `@@` names nothing.
        path.contains(char::is_alphanumeric).then_some(path)
    })
}
