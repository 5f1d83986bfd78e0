//! Finds `scopes` in what was meant as front matter and is not, since they would hide nothing.

use super::{Mistake, Split};
use crate::spelling::folded;

/// How each thing that people put above front matter starts and ends.
const PREAMBLES: [(&str, &str); 9] = [
    ("<!--", "-->"),
    ("{#", "#}"),
    ("/*", "*/"),
    ("#", "\n"),
    ("//", "\n"),
    ("[//]:", "\n"),
    ("%YAML", "\n"),
    ("```prompt", "\n"),
    ("````prompt", "\n"),
];

/// Refuses a file without front matter whose first line, comments aside, starts with dashes, if
/// the block below that line has a `scopes` key.
pub(super) fn check(file: &Split<'_>) -> Result<(), Mistake> {
    let rest = after_preambles(file.body);
    if file.yaml.is_some() || !rest.starts_with("--") {
        return Ok(());
    }
    let is_inside = |line: &&str| !line.starts_with("---") && !line.starts_with("```");
    let mut block = rest.trim_start_matches('-').lines().take_while(is_inside);
    if !block.any(has_scopes) {
        return Ok(());
    }
    let skipped = &file.body[..file.body.len() - rest.len()];
    let line = file.body_line + skipped.matches('\n').count() as u32;
    let message = "the `scopes` below are not read; \
        start the file with a line of exactly `---`, and put the keys right after it";
    Err(Mistake::new(line, message))
}

fn after_preambles(text: &str) -> &str {
    let mut rest = text.trim_start();
    while let Some((_, after)) =
        (PREAMBLES.iter()).find_map(|&(start, end)| rest.strip_prefix(start)?.split_once(end))
    {
        rest = after.trim_start();
    }
    rest
}

fn has_scopes(line: &str) -> bool {
    let mut entries = line.split(['{', ',']).filter_map(|one| one.split_once(':'));
    entries.any(|(key, _)| folded(key.trim().trim_matches(['"', '\''])) == "scopes")
}
