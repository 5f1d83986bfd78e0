//! What users see of the markup that rustdoc reads.
#![allow(clippy::doc_lazy_continuation)]

use mcp_prompt::prompt;

use crate::{find, serve};

/// Apply a [`Filter`] to an [`Order`](crate::Order), with [the
/// usual rules](Rules::new()), [these][`Rules`], [`struct@Sort`], [Limit] and [std::fmt].
///
/// Keep [WIP], `[`, `v[0]`, items[i](x) and [the guide](https://example.com/a).
///
/// ```text
/// [`Code`](stays)
/// ```
///
/// [Limit]: crate::Limit
#[prompt]
fn links(
    /// A [`Vec<[u8; 4]>`].
    v: &str,
) -> &str {
    v
}

/// Write about a topic.
///
/// # Arguments
///
/// * `topic` - What to write
///   about, as a [`Topic`].
/// - `most`: The most words.
/// * **tone** – Overridden.
/// * `caller` - Injected.
///
/// # Style
///
/// Be brief.
///
/// # Errors
///
/// Never.
#[prompt]
fn write(
    topic: &str,
    #[arg(rename = "max-words")] most: u32,
    /// How to say it.
    tone: &str,
    caller: Option<mcp_prompt::Principal>,
) -> String {
    format!("{topic} {most} {tone} {caller:?}")
}

/// For programmers.
///
/// # Examples
///
/// None.
///
/// ## Parameters:
/// - v - The value.
#[prompt(description = "For users.")]
fn late(v: &str) -> &str {
    v
}

fn descriptions(name: &str) -> Vec<String> {
    let prompt = find(&serve(module_path!()), name);
    let arguments = prompt.arguments().iter().map(|one| one.description());
    let all = [prompt.description()].into_iter().chain(arguments);
    all.map(|text| text.unwrap().to_owned()).collect()
}

#[test]
fn links_to_rust_items_become_their_labels() {
    let prompt = "Apply a `Filter` to an `Order`, with the usual rules, these, `Sort`, Limit and std::fmt.\n\n\
                  Keep [WIP], `[`, `v[0]`, items[i](x) and [the guide](https://example.com/a).\n\n\
                  ```text\n[`Code`](stays)\n```";
    assert_eq!(descriptions("links"), [prompt, "A `Vec<[u8; 4]>`."]);
}

#[test]
fn an_arguments_section_describes_the_arguments() {
    let expected = [
        "Write about a topic.\n\n# Style\n\nBe brief.",
        "What to write about, as a `Topic`.",
        "The most words.",
        "How to say it.",
    ];
    assert_eq!(descriptions("write"), expected);
    assert_eq!(descriptions("late"), ["For users.", "The value."]);
}

/// Call [sort()] on a [`prim@str`], in [order](crate::Order "A title").
///
/// # Arguments
/// `a` - First, as
/// `b` has it.
/// `b`: Second.
/// + `c` -- Third.
/// + `d` - Fourth.
///
/// 1. `e` - Fifth.
#[prompt]
fn styles(a: &str, b: &str, c: &str, d: &str, e: &str) -> String {
    [a, b, c, d, e].concat()
}

#[test]
fn other_styles_of_link_and_item_are_read_too() {
    let expected = [
        "Call sort() on a `str`, in order.",
        "First, as `b` has it.",
        "Second.",
        "Third.",
        "Fourth.",
        "Fifth.",
    ];
    assert_eq!(descriptions("styles"), expected);
}
