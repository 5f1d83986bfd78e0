//! What makes a folder a valid skill: the rules of the Agent Skills format, and the limits of MCP's
//! extension for serving skills.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag};

use crate::{
    front_matter::{FrontMatter, Mistake, Split, Value},
    spelling,
};

/// The file that makes a folder a skill.
pub const MAIN_FILE: &str = "SKILL.md";

const MOST_FILES: usize = 512;
const MOST_BYTES: u64 = 16 << 20;

/// Each file of a skill: its path from the skill's folder, with `/` between the parts, and its size.
pub type Files<'a> = [(&'a str, u64)];

/// What is wrong with a skill's name, worded to follow it.
pub fn name_problem(name: &str) -> Option<&'static str> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_word = |word: &str| !word.is_empty() && word.chars().all(is_allowed);
    (name.len() > 64 || !name.split('-').all(is_word)).then_some(
        "must be up to 64 lower-case ASCII letters and digits, with single hyphens between them",
    )
}

/// What is wrong with a skill's description, worded to follow it.
pub fn description_problem(description: &str) -> Option<String> {
    length_problem(description, 1024)
}

fn length_problem(text: &str, most: usize) -> Option<String> {
    match text.chars().count() {
        _ if text.trim().is_empty() => Some("is empty".to_owned()),
        length if length > most => Some(format!("has {length} characters; the limit is {most}")),
        _ => None,
    }
}

/// The mistakes in the front matter of a `SKILL.md`, and in the size of its folder.
pub fn mistakes(file: &Split<'_>, front: &FrontMatter<'_>, files: &Files<'_>) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    // A host reads the front matter itself, and refuses the skill if it gets another result.
    if let Some(refused) = &front.repaired {
        let message = format!("{}; put the value in quotes", refused.message);
        mistakes.push(Mistake::new(refused.line, message));
    }
    if file.yaml_line > 2 {
        mistakes.push(Mistake::new(
            1,
            "the front matter must start on the first line",
        ));
    }

    let mut check = |key, is_required: bool, problem: fn(&str) -> Option<String>| {
        let (line, problem) = match front.get(key) {
            None => (1, is_required.then(|| "is missing".to_owned())),
            Some(node) => match &node.value {
                Value::Text(text) => (node.line, problem(text)),
                Value::Null => (node.line, Some("is empty".to_owned())),
                _ => (node.line, Some("must be text; put it in quotes".to_owned())),
            },
        };
        let message = problem.map(|problem| format!("the skill's `{key}` {problem}"));
        mistakes.extend(message.map(|message| Mistake::new(line, message)));
    };
    check("name", true, |name| name_problem(name).map(str::to_owned));
    check("description", true, description_problem);
    check("compatibility", false, |text| length_problem(text, 500));

    let (count, bytes) = (files.len(), files.iter().map(|(_, size)| size).sum::<u64>());
    if count > MOST_FILES {
        let message = format!("the skill has {count} files; the limit is {MOST_FILES}");
        mistakes.push(Mistake::new(1, message));
    }
    if bytes > MOST_BYTES {
        let most = MOST_BYTES >> 20;
        let message = format!("the skill's files have {bytes} bytes; the limit is {most} MiB");
        mistakes.push(Mistake::new(1, message));
    }
    mistakes
}

/// Each link in a `SKILL.md` that leads to a place in the skill where there is no file.
pub fn broken_links(file: &Split<'_>, files: &Files<'_>) -> Vec<Mistake> {
    // Parsing Markdown would be most of the time that a skill takes to load, so first look at
    // everything that could be a link.
    let mut after_brackets = file.body.split(']').skip(1);
    let may_be_broken = |after: &str| match after.strip_prefix('(') {
        Some(rest) => {
            let target = rest.split([')', '\n']).next().unwrap_or_default();
            target.contains(['<', ' ', '(']) || missing_file(target, files).is_some()
        }
        None => after.starts_with(':'),
    };
    if !after_brackets.any(may_be_broken) {
        return Vec::new();
    }

    let mut mistakes = Vec::new();
    let (mut line, mut counted) = (file.body_line, 0);
    for (event, range) in Parser::new(file.body).into_offset_iter() {
        if let Event::Start(
            Tag::Link {
                dest_url,
                link_type,
                ..
            }
            | Tag::Image {
                dest_url,
                link_type,
                ..
            },
        ) = event
            && link_type != pulldown_cmark::LinkType::Email
            && let Some(path) = missing_file(&dest_url, files)
        {
            let passed = file.body.get(counted..range.start).unwrap_or_default();
            (line, counted) = (line + passed.matches('\n').count() as u32, range.start);
            let nearest = spelling::nearest(&path, files.iter().map(|(path, _)| *path));
            let hint = nearest.map_or_else(String::new, |near| format!("; did you mean `{near}`?"));
            let message = format!("the skill has no file `{path}` for this link{hint}");
            mistakes.push(Mistake::new(line, message));
        }
    }
    mistakes
}

/// The path in the skill that a link's target names, if nothing is there.
fn missing_file(target: &str, files: &Files<'_>) -> Option<String> {
    let target = target.split(['#', '?']).next()?;
    // `[title](url)`, `wiki/page` and `{name}.md` stand for what the model will write.
    let is_path = target.contains('.') || target.ends_with('/') || {
        let top = &target[..target.find('/').map_or(0, |at| at + 1)];
        !top.is_empty() && files.iter().any(|(file, _)| file.starts_with(top))
    };
    let is_placeholder = !is_path || target.contains(['{', '$', '<']);
    if is_placeholder || target.contains(':') || target.starts_with(['/', '~']) {
        return None;
    }
    let target = percent_decode_str(target).decode_utf8_lossy();
    let mut parts = Vec::new();
    for part in target.split('/') {
        match part {
            "" | "." => {}
            // A link that leaves the skill is not to one of its files.
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    let path = parts.join("/");
    let is_at_or_under = |file: &str| {
        let rest = file.strip_prefix(&path);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let exists = path.is_empty() || files.iter().any(|(file, _)| is_at_or_under(file));
    (!exists).then_some(path)
}
