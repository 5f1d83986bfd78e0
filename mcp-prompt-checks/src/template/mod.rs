//! Reading a template with its partials, finding its mistakes, and preparing it for the engine.
//!
//! The macros call [`check`] at compile time. The runtime calls it before it compiles a template,
//! whether that is embedded, edited while the server runs, or a prompt file.

mod depth;
mod edits;
mod expressions;
pub mod guards;
mod kinds;
mod source;
mod tags;
mod walk;

use std::fmt;

pub use self::{
    kinds::{Kind, Usage},
    source::{File, after_lines, read_from_disk},
    tags::END_LINE,
};

/// The function that starts a message. The runtime defines it.
pub const NEW_MESSAGE: &str = "new_message";
/// The one filter that the runtime adds to the engine's.
pub const UNTRUSTED: &str = "untrusted";
/// The name of a template that is written in Rust source, and so has no file.
pub const INLINE: &str = "<source>";

/// No more of a template's mistakes than this are worth showing at once.
pub const MOST_SHOWN: usize = 50;

/// The way out when text of another language is read as the template's own syntax.
const USE_RAW: &str = "text to print as it is goes between `{% raw %}` and `{% endraw %}`";

/// A template to check.
pub struct Input<'a> {
    /// The main template's path, as its author knows it. Partials are named from its folder.
    pub path: &'a str,
    /// Gives the text of a file by its name in that folder, or says why it cannot.
    pub read: &'a mut dyn FnMut(&str) -> Result<String, String>,
    /// The names of the values that a render is given.
    pub supplied: &'a [&'a str],
    /// Tells the author how to supply a value of this name.
    pub how_to_supply: fn(&str) -> String,
}

/// What [`check`] found.
#[derive(Default)]
pub struct Checked {
    /// The main template, and then its partials in the order of their first use.
    pub files: Vec<File>,
    /// The mistakes, in the order of the text.
    pub problems: Vec<Problem>,
    /// The supplied names that the template reads.
    pub used: Vec<String>,
    /// Whether these are mistakes depends on the values' types; see [`Kind::refuses`].
    pub comparisons: Vec<Comparison>,
}

/// A mistake in a template.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Problem {
    /// The path of the template or partial.
    pub file: String,
    /// The line, from 1, unless the whole file is at fault.
    pub line: Option<usize>,
    /// What is wrong, and what to do.
    pub text: String,
    /// The variable's name, if the mistake is that nothing supplies it.
    pub unsupplied: Option<String>,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.text),
            None => f.write_str(&self.text),
        }
    }
}

/// A place where a template compares a value with quoted text.
pub struct Comparison {
    /// The value, as in [`Usage::path`].
    pub path: Vec<String>,
    /// The quoted text.
    pub text: String,
    /// What to report, followed by the choices, if the text is not among them.
    pub problem: Problem,
}

/// Follows the template and its partials, and reports every mistake.
pub fn check(input: Input<'_>) -> Checked {
    walk::Walk::run(input)
}

/// A template's path as its folder, which ends in a separator or is empty, and its name there.
pub fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |at| at + 1))
}

impl Checked {
    /// Whether the template reads the supplied value of this name.
    pub fn uses(&self, name: &str) -> bool {
        self.used.iter().any(|used| used == name)
    }
}
