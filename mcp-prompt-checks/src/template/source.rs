//! The text of one template file.

use std::{fs, io::ErrorKind, path::Path};

use super::{USE_RAW, depth, edits::Edits, tags};
use crate::front_matter::{self, Unclosed};

/// A template or a partial.
#[derive(Default)]
pub struct File {
    /// As `include` names it.
    pub name: String,
    /// The whole file, normalised. Lock files hold hashes of this, so its form must not change.
    pub text: String,
    /// The text without its front matter, on the same lines.
    pub(super) body: String,
    /// Whether it has nothing but blank space and front matter.
    pub(super) is_blank: bool,
    /// Changes to the body that settle its blank space.
    pub(super) layout: Edits,
    /// Changes to the body that put guards around its expressions.
    pub(super) guards: Edits,
    /// Whether those guards are for a use that is captured, and for one in a loop.
    pub(super) guarded_for: (bool, bool),
}

impl File {
    /// The file, and the line and text of a mistake that leaves its body in doubt, and so empty.
    pub(super) fn new(name: &str, text: &str) -> (Self, Option<(usize, String)>) {
        let mut file = Self {
            name: name.to_owned(),
            text: normalised(text),
            ..Self::default()
        };
        let mistake = file.find_body().err();
        (file, mistake)
    }

    fn find_body(&mut self) -> Result<(), (usize, String)> {
        let (lines_before, rest) = after_front_matter(&self.text)
            .map_err(|Unclosed(line)| (line as usize, Unclosed::MESSAGE.to_owned()))?;
        let body = after_lines(lines_before, rest);
        depth::check(&body)?;
        self.layout = tags::layout(&body).map_err(|at| {
            let text = format!("this `{{#` starts a comment, which hides what follows; {USE_RAW}");
            (body[..at].matches('\n').count() + 1, text)
        })?;
        (self.is_blank, self.body) = (rest.trim().is_empty(), body);
        Ok(())
    }

    /// The text to give the engine. Every line keeps its number.
    pub fn prepared(&self) -> String {
        Edits::apply([&self.guards, &self.layout], &self.body)
    }
}

/// Reads the file at `path`, which counts from the crate's `root`.
pub fn read_from_disk(root: &Path, path: &str) -> Result<String, String> {
    let text = fs::read_to_string(root.join(path.replace('\\', "/")));
    let text = text.and_then(|text| match text.contains('\0') {
        // UTF-16 without a byte order mark is valid UTF-8, full of zeros.
        true => Err(ErrorKind::InvalidData.into()),
        false => Ok(text),
    });
    text.map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            format!("there is no file {path}, counting from the folder of Cargo.toml")
        }
        ErrorKind::InvalidData => format!("{path} is not UTF-8; save it in that encoding"),
        kind => format!("cannot read {path}: {kind}"),
    })
}

/// The text with plain line ends, no byte order mark, and no spaces after a tag that ends a line.
fn normalised(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = text.split('\n').map(|line| match line.trim_end() {
        trimmed if trimmed.ends_with("%}") => trimmed,
        _ => line,
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// How many lines the front matter takes, and the text after them.
fn after_front_matter(text: &str) -> Result<(usize, &str), Unclosed> {
    match front_matter::split(text) {
        Ok(split) if split.yaml.is_some_and(is_yaml) => {
            Ok((split.body_line as usize - 1, split.body))
        }
        Err(unclosed) if is_yaml(text.trim_start().trim_start_matches('-')) => Err(unclosed),
        _ => Ok((0, text)),
    }
}

/// Whether the text is empty or starts with a key. Prose between two rules must not be lost.
fn is_yaml(text: &str) -> bool {
    let is_in_key = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '"' | '\'');
    let mut lines = text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    match first.and_then(|line| line.split_once(':')) {
        Some((key, rest)) => key.trim_end().chars().all(is_in_key) && !rest.starts_with("//"),
        None => text.trim().is_empty(),
    }
}

/// The body behind a comment of `count` lines, so that its own lines are numbered as in its file.
pub fn after_lines(count: usize, body: &str) -> String {
    match count {
        0 => body.to_owned(),
        _ => format!("{{# {}#}}\n{body}", "\n".repeat(count - 1)),
    }
}
