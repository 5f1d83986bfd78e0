//! What a signature and its doc comments come to.

use std::time::Duration;

use mcp_prompt::{Choice, Principal, Server, builder::Icon, prompt};
use serde_json::json;

use crate::{find, get, serve};

#[derive(Choice)]
enum Tone {
    Plain,
    Formal,
}

/// Review code for bugs
/// and style.
///
/// It looks for:
/// - races,
///   and leaks
/// - typos
///
/// ```text
/// keep
///   this
/// ```
///
/// # Errors
///
/// This is for Rust programmers.
#[prompt(
    name = "code-review",
    aliases = ["cr"],
    title = "Code review",
    icon = "https://example.com/a.png",
    icon(src = "data:image/png;base64,AAAA", mime_type = "image/png", sizes = ["48x48"], theme = "dark"),
    meta("com.example/owner" = "team", "com.example/limits" = {"lines": [1, 2]}),
    tags = ["dev"],
    example(code = "x", "max-findings" = 5),
    example(code = concat!("a", "b"), strict = true),
)]
fn review(
    /// The code
    /// to review
    #[arg(title = "Code", max_len = 100)]
    code: &str,
    /// How to say it.
    #[arg(default = Tone::Plain)]
    tone: Tone,
    /// Replaced.
    #[arg(rename = "max-findings", description = "The most findings.", default = 10, range = 1..=50)]
    most: u32,
    strict: Option<bool>,
    #[arg(default = [0.5], range = 0..1)] weights: Vec<f64>,
    note: Option<String>,
) -> String {
    format!("{code} {tone} {most} {strict:?} {weights:?} {note:?}")
}

#[prompt(visible = |caller| caller.is_some_and(|caller| caller.tenant() == Some("acme")), scopes = "read")]
fn for_acme() -> &'static str {
    "welcome"
}

#[prompt(timeout = "20ms")]
async fn slow() -> &'static str {
    std::future::pending().await
}

#[prompt(blocking, timeout = Duration::from_secs(60))]
fn thread() -> String {
    format!("{:?}", std::thread::current().id())
}

fn server() -> Server {
    serve(module_path!())
}

#[test]
fn keys_reach_the_descriptor() {
    let prompt = find(&server(), "code-review");
    assert_eq!(prompt.title(), Some("Code review"));
    assert_eq!(
        prompt.description().unwrap(),
        "Review code for bugs and style.\n\nIt looks for:\n- races, and leaks\n- typos\n\n```text\nkeep\n  this\n```"
    );
    let second = Icon::new("data:image/png;base64,AAAA")
        .with_mime_type("image/png")
        .with_sizes(["48x48"])
        .with_theme("dark");
    assert_eq!(
        prompt.icons(),
        [Icon::new("https://example.com/a.png"), second]
    );
    assert_eq!(
        prompt.meta()["com.example/limits"],
        json!({"lines": [1, 2]})
    );
    assert!(prompt.has_tag("dev"));
    assert_eq!(prompt.revision().unwrap().len(), 64);

    let location = prompt.location();
    let line = include_str!("descriptors.rs")
        .lines()
        .nth(location.line as usize - 1);
    assert_eq!(
        (location.file, location.module, line),
        (file!(), module_path!(), Some("fn review("))
    );
}

#[test]
fn hints_follow_the_description() {
    let prompt = find(&server(), "code-review");
    let listed = prompt.arguments().iter().map(|argument| {
        (
            argument.name(),
            argument.is_required(),
            argument.listed_description().unwrap_or_default(),
        )
    });
    let expected = [
        ("code", true, "The code to review. At most 100 characters."),
        (
            "tone",
            false,
            "How to say it. One of: plain, formal. Default: plain.",
        ),
        (
            "max-findings",
            false,
            "The most findings. A whole number from 1 to 50. Default: 10.",
        ),
        ("strict", false, "True or false."),
        (
            "weights",
            false,
            "A comma-separated list, each item a number from 0 to below 1. Default: 0.5.",
        ),
        ("note", false, ""),
    ];
    assert_eq!(
        listed.collect::<Vec<_>>(),
        expected.map(|(name, required, text)| (name, required, text.to_owned()))
    );
    assert_eq!(prompt.arguments()[4].type_name(), "list of number");
}

#[test]
fn the_schema_is_typed() {
    let expected = json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["code"],
        "properties": {
            "code": {"type": "string", "title": "Code", "description": "The code to review", "minLength": 1, "maxLength": 100},
            "tone": {"type": "string", "description": "How to say it.", "enum": ["plain", "formal"], "default": "plain"},
            "max-findings": {"type": "integer", "description": "The most findings.", "minimum": 1, "maximum": 50, "default": 10},
            "strict": {"type": "boolean"},
            "weights": {"type": "array", "items": {"type": "number", "minimum": 0, "exclusiveMaximum": 1}, "default": [0.5]},
            "note": {"type": "string"},
        },
    });
    assert_eq!(find(&server(), "code-review").input_schema(), expected);
}

#[tokio::test]
async fn examples_render() {
    let server = server();
    let mut texts = Vec::new();
    for example in find(&server, "code-review").examples() {
        texts.push(
            server
                .get(
                    "cr",
                    example
                        .arguments
                        .iter()
                        .map(|(name, text)| (&**name, &**text)),
                )
                .await
                .unwrap()
                .text(),
        );
    }
    assert_eq!(
        texts,
        [
            "x plain 5 None [0.5] None",
            "ab plain 10 Some(true) [0.5] None"
        ]
    );
}

#[tokio::test]
async fn visible_and_scopes_must_both_hold() {
    let ann = Principal::new("ann");
    let callers = [
        (ann.clone().with_tenant("acme").with_scopes(["read"]), true),
        (ann.clone().with_tenant("acme"), false),
        (ann.with_scopes(["read"]), false),
    ];
    for (caller, sees) in callers {
        assert_eq!(
            get(&server().with_caller(caller), "for_acme", &[])
                .await
                .is_ok(),
            sees
        );
    }
}

#[tokio::test]
async fn timeout_and_blocking_take_effect() {
    let server = server();
    let timed = tokio::time::timeout(Duration::from_secs(30), get(&server, "slow", &[])).await;
    assert!(timed.unwrap().is_err());
    assert_ne!(get(&server, "thread", &[]).await.unwrap(), thread());
}

#[prompt]
fn includes() -> String {
    macro_rules! text {
        ($path:literal) => {
            include_str!($path)
        };
    }
    #[cfg(any())]
    let text = include_str!("absent.md");
    #[cfg(not(any()))]
    let text = text!("templates/parts/rule.md");
    format!("{text}{}", include_bytes!("templates/echo.md").is_empty())
}

#[tokio::test]
async fn a_file_that_is_configured_out_need_not_exist() {
    let expected = concat!(include_str!("templates/parts/rule.md"), "false");
    assert_eq!(get(&server(), "includes", &[]).await.unwrap(), expected);
}
