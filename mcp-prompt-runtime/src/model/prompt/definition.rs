//! A finished prompt, and reading what it declares.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use serde_json::{Map, Value};

use super::{Icon, ToolHints, about::About};
use crate::{
    model::{
        arguments::{Argument, BoxFuture, Call, Values},
        content::Rendered,
        context::Context,
        error::PromptError,
    },
    pace::Pace,
};

/// A prompt, made by `#[prompt]` or by [`Prompt::builder`].
///
/// Its methods read what it declares. To render it, add it to a [`Server`](crate::Server).
///
/// ```
/// use mcp_prompt::{Argument, Prompt};
///
/// let prompt = Prompt::builder("proofread")
///     .description("Find mistakes in a text.")
///     .argument(Argument::new("text"))
///     .render(|call| format!("Proofread: {}", call.text("text").unwrap_or_default()));
///
/// assert_eq!(prompt.description(), Some("Find mistakes in a text."));
/// assert!(prompt.arguments()[0].is_required());
/// assert_eq!(prompt.input_schema()["properties"]["text"]["type"], "string");
/// ```
#[derive(Clone)]
pub struct Prompt {
    pub(crate) about: About,
    pub(crate) render: Render,
    /// How quickly its function has run, and then each argument's hook. Made at the first run.
    pub(super) paces: OnceLock<Box<[Pace]>>,
}

pub type RenderFn = dyn Fn(Call<'_>) -> Result<Rendered, PromptError> + Send + Sync;
type AsyncRenderFn = dyn Fn(Call<'_>) -> BoxFuture<'_, Result<Rendered, PromptError>> + Send + Sync;

/// Reads and checks the call's arguments, then runs the author's code.
#[derive(Clone)]
pub(crate) enum Render {
    Plain(Arc<RenderFn>),
    Blocking(Arc<RenderFn>),
    Async(Arc<AsyncRenderFn>),
}

impl Prompt {
    /// What its code is given for one request.
    pub(crate) fn call<'a>(&'a self, values: &'a Values, context: &'a Context) -> Call<'a> {
        Call {
            arguments: self.arguments(),
            values,
            context,
        }
    }

    /// Whether its function is marked as one that blocks.
    pub(crate) fn is_blocking(&self) -> bool {
        matches!(self.render, Render::Blocking(_))
    }

    /// The timing record of the hook of the argument at this position, or for `None` of the
    /// function.
    pub(crate) fn pace(&self, hook: Option<usize>) -> &Pace {
        let fresh = || vec![Pace::default(); 1 + self.arguments().len()].into();
        &self.paces.get_or_init(fresh)[hook.map_or(0, |index| index + 1)]
    }

    /// The name that hosts list and callers send.
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// Other names that reach it. They are not listed.
    pub fn aliases(&self) -> &[String] {
        &self.about.aliases
    }

    /// The name for people.
    pub fn title(&self) -> Option<&str> {
        self.about.title.as_deref()
    }

    /// What it is for.
    pub fn description(&self) -> Option<&str> {
        self.about.description.as_deref()
    }

    /// Its icons.
    pub fn icons(&self) -> &[Icon] {
        &self.about.icons
    }

    /// Its descriptor's `_meta`.
    pub fn meta(&self) -> &Map<String, Value> {
        &self.about.meta
    }

    /// Its arguments, in declaration order.
    pub fn arguments(&self) -> &[Argument] {
        &self.about.arguments
    }

    /// Its examples, in declaration order.
    pub fn examples(&self) -> &[Example] {
        &self.about.examples
    }

    /// Its tags, which callers never see.
    pub fn tags(&self) -> &[String] {
        &self.about.tags
    }

    /// Whether it has this tag.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().iter().any(|own| own == tag)
    }

    /// The scopes that a caller needs, all of them, to see it.
    pub fn scopes(&self) -> &[String] {
        &self.about.scopes
    }

    /// What hosts are told of it if it is offered as a tool.
    pub fn tool_hints(&self) -> ToolHints {
        self.about.tool_hints
    }

    /// Where it is defined.
    pub fn location(&self) -> Location {
        self.about.location
    }

    /// The version of its content, not of the protocol. For `#[prompt]` it is a SHA-256 of the
    /// source and template, made when the `cli`, `input` or `audit` feature is on.
    pub fn revision(&self) -> Option<&str> {
        self.about.content_version.as_deref()
    }

    /// The JSON Schema of its arguments, as one object of typed values.
    pub fn input_schema(&self) -> Value {
        crate::model::arguments::input_schema(self.arguments())
    }
}

impl fmt::Debug for Prompt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prompt")
            .field("name", &self.name())
            .field("location", &self.location())
            .finish_non_exhaustive()
    }
}

/// Where a prompt is defined. It displays as `file:line`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Location {
    /// As `file!()` gives it, or the path of a prompt file.
    pub file: &'static str,
    /// From 1.
    pub line: u32,
    /// As `module_path!()` gives it; empty for a prompt made at run time.
    pub module: &'static str,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Arguments for a prompt, as a caller would send them.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// Each name with its text.
    pub arguments: Vec<(String, String)>,
}
