//! Prompts that are written in odd but legal ways, under strict lints.
#![forbid(unsafe_code)]
#![deny(
    warnings,
    missing_docs,
    unused_qualifications,
    unused_results,
    clippy::pedantic,
    clippy::unwrap_used
)]

use prompts::{Arguments, Choice, Context, PromptError, prompt};

/// A kind of item.
#[derive(Choice, Debug, Clone, Copy)]
#[choice(crate = prompts)]
pub enum Kind {
    /// A function.
    Function,
    /// Not built.
    #[cfg(any())]
    Absent,
}

/// Fields that are named like keywords.
#[derive(Arguments, Debug)]
#[arguments(crate = prompts)]
pub struct Keywords {
    /// Where.
    pub r#in: String,
    /// Not built.
    #[cfg(any())]
    pub absent: Absent,
}

/// Raw identifiers and `mut`.
#[prompt(crate = prompts, example(r#type = "function", r#in = "x", text = "y"))]
#[must_use]
pub fn r#match(
    r#type: Kind,
    #[arg(flatten)] keywords: Keywords,
    #[arg(complete = r#type)] mut text: String,
) -> String {
    text.push('!');
    format!("{type} {} {text}", keywords.r#in)
}

#[doc = include_str!("summary.md")]
#[prompt(crate = prompts, example(value = 1))]
fn configured(
    #[cfg(any())]
    #[arg(complete = absent())]
    value: Absent,
    /** From a
     * block comment. */
    #[cfg(not(any()))]
    value: u8,
) -> String {
    value.to_string()
}

#[prompt(crate = prompts)]
#[cfg(any())]
fn configured_out(value: Absent) -> String {}

#[tracing::instrument(skip(_context))]
#[prompt(crate = prompts)]
async fn instrumented_before(
    _context: Context,
    /// Kept.
    #[arg(default = 1)]
    count: u8,
) -> String {
    tokio::task::yield_now().await;
    count.to_string()
}

/// Fails.
///
/// # Errors
///
/// When `count` is zero.
#[prompt(crate = "prompts")]
#[tracing::instrument]
pub async fn instrumented_after(#[arg(default = 2)] count: u8) -> Result<String, PromptError> {
    tokio::task::yield_now().await;
    (count > 0)
        .then(|| count.to_string())
        .ok_or_else(|| PromptError::invalid("zero"))
}

/// Parameters that are named like the generated code's variables.
#[prompt(crate = prompts)]
fn prompt_(
    prompt: &str,
    __call: &str,
    __slot0: &str,
    typed: &str,
    #[arg(complete = [prompt, __call, __slot0, typed].into_iter().flatten())] __sink: &str,
) -> String {
    #![allow(clippy::used_underscore_binding)]
    [prompt, __call, __slot0, typed, __sink].concat()
}

#[prompt(crate = prompts)]
const fn longer<'a>(first: &'a str, second: &'a str) -> &'a str {
    if first.len() >= second.len() {
        first
    } else {
        second
    }
}

macro_rules! generated {
    ($name:ident, $title:literal, $parameter:ident: $ty:ty = $default:expr, $hook:expr) => {
        #[doc = concat!("The prompt ", stringify!($name), ".")]
        #[prompt(crate = prompts, title = $title)]
        fn $name(#[arg(default = $default, complete = $hook)] $parameter: $ty) -> String {
            $parameter.to_string()
        }
    };
}
generated!(from_a_macro, "Made", word: &str = "plain", [format!("{typed}s")]);

/// A prompt may be declared inside a function.
pub fn container() {
    #[prompt(crate = prompts)]
    fn nested() -> &'static str {
        "nested"
    }
}

#[allow(dead_code, non_camel_case_types, unused_macros)]
mod shadowed {
    struct Option;
    struct Result;
    struct Box;
    struct Vec;
    struct String;
    struct Some;
    struct None;
    struct Ok;
    struct Err;
    struct usize;
    trait Default {}
    mod core {}
    mod std {}
    macro_rules! panic {
        () => {};
    }

    #[derive(::prompts::Choice)]
    #[choice(crate = ::prompts)]
    enum Side {
        Left,
    }

    #[derive(::prompts::Arguments)]
    #[arguments(crate = ::prompts)]
    struct Sides {
        #[arg(default = [])]
        sides: ::std::vec::Vec<Side>,
    }

    #[::prompts::prompt(crate = ::prompts, example(text = "x"), meta(a = [1, {"b": null}]))]
    fn shadowing(
        #[arg(complete = ["x"])] text: &str,
        #[arg(flatten)] _sides: Sides,
        #[arg(default)] _flag: bool,
    ) -> &str {
        text
    }
}
